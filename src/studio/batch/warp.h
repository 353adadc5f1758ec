// A rasteriser has no lens that distorts. So a wider and finer picture is drawn with a pinhole, and then resampled.
#pragma once

#include <diorama/studio.h>

// A view that holds all that `view` shows. With no distortion it is the same view.
dio_shot_view dio_pinhole_for(const dio_shot_view *view, uint32_t most_side);

// Writes the picture of `view`, in pixels of the same type, from that of its pinhole.
void dio_warp_to_lens(const dio_shot_view *pinhole, const dio_pixels *picture, const dio_shot_view *view, void *out);
