// Frames with more draws than one pass or command buffer of a driver can hold.
#include "fixtures.h"

// More than the 65,530 memory mappings that Linux allows a process, of which lavapipe takes one for each draw.
enum { SIDE = 1024, MANY = 66 * SIDE };

// Triangle n covers the centre of pixel n alone, and paints it `number + step`.
#define DOTS_WGSL                                                                     \
    "@group(0) @binding(0) var<uniform> step: u32;"                                   \
    "@group(0) @binding(1) var<uniform> number: u32;"                                 \
    "@vertex fn vs_main(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {" \
    "    let pixel = vec2f(f32(i / 3u % 1024u), f32(i / 3u / 1024u));"                \
    "    let corner = vec2f(f32(i % 3u == 1u), f32(i % 3u == 2u)) * 1.25;"            \
    "    return vec4f(((pixel + corner) / 512.0 - 1.0) * vec2f(1, -1), 0, 1); }"      \
    "@fragment fn fs_main() -> @location(0) u32 { return number + step; }"

static dio_draw make_dots(uint32_t number) {
    dio_draw dots = make_draw(DOTS_WGSL, (dio_geometry){0}, NULL);
    assert_ok(dio_draw_set(dots, DIO_VALUES(DIO_UINTS("step", 1), DIO_UINTS("number", number))));
    return dots;
}

static dio_target make_board(void) {
    return make_target(SIDE, SIDE, DIO_FORMAT_R32_UINT, DIO_FORMAT_NONE);
}

static dio_draw_call dot_at(uint32_t pixel) {
    dio_draw_call call = dio_draw_call_defaults();
    call.first_vertex = 3 * pixel;
    call.vertex_count = 3;
    return call;
}

static void draw_numbered_dots(dio_frame frame, dio_draw dots, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        dio_draw_call call = dot_at(i);
        assert_ok(dio_draw_set(dots, DIO_VALUES(DIO_UINTS("number", i))));
        assert_ok(dio_frame_draw_with(frame, dots, &call));
    }
}

// Pixel n holds n % period + 1 if it is among the first `count` and left of `right`, and otherwise 0.
static void assert_board(dio_target board, uint32_t count, uint32_t period, uint32_t right) {
    const dio_rgba *pixels = read_pixels(board);
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        assert_int_equal((uint32_t)pixels[i].r, i < count && i % SIDE < right ? i % period + 1 : 0);
    }
    dio_target_destroy(board);
}

static void every_draw_of_a_long_pass_has_its_own_values(void **state) {
    uint32_t count = testing_in_full() ? 1000000 : MANY, written = 0;
    dio_target board = make_board();
    dio_buffer buffer = make_buffer(0, NULL, 4);
    uint64_t passes = test_gpu_counters().passes;
    dio_frame frame = begin_frame();
    dio_frame_begin_pass(frame, board, NULL);
    dio_frame_set_scissor(frame, 0, 0, 1000, SIDE);
    draw_numbered_dots(frame, make_dots(0), count);
    dio_frame_write_buffer(frame, buffer, 0, &count, 4);
    assert_ok(dio_frame_submit(frame));
    assert_int_equal(test_gpu_counters().passes, passes + 1);
    assert_board(board, count, count, 1000);
    assert_ok(dio_buffer_read(buffer, 0, &written, 4));
    assert_int_equal(written, count);
}

static void a_long_frame_that_fails_at_its_end_runs_nothing(void **state) {
    dio_target board = make_board(), twice = {0};
    dio_attachment colors[] = {{dio_target_color(board, 0), 0, 0}, {dio_target_color(board, 0), 0, 0}};
    assert_ok(dio_target_from_textures(colors, 2, NULL, &twice));
    dio_frame frame = begin_frame();
    dio_frame_begin_pass(frame, board, NULL);
    draw_numbered_dots(frame, make_dots(0), MANY);
    assert_ok(dio_frame_begin_pass(frame, twice, NULL)); // only wgpu sees what is wrong with this
    assert_fails(dio_frame_submit(frame), DIO_GPU_VALIDATION, "frame");
    assert_board(board, 0, 1, SIDE);
}

// The second replay is of the driver's own bundles.
static void a_long_bundle_replays_whole(void **state) {
    dio_draw dots[] = {make_dots(0), make_dots(1)};
    dio_target boards[] = {make_board(), make_board()};
    dio_bundle bundle = {0};
    assert_ok(dio_bundle_create(boards[0], &bundle));
    for (uint32_t i = 0; i < MANY; i++) {
        dio_draw_call call = dot_at(i);
        assert_ok(dio_bundle_draw_with(bundle, dots[i % 2], &call));
    }
    for (size_t i = 0; i < 2; i++) {
        assert_ok(render_bundle(boards[i], bundle));
        assert_board(boards[i], MANY, 2, SIDE);
    }
    dio_bundle_destroy(bundle);
}

static void every_dispatch_of_a_long_run_has_its_own_values(void **state) {
    if (!test_gpu_info()->has_compute) skip();
    dio_shader shader = make_shader("@group(0) @binding(0) var<uniform> term: u32;"
                                    "@group(0) @binding(1) var<storage, read_write> sum: u32;"
                                    "@compute @workgroup_size(1) fn main() { sum += term; }");
    dio_buffer buffer = make_buffer(DIO_BUFFER_STORAGE, NULL, 4);
    dio_compute add = {0};
    assert_ok(dio_compute_create(shader, NULL, &add));
    dio_frame frame = begin_frame();
    for (uint32_t term = 1; term <= MANY; term++) {
        assert_ok(dio_compute_set(add, DIO_VALUES(DIO_RESOURCE("sum", buffer), DIO_UINTS("term", term))));
        dio_frame_dispatch(frame, add, 1, 1, 1);
    }
    assert_ok(dio_frame_submit(frame));
    uint32_t sum = 0;
    assert_ok(dio_buffer_read(buffer, 0, &sum, 4));
    assert_int_equal(sum, (uint64_t)MANY * (MANY + 1) / 2);
}

GPU_TEST_MAIN(TEST(every_draw_of_a_long_pass_has_its_own_values), TEST(a_long_frame_that_fails_at_its_end_runs_nothing),
              TEST(a_long_bundle_replays_whole), TEST(every_dispatch_of_a_long_run_has_its_own_values))
