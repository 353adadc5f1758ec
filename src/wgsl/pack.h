// From a name and tightly packed numbers to the bytes of a binding. Nothing here allocates or keeps state.
#pragma once

#include "wgsl/reflect.h"

#include <diorama/types.h>

#define DIO_WGSL_WHOLE UINT32_MAX

// A binding, or a part of one. It lasts as long as the reflection.
typedef struct dio_wgsl_slot {
    const dio_wgsl_type *type; // NULL for a texture or sampler
    uint32_t binding;          // an index into the reflection's bindings
    uint32_t offset;           // bytes from the start of the binding
    uint32_t member;           // which member of the binding's struct this lies in, or DIO_WGSL_WHOLE
    bool is_part;              // false if the name is the binding's alone
    bool is_bare;              // the name left out the binding
} dio_wgsl_slot;

// Takes "camera", "camera.viewProjection", "lights[2].color", "model[3].x", or any of those without the binding where
// only one binding has such a member. A name that matches nothing, or several, is DIO_RING1_UNSUPPORTED; a wrong member
// or index is DIO_SET_VALUE_INVALID.
dio_status dio_wgsl_find_slot(const dio_wgsl_reflection *reflection, const char *name, dio_wgsl_slot *out);

// False if the name's first word matches nothing, which is told without the cost of composing an error.
bool dio_wgsl_may_have_slot(const dio_wgsl_reflection *reflection, const char *name);

// Fails with DIO_SET_VALUE_INVALID unless `value` is exactly the slot's bytes, or exactly its numbers, of its type and
// finite. A runtime-sized array takes one or more whole elements. *out_size is how many bytes from slot->offset packing
// covers, which only then can pass the binding's type->size.
// `value->name` only names the error, and may be NULL.
dio_status dio_wgsl_check_value(const dio_wgsl_slot *slot, const dio_value *value, size_t *out_size);

// Writes a checked value at binding_bytes + slot->offset. Numbers leave padding as it was.
void dio_wgsl_pack(const dio_wgsl_slot *slot, const dio_value *value, void *binding_bytes);
