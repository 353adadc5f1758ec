// A tree over the instances of each object, beside the world's tree over them all. With these a view can move an
// object, and a ray can meet one object alone.
#pragma once

#include "render/scene/rays/world.h"

// Starts zeroed.
typedef struct dio_forest {
    DIO_ARRAY(uint32_t) objects; // for each of the world's records, its object's number or 0; the caller fills it
    DIO_ARRAY(uint32_t) roots;   // by the object's number. The first is that of all the instances that are not moved.
    uint32_t depth;
    uint64_t hash;   // of what the trees were built from
    dio_range range; // of the world's own buffer of trees, with which it ends
    // Working memory.
    dio_bvh bvh;
    DIO_ARRAY(uint32_t) members;
    DIO_ARRAY(dio_bounds) boxes;
    DIO_ARRAY(dio_texel) texels;
} dio_forest;

// `moved` has an entry for each object's number, which is not 0 if the object is moved.
dio_status dio_forest_update(dio_forest *forest, dio_world *world, const dio_render_call *call, const uint32_t *moved,
                             uint32_t object_count);

void dio_forest_free(dio_forest *forest);
