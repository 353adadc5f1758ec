#include "studio/batch/warp.h"

#include "base/tasks.h"
#include "studio/batch/lens.h"
#include "studio/shot.h"

#include <string.h>

enum { PROBES = 64, MARGIN = 4, ROWS_PER_TASK = 16 };
static const double fineness = 1.5;    // makes up for the blur of resampling
static const double most_growth = 4;   // of each side
static const double widest_slope = 12; // 85 degrees from the axis

dio_shot_view dio_pinhole_for(const dio_shot_view *view, uint32_t most_side) {
    const dio_pixel_lens lens = dio_lens_of_view(view);
    dio_shot_view pinhole = *view;
    if (!lens.distortion) return pinhole;
    dio_dvec2 low = {0, 0}, high = {0, 0};
    for (int y = 0; y <= PROBES; y++) {
        for (int x = 0; x <= PROBES; x++) {
            dio_dvec2 p = dio_unproject_pixel(
                &lens, (dio_dvec2){1.0 * x * view->width / (int)PROBES, 1.0 * y * view->height / (int)PROBES});
            low = (dio_dvec2){fmax(fmin(low.x, p.x), -widest_slope), fmax(fmin(low.y, p.y), -widest_slope)};
            high = (dio_dvec2){fmin(fmax(high.x, p.x), widest_slope), fmin(fmax(high.y, p.y), widest_slope)};
        }
    }
    const double room = fmin(most_growth * DIO_MAX(view->width, view->height), most_side - 2 * MARGIN - 1);
    const dio_dvec2 span = {high.x - low.x, high.y - low.y};
    const dio_dvec2 focal = {fmin(lens.focal.x * fineness, room / span.x),
                             fmin(lens.focal.y * fineness, room / span.y)};
    dio_set_intrinsics(&pinhole, (uint32_t)ceil(span.x * focal.x) + 2 * MARGIN,
                       (uint32_t)ceil(span.y * focal.y) + 2 * MARGIN, focal,
                       (dio_dvec2){(int)MARGIN - low.x * focal.x, (int)MARGIN - low.y * focal.y});
    memset(pinhole.distortion, 0, sizeof pinhole.distortion);
    return pinhole;
}

typedef struct warp {
    dio_pixel_lens from, to;
    const dio_pixels *picture;
    uint32_t width;
    void *out;
} warp;

static double channel_at(const dio_pixels *picture, size_t pixel, size_t channel) {
    if (picture->type == DIO_PIXEL_FLOAT32) return ((const float *)picture->data)[4 * pixel + channel];
    return ((const uint8_t *)picture->data)[4 * pixel + channel];
}

// Bilinear, with colours weighted by their alpha. Outside the picture the nearest pixel holds.
static void sample(const dio_pixels *picture, dio_dvec2 at, double out[4]) {
    const double x = fmin(fmax(at.x - 0.5, 0), picture->width - 1.001),
                 y = fmin(fmax(at.y - 0.5, 0), picture->height - 1.001);
    for (size_t corner = 0; corner < 4; corner++) {
        const size_t column = (size_t)x + corner % 2, row = (size_t)y + corner / 2,
                     pixel = row * picture->width + column;
        const double weight =
            (1 - fabs(x - (double)column)) * (1 - fabs(y - (double)row)) * channel_at(picture, pixel, 3);
        for (size_t channel = 0; channel < 3; channel++) out[channel] += weight * channel_at(picture, pixel, channel);
        out[3] += weight;
    }
    for (size_t channel = 0; channel < 3 && out[3] > 0; channel++) out[channel] /= out[3];
}

static void warp_rows(size_t begin, size_t end, void *context) {
    const warp *job = context;
    for (size_t row = begin; row < end; row++) {
        for (size_t column = 0; column < job->width; column++) {
            const dio_dvec2 p = dio_unproject_pixel(&job->to, (dio_dvec2){(double)column + 0.5, (double)row + 0.5});
            double color[4] = {0};
            if (!isnan(p.x)) sample(job->picture, dio_project(&job->from, (dio_dvec3){p.x, p.y, 1}), color);
            for (size_t channel = 0, at = 4 * (row * job->width + column); channel < 4; channel++) {
                if (job->picture->type == DIO_PIXEL_FLOAT32) {
                    ((float *)job->out)[at + channel] = (float)color[channel];
                } else {
                    ((uint8_t *)job->out)[at + channel] = (uint8_t)lround(color[channel]);
                }
            }
        }
    }
}

void dio_warp_to_lens(const dio_shot_view *pinhole, const dio_pixels *picture, const dio_shot_view *view, void *out) {
    warp job = {dio_lens_of_view(pinhole), dio_lens_of_view(view), picture, view->width, out};
    if (job.to.distortion) {
        dio_parallel_for(view->height, ROWS_PER_TASK, warp_rows, &job);
    } else {
        memcpy(out, picture->data, (size_t)view->width * view->height * (picture->type == DIO_PIXEL_FLOAT32 ? 16 : 4));
    }
}
