// The pictures of one model while they are being made: what the ways of drawing them share.
#pragma once

#include "render/staging.h"
#include "render/writer.h"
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
    const output *files;
    shard frames;       // those to make
    bool shows_samples; // a traced picture gets a progress bar
    void (*notify)(render_event event, void *context);
    void *context;
} render_request;

typedef struct sequence {
    const render_request *request;
    staging staged;
    picture_stats *stats;
    frame_writer writer;
} sequence;
