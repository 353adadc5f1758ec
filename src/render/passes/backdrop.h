// What lies behind the surfaces: the sky, or a colour that is light like any other (shaders/render/backdrop.wgsl). A
// colour that must come out exactly as typed is added after the tone map instead.
#pragma once

#include "render/draw/image.h"

// The flat colour, premultiplied and in the image's scale; zero if the backdrop is of another kind.
dio_rgba dio_flat_backdrop(const dio_pass_view *view);

// Whether the backdrop is light that fills every pixel. An exact colour and the caller's picture are not.
bool dio_backdrop_is_opaque(const dio_pass_view *view);

// Puts the backdrop behind the image. A flat one that no other pass will see is left to the tone map, to save a pass.
dio_status dio_backdrop_pass(const dio_pass_context *context, const dio_pass_view *view, dio_hdr_image *image);

typedef enum dio_resolve_use {
    DIO_RESOLVE_SURFACES, // the image is wanted with no backdrop
    DIO_RESOLVE_PICTURE,
    DIO_RESOLVE_AND_GO_ON, // more will be drawn into the multisampled image
} dio_resolve_use;

// MSAA averages a pixel's samples before the tone map, so a quarter of a bright light is still white, and its edge
// stays jagged. Opaque surfaces therefore write a form that averages as the screen does, and this turns it back into
// light. It adds the backdrop at the same time where it can, since a bright sky has such edges too.
dio_status dio_resolve_edges_pass(const dio_pass_context *context, const dio_pass_view *view, dio_resolve_use use,
                                  dio_hdr_image *image);
