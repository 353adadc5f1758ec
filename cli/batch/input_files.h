// What a job's outcome says of the files that its model names.
#pragma once

#include "model_file.h"

#include <diorama/platform.h>

// Call this as soon as the model is loaded, with the time at which loading began. It adds "files", "escaped_files" if
// a name needs that, and "inputs", which is the state of the files as they were read.
void describe_input_files(const model_file *model, dio_file_time load_began, json_t *outcome);
