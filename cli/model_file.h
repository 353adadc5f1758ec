// A model or a scene of models, loaded as the flags say. Nothing here touches a device.
#pragma once

#include "options/settings.h"
#include "scene/scene.h"
#include "text.h"

typedef struct model_file {
    char *path;
    bool is_scene;
    dio_model model;      // null for a scene
    composed_scene scene; // which owns the models. A lone model is its one object.
    json_t *files;        // the paths that were read, its own first, as the bytes that they are
    json_t *warnings;     // of loading
    double load_seconds;
} model_file;

// Call model_file_close whether or not this succeeds. A failure names the file.
bool model_file_open(const settings *given, const char *path, model_file *out);
void model_file_close(model_file *file);

// Looks up what --scene, --variant, --camera and --animation name in the model. A failure names the file.
bool choose_from_model(const settings *given, const model_file *file, dio_shot *shot);

// A JSON array of the names in one of the model's lists.
json_t *model_names(const model_file *file, dio_model_list list);

// Appends to a JSON array of texts what the user should know of how the model was staged.
void add_subject_warnings(const dio_subject_info *subject, json_t *warnings);
