#include "model_file.h"

#include "paths.h"
#include "task.h"

#include <stdlib.h>
#include <string.h>

static bool is_piped(const settings *given, const char *path) {
    return names_a_stream(path) && given->command & (COMMAND_RENDER | COMMAND_INFO);
}

// It lies in no folder, so it may name other files only with --root.
static bool load_standard_input(dio_model_options *options, dio_model *out) {
    char *bytes = NULL;
    size_t size = 0;
    options->folder = options->root;
    bool loaded = read_stream(stdin, "-", (size_t)options->max_file_bytes, &bytes, &size) &&
                  ok(dio_model_load_memory(bytes, size, options, out));
    free(bytes);
    return loaded;
}

static bool load(const settings *given, const char *path, dio_model *out) {
    dio_model_options options = dio_model_defaults();
    options.root = given->root;
    options.up = (dio_up_axis)given->model_up;
    options.max_texture_size = given->max_texture_size;
    options.decode_images = options.generate_tangents = given->command != COMMAND_INFO;
    if (given->max_memory) {
        uint64_t bytes = (uint64_t)given->max_memory << 20;
        options.max_file_bytes = options.max_decoded_bytes = options.max_image_bytes = bytes;
        options.max_expansion = bytes; // whoever states a limit needs no second one in proportion to the file
    }
    if (is_piped(given, path)) return load_standard_input(&options, out);
    dio_status status = dio_model_load(path, &options, out);
    if (ok(status)) return true;
    if (status == DIO_GLTF_URI && !strstr(failure_text(), "--root")) {
        return fail("%s (--root DIR widens the folder that a model may read)", failure_text());
    }
    return false;
}

bool model_file_open(const settings *given, const char *path, model_file *out) {
    double started = seconds_now();
    *out = (model_file){.path = text_printf("%s", path)};
    bool opened = load(given, path, &out->model);
    out->files = must(json_array());
    out->warnings = model_names(out, DIO_MODEL_WARNINGS);
    for (uint32_t i = 0; i < dio_model_count(out->model, DIO_MODEL_FILES); i++) {
        json_array_append_new(out->files, json_string_nocheck(dio_model_name(out->model, DIO_MODEL_FILES, i)));
    }
    out->load_seconds = seconds_now() - started;
    if (!opened) name_in_failure(path);
    return opened;
}

void model_file_close(model_file *file) {
    dio_model_destroy(file->model);
    json_decref(file->files);
    json_decref(file->warnings);
    free(file->path);
    *file = (model_file){0};
}

json_t *model_names(const model_file *file, dio_model_list list) {
    json_t *names = must(json_array());
    for (uint32_t i = 0; i < dio_model_count(file->model, list); i++) {
        json_array_append_new(names, json_text(dio_model_name(file->model, list, i)));
    }
    return names;
}

void add_subject_warnings(const dio_subject_info *subject, json_t *warnings) {
    if (!subject->instance_count) json_array_append_new(warnings, json_string("the scene has nothing to draw"));
    if (subject->was_inside_out) {
        json_array_append_new(warnings,
                              json_string("the faces are wound against their normals; they were turned round"));
    }
}

// ---- Flags that name a part of a model ----

// A name wins over an index, so that an animation called "1" can be had.
static bool find(dio_model model, dio_model_list list, const char *flag, const char *wanted, uint32_t *out) {
    if (!wanted || dio_model_find(model, list, wanted, out) == DIO_OK) return true;
    if (wanted[strspn(wanted, "0123456789")]) return fail("--%s: %s", flag, dio_last_error()->message);
    unsigned long long index = strtoull(wanted, NULL, 10);
    uint32_t count = dio_model_count(model, list);
    *out = (uint32_t)index;
    return index < count || fail("--%s %s: the model has %u, numbered from 0", flag, wanted, count);
}

static bool check_listed_animations(const settings *given, uint32_t count) {
    for (uint32_t i = 0; i < given->listed_view_count; i++) {
        uint32_t index = given->listed_views[i].view.animation;
        if (index == DIO_NO_INDEX || index < count) continue;
        return fail("%s: \"animation\" is %u, and the model has %u, numbered from 0", given->views, index, count);
    }
    return true;
}

static bool choose(const settings *given, dio_model model, dio_shot *shot) {
    uint32_t scenes = dio_model_count(model, DIO_MODEL_SCENES);
    uint32_t animations = dio_model_count(model, DIO_MODEL_ANIMATIONS);
    if (was_given(given, "scene")) {
        if (given->scene >= scenes) return fail("--scene %u: the model has %u, numbered from 0", given->scene, scenes);
        shot->scene = given->scene;
    }
    if (was_given(given, "time") && animations) shot->animation = 0;
    if (given->frames && !given->turntable && !animations && given->command != COMMAND_BATCH) {
        return fail("the model has no animation for --frames; --turntable turns it");
    }
    return find(model, DIO_MODEL_VARIANTS, "variant", given->variant, &shot->variant) &&
           find(model, DIO_MODEL_CAMERAS, "camera", given->camera, &shot->camera) &&
           find(model, DIO_MODEL_ANIMATIONS, "animation", given->animation, &shot->animation) &&
           check_listed_animations(given, animations);
}

bool choose_from_model(const settings *given, const model_file *file, dio_shot *shot) {
    if (choose(given, file->model, shot)) return true;
    name_in_failure(file->path);
    return false;
}
