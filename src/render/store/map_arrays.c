#include "render/store/map_arrays.h"

#include "base/error.h"

#include <string.h>

// Some drivers refuse a texture of 2 GiB, and an array is refilled when it grows.
enum { MAX_ARRAY_BYTES = 1 << 30 };

static dio_format eight_bit_format(bool is_srgb) {
    return is_srgb ? DIO_FORMAT_RGBA8_SRGB : DIO_FORMAT_RGBA8_UNORM;
}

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

static dio_status form_of_texture(dio_texture texture, dio_gpu gpu, const char *path, dio_map_form *out) {
    if (!dio_texture_version(texture)) return dio_fail(DIO_HANDLE, path, "its texture is not a live one");
    dio_texture_info info = dio_texture_info_defaults();
    DIO_TRY(dio_texture_get_info(texture, &info));
    if (info.gpu.id != gpu.id) return dio_fail(DIO_GPU_FOREIGN, path, "its texture belongs to another device");
    *out = (dio_map_form){info.width, info.height, array_format_for(info.format)};
    if (info.kind != DIO_TEXTURE_2D || info.samples != 1 || out->format == DIO_FORMAT_NONE) {
        return dio_fail(DIO_RENDER_VALUE, path, "its texture must be 2D, with one sample and colours that are numbers");
    }
    return DIO_OK;
}

static dio_status form_of_image(dio_image image, bool is_srgb, uint32_t limit, const char *path, dio_map_form *out) {
    if (!dio_image_is_live(image)) return dio_fail(DIO_HANDLE, path, "its image is not a live one");
    dio_pixels pixels;
    DIO_TRY(dio_image_get_pixels(image, &pixels));
    dio_format format = pixels.type == DIO_PIXEL_UINT8 ? eight_bit_format(is_srgb) : DIO_FORMAT_RGBA16_FLOAT;
    *out = (dio_map_form){DIO_MIN(pixels.width, limit), DIO_MIN(pixels.height, limit), format};
    return DIO_OK;
}

dio_status dio_map_natural_form(const dio_map *map, bool is_srgb, const dio_render_call *call, const char *path,
                                dio_map_form *out) {
    DIO_TRY(map->texture.id ? form_of_texture(map->texture, call->gpu, path, out)
                            : form_of_image(map->image, is_srgb, call->device->max_texture_size, path, out));
    if (!dio_format_can(call->gpu, out->format, DIO_CAN_RENDER)) out->format = eight_bit_format(is_srgb);
    return DIO_OK;
}

static uint32_t layer_limit(dio_map_form form, const dio_render_call *call) {
    uint64_t layer_bytes = (uint64_t)form.width * form.height * dio_format_size(form.format) * 4 / 3;
    return (uint32_t)DIO_MAX(DIO_MIN(MAX_ARRAY_BYTES / layer_bytes, call->device->max_texture_layers), 1);
}

static size_t first_free_layer(const dio_map_array *array) {
    size_t i = 0;
    while (i < array->layers.count && array->layers.items[i]) i++;
    return i;
}

static dio_status place_layer(dio_map_arrays *maps, const dio_render_call *call, dio_map_form form,
                              dio_map_layer *layer) {
    dio_map_array *array = maps->arrays;
    while (array &&
           (memcmp(&array->form, &form, sizeof form) != 0 || first_free_layer(array) == layer_limit(form, call))) {
        array = array->next;
    }
    if (!array) {
        array = dio_allocate(1, sizeof *array);
        if (!array) return DIO_OUT_OF_MEMORY;
        *array = (dio_map_array){.next = maps->arrays, .form = form};
        maps->arrays = array;
    }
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
    }
    dio_free(layer);
}

dio_status dio_maps_acquire(dio_map_arrays *maps, const dio_render_call *call, const dio_map *map, bool is_srgb,
                            dio_map_form form, dio_map_layer **out) {
    uint64_t identity[] = {map->image.id, map->texture.id, map->image.id && is_srgb};
    uint64_t key = dio_hash(dio_hash(0, identity, sizeof identity), &form, sizeof form);
    dio_map_layer *layer = dio_table_get(&maps->layers, key);
    if (!layer) {
        layer = dio_allocate(1, sizeof *layer);
        if (!layer) return DIO_OUT_OF_MEMORY;
        *layer = (dio_map_layer){.image = map->image, .texture = map->texture, .is_srgb = is_srgb};
        dio_status status = place_layer(maps, call, form, layer);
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

static dio_status grow_array(dio_map_array *array, const dio_render_call *call) {
    uint32_t needed = (uint32_t)array->layers.count;

    dio_texture_options options = dio_texture_defaults();
    options.label = "renderer maps";
    options.format = array->form.format;
    options.kind = DIO_TEXTURE_ARRAY;
    options.layers = DIO_MAX(needed, DIO_MIN(array->texture_layers * 3 / 2, layer_limit(array->form, call)));
    options.mips = DIO_ALL;
    dio_texture texture;
    DIO_TRY(dio_texture_create(call->gpu, array->form.width, array->form.height, &options, &texture));
    dio_texture_destroy(array->texture);
    array->texture = texture;
    array->texture_layers = options.layers;
    for (size_t i = 0; i < array->layers.count; i++) {
        if (array->layers.items[i]) array->layers.items[i]->fill = (dio_frame_work){0};
    }
    return DIO_OK;
}

static dio_status copy_pixels(const dio_map_layer *layer, const dio_pixels *pixels, const dio_render_call *call) {
    dio_texture_options options = dio_texture_defaults();
    options.format = pixels->type == DIO_PIXEL_UINT8 ? eight_bit_format(layer->is_srgb) : DIO_FORMAT_RGBA32_FLOAT;
    size_t size = (size_t)pixels->width * pixels->height * dio_format_size(options.format);
    dio_region top = dio_region_of(0, layer->index);
    const dio_map_array *array = layer->array;
    if (options.format == array->form.format) return dio_texture_write(array->texture, &top, pixels->data, size, 0);

    dio_texture staging;
    DIO_TRY(dio_texture_create(call->gpu, pixels->width, pixels->height, &options, &staging));
    dio_status status = dio_texture_write(staging, NULL, pixels->data, size, 0);
    if (!status) status = dio_frame_blit(call->frame, staging, NULL, array->texture, &top);
    dio_texture_destroy(staging);
    return status;
}

static dio_status copy_image(const dio_map_layer *layer, const dio_render_call *call) {
    dio_pixels pixels;
    DIO_TRY(dio_image_get_pixels(layer->image, &pixels));
    dio_map_form form = layer->array->form;
    if (pixels.width == form.width && pixels.height == form.height) return copy_pixels(layer, &pixels, call);

    dio_image_resize_options options = dio_image_resize_defaults();
    options.srgb = layer->is_srgb;
    options.filter = DIO_IMAGE_FILTER_TENT;
    dio_image resized;
    DIO_TRY(dio_pixels_resize(&pixels, form.width, form.height, &options, &resized));
    dio_status status = dio_image_get_pixels(resized, &pixels);
    if (!status) status = copy_pixels(layer, &pixels, call);
    dio_image_destroy(resized);
    return status;
}

static dio_status fill(dio_map_layer *layer, const dio_render_call *call) {
    uint64_t version = dio_texture_version(layer->texture);
    if (version == layer->filled_version && dio_work_holds(&layer->fill, call)) return DIO_OK;
    dio_region top = dio_region_of(0, layer->index);
    DIO_TRY(layer->image.id ? copy_image(layer, call)
                            : dio_frame_blit(call->frame, layer->texture, NULL, layer->array->texture, &top));
    DIO_TRY(dio_frame_generate_mips(call->frame, layer->array->texture, layer->index, 1));
    layer->fill = dio_work_encoded(call);
    layer->filled_version = version;
    return DIO_OK;
}

static bool source_is_live(const dio_map_layer *layer) {
    return layer->image.id ? dio_image_is_live(layer->image) : dio_texture_version(layer->texture) != 0;
}

dio_status dio_map_fill(dio_map_layer *layer, const dio_render_call *call) {
    dio_map_array *array = layer->array;
    if (array->layers.count <= array->texture_layers) return fill(layer, call);
    DIO_TRY(grow_array(array, call));
    // All of them now, since a model that is already prepared will draw from the new array.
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

void dio_maps_collect(dio_map_arrays *maps, bool eagerly) {
    dio_table_remove_if(&maps->layers, free_if_unwanted, &eagerly);
    for (dio_map_array **link = &maps->arrays; *link;) {
        dio_map_array *array = *link;
        if (array->layers.count) {
            link = &array->next;
        } else {
            *link = array->next;
            dio_texture_destroy(array->texture);
            dio_free(array->layers.items);
            dio_free(array);
        }
    }
}

void dio_maps_free(dio_map_arrays *maps) {
    dio_maps_collect(maps, true);
    dio_free(maps->layers.slots);
}
