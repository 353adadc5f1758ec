// Aiming a scene's camera with the scene layer's rigs and lenses.
#include "base/error.h"
#include "base/options.h"

#include <diorama/surface.h>

#include <math.h>

DIO_DEFINE_DEFAULTS(dio_framing_options, dio_framing, margin, .yaw = DIO_PI / 6, .pitch = 25 * DIO_PI / 180, .fov = 45,
                    .margin = 1.1);

dio_status dio_camera_follow_rig(dio_camera *camera, const dio_orbit_rig *rig, const dio_lens *lens, double aspect) {
    DIO_REQUIRE(camera);
    dio_camera aimed = dio_camera_defaults();
    dio_pose pose;
    dio_camera_matrices matrices;
    DIO_TRY(dio_read_options(&aimed, camera, "camera"));
    DIO_TRY(dio_rig_pose(rig, &pose));
    DIO_TRY(dio_perspective_in_range(lens, aspect, aimed.depth_range, &aimed.projection));
    DIO_TRY(dio_view_matrices(&pose, &aimed.projection, &matrices));
    aimed.view = matrices.view;
    return dio_write_result(camera, &aimed, "camera");
}

// Of the sphere round the box; 1 for a point, and for a box that dio_rig_frame will refuse.
static double radius_of(dio_bounds box) {
    double x = (double)box.max.x - box.min.x, y = (double)box.max.y - box.min.y, z = (double)box.max.z - box.min.z;
    double radius = sqrt(x * x + y * y + z * z) / 2;
    return radius > 0 && isfinite(radius) ? radius : 1;
}

dio_status dio_camera_frame_bounds(dio_camera *camera, dio_bounds bounds, double aspect,
                                   const dio_framing_options *options) {
    dio_framing_options framing = dio_framing_defaults();
    DIO_TRY(dio_read_options(&framing, options, "options"));
    double radius = radius_of(bounds);
    dio_orbit_rig rig = {.yaw = framing.yaw, .pitch = framing.pitch, .distance = 1};
    dio_lens lens = {framing.fov, radius / 50, radius};
    DIO_TRY(dio_rig_frame(&rig, bounds, &lens, aspect, framing.margin));
    // The slack keeps rounding from clipping a corner.
    lens.near_plane = fmax(lens.near_plane / 2, rig.distance - 1.05 * radius);
    lens.far_plane = rig.distance + 1.05 * radius;
    return dio_camera_follow_rig(camera, &rig, &lens, aspect);
}
