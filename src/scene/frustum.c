// Frustum culling.
#include "base/precise.h"
#include "base/tasks.h"
#include "scene/box.h"
#include "scene/camera_checks.h"
#include "scene/checks.h"
#include "scene/kernels/kernels.h"

#include <stdatomic.h>

// The plane where sign * (clip[row] - limit * clip.w) is zero. Gribb and Hartmann, "Fast extraction of viewing frustum
// planes from the world-view-projection matrix" (2001).
static dio_vec4 clip_plane(const dio_mat4 *matrix, size_t row, double limit, double sign) {
    double plane[4];
    for (size_t i = 0; i < 4; i++) plane[i] = sign * (matrix->m[i * 4 + row] - limit * matrix->m[i * 4 + 3]);
    double length = dio_dlength((dio_dvec3){plane[0], plane[1], plane[2]});
    float offset = length > 0 ? (float)(plane[3] / length) : INFINITY;
    if (!isfinite(offset)) return (dio_vec4){0, 0, 0, 1};
    return (dio_vec4){(float)(plane[0] / length), (float)(plane[1] / length), (float)(plane[2] / length), offset};
}

dio_status dio_frustum_from_matrix(const dio_mat4 *view_projection, dio_depth_range range, dio_frustum *out) {
    DIO_REQUIRE(view_projection);
    DIO_REQUIRE(out);
    DIO_TRY(dio_check_finite(DIO_CAMERA_VALUE, "view_projection", view_projection, 16));
    dio_depth_ends depth;
    DIO_TRY(dio_read_depth_range("range", range, &depth));
    double inward = depth.at_far > depth.at_near ? 1 : -1;
    const dio_mat4 *m = view_projection;
    *out = (dio_frustum){{clip_plane(m, 0, -1, 1), clip_plane(m, 0, 1, -1), clip_plane(m, 1, -1, 1),
                          clip_plane(m, 1, 1, -1), clip_plane(m, 2, depth.at_near, inward),
                          clip_plane(m, 2, depth.at_far, -inward)}};
    return DIO_OK;
}

bool dio_frustum_intersects(const dio_frustum *frustum, dio_bounds bounds) {
    return frustum && !dio_holds_nothing(&bounds) && !dio_box_is_outside(dio_box_of(&bounds), frustum);
}

typedef struct culling {
    dio_cull_arrays arrays;
    atomic_size_t visible_count;
} culling;

static void cull_range(size_t begin, size_t end, void *context) {
    culling *job = context;
    atomic_fetch_add(&job->visible_count, dio_kernels()->cull(&job->arrays, begin, end));
}

dio_status dio_frustum_cull(const dio_frustum *frustum, const dio_bounds *bounds, size_t bounds_stride,
                            const dio_mat4 *worlds, size_t world_stride, size_t count, uint8_t *out_visible,
                            size_t *out_count) {
    DIO_REQUIRE(frustum);
    DIO_TRY(dio_check_finite(DIO_CAMERA_VALUE, "frustum", frustum, 24));
    dio_extent inputs[2], output;
    DIO_TRY(dio_measure_array("bounds", bounds, sizeof *bounds, bounds_stride, count, &inputs[0]));
    DIO_TRY(dio_measure_array("worlds", worlds, sizeof *worlds, world_stride, worlds ? count : 0, &inputs[1]));
    DIO_TRY(dio_measure_output("out_visible", out_visible, 1, 1, count, &output));
    DIO_TRY(dio_check_apart(output, inputs, 2));
    culling job = {.arrays = {*frustum, bounds, bounds_stride, worlds, world_stride, out_visible}};
    dio_parallel_for(count, DIO_BATCH_GRAIN, cull_range, &job);
    if (out_count) *out_count = atomic_load(&job.visible_count);
    return DIO_OK;
}
