// The tracer's own way to maps: its atlas, and filtering at full size.
#include "tracing.h"

#include "render/scene/rays/atlas.h"

#include <string.h>

static void assert_atlas_is_compact(dio_map_place *places, size_t count) {
    double texels = 0;
    for (size_t i = 0; i < count; i++) {
        places[i].strip_bits = DIO_NOT_FOLDED;
        texels += (places[i].width + 1.0) * (places[i].height + 1.0);
    }
    dio_atlas_size size = dio_pack_atlas(places, count, 16384);
    assert_true(size.width <= 16384 && size.height <= 16384);
    // No side of a map is over twice the root of the whole area, so a layer is at most 4 times that area, and shelves
    // fill no more than 3 such layers.
    assert_true((double)size.width * size.height * size.layers <= 12 * texels);
}

static void an_atlas_is_in_proportion_to_its_maps(void **state) {
    assert_atlas_is_compact((dio_map_place[]){{.width = 1, .height = 4096}, {.width = 4096, .height = 1}}, 2);
    assert_atlas_is_compact((dio_map_place[]){{.width = 1, .height = 16384}, {.width = 300, .height = 300}}, 2);
    uint64_t seed = 5;
    for (size_t round = 0; round < 2000; round++) {
        dio_map_place places[40] = {0};
        size_t count = 1 + random_bits(&seed) % 40;
        for (size_t i = 0; i < count; i++) {
            float bits = random_between(&seed, 0, 14), other_bits = random_between(&seed, 0, 14 - bits);
            places[i].width = (uint32_t)exp2f(i % 2 ? bits : other_bits);
            places[i].height = (uint32_t)exp2f(i % 2 ? other_bits : bits);
        }
        assert_atlas_is_compact(places, count);
    }
}

// Twelve larger maps of as many sizes, behind the camera, take the bindings, so that later ones go into the atlas.
static void use_up_the_bindings(void) {
    static const uint8_t black[64 * 64][4];
    for (uint32_t i = 0; i < 12; i++) {
        add_unlit(placed(0, 0, 50, 1), WHITE)->maps[DIO_MAP_BASE_COLOR].image = stage_image(64, 52 + i, black[0]);
    }
}

static void compressed_maps_are_read_in_place_or_from_the_atlas(void **state) {
    add_unlit(placed(0, 0, 0, 1), WHITE)->maps[DIO_MAP_BASE_COLOR].image = stage_basis_image(8, 4);
    trace(1);
    assert_red(at(0, 0));
    use_up_the_bindings();
    trace(1);
    assert_red(at(0, 0));
}

enum { LENGTH = 1500, BREADTH = 2 };

static uint8_t noise[LENGTH * BREADTH][4];

// The bilinear filter of a repeating map, at a point in texels.
static float filtered_red(uint32_t width, uint32_t height, float x, float y) {
    float sum = 0, left = floorf(x - 0.5F), top = floorf(y - 0.5F);
    for (uint32_t corner = 0; corner < 4; corner++) {
        float column = left + (float)(corner & 1), row = top + (float)(corner >> 1);
        float weight = (1 - fabsf(x - 0.5F - column)) * (1 - fabsf(y - 0.5F - row));
        size_t i = (size_t)(row + (float)height) % height * width + (size_t)(column + (float)width) % width;
        sum += noise[i][0] ? weight : 0;
    }
    return sum;
}

// Each card shows one point of a tall or a wide map, just before or after a multiple of 128 texels, where strips meet.
static void folded_maps_are_filtered_as_if_they_were_whole(void **state) {
    uint64_t seed = 3;
    for (size_t i = 0; i < DIO_COUNT_OF(noise); i++) noise[i][0] = random_bits(&seed) & 256 ? 255 : 0;
    const dio_image images[] = {stage_image(BREADTH, LENGTH, noise[0]), stage_image(LENGTH, BREADTH, noise[0])};
    float expected[64];
    for (uint32_t i = 0; i < 64; i++) {
        uint32_t is_wide = i % 2, width = is_wide ? LENGTH : BREADTH, height = is_wide ? BREADTH : LENGTH;
        uint32_t row = i / 8, step = i / 4;
        float along = (float)DIO_MIN(128 * step, LENGTH) + (i & 2 ? 0.75F : 0.125F),
              across = random_between(&seed, 0, 2);
        float x = is_wide ? along : across, y = is_wide ? across : along;
        dio_mat4 place = placed((float)(i % 8) / 4 - 0.875F, (float)row / 4 - 0.875F, 0, 0.125F);
        dio_map *map = &add_unlit(place, WHITE)->maps[DIO_MAP_BASE_COLOR];
        map->image = images[is_wide];
        memcpy(map->transform, (float[]){0, 0, 0, 0, x / (float)width, y / (float)height}, sizeof map->transform);
        expected[i] = filtered_red(width, height, x, y);
    }
    use_up_the_bindings();
    trace(1);
    for (size_t i = 0; i < 64; i++) assert_near(at(stage.worlds[i].m[12], stage.worlds[i].m[13]).r, expected[i], 0.015);
}

static void clear_texels_lend_no_colour(void **state) {
    dio_material *card = add_unlit(placed(0, 0, 0, 1), WHITE);
    card->maps[DIO_MAP_BASE_COLOR].image = stage_image(2, 1, (const uint8_t[]){255, 255, 255, 255, 0, 0, 0, 0});
    add_every_feature();
    for (card->alpha_mode = DIO_ALPHA_MASK; card->alpha_mode <= DIO_ALPHA_BLEND; card->alpha_mode++) {
        trace(16);
        assert_color(mean_of_all(), 0.015, 0.5F, 0.5F, 0.5F, 0.5F);
    }
}

// The camera is inside the ball, so its rays meet only back faces.
static void a_volume_ignores_double_sided(void **state) {
    dio_material *glass = add_ball((dio_vec3){0, 0, 3}, 2.5F, false);
    glass->transmission = glass->thickness = 1;
    glass->base_color = RED;
    add_unlit(placed(0, 0, -2, 2), WHITE);
    add_every_feature();
    trace(2);
    static dio_rgba one_sided[STAGE_PIXELS];
    memcpy(one_sided, stage.pixels, sizeof one_sided);
    glass->double_sided = true;
    trace(2);
    assert_near(error_from(one_sided), 0, 0);
    glass->thickness = 0; // a thin wall does have a back
    trace(2);
    assert_true(error_from(one_sided) > 0.3);
}

STAGE_MAIN(TEST(an_atlas_is_in_proportion_to_its_maps), TRACE_TEST(folded_maps_are_filtered_as_if_they_were_whole),
           TRACE_TEST(compressed_maps_are_read_in_place_or_from_the_atlas), TRACE_TEST(clear_texels_lend_no_colour),
           TRACE_TEST(a_volume_ignores_double_sided))
