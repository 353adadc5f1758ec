#include "dataset/pinhole.h"

#include "options/settings.h"

intrinsics intrinsics_of(const dio_shot_view *view) {
    const double half_width = view->width / 2.0, half_height = view->height / 2.0;
    const double fy = half_height / tan(view->fov * RADIANS_A_DEGREE / 2);
    return (intrinsics){fy * view->pixel_aspect, fy, half_width * (1 + view->shift_x),
                        half_height * (1 - view->shift_y)};
}

affine camera_to_world(const dio_shot_view *view) {
    const dio_dvec3 y = view->up, z = {-view->forward.x, -view->forward.y, -view->forward.z}, eye = view->eye;
    const dio_dvec3 x = {y.y * z.z - y.z * z.y, y.z * z.x - y.x * z.z, y.x * z.y - y.y * z.x};
    return (affine){{{x.x, y.x, z.x, eye.x}, {x.y, y.y, z.y, eye.y}, {x.z, y.z, z.z, eye.z}}};
}

affine world_to_camera(const dio_shot_view *view) {
    const affine pose = camera_to_world(view);
    affine inverse = {0};
    for (int row = 0; row < 3; row++) {
        for (int i = 0; i < 3; i++) {
            inverse.m[row][i] = pose.m[i][row];
            inverse.m[row][3] -= pose.m[i][row] * pose.m[i][3];
        }
    }
    return inverse;
}

affine to_opencv(affine to_camera) {
    for (int i = 0; i < 4; i++) {
        to_camera.m[1][i] = -to_camera.m[1][i];
        to_camera.m[2][i] = -to_camera.m[2][i];
    }
    return to_camera;
}

static double apply_row(const double row[4], dio_dvec3 point) {
    return row[0] * point.x + row[1] * point.y + row[2] * point.z + row[3];
}

dio_dvec3 transform_point(const affine *matrix, dio_dvec3 point) {
    return (dio_dvec3){apply_row(matrix->m[0], point), apply_row(matrix->m[1], point), apply_row(matrix->m[2], point)};
}

affine affine_of_columns(const double columns[16]) {
    affine matrix;
    for (int i = 0; i < 12; i++) matrix.m[i / 4][i % 4] = columns[4 * (i % 4) + i / 4];
    return matrix;
}

json_t *json_rows(affine matrix) {
    return must(json_pack("[ooo[ffff]]", json_numbers(matrix.m[0], 4), json_numbers(matrix.m[1], 4),
                          json_numbers(matrix.m[2], 4), 0.0, 0.0, 0.0, 1.0));
}

json_t *json_numbers(const double *numbers, size_t count) {
    json_t *list = must(json_array());
    for (size_t i = 0; i < count; i++) json_array_append_new(list, json_real(numbers[i]));
    return list;
}

json_t *json_box(const int32_t box[4]) {
    return must(json_pack("[iiii]", box[0], box[1], box[2], box[3]));
}
