// The inner loops of the batch calls. Each has a scalar twin and a vector form, which do the same float operations in
// the same order and so give the same bits.
#pragma once

#include "scene/checks.h"

#include <diorama/bounds.h>
#include <diorama/transform.h>

// The least work, in items, that is worth waking a thread for.
enum { DIO_BATCH_GRAIN = 8192 };

// Where a batch's matrices go: item i to row slots[i], or to row i if there are no slots.
typedef struct dio_matrix_rows {
    char *base;
    size_t stride;
    const uint32_t *slots;
} dio_matrix_rows;

// worlds[row] = worlds[parent] * locals[row], or just the local where the parent is negative.
typedef struct dio_step {
    int32_t row, parent;
} dio_step;

typedef struct dio_cull_arrays {
    dio_frustum frustum;
    const dio_bounds *bounds;
    size_t bounds_stride;
    const dio_mat4 *worlds; // may be NULL
    size_t world_stride;
    uint8_t *visible;
} dio_cull_arrays;

typedef struct dio_placed_boxes {
    dio_bounds local; // finite, and not empty
    const dio_mat4 *worlds;
    size_t stride;
} dio_placed_boxes;

// A transform is ordinary if composing it in float can neither overflow nor lose its quaternion: on each axis,
// position^2 + scale^2 is below the larger of these, and the quaternion's squared length lies between the two.
#define DIO_ORDINARY_LEAST 1e-30F
#define DIO_ORDINARY_MOST 1e30F

// Transform arrays are never NULL here. A kernel may read one float past any position or scale but the range's last.
typedef struct dio_kernel_table {
    bool (*are_ordinary)(const dio_transform_arrays *transforms, size_t begin, size_t end);
    void (*compose)(const dio_transform_arrays *transforms, size_t begin, size_t end, dio_matrix_rows out);
    // And finite.
    bool (*are_affine)(const dio_mat4 *matrices, size_t count);
    void (*copy)(const dio_mat4 *matrices, size_t begin, size_t end, dio_matrix_rows out);
    // In order, so a step may use the result of an earlier one.
    void (*run_steps)(const dio_step *steps, size_t count, const dio_mat4 *locals, dio_mat4 *worlds);
    // Writes the index of each nonzero flag, and returns how many there are.
    size_t (*find_flags)(const uint8_t *flags, size_t begin, size_t end, uint32_t *out_indices);
    // Returns how many are visible.
    size_t (*cull)(const dio_cull_arrays *arrays, size_t begin, size_t end);
    // Widens `bounds` round each placement of the box. Returns the first that is not finite, or `end`.
    size_t (*bound)(const dio_placed_boxes *boxes, size_t begin, size_t end, dio_bounds *bounds);
} dio_kernel_table;

extern const dio_kernel_table dio_scalar_kernels;
extern const dio_kernel_table dio_simd128_kernels; // NEON, wasm SIMD, or whatever the compiler has for four floats
#ifdef __x86_64__
extern const dio_kernel_table dio_avx2_kernels;
#endif

// The best that this processor can run.
const dio_kernel_table *dio_kernels(void);

static inline dio_mat4 *dio_matrix_row(dio_matrix_rows rows, size_t index) {
    return (dio_mat4 *)(rows.base + (rows.slots ? rows.slots[index] : index) * rows.stride);
}

static inline dio_transform dio_transform_at(const dio_transform_arrays *arrays, size_t index) {
    return (dio_transform){*(const dio_vec3 *)dio_item_at(arrays->positions, arrays->position_stride, index),
                           *(const dio_quat *)dio_item_at(arrays->quaternions, arrays->quaternion_stride, index),
                           *(const dio_vec3 *)dio_item_at(arrays->scales, arrays->scale_stride, index)};
}

// The rotation of a quaternion of any ordinary length, with its columns scaled, as the nine entries of a 3x3 matrix.
// A macro, so that floats and vectors of floats share it. Shoemake, "Animating rotation with quaternion curves" (1985).
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and plain variables
#define DIO_SCALED_ROTATION(type, m, x, y, z, w, scale_x, scale_y, scale_z)                       \
    type twice = 2.0F / ((x * x + y * y) + (z * z + w * w));                                      \
    type x2 = x * twice, y2 = y * twice, z2 = z * twice;                                          \
    type xx = x * x2, xy = x * y2, xz = x * z2, yy = y * y2, yz = y * z2, zz = z * z2;            \
    type wx = w * x2, wy = w * y2, wz = w * z2;                                                   \
    type m[9] = {(1.0F - (yy + zz)) * scale_x, (xy + wz) * scale_x,          (xz - wy) * scale_x, \
                 (xy - wz) * scale_y,          (1.0F - (xx + zz)) * scale_y, (yz + wx) * scale_y, \
                 (xz + wy) * scale_z,          (yz - wx) * scale_z,          (1.0F - (xx + yy)) * scale_z}
// NOLINTEND(bugprone-macro-parentheses)
