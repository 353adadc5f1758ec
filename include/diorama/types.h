// Plain maths types, and typed values that are set by name. Their layouts are frozen. Layer: base.
//
// Space is right-handed with +Y up, and a camera looks down its -Z. Angles are radians, but a field of view
// (`fov`) is in degrees. Colours are linear light, with straight alpha.
#ifndef DIORAMA_TYPES_H
#define DIORAMA_TYPES_H

#include <diorama/base.h>

typedef struct dio_vec2 {
    float x, y;
} dio_vec2;

typedef struct dio_vec3 {
    float x, y, z;
} dio_vec3;

typedef struct dio_vec4 {
    float x, y, z, w;
} dio_vec4;

// A position too far from the origin for float.
typedef struct dio_dvec3 {
    double x, y, z;
} dio_dvec3;

typedef struct dio_quat {
    float x, y, z, w;
} dio_quat;

// Column-major, as in WGSL and cglm: the translation is m[12], m[13], m[14].
typedef struct dio_mat4 {
    float m[16];
} dio_mat4;

// Scales, then rotates, then translates.
typedef struct dio_transform {
    dio_vec3 position;
    dio_quat quaternion;
    dio_vec3 scale;
} dio_transform;

// An axis-aligned box. It is empty when a minimum exceeds its maximum.
typedef struct dio_bounds {
    dio_vec3 min, max;
} dio_bounds;

typedef struct dio_rgb {
    float r, g, b;
} dio_rgb;

typedef struct dio_rgba {
    float r, g, b, a;
} dio_rgba;

// How a projection matrix maps the near and far planes to clip depth.
typedef enum dio_depth_range {
    DIO_DEPTH_ZERO_TO_ONE,      // WebGPU's, and what this library's projections give
    DIO_DEPTH_MINUS_ONE_TO_ONE, // OpenGL's, and cglm's default
    DIO_DEPTH_REVERSED,         // 1 at the near plane, 0 at the far one
} dio_depth_range;

// clang-format off
#define DIO_MAT4_IDENTITY {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}
#define DIO_TRANSFORM_IDENTITY {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}
// clang-format on

// ---- Values set by name ----

typedef enum dio_value_type {
    DIO_VALUE_FLOAT,
    DIO_VALUE_INT,      // int32_t
    DIO_VALUE_UINT,     // uint32_t
    DIO_VALUE_BYTES,    // already in the layout of what it sets
    DIO_VALUE_RESOURCE, // a buffer, texture, sampler, target or bridge
} dio_value_type;

// A value for a shader's binding or an instance's attribute. Numbers are tightly packed, and copied by the call.
typedef struct dio_value {
    const char *name;
    dio_value_type type;
    uint32_t count;    // of numbers, or of bytes
    const void *data;  // the numbers or bytes
    uint64_t resource; // a handle's id, for DIO_VALUE_RESOURCE
} dio_value;

// These only describe a value: the name and the data must last until the call that takes it.
static inline dio_value dio_value_of(const char *name, dio_value_type type, const void *data, size_t count) {
    dio_value value = {name, type, count > UINT32_MAX ? UINT32_MAX : (uint32_t)count, data, 0};
    return value;
}

// `count` numbers: all of a vector's, a matrix's or an array's.
static inline dio_value dio_floats(const char *name, const float *numbers, size_t count) {
    return dio_value_of(name, DIO_VALUE_FLOAT, numbers, count);
}

// The same for i32.
static inline dio_value dio_ints(const char *name, const int32_t *numbers, size_t count) {
    return dio_value_of(name, DIO_VALUE_INT, numbers, count);
}

// The same for u32.
static inline dio_value dio_uints(const char *name, const uint32_t *numbers, size_t count) {
    return dio_value_of(name, DIO_VALUE_UINT, numbers, count);
}

// Its 16 floats.
static inline dio_value dio_matrix(const char *name, const dio_mat4 *matrix) {
    return dio_value_of(name, DIO_VALUE_FLOAT, matrix, 16);
}

// `size` bytes that already have the layout of what they set, padding included.
static inline dio_value dio_bytes(const char *name, const void *bytes, size_t size) {
    return dio_value_of(name, DIO_VALUE_BYTES, bytes, size);
}

// `handle_id` is the `id` of a handle, which is borrowed.
static inline dio_value dio_resource(const char *name, uint64_t handle_id) {
    dio_value value = {name, DIO_VALUE_RESOURCE, 0, NULL, handle_id};
    return value;
}

// Shorthands for C. DIO_VALUES stands for a pointer and a count:
//     dio_draw_set(draw, DIO_VALUES(DIO_FLOATS("tint", 1, 0.5f, 0), DIO_RESOURCE("albedo", texture)));
#define DIO_LIST(type, ...) (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}) / sizeof(type)
#define DIO_VALUES(...) DIO_LIST(dio_value, __VA_ARGS__)
#define DIO_FLOATS(name, ...) dio_floats(name, DIO_LIST(float, __VA_ARGS__))
#define DIO_INTS(name, ...) dio_ints(name, DIO_LIST(int32_t, __VA_ARGS__))
#define DIO_UINTS(name, ...) dio_uints(name, DIO_LIST(uint32_t, __VA_ARGS__))
#define DIO_RESOURCE(name, handle) dio_resource(name, (handle).id)

#endif
