// One picture between the device and its files.
#pragma once

#include "options/settings.h"
#include "render/space.h"

// It owns its images. All but the colour are float.
typedef struct drawn_frame {
    uint32_t index;
    dio_shot_view view;
    dio_mat4 projection;
    dio_image images[LAYER_COUNT];
} drawn_frame;

// Takes the frame from the model's space into the user's, and makes those of `layers` that follow from others.
bool complete_frame(drawn_frame *frame, user_space space, unsigned layers);

void drawn_frame_free(drawn_frame *frame);
