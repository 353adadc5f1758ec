// Decimal numbers in text, of which a large model has tens of millions.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Any form that strtod takes, and also "1.#INF" and "1.#QNAN" as Windows prints them.
const char *dio_parse_rare_number(const char *text, const char *end, bool takes_comma, double *out);

static inline const char *dio_parse_digits(const char *at, const char *end, uint64_t *digits) {
    for (; at < end && (unsigned char)(*at - '0') < 10; at++) *digits = *digits * 10 + (uint64_t)(*at - '0');
    return at;
}

// Returns where the number ends, or NULL if there is none. With `takes_comma`, a comma is a decimal point too.
//
// An integer below 2^53 and a power of ten up to 22 are both exact in double, so one operation rounds their product
// rightly (Clinger, "How to Read Floating Point Numbers Accurately", 1990). Nearly every number in a model is such.
static inline const char *dio_parse_number(const char *text, const char *end, bool takes_comma, double *out) {
    static const double powers[] = {1,    1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const char *first = text + (text < end && (*text == '-' || *text == '+'));
    uint64_t digits = 0;
    const char *at = dio_parse_digits(first, end, &digits);
    int64_t count = at - first, exponent = 0;
    if (at < end && (*at == '.' || (takes_comma && *at == ','))) {
        const char *fraction = at + 1;
        at = dio_parse_digits(fraction, end, &digits);
        exponent = fraction - at, count -= exponent;
    }
    bool is_plain = count > 0 && count < 20 && !(digits >> 53) && (at == end || *at != '#');
    if (is_plain && end - at > 1 && (*at | ' ') == 'e') {
        const char *start = at + 1 + (at[1] == '-' || at[1] == '+');
        uint64_t power = 0;
        at = dio_parse_digits(start, end, &power);
        is_plain = at > start && at - start < 4;
        if (is_plain) exponent += start[-1] == '-' ? -(int64_t)power : (int64_t)power;
    }
    if (!is_plain || exponent < -22 || exponent > 22) return dio_parse_rare_number(text, end, takes_comma, out);
    double size = exponent < 0 ? (double)digits / powers[-exponent] : (double)digits * powers[exponent];
    *out = *text == '-' ? -size : size;
    return at;
}

// The number of the line that `at` lies in, from 1. A line ends with LF, CR, or both.
uint64_t dio_line_number(const char *start, const char *at);
