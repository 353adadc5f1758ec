#include "batch/path_text.h"

#include <stdlib.h>
#include <string.h>

size_t common_folder_length(const char *a, const char *b) {
    size_t length = 0;
    for (size_t i = 0; a[i] && a[i] == b[i]; i++) {
        if (a[i] == '/') length = i + 1;
    }
    return length;
}

char *relative_path(const char *folder, const char *path) {
    char *from = join_path(folder, "");
    size_t common = common_folder_length(from, path);
    if (common < dio_path_root_length(path)) { // no way leads to another drive
        free(from);
        return text_printf("%s", path);
    }
    char *way = text_printf("%s", path + common);
    for (const char *slash = strchr(from + common, '/'); slash; slash = strchr(slash + 1, '/')) {
        char *longer = text_printf("../%s", way);
        free(way);
        way = longer;
    }
    free(from);
    return way;
}

json_t *path_to_json(const char *path) {
    char *escaped = must(malloc(3 * strlen(path) + 1)), *end = escaped;
    while (*path) {
        const char *start = path;
        uint32_t character = next_character(&path);
        for (; start < path; start++) {
            if (character == '%' || character == REPLACEMENT_CHARACTER) {
                end += snprintf(end, 4, "%%%02X", (unsigned char)*start);
            } else {
                *end++ = *start;
            }
        }
    }
    json_t *value = must(json_stringn(escaped, (size_t)(end - escaped)));
    free(escaped);
    return value;
}

char *path_from_json(const json_t *value) {
    const char *escaped = json_is_string(value) ? json_string_value(value) : "";
    char *path = must(calloc(strlen(escaped) + 1, 1));
    for (char *end = path; *escaped; end++) {
        bool is_escape = escaped[0] == '%' && escaped[1] && escaped[2];
        *end = (char)(is_escape ? strtol((const char[]){escaped[1], escaped[2], '\0'}, NULL, 16) : *escaped);
        escaped += is_escape ? 3 : 1;
    }
    return path;
}

bool is_another_file(const char *path, const char *other) {
    dio_file_info a = file_info(path), b = file_info(other);
    return a.kind != DIO_FILE_NONE && (a.volume != b.volume || a.number != b.number);
}
