// Ambient occlusion for stills: the sky is cut into cells, and each casts shadows like a directional light
// (shaders/render/sky_visibility.wgsl).
#pragma once

#include "render/draw/surface_pass.h"
#include "render/passes/prepass.h"

enum { DIO_SKY_MAPS_PER_ATLAS = 16 };

// As SkyDirection in that shader.
typedef struct dio_sky_direction {
    dio_shadow_record map;
    dio_vec3 to_light;
    float solid_angle;
    dio_vec3 power;
    float filter_radius;
} dio_sky_direction;

// Sets `occlusion` and `measured_roughness` of *lighting, unless nothing casts shadows.
dio_status dio_measure_sky(const dio_pass_context *context, const dio_pass_view *view, const dio_prepass *prepass,
                           dio_lighting *lighting);
