#include "batch/input_files.h"

#include "batch/path_text.h"
#include "batch/report.h"

void describe_input_files(const model_file *model, dio_file_time load_began, json_t *outcome) {
    json_t *names = must(json_array()), *escaped = must(json_array());
    const size_t count = json_array_size(model->files);
    for (size_t i = 1; i < count; i++) { // the first is the model's own
        json_array_append_new(names, json_text(json_string_value(json_array_get(model->files, i))));
        json_array_append_new(escaped, path_to_json(json_string_value(json_array_get(model->files, i))));
    }
    const hash_digits state = digits_of(hash_listed_files(0, escaped));
    // A file that changed during loading may have been read before the change, so no later state may match.
    bool is_uncertain = false;
    for (size_t i = 1; i < count; i++) {
        is_uncertain =
            is_uncertain || was_changed_since(json_string_value(json_array_get(model->files, i)), load_began);
    }
    json_object_set_new(outcome, "inputs", json_string(is_uncertain ? "uncertain" : state.text));
    json_object_set(outcome, "files", names);
    if (!json_equal(names, escaped)) json_object_set(outcome, "escaped_files", escaped);
    json_decref(names);
    json_decref(escaped);
}
