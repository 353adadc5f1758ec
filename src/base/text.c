#include "base/text.h"

#include "base/memory.h"
#include "base/platform/locale.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Returns where `length` more bytes go, or NULL.
static char *extend(dio_text *text, size_t length) {
    if (text->status) return NULL;
    text->status = dio_reserve(&text->chars, &text->capacity, text->length, text->length + length + 1, 1);
    if (text->status) return NULL;
    text->length += length;
    text->chars[text->length] = '\0';
    return text->chars + text->length - length;
}

void dio_text_append(dio_text *text, const void *bytes, size_t length) {
    char *end = extend(text, length);
    if (end && length) memcpy(end, bytes, length);
}

int dio_format_text(char *out, size_t size, const char *format, va_list arguments) {
    dio_saved_locale saved = dio_enter_c_locale();
    int length = vsnprintf(out, size, format, arguments);
    dio_leave_c_locale(saved);
    return length;
}

void dio_text_print(dio_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = dio_format_text(NULL, 0, format, arguments);
    va_end(arguments);
    char *end = length < 0 ? NULL : extend(text, (size_t)length);
    if (!end) return;
    va_start(arguments, format);
    dio_format_text(end, (size_t)length + 1, format, arguments);
    va_end(arguments);
}

static int ascii_lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool dio_same_ignoring_case(const char *a, const char *b, size_t length) {
    for (size_t i = 0; i < length && (a[i] || b[i]); i++) {
        if (ascii_lower(a[i]) != ascii_lower(b[i])) return false;
    }
    return true;
}
