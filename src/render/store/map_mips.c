#include "render/store/map_mips.h"

#include "base/error.h"
#include "render/store/map_padding.h"

dio_status dio_shrink_map(const dio_map_source *source, const dio_pixels *from, dio_pixels size, dio_image *out) {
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
    DIO_TRY(dio_shrink_map(source, map, small, &image));
    dio_status status = dio_image_get_pixels(image, &small);
    if (!status) status = dio_pad_map(source, &small, size, out);
    dio_image_destroy(image);
    return status;
}

// Each mip is the one before, halved, which keeps the picture exactly in place. But once a layer's padding is
// under two texels wide, that would mix its two halves and count the map's edges twice. From there on, each mip is made
// from the map alone.
static dio_status make_mip(const dio_map_layer *layer, const dio_pixels *map, uint32_t mip, const dio_pixels *before,
                           dio_image *out) {
    dio_map_desc desc = layer->array->desc;
    dio_pixels size = {DIO_MAX(desc.width >> mip, 1), DIO_MAX(desc.height >> mip, 1), DIO_PIXEL_UINT8, NULL};
    if (mip == 0) return dio_pad_map(&layer->source, map, size, out);
    uint32_t padding = DIO_MIN(desc.width - map->width, desc.height - map->height);
    if (!layer->source.is_padded || padding >> mip >= 2) return dio_shrink_map(&layer->source, before, size, out);
    return shrink_and_pad(&layer->source, map, mip, size, out);
}

dio_status dio_write_mips(const dio_map_layer *layer, const dio_pixels *pixels) {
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
        size_t size = (size_t)texels.width * texels.height * dio_format_size(layer->array->desc.format);
        if (!status) status = dio_texture_write(layer->array->texture, &region, texels.data, size, 0);
    }
    dio_image_destroy(latest);
    return status;
}
