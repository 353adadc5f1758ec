// The model in a picture: loaded and staged as the flags say. Nothing here touches a device.
#pragma once

#include "dvec.h"
#include "settings.h"
#include "text.h"

#include <diorama/gltf.h>

typedef struct subject {
    dio_model model;
    dio_stage stage;
    dio_stage_content content;                  // as last posed
    uint32_t scene, variant, animation, camera; // indices, or DIO_NO_INDEX
    double duration;                            // of the animation
    double load_seconds;
} subject;

// Call subject_close whether or not this succeeds. A failure names the file.
bool subject_open(const settings *given, const char *path, subject *out);
void subject_close(subject *model);

// A JSON array of the names in one of the model's lists.
json_t *subject_names(const subject *model, dio_model_list list);

// The loader's, and one for a scene that would give an empty picture.
json_t *subject_warnings(const subject *model);
void subject_print_warnings(const subject *model, const char *path);

// Chooses a scene and a variant for the next pose. DIO_NO_INDEX is the file's own choice.
bool subject_show(subject *model, uint32_t scene, uint32_t variant);

// Chooses an animation, or DIO_NO_INDEX, for the next pose.
bool subject_play(subject *model, uint32_t animation);

// Poses it at `time` seconds. Without `loop`, the last key holds.
bool subject_pose(subject *model, double time, bool loop);

// A sphere round the pose, of radius 1 if there is nothing to see, and how far along `up` its box starts.
bool subject_measure(const subject *model, dio_dvec3 up, sphere *out, double *out_level);
