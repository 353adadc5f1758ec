// Runs a command list: passes, and the copies between them.
#include "gpu/backend/gles/driver.h"
#include "gpu/format.h"

typedef struct replay {
    gles_driver *driver;
    gles_draws draws;
    gles_view canvas; // the swapchain's picture, if the pass has one
    const gles_swapchain *shown;
} replay;

static void attach_view(GLenum framebuffer, GLenum point, const gles_view *view) {
    dio_gles_attach(framebuffer, point, view->texture, view->range.first_mip, view->range.first_layer);
}

static const gles_view *drawn_view(const replay *run, uint32_t index) {
    const gles_view *view = run->draws.pass->colors[index].view;
    return view ? view : &run->canvas;
}

// NULL if the colour has one sample.
static const gles_view *resolved_view(const replay *run, uint32_t index) {
    const gpu_pass *pass = run->draws.pass;
    return pass->swapchain && pass->colors[index].view ? &run->canvas : pass->colors[index].resolve;
}

static void clear_color(GLint index, dio_format format, dio_rgba color) {
    switch (dio_format_of(format)->type) {
    case GPU_UINT:
        glClearBufferuiv(GL_COLOR, index,
                         (GLuint[]){(GLuint)color.r, (GLuint)color.g, (GLuint)color.b, (GLuint)color.a});
        break;
    case GPU_SINT:
        glClearBufferiv(GL_COLOR, index, (GLint[]){(GLint)color.r, (GLint)color.g, (GLint)color.b, (GLint)color.a});
        break;
    default: glClearBufferfv(GL_COLOR, index, (GLfloat[]){color.r, color.g, color.b, color.a});
    }
}

static void clear(const replay *run, const gpu_pass *pass) {
    for (uint32_t i = 0; i < pass->color_count && !pass->keeps_color; i++) {
        clear_color((GLint)i, drawn_view(run, i)->texture->desc.format, pass->colors[i].clear);
    }
    if (!pass->depth || pass->keeps_depth || pass->depth_read_only) return;
    if (pass->has_stencil) {
        glClearBufferfi(GL_DEPTH_STENCIL, 0, pass->clear_depth, (GLint)pass->clear_stencil);
    } else {
        glClearBufferfv(GL_DEPTH, 0, &pass->clear_depth);
    }
}

static GLenum depth_point(const gpu_pass *pass) {
    return pass->has_stencil ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
}

static void begin_pass(replay *run, const gpu_pass *pass) {
    run->draws = (gles_draws){.pass = pass, .written = (1U << pass->color_count) - 1};
    if (pass->swapchain) {
        run->canvas.texture = dio_gles_swapchain_picture(pass->swapchain, pass->width, pass->height);
        if (!pass->is_hidden) run->shown = pass->swapchain;
    }
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, run->driver->draw_framebuffer);
    for (uint32_t i = 0; i < pass->color_count; i++)
        attach_view(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + i, drawn_view(run, i));
    if (pass->depth) attach_view(GL_DRAW_FRAMEBUFFER, depth_point(pass), pass->depth);
    dio_gles_select_colors(run->draws.written, pass->color_count);
    dio_gles_reset_state();
    glViewport(0, 0, (GLsizei)pass->width, (GLsizei)pass->height);
    glDepthRangef(0, 1);
    glBlendColor(0, 0, 0, 0);
    clear(run, pass);
    glScissor(0, 0, (GLsizei)pass->width, (GLsizei)pass->height);
    glEnable(GL_SCISSOR_TEST);
}

static void resolve(const replay *run, const gles_view *from, const gles_view *to) {
    GLint width = (GLint)run->draws.pass->width, height = (GLint)run->draws.pass->height;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, run->driver->read_framebuffer);
    attach_view(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, from);
    attach_view(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, to);
    dio_gles_select_colors(1, 1);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    dio_gles_attach(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, NULL, 0, 0);
    dio_gles_attach(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, NULL, 0, 0);
}

// Both framebuffers are left empty, so that they keep no deleted texture alive.
static void end_pass(replay *run) {
    const gpu_pass *pass = run->draws.pass;
    glDisable(GL_SCISSOR_TEST);
    for (uint32_t i = 0; i < pass->color_count; i++)
        dio_gles_attach(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + i, NULL, 0, 0);
    if (pass->depth) dio_gles_attach(GL_DRAW_FRAMEBUFFER, depth_point(pass), NULL, 0, 0);
    for (uint32_t i = 0; i < pass->color_count; i++) {
        if (resolved_view(run, i)) resolve(run, drawn_view(run, i), resolved_view(run, i));
    }
    dio_gles_end_draws(&run->draws);
}

static dio_status run_bundle(replay *run, const gpu_command_list *bundle) {
    for (const gpu_command *command = NULL; (command = dio_next_command(bundle, command));) {
        DIO_TRY(dio_gles_draw_command(&run->draws, command));
    }
    return DIO_OK;
}

static dio_status run_command(replay *run, const gpu_command *command, const char *data) {
    const gpu_buffer_copy *copy = &command->buffer_copy;
    switch (command->kind) {
    case GPU_BEGIN_PASS: begin_pass(run, &command->pass); return DIO_OK;
    case GPU_END_PASS: end_pass(run); return DIO_OK;
    case GPU_LABEL: return DIO_OK; // WebGL2 has no debug groups
    case GPU_RUN_BUNDLE: return run_bundle(run, command->object);
    case GPU_WRITE_BUFFER:
        dio_gles_write_buffer(copy->to, (size_t)copy->to_offset, data + copy->from_offset, (size_t)copy->size);
        return DIO_OK;
    case GPU_COPY_BUFFER: return dio_gles_copy_buffer(run->driver, copy);
    case GPU_CLEAR_BUFFER: return dio_gles_clear_buffer(run->driver, copy);
    case GPU_WRITE_TEXTURE: return dio_gles_write_texture(run->driver, &command->texture_write, data);
    case GPU_COPY_TEXTURE: return dio_gles_copy_texture(run->driver, &command->texture_copy);
    default: return dio_gles_draw_command(&run->draws, command);
    }
}

dio_status dio_gles_submit(gpu_driver *self, const gpu_command_list *list) {
    replay run = {.driver = self};
    dio_status status = dio_gles_send_upload(run.driver);
    if (status) return status;
    glBindVertexArray(run.driver->vertex_array);
    for (const gpu_command *command = NULL; !status && (command = dio_next_command(list, command));) {
        status = run_command(&run, command, list->data);
    }
    if (run.draws.pass) end_pass(&run);
    if (run.shown && !status) dio_gles_present(run.driver, run.shown);
    return status;
}
