#include "pictures.h"

#include <png.h>
#include <unistd.h>
#include <webp/demux.h>

enum { WIDTH = 70, HEIGHT = 150, COUNT = WIDTH * HEIGHT * 4 };

static dio_image_encode_options options_for(dio_image_format format) {
    dio_image_encode_options options = dio_image_encode_defaults();
    options.format = format;
    return options;
}

static dio_text encode_ok(const dio_pixels *pixels, dio_image_encode_options options) {
    void *bytes = NULL;
    size_t size = 0;
    assert_ok(dio_pixels_encode(pixels, &options, &bytes, &size));
    return (dio_text){.chars = bytes, .length = size};
}

// Returns the file's size.
static size_t check_round_trip(const dio_pixels *pixels, dio_image_encode_options options, const dio_pixels *expected,
                               double tolerance) {
    dio_text file = encode_ok(pixels, options);
    check_and_destroy(decode_ok(CONTENT(file)), expected, tolerance, dio_image_format_name(options.format));
    dio_free(file.chars);
    return file.length;
}

static void fill_randomly(uint8_t *codes, size_t count) {
    uint64_t seed = 5;
    for (size_t i = 0; i < count; i++) codes[i] = (uint8_t)random_bits(&seed);
}

static void libpng_reads_our_png(void **state) {
    static uint8_t codes[601 * 500 * 4], read_back[sizeof codes]; // more than one IDAT chunk of noise
    fill_randomly(codes, sizeof codes);
    dio_text file = encode_ok(&(dio_pixels){601, 500, DIO_PIXEL_UINT8, codes}, dio_image_encode_defaults());
    png_image png = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_memory(&png, CONTENT(file)));
    assert_true(png.width == 601 && png.height == 500 && png.format == PNG_FORMAT_RGBA);
    assert_true(png_image_finish_read(&png, NULL, read_back, 0, NULL));
    assert_memory_equal(read_back, codes, sizeof codes);
    assert_memory_equal(file.chars + file.length - 12, "\0\0\0\0IEND\xae\x42\x60\x82", 12);
    dio_free(file.chars);
}

static void lossless_webp_keeps_every_byte(void **state) {
    static uint8_t codes[COUNT];
    fill_randomly(codes, COUNT);
    dio_pixels pixels = {WIDTH, HEIGHT, DIO_PIXEL_UINT8, codes};
    dio_image_encode_options options = options_for(DIO_IMAGE_FORMAT_WEBP);
    options.lossless = true;
    check_round_trip(&pixels, options, &pixels, 0);
}

static void lossy_formats_follow_quality(void **state) {
    static uint8_t codes[HEIGHT][WIDTH][4];
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int x = i % WIDTH, y = i / WIDTH;
        memcpy(codes[y][x], (uint8_t[]){(uint8_t)(3 * x), (uint8_t)y, (uint8_t)(128 + 60 * sin(x * y / 900.0)), 255},
               4);
    }
    dio_pixels pixels = {WIDTH, HEIGHT, DIO_PIXEL_UINT8, codes};
    for (dio_image_format format = DIO_IMAGE_FORMAT_JPEG; format <= DIO_IMAGE_FORMAT_WEBP; format++) {
        dio_image_encode_options options = options_for(format);
        size_t fine = check_round_trip(&pixels, options, &pixels, 12);
        options.quality = 30;
        assert_true(check_round_trip(&pixels, options, &pixels, 40) < fine * 2 / 3);
    }
}

static void float_formats_keep_their_values(void **state) {
    static float values[COUNT];
    uint64_t seed = 3;
    for (size_t i = 0; i < COUNT; i++) values[i] = i % 4 == 3 ? 1 : random_between(&seed, -100, 1000);
    values[0] = INFINITY;
    dio_pixels pixels = {WIDTH, HEIGHT, DIO_PIXEL_FLOAT32, values};
    check_round_trip(&pixels, options_for(DIO_IMAGE_FORMAT_PFM), &pixels, 0);
    for (size_t i = 3; i < COUNT; i += 8) values[i] = 0.25f;
    dio_image_encode_options options = options_for(DIO_IMAGE_FORMAT_AUTO);
    size_t full = check_round_trip(&pixels, options, &pixels, 0);
    options.half_float = true;
    assert_true(check_round_trip(&pixels, options, &pixels, 0.25) < full * 2 / 3);
}

static void files_hold_what_their_specifications_say(void **state) {
    const float values[] = {1, 2, 3, 1, 8, 16, 32, 0.5f};
    dio_text pfm = encode_ok(&(dio_pixels){1, 2, DIO_PIXEL_FLOAT32, values}, options_for(DIO_IMAGE_FORMAT_PFM));
    assert_int_equal(pfm.length, 12 + 24);
    assert_memory_equal(pfm.chars, "PF\n1 2\n-1.0\n", 12);
    assert_memory_equal(pfm.chars + 12, ((float[]){4, 8, 16, 1, 2, 3}), 24);
    // One pixel is too small to compress, so the file ends with its premultiplied channels in alphabetical order.
    dio_text exr = encode_ok(&(dio_pixels){1, 1, DIO_PIXEL_FLOAT32, values + 4}, options_for(DIO_IMAGE_FORMAT_EXR));
    assert_memory_equal(exr.chars + exr.length - 16, ((float[]){0.5f, 16, 8, 4}), 16);
    dio_free(pfm.chars);
    dio_free(exr.chars);
}

static void floats_become_the_nearest_code(void **state) {
    static float values[COUNT];
    static uint8_t codes[COUNT];
    dio_image_encode_options options = options_for(DIO_IMAGE_FORMAT_PNG);
    for (int srgb = 0; srgb < 2; srgb++) {
        for (size_t i = 0; i < COUNT; i++) {
            codes[i] = (uint8_t)(i / 4);
            double encoded = (codes[i] + (i / 1024 % 2 ? 0.499 : -0.499)) / 255;
            values[i] = (float)(srgb && i % 4 < 3 ? srgb_to_linear(encoded) : encoded);
        }
        memcpy(values, (float[]){NAN, -INFINITY, INFINITY, 7}, 16);
        memcpy(codes, (uint8_t[]){0, 0, 255, 255}, 4);
        options.srgb = srgb;
        check_round_trip(&(dio_pixels){WIDTH, HEIGHT, DIO_PIXEL_FLOAT32, values}, options,
                         &(dio_pixels){WIDTH, HEIGHT, DIO_PIXEL_UINT8, codes}, 0);
    }
}

static void formats_without_alpha_get_a_background(void **state) {
    dio_pixels pixel = {1, 1, DIO_PIXEL_UINT8, (uint8_t[]){128, 0, 255, 51}};
    float grey = (float)srgb_to_linear(128 / 255.0);
    check_round_trip(&pixel, options_for(DIO_IMAGE_FORMAT_EXR),
                     &(dio_pixels){1, 1, DIO_PIXEL_FLOAT32, (float[]){grey, 0, 1, 0.2f}}, 1e-6);
    dio_image_encode_options options = options_for(DIO_IMAGE_FORMAT_PFM);
    check_round_trip(&pixel, options, &(dio_pixels){1, 1, DIO_PIXEL_FLOAT32, (float[]){grey / 5, 0, 0.2f, 1}}, 1e-6);
    options.background = (dio_rgb){0, 5, 1};
    check_round_trip(&pixel, options, &(dio_pixels){1, 1, DIO_PIXEL_FLOAT32, (float[]){grey / 5, 4, 1, 1}}, 1e-6);
    uint8_t over_white[] = {(uint8_t)lround(255 * linear_to_srgb(grey / 5 + 0.8)),
                            (uint8_t)lround(255 * linear_to_srgb(0.8)), 255, 255};
    check_round_trip(&pixel, options_for(DIO_IMAGE_FORMAT_JPEG), &(dio_pixels){1, 1, DIO_PIXEL_UINT8, over_white}, 2);
}

static void the_ending_picks_the_format(void **state) {
    static const char *const names[][2] = {{"a.PNG", "PNG"},   {"a.png.jpg", "JPEG"}, {"a.Jpeg", "JPEG"},
                                           {"a.webp", "WebP"}, {"a.exr", "EXR"},      {"a.pfm", "PFM"}};
    dio_image image;
    assert_ok(dio_image_create(&(dio_pixels){1, 1, DIO_PIXEL_UINT8, "abcd"}, &image));
    for (size_t i = 0; i < DIO_COUNT_OF(names); i++) {
        assert_ok(dio_image_save(image, scratch_path(names[i][0]), NULL));
        dio_text file = read_whole(scratch_path(names[i][0]));
        dio_image_info info;
        assert_ok(dio_image_probe(CONTENT(file), &info));
        assert_string_equal(dio_image_format_name(info.format), names[i][1]);
        dio_free(file.chars);
    }
    assert_fails(dio_image_save(image, scratch_path("a.tiff"), NULL), DIO_UNSUPPORTED, "a.tiff");
    assert_fails(dio_image_save(image, scratch_path("png"), NULL), DIO_UNSUPPORTED, "does not end in");
    assert_fails(dio_image_save(image, scratch_path("absent/a.png"), NULL), DIO_IO, "absent/a.png");
    dio_image_encode_options options = options_for(DIO_IMAGE_FORMAT_PNG);
    assert_ok(dio_image_save(image, scratch_path("png"), &options));
    dio_image_destroy(image);
    assert_fails(dio_image_save(image, scratch_path("a.png"), NULL), DIO_HANDLE, "image");
}

static void bad_requests_write_nothing(void **state) {
    static const uint8_t codes[16384 * 4];
    dio_pixels pixels = {16384, 1, DIO_PIXEL_UINT8, codes};
    const char *path = scratch_path("refused.webp");
    assert_fails(dio_pixels_save(&pixels, path, NULL), DIO_LIMIT, "at most 16383");
    dio_image_encode_options options = options_for(DIO_IMAGE_FORMAT_KTX2);
    assert_fails(dio_pixels_save(&pixels, path, &options), DIO_UNSUPPORTED, "KTX2 can only be read");
    options.format = 99;
    assert_fails(dio_pixels_save(&pixels, path, &options), DIO_ARGUMENT, "options.format");
    options = options_for(DIO_IMAGE_FORMAT_JPEG);
    options.background.g = NAN;
    assert_fails(dio_pixels_save(&pixels, path, &options), DIO_ARGUMENT, "options.background");
    options.quality = 0;
    assert_fails(dio_pixels_save(&pixels, path, &options), DIO_ARGUMENT, "options.quality");
    assert_fails(dio_pixels_save(NULL, path, NULL), DIO_ARGUMENT, "pixels");
    assert_fails(dio_pixels_save(&pixels, NULL, NULL), DIO_ARGUMENT, "path");
    assert_fails(dio_pixels_encode(&pixels, NULL, NULL, NULL), DIO_ARGUMENT, "out_bytes");
    assert_int_equal(access(path, F_OK), -1);
}

static void movies_play_back_frame_for_frame(void **state) {
    enum { FRAMES = 6 };
    static uint8_t codes[FRAMES][5 * 3 * 4];
    fill_randomly((uint8_t *)codes, sizeof codes);
    memset(codes[3], 0, sizeof codes[3]); // nothing of the frame before may show through
    dio_movie_options options = dio_movie_defaults();
    options.lossless = true;
    options.loop_count = 7;
    dio_movie movie;
    assert_ok(dio_movie_create(&options, &movie));
    for (int i = 0; i < FRAMES; i++) {
        assert_ok(dio_movie_add_frame(movie, &(dio_pixels){5, 3, DIO_PIXEL_UINT8, codes[i]}, 1 / 30.0));
        assert_ok(dio_movie_save(movie, scratch_path("movie.webp")));
    }
    dio_movie_destroy(movie);

    dio_text file = read_whole(scratch_path("movie.webp"));
    WebPAnimDecoder *player = WebPAnimDecoderNew(&(WebPData){(uint8_t *)file.chars, file.length}, NULL);
    WebPAnimInfo info;
    assert_true(WebPAnimDecoderGetInfo(player, &info));
    assert_true(info.frame_count == FRAMES && info.loop_count == 7);
    for (int i = 0; i < FRAMES; i++) {
        uint8_t *shown = NULL;
        int ends_at = 0;
        assert_true(WebPAnimDecoderGetNext(player, &shown, &ends_at));
        assert_memory_equal(shown, codes[i], sizeof codes[i]);
        assert_int_equal(ends_at, lround((i + 1) * 1000 / 30.0));
    }
    WebPAnimDecoderDelete(player);
    assert_refused(CONTENT(file), DIO_UNSUPPORTED, "an animation");
    dio_free(file.chars);
}

static void movies_check_their_frames(void **state) {
    dio_pixels pixel = {1, 1, DIO_PIXEL_FLOAT32, (float[8]){0}};
    dio_movie movie;
    assert_ok(dio_movie_create(NULL, &movie));
    assert_fails(dio_movie_add_frame(movie, &pixel, NAN), DIO_ARGUMENT, "seconds");
    assert_fails(dio_movie_add_frame(movie, NULL, 1), DIO_ARGUMENT, "pixels");
    assert_fails(dio_movie_save(movie, scratch_path("empty.webp")), DIO_STATE, "no frames");
    assert_ok(dio_movie_add_frame(movie, &pixel, 1));
    pixel.width = 2;
    assert_fails(dio_movie_add_frame(movie, &pixel, 1), DIO_ARGUMENT, "the first was 1 x 1");
    dio_movie_destroy(movie);
    dio_movie_destroy(movie);
    assert_fails(dio_movie_add_frame(movie, &pixel, 1), DIO_HANDLE, "movie");
}

static dio_text encode_gray(dio_gray_type type, const void *data) {
    void *bytes = NULL;
    size_t size = 0;
    assert_ok(dio_gray_pixels_encode(&(dio_gray_pixels){WIDTH, HEIGHT, type, data}, &bytes, &size));
    return (dio_text){.chars = bytes, .length = size};
}

static void libpng_reads_planes_exactly(void **state) {
    static uint16_t written[WIDTH * HEIGHT], read[WIDTH * HEIGHT];
    for (size_t i = 0; i < WIDTH * HEIGHT; i++) written[i] = (uint16_t)(i * 40503);
    for (size_t sample_size = 1; sample_size <= 2; sample_size++) {
        dio_text file = encode_gray(sample_size == 1 ? DIO_GRAY_UINT8 : DIO_GRAY_UINT16, written);
        png_image image = {.version = PNG_IMAGE_VERSION};
        assert_true(png_image_begin_read_from_memory(&image, file.chars, file.length));
        assert_int_equal(image.format, sample_size == 1 ? PNG_FORMAT_GRAY : PNG_FORMAT_LINEAR_Y);
        assert_true(png_image_finish_read(&image, NULL, read, 0, NULL));
        assert_memory_equal(read, written, sample_size * WIDTH * HEIGHT);
        dio_free(file.chars);
    }
}

static void a_plane_of_floats_reads_back_as_grey(void **state) {
    static float depths[WIDTH * HEIGHT], grey[COUNT];
    for (size_t i = 0; i < COUNT; i++) grey[i] = i % 4 == 3 ? 1 : (depths[i / 4] = (float)(i >> 2) * 1.001F);
    dio_text file = encode_gray(DIO_GRAY_FLOAT32, depths);
    check_and_destroy(decode_ok(CONTENT(file)), &(dio_pixels){WIDTH, HEIGHT, DIO_PIXEL_FLOAT32, grey}, 0, "Y");
    dio_free(file.chars);
    void *bytes = NULL;
    assert_fails(dio_gray_pixels_encode(&(dio_gray_pixels){1, 1, 3, depths}, &bytes, &file.length), DIO_ARGUMENT,
                 "gray.type");
}

TEST_MAIN(TEST(libpng_reads_our_png), TEST(libpng_reads_planes_exactly), TEST(a_plane_of_floats_reads_back_as_grey),
          TEST(lossless_webp_keeps_every_byte), TEST(lossy_formats_follow_quality),
          TEST(float_formats_keep_their_values), TEST(files_hold_what_their_specifications_say),
          TEST(floats_become_the_nearest_code), TEST(formats_without_alpha_get_a_background),
          TEST(the_ending_picks_the_format), TEST(bad_requests_write_nothing), TEST(movies_play_back_frame_for_frame),
          TEST(movies_check_their_frames))
