// Labels in a frame, and the time under each.
#include "rig.h"

#include <string.h>

typedef struct painter {
    dio_gpu gpu;
    dio_target target;
    dio_draw paint;
} painter;

static painter open_recorded_painter(void) {
    painter made = {.gpu = open_default_recording()};
    dio_shader shader = {0};
    assert_ok(
        dio_shader_create(made.gpu, "@fragment fn main() -> @location(0) vec4f { return vec4f(1); }", NULL, &shader));
    assert_ok(dio_effect_create(shader, NULL, &made.paint));
    assert_ok(dio_target_create(made.gpu, 4, 1, NULL, &made.target));
    return made;
}

static dio_frame begin_painting(const painter *with) {
    dio_frame frame = {0};
    assert_ok(dio_frame_begin(with->gpu, &frame));
    assert_ok(dio_frame_begin_pass(frame, with->target, NULL));
    return frame;
}

static void draw_under(const painter *with, dio_frame frame, const char *name, int draws) {
    assert_ok(dio_frame_set_label(frame, name));
    for (int i = 0; i < draws; i++) assert_ok(dio_frame_draw(frame, with->paint, 1));
}

static void assert_total(const dio_label_time *total, const char *name, double milliseconds, uint64_t sections) {
    assert_string_equal(total->name, name);
    assert_near(total->seconds, milliseconds * 1e-3, 1e-9);
    assert_int_equal(total->sections, sections);
}

static void labels_reach_the_back_end_and_make_nothing(void **state) {
    painter with = open_recorded_painter();
    assert_ok(dio_draw_submit(with.paint, with.target, 1));
    size_t objects = recording.live_objects;
    char long_name[DIO_LABEL_SIZE + 2] = {0};
    memset(long_name, 'x', DIO_LABEL_SIZE - 2);
    memcpy(long_name + DIO_LABEL_SIZE - 2, "\xe2\x82\xac", 4); // a character that straddles the limit
    const char *names[] = {"sky", "sky", NULL, "ground", long_name};
    dio_frame frame = begin_painting(&with);
    for (size_t i = 0; i < 5; i++) draw_under(&with, frame, names[i], 1);
    assert_int_equal(recording.live_objects, objects);
    assert_ok(dio_frame_submit(frame));
    assert_int_equal(recording.label_count, 3);
    assert_string_equal(recording.labels[0], "sky");
    assert_string_equal(recording.labels[1], "ground");
    assert_int_equal(strlen(recording.labels[2]), DIO_LABEL_SIZE - 2);
    dio_gpu_destroy(with.gpu);
}

// The recording back end counts a millisecond for each draw. 900 sections need several timers.
static void times_are_added_up_by_name(void **state) {
    painter with = open_recorded_painter();
    assert_ok(dio_gpu_set_label_timing(with.gpu, true));
    for (int i = 0; i < 3; i++) {
        dio_frame frame = begin_painting(&with);
        draw_under(&with, frame, NULL, 7);
        for (int sample = 0; sample < 300; sample++) {
            draw_under(&with, frame, "shadows", 2);
            draw_under(&with, frame, NULL, 5);
            draw_under(&with, frame, "opaque", 3);
        }
        if (i == 1) dio_frame_cancel(frame);
        if (i != 1) assert_ok(dio_frame_submit(frame));
    }
    dio_label_time totals[2];
    size_t count = 0;
    bool is_complete = false;
    assert_ok(dio_gpu_get_label_times(with.gpu, totals, 2, &count, &is_complete));
    assert_true(is_complete);
    assert_int_equal(count, 2);
    assert_total(&totals[0], "shadows", 1200, 600);
    assert_total(&totals[1], "opaque", 1800, 600);

    draw_under(&with, begin_painting(&with), "left open", 1);
    assert_ok(dio_gpu_set_label_timing(with.gpu, true));
    assert_ok(dio_gpu_wait_label_times(with.gpu, NULL, 0, &count));
    assert_int_equal(count, 0);
    dio_gpu_destroy(with.gpu);
    assert_int_equal(recording.live_objects, 0);
}

// A timed label ends the pass for the driver, which must not show.
static void a_pass_goes_on_after_a_label(void **state) {
    bool has_timers = test_gpu_info()->has_timers;
    if (!has_timers) assert_fails(dio_gpu_set_label_timing(test_gpu(), true), DIO_UNSUPPORTED, "timers");
    assert_ok(dio_gpu_set_label_timing(test_gpu(), has_timers));
    dio_target target = make_target(4, 1, DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE);
    dio_frame frame = begin_frame();
    dio_frame_set_label(frame, "it's \"red\"");
    dio_frame_begin_clear_pass(frame, target, (dio_rgba){0, 0, 1, 1});
    dio_frame_set_scissor(frame, 0, 0, 3, 1);
    dio_frame_draw(frame, make_paint(NULL, 1, 0, 0, 1), 1);
    dio_frame_set_viewport(frame, 1, 0, 3, 1, 0, 1);
    dio_frame_set_label(frame, "green");
    dio_frame_draw(frame, make_paint(NULL, 0, 1, 0, 1), 1);
    assert_ok(dio_frame_submit(frame));
    assert_string_equal(columns_of(target), "rggb");

    dio_label_time totals[2];
    size_t count = 0;
    assert_ok(dio_gpu_wait_label_times(test_gpu(), totals, 2, &count));
    assert_int_equal(count, has_timers ? 2 : 0);
    for (size_t i = 0; i < count; i++) assert_true(totals[i].seconds > 0 && totals[i].sections == 1);
    assert_ok(dio_gpu_set_label_timing(test_gpu(), false));
}

GPU_TEST_MAIN(TEST(labels_reach_the_back_end_and_make_nothing), TEST(times_are_added_up_by_name),
              TEST(a_pass_goes_on_after_a_label))
