// A draw's fixed state, and the pipelines that come of it for each kind of target.
#include "gpu/draw.h"

#include "base/vector.h"
#include "gpu/rehearsal.h"

#include <string.h>

// ---- From the options ----

static dio_status read_equation(dio_blend_equation *equation, bool *uses_constant) {
    DIO_REQUIRE_ENUM(equation->src, DIO_FACTOR_ONE_MINUS_CONSTANT);
    DIO_REQUIRE_ENUM(equation->dst, DIO_FACTOR_ONE_MINUS_CONSTANT);
    DIO_REQUIRE_ENUM(equation->operation, DIO_OPERATION_MAX);
    if (equation->operation >= DIO_OPERATION_MIN) equation->src = equation->dst = DIO_FACTOR_ONE;
    *uses_constant |= equation->src >= DIO_FACTOR_CONSTANT || equation->dst >= DIO_FACTOR_CONSTANT;
    return DIO_OK;
}

static dio_status read_color(dio_color_state *color, bool *uses_constant) {
    static const dio_blend_equation over = {DIO_FACTOR_ONE, DIO_FACTOR_ONE_MINUS_SRC_ALPHA, DIO_OPERATION_ADD};
    static const dio_blend_equation sum = {DIO_FACTOR_ONE, DIO_FACTOR_ONE, DIO_OPERATION_ADD};
    DIO_REQUIRE_ENUM(color->write_mask, DIO_WRITE_ALL);
    DIO_REQUIRE_ENUM(color->blend, DIO_BLEND_CUSTOM);
    if (color->blend == DIO_BLEND_CUSTOM) {
        DIO_TRY(read_equation(&color->color_equation, uses_constant));
        return read_equation(&color->alpha_equation, uses_constant);
    }
    color->color_equation = color->alpha_equation = color->blend == DIO_BLEND_ADDITIVE ? sum : over;
    if (color->blend == DIO_BLEND_ALPHA) color->color_equation.src = DIO_FACTOR_SRC_ALPHA;
    if (color->blend != DIO_BLEND_NONE) color->blend = DIO_BLEND_CUSTOM;
    return DIO_OK;
}

static dio_status read_stencil(dio_stencil_face *stencil) {
    DIO_REQUIRE_ENUM(stencil->compare, DIO_COMPARE_ALWAYS);
    DIO_REQUIRE_ENUM(stencil->fail, DIO_STENCIL_DECREMENT_WRAP);
    DIO_REQUIRE_ENUM(stencil->depth_fail, DIO_STENCIL_DECREMENT_WRAP);
    DIO_REQUIRE_ENUM(stencil->pass, DIO_STENCIL_DECREMENT_WRAP);
    if (!stencil->compare) stencil->compare = DIO_COMPARE_ALWAYS;
    return DIO_OK;
}

static dio_status check_options(const gpu_device *device, const dio_draw_options *options) {
    DIO_REQUIRE_ENUM(options->cull, DIO_CULL_BACK);
    DIO_REQUIRE_ENUM(options->front_face, DIO_FRONT_CW);
    DIO_REQUIRE_ENUM(options->depth_compare, DIO_COMPARE_ALWAYS);
    if (options->color_count) DIO_REQUIRE(options->colors);
    if (options->color_count > DIO_MAX_COLORS) {
        return dio_fail(DIO_LIMIT, "options.color_count", "%zu is over %d", options->color_count, DIO_MAX_COLORS);
    }
    const dio_rgba *constant = &options->blend_constant;
    float numbers[] = {
        options->depth_bias_slope, options->depth_bias_clamp, constant->r, constant->g, constant->b, constant->a};
    if (!dio_all_finite(numbers, DIO_COUNT_OF(numbers))) {
        return dio_fail(DIO_ARGUMENT, "options", "a depth bias or the blend constant is not finite");
    }
    if (options->unclipped_depth && !device->info.has_unclipped_depth) {
        return dio_fail(DIO_UNSUPPORTED, "options.unclipped_depth", "the device always clips depth");
    }
    return DIO_OK;
}

dio_status dio_read_fixed_state(gpu_draw *draw, const dio_draw_options *options) {
    DIO_TRY(check_options(draw->invocation.child.device, options));
    gpu_fixed_state *state = &draw->state;
    *state = (gpu_fixed_state){
        .cull = options->cull,
        .front_face = options->front_face,
        .depth_compare = options->depth_compare ? options->depth_compare : DIO_COMPARE_ALWAYS,
        .depth_bias = options->depth_bias,
        .depth_bias_slope = options->depth_bias_slope,
        .depth_bias_clamp = options->depth_bias_clamp,
        .stencil_front = options->stencil_front,
        .stencil_back = options->stencil_back,
        .stencil_read_mask = options->stencil_read_mask,
        .stencil_write_mask = options->stencil_write_mask,
        .sample_mask = options->sample_mask,
        .depth_write = options->depth_write,
        .alpha_to_coverage = options->alpha_to_coverage,
        .unclipped_depth = options->unclipped_depth,
    };
    dio_color_state usual = {options->write_mask, options->blend, options->color_equation, options->alpha_equation};
    for (size_t i = 0; i < DIO_MAX_COLORS; i++) {
        state->colors[i] = i < options->color_count ? options->colors[i] : usual;
        DIO_TRY(read_color(&state->colors[i], &draw->uses_blend_constant));
    }
    draw->blend_constant = options->blend_constant;
    draw->stencil_reference = options->stencil_reference;
    DIO_TRY(read_stencil(&state->stencil_front));
    return read_stencil(&state->stencil_back);
}

// ---- For one target ----

static bool changes_stencil(const dio_stencil_face *face) {
    return face->fail || face->depth_fail || face->pass;
}

bool dio_writes_depth_or_stencil(const gpu_draw *draw, dio_format depth_format) {
    const gpu_fixed_state *state = &draw->state;
    bool writes_stencil = changes_stencil(&state->stencil_front) || changes_stencil(&state->stencil_back);
    return (depth_format && state->depth_write) || (depth_format == DIO_FORMAT_DEPTH24_PLUS_STENCIL8 && writes_stencil);
}

static const dio_wgsl_varying *output_at(const dio_wgsl_entry *fragment, uint32_t location) {
    for (uint32_t i = 0; fragment && i < fragment->output_count; i++) {
        if (fragment->outputs[i].location == location) return &fragment->outputs[i];
    }
    return NULL;
}

static dio_status fit_color(const gpu_draw *draw, uint32_t index, dio_format format, dio_color_state *color) {
    const dio_wgsl_varying *output = output_at(draw->fragment, index);
    if (!output) {
        *color = (dio_color_state){0};
        return DIO_OK;
    }
    const char *label = draw->invocation.label, *name = dio_format_name(format);
    if (output->scalar != dio_format_scalar(format) || output->components < dio_format_of(format)->channels) {
        return dio_fail(DIO_TARGET_MISMATCH, label, "%s gives %s at @location(%u), where the target has %s",
                        draw->fragment->name, output->type->name, index, name);
    }
    if (color->blend && !dio_device_format_can(draw->invocation.child.device, format, DIO_CAN_BLEND)) {
        return dio_fail(DIO_TARGET_MISMATCH, label, "it blends, and the target's %s cannot", name);
    }
    return DIO_OK;
}

// Drops the state that does not apply to this target, which WebGPU would refuse.
static dio_status fit_state(const gpu_draw *draw, gpu_pipeline_desc *desc) {
    const gpu_signature *signature = &desc->signature;
    gpu_fixed_state *state = &desc->state;
    for (uint32_t i = 0; i < signature->color_count; i++) {
        DIO_TRY(fit_color(draw, i, signature->formats[i], &state->colors[i]));
    }
    if (draw->fragment && draw->fragment->writes_depth && !signature->depth_format) {
        return dio_fail(DIO_TARGET_MISMATCH, draw->invocation.label, "%s gives frag_depth, but the target has no depth",
                        draw->fragment->name);
    }
    if (signature->depth_format != DIO_FORMAT_DEPTH24_PLUS_STENCIL8) {
        state->stencil_front = state->stencil_back = (dio_stencil_face){.compare = DIO_COMPARE_ALWAYS};
    }
    if (signature->depth_read_only) state->depth_write = state->stencil_write_mask = 0;
    if (signature->samples == 1 || !output_at(draw->fragment, 0)) state->alpha_to_coverage = false;
    if (desc->primitive.topology > DIO_TRIANGLE_STRIP) {
        state->depth_bias = 0;
        state->depth_bias_slope = state->depth_bias_clamp = 0;
    }
    return DIO_OK;
}

static dio_status build_pipeline(gpu_draw *draw, const gpu_signature *signature, gpu_primitive primitive, uint64_t key,
                                 bool may_postpone, gpu_object **out) {
    gpu_invocation *invocation = &draw->invocation;
    gpu_pipeline_desc desc = {
        .inputs = &draw->inputs.desc, .signature = *signature, .primitive = primitive, .state = draw->state};
    DIO_TRY(fit_state(draw, &desc));
    // A pipeline has a pass's colours only if it has a fragment stage.
    if (!draw->vertex || (!draw->fragment && signature->color_count)) {
        gpu_object *module = NULL;
        DIO_TRY(dio_fullscreen_module(invocation->child.device, &module));
        desc.vertex = (gpu_stage_desc){module->native, "vs_main", NULL, 0};
        desc.fragment = (gpu_stage_desc){module->native, "fs_nothing", NULL, 0};
    }
    if (draw->vertex) desc.vertex = dio_invocation_stage(invocation, draw->vertex);
    if (draw->fragment) desc.fragment = dio_invocation_stage(invocation, draw->fragment);
    return dio_create_pipeline(invocation, &desc, key, may_postpone, out);
}

dio_status dio_find_pipeline(gpu_draw *draw, const gpu_keyed_signature *signature, gpu_primitive primitive,
                             bool may_postpone, gpu_object **out) {
    const gpu_wiring *wiring = &draw->invocation.wiring;
    uint64_t keys[] = {signature->key, wiring->layouts_key, primitive.topology | primitive.strip_index_size << 8};
    if (!draw->last_pipeline || memcmp(keys, draw->last_keys, sizeof keys) != 0) {
        uint64_t key = dio_hash(draw->state_key, keys, sizeof keys);
        gpu_object *pipeline = dio_table_get(&wiring->program->pipelines, key);
        if (!pipeline) DIO_TRY(build_pipeline(draw, &signature->formats, primitive, key, may_postpone, &pipeline));
        draw->last_pipeline = pipeline;
        memcpy(draw->last_keys, keys, sizeof keys);
    }
    *out = draw->last_pipeline;
    return DIO_OK;
}
