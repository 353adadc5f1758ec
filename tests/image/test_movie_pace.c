// Browsers stretch a frame of 10 ms or less to 100 ms, so a movie may hold none, and must still last as long.
#include "support/test.h"

#include <diorama/image.h>

#include <math.h>
#include <webp/demux.h>

static void assert_pace(const double *pattern, size_t pattern_length, size_t frame_count, int expected_frames) {
    dio_movie movie;
    double seconds = 0;
    assert_ok(dio_movie_create(NULL, &movie));
    for (size_t i = 0; i < frame_count; i++) {
        const uint8_t color[4] = {(uint8_t)i, 0, 0, 255};
        seconds += pattern[i % pattern_length];
        assert_ok(dio_movie_add_frame(movie, &(dio_pixels){1, 1, DIO_PIXEL_UINT8, color}, pattern[i % pattern_length]));
    }
    void *bytes = NULL;
    size_t size = 0;
    assert_ok(dio_movie_encode(movie, &bytes, &size));
    WebPDemuxer *file = WebPDemux(&(WebPData){bytes, size});
    WebPIterator frame;
    int total = 0;
    assert_true(WebPDemuxGetFrame(file, 1, &frame));
    assert_int_equal(frame.num_frames, expected_frames);
    do {
        assert_true(frame.duration > 10);
        total += frame.duration;
    } while (WebPDemuxNextFrame(&frame));
    assert_int_equal(total, lround(seconds * 1000));
    WebPDemuxReleaseIterator(&frame);
    WebPDemuxDelete(file);
    dio_free(bytes);
    dio_movie_destroy(movie);
}

static void fast_movies_leave_frames_out(void **state) {
    assert_pace((const double[]){1 / 120.0}, 1, 120, 60);
    assert_pace((const double[]){0.010}, 1, 7, 3);
    assert_pace((const double[]){0.001}, 1, 50, 4);
}

static void frames_that_are_long_enough_all_stay(void **state) {
    assert_pace((const double[]){0.011}, 1, 9, 9);
    assert_pace((const double[]){0.005, 0.5}, 2, 7, 3);
}

TEST_MAIN(TEST(fast_movies_leave_frames_out), TEST(frames_that_are_long_enough_all_stay))
