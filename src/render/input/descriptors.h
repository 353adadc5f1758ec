// Reading and checking the caller's scene, and its surfaces, lights and passes. Each result has the library's own size.
#pragma once

#include <diorama/renderer.h>

enum { DIO_MAX_USER_PASSES = 64 };

// A scene whose strides are filled in, with copies of what it points to.
typedef struct dio_checked_scene {
    dio_scene scene;
    dio_environment environment; // with no textures unless it is complete
    dio_trace_options trace;     // only for the path tracer; the limits that 0 stands for are filled in
    dio_user_pass passes[DIO_MAX_USER_PASSES];
} dio_checked_scene;

// It leaves the scene's camera, outputs and G-buffer to dio_read_view.
dio_status dio_read_scene(const dio_scene *given, dio_checked_scene *out);
dio_status dio_read_surface(const dio_scene *scene, size_t index, dio_surface *out);
dio_status dio_read_light(const dio_scene *scene, size_t index, dio_light *out);
dio_status dio_read_camera(const dio_camera *given, const char *path, dio_camera *out);

// Checks an array of sized structs, and turns a stride of 0 into the first item's size.
dio_status dio_check_array(const void *items, size_t count, size_t limit, size_t *stride, const char *name,
                           const char *stride_name);

// As the caller gave it: only its size may be read before that has been checked.
static inline const dio_surface *dio_given_surface(const dio_scene *scene, size_t index) {
    return (const dio_surface *)((const char *)scene->surfaces + index * scene->surface_stride);
}
