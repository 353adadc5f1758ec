#include "render/core/hook_attributes.h"

#include "base/error.h"

#include <string.h>

static bool names_member(const char *source, const char *name) {
    size_t length = strlen(name);
    for (const char *dot = strchr(source, '.'); dot; dot = strchr(dot + 1, '.')) {
        if (dio_identifier_length(dot + 1) == length && strncmp(dot + 1, name, length) == 0) return true;
    }
    return false;
}

bool dio_hook_names_member(const dio_hook_source *hook, const char *name) {
    for (size_t i = 0; i < hook->code.module_count; i++) {
        if (names_member(hook->code.modules[i].source, name)) return true;
    }
    return false;
}

dio_status dio_find_hook_attributes(const dio_hook_source *hook, const dio_instance_field *fields, size_t field_count,
                                    const dio_instance_field *passed_over, const dio_instance_field **out,
                                    size_t *out_count) {
    *out_count = 0;
    for (size_t i = 0; i < field_count; i++) {
        if (&fields[i] == passed_over || !dio_hook_names_member(hook, fields[i].name)) continue;
        if (*out_count == DIO_MAX_HOOK_ATTRIBUTES) {
            return dio_fail(DIO_LIMIT, "hook", "names more than %d instance attributes", DIO_MAX_HOOK_ATTRIBUTES);
        }
        out[(*out_count)++] = &fields[i];
    }
    return DIO_OK;
}

dio_status dio_hook_attributes_of(dio_hook hook, dio_instances collection, dio_hook_attributes *out) {
    dio_instances_view view = dio_instances_view_defaults();
    if (collection.id) DIO_TRY(dio_instances_get_view(collection, &view));
    return dio_find_hook_attributes(dio_hook_source_of(hook), view.fields, view.field_count, NULL, out->fields,
                                    &out->count);
}

void dio_copy_hook_attributes(const dio_hook_attributes *attributes, const void *record, void *out) {
    memset(out, 0, attributes->count * sizeof(dio_vec4));
    for (size_t i = 0; i < attributes->count; i++) {
        const dio_instance_field *field = attributes->fields[i];
        memcpy((dio_vec4 *)out + i, (const char *)record + field->offset, field->components * sizeof(float));
    }
}

void dio_write_instance_module(dio_text *out, const dio_instance_field *const *fields, size_t count) {
    dio_text_print(out, "export struct Instance {\n%s", count ? "" : "    dio_nothing: u32,\n");
    for (size_t i = 0; i < count; i++)
        dio_text_print(out, "    %s: %s,\n", fields[i]->name, dio_wgsl_type_of(fields[i]));
    dio_text_print(out, "}\n");
}

const char *dio_wgsl_type_of(const dio_instance_field *field) {
    static const char *const types[] = {"f32",   "vec2f", "vec3f", "vec4f", "i32",   "vec2i",
                                        "vec3i", "vec4i", "u32",   "vec2u", "vec3u", "vec4u"};
    return types[field->format];
}
