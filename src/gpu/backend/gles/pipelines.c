// From WGSL to programs. A module is its WGSL, which is translated for each stage of each pipeline.
#include "gpu/backend/gles/driver.h"

#include "wgsl/prune.h"

#include <stdlib.h>
#include <string.h>

static const char usual_fix[] = "Keep to what GLSL ES 3.00 can do, or use WebGPU.";

dio_status dio_gles_create_module(gpu_driver *driver, const dio_wgsl_linked *source, void **out) {
    DIO_TRY(dio_gles_check_context(driver));
    char *text = NULL;
    dio_status status = dio_wgsl_prune(source, &text);
    if (!status && !dio_js_translate(text, source->text.length)) {
        const char *report = dio_js_message();
        status = dio_wgsl_fail_to_compile(source, report, report ? strlen(report) : 0);
    }
    if (status) dio_free(text);
    if (!status) *out = text;
    return status;
}

static dio_status translate(const gpu_stage_desc *stage, const char *stage_name, const char *label, char **out_glsl) {
    dio_text request = {0};
    dio_text_append(&request, stage->module, strlen(stage->module));
    dio_text_print(&request, "%c%s%c%s", 0, stage_name, 0, stage->entry);
    for (size_t i = 0; i < stage->constant_count; i++) {
        dio_text_print(&request, "%c%s%c%.17g", 0, stage->constants[i].name, 0, stage->constants[i].value);
    }
    bool succeeded = !request.status && dio_js_translate(request.chars, request.length);
    dio_free(request.chars);
    const char *answer = request.status ? NULL : dio_js_message();
    if (!answer) return DIO_OUT_OF_MEMORY;
    if (!succeeded) {
        return dio_fail_with_fix(DIO_UNSUPPORTED, label, usual_fix, "%s does not translate for WebGL2: %s",
                                 stage->entry, answer);
    }
    *out_glsl = dio_duplicate_string(answer);
    return *out_glsl ? DIO_OK : DIO_OUT_OF_MEMORY;
}

// ---- Linking ----

static GLuint add_stage(GLuint program, GLenum kind, const char *glsl) {
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &glsl, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    return shader;
}

dio_status dio_gles_link(const char *vertex, const char *fragment, const char *label, GLuint *out) {
    GLuint program = glCreateProgram();
    GLuint stages[] = {add_stage(program, GL_VERTEX_SHADER, vertex), add_stage(program, GL_FRAGMENT_SHADER, fragment)};
    glLinkProgram(program);
    GLint is_linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    char log[512] = "";
    for (size_t i = 0; i < DIO_COUNT_OF(stages); i++) {
        if (!is_linked && !*log) glGetShaderInfoLog(stages[i], sizeof log, NULL, log);
        glDeleteShader(stages[i]);
    }
    if (is_linked) {
        *out = program;
        return DIO_OK;
    }
    if (!*log) glGetProgramInfoLog(program, sizeof log, NULL, log);
    glDeleteProgram(program);
    if (!dio_js_context_life()) return dio_fail(DIO_GPU_LOST, label, "the WebGL context was lost");
    return dio_fail_with_fix(DIO_UNSUPPORTED, label, usual_fix, "WebGL2 refuses the shader: %.*s",
                             (int)strcspn(log, "\n"), log);
}

// ---- Bindings ----

static gles_slot read_slot(char **text) {
    int32_t group = (int32_t)strtol(*text, text, 10);
    return (gles_slot){group, (int32_t)strtol(*text, text, 10)};
}

static const gpu_binding_desc *find_binding(const gpu_pipeline_desc *desc, gles_slot slot) {
    const gles_layout *layout = (uint32_t)slot.group < desc->group_count ? desc->group_layouts[slot.group] : NULL;
    for (size_t i = 0; layout && i < layout->count; i++) {
        if (layout->bindings[i].binding == (uint32_t)slot.binding) return &layout->bindings[i];
    }
    return NULL;
}

static dio_status add_block(gles_pipeline *pipeline, const char *name, gles_slot slot, uint32_t wgsl_size,
                            const char *label) {
    GLuint index = glGetUniformBlockIndex(pipeline->program, name);
    if (index == GL_INVALID_INDEX) return DIO_OK;
    GLint size = 0;
    glGetActiveUniformBlockiv(pipeline->program, index, GL_UNIFORM_BLOCK_DATA_SIZE, &size);
    if (dio_round_up((size_t)size, 16) != dio_round_up(wgsl_size, 16)) {
        return dio_fail_with_fix(DIO_UNSUPPORTED, label, "Do without @align, @size and matrices of two rows there.",
                                 "WebGL2 lays out the uniform at @group(%d) @binding(%d) in %d bytes, and WGSL in %u",
                                 slot.group, slot.binding, size, wgsl_size);
    }
    glUniformBlockBinding(pipeline->program, index, pipeline->block_count);
    pipeline->blocks[pipeline->block_count++] = slot;
    return DIO_OK;
}

static void add_unit(gles_pipeline *pipeline, const char *name, gles_unit unit) {
    GLint location = glGetUniformLocation(pipeline->program, name);
    if (location < 0) return;
    glUniform1i(location, (GLint)pipeline->unit_count);
    pipeline->units[pipeline->unit_count++] = unit;
}

// Reads the comments that the translator leaves. The device's limits keep them within the pipeline's arrays.
static dio_status add_bindings(gles_pipeline *pipeline, const gpu_pipeline_desc *desc, char *glsl) {
    for (char *rest = glsl; (rest = strstr(rest, "//@"));) {
        rest += strlen("//@");
        gles_slot slot = read_slot(&rest), sampler = read_slot(&rest);
        const char *name = rest + 1;
        rest += strcspn(rest, "\n");
        *rest++ = 0;
        const gpu_binding_desc *binding = find_binding(desc, slot);
        if (!binding) continue;
        if (binding->kind == DIO_WGSL_UNIFORM) {
            DIO_TRY(add_block(pipeline, name, slot, binding->min_size, desc->label));
        } else {
            add_unit(pipeline, name, (gles_unit){slot, sampler});
        }
    }
    return DIO_OK;
}

static dio_status build_program(gles_pipeline *pipeline, const gpu_pipeline_desc *desc, char *glsl[2]) {
    DIO_TRY(translate(&desc->vertex, "vertex", desc->label, &glsl[0]));
    if (desc->fragment.module) DIO_TRY(translate(&desc->fragment, "fragment", desc->label, &glsl[1]));
    DIO_TRY(
        dio_gles_link(glsl[0], glsl[1] ? glsl[1] : "#version 300 es\nvoid main() {}", desc->label, &pipeline->program));
    glUseProgram(pipeline->program);
    pipeline->first_instance = glGetUniformLocation(pipeline->program, "naga_vs_first_instance");
    DIO_TRY(add_bindings(pipeline, desc, glsl[0]));
    return glsl[1] ? add_bindings(pipeline, desc, glsl[1]) : DIO_OK;
}

// ---- Fixed state ----

static dio_status read_state(gles_pipeline *pipeline, const gpu_pipeline_desc *desc) {
    *pipeline = (gles_pipeline){.inputs = *desc->inputs, .state = desc->state, .topology = desc->primitive.topology};
    uint32_t all_samples = (1U << desc->signature.samples) - 1;
    if (~desc->state.sample_mask & all_samples)
        return dio_fail(DIO_UNSUPPORTED, desc->label, "WebGL2 has no sample mask");
    for (uint32_t i = 0; i < desc->signature.color_count; i++) {
        const dio_color_state *color = &desc->state.colors[i];
        if (!color->write_mask) continue;
        if (pipeline->written && memcmp(color, &pipeline->color, sizeof *color) != 0) {
            return dio_fail(DIO_UNSUPPORTED, desc->label,
                            "WebGL2 blends and masks all of the colours that it writes alike");
        }
        pipeline->color = *color;
        pipeline->written |= 1U << i;
    }
    return DIO_OK;
}

dio_status dio_gles_create_pipeline(gpu_driver *driver, const gpu_pipeline_desc *desc, void **out) {
    DIO_TRY(dio_gles_check_context(driver));
    gles_pipeline *pipeline = dio_allocate(1, sizeof *pipeline);
    if (!pipeline) return DIO_OUT_OF_MEMORY;
    char *glsl[2] = {0};
    dio_status status = read_state(pipeline, desc);
    if (!status) status = build_program(pipeline, desc, glsl);
    dio_free(glsl[0]);
    dio_free(glsl[1]);
    if (status) dio_gles_release(driver, GPU_RENDER_PIPELINE, pipeline);
    *out = status ? NULL : pipeline;
    return status;
}
