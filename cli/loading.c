#include "loading.h"

#include "failure.h"

#include <stdlib.h>
#include <string.h>

dio_model_options model_options_from_flags(const settings *given) {
    dio_model_options options = dio_model_defaults();
    options.root = given->root;
    options.up = (dio_up_axis)given->model_up;
    options.max_texture_size = given->max_texture_size;
    options.decode_images = options.generate_tangents = given->command != COMMAND_INFO;
    if (given->command == COMMAND_VIEW) options.simplify_above = 1000000; // for the frames in which the camera moves
    if (given->max_memory) {
        uint64_t bytes = (uint64_t)given->max_memory << 20;
        options.max_file_bytes = options.max_decoded_bytes = options.max_image_bytes = bytes;
        options.max_expansion = bytes; // whoever states a limit needs no second one in proportion to the file
    }
    return options;
}

bool load_model(const settings *given, const char *path, const char *root, dio_model *out) {
    dio_model_options options = model_options_from_flags(given);
    options.root = root;
    dio_status status = dio_model_load(path, &options, out);
    if (ok(status)) return true;
    if (status == DIO_GLTF_URI && !strstr(failure_text(), "--root")) {
        return fail("%s (--root DIR widens the folder that a model may read)", failure_text());
    }
    return false;
}

void note_model(dio_model model, const char *name, json_t *files, json_t *warnings) {
    for (uint32_t i = 0; i < dio_model_count(model, DIO_MODEL_FILES); i++) {
        json_array_append_new(files, json_string_nocheck(dio_model_name(model, DIO_MODEL_FILES, i)));
    }
    for (uint32_t i = 0; i < dio_model_count(model, DIO_MODEL_WARNINGS); i++) {
        char *text =
            text_printf("%s%s%s", name ? name : "", name ? ": " : "", dio_model_name(model, DIO_MODEL_WARNINGS, i));
        json_array_append_new(warnings, json_text(text));
        free(text);
    }
}
