#include "render/store/map_padding.h"

#include "base/error.h"

// Filling a larger layer takes about as long as the compilation that it saves. A material's row has 3 bits for a side.
enum { MIN_SIDE = 16, MAX_SIDE = 1024 };

typedef uint32_t texel; // four bytes

static bool is_power_of_two(uint32_t number) {
    return dio_count_bits(number) == 1;
}

// There is at least an eighth of the map's own length beyond each edge.
static uint32_t padded_side(uint32_t side) {
    uint32_t padded = MIN_SIDE;
    while (padded < side + (side + 3) / 4) padded *= 2;
    return padded;
}

dio_map_desc dio_padded_desc(dio_map_source source, dio_map_desc native, const dio_gpu_info *device) {
    bool is_lavapipe = device->adapter.type == DIO_ADAPTER_CPU && device->adapter.backend == DIO_BACKEND_VULKAN;
    if (!is_lavapipe || !source.image.id || dio_format_size(native.format) != sizeof(texel)) return native;
    if (is_power_of_two(native.width) && is_power_of_two(native.height)) return native;
    dio_map_desc padded = {padded_side(native.width), padded_side(native.height), native.format};
    return DIO_MAX(padded.width, padded.height) <= MAX_SIDE ? padded : native;
}

// Which of a map's `length` texels belongs at `position` of a padded row or column.
static size_t wrapped_position(uint32_t position, uint32_t length, uint32_t padded_length, dio_wrap wrap) {
    bool is_before = position >= (length + padded_length + 1) / 2;
    if (wrap == DIO_WRAP_CLAMP) return is_before ? 0 : DIO_MIN(position, length - 1);
    uint32_t period = wrap == DIO_WRAP_MIRROR ? 2 * length : length;
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): an image has at least one texel
    uint32_t phase = is_before ? period - 1 - (padded_length - 1 - position) % period : position % period;
    return phase < length ? phase : period - 1 - phase;
}

static dio_status pad(const dio_map_source *source, const dio_pixels *map, dio_pixels size, dio_image *out) {
    texel *texels = dio_allocate_raw((size_t)size.width * size.height, sizeof *texels);
    if (!texels) return DIO_OUT_OF_MEMORY;
    for (uint32_t y = 0; y < size.height; y++) {
        const texel *from = map->data;
        from += wrapped_position(y, map->height, size.height, source->wrap_v) * map->width;
        texel *to = &texels[(size_t)y * size.width];
        for (uint32_t x = 0; x < size.width; x++) {
            to[x] = from[x < map->width ? x : wrapped_position(x, map->width, size.width, source->wrap_u)];
        }
    }
    size.data = texels;
    dio_status status = dio_image_create(&size, out);
    dio_free(texels);
    return status;
}

static dio_status shrink(const dio_map_source *source, const dio_pixels *from, dio_pixels size, dio_image *out) {
    dio_image_resize_options options = dio_image_resize_defaults();
    options.srgb = source->is_srgb;
    options.filter = DIO_IMAGE_FILTER_BOX;
    return dio_pixels_resize(from, size.width, size.height, &options, out);
}

static dio_status shrink_and_pad(const dio_map_source *source, const dio_pixels *map, uint32_t mip, dio_pixels size,
                                 dio_image *out) {
    uint32_t half = 1U << mip >> 1;
    dio_pixels small = {.width = DIO_MAX((map->width + half) >> mip, 1),
                        .height = DIO_MAX((map->height + half) >> mip, 1)};
    dio_image image;
    DIO_TRY(shrink(source, map, small, &image));
    dio_status status = dio_image_get_pixels(image, &small);
    if (!status) status = pad(source, &small, size, out);
    dio_image_destroy(image);
    return status;
}

// Halving the mip before keeps the picture exactly in place. But once the padding is under two texels wide, that
// would mix its two halves and count the map's edges twice. From there on, each mip is made from the map alone.
static dio_status make_mip(const dio_map_layer *layer, const dio_pixels *map, uint32_t mip, const dio_pixels *before,
                           dio_image *out) {
    dio_map_desc desc = layer->array->desc;
    dio_pixels size = {DIO_MAX(desc.width >> mip, 1), DIO_MAX(desc.height >> mip, 1), DIO_PIXEL_UINT8, NULL};
    if (mip == 0) return pad(&layer->source, map, size, out);
    uint32_t padding = DIO_MIN(desc.width - map->width, desc.height - map->height);
    if (padding >> mip >= 2) return shrink(&layer->source, before, size, out);
    return shrink_and_pad(&layer->source, map, mip, size, out);
}

dio_status dio_write_padded_mips(const dio_map_layer *layer, const dio_pixels *pixels) {
    uint32_t last_mip = dio_highest_bit(DIO_MAX(layer->array->desc.width, layer->array->desc.height));
    dio_image latest = {0};
    dio_pixels texels = {0};
    dio_status status = DIO_OK;
    for (uint32_t mip = 0; mip <= last_mip && !status; mip++) {
        dio_image before = latest;
        status = make_mip(layer, pixels, mip, &texels, &latest);
        dio_image_destroy(before);
        if (!status) status = dio_image_get_pixels(latest, &texels);
        dio_region region = dio_region_of(mip, layer->index);
        size_t size = (size_t)texels.width * texels.height * sizeof(texel);
        if (!status) status = dio_texture_write(layer->array->texture, &region, texels.data, size, 0);
    }
    dio_image_destroy(latest);
    return status;
}
