#include "paths.h"

#include "failure.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { CLOCK_TOLERANCE = 2 }; // seconds, by which a file server's clock may be ahead

const char *file_name_of(const char *path) {
    const char *start = path + dio_path_root_length(path), *slash = strrchr(start, '/');
    return slash ? slash + 1 : start;
}

char *folder_of(const char *path) {
    return text_printf("%.*s.", (int)(file_name_of(path) - path), path);
}

char *join_path(const char *folder, const char *name) {
    return text_printf("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
}

// On Windows, "/a" starts at the top of the current drive, and "D:a" in that drive's own current folder.
static char *rooted_path(const char *current_folder, const char *path) {
    size_t root = dio_path_root_length(path);
    if (root == 0) return join_path(current_folder, path);
    if (root == 1) return text_printf("%.*s/%s", (int)dio_path_root_length(current_folder), current_folder, path);
    char *start = text_printf("%.*s", (int)root, path), *resolved = NULL;
    char *joined = join_path(path[1] == ':' && !dio_resolve_path(start, &resolved) ? resolved : start, path + root);
    dio_free(resolved);
    free(start);
    return joined;
}

char *absolute_path(const char *current_folder, const char *path, const char *ending) {
    char *joined = rooted_path(current_folder, path);
    const size_t top = dio_path_root_length(joined) - 1; // where the root's last slash is
    size_t length = top;
    for (const char *part = joined + top; *part;) {
        part += strspn(part, "/");
        size_t part_length = strcspn(part, "/");
        if (part_length == 2 && strncmp(part, "..", 2) == 0) {
            while (length > top && joined[length - 1] != '/') length--;
            if (length > top) length--;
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

static bool is_inside(const char *root, const char *path) {
    char *prefix = join_path(root, "");
    bool has_prefix = strncmp(path, prefix, strlen(prefix)) == 0;
    free(prefix);
    return has_prefix;
}

static bool check_inside(const char *root, const char *path, const char *name) {
    return is_inside(root, path) ||
           fail("%s is outside %s (--root DIR widens the folder that may be read)", name, root);
}

// The name is checked as text first, so that the message does not tell what exists outside.
bool find_confined(const char *folder, const char *root, const char *name, char **out) {
    char *start = NULL, *limit = NULL, *resolved = NULL, *path = NULL;
    *out = NULL;
    if (dio_path_has_reserved_name(name)) return fail("%s is a name that Windows reserves, and no file's", name);
    bool found = ok(dio_resolve_path(folder, &start)) && ok(dio_resolve_path(root ? root : folder, &limit));
    if (found) {
        char *spelled = text_printf("%s", name);
        for (char *at = spelled; (at = strchr(at, '\\'));) *at = '/'; // as Windows writes it
        path = absolute_path(start, spelled, "");
        if (is_inside(limit, path)) trim_path(path, false); // which asks the file system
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
    dio_path_use_slashes(path);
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
    } while (!feof(stream) && !ferror(stream) && size <= max_size);
    (*out_text)[size] = '\0';
    *out_size = size;
    if (ferror(stream)) return fail("%s: cannot read it: %s", name, strerror(errno));
    return size <= max_size || fail("%s: it is longer than the limit of %zu MiB", name, max_size >> 20);
}

// The C library reads pipes, and Diorama's own call reads a path of any length on Windows.
bool read_file_or_pipe(const char *path, size_t max_size, char **out_text, size_t *out_size) {
    dio_file_info info = file_info(path);
    if (info.kind == DIO_FILE_REGULAR && info.size && info.size <= max_size) {
        *out_text = must(calloc(info.size + 1, 1));
        return ok(dio_read_file_part(path, 0, *out_text, info.size, out_size));
    }
    FILE *file = fopen(path, "rb");
    if (!file) return fail("%s: cannot open the file: %s", path, strerror(errno));
    bool read = read_stream(file, path, max_size, out_text, out_size);
    fclose(file);
    return read;
}
