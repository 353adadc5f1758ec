// The device that a page's viewers share, and how results reach the page.
#include "exports.h"

page_state page;

// ---- Results ----

EXPORT(const char *, page_error_path, void) {
    return dio_last_error()->path;
}

EXPORT(const char *, page_error_message, void) {
    return dio_last_error()->message;
}

EXPORT(const double *, page_results, void) {
    return page.results;
}

EXPORT(uint64_t, page_made, void) {
    return page.made;
}

// ---- Shaders. They are not in the program: see src/wgsl/embedded.h and tools/split.js. ----

const char *const dio_embedded_shaders[2] = {NULL, NULL}, *const dio_renderer_shaders[2] = {NULL, NULL};

const char *page_js_shader(const char *name);
const char *dio_fetched_shader(const char *name);

const char *dio_fetched_shader(const char *name) {
    return page_js_shader(name);
}

// Enlarges a draft, and multiplies by alpha before it mixes.
static const char present_source[] =
    "@group(0) @binding(0) var picture: texture_2d<f32>;\n"
    "fn light_at(texel: vec2f) -> vec4f {\n"
    "    let color = textureLoad(picture, min(vec2u(texel), textureDimensions(picture) - 1u), 0);\n"
    "    return vec4f(color.rgb * color.a, color.a);\n"
    "}\n"
    "@fragment fn fs_main(@location(0) uv: vec2f) -> @location(0) vec4f {\n"
    "    let at = max(uv * vec2f(textureDimensions(picture)) - 0.5, vec2f(0.0));\n"
    "    let above = mix(light_at(at), light_at(at + vec2f(1.0, 0.0)), fract(at.x));\n"
    "    let below = mix(light_at(at + vec2f(0.0, 1.0)), light_at(at + 1.0), fract(at.x));\n"
    "    return mix(above, below, fract(at.y));\n"
    "}\n";

// ---- The device ----

// Is called until the first result is 1. The others say whether there is compute, and the longest side of a texture.
EXPORT(dio_status, page_start, void) {
    bool has_device = false;
    SET_RESULTS(0);
    if (!page.gpu.id) TRY(dio_gpu_request(NULL, &page.gpu));
    TRY(dio_gpu_poll(page.gpu, &has_device));
    if (!has_device) return DIO_OK;
    dio_shader shader;
    page.info = dio_gpu_info_defaults();
    TRY(dio_gpu_get_info(page.gpu, &page.info));
    TRY(dio_studio_create(page.gpu, &page.studio));
    TRY(dio_shader_create(page.gpu, present_source, NULL, &shader));
    TRY(dio_effect_create(shader, NULL, &page.present));
    dio_shader_destroy(shader);
    SET_RESULTS(1, page.info.has_compute, page.info.max_texture_size);
    return DIO_OK;
}

// Filters the built-in light, which can be done while a model is still on its way.
EXPORT(dio_status, page_prepare, void) {
    return dio_studio_prepare(page.studio, NULL);
}

EXPORT(bool, page_is_lost, void) {
    return dio_gpu_poll(page.gpu, NULL) == DIO_GPU_LOST;
}
