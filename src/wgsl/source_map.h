// Errors that point at the author's file, line and names, whether they were met in a module or in the linked text.
#pragma once

#include "base/error.h"
#include "wgsl/link.h"

// A terminated text that is being read.
typedef struct dio_wgsl_text {
    const char *name, *chars;
    size_t length;
    const dio_wgsl_linked *linked; // if this is its text
    uint32_t guesses;              // while above 0, failures are expected and raise nothing
} dio_wgsl_text;

// Like dio_fail, with the place of a byte of the text as the path.
#define dio_wgsl_fail(status, text, offset, ...) \
    (dio_wgsl_raise(status, text, offset, __VA_ARGS__), (dio_status)(status))
DIO_COLD void dio_wgsl_raise(dio_status status, const dio_wgsl_text *text, size_t offset, const char *format, ...)
    DIO_PRINTF(4);

// 3 if the text starts with a byte-order mark, else 0.
size_t dio_wgsl_mark_length(const char *chars);

// Gives every renamed declaration in `chars` its author's name again, in place.
void dio_wgsl_restore_names(const dio_wgsl_linked *linked, char *chars);
