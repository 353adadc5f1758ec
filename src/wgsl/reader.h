// What the parts of reflection share: types and constant expressions use one another. Each function that takes a cursor
// moves it past what it read.
#pragma once

#include "wgsl/reflect.h"
#include "wgsl/syntax.h"

typedef struct dio_wgsl_reader {
    dio_wgsl_outline module; // the linked text
    dio_arena *arena;        // the reflection's
    dio_arena scratch;
    uint32_t depth; // of recursion
    size_t steps;   // spent on types and expressions
} dio_wgsl_reader;

#define dio_wgsl_refuse(reader, token, ...) \
    dio_wgsl_fail(DIO_WGSL_SYNTAX, &(reader)->module.text, (token)->offset, __VA_ARGS__)

// Entry points may share a struct or a constant, which is read again for each. This bounds the total.
static inline dio_status dio_wgsl_spend(dio_wgsl_reader *reader, const dio_wgsl_token *at, size_t steps) {
    reader->steps += steps;
    if (reader->steps <= 4 * reader->module.tokens.count + 500000) return DIO_OK;
    return dio_wgsl_fail(DIO_LIMIT, &reader->module.text, at->offset, "types and constants take too long to evaluate");
}

// Counts one more level of recursion, which the caller takes off `depth` again; fails if there are too many.
static inline dio_status dio_wgsl_descend(dio_wgsl_reader *reader, const dio_wgsl_token *at) {
    if (reader->depth >= 2 * DIO_WGSL_MAX_NESTING) {
        return dio_wgsl_fail(DIO_LIMIT, &reader->module.text, at->offset,
                             "types and constants nest too deeply here, or are defined by themselves");
    }
    DIO_TRY(dio_wgsl_spend(reader, at, 1));
    reader->depth++;
    return DIO_OK;
}

// Steps over a punctuation mark, or fails.
static inline dio_status dio_wgsl_take(const dio_wgsl_reader *reader, const dio_wgsl_token **cursor, char mark) {
    const char quoted[] = {'\'', mark, '\'', 0};
    if ((*cursor)->kind != (uint8_t)mark) return dio_wgsl_expected(&reader->module, *cursor, quoted);
    ++*cursor;
    return DIO_OK;
}

// ---- layout.c ----

// The author's name for a word, in the reflection's arena; NULL when memory has run out.
const char *dio_wgsl_author_name(dio_wgsl_reader *reader, const dio_wgsl_token *word);

dio_status dio_wgsl_read_type(dio_wgsl_reader *reader, const dio_wgsl_token **cursor, const dio_wgsl_type **out);
// Whether the word starts a type that dio_wgsl_read_type knows.
bool dio_wgsl_names_type(const dio_wgsl_reader *reader, const dio_wgsl_token *word);
// The type specifier that `specifier` stands for, which is itself unless it is an alias.
const dio_wgsl_token *dio_wgsl_follow_aliases(const dio_wgsl_reader *reader, const dio_wgsl_token *specifier);

// Reads "attributes name: type," in a struct or a parameter list.
typedef struct dio_wgsl_field {
    const dio_wgsl_token *attributes, *name, *specifier;
    const dio_wgsl_type *type;
} dio_wgsl_field;
dio_status dio_wgsl_read_field(dio_wgsl_reader *reader, const dio_wgsl_token **cursor, dio_wgsl_field *out);

// ---- constants.c ----

// An expression whose value is an integer from 0 to 2^31 - 1. In a template list, `>` ends it.
dio_status dio_wgsl_read_count(dio_wgsl_reader *reader, const dio_wgsl_token **cursor, bool in_template, uint32_t *out);
// The same of an attribute's argument. Leaves *out alone if `attributes` lack that one.
dio_status dio_wgsl_read_attribute(dio_wgsl_reader *reader, const dio_wgsl_token *attributes, const char *name,
                                   uint32_t *out);
// A constant bool, up to any && or ||.
dio_status dio_wgsl_read_truth(dio_wgsl_reader *reader, const dio_wgsl_token **cursor, bool *out);
// The type of an override, declared or inferred.
dio_status dio_wgsl_override_scalar(dio_wgsl_reader *reader, const dio_wgsl_declaration *override,
                                    dio_wgsl_scalar *out);

// ---- usage.c ----

// Fills a dio_wgsl_use for each binding. The `note` of a binding's declaration is its row of `bindings`.
dio_status dio_wgsl_find_uses(dio_wgsl_reader *reader, dio_wgsl_declaration *entry,
                              const dio_wgsl_reflection *reflection, uint8_t *out);
