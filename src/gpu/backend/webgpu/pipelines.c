// Render and compute pipelines.
#include "gpu/backend/webgpu/driver.h"

// Leaves the stage's braces open.
static void say_stage(webgpu_driver *driver, const char *key, const gpu_stage_desc *stage) {
    dio_say(driver, ",'%s':{'module':'#%d','entryPoint':'%s','constants':{", key, dio_ref(stage->module), stage->entry);
    for (size_t i = 0; i < stage->constant_count; i++) {
        dio_say(driver, "%s'%s':%.17g", i ? "," : "", stage->constants[i].name, stage->constants[i].value);
    }
    dio_say(driver, "}");
}

static const char *vertex_format_name(dio_vertex_format format) {
    static const char *const names[] = {"float32",   "float32x2", "float32x3", "float32x4", "sint32",    "sint32x2",
                                        "sint32x3",  "sint32x4",  "uint32",    "uint32x2",  "uint32x3",  "uint32x4",
                                        "float16x2", "float16x4", "unorm16x2", "unorm16x4", "snorm16x2", "snorm16x4",
                                        "uint16x2",  "uint16x4",  "sint16x2",  "sint16x4",  "unorm8x2",  "unorm8x4",
                                        "snorm8x2",  "snorm8x4",  "uint8x2",   "uint8x4",   "sint8x2",   "sint8x4"};
    return names[format];
}

static void say_vertex(webgpu_driver *driver, const gpu_pipeline_desc *desc) {
    const gpu_vertex_desc *inputs = desc->inputs;
    say_stage(driver, "vertex", &desc->vertex);
    dio_say(driver, ",'buffers':[");
    const gpu_input_desc *input = inputs->inputs, *end = input + inputs->input_count;
    for (uint32_t stream = 0; stream < inputs->stream_count; stream++) {
        dio_say(driver, "%s{'arrayStride':%u,'stepMode':'%s','attributes':[", stream ? "," : "",
                inputs->strides[stream], inputs->per_instance >> stream & 1 ? "instance" : "vertex");
        for (const char *comma = ""; input < end && input->stream == stream; input++, comma = ",") {
            dio_say(driver, "%s{'format':'%s','offset':%u,'shaderLocation':%u}", comma,
                    vertex_format_name(input->format), input->offset, input->location);
        }
        dio_say(driver, "]}");
    }
    dio_say(driver, "]}");
}

static void say_equation(webgpu_driver *driver, const char *before, const dio_blend_equation *equation) {
    static const char *const operations[] = {"add", "subtract", "reverse-subtract", "min", "max"};
    static const char *const factors[] = {"zero",
                                          "one",
                                          "src",
                                          "one-minus-src",
                                          "src-alpha",
                                          "one-minus-src-alpha",
                                          "dst",
                                          "one-minus-dst",
                                          "dst-alpha",
                                          "one-minus-dst-alpha",
                                          "src-alpha-saturated",
                                          "constant",
                                          "one-minus-constant"};
    dio_say(driver, "%s{'srcFactor':'%s','dstFactor':'%s','operation':'%s'}", before, factors[equation->src],
            factors[equation->dst], operations[equation->operation]);
}

static void say_fragment(webgpu_driver *driver, const gpu_pipeline_desc *desc) {
    say_stage(driver, "fragment", &desc->fragment);
    dio_say(driver, ",'targets':[");
    for (uint32_t i = 0; i < desc->signature.color_count; i++) {
        const dio_color_state *color = &desc->state.colors[i];
        dio_say(driver, "%s{'format':'%s','writeMask':%u", i ? "," : "", dio_format_name(desc->signature.formats[i]),
                color->write_mask);
        if (color->blend) {
            say_equation(driver, ",'blend':{'color':", &color->color_equation);
            say_equation(driver, ",'alpha':", &color->alpha_equation);
        }
        dio_say(driver, color->blend ? "}}" : "}");
    }
    dio_say(driver, "]}");
}

static void say_stencil(webgpu_driver *driver, const char *key, const dio_stencil_face *face) {
    static const char *const operations[] = {
        "keep", "zero", "replace", "invert", "increment-clamp", "decrement-clamp", "increment-wrap", "decrement-wrap"};
    dio_say(driver, "'%s':{'compare':'%s','failOp':'%s','depthFailOp':'%s','passOp':'%s'},", key,
            dio_webgpu_compare_name(face->compare), operations[face->fail], operations[face->depth_fail],
            operations[face->pass]);
}

static void say_depth(webgpu_driver *driver, dio_format format, const gpu_fixed_state *state) {
    dio_say(driver, ",'depthStencil':{'format':'%s','depthWriteEnabled':%s,'depthCompare':'%s',",
            dio_format_name(format), dio_json_bool(state->depth_write), dio_webgpu_compare_name(state->depth_compare));
    say_stencil(driver, "stencilFront", &state->stencil_front);
    say_stencil(driver, "stencilBack", &state->stencil_back);
    dio_say(driver, "'stencilReadMask':%u,'stencilWriteMask':%u,", state->stencil_read_mask, state->stencil_write_mask);
    dio_say(driver, "'depthBias':%d,'depthBiasSlopeScale':%.9g,'depthBiasClamp':%.9g}", state->depth_bias,
            state->depth_bias_slope, state->depth_bias_clamp);
}

static void say_raster(webgpu_driver *driver, const gpu_pipeline_desc *desc) {
    static const char *const culls[] = {"none", "front", "back"};
    static const char *const topologies[] = {[DIO_TRIANGLE_LIST] = "triangle-list",
                                             [DIO_TRIANGLE_STRIP] = "triangle-strip",
                                             [DIO_LINE_LIST] = "line-list",
                                             [DIO_LINE_STRIP] = "line-strip",
                                             [DIO_POINT_LIST] = "point-list"};
    const gpu_fixed_state *state = &desc->state;
    dio_say(driver, ",'primitive':{'topology':'%s','frontFace':'%s','cullMode':'%s','unclippedDepth':%s",
            topologies[desc->primitive.topology], state->front_face == DIO_FRONT_CW ? "cw" : "ccw", culls[state->cull],
            dio_json_bool(state->unclipped_depth));
    if (desc->primitive.strip_index_size) {
        dio_say(driver, ",'stripIndexFormat':'uint%u'", 8 * desc->primitive.strip_index_size);
    }
    dio_say(driver, "},'multisample':{'count':%u,'mask':%u,'alphaToCoverageEnabled':%s}", desc->signature.samples,
            state->sample_mask, dio_json_bool(state->alpha_to_coverage));
}

static dio_status create(webgpu_driver *driver, const gpu_pipeline_desc *desc, bool is_async, void **out) {
    dio_say(driver, "{'bindGroupLayouts':[");
    for (uint32_t i = 0; i < desc->group_count; i++)
        dio_say(driver, "%s'#%d'", i ? "," : "", dio_ref(desc->group_layouts[i]));
    js_ref layout = dio_call(driver, driver->device, "createPipelineLayout", "]}");

    dio_say(driver, "{'layout':'#%d'", layout);
    js_ref pipeline = 0;
    if (desc->compute.module) {
        say_stage(driver, "compute", &desc->compute);
        pipeline =
            dio_call(driver, driver->device, is_async ? "createComputePipelineAsync" : "createComputePipeline", "}}");
    } else {
        say_vertex(driver, desc);
        say_raster(driver, desc);
        if (desc->fragment.module) say_fragment(driver, desc);
        if (desc->signature.depth_format) say_depth(driver, desc->signature.depth_format, &desc->state);
        pipeline =
            dio_call(driver, driver->device, is_async ? "createRenderPipelineAsync" : "createRenderPipeline", "}");
    }
    dio_js_drop(layout);
    return dio_calls_made(driver, pipeline, out);
}

dio_status dio_webgpu_create_pipeline(gpu_driver *driver, const gpu_pipeline_desc *desc, void **out) {
    return create(driver, desc, false, out);
}

// ---- Builds, which are promises ----

bool dio_webgpu_can_build(gpu_driver *driver) {
    (void)driver;
    return true;
}

dio_status dio_webgpu_begin_build(gpu_driver *driver, const gpu_pipeline_desc *desc, void **out) {
    return create(driver, desc, true, out);
}

bool dio_webgpu_has_built(gpu_driver *driver, void *build) {
    (void)driver;
    return dio_js_outcome(dio_ref(build)) != JS_PENDING;
}

void *dio_webgpu_take_built(gpu_driver *driver, void *build) {
    (void)driver;
    return dio_js_outcome(dio_ref(build)) == JS_FULFILLED ? (void *)(intptr_t)dio_js_result(dio_ref(build)) : NULL;
}
