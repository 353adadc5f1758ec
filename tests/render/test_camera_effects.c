// Depth of field, motion blur and colour grading, against the geometry of a lens, a shutter and a table.
#include "stage.h"

#include <diorama/color_lut.h>

#include <stdio.h>
#include <string.h>

// A white half plane on the left of the picture's middle, at a depth of 5 - z.
static void add_left_half(float z) {
    add_unlit(placed(-20, 0, z, 20), WHITE);
}

static float red_at(int x) {
    return stage.pixels[STAGE_SIZE / 2 * STAGE_SIZE + x].r;
}

// An edge that is blurred by a disc rises as the area of the disc's segment does.
static void assert_blurred_edge(float radius, double tolerance) {
    for (int x = 0; x < STAGE_SIZE; x++) {
        float t = fminf(fmaxf(((float)x + 0.5F - STAGE_SIZE / 2.0F) / radius, -1), 1);
        assert_near(red_at(x), (acosf(t) - t * sqrtf(1 - t * t)) / PI, tolerance);
    }
}

// With a field of 90 degrees, a world unit at the focus, 4 away, is 4 pixels. At a depth d the circle's radius there is
// lens_radius * |d - 4| / d.
static void an_edge_is_blurred_by_its_circle_of_confusion(void **state) {
    stage.scene.lens_radius = 1.5F, stage.scene.focus_distance = 4;
    add_left_half(0);
    add_unlit(placed(0, 0, -3.01F, 20), (dio_rgba){0, 0, 0, 1});
    for (int i = 0; i < 2; i++) {
        use_perspective(90, i ? DIO_DEPTH_REVERSED : DIO_DEPTH_ZERO_TO_ONE);
        stage.scene.msaa = i;
        stage.worlds[0] = placed(-20, 0, -3, 20);
        render();
        assert_blurred_edge(3, 0.07);
        stage.worlds[0] = placed(-20, 0, 1, 20); // in focus, before a blurred wall
        render();
        assert_blurred_edge(0.01F, 0.01);
    }
    stage.worlds[0] = placed(-20, 0, 3, 20); // near, and so it spreads over a wall that is in focus
    stage.worlds[1] = placed(0, 0, 1, 20);
    render();
    assert_blurred_edge(6, 0.08);
}

static void the_path_tracer_takes_the_same_lens(void **state) {
    if (!test_gpu_info()->has_compute) skip();
    use_perspective(90, DIO_DEPTH_ZERO_TO_ONE);
    stage.scene.lens_radius = 1.5F, stage.scene.focus_distance = 4;
    stage.scene.method = DIO_METHOD_TRACE, stage.scene.samples = 64;
    add_left_half(3);
    render();
    assert_blurred_edge(6, 0.08);
}

// The edge moves 16 pixels, and the shutter is open for half of that time.
static void a_moving_edge_becomes_a_ramp(void **state) {
    stage.scene.motion_blur = 0.5F;
    add_unlit(placed(-21, 0, 0, 20), WHITE);
    add_unlit(placed(0, 0, -1, 20), (dio_rgba){0, 0, 0, 1});
    render();
    stage.worlds[0] = placed(-20, 0, 0, 20);
    render();
    for (int x = 0; x < STAGE_SIZE; x++) assert_near(red_at(x), fmin(fmax(0.5 - (x + 0.5 - 16) / 8, 0), 1), 0.05);
    render();
    assert_blurred_edge(0.01F, 0.001);
    stage.worlds[1] = placed(1, 0, -1, 20); // what moves behind a still thing does not smear it
    render();
    assert_blurred_edge(0.01F, 0.001);
}

static dio_status parse_cube(const char *text, dio_texture *out) {
    return dio_color_lut_from_cube(stage.gpu, text, strlen(text), out);
}

// It turns (r, g, b) into (g, 1 - b, r * r), and its three steps sample that square at 0, 1/4 and 1.
static void a_table_maps_srgb_codes(void **state) {
    char text[2048] = "\xef\xbb\xbfTITLE \"a # b\"\r\n# note\r\nLUT_3D_SIZE 3\rDOMAIN_MAX 1 1 1.0\n\n";
    for (int i = 0; i < 27; i++) {
        int r = i % 3, g = i / 3 % 3, b = i / 9;
        (void)snprintf(text + strlen(text), 64, " %g\t%g %g\r\n", g / 2.0, 1 - b / 2.0, r * r / 4.0);
    }
    assert_ok(parse_cube(text, &stage.scene.color_lut));
    add_unlit(placed(0, 0, 0, 2), dio_with_alpha(dio_srgb(0.75F, 0.4F, 0.1F), 1));
    stage.scene.encoding = DIO_ENCODING_SRGB;
    render();
    assert_color(at(0, 0), 0.005, 0.4F, 0.9F, 0.625F, 1);
    stage.scene.color_lut = dio_target_color(stage_target(DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE, 1), 0);
    assert_fails(try_render(), DIO_RENDER_VALUE, "color_lut");
}

static void a_broken_cube_is_named_by_its_line(void **state) {
    dio_texture table;
    assert_fails(parse_cube("", &table), DIO_IMAGE_INVALID, "too soon");
    assert_fails(parse_cube("LUT_3D_SIZE 2\n0 0 0\n", &table), DIO_IMAGE_INVALID, "after 1 entries");
    assert_fails(parse_cube("LUT_3D_SIZE 2\r\n0 0\r\n0", &table), DIO_IMAGE_INVALID, "line 2");
    assert_fails(parse_cube("LUT_3D_SIZE 2\n0 0 nan", &table), DIO_IMAGE_INVALID, "finite");
    assert_fails(parse_cube("\x89PNG", &table), DIO_IMAGE_INVALID, ".cube");
    assert_fails(parse_cube("LUT_3D_SIZE 1e9", &table), DIO_LIMIT, "65");
    assert_fails(parse_cube("LUT_1D_SIZE 2", &table), DIO_UNSUPPORTED, "1D");
    assert_fails(parse_cube("LUT_3D_INPUT_RANGE 0 4", &table), DIO_UNSUPPORTED, "from 0 to 1");
}

STAGE_MAIN(STAGE_TEST(an_edge_is_blurred_by_its_circle_of_confusion), STAGE_TEST(the_path_tracer_takes_the_same_lens),
           STAGE_TEST(a_moving_edge_becomes_a_ramp), STAGE_TEST(a_table_maps_srgb_codes),
           STAGE_TEST(a_broken_cube_is_named_by_its_line))
