// Fitting one model's animation to another's skeleton.
#pragma once

#include "model/model.h"

// For each node of `source`, writes the node of `model` that has its name, or DIO_NO_INDEX.
dio_status dio_match_nodes(const model_data *source, const model_data *model, uint32_t *out_matches);

// Whether the matched bones differ between the two. If so, *out_scale is the size of the model's over the source's.
dio_status dio_compare_bones(const model_data *source, const model_animation *animation, const model_data *model,
                             const uint32_t *matches, bool *out_differ, double *out_scale);
