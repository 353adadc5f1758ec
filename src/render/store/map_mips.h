// Making a map's mips on the CPU.
#pragma once

#include "render/store/map_arrays.h"

// Writes every mip of a layer. The pixels have 8 bits and the layer's format, and its size unless it is padded.
dio_status dio_write_mips(const dio_map_layer *layer, const dio_pixels *pixels);
