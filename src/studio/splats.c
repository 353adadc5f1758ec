#include "studio/splats.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/precise.h"
#include "studio/neighbours.h"
#include "studio/pieces.h"

#include <stdlib.h>

// A larger cloud is thinned evenly. This many are still two for each pixel of a full screen.
enum { MOST_SPLATS = 4 << 20, FEWEST_FOR_A_SURFACE = 50, MEDIAN_SAMPLES = 1023 };

// A splat of radius 1, with Z along its normal. The more points there are, the smaller each looks and the fewer corners
// it gets.
typedef struct outline {
    uint32_t most_points, corner_count, index_count;
    float stretch; // makes its flat sides reach as far as the circle does
    const dio_vec3 *corners;
    const uint8_t *indices;
} outline;

// clang-format off
#define SHORT 0.5257311f
#define LONG 0.8506508f
static const outline discs[] = {
    {300000, 6, 12, 1.1547f,
     (const dio_vec3[]){{1, 0, 0}, {0.5f, 0.866f, 0}, {-0.5f, 0.866f, 0}, {-1, 0, 0}, {-0.5f, -0.866f, 0}, {0.5f, -0.866f, 0}},
     (const uint8_t[]){0, 2, 4, 0, 1, 2, 2, 3, 4, 4, 5, 0}},
    {UINT32_MAX, 3, 3, 1.7f, (const dio_vec3[]){{1, 0, 0}, {-0.5f, 0.866f, 0}, {-0.5f, -0.866f, 0}}, (const uint8_t[]){0, 1, 2}},
};
static const outline balls[] = {
    {50000, 12, 60, 1.14f,
     (const dio_vec3[]){{-SHORT, LONG, 0}, {SHORT, LONG, 0}, {-SHORT, -LONG, 0}, {SHORT, -LONG, 0}, {0, -SHORT, LONG}, {0, SHORT, LONG},
                        {0, -SHORT, -LONG}, {0, SHORT, -LONG}, {LONG, 0, -SHORT}, {LONG, 0, SHORT}, {-LONG, 0, -SHORT}, {-LONG, 0, SHORT}},
     (const uint8_t[]){0, 11, 5, 0, 5, 1, 0, 1, 7, 0, 7, 10, 0, 10, 11, 1, 5, 9, 5, 11, 4, 11, 10, 2, 10, 7, 6, 7, 1, 8,
                       3, 9, 4, 3, 4, 2, 3, 2, 6, 3, 6, 8, 3, 8, 9, 4, 9, 5, 2, 4, 11, 6, 2, 10, 8, 6, 7, 9, 8, 1}},
    {UINT32_MAX, 4, 12, 1.65f,
     (const dio_vec3[]){{0.57735f, 0.57735f, 0.57735f}, {0.57735f, -0.57735f, -0.57735f}, {-0.57735f, 0.57735f, -0.57735f}, {-0.57735f, -0.57735f, 0.57735f}},
     (const uint8_t[]){0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2}},
};
// clang-format on

typedef struct cloud {
    dio_arena arena;
    dio_mesh_data mesh;
    uint32_t count;
    uint32_t *vertices; // the mesh's, for each point
    dio_vec3 *positions;
    dio_neighbourhood *neighbourhoods;
    double size, usual_reach;
    bool is_surface;
} cloud;

// One is taken from each run of points, at a scattered place in it, so that a scanner's rows leave no pattern.
static dio_status choose_points(cloud *self) {
    uint64_t all = dio_piece_count(&self->mesh);
    self->count = (uint32_t)DIO_MIN(all, MOST_SPLATS);
    self->vertices = dio_arena_allocate(&self->arena, self->count, sizeof *self->vertices);
    self->positions = dio_arena_allocate(&self->arena, self->count, sizeof *self->positions);
    self->neighbourhoods = dio_arena_allocate(&self->arena, self->count, sizeof *self->neighbourhoods);
    if (!self->vertices || !self->positions || !self->neighbourhoods) return DIO_OUT_OF_MEMORY;
    for (uint64_t i = 0; i < self->count; i++) {
        uint64_t first = i * all / self->count, length = (i + 1) * all / self->count - first;
        uint32_t at = (uint32_t)(first + (i * UINT64_C(0x9e3779b97f4a7c15) >> 40) % length);
        self->vertices[i] = self->mesh.indices ? self->mesh.indices[at] : at;
        self->positions[i] = self->mesh.positions[self->vertices[i]];
    }
    return dio_find_neighbourhoods(self->positions, self->count, self->neighbourhoods);
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static void judge(cloud *self, dio_bounds box) {
    float reaches[MEDIAN_SAMPLES];
    size_t count = DIO_MIN(self->count, MEDIAN_SAMPLES), flat = 0;
    for (size_t i = 0; i < count; i++) {
        const dio_neighbourhood *own = &self->neighbourhoods[(uint64_t)i * self->count / count];
        reaches[i] = own->reach, flat += own->is_flat;
    }
    qsort(reaches, count, sizeof *reaches, compare_floats);
    self->size = dio_dlength(dio_dsub(dio_widen3(box.max), dio_widen3(box.min)));
    if (self->size == 0) self->size = 1;
    self->usual_reach = count && reaches[count / 2] > 0 ? reaches[count / 2] : self->size / 50;
    self->is_surface = count >= FEWEST_FOR_A_SURFACE && (self->mesh.normals || flat > count / 2);
}

// A speck far from all others must not grow to reach them.
static double radius_of(const cloud *self, const dio_neighbourhood *own) {
    if (!self->is_surface) return fmin(self->usual_reach / 4, self->size / 80);
    return own->is_stray || own->cell == 0 ? self->usual_reach / 4 : fmin(1.1 * own->cell, 6 * self->usual_reach);
}

static dio_vec3 normal_of(const cloud *self, uint32_t point) {
    dio_dvec3 given = self->mesh.normals ? dio_widen3(self->mesh.normals[self->vertices[point]]) : (dio_dvec3){0};
    return dio_dis_zero(given) ? self->neighbourhoods[point].normal : dio_narrow3(dio_dnormalize(given));
}

static void place_splat(const cloud *self, const outline *shape, uint32_t point, double radius, dio_vec3 *positions,
                        dio_vec3 *normals) {
    dio_vec3 normal = self->is_surface ? normal_of(self, point) : (dio_vec3){0, 0, 1};
    dio_axes axes = dio_axes_facing(dio_widen3(normal), (dio_dvec3){0, 1, 0});
    dio_dmat4 turn = dio_matrix_of_axes(&axes, (dio_dvec3){0});
    for (uint32_t k = 0; k < shape->corner_count; k++) {
        dio_dvec3 at =
            dio_dadd(dio_widen3(self->positions[point]),
                     dio_dscale(dio_dapply(&turn, dio_widen3(shape->corners[k]), 0), radius * shape->stretch));
        positions[k] = dio_saturate3((double[]){at.x, at.y, at.z});
        normals[k] = self->is_surface ? normal : shape->corners[k];
    }
}

static dio_status make_mesh(cloud *self, double width, dio_mesh *out) {
    const outline *shape = self->is_surface ? discs : balls;
    while (self->count > shape->most_points) shape++;
    dio_mesh_data data = dio_mesh_data_defaults();
    data.vertex_count = self->count * shape->corner_count, data.index_count = self->count * shape->index_count;
    dio_vec3 *positions = dio_arena_allocate(&self->arena, data.vertex_count, 2 * sizeof *positions);
    dio_rgba *colors = dio_arena_allocate(&self->arena, self->mesh.colors ? data.vertex_count : 0, sizeof *colors);
    dio_vec2 *uvs = dio_arena_allocate(&self->arena, self->mesh.uv0 ? data.vertex_count : 0, sizeof *uvs);
    uint32_t *indices = dio_arena_allocate(&self->arena, data.index_count, sizeof *indices);
    if (!positions || !colors || !uvs || !indices) return DIO_OUT_OF_MEMORY;
    for (uint32_t point = 0, first = 0; point < self->count; point++, first += shape->corner_count) {
        double radius = width > 0 ? width / 2 : radius_of(self, &self->neighbourhoods[point]);
        place_splat(self, shape, point, radius, positions + first, positions + data.vertex_count + first);
        for (uint32_t k = 0; self->mesh.colors && k < shape->corner_count; k++)
            colors[first + k] = self->mesh.colors[self->vertices[point]];
        for (uint32_t k = 0; self->mesh.uv0 && k < shape->corner_count; k++)
            uvs[first + k] = self->mesh.uv0[self->vertices[point]];
        for (uint32_t k = 0; k < shape->index_count; k++)
            indices[point * shape->index_count + k] = first + shape->indices[k];
    }
    data.positions = positions, data.normals = positions + data.vertex_count, data.indices = indices;
    data.colors = self->mesh.colors ? colors : NULL, data.uv0 = self->mesh.uv0 ? uvs : NULL;
    return dio_mesh_create(&data, out);
}

dio_status dio_make_splats(dio_mesh points, double width, dio_mesh *out) {
    cloud self = {.mesh = dio_mesh_data_defaults()};
    dio_bounds box;
    DIO_TRY(dio_mesh_get_data(points, &self.mesh));
    DIO_TRY(dio_mesh_get_bounds(points, &box));
    dio_status status = choose_points(&self);
    if (!status) judge(&self, box);
    if (!status) status = make_mesh(&self, width, out);
    dio_arena_free(&self.arena);
    return status;
}
