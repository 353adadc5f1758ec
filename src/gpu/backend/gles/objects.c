// Buffers, textures and samplers, and the objects that OpenGL has nothing for: views, groups and bundles.
#include "gpu/backend/gles/driver.h"

#include <string.h>

enum { TEXTURE_MAX_ANISOTROPY = 0x84FE }; // of EXT_texture_filter_anisotropic

// A copy of the header with the items after it.
static dio_status keep(const void *header, size_t header_size, const void *items, size_t size, void **out) {
    char *block = dio_allocate_raw(1, header_size + size);
    if (!block) return DIO_OUT_OF_MEMORY;
    memcpy(block, header, header_size);
    if (size) memcpy(block + header_size, items, size);
    *out = block;
    return DIO_OK;
}

// Asking for errors waits for the browser's GPU process, so only what takes memory does it.
static dio_status check_storage(gles_driver *driver, gpu_object_kind kind, void *object) {
    GLenum error = glGetError();
    dio_status status = dio_gles_check_context(driver);
    if (!status && error == GL_OUT_OF_MEMORY) status = dio_fail(DIO_OUT_OF_MEMORY, "gpu", "the GPU has no more memory");
    if (!status && error)
        status = dio_fail(DIO_GPU_VALIDATION, "gpu", "WebGL reports error %#x, and the console says why", error);
    if (status) dio_gles_release(driver, kind, object);
    return status;
}

// ---- Buffers ----

GLenum dio_gles_bind_buffer(const gles_buffer *buffer) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer->name);
    return GL_COPY_WRITE_BUFFER;
}

dio_status dio_gles_create_buffer(gpu_driver *self, uint32_t usage, size_t size, void **out) {
    gles_driver *driver = self;
    DIO_TRY(dio_gles_check_context(driver));
    if (usage & DIO_BUFFER_INDEX && usage != DIO_BUFFER_INDEX) {
        return dio_fail(DIO_UNSUPPORTED, "usage", "WebGL2 wants indices in a buffer of their own");
    }
    gles_buffer *buffer = *out = dio_allocate(1, sizeof *buffer);
    if (!buffer) return DIO_OUT_OF_MEMORY;
    buffer->holds_indices = usage & DIO_BUFFER_INDEX;
    glGenBuffers(1, &buffer->name);
    if (buffer->holds_indices) glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer->name); // the first binding decides
    glBufferData(dio_gles_bind_buffer(buffer), (GLsizeiptr)size, NULL,
                 buffer->holds_indices ? GL_STATIC_DRAW : GL_DYNAMIC_DRAW);
    return check_storage(driver, GPU_BUFFER, buffer);
}

// ---- Textures ----

void dio_gles_allocate_texture(gles_texture *texture, const gpu_texture_desc *desc) {
    static const GLenum targets[] = {GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_3D};
    GLenum target = desc->samples > 1 ? GL_RENDERBUFFER : targets[desc->kind],
           format = dio_gles_format(desc->format)->internal;
    GLsizei width = (GLsizei)desc->width, height = (GLsizei)desc->height, mips = (GLsizei)desc->mips;
    *texture = (gles_texture){.target = target, .desc = *desc, .mips = desc->mips};
    if (target == GL_RENDERBUFFER) {
        glGenRenderbuffers(1, &texture->name);
        glBindRenderbuffer(target, texture->name);
        glRenderbufferStorageMultisample(target, (GLsizei)desc->samples, format, width, height);
        return;
    }
    glGenTextures(1, &texture->name);
    glBindTexture(target, texture->name);
    if (dio_gles_is_layered(texture)) {
        glTexStorage3D(target, mips, format, width, height, (GLsizei)desc->layers);
    } else {
        glTexStorage2D(target, mips, format, width, height);
    }
    // These hold where there is no sampler. With the defaults, a format that cannot be filtered would read as black.
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
}

dio_status dio_gles_create_texture(gpu_driver *driver, const gpu_texture_desc *desc, void **out) {
    DIO_TRY(dio_gles_check_context(driver));
    *out = dio_allocate(1, sizeof(gles_texture));
    if (!*out) return DIO_OUT_OF_MEMORY;
    dio_gles_allocate_texture(*out, desc);
    return check_storage(driver, GPU_TEXTURE, *out);
}

void dio_gles_attach(GLenum framebuffer, GLenum point, const gles_texture *texture, uint32_t mip, uint32_t layer) {
    if (!texture || texture->target == GL_RENDERBUFFER) {
        glFramebufferRenderbuffer(framebuffer, point, GL_RENDERBUFFER, texture ? texture->name : 0);
    } else if (dio_gles_is_layered(texture)) {
        glFramebufferTextureLayer(framebuffer, point, texture->name, (GLint)mip, (GLint)layer);
    } else {
        GLenum face = texture->target == GL_TEXTURE_2D ? GL_TEXTURE_2D : GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer;
        glFramebufferTexture2D(framebuffer, point, face, texture->name, (GLint)mip);
    }
}

dio_status dio_gles_create_view(gpu_driver *driver, void *texture, const gpu_view_desc *desc, void **out) {
    (void)driver;
    return keep(&(gles_view){texture, desc->range}, sizeof(gles_view), NULL, 0, out);
}

// The object is the sampler's name.
dio_status dio_gles_create_sampler(gpu_driver *self, const dio_sampler_options *options, void **out) {
    static const GLint wraps[] = {GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT};
    static const GLint min_filters[2][2] = {{GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_LINEAR},
                                            {GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_LINEAR}};
    const gles_driver *driver = self;
    DIO_TRY(dio_gles_check_context(driver));
    GLuint sampler = 0;
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, options->mag_filter ? GL_LINEAR : GL_NEAREST);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, min_filters[options->min_filter][options->mip_filter]);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wraps[options->wrap_u]);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wraps[options->wrap_v]);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_R, wraps[options->wrap_w]);
    glSamplerParameterf(sampler, GL_TEXTURE_MIN_LOD, options->min_lod);
    glSamplerParameterf(sampler, GL_TEXTURE_MAX_LOD, options->max_lod);
    if (options->compare) {
        glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_FUNC, (GLint)dio_gles_compare(options->compare));
    }
    if (driver->has_anisotropy) glSamplerParameterf(sampler, TEXTURE_MAX_ANISOTROPY, (float)options->anisotropy);
    *out = (void *)(uintptr_t)sampler;
    return DIO_OK;
}

// ---- Copies of descriptions ----

dio_status dio_gles_create_group_layout(gpu_driver *driver, const gpu_binding_desc *bindings, size_t count,
                                        void **out) {
    (void)driver;
    return keep(&(gles_layout){count}, sizeof(gles_layout), bindings, count * sizeof *bindings, out);
}

dio_status dio_gles_create_group(gpu_driver *driver, void *layout, const gpu_group_entry *entries, size_t count,
                                 void **out) {
    (void)driver, (void)layout;
    return keep(&(gles_group){count}, sizeof(gles_group), entries, count * sizeof *entries, out);
}

dio_status dio_gles_create_bundle(gpu_driver *driver, const gpu_signature *signature, const gpu_command_list *list,
                                  void **out) {
    (void)driver, (void)signature;
    DIO_TRY(keep(list, sizeof *list, list->commands, list->size, out));
    gpu_command_list *copy = *out;
    copy->commands = (const char *)(copy + 1);
    return DIO_OK;
}

// ---- Releasing ----

static void delete_names(gpu_object_kind kind, void *object) {
    const gles_texture *texture = object;
    const gles_readback *readback = object;
    switch (kind) {
    case GPU_BUFFER: glDeleteBuffers(1, &((gles_buffer *)object)->name); break;
    case GPU_TEXTURE:
        (texture->target == GL_RENDERBUFFER ? glDeleteRenderbuffers : glDeleteTextures)(1, &texture->name);
        break;
    case GPU_SAMPLER: glDeleteSamplers(1, &(GLuint){(GLuint)(uintptr_t)object}); break;
    case GPU_RENDER_PIPELINE: glDeleteProgram(((gles_pipeline *)object)->program); break;
    case GPU_SWAPCHAIN: glDeleteTextures(1, &((gles_swapchain *)object)->picture.name); break;
    case GPU_READBACK:
        glDeleteSync(readback->fence);
        glDeleteBuffers(1, &readback->buffer.name);
        break;
    default: break;
    }
}

void dio_gles_release(gpu_driver *self, gpu_object_kind kind, void *object) {
    gles_driver *driver = self;
    // No one will see what is written to it now.
    if (object == (driver->upload.buffer ? driver->upload.buffer : driver->upload.texels.to.texture))
        driver->upload.bytes.count = 0;
    if (dio_js_context_life() == driver->life) delete_names(kind, object);
    if (kind != GPU_SAMPLER) dio_free(object);
}
