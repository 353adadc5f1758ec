// Brings decoded texels to the library's convention, from the one that a KTX2's metadata states.
#pragma once

#include <diorama/image.h>

typedef struct dio_arrangement {
    char swizzle[5]; // for each of the four channels, one of "rgba01"
    bool mirrored, upside_down;
    bool premultiplied, srgb;
} dio_arrangement;

// Follows the arrangement's swizzle with another. Returns false if that is not four of "rgba01".
bool dio_append_swizzle(dio_arrangement *arrangement, const char *swizzle, size_t length);

// Whether dio_arrange would change anything.
bool dio_rearranges(const dio_arrangement *arrangement);

void dio_arrange(const dio_arrangement *arrangement, const dio_image_info *info, void *pixels);
