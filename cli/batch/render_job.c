#include "batch/render_job.h"

#include "batch/input_files.h"
#include "batch/path_text.h"
#include "batch/report.h"
#include "failure.h"
#include "render/frames.h"

#include <stdlib.h>

struct batch_renderer {
    const settings *given;
    device device;
    dio_os_mutex opening; // held until the device is open
};

bool batch_renderer_create(const settings *given, batch_renderer **out) {
    *out = must(calloc(1, sizeof **out));
    (*out)->given = given;
    if (!ok(dio_os_mutex_create(&(*out)->opening))) return false;
    dio_os_mutex_lock((*out)->opening);
    return true;
}

bool batch_renderer_open(batch_renderer *renderer) {
    return device_open(renderer->given, &renderer->device);
}

void batch_renderer_release_jobs(batch_renderer *renderer) {
    dio_os_mutex_unlock(renderer->opening);
}

void batch_renderer_destroy(batch_renderer *renderer) {
    device_close(&renderer->device);
    dio_os_mutex_destroy(renderer->opening);
    free(renderer);
}

bool batch_renderer_is_on_lavapipe(const batch_renderer *renderer) {
    const dio_adapter *adapter = &renderer->device.info.adapter;
    return adapter->type == DIO_ADAPTER_CPU && adapter->backend == DIO_BACKEND_VULKAN;
}

typedef struct job_run {
    batch_renderer *renderer;
    progress_fn progress;
    void *context;
    bool is_device_lost;
} job_run;

static void pass_on_progress(render_event event, void *context) {
    const job_run *run = context;
    run->progress(event != RENDER_WAITING, run->context);
}

static void wait_until_open(const job_run *run) {
    run->progress(false, run->context);
    dio_os_mutex_lock(run->renderer->opening);
    dio_os_mutex_unlock(run->renderer->opening);
    run->progress(true, run->context);
}

static bool check_nothing_is_lost(const settings *given, const job *item, const model_file *model,
                                  const output *files) {
    input_set inputs = {0};
    char *report = report_path(given);
    input_set_add(&inputs, report);
    input_set_add_flags(&inputs, given);
    input_set_add_model(&inputs, model);
    bool safe = check_overwrites(files, (shard){0, 1}, &inputs, item->known);
    input_set_free(&inputs);
    free(report);
    return safe;
}

static bool render_model(job_run *run, const job *item, const model_file *model, json_t *outcome, json_t *warnings) {
    const settings *given = run->renderer->given;
    device *shared = &run->renderer->device;
    output files;
    render_result result;
    if (!output_plan(given, item->output, &files)) return false;
    files.labelled_count = count_labelled(&model->scene);
    if (!create_folders_above(item->output) || !check_nothing_is_lost(given, item, model, &files)) return false;
    wait_until_open(run);
    const render_request request = {given, shared, model, &files, {0, 1}, false, pass_on_progress, run};
    if (!render_frames(&request, &result, warnings)) {
        run->is_device_lost = device_is_lost(shared);
        return false;
    }
    char *first_file = output_path_of(&files, 0);
    json_object_set_new(outcome, "output", json_text(first_file));
    json_object_update_new(outcome, picture_stats_to_json(given, shared, &result.stats));
    if (given->labels) json_object_set_new(outcome, "labelled", json_integer(files.labelled_count));
    json_object_set_new(outcome, "written", json_string(digits_of(result.written_state).text));
    free(first_file);
    return true;
}

json_t *render_job(batch_renderer *renderer, const job *item, progress_fn progress, void *context) {
    job_run run = {renderer, progress, context, false};
    json_t *outcome = must(json_pack("{ss}", "status", "ok"));
    model_file model;
    const dio_file_time load_began = dio_file_time_now();
    bool loaded = model_file_open(renderer->given, item->model, &model);
    describe_input_files(&model, load_began, outcome);
    json_t *warnings = must(json_copy(model.warnings));
    if (!loaded || !render_model(&run, item, &model, outcome, warnings)) {
        json_object_update_new(outcome, json_pack("{ss so}", "status", "failed", "error", json_text(failure_text())));
    }
    json_object_set_new(outcome, "warnings", warnings);
    model_file_close(&model);
    if (!run.is_device_lost) return outcome;
    json_decref(outcome);
    return NULL;
}
