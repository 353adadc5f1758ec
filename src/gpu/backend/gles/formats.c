// Texture formats, from the tables of OpenGL ES 3.0, sections 3.8.3 and 4.3.2.
#include "gpu/backend/gles/driver.h"
#include "gpu/format.h"

#include <string.h>

const gles_format *dio_gles_format(dio_format format) {
    static const gles_format formats[GPU_FORMAT_COUNT] = {
        [DIO_FORMAT_R8_UNORM] = {GL_R8, GL_RED, GL_UNSIGNED_BYTE},
        [DIO_FORMAT_RG8_UNORM] = {GL_RG8, GL_RG, GL_UNSIGNED_BYTE},
        [DIO_FORMAT_RGBA8_UNORM] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
        [DIO_FORMAT_RGBA8_SRGB] = {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
        [DIO_FORMAT_BGRA8_UNORM] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
        [DIO_FORMAT_BGRA8_SRGB] = {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
        [DIO_FORMAT_RGB10A2_UNORM] = {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV},
        [DIO_FORMAT_R16_FLOAT] = {GL_R16F, GL_RED, GL_HALF_FLOAT},
        [DIO_FORMAT_RG16_FLOAT] = {GL_RG16F, GL_RG, GL_HALF_FLOAT},
        [DIO_FORMAT_RGBA16_FLOAT] = {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
        [DIO_FORMAT_R32_FLOAT] = {GL_R32F, GL_RED, GL_FLOAT},
        [DIO_FORMAT_RG32_FLOAT] = {GL_RG32F, GL_RG, GL_FLOAT},
        [DIO_FORMAT_RGBA32_FLOAT] = {GL_RGBA32F, GL_RGBA, GL_FLOAT},
        [DIO_FORMAT_RGBA8_UINT] = {GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE},
        [DIO_FORMAT_RGBA16_UINT] = {GL_RGBA16UI, GL_RGBA_INTEGER, GL_UNSIGNED_SHORT},
        [DIO_FORMAT_R32_UINT] = {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT},
        [DIO_FORMAT_RG32_UINT] = {GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT},
        [DIO_FORMAT_RGBA32_UINT] = {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT},
        [DIO_FORMAT_R32_SINT] = {GL_R32I, GL_RED_INTEGER, GL_INT},
        [DIO_FORMAT_DEPTH16_UNORM] = {.internal = GL_DEPTH_COMPONENT16},
        [DIO_FORMAT_DEPTH24_PLUS] = {.internal = GL_DEPTH_COMPONENT24},
        [DIO_FORMAT_DEPTH24_PLUS_STENCIL8] = {.internal = GL_DEPTH24_STENCIL8},
        [DIO_FORMAT_DEPTH32_FLOAT] = {.internal = GL_DEPTH_COMPONENT32F},
        // The numbers of the WebGL extensions that driver.c enables.
        [DIO_FORMAT_BC1_UNORM] = {.internal = 0x83F1},
        [DIO_FORMAT_BC1_SRGB] = {.internal = 0x8C4D},
        [DIO_FORMAT_BC3_UNORM] = {.internal = 0x83F3},
        [DIO_FORMAT_BC3_SRGB] = {.internal = 0x8C4F},
        [DIO_FORMAT_BC4_UNORM] = {.internal = 0x8DBB},
        [DIO_FORMAT_BC5_UNORM] = {.internal = 0x8DBD},
        [DIO_FORMAT_BC6H_UFLOAT] = {.internal = 0x8E8F},
        [DIO_FORMAT_BC7_UNORM] = {.internal = 0x8E8C},
        [DIO_FORMAT_BC7_SRGB] = {.internal = 0x8E8D},
        [DIO_FORMAT_ETC2_RGB8_UNORM] = {.internal = 0x9274},
        [DIO_FORMAT_ETC2_RGB8_SRGB] = {.internal = 0x9275},
        [DIO_FORMAT_ETC2_RGBA8_UNORM] = {.internal = 0x9278},
        [DIO_FORMAT_ETC2_RGBA8_SRGB] = {.internal = 0x9279},
        [DIO_FORMAT_EAC_R11_UNORM] = {.internal = 0x9270},
        [DIO_FORMAT_EAC_RG11_UNORM] = {.internal = 0x9272},
        [DIO_FORMAT_ASTC_4X4_UNORM] = {.internal = 0x93B0},
        [DIO_FORMAT_ASTC_4X4_SRGB] = {.internal = 0x93D0},
        [DIO_FORMAT_ASTC_6X6_UNORM] = {.internal = 0x93B4},
        [DIO_FORMAT_ASTC_6X6_SRGB] = {.internal = 0x93D4},
        [DIO_FORMAT_ASTC_8X8_UNORM] = {.internal = 0x93B7},
        [DIO_FORMAT_ASTC_8X8_SRGB] = {.internal = 0x93D7},
    };
    return &formats[format];
}

uint32_t dio_gles_format_features(gpu_driver *self, dio_format format, uint32_t promised) {
    const gles_driver *driver = self;
    const gles_format *gl = dio_gles_format(format);
    uint32_t features = promised & ~(uint32_t)DIO_CAN_STORE;
    if (gl->type == GL_FLOAT && driver->filters_float) features |= DIO_CAN_FILTER;
    if ((gl->type == GL_FLOAT && !driver->renders_float) || (gl->type == GL_HALF_FLOAT && !driver->renders_half)) {
        return features & DIO_CAN_FILTER;
    }
    GLint most_samples = 0;
    if (features & DIO_CAN_MULTISAMPLE)
        glGetInternalformativ(GL_RENDERBUFFER, gl->internal, GL_SAMPLES, 1, &most_samples);
    return most_samples >= 4 ? features : features & ~(uint32_t)DIO_CAN_MULTISAMPLE;
}

gles_format dio_gles_read_format(dio_format format, size_t *out_size) {
    gpu_channel_type type = dio_format_of(format)->type;
    *out_size = type == GPU_UNORM ? 4 : 16;
    if (type == GPU_UNORM) return (gles_format){.layout = GL_RGBA, .type = dio_gles_format(format)->type};
    if (type == GPU_FLOAT) return (gles_format){.layout = GL_RGBA, .type = GL_FLOAT};
    return (gles_format){.layout = GL_RGBA_INTEGER, .type = type == GPU_SINT ? GL_INT : GL_UNSIGNED_INT};
}

void dio_gles_swap_red_and_blue(char *texels, size_t count) {
    for (; count--; texels += 4) {
        char red = texels[0];
        texels[0] = texels[2];
        texels[2] = red;
    }
}

static void narrow_to_half(const char *wide, char *out) {
    float number = 0;
    memcpy(&number, wide, sizeof number);
    __fp16 half = (__fp16)number;
    memcpy(out, &half, sizeof half);
}

void dio_gles_narrow(dio_format format, const char *wide, size_t count, char *out) {
    const gpu_format *layout = dio_format_of(format);
    size_t size = layout->size / layout->channels, wide_size = layout->type == GPU_UNORM ? 1 : 4;
    for (size_t texel = 0; texel < count; texel++) {
        for (size_t channel = 0; channel < layout->channels; channel++) {
            const char *from = wide + (texel * 4 + channel) * wide_size;
            char *to = out + texel * layout->size + channel * size;
            if (layout->type == GPU_FLOAT && size == 2) {
                narrow_to_half(from, to);
            } else {
                memcpy(to, from, size); // the low bytes come first
            }
        }
    }
    if (dio_format_is_bgra(format)) dio_gles_swap_red_and_blue(out, count);
}
