// Writes, copies and readbacks.
#include "gpu/backend/gles/driver.h"
#include "gpu/format.h"

#include <string.h>

// ---- Buffers ----

void dio_gles_write_buffer(const gles_buffer *buffer, size_t offset, const void *bytes, size_t size) {
    glBufferSubData(dio_gles_bind_buffer(buffer), (GLintptr)offset, (GLsizeiptr)size, bytes);
}

dio_status dio_gles_clear_buffer(gles_driver *driver, const gpu_buffer_copy *range) {
    size_t size = (size_t)range->size;
    DIO_TRY(dio_array_reserve(&driver->scratch, size));
    memset(driver->scratch.items, 0, size);
    dio_gles_write_buffer(range->to, (size_t)range->to_offset, driver->scratch.items, size);
    return DIO_OK;
}

dio_status dio_gles_copy_buffer(gpu_driver *self, const gpu_buffer_copy *copy) {
    gles_driver *driver = self;
    DIO_TRY(dio_gles_send_upload(driver));
    const gles_buffer *from = copy->from, *to = copy->to;
    glBindBuffer(GL_COPY_READ_BUFFER, from->name);
    if (from->holds_indices == to->holds_indices) {
        glCopyBufferSubData(GL_COPY_READ_BUFFER, dio_gles_bind_buffer(to), (GLintptr)copy->from_offset,
                            (GLintptr)copy->to_offset, (GLsizeiptr)copy->size);
        return DIO_OK;
    }
    DIO_TRY(dio_array_reserve(&driver->scratch, (size_t)copy->size));
    glGetBufferSubData(GL_COPY_READ_BUFFER, (GLintptr)copy->from_offset, (GLsizeiptr)copy->size, driver->scratch.items);
    dio_gles_write_buffer(to, (size_t)copy->to_offset, driver->scratch.items, (size_t)copy->size);
    return DIO_OK;
}

// ---- Textures ----

static GLenum face_of(const gles_texture *texture, uint32_t layer) {
    return texture->target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer : texture->target;
}

// `bytes` is an address, or an offset into the bound unpack buffer.
static void write_layers(const gpu_texels *to, uint32_t row_pitch, uintptr_t bytes) {
    const gles_texture *texture = to->texture;
    const gles_format *format = dio_gles_format(texture->desc.format);
    const dio_region *box = &to->region;
    GLint mip = (GLint)box->mip, x = (GLint)box->x, y = (GLint)box->y, width = (GLint)box->width,
          height = (GLint)box->height;
    glBindTexture(texture->target, texture->name);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, (GLint)(row_pitch / dio_format_size(texture->desc.format)));
    for (uint32_t layer = box->layer; layer < box->layer + box->layers; layer++, bytes += row_pitch * box->height) {
        if (dio_gles_is_layered(texture)) {
            glTexSubImage3D(texture->target, mip, x, y, (GLint)layer, width, height, 1, format->layout, format->type,
                            (const void *)bytes);
        } else {
            glTexSubImage2D(face_of(texture, layer), mip, x, y, width, height, format->layout, format->type,
                            (const void *)bytes);
        }
    }
}

// OpenGL ES wants compressed rows tightly packed, and a box that ends at the mip's edge.
static dio_status write_blocks(gles_driver *driver, const gpu_texture_write *write, const char *bytes) {
    const gles_texture *texture = write->to.texture;
    const dio_region *box = &write->to.region;
    const gpu_format *layout = dio_format_of(texture->desc.format);
    size_t row_size = (size_t)box->width / layout->block_side * layout->size, size = row_size * write->to.rows;
    DIO_TRY(dio_array_reserve(&driver->scratch, size));
    char *packed = driver->scratch.items;
    GLenum format = dio_gles_format(texture->desc.format)->internal;
    GLint mip = (GLint)box->mip, x = (GLint)box->x, y = (GLint)box->y;
    GLint width = (GLint)DIO_MIN(box->width, DIO_MAX(texture->desc.width >> mip, 1) - box->x);
    GLint height = (GLint)DIO_MIN(box->height, DIO_MAX(texture->desc.height >> mip, 1) - box->y);
    glBindTexture(texture->target, texture->name);
    for (uint32_t layer = box->layer; layer < box->layer + box->layers; layer++) {
        for (size_t at = 0; at < size; at += row_size, bytes += write->row_pitch) memcpy(packed + at, bytes, row_size);
        if (dio_gles_is_layered(texture)) {
            glCompressedTexSubImage3D(texture->target, mip, x, y, (GLint)layer, width, height, 1, format, (GLsizei)size,
                                      packed);
        } else {
            glCompressedTexSubImage2D(face_of(texture, layer), mip, x, y, width, height, format, (GLsizei)size, packed);
        }
    }
    return DIO_OK;
}

dio_status dio_gles_write_texture(gles_driver *driver, const gpu_texture_write *write, const char *data) {
    const gles_texture *texture = write->to.texture;
    const char *bytes = data + write->data_offset;
    if (dio_format_of(texture->desc.format)->compression) return write_blocks(driver, write, bytes);
    if (dio_format_is_bgra(texture->desc.format)) {
        size_t size = dio_texels_size(&write->to, write->row_pitch);
        DIO_TRY(dio_array_reserve(&driver->scratch, size));
        bytes = memcpy(driver->scratch.items, bytes, size);
        dio_gles_swap_red_and_blue(driver->scratch.items, size / 4);
    }
    write_layers(&write->to, write->row_pitch, (uintptr_t)bytes);
    return DIO_OK;
}

// OpenGL ES reads a texture only as a framebuffer's colour.
static dio_status begin_reading(gles_driver *driver, const gpu_texels *from) {
    dio_format format = ((const gles_texture *)from->texture)->desc.format;
    if (!(dio_gles_format_features(driver, format, DIO_CAN_RENDER) & DIO_CAN_RENDER)) {
        return dio_fail(DIO_UNSUPPORTED, "from", "this WebGL2 cannot copy or read %s", dio_format_name(format));
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, driver->read_framebuffer);
    return DIO_OK;
}

static void end_reading(void) {
    dio_gles_attach(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, NULL, 0, 0);
}

// Into a new buffer, tightly packed, in the form of dio_gles_read_format.
static GLuint read_layers(const gpu_texels *from, GLenum usage) {
    const gles_texture *texture = from->texture;
    const dio_region *box = &from->region;
    size_t texel_size = 0;
    gles_format format = dio_gles_read_format(texture->desc.format, &texel_size);
    size_t layer_size = texel_size * box->width * box->height;
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    glBufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)(layer_size * box->layers), NULL, usage);
    for (uint32_t i = 0; i < box->layers; i++) {
        dio_gles_attach(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, box->mip, box->layer + i);
        glReadPixels((GLint)box->x, (GLint)box->y, (GLsizei)box->width, (GLsizei)box->height, format.layout,
                     format.type, (void *)(i * layer_size));
    }
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    return buffer;
}

// Between a format and its sRGB twin, which a direct copy refuses.
static void copy_through_buffer(const gpu_texture_copy *copy) {
    GLuint buffer = read_layers(&copy->from, GL_STREAM_COPY);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    write_layers(&copy->to, 4 * copy->from.region.width, 0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glDeleteBuffers(1, &buffer);
}

static void copy_directly(const gpu_texture_copy *copy) {
    const gles_texture *texture = copy->to.texture;
    const dio_region *from = &copy->from.region, *to = &copy->to.region;
    GLint mip = (GLint)to->mip, x = (GLint)to->x, y = (GLint)to->y, width = (GLint)from->width,
          height = (GLint)from->height;
    glBindTexture(texture->target, texture->name);
    for (uint32_t i = 0; i < from->layers; i++) {
        dio_gles_attach(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, copy->from.texture, from->mip, from->layer + i);
        if (dio_gles_is_layered(texture)) {
            glCopyTexSubImage3D(texture->target, mip, x, y, (GLint)(to->layer + i), (GLint)from->x, (GLint)from->y,
                                width, height);
        } else {
            glCopyTexSubImage2D(face_of(texture, to->layer + i), mip, x, y, (GLint)from->x, (GLint)from->y, width,
                                height);
        }
    }
}

dio_status dio_gles_copy_texture(gles_driver *driver, const gpu_texture_copy *copy) {
    const gles_texture *from = copy->from.texture, *to = copy->to.texture;
    DIO_TRY(begin_reading(driver, &copy->from));
    (from->desc.format == to->desc.format ? copy_directly : copy_through_buffer)(copy);
    end_reading();
    return DIO_OK;
}

// ---- Uploads ----

dio_status dio_gles_send_upload(gles_driver *driver) {
    browser_upload *upload = &driver->upload;
    size_t size = upload->bytes.count;
    upload->bytes.count = 0;
    DIO_TRY(dio_gles_check_context(driver));
    if (size && upload->buffer) dio_gles_write_buffer(upload->buffer, upload->offset, upload->bytes.items, size);
    return size && !upload->buffer ? dio_gles_write_texture(driver, &upload->texels, upload->bytes.items) : DIO_OK;
}

dio_status dio_gles_upload_buffer(gpu_driver *self, void *buffer, size_t offset, size_t size, void **out_bytes) {
    gles_driver *driver = self;
    DIO_TRY(dio_gles_send_upload(driver));
    return dio_stage_buffer(&driver->upload, buffer, offset, size, out_bytes);
}

dio_status dio_gles_upload_texture(gpu_driver *self, const gpu_texels *to, uint32_t row_pitch, void **out_bytes) {
    gles_driver *driver = self;
    DIO_TRY(dio_gles_send_upload(driver));
    return dio_stage_texels(&driver->upload, to, row_pitch, out_bytes);
}

// ---- Readbacks ----

static gles_readback *new_readback(size_t size) {
    gles_readback *readback = dio_allocate(1, sizeof *readback + size);
    if (readback) readback->size = size;
    return readback;
}

static void set_fence(gles_readback *readback) {
    readback->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
}

dio_status dio_gles_read_buffer(gpu_driver *driver, void *buffer, size_t offset, size_t size, void **out) {
    DIO_TRY(dio_gles_send_upload(driver));
    gles_readback *readback = *out = new_readback(size);
    if (!readback) return DIO_OUT_OF_MEMORY;
    const gles_buffer *from = buffer;
    glGenBuffers(1, &readback->buffer.name);
    if (from->holds_indices) glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, readback->buffer.name);
    GLenum to = dio_gles_bind_buffer(&readback->buffer);
    glBufferData(to, (GLsizeiptr)size, NULL, GL_STREAM_READ);
    glBindBuffer(GL_COPY_READ_BUFFER, from->name);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, to, (GLintptr)offset, 0, (GLsizeiptr)size);
    set_fence(readback);
    return DIO_OK;
}

dio_status dio_gles_read_texture(gpu_driver *driver, const gpu_texels *from, uint32_t row_pitch, void **out) {
    DIO_TRY(dio_gles_send_upload(driver));
    DIO_TRY(begin_reading(driver, from));
    gles_readback *readback = *out = new_readback(dio_texels_size(from, row_pitch));
    if (!readback) return DIO_OUT_OF_MEMORY;
    readback->format = ((const gles_texture *)from->texture)->desc.format;
    readback->width = from->region.width;
    readback->rows = from->region.height * from->region.layers;
    readback->row_pitch = row_pitch;
    readback->buffer.name = read_layers(from, GL_STREAM_READ);
    end_reading();
    set_fence(readback);
    return DIO_OK;
}

static dio_status collect(gles_driver *driver, gles_readback *readback) {
    GLenum target = dio_gles_bind_buffer(&readback->buffer);
    if (!readback->format) {
        glGetBufferSubData(target, 0, (GLsizeiptr)readback->size, readback->bytes);
        return DIO_OK;
    }
    size_t texel_size = 0;
    dio_gles_read_format(readback->format, &texel_size);
    size_t row_size = texel_size * readback->width;
    DIO_TRY(dio_array_reserve(&driver->scratch, row_size * readback->rows));
    glGetBufferSubData(target, 0, (GLsizeiptr)(row_size * readback->rows), driver->scratch.items);
    for (size_t row = 0; row < readback->rows; row++) {
        dio_gles_narrow(readback->format, driver->scratch.items + row * row_size, readback->width,
                        readback->bytes + row * readback->row_pitch);
    }
    return DIO_OK;
}

dio_status dio_gles_readback_bytes(gpu_driver *driver, void *object, const void **out_bytes) {
    gles_readback *readback = object;
    GLint state = GL_UNSIGNALED;
    if (readback->fence) glGetSynciv(readback->fence, GL_SYNC_STATUS, 1, NULL, &state);
    if (state == GL_SIGNALED) {
        DIO_TRY(collect(driver, readback));
        glDeleteSync(readback->fence);
        readback->fence = NULL;
    }
    *out_bytes = readback->fence ? NULL : readback->bytes;
    return DIO_OK;
}
