// Levels of detail in clusters, for a mesh so large that one part of it is near while another is far or out of view.
#pragma once

#include "base/arena.h"

#include <diorama/simplify.h>

// Sets the level_count, the clusters and the triangle order of `data`, in memory of the arena. `whole` is its
// triangles.
dio_status dio_make_clustered_levels(dio_arena *arena, dio_mesh_data *data, dio_mesh_level whole,
                                     const dio_simplify_options *options, dio_mesh_level levels[DIO_MAX_MESH_LEVELS]);
