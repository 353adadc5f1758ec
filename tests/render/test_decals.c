// Decals, light maps, and casters that are not seen.
#include "stage.h"

static void assert_quarters(void) {
    render();
    assert_red(at(-0.25F, 0.25F));
    assert_green(at(0.25F, 0.25F));
    assert_blue(at(-0.25F, -0.25F));
    assert_color(at(0.25F, -0.25F), 0.002, 1, 1, 1, 1); // a clear texel
    assert_color(at(0.55F, 0.25F), 0.002, 1, 1, 1, 1);
}

static void a_decal_projects_its_map_onto_what_is_in_its_cube(void **state) {
    static const uint8_t texels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 0, 0};
    add_unlit(turned_by_degrees(20, 2), WHITE);
    dio_map *map = &as_decal(add_unlit(placed(0, 0, 0, 1), WHITE))->maps[DIO_MAP_BASE_COLOR];
    map->image = stage_image(2, 2, texels);
    map->mag_filter = map->min_filter = DIO_FILTER_NEAREST;
    assert_quarters();
    stage.worlds[1].m[10] = 40; // it holds the eye, and both of the view's planes cut it
    assert_quarters();
    stage.scene.msaa = true;
    assert_quarters();
    stage.scene.msaa = false;
    stage.scene.method = DIO_METHOD_DEFERRED;
    assert_quarters();
    stage.worlds[1].m[0] = -1;
    render();
    assert_green(at(-0.25F, 0.25F));
    stage.worlds[1] = placed(0, 0, 1, 1);
    render();
    assert_color(at(-0.25F, 0.25F), 0.002, 1, 1, 1, 1);
}

static void decals_cover_in_order_fade_on_steep_faces_and_can_be_refused(void **state) {
    add_unlit(placed(0, 0, 0, 0.8F), BLUE);
    as_decal(add_unlit(placed(0, 0, 0, 4), RED));
    as_decal(add_unlit(placed(0.5F, 0, 0, 1), WHITE))->blending = DIO_BLENDING_ADD;
    as_decal(add_unlit(placed(0.5F, 0.5F, 0, 0.4F), GREEN));
    add_unlit(placed(-0.5F, 0, 0.1F, 0.2F), WHITE);
    last_surface()->no_decals = true;
    add_unlit(placed(-0.5F, 0.5F, -0.1F, 0.2F), WHITE); // hidden, so it refuses nothing
    last_surface()->no_decals = true;
    render();
    assert_red(at(-0.5F, 0.5F));
    assert_color(at(0.5F, 0), 0.002, 2, 1, 1, 1);
    assert_green(at(0.5F, 0.5F));
    assert_color(at(-0.5F, 0), 0.002, 1, 1, 1, 1);
    assert_empty(at(0.9F, 0.9F));

    stage.scene.surface_count = 2;
    stage.worlds[1] = turned_by_degrees(70, 4);
    use_perspective(30, DIO_DEPTH_REVERSED);
    render();
    float share = (cosf(70 * PI / 180) - cosf(80 * PI / 180)) / (0.5F - cosf(80 * PI / 180));
    assert_color(at(0.1F, 0.1F), 0.003, share, 0, 1 - share, 1);
}

static void a_decal_is_lit_by_its_own_normals_and_shadowed(void **state) {
    add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 1, 1});
    dio_material *decal = as_decal(add_matte(placed(0, 0, 0, 1.6F), (dio_rgb){0.5F, 0, 0}));
    decal->maps[DIO_MAP_NORMAL].image = stage_image(1, 1, (uint8_t[]){204, 153, 224, 255});
    add_unlit(placed(1.5F, 1, 1, 0.2F), WHITE);
    add_light(DIO_LIGHT_DIRECTIONAL, 1.5F * PI)->direction = (dio_vec3){-1, -0.5F, -1};
    stage.scene.shadows = true;
    stage.scene.shadow_size = 256;
    render();
    float x = 0.6F, y = 0.2F, z = 224 / 127.5F - 1;
    assert_color(at(-0.5F, 0), 0.01, 0.5F * (x + 0.5F * y + z) / sqrtf(x * x + y * y + z * z), 0, 0, 1);
    assert_color(at(0.5F, 0.5F), 0.01, 0, 0, 0, 1);
    assert_color(at(-0.9F, 0), 0.01, 1, 1, 1, 1);
}

static void a_light_map_replaces_ambient_light_and_adds_to_lamps(void **state) {
    dio_material *material = add_matte(placed(0, 0, 0, 1), (dio_rgb){0.5F, 0.5F, 0.5F});
    material->maps[DIO_MAP_LIGHT].image = stage_image(1, 1, (uint8_t[]){255, 188, 0, 255});
    material->light_map_strength = 4;
    add_light(DIO_LIGHT_AMBIENT, 3);
    add_light(DIO_LIGHT_DIRECTIONAL, PI);
    float green = powf((188 / 255.0F + 0.055F) / 1.055F, 2.4F);
    for (int method = DIO_METHOD_FORWARD; method <= DIO_METHOD_DEFERRED; method++) {
        stage.scene.method = (dio_method)method;
        render();
        assert_color(at(0, 0), 0.01, 0.5F * (4 + 1), 0.5F * (4 * green + 1), 0.5F, 1);
    }
    if (!testing_in_full()) return;
    stage.scene.indirect_light = DIO_INDIRECT_RAYS;
    render();
    assert_color(at(0, 0), 0.01, 0.5F * (4 + 1), 0.5F * (4 * green + 1), 0.5F, 1);
    if (!test_gpu_info()->has_compute) return;
    stage.scene.method = DIO_METHOD_TRACE;
    stage.scene.samples = 256;
    render();
    assert_color(at(0, 0), 0.1, 2, 2, 2, 1);
}

static void an_unseen_surface_casts_its_shadow(void **state) {
    add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 1, 1});
    add_matte(placed(0.5F, 0, 1, 0.3F), (dio_rgb){0, 0, 0});
    last_surface()->hidden_from_camera = true;
    stage.worlds[1].m[10] *= -1; // a face that a camera would see through lets light through, but not this one
    add_matte(placed(0.5F, 0.6F, 1, 0.2F), (dio_rgb){0, 0, 0});
    last_surface()->hidden_from_camera = true;
    add_light(DIO_LIGHT_DIRECTIONAL, PI * sqrtf(2))->direction = (dio_vec3){-1, 0, -1};
    stage.scene.shadows = true;
    stage.scene.shadow_size = 256;
    bool traces = testing_in_full() && test_gpu_info()->has_compute;
    for (int method = DIO_METHOD_FORWARD; method <= (traces ? DIO_METHOD_TRACE : DIO_METHOD_FORWARD); method++) {
        stage.scene.method = (dio_method)method;
        render();
        assert_color(at(0.5F, 0.6F), 0.01, 1, 1, 1, 1);
        assert_color(at(-0.5F, 0.6F), 0.01, 0, 0, 0, 1);
        assert_color(at(-0.5F, 0), 0.01, 0, 0, 0, 1);
    }
}

STAGE_MAIN(STAGE_TEST(a_decal_projects_its_map_onto_what_is_in_its_cube),
           STAGE_TEST(decals_cover_in_order_fade_on_steep_faces_and_can_be_refused),
           STAGE_TEST(a_decal_is_lit_by_its_own_normals_and_shadowed),
           STAGE_TEST(a_light_map_replaces_ambient_light_and_adds_to_lamps),
           STAGE_TEST(an_unseen_surface_casts_its_shadow))
