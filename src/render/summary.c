#include "render/summary.h"

#include "base/tasks.h"
#include "render/viewpoint.h"

// A fixed number of parts, so that the sums do not depend on the number of threads.
enum { SUMMARY_PARTS = 32, LEAST_PART = 8192 };

typedef struct summary_job {
    const dio_retained_surface *surface;
    size_t part_size;
    struct summary_part {
        dio_dvec3 position_sum;
        uint32_t mirrored_count;
        float squared_scale;
    } parts[SUMMARY_PARTS];
} summary_job;

static void summarise_parts(size_t first_part, size_t end_part, void *context) {
    summary_job *job = context;
    for (size_t p = first_part; p < end_part; p++) {
        struct summary_part part = {0};
        for (size_t i = p * job->part_size; i < DIO_MIN((p + 1) * job->part_size, job->surface->count); i++) {
            const dio_mat4 *world = dio_world_of(job->surface, i);
            part.mirrored_count += dio_handedness(world) < 0;
            float squared_scale = dio_largest_squared_scale(world);
            part.squared_scale = DIO_MAX(part.squared_scale, squared_scale);
            part.position_sum.x += world->m[12];
            part.position_sum.y += world->m[13];
            part.position_sum.z += world->m[14];
        }
        job->parts[p] = part;
    }
}

dio_status dio_summarise_placements(dio_retained_surface *surface) {
    summary_job job; // its parts are written before they are read, and clearing them would show with many surfaces
    job.surface = surface;
    job.part_size = DIO_MAX(surface->count / SUMMARY_PARTS + 1, LEAST_PART);
    size_t part_count = (surface->count - 1) / job.part_size + 1;
    dio_parallel_for(part_count, 1, summarise_parts, &job);
    dio_placement_summary summary = {0};
    for (size_t p = 0; p < part_count; p++) {
        dio_dvec3 sum = job.parts[p].position_sum;
        double share = 1.0 / surface->count;
        dio_vec3 part_of_mean = {(float)(sum.x * share), (float)(sum.y * share), (float)(sum.z * share)};
        summary.mean_position = dio_add3(summary.mean_position, part_of_mean);
        summary.mirrored_count += job.parts[p].mirrored_count;
        summary.largest_scale = DIO_MAX(summary.largest_scale, sqrtf(job.parts[p].squared_scale));
    }
    surface->summary = summary;
    return dio_bounds_of_placements(surface->posed_bounds, dio_world_of(surface, 0), surface->world_stride,
                                    surface->count, &surface->summary.bounds);
}
