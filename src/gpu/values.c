// Setting a draw's or a compute's values by name.
#include "gpu/invocation.h"

#include "gpu/bridge.h"

#include <string.h>

enum {
    REMEMBERED_SLOTS = 32, // from checking a list of values to applying it
    SLOT_INDEX_MASK = 0xffff,
};

static dio_status check_resource(const gpu_wiring *wiring, const dio_wgsl_slot *slot, const dio_value *value) {
    const gpu_binding *binding = &wiring->bindings[slot->binding];
    if (slot->is_part) return dio_fail(DIO_SET_VALUE_INVALID, value->name, "a resource sets a whole binding");
    if (binding->members_set) {
        return dio_fail(DIO_R1_OWNERSHIP_FLIP, value->name, "it was set with values, and now with a resource");
    }
    bool is_known =
        value->resource == binding->resource && binding->found.object && wiring->epoch == wiring->device->epoch;
    gpu_found found = {0};
    return is_known ? DIO_OK : dio_find_resource(wiring->device, binding, value->resource, &found);
}

static dio_status check_value(const gpu_wiring *wiring, const dio_wgsl_slot *slot, const dio_value *value) {
    if (value->type == DIO_VALUE_RESOURCE) return check_resource(wiring, slot, value);
    const gpu_binding *binding = &wiring->bindings[slot->binding];
    if (binding->desc.kind != DIO_WGSL_UNIFORM || binding->declared->type->runtime_sized) {
        return dio_fail_with_fix(DIO_SET_VALUE_INVALID, value->name,
                                 "Pass a buffer, texture or sampler with DIO_RESOURCE.",
                                 "only a uniform takes numbers or bytes");
    }
    if (binding->resource) {
        return dio_fail(DIO_R1_OWNERSHIP_FLIP, value->name, "it was set with a buffer, and now with values");
    }
    size_t size = 0;
    return dio_wgsl_check_value(slot, value, &size);
}

static void bind_resource(gpu_invocation *invocation, gpu_binding *binding, uint64_t id) {
    if (binding->resource == id) return;
    binding->resource = id;
    binding->members_set = 0;
    binding->found.object = NULL;
    binding->was_bridge = binding->desc.kind == DIO_WGSL_STORAGE && dio_child_find(&dio_bridge_child, id);
    if (!binding->desc.stages) return;
    invocation->wiring.groups[binding->declared->group].object = NULL;
    invocation->wiring.is_ready = false;
    dio_note_rebind(invocation);
}

static void apply_value(gpu_invocation *invocation, const dio_wgsl_slot *slot, const dio_value *value) {
    gpu_binding *binding = &invocation->wiring.bindings[slot->binding];
    if (value->type == DIO_VALUE_RESOURCE) {
        bind_resource(invocation, binding, value->resource);
    } else if (!binding->resource) { // one list may name a buffer and then values; the buffer wins
        if (binding->bytes) dio_wgsl_pack(slot, value, binding->bytes);
        binding->members_set |= slot->is_bare || slot->member >= 64 ? UINT64_MAX : (uint64_t)1 << slot->member;
        binding->captured_by = 0;
    }
}

// The room for a bundled draw's values is taken before any of them changes, since taking it can fail.
static dio_status stage_lasting(const gpu_invocation *invocation, bool has_numbers, void **out_staged) {
    if (!invocation->lasting || !has_numbers) return DIO_OK;
    gpu_device *device = invocation->child.device;
    size_t size = invocation->wiring.used_size;
    DIO_TRY(device->backend->upload_buffer(device->driver, invocation->lasting->native, 0, size, out_staged));
    device->counters.uniform_bytes += size;
    return DIO_OK;
}

static void fill_lasting(const gpu_invocation *invocation, void *staged) {
    if (staged) memcpy(staged, invocation->wiring.bytes, invocation->wiring.used_size);
}

dio_status dio_invocation_set(const gpu_kind *kind, uint64_t id, const dio_value *values, size_t count) {
    gpu_invocation *invocation = dio_invocation_get(NULL, kind, id);
    if (!invocation) return dio_last_status();
    if (count) DIO_REQUIRE(values);
    const dio_wgsl_reflection *reflection = &invocation->wiring.program->reflection;
    dio_wgsl_slot slots[REMEMBERED_SLOTS + 1];
    bool has_numbers = false;
    for (size_t i = 0; i < count; i++) {
        if (!values[i].name) return dio_fail(DIO_ARGUMENT, DIO_PATH("values[%zu].name", i), "is NULL");
        dio_wgsl_slot *slot = &slots[DIO_MIN(i, REMEMBERED_SLOTS)];
        DIO_TRY(dio_wgsl_find_slot(reflection, values[i].name, slot));
        DIO_TRY(check_value(&invocation->wiring, slot, &values[i]));
        has_numbers |= values[i].type != DIO_VALUE_RESOURCE;
    }
    void *staged = NULL;
    DIO_TRY(stage_lasting(invocation, has_numbers, &staged));
    for (size_t i = 0; i < count; i++) {
        dio_wgsl_slot *slot = &slots[DIO_MIN(i, REMEMBERED_SLOTS)];
        if (i >= REMEMBERED_SLOTS) dio_wgsl_find_slot(reflection, values[i].name, slot);
        apply_value(invocation, slot, &values[i]);
    }
    fill_lasting(invocation, staged);
    return DIO_OK;
}

// A slot's id is its index, under bits that tell whose it is.
static uint64_t slot_id(uint64_t owner, size_t index) {
    return ((owner * 0x9e3779b97f4a7c15U | (uint64_t)1 << 63) & ~(uint64_t)SLOT_INDEX_MASK) | index;
}

dio_status dio_invocation_find(const gpu_kind *kind, uint64_t id, const char *name, dio_slot *out) {
    DIO_REQUIRE(name);
    DIO_REQUIRE(out);
    gpu_invocation *invocation = dio_invocation_get(NULL, kind, id);
    if (!invocation) return dio_last_status();
    gpu_named_slot named = {.name = name, .is_resolved = true};
    DIO_TRY(dio_wgsl_find_slot(&invocation->wiring.program->reflection, name, &named.slot));
    size_t index = 0;
    while (index < invocation->slots.count && strcmp(invocation->slots.items[index].name, name) != 0) index++;
    if (index > SLOT_INDEX_MASK) return dio_fail(DIO_LIMIT, name, "%zu names already have slots", index);
    if (index == invocation->slots.count) {
        DIO_TRY(dio_keep_string(&invocation->arena, name, &named.name));
        DIO_TRY(dio_array_push(&invocation->slots, named));
    }
    out->id = slot_id(id, index);
    return DIO_OK;
}

dio_status dio_invocation_set_slot(const gpu_kind *kind, uint64_t id, dio_slot slot, dio_value value) {
    gpu_invocation *invocation = dio_invocation_get(NULL, kind, id);
    if (!invocation) return dio_last_status();
    size_t index = slot.id & SLOT_INDEX_MASK;
    if (index >= invocation->slots.count || slot.id != slot_id(id, index)) {
        return dio_fail(DIO_HANDLE, "slot", "it was not found on this %s", kind->handle.name);
    }
    gpu_named_slot *named = &invocation->slots.items[index];
    if (!named->is_resolved) {
        DIO_TRY(dio_wgsl_find_slot(&invocation->wiring.program->reflection, named->name, &named->slot));
        named->is_resolved = true;
    }
    value.name = named->name;
    DIO_TRY(check_value(&invocation->wiring, &named->slot, &value));
    void *staged = NULL;
    DIO_TRY(stage_lasting(invocation, value.type != DIO_VALUE_RESOURCE, &staged));
    apply_value(invocation, &named->slot, &value);
    fill_lasting(invocation, staged);
    return DIO_OK;
}

bool dio_invocation_uses(const gpu_kind *kind, uint64_t id, const char *name) {
    const gpu_invocation *live = name ? dio_child_find(kind, id) : NULL;
    bool is_current = live && live->shader_epoch == live->child.device->epoch;
    if (is_current && !dio_wgsl_may_have_slot(&live->wiring.program->reflection, name)) return false;
    dio_saved_error before;
    dio_save_error(&before);
    dio_mute_errors();
    const gpu_invocation *invocation = name ? dio_invocation_get(NULL, kind, id) : NULL;
    dio_wgsl_slot slot;
    bool is_found = invocation && dio_wgsl_find_slot(&invocation->wiring.program->reflection, name, &slot) == DIO_OK;
    dio_unmute_errors();
    dio_restore_error(&before);
    return is_found && invocation->wiring.bindings[slot.binding].desc.stages;
}
