// Finding adapters, and opening a device on one.
#include "gpu/backend/wgpu/driver.h"
#include "gpu/requirements.h"

#include "base/platform/thread.h"
#include "gpu/backend/wgpu/environment.h"
#include "gpu/forks.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ADAPTERS = 64 };

// The address space that a driver on the CPU takes: with its LLVM, to open a device, and for its threads on each core.
enum {
    LAVAPIPE_LIBRARY_BYTES = 256 << 20,
    CPU_DEVICE_BYTES = 320 << 20,
    BYTES_PER_CORE = 16 << 20,
    MAX_DRIVER_CORES = 32
};

// The adapters of one instance, fastest first.
typedef struct adapter_list {
    WGPUInstance instance;
    WGPUAdapter adapters[MAX_ADAPTERS];
    dio_adapter rows[MAX_ADAPTERS];
    size_t count;
} adapter_list;

static dio_backend backend_of(WGPUBackendType type) {
    switch (type) {
    case WGPUBackendType_Vulkan: return DIO_BACKEND_VULKAN;
    case WGPUBackendType_Metal: return DIO_BACKEND_METAL;
    case WGPUBackendType_D3D12: return DIO_BACKEND_D3D12;
    default: return DIO_BACKEND_GL;
    }
}

static dio_adapter_type type_of(WGPUAdapterType type) {
    switch (type) {
    case WGPUAdapterType_DiscreteGPU: return DIO_ADAPTER_DISCRETE;
    case WGPUAdapterType_IntegratedGPU: return DIO_ADAPTER_INTEGRATED;
    case WGPUAdapterType_CPU: return DIO_ADAPTER_CPU;
    default: return DIO_ADAPTER_OTHER;
    }
}

dio_adapter dio_wgpu_describe_adapter(WGPUAdapter adapter) {
    WGPUAdapterInfo info = {.adapterType = WGPUAdapterType_Unknown};
    wgpuAdapterGetInfo(adapter, &info);
    dio_adapter row = {.backend = backend_of(info.backendType),
                       .type = type_of(info.adapterType),
                       .vendor_id = info.vendorID,
                       .device_id = info.deviceID};
    dio_wgpu_copy_text(row.name, sizeof row.name, info.device);
    dio_wgpu_copy_text(row.driver, sizeof row.driver, info.description);
    wgpuAdapterInfoFreeMembers(info);
    return row;
}

// Of a driver that calls itself "Mesa 26.2.3 ..."; 0 for any other.
static double mesa_version(const dio_adapter *row) {
    const char *name = strstr(row->driver, "Mesa ");
    char *dot = NULL;
    long major = name ? strtol(name + strlen("Mesa "), &dot, 10) : 0;
    return (double)major + (dot && *dot == '.' ? (double)strtol(dot + 1, NULL, 10) / 100 : 0);
}

// The system may have an older lavapipe than ours, which is slower and has more faults. Direct3D's compiler takes a
// minute over a kernel that Vulkan's takes a second for.
static bool is_better(const dio_adapter *row, const dio_adapter *other) {
    if (row->type != other->type) return row->type < other->type;
    if (row->backend != other->backend) return other->backend == DIO_BACKEND_D3D12;
    return row->type == DIO_ADAPTER_CPU && mesa_version(row) > mesa_version(other);
}

static void insert_sorted(adapter_list *list, WGPUAdapter adapter) {
    dio_adapter row = dio_wgpu_describe_adapter(adapter);
    size_t place = list->count++;
    for (; place > 0 && is_better(&row, &list->rows[place - 1]); place--) {
        list->rows[place] = list->rows[place - 1];
        list->adapters[place] = list->adapters[place - 1];
    }
    list->rows[place] = row;
    list->adapters[place] = adapter;
}

static void open_list(bool is_gl, adapter_list *list) {
    dio_gpu_prepare();
    if (!is_gl) (void)dio_wgpu_load_lavapipe();
    WGPUInstanceBackend backends = is_gl ? WGPUInstanceBackend_GL : WGPUInstanceBackend_Primary;
    WGPUInstanceExtras extras = {.chain = {.sType = (WGPUSType)WGPUSType_InstanceExtras}, .backends = backends};
    list->count = 0;
    list->instance = wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &extras.chain});
    if (!list->instance) return;
    // The call has no capacity, so the count is asked for first.
    WGPUInstanceEnumerateAdapterOptions options = {.backends = backends};
    size_t count = wgpuInstanceEnumerateAdapters(list->instance, &options, NULL);
    if (count == 0 || count > MAX_ADAPTERS) return;
    WGPUAdapter found[2 * MAX_ADAPTERS];
    count = wgpuInstanceEnumerateAdapters(list->instance, &options, found);
    for (size_t i = 0; i < count && i < MAX_ADAPTERS; i++) insert_sorted(list, found[i]);
}

static void close_list(const adapter_list *list) {
    for (size_t i = 0; i < list->count; i++) wgpuAdapterRelease(list->adapters[i]);
    if (list->instance) wgpuInstanceRelease(list->instance);
}

dio_status dio_list_adapters(dio_adapter *adapters, size_t capacity, size_t *out_count) {
    DIO_REQUIRE(out_count);
    if (capacity) DIO_REQUIRE(adapters);
    DIO_TRY(dio_check_not_forked());
    size_t count = 0;
    for (int is_gl = 0; is_gl < 2; is_gl++) {
        adapter_list list;
        open_list(is_gl, &list);
        for (size_t i = 0; i < list.count; i++, count++) {
            if (count < capacity) adapters[count] = list.rows[i];
        }
        close_list(&list);
    }
    *out_count = count;
    return DIO_OK;
}

// ---- Choosing one ----

static bool meets_requirements(WGPUAdapter adapter, const dio_adapter *row, const dio_gpu_info *required) {
    WGPUSupportedFeatures features = {0};
    WGPULimits limits = {0};
    dio_gpu_info info = {.adapter = *row};
    wgpuAdapterGetFeatures(adapter, &features);
    wgpuAdapterGetLimits(adapter, &limits);
    dio_wgpu_describe_abilities(&features, &limits, &info);
    wgpuSupportedFeaturesFreeMembers(features);
    return dio_meets_requirements(&info, required);
}

// The first lavapipe, of Mesa 20.3, crashes in the shaders that it compiles. That Mesa's OpenGL works.
static bool is_known_to_crash(const dio_adapter *row) {
    double version = mesa_version(row);
    return row->backend == DIO_BACKEND_VULKAN && row->type == DIO_ADAPTER_CPU && version > 0 && version < 21;
}

// An index into the list, or its count if nothing there suits. `first_row` is the list's place among all adapters.
// One that lacks something required is the last resort, so that opening it can say what it lacks.
static size_t choose(const adapter_list *list, size_t first_row, const dio_gpu_options *options) {
    size_t chosen = list->count, last_resort = list->count;
    for (size_t i = 0; i < list->count; i++) {
        if (options->backend != DIO_BACKEND_AUTO && list->rows[i].backend != options->backend) continue;
        if (options->adapter >= 0 && first_row + i != (size_t)options->adapter) continue;
        if (options->adapter < 0 && is_known_to_crash(&list->rows[i])) continue;
        last_resort = DIO_MIN(last_resort, i);
        if (!meets_requirements(list->adapters[i], &list->rows[i], options->required)) continue;
        if (options->low_power && list->rows[i].type == DIO_ADAPTER_INTEGRATED) return i;
        chosen = DIO_MIN(chosen, i);
    }
    return chosen < list->count ? chosen : last_resort;
}

static dio_status fail_to_find(const dio_gpu_options *options) {
    const char *kind = options->backend == DIO_BACKEND_AUTO ? "usable" : dio_backend_name(options->backend);
    if (options->adapter >= 0) {
        return dio_fail_with_fix(DIO_GPU_UNAVAILABLE, "adapter", "Choose a row of the list of adapters.",
                                 "there is no %s adapter at row %d", kind, options->adapter);
    }
    const char *reason = options->backend == DIO_BACKEND_GL ? NULL : dio_wgpu_load_lavapipe();
    if (!reason) return dio_fail(DIO_GPU_UNAVAILABLE, "gpu", "no %s graphics driver was found", kind);
    DIO_TRY(dio_wgpu_check_memory_limit(LAVAPIPE_LIBRARY_BYTES));
    return dio_fail(DIO_GPU_UNAVAILABLE, "gpu", "no %s graphics driver was found, and lavapipe did not load: %s", kind,
                    reason);
}

// OpenGL may lack compute and storage, so the user should know that it was not their choice.
static void warn_of_fallback(const dio_adapter *row) {
    const char *reason = dio_wgpu_load_lavapipe();
    dio_warn(DIO_GPU_UNAVAILABLE, "gpu", "using OpenGL (%s), because no working Vulkan driver was found%s%s", row->name,
             reason ? " and lavapipe did not load: " : "", reason ? reason : "");
}

static dio_status find_adapter(const dio_gpu_options *options, dio_wgpu_device *out) {
    bool wants_gl = options->backend == DIO_BACKEND_GL, allows_gl = wants_gl || options->backend == DIO_BACKEND_AUTO;
    size_t first_row = 0;
    for (int is_gl = wants_gl && options->adapter < 0; is_gl <= allows_gl && !out->adapter; is_gl++) {
        adapter_list list;
        open_list(is_gl, &list);
        size_t chosen = choose(&list, first_row, options);
        if (chosen < list.count) {
            wgpuInstanceAddRef(out->instance = list.instance);
            wgpuAdapterAddRef(out->adapter = list.adapters[chosen]);
        }
        first_row += list.count;
        close_list(&list);
    }
    return out->adapter ? DIO_OK : fail_to_find(options);
}

// wgpu takes the extension for compute to mean a GLSL that can number its bindings. On an older desktop OpenGL, every
// draw would silently read the wrong ones. Such a driver's text starts with its version, and others' with "OpenGL ES".
dio_status dio_wgpu_check_adapter(WGPUAdapter adapter) {
    dio_adapter row = dio_wgpu_describe_adapter(adapter);
    WGPULimits limits = {0};
    wgpuAdapterGetLimits(adapter, &limits);
    bool is_old_desktop_gl = row.backend == DIO_BACKEND_GL && strcmp(row.driver, "4.3") < 0;
    if (!is_old_desktop_gl || !limits.maxComputeWorkgroupsPerDimension) return DIO_OK;
    return dio_fail_with_fix(DIO_GPU_UNAVAILABLE, "gpu", "Use Vulkan.",
                             "wgpu cannot draw on OpenGL %s; it needs 4.3 or OpenGL ES", row.driver);
}

// ---- Opening a device ----

// From the WebGPU specification, "Limits".
static void hold_to_defaults(WGPULimits *limits) {
#define AT_MOST(field, value) limits->field = DIO_MIN(limits->field, value)
    AT_MOST(maxTextureDimension1D, 8192);
    AT_MOST(maxTextureDimension2D, 8192);
    AT_MOST(maxTextureDimension3D, 2048);
    AT_MOST(maxTextureArrayLayers, 256);
    AT_MOST(maxBindGroups, 4);
    AT_MOST(maxBindingsPerBindGroup, 1000);
    AT_MOST(maxDynamicUniformBuffersPerPipelineLayout, 8);
    AT_MOST(maxDynamicStorageBuffersPerPipelineLayout, 4);
    AT_MOST(maxSampledTexturesPerShaderStage, 16);
    AT_MOST(maxSamplersPerShaderStage, 16);
    AT_MOST(maxStorageBuffersPerShaderStage, 8);
    AT_MOST(maxStorageTexturesPerShaderStage, 4);
    AT_MOST(maxUniformBuffersPerShaderStage, 12);
    AT_MOST(maxUniformBufferBindingSize, 64U << 10);
    AT_MOST(maxStorageBufferBindingSize, 128U << 20);
    AT_MOST(maxVertexBuffers, 8);
    AT_MOST(maxBufferSize, 256U << 20);
    AT_MOST(maxVertexAttributes, 16);
    AT_MOST(maxVertexBufferArrayStride, 2048);
    AT_MOST(maxColorAttachmentBytesPerSample, 32);
    AT_MOST(maxComputeWorkgroupStorageSize, 16384);
    AT_MOST(maxComputeInvocationsPerWorkgroup, 256);
    AT_MOST(maxComputeWorkgroupSizeX, 256);
    AT_MOST(maxComputeWorkgroupSizeY, 256);
    AT_MOST(maxComputeWorkgroupSizeZ, 64);
    AT_MOST(maxComputeWorkgroupsPerDimension, 65535);
#undef AT_MOST
    limits->minUniformBufferOffsetAlignment = limits->minStorageBufferOffsetAlignment = 256;
}

static void take_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message, void *user,
                        void *unused) {
    (void)unused;
    wgpu_driver *driver = user;
    driver->handles.device = status == WGPURequestDeviceStatus_Success ? device : NULL;
    dio_wgpu_copy_text(driver->message, sizeof driver->message, message);
}

// The application may hold the device after ours is gone, so the callback gets the two halves of a handle.
static void note_loss(const WGPUDevice *device, WGPUDeviceLostReason reason, WGPUStringView message, void *high,
                      void *low) {
    (void)device, (void)reason, (void)message;
    wgpu_driver *driver = dio_handle_find(&dio_wgpu_driver_kind, (uint64_t)(uintptr_t)high << 32 | (uintptr_t)low);
    if (driver) driver->is_lost = true;
}

// Only builds and the application's own calls are ever outside a scope.
static void warn_of_error(const WGPUDevice *device, WGPUErrorType type, WGPUStringView message, void *user,
                          void *unused) {
    (void)device, (void)type, (void)user, (void)unused;
    if (dio_wgpu_fail_own_build()) return;
    char text[1024];
    dio_wgpu_copy_text(text, sizeof text, message);
    dio_warn(DIO_GPU_VALIDATION, "webgpu.h", "%s", text);
}

static dio_status request_device(wgpu_driver *driver, const dio_gpu_options *options) {
    // The last is left out with the default limits, since many phones lack it.
    static const WGPUFeatureName wanted[] = {WGPUFeatureName_TimestampQuery,
                                             WGPUFeatureName_DepthClipControl,
                                             WGPUFeatureName_IndirectFirstInstance,
                                             WGPUFeatureName_TextureCompressionBC,
                                             WGPUFeatureName_TextureCompressionETC2,
                                             WGPUFeatureName_TextureCompressionASTC,
                                             WGPUFeatureName_ShaderF16,
                                             WGPUFeatureName_Float32Filterable};
    WGPUAdapter adapter = driver->handles.adapter;
    WGPUFeatureName features[DIO_COUNT_OF(wanted)];
    size_t feature_count = 0;
    for (size_t i = 0; i < DIO_COUNT_OF(wanted) - options->default_limits; i++) {
        if (wgpuAdapterHasFeature(adapter, wanted[i])) features[feature_count++] = wanted[i];
    }
    WGPULimits limits = {0};
    wgpuAdapterGetLimits(adapter, &limits);
    limits.maxInterStageShaderVariables = WGPU_LIMIT_U32_UNDEFINED; // wgpu-native reports 0
    if (options->default_limits) hold_to_defaults(&limits);
    DIO_TRY(dio_handle_create(&dio_wgpu_driver_kind, driver, &driver->loss_id));
    WGPUDeviceDescriptor descriptor = {
        .requiredFeatureCount = feature_count,
        .requiredFeatures = features,
        .requiredLimits = &limits,
        .deviceLostCallbackInfo = {NULL, WGPUCallbackMode_AllowSpontaneous, note_loss,
                                   (void *)(uintptr_t)(driver->loss_id >> 32),
                                   (void *)(uintptr_t)(uint32_t)driver->loss_id},
        .uncapturedErrorCallbackInfo = {.callback = warn_of_error},
    };
    wgpuAdapterRequestDevice(
        adapter, &descriptor,
        (WGPURequestDeviceCallbackInfo){NULL, WGPUCallbackMode_AllowSpontaneous, take_device, driver, NULL});
    return driver->handles.device ? DIO_OK : dio_wgpu_raise(driver, DIO_GPU_UNAVAILABLE, "gpu");
}

static dio_status check_room_to_open(WGPUAdapter adapter) {
    if (dio_wgpu_describe_adapter(adapter).type != DIO_ADAPTER_CPU) return DIO_OK;
    size_t cores = dio_core_count();
    return dio_wgpu_check_memory_limit(CPU_DEVICE_BYTES + DIO_MIN(cores, MAX_DRIVER_CORES) * BYTES_PER_CORE);
}

dio_status dio_open_driver(const dio_gpu_options *options, const gpu_backend **out_backend, gpu_driver **out_driver) {
    wgpu_driver *driver = NULL;
    DIO_TRY(dio_wgpu_allocate_driver(options, &driver));
    dio_status status = find_adapter(options, &driver->handles);
    if (!status) status = dio_wgpu_check_adapter(driver->handles.adapter);
    if (!status) status = check_room_to_open(driver->handles.adapter);
    if (!status) status = request_device(driver, options);
    if (status) {
        dio_wgpu_backend.close(driver);
        return status;
    }
    dio_wgpu_finish_driver(driver);
    bool was_chosen = options->backend != DIO_BACKEND_AUTO || options->adapter >= 0;
    if (dio_wgpu_is_gl(driver) && !was_chosen) warn_of_fallback(&driver->adapter);
    *out_backend = &dio_wgpu_backend;
    *out_driver = driver;
    return DIO_OK;
}
