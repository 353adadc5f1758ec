#include "commands.h"
#include "overwrite.h"
#include "progress.h"
#include "shoot.h"
#include "task.h"
#include "views.h"

#include <stdlib.h>

typedef struct loading {
    const settings *given;
    subject model;
} loading;

static bool load_subject(void *context) {
    loading *job = context;
    return subject_open(job->given, job->given->inputs[0], &job->model);
}

static void count_picture(shoot_event event, void *bar) {
    if (event == SHOOT_RENDERED) progress_step(bar);
}

static bool check_usage(const settings *given, output *files) {
    if (!check_camera_flags(given) || !output_plan(given, given->out, files)) return false;
    if (given->shard.count == 1) return true;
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

static bool check_nothing_is_lost(const settings *given, const subject *model, const output *files) {
    input_set inputs = {0};
    input_set_add_flags(&inputs, given);
    input_set_add_model(&inputs, model);
    bool safe = check_overwrites(files, given->shard, &inputs, PROVENANCE_UNKNOWN);
    input_set_free(&inputs);
    return safe;
}

static void print_stats(const settings *given, const studio *room, const picture_stats *stats, double started) {
    json_t *object = picture_stats_to_json(given, room, stats), *timings = json_object_get(object, "timings");
    json_object_set_new(timings, "device_ms", json_milliseconds(room->device_seconds));
    json_object_set_new(timings, "environment_ms", json_milliseconds(room->environment_seconds));
    json_object_set_new(timings, "total_ms", json_milliseconds(seconds_now() - started));
    if (room->timed_paths > 0) {
        json_object_set_new(object, "paths_per_second", json_integer(llround(room->timed_paths / room->path_seconds)));
    }
    print_json(object);
}

static bool render(const settings *given, studio *room, subject *model, output *files, double started) {
    size_t own_frames = ((size_t)files->frame_count + given->shard.count - 1 - given->shard.index) / given->shard.count;
    if (!given->quiet) subject_print_warnings(model, given->inputs[0]);
    room->counts_samples = !given->quiet && own_frames < 2;
    progress bar = progress_begin("frames", own_frames, given->quiet);
    picture_stats stats;
    bool rendered = shoot_pictures(&(shoot){given, room, model, files, given->shard, count_picture, &bar}, &stats);
    progress_erase(&bar);
    if (rendered && given->stats) print_stats(given, room, &stats, started);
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
    studio room;
    task_start(&loader, load_subject, &job);
    bool has_studio = studio_open(given, &room);
    bool rendered = task_finish(&loader) && has_studio && check_nothing_is_lost(given, &job.model, &files) &&
                    render(given, &room, &job.model, &files, started);
    studio_close(&room);
    subject_close(&job.model);
    return rendered ? EXIT_SUCCESS : report_failure(EXIT_FAILURE);
}
