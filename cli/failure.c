#include "failure.h"

#include <stdlib.h>
#include <string.h>

static _Thread_local char reason[FAILURE_SIZE];

void set_failure(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vprintf(format, arguments);
    va_end(arguments);
    snprintf(reason, sizeof reason, "%s", text);
    free(text);
}

void set_library_failure(void) {
    const dio_error *error = dio_last_error();
    set_failure("%s%s%s", error->path, *error->path ? ": " : "", error->message);
}

void name_in_failure(const char *path) {
    size_t length = strlen(path);
    if (strncmp(reason, path, length) != 0 || reason[length] != ':') set_failure("%s: %s", path, reason);
}

const char *failure_text(void) {
    return reason;
}

void print_warning(const char *path, const char *text) {
    print_line(stderr, "diorama: warning: %s: %s", path, text);
}

void print_warnings(const char *path, const json_t *warnings) {
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        print_warning(path, json_string_value(json_array_get(warnings, i)));
    }
}

int report_failure(int exit_status) {
    print_line(stderr, "diorama: %s", reason);
    return exit_status;
}
