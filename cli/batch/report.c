#include "batch/report.h"

#include "batch/path_text.h"
#include "batch/report_v1.h"
#include "failure.h"

#include <stdlib.h>
#include <string.h>

// ---- Stamps ----

hash_digits report_key(const job *item) {
    return digits_of(hash_text(hash_text(0, item->name), strrchr(item->output, '.')));
}

// The key for the failure of a model whose name another model has, so that each keeps its line.
static hash_digits key_without_name(const char *full_path) {
    return digits_of(hash_text(0, full_path));
}

uint64_t hash_listed_files(uint64_t hash, const json_t *paths) {
    for (size_t i = 0; i < json_array_size(paths); i++) {
        char *path = path_from_json(json_array_get(paths, i));
        hash = hash_file_state(hash, path);
        free(path);
    }
    return hash;
}

// `inputs` is the digits of hash_listed_files over the files that the model names.
static json_t *make_stamp(const job *item, const char *inputs) {
    hash_digits key = item->rival ? key_without_name(item->full_path) : report_key(item);
    return must(json_sprintf("%s%s", key.text, digits_of(hash_text(item->fingerprint, inputs)).text));
}

// ---- Resuming ----

static bool add_file_state(const output_file *file, void *sum) {
    *(uint64_t *)sum += output_file_state(file->path);
    return true;
}

static bool outputs_are_unchanged(const settings *given, const job *item, const char *written) {
    uint64_t sum = 0;
    return job_visit_files(given, item, add_file_state, &sum) && strcmp(digits_of(sum).text, written) == 0;
}

static bool inputs_are_unchanged(const job *item, const json_t *record) {
    const json_t *paths = json_object_get(record, "escaped_files");
    json_t *stamp =
        make_stamp(item, digits_of(hash_listed_files(0, paths ? paths : json_object_get(record, "files"))).text);
    bool unchanged = json_equal(stamp, json_object_get(record, "stamp"));
    json_decref(stamp);
    return unchanged;
}

static void resume(const settings *given, const json_t *record, job *item) {
    const char *written = json_string_value(json_object_get(record, "written"));
    if (json_is_true(json_object_get(record, "unsigned"))) item->known = PROVENANCE_UNSIGNED;
    if (!written) return;
    item->known = PROVENANCE_WRITTEN_BEFORE;
    item->labelled_count = (uint32_t)json_integer_value(json_object_get(record, "labelled"));
    if (!given->force && inputs_are_unchanged(item, record) && outputs_are_unchanged(given, item, written)) {
        item->state = JOB_DONE_BEFORE;
    }
}

// A model that failed has no picture to hold its name. If this job takes the name, that failure gets another key.
static bool keep_failure_of_other_model(record_file *report, json_t *record, const job *item) {
    const char *model = json_string_value(json_object_get(record, "model"));
    if (!model || !json_object_get(record, "error") || !is_another_file(model, item->model)) return true;
    char *current_folder = NULL;
    if (!ok(dio_resolve_path(".", &current_folder))) return false;
    char *full_path = absolute_path(current_folder, model, "");
    json_object_set_new(record, "stamp", json_sprintf("%s%s", key_without_name(full_path).text, digits_of(0).text));
    free(full_path);
    dio_free(current_folder);
    return record_file_append(report, record, false);
}

static bool resume_jobs(const settings *given, record_file *report, plan *work) {
    bool going = true;
    json_t *other_reports = read_v1_reports(given->out_dir, report->path);
    for (job *item = work->jobs + work->first_new; going && item < work->jobs + work->count; item++) {
        const hash_digits key = report_key(item);
        json_t *record = record_file_get(report, key.text);
        if (is_v1_success(record)) {
            resume_v1(given, record, true, item);
        } else {
            resume_v1(given, json_object_get(other_reports, key.text), false, item);
            resume(given, record, item);
        }
        going = keep_failure_of_other_model(report, record, item);
        json_decref(record);
    }
    json_decref(other_reports);
    return going;
}

char *report_path(const settings *given) {
    if (given->report) return text_printf("%s", given->report);
    if (given->shard.count == 1) return text_printf("%s/report.jsonl", given->out_dir);
    return text_printf("%s/report-%u-of-%u.jsonl", given->out_dir, given->shard.index, given->shard.count);
}

static bool check_report_is_no_input(const settings *given, const plan *work, const char *path) {
    input_set inputs = {0};
    input_set_add_flags(&inputs, given);
    for (size_t i = work->first_new; given->report && i < work->count; i++) input_set_add(&inputs, work->jobs[i].model);
    bool safe = check_not_an_input(&inputs, path);
    input_set_free(&inputs);
    return safe;
}

bool report_open(const settings *given, plan *work, record_file *out) {
    if (!out->path) *out = (record_file){.path = report_path(given), .first_field = "model", .key_field = "stamp"};
    bool opened = create_folders_above(out->path) && check_report_is_no_input(given, work, out->path) &&
                  record_file_lock(out) && (work->first_new || record_file_compact(out));
    record_file_unlock(out);
    return opened && resume_jobs(given, out, work);
}

// ---- Writing ----

json_t *report_record(const job *item, json_t *outcome) {
    const char *inputs = json_string_value(json_object_get(outcome, "inputs"));
    json_t *record = must(json_pack("{so}", "model", json_text(item->model)));
    json_object_update(record, outcome);
    json_object_del(record, "inputs");
    // After a failure the old pictures are still there, and only this line remembers whose they are.
    if (item->known == PROVENANCE_UNSIGNED && !item->rival && !json_object_get(outcome, "written")) {
        json_object_set_new(record, "unsigned", json_true());
    }
    json_object_set_new(record, "stamp", make_stamp(item, inputs ? inputs : ""));
    return record;
}

bool report_tidy(record_file *report, const plan *work, json_t *abandoned) {
    if (!record_file_lock(report)) return false;
    for (const job *item = work->jobs; item < work->jobs + work->count; item++) {
        if (!item->rival) json_object_del(report->lines, key_without_name(item->full_path).text);
        json_object_del(abandoned, report_key(item).text);
    }
    const char *key;
    json_t *value;
    json_object_foreach(abandoned, key, value) json_object_del(report->lines, key);
    return record_file_compact(report); // the lock lasts until the file is closed, so the last run out is alone
}
