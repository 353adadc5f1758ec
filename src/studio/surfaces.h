// A stage's surfaces as the studio draws them: grey where the file gives no material, turned right side out, points
// as splats, and double-sided or all grey on request.
#pragma once

#include "base/arena.h"
#include "base/memory.h"
#include "base/table.h"

#include <diorama/studio.h>

// Starts zeroed.
typedef struct dio_surfaces {
    DIO_ARRAY(dio_surface) list; // with room for one more, which the ground takes
    uint64_t version;            // counts the changes to it; 0 for a list that is not gathered from one stage
    bool has_transparency;
    const dio_material *own_material; // NULL, or that of every surface

    dio_arena materials; // changed copies, for one pose
    dio_table copies;    // those, by the address of the original

    DIO_ARRAY(dio_material *) replacements; // for the model's materials, by index; NULL where there is none

    bool is_winding_known, is_inside_out;
    double point_width;       // in the world: 0 to close the gaps, or NAN while it is not known
    dio_table changed_meshes; // by the id of the original, and the change
} dio_surfaces;

dio_status dio_surfaces_gather(dio_surfaces *self, dio_stage stage, const dio_stage_content *content,
                               const dio_shot *shot);

void dio_surfaces_release(dio_surfaces *self);
