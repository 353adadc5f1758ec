// Linking, reflection, the source map and packing. Lines of "//--" divide an input into the shader, and the modules
// "a", "b" and "c" that it may import.
#include "base/error.h"
#include "fuzz/fuzzer.h"
#include "wgsl/pack.h"

#include <diorama/compute.h>

#include <stdlib.h>
#include <string.h>

#define DIVIDER "\n//--\n"

enum { MOST_PACKED = 4096 };

static void pack_zeros(const dio_wgsl_reflection *reflection, const char *name) {
    static const uint32_t zeros[MOST_PACKED];
    dio_wgsl_slot slot;
    if (explained(dio_wgsl_find_slot(reflection, name, &slot)) || !slot.type) return;
    size_t least_size = reflection->bindings[slot.binding].type->size;
    if (least_size > MOST_PACKED || slot.offset > MOST_PACKED) return;
    for (dio_value_type type = DIO_VALUE_FLOAT; type <= DIO_VALUE_BYTES; type++) {
        dio_value value =
            dio_value_of(name, type, zeros, type == DIO_VALUE_BYTES ? slot.type->size : slot.type->numbers);
        size_t size = 0;
        if (explained(dio_wgsl_check_value(&slot, &value, &size))) continue;
        void *binding = malloc(DIO_MAX(least_size, slot.offset + size));
        dio_wgsl_pack(&slot, &value, binding);
        free(binding);
    }
}

static void check_type(const dio_wgsl_type *type) {
    assert_true(type->align && !(type->align & (type->align - 1)));
    for (uint32_t i = 0; type->shape == DIO_WGSL_STRUCT && i < type->count; i++) {
        assert_true((uint64_t)type->members[i].offset + type->members[i].type->size <= type->size);
    }
}

static void use_binding(const dio_wgsl_reflection *reflection, const dio_wgsl_binding *binding) {
    const dio_wgsl_type *type = binding->type;
    pack_zeros(reflection, binding->name);
    if (!type) return;
    check_type(type);
    pack_zeros(reflection, DIO_PATH("%s[1].y", binding->name));
    for (uint32_t i = 0; type->shape == DIO_WGSL_STRUCT && i < DIO_MIN(type->count, 4); i++) {
        pack_zeros(reflection, type->members[i].name);
        pack_zeros(reflection, DIO_PATH("%s.%s[2]", binding->name, type->members[i].name));
    }
}

static void reflect(const dio_wgsl_linked *linked) {
    dio_wgsl_reflection reflection;
    if (expect_one_of(dio_wgsl_reflect(linked, &reflection), DIO_WGSL_SYNTAX, DIO_WGSL_COMPILE, DIO_UNSUPPORTED,
                      DIO_LIMIT)) {
        return;
    }
    for (uint32_t i = 0; i < DIO_MIN(reflection.binding_count, 8); i++)
        use_binding(&reflection, &reflection.bindings[i]);
    for (uint32_t i = 0; i < reflection.entry_count; i++) {
        const dio_wgsl_entry *entry = &reflection.entries[i];
        assert_non_null(strstr(linked->text.chars, entry->symbol));
        assert_readable(entry->uses, reflection.binding_count);
        assert_readable(entry->inputs, entry->input_count * sizeof *entry->inputs);
        assert_readable(entry->outputs, entry->output_count * sizeof *entry->outputs);
    }
    dio_wgsl_reflection_free(&reflection);
}

// The driver's compiler must refuse what it cannot take, and not end the process.
static void compile(const char *linked_text) {
    static dio_gpu gpu;
    static dio_target target;
    if (!gpu.id) {
        keep_objects_between_inputs();
        assert_ok(dio_gpu_create(NULL, &gpu));
        assert_ok(dio_target_create(gpu, 1, 1, NULL, &target));
    }
    dio_shader shader;
    dio_compute compute;
    dio_draw draw;
    if (explained(dio_shader_create(gpu, linked_text, NULL, &shader))) return;
    if (!explained(dio_compute_create(shader, NULL, &compute))) dio_compute_destroy(compute);
    if (!explained(dio_effect_create(shader, NULL, &draw))) {
        explained(dio_draw_compile(draw, target));
        dio_draw_destroy(draw);
    }
    dio_shader_destroy(shader);
}

bool try_input(const uint8_t *bytes, size_t size) {
    char *text = memcpy(calloc(size + 1, 1), bytes, size);
    dio_wgsl_module modules[] = {{"a", NULL}, {"b", NULL}, {"c", NULL}};
    dio_wgsl_input input = {.text = text, .modules = modules, .imported_bindings = size % 4, .no_files = true};
    const char *last = text;
    for (char *end; input.module_count < DIO_COUNT_OF(modules) && (end = strstr(last, DIVIDER));) {
        *end = '\0';
        modules[input.module_count++].text = last = end + strlen(DIVIDER);
    }
    dio_wgsl_linked linked = {0};
    if (!expect_one_of(dio_wgsl_link(&input, &linked), DIO_WGSL_SYNTAX, DIO_WGSL_IMPORT, DIO_LIMIT)) {
        reflect(&linked);
        if (uses_driver() && linked.text.chars) compile(linked.text.chars);
        assert_non_null(dio_wgsl_locate(&linked, (uint32_t)size % 23, (uint32_t)size % 37).source);
        // The last module also stands in for what a compiler might say.
        explained(dio_wgsl_fail_to_compile(&linked, last, strlen(last)));
    }
    dio_wgsl_linked_free(&linked);
    free(text);
    return true;
}
