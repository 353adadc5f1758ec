#include "gpu/backend/wgpu/driver.h"
#include "gpu/requirements.h"

#include "base/options.h"
#include "gpu/buffer.h"
#include "gpu/frame.h"

static dio_status check_backend(const gpu_device *device) {
    return device->backend == &dio_wgpu_backend ? DIO_OK : dio_fail(DIO_UNSUPPORTED, "gpu", "it does not run on wgpu");
}

// ---- Bringing ----

dio_status dio_gpu_from_wgpu(const dio_wgpu_device *device, const dio_gpu_options *given, dio_gpu *out) {
    DIO_REQUIRE(device);
    DIO_REQUIRE(device->adapter);
    DIO_REQUIRE(device->device);
    DIO_REQUIRE(out);
    dio_gpu_options options = dio_gpu_defaults();
    DIO_TRY(dio_read_options(&options, given, "options"));
    dio_gpu_info required;
    DIO_TRY(dio_read_requirements(&options, &required));
    DIO_TRY(dio_wgpu_check_adapter(device->adapter));
    wgpu_driver *driver = NULL;
    DIO_TRY(dio_wgpu_allocate_driver(&options, &driver));
    driver->handles = *device;
    if (device->instance) wgpuInstanceAddRef(device->instance);
    wgpuAdapterAddRef(device->adapter);
    wgpuDeviceAddRef(device->device);
    dio_wgpu_finish_driver(driver);
    dio_gpu gpu = {0};
    DIO_TRY(dio_gpu_from_driver(&dio_wgpu_backend, driver, &required, &gpu));
    return dio_finish_opening(gpu, out);
}

static dio_status describe_texture(WGPUTexture texture, dio_texture_kind kind, gpu_texture_desc *out) {
    *out = (gpu_texture_desc){wgpuTextureGetWidth(texture),
                              wgpuTextureGetHeight(texture),
                              wgpuTextureGetDepthOrArrayLayers(texture),
                              wgpuTextureGetMipLevelCount(texture),
                              wgpuTextureGetSampleCount(texture),
                              dio_wgpu_usage_from(wgpuTextureGetUsage(texture)),
                              dio_wgpu_format_from(wgpuTextureGetFormat(texture)),
                              kind};
    WGPUTextureDimension dimension = kind == DIO_TEXTURE_3D ? WGPUTextureDimension_3D : WGPUTextureDimension_2D;
    if (!out->format || wgpuTextureGetDimension(texture) != dimension || out->mips > GPU_MAX_MIPS) {
        return dio_fail(DIO_UNSUPPORTED, "texture", "it is not %s, or its format is not a dio_format",
                        kind == DIO_TEXTURE_3D ? "3D" : "2D");
    }
    if (kind == DIO_TEXTURE_3D) out->usage &= ~(uint32_t)GPU_RENDERED;
    if (dio_format_of(out->format)->compression) out->usage &= ~(uint32_t)GPU_COPIED_FROM;
    if (dio_format_of(out->format)->type == GPU_DEPTH) out->usage &= GPU_SAMPLED | GPU_RENDERED;
    bool is_cube = out->layers == 6 && out->width == out->height;
    if (kind == DIO_TEXTURE_2D ? out->layers != 1 : kind == DIO_TEXTURE_CUBE && !is_cube) {
        return dio_fail(DIO_ARGUMENT, "kind", "%u layers of %ux%u are not of that kind", out->layers, out->width,
                        out->height);
    }
    return DIO_OK;
}

dio_status dio_texture_from_wgpu(dio_gpu gpu, WGPUTexture texture, dio_texture_kind kind, dio_texture *out) {
    DIO_REQUIRE(texture);
    DIO_REQUIRE(out);
    DIO_REQUIRE_ENUM(kind, DIO_TEXTURE_3D);
    gpu_device *device = NULL;
    DIO_TRY(dio_device_use(gpu, &device));
    DIO_TRY(check_backend(device));
    gpu_texture_desc desc;
    DIO_TRY(describe_texture(texture, kind, &desc));
    wgpuTextureAddRef(texture);
    gpu_object *storage = NULL;
    DIO_TRY(dio_object_create(device, GPU_TEXTURE, texture, NULL, 0, &storage));
    storage->is_borrowed = true;
    return dio_texture_from_storage(storage, &desc, "the application's texture", out);
}

dio_status dio_texture_touch(dio_texture texture) {
    gpu_subtexture part;
    DIO_TRY(dio_subtexture_get(NULL, texture, "texture", &part));
    dio_touch(part.whole);
    return DIO_OK;
}

// ---- Lending ----

dio_status dio_gpu_get_wgpu(dio_gpu gpu, dio_wgpu_device *out) {
    DIO_REQUIRE(out);
    gpu_device *device = NULL;
    DIO_TRY(dio_device_use(gpu, &device));
    DIO_TRY(check_backend(device));
    *out = ((const wgpu_driver *)device->driver)->handles;
    return DIO_OK;
}

dio_status dio_buffer_get_wgpu(dio_buffer handle, WGPUBuffer *out) {
    DIO_REQUIRE(out);
    const gpu_buffer *buffer = dio_child_get(NULL, &dio_buffer_child, handle.id, "buffer");
    if (!buffer) return dio_last_status();
    DIO_TRY(check_backend(buffer->child.device));
    *out = buffer->storage->native;
    return DIO_OK;
}

dio_status dio_texture_get_wgpu(dio_texture texture, WGPUTexture *out) {
    DIO_REQUIRE(out);
    gpu_subtexture part;
    DIO_TRY(dio_subtexture_get(NULL, texture, "texture", &part));
    DIO_TRY(check_backend(part.whole->child.device));
    *out = part.whole->storage->native;
    return DIO_OK;
}

// ---- The application's commands in a frame ----

static dio_status draw_by_callback(gpu_frame *frame, dio_wgpu_fn callback, void *user) {
    DIO_REQUIRE(callback);
    DIO_TRY(check_backend(frame->recorder.device));
    DIO_TRY(dio_within_pass(frame));
    DIO_EMIT(&frame->recorder, GPU_CALL_OUT, call_out) = (gpu_call_out){(void (*)(void))callback, user, {.width = 0}};
    // The callback may have changed any of this.
    frame->recorder.bound = (gpu_bound_state){0};
    frame->pass.has_blend_constant = false;
    DIO_EMIT(&frame->recorder, GPU_SET_STENCIL_REFERENCE, numbers)[0] = frame->pass.stencil_reference;
    return DIO_OK;
}

dio_status dio_frame_draw_wgpu(dio_frame handle, dio_wgpu_fn callback, void *user) {
    DIO_ENCODE(handle, draw_by_callback(frame, callback, user));
}

static dio_status encode_by_callback(gpu_frame *frame, dio_target handle, dio_wgpu_fn callback, void *user) {
    DIO_REQUIRE(callback);
    DIO_TRY(check_backend(frame->recorder.device));
    DIO_TRY(dio_between_passes(frame));
    gpu_call_out call = {(void (*)(void))callback, user, {.width = 0}};
    if (handle.id) {
        const gpu_target *target = dio_child_get(frame->recorder.device, &dio_target_child, handle.id, "target");
        if (!target) return dio_last_status();
        DIO_TRY(dio_describe_pass(frame, &target->framebuffer, false, &call.target));
        if (target->framebuffer.signature.samples > 1) call.target.depth = NULL;
    }
    DIO_EMIT(&frame->recorder, GPU_CALL_OUT, call_out) = call;
    return DIO_OK;
}

dio_status dio_frame_encode_wgpu(dio_frame handle, dio_target target, dio_wgpu_fn callback, void *user) {
    DIO_ENCODE(handle, encode_by_callback(frame, target, callback, user));
}
