// The outline of one module: its imports, its declarations, and which of their words reach module scope. Statements
// and expressions are left to the GPU's compiler.
#pragma once

#include "wgsl/lexer.h"

typedef struct dio_wgsl_declaration {
    dio_wgsl_keyword kind;             // DIO_WORD_IMPORT for the name that `import * as` gives a module
    const dio_wgsl_token *first, *end; // attributes included; `end` is one past the last
    const dio_wgsl_token *keyword;
    const dio_wgsl_token *name; // NULL for an assertion or a directive
    bool is_exported;
    struct dio_wgsl_outline *module; // the one that declares it, or that DIO_WORD_IMPORT names
    bool is_kept;                    // by the linker
    uint32_t height;                 // of the longest chain of declarations that a kept one uses
    void *note;                      // what reflection has worked out about it
} dio_wgsl_declaration;

// One imported name. Those of one statement share their path.
typedef struct dio_wgsl_import {
    const dio_wgsl_token *path;
    const dio_wgsl_token *name;  // NULL for the whole module
    const dio_wgsl_token *alias; // what the importer calls it
} dio_wgsl_import;

// Starts zeroed but for `text`, and stays where it is once read.
typedef struct dio_wgsl_outline {
    dio_wgsl_text text;
    dio_wgsl_tokens tokens;
    DIO_ARRAY(dio_wgsl_import) imports;
    DIO_ARRAY(dio_wgsl_declaration) declarations;
    dio_table scope; // from a symbol's address to its declaration
    uint32_t number; // among the shader's sources
} dio_wgsl_outline;

dio_status dio_wgsl_read_outline(dio_wgsl_outline *module, dio_wgsl_symbols *symbols);
void dio_wgsl_outline_free(dio_wgsl_outline *module);

// Makes `name` mean `declaration` in the module; fails if it already means something.
dio_status dio_wgsl_declare(dio_wgsl_outline *module, const dio_wgsl_token *name, dio_wgsl_declaration *declaration);

// What a word means at the module's top level, or NULL.
static inline dio_wgsl_declaration *dio_wgsl_lookup(const dio_wgsl_outline *module, const dio_wgsl_token *word) {
    return word->symbol->is_declared ? dio_table_get(&module->scope, (uintptr_t)word->symbol) : NULL;
}

// The token after the attributes that start at `at`, if any do.
const dio_wgsl_token *dio_wgsl_skip_attributes(const dio_wgsl_token *at);
// The name token of that one among the attributes that start at `at`, or NULL.
const dio_wgsl_token *dio_wgsl_find_attribute(const dio_wgsl_token *at, const char *name);
// Past the argument that starts at `at`, and its comma; at most `close`.
const dio_wgsl_token *dio_wgsl_next_argument(const dio_wgsl_token *at, const dio_wgsl_token *close);

bool dio_wgsl_is_binding(const dio_wgsl_declaration *declaration);
bool dio_wgsl_is_entry_point(const dio_wgsl_declaration *declaration);

// Sets is_global on the declaration's words (scopes.c).
dio_status dio_wgsl_mark_globals(dio_wgsl_outline *module, const dio_wgsl_declaration *declaration);

// Fails with "expected ..., found ...".
#define dio_wgsl_expected(module, token, what) (dio_wgsl_raise_expected(module, token, what), DIO_WGSL_SYNTAX)
DIO_COLD void dio_wgsl_raise_expected(const dio_wgsl_outline *module, const dio_wgsl_token *found, const char *what);
