#include "render/sidecar.h"

#include "dataset/pinhole.h"
#include "failure.h"

#include <diorama/platform.h>

#include <string.h>

enum { LARGEST_SIDECAR = 1 << 28 }; // bytes; it lists every id in its picture
static const char software[] = "Diorama";

// ---- Writing ----

static json_t *json_row(dio_dvec3 xyz, double w) {
    return json_pack("[ffff]", xyz.x, xyz.y, xyz.z, w);
}

// With OpenGL's depth, from -1 to 1.
static json_t *describe_projection(dio_mat4 p) {
    json_t *rows = must(json_array());
    for (int column = 0; column < 4; column++) p.m[4 * column + 2] = p.m[4 * column + 3] - 2 * p.m[4 * column + 2];
    for (int row = 0; row < 4; row++) {
        json_array_append_new(rows, json_row((dio_dvec3){p.m[row], p.m[4 + row], p.m[8 + row]}, p.m[12 + row]));
    }
    return rows;
}

static void describe_lens(const dio_shot_view *view, json_t *out) {
    const intrinsics k = intrinsics_of(view);
    json_object_update_new(out, view->ortho_height > 0 ? json_pack("{sf}", "ortho", view->ortho_height)
                                                       : json_pack("{sf sf}", "fx", k.fx, "fy", k.fy));
    json_object_update_new(out, json_pack("{sf sf ss}", "cx", k.cx, "cy", k.cy, "convention", "opengl"));
    if (count_distortion(view))
        json_object_set_new(out, "distortion", json_numbers(view->distortion, COUNT_OF(view->distortion)));
    if (!isnan(view->near_plane)) json_object_set_new(out, "near", json_real(view->near_plane));
    if (!isnan(view->far_plane)) json_object_set_new(out, "far", json_real(view->far_plane));
}

static void describe_scene(const dio_shot_view *view, json_t *out) {
    if (view->animation != DIO_NO_INDEX) json_object_set_new(out, "animation", json_integer(view->animation));
    if (view->environment_rotation != 0) {
        json_object_set_new(out, "env_rotation", json_real(view->environment_rotation / RADIANS_A_DEGREE));
    }
    if (!isnan(view->environment_intensity)) {
        json_object_set_new(out, "env_intensity", json_real(view->environment_intensity));
    }
    json_object_set_new(out, "exposure", json_real(view->exposure));
    if (isnan(view->ground_center.x) || isnan(view->ground_radius)) return;
    json_object_set_new(out, "ground", json_row(view->ground_center, view->ground_radius));
    json_object_set_new(out, "ground_fades", json_boolean(view->fades_ground));
}

json_t *describe_view(const dio_shot_view *view, dio_mat4 projection) {
    json_t *out =
        must(json_pack("{si si sf}", "width", (int)view->width, "height", (int)view->height, "time", view->time));
    describe_lens(view, out);
    json_object_set_new(out, "camera_to_world", json_rows(camera_to_world(view)));
    json_object_set_new(out, "world_to_camera", json_rows(world_to_camera(view)));
    json_object_set_new(out, "projection", describe_projection(projection));
    describe_scene(view, out);
    json_object_set_new(out, "software", json_string(software));
    return out;
}

bool describe_ids(dio_model model, dio_image ids, json_t *sidecar) {
    dio_pixels pixels;
    if (!ok(dio_image_get_pixels(ids, &pixels))) return false;
    json_t *named = must(json_object());
    uint32_t node_count = dio_model_count(model, DIO_MODEL_NODES), previous = 0;
    for (size_t i = 0; i < (size_t)pixels.width * pixels.height; i++) {
        uint32_t id = (uint32_t)((const dio_rgba *)pixels.data)[i].r;
        if (!id || id == previous) continue;
        previous = id;
        char key[16];
        snprintf(key, sizeof key, "%u", id);
        if (json_object_get(named, key)) continue;
        uint32_t node = (id - 1) % node_count, instance = (id - 1) / node_count;
        json_t *name = json_text(dio_model_name(model, DIO_MODEL_NODES, node));
        json_object_set_new(named, key,
                            json_pack("{so si si}", "name", name, "node", (int)node, "instance", (int)instance));
    }
    json_object_set_new(sidecar, "ids", named);
    return true;
}

static json_t *describe_object(const scene_object *object) {
    return must(json_pack("{so so}", "name", json_text(object->name), "class", json_text(object->class_name)));
}

void describe_objects(const composed_scene *scene, const dio_object_truth *objects, bool has_ids, json_t *sidecar) {
    json_t *list = must(json_array()), *ids = must(json_object());
    for (size_t i = 0; i < scene->object_count; i++) {
        const dio_object_truth *seen = &objects[i];
        char key[16];
        snprintf(key, sizeof key, "%u", seen->id);
        if (seen->visible_pixels) json_object_set_new(ids, key, describe_object(&scene->objects[i]));
        json_t *entry = must(json_pack("{si}", "id", (int)seen->id));
        json_object_update_new(entry, describe_object(&scene->objects[i]));
        json_object_update_new(entry, json_pack("{so so so sI sI}", "object_to_camera",
                                                json_rows(affine_of_columns(seen->object_to_camera)), "box",
                                                json_box(seen->visible_box), "whole_box", json_box(seen->whole_box),
                                                "pixels", (json_int_t)seen->visible_pixels, "whole_pixels",
                                                (json_int_t)seen->whole_pixels));
        json_array_append_new(list, entry);
    }
    if (has_ids) json_object_set(sidecar, "ids", ids);
    json_object_set_new(sidecar, "objects", list);
    json_decref(ids);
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
