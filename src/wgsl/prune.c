#include "wgsl/prune.h"

#include "wgsl/reader.h"

typedef dio_wgsl_token token;

typedef struct pruner {
    dio_wgsl_reader reader;
    char *out;
    bool is_out_of_memory;
} pruner;

static bool is_builtin(const dio_wgsl_source *source) {
    return !source->is_file && strncmp(source->name, "diorama/", strlen("diorama/")) == 0;
}

static bool is_in_builtin(const dio_wgsl_linked *linked, const token *at) {
    size_t span = 0;
    while (span + 1 < linked->spans.count && linked->spans.items[span + 1].output <= at->offset) span++;
    return is_builtin(&linked->sources.items[linked->spans.items[span].source]);
}

// The evaluator knows nothing of locals, and would take an override's default.
static bool may_vary(const pruner *p, const token *at, const token *end) {
    for (; at < end; at++) {
        if (at->kind != DIO_TOKEN_WORD || at[-1].kind == '.') continue;
        const dio_wgsl_declaration *named = dio_wgsl_lookup(&p->reader.module, at);
        if (!at->is_global || (named && named->kind == DIO_WORD_OVERRIDE)) return true;
    }
    return false;
}

// Whether a condition is decided by the constants that it starts with. WGSL lets it have && or ||, but not both.
static bool is_decided(pruner *p, const token *at, bool *out) {
    for (;; at += 2) {
        const token *first = at;
        dio_status status = dio_wgsl_read_truth(&p->reader, &at, out);
        p->is_out_of_memory |= status == DIO_OUT_OF_MEMORY;
        if (status || may_vary(p, first, at)) return false;
        if (at->kind != '&' && at->kind != '|') return at->kind == '{';
        if (*out == (at->kind == '|')) return true;
    }
}

static bool is_blank(const pruner *p, const token *at) {
    return p->out[at->offset] == ' ';
}

static void blank(pruner *p, const token *at, const token *end) {
    for (; at < end; at++) memset(p->out + at->offset, ' ', at->length);
}

static const token *next_block(const token *at) {
    while (at->kind != '{') at += dio_wgsl_extent(at);
    return at;
}

static const token *past_block(const token *at) {
    at = next_block(at);
    return at + dio_wgsl_extent(at);
}

static bool always_returns(const token *block) {
    for (const token *at = block + 1; at < block + block->to_partner; at += dio_wgsl_extent(at)) {
        if (dio_wgsl_is_word(at, "return")) return true;
    }
    return false;
}

// `body_end` is the function's closing brace if the statement lies directly in its body, and otherwise NULL.
static void prune_if(pruner *p, const token *word, const token *body_end) {
    bool holds = false;
    if (dio_wgsl_is_word(word - 1, "break") || !is_decided(p, word + 1, &holds)) return;
    if (!is_in_builtin(p->reader.module.text.linked, word)) return;
    const token *block = next_block(word), *after = past_block(word), *end = after, *before = word - 1;
    while (is_blank(p, before)) before--;
    bool is_later_arm = dio_wgsl_keyword_of(before) == DIO_WORD_ELSE;
    while (dio_wgsl_keyword_of(end) == DIO_WORD_ELSE) end = past_block(end);
    if (holds) {
        blank(p, word, block);
        blank(p, after, body_end && !is_later_arm && always_returns(block) ? body_end : end);
    } else if (end > after) {
        blank(p, word, after + 1);
    } else {
        blank(p, is_later_arm ? before : word, after);
    }
}

static void prune_function(pruner *p, const dio_wgsl_declaration *function) {
    int depth = 0;
    for (const token *at = function->name; at < function->end; at++) {
        if (is_blank(p, at)) continue;
        depth += (at->kind == '{') - (at->kind == '}');
        if (dio_wgsl_is_word(at, "if")) prune_if(p, at, depth == 1 ? function->end - 1 : NULL);
    }
}

dio_status dio_wgsl_prune(const dio_wgsl_linked *linked, char **out) {
    *out = dio_duplicate_string(linked->text.chars);
    if (!*out) return DIO_OUT_OF_MEMORY;
    if (!is_builtin(&linked->sources.items[0])) return DIO_OK;
    dio_wgsl_symbols symbols = {0};
    pruner p = {{.module.text = {"", linked->text.chars, linked->text.length, .linked = linked}}, *out, false};
    dio_wgsl_outline *module = &p.reader.module;
    p.reader.arena = &p.reader.scratch;
    dio_status status = dio_wgsl_read_outline(module, &symbols);
    module->text.guesses++;
    for (size_t i = 0; !status && i < module->declarations.count; i++) {
        if (module->declarations.items[i].kind == DIO_WORD_FN) prune_function(&p, &module->declarations.items[i]);
    }
    dio_wgsl_outline_free(module);
    dio_wgsl_symbols_free(&symbols);
    dio_arena_free(&p.reader.scratch);
    return p.is_out_of_memory ? DIO_OUT_OF_MEMORY : status;
}
