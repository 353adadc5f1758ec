// Generated normals and tangents, on shapes whose true ones are known.
#include "base/macros.h"
#include "base/vector.h"
#include "support/test.h"

#include <diorama/mesh.h>

enum { MOST_SIDES = 24 };

static dio_vec3 on_rim(size_t step, size_t sides, float z) {
    double angle = 2 * DIO_PI * (double)(step % sides) / (double)sides;
    return (dio_vec3){(float)cos(angle), (float)sin(angle), z};
}

// A closed prism about Z as bare triangles: for each side two on the wall, one on the top and one on the bottom.
static dio_mesh make_prism(size_t sides, float scale, bool has_uvs) {
    dio_vec3 positions[MOST_SIDES * 12];
    dio_vec2 uvs[MOST_SIDES * 12];
    for (size_t i = 0; i < sides; i++) {
        dio_vec3 a = on_rim(i, sides, 0), b = on_rim(i + 1, sides, 0), c = on_rim(i + 1, sides, 3),
                 d = on_rim(i, sides, 3);
        dio_vec3 corners[] = {a, b, c, a, c, d, d, c, {0, 0, 3}, b, a, {-0.0f, 0, 0}};
        for (size_t k = 0; k < 12; k++) {
            positions[i * 12 + k] = dio_scale3(corners[k], scale);
            uvs[i * 12 + k] = (dio_vec2){(float)i, (float)k};
        }
    }
    dio_mesh_data data = dio_mesh_data_defaults();
    data.positions = positions, data.uv0 = has_uvs ? uvs : NULL, data.vertex_count = (uint32_t)sides * 12;
    dio_mesh mesh = {0};
    assert_ok(dio_mesh_create(&data, &mesh));
    return mesh;
}

static dio_mesh_data data_of(dio_mesh mesh) {
    dio_mesh_data data = dio_mesh_data_defaults();
    assert_ok(dio_mesh_get_data(mesh, &data));
    return data;
}

static void assert_prism_normals(dio_mesh mesh, size_t sides, bool is_smooth) {
    dio_mesh_data data = data_of(mesh);
    assert_int_equal(data.index_count, sides * 12);
    for (size_t corner = 0; corner < data.index_count; corner++) {
        dio_vec3 position = data.positions[data.indices[corner]], expected = {0, 0, corner % 12 < 9 ? 1 : -1};
        if (corner % 12 < 6) {
            expected = is_smooth ? dio_normalize3((dio_vec3){position.x, position.y, 0})
                                 : on_rim(corner / 12 * 2 + 1, sides * 2, 0);
        }
        assert_near(dio_length3(dio_sub3(data.normals[data.indices[corner]], expected)), 0, 1e-5);
    }
}

static void edges_are_smooth_up_to_the_crease_angle(void **state) {
    static const struct {
        size_t sides;
        float scale;
        double degrees;
        bool is_smooth;
    } cases[] = {{24, 1, 30, true},      {12, 1, 30, true},     {11, 1, 30, false}, {4, 1, 30, false},
                 {24, 1e-20f, 30, true}, {24, 1e20f, 30, true}, {24, 1, 0, false},  {6, 1, 70, true}};
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        dio_mesh mesh = make_prism(cases[i].sides, cases[i].scale, false);
        dio_normal_options options = dio_normal_defaults();
        options.crease_angle = cases[i].degrees * DIO_PI / 180;
        assert_ok(dio_mesh_generate_normals(mesh, &options));
        assert_prism_normals(mesh, cases[i].sides, cases[i].is_smooth);
        assert_int_equal(data_of(mesh).vertex_count, cases[i].sides * (cases[i].is_smooth ? 4 : 6) + 2);
        dio_mesh_destroy(mesh);
    }
}

static void a_seam_in_the_coordinates_is_no_crease(void **state) {
    dio_mesh mesh = make_prism(24, 1, true);
    assert_ok(dio_mesh_generate_normals(mesh, NULL));
    assert_prism_normals(mesh, 24, true);
    dio_mesh_data data = data_of(mesh);
    for (uint32_t corner = 0; corner < data.index_count; corner++) {
        assert_int_equal((uint32_t)(data.uv0[data.indices[corner]].x * 12 + data.uv0[data.indices[corner]].y), corner);
    }
    dio_mesh_destroy(mesh);
}

static void a_failure_leaves_the_mesh_as_it_was(void **state) {
    dio_mesh mesh = make_prism(4, 1, true), bare = make_prism(4, 1, false);
    dio_normal_options options = dio_normal_defaults();
    options.max_vertices = 25;
    assert_fails(dio_mesh_generate_normals(bare, &options), DIO_LIMIT, "26 vertices");
    options.crease_angle = NAN;
    assert_fails(dio_mesh_generate_normals(mesh, &options), DIO_ARGUMENT, "crease_angle");
    assert_fails(dio_mesh_generate_tangents(mesh, NULL), DIO_ARGUMENT, "needs normals");
    for (uint64_t version = 1; version <= 2; version++) {
        for (size_t successes = 0; dio_mesh_version(mesh) == version; successes++) {
            fail_allocation_after(successes);
            dio_status status =
                version == 1 ? dio_mesh_generate_normals(mesh, NULL) : dio_mesh_generate_tangents(mesh, NULL);
            assert_int_equal(status, stop_failing_allocations() ? DIO_OUT_OF_MEMORY : DIO_OK);
            assert_int_equal(dio_mesh_version(mesh), version + !status);
        }
    }
    assert_non_null(data_of(mesh).tangents);
    dio_mesh_destroy(mesh);
    dio_mesh_destroy(bare);
}

TEST_MAIN(TEST(edges_are_smooth_up_to_the_crease_angle), TEST(a_seam_in_the_coordinates_is_no_crease),
          TEST(a_failure_leaves_the_mesh_as_it_was))
