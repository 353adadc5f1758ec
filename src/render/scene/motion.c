#include "render/scene/motion.h"

#include "base/error.h"
#include "base/precise.h"

#include <string.h>

enum { RECORD_TEXELS = 2 }; // as in shaders/render/tables.wgsl

typedef struct snapshot {
    DIO_ARRAY(dio_texel) texels;
    uint64_t moved_at; // of matrices
    dio_dvec3 origin;  // with a pose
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

// Where the table has no room, *out_first stays 0 and the surface seems to stand still.
static dio_status upload(dio_texel_table *table, const dio_render_call *call, const snapshot *from,
                         uint32_t *out_first) {
    if (!from->texels.count || table->texels.count + from->texels.count > dio_texel_limit(call) / 2) return DIO_OK;
    DIO_TRY(dio_texels_append(table, call, from->texels.count, out_first));
    memcpy(&table->texels.items[*out_first], from->texels.items, from->texels.count * sizeof(dio_texel));
    return DIO_OK;
}

static dio_status track_worlds(dio_retained_scene *scene, const dio_render_call *call,
                               const dio_retained_surface *surface) {
    surface_motion *motion = surface->motion;
    const snapshot *before = recall(&motion->worlds, scene->motion.previous, call->serial);
    size_t texel_count = (size_t)surface->count * DIO_MATRIX_TEXELS;
    motion->worlds.pending_is_as_kept =
        before && before->moved_at == surface->moved_at && before->texels.count == texel_count;
    if (motion->worlds.pending_is_as_kept) return DIO_OK;
    if (before) DIO_TRY(upload(&scene->table, call, before, &motion->previous_worlds.first));
    if (before && motion->previous_worlds.first) {
        motion->previous_worlds.count = (uint32_t)(before->texels.count / DIO_MATRIX_TEXELS);
    }
    snapshot *now = &motion->worlds.pending;
    now->texels.count = 0;
    DIO_TRY(dio_array_reserve(&now->texels, texel_count));
    dio_texel *next = now->texels.items;
    for (size_t i = 0; i < surface->count; i++) next = dio_write_rows(dio_world_of(surface, i), next);
    now->texels.count = texel_count;
    now->moved_at = surface->moved_at;
    return DIO_OK;
}

// The origin goes with the pose, since both are taken at every render.
static dio_status track_pose(dio_retained_scene *scene, const dio_render_call *call,
                             const dio_retained_surface *surface, uint32_t texel_count) {
    surface_motion *motion = surface->motion;
    const snapshot *before = recall(&motion->pose, scene->motion.previous, call->serial);
    if (before) motion->origin_shift = dio_narrow3(dio_dsub(before->origin, surface->given.origin));
    if (before && before->texels.count == texel_count) {
        DIO_TRY(upload(&scene->table, call, before, &motion->previous_pose));
    }
    snapshot *now = &motion->pose.pending;
    now->origin = surface->given.origin;
    now->texels.count = 0;
    if (!texel_count) return DIO_OK;
    DIO_TRY(dio_array_reserve(&now->texels, texel_count));
    memcpy(now->texels.items, &scene->table.texels.items[surface->pose_texel], texel_count * sizeof(dio_texel));
    now->texels.count = texel_count;
    return DIO_OK;
}

// Of a collection or a pose that several surfaces share, only the first keeps a history. It comes first in the order.
static dio_status track(dio_retained_scene *scene, const dio_render_call *call, dio_retained_surface *surface) {
    if (!surface->motion) surface->motion = dio_allocate(1, sizeof *surface->motion);
    surface_motion *motion = surface->motion;
    if (!motion) return DIO_OUT_OF_MEMORY;
    motion->previous_worlds = (dio_range){0};
    motion->previous_pose = 0;
    motion->origin_shift = (dio_vec3){0};
    const dio_retained_surface *of_worlds = surface->collection ? surface->collection->first_user : surface;
    const dio_retained_surface *of_pose = dio_is_posed(surface) ? surface->pose_owner : surface;
    if (of_worlds == surface) DIO_TRY(track_worlds(scene, call, surface));
    DIO_TRY(track_pose(scene, call, surface, of_pose == surface ? surface->pose_texels : 0));
    motion->previous_worlds = of_worlds->motion->previous_worlds;
    motion->previous_pose = of_pose->motion->previous_pose;
    return DIO_OK;
}

static void write_record(const dio_retained_surface *surface, const surface_motion *motion, dio_texel *out) {
    uint64_t id = surface->given.id;
    out[0] =
        (dio_texel){.u = {(uint32_t)id, (uint32_t)(id >> 32), motion->previous_worlds.first, motion->previous_pose}};
    out[1] = dio_texel_of(motion->origin_shift, 0);
    out[1].u[3] = motion->previous_worlds.count;
}

dio_status dio_append_records(dio_retained_scene *scene, const dio_render_call *call, bool with_motion) {
    static const surface_motion still;
    DIO_TRY(dio_texels_append(&scene->table, call, scene->listed.count * RECORD_TEXELS, &scene->record_texel));
    if (with_motion) dio_timeline_advance(&scene->motion, call);
    for (size_t i = 0; i < scene->order.count; i++) {
        dio_retained_surface *surface = dio_surface_at(&scene->order, i);
        if (!dio_surface_is_drawn(surface)) continue;
        if (with_motion) DIO_TRY(track(scene, call, surface));
        write_record(surface, with_motion ? surface->motion : &still,
                     &scene->table.texels.items[scene->record_texel + surface->index * RECORD_TEXELS]);
    }
    return DIO_OK;
}

void dio_free_motion(surface_motion *motion) {
    if (!motion) return;
    dio_free(motion->worlds.kept.texels.items);
    dio_free(motion->worlds.pending.texels.items);
    dio_free(motion->pose.kept.texels.items);
    dio_free(motion->pose.pending.texels.items);
    dio_free(motion);
}
