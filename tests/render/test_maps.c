// Each map against the factor that it multiplies, and how maps are addressed and kept up to date.
#include "stage.h"

#include <string.h>

static float decoded(uint8_t byte) {
    float value = (float)byte / 255;
    return value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}

static dio_image plain_image(uint32_t side, const uint8_t rgba[4]) {
    uint8_t texels[32 * 32][4];
    for (size_t i = 0; i < (size_t)side * side; i++) memcpy(texels[i], rgba, 4);
    return stage_image(side, side, texels[0]);
}

static void switch_on_every_layer(dio_material *m) {
    m->metallic = m->specular = m->transmission = m->clearcoat = m->clearcoat_roughness = m->sheen_roughness = 0.8F;
    m->iridescence = m->anisotropy = m->diffuse_transmission = m->thickness = m->attenuation_distance = 0.8F;
    m->emissive = m->sheen_color = m->attenuation_color = (dio_rgb){0.1F, 0.2F, 0.3F};
    m->roughness = 0.7F;
}

static dio_rgb tinted(dio_rgb color, const uint8_t rgba[4]) {
    return (dio_rgb){color.r * decoded(rgba[0]), color.g * decoded(rgba[1]), color.b * decoded(rgba[2])};
}

// What glTF and its extensions say that maps of one colour amount to.
static void multiply_in(dio_material *m, const uint8_t rgba[4]) {
    float r = (float)rgba[0] / 255, g = (float)rgba[1] / 255, b = (float)rgba[2] / 255, a = (float)rgba[3] / 255;
    m->base_color = (dio_rgba){decoded(rgba[0]), decoded(rgba[1]), decoded(rgba[2]), 1};
    m->metallic *= b;
    m->roughness = 1 - (1 - m->roughness * g) * a;
    m->emissive = tinted(m->emissive, rgba);
    m->specular *= a;
    m->specular_color = tinted(m->specular_color, rgba);
    m->transmission *= r;
    m->thickness *= g;
    m->clearcoat *= r;
    m->clearcoat_roughness *= g;
    m->sheen_color = tinted(m->sheen_color, rgba);
    m->sheen_roughness *= a;
    m->iridescence *= r;
    m->iridescence_thickness_max = 100 + 300 * g;
    m->anisotropy *= b;
    m->anisotropy_rotation = atan2f(2 * g - 1, 2 * r - 1);
    m->diffuse_transmission *= a;
    m->diffuse_transmission_color = tinted(m->diffuse_transmission_color, rgba);
}

// Every map has a size of its own, so there are far more kinds than bindings.
static void a_material_with_every_map_equals_one_with_their_products(void **state) {
    static const uint8_t color[4] = {200, 150, 100, 180}, flat[4] = {128, 128, 255, 255};
    dio_material *mapped = add_matte(placed(-0.5F, 0, 0, 0.4F), (dio_rgb){1, 1, 1});
    dio_material *plain = add_matte(placed(0.5F, 0, 0, 0.4F), (dio_rgb){1, 1, 1});
    switch_on_every_layer(mapped);
    switch_on_every_layer(plain);
    multiply_in(plain, color);
    for (uint32_t slot = 0; slot <= DIO_MAP_GLOSSINESS; slot++) {
        bool is_normal = slot == DIO_MAP_NORMAL || slot == DIO_MAP_CLEARCOAT_NORMAL;
        mapped->maps[slot].image = plain_image(slot + 1, is_normal ? flat : color);
    }
    mapped->normal_scale = mapped->clearcoat_normal_scale = 0.01F;
    add_light(DIO_LIGHT_DIRECTIONAL, 3)->direction = (dio_vec3){0.4F, 0.2F, -1};
    add_light(DIO_LIGHT_DIRECTIONAL, 3)->direction = (dio_vec3){0.1F, 0.3F, 1};
    stage.scene.background = WHITE;
    render();
    dio_rgba expected = at(0.5F, 0);
    assert_true(expected.r > 0.1F);
    assert_color(at(-0.5F, 0), 0.004, expected.r, expected.g, expected.b, 1);
}

static void occlusion_dims_only_ambient_light(void **state) {
    dio_material *material = add_matte(placed(0, 0, 0, 1), (dio_rgb){0.01F, 0.01F, 0.01F});
    material->maps[DIO_MAP_OCCLUSION].image = plain_image(1, (uint8_t[]){51, 0, 0, 0});
    material->occlusion_strength = 0.5F;
    add_light(DIO_LIGHT_AMBIENT, 100);
    add_light(DIO_LIGHT_DIRECTIONAL, 100 * PI);
    render();
    assert_near(at(0, 0).r, 1 + (1 + 0.5 * (0.2 - 1)), 0.02);
}

static void a_bump_map_tilts_the_normal_by_its_slope(void **state) {
    uint8_t ramp[8][4] = {{0}};
    for (size_t i = 0; i < 8; i++) ramp[i][0] = (uint8_t)(i * 34);
    dio_material *material = add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 1, 1});
    material->maps[DIO_MAP_BUMP].image = stage_image(8, 1, ramp[0]);
    material->bump = 255.0F / 34; // a slope of 1
    stage.scene.view = DIO_VIEW_DEBUG_NORMALS;
    render();
    assert_color(at(0, 0), 0.01, (float)(0.5 - sqrt(0.125)), 0.5F, (float)(0.5 + sqrt(0.125)), 1);
}

static const uint8_t red_then_green[] = {255, 0, 0, 255, 0, 255, 0, 255};

static void each_map_has_its_own_set_transform_and_wrap(void **state) {
    dio_mesh_data data = quad_data();
    data.uv1 = (dio_vec2[]){{0, 0}, {0, 0}, {1, 0}, {1, 0}}; // u runs upward
    dio_map *map = &add_unlit(placed(0, 0, 0, 1), WHITE)->maps[DIO_MAP_BASE_COLOR];
    last_surface()->mesh = stage_mesh(&data);
    map->image = stage_image(2, 1, red_then_green);
    map->mag_filter = DIO_FILTER_NEAREST;
    map->uv_set = 1;
    render();
    assert_red(at(0.5F, -0.5F));
    assert_green(at(-0.5F, 0.5F));

    map->uv_set = 0;
    map->transform[0] = 2;
    map->transform[4] = -1; // u is now x
    const dio_wrap wraps[] = {DIO_WRAP_REPEAT, DIO_WRAP_CLAMP, DIO_WRAP_MIRROR};
    const float green_at[][2] = {{0, 1}, {0, 0}, {1, 0}};
    for (size_t i = 0; i < 3; i++) {
        map->wrap_u = wraps[i];
        render();
        assert_near(at(-0.75F, 0).g, green_at[i][0], 0.002);
        assert_near(at(-0.25F, 0).g, green_at[i][1], 0.002);
    }
}

// Stripes one texel wide are black and white in the first mip, and grey in the second. At 2^0.3 texels to a pixel,
// the nearest mip is the first.
static void the_nearest_mip_is_not_blended_with_the_next(void **state) {
    uint8_t stripes[32 * 32][4];
    for (size_t i = 0; i < 32 * 32; i++) memset(stripes[i], i % 2 ? 255 : 0, 4);
    dio_map *map = &add_unlit(placed(0, 0, 0, 1), WHITE)->maps[DIO_MAP_BASE_COLOR];
    map->image = stage_image(32, 32, stripes[0]);
    map->min_filter = DIO_FILTER_NEAREST;
    map->transform[0] = map->transform[3] = exp2f(0.3F);
    render();
    assert_near(fabs(at(0, 0).r - 0.5), 0.5 * (1 - 0.3), 0.06);
    map->mip_filter = DIO_MIP_FILTER_NEAREST;
    render();
    assert_near(fabs(at(0, 0).r - 0.5), 0.5, 0.002);
    map->mip_filter = 2;
    assert_fails(try_render(), DIO_RENDER_VALUE, "maps[0]");
}

static void vertex_colours_multiply_and_masks_cut_out(void **state) {
    dio_mesh_data data = quad_data();
    data.colors = (dio_rgba[]){{1, 0.5F, 0, 0}, {1, 0.5F, 0, 1}, {1, 0.5F, 0, 1}, {1, 0.5F, 0, 0}};
    dio_material *material = add_unlit(placed(0, 0, 1, 1), (dio_rgba){0.5F, 1, 1, 1});
    last_surface()->mesh = stage_mesh(&data);
    add_unlit(placed(0, 0, 0, 1), BLUE);
    render();
    assert_color(at(-0.9F, 0), 0.002, 0.5F, 0.5F, 0, 1); // opaque, whatever its alpha
    material->alpha_mode = DIO_ALPHA_MASK;
    material->alpha_cutoff = 0.75F;
    render();
    assert_blue(at(0.4F, 0));
    assert_color(at(0.6F, 0), 0.002, 0.5F, 0.5F, 0, 1);
}

static void a_borrowed_texture_is_copied_again_when_it_changes(void **state) {
    dio_target screen = stage_target(DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE, 1);
    add_unlit(placed(0, 0, 0, 1), WHITE)->maps[DIO_MAP_BASE_COLOR].texture = dio_target_color(screen, 0);
    const dio_rgba colors[] = {RED, GREEN, BLUE};
    for (size_t i = 0; i < 3; i++) {
        if (i == 2) assert_ok(dio_target_resize(screen, 5, 9));
        dio_frame frame;
        assert_ok(dio_frame_begin(stage.gpu, &frame));
        dio_frame_begin_clear_pass(frame, screen, colors[i]);
        dio_renderer_render(stage.renderer, frame, stage.target, &stage.scene, NULL);
        assert_ok(dio_frame_submit(frame));
        read_stage(stage.target);
        assert_color(at(0, 0), 0.002, colors[i].r, colors[i].g, colors[i].b, 1);
    }
    dio_target_destroy(screen);
    assert_fails(try_render(), DIO_HANDLE, "maps[0]");
}

// The array passes through six layers, which OpenGL could take for a cube.
static void maps_keep_their_pictures_as_their_array_grows(void **state) {
    for (int count = 1; count <= 8; count++) {
        dio_material *material = add_unlit(placed(-1.125F + 0.25F * (float)count, 0, 0, 0.1F), WHITE);
        material->maps[DIO_MAP_BASE_COLOR].image = plain_image(4, (uint8_t[]){(uint8_t)(count * 30), 0, 0, 255});
        render();
        assert_int_equal(stage.stats.gpu_draw_count, 1);
        for (int i = 0; i < count; i++)
            assert_near(at(stage.worlds[i].m[12], 0).r, decoded((uint8_t)(30 + i * 30)), 0.004);
    }
}

STAGE_MAIN(STAGE_TEST(a_material_with_every_map_equals_one_with_their_products),
           STAGE_TEST(occlusion_dims_only_ambient_light), STAGE_TEST(a_bump_map_tilts_the_normal_by_its_slope),
           STAGE_TEST(each_map_has_its_own_set_transform_and_wrap),
           STAGE_TEST(the_nearest_mip_is_not_blended_with_the_next),
           STAGE_TEST(vertex_colours_multiply_and_masks_cut_out),
           STAGE_TEST(a_borrowed_texture_is_copied_again_when_it_changes),
           STAGE_TEST(maps_keep_their_pictures_as_their_array_grows))
