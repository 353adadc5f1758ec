// A view's history: each pixel's sums (shaders/trace/film.wgsl), and making an image of them.
#pragma once

#include "render/draw/image.h"
#include "render/passes/trace/kernels.h"

enum { DIO_MOST_STRIPS = 64 };

// A picture that is too large for one buffer is cut into strips of rows. Each also holds a margin of its neighbours'
// rows, which it traces again with the same random numbers. So filters never read across strips, and leave no seam.
typedef struct dio_strip {
    dio_buffer light_sums, covers;
    dio_buffer color_sums, shape_sums, filtered[2]; // for the denoiser
    dio_buffer ground_sums;
    dio_range own, held; // rows
} dio_strip;

// Starts zeroed.
typedef struct dio_film {
    dio_strip strips[DIO_MOST_STRIPS];
    uint32_t strip_count; // that are in use
    bool has_ground;
    uint32_t width, height; // of the part that is in use
    uint32_t sample_count;
    uint32_t seed_offset;
    bool tried_oidn, has_oidn_result; // for these samples; the result is in filtered[0]
    uint64_t subject;                 // a hash of all that the light depends on
    uint64_t scene;                   // the same without the camera
    dio_frame_work last_samples;
} dio_film;

// Gives the buffers room for a picture of that size, which is at least the film's. Sums are lost if the size or
// `denoises` has changed.
dio_status dio_film_fit(dio_film *film, const dio_render_call *call, uint32_t width, uint32_t height, bool denoises);

// Sets those of its buffers that the kernel uses.
dio_status dio_bind_strip(const dio_strip *strip, dio_compute kernel);

// The mean of the samples at the view's size, with meshes of lines or points rasterised over it. Unless they are null,
// `sums` take the place of the `light_sums` of a film of one strip.
dio_status dio_film_develop(const dio_tracing *tracing, const dio_film *film, dio_buffer sums, dio_hdr_image *out);

void dio_film_free(dio_film *film);
