#include "scene/parts.h"

#include "failure.h"
#include "options/settings.h"
#include "options/values.h"

#include <diorama/color.h>

// ---- Poses ----

// Turns whatever the matrix has turned so far about one of the world's axes.
static void turn_about_axis(int axis, double degrees, double m[4][4]) {
    const int u = (axis + 1) % 3, v = (axis + 2) % 3;
    const double cosine = cos(degrees * RADIANS_A_DEGREE), sine = sin(degrees * RADIANS_A_DEGREE);
    for (int column = 0; column < 3; column++) {
        const double along_u = m[u][column], along_v = m[v][column];
        m[u][column] = cosine * along_u - sine * along_v;
        m[v][column] = sine * along_u + cosine * along_v;
    }
}

// `q` is x, y, z and w, of a squared length of `norm`.
static void set_quaternion(const double q[4], double norm, double m[4][4]) {
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        m[i][i] = 1 - 2 * (q[j] * q[j] + q[k] * q[k]) / norm;
        m[i][j] = 2 * (q[i] * q[j] - q[k] * q[3]) / norm;
        m[j][i] = 2 * (q[i] * q[j] + q[k] * q[3]) / norm;
    }
}

// Four numbers that are far from unit length are more likely an axis and an angle than a quaternion.
static bool read_rotation(const json_t *value, double m[4][4]) {
    double q[4];
    if (!value) return true;
    if (read_numbers(value, 3, q)) {
        for (int axis = 0; axis < 3; axis++) turn_about_axis(axis, q[axis], m);
        return true;
    }
    const double norm = read_numbers(value, 4, q) ? q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] : 0;
    if (fabs(norm - 1) > 0.05) {
        return fail("\"rotation\" must be degrees about x, y and z, or a quaternion [x, y, z, w] of length 1");
    }
    set_quaternion(q, norm, m);
    return true;
}

static bool read_scale(const json_t *value, double out[3]) {
    for (int i = 0; i < 3; i++) out[i] = value ? json_number_value(value) : 1;
    return !value || json_is_number(value) || read_numbers(value, 3, out) ||
           fail("\"scale\" must be a number, or [x, y, z]");
}

static bool read_pose_in_parts(const json_t *keys, double m[4][4]) {
    dio_dvec3 position = {0, 0, 0};
    double scale[3];
    if (!read_point(keys, "position", &position) || !read_rotation(json_object_get(keys, "rotation"), m) ||
        !read_scale(json_object_get(keys, "scale"), scale)) {
        return false;
    }
    for (int i = 0; i < 9; i++) m[i / 3][i % 3] *= scale[i % 3];
    m[0][3] = position.x, m[1][3] = position.y, m[2][3] = position.z;
    return true;
}

bool read_object_pose(const json_t *keys, double out[16]) {
    double m[4][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
    const json_t *rows = json_object_get(keys, "pose");
    if (rows &&
        (json_object_get(keys, "position") || json_object_get(keys, "rotation") || json_object_get(keys, "scale"))) {
        return fail("\"pose\" contradicts \"position\", \"rotation\" and \"scale\"");
    }
    if (rows && !read_rows(rows, m)) {
        return fail("\"pose\" must be rows of four numbers, each ending in a coordinate of the position");
    }
    if (!rows && !read_pose_in_parts(keys, m)) return false;
    for (int i = 0; i < 16; i++) out[i] = i % 4 == 3 ? i == 15 : m[i % 4][i / 4];
    return true;
}

// ---- Lights ----

static bool read_type(const json_t *keys, dio_light *out) {
    static const char *const names[] = {[DIO_LIGHT_DIRECTIONAL] = "directional",
                                        [DIO_LIGHT_POINT] = "point",
                                        [DIO_LIGHT_SPOT] = "spot",
                                        [DIO_LIGHT_AMBIENT] = "ambient"};
    const char *name = json_string_value(json_object_get(keys, "type"));
    for (size_t i = 0; name && i < COUNT_OF(names); i++) {
        out->type = (dio_light_type)i;
        if (same_ignoring_case(name, names[i])) return true;
    }
    return fail("\"type\" must be directional, point, spot or ambient");
}

static bool read_color(const json_t *value, dio_rgb *out) {
    double rgb[3];
    if (!value || (json_is_string(value) && dio_srgb_parse(json_string_value(value), out) == DIO_OK)) return true;
    bool is_color = read_numbers(value, 3, rgb);
    for (int i = 0; is_color && i < 3; i++) is_color = rgb[i] >= 0 && rgb[i] <= 1;
    if (is_color) *out = (dio_rgb){(float)rgb[0], (float)rgb[1], (float)rgb[2]};
    return is_color || fail("\"color\" must be \"#RRGGBB\", or linear [r, g, b] from 0 to 1");
}

static bool read_aim(const json_t *keys, dio_light *out) {
    dio_dvec3 direction = {0, -1, 0}, target = {0, 0, 0};
    const bool has_target = json_object_get(keys, "target");
    if (!read_point(keys, "position", &out->origin) || !read_point(keys, "direction", &direction) ||
        !read_point(keys, "target", &target)) {
        return false;
    }
    if (json_object_get(keys, "direction")) {
        if (has_target) return fail("\"direction\" and \"target\" contradict");
    } else if (has_target || (out->type == DIO_LIGHT_DIRECTIONAL && json_object_get(keys, "position"))) {
        direction = (dio_dvec3){target.x - out->origin.x, target.y - out->origin.y, target.z - out->origin.z};
    }
    const double length = hypot(direction.x, hypot(direction.y, direction.z));
    out->direction =
        (dio_vec3){(float)(direction.x / length), (float)(direction.y / length), (float)(direction.z / length)};
    return length > 0 || fail("the light has no direction");
}

bool read_scene_light(const json_t *keys, dio_light *out) {
    *out = dio_light_defaults();
    double intensity = out->intensity, range = 0, inner = 0, outer = 45;
    if (!read_type(keys, out) || !read_color(json_object_get(keys, "color"), &out->color) || !read_aim(keys, out) ||
        !read_number(keys, "intensity", 0, 1e30, &intensity) || !read_number(keys, "range", 0, 1e30, &range) ||
        !read_number(keys, "inner_cone", 0, 90, &inner) || !read_number(keys, "outer_cone", 0, 90, &outer) ||
        !read_switch(keys, "shadows", &out->cast_shadows)) {
        return false;
    }
    out->intensity = (float)intensity;
    out->range = (float)range;
    out->inner_cone = (float)(inner * RADIANS_A_DEGREE);
    out->outer_cone = (float)(outer * RADIANS_A_DEGREE);
    return inner < outer || fail("\"inner_cone\" must be less than \"outer_cone\"");
}
