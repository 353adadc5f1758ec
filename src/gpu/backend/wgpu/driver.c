#include "gpu/backend/wgpu/driver.h"

#include "base/platform/pages.h"

#include <diorama/platform.h>

#include <stdio.h>
#include <string.h>

const dio_kind dio_wgpu_driver_kind = {"driver"};

// ---- Catching errors ----

void dio_wgpu_copy_text(char *out, size_t size, WGPUStringView text) {
    int length = (int)DIO_MIN(text.length, size - 1);
    snprintf(out, size, "%.*s", text.data ? length : 0, text.data ? text.data : "");
}

static void catch_error(WGPUPopErrorScopeStatus status, WGPUErrorType type, WGPUStringView message, void *user,
                        void *unused) {
    (void)unused;
    wgpu_driver *driver = user;
    if (status != WGPUPopErrorScopeStatus_Success || type == WGPUErrorType_NoError || driver->caught) return;
    driver->errors_caught++;
    dio_wgpu_copy_text(driver->message, sizeof driver->message, message);
    // Some calls report a lack of memory, or the device's loss, as if the caller had made a mistake.
    bool lacks_memory = type == WGPUErrorType_OutOfMemory || strstr(driver->message, "Not enough memory left");
    driver->caught = lacks_memory ? DIO_OUT_OF_MEMORY : DIO_GPU_VALIDATION;
    if (strstr(driver->message, "Parent device is lost")) driver->is_lost = true;
}

void dio_wgpu_push_scope(wgpu_driver *driver) {
    wgpuDevicePushErrorScope(driver->handles.device, WGPUErrorFilter_Validation);
    wgpuDevicePushErrorScope(driver->handles.device, WGPUErrorFilter_OutOfMemory);
}

// wgpu-native calls back before it returns.
dio_status dio_wgpu_pop_scope(wgpu_driver *driver) {
    WGPUPopErrorScopeCallbackInfo info = {
        .mode = WGPUCallbackMode_AllowSpontaneous, .callback = catch_error, .userdata1 = driver};
    driver->caught = DIO_OK;
    wgpuDevicePopErrorScope(driver->handles.device, info);
    wgpuDevicePopErrorScope(driver->handles.device, info);
    return driver->is_lost ? DIO_GPU_LOST : driver->caught;
}

// wgpu's message is a heading and then a chain of causes, each on an indented line.
static const char *on_one_line(char *text) {
    static const char heading_end[] = "Caused by:";
    char *start = strstr(text, heading_end);
    const char *from = start ? start + strlen(heading_end) : text;
    char *to = text;
    for (from += strspn(from, " \n"); *from;) {
        size_t gap = *from == '\n' ? strspn(from, " \n") : 0;
        if (gap == 0) *to++ = *from++;
        from += gap;
        if (gap > 1 && *from) *to++ = ':';
        if (gap && *from) *to++ = ' ';
    }
    *to = '\0';
    return text;
}

dio_status dio_wgpu_raise(wgpu_driver *driver, dio_status status, const char *path) {
    if (status == DIO_GPU_LOST) return dio_fail(DIO_GPU_LOST, "gpu", "the device has been lost");
    return status ? dio_fail(status, path, "%s", on_one_line(driver->message)) : DIO_OK;
}

dio_status dio_wgpu_check(wgpu_driver *driver, const char *path) {
    return dio_wgpu_raise(driver, dio_wgpu_pop_scope(driver), path);
}

// An adopted device's callback is the application's. But a loss takes the place of every other error, so a deliberate
// mistake shows it, wherever it is reported.
static bool reports_errors(wgpu_driver *driver) {
    dio_wgpu_push_scope(driver);
    wgpuSamplerRelease(wgpuDeviceCreateSampler(driver->handles.device, &(WGPUSamplerDescriptor){.lodMinClamp = -1}));
    return dio_wgpu_pop_scope(driver) != DIO_OK;
}

// wgpu-native tells of a loss only when a call fails for it, and aborts if that call is a submit or a mapped range.
dio_status dio_wgpu_check_alive(wgpu_driver *driver) {
    bool is_adopted = driver->loss_id == 0;
    if (is_adopted && !driver->is_lost && !reports_errors(driver)) driver->is_lost = true;
    dio_wgpu_push_scope(driver);
    if (!driver->is_lost) wgpuCommandEncoderRelease(wgpuDeviceCreateCommandEncoder(driver->handles.device, NULL));
    return dio_wgpu_check(driver, "gpu");
}

dio_status dio_wgpu_created(wgpu_driver *driver, gpu_object_kind kind, void *object, const char *path, void **out) {
    dio_status status = dio_wgpu_check(driver, path);
    if (status) {
        dio_wgpu_release(driver, kind, object);
    } else {
        *out = object;
    }
    return status;
}

// ---- Limited memory ----

dio_status dio_wgpu_check_memory_limit(size_t size) {
    uint64_t limit = dio_get_memory_limit();
    if (!limit || dio_address_space_has_room(size)) return DIO_OK;
    return dio_fail_with_fix(DIO_OUT_OF_MEMORY, "gpu", "Raise the limit (ulimit -v).",
                             "the graphics driver needs %zu MiB more, and this process is limited to %llu MiB",
                             size >> 20, (unsigned long long)(limit >> 20));
}

// wgpu takes memory in blocks of up to 128 MiB, and compiling and drawing need some that cannot be foreseen.
dio_status dio_wgpu_check_room(const wgpu_driver *driver, size_t size) {
    enum { MARGIN = 192 << 20 };
    return driver->is_short_of_memory ? dio_wgpu_check_memory_limit(size + MARGIN) : DIO_OK;
}

// ---- The table ----

void dio_wgpu_release(gpu_driver *context, gpu_object_kind kind, void *object) {
    switch (kind) {
    case GPU_BUFFER: wgpuBufferRelease(object); break;
    case GPU_TEXTURE: wgpuTextureRelease(object); break;
    case GPU_VIEW: wgpuTextureViewRelease(object); break;
    case GPU_SAMPLER: wgpuSamplerRelease(object); break;
    case GPU_MODULE: wgpuShaderModuleRelease(object); break;
    case GPU_GROUP_LAYOUT: wgpuBindGroupLayoutRelease(object); break;
    case GPU_GROUP: wgpuBindGroupRelease(object); break;
    case GPU_RENDER_PIPELINE: wgpuRenderPipelineRelease(object); break;
    case GPU_COMPUTE_PIPELINE: wgpuComputePipelineRelease(object); break;
    case GPU_BUILD: dio_wgpu_free_build(object); break;
    case GPU_BUNDLE: dio_wgpu_free_bundle(object); break;
    case GPU_SWAPCHAIN: dio_wgpu_free_swapchain(context, object); break;
    case GPU_TIMER: dio_wgpu_free_timer(context, object); break;
    case GPU_READBACK: dio_wgpu_free_readback(context, object); break;
    }
}

static dio_status poll_device(gpu_driver *context, bool *out_ready) {
    wgpu_driver *driver = context;
    DIO_TRY(dio_wgpu_check_alive(driver));
    wgpuDevicePoll(driver->handles.device, false, NULL);
    *out_ready = true;
    return DIO_OK;
}

static dio_status wait_for_device(gpu_driver *context) {
    wgpu_driver *driver = context;
    DIO_TRY(dio_wgpu_flush(driver, NULL));
    wgpuDevicePoll(driver->handles.device, true, NULL);
    return DIO_OK;
}

static bool has_feature(const WGPUSupportedFeatures *features, WGPUFeatureName name) {
    for (size_t i = 0; i < features->featureCount; i++) {
        if (features->features[i] == name) return true;
    }
    return false;
}

void dio_wgpu_describe_abilities(const WGPUSupportedFeatures *features, const WGPULimits *limits, dio_gpu_info *info) {
    info->has_compute = info->has_indirect = limits->maxComputeWorkgroupsPerDimension > 0;
    info->has_storage = info->has_compute && limits->maxStorageBuffersPerShaderStage > 0;
    info->has_indirect_first_instance = has_feature(features, WGPUFeatureName_IndirectFirstInstance);
    info->has_f16 = has_feature(features, WGPUFeatureName_ShaderF16);
    info->has_timers = info->has_compute && has_feature(features, WGPUFeatureName_TimestampQuery);
    info->has_unclipped_depth = has_feature(features, WGPUFeatureName_DepthClipControl);
    info->has_base_vertex = info->has_layer_views = info->adapter.backend != DIO_BACKEND_GL;
    // wgpu gives OpenGL the wrong size for a compressed upload, which then does nothing.
    if (info->adapter.backend != DIO_BACKEND_GL) {
        info->has_bc = has_feature(features, WGPUFeatureName_TextureCompressionBC);
        info->has_etc2 = has_feature(features, WGPUFeatureName_TextureCompressionETC2);
        info->has_astc = has_feature(features, WGPUFeatureName_TextureCompressionASTC);
    }
    info->max_texture_size_3d = limits->maxTextureDimension3D;
    info->max_texture_size = limits->maxTextureDimension2D;
    info->max_texture_layers = limits->maxTextureArrayLayers;
    info->max_color_attachments = limits->maxColorAttachments;
    info->max_color_bytes_per_sample = limits->maxColorAttachmentBytesPerSample;
    info->max_vertex_streams = limits->maxVertexBuffers;
    info->max_vertex_attributes = limits->maxVertexAttributes;
    info->max_vertex_stride = limits->maxVertexBufferArrayStride;
    info->max_bind_groups = limits->maxBindGroups;
    info->max_uniforms =
        DIO_MIN(limits->maxDynamicUniformBuffersPerPipelineLayout, limits->maxUniformBuffersPerShaderStage);
    info->max_textures = limits->maxSampledTexturesPerShaderStage;
    info->max_samplers = limits->maxSamplersPerShaderStage;
    info->max_storage_buffers = limits->maxStorageBuffersPerShaderStage;
    info->max_workgroups = limits->maxComputeWorkgroupsPerDimension;
    info->uniform_alignment = DIO_MAX(limits->minUniformBufferOffsetAlignment, 16);
    info->max_buffer_size = limits->maxBufferSize;
    info->max_uniform_size = limits->maxUniformBufferBindingSize;
    info->max_storage_size = limits->maxStorageBufferBindingSize;
}

static void describe(gpu_driver *context, dio_gpu_info *info) {
    const wgpu_driver *driver = context;
    WGPUSupportedFeatures features = {0};
    wgpuDeviceGetFeatures(driver->handles.device, &features);
    info->adapter = driver->adapter;
    dio_wgpu_describe_abilities(&features, &driver->limits, info);
    wgpuSupportedFeaturesFreeMembers(features);
}

static void close_driver(gpu_driver *context) {
    wgpu_driver *driver = context;
    const dio_wgpu_device *handles = &driver->handles;
    if (handles->queue) {
        dio_wgpu_forget_at_exit(driver);
        dio_mute_errors();
        wait_for_device(driver); // the application may still use a texture that has a write pending
        dio_unmute_errors();
        dio_wgpu_free_staging(driver);
        for (size_t i = 0; i < driver->spare_count; i++) dio_wgpu_free_mappable(driver, &driver->spares[i]);
        wgpuQueueRelease(handles->queue);
    }
    dio_handle_destroy(&dio_wgpu_driver_kind, driver->loss_id);
    if (handles->device) wgpuDeviceRelease(handles->device);
    if (handles->adapter) wgpuAdapterRelease(handles->adapter);
    if (handles->instance) wgpuInstanceRelease(handles->instance);
    dio_free(driver);
}

dio_status dio_wgpu_allocate_driver(const dio_gpu_options *options, wgpu_driver **out) {
    if (options->frames_in_flight < 1 || options->frames_in_flight > WGPU_MAX_IN_FLIGHT) {
        return dio_fail(DIO_ARGUMENT, "options.frames_in_flight", "%u is not from 1 to 8", options->frames_in_flight);
    }
    *out = dio_allocate(1, sizeof **out);
    if (!*out) return DIO_OUT_OF_MEMORY;
    (*out)->frames_in_flight = options->frames_in_flight;
    return DIO_OK;
}

void dio_wgpu_finish_driver(wgpu_driver *driver) {
    driver->adapter = dio_wgpu_describe_adapter(driver->handles.adapter);
    driver->handles.queue = wgpuDeviceGetQueue(driver->handles.device);
    wgpuDeviceGetLimits(driver->handles.device, &driver->limits);
    if (driver->adapter.type != DIO_ADAPTER_CPU) return;
    dio_keep_freed_memory(); // Mesa frees each frame's triangles, and faulting those pages in again can halve its speed
    driver->is_short_of_memory = dio_get_memory_limit() != 0;
    dio_wgpu_finish_at_exit(driver);
}

const gpu_backend dio_wgpu_backend = {
    .poll = poll_device,
    .describe = describe,
    .wait = wait_for_device,
    .close = close_driver,
    .format_features = dio_wgpu_format_features,
    .create_buffer = dio_wgpu_create_buffer,
    .create_texture = dio_wgpu_create_texture,
    .check_texture = dio_wgpu_check_texture,
    .create_view = dio_wgpu_create_view,
    .create_sampler = dio_wgpu_create_sampler,
    .create_module = dio_wgpu_create_module,
    .create_group_layout = dio_wgpu_create_group_layout,
    .create_group = dio_wgpu_create_group,
    .create_pipeline = dio_wgpu_create_pipeline,
    .can_build = dio_wgpu_can_build,
    .begin_build = dio_wgpu_begin_build,
    .has_built = dio_wgpu_has_built,
    .take_built = dio_wgpu_take_built,
    .create_bundle = dio_wgpu_create_bundle,
    .create_swapchain = dio_wgpu_create_swapchain,
    .leave_window = dio_wgpu_leave_window,
    .create_timer = dio_wgpu_create_timer,
    .release = dio_wgpu_release,
    .upload_buffer = dio_wgpu_upload_buffer,
    .upload_texture = dio_wgpu_upload_texture,
    .copy_buffer = dio_wgpu_copy_buffer,
    .submit = dio_wgpu_submit,
    .read_buffer = dio_wgpu_read_buffer,
    .read_texture = dio_wgpu_read_texture,
    .wait_for_readback = dio_wgpu_wait_for_readback,
    .readback_bytes = dio_wgpu_readback_bytes,
    .timer_intervals = dio_wgpu_timer_intervals,
};
