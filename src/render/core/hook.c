#include "render/core/hook.h"

#include "base/error.h"
#include "base/handle.h"
#include "base/memory.h"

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

static size_t size_of_string(const char *text) {
    return text ? strlen(text) + 1 : 0;
}

static const char *append_string(char **end, const char *text) {
    if (!text) return NULL;
    const char *copy = memcpy(*end, text, size_of_string(text));
    *end += size_of_string(text);
    return copy;
}

dio_status dio_hook_create(const char *source, const char *vertex_function, const char *material_function,
                           dio_hook *out) {
    DIO_REQUIRE(source);
    DIO_REQUIRE(out);
    if (!vertex_function && !material_function) {
        return dio_fail(DIO_ARGUMENT, "vertex_function", "a hook needs a vertex function or a material function");
    }
    DIO_TRY(check_function_name(vertex_function, "vertex_function"));
    DIO_TRY(check_function_name(material_function, "material_function"));

    size_t text_size = size_of_string(source) + size_of_string(vertex_function) + size_of_string(material_function);
    dio_hook_source *hook = dio_allocate(1, sizeof *hook + text_size);
    if (!hook) return DIO_OUT_OF_MEMORY;
    char *end = (char *)(hook + 1);
    hook->source = append_string(&end, source);
    hook->vertex_function = append_string(&end, vertex_function);
    hook->material_function = append_string(&end, material_function);
    dio_status status = dio_handle_create(&hook_kind, hook, &out->id);
    if (status) dio_free(hook);
    return status;
}

const dio_hook_source *dio_hook_source_of(dio_hook hook) {
    return dio_handle_find(&hook_kind, hook.id);
}

void dio_hook_destroy(dio_hook hook) {
    dio_free(dio_handle_destroy(&hook_kind, hook.id));
}
