// `diorama batch`. It plans the jobs, learns from the report which are done, claims their names, and supervises a
// second process that renders the rest. While paths arrive on standard input, it does all that again for each few.
#include "batch/claims.h"
#include "batch/path_text.h"
#include "batch/report.h"
#include "batch/search.h"
#include "batch/supervisor.h"
#include "batch/worker.h"
#include "child.h"
#include "commands.h"
#include "dataset/dataset.h"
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
    dio_process worker;
    size_t rendered, failed, done_before;
    json_t *abandoned; // a set of the report's keys for names that jobs have given up
} batch;

static bool check_usage(const settings *given) {
    if (!given->input_count && dio_stream_is_terminal(DIO_STREAM_INPUT)) return fail("batch needs a model or a folder");
    output files;
    char *name = text_printf("picture.%s", given->format);
    bool usable = output_plan(given, name, &files);
    free(name);
    return usable && check_camera_flags(given) && check_dataset_views(given);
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

static bool record_outcome(job *item, json_t *outcome, void *context) {
    batch *run = context;
    const char *error = json_string_value(json_object_get(outcome, "error"));
    *(error ? &run->failed : &run->rendered) += 1;
    item->is_written = !error;
    item->labelled_count = (uint32_t)json_integer_value(json_object_get(outcome, "labelled"));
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

// ---- When the base widens ----

// Also removes the folders that this leaves empty, within --out-dir.
static bool remove_file(const output_file *file, void *context) {
    const size_t out_dir_length = strlen(((const batch *)context)->given->out_dir);
    char *path = text_printf("%s", file->path), *slash = NULL;
    while (dio_remove_file(path) == DIO_OK && (slash = strrchr(path, '/')) && (size_t)(slash - path) > out_dir_length) {
        *slash = '\0';
        if (file_info(path).is_link) break;
    }
    free(path);
    return true;
}

// Takes back what this run has made under the old names, so that it ends as if the whole list had come at once.
static void abandon_names(batch *run, const plan *work) {
    for (const job *item = work->jobs; item < work->jobs + work->first_new; item++) {
        if (item->state != JOB_FINISHED || item->known != PROVENANCE_UNKNOWN) continue;
        json_object_set_new(run->abandoned, report_key(item).text, json_null());
        if (item->is_written) job_visit_files(run->given, item, remove_file, run);
    }
    run->rendered = run->failed = run->done_before = run->bar.done = run->bar.total = 0;
}

// ---- The whole ----

static void count_new_jobs(batch *run, plan *work) {
    size_t added = 0;
    for (job *item = work->jobs + work->first_new; item < work->jobs + work->count; item++) {
        if (item->rival) item->state = JOB_REFUSED;
        *(item->state == JOB_DONE_BEFORE ? &run->done_before : &added) += 1;
    }
    progress_add(&run->bar, added, run->given->quiet);
}

// A name that is taken is a failure only once the names are certain.
static bool refuse_taken_names(batch *run, plan *work) {
    bool going = true;
    for (size_t i = 0; going && i < work->count && (work->is_complete || run->given->base); i++) {
        going = work->jobs[i].state != JOB_REFUSED || refuse_taken_name(run, &work->jobs[i]);
    }
    return going;
}

static bool render_more(batch *run, plan *work) {
    const settings *given = run->given;
    if (!plan_gather(given, work)) return false;
    if (plan_outgrew_its_base(work)) abandon_names(run, work);
    if (!plan_name_outputs(given, work) || !check_out_dir(given) || !report_open(given, work, &run->report) ||
        !claim_names(given, work, &run->claims)) {
        return false;
    }
    count_new_jobs(run, work);
    return refuse_taken_names(run, work) && supervise(given, work, &run->worker, record_outcome, run);
}

static void print_summary(const batch *run, const plan *work) {
    char *skipped = describe_skipped(work->skipped);
    print_line(stderr, "%zu rendered, %zu done before, %zu failed%s, in %.1f s; see %s", run->rendered,
               run->done_before, run->failed, skipped, dio_os_seconds() - run->bar.started, run->report.path);
    free(skipped);
}

int run_batch(settings *given) {
    dio_process supervisor;
    if (dio_process_open_parent(&supervisor) == DIO_OK) return run_worker(given, supervisor);
    const int views_status = read_views_aloud(given);
    if (views_status) return views_status;
    if (!check_usage(given)) return report_failure(EXIT_USAGE);
    batch run = {.given = given, .bar = progress_begin("models", 0, true), .abandoned = must(json_object())};
    plan work;
    bool going = plan_begin(&work);
    while (going && !work.is_complete) going = render_more(&run, &work);
    child_dismiss(&run.worker);
    going = going && report_tidy(&run.report, &work, run.abandoned);
    progress_erase(&run.bar);
    if (going && !given->quiet) print_summary(&run, &work);
    record_file_close(&run.report);
    record_file_close(&run.claims);
    json_decref(run.abandoned);
    plan_free(&work);
    if (!going) return report_failure(EXIT_FAILURE);
    return run.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
