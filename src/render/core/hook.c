#include "render/core/hook.h"

#include "base/error.h"
#include "base/handle.h"

#include <string.h>

static const dio_kind hook_kind = {"hook"};

size_t dio_identifier_length(const char *text) {
    if (*text >= '0' && *text <= '9') return 0;
    return strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
}

static dio_status check_function_name(const char *name, const char *path) {
    if (!name || (*name && dio_identifier_length(name) == strlen(name))) return DIO_OK;
    return dio_fail(DIO_ARGUMENT, path, "\"%s\" is not the name of a WGSL function", name);
}

static bool mentions(const dio_hook_code *code, const char *text) {
    bool is_found = false;
    for (size_t i = 0; i < code->module_count; i++) is_found |= strstr(code->modules[i].source, text) != NULL;
    return is_found;
}

// As a whole word. `followers`, unless NULL, are the characters of which one must come next.
static bool has_word(const dio_hook_code *code, const char *word, const char *followers) {
    for (size_t i = 0; i < code->module_count; i++) {
        for (const char *at = code->modules[i].source; *at;) {
            size_t length = dio_identifier_length(at);
            bool is_word = length == strlen(word) && !strncmp(at, word, length);
            at += length ? length : 1;
            if (is_word && (!followers || strspn(at + strspn(at, " \t\r\n"), followers))) return true;
        }
    }
    return false;
}

// A material that is made from nothing has another reflectance than the usual one, without naming it.
static bool fits_gbuffer(const dio_hook_code *code) {
    return !has_word(code, "ior", NULL) && !mentions(code, ".specular") && !mentions(code, "bakedLight") &&
           !has_word(code, "Material", "(;>") && !mentions(code, "Material as");
}

dio_status dio_copy_hook_code(const dio_shader_module *modules, size_t module_count, dio_hook_code *out) {
    *out = (dio_hook_code){.module_count = module_count};
    out->modules = dio_arena_allocate(&out->arena, module_count, sizeof *modules);
    if (!out->modules) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < module_count; i++) {
        out->modules[i].name = dio_arena_string(&out->arena, modules[i].name, strlen(modules[i].name));
        out->modules[i].source = dio_arena_string(&out->arena, modules[i].source, strlen(modules[i].source));
        if (!out->modules[i].name || !out->modules[i].source) return DIO_OUT_OF_MEMORY;
    }
    out->reads_time = mentions(out, ".time");
    out->fits_gbuffer = fits_gbuffer(out);
    out->may_discard = mentions(out, "discard");
    if (!mentions(out, "\"diorama/render/behind") && !mentions(out, "'diorama/render/behind")) return DIO_OK;
    out->reads = mentions(out, "colorBehind") ? DIO_READS_DEPTH | DIO_READS_COLOR : DIO_READS_DEPTH;
    return DIO_OK;
}

static void free_hook(dio_hook_source *hook) {
    if (!hook) return;
    for (size_t i = 0; i < hook->values.count; i++) dio_free((void *)hook->values.items[i].value.data);
    dio_free(hook->values.items);
    dio_free(hook->vertex_function);
    dio_free(hook->material_function);
    dio_arena_free(&hook->code.arena);
    dio_free(hook);
}

static dio_status copy_name(const char *name, char **out) {
    *out = name ? dio_duplicate_string(name) : NULL;
    return name && !*out ? DIO_OUT_OF_MEMORY : DIO_OK;
}

dio_status dio_create_hook(const dio_shader_module *modules, size_t module_count, const char *vertex_function,
                           const char *material_function, dio_hook *out) {
    DIO_REQUIRE(out);
    if (!vertex_function && !material_function) {
        return dio_fail(DIO_ARGUMENT, "vertex_function", "a hook needs a vertex function or a material function");
    }
    DIO_TRY(check_function_name(vertex_function, "vertex_function"));
    DIO_TRY(check_function_name(material_function, "material_function"));
    dio_hook_source *hook = dio_allocate(1, sizeof *hook);
    if (!hook) return DIO_OUT_OF_MEMORY;
    dio_status status = dio_copy_hook_code(modules, module_count, &hook->code);
    if (!status) status = copy_name(vertex_function, &hook->vertex_function);
    if (!status) status = copy_name(material_function, &hook->material_function);
    if (!status) status = dio_handle_create(&hook_kind, hook, &out->id);
    if (status) free_hook(hook);
    return status;
}

dio_status dio_hook_create(const char *source, const char *vertex_function, const char *material_function,
                           dio_hook *out) {
    DIO_REQUIRE(source);
    return dio_create_hook(&(dio_shader_module){"hook", source}, 1, vertex_function, material_function, out);
}

const dio_hook_source *dio_hook_source_of(dio_hook hook) {
    return dio_handle_find(&hook_kind, hook.id);
}

dio_hook_source *dio_hook_to_change(dio_hook hook) {
    return dio_handle_get(&hook_kind, hook.id, "hook");
}

void dio_hook_destroy(dio_hook hook) {
    free_hook(dio_handle_destroy(&hook_kind, hook.id));
}
