// The words and values of a text layer.
#pragma once

#include "formats/usd/layer.h"

typedef struct usd_word {
    // A mark is one character of punctuation. The three after it are given without their delimiters.
    enum { WORD_END, WORD_NAME, WORD_NUMBER, WORD_MARK, WORD_STRING, WORD_ASSET, WORD_PATH } kind;
    const char *text;
    size_t length;
    double number;
} usd_word;

typedef struct text_parser {
    usd_layers *layers;
    model_builder *builder;
    const char *start, *next, *end;
    usd_word word; // the current one
    DIO_ARRAY(double) numbers;
    DIO_ARRAY(const char *) texts;
    DIO_ARRAY(usd_sample) samples;
} text_parser;

void dio_usd_advance(text_parser *self);

static inline bool is_at_word(const text_parser *self, const char *text) {
    const usd_word *word = &self->word;
    return (word->kind == WORD_NAME || word->kind == WORD_MARK) && word->length == strlen(text) &&
           memcmp(word->text, text, word->length) == 0;
}

static inline bool accept_word(text_parser *self, const char *text) {
    bool found = is_at_word(self, text);
    if (found) dio_usd_advance(self);
    return found;
}

// Fails, naming the line and what should be there.
dio_status dio_usd_expected(const text_parser *self, const char *what);
dio_status dio_usd_expect(text_parser *self, const char *mark);

// A copy of the current word, which it then passes.
dio_status dio_usd_take_text(text_parser *self, const char **out);

// Reads a value of any shape. `type` is the attribute's, such as "float3", or "" for metadata.
dio_status dio_usd_read_value(text_parser *self, const char *type, usd_value *out);
