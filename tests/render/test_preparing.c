// Preparing a scene, and the rehearsals that it is made of.
#include "stage.h"

#include <diorama/particles.h>
#include <diorama/platform.h>
#include <diorama/rehearsal.h>

#include <string.h>

static const char red_source[] = "override level = 0.0; @fragment fn fs_main() -> @location(0) vec4f {"
                                 "    return vec4f(level, 0.0, 0.0, 1.0); }";

static uint64_t pipelines(void) {
    return test_gpu_counters().pipelines_created;
}

static void prepare(const dio_scene *scene) {
    for (bool is_ready = false; !is_ready; dio_os_sleep(0.001)) {
        assert_ok(dio_renderer_prepare(stage.renderer, stage.target, scene, &is_ready));
    }
}

static dio_draw red_effect(void) {
    dio_draw effect;
    dio_draw_options options = dio_effect_defaults();
    options.constants = &(dio_constant){"level", 1};
    options.constant_count = 1;
    assert_ok(dio_effect_create(make_shader(red_source), &options, &effect));
    return effect;
}

static dio_status rehearse_effect(dio_draw effect, bool *out_ready) {
    dio_frame rehearsal;
    assert_ok(dio_rehearsal_begin(stage.gpu, &rehearsal));
    dio_frame_effect(rehearsal, stage.target, effect);
    return dio_rehearsal_end(rehearsal, out_ready);
}

static void a_rehearsal_builds_the_pipeline_and_draws_nothing(void **state) {
    add_unlit(placed(0, 0, 0, 1), GREEN);
    render();
    dio_gpu_counters before = test_gpu_counters();
    dio_draw effect = red_effect();
    for (bool is_ready = false; !is_ready; dio_os_sleep(0.001)) assert_ok(rehearse_effect(effect, &is_ready));
    assert_int_equal(pipelines(), before.pipelines_created + 1);
    assert_int_equal(test_gpu_counters().frames_dropped, before.frames_dropped);
    read_stage(stage.target);
    assert_green(at(0, 0));
    assert_ok(dio_draw_submit(effect, stage.target, 1));
    read_stage(stage.target);
    assert_red(at(0, 0));
    assert_int_equal(pipelines(), before.pipelines_created + 1);
}

static void a_frame_does_not_need_the_rehearsal_to_have_finished(void **state) {
    bool is_ready = false;
    dio_draw abandoned = red_effect(), effect = red_effect();
    uint64_t before = pipelines();
    assert_ok(rehearse_effect(effect, &is_ready));
    assert_ok(dio_draw_submit(effect, stage.target, 1));
    assert_int_equal(pipelines(), before + 1);
    assert_ok(rehearse_effect(abandoned, &is_ready));
    dio_draw_destroy(abandoned);
    read_stage(stage.target);
    assert_red(at(0, 0));
}

// WebGPU allows 256 invocations in a workgroup, which only building the pipeline finds out.
static void a_pipeline_that_cannot_be_built_is_an_error_of_the_rehearsal(void **state) {
    if (!test_gpu_info()->has_compute || test_gpu_info()->adapter.backend == DIO_BACKEND_WEBGPU) skip();
    dio_shader shader = make_shader("@compute @workgroup_size(64, 64) fn cs_main() {}");
    dio_compute compute = {0};
    dio_status status = DIO_OK;
    for (bool is_ready = false; !status; dio_os_sleep(0.001)) {
        assert_false(is_ready);
        dio_frame rehearsal;
        assert_ok(dio_rehearsal_begin(stage.gpu, &rehearsal));
        if (!compute.id) dio_frame_fail(rehearsal, dio_compute_create(shader, NULL, &compute));
        dio_frame_dispatch(rehearsal, compute, 1, 1, 1);
        status = dio_rehearsal_end(rehearsal, &is_ready);
    }
    assert_fails(status, DIO_GPU_VALIDATION, "workgroup");
}

static void a_rehearsal_is_not_a_frame(void **state) {
    dio_frame frame = begin_frame(), rehearsal, second;
    bool is_ready = true;
    assert_fails(dio_rehearsal_end(frame, &is_ready), DIO_STATE, "not a rehearsal");
    assert_ok(dio_rehearsal_begin(stage.gpu, &rehearsal));
    assert_fails(dio_rehearsal_begin(stage.gpu, &second), DIO_STATE, "already open");
    assert_true(dio_frame_is_rehearsal(rehearsal) && !dio_frame_is_rehearsal(frame));
    for (int i = 0; i < 2; i++) {
        assert_true(dio_frame_claim_slow_step(frame));
        assert_int_equal(dio_frame_claim_slow_step(rehearsal), i == 0);
    }
    assert_ok(dio_rehearsal_end(rehearsal, &is_ready));
    assert_false(is_ready);
    assert_ok(dio_frame_submit(frame));
    assert_ok(dio_rehearsal_begin(stage.gpu, &rehearsal));
    assert_fails(dio_frame_submit(rehearsal), DIO_STATE, "cannot be submitted");
    assert_false(dio_frame_is_rehearsal(frame = begin_frame()));
    dio_frame_cancel(frame);
}

static void a_prepared_scene_builds_nothing_when_things_come_into_view_or_move(void **state) {
    stage.scene.method = DIO_METHOD_DEFERRED;
    stage.scene.shadows = stage.scene.temporal_antialiasing = true;
    stage.scene.shadow_size = 64;
    add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 1, 1});
    add_unlit(placed(40, 0, 1, -0.3F), (dio_rgba){1, 0, 0, 0.5F});
    add_matte(placed(40, 0, 2, 0.2F), (dio_rgb){0, 1, 0})->alpha_mode = DIO_ALPHA_MASK;
    dio_light *lamp = add_light(DIO_LIGHT_POINT, 5);
    lamp->position = (dio_vec3){40, 0, 3}, lamp->range = 6;
    add_light(DIO_LIGHT_SPOT, 5)->position = (dio_vec3){0, 0, 3};
    prepare(&stage.scene);
    uint64_t before = pipelines();
    for (int step = 0; step < 5; step++) {
        if (step == 2) stage.worlds[1].m[12] = stage.worlds[2].m[12] = lamp->position.x = 0;
        if (step == 3) lamp->position.x = 0.5F;
        render();
    }
    assert_true(at(0, 0).g > 0.1F && at(0, 0).r < 0.1F);
    assert_int_equal(pipelines(), before);
}

static dio_instances give_collection(size_t capacity) {
    dio_surface *surface = last_surface();
    surface->transforms = NULL, surface->transform_count = 0;
    assert_ok(dio_instances_create(capacity,
                                   DIO_INSTANCE_ATTRIBUTES({"tint", DIO_INSTANCE_FLOAT32X4, (float[]){1, 1, 1, 1}}),
                                   &surface->instances));
    return surface->instances;
}

static void add_copies(dio_instances collection, int count, dio_mat4 world) {
    assert_ok(dio_instances_grow(collection, 64));
    for (dio_instance added; count > 0; count--) {
        assert_ok(dio_instances_add(collection, NULL, 0, &added));
        assert_ok(dio_instances_set_world(collection, added, &world));
    }
}

// A game begins with no sparks, scorch marks or enemies.
static void surfaces_that_are_empty_or_hidden_are_prepared_too(void **state) {
    dio_particles look = dio_particles_defaults();
    stage.scene.transparency = DIO_TRANSPARENCY_INSTANCE;
    add_unlit(placed(0, 0, 0, 1), WHITE);
    add_unlit(placed(-0.5F, 0.5F, 0, 0.4F), RED);
    last_surface()->is_decal = true, last_surface()->transform_count = 0;
    add_unlit(placed(0.5F, 0.5F, 1, 0.3F), GREEN)->alpha_mode = DIO_ALPHA_MASK;
    last_surface()->visible = false;
    add_unlit(placed(0, 0, 0, 1), BLUE)->alpha_mode = DIO_ALPHA_BLEND;
    last_surface()->particles = &look, last_surface()->color_attribute = "tint";
    dio_instances sparks = give_collection(64);
    add_unlit(placed(0, 0, 0, 1), RED)->double_sided = true;
    dio_instances crowd = give_collection(0);
    prepare(&stage.scene);
    uint64_t before = pipelines();

    stage.surfaces[1].transform_count = 1;
    add_copies(crowd, 30, placed(0.5F, -0.5F, 1, 0.3F)); // it is large by its first render
    dio_renderer_destroy_frame(stage.renderer, stage.scene.id);
    render();
    assert_color(at(0.5F, 0.5F), 0.002, 1, 1, 1, 1);
    stage.surfaces[2].visible = true;
    for (int count = 1; count < 100; count *= 20) { // many are sorted in another way than few
        add_copies(sparks, count, placed(-0.5F, -0.5F, 1, 0.3F));
        render();
    }
    assert_red(at(-0.5F, 0.5F));
    assert_green(at(0.5F, 0.5F));
    assert_blue(at(-0.5F, -0.5F));
    assert_red(at(0.5F, -0.5F));
    assert_int_equal(pipelines(), before);
    dio_instances_destroy(sparks), dio_instances_destroy(crowd);
}

static dio_image large_map(uint32_t abgr) {
    enum { SIDE = 512 }; // its mips are made on the GPU
    static uint32_t texels[SIDE * SIDE];
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) texels[i] = abgr;
    return stage_image(SIDE, SIDE, (const uint8_t *)texels);
}

static void a_coming_models_maps_are_uploaded_ahead_and_the_present_ones_are_kept(void **state) {
    add_unlit(placed(-0.5F, 0, 0, 0.4F), WHITE)->maps[DIO_MAP_BASE_COLOR].image = large_map(0xff0000ff);
    render();
    render();
    add_unlit(placed(0.5F, 0, 0, 0.4F), WHITE)->maps[DIO_MAP_BASE_COLOR].image = large_map(0xff00ff00);
    dio_scene coming = stage.scene;
    coming.id++;
    uint64_t before = test_gpu_counters().bytes_uploaded, map_bytes = (uint64_t)512 * 512 * 4;
    prepare(&coming);
    uint64_t prepared = test_gpu_counters().bytes_uploaded;
    assert_int_equal((prepared - before) / map_bytes, 1);
    render();
    assert_true(test_gpu_counters().bytes_uploaded - prepared < map_bytes);
    assert_red(at(-0.5F, 0));
    assert_green(at(0.5F, 0));
    dio_renderer_destroy_frame(stage.renderer, coming.id);
}

static void preparing_between_frames_leaves_their_history_alone(void **state) {
    static dio_rgba undisturbed[STAGE_SIZE * STAGE_SIZE];
    stage.scene.temporal_antialiasing = true;
    add_unlit(placed(0.013F, 0.021F, 0, 0.5F), WHITE);
    for (int prepares = 0; prepares < 2; prepares++) {
        dio_renderer_destroy_frame(stage.renderer, stage.scene.id);
        for (int i = 0; i < 4; i++) {
            dio_scene other = stage.scene;
            other.id += (uint64_t)(i % 2);
            if (prepares) prepare(&other);
            render();
        }
        if (!prepares) memcpy(undisturbed, stage.pixels, sizeof undisturbed);
    }
    assert_memory_equal(stage.pixels, undisturbed, sizeof undisturbed);
    dio_renderer_destroy_frame(stage.renderer, stage.scene.id + 1);
}

STAGE_MAIN(STAGE_TEST(surfaces_that_are_empty_or_hidden_are_prepared_too),
           STAGE_TEST(a_prepared_scene_builds_nothing_when_things_come_into_view_or_move),
           STAGE_TEST(a_rehearsal_builds_the_pipeline_and_draws_nothing),
           STAGE_TEST(a_frame_does_not_need_the_rehearsal_to_have_finished),
           STAGE_TEST(a_pipeline_that_cannot_be_built_is_an_error_of_the_rehearsal),
           STAGE_TEST(a_rehearsal_is_not_a_frame),
           STAGE_TEST(a_coming_models_maps_are_uploaded_ahead_and_the_present_ones_are_kept),
           STAGE_TEST(preparing_between_frames_leaves_their_history_alone))
