// What each texture format is.
#pragma once

#include "gpu/device.h"

typedef enum gpu_channel_type { GPU_UNORM, GPU_FLOAT, GPU_UINT, GPU_SINT, GPU_DEPTH } gpu_channel_type;
typedef enum gpu_compression { GPU_UNCOMPRESSED, GPU_BC, GPU_ETC2, GPU_ASTC } gpu_compression;

typedef struct gpu_format {
    const char *name;
    uint32_t size, channels;
    gpu_channel_type type;
    uint32_t promised;    // the dio_format_feature flags of core WebGPU
    uint32_t target_cost; // bytes towards max_color_bytes_per_sample
    dio_format linear;    // the same texels, not sRGB; NONE if that is the format itself
    gpu_compression compression;
    uint32_t block_side; // `size` is that of a block
} gpu_format;

// `format` is valid.
const gpu_format *dio_format_of(dio_format format);
// NONE if there is no format of that name.
dio_format dio_format_named(const char *name);
// Fails for NONE too.
dio_status dio_check_format(dio_format format, const char *path);
bool dio_device_format_can(gpu_device *device, dio_format format, uint32_t features);
// The type of the numbers that a shader reads from it or writes to it.
dio_wgsl_scalar dio_format_scalar(dio_format format);
bool dio_format_is_bgra(dio_format format);

// Converts `count` tightly packed texels.
void dio_texels_to_colors(dio_format format, const void *texels, size_t count, dio_rgba *out);
// The same for a normalised format with 8 bits a channel.
void dio_texels_to_rgba8(dio_format format, const void *texels, size_t count, uint8_t *out);
