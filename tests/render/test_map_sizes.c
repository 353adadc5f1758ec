// Maps whose sides are not powers of two look as their definition says, whether or not the device has them padded.
#include "stage.h"

#include "render/store/map_padding.h"

#include <string.h>

enum { MOST_TEXELS = 200 * 200 };

static uint8_t texels[MOST_TEXELS][4];

static void set_grey(size_t i, bool is_white) {
    memset(texels[i], is_white ? 255 : 0, 3);
    texels[i][3] = 255;
}

static dio_map *show(uint32_t width, uint32_t height) {
    dio_map *map = &add_unlit(placed(0, 0, 0, 1), WHITE)->maps[DIO_MAP_BASE_COLOR];
    map->image = stage_image(width, height, texels[0]);
    map->mip_filter = DIO_MIP_FILTER_NEAREST; // which leaves out the anisotropic filter, where drivers differ
    return map;
}

// The Vulkan specification, "Wrapping Operation".
static size_t wrapped(int i, int size, dio_wrap wrap) {
    if (wrap == DIO_WRAP_CLAMP) return (size_t)(i < 0 ? 0 : i < size ? i : size - 1);
    if (wrap == DIO_WRAP_REPEAT) return (size_t)((i % size + size) % size);
    int offset = (i % (2 * size) + 2 * size) % (2 * size) - size;
    return (size_t)(size - 1 - (offset >= 0 ? offset : -(1 + offset)));
}

static double bilinear(const dio_map *map, int width, int height, double u, double v) {
    double x = u * width - 0.5, y = v * height - 0.5, sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        int column = (int)floor(x) + corner % 2, row = (int)floor(y) + corner / 2;
        size_t i = wrapped(row, height, map->wrap_v) * (size_t)width + wrapped(column, width, map->wrap_u);
        sum += texels[i][0] ? (1 - fabs(x - column)) * (1 - fabs(y - row)) : 0;
    }
    return sum;
}

static void a_magnified_map_is_filtered_and_wrapped_exactly(void **state) {
    uint64_t seed = 4;
    for (size_t i = 0; i < (size_t)7 * 5; i++) set_grey(i, random_bits(&seed) & 256);
    dio_map *map = show(7, 5);
    memcpy(map->transform, (float[]){3, 0, 0, 3, -1, -1}, sizeof map->transform);
    for (int wraps = 0; wraps < 9; wraps++) {
        map->wrap_u = (dio_wrap)(wraps % 3);
        map->wrap_v = (dio_wrap)(wraps / 3);
        render();
        for (size_t i = 0; i < (size_t)STAGE_SIZE * STAGE_SIZE; i++) {
            size_t column = i % STAGE_SIZE, row = i / STAGE_SIZE;
            double u = 3 * ((double)column + 0.5) / STAGE_SIZE - 1, v = 3 * ((double)row + 0.5) / STAGE_SIZE - 1;
            assert_near(stage.pixels[i].r, bilinear(map, 7, 5, u, v), 0.015);
        }
    }
}

// A white tile with black edges. Padding that counted the edges twice would darken a distant floor to 0.35. A mip of a
// few texels cannot hold an odd size exactly, padded or not, which the tolerance allows for.
static void a_repeated_map_keeps_its_mean_at_any_distance(void **state) {
    for (size_t i = 0; i < (size_t)100 * 90; i++) set_grey(i, (i % 100 + 10) % 100 >= 20 && (i / 100 + 9) % 90 >= 18);
    dio_map *map = show(100, 90);
    if (!testing_on_gl()) map->mip_filter = DIO_MIP_FILTER_LINEAR; // every mip then has its part
    for (int repeats = 1; repeats < 200; repeats = 2 * repeats + 1) {
        map->transform[0] = map->transform[3] = (float)repeats;
        render();
        double mean = 0;
        for (size_t i = 0; i < (size_t)STAGE_SIZE * STAGE_SIZE; i++) mean += stage.pixels[i].r;
        assert_near(mean / (STAGE_SIZE * STAGE_SIZE), 0.8 * 0.8, 0.06);
    }
}

// The left half is white. The sum of a row says where the edge is, to a fraction of a pixel.
static void a_minified_map_stays_in_place_and_is_clamped(void **state) {
    for (size_t i = 0; i < (size_t)150 * 150; i++) set_grey(i, i % 150 < 75);
    dio_map *map = show(150, 150);
    map->wrap_u = map->wrap_v = DIO_WRAP_CLAMP;
    render();
    assert_near(at(-0.99F, 0).r, 1, 0.005);
    assert_near(at(0.99F, 0).r, 0, 0.005);
    double white_pixels = 0;
    for (size_t x = 0; x < STAGE_SIZE; x++) white_pixels += stage.pixels[x].r;
    assert_near(white_pixels, STAGE_SIZE / 2.0, 0.15);
}

static void lavapipe_sees_few_sizes_of_small_maps(void **state) {
    dio_gpu_info device = {.adapter = {.backend = DIO_BACKEND_VULKAN, .type = DIO_ADAPTER_CPU}};
    dio_map_source source = {.image = {1}};
    for (uint32_t width = 1; width <= 800; width++) {
        dio_map_desc layer = dio_padded_desc(source, (dio_map_desc){width, 90, DIO_FORMAT_RGBA8_SRGB}, &device);
        assert_true((layer.width & (layer.width - 1)) == 0 && layer.height == 128);
        assert_true(layer.width > width && layer.width <= fmax(16, 2.5 * width));
    }
    device.adapter.type = DIO_ADAPTER_DISCRETE;
    assert_int_equal(dio_padded_desc(source, (dio_map_desc){100, 90, DIO_FORMAT_RGBA8_SRGB}, &device).width, 100);
}

STAGE_MAIN(STAGE_TEST(a_magnified_map_is_filtered_and_wrapped_exactly),
           STAGE_TEST(a_repeated_map_keeps_its_mean_at_any_distance),
           STAGE_TEST(a_minified_map_stays_in_place_and_is_clamped), TEST(lavapipe_sees_few_sizes_of_small_maps))
