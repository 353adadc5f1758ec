// Rendering offscreen, and reading the layers back without holding up the next picture.
#pragma once

#include "studio.h"

// Each starts zeroed.
typedef struct capture {
    dio_readback readbacks[LAYER_COUNT];
    extent size;
} capture;

typedef struct captured {
    dio_image images[LAYER_COUNT]; // all but the colour are float; the ids have none
    dio_pick *picks;
    extent size;
} captured;

// Submits the picture. `layers` has a bit for each layer_kind. Call capture_cancel, or capture_finish on success.
bool capture_begin(studio *room, dio_scene scene, extent size, unsigned layers, bool float_color, capture *out,
                   dio_render_stats *out_stats);

// Whether capture_finish would return at once, with the pixels or a failure.
bool capture_is_over(const capture *pending);

// Waits for the pixels. Call captured_free whether or not this succeeds.
bool capture_finish(capture *pending, captured *out);

void capture_cancel(capture *pending);
void captured_free(captured *pixels);
