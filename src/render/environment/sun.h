// The sun of a panorama: a small source that gives a good part of all its light. Filtered cubes cannot cast shadows, so
// it is taken out of them and becomes a directional light. What is taken out is exactly what that light gives.
#pragma once

#include "render/environment/cubes.h"
#include "render/environment/sphere_map.h"

typedef struct dio_found_sun {
    dio_vec3 direction;       // towards the centre of its light
    dio_radiance illuminance; // in the map's units, on a surface that faces it
    float radius;             // in radians; 0 if there is no sun

    // It is all the light above `ceiling` that lies within `reach` radians of `centre`.
    dio_vec3 centre;
    double reach;
    dio_radiance ceiling;
} dio_found_sun;

// `is_shrunk` says that the map was resampled from a larger one, which has blurred the sun.
dio_found_sun dio_find_sun(const dio_sphere_map *map, bool is_shrunk);

void dio_remove_sun(const dio_found_sun *sun, dio_sphere_map *map);

// Puts the sun back into a map that was filtered without it. That costs far less than filtering twice.
void dio_add_filtered_sun(const dio_found_sun *sun, dio_lobe lobe, dio_sphere_map *map);
