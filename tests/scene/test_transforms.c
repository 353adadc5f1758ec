#include "scene/support.h"

#include <float.h>

static dio_mat4 scaling(float x, float y, float z) {
    return (dio_mat4){{[0] = x, [5] = y, [10] = z, [15] = 1}};
}

static void composing_matches_rodrigues_and_inverts(void **state) {
    uint64_t random = 1;
    for (int i = 0; i < 200; i++) {
        dio_transform transform = random_transform(&random);
        dio_mat4 matrix, inverse, general, other = naive_compose(random_transform(&random)), local;
        assert_ok(dio_compose_matrix(&transform, &matrix));
        assert_matrix_near(matrix, naive_compose(transform), 1e-6);
        assert_ok(dio_invert_affine(&matrix, &inverse));
        assert_matrix_near(naive_multiply(matrix, inverse), IDENTITY, 1e-6);
        assert_ok(dio_local_from_world(&matrix, &other, &local));
        assert_matrix_near(naive_multiply(matrix, local), other, 2e-6);
        matrix.m[3] = matrix.m[7] = matrix.m[11] = 0.05F;
        assert_ok(dio_invert_matrix(&matrix, &general));
        assert_matrix_near(naive_multiply(matrix, general), IDENTITY, 1e-5);
    }
}

static void euler_angles_are_intrinsic_xyz_and_yield_to_a_quaternion(void **state) {
    dio_transform x = DIO_TRANSFORM_IDENTITY, y = x, z = x, all = x;
    x.quaternion = (dio_quat){sinf(0.15F), 0, 0, cosf(0.15F)};
    y.quaternion = (dio_quat){0, sinf(-0.6F), 0, cosf(-0.6F)};
    z.quaternion = (dio_quat){0, 0, sinf(1), cosf(1)};
    assert_ok(dio_transform_set(&all, &(dio_transform_values){.rotation = &(dio_vec3){0.3F, -1.2F, 2}}));
    assert_matrix_near(naive_compose(all),
                       naive_multiply(naive_compose(x), naive_multiply(naive_compose(y), naive_compose(z))), 1e-6);
    dio_transform_values both = {.rotation = &(dio_vec3){NAN, 0, 0}, .quaternion = &(dio_quat){0, 3e-30F, 0, 4e-30F}};
    assert_ok(dio_transform_set(&all, &both));
    assert_floats_near(&all, ((float[]){0, 0, 0, 0, 0.6F, 0, 0.8F, 1, 1, 1}), 10, 1e-7);
}

static void facing_points_z_along_a_direction_and_does_not_roll(void **state) {
    const dio_vec3 up = {0, 1, 0};
    dio_transform aimed = DIO_TRANSFORM_IDENTITY, yaw = aimed, pitch = aimed;
    yaw.quaternion = (dio_quat){0, sinf(1.1F), 0, cosf(1.1F)};
    pitch.quaternion = (dio_quat){sinf(0.25F), 0, 0, cosf(0.25F)};
    dio_vec3 direction = {7 * sinf(2.2F) * cosf(0.5F), -7 * sinf(0.5F), 7 * cosf(2.2F) * cosf(0.5F)};
    aimed.quaternion = dio_quat_facing(direction, up);
    assert_matrix_near(naive_compose(aimed), naive_multiply(naive_compose(yaw), naive_compose(pitch)), 1e-6);
    aimed.quaternion = dio_quat_facing(up, up);
    assert_matrix_near(naive_compose(aimed), ((dio_mat4){{1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1}}), 1e-6);
    aimed.quaternion = dio_quat_facing((dio_vec3){0, 0, 0}, up);
    assert_matrix_near(naive_compose(aimed), IDENTITY, 0);
}

static void an_output_may_be_an_input(void **state) {
    uint64_t random = 2;
    dio_mat4 a = naive_compose(random_transform(&random)), b = naive_compose(random_transform(&random)), m = a;
    assert_ok(dio_multiply_matrices(&m, &b, &m));
    assert_matrix_near(m, naive_multiply(a, b), 1e-6);
    assert_ok(dio_local_from_world(&a, &m, &m));
    assert_ok(dio_invert_affine(&m, &m));
    assert_ok(dio_multiply_matrices(&b, &m, &m));
    assert_matrix_near(m, IDENTITY, 1e-5);
}

static void bad_values_are_named_and_write_nothing(void **state) {
    dio_mat4 out = translation(7, 8, 9), flat = scaling(1, 0, 1), tiny = scaling(1e-39F, 1, 1),
             huge = scaling(1e30F, 1, 1);
    dio_mat4 projective = {{1, 0, 0, 0.5F, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}, broken = translation(0, NAN, 0);
    dio_transform transform = {{1, 2, 3}, {0, 0, 0, 0}, {1, 1, 1}};
    assert_refused(dio_compose_matrix(&transform, &out), DIO_SCENE_VALUE, "transform.quaternion", out);
    dio_transform_values values = {.position = &(dio_vec3){4, 5, 6}, .scale = &(dio_vec3){1, 1, INFINITY}};
    assert_refused(dio_transform_set(&transform, &values), DIO_SCENE_VALUE, "scale[2]", transform);
    assert_refused(dio_multiply_matrices(&huge, &broken, &out), DIO_SCENE_VALUE, "b[13]", out);
    assert_refused(dio_multiply_matrices(&huge, &huge, &out), DIO_SCENE_VALUE, "too large", out);
    assert_refused(dio_invert_affine(&projective, &out), DIO_SCENE_VALUE, "not affine", out);
    assert_refused(dio_invert_affine(&flat, &out), DIO_SPATIAL_SINGULAR, "determinant", out);
    assert_refused(dio_invert_affine(&tiny, &out), DIO_SPATIAL_SINGULAR, "too large", out);
    assert_refused(dio_invert_matrix(&flat, &out), DIO_SPATIAL_SINGULAR, "matrix", out);
    assert_refused(dio_local_from_world(&flat, &huge, &out), DIO_SPATIAL_SINGULAR, "parent_world", out);
    assert_refused(dio_compose_matrix(NULL, &out), DIO_ARGUMENT, "transform", out);
    assert_fails(dio_invert_affine(&huge, NULL), DIO_ARGUMENT, "out");
    tiny = scaling(1e-20F, 1e-20F, 1e-20F);
    assert_ok(dio_invert_affine(&tiny, &out));
    assert_near(out.m[5], 1e20, 1e14);
}

static void decomposing_recovers_mirrored_and_collapsed_transforms(void **state) {
    static const float factors[] = {1, -1, 0};
    uint64_t random = 3;
    for (int i = 0; i < 27 * 20; i++) {
        dio_transform given = random_transform(&random), found;
        given.scale = (dio_vec3){given.scale.x * factors[i % 3], given.scale.y * factors[i / 3 % 3],
                                 given.scale.z * factors[i / 9 % 3]};
        dio_mat4 matrix = naive_compose(given);
        assert_ok(dio_decompose_matrix(&matrix, &found));
        assert_matrix_near(naive_compose(found), matrix, 2e-6);
        if (i % 27 < 3) assert_vec3_near(found.scale, given.scale.x, given.scale.y, given.scale.z);
    }
    dio_mat4 sheared = IDENTITY;
    sheared.m[4] = 0.01F;
    dio_transform out = DIO_TRANSFORM_IDENTITY;
    assert_refused(dio_decompose_matrix(&sheared, &out), DIO_SPATIAL_SHEAR, "axes 0 and 1", out);
}

enum { COUNT = 37 };

typedef struct entity {
    int32_t before;
    dio_mat4 world;
    int32_t after;
} entity;

static void batches_compose_strided_missing_and_repeated_arrays(void **state) {
    uint64_t random = 4;
    dio_transform transforms[COUNT];
    entity entities[COUNT] = {0};
    for (size_t i = 0; i < COUNT; i++) transforms[i] = random_transform(&random);
    dio_transform_arrays arrays = dio_transform_arrays_of(transforms);
    assert_ok(dio_compose_matrices(&arrays, COUNT, &entities->world, sizeof(entity)));
    for (size_t i = 0; i < COUNT; i++) {
        assert_matrix_near(entities[i].world, naive_compose(transforms[i]), 2e-6);
        assert_true(entities[i].before == 0 && entities[i].after == 0);
    }
    dio_vec3 doubled = {2, 2, 2};
    arrays = (dio_transform_arrays){
        .positions = &transforms->position, .position_stride = sizeof(dio_transform), .scales = &doubled};
    assert_ok(dio_compose_matrices(&arrays, COUNT, &entities->world, sizeof(entity)));
    for (size_t i = 0; i < COUNT; i++) {
        assert_matrix_near(entities[i].world,
                           naive_compose((dio_transform){transforms[i].position, {0, 0, 0, 1}, doubled}), 0);
    }
    assert_ok(dio_compose_matrices(&arrays, 0, NULL, sizeof(dio_mat4)));
}

static void batches_take_what_single_calls_take_and_no_more(void **state) {
    uint64_t random = 5;
    dio_transform transforms[COUNT];
    dio_mat4 out[COUNT];
    for (size_t i = 0; i < COUNT; i++) transforms[i] = random_transform(&random);
    transforms[3].quaternion = (dio_quat){1e-30F, 0, 0, 1e-30F};
    transforms[9] = (dio_transform){{FLT_MAX, 0, 0}, {0, 3e30F, 0, 0}, {FLT_MAX, 1, 1}};
    dio_transform_arrays arrays = dio_transform_arrays_of(transforms);
    assert_ok(dio_compose_matrices(&arrays, COUNT, out, sizeof *out));
    assert_matrix_near(out[3], naive_compose(transforms[3]), 1e-6);
    assert_true(out[9].m[0] == -FLT_MAX && out[9].m[12] == FLT_MAX);

    transforms[0].position.x++;
    transforms[COUNT - 1].scale.y = NAN;
    assert_refused(dio_compose_matrices(&arrays, COUNT, out, sizeof *out), DIO_SCENE_VALUE, "scales[36][1]", out);
    transforms[20].quaternion = (dio_quat){0};
    assert_refused(dio_compose_matrices(&arrays, COUNT, out, sizeof *out), DIO_SCENE_VALUE, "quaternions[20]", out);
    assert_refused(dio_compose_matrices(&arrays, 2, out, 60), DIO_ARGUMENT, "stride", out);
    assert_refused(dio_compose_matrices(&arrays, 2, out, 66), DIO_ARGUMENT, "multiples of 4", out);
    assert_refused(dio_compose_matrices(&arrays, SIZE_MAX, out, 64), DIO_ARGUMENT, "no memory", out);
    assert_refused(dio_compose_matrices(&arrays, 2, (dio_mat4 *)&transforms[1], 64), DIO_SPATIAL_ALIAS, "positions",
                   transforms);
}

static void rebasing_keeps_millimetres_at_the_radius_of_the_earth(void **state) {
    dio_dvec3 origin = {6371000, -4e9, 0}, positions[] = {{6371000.001, -4e9 + 0.25, 3}, {6370999.998, -4e9, 1e300}};
    dio_transform out[2] = {0};
    assert_refused(dio_rebase_positions(positions, sizeof *positions, 2, origin, &out->position, sizeof *out),
                   DIO_SCENE_VALUE, "positions[1]", out);
    positions[1].z = -1;
    assert_ok(dio_rebase_positions(positions, sizeof *positions, 2, origin, &out->position, sizeof *out));
    assert_floats_near(out, ((float[20]){0.001F, 0.25F, 3, [10] = -0.002F, 0, -1}), 20, 1e-8);
}

static void colours_parse_strictly(void **state) {
    dio_rgb color = {0};
    assert_ok(dio_srgb_parse("#FF800a", &color));
    assert_vec3_near(color, 1, 0.2158605F, 10 / 255.0F / 12.92F);
    assert_ok(dio_srgb_parse("0000ff", &color));
    assert_vec3_near(color, 0, 0, 1);
    const char *bad[] = {"", "#", "#fff", "#ff80001", "0x8040", " 12345", "#12345g", "##123456"};
    for (size_t i = 0; i < 8; i++) assert_refused(dio_srgb_parse(bad[i], &color), DIO_CORE_INVALID_USAGE, "six", color);
    assert_near(dio_deg_to_rad(-90), -PI / 2, 1e-15);
}

TEST_MAIN(TEST(facing_points_z_along_a_direction_and_does_not_roll), TEST(composing_matches_rodrigues_and_inverts),
          TEST(euler_angles_are_intrinsic_xyz_and_yield_to_a_quaternion), TEST(an_output_may_be_an_input),
          TEST(bad_values_are_named_and_write_nothing), TEST(decomposing_recovers_mirrored_and_collapsed_transforms),
          TEST(batches_compose_strided_missing_and_repeated_arrays),
          TEST(batches_take_what_single_calls_take_and_no_more),
          TEST(rebasing_keeps_millimetres_at_the_radius_of_the_earth), TEST(colours_parse_strictly))
