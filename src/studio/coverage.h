// How much of a finished picture shows the model, and whether all of that is black.
#pragma once

#include <diorama/studio.h>

// Whether the colour alone cannot tell the model from what is round it, so that another output must.
bool dio_coverage_needs_mask(const dio_shot *shot);

// Fills `coverage`, `is_empty` and `is_black`. `mask` is any output but the colour. One of the images may be null.
dio_status dio_measure_coverage(const dio_shot *shot, dio_image color, dio_image mask, dio_capture_info *out);
