// Labels in a frame, and the GPU's time under each.
#pragma once

#include "base/memory.h"

#include <diorama/frame.h>

struct gpu_device;
struct gpu_frame;

// Consecutive labelled sections of one frame, which share a timer.
typedef struct gpu_timed_sections gpu_timed_sections;

typedef struct gpu_frame_labels {
    char current[DIO_LABEL_SIZE]; // empty for none
    gpu_timed_sections *first, *last;
} gpu_frame_labels;

typedef struct gpu_label_times {
    bool is_on;
    DIO_ARRAY(dio_label_time) totals;
    gpu_timed_sections *oldest, *newest; // submitted, with results still to come
} gpu_label_times;

// Encodes the timestamp that ends a frame's last section. No pass is open.
dio_status dio_end_labels(struct gpu_frame *frame);
// Hands the frame's sections to its device if it has run, and otherwise drops them.
void dio_close_labels(struct gpu_frame *frame, bool has_run);
void dio_clear_label_times(gpu_label_times *times);
