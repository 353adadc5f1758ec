#include "dataset/bop.h"

#include "dataset/pinhole.h"

static const double millimetres_a_unit = 1000;

static json_t *json_rotation(const affine *matrix) {
    double numbers[9];
    for (int i = 0; i < 9; i++) numbers[i] = matrix->m[i / 3][i % 3];
    return json_numbers(numbers, 9);
}

static json_t *json_translation(const affine *matrix) {
    double numbers[3];
    for (int i = 0; i < 3; i++) numbers[i] = matrix->m[i][3] * millimetres_a_unit;
    return json_numbers(numbers, 3);
}

static char *write_by_picture(const dataset *all,
                              json_t *(*describe)(const dataset *all, const picture_record *picture)) {
    json_t *root = must(json_object());
    for (uint32_t i = 0; i < all->count; i++) {
        char key[16];
        snprintf(key, sizeof key, "%u", i);
        json_object_set_new(root, key, describe(all, &all->pictures[i]));
    }
    return json_into_line(root);
}

// ---- Cameras ----

// As in OpenCV, the first pixel's centre is (0, 0).
static json_t *describe_camera(const dataset *all, const picture_record *picture) {
    const intrinsics k = intrinsics_of(&picture->view);
    const affine pose = to_opencv(world_to_camera(&picture->view));
    const double matrix[9] = {k.fx, 0, k.cx - 0.5, 0, k.fy, k.cy - 0.5, 0, 0, 1};
    return json_pack("{so sf so so}", "cam_K", json_numbers(matrix, 9), "depth_scale",
                     millimetres_a_unit / all->depth_scale, "cam_R_w2c", json_rotation(&pose), "cam_t_w2c",
                     json_translation(&pose));
}

char *write_bop_cameras(const dataset *all) {
    return write_by_picture(all, describe_camera);
}

// ---- Poses ----

// Leaves the matrix a turn and a move. If it mirrors, the scale along x is negative.
static void take_scale(affine *matrix, double out[3]) {
    double (*m)[4] = matrix->m, determinant = 0;
    for (int i = 0; i < 3; i++)
        determinant += m[0][i] * (m[1][(i + 1) % 3] * m[2][(i + 2) % 3] - m[1][(i + 2) % 3] * m[2][(i + 1) % 3]);
    for (int column = 0; column < 3; column++) {
        out[column] =
            hypot(m[0][column], hypot(m[1][column], m[2][column])) * (column == 0 && determinant < 0 ? -1 : 1);
        for (int row = 0; row < 3; row++) m[row][column] /= out[column];
    }
}

static json_t *describe_poses(const dataset *all, const picture_record *picture) {
    json_t *list = must(json_array());
    for (size_t i = 0; i < all->scene->object_count; i++) {
        if (!all->scene->objects[i].class_name) continue;
        affine pose = to_opencv(affine_of_columns(picture->objects[i].object_to_camera));
        double scale[3];
        take_scale(&pose, scale);
        for (int axis = 0; axis < 3; axis++) scale[axis] *= millimetres_a_unit;
        json_array_append_new(list, json_pack("{si so so so}", "obj_id", (int)all->scene->objects[i].class_id,
                                              "cam_R_m2c", json_rotation(&pose), "cam_t_m2c", json_translation(&pose),
                                              "obj_scale", json_numbers(scale, 3)));
    }
    return list;
}

char *write_bop_poses(const dataset *all) {
    return write_by_picture(all, describe_poses);
}

// ---- Visibility ----

// Every pixel of a silhouette that is in the picture has a valid depth: its own, or that of what hides it.
static json_t *describe_visibility(const dataset *all, const picture_record *picture) {
    static const int32_t no_box[4] = {-1, -1, -1, -1};
    json_t *list = must(json_array());
    for (size_t i = 0; i < all->scene->object_count; i++) {
        const dio_object_truth *seen = &picture->objects[i];
        if (!all->scene->objects[i].class_name) continue;
        // clang-format off
        json_array_append_new(list, json_pack("{so so sI sI sI sf}",
            "bbox_obj", json_box(seen->visible_pixels ? seen->whole_box : no_box),
            "bbox_visib", json_box(seen->visible_pixels ? seen->visible_box : no_box),
            "px_count_all", (json_int_t)seen->whole_pixels,
            "px_count_valid", (json_int_t)seen->framed_pixels,
            "px_count_visib", (json_int_t)seen->visible_pixels,
            "visib_fract", seen->whole_pixels ? (double)seen->visible_pixels / seen->whole_pixels : 0.0));
        // clang-format on
    }
    return list;
}

char *write_bop_visibility(const dataset *all) {
    return write_by_picture(all, describe_visibility);
}
