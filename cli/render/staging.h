// The shot for one model: the flags, with the cameras that depend on where the model is and how large.
#pragma once

#include "device.h"
#include "model_file.h"
#include "render/space.h"

typedef struct staging {
    dio_shot shot;        // in the model's space
    dio_shot_view *views; // that the shot points to
    user_space space;
} staging;

// Reads only the panoramas of the device. Call staging_free whether or not this succeeds.
bool stage_shot(const settings *given, const device *gpu, const model_file *model, file_format format, staging *out);
void staging_free(staging *self);
