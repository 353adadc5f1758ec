// The standard modules, the linker and reflection, checked against the GPU's own compiler.
#include "pixels.h"

#include "base/text.h"
#include "base/vector.h"

#include <diorama/bridge.h>
#include <diorama/platform.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

static void standard_functions_give_their_definitions(void **state) {
    static const struct {
        const char *expression;
        dio_rgba value;
    } cases[] = {
        {"math.saturate(-1), math.saturate(0.25), math.clamp01(3), math.clamp01(0.5)", {0, 0.25f, 1, 0.5f}},
        {"math.inverseLerp(2, 6, 3), math.inverseLerp(2, 6, 10), math.inverseLerp(6, 2, 3), math.inverseLerp(2, 2, 9)",
         {0.25f, 2, 0.75f, 0}},
        {"math.remap(0, 10, 1, 2, 5), math.remap(0, 10, 1, 2, 30), math.remap(4, 4, 1, 2, 9), 0", {1.5f, 4, 1, 0}},
        {"math.safeNormalize2(vec2f(3, -4), vec2f(9)), math.safeNormalize2(vec2f(0), vec2f(7, 8))",
         {0.6f, -0.8f, 7, 8}},
        {"math.safeNormalize3(vec3f(0, 3e-30, 4e-30), vec3f(9)), 0", {0, 0.6f, 0.8f, 0}},
        {"math.safeNormalize3(vec3f(0), vec3f(1, 2, 3)), 0", {1, 2, 3, 0}},
        {"math.safeNormalize4(vec4f(1e30), vec4f(9))", {0.5f, 0.5f, 0.5f, 0.5f}},
        {"math.rotate2d(vec2f(2, 0), radians(90)), math.rotate2d(vec2f(0, 2), radians(30))", {0, 2, -1, 1.7320508f}},
        {"light.lambert(vec3f(0, 5, 0), vec3f(3, -4, 0), vec3f(1, 0.5, 0), 2), 0", {1.6f, 0.8f, 0, 0}},
        {"light.lambert(vec3f(0, 1, 0), vec3f(0, 1, 0), vec3f(1), 2), 0", {0, 0, 0, 0}},
        {"scene.transformPosition(world, vec3f(1, 2, 3)), 0", {4, 22, 42, 0}},
        {"scene.transformDirection(world, vec3f(1, 2, 3)), 0", {-6, 2, 12, 0}},
    };
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        char wgsl[1024];
        (void)snprintf(wgsl, sizeof wgsl,
                       "import * as math from '@vgpu/wgsl-std/math'; import * as light from '@vgpu/wgsl-std/light';"
                       "import * as scene from '@vgpu/wgsl-std/scene'; @fragment fn fs() -> @location(0) vec4f {"
                       "let world = scene.instanceWorldMatrix(vec4f(0, 2, 0, 0), vec4f(-3, 0, 0, 0), vec4f(0, 0, 4, 0),"
                       "vec4f(10, 20, 30, 1)); return vec4f(%s); }",
                       cases[i].expression);
        check_color(evaluate(make_effect(wgsl)), cases[i].value, 1e-5, cases[i].expression, __FILE__, __LINE__);
    }
}

static void assert_normal(dio_draw draw, const dio_mat4 *world, dio_vec3 normal, dio_vec3 expected) {
    assert_ok(dio_draw_set(draw, DIO_VALUES(dio_matrix("world", world), dio_floats("normal", &normal.x, 3))));
    assert_color(evaluate(draw), 1e-4, expected.x, expected.y, expected.z, 1);
}

static void transform_normal_is_the_guarded_inverse_transpose(void **state) {
    dio_draw draw = make_effect("import { transformNormal } from 'diorama/scene';"
                                "@group(0) @binding(0) var<uniform> world: mat4x4f;"
                                "@group(0) @binding(1) var<uniform> normal: vec3f;"
                                "@fragment fn fs() -> @location(0) vec4f {"
                                "    return vec4f(transformNormal(world, normal), 1); }");
    const dio_vec3 normal = {0.36f, -0.48f, 0.8f}, zero = {0, 0, 0};
    uint64_t random = 7;
    for (int round = 0; round < 24; round++) { // sheared, and about half of them mirrored
        dio_mat4 world = DIO_MAT4_IDENTITY, inverse;
        for (int i = 0; i < 15; i++) world.m[i] = i % 4 == 3 ? 0 : random_between(&random, -2, 2);
        assert_ok(dio_invert_affine(&world, &inverse));
        dio_vec3 expected = dio_normalize3((dio_vec3){dio_dot3(dio_column3(&inverse, 0), normal),
                                                      dio_dot3(dio_column3(&inverse, 1), normal),
                                                      dio_dot3(dio_column3(&inverse, 2), normal)});
        float scale = (const float[]){1, 1e-25f, 1e25f}[round % 3]; // where a plain determinant leaves float's range
        for (int i = 0; i < 12; i++) world.m[i] *= scale;
        assert_normal(draw, &world, dio_scale3(normal, round % 2 ? scale : 1 / scale), expected);
    }
    dio_mat4 world = DIO_MAT4_IDENTITY;
    assert_normal(draw, &world, zero, zero);
    world.m[10] = 0;
    assert_normal(draw, &world, normal, zero);
    world.m[0] = world.m[5] = 0;
    assert_normal(draw, &world, normal, zero);
}

// The compiler reads each member where it believes it to be, so a wrong offset of ours reads another number.
static void the_compiler_agrees_with_our_layout(void **state) {
    static const char types[] =
        "const N = 2u; alias Pair = vec2f; struct Inner { p: Pair, q: f32 }"
        "struct Outer { a: f32, b: vec3f, c: f32, @align(16) d: Inner, @align(64) e: f32, @size(20) f: f32,"
        "  @align(16) g: array<Inner, N * 2 - 1>, h: mat3x3f, i: mat3x2f, j: array<vec3f, N>, k: f32 }";
    static const char *const last_numbers[] = {"a",      "b.z",    "c",      "d.q",    "e", "f",
                                               "g[2].q", "h[2].z", "i[2].y", "j[1].z", "k"};
    static const float expected[] = {1, 4, 5, 8, 9, 10, 19, 28, 34, 40, 41};
    float numbers[41];
    for (int i = 0; i < 41; i++) numbers[i] = (float)(i + 1);
    dio_text wgsl = {0};
    dio_text_print(&wgsl, "%s @group(0) @binding(0) var<uniform> v: Outer;", types);
    dio_text_print(&wgsl, "@fragment fn fs(@builtin(position) at: vec4f) -> @location(0) vec4f { var read = array(");
    for (size_t i = 0; i < DIO_COUNT_OF(last_numbers); i++) dio_text_print(&wgsl, "v.%s,", last_numbers[i]);
    dio_text_print(&wgsl, "); return vec4f(read[u32(at.x)]); }");
    dio_draw draw = make_effect(wgsl.chars);
    dio_free(wgsl.chars);
    assert_ok(dio_draw_set(draw, DIO_VALUES(dio_floats("v", numbers, 41))));
    picture image = render(make_target(DIO_COUNT_OF(expected), 1, DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_NONE), draw, 1);
    for (size_t i = 0; i < DIO_COUNT_OF(expected); i++) assert_near(image.texels[i].r, expected[i], 0);
}

static void renamed_entry_points_bindings_and_overrides_keep_their_names(void **state) {
    const dio_shader_module module = {"m", "export @group(0) @binding(0) var<uniform> edge: f32; override gain = 1.0;"
                                           "export var<private> calls: f32;"
                                           "export fn f(x: f32) -> f32 { calls += 1; return gain * step(edge, x); }"};
    dio_shader shader = {0};
    dio_shader_options options = dio_shader_defaults();
    options.modules = &module;
    options.module_count = 1;
    options.imported_bindings = true;
    assert_ok(dio_shader_create(test_gpu(),
                                "import { f as g, calls } from 'm'; @fragment fn step() -> @location(0) vec4f {"
                                "    let f = g(1); let edge = g(3); return vec4f(f, edge, calls, 0); }",
                                &options, &shader));
    dio_draw draw = {0};
    dio_draw_options effect = dio_effect_defaults();
    effect.fragment_entry = "step";
    effect.constants = &(dio_constant){"gain", 5};
    effect.constant_count = 1;
    assert_ok(dio_effect_create(shader, &effect, &draw));
    assert_ok(dio_draw_set(draw, DIO_VALUES(DIO_FLOATS("edge", 2))));
    assert_color(evaluate(draw), 0, 0, 5, 2, 0);
}

static void compile_errors_point_at_the_author(void **state) {
    static const struct {
        const char *module, *path, *words;
    } cases[] = {
        {"const k = 1.0;\r\nexport fn f() -> f32 {\r\n\treturn k + /* é */ tint;\r\n}", "m:3:21", "`tint`"},
        {"export fn f() -> f32 {\n    var x = 1.0;\n\n    return x * 2u;\n}", "m:4:12", "'f' is invalid"},
        {"export fn f() {\n    let a = 1\n    let b = 2;\n}", "m:3:5", "expected `;`"},
        {"export fn f(x: f32) {}", "shader:3:5", "argument"},
    };
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        dio_shader shader = {0};
        dio_shader_options options = dio_shader_defaults();
        options.modules = &(dio_shader_module){"m", cases[i].module};
        options.module_count = 1;
        assert_fails(
            dio_shader_create(test_gpu(), "import { f } from 'm';\nfn main() {\n    f();\n}", &options, &shader),
            DIO_WGSL_COMPILE, cases[i].words);
        assert_string_equal(dio_last_error()->path, cases[i].path);
        assert_null(strstr(dio_last_error()->message, "_dio"));
    }
}

// The fenced block of one of vgpu's pages that starts with this line.
static dio_shader specified_shader(const char *page, const char *first_line) {
    char *document = NULL;
    size_t size = 0;
    dio_shader shader = {0};
    assert_ok(dio_read_file(shared_path(page), 1 << 20, &document, &size));
    char *start = strstr(document, first_line), *end = start ? strstr(start, "```") : NULL;
    if (end) *end = 0;
    assert_ok(dio_shader_create(test_gpu(), start, NULL, &shader));
    dio_free(document);
    return shader;
}

static const char composition[] = "spec/scene-composition.md";
static const dio_mat4 from_front = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -0.5f, 0, 0, 0, 0.5f, 1}};

static void the_specifications_shaders_run_unchanged(void **state) {
    dio_shader boxes = specified_shader(composition, "// boxes.wgsl");
    dio_shader present = specified_shader(composition, "// present.wgsl");
    dio_instances crates = {0};
    dio_bridge bridge = {0};
    dio_draw draw = {0}, effect = {0};
    dio_sampler sampler = {0};
    const dio_instance_attribute attributes[] = {{"size", DIO_INSTANCE_FLOAT32X3, (float[]){1, 0.5f, 1}},
                                                 {"tint", DIO_INSTANCE_FLOAT32X4, (float[]){0.8f, 0.4f, 0.2f, 1}}};
    assert_ok(dio_instances_create(1, attributes, 2, &crates));
    assert_ok(dio_instances_add(crates, NULL, 0, NULL));
    assert_ok(dio_bridge_create(test_gpu(), crates, make_box(), NULL, &bridge));
    assert_ok(dio_bridge_publish(bridge, NULL));
    assert_ok(dio_draw_create(boxes, dio_bridge_geometry(bridge), NULL, &draw));
    assert_ok(dio_draw_set(
        draw, DIO_VALUES(dio_matrix("camera.viewProjection", &from_front), DIO_FLOATS("lighting", 0, -4, -3, 0.15f))));
    dio_target scene = make_target(32, 32, DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_DEPTH24_PLUS);
    render(scene, draw, 1);
    assert_ok(dio_effect_create(present, NULL, &effect));
    assert_ok(dio_sampler_get(test_gpu(), NULL, &sampler));
    assert_ok(dio_draw_set(effect, DIO_VALUES(DIO_RESOURCE("scene", scene), DIO_RESOURCE("sceneSampler", sampler))));
    picture image = render(make_target(32, 32, DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE), effect, 1);
    assert_int_equal(count_lit(image, 0, 32), 16 * 8);
    assert_color(texel_at(image, 16, 16), 1.0 / 255, 0.6f, 0.3f, 0.15f, 1); // the tint times 0.15 + 0.6
    dio_instances_destroy(crates);
}

static void so_do_its_lit_cube_and_its_two_crates(void **state) {
    dio_shader lit = specified_shader(composition, "// lit.wgsl");
    dio_shader tinted = specified_shader("spec/instance-geometry.md", "// crates.wgsl");
    dio_target target = make_target(40, 40, DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_DEPTH24_PLUS);
    dio_value camera = dio_matrix("camera.viewProjection", &from_front);
    dio_draw draw = {0};
    assert_ok(dio_draw_create(lit, make_box(), NULL, &draw));
    assert_ok(dio_draw_set(draw, DIO_VALUES(camera, DIO_FLOATS("lighting", 0, -4, -3, 0.4f))));
    assert_color(texel_at(render(target, draw, 1), 20, 20), 1.0 / 255, 0.9f, 0.5f, 0.1f, 1);

    dio_instances crates = {0};
    dio_instance ids[2];
    dio_bridge bridge = {0};
    uint32_t count = 0;
    dio_transform places[] = {{{-0.5f, 0, 0}, {0, 0, 0, 1}, {0.4f, 0.4f, 0.4f}},
                              {{0.5f, 0, 0}, {0, 0, 0, 1}, {0.4f, 0.4f, 0.4f}}};
    dio_transform_arrays arrays = dio_transform_arrays_of(places);
    assert_ok(dio_instances_create(
        256, DIO_INSTANCE_ATTRIBUTES({"tint", DIO_INSTANCE_FLOAT32X3, NULL}, {"kind", DIO_INSTANCE_UINT32, NULL}),
        &crates));
    assert_ok(dio_instances_add_many(crates, 2,
                                     DIO_VALUES(DIO_FLOATS("tint", 1, 0, 0, 0, 0, 1), DIO_UINTS("kind", 0, 1)), ids));
    assert_ok(dio_instances_set_transforms(crates, ids, 2, &arrays));
    assert_ok(dio_bridge_create(test_gpu(), crates, make_box(), NULL, &bridge));
    assert_ok(dio_bridge_publish(bridge, &count));
    assert_ok(dio_draw_create(tinted, dio_bridge_geometry(bridge), NULL, &draw));
    assert_ok(dio_draw_set(draw, &camera, 1));
    picture image = render(target, draw, count);
    float light = 0.2f + 0.8f * 0.3f / sqrtf(1.25f); // on a face towards +Z
    assert_int_equal(count_lit(image, 0, 40), 2 * 8 * 8);
    assert_color(texel_at(image, 10, 20), 1.0 / 255, light, 0, 0, 1);
    assert_color(texel_at(image, 30, 20), 1.0 / 255, 0, 0, light, 1);
    dio_instances_destroy(crates);
}

GPU_TEST_MAIN(TEST(standard_functions_give_their_definitions), TEST(transform_normal_is_the_guarded_inverse_transpose),
              TEST(the_compiler_agrees_with_our_layout),
              TEST(renamed_entry_points_bindings_and_overrides_keep_their_names),
              TEST(compile_errors_point_at_the_author), TEST(the_specifications_shaders_run_unchanged),
              TEST(so_do_its_lit_cube_and_its_two_crates))
