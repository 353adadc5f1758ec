// What is kept between renders, the statistics that tell of it, and what is refused.
#include "tracing.h"

#include "render/passes/trace/pace.h"

#include <stdlib.h>
#include <string.h>

static const dio_trace_stats *const traced = &stage.stats.trace;

static void check_stage(const dio_trace_stage *work, uint32_t nodes) {
    assert_int_equal(work->node_count, nodes);
    assert_int_equal(work->encode_seconds > 0, nodes > 0);
}

static void render_with_work(uint32_t topology, uint32_t acceleration, uint32_t refit) {
    render();
    check_stage(&traced->topology, topology);
    check_stage(&traced->acceleration, acceleration);
    check_stage(&traced->refit, refit);
    assert_true(traced->trace.node_count > 0 && traced->trace.encode_seconds > 0);
}

static void the_statistics_say_what_was_traced_and_how_long_it_takes(void **state) {
    add_unlit(placed(0, 0, 0, 0.25F), RED);
    tracing.max_samples = 8;
    for (int i = 0; i < 8; i++) render();
    assert_true(traced->pixel_coverage == 1 && traced->gpu_seconds > 0);
    render();
    assert_true(traced->pixel_coverage == 0 && traced->gpu_seconds == 0);
    tracing.frame_seconds = 1e-9F;
    stage.materials[0].base_color = GREEN;
    render();
    assert_near(traced->pixel_coverage, 0.25 * 0.25, 0);
}

// A wall with a step in it, under two lamps of which a path samples one: red and green, with no blue.
static void add_noisy_wall(void) {
    add_matte(placed(0, 0, 0, 3), (dio_rgb){1, 1, 1});
    add_matte(placed(0, 0, 2, 0.3F), (dio_rgb){0, 0, 0})->emissive.b = 1;
    last_surface()->cast_shadows = false;
    add_light(DIO_LIGHT_DIRECTIONAL, PI)->color = (dio_rgb){1, 0, 0};
    add_light(DIO_LIGHT_DIRECTIONAL, PI)->color = (dio_rgb){0, 1, 0};
    stage.materials[0].base_color.b = 0;
    tracing.max_bounces = 1;
}

// Of red, over the top quarter of the picture, where it should be 1.
static double noise_on_the_wall(void) {
    double sum = 0;
    for (size_t i = 0; i < STAGE_PIXELS / 4; i++) sum += pow(stage.pixels[i].r - 1, 2);
    return sqrt(sum * 4 / (double)STAGE_PIXELS);
}

static void more_shadow_samples_reach_every_light(void **state) {
    add_noisy_wall();
    trace(1);
    assert_true(noise_on_the_wall() > 0.8);
    tracing.shadow_samples = 0;
    trace(1);
    assert_near(noise_on_the_wall(), 0, 1e-3);
    assert_color(at(0.8F, 0.8F), 1e-3, 1, 1, 0, 1);
    assert_color(at(0, 0), 1e-3, 0, 0, 1, 1);
    for (int i = 0; i < 3; i++) add_light(DIO_LIGHT_DIRECTIONAL, PI)->color = (dio_rgb){0, 1, 0};
    tracing.shadow_samples = 2;
    trace(64);
    assert_color(mean_near(0.7F, 0.7F, 0.25F), 0.03, 1, 4, 0, 1);
}

static void finish_denoised(void) {
    tracing.denoise = tracing.denoise_with_oidn = true;
    tracing.max_samples = 2;
    trace(2);
    assert_false(traced->used_oidn);
    tracing.restart = false;
}

static void without_its_library_the_usual_filter_denoises(void **state) {
    static dio_rgba filtered[STAGE_PIXELS];
    char *given = getenv("DIORAMA_OIDN") ? strdup(getenv("DIORAMA_OIDN")) : NULL;
    add_noisy_wall();
    finish_denoised();
    memcpy(filtered, stage.pixels, sizeof filtered);
    setenv("DIORAMA_OIDN", "/no/such/library.so", 1);
    assert_fails(try_render(), DIO_UNSUPPORTED, "DIORAMA_OIDN");
    setenv("DIORAMA_OIDN", "off", 1);
    render();
    render();
    assert_false(traced->used_oidn);
    assert_memory_equal(stage.pixels, filtered, sizeof filtered);
    setenv("DIORAMA_OIDN", given ? given : "", 1);
    free(given);
}

static void open_image_denoise_filters_a_finished_picture(void **state) {
    add_noisy_wall();
    stage.worlds[0] = placed(0, 1, 0, 1.5F);
    finish_denoised();
    render();
    if (!traced->used_oidn) skip();
    for (int i = 0; i < 2; i++) {
        assert_true(noise_on_the_wall() < 0.1);
        assert_empty(at(0, -0.8F));
        render();
    }
    tracing.max_samples = 4;
    render();
    assert_false(traced->used_oidn);
}

static void walk_aside(int frames) {
    for (int i = 0; i < frames; i++) {
        stage.camera.view.m[12] += 0.05F;
        render();
    }
}

static void a_reprojected_history_has_less_noise_and_no_trail(void **state) {
    add_noisy_wall();
    use_perspective(30, DIO_DEPTH_ZERO_TO_ONE);
    tracing.reproject = true;
    walk_aside(12);
    assert_true(noise_on_the_wall() < 0.45); // one sample has 1, and the mean of twelve 0.29
    assert_near(mean_near(0, 0.75F, 0.2F).r, 1, 0.15);
    assert_near(at(0.1F, 0).b + at(0.2F, 0).b + at(0, 0).b, 0, 0); // the near square was here, and is now at 0.75
    assert_near(at(0.75F, 0).b, 1, 1e-3);

    stage.camera.is_cut = true;
    walk_aside(1);
    assert_true(noise_on_the_wall() > 0.8);
    stage.camera.is_cut = false;
    walk_aside(4);
    stage.lights[0].intensity = 0;
    walk_aside(1);
    assert_near(mean_of_all().r, 0, 0);
}

static void each_change_runs_only_its_own_stage(void **state) {
    add_unlit(placed(0, 0, 0, 0.25F), RED);
    add_ball((dio_vec3){0.5F, 0.5F, 0}, 0.25F, false);
    render_with_work(2, 1, 0);
    render_with_work(0, 0, 0);
    stage.camera.view.m[12] = 0.01F;
    stage.materials[0].base_color = GREEN;
    render_with_work(0, 0, 0);
    assert_green(at(0, 0));
    stage.worlds[0].m[12] = -0.5F;
    render_with_work(0, 0, 1);
    assert_green(at(-0.5F, 0));
    assert_empty(at(0, 0));
    add_unlit(placed(0, -0.5F, 0, 0.25F), BLUE);
    render_with_work(0, 1, 0);
    assert_blue(at(0, -0.5F));
    stage.surfaces[2].visible = false;
    render_with_work(0, 1, 0);
    assert_empty(at(0, -0.5F));

    dio_mesh_data half = quad_data();
    half.index_count = 3;
    assert_ok(dio_mesh_update(stage.quad, &half));
    render_with_work(1, 1, 0);
    assert_green(at(-0.4F, -0.1F));
    assert_empty(at(-0.6F, 0.1F));
    stage.scene.surface_count = 0;
    render_with_work(0, 0, 0);
    assert_empty(mean_of_all());
}

static void statistics_count_dispatches_and_come_before_the_submit(void **state) {
    add_unlit(placed(0, 0, 0, 1), RED);
    render();
    tracing.denoise = true;
    dio_gpu_counters before = test_gpu_counters();
    dio_frame frame = begin_frame();
    assert_ok(dio_renderer_render(stage.renderer, frame, stage.target, &stage.scene, &stage.stats));
    assert_int_equal(test_gpu_counters().frames_submitted, before.frames_submitted);
    assert_ok(dio_frame_submit(frame));
    dio_gpu_counters after = test_gpu_counters();
    assert_int_equal(traced->trace.node_count, after.dispatches - before.dispatches + after.draws - before.draws);
    assert_int_equal(traced->trace.pass_count + traced->trace.coalesced_count, after.dispatches - before.dispatches);
    assert_int_equal(traced->trace.pass_count, 1);
    assert_int_equal(stage.stats.method, DIO_METHOD_TRACE);
    assert_int_equal(stage.stats.triangle_count, 2);

    stage.scene.view = DIO_VIEW_DEBUG_NORMALS;
    render();
    assert_int_equal(stage.stats.method, DIO_METHOD_FORWARD);
    assert_non_null(stage.stats.fallback_reason);
    assert_int_equal(traced->trace.node_count, 0);
}

static void render_to_count(uint32_t samples) {
    render();
    assert_int_equal(traced->sample_count, samples);
}

static void the_history_restarts_when_the_light_would_change(void **state) {
    add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 1, 1});
    add_light(DIO_LIGHT_POINT, 1)->position.z = 1;
    add_light(DIO_LIGHT_AMBIENT, 1);
    float *causes[] = {&stage.camera.view.m[12],    &stage.worlds[0].m[13],     &stage.materials[0].emissive_strength,
                       &stage.lights[0].position.x, &stage.lights[1].intensity, &stage.scene.fog_density,
                       &tracing.lens_radius};
    render_to_count(1);
    for (size_t i = 0; i < DIO_COUNT_OF(causes); i++) {
        render_to_count(2);
        *causes[i] += 0.125F;
        render_to_count(1);
    }
    float bright = at(0, 0).r;
    tracing.max_samples = 1;
    stage.scene.exposure = 0.5F;
    render_to_count(1);
    assert_near(at(0, 0).r, bright / 2, 1e-6);
    tracing.max_samples = 6;
    stage.scene.samples = 4;
    stage.scene.tone_map = DIO_TONE_MAP_ACES;
    render_to_count(5);
    render_to_count(6);
    assert_ok(dio_target_resize(stage.target, 7, 5));
    assert_ok(try_render());
    assert_int_equal(traced->sample_count, 4);
}

static void a_steady_frame_allocates_nothing_and_uploads_no_scene(void **state) {
    add_ball((dio_vec3){0, 0, 0}, 1, false);
    for (size_t i = 0; i < 8; i++) render();
    size_t allocations = allocations_made();
    dio_gpu_counters before = test_gpu_counters();
    assert_ok(try_render());
    assert_int_equal(allocations_made(), allocations);
    assert_int_equal(test_gpu_counters().pipelines_created, before.pipelines_created);
    assert_true(test_gpu_counters().bytes_uploaded - before.bytes_uploaded < 256);
}

static void a_cancelled_frame_adds_nothing(void **state) {
    add_unlit(placed(0, 0, 0, 1), RED);
    render();
    stage.materials[0].base_color = GREEN;
    dio_frame frame = begin_frame();
    assert_ok(dio_renderer_render(stage.renderer, frame, stage.target, &stage.scene, NULL));
    dio_frame_cancel(frame);
    render_to_count(1);
    assert_green(at(0, 0));
}

static void two_renders_before_a_submit_give_two_pictures(void **state) {
    dio_target other = stage_target(DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_NONE, 1);
    add_unlit(placed(-0.5F, 0, 0, 0.25F), RED);
    dio_frame frame = begin_frame();
    assert_ok(dio_renderer_render(stage.renderer, frame, other, &stage.scene, NULL));
    stage.worlds[0].m[12] = 0.5F;
    stage.camera.view.m[13] = 0.5F;
    stage.materials[0].base_color = GREEN;
    assert_ok(dio_renderer_render(stage.renderer, frame, stage.target, &stage.scene, NULL));
    assert_ok(dio_frame_submit(frame));
    read_stage(other);
    assert_red(at(-0.5F, 0));
    read_stage(stage.target);
    assert_green(at(0.5F, 0.5F));
}

static void what_has_no_area_is_passed_over(void **state) {
    dio_mesh_data stub = quad_data();
    stub.topology = DIO_TRIANGLE_STRIP;
    stub.index_count = 2;
    add_unlit(placed(0, 0, 0, 1), RED);
    add_unlit(placed(0, 0, 1, 0), GREEN);
    add_unlit(placed(0, 0, 1, 1), GREEN);
    last_surface()->mesh = stage_mesh(&stub);
    add_unlit(placed(0.5F, 0, 1, 0.25F), BLUE);
    stage.worlds[3].m[10] = 0; // which leaves the quad as it is
    render();
    assert_red(at(0, 0));
    assert_blue(at(0.5F, 0));
}

// ---- Pace ----

static void a_moving_scene_is_traced_smaller_to_hold_the_frame_time(void **state) {
    add_unlit(placed(0, 0, 0, 0.75F), RED);
    tracing.frame_seconds = 1e-9F;
    for (size_t i = 0; i < 4; i++) {
        stage.camera.view.m[12] += 1e-3F;
        render();
        assert_int_equal(traced->width, STAGE_SIZE / 4);
        assert_red(at(0.3F, 0.3F));
    }
    tracing.frame_seconds = 1e3F;
    stage.camera.view.m[12] = 0;
    render();
    assert_int_equal(traced->width, STAGE_SIZE);
    tracing.frame_seconds = 1e-9F;
    render_to_count(2); // at rest it is always whole
    assert_near(traced->resolution_scale, 1, 0);
    assert_near(dio_pace_scale(&(dio_pace){.seconds_per_path = 1e-7}, 1e6, 0.025, 0.1F), 0.5, 1e-6);
}

static double paths_in_a_dispatch(const dio_pace *pace, dio_adapter_type type) {
    dio_film film = {.width = 7680, .height = 4320, .subject = 1};
    dio_batch_size batch = dio_pace_batch(pace, &(dio_gpu_info){.adapter.type = type}, &film, 4096, 16);
    return (double)batch.samples * batch.rows * film.width;
}

static void dispatches_are_short_until_the_picture_has_been_timed(void **state) {
    dio_pace pace = {.known_subject = 2, .known_rate = 1e8};
    assert_true(paths_in_a_dispatch(&pace, DIO_ADAPTER_INTEGRATED) < 3e5);
    assert_true(paths_in_a_dispatch(&pace, DIO_ADAPTER_DISCRETE) < 2e6);
    pace.known_subject = 1;
    assert_near(paths_in_a_dispatch(&pace, DIO_ADAPTER_DISCRETE) / pace.known_rate, 0.075, 0.026);
}

// ---- Refusals ----

static void options_out_of_range_are_named(void **state) {
    tracing.max_bounces = 257;
    assert_fails(try_render(), DIO_RENDER_VALUE, "scene.trace.max_bounces");
    tracing.max_bounces = 1;
    tracing.lens_radius = NAN;
    assert_fails(try_render(), DIO_RENDER_VALUE, "scene.trace.lens_radius");
}

static void a_failed_allocation_is_an_error_that_the_next_render_gets_over(void **state) {
    add_unlit(placed(0, 0, 0, 1), WHITE)->maps[DIO_MAP_BASE_COLOR].image =
        stage_image(1, 1, (const uint8_t[]){255, 0, 0, 255});
    render();
    for (size_t successes = 0;; successes++) {
        dio_renderer_destroy_frame(stage.renderer, 0);
        fail_allocation_after(successes);
        dio_status status = try_render();
        if (!stop_failing_allocations()) break;
        assert_true(status == DIO_OK || status == DIO_OUT_OF_MEMORY);
        render();
        assert_red(at(0, 0));
    }
}

STAGE_MAIN(TRACE_TEST(each_change_runs_only_its_own_stage),
           TRACE_TEST(statistics_count_dispatches_and_come_before_the_submit),
           TRACE_TEST(the_history_restarts_when_the_light_would_change),
           TRACE_TEST(a_steady_frame_allocates_nothing_and_uploads_no_scene),
           TRACE_TEST(the_statistics_say_what_was_traced_and_how_long_it_takes),
           TRACE_TEST(more_shadow_samples_reach_every_light),
           TRACE_TEST(a_reprojected_history_has_less_noise_and_no_trail),
           TRACE_TEST(without_its_library_the_usual_filter_denoises),
           TRACE_TEST(open_image_denoise_filters_a_finished_picture), TRACE_TEST(a_cancelled_frame_adds_nothing),
           TRACE_TEST(two_renders_before_a_submit_give_two_pictures),
           TRACE_TEST(a_moving_scene_is_traced_smaller_to_hold_the_frame_time),
           TRACE_TEST(dispatches_are_short_until_the_picture_has_been_timed),
           TRACE_TEST(what_has_no_area_is_passed_over), TRACE_TEST(options_out_of_range_are_named),
           TRACE_TEST(a_failed_allocation_is_an_error_that_the_next_render_gets_over))
