#include "support/test.h"

#include "base/macros.h"
#include "base/table.h"

#include <diorama/mesh.h>
#include <diorama/simplify.h>

#include <math.h>
#include <stdlib.h>

enum { AROUND = 512, ACROSS = 256, TRIANGLES = 2 * AROUND * ACROSS };

static dio_vec3 on_ring(uint32_t i, uint32_t k) {
    double u = 2 * DIO_PI * (i % AROUND) / (double)AROUND, v = 2 * DIO_PI * (k % ACROSS) / (double)ACROSS;
    double radius = 1 + 0.1 * sin(9 * u) * sin(7 * v) * (1 + cos(u)), reach = 3 + radius * cos(v);
    return (dio_vec3){(float)(reach * sin(u)), (float)(radius * sin(v)), (float)(reach * cos(u))};
}

// A closed ring that is rough on one side. No two triangles share a vertex, as in an STL.
static dio_mesh simplified_ring(void) {
    static const uint32_t corners[6][2] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};
    dio_mesh_data data = dio_mesh_data_defaults();
    data.vertex_count = 3 * TRIANGLES;
    dio_vec3 *positions = calloc(data.vertex_count, sizeof *positions);
    for (uint32_t i = 0; i < data.vertex_count; i++) {
        positions[i] = on_ring(i / 6 / ACROSS + corners[i % 6][0], i / 6 % ACROSS + corners[i % 6][1]);
    }
    data.positions = positions;
    dio_mesh mesh;
    assert_ok(dio_mesh_create(&data, &mesh));
    free(positions);
    assert_ok(dio_mesh_simplify(mesh, NULL));
    return mesh;
}

// Counting through the mesh's own triangles, and then through each level's.
static dio_vec3 corner_of(const dio_mesh_data *data, size_t triangle, size_t corner) {
    if (triangle < TRIANGLES) return data->positions[3 * (size_t)data->triangle_order[triangle] + corner % 3];
    const dio_mesh_level *level = data->levels;
    for (triangle -= TRIANGLES; triangle >= level->index_count / 3; level++) triangle -= level->index_count / 3;
    return data->positions[level->indices[3 * triangle + corner % 3]];
}

typedef struct surface {
    uint64_t open_edges; // a sum of hashes, in which an edge cancels its reverse
    double volume;
    size_t triangles;
} surface;

static void add_triangle(surface *sum, const dio_mesh_data *data, size_t triangle) {
    dio_vec3 p[3];
    for (size_t i = 0; i < 3; i++) {
        dio_vec3 edge[3] = {corner_of(data, triangle, i), corner_of(data, triangle, i + 1),
                            corner_of(data, triangle, i)};
        sum->open_edges += dio_hash(0, edge, 2 * sizeof *edge) - dio_hash(0, edge + 1, 2 * sizeof *edge);
        p[i] = edge[0];
    }
    sum->volume += (p[0].x * (p[1].y * p[2].z - p[1].z * p[2].y) + p[0].y * (p[1].z * p[2].x - p[1].x * p[2].z) +
                    p[0].z * (p[1].x * p[2].y - p[1].y * p[2].x)) /
                   6;
    sum->triangles++;
}

static surface cut_at(const dio_mesh_data *data, float allowed) {
    bool *is_replaced = calloc(data->cluster_count, sizeof *is_replaced);
    surface sum = {0};
    for (size_t i = 0, first = 0; i < data->cluster_count; first += data->clusters[i++].triangle_count) {
        const dio_mesh_cluster *cluster = &data->clusters[i];
        if (cluster->part_of != DIO_NO_GROUP && cluster->group_error < allowed) {
            is_replaced[cluster->part_of] = true;
        } else if (cluster->made_from == DIO_NO_GROUP || is_replaced[cluster->made_from]) {
            for (size_t k = 0; k < cluster->triangle_count; k++) add_triangle(&sum, data, first + k);
        }
    }
    free(is_replaced);
    return sum;
}

static void any_mixture_of_levels_is_closed_and_near_the_mesh(void **state) {
    dio_mesh mesh = simplified_ring();
    dio_mesh_data data = dio_mesh_data_defaults();
    assert_ok(dio_mesh_get_data(mesh, &data));
    assert_int_equal(data.level_count, DIO_MAX_MESH_LEVELS);
    assert_near(data.levels[0].index_count, 0.4 * 3 * (double)TRIANGLES, 0.01 * (double)TRIANGLES);
    const double area = 4 * DIO_PI * DIO_PI * 3; // of the smooth torus
    surface whole = cut_at(&data, 0), last = whole;
    assert_int_equal(whole.triangles, TRIANGLES);
    assert_int_equal(whole.open_edges, 0);
    for (int octave = -13; octave < 0; octave++) {
        float allowed = ldexpf(1, octave);
        surface cut = cut_at(&data, allowed);
        assert_int_equal(cut.open_edges, 0);
        assert_near(cut.volume, whole.volume, area * allowed);
        assert_true(cut.triangles <= last.triangles);
        last = cut;
    }
    assert_true(last.triangles < TRIANGLES / 100);

    data.level_count--;
    assert_fails(dio_mesh_update(mesh, &data), DIO_MESH_INVALID, "data.clusters");
    data.level_count = 0;
    assert_ok(dio_mesh_update(mesh, &data));
    assert_ok(dio_mesh_get_data(mesh, &data));
    assert_true(!data.cluster_count && !data.clusters && !data.triangle_order);
    dio_mesh_destroy(mesh);
}

static void clusters_that_point_outside_the_mesh_are_refused(void **state) {
    dio_mesh mesh;
    dio_mesh_cluster clusters[] = {{1, DIO_NO_GROUP, 2, 1}};
    dio_mesh_data data = dio_mesh_data_defaults();
    data.positions = (dio_vec3[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, data.vertex_count = 3;
    data.levels = &(dio_mesh_level){NULL, 0, 1}, data.level_count = 1;
    data.clusters = clusters, data.cluster_count = 1;
    assert_fails(dio_mesh_create(&data, &mesh), DIO_ARGUMENT, "triangle_order");
    data.triangle_order = (uint32_t[]){1};
    assert_fails(dio_mesh_create(&data, &mesh), DIO_MESH_INVALID, "data.clusters[0]");
    clusters[0] = (dio_mesh_cluster){1, DIO_NO_GROUP, 0, NAN};
    assert_fails(dio_mesh_create(&data, &mesh), DIO_MESH_INVALID, "data.clusters[0]");
    clusters[0].group_error = 1;
    assert_fails(dio_mesh_create(&data, &mesh), DIO_MESH_INVALID, "triangle_order[0]");
}

TEST_MAIN(TEST(any_mixture_of_levels_is_closed_and_near_the_mesh),
          TEST(clusters_that_point_outside_the_mesh_are_refused))
