// How each output is stored in each kind of file. All but the colour come as float images, with alpha 0 where nothing
// is hit.
#pragma once

#include "options/settings.h"
#include "render/signature.h"

// What a 16-bit PNG stores for a depth of 1.
double depth_scale_of(const settings *given);

// For a format that holds one picture. The file is signed.
bool encode_layer(const settings *given, layer_kind layer, file_format format, dio_image image, encoded_file *out);

// A signed file of one channel.
bool encode_gray(const dio_gray_pixels *gray, encoded_file *out);

// A new image with the 8-bit form of any layer but colour and albedo, which are left to the encoder: *out is then left
// as it is.
bool convert_to_bytes(layer_kind layer, dio_image image, dio_image *out);
