// Custom materials: a hook's own bindings, the scene behind it, and reloading.
#include "hook_sources.h"
#include "stage.h"

#include <diorama/platform.h>

#include <string.h>

static dio_hook add_hook(const char *source) {
    assert_ok(dio_hook_create(source, NULL, "paint", &last_surface()->hook));
    return last_surface()->hook;
}

static dio_texture texture_of(uint8_t r, uint8_t g, uint8_t b) {
    dio_texture texture;
    assert_ok(dio_texture_create(stage.gpu, 1, 1, NULL, &texture));
    assert_ok(dio_texture_write(texture, NULL, (uint8_t[]){r, g, b, 255}, 4, 0));
    return texture;
}

// Every name here is also one of the renderer's own, as a binding or a member.
static void a_hook_has_its_own_uniforms_textures_and_samplers(void **state) {
    add_unlit(placed(0, 0, 0, 1), WHITE);
    dio_hook hook = add_hook(IMPORTS "struct Own { time: f32, offset: f32, points: vec2f }\n"
                                     "@group(3) @binding(0) var<uniform> view: Own;\n"
                                     "@group(3) @binding(1) var behindGlass: texture_2d<f32>;\n"
                                     "@group(3) @binding(2) var linearSampler: sampler;\n" PAINT(
                                         "m.baseColor = textureSample(behindGlass, linearSampler, point.uv0) * "
                                         "vec4f(view.time, view.offset, 1.0 + view.points.y, 1.0);"));
    assert_fails(try_render(), DIO_R1_BINDING_NEVER_SET, "behindGlass");
    dio_sampler sampler;
    assert_ok(dio_sampler_get(stage.gpu, NULL, &sampler));
    assert_ok(dio_hook_set(hook, DIO_VALUES(DIO_RESOURCE("behindGlass", texture_of(255, 51, 102)),
                                            DIO_RESOURCE("linearSampler", sampler), DIO_FLOATS("time", 2))));
    stage.scene.time = 7;
    render();
    assert_color(at(0, 0), 0.002, 2, 0, 0.4F, 1);

    uint64_t pipelines = test_gpu_counters().pipelines_created;
    assert_ok(dio_hook_set(hook, DIO_VALUES(DIO_FLOATS("view", 1, 1, 1, 1), DIO_FLOATS("time", 3),
                                            DIO_RESOURCE("behindGlass", texture_of(51, 255, 51)))));
    render();
    assert_color(at(0, 0), 0.002, 0.6F, 1, 0.4F, 1);
    assert_int_equal(test_gpu_counters().pipelines_created, pipelines);

    assert_fails(dio_hook_set(hook, DIO_VALUES(DIO_FLOATS("offset", 9), DIO_FLOATS("time", NAN))),
                 DIO_SET_VALUE_INVALID, "time");
    render();
    assert_color(at(0, 0), 0.002, 0.6F, 1, 0.4F, 1);
    assert_ok(dio_hook_set(hook, DIO_VALUES(DIO_FLOATS("time", 1, 2))));
    assert_fails(try_render(), DIO_SET_VALUE_INVALID, "hook.time");
    assert_ok(dio_hook_set(hook, DIO_VALUES(DIO_FLOATS("time", 1), DIO_FLOATS("exposure", 1))));
    assert_fails(try_render(), DIO_RING1_UNSUPPORTED, "hook.exposure");
    assert_fails(try_render(), DIO_RING1_UNSUPPORTED, "hook.exposure");
    assert_ok(dio_hook_set(hook, DIO_VALUES(DIO_FLOATS("offset", 0.5F)))); // the wrong name is forgotten
    render();
    assert_color(at(0, 0), 0.002, 0.2F, 0.5F, 0.4F, 1);
    dio_hook_destroy(hook);
    assert_fails(dio_hook_set(hook, NULL, 0), DIO_HANDLE, "hook");
}

static void a_vertex_function_reads_a_buffer(void **state) {
    add_unlit(placed(0, 0, 0, 0.2F), RED);
    dio_hook *hook = &last_surface()->hook;
    assert_ok(dio_hook_create(IMPORTS "@group(3) @binding(0) var<storage> records: array<f32>;\n"
                                      "export fn move_(vertex: Vertex, instance: Instance) -> Vertex {\n"
                                      "    var moved = vertex; moved.world[3].x = records[1]; return moved; }\n",
                              "move_", NULL, hook));
    if (test_gpu_info()->has_storage) {
        dio_buffer buffer;
        assert_ok(dio_buffer_create(stage.gpu, DIO_BUFFER_STORAGE, (float[]){0, 0.5F}, 8, &buffer));
        assert_ok(dio_hook_set(*hook, DIO_VALUES(DIO_RESOURCE("records", buffer))));
        render();
        assert_red(at(0.5F, 0));
        assert_empty(at(0, 0));
    } else {
        assert_fails(try_render(), DIO_UNSUPPORTED, "storage buffers");
    }
    dio_hook_destroy(*hook);
}

static void a_vertex_function_gives_what_the_mesh_lacks(void **state) {
    add_unlit(placed(0, 0, 0, 1), WHITE);
    dio_mesh_data bare = quad_data();
    bare.normals = NULL, bare.uv0 = NULL, bare.tangents = NULL;
    last_surface()->mesh = stage_mesh(&bare);
    const char *source = IMPORTS MOVE("v.color.r = 0.25; v.uv1 = v.position.xy; v.normal = vec3f(0.6, 0.0, 0.8);")
        PAINT("m.baseColor.g = point.uv1.x; m.baseColor.b = m.normal.x;");
    assert_ok(dio_hook_create(source, "shift", "paint", &last_surface()->hook));
    render();
    assert_color(at(0.5F, 0), 0.002, 0.25F, centre_of(0.5F), 0.6F, 1);
    dio_hook_destroy(last_surface()->hook);
}

// It shows what is a quarter of the picture to the right, dimmed by Beer's law, and has foam where it is shallow.
static const char water[] =
    IMPORTS "import { colorBehind, depthBehind, positionBehind } from \"diorama/render/behind\";\n" PAINT(
        "let deep = depthBehind(point.screen) - point.depth;\n"
        "m.baseColor = vec4f(vec3f(f32(deep < 0.2 && positionBehind(point.screen).z > -0.2)), 1.0);\n"
        "m.emissive = colorBehind(point.screen + vec2f(0.25, 0.0)).rgb * exp(-deep);");

static void assert_water(void) {
    render();
    float left = expf(-2), fog = expf(-5 * stage.scene.fog_density), seen = expf(-7 * stage.scene.fog_density);
    assert_color(at(-0.8F, 0.3F), 0.003, left * seen * fog, 0, 0, 1);
    assert_color(at(-0.2F, 0.3F), 0.003, 0, left * seen * fog, 0, 1);
    assert_color(at(-0.8F, -0.6F), 0.003, fog, fog, fog, 1); // foam over the shallows, lit by pi lux
}

static void water_refracts_absorbs_and_foams(void **state) {
    add_unlit(placed(-1, 0, -2, 1), RED);
    add_unlit(placed(1, 0, -2, 1), GREEN);
    add_unlit(placed(0, -2.3F, -0.1F, 2), (dio_rgba){0, 0, 0, 1});
    add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 1, 1});
    dio_hook hook = add_hook(water);
    add_light(DIO_LIGHT_DIRECTIONAL, PI);
    assert_water();
    stage.scene.msaa = true;
    assert_water();
    stage.scene.msaa = false;
    stage.scene.method = DIO_METHOD_DEFERRED;
    stage.scene.fog_density = 0.1F;
    assert_water();
    if (testing_in_full()) {
        stage.scene.transparency = DIO_TRANSPARENCY_PIXEL;
        assert_water();
    }

    last_surface()->cast_shadows = false;
    add_unseen_caster(placed(0.5F, -0.6F, 1, 0.3F));
    stage.scene.fog_density = 0;
    stage.scene.shadows = true;
    stage.scene.shadow_size = 256;
    assert_water();
    assert_color(at(0.5F, -0.6F), 0.003, 0, 0, 0, 1);
    dio_hook_destroy(hook);
}

static void depth_is_in_world_units_under_any_projection(void **state) {
    add_unlit(placed(0, 9, -2.5F, 9), RED);
    add_unlit(placed(0, 0, 1, 9), WHITE);
    dio_hook hook = add_hook(IMPORTS "import * as behind from \"diorama/render/behind\";\n" PAINT(
        "m.baseColor = vec4f(point.depth, min(behind.depthBehind(point.screen), 100.0), point.screen.y, 1.0);"));
    for (int reversed = 0; reversed < 2; reversed++) {
        use_perspective(60, reversed ? DIO_DEPTH_REVERSED : DIO_DEPTH_ZERO_TO_ONE);
        render();
        assert_color(at(0.7F, 0.5F), 0.005, 4, 7.5F, 0.5F - centre_of(0.5F) / 2, 1);
        assert_color(at(0.7F, -0.5F), 0.005, 4, 100, 0.5F - centre_of(-0.5F) / 2, 1);
    }
    dio_hook_destroy(hook);
}

// The black square's edge is just past the centre of a pixel, so that half of that pixel's samples show the hook's.
static void with_msaa_what_is_in_front_is_never_behind(void **state) {
    add_unlit(placed(0, 0, -2, 1), RED);
    add_unlit(placed(-1 + 0.55F * 2 / STAGE_SIZE, 0, 1, 1), (dio_rgba){0, 0, 0, 1});
    add_unlit(placed(0, 0, 0, 1), WHITE);
    dio_hook hook = add_hook(IMPORTS "import { depthBehind } from \"diorama/render/behind\";\n" PAINT(
        "m.baseColor = vec4f(depthBehind(point.screen) - point.depth, 1.0, 0.0, 1.0);"));
    stage.scene.msaa = true;
    render();
    assert_color(at(0.01F, 0), 0.005, 2 * 0.5F, 0.5F, 0, 1);
    dio_hook_destroy(hook);
}

static void write_scratch(const char *name, const char *text) {
    assert_ok(dio_write_file(scratch_path(name), text, strlen(text)));
}

static bool reload(dio_hook hook) {
    bool has_changed = false;
    assert_ok(dio_hook_reload(hook, stage.renderer, &has_changed));
    return has_changed;
}

static void a_hook_reloads_and_keeps_its_last_good_version(void **state) {
    write_scratch("ink.wgsl", "@group(3) @binding(0) var<uniform> red: vec4f;\n"
                              "export fn ink() -> vec4f { return red; }");
    write_scratch("paint.wgsl", IMPORTS "import { ink } from \"./ink\";\n" PAINT("m.baseColor = ink();"));
    dio_hook hook;
    assert_fails(dio_hook_load(scratch_path("none.wgsl"), NULL, "paint", &hook), DIO_IO, "none.wgsl");
    assert_ok(dio_hook_load(scratch_path("paint.wgsl"), NULL, "paint", &hook));
    assert_ok(dio_hook_set(hook, DIO_VALUES(DIO_FLOATS("red", 1, 0, 0, 1))));
    dio_material *material = add_unlit(placed(0, 0, 0, 1), WHITE);
    last_surface()->hook = hook;
    render();
    assert_red(at(0, 0));
    assert_false(reload(hook));

    write_scratch("ink.wgsl", "\nexport fn ink() -> vec4f { return missing; }");
    assert_fails(dio_hook_reload(hook, stage.renderer, NULL), DIO_WGSL_COMPILE, "ink.wgsl:2");
    assert_false(reload(hook));
    write_scratch("ink.wgsl", "export fn other() {}");
    assert_fails(dio_hook_reload(hook, stage.renderer, NULL), DIO_WGSL_IMPORT, "paint.wgsl:2");
    assert_false(reload(hook));
    material->alpha_mode = DIO_ALPHA_MASK; // a new variant, while the files are broken
    render();
    assert_red(at(0, 0));

    write_scratch("ink.wgsl", "@group(3) @binding(0) var<uniform> fresh: vec4f;\n"
                              "export fn ink() -> vec4f { return fresh + vec4f(0.0, 1.0, 0.0, 1.0); }");
    assert_true(reload(hook));
    assert_ok(dio_hook_set(hook, DIO_VALUES(DIO_FLOATS("red", 1, 0, 0, 1)))); // as a program does in each frame
    render();
    assert_green(at(0, 0));

    assert_fails(dio_hook_replace(hook, stage.renderer, IMPORTS PAINT("m.baseColor = 1;")), DIO_WGSL_COMPILE, "paint");
    assert_ok(dio_hook_replace(hook, stage.renderer, IMPORTS PAINT("m.baseColor = vec4f(0.0, 0.0, 1.0, 1.0);")));
    render();
    assert_blue(at(0, 0));
    dio_hook_destroy(hook);
}

// An opaque sheet over a floor loses its right half. The sun's slant puts the left half's shadow in the middle.
static void what_a_hook_discards_has_no_shadow_or_depth(void **state) {
    add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 1, 1});
    add_unlit(placed(-0.5F, 0, 1, 0.5F), RED);
    dio_hook hook = add_hook(IMPORTS PAINT("if point.uv0.x > point.values.x { discard; }"));
    add_light(DIO_LIGHT_DIRECTIONAL, PI * sqrtf(2))->direction = (dio_vec3){1, 0, -1};
    dio_texture_options options = dio_texture_defaults();
    options.format = DIO_FORMAT_RGBA16_FLOAT;
    assert_ok(dio_texture_create(stage.gpu, STAGE_SIZE, STAGE_SIZE, &options, &stage.scene.outputs[DIO_OUTPUT_DEPTH]));
    stage.scene.shadows = true, stage.scene.shadow_size = 256;
    for (int is_cut = 0; is_cut < 2; is_cut++) {
        last_surface()->hook_values.x = is_cut ? 0.5F : 2;
        render();
        assert_red(at(-0.75F, 0));
        assert_near(at(-0.25F, 0).g, is_cut, 0.02);
        assert_near(at(0.25F, 0).g, 0, 0.02);
        assert_near(at(0.75F, 0).g, is_cut, 0.02);
        dio_rgba depth;
        dio_region hole = {0, STAGE_SIZE * 3 / 8, STAGE_SIZE / 2, 0, 1, 1, 1};
        assert_ok(dio_texture_read_colors(stage.scene.outputs[DIO_OUTPUT_DEPTH], &hole, &depth, 1));
        assert_near(depth.r, 4 + is_cut, 0.01);
    }
    dio_hook_destroy(hook);
}

static void usual_mistakes_are_told_with_their_fixes(void **state) {
    static const char *const mistakes[][2] = {
        {IMPORTS "export fn paint(m: Material, point: SurfacePoint) -> Material { return m; }", "i: Instance)"},
        {IMPORTS "fn paint(m: Material, p: SurfacePoint, i: Instance) -> Material { return m; }", "export fn"},
        {IMPORTS "@group(0) @binding(0) var<uniform> k: vec4f;" PAINT("m.baseColor = k;"), "@group(3)"},
        {IMPORTS PAINT("m.baseColor = instance.values;"), "collection"},
    };
    add_unlit(placed(0, 0, 0, 1), WHITE);
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        dio_hook hook = add_hook(mistakes[i][0]);
        assert_int_not_equal(try_render(), DIO_OK);
        assert_memory_equal(dio_last_error()->path, "hook", 4);
        assert_non_null(strstr(dio_last_error()->fix, mistakes[i][1]));
        dio_hook_destroy(hook);
    }
}

static dio_status load_set_and_replace(dio_hook *hook) {
    dio_status status = dio_hook_load(scratch_path("paint.wgsl"), NULL, "paint", hook);
    if (!status) status = dio_hook_set(*hook, DIO_VALUES(DIO_FLOATS("a", 1), DIO_FLOATS("b", 2), DIO_FLOATS("a", 3)));
    return status ? status : dio_hook_replace(*hook, stage.renderer, IMPORTS PAINT(""));
}

// The program fails at its end if any of these has leaked.
static void any_allocation_may_fail(void **state) {
    write_scratch("paint.wgsl", IMPORTS PAINT(""));
    bool has_failed = true;
    for (size_t successes = 0; has_failed; successes++) {
        dio_hook hook = {0};
        fail_allocation_after(successes);
        dio_status status = load_set_and_replace(&hook);
        has_failed = stop_failing_allocations();
        assert_int_equal(status, has_failed ? DIO_OUT_OF_MEMORY : DIO_OK);
        dio_hook_destroy(hook);
    }
}

STAGE_MAIN(STAGE_TEST(what_a_hook_discards_has_no_shadow_or_depth),
           STAGE_TEST(usual_mistakes_are_told_with_their_fixes), STAGE_TEST(with_msaa_what_is_in_front_is_never_behind),
           STAGE_TEST(any_allocation_may_fail), STAGE_TEST(a_hook_has_its_own_uniforms_textures_and_samplers),
           STAGE_TEST(a_vertex_function_reads_a_buffer), STAGE_TEST(water_refracts_absorbs_and_foams),
           STAGE_TEST(a_vertex_function_gives_what_the_mesh_lacks),
           STAGE_TEST(depth_is_in_world_units_under_any_projection),
           STAGE_TEST(a_hook_reloads_and_keeps_its_last_good_version))
