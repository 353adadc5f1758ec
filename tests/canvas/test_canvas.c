// What a canvas draws, against areas and places that can be worked out, and against the font's own tables.
#include "base/error.h"
#include "canvas/font.h"
#include "support/gpu.h"

#include <diorama/canvas.h>
#include <diorama/platform.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE = 96 };
static const dio_rgba white = {1, 1, 1, 1}, red = {1, 0, 0, 1}, green = {0, 1, 0, 1};

// The built-in font's measures, in ems, as fontTools reads them.
#define EMS(units) ((units) / 2816.0)
#define ADVANCE_OF_H EMS(2084)
#define ADVANCE_OF_SPACE EMS(792)

static dio_canvas canvas;
static const dio_rgba *pixels;

static int begin(void **state) {
    assert_ok(dio_canvas_create(test_gpu(), &canvas));
    return 0;
}

static int end(void **state) {
    dio_canvas_destroy(canvas);
    return 0;
}

// Draws the canvas over nothing, with every depth at `depth`, and clears it.
static void show_in(dio_format format, const dio_camera *camera, float depth) {
    dio_target target = make_target(SIZE, SIZE, format, DIO_FORMAT_DEPTH32_FLOAT);
    dio_pass_options pass = dio_pass_defaults();
    pass.clear_colors = &(dio_rgba){0}, pass.clear_color_count = 1, pass.clear_depth = depth;
    dio_frame frame = begin_frame();
    assert_ok(dio_frame_begin_pass(frame, target, &pass));
    assert_ok(dio_canvas_draw(canvas, frame, target, camera));
    assert_ok(dio_frame_submit(frame));
    pixels = read_pixels(target);
    dio_target_destroy(target);
    assert_ok(dio_canvas_clear(canvas));
}

static void show(void) {
    show_in(DIO_FORMAT_RGBA16_FLOAT, NULL, 0);
}

#define AT(x, y) pixels[(y) * SIZE + (x)]

// The covered area, and the box round the pixels that are at least half covered.
typedef struct ink {
    double area;
    int left, top, right, bottom;
} ink;

static ink measure_ink(void) {
    ink found = {0, SIZE, SIZE, 0, 0};
    for (int i = 0; i < SIZE * SIZE; i++) {
        int x = i % SIZE, y = i / SIZE;
        found.area += pixels[i].a;
        if (pixels[i].a < 0.5f) continue;
        found = (ink){found.area, DIO_MIN(found.left, x), DIO_MIN(found.top, y), DIO_MAX(found.right, x + 1), y + 1};
    }
    return found;
}

#define assert_ink_box(...) assert_memory_equal(&(ink[]){measure_ink()}->left, ((int[]){__VA_ARGS__}), 4 * sizeof(int))

// ---- Shapes ----

static void shapes_cover_their_own_area(void **state) {
    assert_ok(dio_canvas_rect(canvas, (dio_rect){10, 20, 30.25f, 8}, (dio_rect_style){.color = white}));
    show();
    assert_true(AT(9, 20).a < 0.004f && AT(10, 20).a > 0.996f && AT(10, 19).a < 0.004f);
    assert_near(AT(40, 27).a, 0.25, 2e-3);
    assert_ok(dio_canvas_on_screen(canvas, 2));
    assert_ok(dio_canvas_rect(canvas, (dio_rect){4, 4, 30, 30}, (dio_rect_style){red, 99, 5, green}));
    show();
    assert_near(measure_ink().area, DIO_PI * 30 * 30, 3);
    assert_color(AT(38, 38), 1e-3, 1, 0, 0, 1);
    assert_color(AT(38, 17), 1e-3, 0, 1, 0, 1);
    for (int i = 0; i < 3; i++) {
        float width = (const float[]){6, 1, 0.25f}[i];
        assert_ok(dio_canvas_line(canvas, (dio_vec2){10, 80}, (dio_vec2){58, 16}, width, white));
        show();
        double area = 80 * width + DIO_PI * width * width / 4;
        assert_near(measure_ink().area, area, 0.02 * area);
        assert_true(AT(33, 48).a > 0.2f);
    }
}

static void later_things_cover_earlier_ones_within_the_clip(void **state) {
    assert_ok(dio_canvas_rect(canvas, (dio_rect){0, 0, 50, 50}, (dio_rect_style){.color = red}));
    assert_ok(dio_canvas_clip(canvas, &(dio_rect){40, 10, 20, 5}));
    assert_ok(dio_canvas_rect(canvas, (dio_rect){0, 0, 90, 90}, (dio_rect_style){.color = {0, 1, 0, 0.25f}}));
    assert_ok(dio_canvas_clip(canvas, NULL));
    assert_ok(dio_canvas_text(canvas, (dio_vec2){-99, 0}, "unseen", NULL));
    uint64_t draws = test_gpu_counters().draws;
    show();
    assert_color(AT(40, 10), 1e-3, 0.75f, 0.25f, 0, 1);
    assert_near(measure_ink().area, 2500 + 50 * 0.25, 0.5);
    assert_true(test_gpu_counters().draws - draws <= 1U + testing_on_gl()); // which draws to read back
}

// 0.2158605 is the linear light of the sRGB code 128.
static void colours_and_images_suit_the_target(void **state) {
    const uint8_t texels[] = {128, 0, 0, 255, 0, 128, 0, 128};
    const dio_format formats[] = {DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_RGBA8_SRGB, DIO_FORMAT_RGBA16_FLOAT};
    for (size_t i = 0; i < 6; i++) {
        dio_texture_options options = dio_texture_defaults();
        dio_texture texture;
        options.format = formats[i / 3];
        assert_ok(dio_texture_create(test_gpu(), 2, 1, &options, &texture));
        assert_ok(dio_texture_write(texture, NULL, texels, sizeof texels, 0));
        dio_image_style style = dio_image_style_defaults();
        style.nearest = true, style.part = (dio_rect){1, 0, -1, 1};
        assert_ok(dio_canvas_rect(canvas, (dio_rect){0, 0, 4, 4}, (dio_rect_style){.color = {0.2158605f, 0, 0, 1}}));
        assert_ok(dio_canvas_image(canvas, (dio_rect){4, 0, 8, 4}, texture, &style));
        const dio_canvas_vertex corners[] = {{{0, 0}, {0, 0}, {0}},
                                             {{20, 0}, {0, 0}, {255, 255, 255, 255}},
                                             {{28, 0}, {0, 0}, {255, 255, 255, 255}},
                                             {{20, 8}, {0, 0}, {255, 255, 255, 255}}};
        assert_ok(dio_canvas_triangles(canvas, corners, 4, (uint16_t[]){1, 2, 3}, 3, texture));
        show_in(formats[i % 3], NULL, 1);
        float expected = i % 3 == 2 ? 0.2158605f : 128 / 255.0f;
        float halved = (const float[]){64 / 255.0f, 92 / 255.0f, 0.1084f}[i % 3]; // as codes, or as linear light
        assert_color(AT(1, 1), 4e-3, expected, 0, 0, 1);
        assert_color(AT(7, 1), 4e-3, 0, halved, 0, 128 / 255.0f);
        assert_color(AT(8, 1), 4e-3, expected, 0, 0, 1);
        assert_color(AT(21, 1), 4e-3, expected, 0, 0, 1);
        dio_texture_destroy(texture);
    }
}

// ---- The world ----

// The camera is far from the origin, with a field of 90 degrees: at a depth of 4, a world unit is 12 pixels. A wall
// stands at a depth of 6.
static void show_world(dio_depth_range range) {
    dio_camera camera = dio_camera_defaults();
    camera.origin.x = 1e9, camera.depth_range = range;
    assert_ok(dio_perspective_in_range(&(dio_lens){90, 1, INFINITY}, 1, range, &camera.projection));
    show_in(DIO_FORMAT_RGBA16_FLOAT, &camera, range == DIO_DEPTH_REVERSED ? 1 / 6.0f : 5 / 6.0f);
}

static void things_in_the_world_follow_the_camera_and_hide_behind_depth(void **state) {
    const dio_rect unit = {0, 0, 1, 1};
    const dio_rect_style filled = {.color = white};
    for (dio_depth_range range = DIO_DEPTH_ZERO_TO_ONE; range <= DIO_DEPTH_REVERSED; range++) {
        assert_ok(dio_canvas_on_plane(canvas, (dio_dvec3){1e9 + 1, 2, -4}, (dio_vec3){0, 1, 0}, (dio_vec3){2, 0, 0}));
        assert_ok(dio_canvas_rect(canvas, unit, filled));
        for (int i = 0; i < 2; i++) { // behind the wall, and behind the camera
            assert_ok(
                dio_canvas_on_billboard(canvas, (dio_dvec3){1e9, 0, i ? 3 : -8}, 9, i ? 3 : DIO_BILLBOARD_PIXELS));
            assert_ok(dio_canvas_rect(canvas, unit, filled));
        }
        show_world(range);
        assert_ink_box(60, 12, 84, 24);
        assert_ok(dio_canvas_on_billboard(canvas, (dio_dvec3){1e9, 0, -8}, 2, DIO_BILLBOARD_ON_TOP));
        assert_ok(dio_canvas_rect(canvas, unit, filled));
        assert_ok(dio_canvas_on_billboard(canvas, (dio_dvec3){1e9 - 1, 1, -2}, 5, DIO_BILLBOARD_PIXELS));
        assert_ok(dio_canvas_rect(canvas, unit, filled));
        show_world(range);
        assert_ink_box(24, 24, 60, 60);
        assert_near(measure_ink().area, 12 * 12 + 5 * 5, 0.2);
        // From behind the camera into the wall, which it meets 16 pixels below the centre.
        assert_ok(dio_canvas_world_line(canvas, (dio_dvec3){1e9, -2, 50}, (dio_dvec3){1e9, -2, -12}, 2, white));
        show_world(range);
        ink line = measure_ink();
        assert_true(line.left == 47 && line.right == 49 && abs(line.top - 64) <= 2 && line.bottom == SIZE);
    }
}

// ---- Text ----

static dio_vec2 measure(const char *text, const dio_text_style *style) {
    dio_vec2 size;
    assert_ok(dio_canvas_measure_text(canvas, text, style, &size));
    return size;
}

#define assert_size(text, style, width_in_ems, lines)                              \
    do {                                                                           \
        assert_near(measure(text, style).x, (width_in_ems) * (style)->size, 1e-3); \
        assert_near(measure(text, style).y, (lines) * (style)->size * 1.25, 1e-3); \
    } while (0)

static void text_is_measured_kerned_and_broken(void **state) {
    dio_text_style style = dio_text_style_defaults();
    assert_size("", &style, 0, 1);
    assert_size("AV", &style, EMS(2 * 1904 - 192), 1);
    assert_size("\xef\xbb\xbfé\r\nЖ\n", &style, EMS(2672), 3);
    assert_size("H\tH", &style, 2 + ADVANCE_OF_H, 1);
    assert_near(measure("\xff\xc3", &style).x, 2 * measure("語", &style).x, 1e-3); // each is a box
    style.max_width = (float)(3.5 * ADVANCE_OF_H * 16);
    assert_size("H HH   HH", &style, 3 * ADVANCE_OF_H + ADVANCE_OF_SPACE, 2);
    assert_size("H HHHHHHH", &style, 3 * ADVANCE_OF_H, 4);
    style.max_lines = 1;
    assert_size("HHH\n", &style, 3 * ADVANCE_OF_H, 1);
    assert_size("HHHH", &style, 2 * ADVANCE_OF_H + EMS(2312), 1);
    assert_size("H\nH", &style, ADVANCE_OF_H + EMS(2312), 1);
    style.max_width = 0, style.max_lines = 9;
    assert_size("HH", &style, ADVANCE_OF_H, 2);
}

static void glyphs_have_their_outlines_area_at_any_size(void **state) {
    dio_text_style style = dio_text_style_defaults();
    style.anchor = (dio_vec2){0.5f, 0.5f};
    for (const float *size = (const float[]){9, 16, 40, 110, 0}; *size > 0; size++) {
        style.size = *size;
        assert_ok(dio_canvas_text(canvas, (dio_vec2){48, 48}, "O", &style));
        show();
        double area = EMS(EMS(1302570)) * *size * *size;
        assert_near(measure_ink().area, area, 0.06 * area);
    }
    // At this size an H is 64 high and 49.6 wide, and its stems are 7.75.
    style.size = 88;
    assert_ok(dio_canvas_text(canvas, (dio_vec2){48, 48}, "H", &style));
    show();
    assert_ink_box(23, 16, 73, 80);
    style.outline = 4, style.outline_color = red;
    assert_ok(dio_canvas_text(canvas, (dio_vec2){48, 48}, "H", &style));
    show();
    assert_ink_box(19, 12, 77, 84);
    assert_color(AT(21, 30), 1e-3, 1, 0, 0, 1);
    assert_color(AT(26, 30), 1e-3, 1, 1, 1, 1);
}

// The built-in font with an em of half as many units, which makes its glyphs twice the size, and with H as its last
// letter.
static dio_font make_own_font(void) {
    unsigned char *bytes = malloc(dio_builtin_font_size);
    assert_non_null(bytes);
    memcpy(bytes, dio_builtin_font, dio_builtin_font_size);
    for (const unsigned char *table = bytes + 12; table < bytes + 12 + 16 * bytes[5]; table += 16) {
        unsigned char *start = bytes + (table[9] << 16 | table[10] << 8 | table[11]);
        if (memcmp(table, "head", 4) == 0) start[18] = 1408 >> 8, start[19] = 1408 & 255;
        if (memcmp(table, "cmap", 4) == 0)
            start[start[11] + 18] = 0, start[start[11] + 19] = 'H'; // the end of the letters' range
    }
    dio_font font = {0};
    assert_ok(dio_write_file(scratch_path("own.otf"), bytes, dio_builtin_font_size));
    assert_ok(dio_font_load(scratch_path("own.otf"), &font));
    assert_fails(dio_font_load_memory(bytes, 100, &font), DIO_FONT_INVALID, "damaged");
    free(bytes);
    return font;
}

static void the_built_in_font_stands_in_for_what_another_lacks(void **state) {
    dio_text_style style = dio_text_style_defaults();
    style.font = make_own_font();
    assert_size("Hi", &style, 2 * ADVANCE_OF_H + EMS(668), 1);
    assert_ok(dio_canvas_text(canvas, (dio_vec2){10, 40}, "H", &style));
    dio_font_destroy(style.font);
    assert_fails(dio_canvas_text(canvas, (dio_vec2){0, 0}, "H", &style), DIO_HANDLE, "style.font");
    show();
    assert_true(measure_ink().area > 30);
}

// Each font is new to the atlas, so it grows, fills up, and starts again.
static void a_full_atlas_is_emptied_at_the_next_clear(void **state) {
    dio_text_style style = dio_text_style_defaults();
    style.size = 200;
    assert_ok(dio_canvas_text(canvas, (dio_vec2){0, -100}, "H", &style));
    show();
    double area = measure_ink().area;
    assert_ok(dio_canvas_text(canvas, (dio_vec2){0, -100}, "H", &style));
    dio_status status = DIO_OK;
    for (int i = 0; !status && i < (testing_in_full() ? 999 : 3); i++) {
        assert_ok(dio_font_load_memory(dio_builtin_font, dio_builtin_font_size, &style.font));
        status = dio_canvas_text(canvas, (dio_vec2){999, 0}, "W@ЖÅ", &style);
        dio_font_destroy(style.font);
    }
    assert_int_equal(status, testing_in_full() ? DIO_LIMIT : DIO_OK);
    show();
    assert_near(measure_ink().area, area, 0.5);
    style.font = (dio_font){0};
    assert_ok(dio_canvas_text(canvas, (dio_vec2){999, 0}, "W@ЖÅ", &style));
    assert_ok(dio_canvas_text(canvas, (dio_vec2){0, -100}, "H", &style));
    show();
    assert_near(measure_ink().area, area, 0.5);
}

// ---- Failures ----

static void mistakes_are_named(void **state) {
    dio_font font;
    dio_text_style style = dio_text_style_defaults();
    style.size = 0;
    assert_fails(dio_canvas_text(canvas, (dio_vec2){0, 0}, "a", &style), DIO_ARGUMENT, "style.size");
    assert_fails(dio_canvas_rect(canvas, (dio_rect){0, 0, -1, 1}, (dio_rect_style){0}), DIO_ARGUMENT, "negative");
    assert_fails(dio_canvas_line(canvas, (dio_vec2){NAN, 0}, (dio_vec2){0, 0}, 1, white), DIO_ARGUMENT, "from");
    assert_fails(dio_canvas_image(canvas, (dio_rect){0}, (dio_texture){0}, NULL), DIO_HANDLE, "texture");
    assert_fails(dio_canvas_triangles(canvas, &(dio_canvas_vertex){0}, 1, (uint16_t[]){0, 0, 1}, 3, (dio_texture){0}),
                 DIO_ARGUMENT, "indices");
    assert_fails(dio_font_load(scratch_path("none.ttf"), &font), DIO_IO, "none.ttf");
    assert_fails(dio_font_load_memory("", 0, &font), DIO_FONT_INVALID, "TrueType");
    assert_ok(dio_canvas_world_line(canvas, (dio_dvec3){0}, (dio_dvec3){0}, 1, white));
    dio_frame frame = begin_frame();
    dio_target target = make_target(1, 1, DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE);
    assert_fails(dio_canvas_draw(canvas, frame, target, NULL), DIO_ARGUMENT, "camera");
    assert_fails(dio_frame_submit(frame), DIO_ARGUMENT, "camera");
}

static void text_is_added_whole_or_not_at_all(void **state) {
    dio_text_style style = dio_text_style_defaults();
    style.color.a = 0.5f;
    for (size_t successes = 0, has_failed = true; has_failed; successes++) {
        dio_canvas_destroy(canvas);
        fail_allocation_after(successes);
        dio_status created = dio_canvas_create(test_gpu(), &canvas);
        dio_status status =
            created ? created : dio_canvas_text(canvas, (dio_vec2){0, 0}, "ab\ncdefghijklmnopqrs", &style);
        has_failed = stop_failing_allocations();
        assert_int_equal(status, has_failed ? DIO_OUT_OF_MEMORY : DIO_OK);
        if (created) continue;
        show();
        assert_int_equal(measure_ink().area > 0, !has_failed);
    }
}

#define CANVAS_TEST(function) cmocka_unit_test_setup_teardown(function, begin, end)
GPU_TEST_MAIN(CANVAS_TEST(shapes_cover_their_own_area), CANVAS_TEST(later_things_cover_earlier_ones_within_the_clip),
              CANVAS_TEST(colours_and_images_suit_the_target),
              CANVAS_TEST(things_in_the_world_follow_the_camera_and_hide_behind_depth),
              CANVAS_TEST(text_is_measured_kerned_and_broken), CANVAS_TEST(glyphs_have_their_outlines_area_at_any_size),
              CANVAS_TEST(the_built_in_font_stands_in_for_what_another_lacks),
              CANVAS_TEST(a_full_atlas_is_emptied_at_the_next_clear), CANVAS_TEST(mistakes_are_named),
              CANVAS_TEST(text_is_added_whole_or_not_at_all))
