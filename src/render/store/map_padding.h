// Keeping small maps of odd sizes in layers whose sides are powers of two, on lavapipe.
//
// That driver compiles its filtering code anew for each size of texture, which takes some 70 ms and keeps a quarter of
// a megabyte until the device closes. So a small map lies at the corner of a layer of one of a few sizes, and is not
// resampled. The rest of the layer continues the picture as its wrap mode would: the first half past its far edge, and
// the second half before its near edge, which a repeating sampler reaches from the corner.
//
//     a b c d e | a b | d e     a map of five texels that repeats, in a row of nine
#pragma once

#include "render/store/map_arrays.h"

// The layer that a map is padded to on this device, or `native` if it is not padded.
dio_map_desc dio_padded_desc(dio_map_source source, dio_map_desc native, const dio_gpu_info *device);

// A new image of the width and height of `size`, with the map at its corner. The pixels have 8 bits.
dio_status dio_pad_map(const dio_map_source *source, const dio_pixels *map, dio_pixels size, dio_image *out);
