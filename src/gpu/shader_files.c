// The files of a shader, as modules in memory.
#include "gpu/shader.h"

#include "base/options.h"

#include <string.h>

static const char *append_string(char **end, const char *text) {
    size_t size = strlen(text) + 1;
    const char *copy = memcpy(*end, text, size);
    *end += size;
    return copy;
}

// One block holds the array, and then its strings.
static dio_status copy_files(const dio_wgsl_linked *linked, dio_shader_module **out_modules, size_t *out_count) {
    const dio_wgsl_source *sources = linked->sources.items;
    size_t size = linked->sources.count * sizeof(dio_shader_module), count = 0;
    for (size_t i = 0; i < linked->sources.count; i++) {
        if (sources[i].is_file) size += strlen(sources[i].name) + strlen(sources[i].text) + 2;
    }
    dio_shader_module *modules = dio_allocate(size, 1);
    if (!modules) return DIO_OUT_OF_MEMORY;
    char *end = (char *)(modules + linked->sources.count);
    for (size_t i = 0; i < linked->sources.count; i++) {
        if (!sources[i].is_file) continue;
        modules[count].name = append_string(&end, sources[i].name);
        modules[count++].source = append_string(&end, sources[i].text);
    }
    *out_modules = modules;
    *out_count = count;
    return DIO_OK;
}

dio_status dio_shader_read_files(const char *path, const dio_shader_options *given, dio_shader_module **out_modules,
                                 size_t *out_count) {
    DIO_REQUIRE(path);
    DIO_REQUIRE(out_modules);
    DIO_REQUIRE(out_count);
    dio_shader_options options = dio_shader_defaults();
    DIO_TRY(dio_read_options(&options, given, "options"));
    gpu_shader shader = {0};
    dio_wgsl_linked linked = {0};
    dio_status status = dio_keep_shader_input(&shader, path, &options);
    if (!status) status = dio_wgsl_link(&shader.input, &linked);
    if (!status && !linked.sources.items[0].is_file) status = dio_fail(DIO_ARGUMENT, path, "is a module, not a file");
    if (!status) status = copy_files(&linked, out_modules, out_count);
    dio_wgsl_linked_free(&linked);
    dio_arena_free(&shader.arena);
    return status;
}
