// Small questions about paths and the files at them.
#pragma once

#include <diorama/platform.h>

#include <stdio.h>

// What follows the last slash.
const char *file_name_of(const char *path);

// The caller frees these three. The first ends with "/." or is ".".
char *folder_of(const char *path);
char *join_path(const char *folder, const char *name);
// Absolute, with no "." or "..", and with `ending` in place of any last slash. Links are not resolved, so that
// --out-dir mirrors folders as the user knows them.
char *absolute_path(const char *current_folder, const char *path, const char *ending);

bool create_folders_above(const char *path);

// Finds a file that another file names, starting from `folder`. Neither the name nor any link may lead out of `root`,
// or out of `folder` if that is NULL. The caller frees *out, which is absolute.
bool find_confined(const char *folder, const char *root, const char *name, char **out);

// A file that cannot be looked at counts as missing.
dio_file_info file_info(const char *path);

// Continues hash_text with a file's size and date, or with its absence.
uint64_t hash_file_state(uint64_t hash, const char *path);

// The same with its path, and all else that shows a change: also one that keeps the size and the date. It is not
// stored.
uint64_t hash_file_identity(uint64_t hash, const char *path);

// Whether the file was changed at that moment or later.
bool was_changed_since(const char *path, dio_file_time moment);

// Gives a path from the user forward slashes, and cuts off the white space that a list or a copied line left after it.
// That happens only if no file has the name as it is, and one has the shorter name or `is_output` is set.
void trim_path(char *path, bool is_output);

// All that a file or a pipe gives, with a NUL after it. Fails past `max_size`. The caller frees *out_text, whatever
// the result. `name` is for messages.
bool read_stream(FILE *stream, const char *name, size_t max_size, char **out_text, size_t *out_size);

// The same from a path.
bool read_file_or_pipe(const char *path, size_t max_size, char **out_text, size_t *out_size);
