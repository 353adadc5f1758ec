// What a renderer can write beside colour, and picking. Layer: render.
//
// Each output is taken at the pixels' centres and never averaged, whatever the method or the anti-aliasing. It is of
// the nearest surface, and is zero where there is none. Glass counts as opaque, and a blended surface as masked at one
// half, unless the scene has `faint_outputs`. A ground that shows only shadows is left out.
#ifndef DIORAMA_OUTPUTS_H
#define DIORAMA_OUTPUTS_H

#include <diorama/readback.h>

typedef enum dio_output_kind {
    DIO_OUTPUT_DEPTH,  // the distance along the view axis, in R, G and B, with alpha 1; any float format
    DIO_OUTPUT_NORMAL, // the shading normal in world space, with alpha 1; any float format
    DIO_OUTPUT_ALBEDO, // the linear base colour, with alpha 1; any format but an integer one
    DIO_OUTPUT_ID,     // a dio_pick for each pixel; DIO_FORMAT_RGBA32_UINT
    // In R and G, how far the point has moved across the view since its last render, with the view 1 wide and 1 high,
    // and y down; alpha 1. It follows the camera, matrices and poses. Any float format.
    DIO_OUTPUT_VELOCITY,
    DIO_OUTPUT_SLOTS = 8,
} dio_output_kind;

// What is at one pixel. Its layout is frozen, and is that of the id output's texels.
typedef struct dio_pick {
    uint64_t surface_id;
    uint32_t instance;       // the value of the surface's id_attribute, or else the slot or the index of the matrix
    uint32_t surface_number; // 1 for the first surface of the scene's array, and so on; 0 if there is nothing
} dio_pick;

// Starts reading one pixel, counted from the top left, of an id output whose frame has been submitted. The ids are
// those of that render, whatever happens to the scene meanwhile. Destroy *out with dio_readback_destroy.
DIO_API dio_status dio_pick_begin(dio_texture ids, uint32_t x, uint32_t y, dio_readback *out);

// Does not block. Writes *out once *out_ready is true.
DIO_API dio_status dio_pick_poll(dio_readback readback, bool *out_ready, dio_pick *out);

#endif
