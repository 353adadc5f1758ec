// From sRGB, as designers write colours, to linear light. Layer: scene.
#ifndef DIORAMA_COLOR_H
#define DIORAMA_COLOR_H

#include <diorama/types.h>

// Channels from 0 to 1; others are not clamped.
DIO_API dio_rgb dio_srgb(float red, float green, float blue);

// 0xRRGGBB. Higher bits are ignored.
DIO_API dio_rgb dio_srgb_hex(uint32_t rgb);

// Six hexadecimal digits, with or without a leading '#'. Anything else is DIO_CORE_INVALID_USAGE.
DIO_API dio_status dio_srgb_parse(const char *text, dio_rgb *out);

// For a material's base colour or a clear colour: dio_with_alpha(dio_srgb_hex(0xd02010), 1).
static inline dio_rgba dio_with_alpha(dio_rgb color, float alpha) {
    dio_rgba result = {color.r, color.g, color.b, alpha};
    return result;
}

#endif
