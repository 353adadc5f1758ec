#include "gpu/invocation.h"

#include "gpu/buffer.h"

#include <math.h>
#include <string.h>

enum { MAX_CONSTANTS = 65536 }; // WGSL's ids of overrides end there

static dio_status keep_constants(gpu_invocation *invocation, const dio_constant *constants, size_t count) {
    if (count == 0) return DIO_OK;
    DIO_REQUIRE(constants);
    if (count > MAX_CONSTANTS) return dio_fail(DIO_LIMIT, "options.constant_count", "%zu is over 65536", count);
    invocation->constants = dio_arena_allocate(&invocation->arena, 2 * count, sizeof *constants);
    if (!invocation->constants) return DIO_OUT_OF_MEMORY;
    invocation->keyed_constants = invocation->constants + count;
    invocation->constant_count = count;
    for (size_t i = 0; i < count; i++) {
        if (!constants[i].name) return dio_fail(DIO_ARGUMENT, DIO_PATH("options.constants[%zu].name", i), "is NULL");
        if (!isfinite(constants[i].value)) return dio_fail(DIO_SHADER_CONSTANT, constants[i].name, "is not finite");
        invocation->constants[i] = constants[i];
        DIO_TRY(dio_keep_string(&invocation->arena, constants[i].name, &invocation->constants[i].name));
    }
    return DIO_OK;
}

dio_status dio_invocation_init(gpu_invocation *invocation, const gpu_shader *shader, const dio_constant *constants,
                               size_t constant_count, gpu_adopt_fn adopt) {
    invocation->shader.id = shader->child.id;
    invocation->adopt = adopt;
    DIO_TRY(keep_constants(invocation, constants, constant_count));
    return adopt(invocation, shader->program);
}

void dio_note_rebind(gpu_invocation *invocation) {
    invocation->rebinds++;
    invocation->child.device->rebinds += invocation->is_bundled;
}

void dio_invocation_release(gpu_child *child) {
    gpu_invocation *invocation = (gpu_invocation *)child;
    dio_note_rebind(invocation);
    dio_retire(invocation->lasting);
    dio_wiring_free(&invocation->wiring);
    dio_free(invocation->slots.items);
    dio_arena_free(&invocation->arena);
}

// ---- Changing programs ----

static const char *key_of(const gpu_program *program, const char *name) {
    for (uint32_t i = 0; i < program->reflection.override_count; i++) {
        if (strcmp(program->reflection.overrides[i].name, name) == 0) return program->reflection.overrides[i].key;
    }
    return NULL;
}

dio_status dio_invocation_wire(gpu_invocation *invocation, gpu_program *program, const dio_wgsl_entry *const *entries,
                               size_t entry_count) {
    for (size_t i = 0; i < invocation->constant_count; i++) {
        const char *name = invocation->constants[i].name;
        if (!key_of(program, name)) return dio_fail(DIO_SHADER_CONSTANT, name, "the shader has no such override");
    }
    gpu_wiring wiring;
    dio_status status = dio_wiring_init(&wiring, invocation->child.device, program, entries, entry_count);
    if (!status && invocation->wiring.program) dio_wiring_inherit(&wiring, &invocation->wiring);
    dio_wiring_free(status ? &wiring : &invocation->wiring);
    if (status) return status;
    invocation->wiring = wiring;
    for (size_t i = 0; i < invocation->constant_count; i++) {
        const dio_constant *constant = &invocation->constants[i];
        invocation->keyed_constants[i] = (dio_constant){key_of(program, constant->name), constant->value};
    }
    for (size_t i = 0; i < invocation->slots.count; i++) invocation->slots.items[i].is_resolved = false;
    dio_retire(invocation->lasting);
    invocation->lasting = NULL;
    dio_note_rebind(invocation);
    return DIO_OK;
}

dio_status dio_follow_reload(gpu_invocation *invocation) {
    const gpu_shader *shader = dio_child_find(&dio_shader_child, invocation->shader.id);
    gpu_program *program = shader ? shader->program : invocation->wiring.program;
    if (program != invocation->wiring.program && program->module->serial != invocation->refused_module) {
        dio_mute_errors();
        dio_status status = invocation->adopt(invocation, program);
        dio_unmute_errors();
        const dio_error *error = dio_last_error();
        if (status == DIO_OUT_OF_MEMORY) return dio_fail(status, error->path, "%s", error->message);
        if (status) {
            dio_warn(status, error->path, "%s keeps its old shader: %s", invocation->label, error->message);
            invocation->refused_module = program->module->serial;
        }
    }
    invocation->shader_epoch = invocation->child.device->epoch;
    return DIO_OK;
}

// ---- For bundles and pipelines ----

dio_status dio_invocation_make_lasting(gpu_invocation *invocation) {
    const gpu_wiring *wiring = &invocation->wiring;
    invocation->is_bundled = true;
    if (invocation->lasting || wiring->used_size == 0) return DIO_OK;
    gpu_object *lasting = NULL;
    DIO_TRY(dio_create_storage(wiring->device, DIO_BUFFER_UNIFORM, wiring->used_size, &lasting));
    dio_status status = dio_upload(lasting, 0, wiring->bytes, wiring->used_size);
    if (status) {
        dio_release(lasting);
        return status;
    }
    wiring->device->counters.uniform_bytes += wiring->used_size;
    invocation->lasting = lasting;
    return DIO_OK;
}

gpu_stage_desc dio_invocation_stage(const gpu_invocation *invocation, const dio_wgsl_entry *entry) {
    return (gpu_stage_desc){invocation->wiring.program->module->native, entry->symbol, invocation->keyed_constants,
                            invocation->constant_count};
}

uint64_t dio_invocation_hash(const gpu_invocation *invocation, const dio_wgsl_entry *first,
                             const dio_wgsl_entry *second) {
    const dio_wgsl_entry *entries = invocation->wiring.program->reflection.entries;
    ptrdiff_t indices[] = {first ? first - entries : -1, second ? second - entries : -1};
    uint64_t hash = dio_hash(0, indices, sizeof indices);
    for (size_t i = 0; i < invocation->constant_count; i++) {
        const dio_constant *constant = &invocation->constants[i];
        hash =
            dio_hash(dio_hash(hash, constant->name, strlen(constant->name)), &constant->value, sizeof constant->value);
    }
    return hash;
}
