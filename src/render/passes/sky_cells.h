// The sky as a few directional lights, small where it is bright: Debevec, "A Median Cut Algorithm for Light Probe
// Sampling", 2005, but with half of the cells shared out by area, since a surface that faces away from the sun is lit
// by the rest.
#pragma once

#include "base/memory.h"

#include <diorama/image.h>

typedef struct dio_sky_cell {
    uint32_t low[2], high[2]; // a rectangle of the panorama
    dio_vec3 direction;       // towards the light
    dio_vec3 power;           // radiance times solid angle
    float solid_angle;
    float importance;
} dio_sky_cell;

// Starts zeroed.
typedef struct dio_sky_cells {
    DIO_ARRAY(dio_sky_cell) cells; // there may be fewer than were asked for
    dio_image source;
    uint32_t wanted;
} dio_sky_cells;

// Does nothing if it has done this last time. `image` is a panorama; a null one is of radiance 1 all round.
dio_status dio_divide_sky(dio_sky_cells *sky, dio_image image, uint32_t count);

static inline float dio_luminance(dio_vec3 color) {
    return 0.2126F * color.x + 0.7152F * color.y + 0.0722F * color.z; // ITU-R BT.709
}
