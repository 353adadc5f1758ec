#include "gpu/format.h"

#include <string.h>

enum {
    DRAWN = DIO_CAN_RENDER | DIO_CAN_MULTISAMPLE,
    COLOR = DRAWN | DIO_CAN_FILTER | DIO_CAN_BLEND,
    DATA = DIO_CAN_RENDER | DIO_CAN_STORE,
    ASKED = 128,
};

#define PLAIN GPU_UNCOMPRESSED, 1

// From the WebGPU specification, "Texture Format Capabilities". A colour counts as multisampled only if it resolves.
static const gpu_format formats[GPU_FORMAT_COUNT] = {
    [DIO_FORMAT_R8_UNORM] = {"r8unorm", 1, 1, GPU_UNORM, COLOR, 1, DIO_FORMAT_NONE, PLAIN},
    [DIO_FORMAT_RG8_UNORM] = {"rg8unorm", 2, 2, GPU_UNORM, COLOR, 2, DIO_FORMAT_NONE, PLAIN},
    [DIO_FORMAT_RGBA8_UNORM] = {"rgba8unorm", 4, 4, GPU_UNORM, COLOR | DATA, 8, DIO_FORMAT_NONE, PLAIN},
    [DIO_FORMAT_RGBA8_SRGB] = {"rgba8unorm-srgb", 4, 4, GPU_UNORM, COLOR, 8, DIO_FORMAT_RGBA8_UNORM, PLAIN},
    [DIO_FORMAT_BGRA8_UNORM] = {"bgra8unorm", 4, 4, GPU_UNORM, COLOR, 8, DIO_FORMAT_NONE, PLAIN},
    [DIO_FORMAT_BGRA8_SRGB] = {"bgra8unorm-srgb", 4, 4, GPU_UNORM, COLOR, 8, DIO_FORMAT_BGRA8_UNORM, PLAIN},
    [DIO_FORMAT_RGB10A2_UNORM] = {"rgb10a2unorm", 4, 4, GPU_UNORM, COLOR, 8, DIO_FORMAT_NONE, PLAIN},
    [DIO_FORMAT_R16_FLOAT] = {"r16float", 2, 1, GPU_FLOAT, COLOR, 2, DIO_FORMAT_NONE, PLAIN},
    [DIO_FORMAT_RG16_FLOAT] = {"rg16float", 4, 2, GPU_FLOAT, COLOR, 4, DIO_FORMAT_NONE, PLAIN},
    [DIO_FORMAT_RGBA16_FLOAT] = {"rgba16float", 8, 4, GPU_FLOAT, COLOR | DATA, 8, DIO_FORMAT_NONE, PLAIN},
    [DIO_FORMAT_R32_FLOAT] = {"r32float", 4, 1, GPU_FLOAT, DATA, 4, DIO_FORMAT_NONE, PLAIN},
    [DIO_FORMAT_RG32_FLOAT] = {"rg32float", 8, 2, GPU_FLOAT, DATA, 8, DIO_FORMAT_NONE, PLAIN},
    [DIO_FORMAT_RGBA32_FLOAT] = {"rgba32float", 16, 4, GPU_FLOAT, DATA, 16, DIO_FORMAT_NONE, PLAIN},
    [DIO_FORMAT_RGBA8_UINT] = {"rgba8uint", 4, 4, GPU_UINT, DATA, 4, DIO_FORMAT_NONE, PLAIN},
    [DIO_FORMAT_RGBA16_UINT] = {"rgba16uint", 8, 4, GPU_UINT, DATA, 8, DIO_FORMAT_NONE, PLAIN},
    [DIO_FORMAT_R32_UINT] = {"r32uint", 4, 1, GPU_UINT, DATA, 4, DIO_FORMAT_NONE, PLAIN},
    [DIO_FORMAT_RG32_UINT] = {"rg32uint", 8, 2, GPU_UINT, DATA, 8, DIO_FORMAT_NONE, PLAIN},
    [DIO_FORMAT_RGBA32_UINT] = {"rgba32uint", 16, 4, GPU_UINT, DATA, 16, DIO_FORMAT_NONE, PLAIN},
    [DIO_FORMAT_R32_SINT] = {"r32sint", 4, 1, GPU_SINT, DATA, 4, DIO_FORMAT_NONE, PLAIN},
    [DIO_FORMAT_DEPTH16_UNORM] = {"depth16unorm", 4, 1, GPU_DEPTH, DRAWN, 0, DIO_FORMAT_NONE, PLAIN},
    [DIO_FORMAT_DEPTH24_PLUS] = {"depth24plus", 4, 1, GPU_DEPTH, DRAWN, 0, DIO_FORMAT_NONE, PLAIN},
    [DIO_FORMAT_DEPTH24_PLUS_STENCIL8] = {"depth24plus-stencil8", 4, 1, GPU_DEPTH, DRAWN, 0, DIO_FORMAT_NONE, PLAIN},
    [DIO_FORMAT_DEPTH32_FLOAT] = {"depth32float", 4, 1, GPU_DEPTH, DRAWN, 0, DIO_FORMAT_NONE, PLAIN},
    [DIO_FORMAT_BC1_UNORM] = {"bc1-rgba-unorm", 8, 4, GPU_UNORM, DIO_CAN_FILTER, 0, DIO_FORMAT_NONE, GPU_BC, 4},
    [DIO_FORMAT_BC1_SRGB] = {"bc1-rgba-unorm-srgb", 8, 4, GPU_UNORM, DIO_CAN_FILTER, 0, DIO_FORMAT_BC1_UNORM, GPU_BC,
                             4},
    [DIO_FORMAT_BC3_UNORM] = {"bc3-rgba-unorm", 16, 4, GPU_UNORM, DIO_CAN_FILTER, 0, DIO_FORMAT_NONE, GPU_BC, 4},
    [DIO_FORMAT_BC3_SRGB] = {"bc3-rgba-unorm-srgb", 16, 4, GPU_UNORM, DIO_CAN_FILTER, 0, DIO_FORMAT_BC3_UNORM, GPU_BC,
                             4},
    [DIO_FORMAT_BC4_UNORM] = {"bc4-r-unorm", 8, 1, GPU_UNORM, DIO_CAN_FILTER, 0, DIO_FORMAT_NONE, GPU_BC, 4},
    [DIO_FORMAT_BC5_UNORM] = {"bc5-rg-unorm", 16, 2, GPU_UNORM, DIO_CAN_FILTER, 0, DIO_FORMAT_NONE, GPU_BC, 4},
    [DIO_FORMAT_BC6H_UFLOAT] = {"bc6h-rgb-ufloat", 16, 3, GPU_FLOAT, DIO_CAN_FILTER, 0, DIO_FORMAT_NONE, GPU_BC, 4},
    [DIO_FORMAT_BC7_UNORM] = {"bc7-rgba-unorm", 16, 4, GPU_UNORM, DIO_CAN_FILTER, 0, DIO_FORMAT_NONE, GPU_BC, 4},
    [DIO_FORMAT_BC7_SRGB] = {"bc7-rgba-unorm-srgb", 16, 4, GPU_UNORM, DIO_CAN_FILTER, 0, DIO_FORMAT_BC7_UNORM, GPU_BC,
                             4},
    [DIO_FORMAT_ETC2_RGB8_UNORM] = {"etc2-rgb8unorm", 8, 3, GPU_UNORM, DIO_CAN_FILTER, 0, DIO_FORMAT_NONE, GPU_ETC2, 4},
    [DIO_FORMAT_ETC2_RGB8_SRGB] = {"etc2-rgb8unorm-srgb", 8, 3, GPU_UNORM, DIO_CAN_FILTER, 0,
                                   DIO_FORMAT_ETC2_RGB8_UNORM, GPU_ETC2, 4},
    [DIO_FORMAT_ETC2_RGBA8_UNORM] = {"etc2-rgba8unorm", 16, 4, GPU_UNORM, DIO_CAN_FILTER, 0, DIO_FORMAT_NONE, GPU_ETC2,
                                     4},
    [DIO_FORMAT_ETC2_RGBA8_SRGB] = {"etc2-rgba8unorm-srgb", 16, 4, GPU_UNORM, DIO_CAN_FILTER, 0,
                                    DIO_FORMAT_ETC2_RGBA8_UNORM, GPU_ETC2, 4},
    [DIO_FORMAT_EAC_R11_UNORM] = {"eac-r11unorm", 8, 1, GPU_UNORM, DIO_CAN_FILTER, 0, DIO_FORMAT_NONE, GPU_ETC2, 4},
    [DIO_FORMAT_EAC_RG11_UNORM] = {"eac-rg11unorm", 16, 2, GPU_UNORM, DIO_CAN_FILTER, 0, DIO_FORMAT_NONE, GPU_ETC2, 4},
    [DIO_FORMAT_ASTC_4X4_UNORM] = {"astc-4x4-unorm", 16, 4, GPU_UNORM, DIO_CAN_FILTER, 0, DIO_FORMAT_NONE, GPU_ASTC, 4},
    [DIO_FORMAT_ASTC_4X4_SRGB] = {"astc-4x4-unorm-srgb", 16, 4, GPU_UNORM, DIO_CAN_FILTER, 0, DIO_FORMAT_ASTC_4X4_UNORM,
                                  GPU_ASTC, 4},
    [DIO_FORMAT_ASTC_6X6_UNORM] = {"astc-6x6-unorm", 16, 4, GPU_UNORM, DIO_CAN_FILTER, 0, DIO_FORMAT_NONE, GPU_ASTC, 6},
    [DIO_FORMAT_ASTC_6X6_SRGB] = {"astc-6x6-unorm-srgb", 16, 4, GPU_UNORM, DIO_CAN_FILTER, 0, DIO_FORMAT_ASTC_6X6_UNORM,
                                  GPU_ASTC, 6},
    [DIO_FORMAT_ASTC_8X8_UNORM] = {"astc-8x8-unorm", 16, 4, GPU_UNORM, DIO_CAN_FILTER, 0, DIO_FORMAT_NONE, GPU_ASTC, 8},
    [DIO_FORMAT_ASTC_8X8_SRGB] = {"astc-8x8-unorm-srgb", 16, 4, GPU_UNORM, DIO_CAN_FILTER, 0, DIO_FORMAT_ASTC_8X8_UNORM,
                                  GPU_ASTC, 8},
};

const gpu_format *dio_format_of(dio_format format) {
    return &formats[format];
}

const char *dio_format_name(dio_format format) {
    return (unsigned)format < GPU_FORMAT_COUNT ? formats[format].name : NULL;
}

uint32_t dio_format_size(dio_format format) {
    return (unsigned)format < GPU_FORMAT_COUNT ? formats[format].size : 0;
}

uint32_t dio_format_block_side(dio_format format) {
    return (unsigned)format < GPU_FORMAT_COUNT ? formats[format].block_side : 0;
}

dio_format dio_format_named(const char *name) {
    for (unsigned format = 1; format < GPU_FORMAT_COUNT; format++) {
        if (strcmp(formats[format].name, name) == 0) return (dio_format)format;
    }
    return DIO_FORMAT_NONE;
}

dio_status dio_check_format(dio_format format, const char *path) {
    return dio_format_name(format) ? DIO_OK : dio_fail(DIO_ARGUMENT, path, "%d is not a format", (int)format);
}

static uint32_t find_features(gpu_device *device, dio_format format) {
    const gpu_format *layout = &formats[format];
    const dio_gpu_info *info = &device->info;
    const bool has_family[] = {[GPU_BC] = info->has_bc, [GPU_ETC2] = info->has_etc2, [GPU_ASTC] = info->has_astc};
    if (layout->compression) return has_family[layout->compression] ? DIO_CAN_SAMPLE | layout->promised : 0;
    return DIO_CAN_SAMPLE | device->backend->format_features(device->driver, format, layout->promised);
}

bool dio_device_format_can(gpu_device *device, dio_format format, uint32_t features) {
    uint8_t *known = &device->format_features[format];
    if (!*known) *known = (uint8_t)(ASKED | find_features(device, format));
    return features < ASKED && (*known & features) == features;
}

bool dio_format_can(dio_gpu gpu, dio_format format, uint32_t features) {
    gpu_device *device = dio_device_find(gpu);
    return device && device->is_ready && dio_format_name(format) && dio_device_format_can(device, format, features);
}

dio_wgsl_scalar dio_format_scalar(dio_format format) {
    gpu_channel_type type = formats[format].type;
    return type == GPU_UINT ? DIO_WGSL_U32 : type == GPU_SINT ? DIO_WGSL_I32 : DIO_WGSL_F32;
}

bool dio_format_is_bgra(dio_format format) {
    return format == DIO_FORMAT_BGRA8_UNORM || format == DIO_FORMAT_BGRA8_SRGB;
}

// IEEE 754 binary16: a sign, five bits of exponent biased by 15, and ten of fraction.
static float widen_half(uint32_t half) {
    uint32_t exponent = half >> 10 & 31, fraction = half & 1023;
    float magnitude = (float)fraction * 0x1p-24F;
    if (exponent) {
        uint32_t bits = (exponent == 31 ? 255 : exponent + 112) << 23 | fraction << 13;
        memcpy(&magnitude, &bits, sizeof bits);
    }
    return half >> 15 ? -magnitude : magnitude;
}

static float read_channel(gpu_channel_type type, const char *bytes, size_t size) {
    uint32_t bits = 0;
    memcpy(&bits, bytes, size); // every platform that WebGPU runs on is little-endian
    switch (type) {
    case GPU_UNORM: return (float)bits / 255;
    case GPU_UINT: return (float)bits;
    case GPU_SINT: return (float)(int32_t)bits;
    default: break;
    }
    float number = 0;
    memcpy(&number, &bits, sizeof number);
    return size == 2 ? widen_half(bits) : number;
}

static dio_rgba unpack_rgb10a2(const char *texel) {
    uint32_t bits = 0;
    memcpy(&bits, texel, sizeof bits);
    return (dio_rgba){(float)(bits & 1023) / 1023, (float)(bits >> 10 & 1023) / 1023, (float)(bits >> 20 & 1023) / 1023,
                      (float)(bits >> 30) / 3};
}

void dio_texels_to_colors(dio_format format, const void *texels, size_t count, dio_rgba *out) {
    const gpu_format *layout = &formats[format];
    size_t channel_size = layout->size / layout->channels, red = dio_format_is_bgra(format) ? 2 : 0;
    for (size_t i = 0; i < count; i++) {
        const char *texel = (const char *)texels + i * layout->size;
        if (format == DIO_FORMAT_RGB10A2_UNORM) {
            out[i] = unpack_rgb10a2(texel);
            continue;
        }
        float color[4] = {0, 0, 0, 1};
        for (size_t c = 0; c < layout->channels; c++) {
            color[c] = read_channel(layout->type, texel + c * channel_size, channel_size);
        }
        out[i] = (dio_rgba){color[red], color[1], color[2 - red], color[3]};
    }
}

void dio_texels_to_rgba8(dio_format format, const void *texels, size_t count, uint8_t *out) {
    size_t size = formats[format].size;
    if (size == 4 && !dio_format_is_bgra(format)) {
        memcpy(out, texels, count * 4);
        return;
    }
    for (const uint8_t *texel = texels; count--; texel += size, out += 4) {
        out[0] = texel[size == 4 ? 2 : 0];
        out[1] = size > 1 ? texel[1] : 0;
        out[2] = size == 4 ? texel[0] : 0;
        out[3] = size == 4 ? texel[3] : 255;
    }
}
