// The lines of an OBJ or MTL file, for what ufbx does not tell.
#pragma once

#include "formats/format.h"

typedef struct obj_line {
    const char *keyword; // the first word
    size_t keyword_length;
    const char *rest, *end; // what follows, with no space before or after
} obj_line;

static inline const char *skip_spaces(const char *at, const char *end) {
    while (at < end && (unsigned char)*at <= ' ') at++;
    return at;
}

static inline const char *skip_word(const char *at, const char *end) {
    while (at < end && (unsigned char)*at > ' ') at++;
    return at;
}

// Takes the next line that is not empty from the front of `text`, whose lines end with a line feed.
static inline bool take_line(model_bytes *text, obj_line *out) {
    const char *end = (const char *)text->data + text->size, *start = skip_spaces((const char *)text->data, end);
    if (start == end) return false;
    const char *stop = memchr(start, '\n', (size_t)(end - start));
    if (!stop) stop = end;
    *text = (model_bytes){(const unsigned char *)stop, (size_t)(end - stop)};
    while ((unsigned char)stop[-1] <= ' ') stop--;
    const char *gap = skip_word(start, stop);
    *out = (obj_line){start, (size_t)(gap - start), skip_spaces(gap, stop), stop};
    return true;
}

static inline bool has_keyword(const obj_line *line, const char *keyword) {
    return line->keyword_length == strlen(keyword) && memcmp(line->keyword, keyword, strlen(keyword)) == 0;
}

// Mends what ufbx would refuse: lone carriage returns, the decimal commas of some locales, and an empty "mtllib".
void dio_obj_tidy(char *text, size_t size);

// Finds the line that keeps an OBJ from being read, and fails with its number. DIO_OK if it finds none.
dio_status dio_obj_blame_line(model_bytes file);

// Reads up to `most` numbers from the rest of a line, and returns how many.
size_t dio_obj_read_numbers(const obj_line *line, double *out, size_t most);
