// Maps whose alpha is coverage keep their coverage and their colour at any size.
#include "stage.h"

enum { SIDE = 512 };

typedef struct texel {
    uint8_t r, g, b, a;
} texel;

static texel texels[SIDE * SIDE];
static const texel clear_black = {0}, solid_white = {255, 255, 255, 255};

// Upright wires of `width` texels in every 16.
static dio_image fence(size_t width, texel wire, texel gap) {
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) texels[i] = i % 16 < width ? wire : gap;
    return stage_image(SIDE, SIDE, &texels[0].r);
}

static dio_material *add_card(dio_image image, dio_alpha_mode mode) {
    dio_material *material = add_unlit(placed(0, 0, 0, 1), WHITE);
    material->maps[DIO_MAP_BASE_COLOR].image = image;
    material->alpha_mode = mode;
    return material;
}

static void repeat_map(dio_material *material, float times) {
    material->maps[DIO_MAP_BASE_COLOR].transform[0] = material->maps[DIO_MAP_BASE_COLOR].transform[3] = times;
}

// Premultiplied, as the target is.
static dio_rgba rendered_mean(void) {
    render();
    dio_rgba mean = {0};
    float weight = 1.0F / (STAGE_SIZE * STAGE_SIZE);
    for (size_t i = 0; i < (size_t)STAGE_SIZE * STAGE_SIZE; i++) {
        dio_rgba p = stage.pixels[i];
        mean = (dio_rgba){mean.r + weight * p.r, mean.g + weight * p.g, mean.b + weight * p.b, mean.a + weight * p.a};
    }
    return mean;
}

// Each of 1,024 pixels is in or out, so the mean has a standard deviation of 1/64 at most. This is three of them.
static const double sampling_error = 0.047;

static void a_fence_keeps_its_coverage_at_any_distance(void **state) {
    static const float repeats[] = {0.3F, 1, 3.7F, 100}; // 1 puts a whole number of wires in each pixel
    dio_material *card = add_card((dio_image){0}, DIO_ALPHA_MASK);
    for (size_t width = 1; width < 16; width += 3) {
        card->maps[DIO_MAP_BASE_COLOR].image = fence(width, solid_white, clear_black);
        for (size_t i = 0; i < sizeof repeats / sizeof *repeats; i++) {
            repeat_map(card, repeats[i]);
            assert_near(rendered_mean().a, (double)width / 16, sampling_error);
        }
    }
}

// Alpha rises evenly from 0 to 1 and falls again, every 32 texels, so the share above any level is 1 less that level.
static void soft_alpha_keeps_its_coverage_under_any_cutoff_and_factor(void **state) {
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        texels[i] = (texel){255, 255, 255, (uint8_t)lround(fabs((double)(i % 32) - 16) / 16 * 255)};
    }
    dio_material *card = add_card(stage_image(SIDE, SIDE, &texels[0].r), DIO_ALPHA_MASK);
    repeat_map(card, 5);
    card->alpha_cutoff = 0.2F;
    assert_near(rendered_mean().a, 0.8, sampling_error);
    uint64_t uploaded = test_gpu_counters().bytes_uploaded;
    card->alpha_cutoff = 0.6F;
    assert_near(rendered_mean().a, 0.4, sampling_error);
    card->base_color.a = 0.75F;
    assert_near(rendered_mean().a, 1 - 0.6 / 0.75, sampling_error);
    assert_true(test_gpu_counters().bytes_uploaded - uploaded < sizeof texels / 4); // the map is not made again
}

static void an_even_alpha_is_all_in_or_all_out(void **state) {
    texel faint = {255, 255, 255, 140};
    dio_material *card = add_card(fence(0, faint, faint), DIO_ALPHA_MASK);
    assert_color(rendered_mean(), 0.01, 1, 1, 1, 1);
    card->alpha_cutoff = 0.6F;
    assert_empty(rendered_mean());
}

// Opaque and clear texels in turn make a ramp of alpha between their centres, across the map's edge too if it repeats.
static void a_magnified_cut_out_follows_its_filter_and_wrap(void **state) {
    dio_material *card = add_card(stage_image(2, 1, (const uint8_t[]){255, 255, 255, 255, 0, 0, 0, 0}), DIO_ALPHA_MASK);
    dio_map *map = &card->maps[DIO_MAP_BASE_COLOR];
    card->alpha_cutoff = 0.75F;
    assert_near(rendered_mean().a, 0.25, 1e-6);
    map->wrap_u = DIO_WRAP_CLAMP;
    assert_near(rendered_mean().a, 0.375, 1e-6);
    card->alpha_cutoff = 1;
    assert_near(rendered_mean().a, 0.25, 1e-6);
    map->mag_filter = DIO_FILTER_NEAREST;
    assert_near(rendered_mean().a, 0.5, 1e-6);
}

static void a_fence_casts_a_shadow_of_its_coverage(void **state) {
    add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 1, 1});
    repeat_map(add_card(fence(4, solid_white, clear_black), DIO_ALPHA_MASK), 16);
    stage.worlds[1] = placed(3, 0, 3, 1.5F); // out of view, between the light and the wall
    add_light(DIO_LIGHT_DIRECTIONAL, PI * sqrtf(2))->direction = (dio_vec3){-1, 0, -1};
    stage.scene.shadow_size = 256;
    float lit = rendered_mean().r;
    stage.scene.shadows = true;
    assert_near(rendered_mean().r / lit, 0.75, sampling_error);
}

// White over clear black: every pixel's premultiplied colour equals its alpha.
static void assert_all_white(void) {
    assert_true(rendered_mean().a > 0.1F);
    for (size_t i = 0; i < (size_t)STAGE_SIZE * STAGE_SIZE; i++)
        assert_near(stage.pixels[i].g, stage.pixels[i].a, 0.03);
}

static void check_white_at_any_size(dio_material *card) {
    static const float repeats[] = {1.0F / 64, 0.3F, 3.7F}; // the first magnifies
    for (dio_alpha_mode mode = DIO_ALPHA_MASK; mode <= DIO_ALPHA_BLEND; mode++) {
        for (size_t i = 0; i < sizeof repeats / sizeof *repeats; i++) {
            card->alpha_mode = mode;
            repeat_map(card, repeats[i]);
            assert_all_white();
        }
    }
}

static void clear_texels_lend_no_colour(void **state) {
    check_white_at_any_size(add_card(fence(5, solid_white, clear_black), DIO_ALPHA_MASK));
}

static void clear_texels_of_a_float_image_lend_no_colour(void **state) {
    static const dio_rgba floats[8] = {{1, 1, 1, 1}, {1, 1, 1, 1}, {1, 1, 1, 1}, {0, 9, 0, 0}};
    dio_image image;
    assert_ok(dio_image_create(&(dio_pixels){8, 1, DIO_PIXEL_FLOAT32, floats}, &image));
    add_card(image, DIO_ALPHA_BLEND);
    assert_all_white();
    dio_image_destroy(image);
}

static void clear_texels_of_a_borrowed_texture_lend_no_colour(void **state) {
    dio_image image = fence(5, solid_white, clear_black);
    dio_material *card = add_card((dio_image){0}, DIO_ALPHA_MASK);
    dio_texture *texture = &card->maps[DIO_MAP_BASE_COLOR].texture;
    assert_ok(dio_texture_from_images(stage.gpu, &image, 1, NULL, texture));
    check_white_at_any_size(card);
    dio_texture_destroy(*texture);
}

static void materials_that_ignore_alpha_keep_the_colours_of_clear_texels(void **state) {
    dio_image image = fence(8, (texel){255, 0, 0, 255}, (texel){0, 0, 255, 0});
    for (size_t i = 0; i < 3; i++) {
        add_card(image, DIO_ALPHA_OPAQUE);
        stage.worlds[i] = placed(0.6F * ((float)i - 1), 0, 0, 0.25F);
    }
    stage.materials[1].alpha_mode = DIO_ALPHA_BLEND;
    stage.materials[2].alpha_mode = DIO_ALPHA_MASK;
    stage.materials[2].alpha_cutoff = 0;
    render();
    assert_color(at(-0.6F, 0), 0.01, 0.5F, 0, 0.5F, 1);
    assert_color(at(0, 0), 0.01, 0.5F, 0, 0, 0.5F);
    assert_color(at(0.6F, 0), 0.01, 0.5F, 0, 0.5F, 1);
}

STAGE_MAIN(STAGE_TEST(a_fence_keeps_its_coverage_at_any_distance),
           STAGE_TEST(soft_alpha_keeps_its_coverage_under_any_cutoff_and_factor),
           STAGE_TEST(an_even_alpha_is_all_in_or_all_out), STAGE_TEST(a_magnified_cut_out_follows_its_filter_and_wrap),
           STAGE_TEST(a_fence_casts_a_shadow_of_its_coverage), STAGE_TEST(clear_texels_lend_no_colour),
           STAGE_TEST(clear_texels_of_a_float_image_lend_no_colour),
           STAGE_TEST(clear_texels_of_a_borrowed_texture_lend_no_colour),
           STAGE_TEST(materials_that_ignore_alpha_keep_the_colours_of_clear_texels))
