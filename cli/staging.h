// The pose and the camera of each frame: of a still, an animation, a turntable or a list of views.
#pragma once

#include "ground.h"
#include "views.h"

typedef struct staging {
    const settings *given;
    subject *model;
    uint32_t frame_count; // 1 for a still
    uint32_t animation;   // of a view that names none
    dio_dvec3 pivot;      // of a turntable
    sphere reach;         // round every pose, and the ground
    viewpoint view;
    ground floor;
} staging;

// Finds one camera for every frame, whichever shard renders it. Free out->floor whether or not this succeeds.
bool staging_prepare(const settings *given, subject *model, staging *out);

// Poses the model.
bool staging_set_frame(const staging *set, uint32_t frame, listed_view *out_shot, dio_camera *out_camera);
