// Paths as text. Only the last function touches the file system. The caller frees every string that is returned.
#pragma once

#include "paths.h"
#include "text.h"

// The length of the deepest folder, with its slash, that both paths start with.
size_t common_folder_length(const char *a, const char *b);

// The way from an absolute folder to an absolute path, such as "../models/a.glb".
char *relative_path(const char *folder, const char *path);

// A path may hold bytes that are not UTF-8, which JSON cannot. These write such bytes as %FF, and read them again.
json_t *path_to_json(const char *path);
char *path_from_json(const json_t *value);

// Whether `path` exists, and is not the file that `other` leads to.
bool is_another_file(const char *path, const char *other);
