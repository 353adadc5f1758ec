// The prepass draws the surfaces without lighting them, for every pass that needs their depth, normals or velocity. It
// has two parts, because ambient occlusion must see the opaque surfaces alone. It looks through the pixels' centres,
// or with temporal anti-aliasing through this frame's sample.
#pragma once

#include "render/passes/deferred.h"

// Each texture is null unless the plan's `prepass` asks for it. shaders/render/prepass.wgsl says what they hold.
typedef struct dio_prepass {
    dio_texture depth;                               // of the opaque surfaces, and after the second part of glass too
    dio_texture normals, face_normals, reflectances; // of the opaque surfaces and the ground, and for rays blended ones
    dio_texture velocity;                            // of all surfaces, after the second part
    dio_texture opaque_depth; // where `depth` has a ground or blended surfaces, until the second part
} dio_prepass;

// For a shader that imports prepass.wgsl.
#define DIO_PREPASS_VALUES(prepass)                                                                           \
    DIO_RESOURCE("normalRoughness", (prepass)->normals), DIO_RESOURCE("faceNormal", (prepass)->face_normals), \
        DIO_RESOURCE("reflectances", (prepass)->reflectances), DIO_RESOURCE("depth", (prepass)->depth)

// `gbuffer` is read only if the plan makes the prepass from it.
dio_status dio_opaque_prepass(const dio_pass_context *context, const dio_pass_view *view,
                              const dio_drawn_gbuffer *gbuffer, dio_prepass *out);

// Adds glass, and blended surfaces where they are at least half opaque. It fills the velocity of the caller's G-buffer.
dio_status dio_transparent_prepass(const dio_pass_context *context, const dio_pass_view *view, dio_prepass *prepass);
