// Strings, and text from outside made safe for a terminal or for JSON.
#pragma once

#include <jansson.h>

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#if defined(__MINGW32__) && !defined(__clang__) // whose plain `printf` is that of Windows 95
#define PRINTF_LIKE(format_index, first_index) __attribute__((format(gnu_printf, format_index, first_index)))
#else
#define PRINTF_LIKE(format_index, first_index) __attribute__((format(printf, format_index, first_index)))
#endif

// Returns `memory`, or ends the program if it is NULL. For the command's own small allocations.
void *must(void *memory) __attribute__((returns_nonnull));

// The caller frees these.
char *text_printf(const char *format, ...) PRINTF_LIKE(1, 2);
char *text_vprintf(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

// Text that grows. It starts zeroed, and the caller frees `chars`.
typedef struct text_buffer {
    char *chars;
    size_t length, capacity;
} text_buffer;

void text_append(text_buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void text_push(text_buffer *buffer, char byte); // which may be a NUL

// These two know the letters of ASCII. The caller frees the copy.
char *lower_case(const char *text);
bool same_ignoring_case(const char *a, const char *b);

#define REPLACEMENT_CHARACTER 0xFFFDu

// Steps over one character of UTF-8, or over one byte that starts none, which gives REPLACEMENT_CHARACTER.
uint32_t next_character(const char **text);

// A copy with '?' for whatever could steer a terminal or reorder a line. The caller frees it.
char *printable_copy(const char *text);
// Writes that.
void put_printable(const char *text, FILE *stream);
// The same for a formatted line, and ends it.
void print_line(FILE *stream, const char *format, ...) PRINTF_LIKE(2, 3);

// A JSON string of any bytes, with '?' for those that are not UTF-8; null for NULL.
json_t *json_text(const char *text);
// One line of ASCII without its line feed, which the caller frees.
char *json_line(const json_t *value);
// The same, and releases the value.
char *json_into_line(json_t *value);
// Prints that on standard output, and releases the value.
void print_json(json_t *value);

// FNV-1a, continuing from `hash`; start with 0. The terminator counts, so ("ab", "c") differs from ("a", "bc").
uint64_t hash_text(uint64_t hash, const char *text);
