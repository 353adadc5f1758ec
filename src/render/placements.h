// Getting a surface's instances to the device: through a bridge for a collection, and as rows for matrices.
#pragma once

#include "render/retained.h"

// Finds the given surface's matrices and their count. Fills the fields of `shape` that depend on a collection.
dio_status dio_find_worlds(dio_retained_surface *surface, dio_surface_shape *shape);

// Lays the rows out in the scene's order.
dio_status dio_assign_rows(dio_retained_scene *scene, const dio_render_call *call);

// Brings each drawn surface's rows or bridge, its geometry and its summary up to date, and appends its poses.
dio_status dio_place_surfaces(dio_retained_scene *scene, dio_texel_table *render_table, const dio_render_call *call);

void dio_free_rows(dio_instance_rows *rows);
