// Reading and checking one of the caller's views: its camera, and where its pictures go.
#pragma once

#include "render/input/gbuffer.h"

#include <diorama/renderer.h>

typedef struct dio_checked_view {
    dio_render_view view; // its viewport is never empty
    dio_camera camera;
    dio_target_info target; // where there is none, only the device and the size of the outputs
    bool fills_target;      // the viewport is all of it
    uint32_t index;
    char path[32]; // for messages: "scene" or "views[2]"
} dio_checked_view;

// `is_listed`: it is item `index` of the caller's array, and not made from the scene's own fields.
dio_status dio_read_view(const dio_render_view *given, uint32_t index, bool is_listed, dio_gpu gpu,
                         dio_checked_view *out);

// The caller's G-buffer, which must suit the view.
dio_status dio_read_gbuffer(const dio_checked_view *view, dio_gbuffer_textures *out);

static inline bool dio_holds_floats(dio_format format) {
    return format >= DIO_FORMAT_R16_FLOAT && format <= DIO_FORMAT_RGBA32_FLOAT;
}
