#include "scene/instances/schema.h"

#include "base/error.h"
#include "scene/checks.h"

#include <math.h>
#include <string.h>

enum { USUAL_FIELD_BYTES = 96 }; // of the schema's arrays, and a short name

// ---- Declaring ----

// Such as 7, -1.5 or 2e3. strtod would depend on the locale, and take "inf" and "nan", which are fair names.
static bool is_numeric(const char *name) {
    static const char digits[] = "0123456789";
    name += strspn(name, " +-");
    if (name[0] == '0' && name[1] && strchr("xXbBoO", name[1]) && name[2]) {
        return name[2 + strspn(name + 2, "0123456789abcdefABCDEF")] == 0;
    }
    const char *end = name + strspn(name, ".0123456789");
    if (end > name && (*end == 'e' || *end == 'E')) {
        const char *exponent = end + 1 + strspn(end + 1, "+-");
        if (strspn(exponent, digits)) end = exponent + strspn(exponent, digits);
    }
    return end[strspn(end, " ")] == 0;
}

static const dio_instance_field *field_named(const dio_schema *schema, const char *name) {
    for (uint32_t i = 0; i < schema->field_count; i++) {
        if (strcmp(schema->fields[i].name, name) == 0) return &schema->fields[i];
    }
    return NULL;
}

static const char *fault_in_name(const dio_schema *schema, const char *name) {
    if (!*name) return "is empty";
    if (is_numeric(name)) return "is a number";
    if (strncmp(name, "world", 5) == 0 && name[5] >= '0' && name[5] <= '3' && !name[6]) {
        return "is reserved for a column of the world matrix";
    }
    return field_named(schema, name) ? "is declared twice" : NULL;
}

static dio_status declare(dio_schema *schema, const dio_instance_attribute *attribute) {
    static const dio_value_type types[] = {DIO_VALUE_FLOAT, DIO_VALUE_INT, DIO_VALUE_UINT};
    uint32_t index = schema->field_count, format = (uint32_t)attribute->format;
    const char *name = attribute->name ? attribute->name : "", *fault = fault_in_name(schema, name);
    if (fault) {
        return dio_fail_with_fix(DIO_INSTANCE_ATTRIBUTE, DIO_PATH("attributes[%u].name", index),
                                 "Name the attribute as the shader names its input.", "\"%.100s\" %s", name, fault);
    }
    if (format > DIO_INSTANCE_UINT32X4) {
        return dio_fail_with_fix(DIO_INSTANCE_ATTRIBUTE, DIO_PATH("attributes[%u].format", index),
                                 "Use a dio_instance_format.", "%u is no format", format);
    }
    dio_instance_field field = {dio_arena_string(&schema->memory, name, strlen(name)), attribute->format,
                                types[format / 4], format % 4 + 1, schema->stride};
    if (!field.name) return DIO_OUT_OF_MEMORY;
    schema->is_required[index] = !attribute->default_value;
    if (attribute->default_value) memcpy(schema->blank + field.offset, attribute->default_value, field.components * 4);
    if (field.type == DIO_VALUE_FLOAT) {
        DIO_TRY(dio_check_finite(DIO_INSTANCE_VALUE, DIO_PATH("attributes[%u].default_value", index),
                                 schema->blank + field.offset, field.components));
    }
    schema->fields[schema->field_count++] = field;
    schema->stride += field.components * 4;
    return DIO_OK;
}

dio_status dio_schema_build(dio_schema *schema, const dio_instance_attribute *attributes, size_t count) {
    if (count > DIO_MAX_INSTANCE_ATTRIBUTES) {
        return dio_fail(DIO_LIMIT, "attribute_count", "is %zu; the most is %d", count, DIO_MAX_INSTANCE_ATTRIBUTES);
    }
    if (count) DIO_REQUIRE(attributes);
    schema->memory.first_size = sizeof(dio_mat4) + count * USUAL_FIELD_BYTES; // a model has one for each of its parts
    schema->fields = dio_arena_allocate(&schema->memory, count, sizeof *schema->fields);
    schema->is_required = dio_arena_allocate(&schema->memory, count, sizeof *schema->is_required);
    schema->given = dio_arena_allocate(&schema->memory, count, sizeof(const dio_value *));
    schema->blank = dio_arena_allocate(&schema->memory, 4 + count, sizeof(dio_vec4));
    if (!schema->fields || !schema->is_required || !schema->given || !schema->blank) return DIO_OUT_OF_MEMORY;
    *(dio_mat4 *)schema->blank = (dio_mat4)DIO_MAT4_IDENTITY;
    schema->stride = sizeof(dio_mat4);
    for (size_t i = 0; i < count; i++) DIO_TRY(declare(schema, &attributes[i]));
    return DIO_OK;
}

dio_status dio_schema_find(const dio_schema *schema, const char *name, uint32_t *out) {
    DIO_REQUIRE(name);
    const dio_instance_field *field = field_named(schema, name);
    if (!field) return dio_fail(DIO_INSTANCE_ATTRIBUTE, name, "the collection has no attribute of that name");
    *out = (uint32_t)(field - schema->fields);
    return DIO_OK;
}

// ---- Values ----

typedef union number {
    float real;
    int32_t whole;
    uint32_t natural;
} number;

// Bytes are numbers of the field's own type.
static dio_value_type type_of(const dio_value *value, const dio_instance_field *field) {
    return value->type == DIO_VALUE_BYTES ? field->type : value->type;
}

static size_t size_of(const dio_value *value) {
    return (size_t)value->count * (value->type == DIO_VALUE_BYTES ? 1 : sizeof(number));
}

static double read_number(const void *numbers, dio_value_type type, size_t index) {
    number read;
    memcpy(&read, dio_item_at(numbers, sizeof read, index), sizeof read);
    return type == DIO_VALUE_FLOAT ? (double)read.real : type == DIO_VALUE_INT ? (double)read.whole : read.natural;
}

// `value` fits the type.
static number convert(double value, dio_value_type type) {
    if (type == DIO_VALUE_FLOAT) return (number){.real = (float)value};
    return type == DIO_VALUE_INT ? (number){.whole = (int32_t)value} : (number){.natural = (uint32_t)value};
}

static bool fits(double value, dio_value_type type) {
    if (type == DIO_VALUE_FLOAT) return isfinite(value);
    bool is_in_range =
        type == DIO_VALUE_INT ? value >= INT32_MIN && value <= INT32_MAX : value >= 0 && value <= UINT32_MAX;
    return is_in_range && value == (double)(int64_t)value;
}

static const char *description_of(dio_value_type type) {
    if (type == DIO_VALUE_FLOAT) return "a finite number";
    return type == DIO_VALUE_INT ? "a signed 32-bit integer" : "an unsigned 32-bit integer";
}

static dio_status check_value(const dio_instance_field *field, const dio_value *value, size_t record_count) {
    if ((unsigned)value->type > DIO_VALUE_BYTES) return dio_fail(DIO_INSTANCE_VALUE, field->name, "takes numbers");
    size_t size = size_of(value), size_of_one = field->components * sizeof(number);
    if (size != size_of_one && size != size_of_one * record_count) {
        return dio_fail(DIO_INSTANCE_VALUE, field->name, "takes %u numbers for each instance, but got %g for %zu",
                        field->components, (double)size / sizeof(number), record_count);
    }
    if (size && !value->data) return dio_fail(DIO_ARGUMENT, field->name, "its data is NULL");
    dio_value_type type = type_of(value, field);
    if (type == field->type && type != DIO_VALUE_FLOAT) return DIO_OK;
    for (size_t i = 0; i < size / sizeof(number); i++) {
        double given = read_number(value->data, type, i);
        if (!fits(given, field->type)) {
            return dio_fail(DIO_INSTANCE_VALUE, DIO_PATH("%s[%zu]", field->name, i), "is %.10g, but must be %s", given,
                            description_of(field->type));
        }
    }
    return DIO_OK;
}

static dio_status assign_to_fields(dio_schema *schema, const dio_value *values, size_t count) {
    if (count) DIO_REQUIRE(values);
    for (uint32_t i = 0; i < schema->field_count; i++) schema->given[i] = NULL;
    for (size_t i = 0; i < count; i++) {
        uint32_t index = 0;
        if (!values[i].name) return dio_fail(DIO_INSTANCE_ATTRIBUTE, DIO_PATH("values[%zu].name", i), "is NULL");
        DIO_TRY(dio_schema_find(schema, values[i].name, &index));
        if (schema->given[index]) {
            return dio_fail_with_fix(DIO_INSTANCE_ATTRIBUTE, values[i].name, "Keep one of the values.",
                                     "is given twice");
        }
        schema->given[index] = &values[i];
    }
    return DIO_OK;
}

dio_status dio_schema_match(dio_schema *schema, const dio_value *values, size_t value_count, size_t record_count,
                            bool is_adding) {
    DIO_TRY(assign_to_fields(schema, values, value_count));
    for (uint32_t i = 0; i < schema->field_count; i++) {
        if (schema->given[i]) {
            DIO_TRY(check_value(&schema->fields[i], schema->given[i], record_count));
        } else if (is_adding && schema->is_required[i]) {
            return dio_fail(DIO_INSTANCE_ATTRIBUTE, schema->fields[i].name, "has no default, so it must be given");
        }
    }
    return DIO_OK;
}

void dio_schema_pack(const dio_schema *schema, size_t index, char *record) {
    for (uint32_t i = 0; i < schema->field_count; i++) {
        const dio_value *value = schema->given[i];
        if (!value) continue;
        const dio_instance_field *field = &schema->fields[i];
        size_t size = field->components * sizeof(number);
        const void *numbers = dio_item_at(value->data, size_of(value) == size ? 0 : size, index);
        dio_value_type type = type_of(value, field);
        for (size_t k = 0; k < field->components; k++) {
            number packed;
            memcpy(&packed, dio_item_at(numbers, sizeof packed, k), sizeof packed);
            if (type != field->type) packed = convert(read_number(numbers, type, k), field->type);
            memcpy(record + field->offset + k * sizeof packed, &packed, sizeof packed);
        }
    }
}
