#include "render/view/changes.h"

#include "base/error.h"
#include "render/view/levels.h"
#include "render/view/mesh_cut.h"
#include "render/view/see_through.h"

typedef struct look {
    const dio_retained_scene *scene;
    const dio_viewpoint *camera;
    uint32_t height;
    bool is_outside;
    uint64_t serial; // in a hash, it makes a surface count as changed in every render
    dio_bounds *of_mixed_levels;
} look;

#define HASH_WORDS(seed, ...) dio_hash(seed, (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}))

static uint64_t hash_shape(const look *l, const dio_retained_surface *surface) {
    uint64_t hash =
        HASH_WORDS(0, surface->name, surface->mesh->source.id, surface->mesh->version, surface->count,
                   surface->moved_at, surface->sort_key.variant_hash, dio_moves_on_gpu(surface) ? l->serial : 0);
    hash = dio_hash(hash, &surface->given.origin, sizeof surface->given.origin);
    if (!surface->pose_texels) return hash;
    return dio_hash(hash, &l->scene->table.texels.items[surface->pose_texel], surface->pose_texels * sizeof(dio_texel));
}

// Nothing says when a hook's results or a flip-book's frames change, or when the caller has drawn into a texture.
static uint64_t material_version(const look *l, const dio_retained_surface *surface) {
    const dio_retained_material *material = surface->material;
    bool is_live = surface->given.hook.id || surface->key.has_flipbook;
    DIO_FOR_EACH_SLOT(slot, material->key.maps) is_live |= !material->layers[slot]->source.image.id;
    return is_live ? l->serial : HASH_WORDS(0, material->built, material->row.first);
}

// A caster is drawn at the camera's level of detail, and one that the camera sees through lets in light from the
// camera's side.
static uint64_t hash_camera(const look *l, const dio_retained_surface *surface, uint64_t hash) {
    uint64_t open_walls = l->is_outside ? dio_open_walls(surface, l->camera) : 0;
    if (open_walls) hash = HASH_WORDS(hash, open_walls);
    dio_level_rule rule = dio_level_rule_of(surface, l->camera, l->height);
    if (rule.count == 1 && !surface->key.faces_inwards) return hash;
    dio_bounds bounds = dio_bounds_from_eye(l->camera, surface->given.origin, surface->summary.bounds);
    bool is_open = dio_is_open_room(surface, l->camera);
    if (!is_open && !(rule.count > 1 && (surface->culls_instances || dio_is_cut_by_cluster(surface)))) {
        return HASH_WORDS(hash, dio_level_for(&rule, bounds, surface->summary.largest_scale));
    }
    hash = dio_hash(hash, rule.distances, sizeof rule.distances);
    if (l->camera->is_orthographic) return dio_hash(hash, &l->camera->forward, sizeof l->camera->forward);
    if (is_open) return dio_hash(hash, &l->camera->eye, sizeof l->camera->eye);
    *l->of_mixed_levels = dio_bounds_union(*l->of_mixed_levels, bounds);
    return hash;
}

static dio_surface_note note_of(const look *l, const dio_retained_surface *surface) {
    bool is_in_probes = dio_surface_is_drawn(surface) && surface->queue <= DIO_QUEUE_OPAQUE;
    if (!is_in_probes && !dio_casts_shadows(surface)) return (dio_surface_note){0};
    uint64_t shape = hash_shape(l, surface);
    dio_surface_note note = {0, HASH_WORDS(shape, material_version(l, surface), surface->given.cast_shadows),
                             surface->given.origin, surface->summary.bounds};
    bool is_solid = dio_has_no_holes(&surface->key) && surface->queue != DIO_QUEUE_GLASS;
    if (surface->given.cast_shadows) note.shadow = hash_camera(l, surface, is_solid ? shape : note.look);
    if (dio_is_unbounded(surface)) note.bounds = dio_bounds_empty();
    return note;
}

static void add_box(dio_changes *changes, const dio_surface_note *note, const dio_viewpoint *camera) {
    if (!note->shadow) return;
    changes->is_unbounded |= dio_bounds_is_empty(note->bounds);
    dio_bounds box = dio_bounds_from_eye(camera, note->origin, note->bounds);
    dio_bounds *place = &changes->boxes[changes->box_count % DIO_MOST_CHANGED_BOXES];
    *place = changes->box_count++ < DIO_MOST_CHANGED_BOXES ? box : dio_bounds_union(*place, box);
}

// Returns whether the surface looks different. NULL is one that has gone.
static bool compare(dio_changes *changes, const look *l, size_t index, const dio_retained_surface *surface) {
    dio_surface_note was = index < changes->notes.count ? changes->notes.items[index] : (dio_surface_note){0};
    dio_surface_note is = surface ? note_of(l, surface) : (dio_surface_note){0};
    changes->notes.items[index] = is;
    if (was.shadow != is.shadow) {
        add_box(changes, &was, l->camera);
        add_box(changes, &is, l->camera);
    }
    return was.look != is.look;
}

static bool compare_all(dio_changes *changes, const look *l) {
    const dio_surface_list *listed = &l->scene->listed;
    bool any_changed = false;
    for (size_t i = 0; i < DIO_MAX(changes->notes.count, listed->count); i++) {
        any_changed |= compare(changes, l, i, i < listed->count ? listed->items[i] : NULL);
    }
    return any_changed;
}

// In a span of a scene at rest, only the camera can have changed anything.
static bool compare_at_rest(dio_changes *changes, const look *l) {
    const dio_rest *rest = &l->scene->rest;
    bool any_changed = false;
    for (size_t i = 0; i < rest->loose.count; i++) {
        any_changed |= compare(changes, l, rest->loose.items[i]->index, rest->loose.items[i]);
    }
    for (size_t i = 0; i < rest->spans.count; i++) {
        const dio_span *span = &rest->spans.items[i];
        for (size_t j = span->first; span->may_open && j < span->first + span->count; j++) {
            compare(changes, l, l->scene->order.items[j]->index, l->scene->order.items[j]);
        }
    }
    return any_changed;
}

dio_status dio_find_changes(dio_changes *changes, const dio_retained_scene *scene, dio_onlooker onlooker,
                            const dio_render_call *call) {
    const look l = {scene,        onlooker.camera,          onlooker.height, onlooker.is_outside,
                    call->serial, &changes->of_mixed_levels};
    changes->of_mixed_levels = dio_bounds_empty();
    DIO_TRY(dio_array_reserve(&changes->notes, scene->listed.count));
    changes->box_count = 0;
    changes->is_unbounded = false;
    bool has_rested = scene->rest.is_resting && changes->looked_at >= scene->rest.since;
    changes->version += has_rested ? compare_at_rest(changes, &l) : compare_all(changes, &l);
    changes->notes.count = scene->listed.count;
    changes->looked_at = call->serial;
    return DIO_OK;
}

dio_bounds dio_changed_casters_in(const dio_changes *changes, const dio_frustum *frustum) {
    dio_bounds all = dio_bounds_empty();
    for (size_t i = 0; i < DIO_MIN(changes->box_count, DIO_MOST_CHANGED_BOXES); i++) {
        if (dio_frustum_intersects(frustum, changes->boxes[i])) all = dio_bounds_union(all, changes->boxes[i]);
    }
    return all;
}
