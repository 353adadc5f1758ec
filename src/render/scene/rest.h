// A scene is at rest while its `surfaces_version` stays the same. A render then passes over most of its surfaces
// without looking at them, so an assembly of 50,000 parts costs the CPU about as much as one of 200.
//
//     order      a b c d e f g h i j k l
//     spans      [a b c d]   [f g h]   [j k l]      merged meshes that can be culled and drawn as one
//     loose               e         i               all the rest, which views take one by one
//     restless            e                         those of them that are read again at every render
#pragma once

#include "render/scene/surface.h"

typedef struct dio_span {
    uint32_t first, count; // in the scene's order
    dio_bounds bounds;     // relative to the origin that they share
    dio_range indices;     // of the merged ones
    uint32_t instance_count, mirrored_count;
    bool may_open; // a camera may see through some of them, which changes their shadows (view/see_through.h)
} dio_span;

// Starts zeroed. The lists mean something only while `is_resting`.
typedef struct dio_rest {
    uint64_t promise; // a hash of what the caller said of the last render that succeeded; 0 if nothing
    uint64_t since;   // the serial of the last render that read every surface
    bool is_resting;  // in this render
    bool is_listed;   // since then
    DIO_ARRAY(dio_span) spans;
    dio_surface_list loose, restless;

    // For scene/motion.h. The surfaces that are not restless were last tracked in `tracked_step`, or with 0 in the
    // latest step. While `records_hold`, the table has their records, which say that they have not moved.
    uint64_t tracked_step;
    bool records_hold;
} dio_rest;

// Equal for two renders if the caller's surfaces need not be read again for the second; 0 if they always must.
uint64_t dio_promise_of(const dio_scene *scene);

// Makes the lists from surfaces that have been sorted and placed.
dio_status dio_list_resting(dio_rest *rest, const dio_surface_list *order);

void dio_free_rest(dio_rest *rest);
