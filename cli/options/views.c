// A file of views is a run of JSON values, on one line each or not. Each is a view, an array of views, or an object
// with "frames", as in NeRF's transforms.json.
#include "options/views.h"
#include "failure.h"
#include "options/view_keys.h"
#include "options/view_names.h"
#include "options/view_patterns.h"
#include "paths.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE = 1 << 30 };

typedef struct views_reader {
    settings *given;
    json_t *unknown_keys;
} views_reader;

static listed_view *new_view(settings *given) {
    uint32_t count = given->listed_view_count++;
    if ((count & (count - 1)) == 0) {
        given->listed_views = must(realloc(given->listed_views, (2 * (size_t)count + 1) * sizeof(listed_view)));
    }
    return &given->listed_views[count];
}

// `shared` may be NULL.
static bool add_view(views_reader *reader, json_t *object, json_t *shared) {
    if (!json_is_object(object)) return fail("a view must be a JSON object");
    if (reader->given->listed_view_count == MOST_VIEWS) return fail("the limit is %d views", MOST_VIEWS);
    json_t *keys = must(json_object());
    bool added = normalize_view_keys(object, keys, reader->unknown_keys);
    inherit_view_keys(keys, shared);
    added = added && check_other_forms(keys) && read_view(reader->given, keys, new_view(reader->given));
    json_decref(keys);
    return added;
}

static bool add_list(views_reader *reader, const char *name, const json_t *list, json_t *shared) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!add_view(reader, json_array_get(list, i), shared)) return fail("%s[%zu]: %s", name, i, failure_text());
    }
    return true;
}

static json_t *find_frames(json_t *object) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        if (same_ignoring_case(key, "frames") && json_is_array(value)) return value;
    }
    return NULL;
}

static bool add_value(views_reader *reader, json_t *value) {
    if (json_is_array(value)) return add_list(reader, "views", value, NULL);
    const json_t *frames = find_frames(value);
    if (!frames) return add_view(reader, value, NULL);
    json_t *shared = must(json_object());
    bool added = normalize_view_keys(value, shared, reader->unknown_keys) && add_list(reader, "frames", frames, shared);
    json_decref(shared);
    return added;
}

static size_t line_at(const char *text, const char *place) {
    size_t line = 1;
    for (; text < place; text++) line += *text == '\n';
    return line;
}

static bool add_values(views_reader *reader, const char *text) {
    const size_t options = JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL | JSON_DISABLE_EOF_CHECK;
    const char *name = reader->given->views, *at = text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    for (const char *end = at + strlen(at); (at += strspn(at, " \t\r\n")) < end;) {
        json_error_t error;
        json_t *value = json_loadb(at, (size_t)(end - at), options, &error);
        if (!value) {
            size_t first = line_at(text, at), last = line_at(text, at + error.position - (error.position > 0));
            if (last > first) set_failure("%s on line %zu", error.text, last);
            return fail("%s: line %zu: %s; the file must be JSON objects or an array of them, in UTF-8", name, first,
                        last > first ? failure_text() : error.text);
        }
        bool added = add_value(reader, value);
        json_decref(value);
        if (!added) return fail("%s: line %zu: %s", name, line_at(text, at), failure_text());
        at += error.position;
    }
    return reader->given->listed_view_count || fail("%s: the file has no views", name);
}

static bool read_text(settings *given) {
    if (names_a_pattern(given->views)) return (given->views_text = write_pattern(given)) != NULL;
    size_t size = 0;
    bool read = names_a_stream(given->views) ? read_stream(stdin, given->views, LARGEST_FILE, &given->views_text, &size)
                                             : read_file_or_pipe(given->views, LARGEST_FILE, &given->views_text, &size);
    return read && (strlen(given->views_text) == size || fail("%s: the file must be JSON in UTF-8", given->views));
}

bool read_views(settings *given, json_t *warnings) {
    if (!given->views) return true;
    if (!given->views_text && !read_text(given)) return false;
    views_reader reader = {given, must(json_object())};
    bool read = add_values(&reader, given->views_text);
    const char *key;
    json_t *value;
    json_object_foreach(reader.unknown_keys, key, value) {
        json_array_append_new(warnings, json_sprintf("the key \"%s\" is ignored", key));
    }
    json_decref(reader.unknown_keys);
    if (read) settle_view_names(given, warnings);
    return read;
}

// A batch with no arguments reads its paths there too.
static bool check_input_is_free(const settings *given) {
    bool is_taken = !given->input_count;
    for (size_t i = 0; i < given->input_count; i++) is_taken |= names_a_stream(given->inputs[i]);
    if (is_taken) return fail("--views - and the models cannot both come from standard input");
    return !dio_stream_is_terminal(DIO_STREAM_INPUT) || fail("--views - reads standard input, which is a terminal");
}

int read_views_aloud(settings *given) {
    if (given->views && names_a_stream(given->views) && !check_input_is_free(given)) return report_failure(EXIT_USAGE);
    json_t *warnings = must(json_array());
    bool read = read_views(given, warnings);
    if (read && !given->quiet) print_warnings(given->views, warnings);
    json_decref(warnings);
    return read ? EXIT_SUCCESS : report_failure(names_a_pattern(given->views) ? EXIT_USAGE : EXIT_FAILURE);
}
