// Hooks from files, and changing a hook's WGSL while it is in use.
#include "base/error.h"
#include "render/draw/variants.h"
#include "render/renderer.h"

#include <string.h>

typedef struct hook_files {
    dio_shader_module *modules;
    size_t count;
} hook_files;

static dio_status read_files(const char *path, hook_files *out) {
    dio_shader_options options = dio_shader_defaults();
    options.modules = &(dio_shader_module){"instance", "export struct Instance { unknown: u32 }"};
    options.module_count = 1;
    options.imported_bindings = true;
    return dio_shader_read_files(path, &options, &out->modules, &out->count);
}

static uint64_t hash_text(uint64_t seed, const char *text) {
    return dio_hash(seed, text, strlen(text));
}

static uint64_t hash_files(hook_files files) {
    uint64_t hash = 0;
    for (size_t i = 0; i < files.count; i++) hash = hash_text(hash, files.modules[i].source);
    return hash;
}

dio_status dio_hook_load(const char *path, const char *vertex_function, const char *material_function, dio_hook *out) {
    DIO_REQUIRE(path);
    if (strpbrk(path, "\"\n")) return dio_fail(DIO_ARGUMENT, path, "has a quote or a line break, which no import can");
    hook_files files;
    DIO_TRY(read_files(path, &files));
    dio_status status = dio_create_hook(files.modules, files.count, vertex_function, material_function, out);
    if (!status) {
        dio_hook_source *hook = dio_hook_to_change(*out);
        hook->is_file = true;
        hook->files_hash = hash_files(files);
    }
    dio_free(files.modules);
    return status;
}

// ---- Checking an edit ----

// Whether the hook compiles depends on the instances' attributes alone, so one surface of each kind is enough.
static dio_status note_user(dio_surface_list *users, dio_retained_surface *surface) {
    if (surface->collection && !dio_instances_capacity(surface->given.instances)) return DIO_OK; // it has gone
    for (size_t i = 0; i < users->count; i++) {
        const dio_retained_surface *other = users->items[i];
        if (other->key.schema == surface->key.schema && dio_is_in_buffer(other) == dio_is_in_buffer(surface)) {
            return DIO_OK;
        }
    }
    return dio_array_push(users, surface);
}

static dio_status find_users_in(const dio_table *scenes, dio_hook hook, dio_surface_list *users) {
    for (size_t i = 0; i < scenes->capacity; i++) {
        const dio_scene_state *scene = scenes->slots[i].value;
        for (size_t j = 0; scene && j < scene->retained.surfaces.capacity; j++) {
            dio_retained_surface *surface = scene->retained.surfaces.slots[j].value;
            if (surface && surface->material_built && surface->key.hook.id == hook.id) {
                DIO_TRY(note_user(users, surface));
            }
        }
    }
    return DIO_OK;
}

typedef struct edit {
    dio_hook_source *hook;
    dio_pass_context context; // of no frame
    dio_surface_list users;
} edit;

// Release `out->users`, also after a failure.
static dio_status begin_edit(dio_hook hook, dio_renderer handle, edit *out) {
    *out = (edit){.hook = dio_hook_to_change(hook)};
    dio_renderer_state *renderer = out->hook ? dio_renderer_state_of(handle) : NULL;
    if (!renderer) return DIO_HANDLE;
    if (renderer->is_rendering) return dio_fail(DIO_STATE, "hook", "cannot be changed from a user pass");
    out->context = dio_context_of(renderer, (dio_render_call){.gpu = renderer->gpu, .device = &renderer->device}, NULL);
    DIO_TRY(find_users_in(&renderer->scenes, hook, &out->users));
    return find_users_in(&renderer->models, hook, &out->users);
}

// The variants are generated from the hook as it is, so it holds the new code while that is tried.
static dio_status try_code(const edit *e, const dio_shader_module *modules, size_t module_count) {
    dio_hook_code before = e->hook->code;
    dio_status status = dio_copy_hook_code(modules, module_count, &e->hook->code);
    e->hook->code.version = before.version + 1;
    for (size_t i = 0; i < e->users.count && !status; i++) status = dio_check_variant(&e->context, e->users.items[i]);
    dio_arena_free(status ? &e->hook->code.arena : &before.arena);
    if (status) e->hook->code = before;
    return status;
}

// Files that are as they were last time are neither compiled nor complained of again.
static dio_status reload(const edit *e, bool *out_changed) {
    hook_files files = {0};
    dio_mute_errors();
    dio_status status = read_files(e->hook->code.modules[0].name, &files);
    dio_unmute_errors();
    const dio_error *error = dio_last_error();
    uint64_t hash = status ? hash_text(hash_text(1, error->path), error->message) : hash_files(files);
    bool is_news = hash != e->hook->files_hash;
    if (is_news && status) {
        dio_raise(status, error->path, error->fix, "%s", error->message);
    } else {
        status = is_news ? try_code(e, files.modules, files.count) : DIO_OK;
    }
    if (status != DIO_OUT_OF_MEMORY) e->hook->files_hash = hash;
    *out_changed = is_news && !status;
    dio_free(files.modules);
    return status;
}

dio_status dio_hook_reload(dio_hook hook, dio_renderer renderer, bool *out_changed) {
    edit e;
    bool has_changed = false;
    dio_status status = begin_edit(hook, renderer, &e);
    if (!status && e.hook->is_file && e.users.count) status = reload(&e, &has_changed);
    dio_free(e.users.items);
    if (out_changed) *out_changed = has_changed;
    return status;
}

static dio_status replace(const edit *e, const char *source) {
    const dio_hook_code *code = &e->hook->code;
    dio_shader_module *modules = dio_duplicate(code->modules, code->module_count, sizeof *modules);
    if (!modules) return DIO_OUT_OF_MEMORY;
    modules[0].source = source;
    dio_status status = try_code(e, modules, code->module_count);
    dio_free(modules);
    return status;
}

dio_status dio_hook_replace(dio_hook hook, dio_renderer renderer, const char *source) {
    DIO_REQUIRE(source);
    edit e;
    dio_status status = begin_edit(hook, renderer, &e);
    if (!status) status = replace(&e, source);
    dio_free(e.users.items);
    return status;
}
