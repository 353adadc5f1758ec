#include "batch/wildcards.h"

#include "paths.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

typedef struct expansion {
    const char *path;
    void (*found)(const char *path, void *context);
    void *context;
    bool has_matched;
} expansion;

// After a mismatch, the last star takes one more character.
static bool matches(const char *pattern, const char *name) {
    const char *after_star = NULL, *taken = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern, taken = name;
        } else if (*pattern == '?') {
            pattern++, next_character(&name);
        } else if (*pattern == *name) {
            pattern++, name++;
        } else if (after_star) {
            next_character(&taken);
            pattern = after_star, name = taken;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

static void try_entry(const char *name, void *context) {
    expansion *self = context;
    const char *typed = file_name_of(self->path);
    char *pattern = lower_case(typed), *lowered = lower_case(name);
    char *path = text_printf("%.*s%s", (int)(typed - self->path), self->path, name);
    if (*name != '.' && matches(pattern, lowered)) self->has_matched = true, self->found(path, self->context);
    free(path);
    free(lowered);
    free(pattern);
}

void expand_wildcards(const char *path, void (*found)(const char *path, void *context), void *context) {
    expansion self = {path, found, context, false};
    if (strpbrk(file_name_of(path), "*?") && dio_path_has_reserved_name(path)) {
        char *folder = folder_of(path);
        dio_list_folder(folder, try_entry, &self);
        free(folder);
    }
    if (!self.has_matched) found(path, context);
}
