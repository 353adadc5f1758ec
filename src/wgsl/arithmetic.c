#include "wgsl/arithmetic.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef dio_wgsl_number number;

static bool is_real(dio_wgsl_scalar scalar) {
    return scalar == DIO_WGSL_F32 || scalar == DIO_WGSL_F16;
}

// Rounds or wraps a result to its type.
static number settle(number value) {
    if (value.is_abstract) return value;
    if (is_real(value.scalar)) value.real = (float)value.real;
    if (value.scalar == DIO_WGSL_I32) value.integer = (int32_t)(uint32_t)value.integer;
    if (value.scalar == DIO_WGSL_U32) value.integer = (uint32_t)value.integer;
    if (value.scalar == DIO_WGSL_BOOL) value.integer = value.integer != 0;
    return value;
}

number dio_wgsl_convert(number value, dio_wgsl_scalar scalar) {
    if (is_real(scalar) && !is_real(value.scalar)) value.real = (double)value.integer;
    if (!is_real(scalar) && is_real(value.scalar)) {
        double low = scalar == DIO_WGSL_U32 ? 0 : INT32_MIN, high = scalar == DIO_WGSL_U32 ? UINT32_MAX : INT32_MAX;
        value.integer = scalar == DIO_WGSL_BOOL ? value.real != 0 : (int64_t)fmin(fmax(value.real, low), high);
    }
    value.scalar = scalar;
    value.is_abstract = false;
    return settle(value);
}

// ---- Literals ----

#ifdef __EMSCRIPTEN__
// In browser/glue.js. The C library's strtod would add 5 KB to every page's download.
double dio_js_read_real(const char *text);
#define read_real dio_js_read_real
#else
// NAN unless all of the text is a number.
static double read_real(const char *text) {
    char *end = NULL;
    double value = strtod(text, &end);
    return *end ? (double)NAN : value;
}
#endif

// strtod would follow the application's locale, where the point may be a comma, so it is given "DIGITSeEXPONENT".
static bool parse_real(const char *text, size_t length, bool is_hex, double *out) {
    char plain[96];
    size_t used = 0, i = 0;
    long shift = 0;
    if (length > 64) return false;
    for (bool after_point = false; i < length && (text[i] | 32) != (is_hex ? 'p' : 'e'); i++) {
        if (text[i] != '.') plain[used++] = text[i];
        shift += after_point ? (is_hex ? 4 : 1) : 0;
        after_point |= text[i] == '.';
    }
    long exponent = i < length ? strtol(text + i + 1, NULL, 10) : 0;
    exponent = DIO_MAX(DIO_MIN(exponent, 9999), -9999) - shift;
    (void)snprintf(plain + used, sizeof plain - used, "%c%ld", is_hex ? 'p' : 'e', exponent);
    *out = read_real(plain);
    return isfinite(*out);
}

bool dio_wgsl_parse_number(const char *text, size_t length, number *out) {
    bool is_hex = length > 2 && text[0] == '0' && (text[1] | 32) == 'x';
    bool has_exponent = memchr(text, is_hex ? 'p' : 'e', length) || memchr(text, is_hex ? 'P' : 'E', length);
    char suffix = text[length - 1];
    bool has_real_suffix = (suffix == 'f' || suffix == 'h') && (!is_hex || has_exponent);
    *out = (number){.is_abstract = !has_real_suffix && suffix != 'i' && suffix != 'u'};
    length -= !out->is_abstract;
    if (has_real_suffix || has_exponent || memchr(text, '.', length)) {
        out->scalar = suffix == 'h' ? DIO_WGSL_F16 : DIO_WGSL_F32;
        if (!parse_real(text, length, is_hex, &out->real)) return false;
    } else {
        char *end = NULL;
        out->scalar = suffix == 'u' ? DIO_WGSL_U32 : DIO_WGSL_I32;
        out->integer = strtoll(text, &end, is_hex ? 16 : 10);
        if (end != text + length) return false;
    }
    *out = settle(*out);
    return true;
}

// ---- Operations ----

static bool is(const char *operation, const char *name) {
    return !strcmp(operation, name);
}

// Gives the operands one type: a concrete one's, or else the abstract float if there is one.
static void unify(number *operands, size_t count) {
    number common = operands[0];
    for (size_t i = 1; i < count; i++) {
        if (common.is_abstract && (!operands[i].is_abstract || is_real(operands[i].scalar))) common = operands[i];
    }
    for (size_t i = 0; i < count; i++) {
        if (!common.is_abstract) {
            operands[i] = dio_wgsl_convert(operands[i], common.scalar);
        } else if (operands[i].scalar != common.scalar) {
            operands[i] = (number){common.scalar, true, 0, (double)operands[i].integer};
        }
    }
}

static int order(number a, number b) {
    if (is_real(a.scalar)) return (a.real > b.real) - (a.real < b.real);
    return (a.integer > b.integer) - (a.integer < b.integer);
}

static bool compare(const char *operation, const number *x, size_t count, number *out) {
    static const struct {
        const char *name;
        bool less, equal, greater;
    } relations[] = {{"<", 1, 0, 0},  {"<=", 1, 1, 0}, {">", 0, 0, 1},
                     {">=", 0, 1, 1}, {"==", 0, 1, 0}, {"!=", 1, 0, 1}};
    if (count < 2) return false;
    int sign = order(x[0], x[1]);
    for (size_t i = 0; i < DIO_COUNT_OF(relations); i++) {
        if (!is(operation, relations[i].name)) continue;
        bool holds = sign < 0 ? relations[i].less : sign > 0 ? relations[i].greater : relations[i].equal;
        *out = (number){.scalar = DIO_WGSL_BOOL, .integer = holds};
        return true;
    }
    bool is_clamp = is(operation, "clamp") && count == 3;
    if (!is_clamp && !is(operation, "min") && !is(operation, "max")) return false;
    *out = x[is(operation, "min") ? sign > 0 : sign < 0];
    if (is_clamp && order(*out, x[2]) > 0) *out = x[2];
    return true;
}

static bool integer_unary(const char *operation, int64_t x, int64_t *out) {
    uint32_t bits = (uint32_t)x;
    int64_t negated = (int64_t)(0 - (uint64_t)x);
    const struct {
        const char *name;
        int64_t value;
    } results[] = {
        {"-", negated},
        {"~", ~x},
        {"!", !x},
        {"abs", x < 0 ? negated : x},
        {"sign", (x > 0) - (x < 0)},
        {"countOneBits", dio_count_bits(bits)},
        {"countLeadingZeros", bits ? 31 - dio_highest_bit(bits) : 32},
        {"countTrailingZeros", bits ? dio_lowest_bit(bits) : 32},
        {"firstLeadingBit", x > 0 && bits ? (int)dio_highest_bit(bits) : -1},
        {"firstTrailingBit", bits ? (int)dio_lowest_bit(bits) : -1},
    };
    for (size_t i = 0; i < DIO_COUNT_OF(results); i++) {
        *out = results[i].value;
        if (is(operation, results[i].name)) return true;
    }
    return false;
}

static bool integer_binary(const char *operation, int64_t a, int64_t b, int64_t *out) {
    bool can_divide = b && !(a == INT64_MIN && b == -1);
    switch (operation[0]) {
    case '+': *out = (int64_t)((uint64_t)a + (uint64_t)b); return true;
    case '-': *out = (int64_t)((uint64_t)a - (uint64_t)b); return true;
    case '*': *out = (int64_t)((uint64_t)a * (uint64_t)b); return true;
    case '/': *out = can_divide ? a / b : 0; return can_divide;
    case '%': *out = can_divide ? a % b : 0; return can_divide;
    case '&': *out = a & b; return true;
    case '|': *out = a | b; return true;
    case '^': *out = a ^ b; return true;
    case '<': *out = (int64_t)((uint64_t)a << (b & 63)); return b >= 0 && b < 64;
    case '>': *out = a >> (b & 63); return b >= 0 && b < 64;
    default: return false;
    }
}

// NaN if there is no such operation.
static double real_unary(const char *operation, double x) {
    static const struct {
        const char *name;
        double (*function)(double);
    } functions[] = {{"abs", fabs},  {"ceil", ceil}, {"floor", floor}, {"round", rint}, {"trunc", trunc},
                     {"sqrt", sqrt}, {"exp", exp},   {"exp2", exp2},   {"log", log},    {"log2", log2},
                     {"sin", sin},   {"cos", cos},   {"tan", tan}};
    for (size_t i = 0; i < DIO_COUNT_OF(functions); i++) {
        if (is(operation, functions[i].name)) return functions[i].function(x);
    }
    if (is(operation, "radians")) return x * (DIO_PI / 180);
    return is(operation, "-") ? -x : NAN;
}

static double real_binary(const char *operation, double a, double b) {
    switch (operation[0]) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return a / b;
    case '%': return fmod(a, b);
    default: return is(operation, "pow") ? pow(a, b) : NAN;
    }
}

static bool calculate(const char *operation, const number *x, size_t count, number *out) {
    *out = x[0];
    if (!is_real(x[0].scalar)) {
        if (count == 1 ? integer_unary(operation, x[0].integer, &out->integer)
                       : integer_binary(operation, x[0].integer, x[1].integer, &out->integer)) {
            return true;
        }
        // An abstract integer also serves where a function takes floats, as in sqrt(16).
        if (!x[0].is_abstract) return false;
        out->scalar = DIO_WGSL_F32;
    }
    double a = is_real(x[0].scalar) ? x[0].real : (double)x[0].integer;
    double b = is_real(x[count - 1].scalar) ? x[count - 1].real : (double)x[count - 1].integer;
    out->real = count == 1 ? real_unary(operation, a) : real_binary(operation, a, b);
    return isfinite(out->real);
}

bool dio_wgsl_apply(const char *operation, const number *operands, size_t count, number *out) {
    if (count < 1 || count > 3) return false;
    number x[3] = {0};
    memcpy(x, operands, count * sizeof *x);
    if (is(operation, "select") && count == 3) {
        unify(x, 2);
        *out = x[x[2].integer != 0];
        return true;
    }
    if (!is(operation, "<<") && !is(operation, ">>")) unify(x, count);
    if (compare(operation, x, count, out)) return true;
    if (count == 3 || !calculate(operation, x, count, out)) return false;
    *out = settle(*out);
    return true;
}
