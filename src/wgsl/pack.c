#include "wgsl/pack.h"

#include "base/error.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef dio_wgsl_type type;

// ---- Names ----

typedef struct step {
    const char *text;
    int length;
} step;

static step step_at(const char *text) {
    size_t length = strcspn(text, ".[");
    return (step){text, (int)DIO_MIN(length, INT32_MAX)};
}

// A name in a scoped group starts with the group's number, perhaps a range of its bindings, and a colon.
static size_t scope_length(const dio_wgsl_reflection *reflection, const char *name) {
    size_t length = reflection->scoped_groups ? strspn(name, "0123456789@-") : 0;
    return length && name[length] == ':' ? length + 1 : 0;
}

static step first_step(const dio_wgsl_reflection *reflection, const char *name) {
    return step_at(name + scope_length(reflection, name));
}

static bool can_reach(const dio_wgsl_reflection *reflection, const char *name, const dio_wgsl_binding *binding) {
    if (!dio_wgsl_is_scoped(reflection, binding)) return !scope_length(reflection, name);
    if (!scope_length(reflection, name) || name[0] != (char)('0' + binding->group)) return false;
    if (name[1] != '@') return name[1] == ':';
    char *dash = NULL;
    return binding->binding >= strtoull(name + 2, &dash, 10) && binding->binding <= strtoull(dash + 1, NULL, 10);
}

static bool step_is(step word, const char *name) {
    return !strncmp(name, word.text, (size_t)word.length) && !name[word.length];
}

// The index of that member or component; DIO_WGSL_WHOLE if there is none.
static uint32_t find_member(const type *parent, step word) {
    for (uint32_t i = 0; parent->shape == DIO_WGSL_STRUCT && i < parent->count; i++) {
        if (step_is(word, parent->members[i].name)) return i;
    }
    for (uint32_t i = 0; parent->shape == DIO_WGSL_VECTOR && word.length == 1 && i < parent->count; i++) {
        if (*word.text == "xyzw"[i] || *word.text == "rgba"[i]) return i;
    }
    return DIO_WGSL_WHOLE;
}

static void enter(dio_wgsl_slot *slot, uint32_t index) {
    const type *parent = slot->type;
    if (parent->members && !slot->is_part) slot->member = index;
    slot->offset += parent->members ? parent->members[index].offset : index * parent->stride;
    slot->type = parent->members ? parent->members[index].type : parent->element;
    slot->is_part = true;
}

typedef struct name_list {
    char text[400];
} name_list;

static void add_to_list(name_list *list, const char *name) {
    size_t used = strlen(list->text);
    (void)snprintf(list->text + used, sizeof list->text - used, "%s%s", used ? ", " : "", name);
}

static dio_status refuse_member(const char *name, const type *parent, step word) {
    name_list members = {0};
    for (uint32_t i = 0; parent->members && i < parent->count; i++) add_to_list(&members, parent->members[i].name);
    return dio_fail_with_fix(DIO_SET_VALUE_INVALID, name, "Use a member that the shader declares.",
                             "%s has no member '%.*s'%s%s", parent->name, word.length, word.text,
                             parent->members ? "; it has " : "", members.text);
}

static dio_status enter_index(const char *name, const char **rest, dio_wgsl_slot *slot) {
    const type *parent = slot->type;
    size_t digits = strspn(*rest + 1, "0123456789");
    if (**rest != '[' || !digits || (*rest)[digits + 1] != ']') {
        return dio_fail(DIO_SET_VALUE_INVALID, name, "a name continues with .member or [number]");
    }
    if (!parent->element) return dio_fail(DIO_SET_VALUE_INVALID, name, "%s cannot be indexed", parent->name);
    if (!parent->count) {
        return dio_fail_with_fix(DIO_SET_VALUE_INVALID, name, "Set the whole array, or bind a buffer and write to it.",
                                 "%s has no length of its own, so it cannot be indexed", parent->name);
    }
    unsigned long long index = strtoull(*rest + 1, NULL, 10);
    if (index >= parent->count) {
        return dio_fail(DIO_SET_VALUE_INVALID, name, "index %llu is past the end of %s", index, parent->name);
    }
    enter(slot, (uint32_t)index);
    *rest += digits + 2;
    return DIO_OK;
}

static dio_status refuse_name(const dio_wgsl_reflection *reflection, const char *name, step word) {
    name_list bindings = {0};
    for (uint32_t i = 0; i < reflection->binding_count; i++) {
        if (can_reach(reflection, name, &reflection->bindings[i])) add_to_list(&bindings, reflection->bindings[i].name);
    }
    return dio_fail(DIO_RING1_UNSUPPORTED, name, "binding '%.*s' does not exist; the shader has %s", word.length,
                    word.text, *bindings.text ? bindings.text : "none");
}

// Looks for a binding of that name, or with `is_bare` for one that has such a member. Leaves `out` alone if none does.
static dio_status find_start(const dio_wgsl_reflection *reflection, const char *name, step word, bool is_bare,
                             dio_wgsl_slot *out) {
    for (uint32_t i = 0; i < reflection->binding_count; i++) {
        const dio_wgsl_binding *binding = &reflection->bindings[i];
        if (!can_reach(reflection, name, binding)) continue;
        bool has_members = is_bare && binding->type && binding->type->members;
        uint32_t member = has_members ? find_member(binding->type, word) : DIO_WGSL_WHOLE;
        if (is_bare ? member == DIO_WGSL_WHOLE : !step_is(word, binding->name)) continue;
        if (out->binding != DIO_WGSL_WHOLE) {
            return dio_fail_with_fix(DIO_RING1_UNSUPPORTED, name,
                                     is_bare ? "Put the binding's name and a dot in front." : "Rename one of them.",
                                     "'%.*s' is ambiguous between the bindings '%s' and '%s'", word.length, word.text,
                                     reflection->bindings[out->binding].name, binding->name);
        }
        *out = (dio_wgsl_slot){.type = binding->type, .binding = i, .member = DIO_WGSL_WHOLE, .is_bare = is_bare};
        if (is_bare) enter(out, member);
    }
    return DIO_OK;
}

bool dio_wgsl_may_have_slot(const dio_wgsl_reflection *reflection, const char *name) {
    step word = first_step(reflection, name);
    for (uint32_t i = 0; i < reflection->binding_count; i++) {
        const dio_wgsl_binding *binding = &reflection->bindings[i];
        if (step_is(word, binding->name)) return true;
        if (binding->type && binding->type->members && find_member(binding->type, word) != DIO_WGSL_WHOLE) return true;
    }
    return false;
}

dio_status dio_wgsl_find_slot(const dio_wgsl_reflection *reflection, const char *name, dio_wgsl_slot *out) {
    DIO_REQUIRE(name);
    step word = first_step(reflection, name);
    dio_wgsl_slot slot = {.binding = DIO_WGSL_WHOLE};
    DIO_TRY(find_start(reflection, name, word, false, &slot));
    if (slot.binding == DIO_WGSL_WHOLE) DIO_TRY(find_start(reflection, name, word, true, &slot));
    if (slot.binding == DIO_WGSL_WHOLE) return refuse_name(reflection, name, word);
    for (const char *rest = word.text + word.length; *rest;) {
        if (!slot.type) return dio_fail(DIO_SET_VALUE_INVALID, name, "a texture or sampler has no parts");
        if (*rest != '.') {
            DIO_TRY(enter_index(name, &rest, &slot));
            continue;
        }
        word = step_at(rest + 1);
        uint32_t member = find_member(slot.type, word);
        if (member == DIO_WGSL_WHOLE) return refuse_member(name, slot.type, word);
        enter(&slot, member);
        rest = word.text + word.length;
    }
    *out = slot;
    return DIO_OK;
}

// ---- Checking ----

// The runtime-sized array that a type is or ends in.
static dio_wgsl_member tail_of(const type *whole) {
    return whole->members ? whole->members[whole->count - 1] : (dio_wgsl_member){.type = whole};
}

static dio_status check_bytes(const char *name, const type *wanted, uint32_t count) {
    if (count == wanted->size) return DIO_OK;
    if (!wanted->runtime_sized) {
        return dio_fail(DIO_SET_VALUE_INVALID, name, "%s takes %u bytes, not %u", wanted->name, wanted->size, count);
    }
    dio_wgsl_member tail = tail_of(wanted);
    if (count > wanted->size && (count - tail.offset) % tail.type->stride == 0) return DIO_OK;
    return dio_fail(DIO_SET_VALUE_INVALID, name, "%s takes %u bytes and %u for each element, at least %u; not %u",
                    wanted->name, tail.offset, tail.type->stride, wanted->size, count);
}

static dio_status check_count(const char *name, const type *wanted, uint32_t count, size_t *out_size) {
    *out_size = wanted->size;
    if (count == wanted->numbers) return DIO_OK;
    if (!wanted->runtime_sized) {
        return dio_fail(DIO_SET_VALUE_INVALID, name, "%s takes %u number%s, not %u", wanted->name, wanted->numbers,
                        wanted->numbers == 1 ? "" : "s", count);
    }
    dio_wgsl_member tail = tail_of(wanted);
    uint32_t each = tail.type->numbers, before = wanted->numbers - each;
    if (count < wanted->numbers || (count - before) % each) {
        return dio_fail(DIO_SET_VALUE_INVALID, name, "%s takes %u numbers and %u for each element; not %u",
                        wanted->name, before, each, count);
    }
    uint64_t size = tail.offset + (uint64_t)((count - before) / each) * tail.type->stride;
    if (size > INT32_MAX) return dio_fail(DIO_LIMIT, name, "the value passes 2 GiB");
    *out_size = DIO_MAX((size_t)size, wanted->size);
    return DIO_OK;
}

static dio_status check_number_type(const char *name, const type *wanted, dio_value_type given) {
    static const char *const names[] = {"floats", "signed integers", "unsigned integers"};
    if (wanted->scalar == DIO_WGSL_MIXED || wanted->scalar == DIO_WGSL_BOOL) {
        return dio_fail_with_fix(DIO_SET_VALUE_INVALID, name, "Set its members one by one, or pass its bytes.",
                                 "%s does not hold one type of number", wanted->name);
    }
    dio_value_type needed = wanted->scalar == DIO_WGSL_I32   ? DIO_VALUE_INT
                            : wanted->scalar == DIO_WGSL_U32 ? DIO_VALUE_UINT
                                                             : DIO_VALUE_FLOAT;
    if (given == needed) return DIO_OK;
    return dio_fail(DIO_SET_VALUE_INVALID, name, "%s takes %s, not %s", wanted->name, names[needed], names[given]);
}

static dio_status check_floats(const char *name, const type *wanted, const dio_value *value) {
    const float *numbers = value->data;
    float bound = wanted->scalar == DIO_WGSL_F16 ? 65520 : INFINITY; // the least that rounds to infinity
    for (uint32_t i = 0; i < value->count; i++) {
        if (DIO_UNLIKELY(!(fabsf(numbers[i]) < bound))) {
            return dio_fail_with_fix(DIO_SET_VALUE_INVALID, name, "Pass finite numbers.",
                                     "number %u is %g, which %s cannot hold", i, numbers[i], wanted->name);
        }
    }
    return DIO_OK;
}

dio_status dio_wgsl_check_value(const dio_wgsl_slot *slot, const dio_value *value, size_t *out_size) {
    const char *name = value->name ? value->name : "value";
    const type *wanted = slot->type;
    if ((unsigned)value->type > DIO_VALUE_RESOURCE) return dio_fail(DIO_ARGUMENT, name, "has an unknown value type");
    if (!wanted) return dio_fail(DIO_SET_VALUE_INVALID, name, "takes a texture or sampler, not numbers");
    if (value->type == DIO_VALUE_RESOURCE) {
        return dio_fail(DIO_SET_VALUE_INVALID, name, "%s takes numbers; only a whole binding takes a resource",
                        wanted->name);
    }
    if (!value->data) return dio_fail(DIO_SET_VALUE_INVALID, name, "its data is NULL");
    if (value->type == DIO_VALUE_BYTES) {
        *out_size = value->count;
        return check_bytes(name, wanted, value->count);
    }
    DIO_TRY(check_number_type(name, wanted, value->type));
    DIO_TRY(check_count(name, wanted, value->count, out_size));
    return value->type == DIO_VALUE_FLOAT ? check_floats(name, wanted, value) : DIO_OK;
}

// ---- Packing ----

// Rounds to the nearest IEEE 754 binary16, ties to even. The value is in its range.
static uint16_t to_half(float value) {
    int exponent = 0;
    (void)frexpf(fmaxf(fabsf(value), 0x1p-14F), &exponent);
    // The significand's leading one, and any carry out of rounding, add to the exponent's field.
    int bits = ((exponent + 13) << 10) + (int)rintf(ldexpf(fabsf(value), 11 - exponent));
    return (uint16_t)(bits | (signbit(value) ? 0x8000 : 0));
}

typedef struct source {
    const unsigned char *next, *end;
} source;

static void pack_numbers(const type *shape, source *from, unsigned char *to) {
    bool is_half = shape->scalar == DIO_WGSL_F16;
    if (!is_half && !shape->runtime_sized && shape->size == shape->numbers * 4) {
        memcpy(to, from->next, shape->size);
        from->next += shape->size;
    } else if (shape->shape == DIO_WGSL_SCALAR) {
        float number = 0;
        memcpy(&number, from->next, sizeof number);
        from->next += sizeof number;
        memcpy(to, &(uint16_t){to_half(number)}, sizeof(uint16_t));
    } else if (shape->members) {
        for (uint32_t i = 0; i < shape->count; i++) {
            pack_numbers(shape->members[i].type, from, to + shape->members[i].offset);
        }
    } else {
        for (size_t i = 0; shape->count ? i < shape->count : from->next < from->end; i++) {
            pack_numbers(shape->element, from, to + i * shape->stride);
        }
    }
}

void dio_wgsl_pack(const dio_wgsl_slot *slot, const dio_value *value, void *binding_bytes) {
    unsigned char *to = (unsigned char *)binding_bytes + slot->offset;
    const unsigned char *data = value->data;
    if (value->type == DIO_VALUE_BYTES) {
        memcpy(to, data, value->count);
    } else {
        pack_numbers(slot->type, &(source){data, data + (size_t)value->count * 4}, to);
    }
}
