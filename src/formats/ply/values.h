// The values after a PLY file's header, one after another. In text, each row is a line.
#pragma once

#include "formats/parts/numbers.h"
#include "formats/ply/header.h"

#include <math.h>

typedef struct ply_values {
    const char *start, *next, *end;
    bool is_text, is_big_endian;
    bool has_failed; // then `next` is at the fault, and stays there
} ply_values;

static inline bool ply_ends_line(char c) {
    return c == '\n' || c == '\r';
}

static inline double ply_next_text(ply_values *self) {
    while (self->next < self->end && (*self->next == ' ' || *self->next == '\t')) self->next++;
    double value = 0;
    const char *stop = dio_parse_number(self->next, self->end, true, &value);
    self->has_failed |= !stop || (stop < self->end && (unsigned char)*stop > ' ');
    if (!self->has_failed) self->next = stop;
    return value;
}

static inline double ply_next_binary(ply_values *self, ply_type type) {
    static const unsigned char sizes[] = {0, 1, 1, 2, 2, 4, 4, 8, 4, 8};
    const unsigned char *bytes = (const unsigned char *)self->next;
    unsigned char swapped[8] = {0};
    size_t size = sizes[type];
    if (size > (size_t)(self->end - self->next)) {
        self->has_failed = true;
        return 0;
    }
    self->next += size;
    for (size_t i = 0; self->is_big_endian && i < size; i++) swapped[i] = bytes[size - 1 - i];
    if (self->is_big_endian) bytes = swapped;
    switch (type) {
    case PLY_INT8: return (int8_t)*bytes;
    case PLY_UINT8: return *bytes;
    case PLY_INT16: return (int16_t)read_uint16(bytes);
    case PLY_UINT16: return read_uint16(bytes);
    case PLY_INT32: return (int32_t)read_uint32(bytes);
    case PLY_UINT32: return read_uint32(bytes);
    case PLY_INT64: return (double)(int64_t)read_uint64(bytes);
    case PLY_FLOAT: return read_float(bytes);
    default: return read_double(bytes);
    }
}

DIO_ALWAYS_INLINE double ply_next(ply_values *self, ply_type type) {
    return self->is_text ? ply_next_text(self) : ply_next_binary(self, type);
}

static inline void ply_skip_line(ply_values *self) {
    while (self->is_text && self->next < self->end && !ply_ends_line(*self->next)) self->next++;
}

// Passes over empty lines and comments.
static inline void ply_begin_row(ply_values *self) {
    while (self->is_text && self->next < self->end) {
        if (*self->next == '#' || *self->next == 'c') ply_skip_line(self);
        if (self->next == self->end || (unsigned char)*self->next > ' ') return;
        self->next++;
    }
}
