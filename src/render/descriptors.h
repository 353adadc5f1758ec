// Reading and checking the caller's descriptors. Each result is of the library's own size.
#pragma once

#include <diorama/renderer.h>

// A scene whose strides are filled in, and whose AUTO settings are decided for its target.
typedef struct dio_checked_scene {
    dio_scene scene;
    dio_camera camera;
    dio_environment environment; // with no textures unless it is complete
    dio_target target;
    dio_target_info target_info;
} dio_checked_scene;

dio_status dio_read_scene(const dio_scene *given, dio_target target, dio_checked_scene *out);
dio_status dio_read_surface(const dio_scene *scene, size_t index, dio_surface *out);
dio_status dio_read_light(const dio_scene *scene, size_t index, dio_light *out);

bool dio_is_finite_affine(const dio_mat4 *matrix);

// As the caller gave it: only its size may be read before that has been checked.
static inline const dio_surface *dio_given_surface(const dio_scene *scene, size_t index) {
    return (const dio_surface *)((const char *)scene->surfaces + index * scene->surface_stride);
}
