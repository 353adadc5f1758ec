// Sharing the atlas out among the lights. Each asks for the size that its reach on the screen deserves. Where those do
// not fit, maps are halved, first those of the lights that are dim or far away. The lights' order plays no part.
#pragma once

#include "render/view/lights.h"

enum { DIO_SMALLEST_MAP = 32, DIO_CUBE_FACES = 6, DIO_MOST_SHADOWED_LIGHTS = 4096 };

typedef struct dio_shadow_request {
    dio_placed_light *light;
    uint32_t map_count;
    uint32_t full_size;   // which the settings give to its kind of light
    uint32_t wanted_size; // which its reach on the screen deserves
    float importance;
    uint32_t size; // which it gets; 0 if it is left out
} dio_shadow_request;

typedef struct dio_shadow_budget {
    const dio_viewpoint *camera;
    float pixel_size, exposure;
    uint32_t cascade_size, cascade_count;
    uint64_t usual_texels; // maps shrink to fit in this many
    uint64_t most_texels;  // and at their smallest may take this many
} dio_shadow_budget;

static inline bool dio_needs_cube(const dio_placed_light *light) {
    return light->type == DIO_LIGHT_POINT || (light->type == DIO_LIGHT_SPOT && light->outer_cone > (float)DIO_PI / 3);
}

dio_shadow_request dio_request_shadow(dio_placed_light *light, const dio_shadow_budget *budget);

// Sets each `size`, and may reorder the requests. Returns how many, at the array's end, are left out.
size_t dio_size_shadows(dio_shadow_request *requests, size_t count, const dio_shadow_budget *budget);
