// A physical sky: the Earth's air, lit by a sun that can move while a game runs. Layer: render.
//
// It is an environment with a sun, so it lights a scene as a panorama does, by every method. It uses no shader.
#ifndef DIORAMA_SKY_H
#define DIORAMA_SKY_H

#include <diorama/environment.h>

// It counts as one of its device's resources: for the rule on threads, and in that it ends with the device.
DIO_HANDLE_TYPE(dio_sky);

// Each comment starts with the default.
typedef struct dio_sky_options {
    size_t struct_size;
    dio_vec3 sun_direction; // (1, 2, 1): towards the sun, of any length. +Y is up, and the sun may have set.
    // 4, which suits an exposure of 1 by day. The sun's lux above the air, above 0; the real one has 128,000.
    float intensity;
    float haze;           // 1, a clear day; from 0 to 25. Dust and droplets have an optical depth of 0.04 times this.
    dio_rgb ground_color; // 0.15 grey, up to 1: of the land that reaches to the horizon
    dio_rgb night_color;  // black. Radiance that is added all over the sky, for the moon and the stars.
    uint32_t reserved;
} dio_sky_options;
DIO_DEFAULTS(dio_sky_options, dio_sky);

// A field out of its range is DIO_RENDER_VALUE.
DIO_API dio_status dio_sky_create(dio_gpu gpu, const dio_sky_options *options, dio_sky *out);

// For a scene's `environment`; NULL for a handle that is not live. The sky owns it and keeps it up to date, and the
// address holds until the sky is destroyed. To tilt or dim the sky, change a copy after each update.
DIO_API const dio_environment *dio_sky_environment(dio_sky sky);

// Changes the whole sky at once, which may take longer than a frame. Options that are refused change nothing.
DIO_API dio_status dio_sky_set(dio_sky sky, const dio_sky_options *options);

// For a sun that moves: call it once in every frame. The sun's light and disc, and the sky's brightness, follow at
// once. Each call also does a small part of the work for the sky's colours, which are at most 32 calls behind.
DIO_API dio_status dio_sky_move_sun(dio_sky sky, dio_vec3 direction);

// The lux of sun and sky on level ground. An exposure of about 3 divided by its green shows white as white. Black for
// a handle that is not live.
DIO_API dio_rgb dio_sky_illuminance(dio_sky sky);

// Also destroys its environment. What was encoded before still runs.
DIO_API void dio_sky_destroy(dio_sky sky);

#endif
