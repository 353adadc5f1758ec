// Scenes and pictures that take more than one buffer. The renderer is told that the device's buffers are small.
#include "tracing.h"

#include "render/renderer.h"

#include <string.h>

enum { WIDTH = 16, HEIGHT = 200 };
// The ball's triangles take four of these, and its vertices two. It is no multiple of a triangle's size.
enum { BANK_BYTES = 20992 };

static int scenes_made;

// The scene is a new one, since what the renderer holds of the last is cut to the old limits.
static void limit_buffers(uint64_t bytes, uint32_t count) {
    dio_gpu_info *device = &dio_renderer_state_of(stage.renderer)->device;
    device->max_storage_size = bytes;
    device->max_storage_buffers = count;
    stage.scene.id += (uint64_t)++scenes_made << 32;
}

static int restore_limits(void **state) {
    limit_buffers(test_gpu_info()->max_storage_size, test_gpu_info()->max_storage_buffers);
    return clear_traced_stage(state);
}

static void add_ball_on_a_floor(void) {
    add_matte(placed(0, 0, -1, 1), (dio_rgb){0.8F, 0.5F, 0.2F});
    add_ball((dio_vec3){0, 0, 0}, 0.7F, false)->emissive = (dio_rgb){0.2F, 0.5F, 1};
}

static void trace_tall_picture(dio_rgba *out) {
    dio_target usual = stage.target;
    stage.target = make_target(WIDTH, HEIGHT, DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_NONE);
    assert_ok(try_render());
    assert_ok(dio_texture_read(dio_target_color(stage.target, 0), NULL, out, sizeof *out * WIDTH * HEIGHT));
    dio_target_destroy(stage.target);
    stage.target = usual;
}

static void a_picture_in_strips_has_no_seam(void **state) {
    static dio_rgba whole[WIDTH * HEIGHT], in_strips[WIDTH * HEIGHT];
    add_matte(placed(0, 0, -1, 1), (dio_rgb){0.8F, 0.5F, 0.2F});
    add_ball((dio_vec3){0, 0, 0}, 0.7F, true)->emissive = (dio_rgb){0.2F, 0.5F, 1};
    stage.scene.samples = 2;
    for (int way = 0; way < 3; way++) {
        tracing.denoise = way > 0;
        tracing.frame_seconds = way == 2 ? 1 : 0; // a view's first picture then has the least scale, and is enlarged
        tracing.min_resolution_scale = 0.7F;
        limit_buffers(test_gpu_info()->max_storage_size, 8);
        trace_tall_picture(whole);
        uint32_t nodes = stage.stats.trace.trace.node_count;
        limit_buffers(sizeof(dio_rgba) * WIDTH * 120, 8);
        trace_tall_picture(in_strips);
        assert_true(stage.stats.trace.trace.node_count > nodes);
        assert_true(whole[WIDTH * HEIGHT / 2 + WIDTH / 2].b > 0.9F);
        assert_memory_equal(whole, in_strips, sizeof whole);
    }
}

static void a_scene_past_the_limits_is_refused_and_the_next_is_drawn(void **state) {
    add_ball_on_a_floor();
    limit_buffers(BANK_BYTES, 8);
    assert_fails(try_render(), DIO_LIMIT, "triangles");
    last_surface()->is_sphere = true;
    dio_target usual = stage.target;
    stage.target = make_target(BANK_BYTES / sizeof(dio_rgba), 2, DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE);
    assert_fails(try_render(), DIO_LIMIT, "pixels");
    dio_target_destroy(stage.target);
    stage.target = usual;
    render();
    assert_true(at(0, 0).b > 0.9F);
}

// The usual device is held to WebGPU's default limits, which leave no binding for a second bank.
static void a_scene_in_banks_is_the_same_scene(void **state) {
    static dio_rgba whole[STAGE_PIXELS];
    static test_stage usual;
    add_ball_on_a_floor();
    usual = stage;
    dio_gpu_options options = test_gpu_options();
    options.default_limits = false;
    assert_ok(dio_gpu_create(&options, &stage.gpu));
    assert_ok(dio_renderer_create(stage.gpu, NULL, &stage.renderer));
    stage.target = stage_target(DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_NONE, 1);
    trace(2);
    memcpy(whole, stage.pixels, sizeof whole);
    assert_true(at(0, 0).b > 0.9F && at(0.8F, 0).r > 0);

    assert_ok(dio_renderer_create(stage.gpu, NULL, &stage.renderer)); // the limits decide how it keeps its tables
    limit_buffers(BANK_BYTES, 11);
    assert_fails(try_render(), DIO_LIMIT, "vertices"); // each would fit alone
    limit_buffers(BANK_BYTES, 12);
    trace(2);
    for (size_t i = 0; i < STAGE_PIXELS; i++)
        assert_color(stage.pixels[i], 1e-4, whole[i].r, whole[i].g, whole[i].b, whole[i].a);
    dio_gpu_destroy(stage.gpu);
    stage = usual;
}

#define LIMITED_TEST(function) cmocka_unit_test_setup_teardown(function, set_traced_stage, restore_limits)
STAGE_MAIN(LIMITED_TEST(a_picture_in_strips_has_no_seam),
           LIMITED_TEST(a_scene_past_the_limits_is_refused_and_the_next_is_drawn),
           LIMITED_TEST(a_scene_in_banks_is_the_same_scene))
