#include "render/store/map_arrays.h"

#include "base/error.h"
#include "render/store/map_blocks.h"
#include "render/store/map_upload.h"

// Some drivers refuse a texture of 2 GiB. Growing an array also uploads all of its layers again.
enum { MAX_ARRAY_BYTES = 1 << 30 };

// Rendering to an array takes a view of each layer and mip. Lavapipe compares each new view with all that it has ever
// seen, so the time would grow with the square of the number of maps. There, a longer array than this is staged.
enum { MAX_RENDERED_LAYERS = 16 };

// NONE for a format that holds no colours.
static dio_format array_format_for(dio_format format) {
    switch (format) {
    case DIO_FORMAT_R8_UNORM:
    case DIO_FORMAT_RG8_UNORM:
    case DIO_FORMAT_RGBA8_UNORM:
    case DIO_FORMAT_BGRA8_UNORM: return DIO_FORMAT_RGBA8_UNORM;
    case DIO_FORMAT_RGBA8_SRGB:
    case DIO_FORMAT_BGRA8_SRGB: return DIO_FORMAT_RGBA8_SRGB;
    case DIO_FORMAT_RGB10A2_UNORM:
    case DIO_FORMAT_R16_FLOAT:
    case DIO_FORMAT_RG16_FLOAT:
    case DIO_FORMAT_RGBA16_FLOAT:
    case DIO_FORMAT_R32_FLOAT:
    case DIO_FORMAT_RG32_FLOAT:
    case DIO_FORMAT_RGBA32_FLOAT: return DIO_FORMAT_RGBA16_FLOAT;
    default: return DIO_FORMAT_NONE;
    }
}

static dio_status describe_texture(dio_texture texture, dio_gpu gpu, const char *path, dio_map_desc *out) {
    if (!dio_texture_version(texture)) return dio_fail(DIO_HANDLE, path, "its texture is not a live one");
    dio_texture_info info = dio_texture_info_defaults();
    DIO_TRY(dio_texture_get_info(texture, &info));
    if (info.gpu.id != gpu.id) return dio_fail(DIO_GPU_FOREIGN, path, "its texture belongs to another device");
    *out = (dio_map_desc){info.width, info.height, array_format_for(info.format)};
    if (info.kind != DIO_TEXTURE_2D || info.samples != 1 || out->format == DIO_FORMAT_NONE) {
        return dio_fail(DIO_RENDER_VALUE, path, "its texture must be 2D, with one sample and colours that are numbers");
    }
    return DIO_OK;
}

static dio_status describe_image(dio_image image, bool is_srgb, uint32_t limit, const char *path, dio_map_desc *out) {
    if (!dio_image_is_live(image)) return dio_fail(DIO_HANDLE, path, "its image is not a live one");
    dio_pixels pixels;
    DIO_TRY(dio_image_get_pixels(image, &pixels));
    dio_format format = pixels.type == DIO_PIXEL_UINT8 ? dio_eight_bit_format(is_srgb) : DIO_FORMAT_RGBA16_FLOAT;
    *out = (dio_map_desc){DIO_MIN(pixels.width, limit), DIO_MIN(pixels.height, limit), format};
    return DIO_OK;
}

dio_status dio_map_native_desc(const dio_map_arrays *maps, dio_map_source source, const dio_render_call *call,
                               const char *path, dio_map_desc *out) {
    DIO_TRY(source.texture.id
                ? describe_texture(source.texture, call->gpu, path, out)
                : describe_image(source.image, source.is_srgb, call->device->max_texture_size, path, out));
    if (!dio_format_can(call->gpu, out->format, DIO_CAN_RENDER)) out->format = dio_eight_bit_format(source.is_srgb);
    dio_keep_compressed(&source, maps->compression, call->device, out);
    return DIO_OK;
}

static uint32_t layer_limit(dio_map_desc desc, const dio_render_call *call) {
    uint64_t layer_bytes = dio_map_bytes(desc) * 4 / 3; // with its mips
    return (uint32_t)DIO_MAX(DIO_MIN(MAX_ARRAY_BYTES / layer_bytes, call->device->max_texture_layers), 1);
}

static size_t first_free_layer(dio_map_array *array) {
    while (array->first_free < array->layers.count && array->layers.items[array->first_free]) array->first_free++;
    return array->first_free;
}

static dio_status array_with_room(dio_map_arrays *maps, const dio_render_call *call, dio_map_desc desc,
                                  dio_map_array **out) {
    uint64_t key = dio_hash(0, &desc, sizeof desc);
    dio_map_array **link = dio_table_get_or_add(&maps->arrays, key, sizeof(dio_map_array *));
    if (!link) return DIO_OUT_OF_MEMORY;
    while (*link && first_free_layer(*link) == layer_limit(desc, call)) link = &(*link)->next;
    if (!*link) {
        *link = dio_allocate(1, sizeof **link);
        if (!*link) return DIO_OUT_OF_MEMORY;
        **link = (dio_map_array){.owner = maps, .desc = desc};
    }
    *out = *link;
    return DIO_OK;
}

static dio_status place_layer(dio_map_arrays *maps, const dio_render_call *call, dio_map_desc desc,
                              dio_map_layer *layer) {
    dio_map_array *array = NULL;
    DIO_TRY(array_with_room(maps, call, desc, &array));
    size_t index = first_free_layer(array);
    if (index < array->layers.count) {
        array->layers.items[index] = layer;
    } else {
        DIO_TRY(dio_array_push(&array->layers, layer));
    }
    layer->array = array;
    layer->index = (uint32_t)index;
    return DIO_OK;
}

static void free_layer(dio_map_layer *layer) {
    dio_map_array *array = layer->array;
    if (array) {
        array->layers.items[layer->index] = NULL;
        while (array->layers.count && !array->layers.items[array->layers.count - 1]) array->layers.count--;
        array->first_free = DIO_MIN(array->first_free, DIO_MIN(layer->index, array->layers.count));
    }
    dio_free(layer);
}

dio_status dio_maps_acquire(dio_map_arrays *maps, const dio_render_call *call, dio_map_source source, dio_map_desc desc,
                            dio_map_layer **out) {
    uint64_t identity[] = {source.image.id,
                           source.texture.id,
                           source.image.id && source.is_srgb,
                           source.is_premultiplied,
                           source.is_padded,
                           source.wrap_u,
                           source.wrap_v};
    uint64_t key = dio_hash(dio_hash(0, identity, sizeof identity), &desc, sizeof desc);
    dio_map_layer *layer = dio_table_get(&maps->layers, key);
    if (!layer) {
        layer = dio_allocate(1, sizeof *layer);
        if (!layer) return DIO_OUT_OF_MEMORY;
        *layer = (dio_map_layer){.source = source};
        dio_status status = place_layer(maps, call, desc, layer);
        if (!status) status = dio_table_put(&maps->layers, key, layer);
        if (status) {
            free_layer(layer);
            return status;
        }
    }
    layer->usage.users++;
    *out = layer;
    return DIO_OK;
}

// So that the scenes which are being drawn need not upload their maps again.
static dio_status copy_layers(const dio_map_array *array, dio_texture to, dio_gpu gpu) {
    dio_frame frame;
    DIO_TRY(dio_frame_begin(gpu, &frame));
    for (uint32_t mip = 0; (array->desc.width | array->desc.height) >> mip; mip++) {
        dio_region region = dio_region_of(mip, 0);
        region.layers = array->texture_layers;
        dio_frame_copy_texture(frame, array->texture, &region, to, &region);
    }
    return dio_frame_submit(frame);
}

static dio_status grow_array(dio_map_array *array, const dio_render_call *call) {
    uint32_t needed = (uint32_t)array->layers.count;
    dio_texture_options options = dio_texture_defaults();
    options.label = "renderer maps";
    options.format = array->desc.format;
    options.kind = DIO_TEXTURE_ARRAY;
    options.layers = DIO_MAX(needed, DIO_MIN(array->texture_layers * 3 / 2, layer_limit(array->desc, call)));
    options.mips = DIO_ALL;
    options.never_rendered = dio_device_is_lavapipe(call->device) && options.layers > MAX_RENDERED_LAYERS;
    dio_texture texture;
    DIO_TRY(dio_texture_create(call->gpu, array->desc.width, array->desc.height, &options, &texture));
    bool is_copied = call->is_rehearsal && array->texture.id && dio_format_block_side(options.format) == 1 &&
                     !copy_layers(array, texture, call->gpu);
    dio_texture_destroy(array->texture);
    array->texture = texture;
    array->texture_layers = options.layers;
    array->is_staged = options.never_rendered;
    for (size_t i = 0; i < array->layers.count; i++) {
        dio_map_layer *layer = array->layers.items[i];
        if (layer && !(is_copied && layer->fill.has_run)) layer->fill = (dio_frame_work){0};
    }
    return DIO_OK;
}

static dio_status upload(const dio_map_layer *layer, const dio_render_call *call) {
    return dio_format_block_side(layer->array->desc.format) > 1 ? dio_upload_blocks(layer)
                                                                : dio_upload_map(layer, call);
}

// A rehearsal does not run, so a picture gets a frame of its own.
static dio_status upload_ahead(dio_map_layer *layer, dio_render_call call) {
    DIO_TRY(dio_frame_begin(call.gpu, &call.frame));
    dio_frame_fail(call.frame, upload(layer, &call));
    DIO_TRY(dio_frame_submit(call.frame));
    layer->fill.has_run = true;
    return DIO_OK;
}

static dio_status fill(dio_map_layer *layer, const dio_render_call *call) {
    uint64_t version = dio_texture_version(layer->source.texture);
    if (version == layer->filled_version && dio_work_holds(&layer->fill, call)) return DIO_OK;
    if (call->is_rehearsal && layer->source.image.id) {
        return dio_frame_claim_slow_step(call->frame) ? upload_ahead(layer, *call) : DIO_OK;
    }
    DIO_TRY(upload(layer, call));
    layer->fill = dio_work_encoded(call);
    layer->filled_version = version;
    return DIO_OK;
}

static bool source_is_live(const dio_map_layer *layer) {
    return layer->source.image.id ? dio_image_is_live(layer->source.image)
                                  : dio_texture_version(layer->source.texture) != 0;
}

dio_status dio_map_fill(dio_map_layer *layer, const dio_render_call *call) {
    dio_map_array *array = layer->array;
    if (array->layers.count <= array->texture_layers) return fill(layer, call);
    DIO_TRY(grow_array(array, call));
    // The new texture is empty. A dio_pbr_model that was prepared earlier will draw from it too, so refill every layer.
    for (size_t i = 0; i < array->layers.count; i++) {
        dio_map_layer *other = array->layers.items[i];
        if (other && other->usage.users && source_is_live(other)) DIO_TRY(fill(other, call));
    }
    return DIO_OK;
}

static bool free_if_unwanted(void *value, void *eagerly) {
    dio_map_layer *layer = value;
    bool has_expired = dio_usage_expires(&layer->usage);
    if (layer->usage.users) return false;

    if (!*(const bool *)eagerly && !has_expired && source_is_live(layer)) return false;
    free_layer(layer);
    return true;
}

// Returns whether none of the list is left.
static bool free_empty_arrays(void *list, void *unused) {
    (void)unused;
    dio_map_array **first = list;
    for (dio_map_array **link = first; *link;) {
        dio_map_array *array = *link;
        if (array->layers.count) {
            link = &array->next;
        } else {
            *link = array->next;
            dio_texture_destroy(array->texture);
            dio_texture_destroy(array->staging);
            dio_free(array->layers.items);
            dio_free(array);
        }
    }
    if (*first) return false;
    dio_free(list);
    return true;
}

void dio_maps_collect(dio_map_arrays *maps, bool eagerly) {
    dio_table_remove_if(&maps->layers, free_if_unwanted, &eagerly);
    dio_table_remove_if(&maps->arrays, free_empty_arrays, NULL);
}

void dio_maps_free(dio_map_arrays *maps) {
    dio_maps_collect(maps, true);
    dio_free(maps->layers.slots);
    dio_free(maps->arrays.slots);
    dio_premultiplier_free(&maps->premultiplier);
}
