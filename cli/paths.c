#include "paths.h"

#include "failure.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { CLOCK_TOLERANCE = 2 }; // seconds, by which a file server's clock may be ahead

const char *file_name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *folder_of(const char *path) {
    return text_printf("%.*s.", (int)(file_name_of(path) - path), path);
}

char *join_path(const char *folder, const char *name) {
    return text_printf("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
}

char *absolute_path(const char *current_folder, const char *path, const char *ending) {
    char *joined = text_printf("%s/%s", *path == '/' ? "" : current_folder, path);
    size_t length = 0;
    for (const char *part = joined; *part;) {
        part += strspn(part, "/");
        size_t part_length = strcspn(part, "/");
        if (part_length == 2 && strncmp(part, "..", 2) == 0) {
            while (length && joined[length - 1] != '/') length--;
            if (length) length--;
        } else if (part_length > 1 || (part_length == 1 && *part != '.')) {
            joined[length++] = '/';
            memmove(joined + length, part, part_length);
            length += part_length;
        }
        part += part_length;
    }
    char *result = text_printf("%.*s%s", (int)length, joined, ending);
    free(joined);
    return result;
}

bool create_folders_above(const char *path) {
    char *folder = folder_of(path);
    bool created = file_info(folder).kind == DIO_FILE_FOLDER || ok(dio_create_folder(folder));
    free(folder);
    return created;
}

static bool check_inside(const char *root, const char *path, const char *name) {
    char *prefix = join_path(root, "");
    bool is_inside = strncmp(path, prefix, strlen(prefix)) == 0;
    free(prefix);
    return is_inside || fail("%s is outside %s (--root DIR widens the folder that may be read)", name, root);
}

// The name is checked as text first, so that the message does not tell what exists outside.
bool find_confined(const char *folder, const char *root, const char *name, char **out) {
    char *start = NULL, *limit = NULL, *resolved = NULL, *path = NULL;
    bool found = ok(dio_resolve_path(folder, &start)) && ok(dio_resolve_path(root ? root : folder, &limit));
    if (found) {
        char *spelled = text_printf("%s", name);
        for (char *at = spelled; (at = strchr(at, '\\'));) *at = '/'; // as Windows writes it
        path = absolute_path(start, spelled, "");
        trim_path(path, false);
        free(spelled);
    }
    found = found && check_inside(limit, path, name) && ok(dio_resolve_path(path, &resolved)) &&
            check_inside(limit, resolved, name);
    *out = found ? path : NULL;
    if (!found) free(path);
    dio_free(resolved);
    dio_free(limit);
    dio_free(start);
    return found;
}

dio_file_info file_info(const char *path) {
    dio_file_info info = {.kind = DIO_FILE_NONE};
    dio_get_file_info(path, &info);
    return info;
}

// Batch reports store these hashes, so the text must not change.
uint64_t hash_file_state(uint64_t hash, const char *path) {
    dio_file_info file = file_info(path);
    char state[64] = "";
    if (file.kind == DIO_FILE_REGULAR) {
        snprintf(state, sizeof state, "%llu %lld.%lld", (unsigned long long)file.size, (long long)file.modified.seconds,
                 (long long)file.modified.nanoseconds);
    }
    return hash_text(hash, state);
}

uint64_t hash_file_identity(uint64_t hash, const char *path) {
    const dio_file_info file = file_info(path);
    char state[96];
    snprintf(state, sizeof state, "%llx %llx %lld.%lld", (unsigned long long)file.volume,
             (unsigned long long)file.number, (long long)file.touched.seconds, (long long)file.touched.nanoseconds);
    return hash_file_state(hash_text(hash_text(hash, path), state), path);
}

static bool is_before(dio_file_time a, dio_file_time b) {
    return a.seconds < b.seconds || (a.seconds == b.seconds && a.nanoseconds < b.nanoseconds);
}

bool was_changed_since(const char *path, dio_file_time moment) {
    dio_file_time touched = file_info(path).touched;
    return !is_before(touched, moment) && touched.seconds <= dio_file_time_now().seconds + CLOCK_TOLERANCE;
}

void trim_path(char *path, bool is_output) {
    size_t length = strlen(path);
    while (length && strchr(" \t\r\n", path[length - 1])) length--;
    char cut = path[length];
    if (!cut || file_info(path).kind != DIO_FILE_NONE) return;
    path[length] = '\0';
    if (!is_output && file_info(path).kind == DIO_FILE_NONE) path[length] = cut;
}

bool read_stream(FILE *stream, const char *name, size_t max_size, char **out_text, size_t *out_size) {
    size_t size = 0, capacity = 0;
    *out_text = NULL;
    do {
        capacity = capacity < max_size / 2 ? 2 * capacity + 4096 : max_size + 1;
        *out_text = must(realloc(*out_text, capacity + 1));
        size += fread(*out_text + size, 1, capacity - size, stream);
    } while (size == capacity && size <= max_size);
    (*out_text)[size] = '\0';
    *out_size = size;
    if (ferror(stream)) return fail("%s: cannot read it: %s", name, strerror(errno));
    return size <= max_size || fail("%s: it is longer than the limit of %zu MiB", name, max_size >> 20);
}
