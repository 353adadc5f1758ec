// From the keys of one view to its camera.
#include "options/views.h"

#include "failure.h"
#include "options/values.h"
#include "options/view_names.h"
#include "paths.h"

#include <stdlib.h>
#include <string.h>

// ---- The pose ----

static bool is_zero(dio_dvec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static bool read_look_at(const settings *given, const json_t *keys, dio_shot_view *view) {
    dio_dvec3 target = given->target;
    if (!json_object_get(keys, "eye") || !(json_object_get(keys, "target") || was_given(given, "target"))) {
        return fail("a view needs \"eye\" and \"target\", or \"camera_to_world\", or \"azimuth\" and \"elevation\"");
    }
    if (!read_point(keys, "eye", &view->eye) || !read_point(keys, "target", &target) ||
        !read_point(keys, "up", &view->up)) {
        return false;
    }
    view->forward = (dio_dvec3){target.x - view->eye.x, target.y - view->eye.y, target.z - view->eye.z};
    if (is_zero(view->forward)) return fail("\"eye\" and \"target\" must differ");
    return !is_zero(view->up) || fail("\"up\" must not be zero");
}

static bool read_matrix(const json_t *keys, const json_t *rows, dio_shot_view *view) {
    double m[4][4];
    if (!read_rows(rows, m)) {
        return fail("the matrix must be rows of four numbers, each ending in a coordinate of the eye");
    }
    const json_t *named = json_object_get(keys, "convention");
    const char *convention = json_is_string(named) ? json_string_value(named) : named ? "" : "opengl";
    bool is_opencv = same_ignoring_case(convention, "opencv");
    if (!is_opencv && !same_ignoring_case(convention, "opengl")) return fail("\"convention\" must be opengl or opencv");

    if (!(normalized_determinant(m) > 0.9999))
        return fail("the matrix must turn the camera, and not mirror or shear it");
    double sign = is_opencv ? -1 : 1;
    view->up = (dio_dvec3){sign * m[0][1], sign * m[1][1], sign * m[2][1]};
    view->forward = (dio_dvec3){-sign * m[0][2], -sign * m[1][2], -sign * m[2][2]};
    view->eye = (dio_dvec3){m[0][3], m[1][3], m[2][3]};
    return true;
}

static bool read_orbit(const settings *given, const json_t *keys, listed_view *out) {
    double azimuth = given->azimuth, elevation = given->elevation;
    out->is_on_orbit = true;
    out->orbit.distance = was_given(given, "distance") ? given->distance : NAN;
    out->orbit.target = was_given(given, "target") ? given->target : (dio_dvec3){NAN, 0, 0};
    bool read = read_number(keys, "azimuth", -1e6, 1e6, &azimuth) &&
                read_number(keys, "elevation", -90, 90, &elevation) &&
                read_number(keys, "distance", 1e-30, 1e30, &out->orbit.distance) &&
                read_point(keys, "target", &out->orbit.target) && read_point(keys, "up", &out->view.up);
    out->orbit.azimuth = azimuth * RADIANS_A_DEGREE;
    out->orbit.elevation = elevation * RADIANS_A_DEGREE;
    return read && (!is_zero(out->view.up) || fail("\"up\" must not be zero"));
}

// Datasets often note the angles beside a matrix or an eye, which is then the one that counts.
static bool read_pose(const settings *given, const json_t *keys, listed_view *out) {
    const json_t *matrix = json_object_get(keys, "camera_to_world"), *eye = json_object_get(keys, "eye");
    if (matrix) return (!eye || fail("\"eye\" and a matrix contradict")) && read_matrix(keys, matrix, &out->view);
    bool has_orbit =
        json_object_get(keys, "azimuth") || json_object_get(keys, "elevation") || json_object_get(keys, "distance");
    return has_orbit && !eye ? read_orbit(given, keys, out) : read_look_at(given, keys, &out->view);
}

// ---- The lens ----

static bool read_size(const json_t *keys, extent *size) {
    double width = size->width, height = size->height;
    if (!read_number(keys, "width", 1, 1e6, &width) || !read_number(keys, "height", 1, 1e6, &height)) return false;
    *size = (extent){(uint32_t)width, (uint32_t)height};
    return (size->width == width && size->height == height) || fail("\"width\" and \"height\" must be whole numbers");
}

// NeRF gives an angle of view in radians. Where a file has both, the focal length counts, as in Instant NGP.
static bool read_focal_length(const json_t *keys, const char *key, const char *angle_key, uint32_t pixels,
                              double *out) {
    double angle = 0;
    if (!read_number(keys, angle_key, 0.001 * RADIANS_A_DEGREE, 179.9 * RADIANS_A_DEGREE, &angle)) return false;
    *out = angle > 0 ? pixels / 2.0 / tan(angle / 2) : 0;
    return read_number(keys, key, 1e-3, 1e9, out);
}

static bool read_field_of_view(const json_t *keys, extent size, dio_shot_view *view) {
    double fx, fy;
    if (!read_focal_length(keys, "fx", "camera_angle_x", size.width, &fx) ||
        !read_focal_length(keys, "fy", "camera_angle_y", size.height, &fy) ||
        !read_number(keys, "fov", 0.001, 179.9, &view->fov) ||
        !read_number(keys, "ortho", 1e-30, 1e30, &view->ortho_height)) {
        return false;
    }
    bool has_focal_length = fx != 0 || fy != 0, has_fov = json_object_get(keys, "fov");
    int ways = has_focal_length + has_fov + (json_object_get(keys, "ortho") != NULL);
    if (ways > 1) return fail("\"fx\", \"fov\" and \"ortho\" contradict");
    if (ways == 0 && json_object_get(keys, "projection")) {
        return fail("\"projection\" is not read: give \"fx\", \"fov\" or \"ortho\"");
    }
    if (has_focal_length || has_fov) view->ortho_height = 0;
    if (has_focal_length) view->fov = 2 * atan(size.height / 2.0 / (fy != 0 ? fy : fx)) / RADIANS_A_DEGREE;
    if (fx != 0 && fy != 0) view->pixel_aspect = fx / fy;
    return true;
}

static bool read_lens(const json_t *keys, extent size, dio_shot_view *view) {
    double cx = size.width / 2.0, cy = size.height / 2.0;
    if (!read_field_of_view(keys, size, view) || !read_number(keys, "cx", -1e9, 1e9, &cx) ||
        !read_number(keys, "cy", -1e9, 1e9, &cy) || !read_number(keys, "near", -1e30, 1e30, &view->near_plane) ||
        !read_number(keys, "far", 1e-30, 1e30, &view->far_plane)) {
        return false;
    }
    view->shift_x = 2 * cx / size.width - 1;
    view->shift_y = 1 - 2 * cy / size.height;
    if (view->near_plane >= view->far_plane) return fail("\"near\" must be less than \"far\"");
    return view->ortho_height > 0 || !(view->near_plane <= 0) || fail("\"near\" must be above 0");
}

// ---- Distortion ----

// OpenCV's arrays are often saved as one row of a matrix.
static bool read_coefficients(const json_t *list, double out[12]) {
    if (json_array_size(list) == 1) list = json_array_get(list, 0);
    const size_t count = json_array_size(list);
    if (json_is_null(list) || json_is_false(list) || (json_is_number(list) && json_number_value(list) == 0))
        return true;
    bool is_read = json_is_array(list) && count <= 12 && read_numbers(list, count, out);
    for (size_t i = 0; is_read && i < count; i++)
        is_read = out[i] == 0 || count == 4 || count == 5 || count == 8 || count == 12;
    return is_read || fail("\"distortion\" must be 4, 5, 8 or 12 numbers in OpenCV's order: k1, k2, p1, p2, k3, ...");
}

// nerfstudio's order is k1, k2, k3, k4, p1 and p2.
static bool read_nerfstudio_coefficients(const json_t *list, double out[12]) {
    double given[12] = {0};
    bool is_read = json_array_size(list) <= 12 && read_numbers(list, json_array_size(list), given);
    for (size_t i = 0; is_read && i < 12; i++) is_read = given[i] == 0 || (json_array_size(list) == 6 && i != 3);
    out[0] = given[0], out[1] = given[1], out[2] = given[4], out[3] = given[5], out[4] = given[2];
    return is_read || fail("\"distortion_params\" must be [k1, k2, k3, 0, p1, p2]");
}

static bool read_distortion(const json_t *keys, dio_shot_view *view) {
    static const char *const names[] = {"k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6", "s1", "s2", "s3", "s4"};
    const json_t *list = json_object_get(keys, "distortion"), *params = json_object_get(keys, "distortion_params");
    if (list && params) return fail("\"distortion\" and \"distortion_params\" contradict");
    if ((list && !read_coefficients(list, view->distortion)) ||
        (params && !read_nerfstudio_coefficients(params, view->distortion)))
        return false;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!read_number(keys, names[i], -1e6, 1e6, &view->distortion[i])) return false;
    }
    // OpenCV's k4 divides, and nerfstudio's is one more term that multiplies.
    if (json_number_value(json_object_get(keys, "k4")) != 0 && !json_object_get(keys, "k5")) {
        return fail("\"k4\" has two meanings: for OpenCV's, also give \"k5\" and \"k6\"");
    }
    return !count_distortion(view) || view->ortho_height == 0 || fail("\"ortho\" and distortion contradict");
}

// ---- The scene ----

static bool read_animation(const json_t *keys, dio_shot_view *view) {
    double animation = DIO_NO_INDEX;
    if (!read_number(keys, "time", 0, 1e9, &view->time) || !read_number(keys, "animation", 0, INT32_MAX, &animation)) {
        return false;
    }
    view->animation = (uint32_t)animation;
    return view->animation == animation || fail("\"animation\" must be a whole number");
}

static bool read_environment(const settings *given, const json_t *keys, listed_view *out) {
    const char *name = NULL;
    if (!read_string(keys, "env", &name)) return false;
    if (!name) return true;
    if (!names_a_file(name)) {
        out->environment = lower_case(name);
        return true;
    }
    const bool is_piped = names_a_stream(given->views) || file_info(given->views).kind != DIO_FILE_REGULAR ||
                          strncmp(given->views, "/dev/", 5) == 0;
    char *folder = folder_of(is_piped ? "" : given->views);
    bool found = find_confined(folder, given->root, name, &out->environment);
    free(folder);
    return found;
}

// Every sidecar has an exposure, so the flag comes first: old cameras can then be drawn brighter or darker.
static bool read_light(const settings *given, const json_t *keys, listed_view *out) {
    dio_shot_view *view = &out->view;
    double rotation = given->environment_rotation;
    bool read = read_number(keys, "env_rotation", -1e9, 1e9, &rotation) &&
                read_number(keys, "env_intensity", 0, 1e30, &view->environment_intensity) &&
                read_number(keys, "exposure", 0, 1e30, &view->exposure) && read_environment(given, keys, out);
    view->environment_rotation = rotation * RADIANS_A_DEGREE;
    if (was_given(given, "exposure")) view->exposure = given->exposure;
    return read;
}

static bool read_ground(const json_t *keys, dio_shot_view *view) {
    const json_t *disk = json_object_get(keys, "ground");
    double numbers[4];
    if (!read_switch(keys, "ground_fades", &view->fades_ground)) return false;
    if (!disk) return true;
    if (!read_numbers(disk, 4, numbers) || numbers[3] < 0) return fail("\"ground\" must be [x, y, z, radius]");
    view->ground_center = (dio_dvec3){numbers[0], numbers[1], numbers[2]};
    view->ground_radius = numbers[3];
    return true;
}

bool read_view(const settings *given, const json_t *keys, listed_view *out) {
    extent size = given->size;
    *out = (listed_view){.view = dio_shot_view_defaults(), .name = name_for_file(json_object_get(keys, "name"))};
    dio_shot_view *view = &out->view;
    view->up = given->up;
    view->fov = given->fov;
    view->ortho_height = given->ortho;
    view->time = given->time;
    if (was_given(given, "near")) view->near_plane = given->near;
    if (was_given(given, "far")) view->far_plane = given->far;
    bool read = read_pose(given, keys, out) && read_size(keys, &size) && read_lens(keys, size, view) &&
                read_distortion(keys, view) && read_animation(keys, view) && read_light(given, keys, out) &&
                read_ground(keys, view);
    view->width = size.width;
    view->height = size.height;
    return read;
}
