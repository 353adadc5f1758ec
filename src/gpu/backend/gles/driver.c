#include "gpu/backend/gles/driver.h"

dio_status dio_gles_check_context(const gles_driver *driver) {
    return dio_js_context_life() == driver->life ? DIO_OK : dio_fail(DIO_GPU_LOST, "gpu", "the WebGL context was lost");
}

static void set_up(gles_driver *driver) {
    driver->renders_float = dio_js_enable_extension("EXT_color_buffer_float");
    driver->renders_half = driver->renders_float || dio_js_enable_extension("EXT_color_buffer_half_float");
    driver->filters_float = !driver->default_limits && dio_js_enable_extension("OES_texture_float_linear");
    driver->has_anisotropy = dio_js_enable_extension("EXT_texture_filter_anisotropic");
    driver->has_bc = dio_js_enable_extension("WEBGL_compressed_texture_s3tc") &&
                     dio_js_enable_extension("WEBGL_compressed_texture_s3tc_srgb") &&
                     dio_js_enable_extension("EXT_texture_compression_rgtc") &&
                     dio_js_enable_extension("EXT_texture_compression_bptc");
    driver->has_etc2 = dio_js_enable_extension("WEBGL_compressed_texture_etc");
    driver->has_astc = dio_js_enable_extension("WEBGL_compressed_texture_astc");
    dio_js_provoke_with_first_vertex();
    glGenFramebuffers(1, &driver->draw_framebuffer);
    glGenFramebuffers(1, &driver->read_framebuffer);
    glGenVertexArrays(1, &driver->vertex_array);
    glDisable(GL_DITHER);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
}

// A device that is requested while the context is lost becomes ready when the browser gives it back.
static dio_status poll(gpu_driver *self, bool *out_ready) {
    gles_driver *driver = self;
    if (!driver->life) {
        driver->life = dio_js_context_life();
        if (driver->life) set_up(driver);
    }
    *out_ready = driver->life != 0;
    return dio_gles_check_context(driver);
}

// The device's limit, or with default_limits what every WebGL2 has.
static uint32_t limit(const gles_driver *driver, GLenum name, uint32_t least) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return driver->default_limits ? least : DIO_MAX((uint32_t)value, least);
}

static void describe(gpu_driver *self, dio_gpu_info *info) {
    const gles_driver *driver = self;
    GLint alignment = 0;
    glGetIntegerv(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT, &alignment);
    info->adapter = dio_browser_adapter();
    info->has_bc = driver->has_bc;
    info->has_etc2 = driver->has_etc2;
    info->has_astc = driver->has_astc;
    info->max_texture_size_3d = limit(driver, GL_MAX_3D_TEXTURE_SIZE, 256);
    info->max_texture_size =
        DIO_MIN(limit(driver, GL_MAX_TEXTURE_SIZE, 2048), limit(driver, GL_MAX_RENDERBUFFER_SIZE, 2048));
    info->max_texture_layers = limit(driver, GL_MAX_ARRAY_TEXTURE_LAYERS, 256);
    info->max_color_attachments = limit(driver, GL_MAX_DRAW_BUFFERS, 4);
    info->max_color_bytes_per_sample = 16 * info->max_color_attachments;
    info->max_vertex_streams = GPU_MAX_STREAMS;
    info->max_vertex_attributes = limit(driver, GL_MAX_VERTEX_ATTRIBS, 16);
    info->max_vertex_stride = 252;
    info->max_bind_groups = GPU_MAX_GROUPS;
    info->max_uniforms = GPU_MAX_UNIFORMS;
    info->max_textures = info->max_samplers = GLES_MAX_TEXTURES;
    info->uniform_alignment = DIO_MAX((uint32_t)alignment, 16);
    info->max_buffer_size = 1U << 30;
    info->max_uniform_size = limit(driver, GL_MAX_UNIFORM_BLOCK_SIZE, 16384);
}

static void close_driver(gpu_driver *self) {
    gles_driver *driver = self;
    if (driver->life && dio_js_context_life() == driver->life) {
        glDeleteFramebuffers(1, &driver->draw_framebuffer);
        glDeleteFramebuffers(1, &driver->read_framebuffer);
        glDeleteVertexArrays(1, &driver->vertex_array);
        glDeleteProgram(driver->present_program);
    }
    dio_free(driver->upload.bytes.items);
    dio_free(driver->scratch.items);
    dio_free(driver);
}

// There are no timers, so their entries are never called.
static const gpu_backend backend = {
    .poll = poll,
    .describe = describe,
    .wait = dio_refuse_to_wait,
    .close = close_driver,
    .format_features = dio_gles_format_features,
    .create_buffer = dio_gles_create_buffer,
    .create_texture = dio_gles_create_texture,
    .create_view = dio_gles_create_view,
    .create_sampler = dio_gles_create_sampler,
    .create_module = dio_gles_create_module,
    .create_group_layout = dio_gles_create_group_layout,
    .create_group = dio_gles_create_group,
    .create_pipeline = dio_gles_create_pipeline,
    .create_bundle = dio_gles_create_bundle,
    .create_swapchain = dio_gles_create_swapchain,
    .release = dio_gles_release,
    .upload_buffer = dio_gles_upload_buffer,
    .upload_texture = dio_gles_upload_texture,
    .copy_buffer = dio_gles_copy_buffer,
    .submit = dio_gles_submit,
    .read_buffer = dio_gles_read_buffer,
    .read_texture = dio_gles_read_texture,
    .readback_bytes = dio_gles_readback_bytes,
};

dio_status dio_open_gles(const dio_gpu_options *options, const gpu_backend **out_backend, gpu_driver **out_driver) {
    if (!dio_js_open_context(options->low_power)) {
        return dio_fail_with_fix(DIO_GPU_UNAVAILABLE, "", "Give the program a canvas that has no other context.",
                                 "the canvas has no WebGL2");
    }
    gles_driver *driver = dio_allocate(1, sizeof *driver);
    if (!driver) return DIO_OUT_OF_MEMORY;
    driver->default_limits = options->default_limits;
    *out_backend = &backend;
    *out_driver = driver;
    return DIO_OK;
}
