// The back end on a browser's WebGPU. Most of the table's objects are plain js_refs. A browser validates in the
// background, so what it finds wrong is raised by a later poll or submit.
#pragma once

#include "gpu/backend/browser/browser.h"
#include "gpu/backend/webgpu/glue.h"

// GPUBufferUsage.
enum {
    WEBGPU_MAP_READ = 0x1,
    WEBGPU_COPY_SRC = 0x4,
    WEBGPU_COPY_DST = 0x8,
    WEBGPU_INDEX = 0x10,
    WEBGPU_VERTEX = 0x20,
    WEBGPU_UNIFORM = 0x40,
    WEBGPU_STORAGE = 0x80,
    WEBGPU_INDIRECT = 0x100,
    WEBGPU_QUERY_RESOLVE = 0x200,
};

// GPUTextureUsage's.
enum {
    WEBGPU_TEXTURE_COPY_SRC = 0x1,
    WEBGPU_TEXTURE_COPY_DST = 0x2,
    WEBGPU_TEXTURE_BINDING = 0x4,
    WEBGPU_STORAGE_BINDING = 0x8,
    WEBGPU_RENDER_ATTACHMENT = 0x10,
};

// A shader that the browser has not judged yet, with what it takes to word an error.
typedef struct webgpu_compilation {
    js_ref verdict;
    dio_wgsl_linked source;
} webgpu_compilation;

typedef struct webgpu_driver {
    js_ref request, device, queue;
    dio_text arguments; // of the call that is being put together
    dio_status status;  // of the first call that failed; later ones do nothing
    browser_upload upload;
    js_ref frame_data; // a buffer for the data of a command list
    size_t frame_data_size;
    DIO_ARRAY(webgpu_compilation) compilations;
} webgpu_driver;

typedef struct webgpu_swapchain {
    js_ref context;
    dio_format format;
    // SwiftShader resolves samples by a texture's own format and not its view's, which loses a canvas's sRGB encoding.
    // There they are resolved into a texture that is sRGB itself, and copied.
    bool resolves_aside;
    js_ref stand_in;
    uint32_t width, height; // of the stand-in
} webgpu_swapchain;

typedef struct webgpu_readback {
    js_ref buffer, mapping; // none once the bytes have arrived
    void *bytes;
} webgpu_readback;

typedef struct webgpu_timer {
    js_ref queries, resolved;
    webgpu_readback reading; // its bytes follow the intervals
    bool has_result;
    uint32_t interval_count; // of the latest measurement
    double intervals[];
} webgpu_timer;

static inline js_ref dio_ref(const void *object) {
    return (js_ref)(intptr_t)object;
}

static inline const char *dio_json_bool(bool value) {
    return value ? "true" : "false";
}

// ---- Calls (calls.c) ----

// Adds to the arguments of the next call.
#define dio_say(driver, ...) dio_text_print(&(driver)->arguments, __VA_ARGS__)
// Adds the last of the arguments, and calls.
#define dio_call(driver, object, method, ...) (dio_say(driver, __VA_ARGS__), dio_call_as_said(driver, object, method))
js_ref dio_call_as_said(webgpu_driver *driver, js_ref object, const char *method);
// Adds a GPUTexelCopyTextureInfo and a comma; or a GPUExtent3D.
void dio_say_texels(webgpu_driver *driver, const gpu_texels *texels);
void dio_say_extent(webgpu_driver *driver, const gpu_texels *texels);
// Says how the calls since the last of these went, and lets new ones run.
dio_status dio_calls_end(webgpu_driver *driver);
// The same, and hands over what they made.
dio_status dio_calls_made(webgpu_driver *driver, js_ref made, void **out);
// Destroys a buffer, texture, query set or device, if there is one, and drops it.
void dio_webgpu_destroy(js_ref object);

// ---- Objects (objects.c, pipelines.c, modules.c) ----

js_ref dio_webgpu_new_buffer(webgpu_driver *driver, uint32_t webgpu_usage, size_t size);
dio_status dio_webgpu_create_buffer(gpu_driver *driver, uint32_t usage, size_t size, void **out);
dio_status dio_webgpu_create_texture(gpu_driver *driver, const gpu_texture_desc *desc, void **out);
dio_status dio_webgpu_create_view(gpu_driver *driver, void *texture, const gpu_view_desc *desc, void **out);
dio_status dio_webgpu_create_sampler(gpu_driver *driver, const dio_sampler_options *options, void **out);
dio_status dio_webgpu_create_group_layout(gpu_driver *driver, const gpu_binding_desc *bindings, size_t count,
                                          void **out);
dio_status dio_webgpu_create_group(gpu_driver *driver, void *layout, const gpu_group_entry *entries, size_t count,
                                   void **out);
dio_status dio_webgpu_create_swapchain(gpu_driver *driver, const dio_swapchain_options *options, dio_format *out_format,
                                       void **out);
dio_status dio_webgpu_create_pipeline(gpu_driver *driver, const gpu_pipeline_desc *desc, void **out);
bool dio_webgpu_can_build(gpu_driver *driver);
dio_status dio_webgpu_begin_build(gpu_driver *driver, const gpu_pipeline_desc *desc, void **out);
bool dio_webgpu_has_built(gpu_driver *driver, void *build);
void *dio_webgpu_take_built(gpu_driver *driver, void *build);
const char *dio_webgpu_compare_name(dio_compare compare);

dio_status dio_webgpu_create_module(gpu_driver *driver, const dio_wgsl_linked *source, void **out);
// Forgets the compilations that have ended, and raises the first that failed.
dio_status dio_webgpu_check_compilations(webgpu_driver *driver);
void dio_webgpu_forget_compilations(webgpu_driver *driver);

// ---- Moving bytes (transfers.c) ----

void dio_webgpu_send_upload(webgpu_driver *driver);
// Finishes a command encoder, submits it and drops it.
void dio_webgpu_run(webgpu_driver *driver, js_ref encoder);
void dio_webgpu_encode_copy(webgpu_driver *driver, js_ref encoder, js_ref from, const gpu_buffer_copy *copy);
dio_status dio_webgpu_upload_buffer(gpu_driver *driver, void *buffer, size_t offset, size_t size, void **out_bytes);
dio_status dio_webgpu_upload_texture(gpu_driver *driver, const gpu_texels *to, uint32_t row_pitch, void **out_bytes);
dio_status dio_webgpu_copy_buffer(gpu_driver *driver, const gpu_buffer_copy *copy);
dio_status dio_webgpu_read_buffer(gpu_driver *driver, void *buffer, size_t offset, size_t size, void **out);
dio_status dio_webgpu_read_texture(gpu_driver *driver, const gpu_texels *from, uint32_t row_pitch, void **out);
dio_status dio_webgpu_readback_bytes(gpu_driver *driver, void *readback, const void **out_bytes);
void dio_webgpu_end_readback(webgpu_readback *readback);

dio_status dio_webgpu_create_timer(gpu_driver *driver, uint32_t intervals, void **out);
// After the submit that wrote a timer's last timestamp.
void dio_webgpu_read_timer(webgpu_driver *driver, const gpu_timestamp *last);
const double *dio_webgpu_timer_intervals(gpu_driver *driver, void *timer);
void dio_webgpu_free_timer(webgpu_timer *timer);

// ---- Commands (replay.c) ----

dio_status dio_webgpu_create_bundle(gpu_driver *driver, const gpu_signature *signature, const gpu_command_list *list,
                                    void **out);
dio_status dio_webgpu_replay(webgpu_driver *driver, const gpu_command_list *list);
