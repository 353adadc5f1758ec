// What the viewer's program offers to engine.js. A function that can fail returns a dio_status, and page_error_path and
// page_error_message then tell the rest. Handles cross as their ids. Further results are left in `page.results`.
#pragma once

#include <diorama/draw.h>
#include <diorama/viewer.h>

#include <string.h>

// Declares and begins an exported function.
#define EXPORT(type, name, ...)                                 \
    __attribute__((export_name(#name))) type name(__VA_ARGS__); \
    type name(__VA_ARGS__)

#define TRY(call)                  \
    do {                           \
        dio_status tried = (call); \
        if (tried) return tried;   \
    } while (0)

// What all viewers of a page share.
typedef struct page_state {
    dio_gpu gpu;
    dio_gpu_info info;
    dio_studio studio;
    dio_draw present;
    uint64_t made; // the id of what the last call has made
    double results[16];
} page_state;

extern page_state page;

#define SET_RESULTS(...) memcpy(page.results, (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}))
