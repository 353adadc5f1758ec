// The examples' command line.
#pragma once

#include "runner.h"

typedef struct example_arguments {
    const char *out;     // NULL opens a window
    const char *shaders; // a folder, or NULL
    const char *variant;
    const char *quality; // "still", "live" or NULL
    uint32_t frames;     // 0 for no end
    uint32_t width, height;
    uint32_t pointer_x, pointer_y;
    dio_backend backend;
    bool is_timed, times_passes;
} example_arguments;

// False if the program should now exit with *out_status, having said why.
bool example_read_arguments(const example *program, int argc, char **argv, example_arguments *out, int *out_status);
