// Shader modules and pipelines. Our enums of fixed state list webgpu.h's values in its order.
#include "gpu/backend/wgpu/driver.h"

#include "wgsl/prune.h"

#include <string.h>

// In the order of dio_vertex_format.
static const WGPUVertexFormat vertex_formats[] = {
    WGPUVertexFormat_Float32,   WGPUVertexFormat_Float32x2, WGPUVertexFormat_Float32x3, WGPUVertexFormat_Float32x4,
    WGPUVertexFormat_Sint32,    WGPUVertexFormat_Sint32x2,  WGPUVertexFormat_Sint32x3,  WGPUVertexFormat_Sint32x4,
    WGPUVertexFormat_Uint32,    WGPUVertexFormat_Uint32x2,  WGPUVertexFormat_Uint32x3,  WGPUVertexFormat_Uint32x4,
    WGPUVertexFormat_Float16x2, WGPUVertexFormat_Float16x4, WGPUVertexFormat_Unorm16x2, WGPUVertexFormat_Unorm16x4,
    WGPUVertexFormat_Snorm16x2, WGPUVertexFormat_Snorm16x4, WGPUVertexFormat_Uint16x2,  WGPUVertexFormat_Uint16x4,
    WGPUVertexFormat_Sint16x2,  WGPUVertexFormat_Sint16x4,  WGPUVertexFormat_Unorm8x2,  WGPUVertexFormat_Unorm8x4,
    WGPUVertexFormat_Snorm8x2,  WGPUVertexFormat_Snorm8x4,  WGPUVertexFormat_Uint8x2,   WGPUVertexFormat_Uint8x4,
    WGPUVertexFormat_Sint8x2,   WGPUVertexFormat_Sint8x4,
};

static dio_status compile(wgpu_driver *driver, const dio_wgsl_linked *source, const char *text, void **out) {
    WGPUShaderSourceWGSL wgsl = {{.sType = WGPUSType_ShaderSourceWGSL}, {text, source->text.length}};
    dio_wgpu_push_scope(driver);
    WGPUShaderModule module =
        wgpuDeviceCreateShaderModule(driver->handles.device, &(WGPUShaderModuleDescriptor){.nextInChain = &wgsl.chain});
    dio_status status = dio_wgpu_pop_scope(driver);
    if (status == DIO_OK) {
        *out = module;
        return DIO_OK;
    }
    wgpuShaderModuleRelease(module);
    if (status != DIO_GPU_VALIDATION) return dio_wgpu_raise(driver, status, "shader");
    return dio_wgsl_fail_to_compile(source, driver->message, strlen(driver->message));
}

dio_status dio_wgpu_create_module(gpu_driver *context, const dio_wgsl_linked *source, void **out) {
    char *text = NULL;
    dio_status status = dio_wgsl_prune(source, &text);
    if (!status) status = compile(context, source, text, out);
    dio_free(text);
    return status;
}

static WGPUBlendComponent blend_of(dio_blend_equation equation) {
    return (WGPUBlendComponent){(WGPUBlendOperation)(WGPUBlendOperation_Add + equation.operation),
                                (WGPUBlendFactor)(WGPUBlendFactor_Zero + equation.src),
                                (WGPUBlendFactor)(WGPUBlendFactor_Zero + equation.dst)};
}

static WGPUStencilFaceState stencil_of(dio_stencil_face face) {
    return (WGPUStencilFaceState){(WGPUCompareFunction)face.compare,
                                  (WGPUStencilOperation)(WGPUStencilOperation_Keep + face.fail),
                                  (WGPUStencilOperation)(WGPUStencilOperation_Keep + face.depth_fail),
                                  (WGPUStencilOperation)(WGPUStencilOperation_Keep + face.pass)};
}

static WGPUDepthStencilState depth_of(const gpu_pipeline_desc *desc) {
    const gpu_fixed_state *state = &desc->state;
    return (WGPUDepthStencilState){
        .format = dio_format_to_wgpu(desc->signature.depth_format),
        .depthWriteEnabled = state->depth_write ? WGPUOptionalBool_True : WGPUOptionalBool_False,
        .depthCompare = (WGPUCompareFunction)state->depth_compare,
        .stencilFront = stencil_of(state->stencil_front),
        .stencilBack = stencil_of(state->stencil_back),
        .stencilReadMask = state->stencil_read_mask,
        .stencilWriteMask = state->stencil_write_mask,
        .depthBias = state->depth_bias,
        .depthBiasSlopeScale = state->depth_bias_slope,
        .depthBiasClamp = state->depth_bias_clamp,
    };
}

static WGPUPrimitiveState primitive_of(const gpu_pipeline_desc *desc) {
    static const WGPUPrimitiveTopology topologies[] = {
        WGPUPrimitiveTopology_TriangleList, WGPUPrimitiveTopology_TriangleStrip, WGPUPrimitiveTopology_LineList,
        WGPUPrimitiveTopology_LineStrip, WGPUPrimitiveTopology_PointList};
    static const WGPUIndexFormat by_size[] = {[2] = WGPUIndexFormat_Uint16, [4] = WGPUIndexFormat_Uint32};
    return (WGPUPrimitiveState){.topology = topologies[desc->primitive.topology],
                                .stripIndexFormat = by_size[desc->primitive.strip_index_size],
                                .frontFace = desc->state.front_face ? WGPUFrontFace_CW : WGPUFrontFace_CCW,
                                .cullMode = (WGPUCullMode)(WGPUCullMode_None + desc->state.cull),
                                .unclippedDepth = desc->state.unclipped_depth};
}

static void describe_streams(const gpu_vertex_desc *desc, WGPUVertexBufferLayout *streams,
                             WGPUVertexAttribute *attributes) {
    for (uint32_t i = 0; i < desc->input_count; i++) {
        const gpu_input_desc *input = &desc->inputs[i];
        attributes[i] = (WGPUVertexAttribute){vertex_formats[input->format], input->offset, input->location};
        WGPUVertexBufferLayout *stream = &streams[input->stream];
        if (stream->attributeCount++) continue;
        stream->attributes = &attributes[i];
        stream->arrayStride = desc->strides[input->stream];
        stream->stepMode =
            desc->per_instance >> input->stream & 1 ? WGPUVertexStepMode_Instance : WGPUVertexStepMode_Vertex;
    }
}

static WGPURenderPipeline make_render_pipeline(WGPUDevice device, const gpu_pipeline_desc *desc,
                                               WGPUPipelineLayout layout, const WGPUConstantEntry *constants) {
    WGPUVertexBufferLayout streams[GPU_MAX_STREAMS] = {0};
    WGPUVertexAttribute attributes[GPU_MAX_ATTRIBUTES];
    describe_streams(desc->inputs, streams, attributes);
    WGPUBlendState blends[DIO_MAX_COLORS];
    WGPUColorTargetState colors[DIO_MAX_COLORS];
    for (uint32_t i = 0; i < desc->signature.color_count; i++) {
        const dio_color_state *color = &desc->state.colors[i];
        blends[i] = (WGPUBlendState){blend_of(color->color_equation), blend_of(color->alpha_equation)};
        colors[i] = (WGPUColorTargetState){NULL, dio_format_to_wgpu(desc->signature.formats[i]),
                                           color->blend ? &blends[i] : NULL, color->write_mask};
    }
    const gpu_stage_desc *vertex = &desc->vertex, *stage = &desc->fragment;
    WGPUFragmentState fragment = {NULL,
                                  stage->module,
                                  dio_wgpu_string(stage->entry),
                                  stage->constant_count,
                                  constants,
                                  desc->signature.color_count,
                                  colors};
    WGPUDepthStencilState depth = depth_of(desc);
    WGPURenderPipelineDescriptor descriptor = {
        .layout = layout,
        .vertex = {NULL, vertex->module, dio_wgpu_string(vertex->entry), vertex->constant_count, constants,
                   desc->inputs->stream_count, streams},
        .primitive = primitive_of(desc),
        .depthStencil = desc->signature.depth_format ? &depth : NULL,
        .multisample = {NULL, desc->signature.samples, desc->state.sample_mask, desc->state.alpha_to_coverage},
        .fragment = stage->module ? &fragment : NULL,
    };
    return wgpuDeviceCreateRenderPipeline(device, &descriptor);
}

WGPUPipelineLayout dio_wgpu_make_layout(const wgpu_driver *driver, const gpu_pipeline_desc *desc) {
    WGPUBindGroupLayout groups[GPU_MAX_GROUPS];
    for (uint32_t i = 0; i < desc->group_count; i++) groups[i] = desc->group_layouts[i];
    WGPUPipelineLayoutDescriptor layout = {.bindGroupLayoutCount = desc->group_count, .bindGroupLayouts = groups};
    return wgpuDeviceCreatePipelineLayout(driver->handles.device, &layout);
}

// The stages that have constants have the same ones.
dio_status dio_wgpu_copy_constants(const gpu_pipeline_desc *desc, dio_arena *arena, WGPUConstantEntry **out) {
    const gpu_stage_desc *stage = desc->compute.module     ? &desc->compute
                                  : desc->vertex.constants ? &desc->vertex
                                                           : &desc->fragment;
    *out = dio_arena_allocate(arena, stage->constant_count + 1, sizeof **out);
    for (size_t i = 0; *out && i < stage->constant_count; i++) {
        const dio_constant *constant = &stage->constants[i];
        const char *name = dio_arena_string(arena, constant->name, strlen(constant->name));
        if (!name) return DIO_OUT_OF_MEMORY;
        (*out)[i] = (WGPUConstantEntry){NULL, dio_wgpu_string(name), constant->value};
    }
    return *out ? DIO_OK : DIO_OUT_OF_MEMORY;
}

void *dio_wgpu_make_pipeline(const wgpu_driver *driver, const gpu_pipeline_desc *desc, WGPUPipelineLayout layout,
                             const WGPUConstantEntry *constants) {
    const gpu_stage_desc *stage = &desc->compute;
    if (!stage->module) return make_render_pipeline(driver->handles.device, desc, layout, constants);
    WGPUComputePipelineDescriptor compute = {
        .layout = layout,
        .compute = {NULL, stage->module, dio_wgpu_string(stage->entry), stage->constant_count, constants}};
    return wgpuDeviceCreateComputePipeline(driver->handles.device, &compute);
}

dio_status dio_wgpu_create_pipeline(gpu_driver *context, const gpu_pipeline_desc *desc, void **out) {
    dio_arena arena = {0};
    WGPUConstantEntry *constants = NULL;
    dio_status status = dio_wgpu_copy_constants(desc, &arena, &constants);
    if (!status) {
        dio_wgpu_push_scope(context);
        WGPUPipelineLayout layout = dio_wgpu_make_layout(context, desc);
        void *pipeline = dio_wgpu_make_pipeline(context, desc, layout, constants);
        wgpuPipelineLayoutRelease(layout);
        gpu_object_kind kind = desc->compute.module ? GPU_COMPUTE_PIPELINE : GPU_RENDER_PIPELINE;
        status = dio_wgpu_created(context, kind, pipeline, desc->label, out);
    }
    dio_arena_free(&arena);
    return status;
}
