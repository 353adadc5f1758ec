// An exposure that adapts, on a white matte wall whose radiance is that of the ambient light.
#include "stage.h"

static const float grey = 0.18F;

static void set_wall(float radiance) {
    add_matte(placed(0, 0, 0, 1.5F), (dio_rgb){1, 1, 1});
    add_light(DIO_LIGHT_AMBIENT, radiance);
    stage.scene.exposure_adaptation = 0.5F;
}

static void any_light_is_middle_grey_at_once_and_stays_so(void **state) {
    set_wall(1);
    const float radiances[] = {1e-7F, 1, 3e7F};
    for (int i = 0; i < 6; i++) {
        stage.lights[0].intensity = radiances[i % 3];
        stage.scene.temporal_antialiasing = i >= 3;
        for (int frame = 0; frame < 5; frame++) {
            stage.camera.is_cut = frame == 0;
            render();
            assert_near(at(0, 0).r, grey, 0.002);
        }
        assert_near(stage.stats.exposure * radiances[i % 3], grey, 0.002);
    }
}

static void it_eases_by_the_scenes_time(void **state) {
    set_wall(4096);
    stage.target = stage_target(DIO_FORMAT_RGBA16_FLOAT, DIO_FORMAT_NONE, 1);
    stage.scene.exposure = 2;
    for (int with_history = 0; with_history < 2; with_history++) {
        dio_renderer_destroy_frame(stage.renderer, 0);
        stage.scene.temporal_antialiasing = with_history;
        stage.lights[0].intensity = 4096;
        render();
        stage.lights[0].intensity = 4; // ten stops darker
        for (int frame = 1; frame <= 16; frame++) {
            stage.scene.time += 0.125F;
            render();
            assert_near(log2f(at(0, 0).r / (2 * grey)), -10 * expf(-0.25F * (float)frame), 0.03);
        }
    }
}

static void a_cancelled_frame_takes_no_step(void **state) {
    set_wall(16);
    render();
    stage.lights[0].intensity = 1;
    dio_frame frame;
    assert_ok(dio_frame_begin(stage.gpu, &frame));
    assert_ok(dio_renderer_render(stage.renderer, frame, stage.target, &stage.scene, NULL));
    dio_frame_cancel(frame);
    render();
    assert_near(log2f(at(0, 0).r / grey), -4 * expf(-1 / 30.0F), 0.01);
}

static void unlit_colours_and_an_empty_background_are_left_alone(void **state) {
    set_wall(500);
    stage.worlds[0] = placed(0.5F, 0, 0, 0.5F);
    add_unlit(placed(-0.5F, 0, 0, 0.5F), (dio_rgba){0.6F, 0.6F, 0.6F, 1});
    stage.target = stage_target(DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE, 1);
    stage.scene.encoding = DIO_ENCODING_LINEAR;
    for (uint32_t samples = 1; samples <= 3; samples++) {
        stage.scene.samples = samples;
        render();
        assert_near(at(-0.5F, 0).r, 0.6, 0.004);
        assert_near(at(0.5F, 0).r, grey - 0.04, 0.004); // the tone map's toe
        assert_empty(at(0, 0.9F));
    }
}

static void a_place_with_next_to_no_light_stays_dark(void **state) {
    set_wall(0x1p-20F);
    add_light(DIO_LIGHT_DIRECTIONAL, PI)->direction = (dio_vec3){0, 0, 1}; // on the wall's other side
    for (int frame = 0; frame < 4; frame++) render();
    assert_near(at(0, 0).r, 0x1p-6, 0.001);
}

static void it_stays_between_the_scenes_limits(void **state) {
    set_wall(1);
    stage.scene.exposure = 2;
    stage.scene.min_adapted_exposure = 0.25F, stage.scene.max_adapted_exposure = 8;
    const float radiances[] = {0.001F, 0.1F, 4}, exposures[] = {8, grey / 0.1F, 0.25F};
    for (int i = 0; i < 3; i++) {
        stage.lights[0].intensity = radiances[i];
        for (int frame = 0; frame < 3; frame++) {
            stage.camera.is_cut = frame == 0;
            render();
            assert_near(at(0, 0).r / (2 * exposures[i] * radiances[i]), 1, 0.01);
        }
    }
    stage.scene.min_adapted_exposure = 9;
    assert_fails(try_render(), DIO_RENDER_VALUE, "max_adapted_exposure");
}

STAGE_MAIN(STAGE_TEST(it_stays_between_the_scenes_limits), STAGE_TEST(any_light_is_middle_grey_at_once_and_stays_so),
           STAGE_TEST(it_eases_by_the_scenes_time), STAGE_TEST(a_cancelled_frame_takes_no_step),
           STAGE_TEST(unlit_colours_and_an_empty_background_are_left_alone),
           STAGE_TEST(a_place_with_next_to_no_light_stays_dark))
