#include "sidecar.h"

#include <diorama/platform.h>

#include <string.h>

enum { LARGEST_SIDECAR = 1 << 28 }; // bytes; it lists every id in its picture
static const char software[] = "Diorama";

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
    if (!isnan(view->near)) json_object_set_new(out, "near", json_real(view->near));
    if (!isnan(view->far)) json_object_set_new(out, "far", json_real(view->far));
    describe_pose(view, out);
    json_object_set_new(out, "projection", describe_projection(camera));
    if (shot->animation != DIO_NO_INDEX) json_object_set_new(out, "animation", json_integer(shot->animation));
    if (shot->environment_rotation != 0)
        json_object_set_new(out, "env_rotation", json_real(shot->environment_rotation));
    json_object_set_new(out, "software", json_string(software));
    return out;
}

// ---- Recognising ----

static sidecar_origin origin_of_json(json_t *value) {
    json_t *any;
    const char *writer = NULL;
    if (json_unpack(value, "{so so so so so so s?s}", "time", &any, "cx", &any, "convention", &any, "camera_to_world",
                    &any, "world_to_camera", &any, "projection", &any, "software", &writer) != 0) {
        return SIDECAR_FOREIGN;
    }
    return !writer ? SIDECAR_UNSIGNED : strcmp(writer, software) == 0 ? SIDECAR_SIGNED : SIDECAR_FOREIGN;
}

sidecar_origin sidecar_origin_of(const char *path) {
    char *text = NULL;
    size_t size = 0;
    if (dio_read_file(path, LARGEST_SIDECAR, &text, &size)) return SIDECAR_FOREIGN;
    json_t *value = json_loadb(text, size, JSON_DECODE_ANY, NULL);
    sidecar_origin origin = value ? origin_of_json(value) : SIDECAR_NOT_JSON;
    json_decref(value);
    dio_free(text);
    return origin;
}
