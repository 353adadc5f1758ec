#include "gpu/backend/webgpu/driver.h"

#include <math.h>

// Raises what the browser has found since it was last asked.
static dio_status check_device(webgpu_driver *driver) {
    if (dio_js_is_lost(driver->device))
        return dio_fail(DIO_GPU_LOST, "gpu", "the device was lost: %s", dio_js_message());
    dio_status status = dio_webgpu_check_compilations(driver);
    // A wrong shader also causes an error here, in worse words.
    js_error error = status || !driver->compilations.count ? dio_js_take_error(driver->device) : JS_NO_ERROR;
    if (status || !error) return status;
    return dio_fail(error == JS_OUT_OF_MEMORY ? DIO_OUT_OF_MEMORY : DIO_GPU_VALIDATION, "gpu", "%s", dio_js_message());
}

static dio_status poll(gpu_driver *self, bool *out_ready) {
    webgpu_driver *driver = self;
    js_outcome outcome = dio_js_outcome(driver->request);
    if (outcome == JS_REJECTED) {
        return dio_fail_with_fix(DIO_GPU_UNAVAILABLE, "", "Reload the page, or choose WebGL2.", "%s", dio_js_message());
    }
    *out_ready = outcome == JS_FULFILLED;
    if (!*out_ready) return DIO_OK;
    if (!driver->device) {
        driver->device = dio_js_result(driver->request);
        driver->queue = dio_js_queue(driver->device);
    }
    return check_device(driver);
}

static uint32_t limit(const webgpu_driver *driver, const char *name) {
    return (uint32_t)fmin(dio_js_limit(driver->device, name), INT32_MAX);
}

static void describe(gpu_driver *self, dio_gpu_info *info) {
    const webgpu_driver *driver = self;
    info->adapter = dio_browser_adapter();
    info->has_compute = info->has_storage = info->has_indirect = info->has_base_vertex = info->has_layer_views = true;
    info->has_indirect_first_instance = dio_js_has_feature(driver->device, "indirect-first-instance");
    info->has_timers = dio_js_has_feature(driver->device, "timestamp-query");
    info->has_unclipped_depth = dio_js_has_feature(driver->device, "depth-clip-control");
    info->has_f16 = dio_js_has_feature(driver->device, "shader-f16");
    info->has_bc = dio_js_has_feature(driver->device, "texture-compression-bc");
    info->has_etc2 = dio_js_has_feature(driver->device, "texture-compression-etc2");
    info->has_astc = dio_js_has_feature(driver->device, "texture-compression-astc");
    info->max_texture_size = limit(driver, "maxTextureDimension2D");
    info->max_texture_size_3d = limit(driver, "maxTextureDimension3D");
    info->max_texture_layers = limit(driver, "maxTextureArrayLayers");
    info->max_color_attachments = limit(driver, "maxColorAttachments");
    info->max_color_bytes_per_sample = limit(driver, "maxColorAttachmentBytesPerSample");
    info->max_vertex_streams = limit(driver, "maxVertexBuffers");
    info->max_vertex_attributes = limit(driver, "maxVertexAttributes");
    info->max_vertex_stride = limit(driver, "maxVertexBufferArrayStride");
    info->max_bind_groups = limit(driver, "maxBindGroups");
    info->max_uniforms = limit(driver, "maxDynamicUniformBuffersPerPipelineLayout");
    info->max_textures = limit(driver, "maxSampledTexturesPerShaderStage");
    info->max_samplers = limit(driver, "maxSamplersPerShaderStage");
    info->max_storage_buffers = limit(driver, "maxStorageBuffersPerShaderStage");
    info->max_workgroups = limit(driver, "maxComputeWorkgroupsPerDimension");
    info->uniform_alignment = limit(driver, "minUniformBufferOffsetAlignment");
    info->max_buffer_size = limit(driver, "maxBufferSize");
    info->max_uniform_size = limit(driver, "maxUniformBufferBindingSize");
    info->max_storage_size = limit(driver, "maxStorageBufferBindingSize");
}

static uint32_t format_features(gpu_driver *self, dio_format format, uint32_t promised) {
    const webgpu_driver *driver = self;
    bool is_float32 = format >= DIO_FORMAT_R32_FLOAT && format <= DIO_FORMAT_RGBA32_FLOAT;
    return promised | (is_float32 && dio_js_has_feature(driver->device, "float32-filterable") ? DIO_CAN_FILTER : 0);
}

static void release(gpu_driver *self, gpu_object_kind kind, void *object) {
    webgpu_driver *driver = self;
    switch (kind) {
    case GPU_BUFFER:
    case GPU_TEXTURE:
        dio_webgpu_send_upload(driver);
        dio_webgpu_destroy(dio_ref(object));
        break;
    case GPU_SWAPCHAIN:
        dio_js_drop(((webgpu_swapchain *)object)->context);
        dio_js_drop(((webgpu_swapchain *)object)->stand_in);
        dio_free(object);
        break;
    case GPU_READBACK:
        dio_webgpu_end_readback(object);
        dio_free(object);
        break;
    case GPU_TIMER: dio_webgpu_free_timer(object); break;
    default: dio_js_drop(dio_ref(object));
    }
}

static dio_status submit(gpu_driver *self, const gpu_command_list *list) {
    webgpu_driver *driver = self;
    dio_webgpu_send_upload(driver);
    DIO_TRY(dio_calls_end(driver));
    DIO_TRY(check_device(driver));
    return dio_webgpu_replay(driver, list);
}

static void close_driver(gpu_driver *self) {
    webgpu_driver *driver = self;
    dio_webgpu_forget_compilations(driver);
    dio_webgpu_destroy(driver->frame_data);
    dio_js_drop(driver->queue);
    dio_webgpu_destroy(driver->device);
    dio_js_drop(driver->request);
    dio_free(driver->arguments.chars);
    dio_free(driver->upload.bytes.items);
    dio_free(driver);
}

static const gpu_backend backend = {
    .poll = poll,
    .describe = describe,
    .wait = dio_refuse_to_wait,
    .close = close_driver,
    .format_features = format_features,
    .create_buffer = dio_webgpu_create_buffer,
    .create_texture = dio_webgpu_create_texture,
    .create_view = dio_webgpu_create_view,
    .create_sampler = dio_webgpu_create_sampler,
    .create_module = dio_webgpu_create_module,
    .create_group_layout = dio_webgpu_create_group_layout,
    .create_group = dio_webgpu_create_group,
    .create_pipeline = dio_webgpu_create_pipeline,
    .can_build = dio_webgpu_can_build,
    .begin_build = dio_webgpu_begin_build,
    .has_built = dio_webgpu_has_built,
    .take_built = dio_webgpu_take_built,
    .create_bundle = dio_webgpu_create_bundle,
    .create_swapchain = dio_webgpu_create_swapchain,
    .create_timer = dio_webgpu_create_timer,
    .release = release,
    .upload_buffer = dio_webgpu_upload_buffer,
    .upload_texture = dio_webgpu_upload_texture,
    .copy_buffer = dio_webgpu_copy_buffer,
    .submit = submit,
    .read_buffer = dio_webgpu_read_buffer,
    .read_texture = dio_webgpu_read_texture,
    .readback_bytes = dio_webgpu_readback_bytes,
    .timer_intervals = dio_webgpu_timer_intervals,
};

dio_status dio_open_webgpu(const dio_gpu_options *options, const gpu_backend **out_backend, gpu_driver **out_driver) {
    webgpu_driver *driver = dio_allocate(1, sizeof *driver);
    if (!driver) return DIO_OUT_OF_MEMORY;
    driver->request = dio_js_request_device(options->low_power, options->default_limits);
    *out_backend = &backend;
    *out_driver = driver;
    return DIO_OK;
}
