#include "options/view_names.h"

#include <ctype.h>
#include <stdlib.h>

enum { LONGEST_NAME = 100 }; // bytes

char *name_for_file(const json_t *value) {
    if (!json_is_number(value) && !json_string_length(value)) return NULL;
    char *name = json_is_number(value) ? text_printf("%.15g", json_number_value(value))
                                       : printable_copy(json_string_value(value));
    size_t length = 0;
    for (; name[length]; length++) {
        const unsigned char byte = (unsigned char)name[length];
        if (length >= LONGEST_NAME && (byte & 0xC0) != 0x80) break;
        if (byte < 0x80 && !isalnum(byte) && byte != '-' && byte != '+') name[length] = '_';
    }
    name[length] = '\0';
    return name;
}

// Some file systems ignore letter case.
static const char *find_repeated_name(const settings *given) {
    json_t *seen = must(json_object());
    const char *repeated = NULL;
    for (uint32_t i = 0; !repeated && i < given->listed_view_count; i++) {
        char *key = lower_case(given->listed_views[i].name);
        if (json_object_get(seen, key)) repeated = given->listed_views[i].name;
        json_object_set_new(seen, key, json_null());
        free(key);
    }
    json_decref(seen);
    return repeated;
}

void settle_view_names(settings *given, json_t *warnings) {
    listed_view *views = given->listed_views;
    bool has_names = false;
    for (uint32_t i = 0; i < given->listed_view_count; i++) has_names |= views[i].name != NULL;
    if (!has_names) return;
    for (uint32_t i = 0; i < given->listed_view_count; i++) {
        if (!views[i].name) views[i].name = text_printf("%04u", i);
    }
    const char *repeated = find_repeated_name(given);
    if (!repeated) return;
    json_array_append_new(warnings, json_sprintf("two views have the name \"%s\", so all are numbered", repeated));
    for (uint32_t i = 0; i < given->listed_view_count; i++) {
        free(views[i].name);
        views[i].name = NULL;
    }
}
