#include "paths.h"

#include "failure.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

const char *file_name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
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
