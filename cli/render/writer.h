// Writes the files of one model, on other threads than the one that draws.
#pragma once

#include "dataset/dataset.h"
#include "model_file.h"
#include "render/drawn_frame.h"
#include "render/movie.h"
#include "render/output.h"
#include "task.h"

#include <stdatomic.h>

// The caller sets the first four fields, and zeroes the rest.
typedef struct frame_writer {
    const output *files;
    const model_file *model;
    user_space space;
    double shown_seconds; // of each frame of a movie

    double spent_seconds;
    _Atomic uint64_t written_state; // the sum of output_file_state over the files, each just after it was written
    encoded_file piped;             // what is for standard output; the caller frees it

    task writing;
    drawn_frame *frames; // in hand
    size_t frame_count;
    atomic_size_t next;
    bool has_begun;
    movie movie;
    dataset dataset;
} frame_writer;

// Waits until the frames before are written, and starts on these. It takes over the array, also if it fails.
bool writer_take(frame_writer *self, drawn_frame *frames, size_t count);

// Waits, and then if `is_complete` writes the files that hold all frames. Returns whether everything is written.
bool writer_finish(frame_writer *self, bool is_complete);
