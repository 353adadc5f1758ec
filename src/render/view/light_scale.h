// Half floats hold light from about 0.00006 to 65,000, and a real scene may lie anywhere: the sun gives 100,000 lux.
// So the picture holds its light multiplied by a scale that brings it near 1, which the tone map divides out again. It
// is called pre-exposure in Lagarde and de Rousiers, "Moving Frostbite to Physically Based Rendering", SIGGRAPH 2014.
#pragma once

#include "render/input/plan.h"
#include "render/scene/retained.h"
#include "render/view/lights.h"

typedef struct dio_lit_scene {
    const dio_scene *settings;
    const dio_retained_scene *retained;
    const dio_lights *lights;
    float sky_intensity;
    dio_bounds bounds; // of what is in view, relative to the eye
} dio_lit_scene;

// The radiance of a white surface in the scene's brightest light, or of its brightest material. It is only a guess.
float dio_estimate_brightest(const dio_lit_scene *scene);

// A power of two, so that it costs no precision, and 1 for scenes of ordinary brightness. `format` is the target's.
float dio_choose_light_scale(const dio_plan *plan, float exposure, dio_format format, const dio_lit_scene *scene);
