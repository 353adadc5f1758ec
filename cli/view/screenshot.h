#pragma once

#include "model_file.h"

#include <diorama/image.h>

// Writes a PNG into the current folder, named after the model with the first number that is free. It replaces nothing.
// The caller frees *out_path, whatever the result.
bool write_screenshot(const model_file *model, dio_image image, char **out_path);
