// The scalar twins: the plain statement of what each kernel computes. The vector kernels also use them for leftovers.
#include "scene/box.h"
#include "scene/kernels/kernels.h"

static bool are_modest(dio_vec3 p, dio_vec3 s) {
    return p.x * p.x + s.x * s.x < DIO_ORDINARY_MOST && p.y * p.y + s.y * s.y < DIO_ORDINARY_MOST &&
           p.z * p.z + s.z * s.z < DIO_ORDINARY_MOST;
}

static bool are_ordinary(const dio_transform_arrays *transforms, size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++) {
        dio_transform transform = dio_transform_at(transforms, i);
        dio_quat q = transform.quaternion;
        float squared_length = (q.x * q.x + q.y * q.y) + (q.z * q.z + q.w * q.w);
        bool normalises = squared_length > DIO_ORDINARY_LEAST && squared_length < DIO_ORDINARY_MOST;
        if (!normalises || !are_modest(transform.position, transform.scale)) return false;
    }
    return true;
}

static void compose(const dio_transform_arrays *transforms, size_t begin, size_t end, dio_matrix_rows out) {
    for (size_t i = begin; i < end; i++) {
        dio_transform transform = dio_transform_at(transforms, i);
        dio_vec3 p = transform.position, s = transform.scale;
        dio_quat q = transform.quaternion;
        DIO_SCALED_ROTATION(float, m, q.x, q.y, q.z, q.w, s.x, s.y, s.z);
        *dio_matrix_row(out, i) =
            (dio_mat4){{m[0], m[1], m[2], 0, m[3], m[4], m[5], 0, m[6], m[7], m[8], 0, p.x, p.y, p.z, 1}};
    }
}

static bool are_affine(const dio_mat4 *matrices, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const float *m = matrices[i].m;
        if (!dio_all_finite(m, 16) || m[3] != 0 || m[7] != 0 || m[11] != 0 || m[15] != 1) return false;
    }
    return true;
}

static void copy(const dio_mat4 *matrices, size_t begin, size_t end, dio_matrix_rows out) {
    for (size_t i = begin; i < end; i++) *dio_matrix_row(out, i) = matrices[i];
}

static dio_mat4 multiply(const dio_mat4 *a, const dio_mat4 *b) {
    dio_mat4 product;
    for (size_t column = 0; column < 16; column += 4) {
        const float *v = &b->m[column];
        for (size_t row = 0; row < 4; row++) {
            const float *m = &a->m[row];
            product.m[column + row] = (m[0] * v[0] + m[4] * v[1]) + (m[8] * v[2] + m[12] * v[3]);
        }
    }
    return product;
}

static void run_steps(const dio_step *steps, size_t count, const dio_mat4 *locals, dio_mat4 *worlds) {
    for (size_t i = 0; i < count; i++) {
        dio_step step = steps[i];
        worlds[step.row] = step.parent < 0 ? locals[step.row] : multiply(&worlds[step.parent], &locals[step.row]);
    }
}

static size_t find_flags(const uint8_t *flags, size_t begin, size_t end, uint32_t *out_indices) {
    size_t count = 0;
    for (size_t i = begin; i < end; i++) {
        if (flags[i]) out_indices[count++] = (uint32_t)i;
    }
    return count;
}

static size_t cull(const dio_cull_arrays *arrays, size_t begin, size_t end) {
    size_t count = 0;
    for (size_t i = begin; i < end; i++) {
        const dio_bounds *bounds = dio_item_at(arrays->bounds, arrays->bounds_stride, i);
        dio_box box = dio_box_of(bounds);
        if (arrays->worlds) box = dio_place_box(box, dio_item_at(arrays->worlds, arrays->world_stride, i));
        arrays->visible[i] = !dio_holds_nothing(bounds) && !dio_box_is_outside(box, &arrays->frustum);
        count += arrays->visible[i];
    }
    return count;
}

static size_t bound(const dio_placed_boxes *boxes, size_t begin, size_t end, dio_bounds *bounds) {
    for (size_t i = begin; i < end; i++) {
        dio_bounds placed = dio_bounds_transform(boxes->local, dio_item_at(boxes->worlds, boxes->stride, i));
        if (!dio_all_finite((const float *)&placed, 6)) return i;
        *bounds = (dio_bounds){dio_min3(bounds->min, placed.min), dio_max3(bounds->max, placed.max)};
    }
    return end;
}

const dio_kernel_table dio_scalar_kernels = {are_ordinary, compose,    are_affine, copy,
                                             run_steps,    find_flags, cull,       bound};
