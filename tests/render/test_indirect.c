// Indirect light by rays, as stills and as frames, against formulas and the path tracer.
#include "stage.h"

#include <diorama/mesh.h>

#include <stdlib.h>
#include <string.h>

enum { STILL, FRAMES, PIXELS = STAGE_SIZE * STAGE_SIZE, SETTLING_FRAMES = 30 };
static const dio_rgb white = {1, 1, 1}, black = {0, 0, 0}, grey = {0.6F, 0.6F, 0.6F};

static void use_rays(void) {
    if (!test_gpu_info()->has_compute) skip();
    stage.scene.indirect_light = DIO_INDIRECT_RAYS;
}

static void render_frames(int count) {
    stage.scene.method = DIO_METHOD_DEFERRED;
    stage.scene.occlusion_directions = 0;
    for (int i = 1; i < count; i++) assert_ok(try_render());
    render();
}

static void render_as(int mode) {
    if (mode == FRAMES) {
        render_frames(SETTLING_FRAMES);
        return;
    }
    stage.scene.method = DIO_METHOD_FORWARD;
    stage.scene.occlusion_directions = 256;
    render();
}

static float mean_red(void) {
    float sum = 0;
    for (size_t i = 0; i < PIXELS; i++) sum += stage.pixels[i].r;
    return sum / (float)PIXELS;
}

// Under another id, so that the frames' history is left alone.
static float traced_red(void) {
    dio_scene given = stage.scene;
    stage.scene.id += 1000;
    stage.scene.method = DIO_METHOD_TRACE;
    stage.scene.samples = 48;
    render();
    dio_renderer_destroy_frame(stage.renderer, stage.scene.id);
    stage.scene = given;
    return mean_red();
}

// A square of that half size, `reach` from `centre` against its normal, which is one of the axes.
static dio_mat4 facing(dio_vec3 centre, dio_vec3 normal, float reach, float size) {
    dio_vec3 u = {normal.z, normal.x, normal.y}, v = {fabsf(normal.y), fabsf(normal.z), fabsf(normal.x)};
    return (dio_mat4){{u.x * size, u.y * size, u.z * size, 0, v.x * size, v.y * size, v.z * size, 0, normal.x, normal.y,
                       normal.z, 0, centre.x - normal.x * reach, centre.y - normal.y * reach,
                       centre.z - normal.z * reach, 1}};
}

// Six single-sided squares, as exporters split a box by material. The first is the far one if they face inwards.
static dio_material *add_box(dio_vec3 centre, float size, bool faces_inwards, dio_rgb color) {
    static const dio_vec3 normals[] = {{0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}};
    dio_material *first = &stage.materials[stage.scene.surface_count];
    for (size_t i = 0; i < 6; i++) add_matte(facing(centre, normals[i], faces_inwards ? size : -size, size), color);
    return first;
}

// The camera stands at the origin of a room from -2 to 2.
static dio_material *enter_room(dio_rgb color) {
    stage.camera.view = placed(0, 0, 0, 1);
    use_perspective(70, DIO_DEPTH_REVERSED);
    return add_box((dio_vec3){0}, 2, true, color);
}

// The form factor from a point to a parallel rectangle with a corner straight above it (Howell's catalogue, B-3).
static double corner_form_factor(double a, double b) {
    double p = sqrt(1 + a * a), q = sqrt(1 + b * b);
    return (a / p * atan(b / p) + b / q * atan(a / q)) / (2 * PI);
}

// From the wall at z = 0 to a square from -1 to 1 at z = 1.6.
static double form_factor_at(float x, float y) {
    double covered = 0;
    for (int corner = 0; corner < 4; corner++) {
        covered += corner_form_factor((1 + (corner & 1 ? x : -x)) / 1.6, (1 + (corner & 2 ? y : -y)) / 1.6);
    }
    return covered;
}

// The square is behind the camera.
static dio_material *set_wall_and_square(dio_rgb color) {
    stage.camera.view = placed(0, 0, -1.5F, 1);
    add_matte(placed(0, 0, 0, 1.5F), color);
    return add_matte(facing((dio_vec3){0, 0, 1.6F}, (dio_vec3){0, 0, -1}, 0, 1), black);
}

static void a_square_hides_and_gives_light_by_its_form_factor(void **state) {
    use_rays();
    dio_material *square = set_wall_and_square(white);
    dio_light *sky = add_light(DIO_LIGHT_AMBIENT, 1);
    for (int turn = 0; turn < 4; turn++) {
        bool glows = turn >= 2;
        square->emissive = glows ? white : black;
        sky->intensity = glows ? 0 : 1;
        render_as(turn % 2);
        for (int step = 0; step < 4; step++) {
            float x = centre_of(0.3F * (float)step), y = centre_of(0);
            assert_near(at(x, y).r, glows ? form_factor_at(x, y) : 1 - form_factor_at(x, y), turn % 2 ? 0.06 : 0.04);
        }
    }
}

static void the_bounces_in_a_glowing_room_sum_as_a_geometric_series(void **state) {
    use_rays();
    dio_material *walls = enter_room((dio_rgb){0.85F, 0.5F, 0});
    for (size_t i = 0; i < 6; i++) walls[i].emissive = (dio_rgb){0.1F, 0.1F, 0.1F};
    for (int mode = STILL; mode <= FRAMES; mode++) {
        if (mode == FRAMES) render_frames(SETTLING_FRAMES);
        render_as(mode);
        assert_near(mean_red(), 0.1 / (1 - 0.85), 0.04);
        assert_near(at(0.9F, 0.9F).g, 0.1 / (1 - 0.5), 0.015);
        assert_near(at(0, 0).b, 0.1, 0.002);
    }
}

// A long lens sees little, and a change of exposure changes how light is stored.
static void the_cache_holds_for_any_lens_and_exposure(void **state) {
    use_rays();
    dio_material *walls = enter_room((dio_rgb){0.8F, 0.8F, 0.8F});
    for (size_t i = 0; i < 6; i++) walls[i].emissive = (dio_rgb){0.2F, 0.2F, 0.2F};
    use_perspective(2, DIO_DEPTH_REVERSED);
    render_as(STILL);
    assert_near(mean_red(), 1, 0.06);

    stage.target = stage_target(DIO_FORMAT_RGBA16_FLOAT, DIO_FORMAT_NONE, 1);
    stage.scene.exposure = 0.063F;
    render_frames(50);
    stage.scene.exposure = 0.062F;
    render_frames(5);
    assert_near(mean_red(), 0.062, 0.005);
}

// The room is an L. The camera sees through a sheet, and not through the wall round the corner, which is turned away
// too.
static void a_sheet_that_is_seen_through_opens_nothing_else(void **state) {
    use_rays();
    enter_room(grey);
    stage.camera.view = placed(-1, 0, -1.5F, 1);
    stage.worlds[1].m[12] += 2;
    add_matte(facing((dio_vec3){0, 0, 2}, (dio_vec3){1, 0, 0}, 0, 2), grey);
    add_matte(facing((dio_vec3){-2, 0, 0}, (dio_vec3){0, 0, -1}, 0, 2), grey);
    add_matte(facing((dio_vec3){0, 0, -1}, (dio_vec3){0, 0, -1}, 0, 1), grey);
    add_light(DIO_LIGHT_AMBIENT, 1);
    assert_near(traced_red(), 0, 1e-4);
    render_as(STILL);
    assert_near(mean_red(), 0, 1e-4);
}

static void a_room_is_sealed_from_inside_and_open_as_a_dollhouse(void **state) {
    use_rays();
    enter_room(grey);
    add_light(DIO_LIGHT_AMBIENT, 1);
    for (int mode = STILL; mode <= FRAMES; mode++) {
        render_as(mode);
        assert_near(mean_red(), 0, 1e-4);
    }
    assert_near(traced_red(), 0, 1e-4);

    // From outside, the near wall is open. It fills a fifth of the far one's hemisphere, before any bounce.
    stage.camera.view = placed(0, 0, -6, 1);
    use_perspective(20, DIO_DEPTH_REVERSED);
    float traced = traced_red();
    assert_true(traced > 0.6 * 0.2);
    render_as(STILL);
    assert_near(mean_red(), traced, 0.05 * traced);
}

// The far faces of a solid are turned away too, but the camera does not see them.
static void a_solid_of_separate_faces_keeps_its_shadow(void **state) {
    use_rays();
    add_matte(placed(0, 0, 0, 1.5F), white);
    dio_material *faces = add_box((dio_vec3){1.2F, 0, 0.6F}, 0.5F, false, black);
    add_light(DIO_LIGHT_AMBIENT, 1);
    stage.camera.view = placed(0.3F, 0, -5, 1);
    float traced = traced_red();
    render_as(STILL);
    float gathered = mean_red();
    for (size_t i = 0; i < 6; i++) faces[i].double_sided = true;
    assert_true(traced < 0.97F);
    assert_near(traced, traced_red(), 0.002);
    assert_near(gathered, traced, 0.005);
}

// A rough floor, seen at a slant, under a wide roof that leaves only the horizon open. All of it gets the same light.
static void a_rough_sheen_has_no_specks(void **state) {
    use_rays();
    const float c = 0.15F, s = sqrtf(1 - c * c);
    dio_material *floor = add_matte((dio_mat4){{20, 0, 0, 0, 0, 20 * c, -20 * s, 0, 0, s, c, 0, 0, 0, 0, 1}}, black);
    floor->specular = 1, floor->roughness = 0.85F;
    add_matte((dio_mat4){{900, 0, 0, 0, 0, 900 * c, -900 * s, 0, 0, s, c, 0, 0, 60 * s, 60 * c, 1}}, black)
        ->double_sided = true;
    add_light(DIO_LIGHT_AMBIENT, 1);
    stage.camera.view = placed(0, 0, -8, 1);
    assert_ok(dio_orthographic(&(dio_view_box){-1, 1, -1, 1, 1, 20}, &stage.camera.projection));
    stage.scene.occlusion_directions = 128;
    render();
    float mean = mean_red(), variance = 0;
    for (size_t i = 0; i < PIXELS; i++) variance += powf(stage.pixels[i].r - mean, 2) / (float)PIXELS;
    assert_near(sqrtf(variance), 0, 0.15 * mean);
    assert_near(mean, traced_red(), 0.1 * mean);
}

static void a_mirror_shows_what_is_behind_the_camera(void **state) {
    use_rays();
    dio_material *mirror = add_matte(placed(0, 0, 0, 1.5F), white);
    mirror->metallic = 1;
    mirror->roughness = 0;
    add_matte(facing((dio_vec3){-2, 0, 6}, (dio_vec3){0, 0, -1}, 0, 2), black)->emissive = (dio_rgb){1, 0, 0};
    add_matte(facing((dio_vec3){2, 0, 6}, (dio_vec3){0, 0, -1}, 0, 2), black)->emissive = (dio_rgb){0, 1, 0};
    for (int mode = STILL; mode <= FRAMES; mode++) {
        render_as(mode);
        assert_color(at(-0.2F, 0), 0.04, 1, 0, 0, 1);
        assert_color(at(0.2F, 0), 0.04, 0, 1, 0, 1);
    }
    mirror->roughness = 0.6F;
    float traced = traced_red();
    render_as(STILL);
    assert_near(mean_red(), traced, 0.1 * traced);
}

static void assert_follows_in_thirty_frames(void) {
    float before = mean_red();
    render_frames(30);
    float after = mean_red(), traced = traced_red();
    assert_true(fmaxf(before, traced) > 2 * fminf(before, traced));
    assert_near(after, traced, 0.15 * traced);
    render_frames(40);
}

// Each change makes the room about ten times as bright or as dark. The lamps shine away from all that the camera sees.
static void the_light_follows_a_lamp_and_a_door(void **state) {
    use_rays();
    enter_room(grey);
    for (int i = 0; i < 2; i++) {
        dio_light *lamp = add_light(DIO_LIGHT_SPOT, i ? 0.2F : 2);
        lamp->direction = (dio_vec3){0, 0, 1};
        lamp->outer_cone = 1.5F;
    }
    render_frames(60);
    stage.lights[0].position.z = 3; // out of the room
    assert_follows_in_thirty_frames();
    add_light(DIO_LIGHT_AMBIENT, 0.05F);
    render_frames(60);
    stage.worlds[1].m[12] += 4; // the wall behind the camera slides aside
    assert_follows_in_thirty_frames();
    stage.worlds[1].m[12] -= 4;
    assert_follows_in_thirty_frames();
}

// A faint surface is not in the prepass, and a solid one is.
static void blended_surfaces_get_the_light_of_the_room(void **state) {
    use_rays();
    dio_material *walls = enter_room(black);
    for (size_t i = 0; i < 6; i++) walls[i].emissive = (dio_rgb){i == 0 ? 0 : 1, 0, 0};
    dio_material *card = add_matte(placed(0, 0, -1, 0.5F), white);
    card->alpha_mode = DIO_ALPHA_BLEND;
    add_light(DIO_LIGHT_AMBIENT, 5);
    for (int turn = 0; turn < 4; turn++) {
        float alpha = card->base_color.a = turn < 2 ? 0.3F : 0.9F;
        render_as(turn % 2);
        assert_color(at(0, 0), 0.08 * alpha, alpha, 0, 0, 1);
    }
}

static void a_posed_mesh_blocks_light_where_its_pose_puts_it(void **state) {
    static const uint16_t joints[4][4] = {{0}};
    static const float weights[4][4] = {{1}, {1}, {1}, {1}};
    use_rays();
    set_wall_and_square(white);
    add_light(DIO_LIGHT_AMBIENT, 1);
    dio_mesh_data data = quad_data();
    data.influences = 4;
    data.joints = joints[0];
    data.weights = weights[0];
    dio_mat4 joint = placed(0, 0, 0, 1);
    last_surface()->mesh = stage_mesh(&data);
    last_surface()->joints = &joint;
    last_surface()->joint_count = 1;
    render_as(FRAMES);
    joint = placed(-1.5F, 0, 0, 1); // which is 1.5 along the world's x
    render_as(FRAMES);
    assert_near(at(0.9F, 0).r, 1 - form_factor_at(-0.6F, 0), 0.06);
    render_as(STILL);
    assert_near(at(-0.5F, 0).r, 1 - form_factor_at(-2, 0), 0.03);
}

static void stills_repeat_exactly_and_a_cut_forgets_the_light(void **state) {
    static dio_rgba first[PIXELS];
    use_rays();
    dio_material *walls = enter_room(grey);
    walls[1].emissive = white;
    render_as(STILL);
    memcpy(first, stage.pixels, sizeof first);
    render_as(FRAMES);
    render_as(STILL);
    assert_memory_equal(first, stage.pixels, sizeof first);

    render_as(FRAMES);
    assert_true(mean_red() > 0.1F);
    walls[1].emissive = (dio_rgb){0, 1, 0};
    stage.camera.is_cut = true;
    render_frames(1);
    assert_near(mean_red(), 0, 1e-6);
}

static void cancelled_frames_leave_no_light(void **state) {
    static dio_rgba undisturbed[PIXELS];
    use_rays();
    dio_material *walls = enter_room(grey);
    walls[1].emissive = white;
    render_frames(4);
    memcpy(undisturbed, stage.pixels, sizeof undisturbed);

    stage.scene.id = 1;
    render_frames(3);
    dio_frame frame = begin_frame();
    walls[1].emissive = (dio_rgb){0, 100, 0};
    assert_ok(dio_renderer_render(stage.renderer, frame, stage.target, &stage.scene, NULL));
    dio_frame_cancel(frame);
    walls[1].emissive = white;
    render_frames(1);
    dio_renderer_destroy_frame(stage.renderer, 1);
    assert_memory_equal(undisturbed, stage.pixels, sizeof undisturbed);
}

// The deferred method finds the velocity of surfaces at rest from their depth, and draws the others again.
static void a_prepass_from_the_gbuffer_has_the_same_velocity(void **state) {
    use_rays();
    dio_gbuffer gbuffer;
    dio_gbuffer_options options = dio_gbuffer_defaults();
    options.velocity = true;
    assert_ok(dio_gbuffer_create(stage.gpu, STAGE_SIZE, STAGE_SIZE, &options, &gbuffer));
    stage.scene.gbuffer = gbuffer;
    add_matte(placed(0, 0, 0, 2), grey);
    add_matte(placed(0.5F, 0, 1, 0.3F), white);
    render_frames(2);
    stage.camera.view.m[13] += 0.125F;
    stage.worlds[1].m[12] += 0.25F;
    render_frames(1);
    dio_texture texture;
    assert_ok(dio_gbuffer_get_texture(gbuffer, "velocity", &texture));
    const dio_rgba *velocity = read_layer(texture, 0, 0);
    const size_t row = (size_t)STAGE_SIZE * (STAGE_SIZE / 2 - 2);
    assert_near(velocity[row + 4].r, 0, 1e-4);
    assert_near(velocity[row + 4].g, -0.125 / 2, 1e-4);
    assert_near(velocity[row + 27].r, 0.25 / 2, 1e-4);
    assert_near(velocity[row + 27].g, -0.125 / 2, 1e-4);
    dio_gbuffer_destroy(gbuffer);
}

static void a_scene_that_is_too_big_for_rays_gets_probes(void **state) {
    enum { COUNT = 750000 }; // their records pass WebGPU's 128 MiB
    use_rays();
    enter_room(grey);
    add_light(DIO_LIGHT_AMBIENT, 1);
    render_frames(1);
    assert_int_equal(stage.stats.indirect_light, DIO_INDIRECT_RAYS);
    dio_mat4 *places = malloc(COUNT * sizeof *places);
    assert_non_null(places);
    for (size_t i = 0; i < COUNT; i++) places[i] = placed(0, 0, 1000, 1e-3F);
    add_matte(places[0], grey);
    last_surface()->transforms = places;
    last_surface()->transform_count = COUNT;
    render_frames(1);
    free(places);
    assert_int_equal(stage.stats.indirect_light, DIO_INDIRECT_PROBES);
    assert_near(mean_red(), 0, 0.01);
}

STAGE_MAIN(STAGE_TEST(the_cache_holds_for_any_lens_and_exposure),
           STAGE_TEST(a_sheet_that_is_seen_through_opens_nothing_else), STAGE_TEST(cancelled_frames_leave_no_light),
           STAGE_TEST(a_prepass_from_the_gbuffer_has_the_same_velocity),
           STAGE_TEST(a_scene_that_is_too_big_for_rays_gets_probes),
           STAGE_TEST(a_square_hides_and_gives_light_by_its_form_factor),
           STAGE_TEST(the_bounces_in_a_glowing_room_sum_as_a_geometric_series),
           STAGE_TEST(a_room_is_sealed_from_inside_and_open_as_a_dollhouse), STAGE_TEST(a_rough_sheen_has_no_specks),
           STAGE_TEST(a_solid_of_separate_faces_keeps_its_shadow), STAGE_TEST(a_mirror_shows_what_is_behind_the_camera),
           STAGE_TEST(the_light_follows_a_lamp_and_a_door), STAGE_TEST(blended_surfaces_get_the_light_of_the_room),
           STAGE_TEST(a_posed_mesh_blocks_light_where_its_pose_puts_it),
           STAGE_TEST(stills_repeat_exactly_and_a_cut_forgets_the_light))
