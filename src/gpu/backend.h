// The table behind which every back end lies. What reaches it has been validated; what only a driver can find wrong
// comes back as a raised error, with DIO_GPU_LOST once the device is gone. No entry may abort.
#pragma once

#include "base/compiler.h"
#include "gpu/commands.h"
#include "wgsl/reflect.h"

// Each back end defines this for itself.
typedef void gpu_driver;

typedef enum gpu_object_kind {
    GPU_BUFFER,
    GPU_TEXTURE,
    GPU_VIEW,
    GPU_SAMPLER,
    GPU_MODULE,
    GPU_GROUP_LAYOUT,
    GPU_GROUP,
    GPU_RENDER_PIPELINE,
    GPU_COMPUTE_PIPELINE,
    GPU_BUILD, // a pipeline that is being built off this thread
    GPU_BUNDLE,
    GPU_SWAPCHAIN,
    GPU_TIMER,
    GPU_READBACK,
} gpu_object_kind;

typedef enum gpu_texture_usage {
    GPU_SAMPLED = 1,
    GPU_RENDERED = 2,
    GPU_STORED = 4,
    GPU_COPIED_FROM = 8,
    GPU_COPIED_TO = 16,
} gpu_texture_usage;

typedef struct gpu_texture_desc {
    uint32_t width, height, layers, mips, samples;
    uint32_t usage;
    dio_format format;
    dio_texture_kind kind;
} gpu_texture_desc;

typedef struct gpu_range {
    uint32_t first_mip, mips, first_layer, layers;
} gpu_range;

DIO_BEGIN_HASHED
typedef struct gpu_view_desc {
    gpu_range range;
    dio_texture_kind kind;
    uint32_t depth_only;
} gpu_view_desc;
DIO_END_HASHED

// Every uniform has a dynamic offset.
typedef struct gpu_binding_desc {
    uint32_t binding;
    uint32_t stages; // 1 << dio_wgsl_stage
    dio_wgsl_binding_kind kind;
    dio_wgsl_access access;
    uint32_t min_size;
    dio_texture_kind dimension;
    dio_wgsl_scalar sample_type;
    dio_format storage_format;
    uint32_t multisampled;
    uint32_t unfiltered; // a float texture that is never filtered, or a sampler that does not filter
} gpu_binding_desc;

typedef struct gpu_group_entry {
    uint32_t binding;
    gpu_object_kind kind;
    void *object;
    uint64_t size; // of a buffer's range, which starts at 0
} gpu_group_entry;

// What a pipeline must know of a target.
typedef struct gpu_signature {
    dio_format formats[DIO_MAX_COLORS];
    dio_format depth_format;
    uint32_t color_count, samples, depth_read_only;
} gpu_signature;

typedef struct gpu_stage_desc {
    void *module; // NULL for no stage
    const char *entry;
    const dio_constant *constants; // by the compiler's keys
    size_t constant_count;
} gpu_stage_desc;

typedef struct gpu_input_desc {
    uint32_t stream, location, offset;
    dio_vertex_format format;
} gpu_input_desc;

// Only the streams that the shader reads. Inputs are in order of stream.
typedef struct gpu_vertex_desc {
    uint32_t stream_count, input_count;
    uint32_t strides[GPU_MAX_STREAMS];
    uint32_t per_instance; // a bit for each stream
    gpu_input_desc inputs[GPU_MAX_ATTRIBUTES];
} gpu_vertex_desc;

// A blend is NONE or CUSTOM, and no comparison is NONE.
typedef struct gpu_fixed_state {
    dio_color_state colors[DIO_MAX_COLORS];
    dio_cull cull;
    dio_front_face front_face;
    dio_compare depth_compare;
    int32_t depth_bias;
    float depth_bias_slope, depth_bias_clamp;
    dio_stencil_face stencil_front, stencil_back;
    uint32_t stencil_read_mask, stencil_write_mask, sample_mask;
    uint32_t depth_write, alpha_to_coverage, unclipped_depth;
} gpu_fixed_state;

typedef struct gpu_primitive {
    dio_topology topology;
    uint32_t strip_index_size; // bytes in an index of a strip, or 0
} gpu_primitive;

typedef struct gpu_pipeline_desc {
    const char *label;
    void *group_layouts[GPU_MAX_GROUPS];
    uint32_t group_count;
    gpu_stage_desc compute, vertex, fragment;
    const gpu_vertex_desc *inputs;
    gpu_signature signature;
    gpu_primitive primitive;
    gpu_fixed_state state;
} gpu_pipeline_desc;

typedef struct gpu_backend {
    // Never blocks. The other entries, but for `wait` and `close`, are called only once it has said ready.
    dio_status (*poll)(gpu_driver *driver, bool *out_ready);
    void (*describe)(gpu_driver *driver, dio_gpu_info *info);
    // Sends the pending uploads, then blocks until everything is done.
    dio_status (*wait)(gpu_driver *driver);
    // Every object has been released before.
    void (*close)(gpu_driver *driver);
    // Of the dio_format_feature flags that WebGPU promises for a format, those that the device has, and any others.
    uint32_t (*format_features)(gpu_driver *driver, dio_format format, uint32_t promised);

    dio_status (*create_buffer)(gpu_driver *driver, uint32_t usage, size_t size, void **out);
    dio_status (*create_texture)(gpu_driver *driver, const gpu_texture_desc *desc, void **out);
    // Fails if the application has destroyed a texture that it lent. NULL where it can lend none.
    dio_status (*check_texture)(gpu_driver *driver, void *texture);
    dio_status (*create_view)(gpu_driver *driver, void *texture, const gpu_view_desc *desc, void **out);
    dio_status (*create_sampler)(gpu_driver *driver, const dio_sampler_options *options, void **out);
    dio_status (*create_module)(gpu_driver *driver, const dio_wgsl_linked *source, void **out);
    dio_status (*create_group_layout)(gpu_driver *driver, const gpu_binding_desc *bindings, size_t count, void **out);
    dio_status (*create_group)(gpu_driver *driver, void *layout, const gpu_group_entry *entries, size_t count,
                               void **out);
    dio_status (*create_pipeline)(gpu_driver *driver, const gpu_pipeline_desc *desc, void **out);
    // The next four are NULL where no device can build a pipeline off this thread.
    bool (*can_build)(gpu_driver *driver);
    // Makes a GPU_BUILD, which needs nothing of `desc` afterwards. Leaves *out NULL while too many are under way.
    dio_status (*begin_build)(gpu_driver *driver, const gpu_pipeline_desc *desc, void **out);
    bool (*has_built)(gpu_driver *driver, void *build);
    // Waits for the pipeline. NULL if the build failed or cannot be waited for; create_pipeline then has the verdict.
    void *(*take_built)(gpu_driver *driver, void *build);
    // Copies the list, whose objects outlive the bundle.
    dio_status (*create_bundle)(gpu_driver *driver, const gpu_signature *signature, const gpu_command_list *list,
                                void **out);
    dio_status (*create_swapchain)(gpu_driver *driver, const dio_swapchain_options *options, dio_format *out_format,
                                   void **out);
    // Lets go of the window at once. Frames that still draw to the swapchain run unshown. NULL where the
    // window cannot go away.
    void (*leave_window)(gpu_driver *driver, void *swapchain);
    // With room for one timestamp more than `intervals`.
    dio_status (*create_timer)(gpu_driver *driver, uint32_t intervals, void **out);
    // Work that was submitted, and uploads that are pending, still complete.
    void (*release)(gpu_driver *driver, gpu_object_kind kind, void *object);

    // Uploads run in order, ahead of whatever is submitted next. The caller fills *out_bytes before its next call.
    dio_status (*upload_buffer)(gpu_driver *driver, void *buffer, size_t offset, size_t size, void **out_bytes);
    dio_status (*upload_texture)(gpu_driver *driver, const gpu_texels *to, uint32_t row_pitch, void **out_bytes);
    dio_status (*copy_buffer)(gpu_driver *driver, const gpu_buffer_copy *copy);

    // Runs all of the list or none of it. The uploads are sent either way.
    dio_status (*submit)(gpu_driver *driver, const gpu_command_list *list);

    // Each makes a GPU_READBACK, after the pending uploads.
    dio_status (*read_buffer)(gpu_driver *driver, void *buffer, size_t offset, size_t size, void **out);
    dio_status (*read_texture)(gpu_driver *driver, const gpu_texels *from, uint32_t row_pitch, void **out);
    // Blocks for that readback, and not for work that came after it. NULL where only `wait` can block.
    void (*wait_for_readback)(gpu_driver *driver, void *readback);
    // As of the last poll or wait: NULL while there is no result.
    dio_status (*readback_bytes)(gpu_driver *driver, void *readback, const void **out_bytes);
    // The seconds from each timestamp to the next. While one result is on its way, later lists are not measured.
    const double *(*timer_intervals)(gpu_driver *driver, void *timer);
} gpu_backend;

// The back end of this build defines this, dio_list_adapters and dio_gpu_prepare. The options have a whole
// `required`.
dio_status dio_open_driver(const dio_gpu_options *options, const gpu_backend **out_backend, gpu_driver **out_driver);

// Makes a device of an open driver, which it closes if that fails. `required` is whole, or NULL.
dio_status dio_gpu_from_driver(const gpu_backend *backend, gpu_driver *driver, const dio_gpu_info *required,
                               dio_gpu *out);
// Waits until the device is ready and gives it to the caller, or destroys it.
dio_status dio_finish_opening(dio_gpu gpu, dio_gpu *out);
