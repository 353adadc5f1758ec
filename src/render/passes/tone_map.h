// From the finished HDR image to the caller's target: exposure, tone map and encoding (shaders/render/tone_map.wgsl).
// The samples of a still are averaged here, after the encoding, as a large picture is shrunk.
#pragma once

#include "render/draw/image.h"

// As Output in that shader, which explains the fields.
typedef struct dio_tone_map_uniform {
    dio_rgba flat_backdrop, exact_backdrop;
    int32_t corner[2];
    float sample_weight;
    uint32_t is_straight, keeps_empty_pixels, has_unlit, mean_encoding, is_graded;
} dio_tone_map_uniform;

// The mean of a still's samples so far, which goes back and forth between two targets. Null for a single sample.
typedef struct dio_sample_sums {
    dio_target targets[2];
} dio_sample_sums;

dio_status dio_take_sample_sums(const dio_pass_context *context, const dio_pass_view *view, dio_sample_sums *out);

// Adds the view's sample, and with the last one writes the caller's target. `depth` is read if that has a depth.
dio_status dio_tone_map_pass(const dio_pass_context *context, const dio_pass_view *view, const dio_hdr_image *image,
                             dio_texture depth, const dio_sample_sums *sums);
