#include "render/store/materials.h"

#include "base/error.h"
#include "base/options.h"
#include "render/store/map_groups.h"
#include "render/store/map_padding.h"

#include <string.h>

#define MATERIAL_PATH(index) DIO_PATH("surfaces[%zu].material", index)

static void release_maps(dio_retained_material *material) {
    for (size_t slot = 0; slot < DIO_USED_MAP_SLOTS; slot++) {
        if (material->layers[slot]) material->layers[slot]->usage.users--;
        material->layers[slot] = NULL;
    }
    memset(material->bindings, 0, sizeof material->bindings);
    material->key.wrapping_maps = material->key.padded_maps = 0;
}

static dio_map_source source_of(const dio_material *material, dio_map_slot slot) {
    const dio_map *map = &material->maps[slot];
    return (dio_map_source){.image = map->image,
                            .texture = map->texture,
                            .is_srgb = dio_slot_is_srgb(slot),
                            .is_premultiplied = dio_map_is_premultiplied(material, slot)};
}

// Gives the slot a binding below `limit`. Returns false if none is left.
static bool bind_slot(dio_retained_material *material, dio_map_slot slot, dio_map_binding wanted, size_t limit) {
    for (size_t i = 0; i < limit; i++) {
        dio_map_binding *binding = &material->bindings[i];
        if (binding->array && (binding->array != wanted.array || binding->sampler.id != wanted.sampler.id)) continue;
        *binding = wanted;
        material->key.binding_of[slot] = (uint8_t)i;
        return true;
    }
    return false;
}

// Each array takes one texture and one sampler of the shader's, beside those of lights, shadows and the environment.
// On a device with only 16 textures, the renderer fits those into ten. docs/architecture.md has the budget.
static uint32_t binding_limit(const dio_gpu_info *device) {
    enum { OTHER_TEXTURES = 14, OTHER_SAMPLERS = 4, LEAST = 6 };
    int64_t left =
        DIO_MIN((int64_t)device->max_textures - OTHER_TEXTURES, (int64_t)device->max_samplers - OTHER_SAMPLERS);
    return (uint32_t)DIO_MIN(DIO_MAX(left, LEAST), DIO_MAX_MAP_BINDINGS);
}

// The layer that the map has unless it must be resampled.
static dio_map_desc preferred_desc(const dio_retained_material *material, dio_map_slot slot,
                                   const dio_render_call *call) {
    return dio_padded_desc(source_of(&material->source, slot), material->native_descs[slot], call->device);
}

static dio_status group_maps(const dio_retained_material *material, const dio_render_call *call,
                             dio_map_groups *groups) {
    DIO_FOR_EACH_SLOT(slot, material->key.maps) {
        dio_map map = material->source.maps[slot];
        dio_map_desc desc = preferred_desc(material, slot, call);
        if (!dio_same_map_desc(desc, material->native_descs[slot])) map.wrap_u = map.wrap_v = DIO_WRAP_REPEAT;
        DIO_TRY(dio_add_to_group(groups, slot, &map, desc));
    }
    return DIO_OK;
}

static dio_status acquire_layer(dio_retained_material *material, dio_map_slot slot, const dio_map_group *group,
                                dio_store *store, const dio_render_call *call) {
    dio_map_source source = source_of(&material->source, slot);
    dio_map_desc preferred = preferred_desc(material, slot, call);
    bool wants_padding = !dio_same_map_desc(preferred, material->native_descs[slot]);
    if (group->mixes_samplers || wants_padding) material->key.wrapping_maps |= 1U << slot;
    if (wants_padding && dio_same_map_desc(preferred, group->desc)) {
        material->key.padded_maps |= 1U << slot;
        source.is_padded = true;
        source.wrap_u = material->source.maps[slot].wrap_u;
        source.wrap_v = material->source.maps[slot].wrap_v;
    }
    return dio_maps_acquire(&store->maps, call, source, group->desc, &material->layers[slot]);
}

static dio_status bind_groups(dio_retained_material *material, dio_store *store, const dio_render_call *call,
                              const dio_map_groups *groups, bool *out_fits) {
    release_maps(material);
    *out_fits = true;
    DIO_FOR_EACH_SLOT(slot, material->key.maps) {
        const dio_map_group *group = dio_group_of_slot(groups, slot);
        DIO_TRY(acquire_layer(material, slot, group, store, call));
        dio_map_binding binding = {material->layers[slot]->array, group->sampler};
        *out_fits &= bind_slot(material, slot, binding, binding_limit(call->device));
    }
    return DIO_OK;
}

static dio_status bind_maps(dio_retained_material *material, dio_store *store, const dio_render_call *call,
                            size_t index) {
    dio_map_groups groups = {.gpu = call->gpu, .max_anisotropy = store->max_anisotropy};
    DIO_TRY(group_maps(material, call, &groups));
    uint32_t limit = binding_limit(call->device);
    while (groups.count > limit) DIO_TRY(dio_merge_cheapest_groups(&groups));
    // A group takes more than one binding if its array fills up, so it may be necessary to merge further.
    for (;;) {
        bool fits = false;
        DIO_TRY(bind_groups(material, store, call, &groups, &fits));
        if (fits) return DIO_OK;
        if (groups.count == 1) break;
        DIO_TRY(dio_merge_cheapest_groups(&groups));
    }
    return dio_fail(DIO_LIMIT, MATERIAL_PATH(index), "its maps are too large to fit in %u arrays", limit);
}

static dio_status write_row(dio_retained_material *material, dio_store *store, const dio_render_call *call) {
    if (!material->row.count) DIO_TRY(dio_texels_take(&store->table, call, DIO_MATERIAL_TEXELS, &material->row));
    dio_texel *row = dio_texels_edit(&store->table, material->row);
    dio_pack_factors(&material->source, row);
    DIO_FOR_EACH_SLOT(slot, material->key.maps) {
        dio_pack_map(&material->source.maps[slot], slot, material->layers[slot], material->native_descs[slot], row);
    }
    return DIO_OK;
}

static dio_status rebuild(dio_retained_material *material, dio_store *store, const dio_render_call *call,
                          size_t index) {
    material->built = call->serial;
    DIO_TRY(dio_check_material(&material->source, MATERIAL_PATH(index)));
    material->key = dio_material_key_of(&material->source);
    DIO_FOR_EACH_SLOT(slot, material->key.maps) {
        DIO_TRY(dio_map_native_desc(&store->maps, source_of(&material->source, slot), call,
                                    DIO_PATH("surfaces[%zu].material.maps[%d]", index, (int)slot),
                                    &material->native_descs[slot]));
    }
    DIO_TRY(bind_maps(material, store, call, index));
    DIO_TRY(write_row(material, store, call));
    material->binding_hash =
        dio_hash(0, material->bindings, dio_count_bits(material->key.maps) * sizeof *material->bindings);
    material->is_current = true;
    return DIO_OK;
}

// A map may have been destroyed, or a borrowed texture resized, though the material's bytes are the same.
static bool maps_are_unchanged(const dio_retained_material *material) {
    DIO_FOR_EACH_SLOT(slot, material->key.maps) {
        const dio_map_layer *layer = material->layers[slot];
        if (layer->source.image.id) {
            if (!dio_image_is_live(layer->source.image)) return false;
            continue;
        }
        dio_texture_info info = dio_texture_info_defaults();
        if (!dio_texture_version(layer->source.texture) || dio_texture_get_info(layer->source.texture, &info))
            return false;
        dio_map_desc desc = material->native_descs[slot];
        if (info.width != desc.width || info.height != desc.height) return false;
    }
    return true;
}

dio_status dio_material_retain(dio_retained_material *material, dio_store *store, const dio_render_call *call,
                               const dio_material *given, size_t index) {
    bool was_seen = material->seen == call->serial;
    if (was_seen && material->seen_at == given) return DIO_OK;
    dio_material whole;
    const dio_material *wanted = given;
    if (!given || given->struct_size != sizeof whole) {
        whole = dio_material_defaults();
        DIO_TRY(dio_read_options(&whole, given, given ? MATERIAL_PATH(index) : ""));
        wanted = &whole;
    }
    if (memcmp(&material->source, wanted, sizeof *wanted) != 0) {
        if (was_seen) {
            return dio_fail(DIO_RENDER_ID, MATERIAL_PATH(index), "differs from an earlier material with the id %llu",
                            (unsigned long long)wanted->id);
        }
        material->source = *wanted;
        material->is_current = false;
    }
    material->seen = call->serial;
    material->seen_at = given;
    material->is_current = material->is_current && maps_are_unchanged(material);
    return material->is_current ? DIO_OK : rebuild(material, store, call, index);
}

dio_status dio_material_fill_maps(const dio_retained_material *material, const dio_render_call *call) {
    DIO_FOR_EACH_SLOT(slot, material->key.maps) {
        DIO_TRY(dio_map_fill(material->layers[slot], call));
    }
    return DIO_OK;
}

void dio_material_release(dio_retained_material *material, dio_store *store) {
    release_maps(material);
    dio_ranges_give_back(&store->table.ranges, &material->row);
}
