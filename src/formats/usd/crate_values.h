// The values of a binary layer, a "crate" (Alliance for OpenUSD, "OpenUSD Core Specification", 1.0, chapter 16).
#pragma once

#include "formats/usd/layer.h"

// A place in the file. Reading past the end gives zeros, and marks the whole crate as damaged.
typedef struct crate_cursor {
    struct crate *crate;
    uint64_t at;
} crate_cursor;

typedef struct crate {
    usd_layers *layers;
    model_builder *builder;
    model_bytes file;
    unsigned version; // the minor one; the major is 0
    bool is_damaged;
    const char **tokens;
    size_t token_count;
    const unsigned char *strings; // each is the number of a token
    size_t string_count;
    dio_table values; // that have been decoded, by their representation
} crate;

// A value's representation is 64 bits: three flags, its type, and either the value itself or its place in the file.
// clang-format off
enum {
    TYPE_STRING = 10, TYPE_TOKEN = 11, TYPE_ASSET = 12, TYPE_PATH_LIST = 34, TYPE_REFERENCE_LIST = 35,
    TYPE_TOKEN_VECTOR = 41, TYPE_SELECTIONS = 45, TYPE_SAMPLES = 46, TYPE_PAYLOAD = 47, TYPE_DOUBLE_VECTOR = 48,
    TYPE_STRING_VECTOR = 50, TYPE_PAYLOAD_LIST = 55,
};
// clang-format on

static inline unsigned type_of(uint64_t representation) {
    return representation >> 48 & 255;
}

static inline uint64_t payload_of(uint64_t representation) {
    return representation & ((UINT64_C(1) << 48) - 1);
}

// NULL if the file has no room for them.
const unsigned char *dio_crate_take(crate_cursor *from, uint64_t count, size_t item_size);
// An unsigned number of 1, 4 or 8 bytes.
uint64_t dio_crate_number(crate_cursor *from, size_t size);
// Follows an offset that counts from its own place.
void dio_crate_jump(crate_cursor *from);
const char *dio_crate_token(crate *self, uint64_t index);
const char *dio_crate_string(crate *self, uint64_t index);

// Fails if the crate has been marked as damaged.
dio_status dio_crate_check(const crate *self);

// Reads a size and that many packed bytes, which unpack to exactly `size`, followed by a zero.
dio_status dio_crate_unpack(crate_cursor *from, uint64_t size, unsigned char **out);
// The same for packed 32-bit integers.
dio_status dio_crate_integers(crate_cursor *from, uint64_t count, uint32_t **out);

dio_status dio_crate_value(crate *self, uint64_t representation, usd_value *out);
