// Making a map's mips on the CPU.
#pragma once

#include "render/store/map_arrays.h"

// Writes every mip of a layer. The pixels have 8 bits and the layer's format, and its size unless it is padded.
dio_status dio_write_mips(const dio_map_layer *layer, const dio_pixels *pixels);

// A new image of the width and height of `size`, each of whose texels is a mean.
dio_status dio_shrink_map(const dio_map_source *source, const dio_pixels *from, dio_pixels size, dio_image *out);
