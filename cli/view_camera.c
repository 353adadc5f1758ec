// From the keys of one view to its camera.
#include "views.h"

#include "failure.h"

// ---- Values ----

static bool read_numbers(const json_t *list, size_t count, double *out) {
    for (size_t i = 0; i < count; i++) {
        out[i] = json_number_value(json_array_get(list, i));
        if (!json_is_number(json_array_get(list, i)) || fabs(out[i]) > 1e30) return false;
    }
    return json_array_size(list) == count;
}

// These two leave *out alone if the key is absent.
static bool read_point(const json_t *keys, const char *key, dio_dvec3 *out) {
    double xyz[3];
    if (!json_object_get(keys, key)) return true;
    if (!read_numbers(json_object_get(keys, key), 3, xyz)) return fail("\"%s\" must be [x, y, z]", key);
    *out = (dio_dvec3){xyz[0], xyz[1], xyz[2]};
    return true;
}

static bool read_number(const json_t *keys, const char *key, double min, double max, double *out) {
    const json_t *value = json_object_get(keys, key);
    if (!value) return true;
    *out = json_number_value(value);
    return (json_is_number(value) && *out >= min && *out <= max) ||
           fail("\"%s\" must be a number from %g to %g", key, min, max);
}

// ---- The pose ----

static bool read_look_at(const settings *given, const json_t *keys, viewpoint *view) {
    dio_dvec3 target = given->target, up = given->up;
    if (!json_object_get(keys, "eye") || !(json_object_get(keys, "target") || was_given(given, "target"))) {
        return fail("a view needs \"eye\" and \"target\", or \"camera_to_world\"");
    }
    if (!read_point(keys, "eye", &view->eye) || !read_point(keys, "target", &target) || !read_point(keys, "up", &up)) {
        return false;
    }
    if (length_of(minus(target, view->eye)) == 0) return fail("\"eye\" and \"target\" must differ");
    if (length_of(up) == 0) return fail("\"up\" must not be zero");
    double azimuth, elevation;
    orbit_angles(up, minus(target, view->eye), &azimuth, &elevation);
    view->axes = orbit_axes(up, azimuth, elevation);
    return true;
}

// Only rows are taken, since a flat list does not say whether it goes by rows or by columns.
static bool read_matrix(const json_t *keys, const json_t *rows, viewpoint *view) {
    double m[4][4] = {[3][3] = 1};
    bool shaped = json_array_size(rows) == 3 || json_array_size(rows) == 4;
    for (size_t i = 0; shaped && i < json_array_size(rows); i++)
        shaped = read_numbers(json_array_get(rows, i), 4, m[i]);
    if (!shaped || fabs(m[3][0]) + fabs(m[3][1]) + fabs(m[3][2]) + fabs(m[3][3] - 1) > 1e-6) {
        return fail("the matrix must be rows of four numbers, each ending in a coordinate of the eye");
    }
    const json_t *named = json_object_get(keys, "convention");
    const char *convention = json_is_string(named) ? json_string_value(named) : named ? "" : "opengl";
    bool is_opencv = same_ignoring_case(convention, "opencv");
    if (!is_opencv && !same_ignoring_case(convention, "opengl")) return fail("\"convention\" must be opengl or opencv");

    dio_dvec3 x = unit((dio_dvec3){m[0][0], m[1][0], m[2][0]}), y = unit((dio_dvec3){m[0][1], m[1][1], m[2][1]});
    dio_dvec3 z = unit((dio_dvec3){m[0][2], m[1][2], m[2][2]});
    if (!(dot(cross(x, y), z) > 0.9999)) return fail("the matrix must turn the camera, and not mirror or shear it");
    dio_dvec3 forward = times(z, is_opencv ? 1 : -1), up = unit(cross(x, forward));
    view->axes = (basis){cross(forward, up), up, forward};
    view->eye = (dio_dvec3){m[0][3], m[1][3], m[2][3]};
    return true;
}

static bool read_pose(const settings *given, const json_t *keys, viewpoint *view) {
    const json_t *matrix = json_object_get(keys, "camera_to_world");
    if (!matrix) return read_look_at(given, keys, view);
    return (!json_object_get(keys, "eye") || fail("\"eye\" and a matrix contradict")) &&
           read_matrix(keys, matrix, view);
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
    if (!read_number(keys, angle_key, radians(0.001), radians(179.9), &angle)) return false;
    *out = angle > 0 ? pixels / 2.0 / tan(angle / 2) : 0;
    return read_number(keys, key, 1e-3, 1e9, out);
}

static bool read_field_of_view(const json_t *keys, extent size, viewpoint *view) {
    double fx, fy;
    if (!read_focal_length(keys, "fx", "camera_angle_x", size.width, &fx) ||
        !read_focal_length(keys, "fy", "camera_angle_y", size.height, &fy) ||
        !read_number(keys, "fov", 0.001, 179.9, &view->fov) ||
        !read_number(keys, "ortho", 1e-30, 1e30, &view->height)) {
        return false;
    }
    bool has_focal_length = fx != 0 || fy != 0, has_fov = json_object_get(keys, "fov");
    int ways = has_focal_length + has_fov + (json_object_get(keys, "ortho") != NULL);
    if (ways > 1) return fail("\"fx\", \"fov\" and \"ortho\" contradict");
    if (ways == 0 && json_object_get(keys, "projection")) {
        return fail("\"projection\" is not read: give \"fx\", \"fov\" or \"ortho\"");
    }
    if (has_focal_length || has_fov) view->height = 0;
    if (has_focal_length) view->fov = 2 * atan(size.height / 2.0 / (fy != 0 ? fy : fx)) / radians(1);
    if (fx != 0 && fy != 0) view->squeeze = fx / fy - 1;
    return true;
}

static bool read_lens(const json_t *keys, extent size, viewpoint *view) {
    double cx = size.width / 2.0, cy = size.height / 2.0;
    if (!read_field_of_view(keys, size, view) || !read_number(keys, "cx", -1e9, 1e9, &cx) ||
        !read_number(keys, "cy", -1e9, 1e9, &cy) || !read_number(keys, "near", -1e30, 1e30, &view->near) ||
        !read_number(keys, "far", 1e-30, 1e30, &view->far)) {
        return false;
    }
    view->shift[0] = 2 * cx / size.width - 1;
    view->shift[1] = 1 - 2 * cy / size.height;
    if (view->near >= view->far) return fail("\"near\" must be less than \"far\"");
    return view->height > 0 || !(view->near <= 0) || fail("\"near\" must be above 0");
}

// ---- The scene ----

static bool read_scene(const json_t *keys, listed_view *out) {
    double animation = DIO_NO_INDEX;
    if (!read_number(keys, "time", 0, 1e9, &out->time) || !read_number(keys, "animation", 0, INT32_MAX, &animation) ||
        !read_number(keys, "env_rotation", -1e9, 1e9, &out->environment_rotation)) {
        return false;
    }
    out->animation = (uint32_t)animation;
    return out->animation == animation || fail("\"animation\" must be a whole number");
}

bool read_view(const settings *given, const json_t *keys, listed_view *out) {
    *out = (listed_view){.view = viewpoint_from_flags(given, (sphere){.radius = 1}),
                         .size = given->size,
                         .time = given->time,
                         .environment_rotation = given->environment_rotation};
    return read_pose(given, keys, &out->view) && read_size(keys, &out->size) &&
           read_lens(keys, out->size, &out->view) && read_scene(keys, out);
}
