#include "formats/parts/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *dio_parse_rare_number(const char *text, const char *end, bool takes_comma, double *out) {
    char word[400], *stop = word;
    size_t length = 0;
    for (; length + 1 < sizeof word && text + length < end; length++) {
        char c = text[length];
        if ((unsigned char)c <= ' ' || (c == ',' && !takes_comma)) break;
        word[length] = (char)(c == ',' ? '.' : c);
    }
    word[length] = '\0';
    *out = strtod(word, &stop);
    if (stop == word) return NULL;
    if (*stop != '#') return text + (stop - word);
    *out = strncmp(stop, "#INF", 4) == 0 ? copysign(INFINITY, *out) : NAN;
    return text + length;
}

uint64_t dio_line_number(const char *start, const char *at) {
    uint64_t line = 1;
    for (const char *c = start; c < at; c++) line += *c == '\r' || (*c == '\n' && (c == start || c[-1] != '\r'));
    return line;
}
