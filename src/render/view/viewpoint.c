#include "render/view/viewpoint.h"

#include "base/error.h"
#include "base/vector.h"
#include "render/core/matrices.h"

#include <diorama/camera.h>
#include <diorama/transform.h>

// Keeps what rounding the eye left of the translation, so the picture is exactly that of the caller's matrix.
static dio_mat4 view_from_eye(dio_mat4 view, dio_vec3 eye) {
    for (size_t row = 0; row < 3; row++) {
        const float *m = &view.m[row];
        view.m[12 + row] = (float)((double)m[0] * eye.x + (double)m[4] * eye.y + (double)m[8] * eye.z + m[12]);
    }
    return view;
}

// The frustum is a pixel wider on each side, for jitter and for the width of points and lines.
static dio_status find_frustum(dio_viewpoint *view, uint32_t width, uint32_t height) {
    dio_mat4 wider = view->view_projection;
    for (size_t column = 0; column < 4; column++) {
        wider.m[column * 4] *= (float)width / ((float)width + 2);
        wider.m[column * 4 + 1] *= (float)height / ((float)height + 2);
    }
    return dio_frustum_from_matrix(&wider, view->is_reversed ? DIO_DEPTH_REVERSED : DIO_DEPTH_ZERO_TO_ONE,
                                   &view->frustum);
}

static dio_status derive(const dio_camera *camera, dio_viewpoint *out) {
    dio_mat4 placement, projection = camera->projection;
    DIO_TRY(dio_invert_affine(&camera->view, &placement));

    if (camera->depth_range == DIO_DEPTH_MINUS_ONE_TO_ONE) {
        DIO_TRY(dio_convert_projection(&projection, camera->depth_range, DIO_DEPTH_ZERO_TO_ONE, &projection));
    }
    dio_vec3 eye = dio_column3(&placement, 3);
    dio_mat4 view = view_from_eye(camera->view, eye);
    const float *p = projection.m;
    *out = (dio_viewpoint){
        .eye = {camera->origin.x + eye.x, camera->origin.y + eye.y, camera->origin.z + eye.z},
        .is_orthographic = p[3] == 0 && p[7] == 0 && p[11] == 0,
        .is_reversed = camera->depth_range == DIO_DEPTH_REVERSED,
        .is_mirrored = (dio_handedness(&view) < 0) != ((double)p[0] * p[5] < (double)p[1] * p[4]),
    };
    DIO_TRY(dio_multiply_matrices(&projection, &view, &out->view_projection));
    DIO_TRY(dio_invert_matrix(&out->view_projection, &out->inverse));
    dio_vec3 deeper = dio_normalize3(dio_clip_gradient(out, out->is_orthographic ? 2 : 3));
    out->forward = dio_scale3(deeper, out->is_orthographic && out->is_reversed ? -1 : 1);
    return DIO_OK;
}

dio_status dio_viewpoint_of(const dio_camera *camera, const char *path, uint32_t width, uint32_t height,
                            dio_viewpoint *out) {
    dio_mute_errors();
    dio_status status = derive(camera, out);
    if (!status) status = find_frustum(out, width, height);
    dio_unmute_errors();
    if (status == DIO_OK) return DIO_OK;
    return dio_fail(DIO_RENDER_VALUE, DIO_PATH("%s.camera", path), "its view and projection must be invertible: %s",
                    dio_last_error()->message);
}

float dio_pixel_size(const dio_viewpoint *view, uint32_t height) {
    float depth_scale = view->is_orthographic ? 1 : dio_length3(dio_clip_gradient(view, 3));
    return 2 * depth_scale / dio_length3(dio_clip_gradient(view, 1)) / (float)height;
}

// A golden-ratio lattice, centred: Schretter, Kobbelt and Dehaye, "Golden Ratio Sequences for Low-Discrepancy
// Sampling", Journal of Graphics Tools 2012.
dio_vec2 dio_sample_jitter(uint32_t index, uint32_t count) {
    double from_middle = index - (count - 1) / 2.0, turns = from_middle * 0.6180339887498949;
    return (dio_vec2){(float)(from_middle / count), (float)(turns - round(turns))};
}

// The R2 sequence: Roberts, "The Unreasonable Effectiveness of Quasirandom Sequences", 2018.
dio_vec2 dio_temporal_jitter(uint32_t frame) {
    double x = frame * 0.7548776662466927, y = frame * 0.5698402909980532;
    return (dio_vec2){(float)(x - round(x)), (float)(y - round(y))};
}

dio_viewpoint dio_shift_viewpoint(const dio_viewpoint *view, dio_vec2 jitter, uint32_t width, uint32_t height) {
    double shift[2] = {(double)jitter.x * 2 / width, (double)jitter.y * 2 / height};
    dio_viewpoint shifted = *view;
    for (size_t column = 0; column < 4; column++) {
        float *m = &shifted.view_projection.m[column * 4];
        for (size_t axis = 0; axis < 2; axis++) m[axis] += (float)(shift[axis] * m[3]);
    }
    for (size_t row = 0; row < 4; row++) {
        float *m = &shifted.inverse.m[row];
        m[12] -= (float)(shift[0] * m[0] + shift[1] * m[4]);
    }
    return shifted;
}

dio_vec3 dio_unproject(const dio_viewpoint *view, dio_vec3 clip) {
    const float *m = view->inverse.m;
    return dio_scale3(dio_apply_affine(&view->inverse, clip),
                      1 / (m[3] * clip.x + m[7] * clip.y + m[11] * clip.z + m[15]));
}

float dio_far_distance(const dio_viewpoint *view) {
    float distance = dio_dot3(view->forward, dio_unproject(view, (dio_vec3){0, 0, view->is_reversed ? 0 : 1}));
    // With no far plane the division is by zero, or by what rounding leaves of it, which may have either sign.
    return (distance > 0 || view->is_orthographic) && fabsf(distance) < 1e30F ? fabsf(distance) : 1e30F;
}

void dio_view_rays(const dio_viewpoint *view, dio_vec4 rays[3]) {
    dio_vec3 columns[3] = {{0, 0, 0}, {0, 0, 0}, view->forward};
    if (!view->is_orthographic) {
        // The inverse of the matrix whose rows give clip x, y and w, by Cramer's rule.
        dio_vec3 rows[3] = {dio_clip_gradient(view, 0), dio_clip_gradient(view, 1), dio_clip_gradient(view, 3)};
        float determinant = dio_dot3(rows[0], dio_cross3(rows[1], rows[2]));
        for (size_t i = 0; i < 3; i++) {
            columns[i] = dio_scale3(dio_cross3(rows[(i + 1) % 3], rows[(i + 2) % 3]), 1 / determinant);
        }
    }
    for (size_t i = 0; i < 3; i++) rays[i] = (dio_vec4){columns[i].x, columns[i].y, columns[i].z, 0};
}

dio_vec2 dio_depth_span(const dio_viewpoint *view, dio_bounds bounds) {
    dio_vec3 axis = view->forward;
    dio_vec3 half = dio_scale3(dio_sub3(bounds.max, bounds.min), 0.5F);
    float middle = dio_dot3(axis, dio_add3(bounds.min, half));
    float reach = dio_dot3((dio_vec3){fabsf(axis.x), fabsf(axis.y), fabsf(axis.z)}, half);
    return (dio_vec2){middle - reach, middle + reach};
}

bool dio_sees_all_of(const dio_viewpoint *view, dio_bounds box) {
    for (size_t i = 0; i < DIO_COUNT_OF(view->frustum.planes); i++) {
        dio_vec4 plane = view->frustum.planes[i];
        dio_vec3 outermost = {plane.x < 0 ? box.max.x : box.min.x, plane.y < 0 ? box.max.y : box.min.y,
                              plane.z < 0 ? box.max.z : box.min.z};
        if (!(dio_dot3((dio_vec3){plane.x, plane.y, plane.z}, outermost) + plane.w >= 0)) return false;
    }
    return true;
}
