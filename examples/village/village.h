// What the parts of the game share.
#pragma once

#include "figure.h"

#include <diorama/diorama.h>

#include <math.h>

enum { VILLAGERS = 30, MOST_SURFACES = 64, LAMPS = 3 };

// Each frame gathers its scene here. The solid surfaces come first.
typedef struct contents {
    dio_surface surfaces[MOST_SURFACES];
    dio_light lights[LAMPS];
    size_t surface_count;
} contents;

typedef struct person {
    dio_placement body, lantern;
    dio_dvec3 position;
    double heading, stride; // about +Y, from +Z; seconds into the walk
    float pace;             // from 0, standing, to 1
    bool is_greeted;
} person;

extern person people[1 + VILLAGERS]; // the first is the player

dio_status build_town(contents *out);
void burn_fires(contents *town, double time);
void free_town(void);

dio_status make_people(void);
// `wish` is the player's velocity along the ground, of length up to 1.
dio_status move_people(dio_raycaster solids, dio_vec2 wish, double time, double seconds);
dio_status show_people(contents *scene);
void free_people(void);
