// Measuring how long a path takes, without waiting: for a size that holds a frame time, and for short dispatches.
#pragma once

#include "render/passes/trace/film.h"

// Starts zeroed.
typedef struct dio_pace {
    dio_timer timer;    // null on a device that has none; the time between renders then stands in
    double timed_paths; // of the measurement that is on its way; 0 if none is
    double last_reading, began;
    uint32_t renders_waited;
    dio_frame frame;
    bool is_timing;
    double seconds_per_path;               // smoothed; 0 until it is known
    uint64_t timed_subject, known_subject; // the films' subjects, for that measurement and for the last that arrived
    double known_rate;                     // of the last, in paths a second
} dio_pace;

// Takes any result that has arrived.
dio_status dio_pace_poll(dio_pace *pace, const dio_render_call *call);

// The fraction of the width and height at which what is `paths` at full size would take `seconds`.
float dio_pace_scale(const dio_pace *pace, double paths, double seconds, float least);

// What one dispatch does: this many samples for each pixel of this many rows, a multiple of 8.
typedef struct dio_batch_size {
    uint32_t samples, rows;
} dio_batch_size;

// As much of `samples` as takes well under a second, since a desktop's watchdog allows about two.
dio_batch_size dio_pace_batch(const dio_pace *pace, const dio_gpu_info *device, const dio_film *film, uint32_t samples,
                              uint32_t bounces);

// These go round a render's work.
dio_status dio_pace_begin(dio_pace *pace, const dio_render_call *call, const dio_film *film, uint32_t samples);
dio_status dio_pace_end(dio_pace *pace, const dio_render_call *call);
