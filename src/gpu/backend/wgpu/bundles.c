// The commands that passes and bundles share, and bundles themselves.
//
// wgpu-native aborts on finishing an invalid bundle. So a bundle first runs as plain commands of a pass, where a fault
// is only an error, and becomes a native one after that has succeeded.
#include "gpu/backend/wgpu/driver.h"

#include <string.h>

// webgpu.h has each of these functions twice, with the two encoders' prefixes.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is part of a name
#define ENCODE_DRAWING(prefix, encoder, command)                                                                   \
    const gpu_group_binding *group = &command->group;                                                              \
    const gpu_buffer_binding *buffer = &command->buffer;                                                           \
    const gpu_counts *counts = &command->counts;                                                                   \
    switch (command->kind) {                                                                                       \
    case GPU_SET_PIPELINE: prefix##SetPipeline(encoder, command->object); break;                                   \
    case GPU_SET_GROUP:                                                                                            \
        prefix##SetBindGroup(encoder, group->index, group->group, group->offset_count, group->offsets);            \
        break;                                                                                                     \
    case GPU_SET_STREAM:                                                                                           \
        prefix##SetVertexBuffer(encoder, buffer->slot, buffer->buffer, buffer->offset, WGPU_WHOLE_SIZE);           \
        break;                                                                                                     \
    case GPU_SET_INDICES:                                                                                          \
        prefix##SetIndexBuffer(encoder, buffer->buffer, index_format_of(buffer), buffer->offset, WGPU_WHOLE_SIZE); \
        break;                                                                                                     \
    case GPU_DRAW:                                                                                                 \
        prefix##Draw(encoder, counts->count, counts->instances, counts->first, counts->first_instance);            \
        break;                                                                                                     \
    case GPU_DRAW_INDEXED:                                                                                         \
        prefix##DrawIndexed(encoder, counts->count, counts->instances, counts->first, counts->base_vertex,         \
                            counts->first_instance);                                                               \
        break;                                                                                                     \
    case GPU_DRAW_INDIRECT: prefix##DrawIndirect(encoder, buffer->buffer, buffer->offset); break;                  \
    default: prefix##DrawIndexedIndirect(encoder, buffer->buffer, buffer->offset);                                 \
    }
// NOLINTEND(bugprone-macro-parentheses)

static WGPUIndexFormat index_format_of(const gpu_buffer_binding *buffer) {
    return buffer->slot == DIO_INDEX_UINT16 ? WGPUIndexFormat_Uint16 : WGPUIndexFormat_Uint32;
}

void dio_wgpu_encode_drawing(WGPURenderPassEncoder pass, const gpu_command *command) {
    ENCODE_DRAWING(wgpuRenderPassEncoder, pass, command)
}

static void encode_in_bundle(WGPURenderBundleEncoder encoder,
                             const gpu_command *command){ENCODE_DRAWING(wgpuRenderBundleEncoder, encoder, command)}

dio_status dio_wgpu_create_bundle(gpu_driver *context, const gpu_signature *signature, const gpu_command_list *list,
                                  void **out) {
    (void)context;
    wgpu_bundle *bundle = dio_allocate(1, sizeof *bundle + list->size + sizeof(gpu_command));
    if (!bundle) return DIO_OUT_OF_MEMORY;
    if (list->size) memcpy(bundle + 1, list->commands, list->size);
    bundle->signature = *signature;
    bundle->list = (gpu_command_list){.commands = (const char *)(bundle + 1), .size = list->size};
    *out = bundle;
    return DIO_OK;
}

static WGPURenderBundle make_native(const wgpu_driver *driver, const wgpu_bundle *bundle) {
    const gpu_signature *signature = &bundle->signature;
    WGPUTextureFormat formats[DIO_MAX_COLORS];
    for (size_t i = 0; i < signature->color_count; i++) formats[i] = dio_format_to_wgpu(signature->formats[i]);
    WGPURenderBundleEncoderDescriptor descriptor = {.colorFormatCount = signature->color_count,
                                                    .colorFormats = formats,
                                                    .depthStencilFormat = dio_format_to_wgpu(signature->depth_format),
                                                    .sampleCount = signature->samples,
                                                    .depthReadOnly = signature->depth_read_only,
                                                    .stencilReadOnly = signature->depth_read_only};
    WGPURenderBundleEncoder encoder = wgpuDeviceCreateRenderBundleEncoder(driver->handles.device, &descriptor);
    for (const gpu_command *command = NULL; (command = dio_next_command(&bundle->list, command));) {
        encode_in_bundle(encoder, command);
    }
    WGPURenderBundle native = wgpuRenderBundleEncoderFinish(encoder, NULL);
    wgpuRenderBundleEncoderRelease(encoder);
    return native;
}

void dio_wgpu_run_bundle(wgpu_driver *driver, WGPURenderPassEncoder pass, wgpu_bundle *bundle) {
    if (bundle->is_validated && !bundle->native) bundle->native = make_native(driver, bundle);
    if (bundle->native) {
        wgpuRenderPassEncoderExecuteBundles(pass, 1, &bundle->native);
        return;
    }
    for (const gpu_command *command = NULL; (command = dio_next_command(&bundle->list, command));) {
        dio_wgpu_encode_drawing(pass, command);
    }
}

void dio_wgpu_free_bundle(wgpu_bundle *bundle) {
    if (bundle->native) wgpuRenderBundleRelease(bundle->native);
    dio_free(bundle);
}
