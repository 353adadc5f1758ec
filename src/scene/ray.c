// Rays for picking.
#include "base/precise.h"
#include "scene/box.h"
#include "scene/camera_checks.h"
#include "scene/checks.h"

static dio_dvec3 unproject(const dio_dmat4 *inverse, dio_dvec3 clip) {
    const double *m = inverse->m;
    return dio_dscale(dio_dapply(inverse, clip, 1), 1 / (m[3] * clip.x + m[7] * clip.y + m[11] * clip.z + m[15]));
}

dio_status dio_ray_from_pixel(const dio_mat4 *view_projection, dio_depth_range range, dio_vec2 pixel, dio_vec2 size,
                              dio_ray *out) {
    DIO_REQUIRE(view_projection);
    DIO_REQUIRE(out);
    DIO_TRY(dio_check_finite(DIO_CAMERA_VALUE, "view_projection", view_projection, 16));
    DIO_TRY(dio_check_finite(DIO_CAMERA_VALUE, "pixel", &pixel, 2));
    DIO_TRY(dio_camera_positive("size.x", size.x));
    DIO_TRY(dio_camera_positive("size.y", size.y));
    dio_depth_ends depth;
    DIO_TRY(dio_read_depth_range("range", range, &depth));
    dio_dmat4 inverse;
    DIO_TRY(dio_dinvert("view_projection", view_projection, &inverse));
    double x = 2.0 * pixel.x / size.x - 1, y = 1 - 2.0 * pixel.y / size.y;
    dio_dvec3 start = unproject(&inverse, (dio_dvec3){x, y, depth.at_near});
    // Halfway in clip depth is a finite point even when the far plane is not.
    dio_dvec3 further = unproject(&inverse, (dio_dvec3){x, y, (depth.at_near + depth.at_far) / 2});
    dio_ray ray;
    DIO_TRY(dio_store_vector(DIO_CAMERA_VALUE, "out.origin", start, &ray.origin));
    DIO_TRY(
        dio_store_vector(DIO_CAMERA_VALUE, "out.direction", dio_dnormalize(dio_dsub(further, start)), &ray.direction));
    *out = ray;
    return DIO_OK;
}

typedef struct interval {
    double entry, exit;
} interval;

// Narrows the interval to where the ray is between two parallel planes, and says whether any is left. Kay and Kajiya,
// "Ray tracing complex scenes" (1986).
static bool clip_to_slab(interval *inside, double origin, double direction, double low, double high) {
    if (direction == 0) return origin >= low && origin <= high;
    double entry = ((direction > 0 ? low : high) - origin) / direction;
    double exit = ((direction > 0 ? high : low) - origin) / direction;
    *inside = (interval){DIO_MAX(entry, inside->entry), DIO_MIN(exit, inside->exit)};
    return entry <= exit && inside->entry <= inside->exit;
}

bool dio_ray_hits_bounds(dio_ray ray, dio_bounds bounds, float *out_distance) {
    interval inside = {0, INFINITY};
    bool hits = clip_to_slab(&inside, ray.origin.x, ray.direction.x, bounds.min.x, bounds.max.x) &&
                clip_to_slab(&inside, ray.origin.y, ray.direction.y, bounds.min.y, bounds.max.y) &&
                clip_to_slab(&inside, ray.origin.z, ray.direction.z, bounds.min.z, bounds.max.z);
    if (hits && out_distance) *out_distance = (float)inside.entry;
    return hits;
}
