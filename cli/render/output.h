// Where the files of one model go: one picture, numbered ones, a movie, a dataset's folder, or standard output. Nothing
// here touches a file.
#pragma once

#include "options/settings.h"
#include "paths.h"
#include "text.h"

typedef struct output {
    const settings *given;
    const char *path;
    file_format format;
    const char *ending;    // of the main layer's files, as it was typed
    uint32_t frame_count;  // 0 for a still
    layer_kind main_layer; // the one that goes to `path`
    bool is_movie, has_sidecar;
    bool is_piped;                // the one file goes to standard output
    bool is_folder;               // each layer has a subfolder of the dataset's folder
    size_t folder_length;         // the part of `path` that is the dataset's folder
    size_t number_at, number_end; // the part of `path` that a frame's number replaces
    int digits;
    uint32_t labelled_count; // objects, each of which has masks in BOP. The caller sets it, once the scene is known.
} output;

// Reads the path and the flags. A failure is bad usage.
bool output_plan(const settings *given, const char *path, output *out);

// Every layer but the main one has a file beside that one's, of a format that can hold it.
file_format output_format_of(const output *files, layer_kind layer);

// The caller frees these. The first is the main layer's.
char *output_path_of(const output *files, uint32_t frame);
char *output_layer_path(const output *files, uint32_t frame, layer_kind layer);
char *output_sidecar_path(const output *files, uint32_t frame);
char *output_mask_path(const output *files, uint32_t frame, uint32_t labelled, bool is_whole);
// Of a file in the dataset's folder.
char *output_dataset_path(const output *files, const char *name);

// The end of a path from above, which leads from the dataset's folder.
const char *output_in_dataset(const output *files, const char *path);

// How the name of each picture starts, where there is no folder of its own. The caller frees it.
char *output_name_prefix(const output *files);

typedef struct output_file {
    const char *path;
    uint32_t frame;
    file_format format;
    bool is_named;        // the user typed this very name
    bool may_be_unsigned; // the release that signed nothing could write such a file
    bool names_pictures;  // it is a dataset's, and lists the pictures by name
} output_file;

// Calls `visit` for every file of these frames, until it returns false. Returns whether it never did.
bool output_visit(const output *files, shard frames, bool (*visit)(const output_file *file, void *context),
                  void *context);

// A hash of a file's name without its folder, its size and its date.
uint64_t output_file_state(const char *path);
