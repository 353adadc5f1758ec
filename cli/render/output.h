// Where the pictures of one model go: one file, numbered files, or an animated WebP.
#pragma once

#include "options/settings.h"
#include "paths.h"
#include "text.h"

#include <diorama/image.h>

typedef struct output {
    const settings *given;
    const char *path;
    dio_image_format format;
    uint32_t frame_count;  // 0 for a still
    layer_kind main_layer; // the one that goes to `path`
    bool is_movie, has_sidecar;
    size_t number_at, number_end; // the part of `path` that a frame's number replaces
    int digits;
    dio_movie movie;
    uint64_t written_state; // the sum of output_file_state over the files, each just after it was written
} output;

// Reads the path and the flags, and touches no file. A failure is bad usage.
bool output_plan(const settings *given, const char *path, output *out);

// Every layer but the main one has a file beside that one's, of a format that can hold it.
dio_image_format output_format_of(const output *files, layer_kind layer);

// The main layer's file, and the sidecar. The caller frees them.
char *output_path_of(const output *files, uint32_t frame);
char *output_sidecar_path(const output *files, uint32_t frame);

typedef struct output_file {
    const char *path;
    uint32_t frame;
    bool is_sidecar;
    bool is_named; // the user typed this very name
} output_file;

// Calls `visit` for every file of these frames, until it returns false. Returns whether it never did.
bool output_visit(const output *files, shard frames, bool (*visit)(const output_file *file, void *context),
                  void *context);

// A hash of a file's name without its folder, its size and its date.
uint64_t output_file_state(const char *path);

// A movie shows the frame for `seconds`.
bool output_write(output *files, uint32_t frame, layer_kind layer, dio_image image, double seconds);
bool output_write_sidecar(output *files, uint32_t frame, const json_t *sidecar);

// Saves a movie if `complete`, and releases it. Returns whether everything is written.
bool output_finish(output *files, bool complete);
