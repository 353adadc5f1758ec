// Instance collections on the device. A collection has one bridge and one buffer, however many surfaces use it.
#pragma once

#include "base/table.h"
#include "render/scene/surface.h"

#include <diorama/bridge.h>

// A collection with no more capacity than this may be copied to rows, and have no buffer of its own.
enum { DIO_SMALL_COLLECTION = 16 };

typedef struct dio_retained_collection {
    dio_instances source;
    dio_geometry base; // it has no streams: each surface pairs the bridge's buffer with its own mesh
    dio_bridge bridge;
    uint32_t users;
    uint64_t published;                // the serial of the last render that uploaded its changes
    dio_retained_surface *first_user;  // in that render
    dio_frame drawn_in;                // that render's frame
    uint64_t drawn_version;            // and the collection's version then
    struct dio_surface_motion *motion; // the history of its matrices; NULL until a render wants velocity
} dio_retained_collection;

// Starts zeroed.
typedef struct dio_collections {
    dio_table by_source;
} dio_collections;

// Points the surface at its matrices or its collection's records, with their count and version. Raises no error, and
// returns false for a collection that cannot be read.
bool dio_find_worlds(dio_retained_surface *surface, dio_instances_view *out_view);

// Does that for a surface that is being read anew. It then chooses between rows and the collection's own buffer, and
// fills the fields of `key` that depend on the collection.
dio_status dio_retain_instances(dio_collections *collections, dio_retained_surface *surface, bool has_same_collection,
                                dio_surface_key *key);

// Uploads what has changed in the surface's collection, unless another surface has, and gives it its geometry.
dio_status dio_publish_collection(dio_retained_surface *surface, const dio_render_call *call);

// Does nothing to a surface that has rows.
void dio_leave_collection(dio_retained_surface *surface);

// Frees those that have no user.
void dio_collections_collect(dio_collections *collections);
void dio_collections_free(dio_collections *collections);
