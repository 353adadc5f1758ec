#include "serve/worker.h"

#include "child.h"
#include "render/checks.h"
#include "render/frames.h"
#include "serve/request.h"

#include <stdlib.h>

typedef struct worker {
    const settings *defaults;
    dio_process server;
    device device;
    model_file model;     // the last one that was asked for
    uint64_t model_state; // of its files and of the flags that it was loaded with; 0 if it cannot be used again
} worker;

// ---- The model ----

static uint64_t state_of_model(const settings *given, const model_file *model) {
    static const char *const loading_flags[] = {"root", "model-up", "max-texture-size", "max-memory"};
    uint64_t hash = hash_text(0, given->inputs[0]);
    for (size_t i = 0; i < COUNT_OF(loading_flags); i++) {
        hash = hash_text(hash, was_given(given, loading_flags[i]) ? typed_value(given, loading_flags[i]) : "");
    }
    for (size_t i = 0; i < json_array_size(model->files); i++) {
        hash = hash_file_identity(hash, json_string_value(json_array_get(model->files, i)));
    }
    return hash;
}

// A model with warnings is loaded each time, since a missing picture may turn up where it was not looked for first.
static bool open_model(worker *self, const settings *given) {
    if (self->model_state && self->model_state == state_of_model(given, &self->model)) {
        self->model.load_seconds = 0;
        return true;
    }
    model_file_close(&self->model);
    const dio_file_time load_began = dio_file_time_now();
    const bool opened = model_file_open(given, given->inputs[0], &self->model);
    self->model_state = opened && !json_array_size(self->model.warnings) ? state_of_model(given, &self->model) : 0;
    for (size_t i = 0; i < json_array_size(self->model.files); i++) {
        if (was_changed_since(json_string_value(json_array_get(self->model.files, i)), load_began))
            self->model_state = 0;
    }
    return opened;
}

// ---- The reply ----

// RFC 4648, section 4.
static json_t *json_base64(encoded_file file) {
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *text = must(malloc(file.size / 3 * 4 + 4)), *end = text;
    for (size_t at = 0; at < file.size; at += 3) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++) bits = bits << 8 | (at + i < file.size ? file.bytes[at + i] : 0u);
        for (size_t i = 0; i < 4; i++) *end++ = (char)(at + i <= file.size ? letters[bits >> (18 - 6 * i) & 63] : '=');
    }
    json_t *value = must(json_stringn_nocheck(text, (size_t)(end - text)));
    free(text);
    return value;
}

static bool list_file(const output_file *file, void *list) {
    json_array_append_new(list, json_text(file->path));
    return true;
}

static void describe_result(const worker *self, const output *files, const render_result *result, json_t *reply) {
    json_t *written = must(json_array());
    output_visit(files, (shard){0, 1}, list_file, written);
    json_object_set_new(reply, "written", written);
    json_object_update_new(reply, picture_stats_to_json(files->given, &self->device, &result->stats));
    if (files->is_piped) json_object_set_new(reply, "data", json_base64(result->piped));
}

// ---- A request ----

static void report_work(render_event event, void *context) {
    const worker *self = context;
    if (event != RENDER_WAITING) tell_parent(self->server, json_pack("{ss}", "event", "working"));
}

static bool render(worker *self, const settings *given, json_t *reply, json_t *warnings) {
    output files;
    if (!check_render_usage(given, &files) || !check_first_file(&files) || !open_model(self, given) ||
        !check_nothing_is_lost(&self->model, &files) || !device_load_panoramas(given, &self->device)) {
        return false;
    }
    json_array_extend(warnings, self->model.warnings);
    const render_request request = {given, &self->device, &self->model, &files, {0, 1}, false, report_work, self};
    render_result result;
    const bool rendered = render_frames(&request, &result, warnings);
    if (!rendered && device_is_lost(&self->device)) die_telling_parent(self->server);
    if (rendered) describe_result(self, &files, &result, reply);
    free(result.piped.bytes);
    return rendered;
}

static void answer(json_t *object, void *context) {
    worker *self = context;
    report_work(RENDER_WORKING, self);
    json_t *reply = must(json_pack("{ss}", "status", "ok")), *warnings = must(json_array());
    parsed_request asked;
    if (!read_request(self->defaults, object, &asked, warnings) || !render(self, &asked.given, reply, warnings)) {
        json_object_update_new(reply, json_pack("{ss so}", "status", "failed", "error", json_text(failure_text())));
    }
    request_free(&asked);
    json_object_set_new(reply, "warnings", warnings);
    tell_parent(self->server, json_pack("{ss so}", "event", "done", "reply", reply));
}

int run_serve_worker(const settings *given, dio_process server) {
    worker self = {.defaults = given, .server = server};
    if (!device_open(given, &self.device)) die_telling_parent(server);
    tell_parent(server, json_pack("{ss}", "event", "ready"));
    obey_parent(server, answer, &self);
    device_close(&self.device);
    model_file_close(&self.model);
    return EXIT_SUCCESS;
}
