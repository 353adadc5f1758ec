// Textures that are made from images.
#include "fixtures.h"

#include <math.h>

static dio_image image_of(uint32_t width, uint32_t height, dio_pixel_type type, const void *pixels) {
    dio_image image = {0};
    assert_ok(dio_image_create(&(dio_pixels){width, height, type, pixels}, &image));
    return image;
}

static dio_texture_options options_for(dio_format format, dio_texture_kind kind, uint32_t mips) {
    dio_texture_options options = dio_texture_defaults();
    options.format = format;
    options.kind = kind;
    options.layers = 2;
    options.mips = mips;
    return options;
}

static float srgb_of(double linear) {
    return (float)(1.055 * pow(linear, 1 / 2.4) - 0.055);
}

static void codes_are_kept_and_floats_are_light(void **state) {
    dio_image codes = image_of(2, 1, DIO_PIXEL_UINT8, (uint8_t[]){0, 0, 0, 0, 51, 102, 153, 204});
    dio_image floats = image_of(2, 1, DIO_PIXEL_FLOAT32, (float[]){0, 0, 0, 0, 0.25f, 0.5f, 3, 0.8f});
    const struct {
        dio_image image;
        dio_format format;
        dio_rgba stored;
    } cases[] = {
        {codes, DIO_FORMAT_RGBA8_UNORM, {0.2f, 0.4f, 0.6f, 0.8f}},
        {codes, DIO_FORMAT_RGBA8_SRGB, {0.2f, 0.4f, 0.6f, 0.8f}},
        {codes, DIO_FORMAT_BGRA8_SRGB, {0.2f, 0.4f, 0.6f, 0.8f}},
        {codes, DIO_FORMAT_R8_UNORM, {0.2f, 0, 0, 1}},
        {floats, DIO_FORMAT_RGBA32_FLOAT, {0.25f, 0.5f, 3, 0.8f}},
        {floats, DIO_FORMAT_RGBA16_FLOAT, {0.25f, 0.5f, 3, 0.8f}},
        {floats, DIO_FORMAT_RGBA8_SRGB, {srgb_of(0.25), srgb_of(0.5), 1, 0.8f}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        dio_texture_options options = options_for(cases[i].format, DIO_TEXTURE_2D, 1);
        dio_texture texture;
        assert_ok(dio_texture_from_images(test_gpu(), &cases[i].image, 1, &options, &texture));
        check_color(read_layer(texture, 0, 0)[1], cases[i].stored, BYTE, dio_format_name(cases[i].format), __FILE__,
                    __LINE__);
    }
    dio_image_destroy(codes);
    dio_image_destroy(floats);
}

static void mips_that_are_not_given_come_from_the_last_that_is(void **state) {
    static const uint8_t black[4 * 4] = {0}, red[] = {255, 0, 0, 255, 0, 0, 0, 255},
                                   blue[] = {0, 0, 0, 0, 0, 0, 255, 0};
    dio_image images[] = {image_of(4, 1, DIO_PIXEL_UINT8, black), image_of(4, 1, DIO_PIXEL_UINT8, black),
                          image_of(2, 1, DIO_PIXEL_UINT8, red), image_of(2, 1, DIO_PIXEL_UINT8, blue)};
    dio_texture_options options = options_for(DIO_FORMAT_RGBA8_SRGB, DIO_TEXTURE_ARRAY, DIO_ALL);
    dio_texture texture;
    assert_ok(dio_texture_from_images(test_gpu(), images, 4, &options, &texture));
    assert_color(read_layer(texture, 1, 1)[1], 0, 0, 0, 1, 0);
    assert_color(read_layer(texture, 2, 0)[0], BYTE, srgb_of(0.5), 0, 0, 1);
    assert_color(read_layer(texture, 2, 1)[0], BYTE, 0, 0, srgb_of(0.5), 0);

    assert_fails(dio_texture_from_images(test_gpu(), images, 0, &options, &texture), DIO_ARGUMENT, "count");
    assert_fails(dio_texture_from_images(test_gpu(), images, 3, &options, &texture), DIO_ARGUMENT, "2 layers");
    assert_fails(dio_texture_from_images(test_gpu(), images, 2, NULL, &texture), DIO_ARGUMENT, "1 mips");
    assert_fails(dio_texture_from_images(test_gpu(), images + 1, 2, &options, &texture), DIO_ARGUMENT, "is 2x1");
    dio_image_destroy(images[3]);
    options.format = DIO_FORMAT_RGBA16_FLOAT;
    assert_fails(dio_texture_from_images(test_gpu(), images, 4, &options, &texture), DIO_HANDLE, "images[3]");
    options.format = DIO_FORMAT_R32_UINT;
    assert_fails(dio_texture_from_images(test_gpu(), images, 2, &options, &texture), DIO_ARGUMENT, "r32uint");
    for (size_t i = 0; i < 3; i++) dio_image_destroy(images[i]);
    assert_next_frame_renders();
}

GPU_TEST_MAIN(TEST(codes_are_kept_and_floats_are_light), TEST(mips_that_are_not_given_come_from_the_last_that_is))
