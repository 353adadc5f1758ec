#include "render/core/hook_rewrite.h"

#include "render/core/hook.h"

#include <string.h>

enum { MOST_NESTING = 100 }; // of brackets; the compiler refuses more

// What an open parenthesis still lacks.
typedef enum lack { LACKS_NOTHING, LACKS_LEVEL, LACKS_PARENTHESIS } lack;

// A kernel has no neighbouring pixels. As with the tracer's own maps, a pixel's many samples do the filtering, so
// textures are read at full size and a pixel has no extent. A width stays above 0, since shaders divide by it.
static const struct {
    const char *word, *replacement;
    lack lack;
} replacements[] = {
    {"textureSample", "textureSampleLevel", LACKS_LEVEL},
    {"textureSampleBias", "textureSampleLevel", LACKS_NOTHING},
    {"textureSampleCompare", "textureSampleCompareLevel", LACKS_NOTHING},
    {"dpdx", "(0.0 * ", LACKS_PARENTHESIS},
    {"dpdxCoarse", "(0.0 * ", LACKS_PARENTHESIS},
    {"dpdxFine", "(0.0 * ", LACKS_PARENTHESIS},
    {"dpdy", "(0.0 * ", LACKS_PARENTHESIS},
    {"dpdyCoarse", "(0.0 * ", LACKS_PARENTHESIS},
    {"dpdyFine", "(0.0 * ", LACKS_PARENTHESIS},
    {"fwidth", "(1e-6 + 0.0 * ", LACKS_PARENTHESIS},
    {"fwidthCoarse", "(1e-6 + 0.0 * ", LACKS_PARENTHESIS},
    {"fwidthFine", "(1e-6 + 0.0 * ", LACKS_PARENTHESIS},
};

typedef struct rewriter {
    dio_text *out;
    const char *at;
    uint32_t place, *next_binding;
    struct {
        lack lack;
        uint32_t commas;
    } open[MOST_NESTING + 1]; // the first stands for no parenthesis
    size_t depth;
    lack next_lack;
    char previous; // the start of the last token
} rewriter;

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

// Block comments nest.
static const char *past_block_comment(const char *at) {
    size_t depth = 0;
    do {
        bool opens = starts_with(at, "/*"), closes = starts_with(at, "*/");
        depth = depth + opens - closes;
        at += opens || closes ? 2 : 1;
    } while (depth && *at);
    return at;
}

static const char *next_token(const char *at) {
    for (;;) {
        at += strspn(at, " \t\r\n");
        if (!starts_with(at, "//") && !starts_with(at, "/*")) return at;
        at = at[1] == '/' ? at + strcspn(at, "\n") : past_block_comment(at);
    }
}

static void copy(rewriter *r, size_t length) {
    dio_text_append(r->out, r->at, length);
    r->at += length;
}

void dio_write_hook_module_name(dio_text *out, const char *name, size_t length, uint32_t place) {
    static const char extension[] = ".wgsl";
    bool has_extension = length >= strlen(extension) && starts_with(name + length - strlen(extension), extension);
    dio_text_append(out, name, place && has_extension ? length - strlen(extension) : length);
    if (place) dio_text_print(out, "#%u", place);
}

// Only imports have strings.
static void rewrite_import(rewriter *r) {
    size_t length = strcspn(r->at + 1, *r->at == '"' ? "\"\n" : "'\n");
    copy(r, 1);
    const char *name = r->at;
    bool is_builtin = starts_with(name, "diorama/") || *name == '@';
    bool is_instance = length == strlen("instance") && starts_with(name, "instance");
    if (!is_builtin && !is_instance && *name != '.' && *name != '/') dio_text_print(r->out, "./");
    dio_write_hook_module_name(r->out, name, length, is_builtin ? 0 : r->place);
    r->at += length;
    copy(r, *r->at != 0);
}

// From the word `binding` to its closing parenthesis.
static void renumber_binding(rewriter *r) {
    dio_text_print(r->out, "binding(%u)", (*r->next_binding)++);
    for (size_t depth = 0; *r->at;) {
        char c = *r->at++;
        if (c == '\n') dio_text_append(r->out, "\n", 1);
        depth += c == '(';
        if (c == ')' && depth <= 1) return;
        depth -= c == ')';
    }
}

static bool is_word(const rewriter *r, size_t length, const char *word) {
    return length == strlen(word) && starts_with(r->at, word);
}

static void rewrite_word(rewriter *r, size_t length) {
    bool is_call = *next_token(r->at + length) == '(';
    if (r->previous == '@' && is_call && is_word(r, length, "binding")) {
        renumber_binding(r);
        return;
    }
    const char *replacement = NULL;
    for (size_t i = 0; is_call && i < DIO_COUNT_OF(replacements); i++) {
        if (!is_word(r, length, replacements[i].word)) continue;
        replacement = replacements[i].replacement;
        r->next_lack = replacements[i].lack;
    }
    if (is_word(r, length, "discard")) replacement = "dio_isDiscarded = true";
    dio_text_append(r->out, replacement ? replacement : r->at, replacement ? strlen(replacement) : length);
    r->at += length;
}

// The level follows the coordinates and any layer, and goes before an offset, which is a vector.
static bool level_belongs_here(const rewriter *r) {
    const char *next = next_token(r->at + 1);
    bool is_offset = r->open[r->depth].commas >= 2 && (starts_with(next, "vec2") || starts_with(next, "vec3"));
    return *r->at == ')' || (*r->at == ',' && (*next == ')' || is_offset));
}

static void rewrite_mark(rewriter *r) {
    char mark = *r->at;
    if (r->open[r->depth].lack == LACKS_LEVEL && level_belongs_here(r)) {
        dio_text_print(r->out, ", 0");
        r->open[r->depth].lack = LACKS_NOTHING;
    }
    copy(r, 1);
    r->open[r->depth].commas += mark == ',';
    if (mark == ')' && r->open[r->depth].lack == LACKS_PARENTHESIS) dio_text_print(r->out, ")");
    if (mark == ')' && r->depth) r->depth--;
    if (mark == '(' && r->depth < MOST_NESTING) {
        r->open[++r->depth].lack = r->next_lack;
        r->open[r->depth].commas = 0;
    }
    r->next_lack = LACKS_NOTHING;
}

void dio_rewrite_hook_module(dio_text *out, const char *source, uint32_t place, uint32_t *next_binding) {
    rewriter r = {.out = out, .at = source, .place = place};
    r.next_binding = next_binding;
    if (strstr(source, "discard")) {
        dio_text_print(out, "import { isDiscarded as dio_isDiscarded } from \"diorama/render/discard\"; ");
    }
    for (;;) {
        copy(&r, (size_t)(next_token(r.at) - r.at));
        char first = *r.at;
        size_t length = dio_identifier_length(r.at);
        if (!first) break;
        if (length) {
            rewrite_word(&r, length);
        } else if (first == '"' || first == '\'') {
            rewrite_import(&r);
        } else {
            rewrite_mark(&r);
        }
        r.previous = first;
    }
}
