// Wiring mistakes, each with its name, and the ways in which wgpu-native can be made to abort.
#include "fixtures.h"

#include <diorama/interop.h>
#include <diorama/recipes.h>

#include <wgpu.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#define LIT_WGSL                                                                                               \
    "struct Lighting { direction: vec3f, ambient: f32 } struct Camera { viewProjection: mat4x4f }"             \
    "@group(0) @binding(0) var<uniform> lighting: Lighting;"                                                   \
    "@group(1) @binding(2) var<uniform> camera: Camera;"                                                       \
    "@fragment fn fs_main() -> @location(0) vec4f { return camera.viewProjection * vec4f(lighting.direction, " \
    "lighting.ambient); }"

static const dio_mat4 identity = DIO_MAT4_IDENTITY;

static dio_target small_target(void) {
    return make_target(2, 2, DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE);
}

// ---- Values ----

static void what_was_never_set_is_named(void **state) {
    dio_target target = small_target();
    dio_draw lit = make_effect(LIT_WGSL, NULL);
    assert_ok(dio_draw_set(lit, DIO_VALUES(DIO_FLOATS("lighting.direction", 0, 1, 0))));
    assert_fails(render(target, lit, NULL), DIO_R1_BINDING_NEVER_SET, "lighting.ambient");
    assert_ok(dio_draw_set(lit, DIO_VALUES(DIO_FLOATS("lighting.ambient", 1))));
    assert_fails(dio_draw_submit(lit, target, 0), DIO_R1_BINDING_NEVER_SET, "'camera' at @group(1) @binding(2)");
    assert_ok(dio_draw_set(lit, DIO_VALUES(dio_matrix("viewProjection", &identity))));
    assert_ok(render(target, lit, NULL));
    assert_color(read_pixel(target, 0, 0), 0, 0, 1, 0, 1);
}

static void a_bad_value_is_named_and_sets_nothing(void **state) {
    dio_draw lit = make_effect(LIT_WGSL, NULL);
    dio_value good = DIO_FLOATS("lighting.ambient", 0);
    assert_ok(dio_draw_set(
        lit, DIO_VALUES(dio_bytes("lighting", (float[]){1, 0, 0, 1}, 16), dio_matrix("camera", &identity))));
    assert_fails(dio_draw_set(lit, DIO_VALUES(good, dio_matrix("cam", &identity))), DIO_RING1_UNSUPPORTED, "cam");
    assert_fails(dio_draw_set(lit, DIO_VALUES(good, dio_matrix("camera.view", &identity))), DIO_SET_VALUE_INVALID,
                 "camera.view");
    assert_fails(dio_draw_set(lit, DIO_VALUES(good, dio_floats("camera.viewProjection", identity.m, 15))),
                 DIO_SET_VALUE_INVALID, "camera.viewProjection");
    assert_fails(dio_draw_set(lit, DIO_VALUES(good, dio_floats(NULL, identity.m, 16))), DIO_ARGUMENT, "values[1].name");
    assert_fails(dio_draw_set(lit, NULL, 1), DIO_ARGUMENT, "values");
    dio_buffer buffer = make_buffer(DIO_BUFFER_UNIFORM, NULL, 64);
    assert_fails(dio_draw_set(lit, DIO_VALUES(good, DIO_RESOURCE("camera", buffer))), DIO_R1_OWNERSHIP_FLIP, "camera");
    dio_target target = small_target();
    assert_ok(render(target, lit, NULL));
    assert_color(read_pixel(target, 0, 0), 0, 1, 0, 0, 1);

    dio_draw other = make_effect(LIT_WGSL, NULL);
    dio_slot slot = {0};
    assert_ok(dio_draw_find(lit, "ambient", &slot));
    assert_ok(dio_draw_find(other, "ambient", &(dio_slot){0}));
    assert_fails(dio_draw_set_slot(other, slot, good), DIO_HANDLE, "slot");
    assert_fails(dio_draw_set_slot(lit, slot, DIO_FLOATS(NULL, 1, 2)), DIO_SET_VALUE_INVALID, "ambient");
    assert_ok(dio_draw_set(other, DIO_VALUES(DIO_RESOURCE("camera", buffer))));
    assert_fails(dio_draw_set(other, DIO_VALUES(dio_matrix("camera", &identity))), DIO_R1_OWNERSHIP_FLIP, "camera");
}

static void a_resource_of_the_wrong_kind_is_named(void **state) {
    dio_draw draw = make_effect("@group(0) @binding(0) var picture: texture_2d<f32>;"
                                "@group(0) @binding(1) var depth: texture_depth_2d;"
                                "@group(0) @binding(2) var sky: texture_cube<f32>;"
                                "@group(0) @binding(3) var less: sampler_comparison;"
                                "@group(0) @binding(4) var<uniform> matrix: mat4x4f;"
                                "@fragment fn fs_main() {}",
                                NULL);
    dio_texture color = make_texture(1, 1, DIO_FORMAT_RGBA8_UNORM, DIO_TEXTURE_2D, 1, 1);
    dio_texture integers = make_texture(1, 1, DIO_FORMAT_R32_UINT, DIO_TEXTURE_2D, 1, 1);
    dio_buffer vertices = make_buffer(DIO_BUFFER_VERTEX, NULL, 64), empty = make_buffer(DIO_BUFFER_UNIFORM, NULL, 0);
    const struct {
        dio_value value;
        const char *text;
    } cases[] = {
        {DIO_RESOURCE("picture", vertices), "a texture or a target"},
        {DIO_RESOURCE("picture", integers), "r32uint"},
        {DIO_FLOATS("picture", 1), "only a uniform"},
        {DIO_RESOURCE("depth", color), "depth texture"},
        {DIO_RESOURCE("sky", color), "cube"},
        {DIO_RESOURCE("less", make_sampler(DIO_FILTER_LINEAR)), "with a comparison"},
        {DIO_RESOURCE("matrix", vertices), "DIO_BUFFER_UNIFORM"},
        {DIO_RESOURCE("matrix", empty), "0 bytes"},
        {DIO_RESOURCE("matrix[0]", empty), "whole binding"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_fails(dio_draw_set(draw, &cases[i].value, 1), DIO_SET_VALUE_INVALID, cases[i].text);
    }
    assert_fails(dio_draw_set(draw, DIO_VALUES(dio_resource("picture", 0))), DIO_HANDLE, "null");
    dio_texture_destroy(color);
    assert_fails(dio_draw_set(draw, DIO_VALUES(DIO_RESOURCE("picture", color))), DIO_HANDLE, "destroyed");
}

// ---- Vertex inputs ----

#define WORLD_INPUTS "@location(3) world0: vec4f, @location(4) world1: vec4f, @location(6) world3: vec4f, "

static dio_status draw_with_inputs(dio_geometry geometry, const char *inputs) {
    char source[1024];
    snprintf(source, sizeof source, "@vertex fn vs_main(%s) -> @builtin(position) vec4f { return vec4f(0); }", inputs);
    dio_draw draw;
    return dio_draw_create(make_shader(source), geometry, NULL, &draw);
}

static void inputs_that_do_not_meet_the_geometry_are_named(void **state) {
    dio_mesh box = {0};
    dio_geometry mesh = {0};
    dio_instances picks = {0};
    dio_bridge bridge = {0};
    assert_ok(dio_mesh_box(NULL, &box));
    assert_ok(dio_geometry_from_mesh(test_gpu(), box, &mesh));
    assert_ok(dio_instances_create(1, DIO_INSTANCE_ATTRIBUTES({"pickId", DIO_INSTANCE_UINT32, NULL}), &picks));
    assert_ok(dio_bridge_create(test_gpu(), picks, mesh, NULL, &bridge));
    dio_geometry geometry = dio_bridge_geometry(bridge);

    assert_ok(draw_with_inputs(geometry, WORLD_INPUTS "@location(5) world2: vec4f, @location(2) pickId: u32"));
    assert_fails(draw_with_inputs(geometry, WORLD_INPUTS "@location(7) pickId: u32"), DIO_MESH_ATTRIBUTE_UNMATCHED,
                 "world2");
    assert_fails(draw_with_inputs(geometry, WORLD_INPUTS "@location(5) world2: vec4f"), DIO_MESH_ATTRIBUTE_UNMATCHED,
                 "pickId");
    assert_fails(draw_with_inputs(geometry, WORLD_INPUTS "@location(5) world2: vec4f, @location(7) pickId: f32"),
                 DIO_MESH_FORMAT_MISMATCH, "pickId");
    assert_fails(draw_with_inputs(geometry, WORLD_INPUTS "@location(1) world2: vec4f, @location(7) pickId: u32"),
                 DIO_MESH_LOCATION_CONFLICT, "'normal' and 'world2'");
    assert_fails(draw_with_inputs(geometry, WORLD_INPUTS
                                  "@location(5) world2: vec4f, @location(7) pickId: u32, @location(2) uv: vec2f"),
                 DIO_MESH_INPUT_MISSING, "uv");
    assert_fails(draw_with_inputs((dio_geometry){0}, "@location(0) position: vec3f"), DIO_MESH_INPUT_MISSING,
                 "position");
    dio_instances_destroy(picks);
    dio_mesh_destroy(box);
}

static dio_status geometry_of(dio_vertex_attribute first, dio_vertex_attribute second, uint32_t stride,
                              uint32_t vertices) {
    dio_geometry_options options = dio_geometry_defaults();
    options.streams = &(dio_vertex_stream){(dio_vertex_attribute[]){first, second}, 2, .data = "sixteen letters.",
                                           .size = 16, .stride = stride};
    options.stream_count = 1;
    options.vertex_count = vertices;
    dio_geometry geometry;
    return dio_geometry_create(test_gpu(), &options, &geometry);
}

static void a_bad_layout_is_named(void **state) {
    dio_vertex_attribute a = {"a", DIO_VERTEX_FLOAT32, 0, DIO_MATCH_LOCATION, 0},
                         b = {"b", DIO_VERTEX_FLOAT32, 4, DIO_MATCH_LOCATION, 1};
    assert_ok(geometry_of(a, b, 8, 2));
    assert_fails(geometry_of(a, b, 8, 3), DIO_MESH_RANGE_INVALID, "vertex_count");
    assert_fails(geometry_of(a, b, 4, 1), DIO_MESH_LAYOUT_INVALID, "stride of 4");
    assert_fails(geometry_of(a, b, 10, 1), DIO_MESH_LAYOUT_INVALID, "multiple of 4");
    assert_fails(geometry_of(a, b, 0, 1), DIO_MESH_LAYOUT_INVALID, "needs a stride");
    assert_fails(geometry_of(a, a, 8, 1), DIO_MESH_LAYOUT_INVALID, "this name");
    b.location = 0;
    assert_fails(geometry_of(a, b, 8, 1), DIO_MESH_LOCATION_CONFLICT, "location 0");
    b.location = 16;
    assert_fails(geometry_of(a, b, 8, 1), DIO_MESH_LAYOUT_INVALID, "location 16");
    b.format = (dio_vertex_format)-1;
    assert_fails(geometry_of(a, b, 8, 1), DIO_ARGUMENT, "format");
}

// ---- Shaders and state ----

static void a_compile_error_has_the_authors_file_and_line(void **state) {
    dio_shader_options options = dio_shader_defaults();
    options.modules = &(dio_shader_module){"tint", "// One\n// Two\nexport fn tint() -> vec4f { return missing; }"};
    options.module_count = 1;
    dio_shader shader;
    assert_fails(dio_shader_create(
                     test_gpu(),
                     "import { tint } from \"tint\";\n@fragment fn fs_main() -> @location(0) vec4f { return tint(); }",
                     &options, &shader),
                 DIO_WGSL_COMPILE, "tint:3:");
    assert_fails(dio_shader_load(test_gpu(), "no/such.wgsl", NULL, &shader), DIO_IO, "no/such.wgsl");
    assert_next_frame_renders();
}

static void bad_options_are_named(void **state) {
    dio_shader shader = make_shader(PAINT_WGSL);
    dio_draw draw;
    assert_fails(dio_draw_create(shader, (dio_geometry){0}, NULL, &draw), DIO_SHADER_ENTRY, "@vertex");
    assert_fails(dio_effect_create(make_shader(""), NULL, &draw), DIO_SHADER_ENTRY, "@fragment");
    assert_fails(dio_effect_create(shader, &(dio_draw_options){0}, &draw), DIO_OPTIONS, "zeroed");
    dio_draw_options options = dio_effect_defaults();
    options.fragment_entry = "fs_other";
    assert_fails(dio_effect_create(shader, &options, &draw), DIO_SHADER_ENTRY, "fs_other");
    options = dio_effect_defaults();
    options.constants = &(dio_constant){"gain", 1};
    options.constant_count = 1;
    assert_fails(dio_effect_create(shader, &options, &draw), DIO_SHADER_CONSTANT, "gain");
    options = dio_effect_defaults();
    options.stencil_back.pass = (dio_stencil_operation)8;
    assert_fails(dio_effect_create(shader, &options, &draw), DIO_ARGUMENT, "pass");
    options = dio_effect_defaults();
    options.depth_bias_slope = NAN;
    assert_fails(dio_effect_create(shader, &options, &draw), DIO_ARGUMENT, "finite");
    options = dio_effect_defaults();
    options.blend = DIO_BLEND_ALPHA;
    assert_fails(
        render(make_target(1, 1, DIO_FORMAT_R32_FLOAT, DIO_FORMAT_NONE), make_paint(&options, 0, 0, 0, 0), NULL),
        DIO_TARGET_MISMATCH, "blends");
}

static void a_stages_textures_are_counted_over_all_groups(void **state) {
    char source[4096] = "", sum[1024] = "";
    for (int i = 0; i < 17; i++) {
        size_t at = strlen(source), sum_at = strlen(sum);
        (void)snprintf(source + at, sizeof source - at, "@group(%d) @binding(%d) var t%d: texture_2d<f32>;\n", i % 2, i,
                       i);
        (void)snprintf(sum + sum_at, sizeof sum - sum_at, " + textureLoad(t%d, vec2u(), 0)", i);
    }
    size_t at = strlen(source);
    (void)snprintf(source + at, sizeof source - at,
                   "@fragment fn fs_main() -> @location(0) vec4f { return vec4f()%s; }", sum);
    dio_draw draw;
    assert_fails(dio_effect_create(make_shader(source), NULL, &draw), DIO_LIMIT, "17 textures, over the device's 16");
}

static void what_only_the_driver_finds_is_an_error_too(void **state) {
    dio_target target = small_target();
    dio_draw unfed =
        make_effect("@fragment fn fs_main(@location(3) c: vec4f) -> @location(0) vec4f { return c; }", NULL);
    assert_fails(render(target, unfed, NULL), DIO_GPU_VALIDATION, "Location[3]");
    assert_null(strchr(dio_last_error()->message, '?'));
    dio_draw unset =
        make_effect("override gain: f32; @fragment fn fs_main() -> @location(0) vec4f { return vec4f(gain); }", NULL);
    assert_fails(render(target, unset, NULL), DIO_GPU_VALIDATION, "gain");
    assert_next_frame_renders();
}

// ---- Frames ----

static void the_first_error_sticks_and_nothing_runs(void **state) {
    dio_target target = small_target();
    dio_draw paint = make_paint(NULL, 1, 1, 1, 1);
    dio_gpu_counters before = test_gpu_counters();
    dio_frame frame = begin_frame();
    assert_ok(dio_frame_effect(frame, target, paint));
    assert_fails(dio_frame_draw(frame, paint, 1), DIO_STATE, "no pass is open");
    assert_fails(dio_buffer_write((dio_buffer){0}, 0, NULL, 0), DIO_HANDLE, "null");
    assert_fails(dio_frame_begin_pass(frame, target, NULL), DIO_STATE, "no pass is open");
    assert_fails(dio_frame_submit(frame), DIO_STATE, "no pass is open");
    assert_fails(dio_frame_submit(frame), DIO_HANDLE, "frame");
    assert_color(read_pixel(target, 0, 0), 0, 0, 0, 0, 0);

    frame = begin_frame();
    assert_int_equal(dio_frame_gpu(frame).id, test_gpu().id);
    assert_ok(dio_frame_fail(frame, DIO_OK));
    dio_frame_fail(frame, dio_target_resize(target, 0, 7));
    assert_fails(dio_frame_submit(frame), DIO_ARGUMENT, "0x7");
    assert_int_equal(test_gpu_counters().frames_dropped - before.frames_dropped, 2);
    assert_int_equal(test_gpu_counters().draws, before.draws);
}

static dio_frame frame_in_pass(dio_target target) {
    dio_frame frame = begin_frame();
    assert_ok(dio_frame_begin_pass(frame, target, NULL));
    return frame;
}

static void a_pass_refuses_what_lies_outside_it(void **state) {
    dio_target target = small_target();
    assert_fails(dio_frame_set_scissor(frame_in_pass(target), 1, 0, UINT32_MAX, 1), DIO_ARGUMENT, "scissor");
    assert_fails(dio_frame_set_viewport(frame_in_pass(target), 0, 0, NAN, 1, 0, 1), DIO_ARGUMENT, "viewport");
    assert_fails(dio_frame_set_viewport(frame_in_pass(target), 0, 0, 1, 1, 1, 0), DIO_ARGUMENT, "depths");
    assert_fails(dio_frame_begin_clear_pass(begin_frame(), target, (dio_rgba){0, INFINITY, 0, 0}), DIO_ARGUMENT,
                 "clear_colors");
    dio_draw load = make_effect(LOAD_WGSL, NULL);
    assert_ok(dio_draw_set(load, DIO_VALUES(DIO_RESOURCE("picture", target))));
    assert_ok(render(small_target(), load, NULL));
    assert_fails(render(target, load, NULL), DIO_BINDING_CONFLICT, "picture");

    dio_target over = {0};
    assert_ok(dio_target_from_textures(&(dio_attachment){dio_target_color(target, 0), 0, 0}, 1, NULL, &over));
    assert_fails(dio_target_resize(over, 1, 1), DIO_STATE, "caller's");
    assert_ok(dio_target_resize(target, 3, 3));
    assert_fails(dio_frame_begin_pass(begin_frame(), over, NULL), DIO_TARGET_MISMATCH, "resized");
    assert_next_frame_renders();
}

// ---- wgpu-native's aborts ----

// Only wgpu sees these two: one texture as two attachments, and a bundle that samples the pass's target.
static void an_invalid_command_buffer_or_bundle_is_not_finished(void **state) {
    dio_target target = small_target(), twice = {0};
    dio_attachment colors[] = {{dio_target_color(target, 0), 0, 0}, {dio_target_color(target, 0), 0, 0}};
    assert_ok(dio_target_from_textures(colors, 2, NULL, &twice));
    dio_buffer buffer = make_buffer(0, "sent", 4);
    assert_fails(dio_frame_submit(frame_in_pass(twice)), DIO_GPU_VALIDATION, "frame");
    char bytes[4];
    assert_ok(dio_buffer_read(buffer, 0, bytes, 4));
    assert_memory_equal(bytes, "sent", 4);

    dio_draw load = make_effect(LOAD_WGSL, NULL);
    dio_bundle bundle = {0};
    assert_ok(dio_draw_set(load, DIO_VALUES(DIO_RESOURCE("picture", target))));
    assert_ok(dio_bundle_create(target, &bundle));
    assert_ok(dio_bundle_draw(bundle, load, 1));
    for (int round = 0; round < 3; round++) {
        assert_fails(render_bundle(target, bundle), DIO_GPU_VALIDATION, "frame");
        assert_ok(render_bundle(small_target(), bundle));
    }
    assert_next_frame_renders();
}

static void empty_ranges_never_reach_the_driver(void **state) {
    dio_buffer empty = make_buffer(DIO_BUFFER_VERTEX, NULL, 0), full = make_buffer(DIO_BUFFER_VERTEX, NULL, 16);
    assert_ok(dio_buffer_write(empty, 0, NULL, 0));
    assert_ok(dio_buffer_copy(empty, 0, full, 16, 0));
    assert_ok(dio_buffer_read(empty, 0, NULL, 0));
    dio_target target = small_target();
    assert_ok(dio_texture_read(dio_target_color(target, 0), &(dio_region){0, 2, 0, 0, DIO_ALL, 1, 1}, NULL, 0));
    dio_vertex_attribute position = {"position", DIO_VERTEX_FLOAT32X4, 0, DIO_MATCH_NAME, 0};
    dio_geometry_options options = dio_geometry_defaults();
    options.streams = &(dio_vertex_stream){&position, 1, .buffer = full, .offset = 16};
    options.stream_count = 1;
    options.indices = (uint32_t[]){0, 1, 2};
    options.index_count = 3;
    dio_geometry geometry = {0};
    assert_ok(dio_geometry_create(test_gpu(), &options, &geometry));
    dio_draw draw =
        make_draw("@vertex fn vs_main(@location(0) position: vec4f) -> @builtin(position) vec4f { return position; }",
                  geometry, NULL);
    assert_ok(render(target, draw, NULL));
    dio_texture view;
    assert_fails(dio_texture_view(dio_target_color(target, 0),
                                  &(dio_texture_view_options){.struct_size = sizeof(dio_texture_view_options)}, &view),
                 DIO_ARGUMENT, "empty");
    assert_next_frame_renders();
}

static void a_readback_may_be_dropped_or_asked_too_early(void **state) {
    dio_target target = small_target();
    for (int i = 0; i < 20; i++) {
        dio_readback readback = {0};
        assert_ok(dio_readback_from_texture(dio_target_color(target, 0), NULL, &readback));
        char bytes[16];
        dio_status status = i % 2 ? dio_readback_get_bytes(readback, bytes, sizeof bytes) : DIO_OK;
        assert_true(status == DIO_OK || status == DIO_STATE);
        dio_readback_destroy(readback);
    }
    assert_next_frame_renders();
}

static void a_texture_that_the_application_destroys_is_an_error(void **state) {
    dio_wgpu_device device;
    assert_ok(dio_gpu_get_wgpu(test_gpu(), &device));
    WGPUTextureDescriptor descriptor = {.usage = WGPUTextureUsage_TextureBinding,
                                        .dimension = WGPUTextureDimension_2D,
                                        .size = {1, 1, 1},
                                        .format = WGPUTextureFormat_R8Unorm,
                                        .mipLevelCount = 1,
                                        .sampleCount = 1};
    WGPUTexture theirs = wgpuDeviceCreateTexture(device.device, &descriptor);
    dio_texture texture = {0};
    assert_ok(dio_texture_from_wgpu(test_gpu(), theirs, DIO_TEXTURE_2D, &texture));
    assert_fails(dio_texture_write(texture, NULL, "a", 1, 0), DIO_UNSUPPORTED, "written to");
    dio_draw load = make_effect(LOAD_WGSL, NULL);
    assert_ok(dio_draw_set(load, DIO_VALUES(DIO_RESOURCE("picture", texture))));
    dio_frame frame = frame_in_pass(small_target());
    assert_ok(dio_frame_draw(frame, load, 1));
    wgpuTextureDestroy(theirs);
    wgpuTextureRelease(theirs);
    assert_fails(dio_frame_submit(frame), DIO_GPU_VALIDATION, "destroyed");
    assert_next_frame_renders();
}

static void a_window_needs_real_handles(void **state) {
    dio_target target;
    assert_fails(dio_target_from_window(test_gpu(), 1, 1, NULL, &target), DIO_ARGUMENT, "display");
    dio_swapchain_options options = dio_swapchain_defaults();
    options.display = options.window = &options;
    assert_fails(dio_target_from_window(test_gpu(), 1, 1, &options, &target), DIO_ARGUMENT, "window_id");
    options.system = DIO_SYSTEM_WIN32;
#ifdef _WIN32
    assert_fails(dio_target_from_window(test_gpu(), 1, 1, &options, &target), DIO_ARGUMENT, "handle of a window");
    options.system = DIO_SYSTEM_METAL;
#endif
    assert_fails(dio_target_from_window(test_gpu(), 1, 1, &options, &target), DIO_UNSUPPORTED, "platform");
}

GPU_TEST_MAIN(TEST(what_was_never_set_is_named), TEST(a_bad_value_is_named_and_sets_nothing),
              TEST(a_resource_of_the_wrong_kind_is_named), TEST(inputs_that_do_not_meet_the_geometry_are_named),
              TEST(a_bad_layout_is_named), TEST(a_compile_error_has_the_authors_file_and_line),
              TEST(bad_options_are_named), TEST(a_stages_textures_are_counted_over_all_groups),
              TEST(what_only_the_driver_finds_is_an_error_too), TEST(the_first_error_sticks_and_nothing_runs),
              TEST(a_pass_refuses_what_lies_outside_it), TEST(an_invalid_command_buffer_or_bundle_is_not_finished),
              TEST(empty_ranges_never_reach_the_driver), TEST(a_readback_may_be_dropped_or_asked_too_early),
              TEST(a_texture_that_the_application_destroys_is_an_error), TEST(a_window_needs_real_handles))
