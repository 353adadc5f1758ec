#include "gpu/draw.h"

#include "base/options.h"
#include "gpu/geometry.h"
#include "gpu/target.h"

DIO_DEFINE_DEFAULTS(dio_draw_options, dio_draw, reserved, .write_mask = DIO_WRITE_ALL,
                    .color_equation = {DIO_FACTOR_ONE, DIO_FACTOR_ZERO, DIO_OPERATION_ADD},
                    .alpha_equation = {DIO_FACTOR_ONE, DIO_FACTOR_ZERO, DIO_OPERATION_ADD},
                    .depth_compare = DIO_COMPARE_LESS_EQUAL, .stencil_read_mask = 255, .stencil_write_mask = 255,
                    .sample_mask = UINT32_MAX, .vertices = 3, .instances = DIO_ALL, .depth_write = true);

const gpu_kind dio_draw_child = {{"draw"}, dio_invocation_release};

static dio_status choose_entries(const gpu_draw *draw, const gpu_program *program, const dio_wgsl_entry *out[2]) {
    if (!draw->is_effect || draw->vertex_name) {
        DIO_TRY(dio_find_entry(program, DIO_WGSL_VERTEX, draw->vertex_name, &out[0]));
        if (!out[0]) return dio_fail(DIO_SHADER_ENTRY, "shader", "it has no @vertex function");
    }
    if (!draw->no_fragment) DIO_TRY(dio_find_entry(program, DIO_WGSL_FRAGMENT, draw->fragment_name, &out[1]));
    if (!out[0] && !out[1]) return dio_fail(DIO_SHADER_ENTRY, "shader", "an effect needs a @fragment function");
    return DIO_OK;
}

static dio_status adopt_program(gpu_invocation *invocation, gpu_program *program) {
    gpu_draw *draw = (gpu_draw *)invocation;
    const dio_wgsl_entry *entries[2] = {0};
    DIO_TRY(choose_entries(draw, program, entries));
    gpu_vertex_inputs inputs = {0};
    if (entries[0]) DIO_TRY(dio_match_inputs(draw->layout, entries[0], &inputs));
    DIO_TRY(dio_invocation_wire(invocation, program, entries, 2));
    draw->vertex = entries[0];
    draw->fragment = entries[1];
    draw->inputs = inputs;
    draw->last_pipeline = NULL;
    uint64_t key = dio_invocation_hash(invocation, entries[0], entries[1]);
    draw->state_key = dio_hash(dio_hash(key, &draw->state, sizeof draw->state), &inputs.desc, sizeof inputs.desc);
    return DIO_OK;
}

static dio_status take_geometry(gpu_draw *draw, dio_geometry handle) {
    gpu_device *device = draw->invocation.child.device;
    if (!handle.id) return dio_get_vertex_layout(device, NULL, 0, &draw->layout);
    gpu_geometry *geometry = NULL;
    DIO_TRY(dio_geometry_use(device, handle, &geometry));
    draw->geometry = handle;
    draw->layout = geometry->shape.layout;
    draw->primitive = geometry->shape.primitive;
    return DIO_OK;
}

static dio_status build(gpu_draw *draw, const gpu_shader *shader, dio_geometry geometry,
                        const dio_draw_options *options) {
    dio_copy_label(draw->invocation.label, options->label, draw->is_effect ? "the effect" : "the draw");
    DIO_TRY(take_geometry(draw, geometry));
    DIO_TRY(dio_read_fixed_state(draw, options));
    draw->vertices = options->vertices;
    draw->instances = options->instances;
    draw->no_fragment = options->no_fragment;
    DIO_TRY(dio_keep_string(&draw->invocation.arena, options->vertex_entry, &draw->vertex_name));
    DIO_TRY(dio_keep_string(&draw->invocation.arena, options->fragment_entry, &draw->fragment_name));
    return dio_invocation_init(&draw->invocation, shader, options->constants, options->constant_count, adopt_program);
}

static dio_status create(dio_shader handle, dio_geometry geometry, const dio_draw_options *given, bool is_effect,
                         dio_draw *out) {
    DIO_REQUIRE(out);
    // Destroying a device kills the shader too, but the bridge is what the specification blames.
    if (dio_geometry_was_bridge(geometry)) return dio_fail_for_dead_bridge("geometry");
    const gpu_shader *shader = dio_child_get(NULL, &dio_shader_child, handle.id, "shader");
    if (!shader) return dio_last_status();
    dio_draw_options options = is_effect ? dio_effect_defaults() : dio_draw_defaults();
    DIO_TRY(dio_read_options(&options, given, "options"));
    gpu_draw *draw = dio_child_create(shader->child.device, &dio_draw_child, sizeof *draw);
    if (!draw) return dio_last_status();
    draw->is_effect = is_effect;
    return dio_child_finish(&draw->invocation.child, build(draw, shader, geometry, &options), &out->id);
}

dio_status dio_draw_create(dio_shader shader, dio_geometry geometry, const dio_draw_options *options, dio_draw *out) {
    return create(shader, geometry, options, false, out);
}

dio_status dio_effect_create(dio_shader shader, const dio_draw_options *options, dio_draw *out) {
    return create(shader, (dio_geometry){0}, options, true, out);
}

dio_status dio_draw_compile(dio_draw handle, dio_target target_handle) {
    gpu_draw *draw = dio_invocation_get(NULL, &dio_draw_child, handle.id);
    if (!draw) return dio_last_status();
    const gpu_target *target =
        dio_child_get(draw->invocation.child.device, &dio_target_child, target_handle.id, "target");
    if (!target) return dio_last_status();
    DIO_TRY(dio_wiring_resolve(&draw->invocation.wiring, false));
    gpu_keyed_signature signature = dio_key_signature(target->framebuffer.signature);
    gpu_object *pipeline = NULL;
    return dio_find_pipeline(draw, &signature, draw->primitive, false, &pipeline);
}

void dio_draw_destroy(dio_draw draw) {
    dio_child_destroy(&dio_draw_child, draw.id);
}

dio_status dio_draw_set(dio_draw draw, const dio_value *values, size_t count) {
    return dio_invocation_set(&dio_draw_child, draw.id, values, count);
}

dio_status dio_draw_find(dio_draw draw, const char *name, dio_slot *out) {
    return dio_invocation_find(&dio_draw_child, draw.id, name, out);
}

dio_status dio_draw_set_slot(dio_draw draw, dio_slot slot, dio_value value) {
    return dio_invocation_set_slot(&dio_draw_child, draw.id, slot, value);
}

bool dio_draw_uses(dio_draw draw, const char *name) {
    return dio_invocation_uses(&dio_draw_child, draw.id, name);
}
