// One scene from many cameras.
#include "stage.h"

#include <diorama/quality.h>

#include <string.h>

enum { PIXELS = STAGE_SIZE * STAGE_SIZE, HALF = STAGE_SIZE / 2, VIEWS = 8 };

static dio_camera cameras[VIEWS];
static dio_render_view views[VIEWS];

// Each camera is a tenth further to the right.
static void make_views(void) {
    for (size_t i = 0; i < VIEWS; i++) {
        cameras[i] = stage.camera;
        cameras[i].view = placed(-0.1F * (float)i, 0, -5, 1);
        views[i] = dio_render_view_defaults();
        views[i].camera = &cameras[i];
        views[i].target = stage_target(DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_NONE, 1);
    }
}

static dio_status try_views(size_t count) {
    dio_frame frame = begin_frame();
    dio_renderer_render_views(stage.renderer, frame, &stage.scene, views, count, 0, &stage.stats);
    return dio_frame_submit(frame);
}

static void add_lit_scene(void) {
    add_matte(placed(0, 0, -1, 3), (dio_rgb){0.8F, 0.8F, 0.8F});
    add_matte(placed(0.2F, 0, 0, 0.3F), (dio_rgb){0.8F, 0.1F, 0.1F});
    add_unlit(placed(0.4F, 0.3F, 1, 0.3F), (dio_rgba){0, 0, 1, 0.5F})->alpha_mode = DIO_ALPHA_BLEND;
    add_light(DIO_LIGHT_DIRECTIONAL, 2)->direction = (dio_vec3){0.4F, 0, -1};
    add_light(DIO_LIGHT_POINT, 1)->position = (dio_vec3){0, -0.5F, 2};
    stage.scene.shadows = true;
    stage.scene.shadow_size = 128;
}

static void each_view_is_the_picture_of_its_camera_alone(void **state) {
    add_lit_scene();
    use_perspective(30, DIO_DEPTH_ZERO_TO_ONE);
    make_views();
    dio_method last = testing_on_gl() ? DIO_METHOD_DEFERRED : DIO_METHOD_TRACE;
    for (dio_method method = DIO_METHOD_FORWARD; method <= last; method++) {
        stage.scene.method = method;
        assert_ok(try_views(3));
        for (size_t i = 0; i < 3; i++) {
            dio_renderer_destroy_frame(stage.renderer, 0);
            stage.camera = cameras[i];
            render();
            assert_memory_equal(read_pixels(views[i].target), stage.pixels, sizeof stage.pixels);
        }
        assert_memory_not_equal(read_pixels(views[0].target), stage.pixels, sizeof stage.pixels);
    }
}

static void fill(dio_target target, dio_rgba color) {
    dio_frame frame = begin_frame();
    dio_frame_begin_clear_pass(frame, target, color);
    assert_ok(dio_frame_submit(frame));
}

static void a_viewport_is_all_that_is_written(void **state) {
    add_unlit(placed(-0.5F, 0, 1, 0.5F), RED);
    stage.scene.background = GREEN;
    make_views();
    dio_target depths = stage_target(DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_NONE, 1);
    cameras[1].view = placed(1, 0, -5, 1);
    views[0].viewport = (dio_viewport){0, 0, HALF, HALF};
    views[1].viewport = (dio_viewport){HALF, HALF, HALF, HALF};
    for (size_t i = 0; i < 2; i++) {
        views[i].target = stage.target;
        views[i].outputs[DIO_OUTPUT_DEPTH] = dio_target_color(depths, 0);
    }
    for (stage.scene.samples = 1; stage.scene.samples <= 2; stage.scene.samples++) {
        fill(stage.target, BLUE);
        fill(depths, WHITE);
        assert_ok(try_views(2));
        read_stage(stage.target);
        assert_red(at(-0.75F, 0.5F));
        assert_green(at(-0.25F, 0.5F));
        assert_green(at(0.25F, -0.5F));
        assert_red(at(0.75F, -0.5F));
        assert_blue(at(0.5F, 0.5F));
        assert_blue(at(-0.5F, -0.5F));
        read_stage(depths);
        assert_color(at(-0.75F, 0.5F), 1e-4, 4, 4, 4, 1);
        assert_color(at(0.75F, -0.5F), 1e-4, 4, 4, 4, 1);
        assert_empty(at(0.25F, -0.5F));
        assert_color(at(0.5F, 0.5F), 0, 1, 1, 1, 1);
    }
}

typedef struct cost {
    uint64_t uploaded, held;
} cost;

static cost cost_of_new_scene(size_t view_count) {
    dio_renderer shared = stage.renderer;
    dio_gpu_counters before = test_gpu_counters();
    assert_ok(dio_renderer_create(stage.gpu, NULL, &stage.renderer));
    assert_ok(try_views(view_count));
    dio_gpu_counters after = test_gpu_counters();
    dio_renderer_destroy(stage.renderer);
    stage.renderer = shared;
    return (cost){after.bytes_uploaded - before.bytes_uploaded, after.buffer_bytes - before.buffer_bytes};
}

static void eight_views_upload_and_hold_the_scene_once(void **state) {
    enum { COUNT = 20000 };
    static dio_mat4 worlds[COUNT];
    for (size_t i = 0; i < COUNT; i++) worlds[i] = placed(0.001F * (float)i - 10, 0, 0, 0.001F);
    add_unlit(worlds[0], RED);
    last_surface()->transforms = worlds;
    last_surface()->transform_count = COUNT;
    last_surface()->cull_instances = !testing_on_gl(); // on the CPU, each view uploads its own list of what it sees
    make_views();
    cost one = cost_of_new_scene(1), eight = cost_of_new_scene(VIEWS);
    assert_true(one.uploaded >= COUNT * sizeof(dio_mat4));
    assert_true((double)eight.uploaded <= 1.01 * (double)one.uploaded);
    assert_true((double)eight.held <= 1.2 * (double)one.held);
}

static void traced_views_share_trees_and_keep_their_own_histories(void **state) {
    if (testing_on_gl()) skip();
    add_lit_scene();
    make_views();
    stage.scene.method = DIO_METHOD_TRACE;
    assert_ok(try_views(1));
    uint32_t trees = stage.stats.trace.topology.node_count;
    dio_renderer_destroy_frame(stage.renderer, 0);
    views[0].id = 10;
    views[1].id = 11;
    assert_ok(try_views(2));
    assert_true(trees > 0 && stage.stats.trace.topology.node_count == trees);

    dio_render_view first = views[0];
    views[0] = views[1];
    views[1] = first;
    assert_ok(try_views(2));
    assert_int_equal(stage.stats.trace.sample_count, 2);
    assert_int_equal(stage.stats.trace.topology.node_count, 0);
}

static void a_bad_view_is_named(void **state) {
    make_views();
    views[0].id = views[2].id = 5;
    assert_fails(try_views(3), DIO_RENDER_ID, "views[2].id");
    views[2].id = 0;
    views[1].viewport = (dio_viewport){HALF, 0, HALF + 1, HALF};
    assert_fails(try_views(3), DIO_RENDER_VALUE, "views[1].viewport");
    views[1].viewport = (dio_viewport){UINT32_MAX, 0, 2, HALF};
    assert_fails(try_views(3), DIO_RENDER_VALUE, "views[1].viewport");
    views[1].viewport = (dio_viewport){0};
    views[1].camera = NULL;
    assert_fails(try_views(3), DIO_RENDER_VALUE, "views[1].camera");
    assert_ok(try_views(1));
}

static void presets_set_quality_and_nothing_else(void **state) {
    add_lit_scene();
    stage.scene.exposure = 2;
    assert_ok(dio_scene_apply_quality(&stage.scene, DIO_QUALITY_REAL_TIME, stage.gpu));
    assert_true(stage.scene.temporal_antialiasing && stage.scene.shadows && stage.scene.samples == 1);
    assert_ok(dio_scene_apply_quality(&stage.scene, DIO_QUALITY_STILL, stage.gpu));
    assert_true(!stage.scene.temporal_antialiasing && stage.scene.samples > 1 && stage.scene.occlusion_directions);
    assert_ok(dio_scene_apply_quality(&stage.scene, DIO_QUALITY_DRAFT, stage.gpu));
    assert_true(stage.scene.samples == 1 && !stage.scene.ambient_occlusion);
    assert_true(stage.scene.exposure == 2 && stage.scene.surface_count == 3);
    render();
    assert_int_equal(stage.stats.shadow_map_count, 0);
    assert_fails(dio_scene_apply_quality(&stage.scene, (dio_quality)3, stage.gpu), DIO_ARGUMENT, "quality");
}

static double seconds_under(const dio_label_time *times, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(times[i].name, name) == 0) return times[i].seconds;
    }
    return -1;
}

static void the_passes_that_run_are_timed_by_name(void **state) {
    if (!test_gpu_info()->has_timers) skip();
    add_lit_scene();
    dio_label_time times[32];
    size_t count = 0;
    assert_ok(dio_gpu_set_label_timing(stage.gpu, true));
    render();
    assert_ok(dio_gpu_wait_label_times(stage.gpu, times, 32, &count));
    assert_ok(dio_gpu_set_label_timing(stage.gpu, false));
    assert_true(seconds_under(times, count, "shadows") > 0 && seconds_under(times, count, "opaque") > 0);
    assert_true(seconds_under(times, count, "tone map") > 0);
    assert_near(seconds_under(times, count, "bloom"), -1, 0);
}

// A buffer that is made anew needs a new bind group.
static void another_scene_in_the_frame_makes_a_scene_copy_nothing(void **state) {
    if (!test_gpu_info()->has_compute) skip();
    add_lit_scene();
    dio_scene minimap = stage.scene;
    minimap.id = stage.scene.id + 1;
    stage.scene.indirect_light = DIO_INDIRECT_RAYS;
    uint64_t settled = 0;
    for (int i = 0; i < 12; i++) {
        if (i == 8) settled = test_gpu_counters().bind_groups_created;
        stage.worlds[0].m[12] += 0.01F;
        dio_frame frame = begin_frame();
        assert_ok(dio_renderer_render(stage.renderer, frame, stage.target, &minimap, NULL));
        assert_ok(dio_renderer_render(stage.renderer, frame, stage.target, &stage.scene, NULL));
        assert_ok(dio_frame_submit(frame));
    }
    assert_int_equal(test_gpu_counters().bind_groups_created, settled);
    dio_renderer_destroy_frame(stage.renderer, minimap.id);
}

STAGE_MAIN(STAGE_TEST(another_scene_in_the_frame_makes_a_scene_copy_nothing),
           STAGE_TEST(each_view_is_the_picture_of_its_camera_alone), STAGE_TEST(a_viewport_is_all_that_is_written),
           STAGE_TEST(eight_views_upload_and_hold_the_scene_once),
           STAGE_TEST(traced_views_share_trees_and_keep_their_own_histories), STAGE_TEST(a_bad_view_is_named),
           STAGE_TEST(presets_set_quality_and_nothing_else), STAGE_TEST(the_passes_that_run_are_timed_by_name))
