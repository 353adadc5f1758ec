#include "batch/report_v1.h"

#include "batch/path_text.h"
#include "batch/report.h"
#include "options/flags.h"
#include "render/sidecar.h"
#include "render/signature.h"

#include <stdlib.h>
#include <string.h>

// ---- The stamp ----

// The flags that a stamp of version 1 hashed, in its order and with its defaults. This list never changes.
static const struct {
    const char *name, *preset;
} v1_flags[] = {
    // clang-format off
    {"format", "png"}, {"size", "1024x1024"}, {"renderer", "forward"}, {"output", "color"}, {"sidecar", NULL},
    {"samples", NULL}, {"background", NULL}, {"glass", "transparent"}, {"tone-map", NULL}, {"exposure", "1"},
    {"bloom", "0"}, {"encoding", NULL}, {"quality", NULL}, {"eye", NULL}, {"target", NULL}, {"up", "0,1,0"},
    {"azimuth", "30"}, {"elevation", "25"}, {"fov", "45"}, {"ortho", NULL}, {"near", NULL}, {"far", NULL},
    {"camera", NULL}, {"env", "studio"}, {"env-intensity", "1"}, {"env-rotation", "0"}, {"shadows", "on"},
    {"ao", "on"}, {"ground", NULL}, {"seed", "0"}, {"bounces", "16"}, {"denoise", NULL}, {"indirect-limit", NULL},
    {"aperture", "0"}, {"focus", NULL}, {"animation", NULL}, {"time", "0"}, {"scene", NULL}, {"variant", NULL},
    {"root", NULL}, {"max-texture-size", "16384"}, {"max-memory", NULL}, {"frames", NULL}, {"turntable", NULL},
    {"views", NULL}, {"fps", NULL},
    // clang-format on
};

static bool uses_later_flags(const settings *given) {
    size_t typed = 0;
    for (size_t i = 0; i < flag_count; i++) typed += given->typed[i] && flags[i].group != GROUP_RUN;
    for (size_t i = 0; i < COUNT_OF(v1_flags); i++) typed -= was_given(given, v1_flags[i].name);
    return typed > 0;
}

static uint64_t hash_v1_flags(const settings *given) {
    uint64_t hash = hash_text(0, "0.1.0");
    for (size_t i = 0; i < COUNT_OF(v1_flags); i++) {
        const char *name = v1_flags[i].name,
                   *value = was_given(given, name) ? typed_value(given, name) : v1_flags[i].preset;
        if (!value) continue;
        hash = hash_text(hash_text(hash, name), value);
        if (strcmp(name, "env") == 0 || strcmp(name, "root") == 0 || strcmp(name, "views") == 0) {
            hash = hash_file_state(hash, value);
        }
    }
    return hash;
}

static bool stamp_matches(const settings *given, const json_t *record, const job *item) {
    // The stamp does not tell what views came through a pipe.
    if (uses_later_flags(given) || (given->views && file_info(given->views).kind != DIO_FILE_REGULAR)) return false;
    uint64_t hash = hash_file_state(hash_text(hash_v1_flags(given), item->full_path), item->model);
    const json_t *files = json_object_get(record, "files");
    for (size_t i = 0; json_is_string(json_array_get(files, i)); i++) {
        hash = hash_file_state(hash, json_string_value(json_array_get(files, i)));
    }
    return strcmp(json_string_value(json_object_get(record, "stamp")) + KEY_LENGTH, digits_of(hash).text) == 0;
}

// ---- Resuming ----

// A signed file is a later run's, and may be of any model.
static bool is_whole_and_unsigned(const output_file *file, void *context) {
    (void)context;
    if (file->format == FORMAT_SIDECAR) return sidecar_origin_of(file->path) == SIDECAR_UNSIGNED;
    return file_info(file->path).size > 0 && !is_signed(file->path);
}

// The record names its model from the folder that its run was started in, which is usually the current one.
static void find_rival(const settings *given, const json_t *record, job *item) {
    const char *model = json_string_value(json_object_get(record, "model"));
    char *picture = job_first_file(given, item);
    bool is_other = model && is_another_file(model, item->model);
    if (is_other && file_info(picture).kind != DIO_FILE_NONE) item->rival = text_printf("%s", model);
    free(picture);
}

void resume_v1(const settings *given, const json_t *record, bool may_skip, job *item) {
    if (!record) return;
    item->known = PROVENANCE_UNSIGNED;
    if (!stamp_matches(given, record, item)) {
        find_rival(given, record, item);
    } else if (may_skip && !given->force && job_visit_files(given, item, is_whole_and_unsigned, NULL)) {
        item->state = JOB_DONE_BEFORE;
    }
}

bool is_v1_success(const json_t *record) {
    return json_object_get(record, "output") && !json_object_get(record, "written");
}

// ---- Other reports, as when the number of shards has changed ----

typedef struct report_search {
    const char *folder;
    dio_file_info except;
    json_t *records;
} report_search;

static void add_v1_records(char *text, json_t *records) {
    for (char *line = text, *feed; (feed = strchr(line, '\n')); line = feed + 1) {
        *feed = '\0';
        json_t *record = strstr(line, "\"written\": ") ? NULL : json_loads(line, 0, NULL); // most need no parsing
        const json_t *stamp = json_object_get(record, "stamp");
        if (is_v1_success(record) && json_string_length(stamp) >= KEY_LENGTH) {
            json_object_setn(records, json_string_value(stamp), KEY_LENGTH, record);
        }
        json_decref(record);
    }
}

static void visit_entry(const char *name, void *context) {
    const report_search *search = context;
    const char *ending = strrchr(name, '.');
    if (strncmp(name, "report", 6) != 0 || !ending || strcmp(ending, ".jsonl") != 0) return;
    char *path = join_path(search->folder, name), *text = NULL;
    size_t size = 0;
    dio_file_info file = file_info(path);
    // Closing a second copy of the run's own report would release its locks.
    bool is_own = file.volume == search->except.volume && file.number == search->except.number;
    if (!is_own && dio_read_file(path, PTRDIFF_MAX, &text, &size) == DIO_OK) add_v1_records(text, search->records);
    dio_free(text);
    free(path);
}

json_t *read_v1_reports(const char *folder, const char *except) {
    report_search search = {folder, file_info(except), must(json_object())};
    dio_list_folder(folder, visit_entry, &search);
    return search.records;
}
