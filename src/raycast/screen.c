// From a pixel to a ray, and from a point to a pixel.
#include <diorama/raycast.h>

#include "base/error.h"
#include "base/options.h"
#include "base/precise.h"

#include <diorama/bounds.h>

static dio_status read_camera(const dio_camera *given, dio_camera *out) {
    if (!given) return dio_fail(DIO_ARGUMENT, "camera", "is NULL");
    *out = dio_camera_defaults();
    return dio_read_options(out, given, "camera");
}

// The ray is found in the camera's own space, where float is exact enough, and is taken to the world in double.
dio_status dio_camera_ray(const dio_camera *camera, dio_vec2 pixel, dio_vec2 size, dio_world_ray *out) {
    DIO_REQUIRE(out);
    dio_camera lens;
    dio_ray seen;
    DIO_TRY(read_camera(camera, &lens));
    DIO_TRY(dio_ray_from_pixel(&lens.projection, lens.depth_range, pixel, size, &seen));
    dio_affine view = dio_affine_of_matrix(&lens.view), pose;
    if (!dio_affine_fits_float(&view) || !dio_affine_invert(&view, &pose))
        return dio_fail(DIO_CAMERA_VALUE, "camera.view", "is not finite, or has no inverse");
    dio_affine start = {
        {{seen.direction.x, seen.direction.y, seen.direction.z}, [3] = {seen.origin.x, seen.origin.y, seen.origin.z}}};
    dio_affine placed = dio_affine_multiply(&pose, &start);
    *out = (dio_world_ray){dio_dadd(lens.origin, dio_dvec3_of(placed.c[3])),
                           dio_narrow3(dio_dnormalize(dio_dvec3_of(placed.c[0]))), INFINITY};
    return DIO_OK;
}

dio_status dio_camera_project(const dio_camera *camera, dio_dvec3 point, dio_vec2 size, dio_screen_point *out) {
    DIO_REQUIRE(out);
    dio_camera lens;
    DIO_TRY(read_camera(camera, &lens));
    if (!(size.x > 0 && size.y > 0 && isfinite(size.x + size.y)))
        return dio_fail(DIO_CAMERA_VALUE, "size", "must be finite and above 0");
    dio_dmat4 view = dio_widen_matrix(&lens.view), projection = dio_widen_matrix(&lens.projection);
    dio_dvec3 seen = dio_dapply(&view, dio_dsub(point, lens.origin), 1), clip = dio_dapply(&projection, seen, 1);
    const double *m = projection.m;
    double w = m[3] * seen.x + m[7] * seen.y + m[11] * seen.z + m[15];
    if (!isfinite(clip.x + clip.y + clip.z + w))
        return dio_fail(DIO_CAMERA_VALUE, "point", "or the camera has a number that is not finite");
    *out = (dio_screen_point){.depth = dio_saturate(-seen.z)};
    if (w <= 0) return DIO_OK;
    out->pixel = (dio_vec2){dio_saturate((1 + clip.x / w) / 2 * size.x), dio_saturate((1 - clip.y / w) / 2 * size.y)};
    double least_z = lens.depth_range == DIO_DEPTH_MINUS_ONE_TO_ONE ? -w : 0;
    out->is_in_view = fabs(clip.x) <= w && fabs(clip.y) <= w && clip.z >= least_z && clip.z <= w;
    return DIO_OK;
}
