// A viewer's camera, and the way between its pixels and the model. Positions on the picture are from 0 to 1.
#include "exports.h"

static const dio_vec2 whole_picture = {1, 1};

EXPORT(dio_status, page_reset_camera, dio_viewer viewer) {
    return dio_viewer_reset_camera(viewer);
}

EXPORT(dio_status, page_frame, dio_viewer viewer) {
    return dio_viewer_frame(viewer);
}

EXPORT(dio_status, page_enter, dio_viewer viewer) {
    return dio_viewer_enter(viewer);
}

EXPORT(dio_status, page_steer, dio_viewer viewer, float turn_x, float turn_y, float slide_x, float slide_y,
       float zoom) {
    return dio_viewer_steer(viewer, (dio_vec2){turn_x, turn_y}, (dio_vec2){slide_x, slide_y}, zoom);
}

EXPORT(dio_status, page_walk, dio_viewer viewer, float look_x, float look_y, float right, float up, float ahead) {
    return dio_viewer_walk(viewer, (dio_vec2){look_x, look_y}, (dio_vec3){right, up, ahead});
}

EXPORT(dio_status, page_get_orbit, dio_viewer viewer) {
    dio_viewer_orbit orbit = dio_viewer_orbit_defaults();
    TRY(dio_viewer_get_orbit(viewer, &orbit));
    SET_RESULTS(orbit.azimuth, orbit.elevation, orbit.distance, orbit.pivot.x, orbit.pivot.y, orbit.pivot.z, orbit.fov,
                orbit.ortho_height);
    return DIO_OK;
}

EXPORT(dio_status, page_set_orbit, dio_viewer viewer, double azimuth, double elevation, double distance, double x,
       double y, double z, double fov, double ortho_height) {
    const dio_viewer_orbit orbit = {sizeof orbit, {x, y, z}, azimuth, elevation, distance, fov, ortho_height};
    return dio_viewer_set_orbit(viewer, &orbit);
}

// The results are whether there is a surface, its position, its normal and its material.
EXPORT(dio_status, page_pick, dio_viewer viewer, float x, float y) {
    dio_camera camera = dio_camera_defaults();
    dio_stage_source source = dio_stage_source_defaults();
    dio_world_ray ray;
    dio_ray_hit hit;
    TRY(dio_viewer_get_camera(viewer, &camera));
    TRY(dio_camera_ray(&camera, (dio_vec2){x, y}, whole_picture, &ray));
    TRY(dio_viewer_raycast(viewer, ray, &hit, &source));
    SET_RESULTS(hit.is_hit, hit.position.x, hit.position.y, hit.position.z, hit.normal.x, hit.normal.y, hit.normal.z,
                (int32_t)source.material);
    return DIO_OK;
}

// The results are where a point shows, its depth, and whether it can be seen. It cannot if its normal, which may be
// zero, faces away, or if a surface is more than `slack` in front of it.
EXPORT(dio_status, page_project, dio_viewer viewer, double x, double y, double z, float nx, float ny, float nz,
       double slack) {
    dio_camera camera = dio_camera_defaults();
    dio_screen_point seen;
    dio_world_ray ray = {0};
    dio_ray_hit hit = {0};
    TRY(dio_viewer_get_camera(viewer, &camera));
    TRY(dio_camera_project(&camera, (dio_dvec3){x, y, z}, whole_picture, &seen));
    bool is_seen = seen.depth > 0 && fabsf(seen.pixel.x - 0.5F) <= 0.5F && fabsf(seen.pixel.y - 0.5F) <= 0.5F;
    if (is_seen) TRY(dio_camera_ray(&camera, seen.pixel, whole_picture, &ray));
    const dio_vec3 way = ray.direction;
    is_seen = is_seen && way.x * nx + way.y * ny + way.z * nz <= 0;
    if (is_seen) TRY(dio_viewer_raycast(viewer, ray, &hit, NULL));
    double behind = (x - hit.position.x) * way.x + (y - hit.position.y) * way.y + (z - hit.position.z) * way.z;
    SET_RESULTS(seen.pixel.x, seen.pixel.y, seen.depth, is_seen && !(hit.is_hit && behind > slack));
    return DIO_OK;
}
