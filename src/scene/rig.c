// The orbit rig, and zooming.
#include "base/options.h"
#include "base/precise.h"
#include "scene/camera_checks.h"
#include "scene/checks.h"

#include <diorama/bounds.h>

#define POLE (DIO_PI / 2)

DIO_DEFINE_DEFAULTS(dio_rig_limits, dio_rig_limits, max_distance, .min_pitch = -POLE + 1e-4, .max_pitch = POLE - 1e-4,
                    .min_distance = 1e-4, .max_distance = INFINITY);
DIO_DEFINE_DEFAULTS(dio_zoom_limits, dio_zoom_limits, max_fov, .min_fov = 1e-4, .max_fov = 180 - 1e-4);

// Paths are literals, so that a rig which passes costs no formatting.
typedef struct rig_paths {
    const char *whole, *target, *pan, *yaw, *pitch, *distance;
} rig_paths;
#define RIG_PATHS(name) \
    (&(const rig_paths){name, name ".target", name ".pan", name ".yaw", name ".pitch", name ".distance"})

static dio_status check_rig(const dio_orbit_rig *rig, const rig_paths *paths) {
    if (!rig) return dio_fail(DIO_ARGUMENT, paths->whole, "is NULL");
    DIO_TRY(dio_check_finite(DIO_CAMERA_VALUE, paths->target, &rig->target, 3));
    DIO_TRY(dio_check_finite(DIO_CAMERA_VALUE, paths->pan, &rig->pan, 3));
    DIO_TRY(dio_camera_finite(paths->yaw, rig->yaw));
    DIO_TRY(dio_camera_between(paths->pitch, rig->pitch, -POLE, POLE));
    return dio_camera_positive(paths->distance, rig->distance);
}

static dio_status store_rig(const dio_orbit_rig *staged, dio_orbit_rig *out) {
    DIO_TRY(check_rig(staged, RIG_PATHS("result")));
    *out = *staged;
    return DIO_OK;
}

static dio_status read_limits(const dio_rig_limits *given, dio_rig_limits *limits) {
    *limits = dio_rig_limits_defaults();
    DIO_TRY(dio_read_options(limits, given, "limits"));
    DIO_TRY(dio_camera_between("limits.min_pitch", limits->min_pitch, -POLE, POLE));
    DIO_TRY(dio_camera_between("limits.max_pitch", limits->max_pitch, -POLE, POLE));
    DIO_TRY(dio_camera_at_least("limits.max_pitch", limits->max_pitch, limits->min_pitch));
    DIO_TRY(dio_camera_positive("limits.min_distance", limits->min_distance));
    return dio_camera_at_least("limits.max_distance", limits->max_distance, limits->min_distance);
}

static double clamp(double value, double least, double most) {
    return fmin(fmax(value, least), most);
}

// Right, up and back.
static dio_axes axes_of(const dio_orbit_rig *rig) {
    double sy = sin(rig->yaw), cy = cos(rig->yaw), sp = sin(rig->pitch), cp = cos(rig->pitch);
    return (dio_axes){{{cy, 0, -sy}, {-sy * sp, cp, -cy * sp}, {cp * sy, sp, cp * cy}}};
}

dio_status dio_orbit(dio_orbit_rig *rig, double delta_yaw, double delta_pitch, const dio_rig_limits *limits) {
    dio_rig_limits range;
    DIO_TRY(read_limits(limits, &range));
    DIO_TRY(check_rig(rig, RIG_PATHS("rig")));
    DIO_TRY(dio_camera_finite("delta_yaw", delta_yaw));
    DIO_TRY(dio_camera_finite("delta_pitch", delta_pitch));
    dio_orbit_rig staged = *rig;
    staged.yaw += delta_yaw;
    staged.pitch = clamp(rig->pitch + delta_pitch, range.min_pitch, range.max_pitch);
    return store_rig(&staged, rig);
}

dio_status dio_pan(dio_orbit_rig *rig, double right, double up) {
    DIO_TRY(check_rig(rig, RIG_PATHS("rig")));
    DIO_TRY(dio_camera_finite("right", right));
    DIO_TRY(dio_camera_finite("up", up));
    dio_axes axes = axes_of(rig);
    dio_dvec3 step = dio_dadd(dio_dscale(axes.axis[0], right), dio_dscale(axes.axis[1], up));
    return dio_store_vector(DIO_CAMERA_VALUE, "rig.pan", dio_dadd(dio_widen3(rig->pan), step), &rig->pan);
}

dio_status dio_dolly(dio_orbit_rig *rig, double factor, const dio_rig_limits *limits) {
    dio_rig_limits range;
    DIO_TRY(read_limits(limits, &range));
    DIO_TRY(check_rig(rig, RIG_PATHS("rig")));
    DIO_TRY(dio_camera_positive("factor", factor));
    DIO_TRY(dio_camera_finite("result.distance", rig->distance * factor));
    rig->distance = clamp(rig->distance * factor, range.min_distance, range.max_distance);
    return DIO_OK;
}

dio_status dio_zoom(dio_lens *lens, double factor, const dio_zoom_limits *limits) {
    dio_zoom_limits range = dio_zoom_limits_defaults();
    DIO_TRY(dio_read_options(&range, limits, "limits"));
    DIO_TRY(dio_camera_between("limits.min_fov", range.min_fov, 0, 180));
    DIO_TRY(dio_camera_between("limits.max_fov", range.max_fov, 0, 180));
    DIO_TRY(dio_camera_at_least("limits.max_fov", range.max_fov, range.min_fov));
    DIO_TRY(dio_check_lens(lens, false));
    DIO_TRY(dio_camera_positive("factor", factor));
    lens->fov = clamp(atan(dio_lens_slope(lens) / factor) * 360 / DIO_PI, range.min_fov, range.max_fov);
    return DIO_OK;
}

// Clamped, so that rounding never carries a blend past either end.
static double blend(double from, double to, double fraction) {
    return clamp(from * (1 - fraction) + to * fraction, fmin(from, to), fmax(from, to));
}

static dio_vec3 blend3(dio_vec3 from, dio_vec3 to, double fraction) {
    return dio_narrow3(
        (dio_dvec3){blend(from.x, to.x, fraction), blend(from.y, to.y, fraction), blend(from.z, to.z, fraction)});
}

dio_status dio_smooth_rig(dio_orbit_rig *current, const dio_orbit_rig *goal, double dt, double time_constant) {
    DIO_REQUIRE(current);
    DIO_REQUIRE(goal);
    if (dio_extents_overlap((dio_extent){"", current, sizeof *current}, (dio_extent){"", goal, sizeof *goal})) {
        return dio_fail(DIO_CAMERA_ALIAS, "current", "shares memory with goal");
    }
    DIO_TRY(check_rig(current, RIG_PATHS("current")));
    DIO_TRY(check_rig(goal, RIG_PATHS("goal")));
    DIO_TRY(dio_camera_not_negative("dt", dt));
    DIO_TRY(dio_camera_not_negative("time_constant", time_constant));
    double fraction = time_constant == 0 ? 1 : -expm1(-dt / time_constant);
    if (fraction == 0) return DIO_OK;
    if (fraction == 1) return store_rig(goal, current);
    bool has_arrived = current->distance == goal->distance; // exp(log(x)) is not quite x
    dio_orbit_rig staged = {
        .target = blend3(current->target, goal->target, fraction),
        .pan = blend3(current->pan, goal->pan, fraction),
        .yaw = blend(current->yaw, goal->yaw, fraction),
        .pitch = blend(current->pitch, goal->pitch, fraction),
        .distance = has_arrived ? goal->distance : exp(blend(log(current->distance), log(goal->distance), fraction)),
    };
    return store_rig(&staged, current);
}

// The least distance from the box's centre at which each corner is inside the side planes and past the near one.
static double fitting_distance(const dio_axes *axes, dio_dvec3 half, dio_dvec3 slopes, double near_plane) {
    double distance = 0;
    for (unsigned i = 0; i < 8; i++) {
        dio_dvec3 corner = {i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z};
        double across = fabs(dio_ddot(corner, axes->axis[0])) / slopes.x;
        double upward = fabs(dio_ddot(corner, axes->axis[1])) / slopes.y;
        distance = fmax(distance, dio_ddot(corner, axes->axis[2]) + fmax(fmax(across, upward), near_plane));
    }
    return distance;
}

dio_status dio_rig_frame(dio_orbit_rig *rig, dio_bounds bounds, const dio_lens *lens, double aspect, double margin) {
    DIO_TRY(check_rig(rig, RIG_PATHS("rig")));
    if (dio_bounds_is_empty(bounds)) return dio_fail(DIO_CAMERA_VALUE, "bounds", "is empty: there is nothing to frame");
    DIO_TRY(dio_check_finite(DIO_CAMERA_VALUE, "bounds", &bounds, 6));
    DIO_TRY(dio_check_lens(lens, true));
    DIO_TRY(dio_camera_positive("aspect", aspect));
    DIO_TRY(dio_camera_positive("margin", margin));
    dio_dvec3 half = dio_dscale(dio_dsub(dio_widen3(bounds.max), dio_widen3(bounds.min)), 0.5);
    dio_axes axes = axes_of(rig);
    double slope = dio_lens_slope(lens) / margin;
    dio_orbit_rig staged = {
        .target = dio_narrow3(dio_dadd(dio_widen3(bounds.min), half)),
        .yaw = rig->yaw,
        .pitch = rig->pitch,
        .distance = fitting_distance(&axes, half, (dio_dvec3){slope * aspect, slope, 0}, lens->near_plane),
    };
    return store_rig(&staged, rig);
}

dio_status dio_rig_pose(const dio_orbit_rig *rig, dio_pose *out) {
    DIO_TRY(check_rig(rig, RIG_PATHS("rig")));
    DIO_REQUIRE(out);
    dio_dvec3 pivot = dio_dadd(dio_widen3(rig->target), dio_widen3(rig->pan));
    dio_dvec3 eye = dio_dadd(pivot, dio_dscale(axes_of(rig).axis[2], rig->distance));
    // About Y by the yaw, times about X by minus the pitch.
    double sy = sin(rig->yaw / 2), cy = cos(rig->yaw / 2), sx = -sin(rig->pitch / 2), cx = cos(rig->pitch / 2);
    dio_pose pose = {.quaternion = {(float)(cy * sx), (float)(sy * cx), (float)(-sy * sx), (float)(cy * cx)}};
    DIO_TRY(dio_store_vector(DIO_CAMERA_VALUE, "out.position", eye, &pose.position));
    *out = pose;
    return DIO_OK;
}
