// Holds every vector kernel to its scalar twin, bit for bit: first kernel by kernel, on awkward counts of unaligned
// items in blocks of exactly their size, then through the public calls at 1, 2 and 8 threads.
// With the argument "neon", it also insists that NEON is what the library chose.
#include "base/cpu.h"
#include "base/table.h"
#include "scene/kernels/kernels.h"

#include <diorama/scene.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *subject;
static size_t subject_count, failures;
static uint64_t seed = 1;

#define CHECK(condition) \
    ((condition) ? 0     \
                 : (failures++, printf("line %d, %s, %zu items: %s\n", __LINE__, subject, subject_count, #condition)))

static size_t draw_below(size_t limit) {
    seed = seed * 6364136223846793005U + 1442695040888963407U; // Knuth's MMIX generator
    return (size_t)(seed >> 33) % limit;
}

// Blocks last until free_blocks. Each starts 4 bytes past malloc's alignment, and ends where the sanitizer watches.
static char *blocks[32];
static size_t block_count;

static void *new_block(size_t size) {
    char *block = blocks[block_count++] = calloc(size + 4, 1);
    if (!block) abort();
    return block + 4;
}

static void free_blocks(void) {
    while (block_count) free(blocks[--block_count]);
}

static size_t span(size_t count, size_t stride, size_t item_size) {
    return count ? (count - 1) * stride + item_size : 0;
}

static void *random_floats(size_t size) {
    float *floats = new_block(size);
    for (size_t i = 0; i < size / sizeof(float); i++) floats[i] = (float)draw_below(1 << 24) * 0x1p-23F - 1;
    return floats;
}

static dio_mat4 *random_affine(size_t count) {
    dio_mat4 *matrices = random_floats(count * sizeof *matrices);
    for (size_t i = 0; i < count * 4; i++) matrices[i / 4].m[i % 4 * 4 + 3] = i % 4 == 3 ? 1.0F : 0.0F;
    return matrices;
}

static uint32_t *random_order(size_t count) {
    uint32_t *order = new_block(count * sizeof *order);
    for (uint32_t i = 0; i < count; i++) {
        size_t other = draw_below(i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

// Layout 0 is an array of dio_transform, 1 is three tight arrays, and 2 is three with gaps.
static dio_transform_arrays random_transforms(size_t count, size_t layout) {
    if (layout == 0) return dio_transform_arrays_of(random_floats((count ? count : 1) * sizeof(dio_transform)));
    size_t gap = layout == 1 ? 0 : 8;
    return (dio_transform_arrays){random_floats(span(count, 12 + gap, 12)), 12 + gap,
                                  random_floats(span(count, 16 + gap, 16)), 16 + gap,
                                  random_floats(span(count, 12 + gap, 12)), 12 + gap};
}

static void compare_writes(const dio_kernel_table *vector, size_t count, size_t variant) {
    dio_transform_arrays transforms = random_transforms(count, variant % 3);
    const dio_mat4 *matrices = random_affine(count);
    size_t stride = variant / 3 % 2 ? 76 : 64, size = span(count, stride, 64), begin = draw_below(2) ? 0 : count / 3;
    const uint32_t *slots = variant / 6 ? random_order(count) : NULL;
    dio_matrix_rows ours = {new_block(size), stride, slots}, twins = {new_block(size), stride, slots};
    vector->compose(&transforms, begin, count, ours);
    dio_scalar_kernels.compose(&transforms, begin, count, twins);
    CHECK(memcmp(ours.base, twins.base, size) == 0);
    vector->copy(matrices, begin, count, ours);
    dio_scalar_kernels.copy(matrices, begin, count, twins);
    CHECK(memcmp(ours.base, twins.base, size) == 0);
}

static float *number_of(const dio_transform_arrays *arrays, size_t item, size_t k) {
    if (k < 3) return (float *)dio_item_at(arrays->positions, arrays->position_stride, item) + k;
    if (k < 7) return (float *)dio_item_at(arrays->quaternions, arrays->quaternion_stride, item) + (k - 3);
    return (float *)dio_item_at(arrays->scales, arrays->scale_stride, item) + (k - 7);
}

// Spoils each number in turn.
static void compare_transform_checks(const dio_kernel_table *vector, size_t count, size_t layout) {
    static const float poisons[] = {NAN, INFINITY, -INFINITY, 2e15F};
    dio_transform_arrays transforms = random_transforms(count, layout);
    for (size_t i = 0; layout == 2 && i + 1 < count; i++) number_of(&transforms, i, 2)[1] = NAN; // in a gap
    CHECK(vector->are_ordinary(&transforms, 0, count) && dio_scalar_kernels.are_ordinary(&transforms, 0, count));
    for (size_t i = 0; i < count * 11; i++) {
        bool zeroes_quaternion = i % 11 == 10;
        float *number = number_of(&transforms, i / 11, zeroes_quaternion ? 3 : i % 11), saved[4];
        size_t size = zeroes_quaternion ? sizeof saved : sizeof(float);
        memcpy(saved, number, size);
        memset(number, 0, size);
        if (!zeroes_quaternion) *number = poisons[draw_below(4)];
        CHECK(!vector->are_ordinary(&transforms, 0, count) && !dio_scalar_kernels.are_ordinary(&transforms, 0, count));
        memcpy(number, saved, size);
    }
}

static void compare_matrix_checks(const dio_kernel_table *vector, size_t count) {
    dio_mat4 *matrices = random_affine(count);
    if (count) matrices[0].m[3] = -0.0F;
    CHECK(vector->are_affine(matrices, count) && dio_scalar_kernels.are_affine(matrices, count));
    for (size_t i = 0; i < count * 16; i++) {
        float *number = &matrices[i / 16].m[i % 16], saved = *number;
        *number = i % 4 == 3 && draw_below(2) ? nextafterf(saved, 2) : draw_below(2) ? NAN : -INFINITY;
        CHECK(!vector->are_affine(matrices, count) && !dio_scalar_kernels.are_affine(matrices, count));
        *number = saved;
    }
}

static void compare_steps_and_flags(const dio_kernel_table *vector, size_t count) {
    const uint32_t *order = random_order(count);
    const dio_mat4 *locals = random_floats(count * sizeof *locals);
    dio_step *steps = new_block(count * sizeof *steps);
    uint8_t *flags = new_block(count);
    for (size_t i = 0; i < count; i++) {
        steps[i] = (dio_step){(int32_t)order[i], i % 7 ? (int32_t)order[draw_below(i)] : -1};
        flags[i] = (uint8_t)(draw_below(3) ? 0 : 1U << draw_below(8));
    }
    void *ours = new_block(count * sizeof(dio_mat4)), *twins = new_block(count * sizeof(dio_mat4));
    vector->run_steps(steps, count, locals, ours);
    dio_scalar_kernels.run_steps(steps, count, locals, twins);
    CHECK(vector->find_flags(flags, count / 8, count, new_block(4 * count)) ==
          dio_scalar_kernels.find_flags(flags, count / 8, count, new_block(4 * count)));
    CHECK(memcmp(blocks[block_count - 1], blocks[block_count - 2], 4 + 4 * count) == 0);
    CHECK(memcmp(ours, twins, count * sizeof(dio_mat4)) == 0);
}

// About half of these are in view, and some are empty.
static dio_cull_arrays random_culling(size_t count, size_t variant) {
    dio_cull_arrays arrays = {.bounds_stride = variant % 3 ? 20 + 4 * (variant % 3) : 0, .world_stride = 80};
    dio_mat4 projection;
    CHECK(!dio_perspective(&(dio_lens){100, 0.1, 0.9}, 1.3, &projection));
    CHECK(!dio_frustum_from_matrix(&projection, DIO_DEPTH_ZERO_TO_ONE, &arrays.frustum));
    arrays.bounds = random_floats(span(count, arrays.bounds_stride, sizeof(dio_bounds)));
    for (size_t i = 0; i < count; i++) {
        dio_bounds *box = (dio_bounds *)dio_item_at(arrays.bounds, arrays.bounds_stride, i);
        box->max =
            (dio_vec3){box->min.x + 0.2F, box->min.y + (i % 9 == 8 && variant % 3 ? -0.1F : 0.1F), box->min.z + 0.3F};
    }
    arrays.worlds = variant % 2 ? NULL : random_floats(span(count, 80, sizeof(dio_mat4)));
    arrays.visible = new_block(count);
    return arrays;
}

static void compare_culling(const dio_kernel_table *vector, size_t count, size_t variant) {
    dio_cull_arrays ours = random_culling(count, variant), twins = ours;
    twins.visible = new_block(count);
    CHECK(vector->cull(&ours, 0, count) == dio_scalar_kernels.cull(&twins, 0, count));
    CHECK(memcmp(ours.visible, twins.visible, count) == 0);
}

static void compare_bounds(const dio_kernel_table *vector, size_t count, size_t variant) {
    static const float poisons[] = {NAN, INFINITY, -INFINITY};
    dio_placed_boxes boxes = {{{-1, 0, 0.5F}, {2, 3, 0.5F}}, random_floats(span(count, 80, sizeof(dio_mat4))), 80};
    size_t bad = count && variant % 2 ? draw_below(count) : count;
    if (bad < count)
        ((float *)dio_item_at(boxes.worlds, 80, bad))[4 * draw_below(4) + draw_below(3)] = poisons[variant % 3];
    dio_bounds ours = dio_bounds_empty(), twins = ours;
    CHECK(vector->bound(&boxes, 0, count, &ours) == bad && dio_scalar_kernels.bound(&boxes, 0, count, &twins) == bad);
    CHECK(dio_hash(0, &ours, sizeof ours) == dio_hash(0, &twins, sizeof twins));
}

static void compare_kernels(const char *name, const dio_kernel_table *vector) {
    static const size_t counts[] = {0, 1, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33, 64, 73, 74, 151};
    subject = name;
    for (size_t i = 0; i < 12 * sizeof counts / sizeof *counts; i++) {
        size_t count = subject_count = counts[i / 12], variant = i % 12;
        compare_writes(vector, count, variant);
        compare_steps_and_flags(vector, count);
        compare_culling(vector, count, variant);
        compare_bounds(vector, count, variant);
        if (variant < 3 && count < 40) compare_transform_checks(vector, count, variant);
        if (variant == 3 && count < 40) compare_matrix_checks(vector, count);
        free_blocks();
    }
}

// ---- The public calls, large enough to be shared between threads ----

enum { LARGE = 4 * DIO_BATCH_GRAIN + 37 };

typedef struct inputs {
    dio_transform_arrays transforms;
    dio_cull_arrays culling;
    const uint32_t *order;
    dio_mat4 *locals, *worlds;
    int32_t *parents;
    dio_instance *ids, *shuffled_ids;
} inputs;

static uint64_t hash_hierarchy(const inputs *in) {
    dio_hierarchy hierarchy = {0};
    CHECK(!dio_hierarchy_create(in->parents, LARGE, &hierarchy));
    dio_hierarchy_arrays arrays = {sizeof arrays, LARGE, in->parents, in->locals, in->worlds, NULL, NULL};
    CHECK(!dio_hierarchy_evaluate(hierarchy, &arrays, NULL));
    uint64_t hash = dio_hash(0, in->worlds, LARGE * sizeof(dio_mat4));
    arrays.changed = in->culling.visible;
    for (size_t i = 0; i < LARGE; i++) {
        in->culling.visible[i] |= in->parents[i] < 0 && i != in->order[0]; // so that most of each level is due
        in->locals[i].m[12] += (float)arrays.changed[i];
    }
    CHECK(!dio_hierarchy_evaluate(hierarchy, &arrays, NULL));
    dio_hierarchy_destroy(hierarchy);
    return dio_hash(hash, in->worlds, LARGE * sizeof(dio_mat4));
}

static uint64_t hash_collection(const inputs *in) {
    dio_instances instances = {0};
    dio_instances_view view = dio_instances_view_defaults();
    CHECK(!dio_instances_create(LARGE, DIO_INSTANCE_ATTRIBUTES({"a", DIO_INSTANCE_FLOAT32X3, NULL}), &instances));
    CHECK(!dio_instances_add_many(instances, LARGE, DIO_VALUES(DIO_FLOATS("a", 1, 2, 3)), in->ids));
    CHECK(!dio_instances_get_view(instances, &view));
    for (size_t i = 0; i < LARGE; i++) in->shuffled_ids[i] = in->ids[in->order[i]];
    uint64_t hash = 0;
    for (size_t pass = 0; pass < 2; pass++) {
        const dio_instance *ids = pass ? in->shuffled_ids : in->ids;
        CHECK(!dio_instances_set_worlds(instances, ids, LARGE - 1, in->locals, LARGE, 1));
        CHECK(!dio_instances_set_attribute(instances, 0, ids, LARGE, in->locals, sizeof(dio_mat4)));
        hash = dio_hash(hash, view.records, (size_t)LARGE * view.stride);
        CHECK(!dio_instances_set_transforms(instances, ids + 1, LARGE - 1, &in->transforms));
        CHECK(!dio_instances_set_many(instances, ids, LARGE,
                                      DIO_VALUES(dio_floats("a", (float *)in->locals, 3 * (size_t)LARGE))));
        hash = dio_hash(hash, view.records, (size_t)LARGE * view.stride);
    }
    in->ids[DIO_BATCH_GRAIN] = in->ids[DIO_BATCH_GRAIN - 1]; // on either side of two threads' border
    CHECK(dio_instances_set_worlds(instances, in->ids, LARGE, in->locals, LARGE, 0) == DIO_INSTANCE_RANGE);
    dio_instances_destroy(instances);
    return hash;
}

static uint64_t hash_public_calls(const inputs *in) {
    const dio_cull_arrays *c = &in->culling;
    size_t visible = 0;
    CHECK(!dio_compose_matrices(&in->transforms, LARGE, in->locals, sizeof(dio_mat4)));
    CHECK(!dio_frustum_cull(&c->frustum, c->bounds, c->bounds_stride, in->locals, 64, LARGE, c->visible, &visible));
    CHECK(visible > LARGE / 10 && visible < LARGE - LARGE / 10);
    uint64_t parts[] = {visible, dio_hash(0, c->visible, LARGE), hash_collection(in), 0};
    parts[3] = hash_hierarchy(in);
    return dio_hash(0, parts, sizeof parts);
}

// Real threads seldom show that one task needs another's result. This does.
static void run_backwards(dio_task_fn task, void *context, uint32_t count, void *user) {
    (void)user;
    while (count) task(--count, context);
}

static void compare_thread_counts(void) {
    subject = "public calls";
    subject_count = LARGE;
    // Ids are 8 bytes, and so need malloc's own alignment.
    inputs in = {random_transforms(LARGE, 1),
                 random_culling(LARGE, 1),
                 random_order(LARGE),
                 random_affine(LARGE),
                 random_affine(LARGE),
                 new_block(4 * (size_t)LARGE),
                 calloc(2 * (size_t)LARGE, sizeof(dio_instance)),
                 NULL};
    if (!in.ids) abort();
    in.shuffled_ids = in.ids + LARGE;
    // Three levels, of which the last two are each wider than a thread's share.
    for (size_t i = 0; i < LARGE; i++)
        in.parents[in.order[i]] = i < 9 ? -1 : (int32_t)in.order[i < 9999 ? i % 9 : 9 + i % 9990];
    dio_force_scalar(true);
    CHECK(dio_kernels() == &dio_scalar_kernels && !dio_set_thread_count(1));
    uint64_t expected = hash_public_calls(&in);
    dio_force_scalar(false);
    static const uint32_t thread_counts[] = {1, 2, 8};
    for (size_t i = 0; i < 3; i++) CHECK(!dio_set_thread_count(thread_counts[i]) && hash_public_calls(&in) == expected);
    CHECK(!dio_set_task_system(&(dio_task_system){run_backwards, 8, NULL}) && hash_public_calls(&in) == expected);
    free(in.ids);
    free_blocks();
}

int main(int argc, char **argv) {
    subject = "dispatch";
    if (argc > 1 && strcmp(argv[1], "neon") == 0)
        CHECK(dio_simd_level() == DIO_SIMD_NEON && dio_kernels() == &dio_simd128_kernels);
    compare_kernels("four lanes", &dio_simd128_kernels);
    if (dio_simd_level() == DIO_SIMD_AVX2) compare_kernels("AVX2", dio_kernels());
    compare_thread_counts();
    printf("%zu checks failed\n", failures);
    return failures != 0;
}
