// What a pass gives every surface that it draws: which shader to use, the view's uniform, and textures by name.
#pragma once

#include "base/compiler.h"
#include "render/view/view.h"

// What the surfaces write. variants.c has a row for each.
typedef enum dio_surface_output {
    DIO_WRITE_RADIANCE,
    DIO_WRITE_RESOLVABLE, // radiance in a form that MSAA can average
    DIO_WRITE_DISPLAY,    // radiance that is tone-mapped and encoded at once
    DIO_WRITE_GBUFFER,
    DIO_WRITE_DEPTH,
    DIO_WRITE_SHADOW,
    DIO_WRITE_NORMALS, // and velocity, where the target has a place for it
    DIO_WRITE_VELOCITY,
    DIO_WRITE_OUTPUTS,
    DIO_WRITE_NEXT_LAYER, // these three are for transparency by pixel
    DIO_WRITE_DEEPEST_LAYER,
    DIO_WRITE_ABSORBANCE,
    DIO_SURFACE_OUTPUTS,
} dio_surface_output;

// Where a surface finds the light of probes (passes/probes/probes.h).
typedef enum dio_probe_lookup { DIO_PROBES_NONE, DIO_PROBES_BY_PIXEL, DIO_PROBES_BY_PLACE } dio_probe_lookup;

DIO_BEGIN_HASHED
// All that a pass contributes to the choice of a shader variant.
typedef struct dio_pass_key {
    uint8_t writes;     // a dio_surface_output
    uint8_t debug_view; // a dio_view
    uint8_t outputs;    // for DIO_WRITE_OUTPUTS: a bit for each dio_output_kind
    bool is_reversed, has_table_buffer, has_velocity;
    bool has_environment, has_sun, has_shadows, has_occlusion, has_fog, is_peeled;
    bool has_rays, has_lit_fog;
    uint8_t probes; // a dio_probe_lookup
} dio_pass_key;
DIO_END_HASHED

enum { DIO_MOST_PASS_BINDINGS = 40 };

// A variant is given only those of the bindings that its shader uses.
typedef struct dio_surface_pass {
    dio_pass_key key;
    dio_view_uniform uniform;
    dio_dvec3 eye;
    bool is_mirrored; // the viewpoint reverses the winding of what it sees
    dio_value bindings[DIO_MOST_PASS_BINDINGS];
    size_t binding_count;
} dio_surface_pass;

// Adds or replaces a texture, buffer or sampler. The name is borrowed.
void dio_bind(dio_surface_pass *pass, dio_value resource);

// For surfaces that are drawn without being lit.
dio_surface_pass dio_unlit_pass(const dio_pass_context *context, const dio_pass_view *view, dio_surface_output writes);

// The buffers that shaders/indirect/lookup.wgsl reads.
typedef struct dio_gathered_light {
    dio_buffer points, light, cache;
    dio_indirect_grid grid;
} dio_gathered_light;

// What earlier passes have found of the light. Each texture is null if there is no such thing.
typedef struct dio_lighting {
    dio_texture shadow_atlas;
    dio_texture occlusion;
    dio_gathered_light rays;
    dio_texture probe_light, probe_pictures;
    dio_texture fog; // the volume of its light
} dio_lighting;

dio_surface_pass dio_lit_pass(const dio_pass_context *context, const dio_pass_view *view, const dio_lighting *lighting);
