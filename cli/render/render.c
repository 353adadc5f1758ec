#include "commands.h"
#include "options/shot.h"
#include "options/views.h"
#include "progress.h"
#include "render/frames.h"
#include "render/overwrite.h"
#include "task.h"

#include <stdlib.h>

typedef struct loading {
    const settings *given;
    model_file model;
} loading;

static bool load_model(void *context) {
    loading *job = context;
    return model_file_open(job->given, job->given->inputs[0], &job->model);
}

static void count_picture(render_event event, void *bar) {
    if (event == RENDER_PICTURE_DONE) progress_step(bar);
}

static bool check_usage(const settings *given, output *files) {
    if (!check_camera_flags(given) || !output_plan(given, given->out, files)) return false;
    if (given->shard.count == 1) return true;
    if (given->real_time) return fail("--shard cannot split --realtime, whose frames build on one another");
    if (!files->frame_count) return fail("--shard splits a sequence: add --frames, --turntable or --views");
    return !files->is_movie ||
           fail("--shard cannot split one animated file: write numbered ones, such as out-####.png");
}

// Tries the folder first, so that no time is spent on a picture that cannot be kept.
static bool check_first_file(const output *files) {
    char *path = output_path_of(files, files->given->shard.index);
    bool writable = ok(dio_check_writable(path));
    free(path);
    return writable;
}

static bool check_nothing_is_lost(const settings *given, const model_file *model, const output *files) {
    input_set inputs = {0};
    input_set_add_flags(&inputs, given);
    input_set_add_model(&inputs, model);
    bool safe = check_overwrites(files, given->shard, &inputs, PROVENANCE_UNKNOWN);
    input_set_free(&inputs);
    return safe;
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
    json_t *warnings = model_names(model, DIO_MODEL_WARNINGS);
    if (!given->quiet) print_warnings(model, warnings);
    json_array_clear(warnings);
    if (given->stats) start_timing_passes(gpu);

    progress bar = progress_begin("frames", own_frames, given->quiet);
    bool shows_samples = !given->quiet && own_frames < 2;
    const render_request request = {given, gpu, model, files, given->shard, shows_samples, count_picture, &bar};
    picture_stats stats;
    bool rendered = render_frames(&request, &stats, warnings);
    progress_erase(&bar);
    if (!given->quiet) print_warnings(model, warnings);
    json_decref(warnings);
    if (rendered && given->stats) print_stats(given, gpu, &stats, started);
    return rendered;
}

int run_render(settings *given) {
    double started = seconds_now();
    output files;
    if (!read_views(given)) return report_failure(EXIT_FAILURE);
    if (!check_usage(given, &files)) return report_failure(EXIT_USAGE);
    if (!check_first_file(&files)) return report_failure(EXIT_FAILURE);

    loading job = {.given = given};
    task loader = {0};
    device gpu;
    task_start(&loader, load_model, &job);
    bool has_device = device_open(given, &gpu);
    bool rendered = task_finish(&loader) && has_device && check_nothing_is_lost(given, &job.model, &files) &&
                    render(given, &gpu, &job.model, &files, started);
    device_close(&gpu);
    model_file_close(&job.model);
    return rendered ? EXIT_SUCCESS : report_failure(EXIT_FAILURE);
}
