#include "batch/report.h"
#include "batch/supervisor.h"
#include "commands.h"
#include "output.h"
#include "progress.h"
#include "task.h"
#include "views.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct batch {
    const settings *given;
    report log;
    progress bar;
    size_t rendered, failed;
} batch;

static bool check_usage(const settings *given) {
    if (!given->input_count && isatty(STDIN_FILENO)) return fail("batch needs a model or a folder");
    output files;
    char *name = text_printf("picture.%s", given->format);
    bool known = !strpbrk(given->format, "./") && dio_image_format_from_path(name, &files.format) == DIO_OK;
    bool usable =
        known ? output_plan(given, name, &files) : fail("--format takes png|jpg|webp|exr|pfm, not '%s'", given->format);
    free(name);
    return usable && check_camera_flags(given);
}

static void print_problems(batch *run, const job *item, const char *error, const json_t *warnings) {
    for (size_t i = 0; i < json_array_size(warnings) && !run->given->quiet; i++) {
        progress_erase(&run->bar);
        print_warning(item->model, json_string_value(json_array_get(warnings, i)));
    }
    if (!error) return;
    progress_erase(&run->bar);
    set_failure("%s", error);
    name_in_failure(item->model);
    report_failure(EXIT_FAILURE);
}

static bool record_outcome(const job *item, json_t *outcome, void *context) {
    batch *run = context;
    const char *error = json_string_value(json_object_get(outcome, "error"));
    *(error ? &run->failed : &run->rendered) += 1;
    print_problems(run, item, error, json_object_get(outcome, "warnings"));
    json_t *record = report_record(item, outcome);
    bool recorded = report_append(&run->log, record);
    if (run->given->stats) {
        progress_erase(&run->bar);
        print_json(json_incref(record));
        fflush(stdout);
    }
    json_decref(record);
    progress_step(&run->bar);
    return recorded;
}

static bool check_out_dir(const settings *given) {
    char *inside = text_printf("%s/picture.%s", given->out_dir, given->format);
    bool writable = make_folders_for(inside) && ok(dio_check_writable(inside));
    free(inside);
    return writable;
}

static bool render_plan(batch *run, plan *work) {
    size_t done_before = 0;
    for (size_t i = 0; i < work->count; i++) done_before += work->jobs[i].state == JOB_FINISHED;
    run->bar = progress_begin("models", work->count - done_before, run->given->quiet);
    bool completed = supervise(run->given, work, record_outcome, run);
    progress_erase(&run->bar);
    if (completed && !run->given->quiet) {
        print_line(stderr, "%zu rendered, %zu done before, %zu failed, in %.1f s; see %s", run->rendered, done_before,
                   run->failed, seconds_now() - run->bar.started, run->log.path);
    }
    return completed;
}

int run_batch(settings *given) {
    if (!read_views(given)) return report_failure(EXIT_FAILURE);
    if (!check_usage(given)) return report_failure(EXIT_USAGE);
    batch run = {.given = given};
    plan work;
    bool completed = plan_batch(given, &work) && check_out_dir(given) && report_open(given, &work, &run.log) &&
                     render_plan(&run, &work);
    report_close(&run.log);
    plan_free(&work);
    if (!completed) return report_failure(EXIT_FAILURE);
    return run.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
