// Shadows and occlusion, on a white matte wall at z = 0.
#include "stage.h"

#include <string.h>

static const dio_rgb white = {1, 1, 1};

// The wall, and before it a square from -0.25 to 0.25 that faces away, so the camera sees only its shadow.
static dio_material *set_wall_and_caster(float height) {
    stage.scene.shadows = true;
    stage.scene.shadow_size = 256;
    add_matte(placed(0, 0, 0, 1.5F), white);
    return add_unseen_caster(placed(0, 0, height, 0.25F));
}

// Holds each pixel more than one from the analytic edge to be fully lit or fully dark, as a share of `open`.
static void assert_shadow_is(const dio_rgba *open, float left, float right, float bottom, float top) {
    const float pixel = 2.0F / STAGE_SIZE;
    int dark = 0;
    for (int i = 0; i < STAGE_SIZE * STAGE_SIZE; i++) {
        int column = i % STAGE_SIZE, row = i / STAGE_SIZE;
        float x = ((float)column + 0.5F) * pixel - 1, y = 1 - ((float)row + 0.5F) * pixel;
        float inside = fminf(fminf(x - left, right - x), fminf(y - bottom, top - y));
        if (fabsf(inside) > pixel) assert_near(stage.pixels[i].r, inside > 0 ? 0 : open[i].r, 0.003 * open[i].r);
        dark += inside > pixel && open[i].r > 0;
    }
    assert_true(dark > 10);
}

static const dio_rgba *render_with_and_without_shadows(void) {
    static dio_rgba open[STAGE_SIZE * STAGE_SIZE];
    stage.lights[0].cast_shadows = false;
    render();
    memcpy(open, stage.pixels, sizeof open);
    stage.lights[0].cast_shadows = true;
    render();
    return open;
}

static void each_kind_of_light_puts_the_edge_in_its_place(void **state) {
    set_wall_and_caster(1);
    dio_light *light = add_light(DIO_LIGHT_DIRECTIONAL, PI);
    light->direction = (dio_vec3){0.4F, -0.3F, -1};
    assert_shadow_is(render_with_and_without_shadows(), 0.15F, 0.65F, -0.55F, -0.05F);

    light->type = DIO_LIGHT_SPOT;
    light->position = (dio_vec3){-0.2F, 0, 2};
    light->direction = (dio_vec3){0, 0, -1};
    assert_shadow_is(render_with_and_without_shadows(), -0.3F, 0.7F, -0.5F, 0.5F);
    assert_int_equal(stage.stats.shadow_map_count, 1);

    light->type = DIO_LIGHT_POINT; // so near that the shadow crosses faces of the cube
    light->position = (dio_vec3){-0.2F, 0, 0.5F};
    stage.worlds[1].m[14] = 0.25F;
    stage.scene.shadow_size = 1024;
    assert_shadow_is(render_with_and_without_shadows(), -0.3F, 0.7F, -0.5F, 0.5F);
    assert_int_equal(stage.stats.shadow_map_count, 6);
}

static void a_grazing_light_leaves_no_acne_and_no_gap(void **state) {
    set_wall_and_caster(0.1F);
    add_light(DIO_LIGHT_DIRECTIONAL, 20)->direction = (dio_vec3){5, 0, -1};
    stage.scene.shadow_size = dio_scene_defaults().shadow_size;
    assert_shadow_is(render_with_and_without_shadows(), 0.25F, 0.75F, -0.25F, 0.25F);
}

// A wall that goes on above a thin ceiling, which is seen edge on.
static void a_grazing_light_does_not_leak_under_a_ceiling(void **state) {
    stage.scene.shadows = true;
    stage.scene.shadow_size = 256;
    add_matte(placed(0, 0, 0, 1.5F), white);
    add_matte((dio_mat4){{1.5F, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0.5F, 0.9F, 1}}, white)->double_sided = true;
    dio_light *light = add_light(DIO_LIGHT_DIRECTIONAL, PI);
    for (int i = 0; i < 4; i++) {
        float cosine = 0.5F / (float)(1 << i);
        light->direction = (dio_vec3){0, -sqrtf(1 - cosine * cosine), -cosine};
        render();
        for (int row = 0; row < 6; row++) {
            assert_near(at(0, 0.4F - 0.0625F * (float)row).r, 0, 0.02 * cosine);
            assert_near(at(0, 0.6F + 0.0625F * (float)row).r, cosine, 0.02 * cosine);
        }
    }
}

static void cascades_serve_a_vast_scene_and_do_not_crawl(void **state) {
    set_wall_and_caster(1);
    stage.worlds[0] = placed(0, 0, 0, 5000);
    add_light(DIO_LIGHT_DIRECTIONAL, PI)->direction = (dio_vec3){0.4F, -0.3F, -1};
    stage.scene.shadow_distance = 24;
    stage.scene.shadow_size = 512;
    assert_shadow_is(render_with_and_without_shadows(), 0.15F, 0.65F, -0.55F, -0.05F);

    stage.scene.shadow_size = 64; // so coarse that any shift of the texels would show
    render();
    dio_rgba before[STAGE_SIZE * STAGE_SIZE];
    memcpy(before, stage.pixels, sizeof before);
    stage.camera.origin.x = 2.0 / STAGE_SIZE;
    render();
    for (size_t i = 0; i < STAGE_SIZE * STAGE_SIZE; i++) {
        if (i % STAGE_SIZE) assert_near(stage.pixels[i - 1].r, before[i].r, 0.01);
    }
}

static void flags_masks_instances_and_skins_decide_what_is_shadowed(void **state) {
    dio_material *caster = set_wall_and_caster(1);
    add_light(DIO_LIGHT_DIRECTIONAL, PI);
    last_surface()->cast_shadows = false;
    render();
    assert_near(at(0, 0).r, 1, 0.003);
    last_surface()->cast_shadows = true;
    stage.surfaces[0].receive_shadows = false;
    render();
    assert_near(at(0, 0).r, 1, 0.003);
    stage.surfaces[0].receive_shadows = true;

    dio_mesh_data data = quad_data();
    data.colors = (dio_rgba[]){{1, 1, 1, 0}, {1, 1, 1, 1}, {1, 1, 1, 1}, {1, 1, 1, 0}};
    data.influences = 4;
    data.joints = (uint16_t[16]){0};
    data.weights = (float[16]){[0] = 1, [4] = 1, [8] = 1, [12] = 1};
    dio_mat4 joint = placed(2, 0, 0, 1), worlds[] = {stage.worlds[1], stage.worlds[1]};
    worlds[1].m[13] = 0.6F;
    caster->alpha_mode = DIO_ALPHA_MASK;
    last_surface()->mesh = stage_mesh(&data);
    last_surface()->joints = &joint;
    last_surface()->joint_count = 1;
    last_surface()->transforms = worlds;
    last_surface()->transform_count = 2;
    render();
    assert_near(at(0.62F, 0).r + at(0.62F, 0.6F).r, 0, 0.003);
    assert_near(at(0.38F, 0).r + at(0, 0).r, 2, 0.006);
}

static void a_ground_shows_only_the_share_of_light_that_it_loses(void **state) {
    set_wall_and_caster(1);
    stage.surfaces[0].shadows_only = true;
    add_light(DIO_LIGHT_DIRECTIONAL, 3 * PI);
    add_light(DIO_LIGHT_AMBIENT, 1);
    render();
    assert_color(at(0, 0), 0.003, 0, 0, 0, 0.75F);
    assert_empty(at(0.7F, 0));
}

// A valley along y whose walls meet at a right angle: beside the crease, each hides half of the other's sky.
static void add_valley(dio_rgb color) {
    for (int side = -1; side <= 1; side += 2) {
        dio_mat4 world;
        float s = (float)side;
        dio_transform wall = {{s, 0, 1}, dio_quat_from_euler((dio_vec3){0, -s * PI / 4, 0}), {sqrtf(2), 3, 1}};
        assert_ok(dio_compose_matrix(&wall, &world));
        add_matte(world, color);
    }
}

static void estimated_occlusion_darkens_a_crease_and_not_a_plane(void **state) {
    add_valley((dio_rgb){0.01F, 0.01F, 0.01F});
    add_light(DIO_LIGHT_AMBIENT, 100);
    stage.scene.ambient_occlusion = true;
    stage.scene.occlusion_radius = 0.7F;
    render();
    assert_true(at(0, 0).r > 0.5F && at(0, 0).r < 0.8F);
    assert_near(at(0.8F, 0).r, 1, 0.01);
    stage.scene.surface_count = 1;
    render();
    assert_near(at(-0.05F, 0).r, 1, 0.01);
}

static void occlusion_takes_no_light_from_a_white_furnace(void **state) {
    add_valley(white);
    add_light(DIO_LIGHT_AMBIENT, 1);
    stage.scene.ambient_occlusion = true;
    render();
    assert_near(at(0, 0).r, 1, 0.01);
}

static float light_in_shadow_at(float distance) {
    stage.camera.view = placed(0, 0, -distance, 1);
    render();
    return at(0.4F, -0.3F).r;
}

static void shadows_fade_out_towards_their_distance(void **state) {
    set_wall_and_caster(1);
    add_light(DIO_LIGHT_DIRECTIONAL, PI * sqrtf(1.25F))->direction = (dio_vec3){0.4F, -0.3F, -1};
    stage.scene.shadow_distance = 8;
    assert_near(light_in_shadow_at(6.3F), 0, 0.003);
    assert_near(light_in_shadow_at(7.2F), 0.5, 0.05);
    assert_near(light_in_shadow_at(7.99F), 1, 0.02);
    assert_near(light_in_shadow_at(8.1F), 1, 0.003);
}

// From outside, the camera sees the inside of the far wall, as if the near ones were not there.
static void an_inside_out_box_is_not_in_its_own_shadow(void **state) {
    static const dio_vec3 corners[] = {{-1, -1, -1}, {1, -1, -1}, {1, 1, -1}, {-1, 1, -1},
                                       {-1, -1, 1},  {1, -1, 1},  {1, 1, 1},  {-1, 1, 1}};
    static const uint32_t inwards[] = {0, 1, 2, 0, 2, 3, 4, 6, 5, 4, 7, 6, 0, 4, 5, 0, 5, 1,
                                       3, 2, 6, 3, 6, 7, 0, 3, 7, 0, 7, 4, 1, 5, 6, 1, 6, 2};
    dio_mesh_data box = dio_mesh_data_defaults();
    box.vertex_count = 8;
    box.positions = corners;
    box.index_count = 36;
    box.indices = inwards;
    add_matte(placed(0, 0, 0, 0.8F), white);
    last_surface()->mesh = stage_mesh(&box);
    add_light(DIO_LIGHT_DIRECTIONAL, PI);
    stage.scene.shadows = true;
    stage.scene.shadow_size = 256;
    render();
    assert_near(at(0, 0).r, 1, 0.01);
    assert_near(at(0.5F, -0.4F).r, 1, 0.01);

    stage.camera.view = placed(0, 0, -0.5F, 1); // inside, where it is a room with no window
    use_perspective(40, DIO_DEPTH_ZERO_TO_ONE);
    render();
    assert_color(at(0, 0), 0.003, 0, 0, 0, 1);
}

// Instances of one square: a wall that the camera sees through, and the two sides of a thin slab.
static void a_flat_wall_that_is_seen_through_lets_light_in(void **state) {
    set_wall_and_caster(1)->emissive.b = 0;
    dio_mat4 worlds[] = {stage.worlds[1], stage.worlds[1], placed(0, 0.6F, 1.01F, 0.25F)};
    worlds[1].m[13] = 0.6F;
    last_surface()->transforms = worlds;
    last_surface()->transform_count = 3;
    add_light(DIO_LIGHT_DIRECTIONAL, PI * sqrtf(1.36F))->direction = (dio_vec3){0.6F, 0, -1};
    render();
    assert_near(at(0.6F, 0).r, 1, 0.003);
    assert_near(at(0.6F, 0.6F).r, 0, 0.003);

    stage.camera.view = placed(0, 0, -0.5F, 1); // between the two, where it is a room
    assert_ok(dio_orthographic(&(dio_view_box){-1, 1, -1, 1, 0.1, 9}, &stage.camera.projection));
    render();
    assert_near(at(0.6F, 0).r, 0, 0.003);
}

// A face of a solid, near its edge. The light is `behind` it by that slope, but its normals lean towards the light.
static float face_lit_from_behind(float behind, uint32_t shadow_size) {
    static const dio_vec3 leaning[] = {{0.6F, 0, 0.8F}, {0.6F, 0, 0.8F}, {0.6F, 0, 0.8F}, {0.6F, 0, 0.8F}};
    dio_mesh_data data = quad_data();
    data.normals = leaning;
    stage.scene.shadows = true;
    stage.scene.shadow_size = shadow_size;
    add_matte(placed(0, 0, 0, 0.5F), white);
    last_surface()->mesh = stage_mesh(&data);
    add_unseen_caster((dio_mat4){{0, 0, 0.5F, 0, 0, 0.5F, 0, 0, -0.5F, 0, 0, 0, 0.5F, 0, -0.5F, 1}});
    add_light(DIO_LIGHT_DIRECTIONAL, PI)->direction = (dio_vec3){-1, 0, behind};
    render();
    return at(0.3F, 0).r;
}

static void a_face_at_the_terminator_is_not_shadowed_by_its_own_solid(void **state) {
    assert_near(face_lit_from_behind(0.002F, 256), 0.6, 0.01);
}

// The map is coarse, so that a point lifted off the face would clear the solid's edge.
static void a_face_well_past_the_terminator_is_in_shadow(void **state) {
    assert_near(face_lit_from_behind(0.25F, 64), 0, 0.01);
}

STAGE_MAIN(STAGE_TEST(a_face_well_past_the_terminator_is_in_shadow),
           STAGE_TEST(a_face_at_the_terminator_is_not_shadowed_by_its_own_solid),
           STAGE_TEST(a_flat_wall_that_is_seen_through_lets_light_in),
           STAGE_TEST(shadows_fade_out_towards_their_distance), STAGE_TEST(an_inside_out_box_is_not_in_its_own_shadow),
           STAGE_TEST(each_kind_of_light_puts_the_edge_in_its_place),
           STAGE_TEST(a_grazing_light_does_not_leak_under_a_ceiling),
           STAGE_TEST(a_grazing_light_leaves_no_acne_and_no_gap),
           STAGE_TEST(cascades_serve_a_vast_scene_and_do_not_crawl),
           STAGE_TEST(flags_masks_instances_and_skins_decide_what_is_shadowed),
           STAGE_TEST(a_ground_shows_only_the_share_of_light_that_it_loses),
           STAGE_TEST(estimated_occlusion_darkens_a_crease_and_not_a_plane),
           STAGE_TEST(occlusion_takes_no_light_from_a_white_furnace))
