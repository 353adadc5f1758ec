// What every format shares, and the files that other programs wrote.
#include "pictures.h"

#include "base/tasks.h"

#include <diorama/platform.h>

static void check_fixture(const fixture *each) {
    check_and_destroy(decode_ok(CONTENT(each->file)), &each->expected, each->tolerance, each->name);
}

static void fixtures_match_the_programs_that_made_them(void **state) {
    for_each_fixture(check_fixture);
}

static void check_probe(const fixture *each) {
    static const char *const endings[] = {"",     ".png",  ".jpg",  ".webp", ".exr", ".pfm",
                                          ".hdr", ".ktx2", ".avif", ".bmp",  ".tga"};
    dio_image_info info;
    assert_ok(dio_image_probe(CONTENT(each->file), &info));
    assert_int_equal(info.width, each->expected.width);
    assert_int_equal(info.height, each->expected.height);
    assert_int_equal(info.type, each->expected.type);
    assert_int_equal(info.decoded_bytes, info.width * info.height * (info.type == DIO_PIXEL_UINT8 ? 4 : 16));
    assert_string_equal(endings[info.format], strrchr(each->name, '.'));
}

static void probing_tells_size_type_and_format(void **state) {
    size_t before = allocations_made();
    dio_image_info info;
    assert_ok(dio_image_probe(BYTES("PF\n4000000000 4000000000\n-1\n"), &info));
    assert_true(info.width == 4000000000 && info.decoded_bytes == UINT64_MAX);
    assert_int_equal(allocations_made(), before);
    for_each_fixture(check_probe);
}

static void check_limits(const fixture *each) {
    dio_image_info info;
    dio_image image;
    assert_ok(dio_image_probe(CONTENT(each->file), &info));
    dio_image_decode_options options = dio_image_decode_defaults();
    options.max_dimension = DIO_MAX(info.width, info.height) - 1;
    options.max_decoded_bytes = info.decoded_bytes - 1;
    size_t before = allocations_made();
    assert_fails(dio_image_decode(CONTENT(each->file), &options, &image), DIO_LIMIT, "max_dimension");
    options.max_dimension++;
    assert_fails(dio_image_decode(CONTENT(each->file), &options, &image), DIO_LIMIT, "max_decoded_bytes");
    assert_int_equal(allocations_made(), before);
    options.max_decoded_bytes++;
    assert_ok(dio_image_decode(CONTENT(each->file), &options, &image));
    dio_image_destroy(image);
}

static void limits_are_exact_and_come_before_allocation(void **state) {
    for_each_fixture(check_limits);
    assert_refused(BYTES("#?RADIANCE\n\n-Y 32768 +X 32768\n"), DIO_LIMIT, "17179869184 bytes");
    assert_refused(BYTES("#?RADIANCE\n\n-Y 1 +X 32769\n"), DIO_LIMIT, "32769 x 1");
}

static void content_decides_and_errors_name_the_file(void **state) {
    dio_text jpeg = read_fixture("grey.jpg");
    const char *path = scratch_path("really a JPEG.png");
    dio_image image;
    assert_ok(dio_write_file(path, CONTENT(jpeg)));
    assert_ok(dio_image_load(path, NULL, &image));
    assert_int_equal(pixels_of(image).width, 19);
    dio_image_destroy(image);

    dio_image_decode_options options = dio_image_decode_defaults();
    options.max_file_bytes = jpeg.length - 1;
    assert_fails(dio_image_load(path, &options, &image), DIO_LIMIT, "really a JPEG.png");
    assert_ok(dio_write_file(path, jpeg.chars, jpeg.length - 20));
    assert_fails(dio_image_load(path, NULL, &image), DIO_IMAGE_INVALID, "the JPEG is cut short");
    assert_string_equal(dio_last_error()->path, path);
    options.label = "images[3]";
    assert_fails(dio_image_load(path, &options, &image), DIO_IMAGE_INVALID, "images[3]");
    assert_fails(dio_image_load(scratch_path("absent.png"), NULL, &image), DIO_IO, "absent.png");
    dio_free(jpeg.chars);
}

static void a_jpeg_needs_its_scans_and_not_its_end_marker(void **state) {
    static const char *const names[] = {"baseline-420.jpg", "progressive.jpg", "cmyk.jpg", "grey.jpg"};
    for (size_t i = 0; i < DIO_COUNT_OF(names); i++) {
        dio_text file = read_fixture(names[i]);
        dio_image whole = decode_ok(CONTENT(file));
        dio_pixels expected = pixels_of(whole);
        check_and_destroy(decode_ok(file.chars, file.length - 2), &expected, 0, names[i]);
        // Cut just before any table or scan, a progressive file still has a blurred picture, which must not pass.
        for (size_t cut = 3; cut < file.length - 1; cut++) {
            if (memcmp(file.chars + cut, "\xff\xda", 2) != 0 && memcmp(file.chars + cut, "\xff\xc4", 2) != 0) continue;
            assert_fails(dio_image_decode(file.chars, cut, NULL, &(dio_image){0}), DIO_IMAGE_INVALID, "cut short");
        }
        dio_image_destroy(whole);
        dio_free(file.chars);
    }
}

static void other_files_are_named(void **state) {
    assert_refused(BYTES(""), DIO_IMAGE_INVALID, "empty");
    assert_refused(BYTES("GIF89a"), DIO_UNSUPPORTED, "a GIF");
    assert_refused(BYTES("\xabKTX 11\xbb\r\n\x1a\n"), DIO_UNSUPPORTED, "a KTX 1");
    assert_refused(BYTES("version https://git-lfs.github.com/spec/v1\n"), DIO_UNSUPPORTED, "Git LFS");
    assert_refused(BYTES("<html>"), DIO_UNSUPPORTED, "unknown format");
}

static size_t find(dio_text file, size_t from, const char *bytes, size_t size) {
    while (from + size <= file.length && memcmp(file.chars + from, bytes, size) != 0) from++;
    assert_true(from + size < file.length);
    return from;
}

static void jpeg_quirks_pass_and_lost_data_does_not(void **state) {
    dio_text clean = read_fixture("baseline-420.jpg"), padded = {0};
    size_t scan = find(clean, 0, BYTES("\xff\xda"));
    dio_text_append(&padded, clean.chars, scan);
    dio_text_append(&padded, BYTES("\0\0\0"));
    dio_text_append(&padded, clean.chars + scan, clean.length - scan);
    dio_text_append(&padded, BYTES("a camera's trailer"));
    dio_image reference = decode_ok(CONTENT(clean));
    dio_pixels expected = pixels_of(reference);
    check_and_destroy(decode_ok(CONTENT(padded)), &expected, 0, "stray bytes");

    memcpy(padded.chars + scan + 40, BYTES("\xff\xd9"));
    assert_refused(CONTENT(padded), DIO_IMAGE_INVALID, "premature end");
    dio_image_destroy(reference);
    dio_free(clean.chars);
    dio_free(padded.chars);
}

static void endless_jpeg_scans_are_refused(void **state) {
    // The last scan refines, and cannot be repeated; an earlier one that sends coefficients in full can.
    dio_text progressive = read_fixture("progressive.jpg"), endless = {0};
    size_t scan = find(progressive, 0, BYTES("\xff\xda")), after = find(progressive, scan, BYTES("\xff\xc4"));
    progressive.chars[scan + 13] = 0; // its successive approximation
    dio_text_append(&endless, progressive.chars, scan);
    for (int i = 0; i < 300; i++) dio_text_append(&endless, progressive.chars + scan, after - scan);
    dio_text_append(&endless, BYTES("\xff\xd9"));
    assert_refused(CONTENT(endless), DIO_LIMIT, "256 scans");
    dio_free(progressive.chars);
    dio_free(endless.chars);
}

static void exr_features_that_cannot_be_read_are_named(void **state) {
    dio_text file = read_fixture("red-green.exr");
    size_t green = find(file, 0, BYTES("chlist")) + 11, red = green + 18;
    file.chars[green] = 'U';
    file.chars[red] = 'V';
    assert_refused(CONTENT(file), DIO_UNSUPPORTED, "channels other than R, G, B and Y");
    file.chars[red + 14] = 5; // its vertical sampling
    assert_refused(CONTENT(file), DIO_UNSUPPORTED, "subsampled channel V");
    file.chars[find(file, 0, BYTES("compression")) + 28] = 11;
    assert_refused(CONTENT(file), DIO_UNSUPPORTED, "HTJ2K");
    dio_free(file.chars);
}

typedef struct race {
    const fixture *each;
    dio_image images[8];
} race;

static void decode_some(size_t begin, size_t end, void *context) {
    race *shared = context;
    for (size_t i = begin; i < end; i++) dio_image_decode(CONTENT(shared->each->file), NULL, &shared->images[i]);
}

static void check_race(const fixture *each) {
    race shared = {.each = each};
    dio_parallel_for(DIO_COUNT_OF(shared.images), 1, decode_some, &shared);
    for (size_t i = 0; i < DIO_COUNT_OF(shared.images); i++) {
        check_and_destroy(shared.images[i], &each->expected, each->tolerance, each->name);
    }
}

static void threads_decode_at_once(void **state) {
    assert_ok(dio_set_thread_count(4));
    for_each_fixture(check_race);
    assert_ok(dio_set_thread_count(0));
}

static void images_copy_their_pixels_and_check_arguments(void **state) {
    uint8_t codes[4] = {1, 2, 3, 4};
    dio_image image;
    dio_pixels pixels = {1, 1, DIO_PIXEL_UINT8, codes};
    assert_ok(dio_image_create(&pixels, &image));
    codes[0] = 9;
    check_and_destroy(image, &(dio_pixels){1, 1, DIO_PIXEL_UINT8, "\1\2\3\4"}, 0, "copy");
    dio_image_destroy(image);
    assert_fails(dio_image_get_pixels(image, &pixels), DIO_HANDLE, "image");

    assert_fails(dio_image_create(NULL, &image), DIO_ARGUMENT, "pixels");
    assert_fails(dio_image_create(&pixels, NULL), DIO_ARGUMENT, "out");
    assert_fails(dio_image_create(&(dio_pixels){1, 1, DIO_PIXEL_UINT8, NULL}, &image), DIO_ARGUMENT, "data");
    assert_fails(dio_image_create(&(dio_pixels){0, 1, DIO_PIXEL_UINT8, codes}, &image), DIO_ARGUMENT, "0 x 1");
    assert_fails(dio_image_create(&(dio_pixels){1, 1, 7, codes}, &image), DIO_ARGUMENT, "pixel type");
    assert_fails(dio_image_create(&(dio_pixels){UINT32_MAX, UINT32_MAX, 0, codes}, &image), DIO_LIMIT, "pixels");
    assert_fails(dio_image_decode(NULL, 9, NULL, &image), DIO_ARGUMENT, "bytes");
    assert_fails(dio_image_decode(codes, 4, NULL, NULL), DIO_ARGUMENT, "out");
    assert_fails(dio_image_decode(codes, 4, &(dio_image_decode_options){0}, &image), DIO_OPTIONS, "zeroed");
    assert_fails(dio_image_load(NULL, NULL, &image), DIO_ARGUMENT, "path");
    assert_fails(dio_image_probe(codes, 4, NULL), DIO_ARGUMENT, "out");
}

TEST_MAIN(TEST(fixtures_match_the_programs_that_made_them), TEST(probing_tells_size_type_and_format),
          TEST(limits_are_exact_and_come_before_allocation), TEST(content_decides_and_errors_name_the_file),
          TEST(other_files_are_named), TEST(jpeg_quirks_pass_and_lost_data_does_not),
          TEST(endless_jpeg_scans_are_refused), TEST(a_jpeg_needs_its_scans_and_not_its_end_marker),
          TEST(exr_features_that_cannot_be_read_are_named), TEST(threads_decode_at_once),
          TEST(images_copy_their_pixels_and_check_arguments))
