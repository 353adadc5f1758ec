// Which files the command may replace. It never replaces one that it reads, and it replaces one whose name it made up,
// such as a sidecar or a numbered frame, only if it wrote that file.
#pragma once

#include "model_file.h"
#include "render/output.h"

// The files that a run reads, by identity, so that links and other spellings count. Starts zeroed.
typedef struct input_set {
    json_t *paths; // by identity
} input_set;

void input_set_add(input_set *inputs, const char *path);
// The files that flags name, such as --env.
void input_set_add_flags(input_set *inputs, const settings *given);
// The model's own file, and those that it names.
void input_set_add_model(input_set *inputs, const model_file *model);
void input_set_free(input_set *inputs);

// Fails if writing `path` would replace an input, or stand in for one that is missing.
bool check_not_an_input(const input_set *inputs, const char *path);

// What is known of the files that are there, beyond what they say of themselves.
typedef enum provenance {
    PROVENANCE_UNKNOWN,
    PROVENANCE_WRITTEN_BEFORE, // the command once wrote under these names, so a damaged file there is its own
    PROVENANCE_UNSIGNED,       // it wrote them, in a release that did not sign its pictures
} provenance;

// Fails, naming the file, unless every file of these frames may be written.
bool check_overwrites(const output *files, shard frames, const input_set *inputs, provenance known);
