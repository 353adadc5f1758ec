// From the command line to settings, by the table of flags.
#include "failure.h"
#include "options/flags.h"
#include "paths.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// ---- Values ----

// Reads exactly `count` finite numbers with `separators` between them.
static bool read_numbers(const char *text, const char *separators, double *out, size_t count) {
    for (size_t i = 0; i < count; i++) {
        // strtod would take the "0x48" of a size such as 0x48 for hexadecimal.
        char decimal[64] = "", *end = NULL;
        size_t length = strspn(text, " 0123456789+-.eE");
        if (length >= sizeof decimal) return false;
        memcpy(decimal, text, length);
        out[i] = strtod(decimal, &end);
        if (end == decimal || end[strspn(end, " ")] || !isfinite(out[i])) return false;
        text += length;
        if (i + 1 == count) break;
        if (!*text || !strchr(separators, *text)) return false;
        text++;
    }
    return !*text;
}

static bool is_whole(double number, double min, double max) {
    return number == floor(number) && number >= min && number <= max;
}

static bool read_count(const flag *row, const char *text, uint32_t *out) {
    double number;
    if (!read_numbers(text, "", &number, 1) || !is_whole(number, row->min, row->max)) {
        return fail("a whole number from %.0f to %.0f", row->min, row->max);
    }
    *out = (uint32_t)number;
    return true;
}

static bool read_number(const flag *row, const char *text, double *out) {
    bool in_range = read_numbers(text, "", out, 1) && *out >= row->min && *out <= row->max;
    if (row->type == FLAG_POSITIVE) return (in_range && *out > 0) || fail("a number above 0, up to %g", row->max);
    return in_range || fail("a number from %g to %g", row->min, row->max);
}

static bool read_choice(const flag *row, const char *text, int *out) {
    for (const choice *option = row->choices; option->name; option++) {
        if (strcmp(option->name, text) != 0) continue;
        *out = option->value;
        return true;
    }
    char *options = describe_argument(row);
    set_failure("%s", options);
    free(options);
    return false;
}

static bool read_choices(const flag *row, const char *text, unsigned *out) {
    *out = 0;
    for (;; text++) {
        char *word = text_printf("%.*s", (int)strcspn(text, ","), text);
        int value = 0;
        bool known = read_choice(row, word, &value);
        text += strlen(word);
        free(word);
        if (!known) return fail("%s, or several with commas", failure_text());
        *out |= 1u << value;
        if (!*text) return true;
    }
}

static bool read_extent(const char *text, extent *out) {
    double sides[2];
    if (!read_numbers(text, "xX", sides, 2) || !is_whole(sides[0], 1, INT32_MAX) || !is_whole(sides[1], 1, INT32_MAX)) {
        return fail("a width and a height in pixels, such as 800x600");
    }
    *out = (extent){(uint32_t)sides[0], (uint32_t)sides[1]};
    return true;
}

static bool read_point(const char *text, dio_dvec3 *out) {
    double xyz[3];
    if (!read_numbers(text, ",", xyz, 3) || fabs(xyz[0]) + fabs(xyz[1]) + fabs(xyz[2]) > 1e30) {
        return fail("three numbers, such as 0,1.5,-4");
    }
    *out = (dio_dvec3){xyz[0], xyz[1], xyz[2]};
    return true;
}

static bool read_shard(const char *text, shard *out) {
    double parts[2];
    if (!read_numbers(text, "/", parts, 2) || !is_whole(parts[1], 1, INT32_MAX) ||
        !is_whole(parts[0], 0, parts[1] - 1)) {
        return fail("I/N with I from 0 to N - 1, such as 0/8");
    }
    *out = (shard){(uint32_t)parts[0], (uint32_t)parts[1]};
    return true;
}

static bool read_background(const char *text, background *out) {
    const char *digits = text + (*text == '#'); // a shell takes a bare # for a comment, so it may be left out
    if (strcmp(text, "transparent") == 0) {
        *out = (background){DIO_BACKGROUND_TRANSPARENT, 0};
    } else if (strcmp(text, "env") == 0) {
        *out = (background){DIO_BACKGROUND_ENVIRONMENT, 0};
    } else if (strlen(digits) == 6 && strspn(digits, "0123456789abcdefABCDEF") == 6) {
        *out = (background){DIO_BACKGROUND_COLOR, (uint32_t)strtoul(digits, NULL, 16)};
    } else {
        return fail("transparent, env or a colour such as '#20242c'");
    }
    return true;
}

// On failure the reason is what the flag takes.
static bool read_value(const flag *row, const char *text, settings *out) {
    void *field = (char *)out + row->offset;
    switch (row->type) {
    case FLAG_SWITCH: *(bool *)field = true; return true;
    case FLAG_TEXT:
    case FLAG_PATH: *(const char **)field = text; return *text || fail("%s", row->argument);
    case FLAG_COUNT: return read_count(row, text, field);
    case FLAG_NUMBER:
    case FLAG_POSITIVE: return read_number(row, text, field);
    case FLAG_CHOICE: return read_choice(row, text, field);
    case FLAG_CHOICES: return read_choices(row, text, field);
    case FLAG_EXTENT: return read_extent(text, field);
    case FLAG_POINT: return read_point(text, field);
    case FLAG_SHARD: return read_shard(text, field);
    case FLAG_BACKGROUND: return read_background(text, field);
    }
    return false;
}

// ---- The line ----

const flag *find_flag(const char *name, size_t length) {
    for (const flag *row = flags; row < flags + flag_count; row++) {
        if (strlen(row->name) == length && strncmp(row->name, name, length) == 0) return row;
    }
    return NULL;
}

static const flag *find_word(const char *word) {
    if (word[1] == '-') return find_flag(word + 2, strcspn(word + 2, "="));
    for (const flag *row = flags; row < flags + flag_count; row++) {
        if (row->letter == word[1] && !word[2]) return row;
    }
    return NULL;
}

// Choices may be typed in any letter case. They are kept in lower case, so that equal lines have one fingerprint.
static void normalize_value(const flag *row, char *value) {
    if (row->type == FLAG_PATH) trim_path(value, row->offset == offsetof(settings, out));
    bool is_environment_name = row->offset == offsetof(settings, environment) && !names_a_file(value);
    bool is_choice = row->choices || row->type == FLAG_BACKGROUND || row->offset == offsetof(settings, format);
    if (!is_choice && !is_environment_name) return;
    for (char *at = value; *at && *at != '#'; at++) *at = (char)tolower((unsigned char)*at);
}

// Reads the flag at arguments[*at], and moves *at on if its value is the next word.
static bool parse_flag(const command *chosen, char **arguments, size_t count, size_t *at, settings *out) {
    char *word = arguments[*at], *value = strchr(word, '=');
    const flag *row = find_word(word);
    if (!row || !(row->commands & chosen->id)) {
        return fail("%s has no flag %.*s", chosen->name, (int)strcspn(word, "="), word);
    }
    if (row->type == FLAG_SWITCH) {
        if (value) return fail("--%s takes no value", row->name);
        value = word + strlen(word);
    } else if (value) {
        value++;
    } else {
        if (*at + 1 == count) return fail("%s needs a value", word);
        value = arguments[++*at];
    }
    normalize_value(row, value);
    out->typed[row - flags] = value;
    return read_value(row, value, out) || fail("--%s takes %s, not '%s'", row->name, failure_text(), value);
}

static bool excludes(const flag *row, const flag *other) {
    for (const char *name = row->excludes; name && *name; name = strchr(name, ' ') + 1) {
        size_t length = strcspn(name, " ");
        if (strncmp(name, other->name, length) == 0 && !other->name[length]) return true;
    }
    return false;
}

bool flags_contradict(const flag *a, const flag *b) {
    return excludes(a, b) || excludes(b, a);
}

static bool check_row(const command *chosen, const flag *row, const settings *given) {
    if (!given->typed[row - flags]) {
        if (!row->required || !(row->commands & chosen->id)) return true;
        if (row->letter) return fail("%s needs -%c %s", chosen->name, row->letter, row->argument);
        return fail("%s needs --%s %s", chosen->name, row->name, row->argument);
    }
    for (const flag *other = flags; other < flags + flag_count; other++) {
        if (given->typed[other - flags] && excludes(row, other)) {
            return fail("--%s and --%s contradict", row->name, other->name);
        }
    }
    return true;
}

static bool check_line(const command *chosen, const settings *given) {
    if (given->input_count < chosen->min_inputs) return fail("%s needs a model", chosen->name);
    if (given->input_count > chosen->max_inputs) {
        return fail("%s does not expect '%s'", chosen->name, given->inputs[chosen->max_inputs]);
    }
    for (const flag *row = flags; row < flags + flag_count; row++) {
        if (!check_row(chosen, row, given)) return false;
    }
    if (chosen->id == COMMAND_VIEW && given->layers >> (LAYER_ID + 1)) {
        return fail("view shows only the outputs color, depth, normal, albedo and id");
    }
    if (given->real_time && given->renderer == DIO_METHOD_TRACE)
        return fail("--realtime and --renderer trace contradict");
    return true;
}

bool parse_command_line(const command *chosen, char **arguments, size_t count, settings *out) {
    *out = (settings){
        .command = chosen->id, .arguments = arguments, .inputs = must(calloc(count + 1, sizeof *out->inputs))};
    for (const flag *row = flags; row < flags + flag_count; row++) {
        if (row->preset) read_value(row, row->preset, out);
    }
    bool flags_ended = false;
    for (size_t at = 0; at < count; at++) {
        char *word = arguments[at];
        if (flags_ended || word[0] != '-' || !word[1]) {
            trim_path(word, false);
            out->inputs[out->input_count++] = word;
        } else if (strcmp(word, "--") == 0) {
            flags_ended = true;
        } else if (!parse_flag(chosen, arguments, count, &at, out)) {
            return false;
        }
    }
    if (writes_dataset(out, DATASET_BOP)) { // which has both, in its own form
        out->layers |= 1u << LAYER_COLOR | 1u << LAYER_DEPTH;
        if (!out->depth_format) out->depth_format = FORMAT_PNG16;
    }
    return out->help || check_line(chosen, out);
}

void settings_free(settings *given) {
    for (uint32_t i = 0; i < given->listed_view_count; i++) {
        free(given->listed_views[i].name);
        free(given->listed_views[i].environment);
    }
    free(given->listed_views);
    free(given->views_text);
    free(given->inputs);
}

// ---- Questions about settings ----

static const flag *named_flag(const char *name) {
    const flag *row = find_flag(name, strlen(name));
    if (!row) abort(); // a misspelling in the command's own source
    return row;
}

bool find_common_size(const settings *given, extent *out) {
    *out = given->size;
    for (uint32_t i = 0; i < given->listed_view_count; i++) {
        const dio_shot_view *view = &given->listed_views[i].view;
        if (i && (view->width != out->width || view->height != out->height)) return false;
        *out = (extent){view->width, view->height};
    }
    return true;
}

bool names_a_stream(const char *path) {
    return strcmp(path, "-") == 0;
}

bool names_a_file(const char *environment) {
    return !same_ignoring_case(environment, "studio") && !same_ignoring_case(environment, "none");
}

const char *typed_value(const settings *given, const char *flag_name) {
    return given->typed[named_flag(flag_name) - flags];
}

bool was_given(const settings *given, const char *flag_name) {
    return typed_value(given, flag_name) != NULL;
}

static const choice *find_choice(const flag *row, int value) {
    const choice *option = row->choices;
    while (option[1].name && option->value != value) option++;
    return option;
}

const char *choice_name(const char *flag_name, int value) {
    return find_choice(named_flag(flag_name), value)->name;
}

uint64_t picture_fingerprint(const settings *given) {
    uint64_t hash = hash_text(0, dio_version());
    for (const flag *row = flags; row < flags + flag_count; row++) {
        const char *value = given->typed[row - flags] ? given->typed[row - flags] : row->preset;
        if (!value || row->group == GROUP_RUN) continue;
        bool is_views = row->offset == offsetof(settings, views); // its name may be a pipe's, which tells nothing
        hash = hash_text(hash_text(hash, row->name), is_views ? given->views_text : value);
        if (row->type == FLAG_PATH && !is_views) hash = hash_file_state(hash, value);
    }
    return hash_view_environments(hash, given);
}

uint64_t hash_view_environments(uint64_t hash, const settings *given) {
    for (uint32_t i = 0; i < given->listed_view_count; i++) {
        const char *environment = given->listed_views[i].environment;
        if (environment) hash = hash_file_state(hash_text(hash, environment), environment);
    }
    return hash;
}
