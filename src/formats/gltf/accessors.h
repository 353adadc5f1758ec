// Typed elements in buffer views.
#pragma once

#include "formats/gltf/buffers.h"

typedef enum gltf_component {
    COMPONENT_INT8 = 5120,
    COMPONENT_UINT8 = 5121,
    COMPONENT_INT16 = 5122,
    COMPONENT_UINT16 = 5123,
    COMPONENT_INT32 = 5124, // OpenGL has it, and glTF does not
    COMPONENT_UINT32 = 5125,
    COMPONENT_FLOAT = 5126,
    COMPONENT_DOUBLE = 5130, // likewise
} gltf_component;

// In the order of the bits of a set of shapes.
typedef enum gltf_shape {
    SHAPE_SCALAR,
    SHAPE_VEC2,
    SHAPE_VEC3,
    SHAPE_VEC4,
    SHAPE_MAT2,
    SHAPE_MAT3,
    SHAPE_MAT4
} gltf_shape;

typedef struct gltf_accessor {
    const json_t *json;
    gltf_flaw *flaw;
    const unsigned char *data; // every element, and after its first use with any sparse ones in place
    size_t stride;             // 0 if the accessor has no view, and every element starts as zero
    uint32_t index, count;
    uint32_t width; // components in an element
    uint32_t element_size;
    gltf_component component;
    gltf_shape shape;
    bool is_normalized;
    bool is_used;          // it has been counted against the limits, and unpacked
    uint32_t sorted_count; // how many of its first numbers are known not to fall, as an animation's times must not

    // From dio_gltf_floats.
    const float *floats;
    double largest; // the greatest magnitude among them
    bool is_finite;
} gltf_accessor;

// The accessor that a member names, or NULL. It must have one of the shapes whose bits are set. A flaw in it is raised.
gltf_accessor *dio_gltf_accessor(gltf_loader *loader, const json_t *object, const char *key, unsigned shapes);

// All its numbers, decoded once and kept as long as the model. With `as_fractions`, integers are normalized even if the
// accessor forgets to say so.
const float *dio_gltf_floats(gltf_loader *loader, gltf_accessor *accessor, bool as_fractions);
// The same, but a number that is not finite is an error.
const float *dio_gltf_finite_floats(gltf_loader *loader, gltf_accessor *accessor, bool as_fractions);

// Decodes elements rows[0] to rows[count - 1], or with NULL the first `count`, to `out_width` floats each. Components
// past that are dropped, and floats past the accessor's own are left alone. Any thread may call it.
void dio_gltf_gather(const gltf_accessor *accessor, const uint32_t *rows, size_t count, float *out, size_t out_width);

// An element as an index. A signed one is read as the unsigned one with the same bits, which is what its exporter
// meant. A float that is no index gives UINT32_MAX.
uint32_t dio_gltf_index_at(const gltf_accessor *accessor, size_t element);

bool dio_gltf_is_unsigned(gltf_component component);
