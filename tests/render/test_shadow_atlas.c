// Shadows from many lamps, and which of their maps are kept. A white matte wall is at z = 0, and the casters face away
// from the camera, which sees only their shadows.
#include "stage.h"

#include <diorama/simplify.h>

#include <string.h>

static const dio_rgb white = {1, 1, 1};
enum { CASTER = 1 };

static void set_wall(void) {
    stage.scene.shadows = true;
    stage.scene.shadow_size = 512;
    add_matte(placed(0, 0, 0, 1.5F), white);
}

// Lamps on a ring high above a square, whose shadows all cover the middle of the wall.
static void render_ring_of_lamps(size_t count, bool is_reversed) {
    static dio_light lamps[300];
    for (size_t i = 0; i < count; i++) {
        dio_light *lamp = &lamps[is_reversed ? count - 1 - i : i];
        float angle = 2 * PI * (float)i / (float)count;
        *lamp = dio_light_defaults();
        lamp->type = DIO_LIGHT_POINT;
        lamp->position = (dio_vec3){0.05F * cosf(angle), 0.05F * sinf(angle), 1};
        lamp->intensity = (float)(1 + i % 7) / (float)count;
    }
    stage.scene.lights = lamps;
    stage.scene.light_count = count;
    render();
}

static void hundreds_of_lamps_are_all_shadowed_in_any_order(void **state) {
    set_wall();
    add_unseen_caster(placed(0, 0, 0.5F, 0.2F));
    render_ring_of_lamps(300, false);
    assert_int_equal(stage.stats.shadow_map_count, 6 * 300);
    assert_int_equal(stage.stats.unshadowed_light_count, 0);
    assert_near(at(0, 0).r, 0, 1e-4); // the dimmest lamp would give 1e-3
    // 4 candela in all, from about (0, 0, 1).
    float x = centre_of(0.8F), y = centre_of(0);
    assert_near(at(x, y).r, 4 / PI / pow(1 + x * x + y * y, 1.5), 0.01);

    dio_rgba before[STAGE_SIZE * STAGE_SIZE];
    memcpy(before, stage.pixels, sizeof before);
    dio_renderer_destroy_frame(stage.renderer, 0);
    render_ring_of_lamps(300, true);
    for (size_t i = 0; i < STAGE_SIZE * STAGE_SIZE; i++) assert_near(stage.pixels[i].r, before[i].r, 0.004);
}

static void past_the_limit_the_faintest_lamps_are_left_out(void **state) {
    static dio_light lamps[4100];
    if (!testing_in_full()) skip();
    set_wall();
    add_unseen_caster(placed(0, 0, 0.5F, 0.2F));
    for (size_t i = 0; i < 4100; i++) {
        lamps[i] = dio_light_defaults();
        lamps[i].type = DIO_LIGHT_SPOT;
        lamps[i].position = (dio_vec3){1e-5F * (float)i, 0, 1};
        lamps[i].intensity = i < 4 ? 1e-9F : 1;
        lamps[i].range = 1.1F;
    }
    stage.scene.lights = lamps;
    stage.scene.light_count = 4100;
    render();
    assert_int_equal(stage.stats.unshadowed_light_count, 4);
    assert_near(at(0, 0).r, 0, 1e-4);
}

// Two spot lights that each light one half of the wall, and a caster under the left one.
static dio_material *set_two_spots(void) {
    set_wall();
    for (int side = -1; side <= 1; side += 2) {
        dio_light *spot = add_light(DIO_LIGHT_SPOT, PI);
        spot->position = (dio_vec3){0.5F * (float)side, 0, 1};
        spot->inner_cone = 0.4F;
        spot->outer_cone = 0.45F;
    }
    return add_unseen_caster(placed(-0.5F, 0, 0.5F, 0.05F));
}

static void assert_draws(uint32_t maps, bool left_is_dark, bool right_is_dark) {
    render();
    assert_int_equal(stage.stats.drawn_shadow_map_count, maps);
    assert_near(at(-0.5F, 0).r, !left_is_dark, 0.01);
    assert_near(at(0.5F, 0).r, !right_is_dark, 0.01);
}

static void only_the_maps_that_a_change_touches_are_drawn(void **state) {
    dio_material *material = set_two_spots();
    assert_draws(2, true, false);
    assert_draws(0, true, false);
    stage.camera.origin.z = 0.37;
    material->base_color.g = 0.5F;
    assert_draws(0, true, false);
    stage.worlds[CASTER].m[13] = 0.15F;
    assert_draws(1, false, false);
    stage.lights[1].position.y = 0.01F;
    assert_draws(1, false, false);
    stage.worlds[CASTER].m[12] = 0.5F;
    stage.worlds[CASTER].m[13] = 0;
    assert_draws(2, false, true);
    material->alpha_mode = DIO_ALPHA_MASK;
    assert_draws(1, false, true);
    material->base_color.a = 0;
    assert_draws(1, false, false);
    material->base_color.a = 1;
    assert_draws(1, false, true);
    stage.scene.surface_count = 1;
    assert_draws(1, false, false);
}

static void a_new_pose_redraws_its_map(void **state) {
    set_two_spots();
    dio_mesh_data data = quad_data();
    data.influences = 4;
    data.joints = (uint16_t[16]){0};
    data.weights = (float[16]){[0] = 1, [4] = 1, [8] = 1, [12] = 1};
    dio_mat4 joint = placed(0, 0, 0, 1);
    last_surface()->mesh = stage_mesh(&data);
    last_surface()->joints = &joint;
    last_surface()->joint_count = 1;
    assert_draws(2, true, false);
    assert_draws(0, true, false);
    joint.m[13] = 3;
    assert_draws(1, false, false);
}

static dio_frame encode(dio_target target) {
    dio_frame frame;
    assert_ok(dio_frame_begin(stage.gpu, &frame));
    assert_ok(dio_renderer_render(stage.renderer, frame, target, &stage.scene, NULL));
    return frame;
}

static void a_cancelled_frame_leaves_no_stale_map(void **state) {
    set_two_spots();
    assert_draws(2, true, false);
    stage.worlds[CASTER].m[12] = 0.5F;
    dio_frame_cancel(encode(stage.target));
    assert_draws(2, false, true);
}

static void a_still_in_between_leaves_no_stale_map(void **state) {
    set_two_spots();
    assert_draws(2, true, false);
    stage.scene.samples = 2;
    last_surface()->cast_shadows = false;
    render();
    stage.scene.samples = 1;
    last_surface()->cast_shadows = true;
    assert_draws(2, true, false);
}

static void open_frames_may_be_submitted_in_any_order(void **state) {
    set_two_spots();
    dio_frame first = encode(stage_target(DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_NONE, 1));
    last_surface()->cast_shadows = false;
    assert_ok(dio_frame_submit(encode(stage.target)));
    assert_ok(dio_frame_submit(first));
    assert_draws(0, false, false);
}

static void cascades_are_kept_while_the_camera_creeps(void **state) {
    set_wall();
    stage.worlds[0] = placed(0, 0, 0, 500);
    add_unseen_caster(placed(0, 0, 1, 0.25F));
    add_light(DIO_LIGHT_DIRECTIONAL, PI)->direction = (dio_vec3){0.4F, -0.3F, -1};
    stage.scene.shadow_distance = 24;
    stage.scene.temporal_antialiasing = true;
    render();
    uint32_t drawn = 0;
    for (int step = 1; step <= 10; step++) {
        stage.camera.origin.x = 0.0625 * step;
        render();
        drawn += stage.stats.drawn_shadow_map_count;
        assert_near(at(0.4F - 0.0625F * (float)step, -0.3F).r, 0, 0.01);
    }
    assert_true(drawn <= 2 * stage.stats.shadow_map_count);
}

// Lamps come and go and change their sizes, so tiles are kept, freed and packed again. Casters move, so
// parts of tiles are drawn again.
static void a_kept_atlas_gives_the_picture_of_a_fresh_one(void **state) {
    uint64_t seed = 5;
    set_wall();
    for (int i = 0; i < 6; i++)
        add_unseen_caster(placed(0.3F * (float)i - 0.75F, 0.4F * (float)(i % 3) - 0.4F, 0.2F, 0.08F));
    for (int i = 0; i < 24; i++) add_light(i % 2 ? DIO_LIGHT_POINT : DIO_LIGHT_SPOT, 0);
    for (int step = 0; step < (testing_in_full() ? 200 : 12); step++) {
        for (int i = 0; i < 4; i++) {
            dio_light *lamp = &stage.lights[random_bits(&seed) % 24];
            lamp->position =
                (dio_vec3){(float)(random_bits(&seed) % 17) / 8 - 1, (float)(random_bits(&seed) % 17) / 8 - 1, 0.6F};
            lamp->intensity = random_bits(&seed) % 4 ? 0.1F : 0;
            lamp->range = 0.7F * (float)(random_bits(&seed) % 4);
        }
        if (step % 2)
            stage.worlds[CASTER + random_bits(&seed) % 6].m[13] = (float)(random_bits(&seed) % 17) / 10 - 0.8F;
        stage.scene.id = 0;
        render();
        dio_rgba kept[STAGE_SIZE * STAGE_SIZE];
        memcpy(kept, stage.pixels, sizeof kept);
        stage.scene.id = 1;
        render();
        dio_renderer_destroy_frame(stage.renderer, 1);
        for (size_t i = 0; i < STAGE_SIZE * STAGE_SIZE; i++) assert_near(kept[i].r, stage.pixels[i].r, 0.003);
    }
}

static void levels_of_detail_redraw_a_cascade_only_after_a_long_way(void **state) {
    set_wall();
    add_matte(placed(0, 0, 1, 0.5F), (dio_rgb){1, 1, 1});
    dio_surface *ball = last_surface();
    assert_ok(dio_mesh_sphere(NULL, &ball->mesh));
    assert_ok(dio_mesh_simplify(ball->mesh, NULL));
    ball->cull_instances = true, ball->lod_error = 1;
    add_light(DIO_LIGHT_DIRECTIONAL, PI);
    use_perspective(40, DIO_DEPTH_REVERSED);
    for (int is_real_time = 0; is_real_time < 2; is_real_time++) {
        stage.scene.temporal_antialiasing = is_real_time;
        render();
        stage.camera.origin.z += 0.01;
        render();
        assert_int_equal(stage.stats.drawn_shadow_map_count, !is_real_time);
        stage.camera.origin.z -= 1;
        render();
        assert_int_equal(stage.stats.drawn_shadow_map_count, 1);
    }
    dio_mesh_destroy(ball->mesh);
}

STAGE_MAIN(STAGE_TEST(levels_of_detail_redraw_a_cascade_only_after_a_long_way),
           STAGE_TEST(hundreds_of_lamps_are_all_shadowed_in_any_order),
           STAGE_TEST(past_the_limit_the_faintest_lamps_are_left_out),
           STAGE_TEST(only_the_maps_that_a_change_touches_are_drawn), STAGE_TEST(a_new_pose_redraws_its_map),
           STAGE_TEST(a_cancelled_frame_leaves_no_stale_map), STAGE_TEST(a_still_in_between_leaves_no_stale_map),
           STAGE_TEST(open_frames_may_be_submitted_in_any_order), STAGE_TEST(cascades_are_kept_while_the_camera_creeps),
           STAGE_TEST(a_kept_atlas_gives_the_picture_of_a_fresh_one))
