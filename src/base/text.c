#include "base/text.h"

#include "base/memory.h"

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

void dio_text_print(dio_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *end = length < 0 ? NULL : extend(text, (size_t)length);
    if (!end) return;
    va_start(arguments, format);
    vsnprintf(end, (size_t)length + 1, format, arguments);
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
