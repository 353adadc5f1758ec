// Turns a frame's commands into command buffers.
#include "gpu/backend/wgpu/driver.h"

#include "gpu/buffer.h"

typedef struct replay {
    wgpu_driver *driver;
    const gpu_command_list *list;
    WGPUCommandEncoder encoder;
    wgpu_staged data;
    size_t encoded_size;  // of the commands in the encoder, those of bundles included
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
        job->encoded_size += ((const wgpu_bundle *)command->object)->list.size;
        job->needs_follow_up |= !((const wgpu_bundle *)command->object)->is_validated;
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
        ((wgpu_bundle *)command->object)->is_validated = true;
    } else if (has_run && command->kind == GPU_TIMESTAMP && command->timestamp.is_last) {
        dio_wgpu_read_timer(driver, command->timestamp.timer);
    }
}

// Encodes what follows `command`, up to the end of the list or of the first pass that takes it past `budget` bytes.
// Returns the last command that it encoded, or NULL at the end of the list.
static const gpu_command *encode_after(replay *job, const gpu_command *command, size_t budget) {
    for (job->encoded_size = 0; job->encoded_size < budget && (command = dio_next_command(job->list, command));) {
        const char *start = (const char *)command;
        if (command->kind == GPU_BEGIN_PASS) {
            command = encode_render_pass(job, command);
        } else if (command->kind == GPU_BEGIN_COMPUTE) {
            command = encode_compute_pass(job, command);
        } else {
            encode_transfer(job, command);
        }
        job->encoded_size += (size_t)((const char *)command - start) + command->size;
    }
    return command;
}

static dio_status submit_whole(replay *job) {
    const gpu_command_list *list = job->list;
    wgpu_driver *driver = job->driver;
    if (list->data_size) {
        DIO_TRY(dio_wgpu_stage(driver, list->data_size, GPU_DATA_ALIGNMENT, &job->data));
        dio_copy_padded(job->data.bytes, list->data, list->data_size);
    }
    dio_wgpu_push_scope(driver);
    bool waits = list->may_wait && driver->uploads;
    job->encoder = waits ? driver->uploads : wgpuDeviceCreateCommandEncoder(driver->handles.device, NULL);
    encode_after(job, NULL, SIZE_MAX);
    return waits ? dio_wgpu_check(driver, "uploads") : dio_wgpu_finish_and_flush(driver, job->encoder, "frame");
}

// ---- A long list ----
//
// wgpu and the driver keep over a kilobyte for each draw until its command buffer has run, so a long list goes as
// several. It must still run whole or not at all, so each part is first encoded only to be validated.

static size_t submit_budget(const wgpu_driver *driver) {
    return 8 * dio_pass_budget(&driver->adapter);
}

// An application's callback may run only once, so its list cannot be encoded twice.
static bool goes_in_parts(const replay *job) {
    if (job->list->size + job->list->bundled_size <= submit_budget(job->driver)) return false;
    for (const gpu_command *command = NULL; (command = dio_next_command(job->list, command));) {
        if (command->kind == GPU_CALL_OUT) return false;
    }
    return true;
}

typedef dio_status (*finish_fn)(wgpu_driver *driver, WGPUCommandEncoder encoder, const char *path);

static dio_status encode_parts(replay *job, finish_fn finish) {
    job->label = (WGPUStringView){0};
    const gpu_command *command = NULL;
    do {
        dio_wgpu_push_scope(job->driver);
        job->encoder = wgpuDeviceCreateCommandEncoder(job->driver->handles.device, NULL);
        command = encode_after(job, command, submit_budget(job->driver));
        DIO_TRY(finish(job->driver, job->encoder, "frame"));
    } while (command);
    return DIO_OK;
}

static dio_status validate_and_run_parts(replay *job) {
    const gpu_command_list *list = job->list;
    if (list->data_size) {
        void *staged = NULL;
        DIO_TRY(dio_wgpu_upload_buffer(job->driver, job->data.buffer, 0, list->data_size, &staged));
        dio_copy_padded(staged, list->data, list->data_size);
    }
    DIO_TRY(dio_wgpu_flush(job->driver, NULL));
    DIO_TRY(encode_parts(job, dio_wgpu_finish_and_drop));
    return encode_parts(job, dio_wgpu_finish_and_flush);
}

// The staging ring lends memory for one submit, so the list's data gets a buffer of its own.
static dio_status submit_in_parts(replay *job) {
    void *data = NULL;
    if (job->list->data_size) DIO_TRY(dio_wgpu_create_buffer(job->driver, 0, job->list->data_size, &data));
    job->data.buffer = data;
    dio_status status = validate_and_run_parts(job);
    if (data) wgpuBufferRelease(data);
    return status;
}

dio_status dio_wgpu_submit(gpu_driver *context, const gpu_command_list *list) {
    replay job = {.driver = context, .list = list};
    DIO_TRY(dio_wgpu_check_alive(job.driver));
    dio_status status = goes_in_parts(&job) ? submit_in_parts(&job) : submit_whole(&job);
    for (const gpu_command *command = NULL; job.needs_follow_up && (command = dio_next_command(list, command));) {
        follow_up(job.driver, command, status == DIO_OK);
    }
    return status;
}
