// `diorama batch`. It plans the jobs, learns from the report which are done, claims their names, and supervises a
// second process that renders the rest.
#include "batch/claims.h"
#include "batch/path_text.h"
#include "batch/report.h"
#include "batch/search.h"
#include "batch/supervisor.h"
#include "batch/worker.h"
#include "commands.h"
#include "failure.h"
#include "options/shot.h"
#include "options/views.h"
#include "progress.h"

#include <stdlib.h>
#include <string.h>

typedef struct batch {
    const settings *given;
    record_file report, claims;
    progress bar;
    size_t rendered, failed;
} batch;

static bool check_usage(const settings *given) {
    if (!given->input_count && dio_stream_is_terminal(DIO_STREAM_INPUT)) return fail("batch needs a model or a folder");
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
    bool recorded = record_file_append(&run->report, record, false);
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
    bool writable = create_folders_above(inside) && ok(dio_check_writable(inside));
    free(inside);
    return writable;
}

static bool refuse_taken_name(batch *run, job *item) {
    char *error = text_printf("%s: that name belongs to the picture of %s; give every run into this folder the same "
                              "--base, or delete the picture",
                              item->output, item->rival);
    json_t *outcome = failed_outcome("failed", error);
    item->state = JOB_FINISHED;
    bool recorded = record_outcome(item, outcome, run);
    json_decref(outcome);
    free(error);
    return recorded;
}

static void print_summary(const batch *run, const plan *work, size_t done_before) {
    char *skipped = describe_skipped(work->skipped);
    print_line(stderr, "%zu rendered, %zu done before, %zu failed%s, in %.1f s; see %s", run->rendered, done_before,
               run->failed, skipped, dio_os_seconds() - run->bar.started, run->report.path);
    free(skipped);
}

static bool render_plan(batch *run, plan *work) {
    size_t done_before = 0;
    for (size_t i = 0; i < work->count; i++)
        done_before += work->jobs[i].state == JOB_DONE_BEFORE && !work->jobs[i].rival;
    run->bar = progress_begin("models", work->count - done_before, run->given->quiet);
    bool going = true;
    for (size_t i = 0; going && i < work->count; i++)
        going = !work->jobs[i].rival || refuse_taken_name(run, &work->jobs[i]);
    going = going && supervise(run->given, work, record_outcome, run) && report_tidy(&run->report, work);
    progress_erase(&run->bar);
    if (going && !run->given->quiet) print_summary(run, work, done_before);
    return going;
}

int run_batch(settings *given) {
    dio_process supervisor;
    if (dio_process_open_parent(&supervisor) == DIO_OK) return run_worker(given, supervisor);
    if (!read_views(given)) return report_failure(EXIT_FAILURE);
    if (!check_usage(given)) return report_failure(EXIT_USAGE);
    batch run = {.given = given};
    plan work;
    bool completed = plan_batch(given, &work) && check_out_dir(given) && report_open(given, &work, &run.report) &&
                     claim_names(given, &work, &run.claims) && render_plan(&run, &work);
    record_file_close(&run.report);
    record_file_close(&run.claims);
    plan_free(&work);
    if (!completed) return report_failure(EXIT_FAILURE);
    return run.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
