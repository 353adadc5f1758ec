// Turns a command list into calls on WebGPU's encoders.
#include "gpu/backend/webgpu/driver.h"

#include <string.h>

typedef struct replay {
    webgpu_driver *driver;
    js_ref encoder;
    js_ref pass;                            // a render pass, a compute pass or a bundle's encoder
    const webgpu_swapchain *resolved_aside; // by the open pass; or NULL
    char label[DIO_LABEL_SIZE];
} replay;

// ---- Passes ----

static js_ref view_canvas(webgpu_driver *driver, const gpu_pass *pass) {
    const webgpu_swapchain *swapchain = pass->swapchain;
    dio_js_size_canvas(pass->width, pass->height);
    js_ref texture = dio_call_as_said(driver, swapchain->context, "getCurrentTexture");
    js_ref view = dio_call(driver, texture, "createView", "{'format':'%s'}", dio_format_name(swapchain->format));
    dio_js_drop(texture);
    return view;
}

static js_ref view_stand_in(replay *run, const gpu_pass *pass) {
    webgpu_driver *driver = run->driver;
    webgpu_swapchain *swapchain = pass->swapchain;
    if (!swapchain->stand_in || swapchain->width != pass->width || swapchain->height != pass->height) {
        dio_js_drop(swapchain->stand_in);
        swapchain->stand_in = dio_call(
            driver, driver->device, "createTexture", "{'size':[%u,%u],'format':'%s','usage':%d}", pass->width,
            pass->height, dio_format_name(swapchain->format), WEBGPU_RENDER_ATTACHMENT | WEBGPU_TEXTURE_COPY_SRC);
        swapchain->width = pass->width;
        swapchain->height = pass->height;
    }
    run->resolved_aside = swapchain;
    return dio_call_as_said(driver, swapchain->stand_in, "createView");
}

static void copy_stand_in(const replay *run, const webgpu_swapchain *swapchain) {
    dio_js_size_canvas(swapchain->width, swapchain->height);
    js_ref canvas = dio_call_as_said(run->driver, swapchain->context, "getCurrentTexture");
    dio_call(run->driver, run->encoder, "copyTextureToTexture", "{'texture':'#%d'},{'texture':'#%d'},[%u,%u]",
             swapchain->stand_in, canvas, swapchain->width, swapchain->height);
    dio_js_drop(canvas);
}

static void say_color(webgpu_driver *driver, const gpu_pass *pass, uint32_t index, js_ref canvas) {
    const gpu_pass_color *color = &pass->colors[index];
    js_ref view = dio_ref(color->view), resolve = dio_ref(color->resolve);
    if (canvas) *(view ? &resolve : &view) = canvas;
    dio_say(driver, "%s{'view':'#%d',", index ? "," : "", view);
    if (resolve) dio_say(driver, "'resolveTarget':'#%d',", resolve);
    dio_say(driver, "'loadOp':'%s','storeOp':'store','clearValue':[%.17g,%.17g,%.17g,%.17g]}",
            pass->keeps_color ? "load" : "clear", color->clear.r, color->clear.g, color->clear.b, color->clear.a);
}

static void say_depth(webgpu_driver *driver, const gpu_pass *pass) {
    const char *load = pass->keeps_depth ? "load" : "clear";
    dio_say(driver, ",'depthStencilAttachment':{'view':'#%d',", dio_ref(pass->depth));
    if (pass->depth_read_only) {
        dio_say(driver, "'depthReadOnly':true,'stencilReadOnly':true}");
        return;
    }
    if (pass->has_stencil) {
        dio_say(driver, "'stencilLoadOp':'%s','stencilStoreOp':'store','stencilClearValue':%u,", load,
                pass->clear_stencil);
    }
    dio_say(driver, "'depthLoadOp':'%s','depthStoreOp':'store','depthClearValue':%.9g}", load, pass->clear_depth);
}

static void begin_pass(replay *run, const gpu_pass *pass) {
    webgpu_driver *driver = run->driver;
    const webgpu_swapchain *swapchain = pass->swapchain;
    bool is_aside = swapchain && swapchain->resolves_aside && pass->colors[0].view;
    js_ref canvas = is_aside ? view_stand_in(run, pass) : swapchain ? view_canvas(driver, pass) : 0;
    dio_say(driver, "{'label':'%s','colorAttachments':[", run->label);
    for (uint32_t i = 0; i < pass->color_count; i++) say_color(driver, pass, i, i ? 0 : canvas);
    dio_say(driver, "]");
    if (pass->depth) say_depth(driver, pass);
    run->pass = dio_call(driver, run->encoder, "beginRenderPass", "}");
    dio_js_drop(canvas);
}

static void end_pass(replay *run) {
    dio_call_as_said(run->driver, run->pass, "end");
    dio_js_drop(run->pass);
    run->pass = 0;
    if (run->resolved_aside) copy_stand_in(run, run->resolved_aside);
    run->resolved_aside = NULL;
}

// A browser takes timestamps only at the ends of a pass, so each mark is an empty one.
static void write_timestamp(replay *run, const gpu_timestamp *stamp) {
    const webgpu_timer *timer = stamp->timer;
    run->pass =
        dio_call(run->driver, run->encoder, "beginComputePass",
                 "{'timestampWrites':{'querySet':'#%d','endOfPassWriteIndex':%u}}", timer->queries, stamp->index);
    end_pass(run);
    if (!stamp->is_last) return;
    dio_call(run->driver, run->encoder, "resolveQuerySet", "'#%d',0,%u,'#%d',0", timer->queries, stamp->index + 1,
             timer->resolved);
}

// The name goes into the JSON of a call, so whatever means something there is replaced.
static void set_label(replay *run, const char *name) {
    for (size_t i = 0; i < DIO_LABEL_SIZE; i++) {
        bool is_special = name[i] && ((unsigned char)name[i] < ' ' || strchr("'\"\\#", name[i]));
        run->label[i] = (char)(is_special ? '_' : name[i]);
    }
    if (run->pass) dio_call(run->driver, run->pass, "insertDebugMarker", "'%s'", run->label);
}

// ---- Commands ----

static void call_indirect(const replay *run, const char *method, const gpu_buffer_binding *counts) {
    dio_call(run->driver, run->pass, method, "'#%d',%zu", dio_ref(counts->buffer), (size_t)counts->offset);
}

static void encode_in_pass(replay *run, const gpu_command *command) {
    webgpu_driver *driver = run->driver;
    js_ref pass = run->pass;
    const uint32_t *numbers = command->numbers;
    const float *box = command->viewport;
    const dio_rgba *color = &command->color;
    const gpu_group_binding *group = &command->group;
    const gpu_buffer_binding *buffer = &command->buffer;
    const gpu_counts *counts = &command->counts;
    switch (command->kind) {
    case GPU_SET_PIPELINE: dio_js_set_pipeline(pass, dio_ref(command->object)); break;
    case GPU_SET_GROUP:
        dio_js_set_group(pass, group->index, dio_ref(group->group), group->offsets, group->offset_count);
        break;
    case GPU_SET_STREAM: dio_js_set_stream(pass, buffer->slot, dio_ref(buffer->buffer), (size_t)buffer->offset); break;
    case GPU_SET_INDICES:
        dio_js_set_indices(pass, buffer->slot == DIO_INDEX_UINT16, dio_ref(buffer->buffer), (size_t)buffer->offset);
        break;
    case GPU_DRAW: dio_js_draw(pass, counts->count, counts->instances, counts->first, counts->first_instance); break;
    case GPU_DRAW_INDEXED:
        dio_js_draw_indexed(pass, counts->count, counts->instances, counts->first, counts->base_vertex,
                            counts->first_instance);
        break;
    case GPU_DRAW_INDIRECT: call_indirect(run, "drawIndirect", buffer); break;
    case GPU_DRAW_INDEXED_INDIRECT: call_indirect(run, "drawIndexedIndirect", buffer); break;
    case GPU_DISPATCH_INDIRECT: call_indirect(run, "dispatchWorkgroupsIndirect", buffer); break;
    case GPU_DISPATCH:
        dio_call(driver, pass, "dispatchWorkgroups", "%u,%u,%u", numbers[0], numbers[1], numbers[2]);
        break;
    case GPU_SET_VIEWPORT:
        dio_call(driver, pass, "setViewport", "%.9g,%.9g,%.9g,%.9g,%.9g,%.9g", box[0], box[1], box[2], box[3], box[4],
                 box[5]);
        break;
    case GPU_SET_SCISSOR:
        dio_call(driver, pass, "setScissorRect", "%u,%u,%u,%u", numbers[0], numbers[1], numbers[2], numbers[3]);
        break;
    case GPU_SET_BLEND_CONSTANT:
        dio_call(driver, pass, "setBlendConstant", "[%.9g,%.9g,%.9g,%.9g]", color->r, color->g, color->b, color->a);
        break;
    case GPU_SET_STENCIL_REFERENCE: dio_call(driver, pass, "setStencilReference", "%u", numbers[0]); break;
    case GPU_RUN_BUNDLE: dio_call(driver, pass, "executeBundles", "['#%d']", dio_ref(command->object)); break;
    case GPU_LABEL: set_label(run, command->label); break;
    case GPU_END_PASS:
    case GPU_END_COMPUTE: end_pass(run); break;
    default: break;
    }
}

static void write_texture(const replay *run, const gpu_texture_write *write) {
    webgpu_driver *driver = run->driver;
    dio_say(driver, "{'buffer':'#%d','offset':%zu,'bytesPerRow':%u,'rowsPerImage':%u},", driver->frame_data,
            (size_t)write->data_offset, write->row_pitch, write->to.rows);
    dio_say_texels(driver, &write->to);
    dio_say_extent(driver, &write->to);
    dio_call_as_said(driver, run->encoder, "copyBufferToTexture");
}

static void encode_between_passes(replay *run, const gpu_command *command) {
    webgpu_driver *driver = run->driver;
    const gpu_buffer_copy *copy = &command->buffer_copy;
    switch (command->kind) {
    case GPU_BEGIN_PASS: begin_pass(run, &command->pass); break;
    case GPU_BEGIN_COMPUTE:
        run->pass = dio_call(driver, run->encoder, "beginComputePass", "{'label':'%s'}", run->label);
        break;
    case GPU_WRITE_BUFFER: dio_webgpu_encode_copy(driver, run->encoder, driver->frame_data, copy); break;
    case GPU_COPY_BUFFER: dio_webgpu_encode_copy(driver, run->encoder, dio_ref(copy->from), copy); break;
    case GPU_CLEAR_BUFFER:
        dio_call(driver, run->encoder, "clearBuffer", "'#%d',%zu,%zu", dio_ref(copy->to), (size_t)copy->to_offset,
                 (size_t)copy->size);
        break;
    case GPU_WRITE_TEXTURE: write_texture(run, &command->texture_write); break;
    case GPU_COPY_TEXTURE:
        dio_say_texels(driver, &command->texture_copy.from);
        dio_say_texels(driver, &command->texture_copy.to);
        dio_say_extent(driver, &command->texture_copy.from);
        dio_call_as_said(driver, run->encoder, "copyTextureToTexture");
        break;
    case GPU_TIMESTAMP: write_timestamp(run, &command->timestamp); break;
    case GPU_LABEL: set_label(run, command->label); break;
    default: break;
    }
}

static void encode(replay *run, const gpu_command_list *list) {
    for (const gpu_command *command = NULL; !run->driver->status && (command = dio_next_command(list, command));) {
        (run->pass ? encode_in_pass : encode_between_passes)(run, command);
    }
}

dio_status dio_webgpu_create_bundle(gpu_driver *self, const gpu_signature *signature, const gpu_command_list *list,
                                    void **out) {
    webgpu_driver *driver = self;
    dio_say(driver, "{'colorFormats':[");
    for (uint32_t i = 0; i < signature->color_count; i++)
        dio_say(driver, "%s'%s'", i ? "," : "", dio_format_name(signature->formats[i]));
    dio_say(driver, "],");
    if (signature->depth_format)
        dio_say(driver, "'depthStencilFormat':'%s',", dio_format_name(signature->depth_format));
    if (signature->depth_read_only) dio_say(driver, "'depthReadOnly':true,'stencilReadOnly':true,");
    replay run = {.driver = driver};
    run.pass = dio_call(driver, driver->device, "createRenderBundleEncoder", "'sampleCount':%u}", signature->samples);
    encode(&run, list);
    js_ref bundle = dio_call_as_said(driver, run.pass, "finish");
    dio_js_drop(run.pass);
    return dio_calls_made(driver, bundle, out);
}

static void send_data(webgpu_driver *driver, const gpu_command_list *list) {
    if (list->data_size > driver->frame_data_size) {
        dio_webgpu_destroy(driver->frame_data);
        driver->frame_data = dio_webgpu_new_buffer(driver, WEBGPU_COPY_SRC | WEBGPU_COPY_DST, list->data_size);
        driver->frame_data_size = driver->frame_data ? list->data_size : 0;
    }
    if (driver->frame_data) dio_js_write_buffer(driver->queue, driver->frame_data, 0, list->data, list->data_size);
}

dio_status dio_webgpu_replay(webgpu_driver *driver, const gpu_command_list *list) {
    if (list->data_size) send_data(driver, list);
    replay run = {.driver = driver, .encoder = dio_call_as_said(driver, driver->device, "createCommandEncoder")};
    encode(&run, list);
    dio_js_drop(run.pass); // if it failed inside one
    dio_webgpu_run(driver, run.encoder);
    for (const gpu_command *command = NULL; !driver->status && (command = dio_next_command(list, command));) {
        if (command->kind == GPU_TIMESTAMP && command->timestamp.is_last) {
            dio_webgpu_read_timer(driver, &command->timestamp);
        }
    }
    return dio_calls_end(driver);
}
