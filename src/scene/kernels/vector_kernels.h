// The vector kernels, compiled once for each width. The including file names their table KERNEL_TABLE.
//
// Transforms are screened backwards, so that composing them finds its first items still in the cache.
#pragma once

#include "scene/kernels/kernels.h"
#include "scene/kernels/wide.h"

#include <math.h>

// How many items ahead scattered memory is asked for: enough to cover the latency of main memory.
enum { LOOK_AHEAD = 48 };

// A matrix that does not start on a cache line lies in two.
INLINE void prefetch_matrix(const dio_mat4 *matrix) {
    __builtin_prefetch(&matrix->m[0]);
    __builtin_prefetch(&matrix->m[15]);
}

// The processor's own prefetcher stops at each page, so streams are asked for too, this many items ahead. Asking for
// memory past an array's end is harmless, but forming a pointer to it is not, hence the integers.
enum { STREAM_AHEAD = 48 };

INLINE void prefetch_item(const void *items, size_t stride, size_t index) {
    __builtin_prefetch((const void *)((uintptr_t)items + index * stride));
}

// Enough to touch every line of an array of dio_transform, or of three separate arrays.
INLINE void prefetch_transforms(const dio_transform_arrays *in, size_t first) {
    UNROLLED for (size_t k = first; k < first + LANES; k += 4) {
        prefetch_item(in->positions, in->position_stride, k);
        prefetch_item(in->quaternions, in->quaternion_stride, k + 1);
        prefetch_item(in->scales, in->scale_stride, k + 2);
    }
}

// The commonest layout gets its own copy of each loop, in which every address is a constant offset from one pointer.
INLINE const dio_transform *as_plain_array(const dio_transform_arrays *arrays) {
    dio_transform_arrays plain = dio_transform_arrays_of((const dio_transform *)arrays->positions);
    return memcmp(arrays, &plain, sizeof plain) == 0 ? (const dio_transform *)arrays->positions : NULL;
}

// `end - begin` is a multiple of LANES.
INLINE bool screen_blocks(dio_transform_arrays in, size_t begin, size_t end) {
    wide_mask vectors_fit = ~(wide_mask){0}, quaternions_fit = vectors_fit;
    for (size_t i = end; i > begin;) {
        i -= LANES;
        prefetch_transforms(&in, i - STREAM_AHEAD);
        wide4 p = load_items(in.positions, in.position_stride, i), s = load_items(in.scales, in.scale_stride, i);
        UNROLLED for (size_t k = 0; k < 4; k++) {
            vectors_fit &= p.v[k] * p.v[k] + s.v[k] * s.v[k] < DIO_ORDINARY_MOST;
        }
        wide4 q = load_components(in.quaternions, in.quaternion_stride, i);
        wide squared_length = (q.v[0] * q.v[0] + q.v[1] * q.v[1]) + (q.v[2] * q.v[2] + q.v[3] * q.v[3]);
        quaternions_fit &= (squared_length > DIO_ORDINARY_LEAST) & (squared_length < DIO_ORDINARY_MOST);
    }
    vectors_fit |= (wide_mask){EACH_QUAD(0, 0, 0, -1)}; // the float after a vector is none of ours
    return all_hold(vectors_fit & quaternions_fit);
}

// Where whole blocks end. The last item is always left over, since a block reads one float past its own.
INLINE size_t end_of_blocks(size_t begin, size_t end) {
    return end > begin ? begin + (end - begin - 1) / LANES * LANES : end;
}

static TARGET bool are_ordinary(const dio_transform_arrays *transforms, size_t begin, size_t end) {
    const dio_transform *plain = as_plain_array(transforms);
    size_t split = end_of_blocks(begin, end);
    if (!dio_scalar_kernels.are_ordinary(transforms, split, end)) return false;
    return plain ? screen_blocks(dio_transform_arrays_of(plain), begin, split)
                 : screen_blocks(*transforms, begin, split);
}

INLINE void compose_lanes(const dio_transform_arrays *in, size_t first, dio_matrix_rows out) {
    const wide zero = {0}, one = zero + 1.0F;
    wide4 q = load_components(in->quaternions, in->quaternion_stride, first);
    wide4 s = load_components(in->scales, in->scale_stride, first);
    DIO_SCALED_ROTATION(wide, m, q.v[0], q.v[1], q.v[2], q.v[3], s.v[0], s.v[1], s.v[2]);
    wide4 columns[4] = {transpose(m[0], m[1], m[2], zero), transpose(m[3], m[4], m[5], zero),
                        transpose(m[6], m[7], m[8], zero), load_items(in->positions, in->position_stride, first)};
    UNROLLED for (size_t k = 0; k < 4; k++) columns[3].v[k] = SHUFFLE(columns[3].v[k], one, 0, 1, 2, 7);
    UNROLLED for (size_t lane = 0; lane < LANES; lane++) {
        float *matrix = dio_matrix_row(out, first + lane)->m;
        UNROLLED for (size_t c = 0; c < 4; c++) store_quad(matrix + 4 * c, columns[c].v[lane % 4], lane / 4);
    }
}

// Asks for the row that will be written some items from now.
INLINE void prefetch_row(dio_matrix_rows out, size_t index, size_t end) {
    if (out.slots) {
        if (index + LOOK_AHEAD < end) prefetch_matrix(dio_matrix_row(out, index + LOOK_AHEAD));
        return;
    }
    prefetch_item(out.base, out.stride, index + LOOK_AHEAD);
    if (out.stride > sizeof(dio_mat4)) prefetch_item(out.base + 60, out.stride, index + LOOK_AHEAD);
}

INLINE void compose_blocks(dio_transform_arrays in, size_t begin, size_t end, dio_matrix_rows out) {
    for (size_t i = begin; i < end; i += LANES) {
        UNROLLED for (size_t k = 0; k < LANES; k++) prefetch_row(out, i + k, end);
        prefetch_transforms(&in, i + STREAM_AHEAD);
        compose_lanes(&in, i, out);
    }
}

INLINE void compose_blocks_to(dio_transform_arrays in, size_t begin, size_t end, dio_matrix_rows out) {
    if (out.slots)
        compose_blocks(in, begin, end, out);
    else if (out.stride != sizeof(dio_mat4))
        compose_blocks(in, begin, end, (dio_matrix_rows){out.base, out.stride, NULL});
    else
        compose_blocks(in, begin, end, (dio_matrix_rows){out.base, sizeof(dio_mat4), NULL});
}

static TARGET void compose(const dio_transform_arrays *transforms, size_t begin, size_t end, dio_matrix_rows out) {
    const dio_transform *plain = as_plain_array(transforms);
    size_t split = end_of_blocks(begin, end);
    if (plain)
        compose_blocks_to(dio_transform_arrays_of(plain), begin, split, out);
    else
        compose_blocks_to(*transforms, begin, split, out);
    dio_scalar_kernels.compose(transforms, split, end, out);
}

// Times zero, only a finite number gives zero; times one, the bottom row stays as it is.
static TARGET bool are_affine(const dio_mat4 *matrices, size_t count) {
    static const dio_mat4 expected = {.m[15] = 1};
    const wide bottom_row = {EACH_QUAD(0, 0, 0, 1)};
    wide_mask fits = ~(wide_mask){0};
    for (size_t i = 0; i < count; i++) {
        UNROLLED for (size_t k = 0; k < 16; k += LANES) fits &=
            load(&matrices[i].m[k]) * bottom_row == load(&expected.m[k]);
    }
    return all_hold(fits);
}

INLINE void copy_matrix(dio_mat4 *to, const dio_mat4 *from) {
    UNROLLED for (size_t k = 0; k < 16; k += LANES) store(&to->m[k], load(&from->m[k]));
}

static TARGET void copy(const dio_mat4 *matrices, size_t begin, size_t end, dio_matrix_rows out) {
    for (size_t i = begin; i < end; i++) {
        prefetch_row(out, i, end);
        prefetch_item(matrices, sizeof *matrices, i + STREAM_AHEAD);
        copy_matrix(dio_matrix_row(out, i), &matrices[i]);
    }
}

INLINE void multiply(const dio_mat4 *a, const dio_mat4 *b, dio_mat4 *out) {
    wide x = repeat_quad(&a->m[0]), y = repeat_quad(&a->m[4]), z = repeat_quad(&a->m[8]), w = repeat_quad(&a->m[12]);
    UNROLLED for (size_t k = 0; k < 16; k += LANES) {
        wide v = load(&b->m[k]);
        store(&out->m[k], (x * SPLAT(v, 0) + y * SPLAT(v, 1)) + (z * SPLAT(v, 2) + w * SPLAT(v, 3)));
    }
}

static TARGET void run_steps(const dio_step *steps, size_t count, const dio_mat4 *locals, dio_mat4 *worlds) {
    for (size_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count) {
            dio_step coming = steps[i + LOOK_AHEAD];
            prefetch_matrix(&locals[coming.row]);
            prefetch_matrix(&worlds[coming.row]);
            if (coming.parent >= 0) prefetch_matrix(&worlds[coming.parent]);
        }
        dio_step step = steps[i];
        if (step.parent < 0)
            copy_matrix(&worlds[step.row], &locals[step.row]);
        else
            multiply(&worlds[step.parent], &locals[step.row], &worlds[step.row]);
    }
}

static TARGET size_t find_flags(const uint8_t *flags, size_t begin, size_t end, uint32_t *out_indices) {
    size_t count = 0, i = begin;
    for (; i + 64 <= end; i += 64) {
        uint64_t bits = 0;
        UNROLLED for (size_t k = 0; k < 64; k += sizeof(wide)) bits |= (uint64_t)nonzero_bytes(flags + i + k) << k;
        for (; bits; bits &= bits - 1) out_indices[count++] = (uint32_t)i + (uint32_t)__builtin_ctzll(bits);
    }
    return count + dio_scalar_kernels.find_flags(flags, i, end, out_indices + count);
}

// A dio_box in each lane.
typedef struct boxes {
    wide centre[3], half[3];
    wide_mask is_empty;
} boxes;

INLINE boxes load_boxes(const dio_cull_arrays *arrays, size_t first) {
    // The second load starts at min.z, so that it ends with the box.
    wide4 low = load_components(arrays->bounds, arrays->bounds_stride, first);
    wide4 high = load_components(&arrays->bounds->min.z, arrays->bounds_stride, first);
    boxes box = {0};
    UNROLLED for (size_t k = 0; k < 3; k++) {
        box.centre[k] = high.v[k + 1] * 0.5F + low.v[k] * 0.5F;
        box.half[k] = high.v[k + 1] * 0.5F - low.v[k] * 0.5F;
        box.is_empty |= low.v[k] > high.v[k + 1];
    }
    return box;
}

INLINE boxes place_boxes(boxes box, const dio_cull_arrays *arrays, size_t first) {
    wide4 m[4];
    UNROLLED for (size_t c = 0; c < 4; c++) m[c] =
        load_components(&arrays->worlds->m[4 * c], arrays->world_stride, first);
    boxes placed = box;
    UNROLLED for (size_t k = 0; k < 3; k++) {
        wide x = m[0].v[k], y = m[1].v[k], z = m[2].v[k];
        placed.centre[k] = x * box.centre[0] + y * box.centre[1] + z * box.centre[2] + m[3].v[k];
        placed.half[k] = magnitude(x) * box.half[0] + magnitude(y) * box.half[1] + magnitude(z) * box.half[2];
    }
    return placed;
}

static TARGET size_t cull(const dio_cull_arrays *arrays, size_t begin, size_t end) {
    const dio_cull_arrays in = *arrays;
    size_t count = 0, i = begin;
    for (; i + LANES <= end; i += LANES) {
        boxes box = load_boxes(&in, i);
        if (in.worlds) box = place_boxes(box, &in, i);
        wide_mask is_hidden = box.is_empty;
        UNROLLED for (size_t k = 0; k < 6; k++) {
            dio_vec4 p = in.frustum.planes[k];
            wide distance = p.x * box.centre[0] + p.y * box.centre[1] + p.z * box.centre[2] + p.w;
            is_hidden |=
                distance + (fabsf(p.x) * box.half[0] + fabsf(p.y) * box.half[1] + fabsf(p.z) * box.half[2]) < 0;
        }
        wide_mask is_visible = is_hidden + 1;
        UNROLLED for (size_t lane = 0; lane < LANES; lane++) {
            in.visible[i + lane] = (uint8_t)is_visible[lane];
            count += (size_t)is_visible[lane];
        }
    }
    return count + dio_scalar_kernels.cull(arrays, i, end);
}

// A dio_bounds in each lane.
typedef struct extents {
    wide min[3], max[3];
} extents;

INLINE extents place_extents(const dio_placed_boxes *in, size_t first) {
    const float low[] = {in->local.min.x, in->local.min.y, in->local.min.z};
    const float high[] = {in->local.max.x, in->local.max.y, in->local.max.z};
    extents sum = {0};
    UNROLLED for (size_t c = 0; c < 4; c++) {
        wide4 column = load_components(&in->worlds->m[4 * c], in->stride, first);
        UNROLLED for (size_t k = 0; k < 3; k++) {
            sum.min[k] += c < 3 ? least(column.v[k] * low[c], column.v[k] * high[c]) : column.v[k];
            sum.max[k] += c < 3 ? most(column.v[k] * low[c], column.v[k] * high[c]) : column.v[k];
        }
    }
    return sum;
}

static TARGET size_t bound(const dio_placed_boxes *placed_boxes, size_t begin, size_t end, dio_bounds *bounds) {
    const dio_placed_boxes in = *placed_boxes;
    size_t i = begin;
    wide zero = {0}, poison = zero;
    extents all = {{zero + INFINITY, zero + INFINITY, zero + INFINITY},
                   {zero - INFINITY, zero - INFINITY, zero - INFINITY}};
    for (; i + LANES <= end; i += LANES) {
        UNROLLED for (size_t k = 0; k < LANES; k++) prefetch_item(in.worlds, in.stride, i + k + STREAM_AHEAD);
        extents placed = place_extents(&in, i);
        UNROLLED for (size_t k = 0; k < 3; k++) {
            poison += placed.min[k] * 0 + placed.max[k] * 0;
            all.min[k] = least(all.min[k], placed.min[k]);
            all.max[k] = most(all.max[k], placed.max[k]);
        }
    }
    if (!all_hold(poison == 0)) return dio_scalar_kernels.bound(placed_boxes, begin, end, bounds);
    for (size_t lane = 0; lane < LANES && i > begin; lane++) {
        *bounds = dio_bounds_union(*bounds, (dio_bounds){{all.min[0][lane], all.min[1][lane], all.min[2][lane]},
                                                         {all.max[0][lane], all.max[1][lane], all.max[2][lane]}});
    }
    return dio_scalar_kernels.bound(placed_boxes, i, end, bounds);
}

const dio_kernel_table KERNEL_TABLE = {are_ordinary, compose, are_affine, copy, run_steps, find_flags, cull, bound};
