// 10,000 frames in which things come and go, or as many as DIORAMA_SOAK says. Memory must be no higher at the end than
// early on.
#include "gpu/backend/recording/recording.h"
#include "reliability/showcase.h"
#include "support/gpu.h"

#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

// Each period of frames repeats the one before, with new handles and ids.
enum { FRAMES = 10000, PERIOD = 500 };

static void replace_assets(showcase *show, uint32_t phase) {
    static const uint8_t texels[8 * 8 * 4];
    dio_plane_options plane = dio_plane_defaults();
    plane.width_segments = 1 + phase % 23;
    dio_mesh_destroy(show->limb);
    assert_ok(dio_mesh_plane(&plane, &show->limb));
    dio_image_destroy(show->checks);
    assert_ok(dio_image_create(&(dio_pixels){1U << phase % 4, 2, DIO_PIXEL_UINT8, texels}, &show->checks));
    dio_texture_destroy(show->painted);
    assert_ok(dio_texture_from_images(show->gpu, &show->checks, 1, NULL, &show->painted));
    dio_instances_destroy(show->crates);
    show->crates = (dio_instances){0};
    dio_target_destroy(show->target);
    show->target = (dio_target){0};
    assert_ok(make_target_and_crates(show));
    assert_ok(dio_target_resize(show->target, 4 + phase / 50, 4));
}

static void describe_scene(showcase *show, uint64_t frame) {
    show->camera = dio_camera_defaults(), show->camera.view = moved_by(0, -1, -8);
    assert_ok(dio_perspective(&(dio_lens){45, 0.1, 100}, 1, &show->camera.projection));
    show->scene = dio_scene_defaults();
    show->scene.id = frame / 100, show->scene.method = show->method, show->scene.camera = &show->camera;
    show->scene.surfaces = show->surfaces, show->scene.surface_count = 2;
    for (size_t i = 0; i < 2; i++) {
        show->materials[i] = dio_material_defaults(), show->materials[i].id = 2 * frame + i + 1;
        show->surfaces[i] = dio_surface_defaults(), show->surfaces[i].id = 2 * frame + i + 1;
        show->surfaces[i].mesh = show->limb, show->surfaces[i].material = &show->materials[i];
        show->surfaces[i].instances = show->crates;
    }
    show->materials[0].maps[DIO_MAP_BASE_COLOR].image = show->checks;
    show->materials[1].maps[DIO_MAP_BASE_COLOR].texture = show->painted;
    show->surfaces[1].cull_instances = true;
}

static void render_new_things(showcase *show, uint32_t number) {
    if (!show->renderer.id) assert_ok(dio_renderer_create(show->gpu, NULL, &show->renderer));
    replace_assets(show, number % PERIOD);
    describe_scene(show, number);
    dio_renderer_destroy_frame(show->renderer, show->scene.id - 1);
    dio_frame frame;
    assert_ok(dio_frame_begin(show->gpu, &frame));
    assert_ok(dio_renderer_render(show->renderer, frame, show->target, &show->scene, NULL));
    if (number % 10 == 9) {
        dio_frame_cancel(frame);
    } else {
        assert_ok(dio_frame_submit(frame));
    }
}

// Everything but the device is made anew. The shader, which is slow to compile, in every hundredth frame.
static void draw_with_new_things(showcase *show, uint32_t number) {
    perform(show, own_shader_steps);
    dio_shader kept = {number % 100 ? show->shader.id : 0};
    if (kept.id) show->shader = (dio_shader){0};
    clear_showcase(show);
    show->shader = kept;
}

// One scene goes on with all its histories, while its camera, joints and lights move and a mesh is replaced.
static void render_in_real_time(showcase *show, uint32_t number) {
    if (!number) {
        perform(show, renderer_steps);
        assert_ok(dio_scene_apply_quality(&show->scene, DIO_QUALITY_REAL_TIME, show->gpu));
        show->scene.shadow_size = 64;
    }
    float phase = (float)(number % PERIOD) / (float)PERIOD;
    show->camera.view = moved_by(phase, 0, -8);
    show->lights[DIO_LIGHT_POINT].position.x = -phase;
    show->places[0] = show->places[3] = moved_by(0, phase, 2), show->surfaces[3].transforms_version++;
    if (number % 50 == 0) {
        dio_mesh_destroy(show->parts[0]);
        assert_ok(dio_mesh_plane(NULL, &show->parts[0]));
        show->surfaces[SHOWCASE_SURFACES - 1].mesh = show->parts[0];
    }
    dio_frame frame;
    assert_ok(dio_frame_begin(show->gpu, &frame));
    assert_ok(dio_renderer_render(show->renderer, frame, show->target, &show->scene, NULL));
    assert_ok(dio_frame_submit(frame));
}

// The last period's peak against the second's.
static void assert_flat(showcase *show, void (*frame)(showcase *, uint32_t), size_t (*measure)(void), size_t slack) {
    const char *soak = getenv("DIORAMA_SOAK");
    uint32_t count = soak ? (uint32_t)strtoul(soak, NULL, 10) : FRAMES;
    size_t early = 0, last = 0;
    for (uint32_t number = 0; number < count; number++) {
        frame(show, number);
        size_t now = measure();
        if (number / PERIOD == 1) early = DIO_MAX(early, now);
        if (number + PERIOD >= count) last = DIO_MAX(last, now);
    }
    print_message("%zu bytes early on, and %zu at the end\n", early, last);
    assert_true(early > 0 && last <= early + slack);
    close_showcase(show);
}

// The recording back end keeps its objects in the library's memory, so they are counted too. The slack is less than a
// byte a frame, and allows for the C library's rounding.
static void assert_flat_when_recorded(void (*frame)(showcase *, uint32_t), dio_method method) {
    static dio_recording recording;
    recording = dio_recording_defaults();
    showcase show = {.method = method};
    assert_ok(dio_recording_request(&recording, &show.gpu));
    assert_ok(dio_gpu_wait(show.gpu));
    assert_flat(&show, frame, bytes_in_use, 8000);
}

static void the_gpu_layer_stays_flat(void **state) {
    assert_flat_when_recorded(draw_with_new_things, DIO_METHOD_FORWARD);
}

static void each_method_stays_flat(void **state) {
    for (dio_method method = DIO_METHOD_FORWARD; method <= DIO_METHOD_TRACE; method++) {
        assert_flat_when_recorded(render_new_things, method);
    }
}

static size_t bytes_of_process(void) {
    assert_ok(dio_gpu_wait(test_gpu()));
#ifdef __GLIBC__
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
#else
    skip();
    return 0;
#endif
}

static void the_driver_stays_flat_too(void **state) {
    if (!testing_in_full()) skip();
    assert_flat(&(showcase){.gpu = test_gpu()}, render_new_things, bytes_of_process, 1 << 20);
    open_test_gpu();
    assert_flat(&(showcase){.gpu = test_gpu()}, draw_with_new_things, bytes_of_process, 1 << 20);
}

static void real_time_stays_flat(void **state) {
    assert_flat_when_recorded(render_in_real_time, DIO_METHOD_DEFERRED);
    if (!getenv("DIORAMA_SOAK")) return;
    assert_flat(&(showcase){.gpu = test_gpu()}, render_in_real_time, bytes_of_process, 1 << 20);
}

GPU_TEST_MAIN(TEST(the_gpu_layer_stays_flat), TEST(each_method_stays_flat), TEST(real_time_stays_flat),
              TEST(the_driver_stays_flat_too))
