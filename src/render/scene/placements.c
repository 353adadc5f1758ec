#include "render/scene/placements.h"

#include "base/error.h"
#include "base/tasks.h"
#include "render/scene/particles.h"
#include "render/scene/poses.h"
#include "render/scene/summary.h"

#include <string.h>

typedef struct placing_job {
    dio_retained_scene *scene;
    const dio_surface_list *surfaces;
    uint64_t serial;
} placing_job;

static bool is_in_place(const dio_retained_surface *surface) {
    return surface->worlds_version && surface->placed_version == surface->worlds_version;
}

static dio_status write_stretch(dio_instance_rows *rows, dio_retained_surface *surface, uint32_t first, uint64_t serial,
                                dio_range *out_written) {
    dio_status status = dio_write_stretch(rows, surface, first, out_written);
    if (out_written->count || !surface->moved_at) surface->moved_at = serial;
    return status;
}

static dio_status write_rows(dio_instance_rows *rows, dio_retained_surface *surface, uint64_t serial) {
    for (uint32_t first = 0; first < surface->count; first += DIO_ROWS_PER_STRETCH) {
        DIO_TRY(dio_array_reserve(&rows->edits, rows->edits.count + 1));
        dio_range written;
        dio_status status = write_stretch(rows, surface, first, serial, &written);
        dio_note_edit(rows, written);
        DIO_TRY(status);
    }
    return DIO_OK;
}

static dio_status finish_placing(dio_retained_surface *surface) {
    surface->boxes.is_measured = false;
    DIO_TRY(dio_summarise_placements(surface));
    if (surface->given.particles) dio_bound_particles(surface);
    surface->placed_version = surface->worlds_version;
    return DIO_OK;
}

// Threads take the surfaces that need nothing which others share: a few rows, and no pose. One that fails is left for
// place_surface, which meets the error again and reports it.
static dio_placing place_if_small(dio_instance_rows *rows, dio_retained_surface *surface, uint64_t serial) {
    dio_placing placing = {.is_done = !dio_surface_is_drawn(surface)};
    if (placing.is_done || dio_is_posed(surface) || surface->collection || surface->count > DIO_ROWS_PER_STRETCH) {
        return placing;
    }
    dio_rest_pose(surface);
    placing.is_done = is_in_place(surface) ||
                      (!write_stretch(rows, surface, 0, serial, &placing.written_rows) && !finish_placing(surface));
    return placing;
}

static void place_small_surfaces(size_t begin, size_t end, void *context) {
    const placing_job *job = context;
    dio_retained_scene *scene = job->scene;
    dio_mute_errors();
    for (size_t i = begin; i < end; i++) {
        dio_retained_surface *surface = dio_surface_at(job->surfaces, i);
        DIO_PREFETCH(job->surfaces->items[DIO_MIN(i + 2, end - 1)]->worlds);
        scene->placings.items[i] = place_if_small(&scene->rows, surface, job->serial);
    }
    dio_unmute_errors();
}

static dio_status place_surface(dio_retained_scene *scene, dio_retained_surface *surface, const dio_render_call *call) {
    if (surface->collection) {
        DIO_TRY(dio_publish_collection(surface, call));
        if (!is_in_place(surface)) surface->moved_at = call->serial;
    }
    DIO_TRY(dio_append_pose(surface, &scene->poses, &scene->table, call));
    if (is_in_place(surface)) return DIO_OK;
    if (!surface->collection) DIO_TRY(write_rows(&scene->rows, surface, call->serial));
    return finish_placing(surface);
}

dio_status dio_place_surfaces(dio_retained_scene *scene, const dio_render_call *call) {
    dio_instance_rows *rows = &scene->rows;
    const dio_surface_list *surfaces = scene->rest.is_resting ? &scene->rest.restless : &scene->order;
    size_t count = surfaces->count;
    DIO_TRY(dio_array_reserve(&scene->placings, count));
    DIO_TRY(dio_array_reserve(&rows->edits, rows->edits.count + count));
    dio_parallel_for(count, DIO_SURFACES_PER_TASK, place_small_surfaces, &(placing_job){scene, surfaces, call->serial});
    for (size_t i = 0; i < count; i++) dio_note_edit(rows, scene->placings.items[i].written_rows);

    if (scene->poses.count) memset(scene->poses.slots, 0, scene->poses.capacity * sizeof *scene->poses.slots);
    scene->poses.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!scene->placings.items[i].is_done) DIO_TRY(place_surface(scene, surfaces->items[i], call));
    }
    return dio_upload_rows(rows, call);
}
