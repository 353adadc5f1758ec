#include "render/core/hook_kernels.h"

#include "base/error.h"
#include "render/core/hook_attributes.h"

#include <string.h>

// The modules of one kernel. Their strings are in the arena.
typedef struct kernel_source {
    DIO_ARRAY(dio_shader_module) modules;
    dio_arena arena;
    dio_text name, text;                                   // of the module being written
    dio_text imports, calls, vertex_cases, material_cases; // the parts of "hooks"
    size_t most_attributes;
} kernel_source;

// Adds `name` and `text` as a module, and empties them.
static dio_status keep_module(kernel_source *s) {
    DIO_TRY(s->name.status);
    DIO_TRY(s->text.status);
    dio_shader_module module = {dio_arena_string(&s->arena, s->name.chars, s->name.length),
                                dio_arena_string(&s->arena, s->text.chars, s->text.length)};
    s->name.length = s->text.length = 0;
    return module.name && module.source ? dio_array_push(&s->modules, module) : DIO_OUT_OF_MEMORY;
}

static void write_name(dio_text *out, const char *name, uint32_t place) {
    dio_write_hook_module_name(out, name, strlen(name), place);
}

static dio_status add_own_modules(kernel_source *s, const dio_hook_source *hook, uint32_t place) {
    uint32_t first = place * DIO_BINDINGS_PER_HOOK, next = first;
    for (size_t i = 0; i < hook->code.module_count; i++) {
        write_name(&s->name, hook->code.modules[i].name, place);
        dio_rewrite_hook_module(&s->text, hook->code.modules[i].source, place, &next);
        DIO_TRY(keep_module(s));
    }
    if (next - first <= DIO_BINDINGS_PER_HOOK) return DIO_OK;
    return dio_fail(DIO_LIMIT, "hook", "has more than the %d bindings that it may have in the path tracer",
                    DIO_BINDINGS_PER_HOOK);
}

static void write_calls(kernel_source *s, const dio_hook_source *hook, const dio_hook_attributes *attributes,
                        uint32_t place) {
    dio_text *out = &s->imports;
    dio_text_print(out, "import * as hook%u from \"", place);
    write_name(out, hook->code.modules[0].name, place);
    dio_text_print(out, "\";\nimport { Instance as Instance%u } from \"", place);
    write_name(out, "instance", place);
    dio_text_print(out, "\";\n");
    out = &s->calls;
    dio_text_print(out, "fn instance%u(attributes: Attributes) -> Instance%u {\n    var instance: Instance%u;\n", place,
                   place, place);
    for (size_t i = 0; i < attributes->count; i++) {
        const dio_instance_field *field = attributes->fields[i];
        dio_text_print(out, "    instance.%s = bitcast<%s>(attributes[%zu].%.*s);\n", field->name,
                       dio_wgsl_type_of(field), i, (int)field->components, "xyzw");
    }
    dio_text_print(out, "    return instance;\n}\n");
    if (hook->vertex_function) {
        dio_text_print(&s->vertex_cases, "    if place == %uu { return hook%u.%s(value, instance%u(attributes)); }\n",
                       place, place, hook->vertex_function, place);
    }
    if (hook->material_function) {
        dio_text_print(&s->material_cases,
                       "    if place == %uu { return hook%u.%s(value, point, instance%u(attributes)); }\n", place,
                       place, hook->material_function, place);
    }
}

static dio_status add_hook(kernel_source *s, const dio_hook_use *use, uint32_t place) {
    const dio_hook_source *hook = dio_hook_source_of(use->hook);
    dio_hook_attributes attributes;
    DIO_TRY(dio_hook_attributes_of(use->hook, use->collection, &attributes));
    s->most_attributes = DIO_MAX(s->most_attributes, attributes.count);
    write_name(&s->name, "instance", place);
    dio_write_instance_module(&s->text, attributes.fields, attributes.count);
    DIO_TRY(keep_module(s));
    write_calls(s, hook, &attributes, place);
    return add_own_modules(s, hook, place);
}

static const char *chars_of(const dio_text *text) {
    return text->chars ? text->chars : "";
}

static dio_status add_hooks_module(kernel_source *s) {
    DIO_TRY(s->imports.status);
    DIO_TRY(s->calls.status);
    DIO_TRY(s->vertex_cases.status);
    DIO_TRY(s->material_cases.status);
    dio_text_print(&s->name, "hooks");
    dio_text_print(&s->text,
                   "import { Material } from \"diorama/pbr/material\";\n"
                   "import { SurfacePoint, Vertex } from \"diorama/render/hook\";\n%s%s"
                   "export const ATTRIBUTES = %zuu;\nexport alias Attributes = array<vec4u, %d>;\n"
                   "export fn hookVertex(place: u32, value: Vertex, attributes: Attributes) -> Vertex {\n"
                   "%s    return value;\n}\n"
                   "export fn hookMaterial(place: u32, value: Material, point: SurfacePoint, attributes: Attributes)\n"
                   "    -> Material {\n%s    return value;\n}\n",
                   s->imports.chars, s->calls.chars, s->most_attributes, DIO_MAX_HOOK_ATTRIBUTES,
                   chars_of(&s->vertex_cases), chars_of(&s->material_cases));
    return keep_module(s);
}

static dio_status compile(dio_programs *programs, dio_gpu gpu, const dio_kernel_desc *desc, const dio_hook_use *uses,
                          size_t use_count, dio_shader *out) {
    kernel_source s = {0};
    dio_status status = DIO_OK;
    for (size_t i = 0; i < desc->module_count && !status; i++) status = dio_array_push(&s.modules, desc->modules[i]);
    for (uint32_t i = 0; i < use_count && !status; i++) status = add_hook(&s, &uses[i], i);
    if (!status) status = add_hooks_module(&s);
    if (!status) {
        status =
            dio_compile_shader(programs, gpu, desc->shader, s.modules.items, s.modules.count, 1 << DIO_HOOK_GROUP, out);
    }
    void *blocks[] = {s.modules.items, s.name.chars,         s.text.chars,          s.imports.chars,
                      s.calls.chars,   s.vertex_cases.chars, s.material_cases.chars};
    for (size_t i = 0; i < DIO_COUNT_OF(blocks); i++) dio_free(blocks[i]);
    dio_arena_free(&s.arena);
    return status;
}

dio_status dio_find_hooked_kernel(dio_programs *programs, dio_gpu gpu, const dio_kernel_desc *desc,
                                  const dio_hook_use *uses, size_t use_count, dio_compute *out) {
    uint64_t key = dio_kernel_key(desc);
    for (size_t i = 0; i < use_count; i++) {
        key = dio_hash(key, (const uint64_t[]){uses[i].hook.id, uses[i].version, uses[i].schema}, 3 * sizeof key);
    }
    dio_program *program = dio_find_program(programs, key);
    if (program && !program->hooks) program->hooks = dio_duplicate(uses, use_count, sizeof *uses);
    if (!program || !program->hooks) return DIO_OUT_OF_MEMORY;
    program->hook_count = use_count;
    if (!program->shader.id) DIO_TRY(compile(programs, gpu, desc, uses, use_count, &program->shader));
    dio_compute_options options = dio_compute_defaults();
    options.label = options.entry = desc->entry;
    if (!program->compute.id) DIO_TRY(dio_compute_create(program->shader, &options, &program->compute));
    *out = program->compute;
    for (uint32_t i = 0, first = 0; i < use_count; i++, first += DIO_BINDINGS_PER_HOOK) {
        const dio_hook_source *hook = dio_hook_source_of(uses[i].hook);
        DIO_TRY(dio_set_kernel_hook_values(hook, *out, first, first + DIO_BINDINGS_PER_HOOK - 1));
    }
    return DIO_OK;
}
