#include "formats/paths.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

static bool starts_upwards(const char *path) {
    return strncmp(path, "..", 2) == 0 && (path[2] == '/' || path[2] == '\0');
}

// Resolves "." and ".." by the text alone. The current folder becomes "".
static void normalize(char *path) {
    char *start = path + (*path == '/'), *end = start, *fixed = start; // before `fixed` there is only "../"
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
    bool stands_alone = *name == '/' || !*folder;
    int length =
        snprintf(out->text, sizeof out->text, "%s%s%s", stands_alone ? "" : folder, stands_alone ? "" : "/", name);
    normalize(out->text);
    return length >= 0 && (size_t)length < sizeof out->text;
}

const char *dio_name_in_path(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool dio_has_ending(const char *path, const char *ending) {
    size_t length = strlen(path), tail = strlen(ending);
    return length >= tail && dio_same_ignoring_case(path + length - tail, ending, tail);
}

bool dio_is_inside_folder(const char *path, const char *folder) {
    size_t length = strlen(folder);
    if (strcmp(folder, "/") == 0) return *path == '/';
    if (length == 0) return *path != '/' && !starts_upwards(path);
    return strncmp(path, folder, length) == 0 && path[length] == '/' && !starts_upwards(path + length + 1);
}
