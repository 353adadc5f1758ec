#include "render/scene/summary.h"

#include "base/error.h"
#include "base/tasks.h"
#include "render/core/matrices.h"

#include <diorama/bounds.h>

enum {
    SUMMARY_PARTS = 32, // a fixed number, so that the sums do not depend on the number of threads
    LEAST_PART = 8192,
    STRETCH = 256, // of matrices that are read twice, and stay in the cache meanwhile
};

typedef struct summary_part {
    dio_dvec3 position_sum;
    dio_bounds bounds;
    uint32_t mirrored_count;
    float squared_scale;
    bool has_failed;
} summary_part;

typedef struct summary_job {
    const dio_retained_surface *surface;
    size_t part_size;
    summary_part parts[SUMMARY_PARTS];
} summary_job;

static dio_status bound(const dio_retained_surface *surface, size_t first, size_t end, dio_bounds *out) {
    return dio_bounds_of_placements(surface->posed_bounds, dio_world_of(surface, first), surface->world_stride,
                                    end - first, out);
}

static void add_stretch(summary_part *part, const dio_retained_surface *surface, size_t first, size_t end) {
    dio_bounds bounds = part->bounds;
    part->has_failed |= bound(surface, first, end, &bounds) != DIO_OK;
    part->bounds = dio_bounds_union(part->bounds, bounds);
    for (size_t i = first; i < end; i++) {
        const dio_mat4 *world = dio_world_of(surface, i);
        part->mirrored_count += dio_handedness(world) < 0;
        float squared_scale = dio_largest_squared_scale(world);
        part->squared_scale = DIO_MAX(part->squared_scale, squared_scale);
        part->position_sum.x += world->m[12];
        part->position_sum.y += world->m[13];
        part->position_sum.z += world->m[14];
    }
}

static void summarise_parts(size_t first_part, size_t end_part, void *context) {
    summary_job *job = context;
    dio_mute_errors();
    for (size_t p = first_part; p < end_part; p++) {
        summary_part part = {.bounds = dio_bounds_empty()};
        size_t end = DIO_MIN((p + 1) * job->part_size, job->surface->count);
        for (size_t i = p * job->part_size; i < end; i += STRETCH) {
            add_stretch(&part, job->surface, i, DIO_MIN(i + STRETCH, end));
        }
        job->parts[p] = part;
    }
    dio_unmute_errors();
}

dio_status dio_summarise_placements(dio_retained_surface *surface) {
    summary_job job; // its parts are written before they are read, and clearing them would show with many surfaces
    job.surface = surface;
    job.part_size = DIO_MAX(surface->count / SUMMARY_PARTS + 1, LEAST_PART);
    size_t part_count = (surface->count - 1) / job.part_size + 1;
    dio_parallel_for(part_count, 1, summarise_parts, &job);
    dio_placement_summary summary = {.bounds = dio_bounds_empty()};
    for (const summary_part *part = job.parts; part < job.parts + part_count; part++) {
        if (part->has_failed) return bound(surface, 0, surface->count, &summary.bounds); // for its message
        dio_dvec3 sum = part->position_sum;
        double share = 1.0 / surface->count;
        dio_vec3 part_of_mean = {(float)(sum.x * share), (float)(sum.y * share), (float)(sum.z * share)};
        summary.mean_position = dio_add3(summary.mean_position, part_of_mean);
        summary.bounds = dio_bounds_union(summary.bounds, part->bounds);
        summary.mirrored_count += part->mirrored_count;
        summary.largest_scale = DIO_MAX(summary.largest_scale, sqrtf(part->squared_scale));
    }
    surface->summary = summary;
    return DIO_OK;
}
