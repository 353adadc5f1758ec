// What a linked shader asks of the program: its bindings, their memory layout, its entry points and its overrides.
#pragma once

#include "wgsl/link.h"

typedef enum dio_wgsl_scalar {
    DIO_WGSL_F32,
    DIO_WGSL_I32,
    DIO_WGSL_U32,
    DIO_WGSL_F16,
    DIO_WGSL_BOOL,
    DIO_WGSL_MIXED, // a struct, or an array of them, with numbers of several types
} dio_wgsl_scalar;

typedef enum dio_wgsl_shape {
    DIO_WGSL_SCALAR, // or an atomic
    DIO_WGSL_VECTOR,
    DIO_WGSL_MATRIX,
    DIO_WGSL_ARRAY,
    DIO_WGSL_STRUCT,
} dio_wgsl_shape;

typedef struct dio_wgsl_member {
    const char *name;
    const struct dio_wgsl_type *type;
    uint32_t offset;
} dio_wgsl_member;

// Layouts follow the WGSL specification, "Memory Layout".
typedef struct dio_wgsl_type {
    const char *name; // for messages, such as "mat4x4f"
    dio_wgsl_shape shape;
    dio_wgsl_scalar scalar;
    uint32_t size, align; // bytes; a runtime-sized array counts as one element
    uint32_t count;       // of components, columns, elements (0 if runtime-sized) or members
    uint32_t stride;      // bytes between components, columns or elements
    uint32_t numbers;     // how many it holds, without padding
    uint32_t depth;       // of types within types
    bool runtime_sized;   // it is such an array, or ends in one
    const struct dio_wgsl_type *element;
    const dio_wgsl_member *members;
} dio_wgsl_type;

typedef enum dio_wgsl_binding_kind {
    DIO_WGSL_UNIFORM,
    DIO_WGSL_STORAGE,
    DIO_WGSL_SAMPLER,
    DIO_WGSL_COMPARISON_SAMPLER,
    DIO_WGSL_TEXTURE,
    DIO_WGSL_DEPTH_TEXTURE,
    DIO_WGSL_STORAGE_TEXTURE,
} dio_wgsl_binding_kind;

typedef enum dio_wgsl_access { DIO_WGSL_READ, DIO_WGSL_WRITE, DIO_WGSL_READ_WRITE } dio_wgsl_access;

typedef enum dio_wgsl_dimension {
    DIO_WGSL_1D,
    DIO_WGSL_2D,
    DIO_WGSL_2D_ARRAY,
    DIO_WGSL_CUBE,
    DIO_WGSL_CUBE_ARRAY,
    DIO_WGSL_3D,
} dio_wgsl_dimension;

typedef struct dio_wgsl_binding {
    const char *name; // the author's
    uint32_t group, binding;
    dio_wgsl_binding_kind kind;
    dio_wgsl_access access;       // of a storage buffer or storage texture; otherwise DIO_WGSL_READ
    const dio_wgsl_type *type;    // of a buffer, whose least size is type->size; otherwise NULL
    dio_wgsl_dimension dimension; // of a texture
    dio_wgsl_scalar sample_type;  // of a DIO_WGSL_TEXTURE
    bool multisampled;
    const char *format; // of a storage texture, such as "rgba8unorm"
} dio_wgsl_binding;

typedef enum dio_wgsl_stage { DIO_WGSL_VERTEX, DIO_WGSL_FRAGMENT, DIO_WGSL_COMPUTE } dio_wgsl_stage;

// A parameter, result or member of one that has a @location.
typedef struct dio_wgsl_varying {
    const char *name; // empty for a result that is not a struct
    uint32_t location;
    const dio_wgsl_type *type;
    dio_wgsl_scalar scalar;
    uint32_t components; // 1 to 4
} dio_wgsl_varying;

typedef enum dio_wgsl_use {
    DIO_WGSL_UNUSED,
    DIO_WGSL_USED,
    DIO_WGSL_SAMPLED, // a texture that meets a sampler, here or in a function that it is passed to
} dio_wgsl_use;

typedef struct dio_wgsl_entry {
    const char *name;   // the author's
    const char *symbol; // in the linked text: what the GPU's compiler is given
    dio_wgsl_stage stage;
    const uint8_t *uses; // a dio_wgsl_use for each of the reflection's bindings
    const dio_wgsl_varying *inputs, *outputs;
    uint32_t input_count, output_count;
    uint32_t workgroup_size[3]; // with overrides at their defaults; 0 where one has none
    bool writes_depth;
} dio_wgsl_entry;

typedef struct dio_wgsl_override {
    const char *name; // the author's
    const char *key;  // what the GPU's compiler is given: its @id in decimal, or else its name in the linked text
    dio_wgsl_scalar scalar;
    bool has_default;
} dio_wgsl_override;

// Keeps no pointer to the linked shader, and may be moved.
typedef struct dio_wgsl_reflection {
    const dio_wgsl_binding *bindings; // by group, then binding
    const dio_wgsl_entry *entries;    // as declared
    const dio_wgsl_override *overrides;
    uint32_t binding_count, entry_count, override_count;
    uint32_t scoped_groups; // 0 unless its owner sets it, as in dio_shader_options
    dio_arena arena;
} dio_wgsl_reflection;

static inline bool dio_wgsl_is_scoped(const dio_wgsl_reflection *reflection, const dio_wgsl_binding *binding) {
    return binding->group < 8 && reflection->scoped_groups >> binding->group & 1;
}

// Safe on any text, but checks only what it reads: the GPU's compiler words a wrong shader's error better, so ask it
// first. A failure leaves nothing to free.
dio_status dio_wgsl_reflect(const dio_wgsl_linked *linked, dio_wgsl_reflection *out);
void dio_wgsl_reflection_free(dio_wgsl_reflection *reflection);
