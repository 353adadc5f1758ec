// What is checked before a line of `render`, or a request to `serve`, is drawn.
#pragma once

#include "model_file.h"
#include "render/output.h"

// Plans the output, once the views have been read. A failure is bad usage.
bool check_render_usage(const settings *given, output *out);

// Tries the folder, so that no time is spent on a picture that cannot be kept.
bool check_first_file(const output *files);

// It also tells `files` of the model's objects.
bool check_nothing_is_lost(const model_file *model, output *files);
