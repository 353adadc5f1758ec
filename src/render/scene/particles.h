// A surface's `particles`. Those in a buffer are unknown to the CPU, which takes them for one instance at the origin.
// Only the draw list and the fetch method know better.
#pragma once

#include "render/scene/surface.h"

// Checks them and keeps a copy, for a surface that is being read anew. Call it before its mesh and instances are found.
dio_status dio_read_particles(dio_retained_surface *surface, dio_store *store, const dio_gpu_info *device);

// Fills the fields of `key` that depend on them. It must have its material already.
void dio_key_particles(const dio_particles *particles, dio_surface_key *key);

// Widens the summary of a surface's instances to where its particles may be drawn.
void dio_bound_particles(dio_retained_surface *surface);
