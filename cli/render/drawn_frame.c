#include "render/drawn_frame.h"

#include "dataset/pinhole.h"
#include "failure.h"

#include <stdlib.h>

// Gives layer `to` the pixels of layer `from`, with the matrix applied wherever something is hit.
static bool transform_layer(drawn_frame *frame, layer_kind from, layer_kind to, const affine *matrix) {
    dio_pixels pixels;
    if (!ok(dio_image_get_pixels(frame->images[from], &pixels))) return false;
    const size_t count = (size_t)pixels.width * pixels.height;
    const dio_rgba *values = pixels.data;
    dio_rgba *changed = must(calloc(count, sizeof *changed));
    for (size_t i = 0; i < count; i++) {
        if (values[i].a == 0) continue;
        const dio_dvec3 value = transform_point(matrix, (dio_dvec3){values[i].r, values[i].g, values[i].b});
        changed[i] = (dio_rgba){(float)value.x, (float)value.y, (float)value.z, 1};
    }
    pixels.data = changed;
    dio_image_destroy(frame->images[to]);
    bool created = ok(dio_image_create(&pixels, &frame->images[to]));
    free(changed);
    return created;
}

bool complete_frame(drawn_frame *frame, user_space space, unsigned layers) {
    const double scale = space.scale;
    const affine scaled = {{{scale, 0, 0, 0}, {0, scale, 0, 0}, {0, 0, scale, 0}}};
    const affine white = {{{0, 0, 0, 1}, {0, 0, 0, 1}, {0, 0, 0, 1}}};
    affine turned = world_to_camera(&frame->view);
    for (int row = 0; row < 3; row++) turned.m[row][3] = 0;
    move_view(space, &frame->view);
    for (size_t i = 0; i < frame->object_count; i++) {
        for (int j = 0; j < 16; j++) frame->objects[i].object_to_camera[j] *= j % 4 == 3 ? 1 : scale;
    }
    frame->projection = projection_in_space(space, frame->projection);
    return (scale == 1 || !frame->images[LAYER_DEPTH].id ||
            transform_layer(frame, LAYER_DEPTH, LAYER_DEPTH, &scaled)) &&
           (!has_layer(layers, LAYER_MASK) || transform_layer(frame, LAYER_DEPTH, LAYER_MASK, &white)) &&
           (!has_layer(layers, LAYER_CAMERA_NORMAL) ||
            transform_layer(frame, LAYER_NORMAL, LAYER_CAMERA_NORMAL, &turned));
}

void drawn_frame_free(drawn_frame *frame) {
    for (layer_kind layer = 0; layer < LAYER_COUNT; layer++) dio_image_destroy(frame->images[layer]);
    for (size_t i = 0; frame->whole_masks && i < frame->object_count; i++) free(frame->whole_masks[i]);
    free(frame->whole_masks);
    free(frame->object_ids);
    free(frame->objects);
    *frame = (drawn_frame){0};
}
