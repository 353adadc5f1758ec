#include "text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

void *must(void *memory) {
    if (memory) return memory;
    fputs("diorama: out of memory\n", stderr);
    _Exit(EXIT_FAILURE);
}

char *text_vprintf(const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = must(length < 0 ? NULL : malloc((size_t)length + 1));
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *text_printf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vprintf(format, arguments);
    va_end(arguments);
    return text;
}

static void append_bytes(text_buffer *buffer, const char *bytes, size_t length) {
    if (buffer->length + length >= buffer->capacity) {
        buffer->capacity = 2 * (buffer->length + length) + 1;
        buffer->chars = must(realloc(buffer->chars, buffer->capacity));
    }
    memcpy(buffer->chars + buffer->length, bytes, length);
    buffer->length += length;
    buffer->chars[buffer->length] = '\0';
}

void text_append(text_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *more = text_vprintf(format, arguments);
    va_end(arguments);
    append_bytes(buffer, more, strlen(more));
    free(more);
}

void text_push(text_buffer *buffer, char byte) {
    append_bytes(buffer, &byte, 1);
}

char *lower_case(const char *text) {
    char *copy = text_printf("%s", text);
    for (char *at = copy; *at; at++) *at = (char)tolower((unsigned char)*at);
    return copy;
}

bool same_ignoring_case(const char *a, const char *b) {
    while (*a && tolower((unsigned char)*a) == tolower((unsigned char)*b)) a++, b++;
    return !*a && !*b;
}

// RFC 3629, section 3.
uint32_t next_character(const char **text) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80) return bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4) return REPLACEMENT_CHARACTER;
    unsigned more = 1u + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t character = bytes[0] & (0x3Fu >> more);
    for (unsigned i = 1; i <= more; i++) {
        if ((bytes[i] & 0xC0) != 0x80) return REPLACEMENT_CHARACTER;
        character = character << 6 | (bytes[i] & 0x3Fu);
    }
    bool surrogate = character >= 0xD800 && character <= 0xDFFF;
    if (character < least[more] || character > 0x10FFFF || surrogate) return REPLACEMENT_CHARACTER;
    *text += more;
    return character;
}

static bool is_valid(uint32_t character) {
    return character != REPLACEMENT_CHARACTER;
}

static bool is_printable(uint32_t character) {
    bool control = character < 0x20 || (character >= 0x7F && character < 0xA0);
    bool reorders = (character >= 0x2028 && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
    return !control && !reorders && is_valid(character);
}

static char *copy_keeping(const char *text, bool (*keep)(uint32_t character)) {
    char *copy = must(malloc(strlen(text) + 1)), *end = copy;
    while (*text) {
        const char *start = text;
        if (keep(next_character(&text))) {
            while (start < text) *end++ = *start++;
        } else {
            *end++ = '?';
        }
    }
    *end = '\0';
    return copy;
}

char *printable_copy(const char *text) {
    return copy_keeping(text, is_printable);
}

void put_printable(const char *text, FILE *stream) {
    char *safe = printable_copy(text);
    fputs(safe, stream);
    free(safe);
}

void print_line(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vprintf(format, arguments), *safe = copy_keeping(text, is_printable);
    va_end(arguments);
    fprintf(stream, "%s\n", safe); // one write, so that the lines of parallel jobs do not mix
    free(safe);
    free(text);
}

json_t *json_text(const char *text) {
    if (!text) return json_null();
    char *valid = copy_keeping(text, is_valid);
    json_t *string = must(json_string(valid));
    free(valid);
    return string;
}

char *json_line(const json_t *value) {
    return must(json_dumps(value, JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15)));
}

char *json_into_line(json_t *value) {
    char *line = json_line(must(value));
    json_decref(value);
    return line;
}

void print_json(json_t *value) {
    char *line = json_into_line(value);
    puts(line);
    free(line);
}

uint64_t hash_text(uint64_t hash, const char *text) {
    if (!hash) hash = 0xCBF29CE484222325u;
    do {
        hash = (hash ^ (unsigned char)*text) * 0x100000001B3u;
    } while (*text++);
    return hash;
}
