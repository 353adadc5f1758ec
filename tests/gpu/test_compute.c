// Compute, indirect counts and timers; and shaders that change while they run.
#include "fixtures.h"

#include <diorama/platform.h>

#include <string.h>

#define SCALE_WGSL                                                                       \
    "@group(0) @binding(0) var<storage, read_write> numbers: array<u32>;"                \
    "@group(0) @binding(1) var<uniform> factor: u32; override added = 0u;"               \
    "@compute @workgroup_size(2) fn cs_main(@builtin(global_invocation_id) id: vec3u) {" \
    "    numbers[id.x] = numbers[id.x] * factor + added; }"

static dio_compute make_compute(const char *source, const dio_compute_options *options) {
    if (!test_gpu_info()->has_compute) skip();
    dio_compute compute = {0};
    assert_ok(dio_compute_create(make_shader(source), options, &compute));
    return compute;
}

static void what_the_device_lacks_is_named(void **state) {
    if (test_gpu_info()->has_compute) skip();
    dio_buffer buffer;
    dio_compute compute;
    dio_timer timer;
    assert_fails(dio_buffer_create(test_gpu(), DIO_BUFFER_STORAGE, NULL, 4, &buffer), DIO_UNSUPPORTED, "storage");
    assert_fails(dio_buffer_create(test_gpu(), DIO_BUFFER_INDIRECT, NULL, 4, &buffer), DIO_UNSUPPORTED, "indirect");
    assert_fails(dio_compute_create(make_shader(SCALE_WGSL), NULL, &compute), DIO_UNSUPPORTED, "compute");
    assert_fails(dio_timer_create(test_gpu(), &timer), DIO_UNSUPPORTED, "timers");
    assert_false(dio_format_can(test_gpu(), DIO_FORMAT_R32_FLOAT, DIO_CAN_STORE));
}

static void dispatches_run_in_order_with_their_own_values(void **state) {
    dio_compute_options options = dio_compute_defaults();
    options.constants = &(dio_constant){"added", 1};
    options.constant_count = 1;
    dio_compute scale = make_compute(SCALE_WGSL, &options);
    dio_buffer numbers = make_buffer(DIO_BUFFER_STORAGE, (uint32_t[]){1, 2, 3, 4, 5, 6}, 24);
    dio_buffer counts = make_buffer(DIO_BUFFER_INDIRECT, (uint32_t[]){9, 1, 1, 1}, 16);
    assert_fails(dio_compute_dispatch(scale, 1, 1, 1), DIO_R1_BINDING_NEVER_SET, "numbers");
    assert_ok(dio_compute_set(scale, DIO_VALUES(DIO_RESOURCE("numbers", numbers), DIO_UINTS("factor", 2))));
    assert_ok(dio_compute_dispatch(scale, 3, 1, 1));
    dio_slot factor = {0};
    assert_ok(dio_compute_find(scale, "factor", &factor));
    assert_true(dio_compute_uses(scale, "factor"));
    dio_frame frame = begin_frame();
    assert_ok(dio_compute_set_slot(scale, factor, DIO_UINTS(NULL, 10)));
    dio_frame_dispatch(frame, scale, 2, 1, 1);
    dio_frame_dispatch(frame, scale, 0, 1, 1);
    assert_ok(dio_compute_set_slot(scale, factor, DIO_UINTS(NULL, 3)));
    dio_frame_dispatch_indirect(frame, scale, counts, 4);
    assert_ok(dio_frame_submit(frame));
    uint32_t result[6];
    assert_ok(dio_buffer_read(numbers, 0, result, sizeof result));
    assert_memory_equal(result, ((uint32_t[]){94, 154, 71, 91, 11, 13}), sizeof result);

    assert_fails(dio_compute_dispatch(scale, 1, 65536, 1), DIO_LIMIT, "65535");
    assert_fails(dio_frame_dispatch_indirect(begin_frame(), scale, counts, 8), DIO_INDIRECT_INVALID, "12 bytes");
    assert_fails(dio_compute_set(scale, DIO_VALUES(DIO_RESOURCE("numbers", make_buffer(DIO_BUFFER_STORAGE, NULL, 0)))),
                 DIO_SET_VALUE_INVALID, "0 bytes");
    assert_ok(dio_buffer_resize(numbers, 0));
    assert_fails(dio_compute_dispatch(scale, 1, 1, 1), DIO_SET_VALUE_INVALID, "0 bytes");
}

static void a_compute_writes_a_texture(void **state) {
    dio_compute fill = make_compute("@group(0) @binding(0) var picture: texture_storage_2d<rgba16float, write>;"
                                    "@compute @workgroup_size(1) fn fill(@builtin(global_invocation_id) id: vec3u) {"
                                    "    textureStore(picture, id.xy, vec4f(vec3f(id), 7)); }",
                                    NULL);
    dio_texture_options options = dio_texture_defaults();
    options.format = DIO_FORMAT_RGBA16_FLOAT;
    dio_texture texture = {0};
    assert_ok(dio_texture_create(test_gpu(), 3, 2, &options, &texture));
    assert_fails(dio_compute_set(fill, DIO_VALUES(DIO_RESOURCE("picture", texture))), DIO_UNSUPPORTED,
                 "written by shaders");
    options.storage = true;
    assert_ok(dio_texture_create(test_gpu(), 3, 2, &options, &texture));
    uint64_t version = dio_texture_version(texture);
    assert_ok(dio_compute_set(fill, DIO_VALUES(DIO_RESOURCE("picture", texture))));
    assert_ok(dio_compute_dispatch(fill, 3, 2, 1));
    assert_true(dio_texture_version(texture) > version);
    assert_color(read_layer(texture, 0, 0)[5], 0, 2, 1, 0, 7);
}

static void a_compute_gives_a_draw_its_counts(void **state) {
    dio_compute count =
        make_compute("@group(0) @binding(0) var<storage, read_write> counts: array<u32, 9>;"
                     "@compute @workgroup_size(1) fn cs_main() { counts = array(3u, 1, 0, 0, 6, 2, 0, 0, 0); }",
                     NULL);
    dio_instances crates = make_crates(3);
    for (uint32_t i = 0; i < 3; i++) add_crate(crates, i, 3, (dio_rgb){1, 0, 0}, 255);
    dio_bridge bridge = {0};
    assert_ok(dio_bridge_create(test_gpu(), crates, make_square(test_gpu()), NULL, &bridge));
    assert_ok(dio_bridge_publish(bridge, NULL));
    dio_draw draw = make_draw(CRATES_WGSL, dio_bridge_geometry(bridge), NULL);
    dio_draw_call call = dio_draw_call_defaults();
    call.indirect = make_buffer(DIO_BUFFER_STORAGE | DIO_BUFFER_INDIRECT, NULL, 36);
    assert_ok(dio_compute_set(count, DIO_VALUES(DIO_RESOURCE("counts", call.indirect))));
    dio_target target = make_target(3, 1, DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE);
    dio_frame frame = begin_frame();
    dio_frame_dispatch(frame, count, 1, 1, 1);
    dio_frame_begin_pass(frame, target, NULL);
    dio_frame_draw_with(frame, make_paint(NULL, 0, 0, 1, 1), &call);
    call.indirect_offset = 16;
    dio_frame_draw_with(frame, draw, &call);
    assert_ok(dio_frame_submit(frame));
    assert_color(read_pixel(target, 1, 0), 0, 1, 0, 0, 1);
    assert_color(read_pixel(target, 2, 0), 0, 0, 0, 1, 1);

    dio_bundle bundle = {0};
    assert_ok(dio_bundle_create(target, &bundle));
    assert_ok(dio_bundle_draw_with(bundle, draw, &call));
    for (uint32_t instances = 1; instances <= 3; instances++) {
        assert_ok(dio_buffer_write(call.indirect, 20, &instances, 4));
        assert_ok(render_bundle(target, bundle));
        assert_near(read_pixel(target, 2, 0).r, instances == 3, 0);
    }
    call.indirect_offset = 20;
    assert_fails(render(target, draw, &call), DIO_INDIRECT_INVALID, "20 bytes");
    call.indirect_offset = 0;
    call.instances = 1;
    assert_fails(render(target, draw, &call), DIO_INDIRECT_INVALID, "counts of its own");
    dio_instances_destroy(crates);
}

static void a_timer_measures_a_frame(void **state) {
    if (!test_gpu_info()->has_timers) skip();
    dio_timer timer = {0};
    double seconds = 0;
    assert_ok(dio_timer_create(test_gpu(), &timer));
    assert_fails(dio_frame_stop_timer(begin_frame(), timer), DIO_STATE, "not running");
    dio_frame frame = begin_frame();
    dio_frame_start_timer(frame, timer);
    assert_fails(dio_frame_submit(frame), DIO_STATE, "not stopped");
    assert_ok(dio_timer_read(timer, &seconds));
    assert_near(seconds, -1, 0);
    dio_target target = make_target(256, 256, DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE);
    dio_draw paint = make_paint(NULL, 1, 0, 0, 1);
    for (int round = 0; round < 8; round++) {
        frame = begin_frame();
        dio_frame_start_timer(frame, timer);
        dio_frame_effect(frame, target, paint);
        dio_frame_stop_timer(frame, timer);
        assert_ok(dio_frame_submit(frame));
    }
    assert_ok(dio_gpu_wait(test_gpu()));
    assert_ok(dio_timer_read(timer, &seconds));
    assert_true(seconds > 0 && seconds < 60);
    dio_timer_destroy(timer);
}

// ---- Reloading ----

static void save(const char *name, const char *text) {
    assert_ok(dio_write_file(scratch_path(name), text, strlen(text)));
}

static dio_rgba draw_once(dio_draw draw) {
    dio_target target = make_target(1, 1, DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_NONE);
    assert_ok(render(target, draw, NULL));
    return read_pixel(target, 0, 0);
}

static void assert_reloads(dio_shader shader, bool expected) {
    bool has_changed = !expected;
    assert_ok(dio_shader_reload(shader, &has_changed));
    assert_int_equal(has_changed, expected);
}

static void a_reload_keeps_values_and_survives_a_broken_edit(void **state) {
    save("look.wgsl",
         "export struct Look { a: f32, b: vec2f } export fn shade(l: Look) -> vec4f { return vec4f(l.a, l.b, 0); }");
    save("main.wgsl", "import { Look, shade } from \"./look\"; @group(0) @binding(0) var<uniform> look: Look;"
                      "@fragment fn fs_main() -> @location(0) vec4f { return shade(look); }");
    dio_shader shader = {0};
    dio_draw effect = {0};
    dio_slot a = {0};
    assert_ok(dio_shader_load(test_gpu(), scratch_path("main.wgsl"), NULL, &shader));
    assert_ok(dio_effect_create(shader, NULL, &effect));
    assert_ok(dio_draw_find(effect, "look.a", &a));
    assert_ok(dio_draw_set(effect, DIO_VALUES(DIO_FLOATS("look.a", 1), DIO_FLOATS("look.b", 2, 3))));
    assert_reloads(shader, false);
    assert_color(draw_once(effect), 0, 1, 2, 3, 0);

    for (int edit = 0; edit < 2; edit++) {
        save("look.wgsl", edit ? "export struct Look { a: f32 }"
                               : "export struct Look { a: f32 }\nexport fn shade(l: Look) -> vec4f { return l; }");
        assert_fails(dio_shader_reload(shader, NULL), edit ? DIO_WGSL_IMPORT : DIO_WGSL_COMPILE,
                     edit ? "shade" : "look.wgsl:2");
        assert_reloads(shader, false);
        assert_color(draw_once(effect), 0, 1, 2, 3, 0);
    }

    save("look.wgsl", "export struct Look { c: f32, b: vec2f, a: f32 } export fn shade(l: Look) -> vec4f { return "
                      "vec4f(l.b, l.a, l.c + 9); }");
    assert_reloads(shader, true);
    assert_color(draw_once(effect), 0, 2, 3, 1, 9);
    assert_ok(dio_draw_set_slot(effect, a, DIO_FLOATS(NULL, 5)));
    assert_color(draw_once(effect), 0, 2, 3, 5, 9);
}

static void count_warning(dio_severity severity, const dio_error *error, void *user) {
    *(int *)user += severity == DIO_SEVERITY_WARNING && error->status == DIO_SHADER_ENTRY ? 1 : 100;
}

static void a_draw_that_a_new_shader_does_not_suit_keeps_the_old(void **state) {
    dio_shader shader = make_shader(PAINT_WGSL);
    dio_draw effect = {0};
    assert_ok(dio_effect_create(shader, NULL, &effect));
    assert_ok(dio_draw_set(effect, DIO_VALUES(DIO_FLOATS("color", 1, 2, 3, 4))));
    assert_fails(dio_shader_replace(shader, "const a = b;"), DIO_WGSL_COMPILE, "b");
    assert_reloads(shader, false);
    assert_ok(dio_shader_replace(shader, "const nothing = 0;"));
    int warnings = 0;
    dio_set_message_callback(count_warning, &warnings);
    for (int twice = 0; twice < 2; twice++) {
        assert_color(draw_once(effect), 0, 1, 2, 3, 4);
        dio_buffer_destroy(make_buffer(0, NULL, 4));
    }
    dio_set_message_callback(NULL, NULL);
    assert_int_equal(warnings, 1);
    assert_ok(dio_shader_replace(shader, "@group(2) @binding(1) var<uniform> color: vec4f;"
                                         "@fragment fn fs_main() -> @location(0) vec4f { return color.wzyx; }"));
    assert_color(draw_once(effect), 0, 4, 3, 2, 1);
}

GPU_TEST_MAIN(TEST(what_the_device_lacks_is_named), TEST(dispatches_run_in_order_with_their_own_values),
              TEST(a_compute_writes_a_texture), TEST(a_compute_gives_a_draw_its_counts), TEST(a_timer_measures_a_frame),
              TEST(a_reload_keeps_values_and_survives_a_broken_edit),
              TEST(a_draw_that_a_new_shader_does_not_suit_keeps_the_old))
