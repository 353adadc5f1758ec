#include "batch/report.h"

#include "failure.h"
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A stamp is two hashes of 16 hexadecimal digits: of the picture's name, and of all that decides its pixels.
enum { KEY_LENGTH = 16, STAMP_SIZE = 2 * KEY_LENGTH + 1 };
static const char record_start[] = "{\"model\"";

// `record` lists the other files that the model names, found or not. Without it, only the key is right.
static void write_stamp(const job *item, const json_t *record, char out[STAMP_SIZE]) {
    uint64_t key = hash_text(hash_text(0, item->name), strrchr(item->output, '.')), state = item->stamp;
    const json_t *files = json_object_get(record, "files");
    for (size_t i = 0; json_is_string(json_array_get(files, i)); i++) {
        state = hash_file_state(state, json_string_value(json_array_get(files, i)));
    }
    snprintf(out, STAMP_SIZE, "%016llx%016llx", (unsigned long long)key, (unsigned long long)state);
}

static bool cannot(const char *action, const char *path) {
    return fail("%s: cannot %s the report: %s", path, action, strerror(errno));
}

// ---- Locking. Every run that appends holds a shared lock, and only a run that is alone rewrites the file. ----

static bool lock(FILE *file, int command, short type) {
    return fcntl(fileno(file), command, &(struct flock){.l_type = type, .l_whence = SEEK_SET}) == 0;
}

static bool is_still_named(FILE *file, const char *path) {
    struct stat opened, named;
    return fstat(fileno(file), &opened) == 0 && stat(path, &named) == 0 && opened.st_ino == named.st_ino;
}

static bool open_shared(report *log) {
    do {
        if (log->file) fclose(log->file);
        log->file = fopen(log->path, "a+");
        if (!log->file) return cannot("open", log->path);
        lock(log->file, F_SETLKW, F_RDLCK); // on a file system without locks, no run ever counts as alone
    } while (!is_still_named(log->file, log->path));
    return true;
}

// ---- Resuming ----

typedef struct history {
    json_t *lines; // the last for each key
    size_t line_count;
    bool cut_short; // by a full disk or a power cut
} history;

static void remember(history *past, const char *line) {
    json_t *record = json_loads(line, 0, NULL);
    const char *stamp = json_string_value(json_object_get(record, "stamp"));
    past->cut_short = !strchr(line, '\n');
    if (stamp && strlen(stamp) > KEY_LENGTH && !past->cut_short) {
        json_object_setn_new(past->lines, stamp, KEY_LENGTH, json_string(line));
    }
    past->line_count++;
    json_decref(record);
}

static bool read_history(report *log, history *past) {
    char *line = NULL;
    size_t capacity = 0;
    bool is_report = true;
    if (fseek(log->file, 0, SEEK_SET) != 0) return cannot("read", log->path);
    for (ssize_t length; is_report && (length = getline(&line, &capacity, log->file)) > 0;) {
        size_t compared = (size_t)length < strlen(record_start) ? (size_t)length : strlen(record_start);
        is_report = past->line_count || strncmp(line, record_start, compared) == 0;
        remember(past, line);
    }
    free(line);
    return is_report || fail("%s holds something else than a batch's report: move it, or use --report", log->path);
}

static bool last_file_exists(const settings *given, const job *item) {
    output files;
    if (!output_plan(given, item->output, &files)) return false;
    char *path = output_path_of(&files, files.frame_count - 1);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

static void resume(const settings *given, history *past, job *item) {
    char stamp[STAMP_SIZE];
    write_stamp(item, NULL, stamp);
    const char *line = json_string_value(json_object_getn(past->lines, stamp, KEY_LENGTH));
    if (!line) return;
    json_t *record = json_loads(line, 0, NULL);
    write_stamp(item, record, stamp);
    const char *old_stamp = "", *status = "";
    json_unpack(record, "{ss ss}", "stamp", &old_stamp, "status", &status);
    if (!given->force && strcmp(status, "ok") == 0 && strcmp(old_stamp, stamp) == 0 && last_file_exists(given, item)) {
        item->state = JOB_FINISHED;
    } else {
        json_object_deln(past->lines, stamp, KEY_LENGTH);
    }
    json_decref(record);
}

static bool rewrite(const report *log, json_t *lines) {
    char *text = NULL;
    size_t size = 0;
    FILE *memory = must(open_memstream(&text, &size));
    const char *key;
    json_t *line;
    json_object_foreach(lines, key, line) fputs(json_string_value(line), memory);
    bool written = (fclose(memory) == 0 || cannot("write", log->path)) && ok(dio_write_file(log->path, text, size));
    free(text);
    return written;
}

static char *default_path(const settings *given) {
    if (given->shard.count == 1) return text_printf("%s/report.jsonl", given->out_dir);
    return text_printf("%s/report-%u-of-%u.jsonl", given->out_dir, given->shard.index, given->shard.count);
}

bool report_open(const settings *given, plan *work, report *out) {
    *out = (report){.path = given->report ? must(strdup(given->report)) : default_path(given)};
    if (!make_folders_for(out->path) || !ok(dio_check_writable(out->path)) || !open_shared(out)) return false;
    bool alone = lock(out->file, F_SETLK, F_WRLCK);
    history past = {.lines = must(json_object())};
    bool opened = read_history(out, &past);
    for (size_t i = 0; opened && i < work->count; i++) resume(given, &past, &work->jobs[i]);
    if (opened && alone && json_object_size(past.lines) != past.line_count) opened = rewrite(out, past.lines);
    json_decref(past.lines);
    opened = opened && open_shared(out);
    return opened && (alone || !past.cut_short || write(fileno(out->file), "\n", 1) == 1 || cannot("write", out->path));
}

void report_close(report *log) {
    if (log->file) fclose(log->file);
    free(log->path);
}

// ---- Appending ----

json_t *report_record(const job *item, json_t *outcome) {
    char stamp[STAMP_SIZE];
    write_stamp(item, outcome, stamp);
    json_t *record = must(json_pack("{so}", "model", json_text(item->model)));
    json_object_update(record, outcome);
    json_object_set_new(record, "stamp", json_string(stamp));
    return record;
}

bool report_append(report *log, const json_t *record) {
    char *line = json_line(record);
    size_t length = strlen(line);
    line[length++] = '\n';
    errno = ENOSPC; // what a short write means
    // One write, which neither a kill nor another run can split.
    bool written = write(fileno(log->file), line, length) == (ssize_t)length || cannot("write", log->path);
    free(line);
    return written;
}
