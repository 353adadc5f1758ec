#include "views.h"

#include "failure.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_VIEWS = 1000000 };

// ---- Reading ----

static const char known_keys[] =
    " eye target up camera_to_world transform_matrix convention fx fy cx cy fov ortho near "
    "far width height time world_to_camera projection ids ";

static bool read_numbers(const json_t *list, size_t count, double *out) {
    for (size_t i = 0; i < count; i++) {
        out[i] = json_number_value(json_array_get(list, i));
        if (!json_is_number(json_array_get(list, i)) || fabs(out[i]) > 1e30) return false;
    }
    return json_array_size(list) == count;
}

// These two leave *out alone if the key is absent.
static bool read_point(const json_t *line, const char *key, dio_dvec3 *out) {
    double xyz[3];
    if (!json_object_get(line, key)) return true;
    if (!read_numbers(json_object_get(line, key), 3, xyz)) return fail("\"%s\" must be [x, y, z]", key);
    *out = (dio_dvec3){xyz[0], xyz[1], xyz[2]};
    return true;
}

static bool read_number(const json_t *line, const char *key, double min, double max, double *out) {
    const json_t *value = json_object_get(line, key);
    if (!value) return true;
    *out = json_number_value(value);
    return (json_is_number(value) && *out >= min && *out <= max) ||
           fail("\"%s\" must be a number from %g to %g", key, min, max);
}

static bool read_look_at(const settings *given, const json_t *line, viewpoint *view) {
    dio_dvec3 target = given->target, up = given->up;
    if (!json_object_get(line, "eye") || !(json_object_get(line, "target") || was_given(given, "target"))) {
        return fail("a view needs \"eye\" and \"target\", or \"camera_to_world\"");
    }
    if (!read_point(line, "eye", &view->eye) || !read_point(line, "target", &target) || !read_point(line, "up", &up)) {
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
static bool read_matrix(const json_t *line, const json_t *rows, viewpoint *view) {
    double m[4][4] = {[3][3] = 1};
    bool shaped = json_array_size(rows) == 3 || json_array_size(rows) == 4;
    for (size_t i = 0; shaped && i < json_array_size(rows); i++)
        shaped = read_numbers(json_array_get(rows, i), 4, m[i]);
    if (!shaped || fabs(m[3][0]) + fabs(m[3][1]) + fabs(m[3][2]) + fabs(m[3][3] - 1) > 1e-6) {
        return fail("the matrix must be rows of four numbers, each ending in a coordinate of the eye");
    }
    const json_t *named = json_object_get(line, "convention");
    const char *convention = json_is_string(named) ? json_string_value(named) : named ? "" : "opengl";
    bool is_opencv = strcmp(convention, "opencv") == 0;
    if (!is_opencv && strcmp(convention, "opengl") != 0) return fail("\"convention\" must be opengl or opencv");

    dio_dvec3 x = unit((dio_dvec3){m[0][0], m[1][0], m[2][0]}), y = unit((dio_dvec3){m[0][1], m[1][1], m[2][1]});
    dio_dvec3 z = unit((dio_dvec3){m[0][2], m[1][2], m[2][2]});
    if (!(dot(cross(x, y), z) > 0.9999)) return fail("the matrix must turn the camera, and not mirror or shear it");
    dio_dvec3 forward = times(z, is_opencv ? 1 : -1), up = unit(cross(x, forward));
    view->axes = (basis){cross(forward, up), up, forward};
    view->eye = (dio_dvec3){m[0][3], m[1][3], m[2][3]};
    return true;
}

static bool read_size(const json_t *line, extent *size) {
    double width = size->width, height = size->height;
    if (!read_number(line, "width", 1, 1e6, &width) || !read_number(line, "height", 1, 1e6, &height)) return false;
    *size = (extent){(uint32_t)width, (uint32_t)height};
    return (size->width == width && size->height == height) || fail("\"width\" and \"height\" must be whole numbers");
}

static bool read_lens(const json_t *line, extent size, viewpoint *view) {
    double fx = 0, fy = 0, cx = size.width / 2.0, cy = size.height / 2.0;
    if (!read_number(line, "fx", 1e-3, 1e9, &fx) || !read_number(line, "fy", 1e-3, 1e9, &fy) ||
        !read_number(line, "cx", -1e9, 1e9, &cx) || !read_number(line, "cy", -1e9, 1e9, &cy) ||
        !read_number(line, "fov", 0.001, 179.9, &view->fov) ||
        !read_number(line, "ortho", 1e-30, 1e30, &view->height) ||
        !read_number(line, "near", -1e30, 1e30, &view->near) || !read_number(line, "far", 1e-30, 1e30, &view->far)) {
        return false;
    }
    bool has_focal_length = fx != 0 || fy != 0, has_fov = json_object_get(line, "fov");
    if (has_focal_length + has_fov + (json_object_get(line, "ortho") != NULL) > 1) {
        return fail("\"fx\", \"fov\" and \"ortho\" contradict");
    }
    if (has_focal_length || has_fov) view->height = 0;
    if (has_focal_length) view->fov = 2 * atan(size.height / 2.0 / (fy != 0 ? fy : fx)) / radians(1);
    if (fx != 0 && fy != 0) view->squeeze = fx / fy - 1;
    view->shift[0] = 2 * cx / size.width - 1;
    view->shift[1] = 1 - 2 * cy / size.height;
    if (view->near >= view->far) return fail("\"near\" must be less than \"far\"");
    return view->height > 0 || !(view->near <= 0) || fail("\"near\" must be above 0");
}

// Once for each key, which `reported` collects.
static void warn_of_unknown_keys(const settings *given, json_t *line, json_t *reported) {
    const char *key;
    json_t *value;
    json_object_foreach(line, key, value) {
        char *word = text_printf(" %s ", key);
        if (!strstr(known_keys, word) && !json_object_get(reported, key) && !given->quiet) {
            print_line(stderr, "diorama: warning: %s: the key \"%s\" is ignored", given->views, key);
            json_object_set(reported, key, value);
        }
        free(word);
    }
}

static bool read_line(const settings *given, const char *text, size_t length, json_t *reported, listed_view *out) {
    json_error_t error;
    json_t *line = json_loadb(text, length, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &error);
    if (!line) return fail("%s; each line must be one JSON object, in UTF-8", error.text);
    const json_t *matrix = json_object_get(line, "camera_to_world");
    if (!matrix) matrix = json_object_get(line, "transform_matrix");
    *out = (listed_view){viewpoint_from_flags(given, (sphere){.radius = 1}), given->size, given->time};
    bool read = (json_is_object(line) || fail("each line must be one JSON object")) &&
                (!matrix || !json_object_get(line, "eye") || fail("\"eye\" and a matrix contradict")) &&
                (matrix ? read_matrix(line, matrix, &out->view) : read_look_at(given, line, &out->view)) &&
                read_size(line, &out->size) && read_lens(line, out->size, &out->view) &&
                read_number(line, "time", 0, 1e9, &out->time);
    if (read) warn_of_unknown_keys(given, line, reported);
    json_decref(line);
    return read;
}

static bool add_view(settings *given, const char *text, size_t length, json_t *reported) {
    uint32_t count = given->listed_view_count;
    if (count == MOST_VIEWS) return fail("the limit is %d views", MOST_VIEWS);
    if ((count & (count - 1)) == 0) {
        given->listed_views = must(realloc(given->listed_views, (2 * (size_t)count + 1) * sizeof(listed_view)));
    }
    return read_line(given, text, length, reported, &given->listed_views[given->listed_view_count++]);
}

bool read_views(settings *given) {
    if (!given->views) return true;
    FILE *file = fopen(given->views, "r");
    if (!file) return fail("%s: cannot open the file: %s", given->views, strerror(errno));
    json_t *reported = must(json_object());
    char *text = NULL;
    size_t capacity = 0, number = 0;
    bool read = true;
    for (ssize_t length; read && (length = getline(&text, &capacity, file)) > 0;) {
        size_t start = number++ == 0 && strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
        start += strspn(text + start, " \t\r\n");
        read = start == (size_t)length || add_view(given, text + start, (size_t)length - start, reported) ||
               fail("%s: line %zu: %s", given->views, number, failure_text());
    }
    if (read && ferror(file)) read = fail("%s: cannot read the file: %s", given->views, strerror(errno));
    fclose(file);
    free(text);
    json_decref(reported);
    return read && (given->listed_view_count || fail("%s: the file has no views", given->views));
}

// ---- Writing ----

static json_t *json_row(dio_dvec3 xyz, double w) {
    return json_pack("[ffff]", xyz.x, xyz.y, xyz.z, w);
}

static void describe_pose(const viewpoint *view, json_t *out) {
    dio_dvec3 x = view->axes.right, y = view->axes.up, z = times(view->axes.forward, -1), eye = view->eye, none = {0};
    json_object_set_new(out, "camera_to_world",
                        json_pack("[oooo]", json_row((dio_dvec3){x.x, y.x, z.x}, eye.x),
                                  json_row((dio_dvec3){x.y, y.y, z.y}, eye.y),
                                  json_row((dio_dvec3){x.z, y.z, z.z}, eye.z), json_row(none, 1)));
    json_object_set_new(out, "world_to_camera",
                        json_pack("[oooo]", json_row(x, -dot(x, eye)), json_row(y, -dot(y, eye)),
                                  json_row(z, -dot(z, eye)), json_row(none, 1)));
}

// With OpenGL's depth, from -1 to 1.
static json_t *describe_projection(const dio_camera *camera) {
    dio_mat4 p = camera->projection;
    json_t *rows = must(json_array());
    for (int column = 0; column < 4; column++) p.m[4 * column + 2] = p.m[4 * column + 3] - 2 * p.m[4 * column + 2];
    for (int row = 0; row < 4; row++) {
        json_array_append_new(rows, json_row((dio_dvec3){p.m[row], p.m[4 + row], p.m[8 + row]}, p.m[12 + row]));
    }
    return rows;
}

json_t *describe_view(const listed_view *shot, const dio_camera *camera) {
    const viewpoint *view = &shot->view;
    double half_width = shot->size.width / 2.0, half_height = shot->size.height / 2.0;
    double fy = half_height / tan(radians(view->fov) / 2);
    json_t *out = must(
        json_pack("{si si sf}", "width", (int)shot->size.width, "height", (int)shot->size.height, "time", shot->time));
    json_object_update_new(out, view->height > 0 ? json_pack("{sf}", "ortho", view->height)
                                                 : json_pack("{sf sf}", "fx", fy * (1 + view->squeeze), "fy", fy));
    json_object_update_new(out, json_pack("{sf sf ss}", "cx", half_width * (1 + view->shift[0]), "cy",
                                          half_height * (1 - view->shift[1]), "convention", "opengl"));
    describe_pose(view, out);
    json_object_set_new(out, "projection", describe_projection(camera));
    return out;
}
