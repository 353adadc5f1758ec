// Runs each example as a user would, and looks at its picture.
#include "window/display.h"

#include "base/macros.h"

#include <diorama/image.h>
#include <diorama/platform.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WIDTH = 320, HEIGHT = 180 };

typedef struct color {
    uint8_t r, g, b, a;
} color;

static color picture[HEIGHT][WIDTH], earlier[HEIGHT][WIDTH];

static const char *program(const char *name) {
    static char path[4096];
    const char *folder = getenv("DIORAMA_BIN_DIR");
    (void)snprintf(path, sizeof path, "%s/%s", folder ? folder : "build/bin", name);
    return path;
}

static void run_and_load(const char *const *command) {
    assert_int_equal(finish_program(start_program(command, "log")), 0);
    dio_image image = {0};
    dio_pixels pixels = {0};
    assert_ok(dio_image_load(scratch_path("out.png"), NULL, &image));
    assert_ok(dio_image_get_pixels(image, &pixels));
    assert_true(pixels.width == WIDTH && pixels.height == HEIGHT);
    memcpy(earlier, picture, sizeof picture);
    memcpy(picture, pixels.data, sizeof picture);
    dio_image_destroy(image);
    assert_int_equal(remove(scratch_path("out.png")), 0);
}

// Draws a new `picture`, and keeps the one before as `earlier`.
#define draw(name, ...) \
    run_and_load(COMMAND(program(name), "--size", "320x180", "--out", scratch_path("out.png"), __VA_ARGS__))

typedef bool (*color_test)(color pixel);

static bool is_red(color pixel) {
    return pixel.r > pixel.g + 40 && pixel.r > pixel.b + 40;
}

static bool is_green(color pixel) {
    return pixel.g > pixel.r + 40 && pixel.g > pixel.b + 40;
}

static bool is_blue(color pixel) {
    return pixel.b > pixel.r + 40 && pixel.b > pixel.g + 20;
}

static bool is_amber(color pixel) {
    return pixel.r > 150 && pixel.g > pixel.b + 50 && pixel.r > pixel.g;
}

static int count_between(color_test matches, int left, int right) {
    int found = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = left; x < right; x++) found += matches(picture[y][x]);
    }
    return found;
}

static int count(color_test matches) {
    return count_between(matches, 0, WIDTH);
}

static int count_changed(int tolerance) {
    int changed = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            color a = picture[y][x], b = earlier[y][x];
            changed += abs(a.r - b.r) > tolerance || abs(a.g - b.g) > tolerance || abs(a.b - b.b) > tolerance;
        }
    }
    return changed;
}

static void crate_is_lit_on_its_background(void **state) {
    draw("crate", "--frames", "1");
    assert_memory_equal(&picture[0][0], (&(color){13, 13, 18, 255}), 4);
    // The middle of the top face: 0.62 of the tint, under 1 / |(0.3, 1, 0.6)| of the sun and the sky's 0.2.
    color top = picture[64][160];
    assert_near(top.r, 255 * 0.62 * 0.9 * (0.8305 + 0.2 * 0.9), 1);
    assert_near(top.g, 255 * 0.62 * 0.5 * (0.8305 * 0.96 + 0.2), 1);
    assert_true(log_has("log", "1 frames at 320x180"));
}

static void nine_cubes_stand_in_three_colours_and_turn(void **state) {
    draw("nine_cubes", "--frames", "1");
    assert_true(count_between(is_red, 0, WIDTH / 2) > 1500 && count_between(is_red, WIDTH / 2, WIDTH) == 0);
    assert_true(count_between(is_blue, WIDTH / 2, WIDTH) > 1500 && count_between(is_blue, 0, WIDTH / 2) == 0);
    assert_true(is_green(picture[HEIGHT / 2][WIDTH / 2]));
    draw("nine_cubes", "--frames", "20");
    assert_true(count_changed(20) > 1000);
}

static void the_arm_is_the_same_from_nodes_and_from_arrays(void **state) {
    draw("arm_and_crates", "--frames", "1");
    draw("arm_and_crates", "--frames", "8", "--variant", "nodes");
    assert_true(count(is_amber) > 150 && count_changed(20) > 1000);
    draw("arm_and_crates", "--frames", "8", "--variant", "arrays");
    assert_int_equal(count_changed(1), 0);
}

static void a_bundle_shows_instances_that_move(void **state) {
    draw("bundles", "--frames", "1");
    assert_true(count(is_red) > 500 && count(is_amber) > 500 && count(is_blue) > 500);
    draw("bundles", "--frames", "6");
    assert_true(count_changed(20) > 1000);
}

static void picking_lights_the_gem_under_the_pointer(void **state) {
    draw("picking", "--pointer", "2,2");
    assert_int_equal(count(is_amber), 0);
    draw("picking", "--pointer", "160,83");
    assert_true(is_amber(picture[83][160]));
    int lit = count(is_amber); // one gem is about 15 pixels across
    assert_true(lit > 100 && lit < 330 && count_between(is_amber, 148, 172) == lit);
}

static void particles_glow_and_flow(void **state) {
    draw("particles", "--frames", "1");
    assert_true(count(is_blue) > 2000 && count(is_red) > 200);
    draw("particles", "--frames", "4");
    assert_true(count_changed(20) > 1000);
}

static void the_overlay_lies_over_the_scene(void **state) {
    draw("overlay", "--frames", "2");
    assert_true(is_red(picture[48][60]) && is_green(picture[80][60]) && is_blue(picture[112][60]));
    assert_memory_equal(&picture[112][134], (&(color){255, 255, 255, 255}), 4); // the knob at a half
    assert_true(is_red(picture[143][135]));                                     // the ring, below the panel
}

// The normal at the hit is green, and so are the health bars.
static void the_hud_follows_the_pointer(void **state) {
    draw("hud", "--pointer", "2,100");
    int bars = count(is_green);
    assert_true(bars > 300 && is_amber(picture[42][307])); // the minimap's rim
    draw("hud", "--pointer", "200,160");
    assert_true(count(is_green) > bars + 30 && is_green(picture[150][201]));
}

static bool is_warm(color pixel) {
    return pixel.r > pixel.b + 15;
}

// It compiles nearly all of the renderer's shaders, which is slow.
static void effects_has_its_neon_wall_sparks_and_paint(void **state) {
    if (!testing_in_full()) skip();
    draw("effects", "--frames", "2", "--variant", "plain");
    assert_true(count_between(is_blue, 0, WIDTH / 3) > 1000);
    assert_true(count_between(is_amber, WIDTH / 2, WIDTH) > 100);
    assert_true(count_between(is_red, WIDTH / 4, WIDTH / 2) > 20);
    draw("effects", "--frames", "2");
    assert_true(count_changed(8) > WIDTH * HEIGHT / 2);
}

static void the_swarm_is_warm_inside_and_blue_outside_and_moves(void **state) {
    draw("swarm", "--frames", "1");
    assert_true(count_between(is_warm, 140, 180) > 100 && count_between(is_blue, 0, 100) > 500);
    assert_int_equal(count_between(is_warm, 0, 100), 0);
    draw("swarm", "--frames", "2");
    assert_true(count_changed(20) > 1000);
}

// The tavern has no window, so whatever is amber there is lit by its fire and its lamp.
static void the_village_builds_no_pipeline_after_loading(void **state) {
    if (!getenv("DIORAMA_TEST_FULL")) skip();
    draw("village", "--variant", "bridge", "--frames", "10", "--timing", "on");
    assert_true(log_has("log", "10 frames") && log_has("log", " 0 pipelines built"));
    draw("village", "--variant", "tavern", "--frames", "10", "--timing", "on");
    assert_true(log_has("log", " 0 pipelines built"));
    assert_true(count_between(is_amber, WIDTH / 4, WIDTH * 3 / 4) > 200);
}

static void mistakes_are_explained(void **state) {
    assert_int_equal(finish_program(start_program(COMMAND(program("crate"), "--frames", "0"), "log")), 2);
    assert_true(log_has("log", "cannot use --frames 0") && log_has("log", "usage:"));
    static const char broken[] = "\nfn f() { return missing; }";
    assert_ok(dio_write_file(scratch_path("boxes.wgsl"), broken, strlen(broken)));
    pid_t crate =
        start_program(COMMAND(program("crate"), "--out", scratch_path("x.png"), "--shaders", scratch_path("")), "log");
    assert_int_equal(finish_program(crate), 1);
    assert_true(log_has("log", "boxes.wgsl:2:17"));
}

static bool shows_crate(uint32_t x, uint32_t y) {
    uint32_t pixel = screen_pixel(x, y);
    return pixel >> 16 > 2 * (pixel & 0xff);
}

static void crate_follows_a_resize_and_a_drag(void **state) {
    need_display();
    pid_t crate = start_program(COMMAND(program("crate"), "--size", "200x100", "--frames", "100000"), "log");
    assert_eventually(shows_crate(100, 50), nap());
    xdotool("search", "--name", "^crate$", "windowsize", "400", "240");
    assert_eventually(shows_crate(200, 120) && screen_pixel(399, 239) == 0x0d0d12, nap());
    assert_false(shows_crate(100, 50) || shows_crate(320, 120));
    // A pan keeps the crate under the pointer.
    xdotool("mousemove", "200", "120", "mousedown", "3", "mousemove", "320", "120", "mouseup", "3");
    assert_eventually(shows_crate(320, 120) && !shows_crate(200, 120), nap());
    // Half a turn round the new pivot brings it to the other side.
    xdotool("mousemove", "300", "20", "mousedown", "1", "mousemove", "112", "20", "mouseup", "1");
    assert_eventually(shows_crate(80, 120) && !shows_crate(320, 120), nap());
    xdotool("key", "Escape");
    assert_int_equal(finish_program(crate), 0);
    assert_true(log_has("log", "frames at 400x240"));
}

static int run_three_frames(const char *backend) {
    return finish_program(
        start_program(COMMAND(program("crate"), "--size", "64x64", "--frames", "3", "--backend", backend), "log"));
}

// Whether a driver can present on Wayland depends on how it was built.
static void on_wayland_it_runs_or_falls_back_or_says_why(void **state) {
    need_display();
    setenv("XDG_RUNTIME_DIR", scratch_path(""), 1);
    pid_t compositor =
        start_service(COMMAND("weston", "--backend=headless-backend.so", "--socket=wayland-test", "--no-config"));
    assert_eventually(access(scratch_path("wayland-test"), F_OK) == 0, nap());
    setenv("WAYLAND_DISPLAY", "wayland-test", 1);
    setenv("XDG_SESSION_TYPE", "wayland", 1);
    int with_x11 = run_three_frames("auto"), gl_with_x11 = run_three_frames("gl");
    unsetenv("DISPLAY");
    bool alone = run_three_frames("auto") == 0 || log_has("log", "cannot present on Wayland");
    int on_gl = run_three_frames("gl");
    stop_service(compositor);
    assert_int_equal(with_x11, 0);
    assert_true(alone);
    assert_true(on_gl == 1 && gl_with_x11 == 1);
}

TEST_MAIN(TEST(crate_is_lit_on_its_background), TEST(nine_cubes_stand_in_three_colours_and_turn),
          TEST(the_arm_is_the_same_from_nodes_and_from_arrays), TEST(a_bundle_shows_instances_that_move),
          TEST(picking_lights_the_gem_under_the_pointer), TEST(particles_glow_and_flow),
          TEST(the_overlay_lies_over_the_scene), TEST(the_swarm_is_warm_inside_and_blue_outside_and_moves),
          TEST(the_hud_follows_the_pointer), TEST(effects_has_its_neon_wall_sparks_and_paint),
          TEST(the_village_builds_no_pipeline_after_loading), TEST(mistakes_are_explained),
          TEST(crate_follows_a_resize_and_a_drag), TEST(on_wayland_it_runs_or_falls_back_or_says_why))
