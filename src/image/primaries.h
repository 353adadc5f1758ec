// Converts linear colours from a file's own primaries to those of sRGB and Rec. 709, in which the library works.
#pragma once

#include "image/color.h"

// CIE xy of red, green, blue and white, in that order.
typedef struct dio_chromaticities {
    double xy[8];
} dio_chromaticities;

// Zeroed, it changes nothing.
typedef struct dio_color_conversion {
    bool is_needed;
    dio_color columns[3];
} dio_color_conversion;

// Chromaticities that span no colour space, such as the zeros that some programs write, are taken for Rec. 709's.
dio_color_conversion dio_conversion_to_rec709(const dio_chromaticities *from);

// Keeps alpha. A colour outside Rec. 709 gets a negative channel.
void dio_convert_colors(const dio_color_conversion *conversion, dio_color *colors, size_t count);
