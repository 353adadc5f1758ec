// What the surfaces' shaders are given for a whole pass.
#pragma once

#include "render/clusters.h"

// As View in shaders/render/view.wgsl.
typedef struct dio_view_uniform {
    dio_mat4 view_projection;
    dio_vec3 forward;
    uint32_t is_orthographic;
    dio_rgba background;
    dio_rgb fog_color;
    float fog_density;
    dio_vec3 ambient;
    float lod_bias;
    dio_vec4 environment;
    float sheen_levels, capture_levels, exposure, time;
    dio_vec2 depth_span;
    uint32_t light_texel, global_lights;
    dio_cluster_grid clusters;
    uint32_t glass_shows_environment, record_texel, output, is_one_layer;
    float shadow_softness, dither_phase, pixel_size, previous_time;
    uint32_t tone_map, encoding, is_reversed;
    float measured_roughness;
    dio_mat4 previous_view_projection, inverse_view_projection;
} dio_view_uniform;

typedef enum dio_pass_kind {
    DIO_PASS_RADIANCE,
    DIO_PASS_DISPLAY, // radiance and the output transform at once
    DIO_PASS_DEPTH,
    DIO_PASS_SHADOW,
    DIO_PASS_PEEL,
    DIO_PASS_NORMALS,
    DIO_PASS_OUTPUT,
    DIO_PASS_ID,
    DIO_PASS_GBUFFER,
} dio_pass_kind;

// All that a pass contributes to the choice of a shader. It has no padding, since it is hashed.
typedef struct dio_pass_shape {
    uint8_t kind;
    uint8_t view; // a dio_view
    bool is_reversed;
    bool has_environment, has_shadows, has_occlusion;
    bool is_peeled, has_velocity;
    bool has_table_buffer, lacks_fog, reserved[6];
} dio_pass_shape;

// X(field, binding)
#define DIO_PASS_RESOURCES(X)          \
    X(store_table, "storeTable")       \
    X(render_table, "renderTable")     \
    X(linear_sampler, "linearSampler") \
    X(brdf_table, "brdfTable")         \
    X(diffuse_cube, "diffuseCube")     \
    X(specular_cube, "specularCube")   \
    X(sheen_cube, "sheenCube")         \
    X(capture, "capture")              \
    X(shadow_atlas, "shadowAtlas")     \
    X(shadow_sampler, "shadowSampler") \
    X(openness, "opennessMap")         \
    X(peeled_layer, "peeledLayer")

#define DIO_RESOURCE_FIELD(field, binding) uint64_t field;
// The ids of handles. A shader's branch that a variant never takes still needs its textures, which are then blanks.
typedef struct dio_pass_resources {
    DIO_PASS_RESOURCES(DIO_RESOURCE_FIELD)
} dio_pass_resources;

typedef struct dio_pass_inputs {
    dio_pass_shape shape;
    dio_viewpoint view;
    dio_view_uniform uniform; // but for the fields that follow from `view`
    dio_pass_resources resources;
} dio_pass_inputs;

// The inputs as values to set by name, the uniform first. It points into itself.
typedef struct dio_pass_values {
    dio_view_uniform uniform;
    dio_value values[1 + sizeof(dio_pass_resources) / sizeof(uint64_t)];
} dio_pass_values;

void dio_list_pass_values(const dio_pass_inputs *inputs, dio_pass_values *out);

// The same inputs for a pass of a kind that does no lighting.
dio_pass_inputs dio_unlit_inputs(const dio_pass_inputs *inputs, dio_pass_kind kind);
