// A point cloud as triangles, so that its points have a size, take light, cast shadows and can be traced.
//
// A GPU draws a point as one pixel, whatever its distance. Here each becomes a splat: a disc that lies in the surface
// which the points sample, or a small ball where they sample none.
#pragma once

#include <diorama/mesh.h>

// `width` is each splat's, in the mesh's units. With 0, discs are just wide enough to close their gaps. The new mesh
// must be drawn from both sides.
dio_status dio_make_splats(dio_mesh points, double width, dio_mesh *out);
