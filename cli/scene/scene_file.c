#include "scene/scene_file.h"

#include "failure.h"
#include "loading.h"
#include "options/values.h"
#include "paths.h"
#include "scene/classes.h"
#include "scene/parts.h"

#include <stdlib.h>
#include <string.h>

enum { VERSION = 1, MOST_OBJECTS = 100000, MOST_LIGHTS = 10000 };

static const char scene_keys[] = " version objects classes lights ";
static const char object_keys[] =
    " model name class position rotation scale pose normalize animation time loop variant scene ";
static const char light_keys[] =
    " type name color intensity position direction target range inner_cone outer_cone shadows ";
// To ignore these would put something in the wrong place, or draw it from the wrong one.
static const char refused_keys[] =
    " translation location quaternion orientation matrix transform camera cameras views ";

typedef struct reader {
    const settings *given;
    const char *folder;
    composed_scene *scene;
    json_t *files, *warnings;
    json_t *model_indices; // by the name that the file gives
    json_t *boxes;         // of the models that have been normalised
    json_t *unknown_keys;
} reader;

bool is_scene_text(const char *text) {
    if (!strstr(text, "\"asset\"")) return true;
    json_t *root = strstr(text, "\"objects\"") ? json_loads(text + strspn(text, "\xEF\xBB\xBF"), 0, NULL) : NULL;
    const bool is_scene = json_object_get(root, "objects") && !json_object_get(root, "asset");
    json_decref(root);
    return is_scene;
}

// ---- Keys ----

// `name` is the key in lower case.
static bool keep_key(const reader *self, const char *known, const char *key, const char *name, json_t *value,
                     json_t *out) {
    if (is_listed(refused_keys, name)) {
        return fail("\"%s\" is not read: give a place as \"position\", \"rotation\" and \"scale\" or as \"pose\", and "
                    "cameras in --views",
                    key);
    }
    if (json_object_get(out, name)) return fail("two keys are \"%s\"", name);
    if (!is_listed(known, name)) {
        json_object_set_new(self->unknown_keys, key, json_null());
    } else if (!json_is_null(value)) {
        json_object_set(out, name, value);
    }
    return true;
}

// Leaves the object with only those keys that are `known` and not null, in lower case.
static bool normalize_keys(const reader *self, json_t *object, const char *known) {
    if (!json_is_object(object)) return fail("it must be a JSON object");
    json_t *kept = must(json_object()), *value;
    const char *key;
    bool going = true;
    json_object_foreach(object, key, value) {
        char *name = lower_case(key);
        going = going && keep_key(self, known, key, name, value, kept);
        free(name);
    }
    json_object_clear(object);
    json_object_update_new(object, kept);
    return going;
}

static bool check_list(const json_t *root, const char *key, size_t most) {
    const json_t *list = json_object_get(root, key);
    if (list && !json_is_array(list)) return fail("\"%s\" must be an array", key);
    return json_array_size(list) <= most || fail("the limit is %zu %s", most, key);
}

// ---- Objects ----

// A model is loaded once, however many objects it is. It may name any file that the scene may.
static bool find_model(const reader *self, const char *name, dio_model *out) {
    composed_scene *scene = self->scene;
    const char *root = self->given->root ? self->given->root : self->folder;
    if (!json_object_get(self->model_indices, name)) {
        char *path = NULL;
        dio_model *model = &scene->models[scene->model_count];
        bool loaded = find_confined(self->folder, root, name, &path) && load_model(self->given, path, root, model);
        if (!loaded && path) name_in_failure(path);
        free(path);
        if (!loaded) return false;
        note_model(*model, name, self->files, self->warnings);
        json_object_set_new(self->model_indices, name, json_integer((json_int_t)scene->model_count++));
    }
    *out = scene->models[json_integer_value(json_object_get(self->model_indices, name))];
    return true;
}

static bool read_part(const json_t *keys, const char *key, dio_model model, dio_model_list list, uint32_t *out) {
    const json_t *value = json_object_get(keys, key);
    const double index = json_number_value(value), count = dio_model_count(model, list);
    if (!value) return true;
    if (json_is_string(value)) {
        return !dio_model_find(model, list, json_string_value(value), out) ||
               fail("\"%s\": %s", key, dio_last_error()->message);
    }
    if (!json_is_number(value) || index < 0 || index >= count || index != floor(index)) {
        return fail("\"%s\" must be a name or an index, and the model has %.0f, numbered from 0", key, count);
    }
    *out = (uint32_t)index;
    return true;
}

// As its centre and its longest side. NULL after a failure.
static json_t *measure_box(const dio_composition_object *object) {
    dio_stage_options options = dio_stage_defaults();
    dio_stage stage = {0};
    dio_dvec3 center;
    dio_bounds box;
    options.scene = object->scene;
    bool measured =
        ok(dio_stage_create(object->model, &options, &stage)) && ok(dio_stage_get_bounds(stage, 0, &center, &box));
    dio_stage_destroy(stage);
    if (!measured) return NULL;
    const double longest = fmaxf(box.max.x - box.min.x, fmaxf(box.max.y - box.min.y, box.max.z - box.min.z));
    if (!(longest > 0)) return json_pack("[iiii]", 0, 0, 0, 1);
    return json_pack("[ffff]", center.x + (box.min.x + box.max.x) / 2, center.y + (box.min.y + box.max.y) / 2,
                     center.z + (box.min.z + box.max.z) / 2, longest);
}

// Puts the centring and the scaling before the object's own pose.
static bool normalize_object(const reader *self, dio_composition_object *object) {
    char key[48];
    double box[4], *pose = object->pose;
    snprintf(key, sizeof key, "%llx %x", (unsigned long long)object->model.id, object->scene);
    if (!json_object_get(self->boxes, key) && json_object_set_new(self->boxes, key, measure_box(object))) return false;
    if (!read_numbers(json_object_get(self->boxes, key), 4, box)) return fail("the model is too large to normalise");
    for (int column = 0; column < 3; column++) {
        for (int row = 0; row < 3; row++) {
            pose[4 * column + row] /= box[3];
            pose[12 + row] -= pose[4 * column + row] * box[column];
        }
    }
    return true;
}

static bool read_playback(const json_t *keys, dio_composition_object *object) {
    if (json_object_get(keys, "time") && dio_model_count(object->model, DIO_MODEL_ANIMATIONS)) object->animation = 0;
    return read_part(keys, "animation", object->model, DIO_MODEL_ANIMATIONS, &object->animation) &&
           read_number(keys, "time", 0, 1e9, &object->time) && read_switch(keys, "loop", &object->loop);
}

static bool read_object(const reader *self, json_t *keys, scene_object *out) {
    dio_composition_object *object = &out->placed;
    const char *model = NULL, *name = NULL;
    bool normalizes = false;
    if (!normalize_keys(self, keys, object_keys) || !read_string(keys, "model", &model) ||
        !read_string(keys, "name", &name))
        return false;
    if (!model) return fail("an object needs \"model\", which is a path");
    out->name = name ? text_printf("%s", name) : stem_of(model);
    return read_object_pose(keys, object->pose) && read_switch(keys, "normalize", &normalizes) &&
           find_model(self, model, &object->model) && read_playback(keys, object) &&
           read_part(keys, "variant", object->model, DIO_MODEL_VARIANTS, &object->variant) &&
           read_part(keys, "scene", object->model, DIO_MODEL_SCENES, &object->scene) &&
           (!normalizes || normalize_object(self, object));
}

static bool read_objects(const reader *self, const json_t *list) {
    composed_scene *scene = self->scene;
    scene->models = must(calloc(json_array_size(list) + 1, sizeof *scene->models));
    scene->objects = must(calloc(json_array_size(list) + 1, sizeof *scene->objects));
    for (size_t i = 0; i < json_array_size(list); i++) {
        scene_object *object = &scene->objects[scene->object_count++];
        object->placed = dio_composition_object_defaults();
        object->placed.id = (uint32_t)i + 1;
        if (!read_object(self, json_array_get(list, i), object)) return fail("objects[%zu]: %s", i, failure_text());
    }
    return list || fail("a scene needs \"objects\", an array of them");
}

// ---- The whole ----

static bool read_lights(const reader *self, const json_t *list) {
    composed_scene *scene = self->scene;
    scene->light_count = json_array_size(list);
    scene->lights = must(calloc(scene->light_count + 1, sizeof *scene->lights));
    for (size_t i = 0; i < scene->light_count; i++) {
        json_t *keys = json_array_get(list, i);
        if (!normalize_keys(self, keys, light_keys) || !read_scene_light(keys, &scene->lights[i])) {
            return fail("lights[%zu]: %s", i, failure_text());
        }
    }
    return true;
}

static bool read_root(const reader *self, json_t *root) {
    if (!normalize_keys(self, root, scene_keys)) return false;
    const json_t *version = json_object_get(root, "version"), *objects = json_object_get(root, "objects");
    if (version && json_number_value(version) != VERSION) {
        return fail("\"version\" must be the number %d; a later one needs a later Diorama", VERSION);
    }
    return check_list(root, "objects", MOST_OBJECTS) && check_list(root, "lights", MOST_LIGHTS) &&
           read_lights(self, json_object_get(root, "lights")) && read_objects(self, objects) &&
           read_classes(json_object_get(root, "classes"), objects, self->scene);
}

bool read_scene(const settings *given, const char *text, size_t size, const char *folder, composed_scene *out,
                json_t *files, json_t *warnings) {
    const size_t mark = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_error_t error;
    json_t *root = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &error),
           *value;
    if (!root) return fail("line %d: %s; a scene must be one JSON object, in UTF-8", error.line, error.text);
    const reader self = {
        given, folder, out, files, warnings, must(json_object()), must(json_object()), must(json_object())};
    const bool read = read_root(&self, root);
    const char *key;
    json_object_foreach(self.unknown_keys, key, value) {
        json_array_append_new(warnings, json_sprintf("the key \"%s\" is ignored", key));
    }
    json_decref(self.unknown_keys);
    json_decref(self.boxes);
    json_decref(self.model_indices);
    json_decref(root);
    return read;
}
