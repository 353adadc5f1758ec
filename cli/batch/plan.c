#include "batch/plan.h"

#include "batch/path_list.h"
#include "batch/path_text.h"
#include "batch/search.h"
#include "batch/wildcards.h"
#include "failure.h"

#include <stdlib.h>
#include <string.h>

// ---- Gathering ----

// A model that is named twice gets one job.
static void add_model(const char *path, void *context) {
    plan *work = context;
    char *full_path = absolute_path(work->current_folder, path, "");
    if (json_object_get(work->full_paths, full_path)) {
        free(full_path);
        return;
    }
    json_object_set_new_nocheck(work->full_paths, full_path, json_null());
    if (work->count == work->capacity) {
        work->capacity = 2 * work->capacity + 64;
        work->jobs = must(realloc(work->jobs, work->capacity * sizeof *work->jobs));
    }
    work->jobs[work->count++] = (job){.model = text_printf("%s", path), .full_path = full_path};
}

// Shortens the base to the deepest folder that also holds `full_path`.
static void widen_base(plan *work, const char *full_path) {
    if (!work->base) work->base = text_printf("%s", full_path);
    work->base[common_folder_length(work->base, full_path)] = '\0';
}

static void add_input(const char *path, void *context) {
    plan *work = context;
    bool is_folder = file_info(path).kind == DIO_FILE_FOLDER;
    char *full_path = absolute_path(work->current_folder, path, is_folder ? "/" : "");
    widen_base(work, full_path);
    free(full_path);
    if (is_folder) {
        search_for_models(path, add_model, work, work->skipped);
    } else {
        add_model(path, work);
    }
}

// Shards share out the sorted list, so they must have all of it.
static bool add_inputs(const settings *given, plan *work) {
    bool reads_list = !given->input_count;
    const bool is_first = !work->base;
    for (size_t i = 0; i < given->input_count; i++) {
        reads_list |= names_a_stream(given->inputs[i]);
        if (is_first && !names_a_stream(given->inputs[i])) expand_wildcards(given->inputs[i], add_input, work);
    }
    work->is_complete = !reads_list;
    return !reads_list || take_listed_paths(given->shard.count > 1, add_input, work, &work->is_complete);
}

// ---- Sharing out ----

static int by_full_path(const void *a, const void *b) {
    return strcmp(((const job *)a)->full_path, ((const job *)b)->full_path);
}

static void free_job(job *item) {
    free(item->model);
    free(item->full_path);
    free(item->output);
    free(item->rival);
}

static void keep_shard(plan *work, shard part) {
    qsort(work->jobs + work->first_new, work->count - work->first_new, sizeof *work->jobs, by_full_path);
    size_t kept = work->first_new;
    for (size_t i = kept; i < work->count; i++) {
        if (i % part.count == part.index) {
            work->jobs[kept++] = work->jobs[i];
        } else {
            free_job(&work->jobs[i]);
        }
    }
    work->count = kept;
}

bool plan_gather(const settings *given, plan *work) {
    work->first_new = work->count;
    do {
        if (!add_inputs(given, work)) return false;
    } while (!work->count && !work->is_complete);
    if (!work->count) {
        char *skipped = describe_skipped(work->skipped);
        set_failure("found no .glb or .gltf file, nor any .vrm or .stl%s", skipped);
        free(skipped);
        return false;
    }
    if (given->base) {
        free(work->base);
        work->base = absolute_path(work->current_folder, given->base, "/");
    }
    keep_shard(work, given->shard);
    return true;
}

// ---- Naming ----

bool plan_outgrew_its_base(const plan *work) {
    return work->first_new && strlen(work->base) != work->named_base_length;
}

// The model's whole name is kept, ending and all, so that no two models of one run can share a picture.
bool plan_name_outputs(const settings *given, plan *work) {
    const uint64_t flags = picture_fingerprint(given);
    if (plan_outgrew_its_base(work)) work->first_new = 0;
    const size_t base_length = work->named_base_length = strlen(work->base);
    if (!base_length) return fail("the models are on several drives, so give each drive a batch of its own");
    for (job *item = work->jobs + work->first_new; item < work->jobs + work->count; item++) {
        if (strncmp(item->full_path, work->base, base_length) != 0) {
            return fail("%s is not a file inside %s", item->model, work->base);
        }
        free(item->output);
        free(item->rival);
        *item = (job){.model = item->model, .full_path = item->full_path, .name = item->full_path + base_length};
        char *mirrored = join_path(given->out_dir, item->name);
        item->output = text_printf("%s.%s", mirrored, given->format);
        free(mirrored);
        item->fingerprint = hash_file_state(hash_text(flags, item->full_path), item->model);
    }
    return true;
}

// ---- Life ----

bool plan_begin(plan *out) {
    *out = (plan){.skipped = must(json_object()), .full_paths = must(json_object())};
    return ok(dio_resolve_path(".", &out->current_folder));
}

void plan_free(plan *work) {
    for (size_t i = 0; i < work->count; i++) free_job(&work->jobs[i]);
    free(work->jobs);
    free(work->base);
    dio_free(work->current_folder);
    json_decref(work->skipped);
    json_decref(work->full_paths);
}

bool job_visit_files(const settings *given, const job *item, bool (*visit)(const output_file *file, void *context),
                     void *context) {
    output files;
    if (!output_plan(given, item->output, &files)) return false;
    files.labelled_count = item->labelled_count;
    return output_visit(&files, (shard){0, 1}, visit, context);
}

char *job_first_file(const settings *given, const job *item) {
    output files;
    return output_plan(given, item->output, &files) ? output_path_of(&files, 0) : text_printf("%s", item->output);
}
