#include "render/store/map_upload.h"

#include "base/error.h"
#include "render/store/map_mips.h"

static bool has_size(const dio_map_layer *layer, uint32_t width, uint32_t height) {
    return layer->array->desc.width == width && layer->array->desc.height == height;
}

// Where the layer's first mip is drawn: in the array, or else in its staging texture.
static dio_status find_attachment(const dio_map_layer *layer, const dio_render_call *call, dio_attachment *out) {
    dio_map_array *array = layer->array;
    if (array->is_staged && !array->staging.id) {
        dio_texture_options options = dio_texture_defaults();
        options.label = "renderer map staging";
        options.format = array->desc.format;
        options.mips = DIO_ALL;
        DIO_TRY(dio_texture_create(call->gpu, array->desc.width, array->desc.height, &options, &array->staging));
    }
    *out = array->is_staged ? (dio_attachment){.texture = array->staging}
                            : (dio_attachment){.texture = array->texture, .layer = layer->index};
    return DIO_OK;
}

static dio_status blit_into(const dio_map_layer *layer, dio_texture source, const dio_render_call *call) {
    dio_attachment to;
    DIO_TRY(find_attachment(layer, call, &to));
    dio_region first_mip = dio_region_of(0, to.layer);
    return dio_frame_blit(call->frame, source, NULL, to.texture, &first_mip);
}

static dio_status write_first_mip(const dio_map_layer *layer, const void *data, size_t size,
                                  const dio_render_call *call) {
    dio_attachment to;
    DIO_TRY(find_attachment(layer, call, &to));
    dio_region first_mip = dio_region_of(0, to.layer);
    // Layers take turns in the staging texture, so a write to it must keep its place in the frame.
    return layer->array->is_staged ? dio_frame_write_texture(call->frame, to.texture, &first_mip, data, size, 0)
                                   : dio_texture_write(to.texture, &first_mip, data, size, 0);
}

// The pixels have the layer's size. A blit converts them if they do not have its format.
static dio_status write_pixels(const dio_map_layer *layer, const dio_pixels *pixels, const dio_render_call *call) {
    dio_texture_options options = dio_texture_defaults();
    options.format =
        pixels->type == DIO_PIXEL_UINT8 ? dio_eight_bit_format(layer->source.is_srgb) : DIO_FORMAT_RGBA32_FLOAT;
    size_t size = (size_t)pixels->width * pixels->height * dio_format_size(options.format);
    if (options.format == layer->array->desc.format) return write_first_mip(layer, pixels->data, size, call);
    dio_texture staging;
    DIO_TRY(dio_texture_create(call->gpu, pixels->width, pixels->height, &options, &staging));
    dio_status status = dio_texture_write(staging, NULL, pixels->data, size, 0);
    if (!status) status = blit_into(layer, staging, call);
    dio_texture_destroy(staging);
    return status;
}

static dio_status resample_pixels(const dio_map_layer *layer, const dio_pixels *pixels, const dio_render_call *call) {
    if (has_size(layer, pixels->width, pixels->height)) return write_pixels(layer, pixels, call);
    dio_image_resize_options options = dio_image_resize_defaults();
    options.srgb = layer->source.is_srgb;
    options.filter = DIO_IMAGE_FILTER_TENT;
    dio_image image;
    dio_pixels resized;
    DIO_TRY(dio_pixels_resize(pixels, layer->array->desc.width, layer->array->desc.height, &options, &image));
    dio_status status = dio_image_get_pixels(image, &resized);
    if (!status) status = write_pixels(layer, &resized, call);
    dio_image_destroy(image);
    return status;
}

static dio_status copy_from_staging(const dio_map_layer *layer, const dio_render_call *call) {
    const dio_map_array *array = layer->array;
    uint32_t last_mip = dio_highest_bit(DIO_MAX(array->desc.width, array->desc.height));
    for (uint32_t mip = 0; mip <= last_mip; mip++) {
        dio_region from = dio_region_of(mip, 0), to = dio_region_of(mip, layer->index);
        DIO_TRY(dio_frame_copy_texture(call->frame, array->staging, &from, array->texture, &to));
    }
    return DIO_OK;
}

// Completes a layer whose first mip has been drawn or written.
static dio_status generate_mips(const dio_map_layer *layer, const dio_render_call *call) {
    dio_attachment first_mip;
    DIO_TRY(find_attachment(layer, call, &first_mip));
    DIO_TRY(dio_frame_generate_mips(call->frame, first_mip.texture, first_mip.layer, 1));
    return layer->array->is_staged ? copy_from_staging(layer, call) : DIO_OK;
}

// On the GPU each mip takes a pass, whose time and memory in the driver dwarf a small map's own.
static dio_status write_with_mips(const dio_map_layer *layer, const dio_pixels *pixels, const dio_render_call *call) {
    enum { MAX_CPU_TEXELS = 256 * 256 };
    dio_map_desc own = {pixels->width, pixels->height, dio_eight_bit_format(layer->source.is_srgb)};
    bool is_small = (uint64_t)own.width * own.height <= MAX_CPU_TEXELS;
    bool needs_no_conversion = pixels->type == DIO_PIXEL_UINT8 && dio_same_map_desc(own, layer->array->desc);
    if (layer->source.is_padded || (is_small && needs_no_conversion)) return dio_write_mips(layer, pixels);
    DIO_TRY(resample_pixels(layer, pixels, call));
    return generate_mips(layer, call);
}

static dio_status upload_image(const dio_map_layer *layer, const dio_render_call *call) {
    dio_pixels pixels;
    void *premultiplied = NULL;
    DIO_TRY(dio_image_get_pixels(layer->source.image, &pixels));
    if (layer->source.is_premultiplied) DIO_TRY(dio_premultiply_pixels(&pixels, &premultiplied));
    if (premultiplied) pixels.data = premultiplied;
    dio_status status = write_with_mips(layer, &pixels, call);
    dio_free(premultiplied);
    return status;
}

static dio_status premultiply_texture(const dio_map_layer *layer, const dio_render_call *call) {
    const dio_map_array *array = layer->array;
    dio_premultiplier *premultiplier = &array->owner->premultiplier;
    dio_texture source = layer->source.texture;
    dio_texture_info info = dio_texture_info_defaults();
    DIO_TRY(dio_texture_get_info(source, &info));
    if (has_size(layer, info.width, info.height)) {
        dio_attachment first_mip;
        DIO_TRY(find_attachment(layer, call, &first_mip));
        return dio_premultiply_texture(premultiplier, call->frame, source, first_mip);
    }
    dio_texture_options options = dio_texture_defaults();
    options.format = array->desc.format;
    dio_attachment staging = {0};
    DIO_TRY(dio_texture_create(call->gpu, info.width, info.height, &options, &staging.texture));
    dio_status status = dio_premultiply_texture(premultiplier, call->frame, source, staging);
    if (!status) status = blit_into(layer, staging.texture, call);
    dio_texture_destroy(staging.texture);
    return status;
}

dio_status dio_upload_map(const dio_map_layer *layer, const dio_render_call *call) {
    if (layer->source.image.id) return upload_image(layer, call);
    DIO_TRY(layer->source.is_premultiplied ? premultiply_texture(layer, call)
                                           : blit_into(layer, layer->source.texture, call));
    return generate_mips(layer, call);
}
