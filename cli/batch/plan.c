#include "batch/plan.h"

#include "batch/path_text.h"
#include "batch/search.h"
#include "failure.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_LIST = 1 << 30 }; // bytes of paths on standard input

typedef struct planner {
    plan *work;
    char *current_folder;
    char *base; // ends with a slash
} planner;

// ---- Gathering ----

static void add_model(const char *path, void *context) {
    const planner *p = context;
    plan *work = p->work;
    if (work->count == work->capacity) {
        work->capacity = 2 * work->capacity + 64;
        work->jobs = must(realloc(work->jobs, work->capacity * sizeof *work->jobs));
    }
    work->jobs[work->count++] =
        (job){.model = text_printf("%s", path), .full_path = absolute_path(p->current_folder, path, "")};
}

// Shortens the base to the deepest folder that also holds `full_path`.
static void widen_base(planner *p, const char *full_path) {
    if (!p->base) p->base = text_printf("%s", full_path);
    p->base[common_folder_length(p->base, full_path)] = '\0';
}

static void add_input(planner *p, const char *path) {
    bool is_folder = file_info(path).kind == DIO_FILE_FOLDER;
    char *full_path = absolute_path(p->current_folder, path, is_folder ? "/" : "");
    widen_base(p, full_path);
    free(full_path);
    if (is_folder) {
        search_for_models(path, add_model, p, p->work->skipped);
    } else {
        add_model(path, p);
    }
}

// One path on each line, or between NULs as `find -print0` writes them.
static bool add_list(planner *p, char *text, size_t size) {
    if (strncmp(text, "\xFF\xFE", 2) == 0 || strncmp(text, "\xFE\xFF", 2) == 0) {
        return fail("standard input is UTF-16: save the list of paths as UTF-8");
    }
    const char *separators = strlen(text) < size ? "" : "\r\n";
    for (size_t at = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; at < size;) {
        char *path = text + at;
        size_t length = strcspn(path, separators);
        path[length] = '\0';
        at += length + 1;
        trim_path(path, false);
        if (path[strspn(path, " \t")]) add_input(p, path);
    }
    return true;
}

static bool add_standard_input(planner *p) {
    char *text = NULL;
    size_t size = 0;
    bool added = read_stream(stdin, "standard input", LARGEST_LIST, &text, &size) && add_list(p, text, size);
    free(text);
    return added;
}

static bool gather(const settings *given, planner *p) {
    bool read = given->input_count || add_standard_input(p);
    for (size_t i = 0; read && i < given->input_count; i++) {
        if (strcmp(given->inputs[i], "-") == 0) {
            read = add_standard_input(p);
        } else {
            add_input(p, given->inputs[i]);
        }
    }
    if (!read || p->work->count) return read;
    char *skipped = describe_skipped(p->work->skipped);
    set_failure("found no .glb or .gltf file, nor any .vrm or .stl%s", skipped);
    free(skipped);
    return false;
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

// Also drops a model that was named twice.
static void keep_shard(plan *work, shard part) {
    qsort(work->jobs, work->count, sizeof *work->jobs, by_full_path);
    size_t kept = 0, distinct = 0;
    for (size_t i = 0; i < work->count; i++) {
        bool repeated = i + 1 < work->count && by_full_path(&work->jobs[i], &work->jobs[i + 1]) == 0;
        if (!repeated && distinct++ % part.count == part.index) {
            work->jobs[kept++] = work->jobs[i];
        } else {
            free_job(&work->jobs[i]);
        }
    }
    work->count = kept;
}

// The model's whole name is kept, ending and all, so that no two models of one run can share a picture.
static bool name_outputs(const settings *given, const planner *p) {
    const uint64_t flags = picture_fingerprint(given);
    const size_t base_length = strlen(p->base);
    for (job *item = p->work->jobs; item < p->work->jobs + p->work->count; item++) {
        if (strncmp(item->full_path, p->base, base_length) != 0) {
            return fail("%s is not a file inside %s", item->model, p->base);
        }
        item->name = item->full_path + base_length;
        char *mirrored = join_path(given->out_dir, item->name);
        item->output = text_printf("%s.%s", mirrored, given->format);
        free(mirrored);
        item->fingerprint = hash_file_state(hash_text(flags, item->full_path), item->model);
    }
    return true;
}

bool plan_batch(const settings *given, plan *out) {
    *out = (plan){.skipped = must(json_object())};
    planner p = {.work = out};
    bool planned = ok(dio_resolve_path(".", &p.current_folder)) && gather(given, &p);
    if (planned && given->base) {
        free(p.base);
        p.base = absolute_path(p.current_folder, given->base, "/");
    }
    if (planned) keep_shard(out, given->shard);
    planned = planned && name_outputs(given, &p);
    free(p.base);
    dio_free(p.current_folder);
    return planned;
}

void plan_free(plan *work) {
    for (size_t i = 0; i < work->count; i++) free_job(&work->jobs[i]);
    free(work->jobs);
    json_decref(work->skipped);
}

char *job_first_file(const settings *given, const job *item) {
    output files;
    return output_plan(given, item->output, &files) ? output_path_of(&files, 0) : text_printf("%s", item->output);
}
