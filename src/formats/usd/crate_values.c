#include "formats/usd/crate_values.h"

enum { BEST_LZ4_RATIO = 255, FEWEST_PACKED = 16 };
#define IS_ARRAY (UINT64_C(1) << 63)
#define IS_INLINE (UINT64_C(1) << 62)
#define IS_PACKED (UINT64_C(1) << 61)

// ---- Bytes ----

const unsigned char *dio_crate_take(crate_cursor *from, uint64_t count, size_t item_size) {
    model_bytes file = from->crate->file;
    if (from->at > file.size || count > (file.size - from->at) / item_size) {
        from->crate->is_damaged = true;
        return NULL;
    }
    from->at += count * item_size;
    return file.data + (from->at - count * item_size);
}

uint64_t dio_crate_number(crate_cursor *from, size_t size) {
    const unsigned char *bytes = dio_crate_take(from, 1, size);
    return !bytes ? 0 : size == 1 ? *bytes : size == 4 ? read_uint32(bytes) : read_uint64(bytes);
}

void dio_crate_jump(crate_cursor *from) {
    uint64_t start = from->at;
    from->at = start + dio_crate_number(from, 8);
}

const char *dio_crate_token(crate *self, uint64_t index) {
    self->is_damaged |= index >= self->token_count;
    return index < self->token_count ? self->tokens[index] : "";
}

const char *dio_crate_string(crate *self, uint64_t index) {
    return dio_crate_token(self, index < self->string_count ? read_uint32(self->strings + index * 4) : UINT64_MAX);
}

static dio_status damaged(void) {
    return dio_fail(DIO_MODEL_INVALID, "", "the USD file is damaged or cut short");
}

dio_status dio_crate_check(const crate *self) {
    return self->is_damaged ? damaged() : DIO_OK;
}

// ---- Packing ----

static size_t read_length(size_t length, const unsigned char **at, const unsigned char *end) {
    for (bool goes_on = length == 15; goes_on && *at < end && length < INT32_MAX; (*at)++)
        length += **at, goes_on = **at == 255;
    return length;
}

// One block (Collet, "LZ4 Block Format Description"): runs of literal bytes, each followed by a copy of earlier ones.
// Returns how many bytes it wrote, or SIZE_MAX.
static size_t undo_lz4(model_bytes packed, unsigned char *out, size_t room) {
    size_t size = 0;
    for (const unsigned char *at = packed.data, *end = at + packed.size; at < end;) {
        unsigned token = *at++;
        size_t literals = read_length(token >> 4, &at, end);
        if (literals > (size_t)(end - at) || literals > room - size) return SIZE_MAX;
        memcpy(out + size, at, literals);
        size += literals, at += literals;
        if (end - at < 2) break;
        size_t distance = read_uint16(at);
        at += 2;
        size_t length = read_length(token & 15, &at, end) + 4;
        if (!distance || distance > size || length > room - size) return SIZE_MAX;
        for (; length; length--, size++) out[size] = out[size - distance];
    }
    return size;
}

// The first byte is 0 for a single block. More are used only past 2 GB.
static dio_status take_block(crate_cursor *from, uint64_t least_size, model_bytes *out) {
    uint64_t size = dio_crate_number(from, 8);
    const unsigned char *bytes = dio_crate_take(from, size, 1);
    if (!bytes || !size || *bytes || least_size / BEST_LZ4_RATIO > size) return damaged();
    *out = (model_bytes){bytes + 1, (size_t)size - 1};
    return DIO_OK;
}

dio_status dio_crate_unpack(crate_cursor *from, uint64_t size, unsigned char **out) {
    model_bytes block;
    DIO_TRY(take_block(from, size, &block));
    DIO_TRY(dio_builder_borrow(from->crate->builder, (size_t)size + 1, 1, out));
    return undo_lz4(block, *out, (size_t)size) == size ? DIO_OK : damaged();
}

// Each is a step from the one before. Two bits say whether that is the commonest step, which comes first, or takes 1, 2
// or 4 bytes.
static bool decode_steps(model_bytes coded, size_t count, uint32_t *out) {
    size_t at = 4 + (count + 3) / 4;
    uint32_t value = 0;
    for (size_t i = 0; at <= coded.size && i < count; i++) {
        unsigned code = coded.data[4 + i / 4] >> i % 4 * 2 & 3;
        const unsigned char *step = coded.data + (code ? at : 0);
        at += code == 3 ? 4 : code;
        if (at > coded.size) break;
        int32_t size = code == 1 ? (int8_t)*step : code == 2 ? (int16_t)read_uint16(step) : (int32_t)read_uint32(step);
        out[i] = value += (uint32_t)size;
    }
    return at <= coded.size || !count;
}

dio_status dio_crate_integers(crate_cursor *from, uint64_t count, uint32_t **out) {
    model_bytes block;
    DIO_TRY(take_block(from, count / 4, &block));
    DIO_TRY(dio_builder_borrow(from->crate->builder, (size_t)count, sizeof **out, out));
    size_t room = 4 + ((size_t)count + 3) / 4 + 4 * (size_t)count;
    unsigned char *coded = dio_allocate_raw(room, 1);
    if (!coded) return DIO_OUT_OF_MEMORY;
    size_t size = undo_lz4(block, coded, room);
    bool is_sound = size != SIZE_MAX && decode_steps((model_bytes){coded, size}, (size_t)count, *out);
    dio_free(coded);
    return is_sound ? DIO_OK : damaged();
}

// ---- Numbers ----

typedef struct number_type {
    enum { STORED_NONE, STORED_BYTE, STORED_HALF, STORED_INTEGER, STORED_FLOAT, STORED_LONG, STORED_DOUBLE } stored;
    uint32_t width;
} number_type;

static number_type number_type_of(unsigned type) {
    // Scalars; matrices; quaternions; and vectors of two, three and four.
    static const number_type types[] = {
        [1] = {STORED_BYTE, 1}, {STORED_BYTE, 1},
        {STORED_INTEGER, 1},    {STORED_INTEGER, 1},
        {STORED_LONG, 1},       {STORED_LONG, 1},
        {STORED_HALF, 1},       {STORED_FLOAT, 1},
        {STORED_DOUBLE, 1},     [15] = {STORED_DOUBLE, 16},
        {STORED_DOUBLE, 4},     {STORED_FLOAT, 4},
        {STORED_HALF, 4},       {STORED_DOUBLE, 2},
        {STORED_FLOAT, 2},      {STORED_HALF, 2},
        {STORED_INTEGER, 2},    {STORED_DOUBLE, 3},
        {STORED_FLOAT, 3},      {STORED_HALF, 3},
        {STORED_INTEGER, 3},    {STORED_DOUBLE, 4},
        {STORED_FLOAT, 4},      {STORED_HALF, 4},
        {STORED_INTEGER, 4},    [TYPE_DOUBLE_VECTOR] = {STORED_DOUBLE, 1},
    };
    return type < DIO_COUNT_OF(types) ? types[type] : (number_type){0};
}

static size_t size_of(number_type type) {
    static const unsigned char sizes[] = {0, 1, 2, 4, 4, 8, 8};
    return sizes[type.stored];
}

static double stored_number(number_type type, const unsigned char *bytes, size_t index) {
    bytes += index * size_of(type);
    switch (type.stored) {
    case STORED_BYTE: return *bytes;
    case STORED_INTEGER: return (int32_t)read_uint32(bytes);
    case STORED_FLOAT: return read_float(bytes);
    case STORED_LONG: return (double)(int64_t)read_uint64(bytes);
    case STORED_DOUBLE: return read_double(bytes);
    default: break;
    }
    int bits = (int)read_uint16(bytes), exponent = bits >> 10 & 31;
    double size = exponent == 31 ? INFINITY : ldexp((bits & 1023) + (exponent ? 1024 : 0), DIO_MAX(exponent, 1) - 25);
    return bits >> 15 ? -size : size;
}

static dio_status make_numbers(crate *self, number_type type, size_t count, usd_value *out, void **out_items) {
    bool is_whole = type.stored == STORED_BYTE || type.stored == STORED_INTEGER;
    *out = (usd_value){size_of(type) == 8 ? USD_DOUBLES
                       : is_whole         ? USD_INTEGERS
                                          : USD_FLOATS,
                       type.width, count, NULL};
    DIO_TRY(dio_builder_borrow(self->builder, count, type.width * DIO_MAX(size_of(type), 4), out_items));
    out->items = *out_items;
    return DIO_OK;
}

static void set_number(const usd_value *value, void *items, size_t index, double number) {
    if (value->kind == USD_INTEGERS) ((int32_t *)items)[index] = (int32_t)number;
    if (value->kind == USD_FLOATS) ((float *)items)[index] = (float)number;
    if (value->kind == USD_DOUBLES) ((double *)items)[index] = number;
}

// What has four bytes or fewer is there as it is. A double is a float, a vector has a byte for each component, and a
// matrix one for each number of its diagonal.
static dio_status read_inline(crate *self, number_type type, uint64_t payload, usd_value *out) {
    unsigned char bytes[4 * sizeof(double)] = {0}; // room for four numbers of any type
    for (size_t i = 0; i < 4; i++) bytes[i] = (unsigned char)(payload >> 8 * i);
    void *items = NULL;
    DIO_TRY(make_numbers(self, type, 1, out, &items));
    if (type.width == 1 && size_of(type) == 8) type.stored = type.stored == STORED_LONG ? STORED_INTEGER : STORED_FLOAT;
    for (size_t i = 0; i < DIO_MIN(type.width, 4); i++)
        set_number(out, items, type.width == 16 ? i * 5 : i,
                   type.width * size_of(type) <= 4 ? stored_number(type, bytes, i) : (int8_t)bytes[i]);
    return DIO_OK;
}

static dio_status read_plain(crate_cursor *from, number_type type, uint64_t count, usd_value *out) {
    const unsigned char *bytes = dio_crate_take(from, count, type.width * size_of(type));
    void *items = NULL;
    if (!bytes) return damaged();
    DIO_TRY(make_numbers(from->crate, type, (size_t)count, out, &items));
    for (size_t i = 0; i < count * type.width; i++) set_number(out, items, i, stored_number(type, bytes, i));
    return DIO_OK;
}

// Real numbers are packed either as the integers that they are ('i'), or as places in a table ('t').
static dio_status read_packed(crate_cursor *from, number_type type, uint64_t count, usd_value *out) {
    if (type.width != 1 || type.stored == STORED_LONG || type.stored == STORED_BYTE) return DIO_OK;
    bool has_table = type.stored != STORED_INTEGER && dio_crate_number(from, 1) == 't';
    uint64_t table_size = has_table ? dio_crate_number(from, 4) : 0;
    const unsigned char *table = dio_crate_take(from, table_size, size_of(type));
    uint32_t *integers = NULL;
    void *items = NULL;
    DIO_TRY(dio_crate_integers(from, count, &integers));
    *out = (usd_value){USD_INTEGERS, 1, (size_t)count, integers};
    if (type.stored == STORED_INTEGER) return DIO_OK;
    DIO_TRY(make_numbers(from->crate, type, (size_t)count, out, &items));
    for (size_t i = 0; i < count; i++) {
        if (has_table && (!table || integers[i] >= table_size)) return damaged();
        set_number(out, items, i, has_table ? stored_number(type, table, integers[i]) : (int32_t)integers[i]);
    }
    return DIO_OK;
}

// ---- Values ----

static dio_status read_texts(crate_cursor *from, uint64_t representation, uint64_t count, usd_value *out) {
    unsigned type = type_of(representation);
    bool is_inline = representation & IS_INLINE;
    bool are_tokens = type == TYPE_TOKEN || type == TYPE_TOKEN_VECTOR || (type == TYPE_ASSET && is_inline);
    const unsigned char *indices = is_inline ? NULL : dio_crate_take(from, count, 4);
    const char **texts = NULL;
    if (!is_inline && !indices) return damaged();
    DIO_TRY(dio_builder_borrow(from->crate->builder, (size_t)count, sizeof *texts, &texts));
    for (size_t i = 0; i < count; i++)
        texts[i] = (are_tokens ? dio_crate_token : dio_crate_string)(
            from->crate, is_inline ? payload_of(representation) : read_uint32(indices + i * 4));
    *out = (usd_value){USD_TEXTS, 1, (size_t)count, texts};
    return DIO_OK;
}

static dio_status decode_value(crate *self, uint64_t representation, usd_value *out) {
    unsigned type = type_of(representation);
    number_type numbers = number_type_of(type);
    bool is_vector = type == TYPE_TOKEN_VECTOR || type == TYPE_STRING_VECTOR || type == TYPE_DOUBLE_VECTOR;
    bool is_text = type == TYPE_STRING || type == TYPE_TOKEN || type == TYPE_ASSET || (is_vector && !numbers.stored);
    if (!is_text && !numbers.stored) return DIO_OK;
    crate_cursor from = {self, payload_of(representation)};
    uint64_t count = 1;
    if (representation & IS_INLINE)
        return is_text ? read_texts(&from, representation, 1, out) : read_inline(self, numbers, from.at, out);
    if (is_vector) {
        count = dio_crate_number(&from, 8);
    } else if (representation & IS_ARRAY) {
        if (from.at && self->version < 5) from.at += 4; // its rank
        count = from.at ? dio_crate_number(&from, self->version < 7 ? 4 : 8) : 0;
    }
    if (is_text) return read_texts(&from, representation, count, out);
    return (representation & IS_PACKED && count >= FEWEST_PACKED ? read_packed : read_plain)(&from, numbers, count,
                                                                                             out);
}

// A crate stores equal values once, however many attributes have them.
dio_status dio_crate_value(crate *self, uint64_t representation, usd_value *out) {
    usd_value *value = dio_table_get(&self->values, representation);
    if (!value) {
        DIO_TRY(dio_builder_borrow(self->builder, 1, sizeof *value, &value));
        DIO_TRY(decode_value(self, representation, value));
        DIO_TRY(dio_table_put(&self->values, representation, value));
    }
    *out = *value;
    return dio_crate_check(self);
}
