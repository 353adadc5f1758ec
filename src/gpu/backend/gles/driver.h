// The back end on WebGL2.
//
// naga turns clip space upside down, so that textures and framebuffers hold their top row first, as WebGPU's do. Only
// the winding of triangles and the final copy to the canvas have to make up for that.
#pragma once

#include "gpu/backend/browser/browser.h"

#include <GLES3/gl3.h>

// ---- glue.js ----

// Makes the program's one context current. It serves every device in turn.
bool dio_js_open_context(bool low_power);
// 0 while the context is lost, and a new number each time that it comes back.
uint32_t dio_js_context_life(void);
bool dio_js_enable_extension(const char *name);
void dio_js_provoke_with_first_vertex(void);
// naga/translator.rs describes requests. The answer is dio_js_message.
bool dio_js_translate(const char *request, size_t size);
// WebGL2 has this in place of mapping.
void glGetBufferSubData(GLenum target, GLintptr offset, GLsizeiptr size, void *data);

// ---- Objects ----

enum { GLES_MAX_TEXTURES = 16, GLES_MAX_UNITS = 2 * GLES_MAX_TEXTURES, GLES_MAX_BLOCKS = 2 * GPU_MAX_UNIFORMS };

typedef struct gles_driver {
    uint32_t life; // of the context that it was set up in; 0 until then
    bool default_limits;
    bool renders_half, renders_float, filters_float, has_anisotropy;
    bool has_bc, has_etc2, has_astc;
    GLuint draw_framebuffer, read_framebuffer, vertex_array, present_program;
    browser_upload upload;
    DIO_ARRAY(char) scratch;
} gles_driver;

typedef struct gles_buffer {
    GLuint name;
    bool holds_indices; // WebGL keeps these apart from all others
} gles_buffer;

typedef struct gles_texture {
    GLuint name;
    GLenum target; // GL_RENDERBUFFER if it is multisampled
    gpu_texture_desc desc;
    uint32_t first_mip, mips; // what shaders see at present
} gles_texture;

// Whether it takes the 3D form of each function.
static inline bool dio_gles_is_layered(const gles_texture *texture) {
    return texture->target == GL_TEXTURE_2D_ARRAY || texture->target == GL_TEXTURE_3D;
}

typedef struct gles_view {
    gles_texture *texture;
    gpu_range range;
} gles_view;

typedef struct gles_layout {
    size_t count;
    gpu_binding_desc bindings[];
} gles_layout;

typedef struct gles_group {
    size_t count;
    gpu_group_entry entries[];
} gles_group;

// A WGSL binding; the group is -1 for none.
typedef struct gles_slot {
    int32_t group, binding;
} gles_slot;

typedef struct gles_unit {
    gles_slot texture, sampler;
} gles_unit;

typedef struct gles_pipeline {
    GLuint program;
    GLint first_instance; // the location of naga's uniform for it
    uint32_t block_count, unit_count;
    gles_slot blocks[GLES_MAX_BLOCKS];
    gles_unit units[GLES_MAX_UNITS];
    gpu_vertex_desc inputs;
    gpu_fixed_state state;
    dio_topology topology;
    dio_color_state color; // of every colour that is written
    uint32_t written;      // a bit for each of those
} gles_pipeline;

typedef struct gles_swapchain {
    gles_texture picture;
    bool is_transparent;
} gles_swapchain;

typedef struct gles_readback {
    gles_buffer buffer;
    GLsync fence;      // NULL once the bytes have arrived
    dio_format format; // NONE for a buffer
    uint32_t width, row_pitch;
    size_t rows, size;
    char bytes[];
} gles_readback;

// ---- Formats (formats.c) ----

typedef struct gles_format {
    GLenum internal, layout, type;
} gles_format;

const gles_format *dio_gles_format(dio_format format);
// The four channels in which glReadPixels gives it, and their size.
gles_format dio_gles_read_format(dio_format format, size_t *out_size);
// From that form to the format's own.
void dio_gles_narrow(dio_format format, const char *wide, size_t count, char *out);
// BGRA is kept as RGBA.
void dio_gles_swap_red_and_blue(char *texels, size_t count);
uint32_t dio_gles_format_features(gpu_driver *driver, dio_format format, uint32_t promised);

static inline GLenum dio_gles_compare(dio_compare compare) {
    return GL_NEVER + (GLenum)(compare - DIO_COMPARE_NEVER); // both are in this order
}

// ---- Making them (driver.c, objects.c, pipelines.c) ----

dio_status dio_gles_check_context(const gles_driver *driver);
// Binds it where it can be written, read and copied, and gives that target.
GLenum dio_gles_bind_buffer(const gles_buffer *buffer);
void dio_gles_allocate_texture(gles_texture *texture, const gpu_texture_desc *desc);
// NULL detaches.
void dio_gles_attach(GLenum framebuffer, GLenum point, const gles_texture *texture, uint32_t mip, uint32_t layer);
dio_status dio_gles_create_buffer(gpu_driver *driver, uint32_t usage, size_t size, void **out);
dio_status dio_gles_create_texture(gpu_driver *driver, const gpu_texture_desc *desc, void **out);
dio_status dio_gles_create_view(gpu_driver *driver, void *texture, const gpu_view_desc *desc, void **out);
dio_status dio_gles_create_sampler(gpu_driver *driver, const dio_sampler_options *options, void **out);
dio_status dio_gles_create_group_layout(gpu_driver *driver, const gpu_binding_desc *bindings, size_t count, void **out);
dio_status dio_gles_create_group(gpu_driver *driver, void *layout, const gpu_group_entry *entries, size_t count,
                                 void **out);
dio_status dio_gles_create_bundle(gpu_driver *driver, const gpu_signature *signature, const gpu_command_list *list,
                                  void **out);
void dio_gles_release(gpu_driver *driver, gpu_object_kind kind, void *object);

dio_status dio_gles_create_module(gpu_driver *driver, const dio_wgsl_linked *source, void **out);
dio_status dio_gles_create_pipeline(gpu_driver *driver, const gpu_pipeline_desc *desc, void **out);
dio_status dio_gles_link(const char *vertex, const char *fragment, const char *label, GLuint *out);

// ---- Moving bytes (transfers.c) ----

dio_status dio_gles_send_upload(gles_driver *driver);
void dio_gles_write_buffer(const gles_buffer *buffer, size_t offset, const void *bytes, size_t size);
dio_status dio_gles_clear_buffer(gles_driver *driver, const gpu_buffer_copy *range);
dio_status dio_gles_write_texture(gles_driver *driver, const gpu_texture_write *write, const char *data);
dio_status dio_gles_copy_texture(gles_driver *driver, const gpu_texture_copy *copy);
dio_status dio_gles_upload_buffer(gpu_driver *driver, void *buffer, size_t offset, size_t size, void **out_bytes);
dio_status dio_gles_upload_texture(gpu_driver *driver, const gpu_texels *to, uint32_t row_pitch, void **out_bytes);
dio_status dio_gles_copy_buffer(gpu_driver *driver, const gpu_buffer_copy *copy);
dio_status dio_gles_read_buffer(gpu_driver *driver, void *buffer, size_t offset, size_t size, void **out);
dio_status dio_gles_read_texture(gpu_driver *driver, const gpu_texels *from, uint32_t row_pitch, void **out);
dio_status dio_gles_readback_bytes(gpu_driver *driver, void *readback, const void **out_bytes);

// ---- Commands (replay.c, draws.c, canvas.c) ----

// What a pass has been told, and how much of that OpenGL has been.
typedef struct gles_draws {
    const gpu_pass *pass;
    const gles_pipeline *pipeline;
    const gpu_group_binding *groups[GPU_MAX_GROUPS];
    const gpu_buffer_binding *streams[GPU_MAX_STREAMS], *indices;
    uint32_t stencil_reference, first_instance;
    uint32_t changed_groups, enabled_inputs, written; // bits
    bool streams_changed;
} gles_draws;

// Opens every mask, and turns every test but the scissor's off.
void dio_gles_reset_state(void);
void dio_gles_select_colors(uint32_t bits, uint32_t count);
// Any command that may be inside a pass.
dio_status dio_gles_draw_command(gles_draws *draws, const gpu_command *command);
void dio_gles_end_draws(gles_draws *draws);

dio_status dio_gles_submit(gpu_driver *driver, const gpu_command_list *list);

dio_status dio_gles_create_swapchain(gpu_driver *driver, const dio_swapchain_options *options, dio_format *out_format,
                                     void **out);
gles_texture *dio_gles_swapchain_picture(gles_swapchain *swapchain, uint32_t width, uint32_t height);
void dio_gles_present(const gles_driver *driver, const gles_swapchain *swapchain);
