// Temporal anti-aliasing, against stills of many samples.
#include "stage.h"

#include <string.h>

enum { SIDE = 128, PIXELS = SIDE * SIDE, FRAMES = 16 };

typedef struct picture {
    dio_rgba pixels[PIXELS];
} picture;

static picture smoothed, single, still;

static void use_large_target(void) {
    stage.target = stage_target(DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE, 1);
    assert_ok(dio_target_resize(stage.target, SIDE, SIDE));
    stage.scene.background = (dio_rgba){0.3F, 0.4F, 0.6F, 1};
    stage.scene.temporal_antialiasing = true;
}

static void take(picture *out) {
    assert_ok(try_render());
    memcpy(out->pixels, read_pixels(stage.target), sizeof out->pixels);
}

// Takes the last frame, and then the same moment with one sample and with 64, as a scene of another id.
static void take_all(void) {
    take(&smoothed);
    dio_scene scene = stage.scene;
    stage.scene.id = 1;
    stage.scene.temporal_antialiasing = false;
    stage.scene.resolution_scale = 1;
    take(&single);
    stage.scene.samples = 64;
    take(&still);
    dio_renderer_destroy_frame(stage.renderer, 1);
    stage.scene = scene;
}

static double squared_error(dio_rgba a, dio_rgba b) {
    return (pow(a.r - b.r, 2) + pow(a.g - b.g, 2) + pow(a.b - b.b, 2)) / 3;
}

// How many decibels nearer the still the smoothed picture is than one sample.
static double gain(const char *what) {
    double of_single = 0, of_smoothed = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        of_single += squared_error(single.pixels[i], still.pixels[i]);
        of_smoothed += squared_error(smoothed.pixels[i], still.pixels[i]);
    }
    print_message("%s: %.1f dB\n", what, 10 * log10(of_single / of_smoothed));
    return 10 * log10(of_single / of_smoothed);
}

static dio_mat4 turned(float x, float y, float z, float scale, float angle) {
    float c = cosf(angle) * scale, s = sinf(angle) * scale;
    return (dio_mat4){{c, s, 0, 0, -s, c, 0, 0, 0, 0, scale, 0, x, y, z, 1}};
}

static void add_tiles(dio_alpha_mode mode) {
    static const uint8_t holes[] = {255, 255, 255, 255, 255, 255, 255, 0, 255, 255, 255, 0, 255, 255, 255, 255};
    dio_image image = stage_image(2, 2, holes);
    uint64_t seed = 1;
    for (int i = 0; i < 24; i++) {
        dio_mat4 world = turned(random_between(&seed, -1, 1), random_between(&seed, -1, 1), (float)i / 24,
                                random_between(&seed, 0.05F, 0.25F), random_between(&seed, 0, PI));
        dio_material *material = add_matte(world, (dio_rgb){(float)(i & 1), (float)(i % 3) / 2, (float)(i % 5) / 4});
        material->alpha_mode = mode;
        if (mode == DIO_ALPHA_BLEND) material->base_color.a = 0.7F;
        if (mode == DIO_ALPHA_MASK) material->maps[DIO_MAP_BASE_COLOR].image = image;
    }
    add_light(DIO_LIGHT_AMBIENT, 0.8F);
}

static void fly_camera(void) {
    use_perspective(30, DIO_DEPTH_ZERO_TO_ONE);
    for (int frame = 0; frame <= FRAMES; frame++) {
        float angle = 0.02F * (float)frame;
        dio_vec3 eye = {5 * sinf(angle), 0.03F * (float)frame, 5 * cosf(angle)};
        assert_ok(dio_look_at(eye, (dio_vec3){0.013F * (float)frame, 0, 0}, (dio_vec3){0, 1, 0}, &stage.camera.view));
        if (frame < FRAMES) assert_ok(try_render());
    }
    take_all();
}

static void opaque_edges_converge_under_a_moving_camera(void **state) {
    use_large_target();
    add_tiles(DIO_ALPHA_OPAQUE);
    fly_camera();
    assert_true(gain("forward") >= 4);
    stage.scene.method = DIO_METHOD_DEFERRED;
    fly_camera();
    assert_true(gain("deferred") >= 4);
    stage.target = stage_target(DIO_FORMAT_RGBA8_SRGB, DIO_FORMAT_NONE, 1);
    assert_ok(dio_target_resize(stage.target, SIDE, SIDE));
    fly_camera();
    assert_true(gain("sRGB target") >= 4);
}

static void blended_edges_converge(void **state) {
    use_large_target();
    add_tiles(DIO_ALPHA_BLEND);
    fly_camera();
    assert_true(gain("blended") >= 4);
}

static void cut_out_edges_converge(void **state) {
    use_large_target();
    add_tiles(DIO_ALPHA_MASK);
    fly_camera();
    assert_true(gain("cut-out") >= 4);
}

// The most red of the pixels that have none within two pixels in the still.
static float trail(void) {
    float most = 0;
    for (int y = 2; y < SIDE - 2; y++) {
        for (int x = 2; x < SIDE - 2; x++) {
            float near = 0;
            for (int i = 0; i < 25; i++) near += still.pixels[(y + i / 5 - 2) * SIDE + x + i % 5 - 2].r;
            if (near == 0) most = fmaxf(most, smoothed.pixels[y * SIDE + x].r);
        }
    }
    return most;
}

// Green specks, so that every pixel has a wide range of colours round it, which a trail could hide in.
static void add_speckled_wall(void) {
    static uint8_t specks[64 * 64 * 4];
    uint64_t seed = 2;
    for (size_t i = 0; i < sizeof specks; i += 4) {
        specks[i + 1] = (uint8_t)random_bits(&seed);
        specks[i + 3] = 255;
    }
    add_unlit(placed(0, 0, -2, 1), WHITE)->maps[DIO_MAP_BASE_COLOR].image = stage_image(64, 64, specks);
}

static void add_skinned_quad(const dio_mat4 *joint, dio_rgba color) {
    static const uint16_t joints[16] = {0};
    static const float weights[16] = {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
    dio_mesh_data data = quad_data();
    data.influences = 4;
    data.joints = joints;
    data.weights = weights;
    add_unlit(placed(0, 0, 1, 1), color);
    last_surface()->mesh = stage_mesh(&data);
    last_surface()->joints = joint;
    last_surface()->joint_count = 1;
}

static void move_joint(dio_mat4 *joint) {
    for (int frame = 0; frame <= FRAMES; frame++) {
        *joint = turned(-0.5F + 0.057F * (float)frame, 0.011F * (float)frame, 0, 0.3F, 0.3F + 0.02F * (float)frame);
        if (frame < FRAMES) assert_ok(try_render());
    }
    take_all();
}

static void a_skinned_surface_converges_and_leaves_no_trail(void **state) {
    dio_mat4 joint = DIO_MAT4_IDENTITY;
    use_large_target();
    add_skinned_quad(&joint, RED);
    move_joint(&joint);
    assert_true(gain("skinned") >= 4);

    add_speckled_wall();
    move_joint(&joint);
    assert_near(trail(), 0, 0);
    stage.materials[0].alpha_mode = DIO_ALPHA_BLEND;
    stage.materials[0].base_color.a = 0.3F;
    move_joint(&joint);
    assert_near(trail(), 0, 0);
}

// The still at half the size and enlarged again, which is the best that a bilinear filter could be given.
static void enlarge_half_of_the_still(picture *out) {
    dio_image_resize_options options = dio_image_resize_defaults();
    dio_image half, whole;
    dio_pixels pixels;
    options.filter = DIO_IMAGE_FILTER_BOX;
    assert_ok(dio_pixels_resize(&(dio_pixels){SIDE, SIDE, DIO_PIXEL_FLOAT32, still.pixels}, SIDE / 2, SIDE / 2,
                                &options, &half));
    options.filter = DIO_IMAGE_FILTER_TENT;
    assert_ok(dio_image_resize(half, SIDE, SIDE, &options, &whole));
    assert_ok(dio_image_get_pixels(whole, &pixels));
    memcpy(out->pixels, pixels.data, sizeof out->pixels);
    dio_image_destroy(half);
    dio_image_destroy(whole);
}

static void upscaling_finds_detail_that_enlarging_cannot(void **state) {
    use_large_target();
    add_tiles(DIO_ALPHA_MASK);
    stage.scene.resolution_scale = 0.5F;
    for (int frame = 0; frame < 2 * FRAMES; frame++) assert_ok(try_render());
    take_all();
    enlarge_half_of_the_still(&single);
    assert_true(gain("at rest") >= 5);
    stage.scene.method = DIO_METHOD_DEFERRED;
    fly_camera();
    enlarge_half_of_the_still(&single);
    assert_true(gain("moving") >= 1);
}

static void an_upscaled_surface_leaves_no_trail(void **state) {
    dio_mat4 joint = DIO_MAT4_IDENTITY;
    use_large_target();
    stage.scene.resolution_scale = 0.7F;
    add_skinned_quad(&joint, RED);
    add_speckled_wall();
    move_joint(&joint);
    assert_near(trail(), 0, 0.02);
}

static dio_status check_sizes(const dio_pass_input *input, void *user) {
    const dio_texture textures[] = {input->color, input->depth, input->normals, input->velocity};
    for (size_t i = 0; i < 4; i++) {
        dio_texture_info info = dio_texture_info_defaults();
        assert_ok(dio_texture_get_info(textures[i], &info));
        assert_true(info.width == input->width && info.height == input->height);
    }
    *(uint32_t *)user = input->width;
    return DIO_OK;
}

static void outputs_depth_and_late_passes_have_the_full_size(void **state) {
    static dio_rgba exact[STAGE_SIZE * STAGE_SIZE];
    add_unlit(turned(0.3F, 0.3F, 0, 0.4F, 0.3F), RED);
    stage.target = stage_target(DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_DEPTH32_FLOAT, 1);
    dio_target output = stage_target(DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_NONE, 1);
    stage.scene.outputs[DIO_OUTPUT_DEPTH] = dio_target_color(output, 0);
    render();
    memcpy(exact, read_pixels(output), sizeof exact);

    uint32_t widths[2] = {0};
    dio_user_pass passes[2] = {dio_user_pass_defaults(), dio_user_pass_defaults()};
    for (size_t i = 0; i < 2; i++) {
        passes[i].encode = check_sizes, passes[i].user = &widths[i];
        passes[i].needs = DIO_NEEDS_COLOR | DIO_NEEDS_DEPTH | DIO_NEEDS_NORMALS | DIO_NEEDS_VELOCITY;
    }
    passes[1].point = DIO_PASS_BEFORE_TONE_MAP;
    stage.scene.passes = passes;
    stage.scene.resolution_scale = 0.4F;
    for (stage.scene.pass_count = 0; stage.scene.pass_count <= 2; stage.scene.pass_count += 2) {
        render();
        render();
        assert_red(at(0.3F, 0.3F));
        assert_memory_equal(read_pixels(output), exact, sizeof exact);
        assert_ok(
            dio_texture_read_colors(dio_target_depth(stage.target), NULL, stage.pixels, sizeof exact / sizeof *exact));
        assert_near(at(0.3F, 0.3F).r, 0.5, 1e-6);
        assert_near(at(-0.5F, -0.5F).r, 1, 0);
    }
    assert_true(widths[0] == 13 && widths[1] == STAGE_SIZE);
}

// With no history, the picture is one sample of flat colours, and so has no mixed pixel.
static size_t mixed_pixels(void) {
    render();
    size_t count = 0;
    for (size_t i = 0; i < (size_t)STAGE_SIZE * STAGE_SIZE; i++) count += fabsf(stage.pixels[i].a - 0.5F) < 0.49F;
    return count;
}

static void gather_history(void) {
    for (int i = 0; i < 4; i++) render();
    assert_true(mixed_pixels() > 20);
}

static void a_cut_a_resize_or_a_pause_leaves_no_history(void **state) {
    add_unlit(turned(0, 0, 0, 0.5F, 0.3F), RED);
    stage.scene.temporal_antialiasing = true;
    assert_int_equal(mixed_pixels(), 0);

    gather_history();
    stage.camera.is_cut = true;
    assert_int_equal(mixed_pixels(), 0);
    stage.camera.is_cut = false;

    gather_history();
    assert_ok(dio_target_resize(stage.target, 20, 50));
    assert_ok(try_render());
    assert_ok(dio_target_resize(stage.target, STAGE_SIZE, STAGE_SIZE));
    assert_int_equal(mixed_pixels(), 0);

    gather_history();
    stage.scene.temporal_antialiasing = false;
    render();
    stage.scene.temporal_antialiasing = true;
    assert_int_equal(mixed_pixels(), 0);
}

static void render_and_cancel(void) {
    dio_mat4 world = stage.worlds[0];
    stage.worlds[0] = placed(0.1F, 0.3F, 2, 0.7F);
    stage.materials[0].base_color = GREEN;
    dio_frame frame = begin_frame();
    assert_ok(dio_renderer_render(stage.renderer, frame, stage.target, &stage.scene, NULL));
    dio_frame_cancel(frame);
    stage.worlds[0] = world;
    stage.materials[0].base_color = RED;
}

static void cancelled_frames_might_never_have_been(void **state) {
    add_unlit(placed(0, 0, 0, 1), RED);
    stage.scene.temporal_antialiasing = true;
    dio_rgba expected[STAGE_SIZE * STAGE_SIZE];
    for (int cancels = 0; cancels <= 2; cancels++) {
        dio_renderer_destroy_frame(stage.renderer, 0);
        for (int frame = 0; frame < 5; frame++) {
            stage.worlds[0] = turned(0.04F * (float)frame, 0, 0, 0.5F, 0.3F);
            for (int i = 0; i < cancels; i++) render_and_cancel();
            render();
        }
        if (!cancels) memcpy(expected, stage.pixels, sizeof expected);
        assert_memory_equal(stage.pixels, expected, sizeof expected);
    }
}

STAGE_MAIN(STAGE_TEST(cancelled_frames_might_never_have_been), STAGE_TEST(opaque_edges_converge_under_a_moving_camera),
           STAGE_TEST(upscaling_finds_detail_that_enlarging_cannot), STAGE_TEST(an_upscaled_surface_leaves_no_trail),
           STAGE_TEST(outputs_depth_and_late_passes_have_the_full_size), STAGE_TEST(blended_edges_converge),
           STAGE_TEST(cut_out_edges_converge), STAGE_TEST(a_skinned_surface_converges_and_leaves_no_trail),
           STAGE_TEST(a_cut_a_resize_or_a_pause_leaves_no_history))
