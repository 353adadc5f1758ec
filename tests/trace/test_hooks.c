// Hooks in the path tracer. Each set of material functions is a kernel of its own, so the tests have few.
#include "render/hook_sources.h"
#include "tracing.h"

static dio_hook add_hook(const char *source, const char *vertex_function, const char *material_function) {
    assert_ok(dio_hook_create(source, vertex_function, material_function, &last_surface()->hook));
    return last_surface()->hook;
}

// The last surface becomes two instances, whose `lane` is -1 and 1.
static dio_instances add_lanes(dio_mat4 first, dio_mat4 second) {
    dio_instances collection;
    dio_instance ids[2];
    assert_ok(dio_instances_create(
        2, DIO_INSTANCE_ATTRIBUTES({"lane", DIO_INSTANCE_FLOAT32, NULL}, {"code", DIO_INSTANCE_UINT32X2, NULL}),
        &collection));
    assert_ok(dio_instances_add_many(collection, 2,
                                     DIO_VALUES(DIO_FLOATS("lane", -1, 1), DIO_UINTS("code", 0, 3, 0, 7)), ids));
    assert_ok(dio_instances_set_worlds(collection, ids, 2, (dio_mat4[]){first, second}, 2, 0));
    last_surface()->transform_count = 0;
    last_surface()->instances = collection;
    return collection;
}

static void bind_texture(dio_hook hook) {
    dio_texture texture;
    dio_sampler sampler;
    assert_ok(dio_texture_create(stage.gpu, 1, 1, NULL, &texture));
    assert_ok(dio_texture_write(texture, NULL, (uint8_t[]){255, 51, 102, 255}, 4, 0));
    assert_ok(dio_sampler_get(stage.gpu, NULL, &sampler));
    assert_ok(dio_hook_set(hook, DIO_VALUES(DIO_RESOURCE("map", texture), DIO_RESOURCE("linear", sampler))));
}

static const char attributed[] =
    IMPORTS "struct Own { gain: f32 } @group(3) @binding(0) var<uniform> own: Own;\n" PAINT(
        "m.baseColor = vec4f(f32(instance.code.y) * own.gain + instance.lane, point.position.y + point.values.x,\n"
        "    f32(point.instanceIndex) + point.time + point.depth + point.screen.x, 1.0);");

// It has the other's names and binding, and all that only a fragment shader may do.
static const char textured[] = IMPORTS
    "@group(3) @binding(0) var<uniform> gain: f32; /* @binding( /* \" */ */\n"
    "@group(3) @binding(7) var map: texture_2d<f32>; @group(3) @binding(8) var linear: sampler;\n" PAINT(
        "if point.uv0.x > 0.5 { discard; } // it's cut\n"
        "let edge = smoothstep(-fwidth(point.uv0.y), fwidth(point.uv0.y), point.uv0.y) + dpdx(point.time);\n"
        "let texel = textureSample(map, linear, point.uv0) + textureSample(map, linear, point.uv0, vec2i(1, 0),)\n"
        "    + textureSampleBias(map, linear, min(point.uv0, vec2f(1.0)), 1.0);\n"
        "m.baseColor = vec4f(texel.rgb / 3.0 * gain * edge, 1.0);");

static void assert_painted(void) {
    for (int i = 0; i < 2; i++) {
        float x = (float)i - 0.5F, blue = (float)i + stage.scene.time + 5 + centre_of(x) / 2 + 0.5F;
        assert_color(at(x, 0.5F), 0.01, i ? 7 * 2 + 1 : 3 * 2 - 1, centre_of(0.5F) - 0.25F + 4, blue, 1);
    }
    assert_color(at(-0.2F, -0.5F), 0.003, 0.5F, 0.1F, 0.2F, 1);
    assert_empty(at(0.2F, -0.5F));
}

static void material_functions_give_what_the_rasteriser_gives(void **state) {
    add_unlit(placed(0, 0, 0, 1), WHITE);
    dio_instances collection = add_lanes(placed(-0.5F, 0.25F, 0, 0.3F), placed(0.5F, 0.25F, 0, 0.3F));
    dio_hook first = add_hook(attributed, NULL, "paint");
    last_surface()->origin.y = 0.25;
    last_surface()->hook_values.x = 4;
    add_unlit(placed(0, -0.5F, 0, 0.4F), WHITE);
    dio_hook second = add_hook(textured, NULL, "paint");
    assert_ok(dio_hook_set(first, DIO_VALUES(DIO_FLOATS("gain", 2))));
    assert_ok(dio_hook_set(second, DIO_VALUES(DIO_FLOATS("gain", 0.5F))));
    bind_texture(second);
    stage.scene.time = 0.5F;
    stage.scene.method = DIO_METHOD_FORWARD;
    render();
    assert_painted();
    stage.scene.method = DIO_METHOD_TRACE;
    render();
    assert_painted();

    // The history goes on until something that a hook is given changes.
    assert_ok(dio_hook_set(first, DIO_VALUES(DIO_FLOATS("gain", 2))));
    render();
    assert_int_equal(stage.stats.trace.sample_count, 2);
    stage.scene.time = 1;
    render();
    assert_painted();
    assert_ok(dio_hook_set(second, DIO_VALUES(DIO_FLOATS("gain", 1))));
    render();
    assert_color(at(-0.2F, -0.5F), 0.003, 1, 0.2F, 0.4F, 1);
    assert_ok(dio_hook_set(second, DIO_VALUES(DIO_FLOATS("own", 1))));
    assert_fails(try_render(), DIO_RING1_UNSUPPORTED, "hook.own");
    dio_hook_destroy(first);
    dio_hook_destroy(second);
    dio_instances_destroy(collection);
}

// A white floor lies under a square lamp as wide as it is high, which is behind the camera. The form factor to such
// a square is 4 / pi * s * atan(s), with s = 1 / sqrt(5) (Howell's catalogue, B-3).
static void a_hook_glows_and_casts_cut_out_shadows(void **state) {
    add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 1, 1});
    dio_material *lamp = add_matte(placed(0, 0, 100, 50), (dio_rgb){0, 0, 0});
    lamp->double_sided = true;
    lamp->alpha_mode = DIO_ALPHA_MASK;
    lamp->emissive.g = 5;
    dio_hook hook = add_hook(IMPORTS PAINT("m.emissive = vec3f(2.0, 0.0, 0.0);\n"
                                           "m.baseColor.a = f32(point.position.x > point.values.x);"),
                             NULL, "paint");
    add_light(DIO_LIGHT_DIRECTIONAL, PI)->color = (dio_rgb){0, 0, 1};
    stage.scene.shadows = true;
    trace(16);
    float s = 1 / sqrtf(5), half_of_the_lamp = 2 / PI * s * atanf(s);
    assert_color(mean_near(-0.5F, 0, 0.45F), 0.02, 2 * half_of_the_lamp, 0, 1, 1);
    assert_color(mean_near(0.5F, 0, 0.45F), 0.02, 2 * half_of_the_lamp, 0, 0, 1);
    dio_hook_destroy(hook);
}

static void assert_moved(float time) {
    stage.scene.time = time;
    render();
    assert_color(at(-time, 0.5F), 0.003, 0, 0, 0.6F, 1);
    assert_color(at(time, 0.5F), 0.003, 1, 0, 0.6F, 1);
    assert_empty(at(time + 0.2F, 0.5F));
    assert_empty(at(time - 0.2F, 0.5F));
}

static void a_vertex_function_moves_each_instance(void **state) {
    dio_mat4 mirrored = placed(0, -9, 0, 1);
    mirrored.m[0] = -1;
    add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 1, 1});
    dio_instances collection = add_lanes(placed(0, -9, 0, 1), mirrored);
    dio_hook hook = add_hook(IMPORTS MOVE("v.position *= 0.15; v.normal = vec3f(0.0, 0.8, 0.6);\n"
                                          "v.color = vec4f(f32(v.instanceIndex) / 0.6, 0.0, 1.0, 1.0) * 0.6;\n"
                                          "v.world[3] += vec4f(instance.lane * v.time, v.values.x, 0.0, 0.0);"),
                             "shift", NULL);
    last_surface()->hook_values.x = 9.5F;
    add_light(DIO_LIGHT_DIRECTIONAL, PI / 0.6F);
    stage.scene.method = DIO_METHOD_FORWARD;
    assert_moved(0.5F);
    stage.scene.method = DIO_METHOD_TRACE;
    assert_moved(0.5F);
    assert_moved(0.3F);
    render();
    assert_int_equal(stage.stats.trace.sample_count, 2);
    assert_int_equal(stage.stats.trace.refit.node_count, 0);

    assert_ok(dio_hook_replace(
        hook, stage.renderer,
        IMPORTS MOVE("v.position.x = bitcast<f32>(0x7fc00000u + v.instanceIndex); v.world[3].y = 0.0;")));
    render();
    assert_color(mean_of_all(), 0, 0, 0, 0, 0);
    dio_hook_destroy(hook);
    dio_instances_destroy(collection);
}

static void a_hook_reads_the_traced_picture(void **state) {
    add_matte(placed(-1, 0, -2, 1), (dio_rgb){1, 0, 0});
    add_matte(placed(1, 0, -3, 1), (dio_rgb){0, 1, 0});
    add_unlit(placed(0, 0, 0, 1), WHITE);
    dio_hook hook = add_hook(
        IMPORTS "import { colorBehind, depthBehind } from \"diorama/render/behind\";\n" PAINT(
            "m.baseColor = colorBehind(point.screen + vec2f(0.25, 0.0)) / (depthBehind(point.screen) - point.depth);"),
        NULL, "paint");
    add_light(DIO_LIGHT_DIRECTIONAL, PI);
    tracing.max_bounces = 1;
    render();
    assert_color(at(-0.8F, 0), 0.003, 0.5F, 0, 0, 1);
    assert_color(at(-0.2F, 0), 0.003, 0, 0.5F, 0, 1);
    assert_color(at(0.2F, 0), 0.003, 0, 1 / 3.0F, 0, 1);
    dio_hook_destroy(hook);
}

STAGE_MAIN(TRACE_TEST(material_functions_give_what_the_rasteriser_gives),
           TRACE_TEST(a_hook_glows_and_casts_cut_out_shadows), TRACE_TEST(a_vertex_function_moves_each_instance),
           TRACE_TEST(a_hook_reads_the_traced_picture))
