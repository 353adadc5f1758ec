// What the tracer keeps of a view's last picture, to show while the camera moves (shaders/trace/reproject.wgsl).
#pragma once

#include "render/passes/trace/film.h"

// Starts zeroed.
typedef struct dio_past_film {
    dio_buffer priors, pasts, remoteness, blended_sums;
    uint64_t pixels;        // that the buffers have room for
    uint32_t width, height; // of the film that was kept
    uint64_t scene;         // the film's hash of all but the camera
    uint64_t render;        // the view's age when it was kept
    dio_frame_work kept;
} dio_past_film;

// Blends the film's sums with the last picture, and keeps the result. *out_sums takes the place of the film's own.
dio_status dio_reproject(const dio_tracing *tracing, const dio_film *film, bool is_new, dio_past_film *past,
                         dio_buffer *out_sums);

void dio_past_film_free(dio_past_film *past);
