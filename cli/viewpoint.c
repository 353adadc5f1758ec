#include "viewpoint.h"

#include "failure.h"

#include <diorama/camera.h>

// With the eye inside the scene. Reversed depth would bear a nearer plane, but OpenGL gains nothing from reversal.
static const double least_near_to_far = 1e-5;

bool check_camera_flags(const settings *given) {
    if (length_of(given->up) == 0) return fail("--up must not be 0,0,0");
    if (was_given(given, "eye") && was_given(given, "target") && length_of(minus(given->target, given->eye)) == 0) {
        return fail("--eye and --target must differ");
    }
    if (was_given(given, "near") && given->near <= 0 && given->ortho == 0) {
        return fail("--near must be above 0, except with --ortho");
    }
    if (was_given(given, "near") && was_given(given, "far") && given->near >= given->far) {
        return fail("--near must be less than --far");
    }
    return true;
}

// ---- Direction ----

// A model's front is +Z, or -Y where Z is up.
static dio_dvec3 front_of(dio_dvec3 up) {
    dio_dvec3 front = fabs(up.z) < 0.9 ? (dio_dvec3){0, 0, 1} : (dio_dvec3){0, -up.z, 0};
    return unit(plus(front, up, -dot(front, up)));
}

basis orbit_axes(dio_dvec3 up, double azimuth, double elevation) {
    up = unit(up);
    dio_dvec3 level = rotated(front_of(up), up, azimuth);
    dio_dvec3 right = cross(up, level), forward = plus(times(level, -cos(elevation)), up, -sin(elevation));
    return (basis){right, cross(right, forward), forward};
}

void orbit_angles(dio_dvec3 up, dio_dvec3 forward, double *out_azimuth, double *out_elevation) {
    up = unit(up);
    double ahead = -dot(forward, front_of(up)), aside = -dot(forward, cross(up, front_of(up)));
    double level = hypot(ahead, aside);
    *out_azimuth = level > 1e-12 * length_of(forward) ? atan2(aside, ahead) : 0;
    *out_elevation = atan2(-dot(forward, up), level);
}

static void take_planes(const settings *given, viewpoint *view) {
    if (was_given(given, "near")) view->near = given->near;
    if (was_given(given, "far")) view->far = given->far;
}

viewpoint viewpoint_from_flags(const settings *given, sphere reach) {
    double azimuth = radians(given->azimuth), elevation = radians(given->elevation);
    if (was_given(given, "eye")) {
        dio_dvec3 target = was_given(given, "target") ? given->target : reach.center;
        orbit_angles(given->up, minus(target, given->eye), &azimuth, &elevation);
    }
    viewpoint view = {.eye = given->eye,
                      .axes = orbit_axes(given->up, azimuth, elevation),
                      .fov = given->fov,
                      .height = given->ortho,
                      .near = NAN,
                      .far = NAN};
    take_planes(given, &view);
    return view;
}

bool viewpoint_from_model(const settings *given, const subject *model, viewpoint *out) {
    dio_stage_camera camera = dio_stage_camera_defaults();
    if (!ok(dio_stage_get_camera(model->stage, 0, model->camera, &camera))) return false;
    dio_dvec3 forward = widen(camera.forward), up = widen(camera.up);
    *out = (viewpoint){.eye = camera.position,
                       .axes = {cross(forward, up), up, forward},
                       .fov = camera.fov,
                       .height = camera.height,
                       .near = camera.near_plane,
                       .far = isfinite(camera.far_plane) ? camera.far_plane : NAN};
    take_planes(given, out);
    return true;
}

// ---- Framing. Lengths are the outline's. ----

// How far the outline reaches past a plane through the origin that leans out by `slope`, on each side of one axis.
typedef struct overhang {
    double low, high;
    double depth_sum; // of the two slices that reach furthest
} overhang;

static overhang find_overhang(const outline *shape, int axis, double slope) {
    overhang most = {-INFINITY, -INFINITY, 0};
    double low_depth = 0, high_depth = 0;
    for (int i = 0; i < OUTLINE_SLICES; i++) {
        double depth = outline_depth(i);
        double low = -shape->slices[i].low[axis] - slope * depth, high = shape->slices[i].high[axis] - slope * depth;
        if (low > most.low) most.low = low, low_depth = depth;
        if (high > most.high) most.high = high, high_depth = depth;
    }
    most.depth_sum = low_depth + high_depth;
    return isfinite(most.low) ? most : (overhang){1, 1, 0};
}

// Where along one axis an eye at `eye_depth` sees equal margins. Newton's method finds the slope at which both sides
// touch; the overhang is convex in it, so a few steps are enough.
static double centered_place(const outline *shape, int axis, double eye_depth) {
    double slope = 0;
    overhang past = find_overhang(shape, axis, slope);
    for (int step = 0; step < 6; step++) {
        slope += (past.low + past.high + 2 * slope * eye_depth) / (past.depth_sum - 2 * eye_depth);
        past = find_overhang(shape, axis, slope);
    }
    return (past.high - past.low) / 2;
}

static double nearest_depth(const outline *shape) {
    int first = 0;
    while (first < OUTLINE_SLICES && shape->slices[first].low[0] > shape->slices[first].high[0]) first++;
    return outline_depth(first % OUTLINE_SLICES);
}

void viewpoint_frame(viewpoint *view, const outline *shape, double aspect, double fill, const dio_dvec3 *target) {
    const double radius = shape->reach.radius, slope = fill * tan(radians(view->fov) / 2);
    const double slopes[2] = {slope * aspect, slope};
    dio_dvec3 aim = times(minus(target ? *target : shape->reach.center, shape->reach.center), 1 / radius);
    double place[2] = {dot(aim, view->axes.right), dot(aim, view->axes.up)};
    double depth = view->height > 0 ? -2 : nearest_depth(shape) - 0.05;
    for (int axis = 0; axis < 2 && view->height == 0; axis++) {
        overhang past = find_overhang(shape, axis, slopes[axis]);
        double needed = target ? fmax(past.low + place[axis], past.high - place[axis]) : (past.low + past.high) / 2;
        depth = fmin(depth, -needed / slopes[axis]);
    }
    if (target) depth = fmin(depth, dot(aim, view->axes.forward) - 0.05);
    for (int axis = 0; axis < 2 && !target; axis++) {
        place[axis] = centered_place(shape, axis, view->height > 0 ? -1e9 : depth);
    }
    view->eye = plus(shape->reach.center, view->axes.right, place[0] * radius);
    view->eye = plus(plus(view->eye, view->axes.up, place[1] * radius), view->axes.forward, depth * radius);
}

double viewpoint_offset(const viewpoint *view, double aspect, dio_dvec3 point) {
    dio_dvec3 ray = minus(point, view->eye);
    double half_height =
        view->height > 0 ? view->height / 2 : dot(ray, view->axes.forward) * tan(radians(view->fov) / 2);
    double offset = fmax(fabs(dot(ray, view->axes.right)) / aspect, fabs(dot(ray, view->axes.up)));
    return half_height > 0 ? offset / half_height : INFINITY;
}

// ---- Matrices ----

static void fit_planes(const viewpoint *view, sphere reach, double *near, double *far) {
    double middle = dot(minus(reach.center, view->eye), view->axes.forward);
    double slack = reach.radius * 1.01 + fabs(middle) * 1e-4;
    *near = view->near;
    *far = isnan(view->far) ? fmax(middle + slack, fmax(2 * *near, reach.radius)) : view->far;
    if (isnan(*near)) *near = fmax(fmin(middle - slack, *far / 2), view->height > 0 ? 0 : *far * least_near_to_far);
}

static dio_mat4 view_matrix(basis axes) {
    dio_vec3 r = narrow(axes.right), u = narrow(axes.up), f = narrow(axes.forward);
    return (dio_mat4){{r.x, u.x, -f.x, 0, r.y, u.y, -f.y, 0, r.z, u.z, -f.z, 0, 0, 0, 0, 1}};
}

static bool project(const viewpoint *view, double near, double far, double aspect, dio_mat4 *out) {
    if (view->height == 0)
        return ok(dio_perspective_in_range(&(dio_lens){view->fov, near, far}, aspect, DIO_DEPTH_REVERSED, out));
    // The library's box starts at the eye or beyond it, so the box is made there and then slid into place.
    double top = view->height / 2;
    dio_view_box box = {-top * aspect, top * aspect, -top, top, 0, far - near};
    if (!ok(dio_orthographic_in_range(&box, DIO_DEPTH_REVERSED, out))) return false;
    out->m[14] += (float)(out->m[10] * near);
    return true;
}

bool viewpoint_to_camera(const viewpoint *view, sphere reach, double aspect, dio_camera *out) {
    double near, far;
    fit_planes(view, reach, &near, &far);
    *out = dio_camera_defaults();
    out->origin = view->eye;
    out->view = view_matrix(view->axes);
    out->depth_range = DIO_DEPTH_REVERSED;
    if (!project(view, near, far, aspect / (1 + view->squeeze), &out->projection)) return false;
    float *m = out->projection.m;
    for (int axis = 0; axis < 2; axis++) {
        m[8 + axis] += (float)view->shift[axis] * m[11];
        m[12 + axis] += (float)view->shift[axis] * m[15];
    }
    return true;
}
