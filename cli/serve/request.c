#include "serve/request.h"

#include "failure.h"
#include "options/flags.h"
#include "options/view_patterns.h"
#include "options/views.h"
#include "paths.h"

#include <stdlib.h>
#include <string.h>

typedef struct reader {
    const settings *defaults;
    parsed_request *out;
    bool is_mentioned[MAX_FLAGS], is_set[MAX_FLAGS]; // a switch that is false is only mentioned
    const char *model;
    const json_t *views; // if they are in the request itself
} reader;

// ---- Values ----

static bool append_value(const flag *row, const json_t *value, text_buffer *out) {
    if (json_is_string(value)) text_append(out, "%s", json_string_value(value));
    if (json_is_number(value)) text_append(out, "%.17g", json_number_value(value));
    if (json_is_boolean(value)) text_append(out, "%s", json_is_true(value) ? "on" : "off");
    return json_is_string(value) || json_is_number(value) || (json_is_boolean(value) && row->type == FLAG_CHOICE);
}

// As it would be typed. An array is a list with commas, or the two sides of a size.
static bool append_values(const flag *row, const json_t *value, text_buffer *out) {
    if (!json_is_array(value)) return append_value(row, value, out);
    for (size_t i = 0; i < json_array_size(value); i++) {
        if (i) text_append(out, row->type == FLAG_EXTENT ? "x" : ",");
        if (!append_value(row, json_array_get(value, i), out)) return false;
    }
    return row->type == FLAG_EXTENT || row->type == FLAG_POINT || row->type == FLAG_CHOICES;
}

// ---- Keys ----

static void add_word(parsed_request *self, char *word) {
    self->words[self->word_count++] = word;
}

// A request cannot change how the server runs, nor loosen a limit that the server was given.
static bool is_fixed(const settings *defaults, const flag *row) {
    const bool is_limit = row->offset == offsetof(settings, root) || row->offset == offsetof(settings, max_memory);
    return row->group == GROUP_RUN || (is_limit && defaults->typed[row - flags]);
}

static bool add_flag(reader *self, const char *key, const flag *row, const json_t *value) {
    if (is_fixed(self->defaults, row)) return fail("a request cannot set \"%s\"", key);
    if (self->is_mentioned[row - flags]) return fail("two keys give --%s", row->name);
    self->is_mentioned[row - flags] = true;
    if (row->type == FLAG_SWITCH && !json_is_boolean(value)) return fail("\"%s\" must be true or false", key);
    if (row->type == FLAG_SWITCH && json_is_false(value)) return true;
    self->is_set[row - flags] = true;

    text_buffer word = {0};
    text_append(&word, "--%s%s", row->name, row->type == FLAG_SWITCH ? "" : "=");
    const bool holds_views =
        row->offset == offsetof(settings, views) && (json_is_array(value) || json_is_object(value));
    if (holds_views) self->views = value;
    if (holds_views) text_append(&word, "views");
    const bool is_read = holds_views || row->type == FLAG_SWITCH || append_values(row, value, &word);
    add_word(self->out, word.chars);
    return is_read || fail("\"%s\" must be a value that --%s takes", key, row->name);
}

// `name` is the key as a flag would spell it.
static bool add_key(reader *self, const char *key, const char *name, const json_t *value) {
    if (strcmp(name, "id") == 0 || json_is_null(value)) return true;
    if (strcmp(name, "model") == 0) {
        self->model = json_string_value(value);
        return true;
    }
    const flag *row = find_flag(name, strlen(name));
    if (row && row->commands & COMMAND_RENDER) return add_flag(self, key, row, value);
    return fail("a request has no key \"%s\": it takes \"model\", \"id\" and the flags of render", key);
}

static bool add_keys(reader *self, json_t *object) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        char *name = lower_case(key);
        for (char *at = name; (at = strchr(at, '_'));) *at = '-';
        bool added = add_key(self, key, name, value);
        free(name);
        if (!added) return false;
    }
    if (!self->model || !*self->model) return fail("a request needs \"model\", which is a path");
    return !names_a_stream(self->model) || fail("\"model\" cannot be -, since standard input holds the requests");
}

// ---- The server's flags ----

static bool is_overridden(const reader *self, const flag *row) {
    for (const flag *other = flags; other < flags + flag_count; other++) {
        if (self->is_set[other - flags] && flags_contradict(row, other)) return true;
    }
    return self->is_mentioned[row - flags];
}

// The server's --format is for requests that name no file.
static void add_defaults(reader *self) {
    const bool has_out = self->is_set[find_flag("out", 3) - flags];
    for (const flag *row = flags; row < flags + flag_count; row++) {
        const char *value = self->defaults->typed[row - flags];
        if (!value || !(row->commands & COMMAND_RENDER) || is_overridden(self, row)) continue;
        if (has_out && row->offset == offsetof(settings, format)) continue;
        add_word(self->out, text_printf("--%s%s%s", row->name, row->type == FLAG_SWITCH ? "" : "=", value));
    }
    if (!has_out) add_word(self->out, text_printf("--out=-"));
}

// A pipe could be standard input itself, or could keep the server waiting.
static bool read_request_views(const reader *self, json_t *warnings) {
    settings *given = &self->out->given;
    if (self->views) {
        given->views_text = must(json_dumps(self->views, 0));
    } else if (given->views && !names_a_pattern(given->views) &&
               (names_a_stream(given->views) || file_info(given->views).kind == DIO_FILE_SPECIAL)) {
        return fail("%s: the views must be in a regular file, or in the request", given->views);
    }
    return read_views(given, warnings);
}

bool read_request(const settings *defaults, json_t *object, parsed_request *out, json_t *warnings) {
    *out = (parsed_request){.words = must(calloc(flag_count + 3, sizeof *out->words))};
    reader self = {.defaults = defaults, .out = out};
    if (!add_keys(&self, object)) return false;
    add_defaults(&self);
    add_word(out, text_printf("--"));
    add_word(out, text_printf("%s", self.model));
    return parse_command_line(find_command("render"), out->words, out->word_count, &out->given) &&
           read_request_views(&self, warnings);
}

void request_free(parsed_request *self) {
    settings_free(&self->given);
    for (size_t i = 0; i < self->word_count; i++) free(self->words[i]);
    free(self->words);
}
