// Tables for colour grading, as dio_scene.color_lut takes them. Layer: render.
//
// A table of size N is a 2D texture N * N wide and N high: a row of N squares. In each, red rises to the right and
// green downwards, and blue rises from square to square. It is looked up with the tone-mapped colour as sRGB codes, and
// holds sRGB codes, so its format is not an sRGB one. A picture of that layout needs only dio_texture_from_images.
#ifndef DIORAMA_COLOR_TABLE_H
#define DIORAMA_COLOR_TABLE_H

#include <diorama/texture.h>

// Makes one from the text of a .cube file that has a 3D table of up to 65 a side, for inputs from 0 to 1. Fails with
// DIO_IMAGE_INVALID, naming the line, or with DIO_UNSUPPORTED for another kind of table.
DIO_API dio_status dio_color_lut_from_cube(dio_gpu gpu, const char *text, size_t size, dio_texture *out);

#endif
