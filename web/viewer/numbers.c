// The linker sends all calls of strtod here. The C library's works in emulated 128-bit floats, which a page would have
// to download before its first picture. The browser's own gives the same doubles.
#include <math.h>
#include <stddef.h>

// The decimal number at the start of `text`, and its length; NAN if there is none.
double page_js_parse_number(const char *text, size_t *out_length);

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
double __real_strtod(const char *text, char **out_end);
double __wrap_strtod(const char *text, char **out_end);

double __wrap_strtod(const char *text, char **out_end) {
    size_t length = 0;
    double value = page_js_parse_number(text, &length);
    if (!isfinite(value)) return __real_strtod(text, out_end); // hexadecimal, or too large
    if (out_end) *out_end = (char *)text + length;
    return value;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
