#include "model_file.h"

#include "loading.h"
#include "paths.h"
#include "scene/scene_file.h"
#include "task.h"

#include <stdlib.h>
#include <string.h>

static bool is_piped(const settings *given, const char *path) {
    return names_a_stream(path) && given->command & (COMMAND_RENDER | COMMAND_INFO);
}

static bool open_scene(const settings *given, const char *text, size_t size, const char *folder, model_file *out) {
    if (given->command & (COMMAND_INFO | COMMAND_VIEW)) return fail("only render, batch and serve take a scene");
    if (!folder) return fail("a scene on standard input needs --root, the folder of its models");
    out->is_scene = true;
    return read_scene(given, text, size, folder, &out->scene, out->files, out->warnings);
}

// It lies in no folder, so it may name other files only with --root.
static bool open_standard_input(const settings *given, model_file *out) {
    dio_model_options options = model_options_from_flags(given);
    char *bytes = NULL;
    size_t size = 0;
    options.folder = given->root;
    bool opened = read_stream(stdin, "-", (size_t)options.max_file_bytes, &bytes, &size);
    if (opened && bytes[strspn(bytes, "\xEF\xBB\xBF \t\r\n")] == '{' && is_scene_text(bytes)) {
        opened = open_scene(given, bytes, size, given->root, out);
    } else {
        opened = opened && ok(dio_model_load_memory(bytes, size, &options, &out->model));
    }
    free(bytes);
    return opened;
}

static bool open_file(const settings *given, const char *path, model_file *out) {
    const char *ending = strrchr(path, '.');
    char *text = NULL, *folder = folder_of(path);
    size_t size = 0;
    const bool is_scene = ending && same_ignoring_case(ending, ".json") &&
                          dio_read_file(path, LARGEST_SCENE, &text, &size) == DIO_OK && is_scene_text(text);
    if (is_scene) json_array_append_new(out->files, json_string_nocheck(path));
    bool opened =
        is_scene ? open_scene(given, text, size, folder, out) : load_model(given, path, given->root, &out->model);
    dio_free(text);
    free(folder);
    return opened;
}

bool model_file_open(const settings *given, const char *path, model_file *out) {
    double started = seconds_now();
    *out = (model_file){.path = text_printf("%s", path), .files = must(json_array()), .warnings = must(json_array())};
    bool opened = is_piped(given, path) ? open_standard_input(given, out) : open_file(given, path, out);
    if (out->model.id) {
        note_model(out->model, NULL, out->files, out->warnings);
        scene_of_model(out->model, path, &out->scene);
    }
    out->load_seconds = seconds_now() - started;
    if (!opened) name_in_failure(path);
    return opened;
}

void model_file_close(model_file *file) {
    scene_free(&file->scene);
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

static bool check_scene_flags(const settings *given) {
    static const char *const names[] = {"scene", "variant", "animation", "camera"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (was_given(given, names[i])) return fail("--%s names a part of one model, and this is a scene", names[i]);
    }
    return true;
}

bool choose_from_model(const settings *given, const model_file *file, dio_shot *shot) {
    if (file->is_scene ? check_scene_flags(given) && check_listed_animations(given, 0)
                       : choose(given, file->model, shot))
        return true;
    name_in_failure(file->path);
    return false;
}
