// The instance attributes that a hook reads.
#pragma once

#include "base/text.h"
#include "render/core/hook.h"

enum { DIO_MAX_HOOK_ATTRIBUTES = 6 };

// Whether its WGSL has that name after a dot.
bool dio_hook_names_member(const dio_hook_source *hook, const char *name);

// Those of the fields that it names, in their order, other than `passed_over`, which may be NULL.
dio_status dio_find_hook_attributes(const dio_hook_source *hook, const dio_instance_field *fields, size_t field_count,
                                    const dio_instance_field *passed_over, const dio_instance_field **out,
                                    size_t *out_count);

// The same for a collection, which may be null.
typedef struct dio_hook_attributes {
    const dio_instance_field *fields[DIO_MAX_HOOK_ATTRIBUTES];
    size_t count;
} dio_hook_attributes;
dio_status dio_hook_attributes_of(dio_hook hook, dio_instances collection, dio_hook_attributes *out);

// Copies them from an instance's record to 16 bytes each.
void dio_copy_hook_attributes(const dio_hook_attributes *attributes, const void *record, void *out);

// The module "instance" that hooks import.
void dio_write_instance_module(dio_text *out, const dio_instance_field *const *fields, size_t count);

const char *dio_wgsl_type_of(const dio_instance_field *field);
