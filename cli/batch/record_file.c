#include "batch/record_file.h"

#include "failure.h"

#include <stdlib.h>
#include <string.h>

hash_digits digits_of(uint64_t hash) {
    hash_digits digits;
    snprintf(digits.text, sizeof digits.text, "%016llx", (unsigned long long)hash);
    return digits;
}

// Puts each line that is a whole record into `lines`, under its key. Returns the number of all lines.
static size_t index_records(const char *text, size_t size, const char *key_field, json_t *lines) {
    size_t count = 0;
    for (const char *line = text, *end = text + size; line < end; count++) {
        const char *feed = memchr(line, '\n', (size_t)(end - line));
        size_t length = (size_t)((feed ? feed : end) - line);
        json_t *record = json_loadb(line, length, 0, NULL), *key = json_object_get(record, key_field);
        if (json_string_length(key) >= KEY_LENGTH) {
            json_object_setn_new(lines, json_string_value(key), KEY_LENGTH, json_stringn(line, length));
        }
        json_decref(record);
        line += length + (feed != NULL);
    }
    return count;
}

// The first line may have been cut short anywhere.
static bool starts_with_a_record(const record_file *file, const char *text) {
    char *start = text_printf("{\"%s\"", file->first_field);
    size_t length = strcspn(text, "\n");
    bool matches = strncmp(text, start, length && length < strlen(start) ? length : strlen(start)) == 0;
    free(start);
    return matches;
}

static bool read_lines(record_file *file) {
    char *text = NULL;
    size_t size = 0;
    if (!ok(dio_journal_read(file->journal, &text, &size))) return false;
    bool read = !size || starts_with_a_record(file, text) ||
                fail("%s holds something that a batch did not write: move that file", file->path);
    json_decref(file->lines);
    file->lines = must(json_object());
    if (read) file->line_count = index_records(text, size, file->key_field, file->lines);
    // A full disk or a power cut can leave half a line, which must not swallow the next.
    if (read && size && text[size - 1] != '\n') read = ok(dio_journal_append(file->journal, "\n", 1));
    dio_free(text);
    return read;
}

bool record_file_lock(record_file *file) {
    if (!file->journal.id &&
        !(ok(dio_check_writable(file->path)) && ok(dio_journal_open(file->path, &file->journal)))) {
        return false;
    }
    return ok(dio_journal_lock(file->journal)) && read_lines(file);
}

void record_file_unlock(record_file *file) {
    dio_journal_unlock(file->journal);
}

json_t *record_file_get(const record_file *file, const char *key) {
    const char *line = json_string_value(json_object_get(file->lines, key));
    return line ? json_loads(line, 0, NULL) : NULL;
}

bool record_file_compact(record_file *file) {
    if (json_object_size(file->lines) == file->line_count || !dio_journal_is_alone(file->journal)) return true;
    size_t size = 0, capacity = 1;
    const char *key;
    json_t *line;
    json_object_foreach(file->lines, key, line) capacity += json_string_length(line) + 1;
    char *text = must(malloc(capacity));
    json_object_foreach(file->lines, key, line) {
        size += (size_t)snprintf(text + size, capacity - size, "%s\n", json_string_value(line));
    }
    bool rewritten = ok(dio_journal_rewrite(file->journal, text, size));
    free(text);
    return rewritten && read_lines(file);
}

bool record_file_append(record_file *file, const json_t *record, bool is_locked) {
    char *line = json_line(record);
    size_t length = strlen(line);
    line[length++] = '\n';
    bool written =
        (is_locked || ok(dio_journal_lock(file->journal))) && ok(dio_journal_append(file->journal, line, length));
    if (!is_locked) record_file_unlock(file);
    free(line);
    return written;
}

void record_file_close(record_file *file) {
    dio_journal_close(file->journal);
    json_decref(file->lines);
    free(file->path);
    *file = (record_file){0};
}
