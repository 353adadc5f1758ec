// A file with one JSON object on each line, which several runs append to. Each record has a key: the first 16
// characters of one of its fields. A later record replaces an earlier one with the same key.
#pragma once

#include "text.h"

#include <diorama/platform.h>

enum { KEY_LENGTH = 16 };

// A hash in hexadecimal.
typedef struct hash_digits {
    char text[KEY_LENGTH + 1];
} hash_digits;

hash_digits digits_of(uint64_t hash);

// The caller sets the first three fields, and zeroes the rest.
typedef struct record_file {
    char *path;              // record_file_close frees it
    const char *first_field; // every record starts with this one, which tells the file from any other
    const char *key_field;
    dio_journal journal;
    json_t *lines; // by key, as of the last record_file_lock
    size_t line_count;
} record_file;

// Opens or creates the file if this is the first call, waits for its lock, and reads it. Refuses a file of another
// kind.
bool record_file_lock(record_file *file);
void record_file_unlock(record_file *file);

// NULL if there is none. The caller releases it.
json_t *record_file_get(const record_file *file, const char *key);

// With the lock: if no other run has the file open, rewrites it with only what `lines` now holds.
bool record_file_compact(record_file *file);

// With the lock, or else it takes the lock for a moment.
bool record_file_append(record_file *file, const json_t *record, bool is_locked);

void record_file_close(record_file *file);
