// Choosing a level of detail.
#pragma once

#include "render/scene/surface.h"
#include "render/view/viewpoint.h"

typedef struct dio_level_rule {
    float distances[DIO_LEVELS]; // from which each level will do, for an instance of scale 1
    uint32_t count;
    bool ignores_distance; // in an orthographic view everything counts as 1 away
} dio_level_rule;

// With no view, the only level is the whole mesh.
dio_level_rule dio_level_rule_of(const dio_retained_surface *surface, const dio_viewpoint *view, uint32_t height);

// `bounds` are relative to the eye. The distance is to their nearest point and not along the view axis, so that
// turning the camera changes no level.
uint32_t dio_level_for(const dio_level_rule *rule, dio_bounds bounds, float scale);
