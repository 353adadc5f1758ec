#include "gpu/device.h"

#include "base/options.h"
#include "gpu/forks.h"
#include "gpu/frame.h"
#include "gpu/groups.h"
#include "gpu/requirements.h"

#include <stdio.h>

static const dio_kind device_kind = {"device"};

DIO_DEFINE_DEFAULTS(dio_gpu_options, dio_gpu, required, .adapter = -1, .frames_in_flight = 3);
DIO_DEFINE_DEFAULTS(dio_gpu_info, dio_gpu_info, has_f16, .has_compute = false);
DIO_DEFINE_DEFAULTS(dio_gpu_counters, dio_gpu_counters, texture_shapes, .draws = 0);

const char *dio_backend_name(dio_backend backend) {
    static const char *const names[] = {"auto", "vulkan", "metal", "d3d12", "gl", "webgpu"};
    return (unsigned)backend < DIO_COUNT_OF(names) ? names[backend] : NULL;
}

// ---- Children ----

void *dio_child_create(gpu_device *device, const gpu_kind *kind, size_t size) {
    gpu_child *child = dio_allocate(1, size);
    if (!child) return NULL;
    *child = (gpu_child){.device = device, .kind = kind, .older = device->newest_child};
    if (dio_handle_create(&kind->handle, child, &child->id)) {
        dio_free(child);
        return NULL;
    }
    if (child->older) child->older->newer = child;
    device->newest_child = child;
    return child;
}

dio_status dio_child_finish(gpu_child *child, dio_status status, uint64_t *out_id) {
    if (status) {
        dio_child_destroy(child->kind, child->id);
    } else {
        *out_id = child->id;
    }
    return status;
}

void dio_child_destroy(const gpu_kind *kind, uint64_t id) {
    gpu_child *child = dio_gpu_is_forked ? NULL : dio_handle_destroy(&kind->handle, id);
    if (!child) return;
    if (child->older) child->older->newer = child->newer;
    *(child->newer ? &child->newer->older : &child->device->newest_child) = child->older;
    kind->release(child);
    dio_free(child);
}

void *dio_child_get(const gpu_device *device, const gpu_kind *kind, uint64_t id, const char *path) {
    if (dio_check_not_forked()) return NULL;
    gpu_child *child = dio_handle_get(&kind->handle, id, path);
    if (DIO_UNLIKELY(child && device && child->device != device)) {
        dio_raise(DIO_GPU_FOREIGN, path, NULL, "the %s belongs to another device", kind->handle.name);
        return NULL;
    }
    return child;
}

void dio_copy_label(char out[GPU_LABEL_SIZE], const char *label, const char *fallback) {
    snprintf(out, GPU_LABEL_SIZE, "%s", label ? label : fallback);
}

// ---- The device ----

gpu_device *dio_device_get(dio_gpu gpu) {
    if (dio_check_not_forked()) return NULL;
    gpu_device *device = dio_handle_find(&device_kind, gpu.id);
    if (device) return device;
    if (dio_handle_is_dead(gpu.id)) {
        dio_raise(DIO_GPU_DISPOSED, "gpu", NULL, "the device was destroyed");
    } else {
        dio_raise(DIO_GPU_FOREIGN, "gpu", NULL, "the handle is %s", gpu.id ? "not a device's" : "null");
    }
    return NULL;
}

dio_status dio_device_use(dio_gpu gpu, gpu_device **out) {
    *out = dio_device_get(gpu);
    if (!*out) return dio_last_status();
    return (*out)->is_ready ? DIO_OK : dio_fail(DIO_STATE, "gpu", "dio_gpu_poll has not yet found the device ready");
}

gpu_device *dio_device_find(dio_gpu gpu) {
    return dio_gpu_is_forked ? NULL : dio_handle_find(&device_kind, gpu.id);
}

dio_status dio_gpu_from_driver(const gpu_backend *backend, gpu_driver *driver, const dio_gpu_info *required,
                               dio_gpu *out) {
    gpu_device *device = dio_allocate(1, sizeof *device);
    dio_status status = device ? dio_handle_create(&device_kind, device, &device->handle.id) : DIO_OUT_OF_MEMORY;
    if (status) {
        backend->close(driver);
        dio_free(device);
        return status;
    }
    dio_count_device(1);
    device->backend = backend;
    device->driver = driver;
    if (required) device->required = *required;
    device->epoch = 1;
    device->counters = dio_gpu_counters_defaults();
    *out = device->handle;
    return DIO_OK;
}

dio_status dio_gpu_request(const dio_gpu_options *given, dio_gpu *out) {
    DIO_REQUIRE(out);
    dio_gpu_options options = dio_gpu_defaults();
    DIO_TRY(dio_read_options(&options, given, "options"));
    DIO_REQUIRE_ENUM(options.backend, DIO_BACKEND_WEBGPU);
    if (options.adapter < -1) return dio_fail(DIO_ARGUMENT, "options.adapter", "%d is not a row", options.adapter);
    const gpu_backend *backend = NULL;
    gpu_driver *driver = NULL;
    DIO_TRY(dio_check_not_forked());
    dio_gpu_info required;
    DIO_TRY(dio_read_requirements(&options, &required));
    options.required = &required;
    DIO_TRY(dio_open_driver(&options, &backend, &driver));
    return dio_gpu_from_driver(backend, driver, &required, out);
}

dio_status dio_finish_opening(dio_gpu gpu, dio_gpu *out) {
    dio_status status = dio_gpu_wait(gpu);
    if (status) {
        dio_gpu_destroy(gpu);
    } else {
        *out = gpu;
    }
    return status;
}

dio_status dio_gpu_create(const dio_gpu_options *options, dio_gpu *out) {
    DIO_REQUIRE(out);
    dio_gpu gpu = {0};
    DIO_TRY(dio_gpu_request(options, &gpu));
    return dio_finish_opening(gpu, out);
}

// A back end may allow more than this layer's fixed arrays hold.
static void describe(gpu_device *device) {
    dio_gpu_info *info = &device->info;
    *info = dio_gpu_info_defaults();
    device->backend->describe(device->driver, info);
    info->max_bind_groups = DIO_MIN(info->max_bind_groups, GPU_MAX_GROUPS);
    info->max_uniforms = DIO_MIN(info->max_uniforms, GPU_MAX_UNIFORMS);
    info->max_vertex_streams = DIO_MIN(info->max_vertex_streams, GPU_MAX_STREAMS);
    info->max_vertex_attributes = DIO_MIN(info->max_vertex_attributes, GPU_MAX_ATTRIBUTES);
    info->max_vertex_stride = DIO_MIN(info->max_vertex_stride, 2048);
    info->max_color_attachments = DIO_MIN(info->max_color_attachments, DIO_MAX_COLORS);
    info->max_texture_size = DIO_MIN(info->max_texture_size, 32768);
    info->max_texture_size_3d = DIO_MIN(info->max_texture_size_3d, 32768);
    info->max_uniform_size = DIO_MIN(info->max_uniform_size, 1U << 20);
    info->max_buffer_size = DIO_MIN(info->max_buffer_size, SIZE_MAX / 2) / 16 * 16;
}

dio_status dio_gpu_poll(dio_gpu gpu, bool *out_ready) {
    gpu_device *device = dio_device_get(gpu);
    if (!device) return dio_last_status();
    dio_sweep_groups(device);
    bool is_ready = false;
    DIO_TRY(device->backend->poll(device->driver, &is_ready));
    if (is_ready && !device->is_ready) {
        describe(device);
        DIO_TRY(dio_check_requirements(&device->info, &device->required));
    }
    device->is_ready = is_ready;
    if (out_ready) *out_ready = is_ready;
    return DIO_OK;
}

dio_status dio_gpu_wait(dio_gpu gpu) {
    gpu_device *device = dio_device_get(gpu);
    if (!device) return dio_last_status();
    DIO_TRY(device->backend->wait(device->driver));
    return dio_gpu_poll(gpu, NULL);
}

static void free_values(dio_table *table) {
    for (size_t i = 0; i < table->capacity; i++) dio_free(table->slots[i].value);
    dio_free(table->slots);
}

void dio_gpu_destroy(dio_gpu gpu) {
    gpu_device *device = dio_gpu_is_forked ? NULL : dio_handle_destroy(&device_kind, gpu.id);
    if (!device) return;
    dio_free_frames(device);
    dio_clear_label_times(&device->label_times);
    while (device->newest_child) dio_child_destroy(device->newest_child->kind, device->newest_child->id);
    dio_release_all(&device->groups);
    dio_release_all(&device->group_layouts);
    dio_release(device->uniforms);
    free_values(&device->vertex_layouts);
    dio_free(device->samplers.slots);
    dio_free(device->shapes.slots);
    device->backend->close(device->driver);
    dio_count_device(-1);
    dio_free(device);
}

dio_status dio_gpu_get_info(dio_gpu gpu, dio_gpu_info *out) {
    gpu_device *device = NULL;
    DIO_TRY(dio_device_use(gpu, &device));
    return dio_write_result(out, &device->info, "out");
}

dio_status dio_gpu_get_counters(dio_gpu gpu, dio_gpu_counters *out) {
    gpu_device *device = NULL;
    DIO_TRY(dio_device_use(gpu, &device));
    return dio_write_result(out, &device->counters, "out");
}
