#include "render/scene/retained.h"

#include "base/error.h"
#include "base/options.h"
#include "render/input/descriptors.h"
#include "render/scene/decals.h"
#include "render/scene/motion.h"
#include "render/scene/order.h"
#include "render/scene/particles.h"
#include "render/scene/placements.h"
#include "render/scene/poses.h"

#include <string.h>

typedef struct retention {
    dio_retained_scene *scene;
    dio_store *store;
    const dio_render_call *call;
    size_t materials_seen;
    bool has_new_settings;
} retention;

// What has no id of its own is known by a `fallback`, in a separate space of keys.
static uint64_t name_of(uint64_t id, uint64_t fallback) {
    return dio_hash(id == 0, id ? &id : &fallback, sizeof id);
}

static dio_status retain_mesh(retention *r, dio_retained_surface *surface) {
    dio_mesh wanted = surface->given.mesh;
    uint64_t version = dio_mesh_version(wanted);
    if (!version) return dio_fail(DIO_HANDLE, DIO_PATH("surfaces[%u].mesh", surface->index), "is not a live mesh");
    if (surface->mesh && surface->mesh->source.id == wanted.id && surface->mesh->version == version) return DIO_OK;
    dio_pooled_mesh *mesh = NULL;
    DIO_TRY(dio_meshes_acquire(&r->store->meshes, &r->store->table, r->call, wanted, &mesh));
    dio_meshes_release(&r->store->meshes, surface->mesh);
    surface->mesh = mesh;
    r->scene->order_is_current = false;
    return DIO_OK;
}

static dio_status retain_material(retention *r, dio_retained_surface *surface) {
    const dio_material *given = surface->given.material;
    uint64_t name = given ? name_of(DIO_HAS_FIELD(given, id) ? given->id : 0, surface->name) : 0;
    dio_material of_decal;
    if (surface->given.is_decal) {
        DIO_TRY(dio_material_of_decal(surface, &of_decal));
        given = &of_decal;
        name = ~name; // other surfaces may have the same material as it was given
    }
    surface->material = dio_table_get_or_add(&r->scene->materials, name, sizeof *surface->material);
    if (!surface->material) return DIO_OUT_OF_MEMORY;
    r->materials_seen += surface->material->seen != r->call->serial;
    if (surface->given.is_decal) surface->material->seen_at = NULL; // every decal's copy has the same address
    return dio_material_retain(surface->material, r->store, r->call, given, surface->index);
}

static bool fits_gbuffer(const dio_retained_surface *surface) {
    const dio_material *material = &surface->material->source;
    const dio_surface_key *key = &surface->key;
    if (!dio_is_triangles(surface)) return false;
    const dio_hook_source *hook = dio_hook_source_of(key->hook);
    if (hook && hook->material_function && !hook->code.fits_gbuffer) return false;
    if (material->unlit) return true;
    dio_rgb tint = material->specular_color;
    uint32_t other_maps = 1U << DIO_MAP_SPECULAR | 1U << DIO_MAP_SPECULAR_COLOR | 1U << DIO_MAP_LIGHT;
    return !key->material.layers && !(key->material.maps & other_maps) && material->ior == 1.5F &&
           material->specular == 1 && tint.r == 1 && tint.g == 1 && tint.b == 1;
}

static dio_queue queue_of(const dio_retained_surface *surface) {
    const dio_material_key *material = &surface->key.material;
    if (surface->key.is_decal) return DIO_QUEUE_DECAL;
    if (surface->key.is_ground) return DIO_QUEUE_GROUND;
    if (material->alpha_mode == DIO_ALPHA_BLEND) return DIO_QUEUE_BLENDED;
    if (dio_draws_as_glass(&surface->key)) return DIO_QUEUE_GLASS;
    return fits_gbuffer(surface) ? DIO_QUEUE_GBUFFER : DIO_QUEUE_OPAQUE;
}

// A hook that moves vertices may also give them coordinates, and a decal makes its own.
static void warn_of_missing_coordinates(const dio_retained_surface *surface) {
    if (!surface->mesh->pool || dio_hook_moves_vertices(surface) || surface->key.is_decal) return;
    for (uint32_t maps = surface->key.material.maps; maps; maps &= maps - 1) {
        uint32_t slot = dio_lowest_bit(maps), set = surface->material->source.maps[slot].uv_set;
        if (dio_layout_has(surface->key.layout, DIO_ATTRIBUTE_UV0 + set)) continue;
        dio_warn(DIO_RENDER_VALUE, DIO_PATH("surfaces[%u].mesh", surface->index),
                 "has no uv%u, so its material's maps[%u] is read at (0, 0) everywhere", set, slot);
        return;
    }
}

static void key_hook(dio_hook hook, dio_surface_key *key) {
    const dio_hook_code *code = &dio_hook_source_of(hook)->code;
    key->hook = hook;
    key->hook_version = code->version;
    key->reads |= code->reads;
}

// `key` has the fields that depend on a collection.
static void update_keys(retention *r, dio_retained_surface *surface, dio_surface_key key) {
    const dio_pooled_mesh *mesh = surface->mesh;
    key.material = surface->material->key;
    key.layout = mesh->pool ? mesh->pool->layout : (dio_vertex_layout){0};
    key.is_skinned = surface->joint_count > 0;
    key.is_morphed = surface->morph_count > 0;
    key.has_sound_normals = mesh->has_sound_normals;
    key.material.double_sided |=
        surface->given.hidden_from_camera; // no camera looks through it, so it lets no light through
    key.faces_inwards = mesh->faces_inwards && !key.material.double_sided;
    key.is_ground = surface->given.shadows_only;
    key.is_decal = surface->given.is_decal;
    if (key.is_decal) key.reads = DIO_READS_DEPTH;
    if (surface->given.hook.id) key_hook(surface->given.hook, &key);
    if (surface->given.particles) dio_key_particles(&surface->particles, &key);
    if (key.is_ground) key.material.alpha_mode = DIO_ALPHA_BLEND, key.material.blending = DIO_BLENDING_OVER;
    bool has_same_key = surface->sort_key.mesh && memcmp(&key, &surface->key, sizeof key) == 0;
    dio_sort_key sort_key;
    memset(&sort_key, 0, sizeof sort_key);
    sort_key.variant_hash = has_same_key ? surface->sort_key.variant_hash : dio_hash(0, &key, sizeof key);
    sort_key.maps_hash = surface->material->binding_hash;
    sort_key.mesh = mesh;
    sort_key.row_count = key.schema || !mesh->pool ? 0 : surface->count;
    sort_key.material_texel = surface->material->row.first;
    sort_key.culls_instances = surface->culls_instances;
    if (key.billboard != surface->key.billboard) surface->placed_version = 0; // its bounds differ
    surface->key = key;
    if (!has_same_key) warn_of_missing_coordinates(surface);
    dio_queue queue = queue_of(surface);
    if (queue != surface->queue || memcmp(&sort_key, &surface->sort_key, sizeof sort_key) != 0) {
        r->scene->order_is_current = false;
    }
    memcpy(&surface->sort_key, &sort_key, sizeof sort_key);
    surface->queue = queue;
}

// Most surfaces are where they were at the last render, which saves a search.
static dio_retained_surface *find_surface(dio_retained_scene *scene, uint64_t name, uint32_t index) {
    dio_retained_surface **listed = &scene->listed.items[index];
    if (index < scene->listed.count && (*listed)->name == name) return *listed;
    dio_retained_surface *surface = dio_table_get_or_add(&scene->surfaces, name, sizeof *surface);
    if (!surface) return NULL;
    surface->name = name;
    scene->listed.count = DIO_MAX(scene->listed.count, (size_t)index + 1);
    return *listed = surface;
}

static dio_status retain_surface(retention *r, const dio_scene *scene, uint32_t index) {
    dio_surface given;
    DIO_TRY(dio_read_surface(scene, index, &given));
    dio_retained_surface *surface = find_surface(r->scene, name_of(given.id, index), index);
    if (!surface) return DIO_OUT_OF_MEMORY;
    if (surface->seen == r->call->serial && surface->index != index) {
        return dio_fail(DIO_RENDER_ID, DIO_PATH("surfaces[%u].id", index), "is %llu, as is that of surfaces[%u]",
                        (unsigned long long)given.id, surface->index);
    }
    if (given.hook.id && !dio_hook_source_of(given.hook)) {
        return dio_fail(DIO_HANDLE, DIO_PATH("surfaces[%u].hook", index), "is not a live hook");
    }
    if (surface->index != index) r->scene->order_is_current = false;
    bool has_same_collection = surface->given.instances.id == given.instances.id;
    if (!has_same_collection) surface->placed_version = 0;
    bool is_new = r->has_new_settings || !has_same_collection || surface->given.mesh.id != given.mesh.id ||
                  surface->given.cull_instances != given.cull_instances;
    surface->material_built = 0;
    surface->given = given;
    surface->index = index;
    surface->seen = r->call->serial;
    if (given.particles) DIO_TRY(dio_read_particles(surface, r->store, r->call->device));
    if (given.is_decal) DIO_TRY(dio_shape_decal(surface, r->store));
    DIO_TRY(retain_mesh(r, surface));
    dio_choose_for_surface(&r->scene->choices, r->call, is_new, surface);
    DIO_TRY(retain_material(r, surface));
    dio_surface_key key = {0};
    DIO_TRY(dio_retain_instances(&r->scene->collections, surface, has_same_collection, &key));
    DIO_TRY(dio_measure_pose(surface));
    update_keys(r, surface, key);
    surface->material_built = surface->material->built;
    return DIO_OK;
}

// With no call, these two free everything.
static bool free_surface_unless_seen(void *value, void *context) {
    dio_retained_surface *surface = value;
    const retention *r = context;
    if (r->call && surface->seen == r->call->serial) return false;
    dio_leave_collection(surface);
    dio_meshes_release(&r->store->meshes, surface->mesh);
    dio_free_motion(surface->motion);
    dio_free(surface);
    r->scene->order_is_current = false;
    return true;
}

static bool free_material_unless_seen(void *value, void *context) {
    dio_retained_material *material = value;
    const retention *r = context;
    if (r->call && material->seen == r->call->serial) return false;
    dio_material_release(material, r->store);
    dio_free(material);
    return true;
}

static dio_status retain_surfaces(retention *r, const dio_scene *scene) {
    dio_retained_scene *retained = r->scene;
    DIO_TRY(dio_array_reserve(&retained->listed, scene->surface_count));
    DIO_TRY(dio_find_steady(&retained->steady, &retained->listed, r->call, scene));
    for (uint32_t i = 0; i < scene->surface_count; i++) {
        if (!dio_is_settled(&retained->steady.items[i], r->call)) DIO_TRY(retain_surface(r, scene, i));
    }
    retained->listed.count = scene->surface_count;
    if (retained->surfaces.count != scene->surface_count) {
        dio_table_remove_if(&retained->surfaces, free_surface_unless_seen, r);
    }
    if (retained->materials.count != r->materials_seen) {
        dio_table_remove_if(&retained->materials, free_material_unless_seen, r);
    }
    dio_collections_collect(&retained->collections);
    return DIO_OK;
}

static dio_status reorder(dio_retained_scene *scene, const dio_render_call *call) {
    DIO_TRY(dio_sort_surfaces(&scene->listed, dio_is_gpu_driven(call->device), &scene->order));
    DIO_TRY(dio_assign_rows(&scene->rows, &scene->order, call));
    DIO_TRY(dio_merge_meshes(&scene->merged, &scene->order, call));
    DIO_TRY(dio_find_culled(&scene->culled, &scene->listed));
    scene->has_unlit = false, scene->deferrable_count = 0;
    for (size_t i = 0; i < scene->listed.count; i++) {
        const dio_retained_surface *surface = scene->listed.items[i];
        scene->has_unlit |= surface->key.material.unlit && surface->key.material.blending != DIO_BLENDING_ADD;
        scene->deferrable_count += surface->queue == DIO_QUEUE_GBUFFER && !surface->key.material.unlit;
    }
    scene->order_is_current = true;
    return DIO_OK;
}

static dio_status fill_maps(const dio_retained_scene *scene, const dio_render_call *call) {
    for (size_t i = 0; i < scene->materials.capacity; i++) {
        const dio_retained_material *material = scene->materials.slots[i].value;
        if (material) DIO_TRY(dio_material_fill_maps(material, call));
    }
    return DIO_OK;
}

// The scene stays at rest, unless a restless surface has changed so much that the order has.
static dio_status try_to_rest(retention *r, const dio_scene *scene) {
    dio_rest *rest = &r->scene->rest;
    if (!rest->is_listed) DIO_TRY(dio_list_resting(rest, &r->scene->order));
    for (size_t i = 0; i < rest->restless.count; i++) DIO_TRY(retain_surface(r, scene, rest->restless.items[i]->index));
    rest->is_resting = r->scene->order_is_current;
    return DIO_OK;
}

static dio_status read_everything(retention *r, const dio_scene *scene) {
    dio_rest *rest = &r->scene->rest;
    rest->since = r->call->serial;
    rest->is_listed = rest->records_hold = false;
    DIO_TRY(retain_surfaces(r, scene));
    dio_choose_for_scene(&r->scene->choices, &r->scene->listed, r->call);
    return r->scene->order_is_current ? DIO_OK : reorder(r->scene, r->call);
}

dio_status dio_scene_update(dio_retained_scene *retained, dio_store *store, const dio_render_call *call,
                            const dio_scene *scene, dio_scene_needs needs) {
    retention r = {retained, store, call, 0, dio_begin_choosing(&retained->choices, scene, call)};
    for (size_t i = 0; r.has_new_settings && i < retained->listed.count; i++)
        retained->listed.items[i]->material_built = 0;
    dio_texels_truncate(&retained->table, 0);
    retained->motion_step = 0;
    uint64_t promise = dio_promise_of(scene);
    bool is_unchanged = promise && promise == retained->rest.promise && !r.has_new_settings;
    retained->rest.promise = 0;
    retained->rest.is_resting = false;
    if (is_unchanged) DIO_TRY(try_to_rest(&r, scene));
    if (!retained->rest.is_resting) DIO_TRY(read_everything(&r, scene));
    DIO_TRY(dio_meshes_flush(&store->meshes));
    DIO_TRY(dio_reserve_records(retained, call, needs));
    DIO_TRY(dio_place_surfaces(retained, call));
    DIO_TRY(dio_write_records(retained, call, needs));
    retained->scene_texels = (uint32_t)retained->table.texels.count;
    dio_check_merged(&retained->merged, &store->meshes, retained->rows.buffer, call->device);
    DIO_TRY(dio_list_culled(&retained->culled, scene, call->device, needs.culling));
    DIO_TRY(fill_maps(retained, call));
    DIO_TRY(dio_texels_flush(&store->table, call));
    retained->rest.promise = promise;
    return DIO_OK;
}

void dio_scene_release(dio_retained_scene *retained, dio_store *store) {
    retention everything = {.scene = retained, .store = store};
    dio_states_free(&retained->states);
    dio_table_remove_if(&retained->surfaces, free_surface_unless_seen, &everything);
    dio_table_remove_if(&retained->materials, free_material_unless_seen, &everything);
    dio_collections_free(&retained->collections);
    dio_free_rows(&retained->rows);
    dio_free_merged(&retained->merged);
    dio_free_culled(&retained->culled);
    dio_free_rest(&retained->rest);
    dio_texels_free(&retained->table);
    dio_free(retained->surfaces.slots);
    dio_free(retained->materials.slots);
    dio_free(retained->poses.slots);
    dio_free(retained->listed.items);
    dio_free(retained->order.items);
    dio_free(retained->steady.items);
    dio_free(retained->placings.items);
}
