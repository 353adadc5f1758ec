#include "gpu/backend/recording/recording.h"

#include "base/error.h"
#include "gpu/backend.h"

#include <string.h>

// Every object is one of these. Only buffers, readbacks, bundles and timers have bytes.
typedef struct recorded_object {
    size_t size;
    _Alignas(gpu_command) char bytes[];
} recorded_object;

typedef struct recorded_timer {
    bool has_result;
    uint64_t draws; // the device's, at the latest timestamp
    double intervals[];
} recorded_timer;

typedef struct recording_driver {
    dio_recording *log;
    DIO_ARRAY(char) discarded; // where texels are uploaded to
} recording_driver;

static dio_recording *log_of(gpu_driver *driver) {
    return ((recording_driver *)driver)->log;
}

static dio_status attempt(gpu_driver *driver) {
    dio_recording *log = log_of(driver);
    if (log->is_lost) return dio_fail(DIO_GPU_LOST, "gpu", "the device has been lost");
    return ++log->calls == log->failing_call ? dio_fail(log->failure, "gpu", "the failure was injected") : DIO_OK;
}

// Zeros if `bytes` is NULL.
static dio_status create_with(gpu_driver *driver, const void *bytes, size_t size, void **out) {
    DIO_TRY(attempt(driver));
    recorded_object *object = dio_allocate(1, sizeof *object + size);
    if (!object) return DIO_OUT_OF_MEMORY;
    object->size = size;
    if (bytes) memcpy(object->bytes, bytes, size);
    log_of(driver)->live_objects++;
    *out = object;
    return DIO_OK;
}

static char *bytes_of(void *object) {
    return ((recorded_object *)object)->bytes;
}

// ---- The device ----

static dio_status poll_device(gpu_driver *driver, bool *out_ready) {
    dio_recording *log = log_of(driver);
    *out_ready = log->polls_to_open == 0;
    if (!*out_ready) log->polls_to_open--;
    return attempt(driver);
}

static void describe(gpu_driver *driver, dio_gpu_info *info) {
    *info = log_of(driver)->info;
}

static dio_status wait_for_device(gpu_driver *driver) {
    log_of(driver)->polls_to_open = 0;
    return attempt(driver);
}

static void close_driver(gpu_driver *driver) {
    dio_free(((recording_driver *)driver)->discarded.items);
    dio_free(driver);
}

static uint32_t format_features(gpu_driver *driver, dio_format format, uint32_t promised) {
    (void)driver, (void)format;
    return promised;
}

// ---- Objects ----

static dio_status create_empty(gpu_driver *driver, void **out) {
    return create_with(driver, NULL, 0, out);
}

static dio_status create_buffer(gpu_driver *driver, uint32_t usage, size_t size, void **out) {
    (void)usage;
    log_of(driver)->buffers_created++;
    return create_with(driver, NULL, size, out);
}

static dio_status create_texture(gpu_driver *driver, const gpu_texture_desc *desc, void **out) {
    (void)desc;
    return create_empty(driver, out);
}

static dio_status create_view(gpu_driver *driver, void *texture, const gpu_view_desc *desc, void **out) {
    (void)texture, (void)desc;
    return create_empty(driver, out);
}

static dio_status create_sampler(gpu_driver *driver, const dio_sampler_options *options, void **out) {
    (void)options;
    return create_empty(driver, out);
}

static dio_status create_module(gpu_driver *driver, const dio_wgsl_linked *source, void **out) {
    (void)source;
    return create_empty(driver, out);
}

static dio_status create_group_layout(gpu_driver *driver, const gpu_binding_desc *bindings, size_t count, void **out) {
    (void)bindings, (void)count;
    return create_empty(driver, out);
}

static dio_status create_group(gpu_driver *driver, void *layout, const gpu_group_entry *entries, size_t count,
                               void **out) {
    (void)layout, (void)entries, (void)count;
    return create_empty(driver, out);
}

static dio_status create_pipeline(gpu_driver *driver, const gpu_pipeline_desc *desc, void **out) {
    (void)desc;
    return create_empty(driver, out);
}

static dio_status create_bundle(gpu_driver *driver, const gpu_signature *signature, const gpu_command_list *list,
                                void **out) {
    (void)signature;
    return create_with(driver, list->commands, list->size, out);
}

static dio_status create_swapchain(gpu_driver *driver, const dio_swapchain_options *options, dio_format *out_format,
                                   void **out) {
    *out_format = options->srgb ? DIO_FORMAT_BGRA8_SRGB : DIO_FORMAT_BGRA8_UNORM;
    return create_empty(driver, out);
}

static dio_status create_timer(gpu_driver *driver, uint32_t intervals, void **out) {
    return create_with(driver, NULL, sizeof(recorded_timer) + intervals * sizeof(double), out);
}

static void leave_window(gpu_driver *driver, void *swapchain) {
    (void)driver, (void)swapchain;
}

static void release(gpu_driver *driver, gpu_object_kind kind, void *object) {
    (void)kind;
    log_of(driver)->live_objects--;
    dio_free(object);
}

// ---- Work, which is done at once ----

static dio_status upload_buffer(gpu_driver *driver, void *buffer, size_t offset, size_t size, void **out_bytes) {
    DIO_TRY(attempt(driver));
    dio_recording *log = log_of(driver);
    if (log->write_count < DIO_RECORDED_WRITES) log->writes[log->write_count] = (dio_recorded_write){offset, size};
    log->write_count++;
    *out_bytes = bytes_of(buffer) + offset;
    return DIO_OK;
}

static dio_status upload_texture(gpu_driver *context, const gpu_texels *to, uint32_t row_pitch, void **out_bytes) {
    recording_driver *driver = context;
    DIO_TRY(attempt(driver));
    DIO_TRY(dio_array_reserve(&driver->discarded, dio_texels_size(to, row_pitch)));
    *out_bytes = driver->discarded.items;
    return DIO_OK;
}

static void copy_bytes(const gpu_buffer_copy *copy, const char *from) {
    memcpy(bytes_of(copy->to) + copy->to_offset, from + copy->from_offset, copy->size);
}

static dio_status copy_buffer(gpu_driver *driver, const gpu_buffer_copy *copy) {
    DIO_TRY(attempt(driver));
    copy_bytes(copy, bytes_of(copy->from));
    return DIO_OK;
}

static void note_label(dio_recording *log, const char *name) {
    if (!name[0]) return;
    if (log->label_count < DIO_RECORDED_LABELS) memcpy(log->labels[log->label_count], name, DIO_LABEL_SIZE);
    log->label_count++;
}

static void write_timestamp(const dio_recording *log, const gpu_timestamp *stamp) {
    recorded_timer *timer = (recorded_timer *)bytes_of(stamp->timer);
    if (stamp->index) timer->intervals[stamp->index - 1] = (double)(log->draws - timer->draws) * 1e-3;
    timer->draws = log->draws;
    timer->has_result = stamp->is_last;
}

static void run(dio_recording *log, const gpu_command_list *list) {
    for (const gpu_command *command = NULL; (command = dio_next_command(list, command));) {
        const gpu_buffer_copy *copy = &command->buffer_copy;
        log->commands += command->kind != GPU_LABEL;
        log->draws += command->kind >= GPU_DRAW && command->kind <= GPU_DRAW_INDEXED_INDIRECT;
        switch (command->kind) {
        case GPU_DRAW:
        case GPU_DRAW_INDEXED: log->instances += command->counts.instances; break;
        case GPU_WRITE_BUFFER: copy_bytes(copy, list->data); break;
        case GPU_COPY_BUFFER: copy_bytes(copy, bytes_of(copy->from)); break;
        case GPU_CLEAR_BUFFER: memset(bytes_of(copy->to) + copy->to_offset, 0, copy->size); break;
        case GPU_LABEL: note_label(log, command->label); break;
        case GPU_TIMESTAMP: write_timestamp(log, &command->timestamp); break;
        case GPU_RUN_BUNDLE: {
            const recorded_object *bundle = command->object;
            run(log, &(gpu_command_list){.commands = bundle->bytes, .data = "", .size = bundle->size});
            break;
        }
        default: break;
        }
    }
}

static dio_status submit(gpu_driver *driver, const gpu_command_list *list) {
    DIO_TRY(attempt(driver));
    run(log_of(driver), list);
    return DIO_OK;
}

static dio_status read_buffer(gpu_driver *driver, void *buffer, size_t offset, size_t size, void **out) {
    return create_with(driver, bytes_of(buffer) + offset, size, out);
}

static dio_status read_texture(gpu_driver *driver, const gpu_texels *from, uint32_t row_pitch, void **out) {
    return create_with(driver, NULL, dio_texels_size(from, row_pitch), out);
}

static dio_status readback_bytes(gpu_driver *driver, void *readback, const void **out_bytes) {
    *out_bytes = bytes_of(readback);
    return attempt(driver);
}

static const double *timer_intervals(gpu_driver *driver, void *object) {
    (void)driver;
    const recorded_timer *timer = (const recorded_timer *)bytes_of(object);
    return timer->has_result ? timer->intervals : NULL;
}

static const gpu_backend recording_backend = {
    .poll = poll_device,
    .describe = describe,
    .wait = wait_for_device,
    .close = close_driver,
    .format_features = format_features,
    .create_buffer = create_buffer,
    .create_texture = create_texture,
    .create_view = create_view,
    .create_sampler = create_sampler,
    .create_module = create_module,
    .create_group_layout = create_group_layout,
    .create_group = create_group,
    .create_pipeline = create_pipeline,
    .create_bundle = create_bundle,
    .create_swapchain = create_swapchain,
    .leave_window = leave_window,
    .create_timer = create_timer,
    .release = release,
    .upload_buffer = upload_buffer,
    .upload_texture = upload_texture,
    .copy_buffer = copy_buffer,
    .submit = submit,
    .read_buffer = read_buffer,
    .read_texture = read_texture,
    .readback_bytes = readback_bytes,
    .timer_intervals = timer_intervals,
};

dio_recording dio_recording_defaults(void) {
    dio_gpu_info info = {
        .struct_size = sizeof info,
        .adapter = {.name = "recording", .type = DIO_ADAPTER_OTHER},
        .has_compute = true,
        .has_storage = true,
        .has_indirect = true,
        .has_indirect_first_instance = true,
        .has_timers = true,
        .has_unclipped_depth = true,
        .has_base_vertex = true,
        .has_layer_views = true,
        .has_bc = true,
        .has_etc2 = true,
        .has_astc = true,
        .max_texture_size = 8192,
        .max_texture_size_3d = 2048,
        .max_texture_layers = 256,
        .max_color_attachments = 8,
        .max_color_bytes_per_sample = 32,
        .max_vertex_streams = 8,
        .max_vertex_attributes = 16,
        .max_vertex_stride = 2048,
        .max_bind_groups = 4,
        .max_uniforms = 8,
        .max_textures = 16,
        .max_samplers = 16,
        .max_storage_buffers = 8,
        .max_workgroups = 65535,
        .uniform_alignment = 256,
        .max_buffer_size = 256 << 20,
        .max_uniform_size = 64 << 10,
        .max_storage_size = 128 << 20,
    };
    return (dio_recording){.info = info, .failure = DIO_OUT_OF_MEMORY};
}

dio_status dio_recording_request(dio_recording *recording, dio_gpu *out) {
    recording_driver *driver = dio_allocate(1, sizeof *driver);
    if (!driver) return DIO_OUT_OF_MEMORY;
    driver->log = recording;
    return dio_gpu_from_driver(&recording_backend, driver, NULL, out);
}
