// A view's history: each pixel's sums (shaders/trace/film.wgsl), and making an image of them.
#pragma once

#include "render/draw/image.h"
#include "render/passes/trace/kernels.h"

// Starts zeroed.
typedef struct dio_film {
    dio_buffer light_sums, covers;
    dio_buffer color_sums, shape_sums, filtered[2]; // for the denoiser
    dio_buffer ground_sums;
    bool has_ground;
    uint32_t width, height; // of the part that is in use
    uint32_t sample_count;
    uint32_t seed_offset;
    bool tried_oidn, has_oidn_result; // for these samples; the result is in filtered[0]
    uint64_t subject;                 // a hash of all that the light depends on
    uint64_t scene;                   // the same without the camera
    dio_frame_work last_samples;
} dio_film;

// Gives the buffers room for that many pixels. Sums are lost if the number or `denoises` has changed.
dio_status dio_film_fit(dio_film *film, const dio_render_call *call, uint64_t pixels, bool denoises);

// Sets those of its buffers that the kernel uses.
dio_status dio_bind_film(const dio_film *film, dio_compute kernel);

// The mean of the samples at the view's size, with meshes of lines or points rasterised over it. `sums` are
// the film's `light_sums`, or take their place.
dio_status dio_film_develop(const dio_tracing *tracing, const dio_film *film, dio_buffer sums, dio_hdr_image *out);

void dio_film_free(dio_film *film);
