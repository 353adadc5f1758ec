// What making the pictures of one model took, for --stats and a batch's report.
#pragma once

#include "device.h"
#include "text.h"

typedef struct picture_stats {
    dio_render_stats counts; // of the last picture
    bool lacks_counts;       // but for the method, since the call for many views tells none
    uint32_t samples, pictures;
    uint32_t empty_pictures, black_pictures;
    double exposure;         // of the last picture
    double coverage_sum;     // over the pictures; NAN in a window, which reads none back
    double paths_per_second; // 0 unless they were traced
    double load_seconds, render_seconds, write_seconds;
    uint32_t device_renewals; // see device.h
} picture_stats;

json_t *picture_stats_to_json(const settings *given, const device *drawn_on, const picture_stats *stats);

// Has the device time its passes if it can, and later adds `passes` to the statistics.
void start_timing_passes(device *timed);
void add_pass_times(const device *timed, json_t *stats);

// A duration for JSON, in milliseconds to one decimal.
json_t *json_milliseconds(double seconds);
