#include "render/scene/rays/maps.h"

#include "base/error.h"

#include <stdlib.h>

static const dio_format atlas_formats[DIO_ATLAS_FORMATS] = {DIO_FORMAT_RGBA8_SRGB, DIO_FORMAT_RGBA8_UNORM,
                                                            DIO_FORMAT_RGBA16_FLOAT};

uint64_t dio_hash_maps(uint64_t seed, const dio_retained_material *material) {
    for (uint32_t left = material->key.maps; left; left &= left - 1) {
        const dio_map_layer *layer = material->layers[dio_lowest_bit(left)];
        uint64_t facts[] = {(uintptr_t)layer,
                            layer->source.image.id,
                            layer->source.texture.id,
                            layer->filled_version,
                            layer->index,
                            layer->array->texture.id,
                            left};
        seed = dio_hash(seed, facts, sizeof facts);
    }
    return seed;
}

static int by_source(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)((const dio_map_place *)left)->source,
              b = (uintptr_t)((const dio_map_place *)right)->source;
    return (a > b) - (a < b);
}

static int by_source_then_ordinal(const void *left, const void *right) {
    int order = by_source(left, right);
    return order ? order : (int)((const dio_map_place *)left)->ordinal - (int)((const dio_map_place *)right)->ordinal;
}

// Largest first, and never by an address, so that a scene has the same bindings in every run.
static int by_size(const void *left, const void *right) {
    const dio_map_place *a = left, *b = right;
    uint64_t a_area = (uint64_t)a->width * a->height, b_area = (uint64_t)b->width * b->height;
    if (a_area != b_area) return a_area > b_area ? -1 : 1;
    return (int)a->ordinal - (int)b->ordinal;
}

static void sort_places(dio_trace_maps *maps, int (*compare)(const void *, const void *)) {
    if (maps->places.count) qsort(maps->places.items, maps->places.count, sizeof(dio_map_place), compare);
}

static dio_status list_places(dio_trace_maps *maps, const dio_retained_surface *const *surfaces, size_t count) {
    maps->places.count = 0;
    for (size_t i = 0; i < count; i++) {
        const dio_retained_material *material = surfaces[i]->material;
        for (uint32_t left = material->key.maps; left; left &= left - 1) {
            const dio_map_layer *layer = material->layers[dio_lowest_bit(left)];
            dio_map_place place = {.source = layer,
                                   .ordinal = (uint32_t)maps->places.count,
                                   .layer = layer->index,
                                   .strip_bits = DIO_NOT_FOLDED,
                                   .width = layer->array->desc.width,
                                   .height = layer->array->desc.height};
            DIO_TRY(dio_array_push(&maps->places, place));
        }
    }
    sort_places(maps, by_source_then_ordinal);
    dio_map_place *places = maps->places.items;
    size_t kept = 0;
    for (size_t i = 0; i < maps->places.count; i++) {
        if (kept == 0 || places[i].source != places[kept - 1].source) places[kept++] = places[i];
    }
    maps->places.count = kept;
    sort_places(maps, by_size);
    return DIO_OK;
}

static uint32_t add_array(dio_trace_maps *maps, dio_texture texture, uint32_t width, uint32_t height) {
    maps->arrays[maps->array_count] = texture;
    maps->widths[maps->array_count] = width;
    maps->heights[maps->array_count] = height;
    return maps->array_count++;
}

// Returns whether `limit` arrays were enough.
static bool bind_arrays(dio_trace_maps *maps, uint32_t limit) {
    bool all_fit = true;
    maps->array_count = 0;
    for (size_t i = 0; i < maps->places.count; i++) {
        dio_map_place *place = &maps->places.items[i];
        dio_texture texture = place->source->array->texture;
        place->binding = 0;
        while (place->binding < maps->array_count && maps->arrays[place->binding].id != texture.id) place->binding++;
        place->is_copy = place->binding == limit;
        if (place->binding == maps->array_count && !place->is_copy)
            add_array(maps, texture, place->width, place->height);
        all_fit &= !place->is_copy;
    }
    return all_fit;
}

static dio_status make_atlas(dio_trace_maps *maps, const dio_render_call *call, size_t which) {
    dio_map_place *places = maps->places.items;
    size_t count = 0;
    for (size_t i = 0; i < maps->places.count; i++) { // gathers this atlas's maps at the front
        dio_map_place place = places[i];
        if (!place.is_copy || dio_uncompressed_format(place.source->array->desc.format) != atlas_formats[which])
            continue;
        place.binding = maps->array_count;
        places[i] = places[count];
        places[count++] = place;
    }
    if (!count) return DIO_OK;
    dio_atlas_size size = dio_pack_atlas(places, count, DIO_MIN(call->device->max_texture_size, 1U << 16));
    dio_texture_options options = dio_texture_defaults();
    options.label = "path tracer's atlas";
    options.kind = DIO_TEXTURE_ARRAY;
    options.format = atlas_formats[which];
    options.layers = size.layers;
    DIO_TRY(dio_texture_create(call->gpu, size.width, size.height, &options, &maps->atlases[which]));
    add_array(maps, maps->atlases[which], size.width, size.height);
    return DIO_OK;
}

static void destroy_atlases(dio_trace_maps *maps) {
    for (size_t i = 0; i < DIO_ATLAS_FORMATS; i++) dio_texture_destroy(maps->atlases[i]);
}

static dio_status plan(dio_trace_maps *maps, const dio_render_call *call, const dio_retained_surface *const *surfaces,
                       size_t count) {
    destroy_atlases(maps);
    DIO_TRY(list_places(maps, surfaces, count));
    if (!bind_arrays(maps, DIO_TRACE_MAP_ARRAYS)) bind_arrays(maps, DIO_TRACE_MAP_ARRAYS - DIO_ATLAS_FORMATS);
    for (size_t i = 0; i < DIO_ATLAS_FORMATS; i++) DIO_TRY(make_atlas(maps, call, i));
    sort_places(maps, by_source);
    return DIO_OK;
}

dio_status dio_trace_maps_update(dio_trace_maps *maps, const dio_render_call *call,
                                 const dio_retained_surface *const *surfaces, size_t count, uint64_t hash) {
    if (maps->plan_hash != hash) {
        maps->plan_hash = 0;
        maps->copies = (dio_frame_work){0};
        DIO_TRY(plan(maps, call, surfaces, count));
        maps->plan_hash = hash;
    }
    if (dio_work_holds(&maps->copies, call)) return DIO_OK;
    for (size_t i = 0; i < maps->places.count; i++) {
        const dio_map_place *place = &maps->places.items[i];
        if (place->is_copy) DIO_TRY(dio_copy_to_atlas(place, maps->arrays[place->binding], call->frame));
    }
    maps->copies = dio_work_encoded(call);
    return DIO_OK;
}

dio_texel dio_trace_map_record(const dio_trace_maps *maps, const dio_retained_material *material, dio_map_slot slot) {
    dio_map_place wanted = {.source = material->layers[slot]};
    const dio_map_place *place = bsearch(&wanted, maps->places.items, maps->places.count, sizeof wanted, by_source);
    return (dio_texel){.u = {place->binding | place->strip_bits << 8 | place->layer << 16, place->x | place->y << 16,
                             (place->width - 1) | (place->height - 1) << 16,
                             (maps->widths[place->binding] - 1) | (maps->heights[place->binding] - 1) << 16}};
}

void dio_trace_maps_free(dio_trace_maps *maps) {
    destroy_atlases(maps);
    dio_free(maps->places.items);
}
