// How the outputs that are not colour are stored in files of 8 bits.
#pragma once

#include "options/settings.h"

// Replaces a float image of depth, normals or ids with its 8-bit form. Colour and albedo are left to the encoder.
bool convert_to_bytes(layer_kind layer, dio_image *image);
