#include "studio/batch/lens.h"

#include "studio/shot.h"

enum { MOST_STEPS = 20 };
static const double tolerance = 0.01; // in pixels

static double radial_scale(const double *k, double r2) {
    return (1 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) / (1 + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));
}

// The last of a series of radii, 3% apart and up to 89 degrees, to which the distorted radius has only grown.
static double find_widest_slope(const double *k) {
    double slope = 0.01;
    for (double last = 0; slope < 60;) {
        double next = slope * 1.03, distorted = next * radial_scale(k, next * next);
        if (!(distorted > last)) break;
        slope = next, last = distorted;
    }
    return slope;
}

dio_pixel_lens dio_lens_of_view(const dio_shot_view *view) {
    double height = view->ortho_height > 0 ? view->ortho_height : 2 * dio_view_slope(view);
    double focal = view->height / height;
    const double *distortion = dio_is_distorted(view) ? view->distortion : NULL;
    return (dio_pixel_lens){{focal * view->pixel_aspect, focal},
                            {view->width * (1 + view->shift_x) / 2, view->height * (1 - view->shift_y) / 2},
                            distortion,
                            distortion ? find_widest_slope(distortion) : INFINITY,
                            view->ortho_height > 0};
}

void dio_set_intrinsics(dio_shot_view *view, uint32_t width, uint32_t height, dio_dvec2 focal, dio_dvec2 center) {
    view->width = width;
    view->height = height;
    view->ortho_height = 0;
    view->fov = 2 * atan(height / (2 * focal.y)) * (180 / DIO_PI);
    view->pixel_aspect = focal.x / focal.y;
    view->shift_x = 2 * center.x / width - 1;
    view->shift_y = 1 - 2 * center.y / height;
}

// After Brown, "Close-Range Camera Calibration", 1971.
static dio_dvec2 distort(const double *k, dio_dvec2 p) {
    double r2 = p.x * p.x + p.y * p.y, along = radial_scale(k, r2) + 2 * (k[3] * p.x + k[2] * p.y);
    return (dio_dvec2){p.x * along + (k[3] + k[8] + k[9] * r2) * r2, p.y * along + (k[2] + k[10] + k[11] * r2) * r2};
}

dio_dvec2 dio_project(const dio_pixel_lens *lens, dio_dvec3 point) {
    double depth = lens->is_orthographic ? 1 : point.z > 0 ? point.z : NAN;
    dio_dvec2 p = {point.x / depth, point.y / depth};
    if (lens->distortion)
        p = hypot(p.x, p.y) <= lens->widest_slope ? distort(lens->distortion, p) : (dio_dvec2){NAN, NAN};
    return (dio_dvec2){p.x * lens->focal.x + lens->center.x, p.y * lens->focal.y + lens->center.y};
}

// Newton's method, which steps back from beyond the radius at which the model folds over.
dio_dvec2 dio_unproject_pixel(const dio_pixel_lens *lens, dio_dvec2 pixel) {
    const double *k = lens->distortion, step = 1e-7;
    const dio_dvec2 seen = {(pixel.x - lens->center.x) / lens->focal.x, (pixel.y - lens->center.y) / lens->focal.y};
    if (!k) return seen;
    dio_dvec2 p = seen, good = {0, 0};
    for (int i = 0; i < MOST_STEPS; i++) {
        dio_dvec2 at = distort(k, p), miss = {seen.x - at.x, seen.y - at.y};
        dio_dvec2 by_x = distort(k, (dio_dvec2){p.x + step, p.y}), by_y = distort(k, (dio_dvec2){p.x, p.y + step});
        by_x = (dio_dvec2){(by_x.x - at.x) / step, (by_x.y - at.y) / step};
        by_y = (dio_dvec2){(by_y.x - at.x) / step, (by_y.y - at.y) / step};
        double area = by_x.x * by_y.y - by_x.y * by_y.x;
        if (!(area > 0 && hypot(p.x, p.y) <= lens->widest_slope)) {
            p = (dio_dvec2){(p.x + good.x) / 2, (p.y + good.y) / 2};
            continue;
        }
        good = p;
        p.x += (miss.x * by_y.y - miss.y * by_y.x) / area;
        p.y += (by_x.x * miss.y - by_x.y * miss.x) / area;
        if (fabs(miss.x * lens->focal.x) < tolerance && fabs(miss.y * lens->focal.y) < tolerance) return p;
    }
    return (dio_dvec2){NAN, NAN};
}
