// From the flags to the studio's shot.
#pragma once

#include "options/settings.h"

// Refuses camera flags that make no camera.
bool check_camera_flags(const settings *given);

// For a file of `format`. It names no panorama, and nothing of any one model.
dio_shot shot_from_flags(const settings *given, dio_image_format format);

bool holds_floats(dio_image_format format);
