// From the renderer's picks to the ids of DIO_SHOT_ID.
#pragma once

#include "studio/subject.h"

// For one pose. Starts zeroed.
typedef struct dio_node_ids {
    uint32_t *ids;
    size_t *firsts; // where each surface's instances start in `ids`, and then where the last one's end
    size_t surface_count;
} dio_node_ids;

// Notes the id of every instance, and makes the subject's surfaces report their slots. Release it whether or not this
// succeeds.
dio_status dio_node_ids_gather(dio_subject_state *subject, dio_node_ids *out);

// A new float image from a ready readback of the renderer's id output.
dio_status dio_node_ids_to_image(const dio_node_ids *table, dio_readback picks, uint32_t width, uint32_t height,
                                 dio_image *out);

void dio_node_ids_release(dio_node_ids *table);
