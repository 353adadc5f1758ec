// Evaluates the constant expressions that sizes, alignments, locations and binding numbers are written with.
#include "wgsl/arithmetic.h"
#include "wgsl/reader.h"

typedef dio_wgsl_token token;

typedef struct constant {
    dio_wgsl_number number;       // if it has no items
    const struct constant *items; // components, elements or members
    uint32_t count;
    bool is_vector;
    const dio_wgsl_type *type; // of an array or struct, where known; items take their types when they are picked
} constant;

static dio_status read_expression(dio_wgsl_reader *reader, const token **cursor, int least_precedence, constant *out);

enum { ANY_PRECEDENCE = 1, COMPARISON_PRECEDENCE = 3, TEMPLATE_PRECEDENCE = 7, UNARY_PRECEDENCE = 10 };

#define cannot_evaluate(reader, at)                                                                       \
    dio_wgsl_fail(DIO_UNSUPPORTED, &(reader)->module.text, (at)->offset,                                  \
                  "a layout depends on '%.*s' here, which cannot be evaluated; write the number instead", \
                  (at)->length, (reader)->module.text.chars + (at)->offset)

// ---- Values ----

static dio_status make_vector(dio_wgsl_reader *reader, const dio_wgsl_number *numbers, uint32_t count, constant *out) {
    constant *items = dio_arena_allocate(&reader->scratch, count, sizeof *items);
    if (!items) return DIO_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < count; i++) items[i].number = numbers[i];
    *out = count == 1 ? items[0] : (constant){.items = items, .count = count, .is_vector = true};
    return DIO_OK;
}

static uint32_t width_of(const constant *value) {
    return value->is_vector ? value->count : 1;
}

// A scalar stands for each component.
static dio_wgsl_number component(const constant *value, uint32_t index) {
    return value->is_vector ? value->items[index % value->count].number : value->number;
}

static dio_status convert(dio_wgsl_reader *reader, const dio_wgsl_type *type, constant *value) {
    if (type->shape > DIO_WGSL_VECTOR) {
        value->type = type;
        return DIO_OK;
    }
    dio_wgsl_number numbers[4];
    for (uint32_t i = 0; i < type->count; i++) numbers[i] = dio_wgsl_convert(component(value, i), type->scalar);
    return make_vector(reader, numbers, type->count, value);
}

static dio_status apply(dio_wgsl_reader *reader, const token *at, const char *operation, const constant *operands,
                        size_t count, constant *out) {
    uint32_t width = 1;
    for (size_t i = 0; i < count; i++) {
        if (i == 3 || (operands[i].items && !operands[i].is_vector)) return cannot_evaluate(reader, at);
        width = DIO_MAX(width, width_of(&operands[i]));
    }
    dio_wgsl_number results[4], numbers[3];
    for (uint32_t lane = 0; lane < width; lane++) {
        for (size_t i = 0; i < count; i++) numbers[i] = component(&operands[i], lane);
        if (!dio_wgsl_apply(operation, numbers, count, &results[lane])) return cannot_evaluate(reader, at);
    }
    if (width > 1) return make_vector(reader, results, width, out);
    *out = (constant){.number = results[0]};
    return DIO_OK;
}

static dio_status pick_item(dio_wgsl_reader *reader, const token *at, uint64_t index, constant *value) {
    const dio_wgsl_type *type = value->type;
    if (!value->items || index >= value->count || (type && index >= type->count)) return cannot_evaluate(reader, at);
    *value = value->items[index];
    if (!type) return DIO_OK;
    return convert(reader, type->members ? type->members[index].type : type->element, value);
}

static dio_status pick_member(dio_wgsl_reader *reader, const token *word, constant *value) {
    if (word->kind != DIO_TOKEN_WORD) return dio_wgsl_expected(&reader->module, word, "a member's name");
    const char *name = word->symbol->text;
    for (uint32_t i = 0; value->type && value->type->members && i < value->type->count; i++) {
        if (!strcmp(value->type->members[i].name, name)) return pick_item(reader, word, i, value);
    }
    static const char letters[] = "xyzwrgba";
    if (!value->is_vector || word->length > 4 || name[strspn(name, letters)]) return cannot_evaluate(reader, word);
    dio_wgsl_number numbers[4];
    for (uint32_t i = 0; i < word->length; i++) {
        numbers[i] = component(value, (uint32_t)(strchr(letters, name[i]) - letters) % 4);
    }
    return make_vector(reader, numbers, word->length, value);
}

// ---- Calls ----

static dio_status read_arguments(dio_wgsl_reader *reader, const token **cursor, constant *out) {
    const token *open = *cursor;
    DIO_TRY(dio_wgsl_take(reader, cursor, '('));
    const token *close = open + open->to_partner;
    size_t most = 1;
    for (const token *at = open + 1; at < close; at += dio_wgsl_extent(at)) most += at->kind == ',';
    DIO_TRY(dio_wgsl_spend(reader, open, most));
    constant *items = dio_arena_allocate(&reader->scratch, most, sizeof *items);
    if (!items) return DIO_OUT_OF_MEMORY;
    *out = (constant){.items = items};
    while (*cursor != close) {
        DIO_TRY(read_expression(reader, cursor, ANY_PRECEDENCE, &items[out->count++]));
        if (*cursor != close) DIO_TRY(dio_wgsl_take(reader, cursor, ','));
    }
    ++*cursor;
    return DIO_OK;
}

// Makes a scalar or vector of the components of the arguments in `value`; one is repeated, and none gives zeros.
static dio_status join_components(dio_wgsl_reader *reader, uint32_t width, constant *value) {
    dio_wgsl_number numbers[4] = {{.scalar = DIO_WGSL_I32, .is_abstract = true}};
    uint32_t filled = 0;
    for (uint32_t i = 0; i < value->count; i++) {
        const constant *argument = &value->items[i];
        for (uint32_t j = 0; j < width_of(argument) && filled < width; j++) numbers[filled++] = component(argument, j);
    }
    for (; filled < width; filled++) numbers[filled] = numbers[0];
    return make_vector(reader, numbers, width, value);
}

static dio_status read_call(dio_wgsl_reader *reader, const token **cursor, constant *out) {
    const token *word = *cursor;
    const char *name = word->symbol->text;
    const dio_wgsl_type *type = NULL;
    if (dio_wgsl_names_type(reader, word)) {
        DIO_TRY(dio_wgsl_read_type(reader, cursor, &type));
    } else if ((++*cursor)->kind != '(') {
        return cannot_evaluate(reader, word);
    }
    DIO_TRY(read_arguments(reader, cursor, out));
    if (type) {
        if (type->shape == DIO_WGSL_MATRIX) return cannot_evaluate(reader, word);
        if (type->shape <= DIO_WGSL_VECTOR) DIO_TRY(join_components(reader, type->count, out));
        return convert(reader, type, out);
    }
    if (!strcmp(name, "array")) return DIO_OK;
    if (word->length == 4 && !strncmp(name, "vec", 3) && name[3] >= '2' && name[3] <= '4') {
        return join_components(reader, (uint32_t)(name[3] - '0'), out);
    }
    return apply(reader, word, name, out->items, out->count, out);
}

// ---- Expressions ----

static dio_status read_declared(dio_wgsl_reader *reader, dio_wgsl_declaration *declaration, constant *out) {
    if (declaration->note) {
        *out = *(const constant *)declaration->note;
        return DIO_OK;
    }
    const token *at = declaration->name + 1;
    const dio_wgsl_type *type = NULL;
    if (at->kind == ':') {
        at++;
        DIO_TRY(dio_wgsl_read_type(reader, &at, &type));
    }
    DIO_TRY(dio_wgsl_take(reader, &at, '='));
    DIO_TRY(read_expression(reader, &at, ANY_PRECEDENCE, out));
    DIO_TRY(dio_wgsl_take(reader, &at, ';'));
    if (type) DIO_TRY(convert(reader, type, out));
    constant *kept = dio_arena_allocate(&reader->scratch, 1, sizeof *kept);
    if (!kept) return DIO_OUT_OF_MEMORY;
    *kept = *out;
    declaration->note = kept;
    return DIO_OK;
}

static dio_status read_primary(dio_wgsl_reader *reader, const token **cursor, constant *out) {
    const token *at = *cursor;
    *out = (constant){0};
    if (at->kind == DIO_TOKEN_WORD) {
        dio_wgsl_declaration *named = dio_wgsl_lookup(&reader->module, at);
        bool has_value = named && (named->kind == DIO_WORD_CONST || named->kind == DIO_WORD_OVERRIDE);
        bool is_true = dio_wgsl_is_word(at, "true");
        if (!has_value && !is_true && !dio_wgsl_is_word(at, "false")) return read_call(reader, cursor, out);
        ++*cursor;
        out->number = (dio_wgsl_number){.scalar = DIO_WGSL_BOOL, .integer = is_true};
        return has_value ? read_declared(reader, named, out) : DIO_OK;
    }
    if (at->kind == '(') {
        ++*cursor;
        DIO_TRY(read_expression(reader, cursor, ANY_PRECEDENCE, out));
        return dio_wgsl_take(reader, cursor, ')');
    }
    if (at->kind != DIO_TOKEN_NUMBER ||
        !dio_wgsl_parse_number(reader->module.text.chars + at->offset, at->length, &out->number)) {
        return dio_wgsl_expected(&reader->module, at, "a value");
    }
    ++*cursor;
    return DIO_OK;
}

static dio_status read_operand(dio_wgsl_reader *reader, const token **cursor, constant *out) {
    const token *at = *cursor;
    if (at->kind == '-' || at->kind == '~' || at->kind == '!') {
        ++*cursor;
        DIO_TRY(read_expression(reader, cursor, UNARY_PRECEDENCE, out));
        return apply(reader, at, (char[]){(char)at->kind, 0}, out, 1, out);
    }
    DIO_TRY(read_primary(reader, cursor, out));
    while ((at = *cursor)->kind == '.' || at->kind == '[') {
        ++*cursor;
        if (at->kind == '.') {
            DIO_TRY(pick_member(reader, at + 1, out));
            ++*cursor;
        } else {
            uint32_t index = 0;
            DIO_TRY(dio_wgsl_read_count(reader, cursor, false, &index));
            DIO_TRY(dio_wgsl_take(reader, cursor, ']'));
            DIO_TRY(pick_item(reader, at, index, out));
        }
    }
    return DIO_OK;
}

// WGSL makes authors bracket most mixtures, so any order that agrees with the rest serves. In a template list
// TEMPLATE_PRECEDENCE stops at `>` and `>>`, and no other comparison can give a count.
static const struct binary_operator {
    const char *text;
    int precedence;
} operators[] = {{"||", 1}, {"&&", 2}, {"==", 3}, {"!=", 3}, {"<=", 3}, {">=", 3}, {"<<", 7}, {">>", 6}, {"<", 3},
                 {">", 3},  {"|", 7},  {"^", 7},  {"&", 7},  {"+", 8},  {"-", 8},  {"*", 9},  {"/", 9},  {"%", 9}};

static const struct binary_operator *operator_at(const dio_wgsl_reader *reader, const token *at) {
    for (size_t i = 0; i < DIO_COUNT_OF(operators); i++) {
        const char *text = operators[i].text;
        if (!strncmp(reader->module.text.chars + at->offset, text, strlen(text))) return &operators[i];
    }
    return NULL;
}

static dio_status read_operations(dio_wgsl_reader *reader, const token **cursor, int least_precedence, constant *out) {
    DIO_TRY(read_operand(reader, cursor, out));
    for (;;) {
        const token *at = *cursor;
        const struct binary_operator *found = operator_at(reader, at);
        if (!found || found->precedence < least_precedence) return DIO_OK;
        *cursor += strlen(found->text);
        constant operands[2] = {*out};
        DIO_TRY(read_expression(reader, cursor, found->precedence + 1, &operands[1]));
        DIO_TRY(apply(reader, at, found->text, operands, 2, out));
    }
}

static dio_status read_expression(dio_wgsl_reader *reader, const token **cursor, int least_precedence, constant *out) {
    DIO_TRY(dio_wgsl_descend(reader, *cursor));
    dio_status status = read_operations(reader, cursor, least_precedence, out);
    reader->depth--;
    return status;
}

dio_status dio_wgsl_read_count(dio_wgsl_reader *reader, const token **cursor, bool in_template, uint32_t *out) {
    const token *first = *cursor;
    constant value;
    DIO_TRY(read_expression(reader, cursor, in_template ? TEMPLATE_PRECEDENCE : ANY_PRECEDENCE, &value));
    bool is_integer = !value.items && (value.number.scalar == DIO_WGSL_I32 || value.number.scalar == DIO_WGSL_U32);
    if (!is_integer || value.number.integer < 0 || value.number.integer > INT32_MAX) {
        return dio_wgsl_refuse(reader, first, "this must be an integer from 0 to %d", INT32_MAX);
    }
    *out = (uint32_t)value.number.integer;
    return DIO_OK;
}

dio_status dio_wgsl_read_truth(dio_wgsl_reader *reader, const token **cursor, bool *out) {
    const token *first = *cursor;
    constant value;
    DIO_TRY(read_expression(reader, cursor, COMPARISON_PRECEDENCE, &value));
    if (value.items || value.number.scalar != DIO_WGSL_BOOL) return cannot_evaluate(reader, first);
    *out = value.number.integer != 0;
    return DIO_OK;
}

dio_status dio_wgsl_read_attribute(dio_wgsl_reader *reader, const token *attributes, const char *name, uint32_t *out) {
    const token *at = dio_wgsl_find_attribute(attributes, name);
    if (!at) return DIO_OK;
    at++;
    DIO_TRY(dio_wgsl_take(reader, &at, '('));
    return dio_wgsl_read_count(reader, &at, false, out);
}

// ---- Overrides ----

// A default may use any built-in function, or an override that has no default itself, so it is not always a value
// that can be had here. Its type then is that of the first thing in it that has a concrete one.
static dio_status infer_scalar(dio_wgsl_reader *reader, const token *at, const token *end, dio_wgsl_scalar *out) {
    *out = DIO_WGSL_F32;
    for (; at < end; at++) {
        if (at->kind != DIO_TOKEN_WORD || !at->is_global) continue;
        const dio_wgsl_declaration *named = dio_wgsl_lookup(&reader->module, at);
        if (named && named->kind == DIO_WORD_OVERRIDE) return dio_wgsl_override_scalar(reader, named, out);
        if (!dio_wgsl_names_type(reader, at)) continue;
        const dio_wgsl_type *type = NULL;
        DIO_TRY(dio_wgsl_read_type(reader, &at, &type));
        *out = type->scalar;
        break;
    }
    return DIO_OK;
}

dio_status dio_wgsl_override_scalar(dio_wgsl_reader *reader, const dio_wgsl_declaration *override,
                                    dio_wgsl_scalar *out) {
    const token *at = override->name + 1;
    if (at->kind == ':') {
        const dio_wgsl_type *type = NULL;
        at++;
        DIO_TRY(dio_wgsl_read_type(reader, &at, &type));
        *out = type->scalar;
        return DIO_OK;
    }
    DIO_TRY(dio_wgsl_take(reader, &at, '='));
    DIO_TRY(dio_wgsl_descend(reader, at));
    constant value = {0};
    reader->module.text.guesses++;
    dio_status status = read_expression(reader, &(const token *){at}, ANY_PRECEDENCE, &value);
    reader->module.text.guesses--;
    *out = value.number.scalar;
    if (status && status != DIO_OUT_OF_MEMORY) status = infer_scalar(reader, at, override->end, out);
    reader->depth--;
    return status;
}
