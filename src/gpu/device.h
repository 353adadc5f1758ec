// A device, and the objects with handles that belong to it.
#pragma once

#include "base/error.h"
#include "base/handle.h"
#include "base/memory.h"
#include "base/table.h"
#include "gpu/backend.h"
#include "gpu/labels.h"

enum { GPU_FORMAT_COUNT = DIO_FORMAT_ASTC_8X8_SRGB + 1, GPU_LABEL_SIZE = 48 };

typedef struct gpu_device gpu_device;
typedef struct gpu_object gpu_object;
typedef struct gpu_child gpu_child;

typedef struct gpu_kind {
    dio_kind handle;
    void (*release)(gpu_child *child); // of what it owns; it may have been only partly built
} gpu_kind;

// The first member of everything that has a handle and dies with its device.
struct gpu_child {
    gpu_device *device;
    const gpu_kind *kind;
    uint64_t id;
    gpu_child *older, *newer;
};

typedef struct gpu_loop_state {
    bool is_running, is_stopping, has_step;
    double step;
} gpu_loop_state;

// See scratch.h.
typedef struct gpu_scratch {
    dio_texture texture;
    uint64_t last_use; // the device's count of recordings
} gpu_scratch;

typedef struct gpu_rehearsal {
    bool is_open, has_taken_slow_step, is_unready;
} gpu_rehearsal;

struct gpu_device {
    const gpu_backend *backend;
    gpu_driver *driver;
    dio_gpu handle;
    bool is_ready;
    dio_gpu_info info, required;
    dio_gpu_counters counters;
    gpu_child *newest_child;

    uint64_t serial; // the source of every number that must not repeat
    // Advances whenever a handle that others link to dies, or stands for other objects than it did. While it stays,
    // pointers that were found through handles or caches are good.
    uint64_t epoch;
    uint64_t rebinds; // advances when a draw that is in a bundle is rebound or destroyed

    uint8_t format_features[GPU_FORMAT_COUNT]; // 0 until asked for
    dio_table samplers, vertex_layouts, group_layouts, groups;
    dio_table shapes; // a set: those that counters.texture_shapes counts
    bool groups_need_sweep;
    uint64_t recordings; // how many frames and bundles have been begun
    uint64_t last_aging; // that count when unused bind groups were last looked for

    DIO_ARRAY(struct gpu_frame *) frames; // open or idle
    gpu_object *uniforms;                 // each submit fills it with its own frame's values
    dio_shader fullscreen_shader;
    dio_draw blits[DIO_TEXTURE_CUBE + 1];
    gpu_scratch scratches[GPU_FORMAT_COUNT];
    dio_compute scatter;
    dio_buffer packed_records;
    gpu_loop_state loop;
    gpu_rehearsal rehearsal;
    gpu_label_times label_times;
};

static inline bool dio_is_lavapipe(const gpu_device *device) {
    return device->info.adapter.type == DIO_ADAPTER_CPU && device->info.adapter.backend == DIO_BACKEND_VULKAN;
}

// The device, ready or not; NULL after raising an error.
gpu_device *dio_device_get(dio_gpu gpu);
// The device, which must be ready.
dio_status dio_device_use(dio_gpu gpu, gpu_device **out);
// NULL unless it is live, ready or not. Raises nothing.
gpu_device *dio_device_find(dio_gpu gpu);

// A zeroed object of `size` bytes with a handle; NULL after raising an error, whose status dio_last_status gives.
void *dio_child_create(gpu_device *device, const gpu_kind *kind, size_t size);
// Ends a create call: gives the caller the handle, or else destroys the object.
dio_status dio_child_finish(gpu_child *child, dio_status status, uint64_t *out_id);
void dio_child_destroy(const gpu_kind *kind, uint64_t id);

// The live object, which must belong to `device` unless that is NULL; NULL after raising an error.
void *dio_child_get(const gpu_device *device, const gpu_kind *kind, uint64_t id, const char *path);

static inline void *dio_child_find(const gpu_kind *kind, uint64_t id) {
    return dio_handle_find(&kind->handle, id);
}

// The status of the error that was just raised.
static inline dio_status dio_last_status(void) {
    dio_status status = dio_last_error()->status;
    return status ? status : DIO_STATE;
}

// Keeps the start of a caller's label, or `fallback` if there is none.
void dio_copy_label(char out[GPU_LABEL_SIZE], const char *label, const char *fallback);

// Returns DIO_ARGUMENT from the calling function unless an enum's value is from 0 to `last`.
#define DIO_REQUIRE_ENUM(value, last)                                                                  \
    do {                                                                                               \
        if ((unsigned)(value) > (unsigned)(last))                                                      \
            return dio_fail(DIO_ARGUMENT, #value, "%d is not one of the enum's values", (int)(value)); \
    } while (0)
