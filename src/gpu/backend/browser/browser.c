#include "gpu/backend/browser/browser.h"

#include "base/platform/clock.h"
#include "gpu/backend/browser/pacing.h"

#include <stdio.h>

// Suspends the program until the browser's next animation frame.
void dio_js_await_frame(void);

dio_adapter dio_browser_adapter(void) {
    dio_adapter adapter = {.backend = dio_js_backend(),
                           .type = dio_js_adapter_is_software() ? DIO_ADAPTER_CPU : DIO_ADAPTER_OTHER};
    dio_js_adapter_name(adapter.name, sizeof adapter.name);
    snprintf(adapter.driver, sizeof adapter.driver, "%s", adapter.backend == DIO_BACKEND_GL ? "WebGL2" : "WebGPU");
    return adapter;
}

dio_status dio_list_adapters(dio_adapter *adapters, size_t capacity, size_t *out_count) {
    if (capacity) DIO_REQUIRE(adapters);
    DIO_REQUIRE(out_count);
    *out_count = dio_js_backend() != DIO_BACKEND_AUTO;
    if (capacity && *out_count) *adapters = dio_browser_adapter();
    return DIO_OK;
}

dio_status dio_open_driver(const dio_gpu_options *options, const gpu_backend **out_backend, gpu_driver **out_driver) {
    dio_backend chosen = dio_js_backend();
    if (chosen == DIO_BACKEND_AUTO) {
        return dio_fail_with_fix(DIO_GPU_UNAVAILABLE, "", "Start the program with run() of diorama.js.",
                                 "the page has not chosen between WebGPU and WebGL2");
    }
    if ((options->backend && options->backend != chosen) || options->adapter > 0) {
        return dio_fail_with_fix(DIO_GPU_UNAVAILABLE, "options", "Name the back end to run() of diorama.js.",
                                 "the page's one adapter is %s", dio_backend_name(chosen));
    }
    return (chosen == DIO_BACKEND_GL ? dio_open_gles : dio_open_webgpu)(options, out_backend, out_driver);
}

dio_status dio_check_canvas(const dio_swapchain_options *options) {
    if (options->system == DIO_SYSTEM_CANVAS && dio_js_has_canvas()) return DIO_OK;
    return dio_fail(DIO_UNSUPPORTED, "options.system", "a browser presents only on the canvas that run() was given");
}

// ---- Waiting ----

dio_status dio_refuse_to_wait(gpu_driver *driver) {
    (void)driver;
    return dio_fail_with_fix(DIO_UNSUPPORTED, "gpu", "Use dio_gpu_request, dio_loop_run and dio_readback_poll.",
                             "a browser cannot block");
}

dio_status dio_await_device(dio_gpu gpu) {
    for (bool is_ready = false;; dio_js_await_frame()) {
        DIO_TRY(dio_gpu_poll(gpu, &is_ready));
        if (is_ready) return DIO_OK;
    }
}

void dio_await_frame(double earliest) {
    const double jitter = 0.002; // without it, a limit at the display's own rate would drop every other frame
    do dio_js_await_frame();
    while (dio_now() < earliest - jitter);
}

// ---- Uploads ----

static dio_status stage(browser_upload *upload, size_t size, void **out_bytes) {
    DIO_TRY(dio_array_reserve(&upload->bytes, size));
    upload->bytes.count = size;
    *out_bytes = upload->bytes.items;
    return DIO_OK;
}

dio_status dio_stage_buffer(browser_upload *upload, void *buffer, size_t offset, size_t size, void **out_bytes) {
    upload->buffer = buffer;
    upload->offset = offset;
    return stage(upload, size, out_bytes);
}

dio_status dio_stage_texels(browser_upload *upload, const gpu_texels *to, uint32_t row_pitch, void **out_bytes) {
    upload->buffer = NULL;
    upload->texels = (gpu_texture_write){.to = *to, .row_pitch = row_pitch};
    return stage(upload, dio_texels_size(to, row_pitch), out_bytes);
}
