// A scene's environment as shaders take it, with fallbacks for what it lacks.
#pragma once

#include "render/core/context.h"

#include <diorama/environment.h>

// As Sky in shaders/render/sky.wgsl.
typedef struct dio_sky_uniform {
    float intensity, cosine, sine; // of the rotation
    float specular_levels;
    dio_quat tilt; // turns the environment's `up` to +Y
} dio_sky_uniform;

// A sun that the cubes lack, in the world's axes.
typedef struct dio_sun {
    dio_vec3 direction;    // towards it
    dio_vec3 illuminance;  // with the environment's intensity
    float radius;          // in radians; 0 if the cubes lack nothing
    bool is_in_no_texture; // so the backdrop and glass must show it themselves
} dio_sun;

typedef struct dio_bound_environment {
    bool is_present;
    dio_texture brdf, diffuse, specular, sheen; // never null
    dio_texture whole_specular;                 // with the sun if any texture has it, as `panorama` is
    dio_texture panorama;                       // may be null
    dio_sky_uniform sky;
    float sheen_levels;
    dio_sun sun;
} dio_bound_environment;

// Checks the textures of a complete environment. One with none gets the fallbacks.
dio_status dio_bind_environment(const dio_pass_context *context, const dio_environment *environment,
                                dio_bound_environment *out);

// The same for a view with shadows, which draws the sun as a light. It is a copy of `whole` if there is no sun.
dio_status dio_bind_without_sun(const dio_pass_context *context, const dio_environment *environment,
                                const dio_bound_environment *whole, dio_bound_environment *out);

// From a direction in the environment's own textures to the world.
dio_vec3 dio_sky_to_world(const dio_sky_uniform *sky, dio_vec3 direction);
