#include "render/store/materials.h"

#include "base/error.h"
#include "base/options.h"

#include <string.h>

#define MATERIAL_PATH(index) DIO_PATH("surfaces[%zu].material", index)
#define FOR_EACH_SLOT(slot, mask)                                                                           \
    for (dio_map_slot slot = 0; slot < DIO_USED_MAP_SLOTS; slot++) /* NOLINT(bugprone-macro-parentheses) */ \
        if ((mask) >> (slot) & 1)

static void drop_maps(dio_retained_material *material) {
    for (size_t slot = 0; slot < DIO_USED_MAP_SLOTS; slot++) {
        if (material->layers[slot]) material->layers[slot]->usage.users--;
        material->layers[slot] = NULL;
    }
    memset(material->bindings, 0, sizeof material->bindings);
    material->key.wrapping_maps = 0;
}

static dio_status sampler_for(const dio_map *map, const dio_store *store, dio_gpu gpu, dio_sampler *out) {
    dio_sampler_options options = dio_sampler_defaults();
    options.wrap_u = map->wrap_u;
    options.wrap_v = map->wrap_v;
    options.mag_filter = map->mag_filter;
    options.min_filter = map->min_filter;
    if (map->no_mips) {
        // Not 0, which would make every sample a magnification.
        options.max_lod = 0.25F;
        options.mip_filter = DIO_FILTER_NEAREST;
    } else if (map->mip_filter == DIO_MIP_FILTER_NEAREST) {
        options.mip_filter = DIO_FILTER_NEAREST;
    } else if (map->mag_filter == DIO_FILTER_LINEAR && map->min_filter == DIO_FILTER_LINEAR) {
        options.anisotropy = store->max_anisotropy;
    }
    return dio_sampler_get(gpu, &options, out);
}

// Gives the slot a binding below `limit`, or says that none is left.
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

// Binds the slots of `slots` that fit in the first `limit` bindings, and leaves the others in *out_left. Without a
// `shared` form, each keeps its own form and sampler.
static dio_status bind_slots(dio_retained_material *material, dio_store *store, const dio_render_call *call,
                             uint32_t slots, const dio_map_form *shared, size_t limit, uint32_t *out_left) {
    static const dio_map repeating = {.wrap_u = DIO_WRAP_REPEAT,
                                      .wrap_v = DIO_WRAP_REPEAT,
                                      .mag_filter = DIO_FILTER_LINEAR,
                                      .min_filter = DIO_FILTER_LINEAR};
    *out_left = 0;
    FOR_EACH_SLOT(slot, slots) {
        const dio_map *map = &material->source.maps[slot];
        dio_map_form form = shared ? *shared : material->natural_forms[slot];
        dio_sampler sampler;
        dio_map_layer *layer = NULL;
        DIO_TRY(sampler_for(shared ? &repeating : map, store, call->gpu, &sampler));
        DIO_TRY(dio_maps_acquire(&store->maps, call, map, dio_slot_is_srgb(slot), form, &layer));
        if (bind_slot(material, slot, (dio_map_binding){layer->array, sampler}, limit)) {
            material->layers[slot] = layer;
        } else {
            layer->usage.users--;
            *out_left |= 1U << slot;
        }
    }
    return DIO_OK;
}

// A form that loses nothing of any of the slots.
static dio_map_form shared_form(const dio_retained_material *material, uint32_t slots, dio_gpu gpu) {
    bool has_floats = dio_format_can(gpu, DIO_FORMAT_RGBA16_FLOAT, DIO_CAN_RENDER);
    dio_map_form shared = {0};
    FOR_EACH_SLOT(slot, slots) {
        dio_map_form own = material->natural_forms[slot];
        bool formats_differ = shared.format != DIO_FORMAT_NONE && shared.format != own.format;
        dio_format for_both = has_floats ? DIO_FORMAT_RGBA16_FLOAT : DIO_FORMAT_RGBA8_UNORM;
        shared = (dio_map_form){DIO_MAX(shared.width, own.width), DIO_MAX(shared.height, own.height),
                                formats_differ ? for_both : own.format};
    }
    return shared;
}

// When a material has more kinds of map than there are bindings, the last ones are resampled to one shared form.
static dio_status bind_maps(dio_retained_material *material, dio_store *store, const dio_render_call *call,
                            size_t index) {
    for (size_t own_bindings = DIO_MAP_BINDINGS + 1; own_bindings-- > 0;) {
        drop_maps(material);
        uint32_t left = 0;
        DIO_TRY(bind_slots(material, store, call, material->key.maps, NULL, own_bindings, &left));
        if (left && own_bindings < DIO_MAP_BINDINGS) {
            dio_map_form shared = shared_form(material, left, call->gpu);
            material->key.wrapping_maps = left;
            DIO_TRY(bind_slots(material, store, call, left, &shared, DIO_MAP_BINDINGS, &left));
        }
        if (!left) return DIO_OK;
    }
    return dio_fail(DIO_LIMIT, MATERIAL_PATH(index), "its maps are too large to fit in %d arrays", DIO_MAP_BINDINGS);
}

static dio_status write_row(dio_retained_material *material, dio_store *store, const dio_render_call *call) {
    if (!material->row.count) DIO_TRY(dio_texels_take(&store->table, call, DIO_MATERIAL_TEXELS, &material->row));
    dio_texel *row = dio_texels_edit(&store->table, material->row);
    dio_pack_factors(&material->source, row);
    FOR_EACH_SLOT(slot, material->key.maps) {
        dio_map_form form = material->natural_forms[slot];
        dio_pack_map(&material->source.maps[slot], slot, material->layers[slot]->index, form.width, form.height, row);
    }
    return DIO_OK;
}

static dio_status rebuild(dio_retained_material *material, dio_store *store, const dio_render_call *call,
                          size_t index) {
    material->built = call->serial;
    DIO_TRY(dio_check_material(&material->source, MATERIAL_PATH(index)));
    material->key = dio_material_key_of(&material->source);
    FOR_EACH_SLOT(slot, material->key.maps) {
        DIO_TRY(dio_map_natural_form(&material->source.maps[slot], dio_slot_is_srgb(slot), call,
                                     DIO_PATH("surfaces[%zu].material.maps[%d]", index, (int)slot),
                                     &material->natural_forms[slot]));
    }
    DIO_TRY(bind_maps(material, store, call, index));
    DIO_TRY(write_row(material, store, call));
    material->binding_hash = dio_hash(0, material->bindings, sizeof material->bindings);
    material->is_current = true;
    return DIO_OK;
}

// A map may have been destroyed, or a borrowed texture resized, though the material's bytes are the same.
static bool maps_are_unchanged(const dio_retained_material *material) {
    FOR_EACH_SLOT(slot, material->key.maps) {
        const dio_map_layer *layer = material->layers[slot];
        if (layer->image.id) {
            if (!dio_image_is_live(layer->image)) return false;
            continue;
        }
        dio_texture_info info = dio_texture_info_defaults();
        if (!dio_texture_version(layer->texture) || dio_texture_get_info(layer->texture, &info)) return false;
        dio_map_form form = material->natural_forms[slot];
        if (info.width != form.width || info.height != form.height) return false;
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
    FOR_EACH_SLOT(slot, material->key.maps) {
        DIO_TRY(dio_map_fill(material->layers[slot], call));
    }
    return DIO_OK;
}

void dio_material_release(dio_retained_material *material, dio_store *store) {
    drop_maps(material);
    dio_ranges_give_back(&store->table.ranges, &material->row);
}
