#include "formats/gltf/json_text.h"

#include "base/text.h"
#include "base/utf8.h"

#include <stdlib.h>

enum { DEEPEST_JSON = 256 };                   // the parser recurses
static const double BYTES_PER_JSON_MARK = 100; // about what the parser allocates for each bracket or comma

// The parser allocates by itself, so what it will take is counted first. So are the nodes, since parsing too many of
// them would take seconds.
static void weigh(gltf_loader *loader, model_bytes json) {
    size_t marks = 0, nodes = 0;
    ptrdiff_t depth = 0;
    bool in_string = false, in_nodes = false;
    for (size_t i = 0; i < json.size && depth <= DEEPEST_JSON; i++) {
        unsigned char c = json.data[i];
        if (c == '"') in_string = !in_string;
        if (c == '"' && in_string && depth == 1) {
            in_nodes = starts_with((model_bytes){json.data + i, json.size - i}, "\"nodes\"");
        }
        if (c == '\\') i++;
        if (in_string) continue;
        marks += c == '{' || c == '[' || c == ',';
        nodes += in_nodes && depth == 2 && c == '{';
        depth += (c == '{' || c == '[') - (c == '}' || c == ']');
    }
    dio_gltf_within(loader, NULL, (double)depth, "levels of JSON", DEEPEST_JSON, "fixed");
    dio_gltf_within(loader, NULL, (double)nodes, "nodes", loader->builder->options.max_nodes, "max_nodes");
    dio_gltf_afford(loader, NULL, (double)marks * BYTES_PER_JSON_MARK);
}

// ---- Mending ----
//
// JavaScript's parser takes much that a strict one refuses, and exporters leave more in names and `extras`. The text is
// copied with these changes, and parsed again:
//
//     a byte that is not UTF-8, half a surrogate pair, or U+0000    U+FFFD
//     a control character or a stray backslash in a string          the same, escaped
//     NaN                                                           null
//     Infinity, or a number too large for double                    1e308

typedef struct mender {
    model_bytes rest;
    dio_text out;
} mender;

// Writes `replacement` in place of the next `length` bytes, or with NULL those bytes themselves.
static void pass(mender *self, size_t length, const char *replacement) {
    dio_text_append(&self->out, replacement ? (const void *)replacement : self->rest.data,
                    replacement ? strlen(replacement) : length);
    self->rest.data += length, self->rest.size -= length;
}

// The UTF-16 code unit that an escape at `offset` stands for, or -1.
static long escaped_unit(model_bytes text, size_t offset) {
    char digits[5] = "";
    if (text.size < offset + 6 || memcmp(text.data + offset, "\\u", 2) != 0) return -1;
    memcpy(digits, text.data + offset + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

static void mend_escape(mender *self) {
    long unit = escaped_unit(self->rest, 0), next = escaped_unit(self->rest, 6);
    if (unit >= 0xd800 && unit < 0xdc00 && next >= 0xdc00 && next < 0xe000) {
        pass(self, 12, NULL);
    } else if (unit >= 0) {
        pass(self, 6, unit == 0 || (unit >= 0xd800 && unit < 0xe000) ? DIO_REPLACEMENT_CHARACTER : NULL);
    } else if (self->rest.size > 1 && self->rest.data[1] && strchr("\"\\/bfnrt", self->rest.data[1])) {
        pass(self, 2, NULL);
    } else {
        pass(self, 1, "\\\\");
    }
}

static size_t count_plain_characters(model_bytes text) {
    size_t count = 0;
    for (uint32_t code = 0; count < text.size;) {
        size_t length = dio_utf8_decode(text.data + count, text.size - count, &code);
        if (!length || code < ' ' || code == '"' || code == '\\') break;
        count += length;
    }
    return count;
}

static void mend_string(mender *self) {
    pass(self, 1, NULL);
    for (pass(self, count_plain_characters(self->rest), NULL); self->rest.size && *self->rest.data != '"';
         pass(self, count_plain_characters(self->rest), NULL)) {
        unsigned c = *self->rest.data;
        if (c == '\\') {
            mend_escape(self);
        } else {
            pass(self, 1, c && c < ' ' ? DIO_PATH("\\u%04x", c) : DIO_REPLACEMENT_CHARACTER);
        }
    }
    if (self->rest.size) pass(self, 1, NULL);
}

static bool is_in_word(unsigned char c) {
    return c == '+' || c == '-' || c == '.' || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

// strtod knows "NaN", "nan", "Infinity" and "inf", which is all that Python and C print.
static void mend_word(mender *self) {
    size_t length = 0, start = self->out.length;
    while (length < self->rest.size && is_in_word(self->rest.data[length])) length++;
    pass(self, length, NULL);
    if (self->out.status) return;
    char *end = NULL;
    double number = strtod(self->out.chars + start, &end);
    if (*end || isfinite(number)) return;
    self->out.length = start;
    pass(self, 0, isnan(number) ? "null" : number < 0 ? "-1e308" : "1e308");
}

static dio_text mend(model_bytes text) {
    mender self = {.rest = text};
    while (self.rest.size && !self.out.status) {
        if (*self.rest.data == '"') {
            mend_string(&self);
        } else if (is_in_word(*self.rest.data)) {
            mend_word(&self);
        } else {
            pass(&self, 1, NULL);
        }
    }
    return self.out;
}

// ---- Parsing ----

static json_t *parse(const void *text, size_t size, json_error_t *out_error) {
    return json_loadb(text, size, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, out_error);
}

static void parse_mended(gltf_loader *loader, model_bytes text, const json_error_t *flaw) {
    json_error_t error = *flaw;
    if (!dio_gltf_afford(loader, NULL, (double)text.size)) return;
    dio_text mended = mend(text);
    if (dio_gltf_check(loader, mended.status) && mended.length)
        loader->root = parse(mended.chars, mended.length, &error);
    dio_free(mended.chars);
    if (!loader->root) {
        dio_gltf_reject(loader, NULL, NULL, "bad JSON at line %d, column %d: %s", error.line, error.column, error.text);
    }
    dio_gltf_warn(loader, NULL, NULL, "bad JSON at line %d, column %d: %s; such characters and numbers are replaced",
                  flaw->line, flaw->column, flaw->text);
}

void dio_gltf_parse_json(gltf_loader *loader, model_bytes text) {
    weigh(loader, text);
    if (loader->status) return;
    json_error_t error;
    loader->root = parse(text.data, text.size, &error);
    if (!loader->root) parse_mended(loader, text, &error);
    if (!json_is_object(loader->root)) dio_gltf_reject(loader, NULL, NULL, "the JSON is not an object");
}
