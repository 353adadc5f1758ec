// Shaders, draws, computes, bundles and the frames that run them.
#include "fuzz/calls/sequence.h"

#define VIEW "struct View { model: mat4x4f, tint: vec4f } @group(0) @binding(0) var<uniform> view: View;"
#define NUMBERS(access) "@group(1) @binding(0) var<storage, " access "> numbers: array<f32>;"
#define PICTURE(type) "@group(0) @binding(1) var picture: " type "; @group(0) @binding(2) var linear: sampler;"
#define VERTEX(inputs, body) "@vertex fn v(" inputs ") -> @builtin(position) vec4f { return " body "; }"
#define FRAGMENT(type, body) "@fragment fn f() -> @location(0) " type " { return " body "; }"

static const char *any_source(void) {
    static const char *const sources[] = {
        VIEW VERTEX("@location(0) position: vec3f", "view.model * vec4f(position, 1)") FRAGMENT("vec4f", "view.tint"),
        VERTEX("@location(0) position: vec3f, @location(5) world3: vec4f, @location(6) size: f32", "world3 * size")
            FRAGMENT("vec4u", "vec4u()"),
        NUMBERS("read") "override gain = 1.0;" VERTEX("", "vec4f(numbers[0] * gain)"),
        PICTURE("texture_2d<f32>") VERTEX("", "vec4f()") FRAGMENT("vec4f", "textureSample(picture, linear, vec2f())"),
        PICTURE("texture_cube<f32>") FRAGMENT("vec4f", "textureSample(picture, linear, vec3f(1))"),
        PICTURE("texture_2d_array<u32>") FRAGMENT("vec4f", "vec4f(textureLoad(picture, vec2u(), 0, 0))"),
        PICTURE("texture_depth_2d") FRAGMENT("f32", "textureLoad(picture, vec2u(), 0)"),
        VIEW NUMBERS("read_write") "@compute @workgroup_size(1) fn c() { numbers[0] = view.tint.x; }",
        PICTURE("texture_storage_2d<rgba8unorm, write>") "override gain: u32;"
                                                         "@compute @workgroup_size(gain) fn c() { "
                                                         "textureStore(picture, vec2u(), vec4f()); }",
        "fn broken(",
    };
    return sources[pick(DIO_COUNT_OF(sources))];
}

static void make_shader(void) {
    MAKE(shader, dio_shader_create(ANY(gpu), any_source(), NULL, out));
}

static void replace_shader(void) {
    explained(rarely() ? dio_shader_reload(ANY(shader), NULL) : dio_shader_replace(ANY(shader), any_source()));
}

static void make_draw(void) {
    dio_draw_options options = dio_draw_defaults();
    options.constants = &(dio_constant){"gain", any_double(1)}, options.constant_count = either();
    SCRAMBLE(options, write_mask, instances);
    options.vertices = bearable(options.vertices), options.instances = bearable(options.instances);
    options.alpha_to_coverage = either(), options.no_fragment = rarely(), options.unclipped_depth = rarely();
    switch (pick(3)) {
    case 0: MAKE(draw, dio_draw_create(ANY(shader), ANY(geometry), &options, out)); break;
    case 1: MAKE(draw, dio_draw_create(ANY(shader), (dio_geometry){0}, &options, out)); break;
    default: MAKE(draw, dio_effect_create(ANY(shader), &options, out)); break;
    }
}

static void make_compute(void) {
    dio_compute_options options = dio_compute_defaults();
    options.constants = &(dio_constant){"gain", any_double(1)}, options.constant_count = either();
    MAKE(compute, dio_compute_create(ANY(shader), &options, out));
}

enum { FITTING_VALUES = 4 };

// The first few are what each binding needs.
static dio_value value_number(uint32_t number) {
    static const char *const names[] = {"view",    "tint",    "view.model[3]", "model[4].x",
                                        "numbers", "picture", "view.",         ""};
    size_t count = number < FITTING_VALUES ? 20 : pick(24);
    switch (number) {
    case 0: return dio_floats("view", any_floats(count, 1), count);
    case 1: return dio_resource("numbers", either() ? ANY(bridge).id : ANY(buffer).id);
    case 2: return dio_resource("picture", either() ? ANY(target).id : ANY(texture).id);
    case 3: return DIO_RESOURCE("linear", ANY(sampler));
    case 4: return DIO_RESOURCE("view", ANY(buffer));
    default: return dio_value_of(names[pick(DIO_COUNT_OF(names))], any_below(4), any_floats(count, 1), count);
    }
}

static void set_what_is_used(void) {
    dio_draw draw = ANY(draw);
    dio_compute compute = ANY(compute);
    for (uint32_t i = 0; i < FITTING_VALUES; i++) {
        dio_value value = value_number(i);
        if (dio_draw_uses(draw, value.name)) explained(dio_draw_set(draw, &value, 1));
        if (dio_compute_uses(compute, value.name)) explained(dio_compute_set(compute, &value, 1));
    }
}

static void set_values(void) {
    dio_value values[] = {value_number(pick(8)), value_number(pick(8))};
    switch (pick(5)) {
    case 0: explained(dio_draw_set(ANY(draw), values, pick(3))); break;
    case 1: MAKE(slot, dio_draw_find(ANY(draw), values->name, out)); break;
    case 2: MAKE(slot, dio_compute_find(ANY(compute), values->name, out)); break;
    case 3: explained(dio_draw_set_slot(ANY(draw), ANY(slot), *values)); break;
    default: explained(dio_compute_set_slot(ANY(compute), ANY(slot), *values)); break;
    }
}

static void begin_frame(void) {
    MAKE(frame, dio_frame_begin(ANY(gpu), out));
}

static void submit_and_begin(void) {
    explained(dio_frame_submit(ANY(frame)));
    begin_frame();
}

static void begin_pass(void) {
    dio_pass_options options = dio_pass_defaults();
    options.clear_color_count = pick(3);
    options.clear_colors = (dio_rgba *)any_floats(4 * options.clear_color_count, 0);
    SCRAMBLE(options, color_load, clear_stencil);
    options.depth_read_only = either();
    explained(dio_frame_begin_pass(ANY(frame), ANY(target), &options));
}

static dio_draw_call any_draw_call(void) {
    dio_draw_call call = dio_draw_call_defaults();
    call.instances = either() ? DIO_ALL : 1;
    SCRAMBLE(call, instances, base_vertex);
    call.instances = bearable(call.instances), call.vertex_count = bearable(call.vertex_count);
    if (pick(4) == 3) call.geometry = ANY(geometry);
    if (pick(4) == 3) call.indirect = ANY(buffer), call.indirect_offset = any_below(255), call.instances = DIO_ALL;
    return call;
}

static void draw(void) {
    dio_draw_call call = any_draw_call();
    explained(dio_frame_draw_with(ANY(frame), ANY(draw), &call));
}

static void record_bundle(void) {
    dio_draw_call call = any_draw_call();
    if (!either()) MAKE(bundle, dio_bundle_create(ANY(target), out));
    explained(dio_bundle_draw_with(ANY(bundle), ANY(draw), &call));
}

static void use_frame(void) {
    dio_frame frame = ANY(frame);
    switch (pick(10)) {
    case 0: explained(dio_frame_draw_bundle(frame, ANY(bundle))); break;
    case 1: explained(dio_frame_effect(frame, ANY(target), ANY(draw))); break;
    case 2: explained(dio_frame_dispatch(frame, ANY(compute), bearable(any_near(1)), 1, 1)); break;
    case 3: explained(dio_frame_dispatch_indirect(frame, ANY(compute), ANY(buffer), any_below(255))); break;
    case 4: explained(dio_frame_set_scissor(frame, any_below(2), any_below(2), any_below(5), any_below(5))); break;
    case 5:
        explained(dio_frame_set_viewport(frame, any_float(0), 0, any_float(2), any_float(2), any_float(0), 1));
        break;
    case 6: explained(dio_draw_compile(ANY(draw), ANY(target))); break;
    case 7: explained(dio_compute_dispatch(ANY(compute), 1, 1, bearable(any_near(1)))); break;
    case 8: explained(dio_draw_submit(ANY(draw), ANY(target), bearable(any_near(1)))); break;
    default: explained(dio_frame_end_pass(frame)); break;
    }
}

static void use_timer(void) {
    switch (pick(4)) {
    case 0: MAKE(timer, dio_timer_create(ANY(gpu), out)); break;
    case 1: explained(dio_frame_start_timer(ANY(frame), ANY(timer))); break;
    case 2: explained(dio_frame_stop_timer(ANY(frame), ANY(timer))); break;
    default: explained(dio_timer_read(ANY(timer), &(double){0})); break;
    }
}

static void (*const calls[])(void) = {make_shader, make_draw,        set_what_is_used, begin_frame,   begin_pass,
                                      draw,        set_values,       make_compute,     record_bundle, use_frame,
                                      use_timer,   submit_and_begin, replace_shader};
const call_list draw_calls = {calls, DIO_COUNT_OF(calls), 5};
