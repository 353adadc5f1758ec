// The device, the renderer and the environment: what is made once and serves every picture.
#pragma once

#include "settings.h"

#include <diorama/platform.h>
#include <diorama/renderer.h>

typedef struct studio {
    dio_os_mutex lock; // held by the thread that uses the device
    dio_gpu gpu;
    dio_gpu_info info;
    dio_renderer renderer;
    dio_environment environment;
    dio_target targets[LAYER_COUNT]; // of the last capture
    bool counts_samples;             // a traced picture shows its progress
    double timed_paths, path_seconds;
    double device_seconds, environment_seconds;
} studio;

// Call studio_close whether or not this succeeds.
bool studio_open(const settings *given, studio *out);
void studio_close(studio *room);

// Replaces the environment with a file's, "studio" or "none". On failure the old one stays.
bool studio_relight(studio *room, const settings *given, const char *source);

// Refuses a size that the device cannot draw.
bool studio_allows(const studio *room, extent size);
