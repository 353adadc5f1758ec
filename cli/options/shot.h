// From the flags to the studio's shot.
#pragma once

#include "model_file.h"

// Refuses camera flags that make no camera.
bool check_camera_flags(const settings *given);

// For a file of `format`. It names no panorama, and nothing of any one model.
dio_shot shot_from_flags(const settings *given, dio_image_format format);

// Looks up what --scene, --variant, --camera and --animation name in the model. A failure names the file.
bool choose_from_model(const settings *given, const model_file *file, dio_shot *shot);

bool holds_floats(dio_image_format format);
