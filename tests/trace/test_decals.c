// Decals in the path tracer. tests/render/test_decals.c has the same scenes for the rasterisers.
#include "tracing.h"

#include <diorama/particles.h>

static int set_full_stage(void **state) {
    int status = set_traced_stage(state);
    if (!status) add_every_feature();
    return status;
}

static void a_map_is_projected_onto_what_is_in_the_cube(void **state) {
    static const uint8_t texels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 0, 0};
    add_unlit(turned_by_degrees(20, 2), WHITE);
    dio_map *map = &as_decal(add_unlit(placed(0, 0, 0, 1), WHITE))->maps[DIO_MAP_BASE_COLOR];
    map->image = stage_image(2, 2, texels);
    map->mag_filter = map->min_filter = DIO_FILTER_NEAREST;
    dio_mat4 *cube = &stage.worlds[stage.scene.surface_count - 1];
    trace(1);
    assert_red(at(-0.25F, 0.25F));
    assert_green(at(0.25F, 0.25F));
    assert_blue(at(-0.25F, -0.25F));
    assert_color(at(0.25F, -0.25F), 0.002, 1, 1, 1, 1); // a clear texel
    assert_color(at(0.6F, 0.25F), 0.002, 1, 1, 1, 1);
    cube->m[0] = -1;
    trace(1);
    assert_green(at(-0.25F, 0.25F));
    *cube = placed(0, 0, 1, 1);
    trace(1);
    assert_color(at(-0.25F, 0.25F), 0.002, 1, 1, 1, 1);
}

static void they_blend_in_order_and_can_be_refused(void **state) {
    add_unlit(placed(0, 0, 0, 0.8F), BLUE);
    as_decal(add_unlit(placed(0, 0, 0, 4), RED));
    as_decal(add_unlit(placed(0.5F, 0, 0, 1), WHITE))->blending = DIO_BLENDING_ADD;
    as_decal(add_unlit(placed(0.5F, 0.5F, 0, 0.4F), GREEN));
    as_decal(add_unlit(placed(-0.5F, -0.5F, 0, 0.4F), (dio_rgba){0, 0.5F, 0, 0.25F}))->blending =
        DIO_BLENDING_PREMULTIPLIED;
    as_decal(add_unlit(placed(0, -0.6F, 0, 0.3F), (dio_rgba){0, 1, 0, 0.25F}));
    add_unlit(placed(-0.5F, 0, 0.1F, 0.2F), WHITE);
    last_surface()->no_decals = true;
    trace(64);
    assert_red(at(-0.5F, 0.5F));
    assert_color(mean_near(0.5F, 0, 0.15F), 0.01, 2, 1, 1, 1);
    assert_green(at(0.5F, 0.5F));
    assert_color(mean_near(-0.5F, -0.5F, 0.1F), 0.01, 0.75F, 0.5F, 0, 1);
    assert_color(mean_near(-0.05F, -0.65F, 0.06F), 0.01, 0.75F, 0.25F, 0, 1);
    assert_color(at(-0.5F, 0), 0.002, 1, 1, 1, 1);
    assert_empty(at(0.9F, 0.9F));
}

static void one_fades_on_a_steep_face(void **state) {
    add_unlit(placed(0, 0, 0, 0.8F), BLUE);
    as_decal(add_unlit(turned_by_degrees(70, 4), RED));
    trace(16);
    float share = (cosf(70 * PI / 180) - cosf(80 * PI / 180)) / (0.5F - cosf(80 * PI / 180));
    assert_color(mean_near(0, 0, 0.5F), 0.005, share, 0, 1 - share, 1);
}

static void one_is_lit_by_its_own_normals_and_shadowed(void **state) {
    add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 1, 1});
    dio_material *decal = as_decal(add_matte(placed(0, 0, 0, 1.6F), (dio_rgb){0.5F, 0, 0}));
    decal->maps[DIO_MAP_NORMAL].image = stage_image(1, 1, (uint8_t[]){204, 153, 224, 255});
    add_matte(placed(1.5F, 1, 1, 0.2F), (dio_rgb){0, 0, 0})->double_sided = true;
    add_light(DIO_LIGHT_DIRECTIONAL, 1.5F * PI)->direction = (dio_vec3){-1, -0.5F, -1};
    tracing.max_bounces = 1;
    trace(4);
    float x = 0.6F, y = 0.2F, z = 224 / 127.5F - 1;
    assert_color(at(-0.5F, 0), 0.01, 0.5F * (x + 0.5F * y + z) / sqrtf(x * x + y * y + z * z), 0, 0, 1);
    assert_color(at(0.5F, 0.5F), 0.01, 0, 0, 0, 1);
    assert_color(at(-0.9F, 0), 0.01, 1, 1, 1, 1);
}

// A lamp that fills the view from a matte floor gives the floor its own radiance.
static void one_hides_a_lamp_and_gives_its_own_light(void **state) {
    add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 1, 1});
    dio_mat4 overhead = turned_by_degrees(180, 60);
    overhead.m[14] = 1;
    add_matte(overhead, (dio_rgb){0, 0, 0})->emissive = (dio_rgb){1, 0, 0};
    last_surface()->hidden_from_camera = true;
    overhead.m[0] = -200, overhead.m[5] = 200, overhead.m[10] = -1;
    dio_material *paint = as_decal(add_matte(overhead, (dio_rgb){0, 0, 0}));
    paint->emissive = (dio_rgb){0, 1, 0};
    paint->base_color.a = 0.75F;
    trace(32);
    assert_color(mean_near(0, 0, 0.8F), 0.02, 0.25F, 0.75F, 0, 1);
}

// The default tone map leaves unlit surfaces alone, and rolls a lit one off short of white.
static void a_glow_does_not_take_a_lit_surface_past_the_tone_map(void **state) {
    add_matte(placed(0, 0, 0, 0.8F), (dio_rgb){0, 0, 0})->emissive = (dio_rgb){0.7F, 0.7F, 0.7F};
    as_decal(add_unlit(placed(0, 0, 0, 1), (dio_rgba){0.3F, 0.3F, 0.3F, 1}))->blending = DIO_BLENDING_ADD;
    stage.target = stage_target(DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE, 1);
    stage.scene.tone_map = DIO_TONE_MAP_NEUTRAL;
    trace(16);
    dio_rgba rolled_off = mean_near(0, 0, 0.3F);
    add_unlit(placed(0.9F, 0.9F, 0, 0.05F), RED);
    stage.scene.tone_map = DIO_TONE_MAP_AUTO;
    trace(16);
    assert_near(mean_near(0, 0, 0.3F).r, rolled_off.r, 0.005);
}

static void one_runs_its_hook(void **state) {
    add_unlit(placed(0, 0, 0, 1), BLUE);
    as_decal(add_unlit(placed(0, 0, 0, 1.6F), WHITE));
    assert_ok(dio_hook_create(
        "import { Material } from \"diorama/pbr/material\"; import { SurfacePoint } from \"diorama/render/hook\";"
        "import { Instance } from \"instance\";"
        "export fn paint(given: Material, point: SurfacePoint, instance: Instance) -> Material {"
        "    if point.uv0.y > 0.5 { discard; }"
        "    var m = given; m.baseColor = vec4f(f32(point.uv0.x < 0.5), f32(point.uv0.x > 0.5), 0.0, 1.0); return m; }",
        NULL, "paint", &last_surface()->hook));
    trace(1);
    assert_red(at(-0.4F, 0.4F));
    assert_green(at(0.4F, 0.4F));
    assert_blue(at(0.4F, -0.4F));
    dio_hook_destroy(last_surface()->hook);
}

static void one_with_a_look_of_particles_is_rasterised_over_the_picture(void **state) {
    dio_particles look = dio_particles_defaults();
    look.billboard = DIO_FACING_FIXED;
    add_unlit(placed(0, 0, 0, 1), BLUE);
    as_decal(add_unlit(placed(0, 0, 0, 1.6F), RED));
    last_surface()->particles = &look;
    add_unlit(placed(-0.5F, 0, 0.1F, 0.2F), GREEN);
    last_surface()->no_decals = true;
    trace(1);
    assert_red(at(0.5F, 0));
    assert_green(at(-0.5F, 0));
    assert_blue(at(0.9F, 0));
}

#define DECAL_TEST(function) cmocka_unit_test_setup_teardown(function, set_full_stage, clear_traced_stage)
STAGE_MAIN(DECAL_TEST(a_map_is_projected_onto_what_is_in_the_cube), DECAL_TEST(they_blend_in_order_and_can_be_refused),
           DECAL_TEST(one_fades_on_a_steep_face), TRACE_TEST(one_runs_its_hook),
           DECAL_TEST(a_glow_does_not_take_a_lit_surface_past_the_tone_map),
           DECAL_TEST(one_is_lit_by_its_own_normals_and_shadowed), DECAL_TEST(one_hides_a_lamp_and_gives_its_own_light),
           DECAL_TEST(one_with_a_look_of_particles_is_rasterised_over_the_picture))
