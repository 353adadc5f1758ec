#include "scene/scene.h"

#include "failure.h"
#include "paths.h"

#include <stdlib.h>
#include <string.h>

char *stem_of(const char *path) {
    const char *name = file_name_of(path), *dot = strrchr(name, '.');
    char *stem = text_printf("%.*s", (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name)), name);
    char *printable = printable_copy(stem);
    free(stem);
    return printable;
}

void set_class(const composed_scene *scene, const char *name, scene_object *object) {
    void *entry = json_object_iter_at(scene->classes, name);
    object->class_name = json_object_iter_key(entry);
    object->class_id = (uint32_t)json_integer_value(json_object_iter_value(entry));
}

void scene_of_model(dio_model model, const char *path, composed_scene *out) {
    char *name = stem_of(path);
    *out = (composed_scene){must(malloc(sizeof model)), must(malloc(sizeof(scene_object))), .model_count = 1,
                            .object_count = 1, .classes = must(json_pack("{si}", name, 1))};
    *out->models = model;
    *out->objects = (scene_object){.placed = dio_composition_object_defaults(), .name = name};
    out->objects->placed.model = model;
    out->objects->placed.id = 1;
    set_class(out, name, out->objects);
}

void scene_free(composed_scene *scene) {
    for (size_t i = 0; i < scene->model_count; i++) dio_model_destroy(scene->models[i]);
    for (size_t i = 0; i < scene->object_count; i++) free(scene->objects[i].name);
    free(scene->models);
    free(scene->objects);
    free(scene->lights);
    json_decref(scene->classes);
    *scene = (composed_scene){0};
}

uint32_t count_labelled(const composed_scene *scene) {
    uint32_t count = 0;
    for (size_t i = 0; i < scene->object_count; i++) count += scene->objects[i].class_name != NULL;
    return count;
}

double scene_duration(const composed_scene *scene) {
    double longest = 0;
    for (size_t i = 0; i < scene->object_count; i++) {
        const dio_composition_object *object = &scene->objects[i].placed;
        double duration = 0;
        if (object->animation != DIO_NO_INDEX) dio_model_get_duration(object->model, object->animation, &duration);
        longest = fmax(longest, duration);
    }
    return longest;
}

bool compose(const composed_scene *scene, dio_composition *out) {
    if (!ok(dio_composition_create(out))) return false;
    for (size_t i = 0; i < scene->object_count; i++) {
        if (dio_composition_add(*out, &scene->objects[i].placed, NULL) == DIO_OK) continue;
        return fail("objects[%zu]: %s %s", i, dio_last_error()->path, dio_last_error()->message);
    }
    return ok(dio_composition_set_lights(*out, scene->lights, scene->light_count, sizeof(dio_light)));
}
