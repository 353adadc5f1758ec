#include "gpu/shader.h"

#include "base/options.h"

#include <string.h>

DIO_DEFINE_DEFAULTS(dio_shader_options, dio_shader, reserved, .name = NULL);

// ---- Programs ----

void dio_program_release(gpu_program *program) {
    if (!program || --program->references) return;
    dio_release_all(&program->builds);
    dio_release_all(&program->pipelines);
    dio_release(program->module);
    dio_wgsl_reflection_free(&program->reflection);
    dio_free(program);
}

static dio_status build_program(gpu_device *device, const dio_wgsl_linked *linked, gpu_program *program) {
    if (!device->info.has_f16 && strstr(linked->text.chars, "enable f16"))
        return dio_fail(DIO_UNSUPPORTED, linked->sources.items[0].name, "enables f16, and the device lacks has_f16");
    void *native = NULL;
    DIO_TRY(device->backend->create_module(device->driver, linked, &native));
    DIO_TRY(dio_object_create(device, GPU_MODULE, native, NULL, 0, &program->module));
    dio_wgsl_reflection reflection;
    DIO_TRY(dio_wgsl_reflect(linked, &reflection));
    program->reflection = reflection;
    return DIO_OK;
}

static dio_status change_program(gpu_shader *shader, const dio_wgsl_linked *linked) {
    gpu_program *program = dio_allocate(1, sizeof *program);
    if (!program) return DIO_OUT_OF_MEMORY;
    program->references = 1;
    dio_status status = build_program(shader->child.device, linked, program);
    dio_program_release(status ? program : shader->program);
    if (status) return status;
    program->reflection.scoped_groups = shader->scoped_groups;
    if (shader->program) shader->child.device->epoch++;
    shader->program = program;
    return DIO_OK;
}

dio_status dio_find_entry(const gpu_program *program, dio_wgsl_stage stage, const char *name,
                          const dio_wgsl_entry **out) {
    static const char *const usual[] = {"vs_main", "fs_main", "cs_main"};
    static const char *const stages[] = {"vertex", "fragment", "compute"};
    const dio_wgsl_entry *first = NULL;
    for (uint32_t i = 0; i < program->reflection.entry_count; i++) {
        *out = &program->reflection.entries[i];
        if ((*out)->stage != stage) continue;
        if (strcmp((*out)->name, name ? name : usual[stage]) == 0) return DIO_OK;
        if (!first) first = *out;
    }
    if (name) return dio_fail(DIO_SHADER_ENTRY, name, "the shader has no @%s function of that name", stages[stage]);
    *out = first;
    return DIO_OK;
}

dio_status dio_fullscreen_module(gpu_device *device, gpu_object **out) {
    if (!dio_child_find(&dio_shader_child, device->fullscreen_shader.id)) {
        DIO_TRY(dio_shader_load(device->handle, "diorama/gpu/fullscreen", NULL, &device->fullscreen_shader));
    }
    const gpu_shader *shader = dio_child_find(&dio_shader_child, device->fullscreen_shader.id);
    *out = shader->program->module;
    return DIO_OK;
}

// ---- Shaders ----

static void release_shader(gpu_child *child) {
    gpu_shader *shader = (gpu_shader *)child;
    dio_program_release(shader->program);
    dio_free(shader->text);
    dio_arena_free(&shader->arena);
}

const gpu_kind dio_shader_child = {{"shader"}, release_shader};

static uint64_t hash_sources(const dio_wgsl_linked *linked) {
    uint64_t hash = 0;
    for (size_t i = 0; i < linked->sources.count; i++) {
        const dio_wgsl_source *source = &linked->sources.items[i];
        hash = source->text ? dio_hash(hash, source->text, source->length) : hash + 1;
    }
    return hash;
}

// With `only_news`, sources that are as they were last time are neither compiled nor complained of again.
static dio_status compile(gpu_shader *shader, const char *text, bool only_news, bool *out_changed) {
    dio_wgsl_input input = shader->input;
    input.text = text;
    dio_wgsl_linked linked = {0};
    dio_mute_errors();
    dio_status status = dio_wgsl_link(&input, &linked);
    dio_unmute_errors();
    uint64_t hash = hash_sources(&linked);
    bool is_news = !only_news || hash != shader->sources_hash || status == DIO_OUT_OF_MEMORY;
    if (is_news && status) {
        const dio_error *error = dio_last_error();
        dio_raise(status, error->path, error->fix, "%s", error->message);
    } else {
        status = is_news ? change_program(shader, &linked) : DIO_OK;
    }
    bool was_judged = status != DIO_OUT_OF_MEMORY && (only_news || !status);
    if (was_judged) shader->sources_hash = hash;
    if (out_changed) *out_changed = is_news && !status;
    dio_wgsl_linked_free(&linked);
    return status;
}

dio_status dio_keep_string(dio_arena *arena, const char *text, const char **out) {
    *out = text ? dio_arena_string(arena, text, strlen(text)) : NULL;
    return text && !*out ? DIO_OUT_OF_MEMORY : DIO_OK;
}

// The linker would refuse it too, but only after it has been copied.
static dio_status check_length(const char *source, const char *name) {
    if (!source || strnlen(source, DIO_WGSL_MAX_BYTES + 1) <= DIO_WGSL_MAX_BYTES) return DIO_OK;
    return dio_fail(DIO_LIMIT, name, "the source passes %d MiB", DIO_WGSL_MAX_BYTES >> 20);
}

dio_status dio_keep_shader_input(gpu_shader *shader, const char *path, const dio_shader_options *options) {
    if (options->module_count) DIO_REQUIRE(options->modules);
    if (options->module_count > DIO_WGSL_MAX_MODULES) {
        return dio_fail(DIO_LIMIT, "options.module_count", "%zu is over %d", options->module_count,
                        DIO_WGSL_MAX_MODULES);
    }
    dio_wgsl_module *modules = dio_arena_allocate(&shader->arena, options->module_count + 1, sizeof *modules);
    if (!modules) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < options->module_count; i++) {
        const dio_shader_module *module = &options->modules[i];
        if (!module->name || !module->source) {
            return dio_fail(DIO_ARGUMENT, DIO_PATH("options.modules[%zu]", i), "its name or source is NULL");
        }
        DIO_TRY(check_length(module->source, module->name));
        DIO_TRY(dio_keep_string(&shader->arena, module->name, &modules[i].name));
        DIO_TRY(dio_keep_string(&shader->arena, module->source, &modules[i].text));
    }
    shader->input = (dio_wgsl_input){.modules = modules,
                                     .module_count = options->module_count,
                                     .imported_bindings = options->imported_bindings,
                                     .no_files = options->no_files};
    shader->scoped_groups = options->scoped_groups;
    return dio_keep_string(&shader->arena, path, &shader->input.path);
}

static dio_status replace_text(gpu_shader *shader, const char *source) {
    DIO_TRY(check_length(source, "source"));
    char *text = source ? dio_duplicate_string(source) : NULL;
    if (source && !text) return DIO_OUT_OF_MEMORY;
    dio_status status = compile(shader, text, false, NULL);
    dio_free(status ? text : shader->text);
    if (!status) shader->text = text;
    return status;
}

static dio_status create(dio_gpu gpu, const char *path, const char *source, const dio_shader_options *given,
                         dio_shader *out) {
    DIO_REQUIRE(out);
    gpu_device *device = NULL;
    DIO_TRY(dio_device_use(gpu, &device));
    dio_shader_options options = dio_shader_defaults();
    DIO_TRY(dio_read_options(&options, given, "options"));
    gpu_shader *shader = dio_child_create(device, &dio_shader_child, sizeof *shader);
    if (!shader) return dio_last_status();
    dio_status status = dio_keep_shader_input(shader, path ? path : options.name, &options);
    if (!status) status = replace_text(shader, source);
    return dio_child_finish(&shader->child, status, &out->id);
}

dio_status dio_shader_create(dio_gpu gpu, const char *source, const dio_shader_options *options, dio_shader *out) {
    DIO_REQUIRE(source);
    return create(gpu, NULL, source, options, out);
}

dio_status dio_shader_load(dio_gpu gpu, const char *path, const dio_shader_options *options, dio_shader *out) {
    DIO_REQUIRE(path);
    return create(gpu, path, NULL, options, out);
}

dio_status dio_shader_reload(dio_shader handle, bool *out_changed) {
    gpu_shader *shader = dio_child_get(NULL, &dio_shader_child, handle.id, "shader");
    return shader ? compile(shader, shader->text, true, out_changed) : dio_last_status();
}

dio_status dio_shader_replace(dio_shader handle, const char *source) {
    DIO_REQUIRE(source);
    gpu_shader *shader = dio_child_get(NULL, &dio_shader_child, handle.id, "shader");
    return shader ? replace_text(shader, source) : dio_last_status();
}

void dio_shader_destroy(dio_shader shader) {
    dio_child_destroy(&dio_shader_child, shader.id);
}
