// One picture between the device and its files.
#pragma once

#include "options/settings.h"
#include "render/space.h"

#include <diorama/batch.h>

// It owns all that it points to. All images but the colour are float.
typedef struct drawn_frame {
    uint32_t index;
    dio_shot_view view;
    dio_mat4 projection;
    dio_image images[LAYER_COUNT];

    // These are NULL unless they are needed.
    dio_object_truth *objects; // with OpenGL's axes
    size_t object_count;
    uint32_t *object_ids;  // for each pixel
    uint8_t **whole_masks; // for each object: 255 where it would be if nothing hid it, or NULL if nothing does
} drawn_frame;

// Takes the frame from the model's space into the user's, and makes those of `layers` that follow from others.
bool complete_frame(drawn_frame *frame, user_space space, unsigned layers);

void drawn_frame_free(drawn_frame *frame);
