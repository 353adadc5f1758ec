// A back end with no GPU, for tests. It keeps buffers in memory, draws nothing, notes what it is asked, and fails where
// it is told to. Its timers count a millisecond for each draw.
#pragma once

#include <diorama/frame.h>

enum { DIO_RECORDED_WRITES = 64, DIO_RECORDED_LABELS = 256 };

typedef struct dio_recorded_write {
    size_t offset, size;
} dio_recorded_write;

// The test owns it, and may change it between calls. It must outlive the device.
typedef struct dio_recording {
    dio_gpu_info info;      // what the device reports
    uint32_t polls_to_open; // how many find the device not yet ready

    uint64_t calls;        // to entries that can fail
    uint64_t failing_call; // the one of those, counting from 1, that raises `failure`; 0 for none
    dio_status failure;
    bool is_lost; // every such call fails with DIO_GPU_LOST

    size_t live_objects, buffers_created;
    uint64_t commands, draws, instances;              // of submitted frames, bundles included
    size_t write_count;                               // of queue-ordered writes to buffers
    dio_recorded_write writes[DIO_RECORDED_WRITES];   // the first of them
    size_t label_count;                               // of changes to a name that is not empty, in submitted frames
    char labels[DIO_RECORDED_LABELS][DIO_LABEL_SIZE]; // the first of them
} dio_recording;

// A device with WebGPU's default limits and every feature, where nothing fails.
dio_recording dio_recording_defaults(void);

// As dio_gpu_request.
dio_status dio_recording_request(dio_recording *recording, dio_gpu *out);
