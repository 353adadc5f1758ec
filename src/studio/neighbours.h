// What each point of a cloud can learn from its nearest neighbours: the surface that it lies in, and how much of that
// surface is its own to cover.
#pragma once

#include <diorama/types.h>

typedef struct dio_neighbourhood {
    dio_vec3 normal;        // of unit length, and to either side
    float reach;            // the distance to the furthest of its neighbours
    float cell;             // the radius of a disc that leaves no gap between it and them
    bool is_flat, is_stray; // the neighbours lie near a plane; they all lie far to one side
} dio_neighbourhood;

// Fills one for each of `count` points.
dio_status dio_find_neighbourhoods(const dio_vec3 *points, uint32_t count, dio_neighbourhood *out);
