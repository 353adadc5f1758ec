// Turns a frame's commands into a command buffer.
#include "gpu/backend/wgpu/driver.h"

#include "gpu/buffer.h"

typedef struct replay {
    wgpu_driver *driver;
    const gpu_command_list *list;
    WGPUCommandEncoder encoder;
    wgpu_staged data;
    WGPUStringView label; // wgpu makes a debug group of each pass that has one
    bool needs_follow_up; // it has a window, a timer or a bundle on trial
} replay;

static WGPUColor color_of(dio_rgba color) {
    return (WGPUColor){color.r, color.g, color.b, color.a};
}

// ---- Render passes ----

static gpu_pass_color first_color(replay *job, const gpu_pass *pass) {
    gpu_pass_color color = pass->colors[0];
    if (pass->swapchain) *(color.view ? &color.resolve : &color.view) = dio_wgpu_acquire(job->driver, pass);
    job->needs_follow_up |= pass->swapchain != NULL;
    return color;
}

static WGPURenderPassDepthStencilAttachment depth_of(const gpu_pass *pass) {
    WGPURenderPassDepthStencilAttachment depth = {.view = pass->depth,
                                                  .depthClearValue = pass->clear_depth,
                                                  .depthReadOnly = pass->depth_read_only,
                                                  .stencilClearValue = pass->clear_stencil,
                                                  .stencilReadOnly = pass->depth_read_only || !pass->has_stencil};
    WGPULoadOp load = pass->keeps_depth ? WGPULoadOp_Load : WGPULoadOp_Clear;
    if (!depth.depthReadOnly) {
        depth.depthLoadOp = load;
        depth.depthStoreOp = WGPUStoreOp_Store;
    }
    if (!depth.stencilReadOnly) {
        depth.stencilLoadOp = load;
        depth.stencilStoreOp = WGPUStoreOp_Store;
    }
    return depth;
}

static WGPURenderPassEncoder begin_pass(replay *job, const gpu_pass *pass) {
    WGPURenderPassColorAttachment colors[DIO_MAX_COLORS];
    for (uint32_t i = 0; i < pass->color_count; i++) {
        gpu_pass_color color = i == 0 ? first_color(job, pass) : pass->colors[i];
        colors[i] = (WGPURenderPassColorAttachment){.view = color.view,
                                                    .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                                    .resolveTarget = color.resolve,
                                                    .loadOp = pass->keeps_color ? WGPULoadOp_Load : WGPULoadOp_Clear,
                                                    .storeOp = WGPUStoreOp_Store,
                                                    .clearValue = color_of(color.clear)};
    }
    WGPURenderPassDepthStencilAttachment depth = depth_of(pass);
    WGPURenderPassDescriptor descriptor = {.label = job->label,
                                           .colorAttachmentCount = pass->color_count,
                                           .colorAttachments = colors,
                                           .depthStencilAttachment = pass->depth ? &depth : NULL};
    return wgpuCommandEncoderBeginRenderPass(job->encoder, &descriptor);
}

static void call_out(replay *job, WGPURenderPassEncoder pass, const gpu_call_out *call) {
    gpu_pass_color color = first_color(job, &call->target);
    dio_wgpu_encoding encoding = {job->encoder, pass, color.resolve ? color.resolve : color.view, call->target.depth};
    ((dio_wgpu_fn)call->callback)(&encoding, call->user);
}

static void encode_in_pass(replay *job, WGPURenderPassEncoder pass, const gpu_command *command) {
    const float *box = command->viewport;
    const uint32_t *numbers = command->numbers;
    switch (command->kind) {
    case GPU_SET_VIEWPORT:
        wgpuRenderPassEncoderSetViewport(pass, box[0], box[1], box[2], box[3], box[4], box[5]);
        break;
    case GPU_SET_SCISSOR:
        wgpuRenderPassEncoderSetScissorRect(pass, numbers[0], numbers[1], numbers[2], numbers[3]);
        break;
    case GPU_SET_STENCIL_REFERENCE: wgpuRenderPassEncoderSetStencilReference(pass, numbers[0]); break;
    case GPU_SET_BLEND_CONSTANT:
        wgpuRenderPassEncoderSetBlendConstant(pass, (WGPUColor[]){color_of(command->color)});
        break;
    case GPU_LABEL: wgpuRenderPassEncoderInsertDebugMarker(pass, job->label = dio_wgpu_string(command->label)); break;
    case GPU_CALL_OUT: call_out(job, pass, &command->call_out); break;
    case GPU_RUN_BUNDLE:
        job->needs_follow_up |= !((const wgpu_bundle *)command->object)->is_proven;
        dio_wgpu_run_bundle(job->driver, pass, command->object);
        break;
    default: dio_wgpu_encode_drawing(pass, command);
    }
}

// Indirect draws whose arguments lie side by side go to the driver as one. Returns the last of them.
static const gpu_command *encode_indirect_draws(const replay *job, WGPURenderPassEncoder pass,
                                                const gpu_command *command) {
    const size_t size = 5 * sizeof(uint32_t);
    const gpu_buffer_binding *first = &command->buffer;
    uint32_t count = 1;
    for (const gpu_command *next = NULL; (next = dio_next_command(job->list, command)); command = next, count++) {
        if (next->kind != GPU_DRAW_INDEXED_INDIRECT || next->buffer.buffer != first->buffer ||
            next->buffer.offset != first->offset + count * size) {
            break;
        }
    }
    wgpuRenderPassEncoderMultiDrawIndexedIndirect(pass, first->buffer, first->offset, count);
    return command;
}

// Each of these two returns the command that ends its pass.
static const gpu_command *encode_render_pass(replay *job, const gpu_command *command) {
    WGPURenderPassEncoder pass = begin_pass(job, &command->pass);
    while ((command = dio_next_command(job->list, command)) && command->kind != GPU_END_PASS) {
        if (command->kind == GPU_DRAW_INDEXED_INDIRECT) {
            command = encode_indirect_draws(job, pass, command);
        } else {
            encode_in_pass(job, pass, command);
        }
    }
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
    return command;
}

static const gpu_command *encode_compute_pass(replay *job, const gpu_command *command) {
    WGPUComputePassEncoder pass =
        wgpuCommandEncoderBeginComputePass(job->encoder, &(WGPUComputePassDescriptor){.label = job->label});
    while ((command = dio_next_command(job->list, command)) && command->kind != GPU_END_COMPUTE) {
        const gpu_group_binding *group = &command->group;
        const uint32_t *counts = command->numbers;
        switch (command->kind) {
        case GPU_SET_PIPELINE: wgpuComputePassEncoderSetPipeline(pass, command->object); break;
        case GPU_SET_GROUP:
            wgpuComputePassEncoderSetBindGroup(pass, group->index, group->group, group->offset_count, group->offsets);
            break;
        case GPU_LABEL:
            wgpuComputePassEncoderInsertDebugMarker(pass, job->label = dio_wgpu_string(command->label));
            break;
        case GPU_DISPATCH: wgpuComputePassEncoderDispatchWorkgroups(pass, counts[0], counts[1], counts[2]); break;
        default: wgpuComputePassEncoderDispatchWorkgroupsIndirect(pass, command->buffer.buffer, command->buffer.offset);
        }
    }
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
    return command;
}

// ---- Between passes ----

static void copy_texture(WGPUCommandEncoder encoder, const gpu_texture_copy *copy) {
    WGPUTexelCopyTextureInfo from = dio_wgpu_corner(&copy->from), to = dio_wgpu_corner(&copy->to);
    WGPUExtent3D extent = dio_wgpu_extent(&copy->from);
    wgpuCommandEncoderCopyTextureToTexture(encoder, &from, &to, &extent);
}

static void encode_transfer(replay *job, const gpu_command *command) {
    const gpu_buffer_copy *copy = &command->buffer_copy;
    const gpu_texture_write *write = &command->texture_write;
    WGPUCommandEncoder encoder = job->encoder;
    switch (command->kind) {
    case GPU_WRITE_BUFFER:
        wgpuCommandEncoderCopyBufferToBuffer(encoder, job->data.buffer, job->data.offset + copy->from_offset, copy->to,
                                             copy->to_offset, copy->size);
        break;
    case GPU_COPY_BUFFER:
        wgpuCommandEncoderCopyBufferToBuffer(encoder, copy->from, copy->from_offset, copy->to, copy->to_offset,
                                             copy->size);
        break;
    case GPU_CLEAR_BUFFER: wgpuCommandEncoderClearBuffer(encoder, copy->to, copy->to_offset, copy->size); break;
    case GPU_WRITE_TEXTURE:
        dio_wgpu_encode_texture_write(encoder, &write->to, job->data.buffer, job->data.offset + write->data_offset,
                                      write->row_pitch);
        break;
    case GPU_COPY_TEXTURE: copy_texture(encoder, &command->texture_copy); break;
    case GPU_LABEL: job->label = dio_wgpu_string(command->label); break;
    case GPU_CALL_OUT: call_out(job, NULL, &command->call_out); break;
    default: job->needs_follow_up = true; dio_wgpu_encode_timestamp(job->driver, encoder, &command->timestamp);
    }
}

// ---- A whole list ----

static void follow_up(wgpu_driver *driver, const gpu_command *command, bool has_run) {
    if (command->kind == GPU_BEGIN_PASS || command->kind == GPU_CALL_OUT) {
        const gpu_pass *pass = command->kind == GPU_BEGIN_PASS ? &command->pass : &command->call_out.target;
        if (pass->swapchain) dio_wgpu_end_picture(pass->swapchain, has_run);
    } else if (has_run && command->kind == GPU_RUN_BUNDLE) {
        ((wgpu_bundle *)command->object)->is_proven = true;
    } else if (has_run && command->kind == GPU_TIMESTAMP && command->timestamp.is_last) {
        dio_wgpu_read_timer(driver, command->timestamp.timer);
    }
}

static void encode_list(replay *job) {
    for (const gpu_command *command = NULL; (command = dio_next_command(job->list, command));) {
        if (command->kind == GPU_BEGIN_PASS) {
            command = encode_render_pass(job, command);
        } else if (command->kind == GPU_BEGIN_COMPUTE) {
            command = encode_compute_pass(job, command);
        } else {
            encode_transfer(job, command);
        }
    }
}

dio_status dio_wgpu_submit(gpu_driver *context, const gpu_command_list *list) {
    replay job = {.driver = context, .list = list};
    DIO_TRY(dio_wgpu_check_alive(job.driver));
    if (list->data_size) {
        DIO_TRY(dio_wgpu_stage(job.driver, list->data_size, GPU_DATA_ALIGNMENT, &job.data));
        dio_copy_padded(job.data.bytes, list->data, list->data_size);
    }
    dio_wgpu_guard(job.driver);
    bool waits = list->may_wait && job.driver->uploads;
    job.encoder = waits ? job.driver->uploads : wgpuDeviceCreateCommandEncoder(job.driver->handles.device, NULL);
    encode_list(&job);
    if (waits) return dio_wgpu_check(job.driver, "uploads");
    dio_status status = dio_wgpu_finish_and_flush(job.driver, job.encoder, "frame");
    for (const gpu_command *command = NULL; job.needs_follow_up && (command = dio_next_command(list, command));) {
        follow_up(job.driver, command, status == DIO_OK);
    }
    return status;
}
