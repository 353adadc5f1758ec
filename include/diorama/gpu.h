// The device: choosing an adapter, what it can do, and what it has done. Layer: gpu.
//
// A device and everything made from it count as one object for threads. Destroying the device destroys all of that.
// A call on a destroyed device fails with DIO_GPU_DISPOSED; one on any other handle that is not a device, or that
// mixes objects of two devices, with DIO_GPU_FOREIGN. Once the driver has lost the device, work fails with
// DIO_GPU_LOST: destroy it and create another. In a child that was forked while a device was open, every call fails
// with DIO_STATE.
#ifndef DIORAMA_GPU_H
#define DIORAMA_GPU_H

#include <diorama/types.h>

DIO_HANDLE_TYPE(dio_gpu);

// Where a count or an extent allows it: as many as there are.
#define DIO_ALL UINT32_MAX

typedef enum dio_backend {
    DIO_BACKEND_AUTO, // the platform's own interface, or with a warning OpenGL if that has no adapter
    DIO_BACKEND_VULKAN,
    DIO_BACKEND_METAL,
    DIO_BACKEND_D3D12,
    DIO_BACKEND_GL,
    DIO_BACKEND_WEBGPU, // a browser's
} dio_backend;

// "auto", "vulkan", "metal", "d3d12", "gl" or "webgpu"; NULL for any other value.
DIO_API const char *dio_backend_name(dio_backend backend);

typedef enum dio_adapter_type {
    DIO_ADAPTER_DISCRETE,
    DIO_ADAPTER_INTEGRATED,
    DIO_ADAPTER_OTHER,
    DIO_ADAPTER_CPU,
} dio_adapter_type;

// Its layout is frozen.
typedef struct dio_adapter {
    char name[128];
    char driver[128];
    dio_backend backend;
    dio_adapter_type type;
    uint32_t vendor_id, device_id; // PCI's, where there are any
} dio_adapter;

// Writes the first `capacity` adapters, and how many there are, which may be 0. The platform's own come first, fastest
// first, then OpenGL's.
DIO_API dio_status dio_list_adapters(dio_adapter *adapters, size_t capacity, size_t *out_count);

// On Linux, adds the lavapipe that lies beside wgpu-native to the environment (VK_ADD_DRIVER_FILES) unless the user has
// named drivers, and quietens drivers that cannot start. Under a limit on address space, it has all threads share
// one heap of the C library's. The first listing or device does this by itself. Call it
// before starting threads that may read the environment at that time. Later calls do nothing.
DIO_API void dio_gpu_prepare(void);

typedef struct dio_gpu_options {
    size_t struct_size;
    dio_backend backend;       // AUTO. A named one never falls back to another
    int32_t adapter;           // a row of dio_list_adapters; -1, the default, is the fastest
    uint32_t frames_in_flight; // 3; from 1 to 8. A submit waits while the GPU is further behind than this
    bool default_limits;       // keeps within WebGPU's default limits, as a browser would, and not the adapter's
    bool low_power;            // prefers an integrated GPU to a discrete one
    bool reserved[2];
    // The features that the device must have, and the least for each of its max_ fields. It starts from
    // dio_gpu_info_defaults(), which requires nothing. The fastest adapter that has them is chosen.
    const struct dio_gpu_info *required;
} dio_gpu_options;
DIO_DEFAULTS(dio_gpu_options, dio_gpu);

// Opens a device and waits until it is ready. Fails with DIO_GPU_UNAVAILABLE if there is no such adapter, and
// with DIO_UNSUPPORTED, naming the field, if it lacks something that is required.
DIO_API dio_status dio_gpu_create(const dio_gpu_options *options, dio_gpu *out);

// The same without waiting, for browsers. Until dio_gpu_poll says that it is ready, other calls fail with DIO_STATE.
DIO_API dio_status dio_gpu_request(const dio_gpu_options *options, dio_gpu *out);

// Collects finished work without blocking, and reports a lost device. `out_ready` may be NULL.
DIO_API dio_status dio_gpu_poll(dio_gpu gpu, bool *out_ready);

// Sends pending writes, and blocks until the GPU has done everything that was submitted.
DIO_API dio_status dio_gpu_wait(dio_gpu gpu);

// Drops its open frames, and destroys all that was made on it: renderers too, but not meshes, images, collections or
// windows, which belong to no device.
DIO_API void dio_gpu_destroy(dio_gpu gpu);

// For a library built on this layer, whose objects should end with their device as the renderer's do.
DIO_HANDLE_TYPE(dio_cleanup);
typedef void (*dio_cleanup_fn)(void *user);

// Has dio_gpu_destroy call `callback` once, and keeps `user` until then. By that time the device's handle is dead, and
// so is whatever was made on it after this call. The callback may destroy more.
DIO_API dio_status dio_gpu_on_destroy(dio_gpu gpu, dio_cleanup_fn callback, void *user, dio_cleanup *out);

// The callback will not run.
DIO_API void dio_cleanup_cancel(dio_cleanup cleanup);

typedef struct dio_gpu_info {
    size_t struct_size;
    dio_adapter adapter;
    bool has_compute;
    bool has_storage;  // storage buffers, and storage textures of the formats that allow it
    bool has_indirect; // indirect draws and dispatches
    bool has_indirect_first_instance;
    bool has_timers;
    bool has_unclipped_depth;
    bool has_base_vertex; // without it a base vertex cannot be negative, and vertex_index does not include it
    bool has_layer_views; // a shader can read a view that has only some of a texture's layers
    uint32_t max_texture_size, max_texture_layers;
    uint32_t max_color_attachments, max_color_bytes_per_sample;
    uint32_t max_vertex_streams, max_vertex_attributes, max_vertex_stride;
    uint32_t max_bind_groups, max_uniforms;                   // for one draw
    uint32_t max_textures, max_samplers, max_storage_buffers; // for one shader stage
    uint32_t max_workgroups;                                  // along one axis of a dispatch
    uint32_t uniform_alignment;                               // bytes
    uint64_t max_buffer_size, max_uniform_size, max_storage_size;
    uint32_t max_texture_size_3d;
    bool has_bc, has_etc2, has_astc; // compressed formats
    bool has_f16;                    // shaders may say `enable f16;`
} dio_gpu_info;
DIO_DEFAULTS(dio_gpu_info, dio_gpu_info);

// Fills `out`, which starts from dio_gpu_info_defaults().
DIO_API dio_status dio_gpu_get_info(dio_gpu gpu, dio_gpu_info *out);

// Totals since the device was created. What a frame holds is counted when the frame is submitted.
typedef struct dio_gpu_counters {
    size_t struct_size;
    uint64_t frames_submitted;
    uint64_t frames_dropped; // cancelled, or failed: nothing that they held has run
    uint64_t passes, draws, dispatches;
    uint64_t pipelines_created, bind_groups_created;
    uint64_t writes, bytes_uploaded; // to buffers and textures, bridges included
    uint64_t uniform_bytes;          // of values set by name
    uint64_t buffer_bytes;           // not a total: what its buffers hold now, without those that uploads pass through
    // The distinct sizes and formats of texture that shaders have been given, on lavapipe; 0 on other drivers. It keeps
    // some 0.2 MB of code for each until the device is destroyed.
    uint64_t texture_shapes;
} dio_gpu_counters;
DIO_DEFAULTS(dio_gpu_counters, dio_gpu_counters);

// Fills `out`, which starts from dio_gpu_counters_defaults().
DIO_API dio_status dio_gpu_get_counters(dio_gpu gpu, dio_gpu_counters *out);

#endif
