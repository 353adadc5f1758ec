// An exposure that adapts to the picture, as the eye does. view/adaptation.h explains how the CPU follows it.
#pragma once

#include "render/draw/image.h"

// Meters the image, and multiplies it by the gain from the view's exposure to the adapted one. Temporal anti-aliasing
// does that at less cost, so it is left to that pass if there is one. *out_gain is what remains to be applied: one
// texel that holds stops.
dio_status dio_exposure_pass(const dio_pass_context *context, const dio_pass_view *view, dio_hdr_image *image,
                             dio_texture *out_gain);
