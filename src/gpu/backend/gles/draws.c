// The commands inside a pass. Bindings reach OpenGL at each draw, since only the pipeline knows where they go.
#include "gpu/backend/gles/driver.h"

static void set_enabled(GLenum capability, bool is_enabled) {
    (is_enabled ? glEnable : glDisable)(capability);
}

// ---- Fixed state ----

void dio_gles_reset_state(void) {
    static const GLenum tests[] = {GL_BLEND, GL_CULL_FACE, GL_DEPTH_TEST, GL_STENCIL_TEST, GL_SAMPLE_ALPHA_TO_COVERAGE};
    for (size_t i = 0; i < DIO_COUNT_OF(tests); i++) glDisable(tests[i]);
    glColorMask(true, true, true, true);
    glDepthMask(true);
    glStencilMask(255);
}

void dio_gles_select_colors(uint32_t bits, uint32_t count) {
    GLenum buffers[DIO_MAX_COLORS] = {GL_NONE};
    for (uint32_t i = 0; i < count; i++) buffers[i] = bits >> i & 1 ? GL_COLOR_ATTACHMENT0 + i : GL_NONE;
    glDrawBuffers((GLsizei)DIO_MAX(count, 1), buffers);
}

static void apply_color(const dio_color_state *state) {
    static const GLenum operations[] = {GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX};
    static const GLenum factors[] = {GL_ZERO,
                                     GL_ONE,
                                     GL_SRC_COLOR,
                                     GL_ONE_MINUS_SRC_COLOR,
                                     GL_SRC_ALPHA,
                                     GL_ONE_MINUS_SRC_ALPHA,
                                     GL_DST_COLOR,
                                     GL_ONE_MINUS_DST_COLOR,
                                     GL_DST_ALPHA,
                                     GL_ONE_MINUS_DST_ALPHA,
                                     GL_SRC_ALPHA_SATURATE,
                                     GL_CONSTANT_COLOR,
                                     GL_ONE_MINUS_CONSTANT_COLOR};
    uint32_t mask = state->write_mask;
    glColorMask(mask & 1, mask >> 1 & 1, mask >> 2 & 1, mask >> 3 & 1);
    set_enabled(GL_BLEND, state->blend);
    if (!state->blend) return;
    const dio_blend_equation *color = &state->color_equation, *alpha = &state->alpha_equation;
    glBlendEquationSeparate(operations[color->operation], operations[alpha->operation]);
    glBlendFuncSeparate(factors[color->src], factors[color->dst], factors[alpha->src], factors[alpha->dst]);
}

static void apply_stencil(const gles_draws *draws) {
    static const GLenum operations[] = {GL_KEEP, GL_ZERO, GL_REPLACE,   GL_INVERT,
                                        GL_INCR, GL_DECR, GL_INCR_WRAP, GL_DECR_WRAP};
    const gpu_fixed_state *state = &draws->pipeline->state;
    set_enabled(GL_STENCIL_TEST, draws->pass->has_stencil);
    if (!draws->pass->has_stencil) return;
    glStencilMask(state->stencil_write_mask);
    for (GLenum side = GL_FRONT; side <= GL_BACK; side++) {
        const dio_stencil_face *face = side == GL_FRONT ? &state->stencil_front : &state->stencil_back;
        glStencilFuncSeparate(side, dio_gles_compare(face->compare), (GLint)(draws->stencil_reference & 255),
                              state->stencil_read_mask);
        glStencilOpSeparate(side, operations[face->fail], operations[face->depth_fail], operations[face->pass]);
    }
}

static void set_pipeline(gles_draws *draws, const gles_pipeline *pipeline) {
    const gpu_fixed_state *state = &pipeline->state;
    draws->pipeline = pipeline;
    draws->changed_groups = UINT32_MAX;
    draws->streams_changed = true;
    glUseProgram(pipeline->program);
    if (draws->written != pipeline->written) dio_gles_select_colors(pipeline->written, draws->pass->color_count);
    draws->written = pipeline->written;
    apply_color(&pipeline->color);
    glFrontFace(state->front_face == DIO_FRONT_CCW ? GL_CW : GL_CCW); // the picture is upside down
    set_enabled(GL_CULL_FACE, state->cull);
    glCullFace(state->cull == DIO_CULL_FRONT ? GL_FRONT : GL_BACK);
    set_enabled(GL_DEPTH_TEST, draws->pass->depth);
    glDepthFunc(dio_gles_compare(state->depth_compare));
    glDepthMask(state->depth_write != 0);
    set_enabled(GL_POLYGON_OFFSET_FILL, state->depth_bias || state->depth_bias_slope != 0);
    glPolygonOffset(state->depth_bias_slope, (float)state->depth_bias);
    set_enabled(GL_SAMPLE_ALPHA_TO_COVERAGE, state->alpha_to_coverage);
    apply_stencil(draws);
}

// ---- Bindings ----

static bool has_changed(const gles_draws *draws, gles_slot slot) {
    return slot.group >= 0 && draws->changed_groups >> slot.group & 1;
}

// Also gives a uniform's offset. The pipeline's layouts are those of the groups, so the entry is there.
static const gpu_group_entry *find_entry(const gles_draws *draws, gles_slot slot, uint32_t *out_offset) {
    const gpu_group_binding *bound = draws->groups[slot.group];
    const gpu_group_entry *entry = ((const gles_group *)bound->group)->entries;
    const uint32_t *offset = bound->offsets;
    for (; entry->binding != (uint32_t)slot.binding; entry++) offset += entry->kind == GPU_BUFFER;
    if (out_offset) *out_offset = *offset;
    return entry;
}

static dio_status bind_unit(const gles_draws *draws, GLuint index, const gles_unit *unit) {
    const gles_view *view = find_entry(draws, unit->texture, NULL)->object, *depth = draws->pass->depth;
    gles_texture *texture = view->texture;
    if (depth && depth->texture == texture) {
        return dio_fail(DIO_UNSUPPORTED, "frame", "WebGL2 cannot read a texture that is the pass's depth");
    }
    glActiveTexture(GL_TEXTURE0 + index);
    glBindTexture(texture->target, texture->name);
    if (texture->first_mip != view->range.first_mip || texture->mips != view->range.mips) {
        texture->first_mip = view->range.first_mip;
        texture->mips = view->range.mips;
        glTexParameteri(texture->target, GL_TEXTURE_BASE_LEVEL, (GLint)texture->first_mip);
        glTexParameteri(texture->target, GL_TEXTURE_MAX_LEVEL, (GLint)(texture->first_mip + texture->mips - 1));
    }
    glBindSampler(index,
                  unit->sampler.group < 0 ? 0 : (GLuint)(uintptr_t)find_entry(draws, unit->sampler, NULL)->object);
    return DIO_OK;
}

static dio_status apply_groups(gles_draws *draws) {
    const gles_pipeline *pipeline = draws->pipeline;
    for (GLuint i = 0; i < pipeline->block_count; i++) {
        if (!has_changed(draws, pipeline->blocks[i])) continue;
        uint32_t offset = 0;
        const gpu_group_entry *entry = find_entry(draws, pipeline->blocks[i], &offset);
        glBindBufferRange(GL_UNIFORM_BUFFER, i, ((const gles_buffer *)entry->object)->name, (GLintptr)offset,
                          (GLsizeiptr)dio_round_up((size_t)entry->size, 16));
    }
    for (GLuint i = 0; i < pipeline->unit_count; i++) {
        const gles_unit *unit = &pipeline->units[i];
        if (has_changed(draws, unit->texture) || has_changed(draws, unit->sampler)) DIO_TRY(bind_unit(draws, i, unit));
    }
    draws->changed_groups = 0;
    return DIO_OK;
}

// ---- Vertices ----

typedef struct component {
    GLenum type;
    bool is_integer, is_normalised;
} component;

static void point_at(const gpu_input_desc *input, GLsizei stride, size_t offset) {
    static const component wide[] = {{GL_FLOAT, false, false}, {GL_INT, true, false}, {GL_UNSIGNED_INT, true, false}};
    static const component narrow[] = {
        {GL_HALF_FLOAT, false, false},    {GL_UNSIGNED_SHORT, false, true}, {GL_SHORT, false, true},
        {GL_UNSIGNED_SHORT, true, false}, {GL_SHORT, true, false},          {GL_UNSIGNED_BYTE, false, true},
        {GL_BYTE, false, true},           {GL_UNSIGNED_BYTE, true, false},  {GL_BYTE, true, false}};
    // 32-bit formats come in runs of one to four components, and the others in pairs of two and four.
    int format = (int)input->format, past = format - DIO_VERTEX_FLOAT16X2;
    GLint components = past < 0 ? format % 4 + 1 : past % 2 * 2 + 2;
    const component *kind = past < 0 ? &wide[format / 4] : &narrow[past / 2];
    if (kind->is_integer) {
        glVertexAttribIPointer(input->location, components, kind->type, stride, (const void *)offset);
    } else {
        glVertexAttribPointer(input->location, components, kind->type, kind->is_normalised, stride,
                              (const void *)offset);
    }
}

static void enable_inputs(gles_draws *draws, uint32_t bits) {
    for (uint32_t changed = bits ^ draws->enabled_inputs; changed; changed &= changed - 1) {
        GLuint location = dio_lowest_bit(changed);
        (bits >> location & 1 ? glEnableVertexAttribArray : glDisableVertexAttribArray)(location);
    }
    draws->enabled_inputs = bits;
}

// There is no base instance, so instance streams start further in.
static void apply_streams(gles_draws *draws) {
    const gpu_vertex_desc *desc = &draws->pipeline->inputs;
    uint32_t enabled = 0;
    for (uint32_t i = 0; i < desc->input_count; i++) {
        const gpu_input_desc *input = &desc->inputs[i];
        const gpu_buffer_binding *stream = draws->streams[input->stream];
        uint32_t stride = desc->strides[input->stream], per_instance = desc->per_instance >> input->stream & 1;
        glBindBuffer(GL_ARRAY_BUFFER, ((const gles_buffer *)stream->buffer)->name);
        point_at(input, (GLsizei)stride,
                 (size_t)stream->offset + input->offset + per_instance * draws->first_instance * stride);
        glVertexAttribDivisor(input->location, per_instance);
        enabled |= 1U << input->location;
    }
    enable_inputs(draws, enabled);
    if (draws->pipeline->first_instance >= 0) glUniform1ui(draws->pipeline->first_instance, draws->first_instance);
    draws->streams_changed = false;
}

static dio_status draw(gles_draws *draws, const gpu_counts *counts, bool is_indexed) {
    static const GLenum modes[] = {[DIO_TRIANGLE_LIST] = GL_TRIANGLES,
                                   [DIO_TRIANGLE_STRIP] = GL_TRIANGLE_STRIP,
                                   [DIO_LINE_LIST] = GL_LINES,
                                   [DIO_LINE_STRIP] = GL_LINE_STRIP,
                                   [DIO_POINT_LIST] = GL_POINTS};
    DIO_TRY(apply_groups(draws));
    draws->streams_changed |= draws->first_instance != counts->first_instance;
    draws->first_instance = counts->first_instance;
    if (draws->streams_changed) apply_streams(draws);
    GLenum mode = modes[draws->pipeline->topology];
    if (!is_indexed) {
        glDrawArraysInstanced(mode, (GLint)counts->first, (GLsizei)counts->count, (GLsizei)counts->instances);
        return DIO_OK;
    }
    bool is_short = draws->indices->slot == DIO_INDEX_UINT16;
    size_t offset = (size_t)draws->indices->offset + counts->first * (is_short ? 2 : 4);
    glDrawElementsInstanced(mode, (GLsizei)counts->count, is_short ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                            (const void *)offset, (GLsizei)counts->instances);
    return DIO_OK;
}

// ---- Commands ----

static void set_viewport(const float box[6]) {
    glViewport((GLint)box[0], (GLint)box[1], (GLsizei)box[2], (GLsizei)box[3]);
    glDepthRangef(box[4], box[5]);
}

dio_status dio_gles_draw_command(gles_draws *draws, const gpu_command *command) {
    const uint32_t *numbers = command->numbers;
    switch (command->kind) {
    case GPU_SET_VIEWPORT: set_viewport(command->viewport); break;
    case GPU_SET_SCISSOR:
        glScissor((GLint)numbers[0], (GLint)numbers[1], (GLsizei)numbers[2], (GLsizei)numbers[3]);
        break;
    case GPU_SET_BLEND_CONSTANT:
        glBlendColor(command->color.r, command->color.g, command->color.b, command->color.a);
        break;
    case GPU_SET_STENCIL_REFERENCE:
        draws->stencil_reference = numbers[0];
        if (draws->pipeline) apply_stencil(draws);
        break;
    case GPU_SET_PIPELINE: set_pipeline(draws, command->object); break;
    case GPU_SET_GROUP:
        draws->groups[command->group.index] = &command->group;
        draws->changed_groups |= 1U << command->group.index;
        break;
    case GPU_SET_STREAM:
        draws->streams[command->buffer.slot] = &command->buffer;
        draws->streams_changed = true;
        break;
    case GPU_SET_INDICES:
        draws->indices = &command->buffer;
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, ((const gles_buffer *)command->buffer.buffer)->name);
        break;
    case GPU_DRAW:
    case GPU_DRAW_INDEXED: return draw(draws, &command->counts, command->kind == GPU_DRAW_INDEXED);
    default: break;
    }
    return DIO_OK;
}

void dio_gles_end_draws(gles_draws *draws) {
    enable_inputs(draws, 0);
    *draws = (gles_draws){0};
}
