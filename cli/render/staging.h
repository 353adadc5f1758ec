// The shot for one model or scene: the flags, with the cameras that depend on where things are and how large.
#pragma once

#include "device.h"
#include "model_file.h"
#include "render/space.h"

// All of it is in the model's space.
typedef struct staging {
    dio_shot shot;
    dio_shot_view *views; // that the shot points to
    dio_subject_info info;
    user_space space;
    // One of these is null. With a composition, the shot lists all its views.
    dio_subject subject;
    dio_composition composition;
    dio_composition_object lone_object; // as it is in the composition, if that is of one model
} staging;

// Reads only the panoramas of the device. Call staging_free whether or not this succeeds.
bool stage_shot(const settings *given, const device *gpu, const model_file *model, file_format format, staging *out);

// Once it has been drawn, this needs the device's lock. It may be called again.
void staging_free(staging *self);
