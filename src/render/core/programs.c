#include "render/core/programs.h"

#include "base/error.h"
#include "base/memory.h"
#include "render/core/hook.h"

#include <diorama/rehearsal.h>

#include <string.h>

static uint64_t hash_text(uint64_t seed, const char *text) {
    return dio_hash(seed, text, strlen(text));
}

dio_program *dio_find_program(dio_programs *programs, uint64_t key) {
    return dio_table_get_or_add(&programs->by_key, key, sizeof(dio_program));
}

static dio_status postpone(dio_programs *programs, const char *path) {
    programs->is_postponed = true;
    dio_mute_errors();
    dio_status status = dio_fail(DIO_STATE, path, "is left for the next rehearsal");
    dio_unmute_errors();
    return status;
}

dio_status dio_compile_shader(dio_programs *programs, dio_gpu gpu, const char *path, const dio_shader_module *modules,
                              size_t module_count, uint8_t scoped_groups, dio_shader *out) {
    if (!dio_frame_claim_slow_step(programs->frame)) return postpone(programs, path);
    dio_shader_options options = dio_shader_defaults();
    options.modules = modules;
    options.module_count = module_count;
    options.imported_bindings = true;
    options.scoped_groups = scoped_groups;
    return dio_shader_load(gpu, path, &options, out);
}

static uint64_t shader_key(const char *path, const dio_shader_module *modules, size_t module_count) {
    uint64_t key = hash_text(0, path);
    for (size_t i = 0; i < module_count; i++) key = hash_text(key, modules[i].source);
    return key;
}

static dio_status find_shader(dio_programs *programs, dio_gpu gpu, const char *path, const dio_shader_module *modules,
                              size_t module_count, dio_shader *out) {
    dio_program *program = dio_find_program(programs, shader_key(path, modules, module_count));
    if (!program) return DIO_OUT_OF_MEMORY;
    if (!program->shader.id)
        DIO_TRY(dio_compile_shader(programs, gpu, path, modules, module_count, 0, &program->shader));
    *out = program->shader;
    return DIO_OK;
}

dio_status dio_builtin_shader(dio_programs *programs, dio_gpu gpu, const char *path, dio_shader *out) {
    return find_shader(programs, gpu, path, NULL, 0, out);
}

// ---- Effects ----

static dio_status find_effect(dio_programs *programs, dio_gpu gpu, const dio_effect_desc *desc, bool own_vertices,
                              dio_draw *out) {
    uint64_t state[] = {hash_text(0, desc->shader), desc->blend, desc->depth_compare};
    dio_program *program = dio_find_program(programs, hash_text(dio_hash(0, state, sizeof state), desc->entry));
    if (!program) return DIO_OUT_OF_MEMORY;
    if (!program->draw.id) {
        dio_shader shader;
        dio_draw_options options = dio_effect_defaults();
        options.label = options.fragment_entry = desc->entry;
        options.blend = desc->blend;
        options.depth_compare = desc->depth_compare;
        options.depth_write = desc->depth_compare != DIO_COMPARE_NONE;
        DIO_TRY(dio_builtin_shader(programs, gpu, desc->shader, &shader));
        DIO_TRY(own_vertices ? dio_draw_create(shader, (dio_geometry){0}, &options, &program->draw)
                             : dio_effect_create(shader, &options, &program->draw));
    }
    *out = program->draw;
    return DIO_OK;
}

dio_status dio_find_effect(dio_programs *programs, dio_gpu gpu, const dio_effect_desc *desc, dio_draw *out) {
    return find_effect(programs, gpu, desc, false, out);
}

dio_status dio_find_triangle(dio_programs *programs, dio_gpu gpu, const dio_effect_desc *desc, dio_draw *out) {
    return find_effect(programs, gpu, desc, true, out);
}

dio_status dio_draw_set_used(dio_draw draw, const dio_value *values, size_t value_count) {
    for (size_t i = 0; i < value_count; i++) {
        if (dio_draw_uses(draw, values[i].name)) DIO_TRY(dio_draw_set(draw, &values[i], 1));
    }
    return DIO_OK;
}

dio_status dio_draw_effect(dio_programs *programs, dio_frame frame, const dio_effect_desc *desc,
                           const dio_value *values, size_t value_count) {
    dio_draw draw;
    DIO_TRY(dio_find_effect(programs, dio_frame_gpu(frame), desc, &draw));
    DIO_TRY(dio_draw_set_used(draw, values, value_count));
    return dio_frame_draw(frame, draw, 1);
}

// ---- Kernels ----

uint64_t dio_kernel_key(const dio_kernel_desc *desc) {
    return hash_text(shader_key(desc->shader, desc->modules, desc->module_count), desc->entry);
}

dio_status dio_find_kernel(dio_programs *programs, dio_gpu gpu, const dio_kernel_desc *desc, dio_compute *out) {
    dio_program *program = dio_find_program(programs, dio_kernel_key(desc));
    if (!program) return DIO_OUT_OF_MEMORY;
    if (!program->compute.id) {
        dio_shader shader;
        dio_compute_options options = dio_compute_defaults();
        options.label = options.entry = desc->entry;
        DIO_TRY(find_shader(programs, gpu, desc->shader, desc->modules, desc->module_count, &shader));
        DIO_TRY(dio_compute_create(shader, &options, &program->compute));
    }
    *out = program->compute;
    return DIO_OK;
}

dio_status dio_compute_set_used(dio_compute compute, const dio_value *values, size_t value_count) {
    for (size_t i = 0; i < value_count; i++) {
        if (dio_compute_uses(compute, values[i].name)) DIO_TRY(dio_compute_set(compute, &values[i], 1));
    }
    return DIO_OK;
}

dio_status dio_run_kernel(dio_programs *programs, dio_frame frame, const dio_kernel_desc *desc, uint32_t x, uint32_t y,
                          const dio_value *values, size_t value_count) {
    dio_compute kernel;
    DIO_TRY(dio_find_kernel(programs, dio_frame_gpu(frame), desc, &kernel));
    DIO_TRY(dio_compute_set_used(kernel, values, value_count));
    return dio_frame_dispatch(frame, kernel, x, y, 1);
}

// ---- Releasing ----

static bool free_program(void *value, void *context) {
    (void)context;
    dio_program *program = value;
    dio_draw_destroy(program->draw);
    dio_compute_destroy(program->compute);
    dio_shader_destroy(program->shader);
    dio_free(program->hooks);
    dio_free(program);
    return true;
}

static bool is_gone(dio_hook handle, uint32_t version) {
    const dio_hook_source *hook = dio_hook_source_of(handle);
    return !hook || hook->code.version != version;
}

static bool free_if_hook_is_gone(void *value, void *context) {
    const dio_program *program = value;
    bool is_stale = program->hook.id && is_gone(program->hook, program->hook_version);
    for (size_t i = 0; i < program->hook_count; i++)
        is_stale |= is_gone(program->hooks[i].hook, program->hooks[i].version);
    return is_stale && free_program(value, context);
}

void dio_programs_collect(dio_programs *programs) {
    dio_table_remove_if(&programs->by_key, free_if_hook_is_gone, NULL);
}

void dio_programs_free(dio_programs *programs) {
    dio_table_remove_if(&programs->by_key, free_program, NULL);
    dio_free(programs->by_key.slots);
}
