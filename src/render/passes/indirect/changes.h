// Noticing that the light may have changed, so that its history can be cut short. The picture itself is too noisy to
// tell: a room that a small patch of sun lights looks as if it changed in every frame.
#pragma once

#include "render/scene/rays/world.h"
#include "render/view/view.h"

// Starts zeroed.
typedef struct dio_light_changes {
    uint64_t hash, slow_hash;
    dio_vec3 sun_direction;
    uint32_t steady_frames; // since anything changed but a character, or a sky whose sun moves slowly
    uint32_t history;
} dio_light_changes;

enum { DIO_SHORTEST_LIGHT_HISTORY = 5 };

// Once in each render of the view: over how many frames its light may be averaged. That falls to the shortest when a
// light, the sky or a rigid surface changes, or the view `is_new`, and stays there until the old light is forgotten.
dio_status dio_choose_light_history(dio_light_changes *changes, const dio_pass_view *view, const dio_world *world,
                                    bool is_new, uint32_t *out);
