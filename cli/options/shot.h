// From the flags to the studio's shot.
#pragma once

#include "options/settings.h"

// Refuses camera flags that make no camera.
bool check_camera_flags(const settings *given);

// Those of --output, and those from which they or a dataset's files are made.
unsigned drawn_layers(const settings *given);

// For a file of `format`. It names no panorama, no listed views, and nothing of any one model.
dio_shot shot_from_flags(const settings *given, file_format format);
