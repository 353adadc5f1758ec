#include "wgsl/loader.h"

#include "base/platform/paths.h"
#include "wgsl/embedded.h"

#include <diorama/platform.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_PATH = 4096 };
#define EXTENSION ".wgsl"
#define BUILTIN_ROOT "diorama/"

// A module that has been found, and perhaps not yet read.
typedef struct origin {
    const char *name;
    const char *text; // NULL for a file
    bool is_builtin;
} origin;

// ---- Paths ----

static const char *after_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

static size_t length_without_extension(const char *path) {
    size_t length = strlen(path), extension = strlen(EXTENSION);
    return length >= extension && !strcmp(path + length - extension, EXTENSION) ? length - extension : length;
}

static bool same_module_name(const char *a, const char *b) {
    size_t length = length_without_extension(a);
    return length == length_without_extension(b) && !memcmp(a, b, length);
}

// Drops "." and empty steps, and each step that a ".." undoes, in place.
static void normalise(char *path) {
    dio_path_use_slashes(path);
    char *start = path + dio_path_root_length(path), *floor = start, *out = start;
    for (const char *step = start; *step;) {
        size_t length = strcspn(step, "/"), with_slash = length + (step[length] == '/');
        bool is_up = length == 2 && step[0] == '.' && step[1] == '.';
        if (is_up && out > floor) {
            do out--;
            while (out > floor && out[-1] != '/');
        } else if (length && !(length == 1 && step[0] == '.')) {
            memmove(out, step, with_slash);
            out += with_slash;
            if (is_up) floor = out;
        }
        step += with_slash;
    }
    *out = 0;
}

// The path of `relative` in the folder of `importer`, with its extension.
static char *path_beside(dio_arena *arena, const char *importer, const char *relative) {
    int folder = dio_path_root_length(relative) ? 0 : (int)(dio_name_in_path(importer) - importer);
    int stem = (int)length_without_extension(relative);
    size_t size = (size_t)folder + (size_t)stem + sizeof EXTENSION;
    char *path = dio_arena_allocate(arena, size, 1);
    if (!path) return NULL;
    (void)snprintf(path, size, "%.*s%.*s" EXTENSION, folder, importer, stem, relative);
    normalise(path);
    return path;
}

// ---- Finding ----

static bool find_in_memory(const dio_wgsl_input *input, const char *path, origin *out) {
    for (size_t i = 0; i < input->module_count; i++) {
        const char *name = input->modules[i].name, *bare = after_prefix(name, "./");
        if (!same_module_name(bare ? bare : name, path)) continue;
        *out = (origin){name, input->modules[i].text, false};
        return true;
    }
    return false;
}

#ifdef __EMSCRIPTEN__
#pragma weak dio_renderer_shaders // NULL unless something else needs it
#pragma weak dio_fetched_shader   // NULL in most programs
#endif

// Leaves `out` alone if the path is none of that table's.
static dio_status find_in_table(dio_arena *arena, const dio_embedded_shader *table, const char *path, origin *out) {
    const char *own = after_prefix(path, BUILTIN_ROOT), *standard = own ? own : after_prefix(path, "@vgpu/wgsl-std/");
    for (const dio_embedded_shader *shader = table; shader && standard && shader->path; shader++) {
        const char *short_name = after_prefix(shader->path, "std/");
        if ((own && same_module_name(shader->path, own)) || (short_name && same_module_name(short_name, standard))) {
            *out = (origin){path_beside(arena, BUILTIN_ROOT, shader->path), shader->text, true};
            return out->name ? DIO_OK : DIO_OUT_OF_MEMORY;
        }
    }
    return DIO_OK;
}

static dio_status find_builtin(dio_arena *arena, const char *path, origin *out) {
    DIO_TRY(find_in_table(arena, dio_embedded_shaders, path, out));
#ifdef __EMSCRIPTEN__
    if (dio_fetched_shader && !out->text && after_prefix(path, BUILTIN_ROOT)) {
        const char *name = path_beside(arena, "", path);
        if (!name) return DIO_OUT_OF_MEMORY;
        const char *text = dio_fetched_shader(name);
        if (text) *out = (origin){name, text, true};
    }
#endif
    return find_in_table(arena, dio_renderer_shaders, path, out);
}

static dio_status find_import(dio_wgsl_loader *loader, const dio_wgsl_loaded *importer, const dio_wgsl_token *quoted,
                              origin *out) {
    const dio_wgsl_text *text = &importer->outline.text;
    const char *written = dio_arena_string(&loader->scratch, text->chars + quoted->offset + 1, quoted->length - 2U);
    const char *beside = written ? path_beside(&loader->scratch, text->name, written) : NULL;
    if (!beside) return DIO_OUT_OF_MEMORY;
    bool is_relative = after_prefix(written, "./") || after_prefix(written, "../");
    *out = (origin){.name = beside};
    if (find_in_memory(loader->input, is_relative ? beside : written, out)) return DIO_OK;
    if (!is_relative || importer->is_builtin) {
        DIO_TRY(find_builtin(&loader->scratch, is_relative ? beside : written, out));
    }
    bool is_package = *written == '@' || after_prefix(written, BUILTIN_ROOT);
    if (out->text || !(is_package || importer->is_builtin || loader->input->no_files)) return DIO_OK;
    return dio_wgsl_fail(DIO_WGSL_IMPORT, text, quoted->offset, "there is no module \"%s\"", written);
}

// A file that is missing keeps its name, and reading it then tells why.
static char *identify(dio_arena *arena, const origin *module) {
    char *real = NULL;
    dio_mute_errors();
    dio_status status = module->text ? DIO_OK : dio_resolve_path(module->name, &real);
    dio_unmute_errors();
    if (status == DIO_OUT_OF_MEMORY) return NULL;
    const char *path = real ? real : module->name;
    size_t size = strlen(path) + 2;
    char *identity = dio_arena_allocate(arena, size, 1);
    if (identity) (void)snprintf(identity, size, "%c%s", module->is_builtin ? 'b' : module->text ? 'm' : 'f', path);
    dio_free(real);
    return identity;
}

// ---- Reading ----

static dio_status read_text(dio_wgsl_loader *loader, const origin *module, dio_wgsl_source *out) {
    char *file = NULL;
    size_t length = module->text ? strnlen(module->text, DIO_WGSL_MAX_BYTES + 1) : 0;
    if (!module->text) DIO_TRY(dio_read_file(module->name, DIO_WGSL_MAX_BYTES, &file, &length));
    loader->total_bytes += length;
    bool fits = loader->total_bytes <= DIO_WGSL_MAX_BYTES;
    if (fits) out->text = dio_arena_string(&loader->linked->arena, file ? file : module->text, length);
    dio_free(file);
    if (!fits) return dio_fail(DIO_LIMIT, module->name, "the shader's modules pass %d MiB", DIO_WGSL_MAX_BYTES >> 20);
    if (!out->text) return DIO_OUT_OF_MEMORY;
    out->length = length;
    return DIO_OK;
}

static dio_status add_module(dio_wgsl_loader *loader, const origin *module, const char *identity,
                             dio_wgsl_loaded **out) {
    if (loader->module_count == DIO_WGSL_MAX_MODULES) {
        return dio_fail(DIO_LIMIT, module->name, "the shader has more than %d modules", DIO_WGSL_MAX_MODULES);
    }
    dio_wgsl_linked *linked = loader->linked;
    const char *name = dio_arena_string(&linked->arena, module->name, strlen(module->name));
    dio_wgsl_loaded *added = dio_arena_allocate(&loader->scratch, 1, sizeof *added);
    if (!name || !added) return DIO_OUT_OF_MEMORY;
    DIO_TRY(dio_array_push(&linked->sources, (dio_wgsl_source){.name = name, .is_file = !module->text}));
    dio_wgsl_source *source = &linked->sources.items[loader->module_count];
    DIO_TRY(read_text(loader, module, source));
    *added = (dio_wgsl_loaded){.identity = identity, .is_builtin = module->is_builtin};
    added->outline.text = (dio_wgsl_text){.name = name, .chars = source->text, .length = source->length};
    added->outline.number = loader->module_count;
    *out = loader->modules[loader->module_count++] = added;
    return DIO_OK;
}

static dio_status read_module(dio_wgsl_loader *loader, dio_wgsl_loaded *module);

static dio_status load_import(dio_wgsl_loader *loader, const dio_wgsl_loaded *importer, const dio_wgsl_token *quoted,
                              dio_wgsl_loaded **out) {
    const dio_wgsl_text *text = &importer->outline.text;
    origin found = {0};
    DIO_TRY(find_import(loader, importer, quoted, &found));
    const char *identity = identify(&loader->scratch, &found);
    if (!identity) return DIO_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < loader->module_count; i++) {
        *out = loader->modules[i];
        if (strcmp((*out)->identity, identity) != 0) continue;
        if (!(*out)->is_loading) return DIO_OK;
        return dio_wgsl_fail(DIO_WGSL_IMPORT, text, quoted->offset, "importing %s here makes a cycle", found.name);
    }
    dio_mute_errors();
    dio_status status = add_module(loader, &found, identity, out);
    dio_unmute_errors();
    if (!status) return read_module(loader, *out);
    if (status == DIO_IO) status = DIO_WGSL_IMPORT;
    return dio_wgsl_fail(status, text, quoted->offset, "cannot import %s: %s", found.name, dio_last_error()->message);
}

dio_status dio_wgsl_find_export(const dio_wgsl_outline *importer, const dio_wgsl_token *name,
                                const dio_wgsl_outline *from, dio_wgsl_declaration **out) {
    dio_wgsl_declaration *found = dio_wgsl_lookup(from, name);
    bool is_its_own = found && found->kind != DIO_WORD_IMPORT && found->module == from;
    if (!is_its_own || !found->is_exported) {
        return dio_wgsl_fail(DIO_WGSL_IMPORT, &importer->text, name->offset, "%s %s '%s'", from->text.name,
                             is_its_own ? "does not export its" : "declares no", name->symbol->text);
    }
    *out = found;
    return DIO_OK;
}

static dio_status bind_import(dio_wgsl_loader *loader, dio_wgsl_outline *importer, const dio_wgsl_import *import,
                              dio_wgsl_outline *from) {
    dio_wgsl_declaration *meaning = NULL;
    if (import->name) {
        DIO_TRY(dio_wgsl_find_export(importer, import->name, from, &meaning));
    } else {
        meaning = dio_arena_allocate(&loader->scratch, 1, sizeof *meaning);
        if (!meaning) return DIO_OUT_OF_MEMORY;
        *meaning = (dio_wgsl_declaration){.kind = DIO_WORD_IMPORT, .name = import->alias, .module = from};
    }
    return dio_wgsl_declare(importer, import->alias, meaning);
}

// Recurses through load_import, at most once for each module.
static dio_status read_module(dio_wgsl_loader *loader, dio_wgsl_loaded *module) {
    dio_wgsl_outline *outline = &module->outline;
    DIO_TRY(dio_wgsl_read_outline(outline, &loader->symbols));
    module->is_loading = true;
    dio_wgsl_loaded *from = NULL;
    size_t statements = 0;
    for (size_t i = 0; i < outline->imports.count; i++) {
        const dio_wgsl_import *import = &outline->imports.items[i];
        if (!from || import->path != import[-1].path) {
            if (++statements > DIO_WGSL_MAX_MODULES) {
                return dio_wgsl_fail(DIO_LIMIT, &outline->text, import->path->offset,
                                     "the module has more than %d import statements", DIO_WGSL_MAX_MODULES);
            }
            DIO_TRY(load_import(loader, module, import->path, &from));
        }
        DIO_TRY(bind_import(loader, outline, import, &from->outline));
    }
    module->is_loading = false;
    return DIO_OK;
}

static dio_status check_input(const dio_wgsl_input *input) {
    if (!input->path && !input->text) return dio_fail(DIO_ARGUMENT, "shader", "has neither a text nor a path");
    if (input->path && strnlen(input->path, LONGEST_PATH) == LONGEST_PATH)
        return dio_fail(DIO_LIMIT, "path", "is too long");
    if (input->module_count > DIO_WGSL_MAX_MODULES) {
        return dio_fail(DIO_LIMIT, "modules", "there are more than %d", DIO_WGSL_MAX_MODULES);
    }
    if (input->module_count && !input->modules) return dio_fail(DIO_ARGUMENT, "modules", "is NULL");
    for (size_t i = 0; i < input->module_count; i++) {
        const dio_wgsl_module *module = &input->modules[i];
        if (!module->name || !module->text || strnlen(module->name, PATH_MAX) == PATH_MAX) {
            return dio_fail(DIO_ARGUMENT, DIO_PATH("modules[%zu]", i), "needs a name and a text");
        }
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (!same_module_name(module->name, input->modules[earlier].name)) continue;
            return dio_fail(DIO_ARGUMENT, DIO_PATH("modules[%zu]", i), "the name \"%s\" is taken", module->name);
        }
    }
    return DIO_OK;
}

dio_status dio_wgsl_load(dio_wgsl_loader *loader) {
    const dio_wgsl_input *input = loader->input;
    DIO_TRY(check_input(input));
    origin shader = {input->path ? input->path : "shader", input->text, false};
    if (!shader.text && !find_in_memory(input, shader.name, &shader)) {
        DIO_TRY(find_builtin(&loader->scratch, shader.name, &shader));
    }
    if (!shader.text && input->no_files) return dio_fail(DIO_WGSL_IMPORT, shader.name, "there is no such module");
    const char *identity = identify(&loader->scratch, &shader);
    if (!identity) return DIO_OUT_OF_MEMORY;
    dio_wgsl_loaded *root = NULL;
    DIO_TRY(add_module(loader, &shader, identity, &root));
    return read_module(loader, root);
}

void dio_wgsl_loader_free(dio_wgsl_loader *loader) {
    for (uint32_t i = 0; i < loader->module_count; i++) dio_wgsl_outline_free(&loader->modules[i]->outline);
    dio_wgsl_symbols_free(&loader->symbols);
    dio_arena_free(&loader->scratch);
}
