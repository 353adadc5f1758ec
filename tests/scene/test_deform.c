// Morphing and skinning on the CPU, against values worked out from glTF's formulas.
#include "support/test.h"

#include <diorama/mesh.h>

#include <math.h>

#define assert_xyz(v, ex, ey, ez)     \
    do {                              \
        assert_near((v).x, ex, 1e-6); \
        assert_near((v).y, ey, 1e-6); \
        assert_near((v).z, ez, 1e-6); \
    } while (0)

// The second vertex has the normal (1, 1, 0), a target that moves it along Z, and two joints with equal weights.
static dio_mesh_data two_vertices(void) {
    static const dio_vec3 positions[] = {{0, 0, 0}, {1, 2, 3}}, normals[] = {{0, 0, 1}, {1, 1, 0}};
    static const dio_vec3 moves[] = {{0, 0, 0}, {0, 0, 4}};
    static const dio_vec4 tangents[] = {{1, 0, 0, 1}, {1, -1, 0, 1}};
    static const dio_morph_target target = {.positions = moves};
    static const uint16_t joints[] = {0, 0, 0, 0, 0, 1, 0, 0};
    static const float weights[] = {1, 0, 0, 0, 0.5f, 0.5f, 0, 0};
    dio_mesh_data data = dio_mesh_data_defaults();
    data.vertex_count = 2, data.positions = positions, data.normals = normals, data.tangents = tangents;
    data.influences = 4, data.joints = joints, data.weights = weights;
    data.morph_targets = &target, data.morph_target_count = 1;
    return data;
}

static void a_vertex_is_morphed_and_then_skinned(void **state) {
    dio_mesh_data data = two_vertices();
    dio_mat4 joints[2] = {DIO_MAT4_IDENTITY, DIO_MAT4_IDENTITY};
    joints[1].m[0] = 3, joints[1].m[10] = 5, joints[1].m[13] = 10; // the blend scales by (2, 1, 3) and lifts by 5
    dio_vec3 position, normal;
    dio_vec4 tangent;
    assert_ok(dio_mesh_deform(&data, &(dio_deformation){joints, 2, DIO_LIST(float, 0.5f, 9)}, 1, 1, &position, &normal,
                              &tangent));
    assert_xyz(position, 2, 7, 15);
    assert_xyz(normal, 1 / sqrt(5), 2 / sqrt(5), 0);
    assert_xyz(tangent, 2 / sqrt(5), -1 / sqrt(5), 0);
    assert_near(tangent.w, 1, 0);
    assert_ok(dio_mesh_deform(&data, &(dio_deformation){0}, 1, 1, &position, NULL, NULL));
    assert_xyz(position, 1, 2, 3);
}

static void a_mirror_keeps_normals_outward_and_turns_the_handedness(void **state) {
    dio_mesh_data data = two_vertices();
    dio_mat4 mirror = DIO_MAT4_IDENTITY;
    mirror.m[0] = -1;
    dio_vec3 positions[2], normals[2];
    dio_vec4 tangents[2];
    assert_ok(dio_mesh_deform(&data, &(dio_deformation){&mirror, 1, NULL, 0}, 0, 2, positions, normals, tangents));
    assert_xyz(positions[1], -1, 2, 3); // joint 1 is past the last, and follows the last
    assert_xyz(normals[0], 0, 0, 1);
    assert_xyz(normals[1], -sqrt(0.5), sqrt(0.5), 0);
    assert_near(tangents[0].w, -1, 0);
}

static void bad_arguments_are_refused(void **state) {
    dio_mesh_data data = two_vertices();
    dio_vec3 out[2];
    assert_fails(dio_mesh_deform(&data, &(dio_deformation){0}, 1, 2, out, NULL, NULL), DIO_ARGUMENT, "has 2");
    assert_fails(dio_mesh_deform(&data, &(dio_deformation){.joint_count = 1}, 0, 1, out, NULL, NULL), DIO_ARGUMENT,
                 "joints");
    assert_fails(dio_mesh_deform(&(dio_mesh_data){0}, &(dio_deformation){0}, 0, 0, out, NULL, NULL), DIO_OPTIONS,
                 "data");
}

TEST_MAIN(TEST(a_vertex_is_morphed_and_then_skinned), TEST(a_mirror_keeps_normals_outward_and_turns_the_handedness),
          TEST(bad_arguments_are_refused))
