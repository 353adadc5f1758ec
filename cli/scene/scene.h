// Models that have been put together, with their classes and lights.
#pragma once

#include "text.h"

#include <diorama/composition.h>

typedef struct scene_object {
    dio_composition_object placed; // its id is 1 + its index
    char *name;
    const char *class_name; // a key of `classes`; NULL if the object gets no label
    uint32_t class_id;
} scene_object;

// Starts zeroed, and owns all that it points to.
typedef struct composed_scene {
    dio_model *models;
    scene_object *objects;
    dio_light *lights;
    size_t model_count, object_count, light_count;
    json_t *classes; // their numbers, by name
} composed_scene;

// A scene of that model alone, whose class is the name of its file. It takes over the model.
void scene_of_model(dio_model model, const char *path, composed_scene *out);
void scene_free(composed_scene *scene);

// The name of a file without its folder and ending. The caller frees it.
char *stem_of(const char *path);

// Gives the object a class that is in `classes`.
void set_class(const composed_scene *scene, const char *name, scene_object *object);

uint32_t count_labelled(const composed_scene *scene);

// The longest of the objects' animations, in seconds; 0 if none plays.
double scene_duration(const composed_scene *scene);

// Destroy *out whether or not this succeeds.
bool compose(const composed_scene *scene, dio_composition *out);
