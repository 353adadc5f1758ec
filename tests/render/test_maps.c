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

static uint64_t bytes_uploaded_to(dio_gpu gpu) {
    dio_gpu_counters counters = dio_gpu_counters_defaults();
    assert_ok(dio_gpu_get_counters(gpu, &counters));
    return counters.bytes_uploaded;
}

// What the stage's scene costs a new renderer in uploads, which include each map at the size that it is kept at.
static uint64_t upload_for_scene(dio_gpu gpu) {
    dio_renderer renderer;
    dio_target target;
    dio_frame frame;
    uint64_t before = bytes_uploaded_to(gpu);
    assert_ok(dio_renderer_create(gpu, NULL, &renderer));
    assert_ok(dio_target_create(gpu, 4, 4, NULL, &target));
    assert_ok(dio_frame_begin(gpu, &frame));
    dio_renderer_render(renderer, frame, target, &stage.scene, NULL);
    assert_ok(dio_frame_submit(frame));
    dio_target_destroy(target);
    dio_renderer_destroy(renderer);
    return bytes_uploaded_to(gpu) - before;
}

// Gives a new surface a map of each size. Returns the bytes that the maps then add to the uploads, over their own.
static double growth_of_maps(dio_gpu gpu, const uint32_t (*sizes)[2], size_t count) {
    static const uint8_t black[4096][4];
    dio_material *material = add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 1, 1});
    material->clearcoat = 1;
    static const dio_map_slot slots[] = {
        DIO_MAP_BASE_COLOR, DIO_MAP_METALLIC_ROUGHNESS, DIO_MAP_NORMAL,    DIO_MAP_OCCLUSION,          DIO_MAP_EMISSIVE,
        DIO_MAP_SPECULAR,   DIO_MAP_SPECULAR_COLOR,     DIO_MAP_CLEARCOAT, DIO_MAP_CLEARCOAT_ROUGHNESS};
    uint64_t without = upload_for_scene(gpu), own = 0;
    for (size_t i = 0; i < count; i++) {
        material->maps[slots[i]].image = stage_image(sizes[i][0], sizes[i][1], black[0]);
        own += (uint64_t)4 * sizes[i][0] * sizes[i][1];
    }
    return (double)(upload_for_scene(gpu) - without) / (double)own;
}

static const uint32_t crossed_sizes[9][2] = {{64, 64},  {1, 4096}, {4096, 1}, {1, 4095}, {4095, 1},
                                             {2, 2048}, {2048, 2}, {1, 4094}, {4094, 1}};

// Resampling a tall map and a wide one to a size that holds both would take a thousand times their memory.
static void long_thin_maps_take_memory_in_proportion(void **state) {
    double growth = growth_of_maps(stage.gpu, crossed_sizes, 9);
    double least = test_gpu_info()->max_texture_size < 4096 ? 0.5 : 1; // longer maps are shrunk
    assert_true(growth >= least && growth < 2);
}

static void maps_are_not_resampled_where_the_device_can_bind_them_all(void **state) {
    static const uint32_t sizes[9][2] = {{64, 64}, {64, 32}, {32, 64}, {32, 32}, {64, 16},
                                         {16, 64}, {32, 16}, {16, 32}, {16, 16}};
    dio_gpu gpu;
    dio_gpu_info info = dio_gpu_info_defaults();
    dio_gpu_options options = test_gpu_options();
    options.default_limits = false;
    if (test_gpu_info()->adapter.backend != DIO_BACKEND_VULKAN) skip();
    assert_ok(dio_gpu_create(&options, &gpu));
    assert_ok(dio_gpu_get_info(gpu, &info));
    assert_true(info.max_textures >= 14 + 9);
    assert_near(growth_of_maps(gpu, sizes, 9), 4.0 / 3, 0.002); // with their mips
    dio_gpu_destroy(gpu);
    stage.scene.surface_count = 0;
    assert_true(growth_of_maps(stage.gpu, sizes, 9) > 1.35); // it is held to 16 textures
}

// KHR_materials_volume says so. In pixel order, a second side would be a second layer of tinted glass.
static void a_volume_ignores_double_sided(void **state) {
    dio_mesh box;
    assert_ok(dio_mesh_box(NULL, &box));
    dio_material *glass = add_matte(placed(0, 0, 0, 1), (dio_rgb){0.5F, 0.5F, 0.5F});
    last_surface()->mesh = box;
    glass->transmission = glass->thickness = 1;
    glass->roughness = 0;
    glass->double_sided = true;
    stage.scene.background = WHITE;
    stage.scene.transparency = DIO_TRANSPARENCY_PIXEL;
    render();
    assert_near(at(0, 0).r, 0.5, 0.01);
    glass->thickness = 0; // two thin walls
    render();
    assert_near(at(0, 0).r, 0.25, 0.01);
    dio_mesh_destroy(box);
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
    for (size_t i = 0; i < (size_t)32 * 32; i++) memset(stripes[i], i % 2 ? 255 : 0, 4);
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

// A pass for each mip would cost the driver far more memory than these maps have.
static void small_maps_take_no_passes_of_their_own(void **state) {
    uint64_t passes[2];
    for (size_t round = 0; round < 2; round++) {
        for (size_t i = 0; i < 1 + 40 * round; i++) {
            add_unlit(placed(0, 0, 0, 1), WHITE)->maps[DIO_MAP_BASE_COLOR].image =
                plain_image(16, (uint8_t[]){255, 0, 0, 255});
        }
        uint64_t before = test_gpu_counters().passes;
        render();
        passes[round] = test_gpu_counters().passes - before;
    }
    assert_red(at(0, 0));
    assert_true(passes[1] <= passes[0]);
}

// The array passes through six layers, which OpenGL could take for a cube.
static void maps_keep_their_pictures_as_their_array_grows(void **state) {
    for (int count = 1; count <= 8; count++) {
        dio_material *material = add_unlit(placed(-1.125F + 0.25F * (float)count, 0, 0, 0.1F), WHITE);
        material->maps[DIO_MAP_BASE_COLOR].image = plain_image(4, (uint8_t[]){(uint8_t)(count * 30), 0, 0, 255});
        render();
        assert_true(took_draws(1));
        for (int i = 0; i < count; i++)
            assert_near(at(stage.worlds[i].m[12], 0).r, decoded((uint8_t)(30 + i * 30)), 0.004);
    }
}

static void count_missing_coordinates(dio_severity severity, const dio_error *error, void *count) {
    *(int *)count += severity == DIO_SEVERITY_WARNING && strstr(error->message, "no uv1") && strstr(error->path, "[1]");
}

static void a_map_with_no_coordinates_gives_one_warning(void **state) {
    dio_image image = stage_image(1, 1, (const uint8_t[]){255, 0, 0, 255});
    for (uint32_t set = 0; set < 2; set++) {
        dio_map *map = &add_unlit(placed(0, 0, 0, 1), WHITE)->maps[DIO_MAP_BASE_COLOR];
        map->image = image, map->uv_set = set;
    }
    int count = 0;
    dio_set_message_callback(count_missing_coordinates, &count);
    render();
    render();
    dio_set_message_callback(NULL, NULL);
    assert_int_equal(count, 1);
}

STAGE_MAIN(STAGE_TEST(a_map_with_no_coordinates_gives_one_warning),
           STAGE_TEST(a_material_with_every_map_equals_one_with_their_products),
           STAGE_TEST(long_thin_maps_take_memory_in_proportion),
           STAGE_TEST(maps_are_not_resampled_where_the_device_can_bind_them_all),
           STAGE_TEST(a_volume_ignores_double_sided), STAGE_TEST(occlusion_dims_only_ambient_light),
           STAGE_TEST(a_bump_map_tilts_the_normal_by_its_slope),
           STAGE_TEST(each_map_has_its_own_set_transform_and_wrap),
           STAGE_TEST(the_nearest_mip_is_not_blended_with_the_next),
           STAGE_TEST(vertex_colours_multiply_and_masks_cut_out),
           STAGE_TEST(a_borrowed_texture_is_copied_again_when_it_changes),
           STAGE_TEST(small_maps_take_no_passes_of_their_own),
           STAGE_TEST(maps_keep_their_pictures_as_their_array_grows))
