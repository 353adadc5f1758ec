// Cut files and failed allocations.
#include "pictures.h"

#include <stdlib.h>

// In a block of exactly its size, so that a sanitizer sees a read past its end.
static dio_status decode_exact_copy(const char *bytes, size_t size, dio_image *out) {
    dio_image_decode_options options = dio_image_decode_defaults();
    options.max_decoded_bytes = 1 << 20;
    void *copy = malloc(size + !size);
    assert_non_null(copy);
    dio_status status = dio_image_decode(memcpy(copy, bytes, size), size, &options, out); // NOLINT: asserted above
    free(copy);
    return status;
}

// Some formats end in bytes that no pixel depends on.
static void check_cuts(const fixture *each) {
    size_t step = testing_in_full() ? 1 : 1 + each->file.length / 100;
    for (size_t missing = 1; missing <= each->file.length; missing += missing < 24 ? 1 : step) {
        dio_image image;
        dio_status status = decode_exact_copy(each->file.chars, each->file.length - missing, &image);
        if (status == DIO_OK) {
            check_and_destroy(image, &each->expected, each->tolerance, each->name);
        } else if (status != DIO_IMAGE_INVALID && each->file.length - missing >= 20) {
            fail_msg("%s without %zu bytes: %s", each->name, missing, dio_last_error()->message);
        }
    }
}

static void a_cut_file_is_an_error_or_the_whole_picture(void **state) {
    for_each_fixture(check_cuts);
}

// Fails each allocation of the operation in turn. The harness notices anything that is left behind.
static void starve(dio_status (*operation)(const void *input), const void *input) {
    for (size_t successes = 0;; successes++) {
        fail_allocation_after(successes);
        dio_status status = operation(input);
        bool failed = stop_failing_allocations();
        assert_int_equal(status, failed ? DIO_OUT_OF_MEMORY : DIO_OK);
        if (failed) assert_int_equal(dio_last_error()->status, DIO_OUT_OF_MEMORY);
        if (!failed) return;
    }
}

static dio_status decode_and_shrink(const void *input) {
    const fixture *each = input;
    dio_image image = {0};
    dio_status status = dio_image_decode(CONTENT(each->file), NULL, &image);
    if (!status) status = dio_image_shrink_to_fit(&image, 7, NULL);
    dio_image_destroy(image);
    return status;
}

static void starve_decoding(const fixture *each) {
    starve(decode_and_shrink, each);
}

static dio_pixels noise(void) {
    static uint8_t codes[40 * 70 * 4];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof codes; i++) codes[i] = (uint8_t)random_bits(&seed);
    return (dio_pixels){40, 70, DIO_PIXEL_UINT8, codes};
}

static dio_status save_and_load(const void *name) {
    dio_pixels pixels = noise();
    dio_image image = {0}, loaded = {0};
    dio_status status = dio_image_create(&pixels, &image);
    if (!status) status = dio_image_save(image, scratch_path(name), NULL);
    if (!status) status = dio_image_load(scratch_path(name), NULL, &loaded);
    dio_image_destroy(image);
    dio_image_destroy(loaded);
    return status;
}

static dio_status make_movie(const void *name) {
    dio_pixels pixels = noise();
    dio_movie movie = {0};
    dio_status status = dio_movie_create(NULL, &movie);
    for (int i = 0; i < 2 && !status; i++) status = dio_movie_add_frame(movie, &pixels, 0.1);
    if (!status) status = dio_movie_save(movie, scratch_path(name));
    dio_movie_destroy(movie);
    return status;
}

static void every_allocation_may_fail(void **state) {
    static const char *const names[] = {"a.png", "a.jpg", "a.webp", "a.exr", "a.pfm"};
    for_each_fixture(starve_decoding);
    for (size_t i = 0; i < DIO_COUNT_OF(names); i++) starve(save_and_load, names[i]);
    starve(make_movie, "movie.webp");
}

TEST_MAIN(TEST(a_cut_file_is_an_error_or_the_whole_picture), TEST(every_allocation_may_fail))
