#include "formats/paths.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

static bool starts_upwards(const char *path) {
    return strncmp(path, "..", 2) == 0 && (path[2] == '/' || path[2] == '\0');
}

// Resolves "." and ".." by the text alone. The current folder becomes "".
static void normalize(char *path) {
    char *start = path + dio_path_root_length(path), *end = start, *fixed = start; // before `fixed` there is only "../"
    for (const char *part = start; *part;) {
        size_t length = strcspn(part, "/");
        const char *next = part + length + (part[length] == '/');
        bool goes_up = starts_upwards(part);
        if (goes_up && end > fixed) {
            for (end--; end > fixed && *end != '/';) end--;
        } else if (length > (size_t)(*part == '.') && !(goes_up && start > path)) {
            if (end > start) *end++ = '/';
            end = (char *)memmove(end, part, length) + length;
            if (goes_up) fixed = end;
        }
        part = next;
    }
    *end = '\0';
}

bool dio_join_path(const char *folder, const char *name, model_path *out) {
    bool stands_alone = dio_path_root_length(name) || !*folder;
    const char *separator = stands_alone || folder[strlen(folder) - 1] == '/' ? "" : "/";
    int length = snprintf(out->text, sizeof out->text, "%s%s%s", stands_alone ? "" : folder, separator, name);
    dio_path_use_slashes(out->text);
    normalize(out->text);
    return length >= 0 && (size_t)length < sizeof out->text;
}

bool dio_has_ending(const char *path, const char *ending) {
    size_t length = strlen(path), tail = strlen(ending);
    return length >= tail && dio_same_ignoring_case(path + length - tail, ending, tail);
}

bool dio_is_inside_folder(const char *path, const char *folder) {
    size_t length = strlen(folder);
    if (length == 0) return !dio_path_root_length(path) && !starts_upwards(path);
    if (folder[length - 1] == '/') return strncmp(path, folder, length) == 0; // it is a root
    return strncmp(path, folder, length) == 0 && path[length] == '/' && !starts_upwards(path + length + 1);
}
