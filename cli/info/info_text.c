#include "info/info_text.h"

#include "text.h"

#include <stdbool.h>
#include <string.h>

enum { LABEL_WIDTH = 22, MOST_LISTED = 40 };

static bool is_blank(const json_t *value) {
    return json_is_null(value) || json_is_false(value) || (json_is_string(value) && !json_string_length(value)) ||
           (json_is_array(value) && !json_array_size(value)) || (json_is_integer(value) && !json_integer_value(value));
}

// "drawn_triangles" reads "drawn triangles".
static int put_key(const char *key) {
    for (const char *letter = key; *letter; letter++) putchar(*letter == '_' ? ' ' : *letter);
    return (int)strlen(key);
}

static void put_scalar(const json_t *value) {
    if (json_is_string(value)) put_printable(json_string_value(value), stdout);
    if (json_is_integer(value)) printf("%lld", (long long)json_integer_value(value));
    if (json_is_real(value)) {
        double number = json_real_value(value);
        printf("%.*g", number > -1e3 && number < 1e3 ? 4 : 10, number);
    }
}

static void put_value(const json_t *value) {
    put_scalar(value);
    for (size_t i = 0; i < json_array_size(value); i++) {
        if (i) putchar(' ');
        put_scalar(json_array_get(value, i));
    }
}

// Its name, then its other members.
static void put_entry(json_t *entry) {
    const json_t *name = json_is_object(entry) ? json_object_get(entry, "name") : entry;
    put_printable(is_blank(name) ? "(no name)" : json_string_value(name), stdout);
    const char *key, *separator = ": ";
    json_t *value;
    json_object_foreach(entry, key, value) {
        if (value == name || is_blank(value)) continue;
        fputs(separator, stdout);
        put_key(key);
        if (!json_is_true(value)) putchar(' ');
        put_value(value);
        separator = ", ";
    }
}

static void print_list(const char *title, const json_t *entries) {
    bool numbered = !strstr(title, "extensions") && strcmp(title, "warnings") != 0;
    size_t count = json_array_size(entries), shown = numbered && count > MOST_LISTED ? MOST_LISTED : count;
    putchar('\n');
    put_key(title);
    putchar('\n');
    for (size_t i = 0; i < shown; i++) {
        fputs("  ", stdout);
        if (numbered) printf("%-3zu ", i);
        put_entry(json_array_get(entries, i));
        putchar('\n');
    }
    if (shown < count) printf("  and %zu more, which --json lists\n", count - shown);
}

static void print_member(const char *indent, const char *key, const json_t *value) {
    if (is_blank(value)) return;
    int column = printf("%s", indent);
    column += put_key(key);
    printf("%*s", LABEL_WIDTH - column, "");
    put_value(value);
    putchar('\n');
}

static void print_group(const char *title, json_t *members) {
    const char *key;
    json_t *value;
    printf("\n%s\n", title);
    json_object_foreach(members, key, value) print_member("  ", key, value);
}

void print_facts(json_t *facts) {
    const char *key;
    json_t *value;
    json_object_foreach(facts, key, value) {
        if (json_is_object(value)) {
            print_group(key, value);
        } else if (json_array_size(value)) {
            print_list(key, value);
        } else {
            print_member("", key, value);
        }
    }
}
