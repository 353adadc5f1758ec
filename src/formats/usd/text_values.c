#include "formats/usd/text_values.h"

#include "formats/parts/numbers.h"

// ---- Words ----

static bool stands_at(const text_parser *self, const char *at, const char *text, size_t length) {
    return (size_t)(self->end - at) >= length && memcmp(at, text, length) == 0;
}

// Where `closing` next stands, or the end of the file.
static const char *find_closing(const text_parser *self, const char *at, const char *closing, size_t length,
                                bool has_escapes) {
    while (at < self->end && !stands_at(self, at, closing, length))
        at += has_escapes && *at == '\\' && at + 1 < self->end ? 2 : 1;
    return at;
}

static const char *skip_blanks(const text_parser *self, const char *at) {
    while (at < self->end) {
        if ((unsigned char)*at <= ' ' || *at == ';') {
            at++;
        } else if (*at == '#' || stands_at(self, at, "//", 2)) {
            while (at < self->end && *at != '\n' && *at != '\r') at++;
        } else if (stands_at(self, at, "/*", 2)) {
            at = find_closing(self, at + 2, "*/", 2, false);
            at += at < self->end ? 2 : 0;
        } else {
            break;
        }
    }
    return at;
}

static bool is_in_name(char c) {
    return (unsigned char)((c | ' ') - 'a') < 26 || (unsigned char)(c - '0') < 10 || c == '_' || c == ':' || c & 0x80;
}

// Strings and assets may have three of their delimiter at each end. One that never closes reads as the end of the file.
static void read_delimited(text_parser *self, const char *at) {
    const char closing[3] = {(char)(*at == '<' ? '>' : *at), *at, *at};
    size_t length = stands_at(self, at, closing, 3) ? 3 : 1;
    bool is_string = *at == '"' || *at == '\'';
    const char *stop = find_closing(self, at + length, closing, length, is_string);
    self->word = (usd_word){is_string    ? WORD_STRING
                            : *at == '@' ? WORD_ASSET
                                         : WORD_PATH,
                            at + length, (size_t)(stop - at) - length, 0};
    self->next = stop < self->end ? stop + length : stop;
    if (stop == self->end) self->word.kind = WORD_END;
}

void dio_usd_advance(text_parser *self) {
    const char *at = skip_blanks(self, self->next), *stop = NULL;
    self->word = (usd_word){WORD_END, at, 0, 0};
    self->next = at;
    if (at == self->end) return;
    if (*at == '"' || *at == '\'' || *at == '@' || *at == '<') {
        read_delimited(self, at);
        return;
    }
    if (strchr("0123456789-+.", *at)) stop = dio_parse_number(at, self->end, false, &self->word.number);
    self->word.kind = stop ? WORD_NUMBER : is_in_name(*at) && *at != ':' ? WORD_NAME : WORD_MARK;
    if (!stop) stop = at + 1;
    while (self->word.kind == WORD_NAME && stop < self->end && is_in_name(*stop)) stop++;
    self->word.length = (size_t)(stop - at);
    self->next = stop;
}

dio_status dio_usd_expected(const text_parser *self, const char *what) {
    if (self->word.kind == WORD_END)
        return dio_fail(DIO_MODEL_INVALID, "", "the USD file is truncated: it ends where %s should be", what);
    return dio_fail(DIO_MODEL_INVALID, "", "line %llu of the USD file has \"%.*s\" where %s should be",
                    (unsigned long long)dio_line_number(self->start, self->word.text),
                    (int)DIO_MIN(self->word.length, 40), self->word.text, what);
}

dio_status dio_usd_expect(text_parser *self, const char *mark) {
    return accept_word(self, mark) ? DIO_OK : dio_usd_expected(self, DIO_PATH("\"%s\"", mark));
}

dio_status dio_usd_take_text(text_parser *self, const char **out) {
    const usd_word *word = &self->word;
    char *copy = NULL;
    DIO_TRY(dio_builder_borrow(self->builder, word->length + 1, 1, &copy));
    *out = copy;
    for (size_t i = 0; i < word->length; i++) {
        i += word->kind == WORD_STRING && word->text[i] == '\\' && i + 1 < word->length;
        *copy++ = word->text[i];
    }
    dio_usd_advance(self);
    return DIO_OK;
}

// ---- Values ----

static dio_status read_item(text_parser *self) {
    static const char *const names[] = {"false", "true", "inf", "nan"};
    static const double meanings[] = {0, 1, INFINITY, NAN};
    if (self->word.kind == WORD_END || self->word.kind == WORD_MARK) return dio_usd_expected(self, "a value");
    bool is_number = self->word.kind == WORD_NUMBER;
    double number = self->word.number;
    for (size_t i = 0; !is_number && i < DIO_COUNT_OF(names); i++)
        is_number = is_at_word(self, names[i]), number = meanings[i];
    if (is_number) {
        dio_usd_advance(self);
        return dio_builder_push(self->builder, &self->numbers, number);
    }
    const char *text = NULL;
    DIO_TRY(dio_usd_take_text(self, &text));
    return dio_builder_push(self->builder, &self->texts, text);
}

// Gathers the items of lists and tuples, however they nest, and passes over dictionaries. *out_width is how many
// numbers there were when the first outer tuple closed.
static dio_status gather_items(text_parser *self, size_t *out_width) {
    size_t depth = 0, tuples = 0, dictionaries = 0;
    do {
        char mark = (char)(self->word.kind == WORD_MARK ? *self->word.text : 0);
        bool opens = mark && strchr("([{", mark), closes = depth && mark && strchr(")]}", mark);
        if (!opens && !closes && !(depth && mark) && !(dictionaries && self->word.kind != WORD_END)) {
            DIO_TRY(read_item(self));
            continue;
        }
        depth += (size_t)opens - (size_t)closes;
        dictionaries += (size_t)(mark == '{') - (size_t)(mark == '}' && dictionaries);
        tuples += (size_t)(mark == '(') - (size_t)(mark == ')' && tuples);
        if (mark == ')' && !tuples && !*out_width) *out_width = self->numbers.count;
        dio_usd_advance(self);
    } while (depth);
    return DIO_OK;
}

static bool begins(const char *type, const char *prefix) {
    return strncmp(type, prefix, strlen(prefix)) == 0;
}

// Text has a quaternion's real part first.
static dio_status keep_numbers(text_parser *self, const char *type, usd_value *out) {
    size_t count = out->count * out->width, turn = out->width == 4 && begins(type, "quat");
    bool is_single = *type && (begins(type, "float") || begins(type, "half") || strchr("fh", type[strlen(type) - 1]));
    void *items = NULL;
    out->kind = begins(type, "int") ? USD_INTEGERS : is_single ? USD_FLOATS : USD_DOUBLES;
    DIO_TRY(dio_builder_borrow(self->builder, count, out->kind == USD_DOUBLES ? 8 : 4, &items));
    for (size_t i = 0; i < count; i++) {
        double number = self->numbers.items[turn ? i - i % 4 + (i + 1) % 4 : i];
        if (out->kind == USD_INTEGERS) ((int32_t *)items)[i] = fabs(number) <= INT32_MAX ? (int32_t)number : -1;
        if (out->kind == USD_FLOATS) ((float *)items)[i] = (float)number;
        if (out->kind == USD_DOUBLES) ((double *)items)[i] = number;
    }
    out->items = items;
    return DIO_OK;
}

dio_status dio_usd_read_value(text_parser *self, const char *type, usd_value *out) {
    size_t width = 0;
    *out = (usd_value){0};
    if (accept_word(self, "None")) return DIO_OK;
    self->numbers.count = self->texts.count = 0;
    DIO_TRY(gather_items(self, &width));
    if (self->texts.count) {
        const char **texts = NULL;
        DIO_TRY(dio_builder_borrow(self->builder, self->texts.count, sizeof *texts, &texts));
        *out = (usd_value){USD_TEXTS, 1, self->texts.count,
                           memcpy((void *)texts, (const void *)self->texts.items, self->texts.count * sizeof *texts)};
        return DIO_OK;
    }
    if (width > 16) return DIO_OK;
    out->width = (uint32_t)DIO_MAX(width, 1);
    out->count = self->numbers.count / out->width;
    return keep_numbers(self, type, out);
}
