#include "studio/outline.h"

#include "studio/shot.h"

enum { NEWTON_STEPS = 6 };
static const double clearance = 0.05; // that the eye keeps from the outline and from the target

void dio_outline_begin(dio_outline *outline, dio_ball reach) {
    outline->reach = reach;
    for (int i = 0; i < DIO_OUTLINE_SLICES; i++) {
        outline->slices[i] = (dio_outline_slice){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    }
}

void dio_outline_add(dio_outline *outline, const double point[3]) {
    double place = (point[2] + 1) * (DIO_OUTLINE_SLICES / 2.0);
    int index = place > 0 ? (place < DIO_OUTLINE_SLICES ? (int)place : DIO_OUTLINE_SLICES - 1) : 0;
    dio_outline_slice *slice = &outline->slices[index];
    for (int axis = 0; axis < 2; axis++) {
        if (point[axis] < slice->low[axis]) slice->low[axis] = point[axis];
        if (point[axis] > slice->high[axis]) slice->high[axis] = point[axis];
    }
}

// The depth of a slice's near side.
static double depth_of_slice(int slice) {
    return 2.0 * slice / DIO_OUTLINE_SLICES - 1;
}

// How far the outline reaches past a plane through the origin that leans out by `slope`, on each side of one axis.
typedef struct overhang {
    double low, high;
    double depth_sum; // of the two slices that reach furthest
} overhang;

static overhang find_overhang(const dio_outline *outline, int axis, double slope) {
    overhang most = {-INFINITY, -INFINITY, 0};
    double low_depth = 0, high_depth = 0;
    for (int i = 0; i < DIO_OUTLINE_SLICES; i++) {
        double depth = depth_of_slice(i);
        double low = -outline->slices[i].low[axis] - slope * depth;
        double high = outline->slices[i].high[axis] - slope * depth;
        if (low > most.low) most.low = low, low_depth = depth;
        if (high > most.high) most.high = high, high_depth = depth;
    }
    most.depth_sum = low_depth + high_depth;
    return isfinite(most.low) ? most : (overhang){1, 1, 0};
}

// Where along one axis an eye at `eye_depth` sees equal margins. Newton's method finds the slope at which both sides
// touch; the overhang is convex in it, so a few steps are enough.
static double centered_place(const dio_outline *outline, int axis, double eye_depth) {
    double slope = 0;
    overhang past = find_overhang(outline, axis, slope);
    for (int step = 0; step < NEWTON_STEPS; step++) {
        slope += (past.low + past.high + 2 * slope * eye_depth) / (past.depth_sum - 2 * eye_depth);
        past = find_overhang(outline, axis, slope);
    }
    return (past.high - past.low) / 2;
}

static double nearest_depth(const dio_outline *outline) {
    int first = 0;
    while (first < DIO_OUTLINE_SLICES && outline->slices[first].low[0] > outline->slices[first].high[0]) first++;
    return depth_of_slice(first % DIO_OUTLINE_SLICES);
}

void dio_outline_frame(const dio_outline *outline, double fill, dio_dvec3 target, dio_shot_view *view) {
    const dio_ball reach = outline->reach;
    const dio_basis axes = dio_view_axes(view);
    const bool has_target = !dio_is_automatic(target), is_orthographic = view->ortho_height > 0;
    const double slope = fill * dio_view_slope(view), slopes[2] = {slope * dio_view_aspect(view), slope};
    dio_dvec3 aim = dio_dscale(dio_dsub(has_target ? target : reach.center, reach.center), 1 / reach.radius);
    double place[2] = {dio_ddot(aim, axes.right), dio_ddot(aim, axes.up)};
    double depth = is_orthographic ? -2 : nearest_depth(outline) - clearance;
    for (int axis = 0; axis < 2 && !is_orthographic; axis++) {
        overhang past = find_overhang(outline, axis, slopes[axis]);
        double off_center = fmax(past.low + place[axis], past.high - place[axis]);
        depth = fmin(depth, -(has_target ? off_center : (past.low + past.high) / 2) / slopes[axis]);
    }
    if (has_target) depth = fmin(depth, dio_ddot(aim, axes.forward) - clearance);
    for (int axis = 0; axis < 2 && !has_target; axis++) {
        place[axis] = centered_place(outline, axis, is_orthographic ? -1e9 : depth);
    }
    view->eye = dio_along(reach.center, axes.right, place[0] * reach.radius);
    view->eye = dio_along(view->eye, axes.up, place[1] * reach.radius);
    view->eye = dio_along(view->eye, axes.forward, depth * reach.radius);
}
