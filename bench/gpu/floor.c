// The least that a frame of boxes can cost: on bare webgpu.h, one copy from a staging buffer that was filled
// beforehand, and the draw. The records are in the order of their rows, so even a sparse frame's are side by side.
#include "subject.h"

#include <diorama/interop.h>
#include <diorama/readback.h>

#include <string.h>
#include <wgpu.h>

typedef struct record {
    dio_mat4 world;
    dio_rgba tint;
} record;

static WGPUDevice device;
static WGPUQueue queue;
static WGPUBuffer staging, records, positions, indices;
static WGPURenderPipeline pipeline;
static WGPUBindGroup group;
static WGPUTexture color;
static WGPUTextureView color_view, depth_view;

static WGPUBuffer make_buffer(WGPUBufferUsage usage, const void *contents, size_t size) {
    WGPUBufferDescriptor descriptor = {.usage = usage, .size = size, .mappedAtCreation = true};
    WGPUBuffer buffer = wgpuDeviceCreateBuffer(device, &descriptor);
    if (contents) memcpy(wgpuBufferGetMappedRange(buffer, 0, size), contents, size);
    wgpuBufferUnmap(buffer);
    return buffer;
}

static WGPUTexture make_texture(WGPUTextureFormat format, WGPUTextureUsage usage) {
    WGPUTextureDescriptor descriptor = {.usage = WGPUTextureUsage_RenderAttachment | usage,
                                        .dimension = WGPUTextureDimension_2D,
                                        .size = {WIDTH, HEIGHT, 1},
                                        .format = format,
                                        .mipLevelCount = 1,
                                        .sampleCount = 1};
    return wgpuDeviceCreateTexture(device, &descriptor);
}

static void make_buffers(void) {
    static record *both_sets;
    both_sets = allocate(2 * data.count, sizeof *both_sets);
    dio_transform_arrays poses = dio_transform_arrays_of(data.poses);
    check(dio_compose_matrices(&poses, 2 * data.count, &both_sets->world, sizeof *both_sets));
    for (const bench_object *object = data.objects; object < data.objects + data.count; object++) {
        both_sets[object->row].tint = both_sets[data.count + object->row].tint = data.materials[object->material];
    }
    size_t size = data.count * sizeof *both_sets;
    staging = make_buffer(WGPUBufferUsage_MapWrite | WGPUBufferUsage_CopySrc, both_sets, 2 * size);
    records = make_buffer(WGPUBufferUsage_Vertex | WGPUBufferUsage_CopyDst, both_sets, size);
    positions = make_buffer(WGPUBufferUsage_Vertex, data.positions, data.meshes->vertex_count * sizeof(dio_vec3));
    indices = make_buffer(WGPUBufferUsage_Index, data.indices, data.meshes->index_count * sizeof(uint32_t));
}

static void make_pipeline(void) {
    WGPUShaderSourceWGSL source = {{.sType = WGPUSType_ShaderSourceWGSL}, {bench_shaders[0].source, WGPU_STRLEN}};
    WGPUShaderModule module =
        wgpuDeviceCreateShaderModule(device, &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain});
    WGPUVertexAttribute attributes[] = {{WGPUVertexFormat_Float32x3, 0, 0},  {WGPUVertexFormat_Float32x4, 0, 3},
                                        {WGPUVertexFormat_Float32x4, 16, 4}, {WGPUVertexFormat_Float32x4, 32, 5},
                                        {WGPUVertexFormat_Float32x4, 48, 6}, {WGPUVertexFormat_Float32x4, 64, 7}};
    WGPUVertexBufferLayout streams[] = {{WGPUVertexStepMode_Vertex, sizeof(dio_vec3), 1, attributes},
                                        {WGPUVertexStepMode_Instance, sizeof(record), 5, attributes + 1}};
    WGPUColorTargetState output = {.format = WGPUTextureFormat_RGBA8UnormSrgb, .writeMask = WGPUColorWriteMask_All};
    WGPUStencilFaceState no_stencil = {WGPUCompareFunction_Always, WGPUStencilOperation_Keep, WGPUStencilOperation_Keep,
                                       WGPUStencilOperation_Keep};
    WGPURenderPipelineDescriptor descriptor = {
        .vertex = {.module = module, .entryPoint = {"vs_main", WGPU_STRLEN}, .bufferCount = 2, .buffers = streams},
        .primitive = {.topology = WGPUPrimitiveTopology_TriangleList,
                      .frontFace = WGPUFrontFace_CCW,
                      .cullMode = WGPUCullMode_Back},
        .depthStencil = &(WGPUDepthStencilState){.format = WGPUTextureFormat_Depth24Plus,
                                                 .depthWriteEnabled = WGPUOptionalBool_True,
                                                 .depthCompare = WGPUCompareFunction_LessEqual,
                                                 .stencilFront = no_stencil,
                                                 .stencilBack = no_stencil},
        .multisample = {.count = 1, .mask = UINT32_MAX},
        .fragment = &(WGPUFragmentState){
            .module = module, .entryPoint = {"fs_main", WGPU_STRLEN}, .targetCount = 1, .targets = &output}};
    pipeline = wgpuDeviceCreateRenderPipeline(device, &descriptor);
    dio_mat4 camera = view_projection_at(0);
    WGPUBindGroupEntry entry = {.buffer = make_buffer(WGPUBufferUsage_Uniform, &camera, sizeof camera),
                                .size = sizeof camera};
    WGPUBindGroupDescriptor bindings = {
        .layout = wgpuRenderPipelineGetBindGroupLayout(pipeline, 0), .entryCount = 1, .entries = &entry};
    group = wgpuDeviceCreateBindGroup(device, &bindings);
}

static void submit(WGPUCommandEncoder encoder) {
    static WGPUSubmissionIndex in_flight[FRAMES_IN_FLIGHT];
    static size_t submits;
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    WGPUSubmissionIndex *slot = &in_flight[submits++ % FRAMES_IN_FLIGHT];
    if (submits > FRAMES_IN_FLIGHT) wgpuDevicePoll(device, true, slot);
    *slot = wgpuQueueSubmitForIndex(queue, 1, &commands);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
}

static void draw(uint32_t frame) {
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device, NULL);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, staging, first_moved_pose(frame) * sizeof(record), records,
                                         first_moved_row(frame) * sizeof(record), data.moved * sizeof(record));
    WGPURenderPassColorAttachment picture = {.view = color_view,
                                             .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                             .loadOp = WGPULoadOp_Clear,
                                             .storeOp = WGPUStoreOp_Store};
    WGPURenderPassDepthStencilAttachment depth = {
        .view = depth_view, .depthLoadOp = WGPULoadOp_Clear, .depthStoreOp = WGPUStoreOp_Store, .depthClearValue = 1};
    WGPURenderPassDescriptor descriptor = {
        .colorAttachmentCount = 1, .colorAttachments = &picture, .depthStencilAttachment = &depth};
    WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(encoder, &descriptor);
    wgpuRenderPassEncoderSetPipeline(pass, pipeline);
    wgpuRenderPassEncoderSetBindGroup(pass, 0, group, 0, NULL);
    wgpuRenderPassEncoderSetVertexBuffer(pass, 0, positions, 0, WGPU_WHOLE_SIZE);
    wgpuRenderPassEncoderSetVertexBuffer(pass, 1, records, 0, WGPU_WHOLE_SIZE);
    wgpuRenderPassEncoderSetIndexBuffer(pass, indices, WGPUIndexFormat_Uint32, 0, WGPU_WHOLE_SIZE);
    wgpuRenderPassEncoderDrawIndexed(pass, data.meshes->index_count, (uint32_t)data.count, 0, 0, 0);
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
    submit(encoder);
}

static void wait_for_gpu(void) {
    wgpuDevicePoll(device, true, NULL);
}

static dio_gpu gpu;

static void read_picture(uint8_t *rgba) {
    dio_texture texture;
    check(dio_texture_from_wgpu(gpu, color, DIO_TEXTURE_2D, &texture));
    check(dio_texture_read(texture, NULL, rgba, (size_t)WIDTH * HEIGHT * 4));
    dio_texture_destroy(texture);
}

// Diorama opens the device and reads the picture, and has no part in a frame.
int main(int argc, char **argv) {
    read_workload(argc, argv);
    check(dio_gpu_create(NULL, &gpu));
    dio_wgpu_device handles;
    check(dio_gpu_get_wgpu(gpu, &handles));
    device = handles.device;
    queue = handles.queue;
    color = make_texture(WGPUTextureFormat_RGBA8UnormSrgb, WGPUTextureUsage_CopySrc);
    color_view = wgpuTextureCreateView(color, NULL);
    depth_view = wgpuTextureCreateView(make_texture(WGPUTextureFormat_Depth24Plus, 0), NULL);
    make_buffers();
    make_pipeline();
    return serve(&(subject){.draw = draw, .wait = wait_for_gpu, .read = read_picture});
}
