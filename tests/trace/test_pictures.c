// What the camera sees: maps, alpha, poses, the lens, and the contract of the output.
#include "tracing.h"

#include <string.h>

static void check_against_forward(double tolerance) {
    static dio_rgba traced[STAGE_PIXELS];
    trace(1);
    assert_true(mean_of_all().a > 0.05);
    memcpy(traced, stage.pixels, sizeof traced);
    stage.scene.method = DIO_METHOD_FORWARD;
    render();
    stage.scene.method = DIO_METHOD_TRACE;
    for (size_t i = 0; i < STAGE_PIXELS; i++) {
        dio_rgba drawn = stage.pixels[i];
        assert_color(traced[i], tolerance * (1 + drawn.r), drawn.r, drawn.g, drawn.b, drawn.a);
    }
}

static dio_image noise_image(uint32_t width, uint32_t height, uint8_t least, uint64_t seed) {
    static uint8_t bytes[4 * 128 * 128];
    for (size_t i = 0; i < (size_t)4 * width * height; i++) bytes[i] = (uint8_t)random_between(&seed, least, 255);
    return stage_image(width, height, bytes);
}

// ---- Maps ----

static void every_map_acts_as_in_the_forward_renderer(void **state) {
    dio_material *m = add_matte(placed(0, 0, 0, 1), (dio_rgb){0.9F, 0.8F, 0.7F});
    m->specular = m->roughness = m->metallic = m->clearcoat = m->clearcoat_roughness = m->sheen_roughness = 0.8F;
    m->iridescence = m->anisotropy = m->diffuse_transmission = m->sheen_color.g = 0.5F;
    m->normal_scale = m->clearcoat_normal_scale = m->bump = 0.4F;
    for (uint32_t slot = 0; slot <= DIO_MAP_GLOSSINESS; slot++) {
        dio_map *map = &m->maps[slot];
        // Normals stay clear of the light's horizon, where a rounding in the filter decides whether a pixel is lit.
        map->image = noise_image(4, 4, slot == DIO_MAP_NORMAL ? 180 : 140, slot + 1);
        map->transform[0] = 1.2F;
        map->transform[5] = 0.05F * (float)slot;
        map->wrap_u = (dio_wrap)(slot % 3);
        map->wrap_v = (dio_wrap)(slot / 3 % 3);
    }
    add_every_feature();
    add_light(DIO_LIGHT_DIRECTIONAL, 3)->direction = (dio_vec3){0.3F, 0.2F, -1};
    tracing.max_bounces = 1;
    check_against_forward(0.01);
    m->emissive.b = 1;
    stage.scene.light_count = tracing.max_bounces = 0;
    check_against_forward(0.01);
}

// Each shape of picture is an array of its own in the store, so these are far more than there are bindings.
static void any_number_of_maps_fit_the_default_limits(void **state) {
    enum { COUNT = 64 };
    static uint8_t bytes[128 * 128][4];
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t row = i / 8, column = i % 8, width = 1U << column, height = 1U << row;
        for (uint32_t j = 0; j < width * height; j++) { // the blue of the first texel is unlike the others'
            memcpy(bytes[j], (const uint8_t[]){i & 1 ? 255 : 0, i & 8 ? 255 : 0, j ? 0 : 255, (uint8_t)(4 * i)}, 4);
        }
        dio_material *material =
            add_unlit(placed((float)column / 4 - 0.875F, (float)row / 4 - 0.875F, 0, 0.125F), WHITE);
        dio_map *map = &material->maps[DIO_MAP_BASE_COLOR];
        map->image = stage_image(width, height, bytes[0]);
        map->transform[0] = map->transform[3] = 0; // all at the corner, where four texels meet by wrapping
    }
    trace(1);
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t row = i / 8, column = i % 8;
        float first = (column ? 0.5F : 1) * (row ? 0.5F : 1);
        assert_color(at((float)column / 4 - 0.875F, (float)row / 4 - 0.875F), 0.01, (float)(i & 1), (float)(row & 1),
                     first, 1);
    }
}

// ---- Alpha ----

static void blended_and_masked_surfaces_cover_their_share(void **state) {
    add_unlit(placed(0, 0, 0, 1), (dio_rgba){1, 0, 0, 0.5F});
    dio_material *front = add_unlit(placed(0, 0, 1, 1), (dio_rgba){0, 1, 0, 0.25F});
    add_every_feature();
    trace(32);
    assert_color(mean_of_all(), 0.005, 0.375F, 0.25F, 0, 0.625F);
    front->alpha_mode = DIO_ALPHA_MASK;
    trace(32);
    assert_color(mean_of_all(), 0.005, 0.5F, 0, 0, 0.5F);
    front->alpha_cutoff = 0.2F;
    trace(1);
    assert_green(mean_of_all());
}

static float grey_sky(dio_vec3 direction) {
    return 0.5F;
}

static void glass_shows_the_page_or_the_environment(void **state) {
    dio_material *pane = add_matte(placed(0, 0, 0, 1), (dio_rgb){0.75F, 0.75F, 0.75F});
    pane->transmission = 1;
    pane->roughness = 0;
    add_every_feature();
    light_with_sky(grey_sky);
    trace(8);
    assert_color(mean_of_all(), 0.005, 0, 0, 0, 0.25F);
    stage.scene.background = BLUE;
    trace(8);
    assert_color(mean_of_all(), 0.005, 0, 0, 0.75F, 1);
    stage.scene.background = (dio_rgba){0};
    stage.scene.glass_shows_environment = true;
    trace(8);
    assert_color(mean_of_all(), 0.005, 0.375F, 0.375F, 0.375F, 1);
}

static void a_ground_shows_the_share_of_light_that_it_loses(void **state) {
    add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 1, 1});
    last_surface()->shadows_only = true;
    add_matte(placed(0, 0, 6, 0.5F), (dio_rgb){1, 1, 1}); // behind the camera
    add_light(DIO_LIGHT_DIRECTIONAL, 3 * PI);
    add_light(DIO_LIGHT_AMBIENT, 1);
    trace(16);
    const float hidden = 1 / (36 * PI) / 4; // of the ambient light, by the form factor
    assert_color(mean_near(0, 0, 0.4F), 0.003, 0, 0, 0, 0.75F + hidden);
    assert_color(mean_near(0.8F, 0, 0.2F), 0.003, 0, 0, 0, hidden);

    stage.scene.light_count = 0; // a wall that hides half of the sky
    light_with_sky(grey_sky);
    stage.worlds[1] = (dio_mat4){{0, 0, 1e4F, 0, 0, 1e4F, 0, 0, -1, 0, 0, 0, 2, 0, 0, 1}};
    stage.materials[0].base_color.a = 0.5F;
    trace(16);
    assert_color(mean_of_all(), 0.005, 0, 0, 0, 0.25F);
}

// ---- Geometry ----

static void skinned_and_morphed_meshes_are_posed_as_in_the_forward_renderer(void **state) {
    static const uint16_t joints[16] = {0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
    static const float weights[16] = {0.7F, 0.3F, 0, 0, 0.7F, 0.3F, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
    static const dio_vec3 shifts[] = {{0, 0, 0}, {0.31F, 0, 0}, {0.53F, 0.2F, 0}, {0, 0, 0}};
    static const dio_vec3 turns[] = {{0.5F, 0, 0}, {0.5F, 0, 0}, {0.5F, 0, 0}, {0.5F, 0, 0}};
    dio_mesh_data data = quad_data();
    data.influences = 4;
    data.joints = joints;
    data.weights = weights;
    data.morph_targets = &(dio_morph_target){.positions = shifts, .normals = turns};
    data.morph_target_count = 1;
    const dio_mat4 places[] = {placed(-0.503F, 0, 0, 0.303F), placed(0.411F, 0, 0, 0.303F)};
    dio_mat4 palettes[] = {placed(0, -0.5F, 0, 1), placed(0.2F, 0.7F, 0, 1), placed(0, 0, 0, 1), placed(0, 1, 0, 0.6F)};
    float morphs[] = {1, 0.4F};
    add_matte(places[0], (dio_rgb){1, 0.5F, 0.2F});
    dio_surface *surface = last_surface();
    surface->mesh = stage_mesh(&data);
    surface->transforms = places;
    surface->transform_count = surface->joint_count = 2;
    surface->joints = palettes;
    surface->morph_weights = morphs;
    surface->morph_weight_count = 1;
    add_light(DIO_LIGHT_DIRECTIONAL, 3)->direction = (dio_vec3){-0.5F, 0, -1};
    tracing.max_bounces = 1;
    check_against_forward(0.003);
    palettes[1].m[12] = -0.37F;
    surface->pose_per_instance = true;
    check_against_forward(0.003);
}

static void sides_mirrors_and_clip_planes_are_the_forward_renderers(void **state) {
    for (size_t i = 0; i < 6; i++) {
        float z = i == 4 ? 4.5F : i == 5 ? -4.5F : 0; // before the near plane, and past the far one
        add_unlit(placed((float)i / 4 - 0.875F, 0, z, 0.125F), RED)->double_sided = i == 3;
        if (i >= 1 && i <= 3) stage.worlds[i].m[0] *= -1;
        if (i >= 2 && i <= 3) stage.worlds[i].m[10] *= -1;
        stage.worlds[i].m[5] = 0.5F;
    }
    check_against_forward(0);
    assert_red(at(-0.625F, 0));
    assert_empty(at(-0.375F, 0));
}

static void a_scene_far_from_the_origin_keeps_its_shadows(void **state) {
    static dio_rgba near[STAGE_PIXELS];
    add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 1, 1});
    add_ball((dio_vec3){0, 0, 0.3F}, 0.3F, false);
    add_light(DIO_LIGHT_POINT, 5)->position = (dio_vec3){1, 0, 1};
    trace(2);
    memcpy(near, stage.pixels, sizeof near);
    stage.camera.origin = stage.surfaces[0].origin = stage.surfaces[1].origin = stage.lights[0].origin =
        (dio_dvec3){6.4e6, -3e7, 1e9};
    trace(2);
    assert_near(error_from(near), 0, 1e-3);
}

// ---- The lens ----

// The share of a disc that is past a chord at this fraction of its radius.
static float past_chord(float at) {
    return (acosf(at) - at * sqrtf(1 - at * at)) / PI;
}

static void a_lens_blurs_what_is_off_its_plane_by_a_disc(void **state) {
    add_unlit(placed(-10, 0, 0, 10), WHITE); // its edge is in the middle, 5 away
    use_perspective(2 * atan(0.2) * 180 / DIO_PI, DIO_DEPTH_ZERO_TO_ONE);
    tracing.lens_radius = 0.5F;
    tracing.focus_distance = 5;
    trace(16);
    assert_near(at(-0.03F, 0).a, 1, 0);
    assert_near(at(0.03F, 0).a, 0, 0);
    tracing.focus_distance = 2.5F; // so the disc is as large as the lens
    trace(256);
    for (size_t i = 0; i < 4; i++) {
        float x = 0.25F * (float)i - 0.35F;
        assert_near(at(x, 0).a, past_chord(centre_of(x) / 0.5F), 0.03);
    }
}

// ---- Output ----

static void output_transforms_and_fog_are_the_forward_renderers(void **state) {
    add_unlit(placed(0, 0, 0, 0.5F), (dio_rgba){0.9F, 0.3F, 0.1F, 1});
    stage.scene.background = (dio_rgba){0.1F, 0.2F, 0.3F, 1};
    stage.scene.exposure = 3;
    stage.scene.fog_color = (dio_rgb){0.2F, 0.2F, 0.4F};
    stage.scene.fog_density = 0.1F;
    check_against_forward(0.002);
    assert_true(at(0, 0).r > 1.5F);
    stage.scene.tone_map = DIO_TONE_MAP_ACES;
    stage.scene.encoding = DIO_ENCODING_GAMMA_2_2;
    check_against_forward(0.002);
    stage.scene.tone_map = DIO_TONE_MAP_AUTO;
    stage.scene.encoding = DIO_ENCODING_AUTO;
    stage.target = stage_target(DIO_FORMAT_RGBA8_SRGB, DIO_FORMAT_NONE, 1);
    check_against_forward(0.006);
}

static void lines_are_hidden_by_traced_depth_and_the_other_outputs_are_written(void **state) {
    const float y = centre_of(0);
    const dio_line line = {{-1, y, -0.5F}, {1, y, -0.5F}, {0, 1, 0, 1}};
    add_unlit(placed(0, 0, 0, 0.5F), RED);
    stage.scene.lines = &line;
    stage.scene.line_count = 1;
    dio_target depths = stage_target(DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_NONE, 1);
    stage.scene.outputs[DIO_OUTPUT_DEPTH] = dio_target_color(depths, 0);
    trace(2);
    assert_red(at(0, 0));
    assert_green(at(0.75F, 0));
    read_stage(depths);
    assert_near(at(0, 0).r, 5, 1e-4);
    assert_empty(at(0.75F, 0.75F));
}

STAGE_MAIN(TRACE_TEST(every_map_acts_as_in_the_forward_renderer), TRACE_TEST(any_number_of_maps_fit_the_default_limits),
           TRACE_TEST(blended_and_masked_surfaces_cover_their_share),
           TRACE_TEST(glass_shows_the_page_or_the_environment),
           TRACE_TEST(a_ground_shows_the_share_of_light_that_it_loses),
           TRACE_TEST(skinned_and_morphed_meshes_are_posed_as_in_the_forward_renderer),
           TRACE_TEST(sides_mirrors_and_clip_planes_are_the_forward_renderers),
           TRACE_TEST(a_scene_far_from_the_origin_keeps_its_shadows),
           TRACE_TEST(a_lens_blurs_what_is_off_its_plane_by_a_disc),
           TRACE_TEST(output_transforms_and_fog_are_the_forward_renderers),
           TRACE_TEST(lines_are_hidden_by_traced_depth_and_the_other_outputs_are_written))
