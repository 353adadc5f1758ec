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

json_t *json_rows(affine matrix) {
    static const double last[4] = {0, 0, 0, 1};
    json_t *rows = must(json_array());
    for (int i = 0; i < 4; i++) {
        const double *row = i < 3 ? matrix.m[i] : last;
        json_array_append_new(rows, json_pack("[ffff]", row[0], row[1], row[2], row[3]));
    }
    return rows;
}
