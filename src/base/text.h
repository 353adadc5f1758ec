// A growable run of bytes, kept terminated so that it also serves as a string.
#pragma once

#include "base/macros.h"

#include <diorama/base.h>

#include <stdarg.h>

// Starts zeroed. A failed append sticks in `status` and later ones do nothing, so a writer checks once at the end.
// Release with dio_free(text.chars).
typedef struct dio_text {
    char *chars; // NULL until the first append
    size_t length, capacity;
    dio_status status;
} dio_text;

void dio_text_append(dio_text *text, const void *bytes, size_t length);
// Numbers have a decimal point in every locale.
void dio_text_print(dio_text *text, const char *format, ...) DIO_PRINTF(2);

// Whether the first `length` bytes of two strings are the same but for the case of ASCII letters, in any locale. A
// length of SIZE_MAX compares them whole.
bool dio_same_ignoring_case(const char *a, const char *b, size_t length);

// vsnprintf, with a decimal point in every locale.
int dio_format_text(char *out, size_t size, const char *format, va_list arguments);
