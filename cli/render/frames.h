// Rendering and writing the pictures of one model: a still, or the frames of a sequence.
#pragma once

#include "model_file.h"
#include "render/output.h"
#include "stats.h"

typedef enum render_event {
    RENDER_WAITING, // for another thread to finish with the device
    RENDER_WORKING,
    RENDER_PICTURE_DONE,
} render_event;

typedef struct render_request {
    const settings *given;
    device *device;
    const model_file *model;
    output *files;
    shard frames;       // those to make
    bool shows_samples; // a traced picture gets a progress bar
    void (*notify)(render_event event, void *context);
    void *context;
} render_request;

// Several threads may share the device. What the user should know of the pictures is appended to `warnings`, a JSON
// array.
bool render_frames(const render_request *request, picture_stats *out_stats, json_t *warnings);
