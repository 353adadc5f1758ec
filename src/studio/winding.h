// Files whose faces are all wound the wrong way, as exporters write them when they change handedness and forget the
// order of the corners. Drawn as they are, they show the inside of their far wall.
#pragma once

#include <diorama/studio.h>

// True only where the file contradicts itself throughout: in every triangle mesh the normals point one way and the
// winding the other, and the winding encloses a negative volume. A room, a card that faces away and a model with an
// inverted hull for its outline are all meant as they are.
dio_status dio_is_inside_out(const dio_stage_content *content, bool *out);

// A new mesh with each triangle's corners in the other order.
dio_status dio_reverse_winding(dio_mesh mesh, dio_mesh *out);
