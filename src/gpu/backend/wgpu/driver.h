// The back end over wgpu-native.
//
// That library aborts on an error outside a scope, on an invalid command buffer or bundle, and on a destroyed resource
// in a submit. So every call that can fail lies between dio_wgpu_push_scope and dio_wgpu_check, nothing that failed is
// used, and objects are only ever released, never destroyed.
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/handle.h"
#include "gpu/backend.h"

#include <diorama/interop.h>

#include <wgpu.h>

enum { WGPU_MAX_CHUNKS = 64, WGPU_MAX_IN_FLIGHT = 8, WGPU_MAX_SPARES = 6 };

typedef enum wgpu_map_state { WGPU_UNMAPPED, WGPU_MAPPING, WGPU_MAPPED, WGPU_MAP_FAILED } wgpu_map_state;

// A buffer that the CPU maps: a chunk of the staging ring, or a readback. It must not move while it is mapping.
typedef struct wgpu_mappable {
    WGPUBuffer buffer;
    size_t size;
    wgpu_map_state state;
    char *bytes;                 // once they have been asked for
    WGPUSubmissionIndex filling; // the submit that fills a readback
} wgpu_mappable;

typedef struct wgpu_chunk {
    wgpu_mappable memory;
    size_t used;
    uint64_t last_submit;
} wgpu_chunk;

typedef struct wgpu_driver {
    dio_wgpu_device handles;
    uint64_t loss_id; // a handle to this struct, for a callback that may outlive it; 0 for an adopted device
    dio_adapter adapter;
    WGPULimits limits;
    bool is_lost;
    bool is_short_of_memory; // it runs on the CPU, in a process whose memory has a limit
    volatile bool is_submitting;
    struct wgpu_driver *next_watched; // see exit.c
    char message[2048];               // what the last scope caught
    dio_status caught;
    uint64_t errors_caught; // by all of its scopes; see builds.c

    WGPUCommandEncoder uploads; // NULL if there are none
    wgpu_chunk chunks[WGPU_MAX_CHUNKS];
    wgpu_chunk *filling;
    size_t staged; // bytes since the last submit

    // Readbacks to use again, the oldest first, since making and freeing one takes a driver milliseconds.
    wgpu_mappable spares[WGPU_MAX_SPARES];
    size_t spare_count;

    uint64_t submits;
    uint32_t frames_in_flight;
    WGPUSubmissionIndex in_flight[WGPU_MAX_IN_FLIGHT];
} wgpu_driver;

extern const gpu_backend dio_wgpu_backend;
extern const dio_kind dio_wgpu_driver_kind;

static inline WGPUStringView dio_wgpu_string(const char *text) {
    return (WGPUStringView){text, WGPU_STRLEN};
}

static inline bool dio_wgpu_is_gl(const wgpu_driver *driver) {
    return driver->adapter.backend == DIO_BACKEND_GL;
}

// ---- driver.c ----

// The caller then gives it an instance, an adapter and a device, and finishes it. It can be closed at any point.
dio_status dio_wgpu_allocate_driver(const dio_gpu_options *options, wgpu_driver **out);
void dio_wgpu_finish_driver(wgpu_driver *driver);

// Fills in the rest of `info`, which has its adapter.
void dio_wgpu_describe_abilities(const WGPUSupportedFeatures *features, const WGPULimits *limits, dio_gpu_info *info);

void dio_wgpu_push_scope(wgpu_driver *driver);
// Pops the error scope without raising anything. What it caught is in driver->message.
dio_status dio_wgpu_pop_scope(wgpu_driver *driver);
// Raises that, unless the status is DIO_OK.
dio_status dio_wgpu_raise(wgpu_driver *driver, dio_status status, const char *path);
// Fails if the device is lost, as far as can be told.
dio_status dio_wgpu_check_alive(wgpu_driver *driver);
// Pops the error scope and raises what it caught.
dio_status dio_wgpu_check(wgpu_driver *driver, const char *path);
// The same for a create call in a scope, which releases the object if that failed.
dio_status dio_wgpu_created(wgpu_driver *driver, gpu_object_kind kind, void *object, const char *path, void **out);
void dio_wgpu_release(gpu_driver *context, gpu_object_kind kind, void *object);
void dio_wgpu_copy_text(char *out, size_t size, WGPUStringView text);

// Fails if the process has a limit on its memory, which leaves fewer than `size` bytes.
dio_status dio_wgpu_check_memory_limit(size_t size);
// Fails if a driver on the CPU might not get `size` more bytes, since lavapipe then crashes.
dio_status dio_wgpu_check_room(const wgpu_driver *driver, size_t size);

// ---- exit.c ----

// Has the process wait for builds and watched devices before it exits.
void dio_wgpu_watch_exit(void);
void dio_wgpu_finish_at_exit(wgpu_driver *driver);
void dio_wgpu_forget_at_exit(wgpu_driver *driver);

// ---- adapter.c ----

dio_adapter dio_wgpu_describe_adapter(WGPUAdapter adapter);
// Fails for one that is known to draw wrongly.
dio_status dio_wgpu_check_adapter(WGPUAdapter adapter);

// ---- resources.c, pipelines.c ----

// NONE for a format that is not one of ours.
dio_format dio_wgpu_format_from(WGPUTextureFormat format);
uint32_t dio_wgpu_usage_from(WGPUTextureUsage usage);
// Needs an error scope.
WGPUTexture dio_wgpu_make_texture(const wgpu_driver *driver, const gpu_texture_desc *desc);

uint32_t dio_wgpu_format_features(gpu_driver *context, dio_format format, uint32_t promised);
dio_status dio_wgpu_create_buffer(gpu_driver *context, uint32_t usage, size_t size, void **out);
dio_status dio_wgpu_create_texture(gpu_driver *context, const gpu_texture_desc *desc, void **out);
dio_status dio_wgpu_check_texture(gpu_driver *context, void *texture);
dio_status dio_wgpu_create_view(gpu_driver *context, void *texture, const gpu_view_desc *desc, void **out);
dio_status dio_wgpu_create_sampler(gpu_driver *context, const dio_sampler_options *options, void **out);
dio_status dio_wgpu_create_group_layout(gpu_driver *context, const gpu_binding_desc *bindings, size_t count,
                                        void **out);
dio_status dio_wgpu_create_group(gpu_driver *context, void *layout, const gpu_group_entry *entries, size_t count,
                                 void **out);
dio_status dio_wgpu_create_module(gpu_driver *context, const dio_wgsl_linked *source, void **out);
dio_status dio_wgpu_create_pipeline(gpu_driver *context, const gpu_pipeline_desc *desc, void **out);
// Its steps. The last two need an error scope, and the last reads none of the desc's group layouts and constants.
dio_status dio_wgpu_copy_constants(const gpu_pipeline_desc *desc, dio_arena *arena, WGPUConstantEntry **out);
WGPUPipelineLayout dio_wgpu_make_layout(const wgpu_driver *driver, const gpu_pipeline_desc *desc);
void *dio_wgpu_make_pipeline(const wgpu_driver *driver, const gpu_pipeline_desc *desc, WGPUPipelineLayout layout,
                             const WGPUConstantEntry *constants);

// ---- builds.c ----

bool dio_wgpu_can_build(gpu_driver *context);
dio_status dio_wgpu_begin_build(gpu_driver *context, const gpu_pipeline_desc *desc, void **out);
bool dio_wgpu_has_built(gpu_driver *context, void *object);
void *dio_wgpu_take_built(gpu_driver *context, void *object);
void dio_wgpu_free_build(void *object);
// For an error that no scope has caught. False if this thread is not a build's.
bool dio_wgpu_fail_own_build(void);
void dio_wgpu_wait_for_builds(void);

// ---- queue.c: the staging ring, uploads and submits ----

typedef struct wgpu_staged {
    WGPUBuffer buffer;
    size_t offset;
    char *bytes;
} wgpu_staged;

// Mapped memory that the next submit can copy from. It never submits.
dio_status dio_wgpu_stage(wgpu_driver *driver, size_t size, size_t alignment, wgpu_staged *out);
dio_status dio_wgpu_upload_buffer(gpu_driver *context, void *buffer, size_t offset, size_t size, void **out_bytes);
dio_status dio_wgpu_upload_texture(gpu_driver *context, const gpu_texels *to, uint32_t row_pitch, void **out_bytes);
dio_status dio_wgpu_copy_buffer(gpu_driver *context, const gpu_buffer_copy *copy);
// Submits the pending uploads, and then `commands` if there are any, which must be valid.
dio_status dio_wgpu_flush(wgpu_driver *driver, WGPUCommandBuffer commands);
// Pops the error scope that the encoder was filled under, releases it, and flushes: with its commands if they are
// valid.
dio_status dio_wgpu_finish_and_flush(wgpu_driver *driver, WGPUCommandEncoder encoder, const char *path);
// The same, but only to learn whether the commands are valid.
dio_status dio_wgpu_finish_and_drop(wgpu_driver *driver, WGPUCommandEncoder encoder, const char *path);
void dio_wgpu_free_staging(wgpu_driver *driver);

void dio_wgpu_encode_texture_write(WGPUCommandEncoder encoder, const gpu_texels *to, WGPUBuffer from, uint64_t offset,
                                   uint32_t row_pitch);
WGPUTexelCopyTextureInfo dio_wgpu_corner(const gpu_texels *texels);
WGPUExtent3D dio_wgpu_extent(const gpu_texels *texels);

// ---- mapping.c: buffers that the CPU maps, and readbacks ----

// One for writing starts mapped.
dio_status dio_wgpu_create_mappable(wgpu_driver *driver, WGPUMapMode mode, size_t size, wgpu_mappable *out);
void dio_wgpu_begin_mapping(wgpu_driver *driver, wgpu_mappable *memory, WGPUMapMode mode);
// NULL unless it is mapped.
char *dio_wgpu_mapped_bytes(const wgpu_driver *driver, wgpu_mappable *memory);
void dio_wgpu_unmap(wgpu_driver *driver, wgpu_mappable *memory);
void dio_wgpu_free_mappable(wgpu_driver *driver, wgpu_mappable *memory);

dio_status dio_wgpu_read_buffer(gpu_driver *context, void *buffer, size_t offset, size_t size, void **out);
dio_status dio_wgpu_read_texture(gpu_driver *context, const gpu_texels *from, uint32_t row_pitch, void **out);
void dio_wgpu_wait_for_readback(gpu_driver *context, void *readback);
dio_status dio_wgpu_readback_bytes(gpu_driver *context, void *readback, const void **out_bytes);
void dio_wgpu_free_readback(wgpu_driver *driver, wgpu_mappable *readback);

// ---- timers.c ----

typedef struct wgpu_timer wgpu_timer;

dio_status dio_wgpu_create_timer(gpu_driver *context, uint32_t intervals, void **out);
void dio_wgpu_encode_timestamp(wgpu_driver *driver, WGPUCommandEncoder encoder, const gpu_timestamp *stamp);
// After the submit that wrote its last timestamp.
void dio_wgpu_read_timer(wgpu_driver *driver, wgpu_timer *timer);
const double *dio_wgpu_timer_intervals(gpu_driver *context, void *object);
void dio_wgpu_free_timer(wgpu_driver *driver, wgpu_timer *timer);

// ---- replay.c, bundles.c ----

dio_status dio_wgpu_submit(gpu_driver *context, const gpu_command_list *list);

typedef struct wgpu_bundle {
    gpu_signature signature;
    gpu_command_list list;
    WGPURenderBundle native;
    bool is_validated; // its commands have been valid in a pass
} wgpu_bundle;

dio_status dio_wgpu_create_bundle(gpu_driver *context, const gpu_signature *signature, const gpu_command_list *list,
                                  void **out);
void dio_wgpu_run_bundle(wgpu_driver *driver, WGPURenderPassEncoder pass, wgpu_bundle *bundle);
void dio_wgpu_free_bundle(wgpu_bundle *bundle);
// One of the commands that a bundle may hold.
void dio_wgpu_encode_drawing(WGPURenderPassEncoder pass, const gpu_command *command);

// ---- swapchain.c ----

typedef struct wgpu_swapchain wgpu_swapchain;

dio_status dio_wgpu_create_swapchain(gpu_driver *context, const dio_swapchain_options *options, dio_format *out_format,
                                     void **out);
// The picture for the pass to draw to: the window's, or a stand-in if that cannot be had. Needs an error scope.
WGPUTextureView dio_wgpu_acquire(wgpu_driver *driver, const gpu_pass *pass);
// Lets go of the window's picture, if one was acquired.
void dio_wgpu_end_picture(wgpu_swapchain *swapchain, bool presents);
void dio_wgpu_leave_window(gpu_driver *context, void *object);
void dio_wgpu_free_swapchain(wgpu_driver *driver, wgpu_swapchain *swapchain);
