#include "render/retained.h"

#include "base/error.h"
#include "base/options.h"
#include "render/descriptors.h"
#include "render/hook.h"
#include "render/placements.h"
#include "render/poses.h"
#include "render/steady.h"

#include <stdlib.h>
#include <string.h>

typedef struct retention {
    dio_retained_scene *scene;
    dio_store *store;
    const dio_render_call *call;
    size_t materials_seen;
} retention;

// What has no id of its own is known by a `fallback`, in a separate space of keys.
static uint64_t key_of(uint64_t id, uint64_t fallback) {
    return dio_hash(id == 0, id ? &id : &fallback, sizeof id);
}

static dio_status retain_mesh(retention *r, dio_retained_surface *surface) {
    dio_mesh wanted = surface->given.mesh;
    uint64_t version = dio_mesh_version(wanted);
    if (!version) return dio_fail(DIO_HANDLE, DIO_PATH("surfaces[%u].mesh", surface->index), "is not a live mesh");
    if (surface->mesh && surface->mesh->source.id == wanted.id && surface->mesh->version == version) return DIO_OK;
    dio_pooled_mesh *mesh = NULL;
    DIO_TRY(dio_meshes_acquire(&r->store->meshes, &r->store->table, r->call, wanted, &mesh));
    if (surface->mesh) surface->mesh->usage.users--;
    surface->mesh = mesh;
    r->scene->order_is_current = false;
    return DIO_OK;
}

static dio_status retain_material(retention *r, dio_retained_surface *surface, uint64_t surface_key) {
    const dio_material *given = surface->given.material;
    uint64_t key = given ? key_of(DIO_HAS_FIELD(given, id) ? given->id : 0, surface_key) : 0;
    surface->material = dio_table_get_or_add(&r->scene->materials, key, sizeof *surface->material);
    if (!surface->material) return DIO_OUT_OF_MEMORY;
    r->materials_seen += surface->material->seen != r->call->serial;
    return dio_material_retain(surface->material, r->store, r->call, given, surface->index);
}

static bool fits_gbuffer(const dio_retained_surface *surface) {
    const dio_material *material = &surface->material->source;
    const dio_surface_shape *shape = &surface->shape;
    if (shape->layout.topology != DIO_TRIANGLE_LIST) return false;
    if (shape->hook.id && dio_hook_source_of(shape->hook)->material_function) return false;
    if (material->unlit) return true;
    dio_rgb tint = material->specular_color;
    uint32_t specular_maps = 1U << DIO_MAP_SPECULAR | 1U << DIO_MAP_SPECULAR_COLOR;
    return !shape->material.layers && !(shape->material.maps & specular_maps) && material->ior == 1.5F &&
           material->specular == 1 && tint.r == 1 && tint.g == 1 && tint.b == 1;
}

static dio_draw_stage stage_of(const dio_retained_surface *surface) {
    const dio_material_key *material = &surface->shape.material;
    if (surface->shape.is_ground) return DIO_STAGE_GROUND;
    if (material->alpha_mode == DIO_ALPHA_BLEND) return DIO_STAGE_BLENDED;
    if (material->layers & DIO_LAYER_TRANSMISSION) return DIO_STAGE_TRANSMISSIVE;
    return fits_gbuffer(surface) ? DIO_STAGE_PLAIN : DIO_STAGE_OPAQUE;
}

static void update_key(retention *r, dio_retained_surface *surface, dio_surface_shape shape) {
    const dio_pooled_mesh *mesh = surface->mesh;
    shape.material = surface->material->key;
    shape.layout = mesh->pool ? mesh->pool->layout : (dio_vertex_layout){0};
    shape.is_skinned = surface->joint_count > 0;
    shape.is_morphed = surface->morph_count > 0;
    shape.has_sound_normals = mesh->has_sound_normals;
    shape.is_ground = surface->given.shadows_only;
    shape.hook = surface->given.hook;
    if (shape.is_ground) shape.material.alpha_mode = DIO_ALPHA_BLEND;
    bool has_same_shape = surface->key.mesh && memcmp(&shape, &surface->shape, sizeof shape) == 0;
    dio_surface_key key = {
        .shape_hash = has_same_shape ? surface->key.shape_hash : dio_hash(0, &shape, sizeof shape),
        .binding_hash = surface->material->binding_hash,
        .mesh = mesh,
        .row_count = shape.schema || !mesh->pool ? 0 : surface->count,
        .material_texel = surface->material->row.first,
    };
    surface->shape = shape;
    dio_draw_stage stage = stage_of(surface);
    if (stage != surface->stage || memcmp(&key, &surface->key, sizeof key) != 0) r->scene->order_is_current = false;
    surface->key = key;
    surface->stage = stage;
}

// Most surfaces are where they were at the last render, which saves a search.
static dio_retained_surface *find_surface(dio_retained_scene *scene, uint64_t key, uint32_t index) {
    dio_retained_surface **listed = &scene->listed.items[index];
    if (index < scene->listed.count && (*listed)->name == key) return *listed;
    dio_retained_surface *surface = dio_table_get_or_add(&scene->surfaces, key, sizeof *surface);
    if (!surface) return NULL;
    surface->name = key;
    scene->listed.count = DIO_MAX(scene->listed.count, (size_t)index + 1);
    return *listed = surface;
}

static dio_status retain_surface(retention *r, const dio_scene *scene, uint32_t index) {
    dio_surface given;
    DIO_TRY(dio_read_surface(scene, index, &given));
    uint64_t key = key_of(given.id, index);
    dio_retained_surface *surface = find_surface(r->scene, key, index);
    if (!surface) return DIO_OUT_OF_MEMORY;
    if (surface->seen == r->call->serial && surface->index != index) {
        return dio_fail(DIO_RENDER_ID, DIO_PATH("surfaces[%u].id", index), "is %llu, as is that of surfaces[%u]",
                        (unsigned long long)given.id, surface->index);
    }
    if (given.hook.id && !dio_hook_source_of(given.hook)) {
        return dio_fail(DIO_HANDLE, DIO_PATH("surfaces[%u].hook", index), "is not a live hook");
    }
    if (surface->index != index) r->scene->order_is_current = false;
    surface->material_built = 0;
    surface->given = given;
    surface->index = index;
    surface->seen = r->call->serial;
    DIO_TRY(retain_mesh(r, surface));
    DIO_TRY(retain_material(r, surface, key));
    dio_surface_shape shape = {0};
    DIO_TRY(dio_find_worlds(surface, &shape));
    DIO_TRY(dio_measure_pose(surface));
    update_key(r, surface, shape);
    surface->material_built = surface->material->built;
    return DIO_OK;
}

static bool free_surface_unless_seen(void *value, void *context) {
    dio_retained_surface *surface = value;
    const retention *r = context;
    if (r->call && surface->seen == r->call->serial) return false;
    dio_bridge_destroy(surface->bridge);
    if (surface->mesh) surface->mesh->usage.users--;
    dio_free(surface->history.texels.items);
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

#define COMPARE_BY(x, y) \
    if ((x) != (y)) return (x) < (y) ? -1 : 1

// Surfaces with many rows come first, so that a change among the small ones does not move them.
static bool is_small(const dio_retained_surface *surface) {
    return surface->key.row_count < 1024;
}

static int compare_surfaces(const void *left, const void *right) {
    const dio_retained_surface *a = *(dio_retained_surface *const *)left, *b = *(dio_retained_surface *const *)right;
    COMPARE_BY(a->stage, b->stage);
    COMPARE_BY(is_small(a), is_small(b));
    COMPARE_BY(a->group_rank, b->group_rank);
    COMPARE_BY(a->index, b->index);
    return 0;
}

static int compare_groups(const void *left, const void *right) {
    const dio_retained_surface *a = *(dio_retained_surface *const *)left, *b = *(dio_retained_surface *const *)right;
    int difference = memcmp(&a->key, &b->key, offsetof(dio_surface_key, row_count));
    return difference ? difference : a->index < b->index ? -1 : a->index > b->index;
}

// Groups are ranked by their first member's place in the caller's array, and never by an address or a hash: which of
// two coplanar surfaces shows must be the same in every run.
static dio_status sort_surfaces(dio_retained_scene *scene) {
    scene->order.count = 0;
    DIO_TRY(dio_array_reserve(&scene->order, scene->surfaces.count + 1));
    dio_retained_surface **order = scene->order.items;
    for (size_t i = 0; i < scene->listed.count; i++) order[scene->order.count++] = scene->listed.items[i];
    qsort(order, scene->order.count, sizeof(dio_retained_surface *), compare_groups);
    for (size_t i = 0; i < scene->order.count; i++) {
        bool joins = i > 0 && dio_keys_share_a_draw(&order[i]->key, &order[i - 1]->key);
        order[i]->group_rank = joins ? order[i - 1]->group_rank : order[i]->index;
    }
    qsort(order, scene->order.count, sizeof(dio_retained_surface *), compare_surfaces);
    return DIO_OK;
}

static dio_status fill_maps(const dio_retained_scene *scene, const dio_render_call *call) {
    for (size_t i = 0; i < scene->materials.capacity; i++) {
        const dio_retained_material *material = scene->materials.slots[i].value;
        if (material) DIO_TRY(dio_material_fill_maps(material, call));
    }
    return DIO_OK;
}

dio_status dio_scene_retain(dio_retained_scene *retained, dio_store *store, dio_texel_table *render_table,
                            const dio_render_call *call, const dio_scene *scene) {
    retention r = {retained, store, call, 0};
    DIO_TRY(dio_array_reserve(&retained->listed, scene->surface_count));
    DIO_TRY(dio_find_steady(retained, call, scene));
    for (uint32_t i = 0; i < scene->surface_count; i++) {
        if (!dio_is_settled(&retained->steady.items[i], call)) DIO_TRY(retain_surface(&r, scene, i));
    }
    retained->listed.count = scene->surface_count;
    if (retained->surfaces.count != scene->surface_count) {
        dio_table_remove_if(&retained->surfaces, free_surface_unless_seen, &r);
    }
    if (retained->materials.count != r.materials_seen) {
        dio_table_remove_if(&retained->materials, free_material_unless_seen, &r);
    }
    if (!retained->order_is_current) {
        DIO_TRY(sort_surfaces(retained));
        DIO_TRY(dio_assign_rows(retained, call));
        retained->order_is_current = true;
    }
    DIO_TRY(dio_place_surfaces(retained, render_table, call));
    DIO_TRY(fill_maps(retained, call));
    return dio_texels_flush(&store->table, call);
}

void dio_scene_release(dio_retained_scene *retained, dio_store *store) {
    retention everything = {retained, store, NULL, 0};
    dio_table_remove_if(&retained->surfaces, free_surface_unless_seen, &everything);
    dio_table_remove_if(&retained->materials, free_material_unless_seen, &everything);
    dio_free(retained->surfaces.slots);
    dio_free(retained->materials.slots);
    dio_free(retained->listed.items);
    dio_free(retained->order.items);
    dio_free(retained->steady.items);
    dio_free(retained->placings.items);
    dio_free_rows(&retained->rows);
}
