// Maps that stay compressed on the device, with the mips of their file. Any that it lacks are made and compressed.
#pragma once

#include "render/store/map_arrays.h"

// Gives `desc` a compressed format, if the source's blocks can fill such a layer as they are.
void dio_keep_compressed(const dio_map_source *source, dio_map_compression wish, const dio_gpu_info *device,
                         dio_map_desc *desc);

dio_status dio_upload_blocks(const dio_map_layer *layer);
