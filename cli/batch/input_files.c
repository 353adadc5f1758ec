#include "batch/input_files.h"

#include "batch/path_text.h"
#include "batch/report.h"

enum { CLOCK_TOLERANCE = 2 }; // seconds, by which a file server's clock may be ahead

static bool is_before(dio_file_time a, dio_file_time b) {
    return a.seconds < b.seconds || (a.seconds == b.seconds && a.nanoseconds < b.nanoseconds);
}

static bool was_changed_since(const char *path, dio_file_time moment) {
    dio_file_time touched = file_info(path).touched;
    return !is_before(touched, moment) && touched.seconds <= dio_file_time_now().seconds + CLOCK_TOLERANCE;
}

void describe_input_files(const model_file *model, dio_file_time load_began, json_t *outcome) {
    json_t *names = must(json_array()), *escaped = must(json_array());
    const uint32_t count = dio_model_count(model->model, DIO_MODEL_FILES);
    for (uint32_t i = 1; i < count; i++) { // the first is the model's own
        json_array_append_new(names, json_text(dio_model_name(model->model, DIO_MODEL_FILES, i)));
        json_array_append_new(escaped, path_to_json(dio_model_name(model->model, DIO_MODEL_FILES, i)));
    }
    const hash_digits state = digits_of(hash_listed_files(0, escaped));
    // A file that changed during loading may have been read before the change, so no later state may match.
    bool is_uncertain = false;
    for (uint32_t i = 1; i < count; i++) {
        is_uncertain = is_uncertain || was_changed_since(dio_model_name(model->model, DIO_MODEL_FILES, i), load_began);
    }
    json_object_set_new(outcome, "inputs", json_string(is_uncertain ? "uncertain" : state.text));
    json_object_set(outcome, "files", names);
    if (!json_equal(names, escaped)) json_object_set(outcome, "escaped_files", escaped);
    json_decref(names);
    json_decref(escaped);
}
