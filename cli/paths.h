// Small questions about paths and the files at them.
#pragma once

#include <diorama/platform.h>

#include <stdio.h>

// What follows the last slash.
const char *file_name_of(const char *path);

// A file that cannot be looked at counts as missing.
dio_file_info file_info(const char *path);

// Continues hash_text with a file's size and date, or with its absence.
uint64_t hash_file_state(uint64_t hash, const char *path);

// Cuts off the white space that a list or a copied line left after a path. That happens only if no file has the name
// as it is, and one has the shorter name or `is_output` is set.
void trim_path(char *path, bool is_output);

// All that a file or a pipe gives, with a NUL after it. Fails past `max_size`. The caller frees *out_text, whatever
// the result. `name` is for messages.
bool read_stream(FILE *stream, const char *name, size_t max_size, char **out_text, size_t *out_size);
