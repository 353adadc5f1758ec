// How the Earth's air scatters a sun of 1 lux, after Hillaire, "A Scalable and Production Ready Sky and Atmosphere
// Rendering Technique", EGSR 2020. Lengths are in kilometres, and the height of a direction is its y.
#pragma once

#include "render/environment/radiance.h"

#define DIO_SUN_RADIUS 0.00465F // in radians

enum { DIO_AIR_LEVELS = 16, DIO_AIR_ANGLES = 64 };

// A value for each altitude and each height of the sun.
typedef dio_radiance dio_air_table[DIO_AIR_LEVELS][DIO_AIR_ANGLES];

typedef struct dio_atmosphere {
    float haze;
    dio_radiance ground_color;
    dio_air_table depth;     // the optical depth towards the sun
    dio_air_table scattered; // the mean radiance all round, of light that has been scattered before
} dio_atmosphere;

// Fills the tables, given the first two fields.
void dio_atmosphere_prepare(dio_atmosphere *air);

// The share of the sun's light that reaches the eye.
dio_radiance dio_atmosphere_sunlight(const dio_atmosphere *air, float sun_height);

// What the eye sees all round at one height, as a row of a panorama with the sun in its middle. `width` is even.
// `skylight` is the sky's illuminance on the land, which only rows below the horizon read.
void dio_atmosphere_row(const dio_atmosphere *air, float sun_height, float height, dio_radiance skylight,
                        uint32_t width, dio_radiance *out);
