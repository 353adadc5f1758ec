// A decal is a blended surface whose mesh is a cube of the renderer's. shaders/render/decal.wgsl projects it.
#pragma once

#include "render/scene/surface.h"
#include "render/store/store.h"

// Gives a surface that is being read anew that mesh, and drops what a decal has no use for.
dio_status dio_shape_decal(dio_retained_surface *surface, dio_store *store);

// Its material as it is drawn: blended, whatever its mode, and with nothing that looks behind it.
dio_status dio_material_of_decal(const dio_retained_surface *surface, dio_material *out);
