#include "render/core/fallbacks.h"

#include "base/error.h"

static dio_status create_texel(dio_gpu gpu, dio_texture_kind kind, dio_format format, dio_texture *texture) {
    if (texture->id) return DIO_OK;
    dio_texture_options options = dio_texture_defaults();
    options.kind = kind;
    options.format = format;
    options.layers = 2; // OpenGL would take an array of one layer for a plain texture
    return dio_texture_create(gpu, 1, 1, &options, texture);
}

dio_status dio_fallbacks_create(dio_fallbacks *fallbacks, dio_gpu gpu) {
    if (fallbacks->cube.id) return DIO_OK;
    dio_sampler_options sampler = dio_sampler_defaults();
    DIO_TRY(dio_sampler_get(gpu, &sampler, &fallbacks->linear));
    sampler.compare = DIO_COMPARE_GREATER_EQUAL;
    DIO_TRY(dio_sampler_get(gpu, &sampler, &fallbacks->shadow));
    sampler.compare = DIO_COMPARE_NONE;
    sampler.wrap_u = DIO_WRAP_REPEAT;
    DIO_TRY(dio_sampler_get(gpu, &sampler, &fallbacks->panorama));
    DIO_TRY(create_texel(gpu, DIO_TEXTURE_2D, DIO_FORMAT_RGBA8_UNORM, &fallbacks->texture));
    DIO_TRY(create_texel(gpu, DIO_TEXTURE_ARRAY, DIO_FORMAT_RGBA8_UNORM, &fallbacks->array));
    DIO_TRY(create_texel(gpu, DIO_TEXTURE_2D, DIO_FORMAT_DEPTH32_FLOAT, &fallbacks->depth));
    return create_texel(gpu, DIO_TEXTURE_CUBE, DIO_FORMAT_RGBA8_UNORM, &fallbacks->cube);
}

void dio_fallbacks_destroy(dio_fallbacks *fallbacks) {
    dio_texture_destroy(fallbacks->texture);
    dio_texture_destroy(fallbacks->array);
    dio_texture_destroy(fallbacks->cube);
    dio_texture_destroy(fallbacks->depth);
}
