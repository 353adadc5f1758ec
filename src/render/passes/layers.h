// Finding the order of the transparent surfaces at each pixel. shaders/render/layers.wgsl explains the method.
#pragma once

#include "render/draw/batches.h"
#include "render/draw/image.h"

enum { DIO_MAX_PEELED_LAYERS = 8 };

// Which fragments a draw keeps, as the TEST_ constants of that shader.
typedef enum dio_layer_test {
    DIO_LAYER_TEST_NONE,
    DIO_LAYER_TEST_EQUAL,
    DIO_LAYER_TEST_BEYOND,
    DIO_LAYER_TEST_SLICED,
} dio_layer_test;

typedef struct dio_peeled_layers {
    dio_texture layers[DIO_MAX_PEELED_LAYERS]; // from the front
    uint32_t count;
    bool may_have_more;
} dio_peeled_layers;

// The depths of the nearest layers of glass and blended surfaces.
dio_status dio_peel_layers(const dio_pass_context *context, const dio_pass_view *view, dio_texture opaque_depth,
                           dio_peeled_layers *out);

typedef struct dio_depth_slices {
    dio_texture deepest, absorbances;
} dio_depth_slices;

// Measures the blended surfaces beyond `last_layer`, and dims the image by all that they hide. It leaves a pass open on
// the image, for them to add their own light.
dio_status dio_slice_deep_layers(const dio_pass_context *context, const dio_pass_view *view, dio_texture opaque_depth,
                                 dio_texture last_layer, const dio_hdr_image *image, dio_depth_slices *out);

static inline bool dio_is_glass(const dio_draw_batch *batch) {
    return dio_draws_as_glass(&batch->surface->key);
}

static inline bool dio_is_not_glass(const dio_draw_batch *batch) {
    return !dio_is_glass(batch);
}
