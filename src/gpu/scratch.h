// Textures of a few fixed sizes, which a blit samples in place of its source.
//
// Lavapipe compiles its sampling code anew for each size and mip of texture, and keeps that code until the device
// closes. Making one texture's mips would cost ten compiles, while a copy costs none.
#pragma once

#include "gpu/texture.h"

bool dio_needs_scratch(const gpu_box *source);

// Room for one layer of the source, in a texture of its format that every such call shares.
dio_status dio_find_scratch(const gpu_box *source, gpu_box *out);

// Destroys those that have not been used for a while.
void dio_sweep_scratches(gpu_device *device);
