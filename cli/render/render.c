#include "commands.h"
#include "options/views.h"
#include "progress.h"
#include "render/checks.h"
#include "render/frames.h"
#include "task.h"

#include <stdlib.h>

typedef struct loading {
    const settings *given;
    model_file model;
} loading;

static bool open_model(void *context) {
    loading *job = context;
    return model_file_open(job->given, job->given->inputs[0], &job->model);
}

static void count_picture(render_event event, void *bar) {
    if (event == RENDER_PICTURE_DONE) progress_step(bar);
}

static bool check_usage(const settings *given, output *files) {
    if (!check_render_usage(given, files)) return false;
    if (names_a_stream(given->inputs[0]) && dio_stream_is_terminal(DIO_STREAM_INPUT)) {
        return fail("- reads a model from standard input, which is a terminal");
    }
    if (files->is_piped && given->stats) return fail("-o - and --stats contradict: both need standard output");
    return !files->is_piped || !dio_stream_is_terminal(DIO_STREAM_OUTPUT) ||
           fail("-o - writes a file to standard output, which is a terminal");
}

static void print_stats(const settings *given, const device *gpu, const picture_stats *stats, double started) {
    json_t *object = picture_stats_to_json(given, gpu, stats), *timings = json_object_get(object, "timings");
    json_object_set_new(timings, "device_ms", json_milliseconds(gpu->open_seconds));
    json_object_set_new(timings, "environment_ms", json_milliseconds(gpu->environment_seconds));
    json_object_set_new(timings, "total_ms", json_milliseconds(seconds_now() - started));
    if (stats->paths_per_second > 0) {
        json_object_set_new(object, "paths_per_second", json_integer(llround(stats->paths_per_second)));
    }
    add_pass_times(gpu, object);
    print_json(object);
}

static bool render(const settings *given, device *gpu, const model_file *model, output *files, double started) {
    size_t own_frames = ((size_t)files->frame_count + given->shard.count - 1 - given->shard.index) / given->shard.count;
    json_t *warnings = must(json_array());
    if (!given->quiet) print_warnings(model->path, model->warnings);
    if (given->stats) start_timing_passes(gpu);

    progress bar = progress_begin("frames", own_frames, given->quiet);
    bool shows_samples = !given->quiet && own_frames < 2;
    const render_request request = {given, gpu, model, files, given->shard, shows_samples, count_picture, &bar};
    render_result result;
    bool rendered = render_frames(&request, &result, warnings);
    progress_erase(&bar);
    if (!given->quiet) print_warnings(model->path, warnings);
    json_decref(warnings);
    if (rendered && given->stats) print_stats(given, gpu, &result.stats, started);
    if (rendered && files->is_piped) fwrite(result.piped.bytes, 1, result.piped.size, stdout); // main checks for errors
    free(result.piped.bytes);
    return rendered;
}

int run_render(settings *given) {
    double started = seconds_now();
    output files;
    const int views_status = read_views_aloud(given);
    if (views_status) return views_status;
    if (!check_usage(given, &files)) return report_failure(EXIT_USAGE);
    if (!check_first_file(&files)) return report_failure(EXIT_FAILURE);

    loading job = {.given = given};
    task loader = {0};
    device gpu;
    task_start(&loader, open_model, &job);
    bool has_device = device_open(given, &gpu);
    bool rendered = task_finish(&loader) && has_device && check_nothing_is_lost(&job.model, &files) &&
                    render(given, &gpu, &job.model, &files, started);
    device_close(&gpu);
    model_file_close(&job.model);
    return rendered ? EXIT_SUCCESS : report_failure(EXIT_FAILURE);
}
