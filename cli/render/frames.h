// Rendering and writing the pictures of one model: a still, or the frames of a sequence.
#pragma once

#include "render/sequence.h"

typedef struct render_result {
    picture_stats stats;
    uint64_t written_state; // the sum of output_file_state over the files, each just after it was written
    encoded_file piped;     // what is for standard output; the caller frees it
} render_result;

// Several threads may share the device. What the user should know of the pictures is appended to `warnings`, a JSON
// array.
bool render_frames(const render_request *request, render_result *out, json_t *warnings);
