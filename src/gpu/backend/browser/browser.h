// What the two browser back ends share. The dio_js_ functions are in glue.js.
#pragma once

#include "base/error.h"
#include "gpu/backend.h"

// The one that the page's loader chose: DIO_BACKEND_WEBGPU or DIO_BACKEND_GL, or AUTO if there was no loader.
dio_backend dio_js_backend(void);
// What went wrong in the last dio_js_ call that failed. It lasts until the next.
const char *dio_js_message(void);
void dio_js_adapter_name(char *out, size_t capacity);
bool dio_js_adapter_is_software(void);
bool dio_js_has_canvas(void);
void dio_js_size_canvas(uint32_t width, uint32_t height);

dio_status dio_open_webgpu(const dio_gpu_options *options, const gpu_backend **out_backend, gpu_driver **out_driver);
dio_status dio_open_gles(const dio_gpu_options *options, const gpu_backend **out_backend, gpu_driver **out_driver);

dio_adapter dio_browser_adapter(void);
dio_status dio_check_canvas(const dio_swapchain_options *options);
// The table's `wait`.
dio_status dio_refuse_to_wait(gpu_driver *driver);

// The newest upload. Its caller is still filling it, so it is sent at the back end's next call.
typedef struct browser_upload {
    DIO_ARRAY(char) bytes; // none if nothing is waiting
    void *buffer;
    size_t offset;
    gpu_texture_write texels; // if there is no buffer
} browser_upload;

// The upload before has been sent.
dio_status dio_stage_buffer(browser_upload *upload, void *buffer, size_t offset, size_t size, void **out_bytes);
dio_status dio_stage_texels(browser_upload *upload, const gpu_texels *to, uint32_t row_pitch, void **out_bytes);
