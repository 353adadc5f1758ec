// Float pictures as light: their primaries, and their alpha.
#include "pictures.h"

static const float red_green_blue[] = {1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1};

static dio_text encode_exr(const float *colors, uint32_t width) {
    dio_text file = {0};
    assert_ok(dio_pixels_encode(&(dio_pixels){width, 1, DIO_PIXEL_FLOAT32, colors}, NULL, (void **)&file.chars,
                                &file.length));
    return file;
}

// The attribute goes first in the header. The file has one chunk, whose offset lies just before it and must follow.
static dio_image decode_with_chromaticities(const float xy[8]) {
    dio_text plain = encode_exr(red_green_blue, 3), file = {0};
    dio_text_append(&file, plain.chars, 8);
    dio_text_append(&file, BYTES("chromaticities\0chromaticities\0\x20\0\0\0"));
    dio_text_append(&file, xy, 8 * sizeof *xy);
    size_t added = file.length - 8;
    uint64_t chunk = 16;
    while (memcmp(plain.chars + chunk - 8, &chunk, 8) != 0) assert_true(++chunk < plain.length);
    dio_text_append(&file, plain.chars + 8, plain.length - 8);
    chunk += added;
    memcpy(file.chars + chunk - 8, &chunk, 8);
    dio_image image = decode_ok(CONTENT(file));
    dio_free(plain.chars);
    dio_free(file.chars);
    return image;
}

// Each pixel of a result is a column of the published matrix.
static const float from_rec2020[] = {1.6605f,  -0.1246f, -0.0182f, 1,        -0.5876f, 1.1329f,
                                     -0.1006f, 1,        -0.0728f, -0.0083f, 1.1187f,  1};

static void an_exr_is_converted_from_its_chromaticities(void **state) {
    static const float from_aces[] = {2.5217f,  -0.2765f, -0.0154f, 1,        -1.1341f, 1.3727f,
                                      -0.1530f, 1,        -0.3876f, -0.0962f, 1.1684f,  1};
    static const float from_xyz[] = {3.2410f,  -0.9692f, 0.0556f,  1,       -1.5374f, 1.8760f,
                                     -0.2040f, 1,        -0.4986f, 0.0416f, 1.0570f,  1};
    static const struct {
        const char *name;
        float xy[8];
        const float *expected;
        double tolerance;
    } cases[] = {
        {"Rec. 2020, by ITU-R BT.2407",
         {0.708f, 0.292f, 0.170f, 0.797f, 0.131f, 0.046f, 0.3127f, 0.3290f},
         from_rec2020,
         2e-4},
        {"ACES AP0", {0.7347f, 0.2653f, 0, 1, 0.0001f, -0.077f, 0.32168f, 0.33767f}, from_aces, 1e-3},
        {"CIE XYZ", {1, 0, 0, 1, 0, 0, 1 / 3.0f, 1 / 3.0f}, from_xyz, 2e-4},
        {"Rec. 709", {0.64f, 0.33f, 0.30f, 0.60f, 0.15f, 0.06f, 0.3127f, 0.3290f}, red_green_blue, 0},
        {"zeros", {0}, red_green_blue, 0},
        {"NaN", {NAN, 0.33f, 0.30f, 0.60f, 0.15f, 0.06f, 0.3127f, 0.3290f}, red_green_blue, 0},
    };
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        check_and_destroy(decode_with_chromaticities(cases[i].xy),
                          &(dio_pixels){3, 1, DIO_PIXEL_FLOAT32, cases[i].expected}, cases[i].tolerance, cases[i].name);
    }
}

static void an_hdr_is_converted_from_its_primaries(void **state) {
    dio_image image =
        decode_ok(BYTES("#?RADIANCE\nPRIMARIES=0.708 0.292 0.170 0.797 0.131 0.046 0.3127 0.3290\n\n-Y 1 +X 3\n"
                        "\x80\0\0\x81"
                        "\0\x80\0\x81"
                        "\0\0\x80\x81"));
    check_and_destroy(image, &(dio_pixels){3, 1, DIO_PIXEL_FLOAT32, from_rec2020}, 2e-4, "Rec. 2020");
}

static void flattening_gives_back_the_light_that_an_exr_stores(void **state) {
    static const float straight[] = {8, 4, 2, 0.25f, 3, 3, 3, 1}, stored[] = {2, 1, 0.5f, 1, 3, 3, 3, 1};
    dio_text file = encode_exr(straight, 2);
    dio_image image = decode_ok(CONTENT(file)), flat = {0};
    assert_ok(dio_image_flatten(image, &flat));
    check_and_destroy(flat, &(dio_pixels){2, 1, DIO_PIXEL_FLOAT32, stored}, 0, "flattened");
    dio_image_destroy(image);
    dio_free(file.chars);

    // Where alpha is 0, decoding has divided nothing.
    assert_ok(dio_image_create(&(dio_pixels){2, 1, DIO_PIXEL_FLOAT32, (float[]){5, 5, 5, 0, 3, 3, 3, 1}}, &image));
    assert_ok(dio_image_flatten(image, &flat));
    assert_int_equal(flat.id, 0);
    dio_image_destroy(image);
}

TEST_MAIN(TEST(an_exr_is_converted_from_its_chromaticities), TEST(an_hdr_is_converted_from_its_primaries),
          TEST(flattening_gives_back_the_light_that_an_exr_stores))
