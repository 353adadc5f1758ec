#include "simplify/group.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/memory.h"
#include "simplify/steps.h"

// A cluster is a draw, so it is far larger than the meshlets of a renderer that culls on the GPU.
enum { MOST_TRIANGLES = 2048 };

uint32_t dio_cluster_size(uint32_t triangle_count) {
    uint32_t clusters = triangle_count / MOST_TRIANGLES + (triangle_count % MOST_TRIANGLES != 0);
    return clusters ? (triangle_count - 1) / clusters + 1 : 1;
}

static dio_status order_by_place(const dio_vec3 *positions, const uint32_t *indices, uint32_t count, uint32_t *out) {
    dio_vec3 *centres = dio_allocate(count, sizeof *centres);
    if (!centres) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < 3 * (size_t)count; i++) {
        centres[i / 3] = dio_add3(centres[i / 3], dio_scale3(positions[indices[i]], 0.125F)); // no extent overflows
    }
    dio_status status = dio_order_points(centres, count, dio_cluster_size(count), out);
    dio_free(centres);
    return status;
}

dio_status dio_cut_into_clusters(const dio_vec3 *positions, const uint32_t *indices, uint32_t triangle_count,
                                 uint32_t *out_order) {
    DIO_TRY(order_by_place(positions, indices, triangle_count, out_order));
    uint32_t size = dio_cluster_size(triangle_count);
    uint32_t *cluster_of = dio_allocate((size_t)triangle_count + triangle_count / size + 1, sizeof *cluster_of);
    if (!cluster_of) return DIO_OUT_OF_MEMORY;
    uint32_t *filled = cluster_of + triangle_count;
    for (uint32_t i = 0; i < triangle_count; i++) cluster_of[out_order[i]] = i / size;
    for (uint32_t i = 0; i < triangle_count; i++) out_order[cluster_of[i] * size + filled[cluster_of[i]]++] = i;
    dio_free(cluster_of);
    return DIO_OK;
}

// The group as a mesh of its own, so that the time does not depend on the size of the whole one.
typedef struct part {
    dio_arena memory;
    uint32_t vertex_count;
    uint32_t *sources; // each vertex's number in the whole mesh
    uint32_t *indices;
} part;

static dio_status renumber(part *self, const uint32_t *indices, uint32_t count) {
    uint32_t bits = 4;
    while (1U << bits < 2 * count) bits++;
    uint32_t *slots = dio_arena_allocate(&self->memory, 1U << bits, sizeof *slots); // one more than the new number
    self->sources = dio_arena_allocate(&self->memory, count, sizeof *self->sources);
    self->indices = dio_arena_allocate(&self->memory, count, sizeof *self->indices);
    if (!slots || !self->sources || !self->indices) return DIO_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = (uint32_t)((uint64_t)indices[i] * 0x9E3779B9U) >> (32 - bits);
        while (slots[at] && self->sources[slots[at] - 1] != indices[i]) at = (at + 1) % (1U << bits);
        if (!slots[at]) {
            self->sources[self->vertex_count++] = indices[i];
            slots[at] = self->vertex_count;
        }
        self->indices[i] = slots[at] - 1;
    }
    return DIO_OK;
}

// Replaces the part's indices.
static dio_status decimate(part *self, const dio_mesh_data *mesh, const uint8_t *all_locks,
                           const dio_simplify_options *options, uint32_t *index_count, float *out_error) {
    dio_vec3 *positions = dio_arena_allocate(&self->memory, self->vertex_count, sizeof *positions);
    dio_vertex_traits *traits = dio_arena_allocate(&self->memory, self->vertex_count, sizeof *traits);
    uint8_t *locks = dio_arena_allocate(&self->memory, self->vertex_count, sizeof *locks);
    uint32_t *fewer = dio_arena_allocate(&self->memory, *index_count, sizeof *fewer);
    if (!positions || !traits || !locks || !fewer) return DIO_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < self->vertex_count; i++) {
        positions[i] = mesh->positions[self->sources[i]];
        traits[i] = dio_traits_of(mesh, self->sources[i]);
        locks[i] = all_locks[self->sources[i]];
    }
    dio_mesh_data own = {.positions = positions, .vertex_count = self->vertex_count};
    dio_mesh_level from = {self->indices, *index_count, 0};
    *index_count = (uint32_t)((float)from.index_count * options->ratio) / 3 * 3;
    self->indices = fewer;
    dio_decimation job = {&own, traits, options->attribute_weight, &from, locks};
    return dio_decimate(&job, fewer, index_count, out_error);
}

static dio_status write_clusters(part *self, const dio_mesh_data *mesh, uint32_t count, uint32_t *out) {
    uint32_t *order = dio_arena_allocate(&self->memory, count / 3 + 1, sizeof *order);
    if (!order) return DIO_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < count; i++) self->indices[i] = self->sources[self->indices[i]];
    DIO_TRY(dio_cut_into_clusters(mesh->positions, self->indices, count / 3, order));
    for (uint32_t i = 0; i < count; i++) out[i] = self->indices[3 * order[i / 3] + i % 3];
    return DIO_OK;
}

dio_status dio_simplify_group(const dio_mesh_data *mesh, const uint8_t *locks, const dio_simplify_options *options,
                              uint32_t *indices, uint32_t *index_count, float *out_error) {
    part self = {0};
    dio_status status = renumber(&self, indices, *index_count);
    if (!status) status = decimate(&self, mesh, locks, options, index_count, out_error);
    if (!status && *index_count) status = write_clusters(&self, mesh, *index_count, indices);
    dio_arena_free(&self.memory);
    return status;
}
