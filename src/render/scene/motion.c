#include "render/scene/motion.h"

#include "base/error.h"
#include "base/precise.h"
#include "base/vector.h"
#include "render/scene/order.h"

#include <string.h>

enum { RECORD_TEXELS = 2 }; // as in shaders/render/tables.wgsl

// A surface's matrices or poses in one render: one item for each instance, or one that they all share.
typedef struct snapshot {
    DIO_ARRAY(dio_texel) texels;
    DIO_ARRAY(dio_instance) ids; // of the items, if they are in a collection's slot order; otherwise empty
    uint32_t item_texels;
    uint64_t version; // of matrices: it differs if any has moved
    dio_dvec3 origin; // with a pose
} snapshot;

// `pending` is from the last render, which may be cancelled. It replaces `kept` once that render is known to run.
typedef struct snapshots {
    snapshot kept, pending;
    uint64_t kept_serial, pending_serial;
    bool pending_is_as_kept; // so it was not copied
} snapshots;

typedef struct dio_surface_motion {
    snapshots worlds, pose;
    // What this render's record says.
    dio_range previous_worlds;
    uint32_t previous_pose;
    dio_vec3 origin_shift;
} surface_motion;

// The snapshot of the render that velocity is measured from, or NULL. `pending` is then free for this render.
static const snapshot *recall(snapshots *history, uint64_t previous, uint64_t now) {
    if (previous && history->pending_serial == previous) {
        snapshot older = history->kept;
        if (!history->pending_is_as_kept) history->kept = history->pending, history->pending = older;
        history->kept_serial = previous;
    }
    history->pending_serial = now;
    history->pending_is_as_kept = false;
    return previous && history->kept_serial == previous ? &history->kept : NULL;
}

// Makes room for `count` texels. `collection` is null unless the items are in its slot order.
static dio_status begin_snapshot(snapshot *now, size_t count, uint32_t item_texels, dio_instances collection) {
    uint32_t id_count = dio_instances_count(collection);
    DIO_TRY(dio_array_reserve(&now->texels, count));
    DIO_TRY(dio_array_reserve(&now->ids, id_count));
    for (uint32_t i = 0; i < id_count; i++) DIO_TRY(dio_instances_id_at(collection, i, &now->ids.items[i]));
    now->texels.count = count;
    now->ids.count = id_count;
    now->item_texels = item_texels;
    return DIO_OK;
}

// Where an earlier item is now, or UINT32_MAX if it has gone. Removing an instance moves another into its slot.
static uint32_t present_slot(const snapshot *before, const snapshot *now, dio_instances collection, uint32_t slot) {
    if (!before->ids.count || !now->ids.count) return slot;
    dio_instance id = before->ids.items[slot];
    if (slot < now->ids.count && now->ids.items[slot].id == id.id) return slot;
    dio_mute_errors();
    if (dio_instances_slot_of(collection, id, &slot)) slot = UINT32_MAX;
    dio_unmute_errors();
    return slot;
}

// Appends what each present item was before. A new one is taken to have stood still, and so is the whole surface if the
// table has no room, which leaves *out_first at 0.
static dio_status upload(dio_texel_table *table, const dio_render_call *call, const snapshot *before,
                         const snapshot *now, dio_instances collection, uint32_t *out_first) {
    size_t count = now->texels.count, size = now->item_texels;
    if (!before || !count || before->item_texels != size) return DIO_OK;
    if (table->texels.count + count > dio_texel_limit(call) / 2) return DIO_OK;
    DIO_TRY(dio_texels_append(table, call, count, out_first));
    dio_texel *out = memcpy(&table->texels.items[*out_first], now->texels.items, count * sizeof(dio_texel));
    size_t items_before = before->texels.count / size, items_now = count / size;
    for (uint32_t i = 0; i < items_before; i++) {
        size_t slot = present_slot(before, now, collection, i);
        if (slot < items_now) memcpy(&out[slot * size], &before->texels.items[i * size], size * sizeof *out);
    }
    return DIO_OK;
}

static dio_status track_worlds(dio_retained_scene *scene, const dio_render_call *call,
                               const dio_retained_surface *surface, surface_motion *motion) {
    uint64_t version = surface->collection ? surface->worlds_version : surface->moved_at;
    motion->previous_worlds = (dio_range){0};
    const snapshot *before = recall(&motion->worlds, scene->motion.previous, scene->motion_step);
    size_t texel_count = (size_t)surface->count * DIO_MATRIX_TEXELS;
    motion->worlds.pending_is_as_kept = before && before->version == version && before->texels.count == texel_count;
    if (motion->worlds.pending_is_as_kept) return DIO_OK;
    snapshot *now = &motion->worlds.pending;
    DIO_TRY(begin_snapshot(now, texel_count, DIO_MATRIX_TEXELS, surface->given.instances));
    dio_texel *next = now->texels.items;
    for (size_t i = 0; i < surface->count; i++) next = dio_write_rows(dio_world_of(surface, i), next);
    now->version = version;
    DIO_TRY(upload(&scene->table, call, before, now, surface->given.instances, &motion->previous_worlds.first));
    motion->previous_worlds.count = motion->previous_worlds.first ? surface->count : 0;
    return DIO_OK;
}

// The origin goes with the pose, since both are taken at every render.
static dio_status track_pose(dio_retained_scene *scene, const dio_render_call *call,
                             const dio_retained_surface *surface, uint32_t texel_count) {
    surface_motion *motion = surface->motion;
    const snapshot *before = recall(&motion->pose, scene->motion.previous, scene->motion_step);
    if (before) motion->origin_shift = dio_narrow3(dio_dsub(before->origin, surface->given.origin));
    snapshot *now = &motion->pose.pending;
    now->origin = surface->given.origin;
    now->texels.count = 0;
    if (!texel_count) return DIO_OK;
    dio_instances collection = surface->pose_stride ? surface->given.instances : (dio_instances){0};
    DIO_TRY(begin_snapshot(now, texel_count, surface->pose_stride ? surface->pose_stride : texel_count, collection));
    memcpy(now->texels.items, &scene->table.texels.items[surface->pose_texel], texel_count * sizeof(dio_texel));
    return upload(&scene->table, call, before, now, collection, &motion->previous_pose);
}

// The history is the collection's, so it lasts while the surfaces that share it come and go.
static dio_status track_collection(dio_retained_scene *scene, const dio_render_call *call,
                                   const dio_retained_surface *surface) {
    dio_retained_collection *collection = surface->collection;
    if (!collection->motion) collection->motion = dio_allocate(1, sizeof *collection->motion);
    if (!collection->motion) return DIO_OUT_OF_MEMORY;
    if (collection->first_user == surface) DIO_TRY(track_worlds(scene, call, surface, collection->motion));
    surface->motion->previous_worlds = collection->motion->previous_worlds;
    return DIO_OK;
}

// A surface that was passed over while the scene rested was, in each of those steps, as it was when last tracked.
static void catch_up(snapshots *history, const dio_retained_scene *scene) {
    uint64_t tracked = scene->rest.tracked_step, previous = scene->motion.previous;
    if (tracked && history->pending_serial == tracked && previous > tracked) history->pending_serial = previous;
}

// Of the surfaces that share a pose, only the first in the order keeps its history.
static dio_status track(dio_retained_scene *scene, const dio_render_call *call, dio_retained_surface *surface) {
    if (!surface->motion) surface->motion = dio_allocate(1, sizeof *surface->motion);
    surface_motion *motion = surface->motion;
    if (!motion) return DIO_OUT_OF_MEMORY;
    catch_up(&motion->worlds, scene);
    catch_up(&motion->pose, scene);
    motion->previous_pose = 0;
    motion->origin_shift = (dio_vec3){0};
    const dio_retained_surface *of_pose = dio_is_posed(surface) ? surface->pose_owner : surface;
    DIO_TRY(surface->collection ? track_collection(scene, call, surface) : track_worlds(scene, call, surface, motion));
    DIO_TRY(track_pose(scene, call, surface, of_pose == surface ? surface->pose_texels : 0));
    motion->previous_pose = of_pose->motion->previous_pose;
    surface->has_moved = motion->previous_worlds.count || motion->previous_pose ||
                         dio_length3(motion->origin_shift) > 0 || dio_moves_on_gpu(surface);
    return DIO_OK;
}

static void write_record(const dio_retained_surface *surface, const surface_motion *motion, dio_texel *out) {
    uint64_t id = surface->given.id;
    out[0] =
        (dio_texel){.u = {(uint32_t)id, (uint32_t)(id >> 32), motion->previous_worlds.first, motion->previous_pose}};
    out[1] = dio_texel_of(motion->origin_shift, 0);
    out[1].u[3] = motion->previous_worlds.count;
}

// Renders of different views in one frame show one moment, so they share a step and measure from the same earlier one.
static void begin_step(dio_retained_scene *scene, const dio_render_call *call, bool repeats_a_view) {
    dio_timeline *steps = &scene->motion;
    if (repeats_a_view || steps->writes[steps->current].frame.id != call->frame.id) dio_timeline_advance(steps, call);
    scene->motion_step = dio_timeline_serial(steps);
}

dio_status dio_reserve_records(dio_retained_scene *scene, const dio_render_call *call, dio_scene_needs needs) {
    scene->rest.records_hold &= needs.ids || needs.motion;
    if (!needs.ids && !needs.motion) return DIO_OK;
    return dio_texels_append(&scene->table, call, scene->listed.count * RECORD_TEXELS, &scene->record_texel);
}

dio_status dio_write_records(dio_retained_scene *scene, const dio_render_call *call, dio_scene_needs needs) {
    static const surface_motion still;
    if (!needs.ids && !needs.motion) return DIO_OK;
    if (needs.motion) begin_step(scene, call, needs.repeats_a_view);
    dio_rest *rest = &scene->rest;
    const dio_surface_list *surfaces = rest->records_hold ? &rest->restless : &scene->order;
    bool has_moved = false;
    for (size_t i = 0; i < surfaces->count; i++) {
        dio_retained_surface *surface = dio_surface_at(surfaces, i);
        if (!dio_surface_is_drawn(surface)) continue;
        if (needs.motion) DIO_TRY(track(scene, call, surface));
        has_moved |= surface->has_moved && dio_can_share_a_draw(surface);
        write_record(surface, needs.motion ? surface->motion : &still,
                     &scene->table.texels.items[scene->record_texel + surface->index * RECORD_TEXELS]);
    }
    if (rest->records_hold || !needs.motion) return DIO_OK;
    rest->records_hold = rest->is_resting && !has_moved;
    rest->tracked_step = rest->records_hold ? scene->motion_step : 0;
    return DIO_OK;
}

static void free_snapshots(snapshots *history) {
    dio_free(history->kept.texels.items);
    dio_free(history->kept.ids.items);
    dio_free(history->pending.texels.items);
    dio_free(history->pending.ids.items);
}

void dio_free_motion(surface_motion *motion) {
    if (!motion) return;
    free_snapshots(&motion->worlds);
    free_snapshots(&motion->pose);
    dio_free(motion);
}
