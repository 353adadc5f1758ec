#include "studio/shot.h"

#include "base/error.h"
#include "base/options.h"
#include "studio/camera.h"

#include <stddef.h>

#define HUGE_NUMBER 1e30 // leaves room for arithmetic in float
enum { MOST_SAMPLES = 4096, MOST_BOUNCES = 256 };

DIO_DEFINE_DEFAULTS(dio_shot_view, dio_shot_view, distortion, .environment_intensity = DIO_AUTOMATIC,
                    .forward = {0, 0, -1}, .up = {0, 1, 0}, .fov = 45, .near_plane = DIO_AUTOMATIC,
                    .far_plane = DIO_AUTOMATIC, .pixel_aspect = 1, .exposure = DIO_AUTOMATIC,
                    .environment_rotation = DIO_AUTOMATIC, .ground_center.x = DIO_AUTOMATIC,
                    .ground_radius = DIO_AUTOMATIC, .animation = DIO_NO_INDEX);

DIO_DEFINE_DEFAULTS(dio_shot, dio_shot, point_size, .point_size = DIO_AUTOMATIC, .indirect_light = DIO_INDIRECT_RAYS,
                    .width = 1024, .height = 1024, .outputs = DIO_SHOT_COLOR, .background_hex = 0xFFFFFF,
                    .tone_map = DIO_TONE_MAP_AUTO, .encoding = DIO_ENCODING_AUTO, .exposure = DIO_AUTOMATIC,
                    .eye.x = DIO_AUTOMATIC, .target.x = DIO_AUTOMATIC, .up = {0, 1, 0}, .azimuth = 30 * (DIO_PI / 180),
                    .elevation = 25 * (DIO_PI / 180), .fov = 45, .near_plane = DIO_AUTOMATIC,
                    .far_plane = DIO_AUTOMATIC, .camera = DIO_NO_INDEX, .lights = true, .shadows = true,
                    .ambient_occlusion = true, .environment_intensity = 1, .bounces = 16, .focus = DIO_AUTOMATIC,
                    .scene = DIO_NO_INDEX, .variant = DIO_NO_INDEX, .animation = DIO_NO_INDEX);

// ---- Ranges ----

typedef struct range {
    const char *field;
    double value, min, max;
    bool may_be_automatic;
} range;
// clang-format off
#define WITHIN(owner, field, min, max) {#field, (double)(owner)->field, min, max, false}
#define AUTOMATIC_OR_WITHIN(owner, field, min, max) {#field, (owner)->field, min, max, true}
// clang-format on

static dio_status check_ranges(const range *ranges, size_t count) {
    for (const range *r = ranges; r < ranges + count; r++) {
        if ((r->value >= r->min && r->value <= r->max) || (r->may_be_automatic && isnan(r->value))) continue;
        return dio_fail(DIO_ARGUMENT, r->field, "must be from %g to %g, not %g", r->min, r->max, r->value);
    }
    return DIO_OK;
}

static dio_status check_point(const char *field, dio_dvec3 point) {
    if (fabs(point.x) + fabs(point.y) + fabs(point.z) <= 3 * HUGE_NUMBER) return DIO_OK;
    return dio_fail(DIO_ARGUMENT, field, "must be three numbers of at most %g", HUGE_NUMBER);
}

static dio_status check_direction(const char *field, dio_dvec3 direction) {
    DIO_TRY(check_point(field, direction));
    return dio_dlength(direction) > 0 ? DIO_OK : dio_fail(DIO_ARGUMENT, field, "must not be 0,0,0");
}

static dio_status check_planes(double near_plane, double far_plane, bool is_orthographic) {
    if (near_plane >= far_plane) return dio_fail(DIO_ARGUMENT, "near_plane", "must be less than the far plane");
    if (near_plane <= 0 && !is_orthographic) {
        return dio_fail(DIO_ARGUMENT, "near_plane", "must be above 0, except in an orthographic view");
    }
    return DIO_OK;
}

// ---- Views ----

static dio_status check_distortion(const dio_shot_view *view) {
    for (size_t i = 0; i < DIO_COUNT_OF(view->distortion); i++) {
        if (fabs(view->distortion[i]) <= (view->ortho_height > 0 ? 0 : HUGE_NUMBER)) continue;
        return dio_fail(DIO_ARGUMENT, "distortion", "must be finite, and 0 in an orthographic view");
    }
    return DIO_OK;
}

dio_status dio_read_shot_view(const dio_shot_view *given, const dio_shot *shot, dio_shot_view *out) {
    dio_shot_view view = dio_shot_view_defaults();
    DIO_TRY(dio_read_options(&view, given, "view"));
    const range ranges[] = {
        WITHIN(&view, fov, 1e-9, 180 - 1e-9),
        WITHIN(&view, ortho_height, 0, HUGE_NUMBER),
        AUTOMATIC_OR_WITHIN(&view, near_plane, -HUGE_NUMBER, HUGE_NUMBER),
        AUTOMATIC_OR_WITHIN(&view, far_plane, 1 / HUGE_NUMBER, HUGE_NUMBER),
        WITHIN(&view, pixel_aspect, 1 / HUGE_NUMBER, HUGE_NUMBER),
        WITHIN(&view, shift_x, -HUGE_NUMBER, HUGE_NUMBER),
        WITHIN(&view, shift_y, -HUGE_NUMBER, HUGE_NUMBER),
        WITHIN(&view, time, 0, HUGE_NUMBER),
        AUTOMATIC_OR_WITHIN(&view, exposure, 0, HUGE_NUMBER),
        AUTOMATIC_OR_WITHIN(&view, environment_rotation, -HUGE_NUMBER, HUGE_NUMBER),
        AUTOMATIC_OR_WITHIN(&view, ground_radius, 0, HUGE_NUMBER),
        AUTOMATIC_OR_WITHIN(&view, environment_intensity, 0, HUGE_NUMBER),
    };
    DIO_TRY(check_ranges(ranges, DIO_COUNT_OF(ranges)));
    DIO_TRY(check_point("eye", view.eye));
    if (!dio_is_automatic(view.ground_center)) DIO_TRY(check_point("ground_center", view.ground_center));
    DIO_TRY(check_direction("forward", view.forward));
    DIO_TRY(check_direction("up", view.up));
    DIO_TRY(check_planes(view.near_plane, view.far_plane, view.ortho_height > 0));
    DIO_TRY(check_distortion(&view));
    dio_face(&view, view.forward, view.up);
    if (!view.width) view.width = shot->width;
    if (!view.height) view.height = shot->height;
    if (isnan(view.exposure)) view.exposure = shot->exposure;
    if (isnan(view.environment_rotation)) view.environment_rotation = shot->environment_rotation;
    if (view.animation == DIO_NO_INDEX) view.animation = shot->animation;
    *out = view;
    return DIO_OK;
}

dio_status dio_shot_view_orbit(dio_shot_view *view, dio_dvec3 target, double azimuth, double elevation,
                               double distance) {
    DIO_REQUIRE(view);
    dio_shot_view placed = dio_shot_view_defaults();
    const range ranges[] = {{"azimuth", azimuth, -HUGE_NUMBER, HUGE_NUMBER, false},
                            {"elevation", elevation, -DIO_PI / 2, DIO_PI / 2, false},
                            {"distance", distance, 0, HUGE_NUMBER, false}};
    DIO_TRY(dio_read_options(&placed, view, "view"));
    DIO_TRY(check_ranges(ranges, DIO_COUNT_OF(ranges)));
    DIO_TRY(check_point("target", target));
    DIO_TRY(check_direction("up", placed.up));
    const dio_basis axes = dio_orbit_axes(dio_dnormalize(placed.up), azimuth, elevation);
    placed.eye = dio_along(target, axes.forward, -distance);
    placed.forward = axes.forward;
    placed.up = axes.up;
    return dio_write_result(view, &placed, "view");
}

const dio_shot_view *dio_listed_view(const dio_shot *shot, size_t index) {
    size_t stride = shot->view_stride ? shot->view_stride : shot->views->struct_size;
    return (const dio_shot_view *)((const char *)shot->views + index * stride);
}

// ---- Shots ----

static dio_status check_numbers(const dio_shot *shot) {
    const range ranges[] = {
        WITHIN(shot, width, 1, UINT32_MAX),
        WITHIN(shot, height, 1, UINT32_MAX),
        WITHIN(shot, outputs, 1, (1 << DIO_SHOT_OUTPUT_COUNT) - 1),
        WITHIN(shot, method, DIO_METHOD_FORWARD, DIO_METHOD_TRACE),
        WITHIN(shot, samples, 0, MOST_SAMPLES),
        WITHIN(shot, background, DIO_BACKGROUND_TRANSPARENT, DIO_BACKGROUND_COLOR),
        WITHIN(shot, background_hex, 0, 0xFFFFFF),
        WITHIN(shot, tone_map, DIO_TONE_MAP_AUTO, DIO_TONE_MAP_AGX),
        WITHIN(shot, encoding, DIO_ENCODING_AUTO, DIO_ENCODING_GAMMA_2_2),
        AUTOMATIC_OR_WITHIN(shot, exposure, 0, HUGE_NUMBER),
        WITHIN(shot, bloom, 0, 1),
        WITHIN(shot, indirect_light, DIO_INDIRECT_NONE, DIO_INDIRECT_RAYS),
        WITHIN(shot, azimuth, -HUGE_NUMBER, HUGE_NUMBER),
        WITHIN(shot, elevation, -DIO_PI / 2, DIO_PI / 2),
        WITHIN(shot, fov, 0.001, 179.9),
        WITHIN(shot, ortho_height, 0, HUGE_NUMBER),
        AUTOMATIC_OR_WITHIN(shot, near_plane, -HUGE_NUMBER, HUGE_NUMBER),
        AUTOMATIC_OR_WITHIN(shot, far_plane, 1 / HUGE_NUMBER, HUGE_NUMBER),
        WITHIN(shot, environment_intensity, 0, HUGE_NUMBER),
        WITHIN(shot, environment_rotation, -HUGE_NUMBER, HUGE_NUMBER),
        WITHIN(shot, bounces, 0, MOST_BOUNCES),
        WITHIN(shot, indirect_limit, 0, HUGE_NUMBER),
        WITHIN(shot, aperture, 0, HUGE_NUMBER),
        AUTOMATIC_OR_WITHIN(shot, focus, 0, HUGE_NUMBER),
        WITHIN(shot, time, 0, HUGE_NUMBER),
        AUTOMATIC_OR_WITHIN(shot, point_size, 1 / HUGE_NUMBER, HUGE_NUMBER),
        WITHIN(shot, view_count, 0, UINT32_MAX),
    };
    return check_ranges(ranges, DIO_COUNT_OF(ranges));
}

static dio_status check_camera(const dio_shot *shot) {
    if (!dio_is_automatic(shot->eye)) DIO_TRY(check_point("eye", shot->eye));
    if (!dio_is_automatic(shot->target)) DIO_TRY(check_point("target", shot->target));
    if (dio_dlength(dio_dsub(shot->target, shot->eye)) == 0) {
        return dio_fail(DIO_ARGUMENT, "target", "must differ from the eye");
    }
    DIO_TRY(check_direction("up", shot->up));
    return check_planes(shot->near_plane, shot->far_plane, shot->ortho_height > 0);
}

dio_status dio_read_shot(const dio_shot *given, dio_shot *out) {
    dio_shot shot = dio_shot_defaults();
    DIO_TRY(dio_read_options(&shot, given, "shot"));
    DIO_TRY(check_numbers(&shot));
    DIO_TRY(check_camera(&shot));
    if (shot.view_count) DIO_REQUIRE(shot.views);
    if (shot.view_count && shot.view_stride && shot.view_stride < shot.views->struct_size) {
        return dio_fail(DIO_ARGUMENT, "view_stride", "is less than the size of a view");
    }
    if (shot.turntable && (!shot.frame_count || shot.camera != DIO_NO_INDEX || shot.view_count)) {
        return dio_fail(DIO_ARGUMENT, "turntable", "needs a frame_count, and neither a camera nor views");
    }
    if (shot.real_time && (shot.method == DIO_METHOD_TRACE || shot.samples > 1)) {
        return dio_fail(DIO_ARGUMENT, "real_time",
                        "draws one sample with a rasteriser, so it cannot trace or take more");
    }
    shot.up = dio_dnormalize(shot.up);
    *out = shot;
    return DIO_OK;
}
