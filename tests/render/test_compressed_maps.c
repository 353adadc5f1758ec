// Basis Universal's blocks on the device, whose driver is the independent decoder of BC7 and ASTC.
#include "stage.h"

#include "base/error.h"
#include "base/macros.h"

#include <string.h>

typedef struct misses {
    double worst, decibels; // the first in codes
} misses;

// WebGPU wants whole blocks, so the texture may be a little larger than the picture.
static misses compare_on_device(dio_image image, dio_block_format format) {
    static uint8_t blocks[16384];
    dio_pixels pixels;
    assert_ok(dio_image_get_pixels(image, &pixels));
    assert_ok(dio_image_block_mips(image) ? dio_image_transcode(image, 0, format, blocks, sizeof blocks)
                                          : dio_pixels_compress(&pixels, format, blocks, sizeof blocks));
    uint32_t width = (pixels.width + 3) & ~3U, height = (pixels.height + 3) & ~3U;
    dio_texture_options options = dio_texture_defaults();
    dio_texture compressed, plain;
    options.format = format == DIO_BLOCKS_BC7 ? DIO_FORMAT_BC7_UNORM : DIO_FORMAT_ASTC_4X4_UNORM;
    assert_ok(dio_texture_create(stage.gpu, width, height, &options, &compressed));
    assert_ok(dio_texture_write(compressed, NULL, blocks, (size_t)width * height, 0));
    options.format = DIO_FORMAT_RGBA8_UNORM;
    assert_ok(dio_texture_create(stage.gpu, width, height, &options, &plain));
    dio_frame frame = begin_frame();
    assert_ok(dio_frame_blit(frame, compressed, NULL, plain, NULL));
    assert_ok(dio_frame_submit(frame));

    const dio_rgba *read = read_layer(plain, 0, 0);
    size_t count = (size_t)pixels.width * pixels.height;
    double worst = 0, sum = 0;
    for (size_t i = 0; i < count; i++) {
        dio_rgba texel = read[i / pixels.width * width + i % pixels.width];
        for (size_t c = 0; c < 4; c++) {
            double miss = round(255.0 * (float[]){texel.r, texel.g, texel.b, texel.a}[c]) -
                          ((const uint8_t *)pixels.data)[4 * i + c];
            worst = fmax(worst, fabs(miss)), sum += miss * miss;
        }
    }
    dio_texture_destroy(compressed);
    dio_texture_destroy(plain);
    return (misses){worst, 10 * log10(255.0 * 255 * 4 * (double)count / fmax(sum, 1e-9))};
}

static void check_fixtures(dio_block_format format) {
    static const struct {
        const char *name;
        misses limits[2]; // for each format
    } cases[] = {
        {"uastc-every-mode", {{9, 45}, {1, 55}}}, {"uastc-alpha-zstd-mips", {{9, 45}, {1, 55}}},
        {"etc1s-rgb", {{8, 48}, {8, 48}}},        {"etc1s-alpha-mips", {{14, 40}, {14, 40}}},
        {"etc1s-long-runs", {{8, 48}, {8, 48}}},  {"etc1s-one-texel", {{0, 50}, {0, 50}}},
    };
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        dio_image image;
        assert_ok(dio_image_load(DIO_PATH(PICTURES "%s.ktx2", cases[i].name), NULL, &image));
        misses found = compare_on_device(image, format), limit = cases[i].limits[format];
        dio_image_destroy(image);
        print_message("%s: %.0f codes at worst, %.1f dB\n", cases[i].name, found.worst, found.decibels);
        assert_true(found.worst <= limit.worst && found.decibels >= limit.decibels);
    }
}

// Two channels rise in different directions, as in a normal map, which no single line can follow.
static void check_fitted_blocks(dio_block_format format) {
    uint8_t texels[21][22][4];
    for (int other = 1; other < 4; other++) {
        for (int i = 0; i < 21 * 22; i++) {
            uint8_t *texel = memcpy(texels[i / 22][i % 22], (uint8_t[]){(uint8_t)(i % 22 * 11), 99, 0, 255}, 4);
            texel[other] = (uint8_t)(255 - i / 22 * 12);
        }
        assert_true(compare_on_device(stage_image(22, 21, texels[0][0]), format).worst <= 3);
    }
    for (int i = 0; i < 21 * 22 * 4; i++) texels[i / 88][i / 4 % 22][i % 4] = (uint8_t)(i / 4 % 22 * 11 * (i % 4) / 3);
    assert_true(compare_on_device(stage_image(22, 21, texels[0][0]), format).worst <= 3);
}

static void bc7_is_near_the_pixels(void **state) {
    if (!test_gpu_info()->has_bc) skip();
    check_fixtures(DIO_BLOCKS_BC7);
    check_fitted_blocks(DIO_BLOCKS_BC7);
}

static void astc_is_near_the_pixels(void **state) {
    if (!test_gpu_info()->has_astc) skip();
    check_fixtures(DIO_BLOCKS_ASTC_4X4);
    check_fitted_blocks(DIO_BLOCKS_ASTC_4X4);
}

// From afar, so that it is green if it has the file's mips, and red if the renderer made them.
static dio_material *add_far_card(float x, dio_image image) {
    dio_material *material = add_unlit(placed(x, 0, 0, 0.2F), WHITE);
    material->maps[DIO_MAP_BASE_COLOR].image = image;
    memcpy(material->maps[DIO_MAP_BASE_COLOR].transform, (float[]){8, 0, 0, 8, 0, 0}, 6 * sizeof(float));
    return material;
}

static void only_maps_that_fit_as_they_are_stay_compressed(void **state) {
    if (!test_gpu_info()->has_bc && !test_gpu_info()->has_astc) skip();
    dio_image whole = stage_basis_image(12, 4);
    add_far_card(-0.8F, whole);
    add_far_card(-0.4F, stage_basis_image(12, 4));
    add_far_card(0, stage_basis_image(12, 1));
    add_far_card(0.4F, stage_basis_image(10, 4));
    add_far_card(0.8F, whole)->alpha_mode = DIO_ALPHA_MASK;
    render();
    for (int i = 0; i < 5; i++) assert_color(at(0.4F * (float)i - 0.8F, 0), 0.01, i >= 2, i < 2, 0, 1);
}

static void a_cpu_takes_plain_maps_by_default(void **state) {
    if (test_gpu_info()->adapter.type != DIO_ADAPTER_CPU) skip();
    dio_renderer shared = stage.renderer;
    assert_ok(dio_renderer_create(stage.gpu, NULL, &stage.renderer));
    add_far_card(0, stage_basis_image(12, 4));
    render();
    dio_renderer_destroy(stage.renderer);
    stage.renderer = shared;
    assert_red(at(0, 0));
}

// There are more sizes than the device has bindings, so some are resampled.
static void compressed_maps_of_many_sizes_are_merged(void **state) {
    static const dio_map_slot slots[] = {DIO_MAP_BASE_COLOR, DIO_MAP_METALLIC_ROUGHNESS, DIO_MAP_OCCLUSION,
                                         DIO_MAP_EMISSIVE,   DIO_MAP_SPECULAR,           DIO_MAP_SPECULAR_COLOR,
                                         DIO_MAP_CLEARCOAT,  DIO_MAP_CLEARCOAT_ROUGHNESS};
    dio_material *material = add_matte(placed(0, 0, 0, 4), (dio_rgb){0, 0, 0});
    material->emissive = (dio_rgb){1, 1, 1}, material->specular = 1, material->clearcoat = 1e-3F;
    for (uint32_t i = 0; i < DIO_COUNT_OF(slots); i++) {
        material->maps[slots[i]].image = stage_basis_image(4 * (i + 1), dio_highest_bit(4 * (i + 1)) + 1);
    }
    render();
    assert_red(at(0, 0));
}

static void wrong_requests_for_blocks_are_named(void **state) {
    uint8_t blocks[64];
    dio_image image = stage_basis_image(8, 2), plain = stage_image(1, 1, (uint8_t[4]){0});
    assert_true(dio_image_block_mips(image) == 2 && !dio_image_block_mips(plain) &&
                !dio_image_block_mips((dio_image){0}));
    assert_ok(dio_image_transcode(image, 1, DIO_BLOCKS_BC7, blocks, 16));
    assert_fails(dio_image_transcode(image, 0, DIO_BLOCKS_BC7, blocks, 63), DIO_ARGUMENT, "64 bytes");
    assert_fails(dio_image_transcode(image, 2, DIO_BLOCKS_BC7, blocks, 64), DIO_ARGUMENT, "2 mips");
    assert_fails(dio_image_transcode(plain, 0, DIO_BLOCKS_BC7, blocks, 64), DIO_ARGUMENT, "0 mips");
    assert_fails(dio_image_transcode(image, 0, (dio_block_format)2, blocks, 64), DIO_ARGUMENT, "format");
    assert_fails(dio_pixels_compress(&(dio_pixels){1, 1, DIO_PIXEL_FLOAT32, blocks}, DIO_BLOCKS_BC7, blocks, 64),
                 DIO_ARGUMENT, "8-bit");
}

STAGE_MAIN(STAGE_TEST(bc7_is_near_the_pixels), STAGE_TEST(astc_is_near_the_pixels),
           STAGE_TEST(only_maps_that_fit_as_they_are_stay_compressed), STAGE_TEST(a_cpu_takes_plain_maps_by_default),
           STAGE_TEST(compressed_maps_of_many_sizes_are_merged), STAGE_TEST(wrong_requests_for_blocks_are_named))
