// Draws: a shader, a geometry, fixed state, and values set by name. Layer: gpu.
#ifndef DIORAMA_DRAW_H
#define DIORAMA_DRAW_H

#include <diorama/geometry.h>
#include <diorama/shader.h>
#include <diorama/target.h>

DIO_HANDLE_TYPE(dio_draw);

// ---- Fixed state. The small structs' layouts are frozen. ----

typedef enum dio_cull { DIO_CULL_NONE, DIO_CULL_FRONT, DIO_CULL_BACK } dio_cull;

typedef enum dio_front_face { DIO_FRONT_CCW, DIO_FRONT_CW } dio_front_face;

typedef enum dio_blend {
    DIO_BLEND_NONE,
    DIO_BLEND_ALPHA,         // the shader's colour has straight alpha
    DIO_BLEND_PREMULTIPLIED, // it is already multiplied by its alpha
    DIO_BLEND_ADDITIVE,
    DIO_BLEND_CUSTOM, // the two equations
} dio_blend;

typedef enum dio_blend_factor {
    DIO_FACTOR_ZERO,
    DIO_FACTOR_ONE,
    DIO_FACTOR_SRC,
    DIO_FACTOR_ONE_MINUS_SRC,
    DIO_FACTOR_SRC_ALPHA,
    DIO_FACTOR_ONE_MINUS_SRC_ALPHA,
    DIO_FACTOR_DST,
    DIO_FACTOR_ONE_MINUS_DST,
    DIO_FACTOR_DST_ALPHA,
    DIO_FACTOR_ONE_MINUS_DST_ALPHA,
    DIO_FACTOR_SRC_ALPHA_SATURATED,
    DIO_FACTOR_CONSTANT,
    DIO_FACTOR_ONE_MINUS_CONSTANT,
} dio_blend_factor;

typedef enum dio_blend_operation {
    DIO_OPERATION_ADD,
    DIO_OPERATION_SUBTRACT,
    DIO_OPERATION_REVERSE_SUBTRACT,
    DIO_OPERATION_MIN, // these two ignore the factors
    DIO_OPERATION_MAX,
} dio_blend_operation;

typedef struct dio_blend_equation {
    dio_blend_factor src, dst;
    dio_blend_operation operation;
} dio_blend_equation;

typedef enum dio_write_mask {
    DIO_WRITE_RED = 1,
    DIO_WRITE_GREEN = 2,
    DIO_WRITE_BLUE = 4,
    DIO_WRITE_ALPHA = 8,
    DIO_WRITE_ALL = 15,
} dio_write_mask;

typedef struct dio_color_state {
    uint32_t write_mask; // dio_write_mask flags
    dio_blend blend;
    dio_blend_equation color_equation, alpha_equation;
} dio_color_state;

typedef enum dio_stencil_operation {
    DIO_STENCIL_KEEP,
    DIO_STENCIL_ZERO,
    DIO_STENCIL_REPLACE,
    DIO_STENCIL_INVERT,
    DIO_STENCIL_INCREMENT_CLAMP,
    DIO_STENCIL_DECREMENT_CLAMP,
    DIO_STENCIL_INCREMENT_WRAP,
    DIO_STENCIL_DECREMENT_WRAP,
} dio_stencil_operation;

typedef struct dio_stencil_face {
    dio_compare compare;
    dio_stencil_operation fail, depth_fail, pass;
} dio_stencil_face;

// The value of a WGSL `override`.
typedef struct dio_constant {
    const char *name;
    double value;
} dio_constant;

typedef struct dio_draw_options {
    size_t struct_size;
    const char *label;          // for messages
    const char *vertex_entry;   // NULL: vs_main, or else the first
    const char *fragment_entry; // NULL: fs_main, or else the first, or else none
    const dio_constant *constants;
    size_t constant_count;
    const dio_color_state *colors; // for the target's first colours; the rest take the four fields below
    size_t color_count;
    uint32_t write_mask; // ALL. A colour that the shader has no output for is never written
    dio_blend blend;     // NONE
    dio_blend_equation color_equation, alpha_equation; // ONE, ZERO and ADD; read for DIO_BLEND_CUSTOM
    dio_rgba blend_constant;
    dio_cull cull;             // NONE
    dio_front_face front_face; // CCW
    dio_compare depth_compare; // LESS_EQUAL. Depth and stencil state apply where the target has them
    int32_t depth_bias;        // in the format's smallest steps. The three biases apply to triangles
    float depth_bias_slope, depth_bias_clamp;
    dio_stencil_face stencil_front, stencil_back;   // no test, and KEEP
    uint32_t stencil_read_mask, stencil_write_mask; // 255
    uint32_t stencil_reference;
    uint32_t sample_mask;   // every sample
    uint32_t vertices;      // 3; for a call and a geometry that give no count
    uint32_t instances;     // DIO_ALL: the geometry's; for a call that gives no count
    bool depth_write;       // true
    bool alpha_to_coverage; // applies where the target has 4 samples
    bool unclipped_depth;   // needs has_unclipped_depth
    bool no_fragment;       // leaves the fragment stage out: only depth and stencil are written
    bool reserved[4];
} dio_draw_options;
DIO_DEFAULTS(dio_draw_options, dio_draw);

// `geometry` is borrowed. It is null for a shader that makes its own vertices. Fails with DIO_SHADER_ENTRY,
// DIO_MESH_ATTRIBUTE_UNMATCHED, DIO_MESH_INPUT_MISSING, DIO_MESH_FORMAT_MISMATCH or DIO_MESH_LOCATION_CONFLICT where
// the two do not fit. A pipeline is built when the draw first meets each set of target formats.
DIO_API dio_status dio_draw_create(dio_shader shader, dio_geometry geometry, const dio_draw_options *options,
                                   dio_draw *out);

// The defaults of an effect: those of a draw, with no depth test or write.
static inline dio_draw_options dio_effect_defaults(void) {
    dio_draw_options options = dio_draw_defaults();
    options.depth_compare = DIO_COMPARE_NONE;
    options.depth_write = false;
    return options;
}

// A draw that covers the viewport, at depth 0, with the shader's fragment stage. That may take `@location(0) uv:
// vec2f`, which is (0, 0) at the top left. `options` starts from dio_effect_defaults().
DIO_API dio_status dio_effect_create(dio_shader shader, const dio_draw_options *options, dio_draw *out);

// Builds the pipeline for a target's formats now, so that the first frame does not. Set the textures first.
DIO_API dio_status dio_draw_compile(dio_draw draw, dio_target target);

// What was encoded before still runs.
DIO_API void dio_draw_destroy(dio_draw draw);

// ---- Values ----

// Sets all of the values or none. A name is a binding ("camera"), a path into a uniform ("camera.viewProjection",
// "lights[2].color"), or a member that only one uniform has. Numbers are packed now, by WGSL's layout, and a frame
// captures them when it encodes the draw. Bytes must have the size of what they set. Before a draw, each member of a
// uniform must have been set at least in part, unless one was set by its bare name; what was not is zero.
// A texture binding takes a texture or a target, a storage binding a buffer or a bridge, and a uniform either values
// or a buffer (DIO_R1_OWNERSHIP_FLIP for one after the other). Resources are borrowed.
// Fails with DIO_RING1_UNSUPPORTED for a name that the shader lacks, and DIO_SET_VALUE_INVALID for a value that does
// not fit. Only the bindings that the entry points use need be set.
DIO_API dio_status dio_draw_set(dio_draw draw, const dio_value *values, size_t count);

// A name resolved once. It belongs to one draw or compute, and outlasts reloads of the shader.
DIO_HANDLE_TYPE(dio_slot);

// Takes any name that dio_draw_set does, and fails as it would. The slot needs no destroying.
DIO_API dio_status dio_draw_find(dio_draw draw, const char *name, dio_slot *out);

// dio_draw_set of one value, whose name is not read.
DIO_API dio_status dio_draw_set_slot(dio_draw draw, dio_slot slot, dio_value value);

// Whether the draw's entry points use the binding that `name` is, or lies in. Raises no error.
DIO_API bool dio_draw_uses(dio_draw draw, const char *name);

// ---- One call of a draw, in a frame or a bundle ----

typedef struct dio_draw_call {
    size_t struct_size;
    dio_geometry geometry;  // null: the draw's. Another must have the same streams, strides and attributes
    dio_buffer indirect;    // counts from the GPU: 16 bytes, or 20 with indices. The counts below stay as they are
    size_t indirect_offset; // a multiple of 4
    uint32_t instances;     // DIO_ALL: the draw's, or else the geometry's. 0 draws nothing
    uint32_t first_instance;
    uint32_t first_vertex, vertex_count; // 0, DIO_ALL; within a geometry that has no indices
    uint32_t first_index, index_count;   // 0, DIO_ALL; within one that has
    int32_t base_vertex;                 // added to each index
    uint32_t reserved;
} dio_draw_call;
DIO_DEFAULTS(dio_draw_call, dio_draw_call);

#endif
