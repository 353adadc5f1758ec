// Indirect light from probes, in a room from -1 to 1 whose walls are quads. The camera is inside, and looks along -Z.
#include "stage.h"

enum { BACK, FRONT, LEFT, RIGHT, FLOOR, CEILING, WALLS };
static const dio_rgb grey = {0.5F, 0.5F, 0.5F}, black = {0, 0, 0};

static dio_mat4 posed(dio_vec3 position, dio_vec3 euler, float scale) {
    dio_mat4 world;
    assert_ok(
        dio_compose_matrix(&(dio_transform){position, dio_quat_from_euler(euler), {scale, scale, scale}}, &world));
    return world;
}

static void set_room(dio_rgb color) {
    static const dio_vec3 places[WALLS] = {{0, 0, -1}, {0, 0, 1}, {-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}};
    static const dio_vec3 turns[WALLS] = {{0, 0, 0},       {0, PI, 0},      {0, PI / 2, 0},
                                          {0, -PI / 2, 0}, {-PI / 2, 0, 0}, {PI / 2, 0, 0}};
    for (int i = 0; i < WALLS; i++) add_matte(posed(places[i], turns[i], 1.001F), color);
    stage.scene.indirect_light = DIO_INDIRECT_PROBES;
    stage.camera.view = placed(0, 0, -0.9F, 1);
    assert_ok(dio_perspective_in_range(&(dio_lens){90, 0.05, 20}, 1, DIO_DEPTH_ZERO_TO_ONE, &stage.camera.projection));
}

static void render_frames(int count) {
    for (int i = 0; i < count; i++) render();
}

static void assert_all_near(float radiance, float tolerance) {
    for (size_t i = 0; i < STAGE_SIZE * STAGE_SIZE; i++) assert_near(stage.pixels[i].r, radiance, tolerance);
}

static void a_sealed_room_is_dark_from_its_first_frame(void **state) {
    set_room(grey);
    add_matte(placed(0, 0, -0.5F, 0.3F), grey)->alpha_mode = DIO_ALPHA_BLEND;
    add_light(DIO_LIGHT_AMBIENT, 1);
    for (int frame = 0; frame < 12; frame++) {
        stage.camera.origin.x = 0.04 * frame;
        render();
        assert_all_near(0, 1e-3F);
    }
}

// Walls that emit 0.1 and reflect a half have a radiance of 0.1 / (1 - 0.5). The probes add a little for gloss.
static void a_glowing_room_adds_up_at_any_size(void **state) {
    set_room(grey);
    for (int i = 0; i < WALLS; i++) stage.materials[i].emissive = (dio_rgb){0.1F, 0.1F, 0.1F};
    render_frames(8);
    assert_all_near(0.2F, 0.006F);

    for (int i = 0; i < WALLS; i++) {
        for (int j = 0; j < 15; j++) stage.worlds[i].m[j] *= 1e5F;
    }
    assert_ok(dio_perspective_in_range(&(dio_lens){90, 1e3, 1e6}, 1, DIO_DEPTH_ZERO_TO_ONE, &stage.camera.projection));
    stage.camera.is_cut = true;
    stage.scene.method = DIO_METHOD_DEFERRED;
    render();
    assert_all_near(0.2F, 0.006F);
}

static void the_open_sky_is_left_as_it_is(void **state) {
    add_matte(placed(0, 0, 0, 1.5F), grey);
    add_light(DIO_LIGHT_AMBIENT, 2);
    stage.scene.indirect_light = DIO_INDIRECT_PROBES;
    for (int frame = 0; frame < 10; frame++) {
        render();
        assert_all_near(1, 0.03F);
    }
}

// The form factor from the middle of a cube's face to the opposite one is 0.2395 (Howell's catalogue, B-3). The room is
// black but for a card there, so no other light reaches it.
static const float opposite_share = 0.2395F;

static void an_opening_and_a_glowing_wall_give_their_form_factor(void **state) {
    set_room(black);
    add_matte(placed(0, 0, -0.99F, 0.3F), grey);
    stage.surfaces[FRONT].visible = false;
    add_light(DIO_LIGHT_AMBIENT, 2);
    render_frames(30);
    assert_near(at(0, 0).r, opposite_share, 0.15 * opposite_share);

    stage.surfaces[FRONT].visible = true;
    stage.materials[FRONT].emissive = (dio_rgb){0, 2, 0};
    render_frames(30);
    assert_near(at(0, 0).r, 0, 0.15 * opposite_share);
    assert_near(at(0, 0).g, opposite_share, 0.15 * opposite_share);
}

// The camera is outside, under the sky, and sees the room's back wall through a narrow gap.
static void a_room_is_dark_when_seen_from_outside(void **state) {
    set_room(black);
    stage.materials[BACK].base_color = (dio_rgba){0.5F, 0.5F, 0.5F, 1};
    for (int i = 0; i < WALLS; i++) stage.materials[i].double_sided = true;
    stage.worlds[FRONT] = placed(-1.15F, 0, 1, 1);
    add_matte(placed(1.15F, 0, 1, 1), black)->double_sided = true;
    add_light(DIO_LIGHT_AMBIENT, 2);
    stage.camera.view = placed(0, 0, -1.6F, 1);
    render_frames(30);
    assert_true(at(0, 0).r > 0.02F && at(0, 0).r < 0.1F); // the gap's form factor is 0.041, and the open sky's 1
}

static void a_mirror_shows_what_is_in_view_and_what_is_behind(void **state) {
    set_room(black);
    stage.materials[FRONT].emissive = (dio_rgb){1, 0, 0};
    stage.materials[LEFT].emissive = (dio_rgb){0, 1, 0};
    for (int i = 0; i < 2; i++) {
        dio_material *mirror = &stage.materials[i ? FLOOR : BACK];
        mirror->base_color = WHITE;
        mirror->metallic = 1;
        mirror->roughness = 0;
    }
    // No probe has a blended card, so only the picture can show it. Its image in the floor is at y = -1.55.
    add_matte(placed(0, -0.45F, -0.9F, 0.25F), black);
    add_unlit(placed(0, -0.45F, -0.89F, 0.25F), BLUE)->alpha_mode = DIO_ALPHA_BLEND;
    render_frames(6);
    assert_color(at(0, 0.1F), 0.03, 1, 0, 0, 1);
    assert_color(at(-0.45F, 0.1F), 0.03, 0, 1, 0, 1);
    assert_color(at(0, -1.55F / 1.8F), 0.05, 0, 0, 1, 1);
}

static void a_lamp_out_of_view_lights_the_room_and_a_wall_stops_it(void **state) {
    if (!testing_in_full()) skip();
    set_room(grey);
    stage.scene.shadows = true;
    stage.scene.shadow_size = 512;
    dio_light *lamp = add_light(DIO_LIGHT_SPOT, 10);
    lamp->position = (dio_vec3){0, 0, 0.92F};
    lamp->direction = (dio_vec3){0, 0, 1};
    lamp->range = 0.5F;
    lamp->inner_cone = 0.99F;
    lamp->outer_cone = 1;
    stage.camera.view = placed(0, 0, -0.3F, 1);
    render_frames(20);
    assert_true(at(0, 0).r > 0.02F);
    lamp->position.z = 1.2F;
    lamp->direction.z = -1;
    render_frames(60);
    assert_all_near(0, 0.02F);
}

static void at_rest_no_probe_is_drawn_and_a_cancelled_frame_loses_none(void **state) {
    set_room(grey);
    for (int i = 0; i < WALLS; i++) stage.materials[i].emissive = (dio_rgb){0.1F, 0.1F, 0.1F};
    dio_frame frame;
    assert_ok(dio_frame_begin(stage.gpu, &frame));
    assert_ok(dio_renderer_render(stage.renderer, frame, stage.target, &stage.scene, &stage.stats));
    dio_frame_cancel(frame);
    uint64_t with_a_probe = stage.stats.gpu_draw_count;
    render();
    assert_all_near(0.2F, 0.006F);
    render_frames(60);
    assert_true(stage.stats.gpu_draw_count + 6 <= with_a_probe);
}

STAGE_MAIN(STAGE_TEST(a_sealed_room_is_dark_from_its_first_frame), STAGE_TEST(a_glowing_room_adds_up_at_any_size),
           STAGE_TEST(the_open_sky_is_left_as_it_is), STAGE_TEST(an_opening_and_a_glowing_wall_give_their_form_factor),
           STAGE_TEST(a_room_is_dark_when_seen_from_outside),
           STAGE_TEST(a_mirror_shows_what_is_in_view_and_what_is_behind),
           STAGE_TEST(a_lamp_out_of_view_lights_the_room_and_a_wall_stops_it),
           STAGE_TEST(at_rest_no_probe_is_drawn_and_a_cancelled_frame_loses_none))
