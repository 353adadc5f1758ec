// The tables of commands and flags, from which parsing, defaults, help, the man page and completions all come.
#pragma once

#include "options/settings.h"

#define PURPOSE "makes pictures of 3D models, with or without a GPU"

typedef struct command {
    command_id id;
    const char *name;
    const char *operands; // as in the usage line
    size_t min_inputs, max_inputs;
    const char *summary;
    const char *example;
    int (*run)(settings *given); // returns the exit status
} command;

typedef enum flag_type {
    FLAG_SWITCH,     // bool
    FLAG_TEXT,       // const char *
    FLAG_PATH,       // const char *, for which a shell may offer files
    FLAG_COUNT,      // uint32_t, from `min` to `max`
    FLAG_NUMBER,     // double, from `min` to `max`
    FLAG_POSITIVE,   // double, above 0 and up to `max`
    FLAG_CHOICE,     // int, one of `choices`
    FLAG_CHOICES,    // unsigned, with a bit for each of a list of `choices`
    FLAG_EXTENT,     // extent
    FLAG_POINT,      // dio_dvec3
    FLAG_SHARD,      // shard
    FLAG_BACKGROUND, // background
} flag_type;

typedef struct choice {
    const char *name;
    int value;
} choice;

// Every group but the last decides what a picture looks like.
typedef enum flag_group {
    GROUP_PICTURE,
    GROUP_CAMERA,
    GROUP_LIGHT,
    GROUP_TRACING,
    GROUP_MODEL,
    GROUP_SEQUENCE,
    GROUP_RUN
} flag_group;

enum { GROUP_COUNT = GROUP_RUN + 1 };

typedef struct flag {
    const char *name;
    const char *argument; // as help shows it; NULL for a switch, or to list the choices
    unsigned commands;    // the command_id bits of those that take it
    flag_group group;
    flag_type type;
    size_t offset; // in settings
    const char *help;
    const char *preset;    // parsed as if it had been typed
    const char *otherwise; // for help: the default, where it is no single value
    double min, max;
    const choice *choices; // ends with a NULL name
    const char *excludes;  // flags that contradict this one, each followed by a space
    char letter;
    bool required;
} flag;

extern const command commands[];
extern const size_t command_count;
extern const flag flags[];
extern const size_t flag_count;
extern const char *const group_titles[GROUP_COUNT];

const command *find_command(const char *name);

// `arguments` are those after the command's name, and may be changed in place. Call settings_free, whatever the result.
bool parse_command_line(const command *chosen, char **arguments, size_t count, settings *out);

// The row whose name is the first `length` characters of `name`, or NULL.
const flag *find_flag(const char *name, size_t length);

// Whether the two may not be given together.
bool flags_contradict(const flag *a, const flag *b);

// "a|b|c", or the flag's own placeholder. The caller frees it.
char *describe_argument(const flag *row);

// The overview if `chosen` is NULL.
void print_help(const command *chosen);
