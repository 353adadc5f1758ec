// Cameras as plain state that the caller owns: an orbit rig, a lens, a pose and their matrices. Layer: scene.
//
// A number that is out of its range or not finite, and a result too large for float, is DIO_CAMERA_VALUE. An output may
// overlap an input. The structs without a size are frozen.
#ifndef DIORAMA_CAMERA_H
#define DIORAMA_CAMERA_H

#include <diorama/types.h>

// A camera that circles the pivot target + pan.
typedef struct dio_orbit_rig {
    dio_vec3 target; // what the application follows
    dio_vec3 pan;    // the user's offset from it, in world space
    double yaw;      // about +Y, never wrapped; 0 is on the pivot's +Z side
    double pitch;    // strictly between -pi/2 and pi/2; positive is above the pivot
    double distance; // above 0
} dio_orbit_rig;

// clang-format off
#define DIO_ORBIT_RIG_DEFAULT {{0, 0, 0}, {0, 0, 0}, 0, 0, 1}
// clang-format on

typedef struct dio_lens {
    double fov;                   // vertical, in degrees, strictly between 0 and 180
    double near_plane, far_plane; // 0 < near < far
} dio_lens;

// What an orthographic camera sees, in view space: left < right, bottom < top and 0 <= near < far.
typedef struct dio_view_box {
    double left, right, bottom, top, near_plane, far_plane;
} dio_view_box;

// In world space. The quaternion may have any length but zero.
typedef struct dio_pose {
    dio_vec3 position;
    dio_quat quaternion;
} dio_pose;

typedef struct dio_camera_matrices {
    dio_mat4 view, view_projection;
} dio_camera_matrices;

typedef struct dio_rig_limits {
    size_t struct_size;
    double min_pitch, max_pitch;       // 1e-4 short of the poles
    double min_distance, max_distance; // 1e-4 and infinity
} dio_rig_limits;
DIO_DEFAULTS(dio_rig_limits, dio_rig_limits);

typedef struct dio_zoom_limits {
    size_t struct_size;
    double min_fov, max_fov; // 1e-4 and 180 - 1e-4 degrees
} dio_zoom_limits;
DIO_DEFAULTS(dio_zoom_limits, dio_zoom_limits);

// ---- Steering ----

// Adds the angles, and clamps the pitch.
DIO_API dio_status dio_orbit(dio_orbit_rig *rig, double delta_yaw, double delta_pitch, const dio_rig_limits *limits);

// Moves the pivot along the rig's own right and up axes, in world units.
DIO_API dio_status dio_pan(dio_orbit_rig *rig, double right, double up);

// Multiplies the distance by a positive factor, and clamps it.
DIO_API dio_status dio_dolly(dio_orbit_rig *rig, double factor, const dio_rig_limits *limits);

// Divides tan(fov / 2) by a positive factor, and clamps the angle.
DIO_API dio_status dio_zoom(dio_lens *lens, double factor, const dio_zoom_limits *limits);

// Moves `current` the fraction 1 - exp(-dt / time_constant) of the way to `goal`, the distance logarithmically. Times
// are in seconds, and a time constant of 0 snaps. Rigs that overlap are DIO_CAMERA_ALIAS.
DIO_API dio_status dio_smooth_rig(dio_orbit_rig *current, const dio_orbit_rig *goal, double dt, double time_constant);

// Keeps the rig's angles, centres it on the box, and sets the least distance at which the whole box is in the picture
// and beyond the near plane. `margin` is 1 for a tight fit, and 1.1 for a picture a tenth wider and taller than that.
DIO_API dio_status dio_rig_frame(dio_orbit_rig *rig, dio_bounds bounds, const dio_lens *lens, double aspect,
                                 double margin);

// The world size of one pixel at `distance`, for a picture `height_pixels` high.
DIO_API dio_status dio_world_per_pixel(double distance, const dio_lens *lens, double height_pixels, double *out);

// ---- Views ----

// Where the rig's camera is, turned so that its -Z points at the pivot.
DIO_API dio_status dio_rig_pose(const dio_orbit_rig *rig, dio_pose *out);

// The view matrix of a pose, and its product with any finite projection.
DIO_API dio_status dio_view_matrices(const dio_pose *pose, const dio_mat4 *projection, dio_camera_matrices *out);

// The view matrix of a camera at `eye` that faces `target`, a different point. If `up` is zero or along the line of
// sight, +Y stands in for it; looking straight up or down, +X is to the right.
DIO_API dio_status dio_look_at(dio_vec3 eye, dio_vec3 target, dio_vec3 up, dio_mat4 *out);

// ---- Projections ----

// Clip depth is 0 at the near plane and 1 at the far one. `aspect` is width / height.
DIO_API dio_status dio_perspective(const dio_lens *lens, double aspect, dio_mat4 *out);
DIO_API dio_status dio_orthographic(const dio_view_box *box, dio_mat4 *out);

// The same for any depth range. Here alone, a lens's far plane may be INFINITY.
DIO_API dio_status dio_perspective_in_range(const dio_lens *lens, double aspect, dio_depth_range range, dio_mat4 *out);
DIO_API dio_status dio_orthographic_in_range(const dio_view_box *box, dio_depth_range range, dio_mat4 *out);

// Changes the depth range of a projection, or of projection * view: an OpenGL one, say, to DIO_DEPTH_ZERO_TO_ONE.
DIO_API dio_status dio_convert_projection(const dio_mat4 *projection, dio_depth_range from, dio_depth_range to,
                                          dio_mat4 *out);

#endif
