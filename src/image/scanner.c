#include "image/scanner.h"

#include "base/platform/locale.h"

#include <stdlib.h>
#include <string.h>

static bool is_space(uint8_t c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

void dio_scan_space(dio_scanner *text) {
    while (text->at < text->end && is_space(*text->at)) text->at++;
}

bool dio_scan_literal(dio_scanner *text, const char *literal) {
    size_t length = strlen(literal);
    if (dio_scan_remaining(text) < length || memcmp(text->at, literal, length) != 0) return false;
    text->at += length;
    return true;
}

bool dio_scan_line(dio_scanner *text, dio_scanner *out_line) {
    const uint8_t *newline = memchr(text->at, '\n', dio_scan_remaining(text));
    if (!newline) return false;
    *out_line = (dio_scanner){text->at, newline};
    text->at = newline + 1;
    dio_scan_space(out_line);
    while (out_line->end > out_line->at && is_space(out_line->end[-1])) out_line->end--;
    return true;
}

bool dio_scan_count(dio_scanner *text, uint32_t *out) {
    dio_scan_space(text);
    const uint8_t *start = text->at;
    uint64_t value = 0;
    for (; text->at < text->end && *text->at >= '0' && *text->at <= '9'; text->at++) {
        value = value * 10 + (uint64_t)(*text->at - '0');
        if (value > UINT32_MAX) return false;
    }
    *out = (uint32_t)value;
    return text->at > start;
}

bool dio_scan_number(dio_scanner *text, double *out) {
    char word[64], *stop = word;
    size_t length = 0;
    dio_scan_space(text);
    while (text->at < text->end && !is_space(*text->at) && length < sizeof word - 1) word[length++] = (char)*text->at++;
    word[length] = '\0';
    dio_saved_locale locale = dio_enter_c_locale();
    *out = strtod(word, &stop);
    dio_leave_c_locale(locale);
    return length > 0 && length < sizeof word - 1 && stop == word + length;
}
