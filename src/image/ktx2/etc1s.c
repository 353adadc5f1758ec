// KTX 2.0, appendices "BasisLZ Global Data" and "BasisLZ/ETC1S Bitstream Specification". Each block names an endpoint
// (four colours) and a selector (which of them each texel has) in two codebooks.
#include "image/ktx2/etc1s.h"

#include "base/memory.h"
#include "image/ktx2/bits.h"

enum { GLOBAL_HEADER_SIZE = 20, IMAGE_DESCRIPTOR_SIZE = 20, P_FRAME_FLAG = 2, MAX_HISTORY_SIZE = 1 << 13 };

typedef struct dio_etc1s_codebooks {
    const uint8_t *descriptors; // of the levels
    uint32_t endpoint_count, selector_count, history_size;
    dio_etc1s_half endpoints[UINT16_MAX]; // with no selectors
    uint32_t selectors[UINT16_MAX];       // two bits a texel, from the lowest
    dio_huffman tables[4];                // each section's in turn, and finally the slices'
} codebooks;

enum slice_table { PREDICTOR_TABLE, ENDPOINT_DELTA_TABLE, SELECTOR_TABLE, SELECTOR_RUN_TABLE };

// ---- The codebooks ----

static void read_four_tables(dio_bits *bits, codebooks *books) {
    for (int i = 0; i < 4; i++) dio_huffman_read_table(bits, &books->tables[i]);
}

// Three tables code colour deltas from low, middle and high values, and the fourth codes intensity deltas.
static void read_endpoints(dio_bits *bits, codebooks *books) {
    read_four_tables(bits, books);
    bool is_grey = dio_bits_read(bits, 1);
    uint32_t intensity = 0, color[3] = {16, 16, 16};
    for (uint32_t i = 0; i < books->endpoint_count; i++) {
        intensity = (intensity + dio_huffman_read(bits, &books->tables[3])) % 8;
        for (int c = 0; c < 3; c++) {
            const dio_huffman *table = &books->tables[(color[c] >= 10) + (color[c] >= 22)];
            color[c] = is_grey && c > 0 ? color[0] : (color[c] + dio_huffman_read(bits, table)) % 32;
        }
        books->endpoints[i] =
            (dio_etc1s_half){{(uint8_t)color[0], (uint8_t)color[1], (uint8_t)color[2]}, (uint8_t)intensity, 0};
    }
}

static void read_selectors(dio_bits *bits, codebooks *books) {
    if (dio_bits_read(bits, 2) != 0) bits->malformed = true; // reserved
    bool is_raw = dio_bits_read(bits, 1);
    if (!is_raw) dio_huffman_read_table(bits, &books->tables[0]);
    for (uint32_t i = 0; i < books->selector_count; i++) {
        bool is_delta = !is_raw && i > 0;
        uint32_t selector = is_delta ? books->selectors[i - 1] : 0;
        for (unsigned shift = 0; shift < 32; shift += 8) {
            selector ^= (is_delta ? dio_huffman_read(bits, &books->tables[0]) % 256 : dio_bits_read(bits, 8)) << shift;
        }
        books->selectors[i] = selector;
    }
}

static void read_slice_tables(dio_bits *bits, codebooks *books) {
    read_four_tables(bits, books);
    books->history_size = dio_bits_read(bits, 13);
}

static dio_status read_codebooks(const dio_encoded *file, dio_byte_range global_data, uint32_t level_count,
                                 codebooks *books) {
    static const struct {
        const char *name;
        void (*read)(dio_bits *bits, codebooks *books);
    } sections[] = {{"endpoints", read_endpoints}, {"selectors", read_selectors}, {"tables", read_slice_tables}};
    const uint8_t *header = global_data.bytes;
    books->descriptors = header + GLOBAL_HEADER_SIZE;
    books->endpoint_count = dio_le16(header);
    books->selector_count = dio_le16(header + 2);
    uint64_t offset = GLOBAL_HEADER_SIZE + (uint64_t)level_count * IMAGE_DESCRIPTOR_SIZE;
    for (size_t i = 0; i < DIO_COUNT_OF(sections); i++) {
        dio_byte_range section;
        if (!dio_subrange(global_data, offset, dio_le32(header + 4 + 4 * i), &section)) {
            return dio_damaged(file, "its ETC1S %s lie outside the global data", sections[i].name);
        }
        dio_bits bits = {.bytes = section.bytes, .size = section.size};
        sections[i].read(&bits, books);
        if (!dio_bits_valid(&bits)) return dio_damaged(file, "its ETC1S %s do not decode", sections[i].name);
        offset += section.size;
    }
    return DIO_OK;
}

// ---- Slices ----

// What a column of blocks passes down to the next row.
typedef struct column_state {
    uint16_t endpoint;
    uint8_t predictors; // in even columns: those left for the lower half of a 2 x 2 group
} column_state;

typedef struct slice_decoder {
    const codebooks *books;
    dio_bits bits;
    column_state *columns;
    uint32_t endpoint, endpoint_above_left; // the first is the previous block's
    uint32_t group, predictors;             // the latest group's four predictors, and those of them still to use
    uint64_t group_repeats, selector_repeats;
    uint32_t history_cursor;
    uint16_t history[MAX_HISTORY_SIZE]; // recent selectors, with the frequent ones towards the front
} slice_decoder;

// Digits of `digit_bits`, from the lowest, each followed by a bit that says whether there is another.
static uint64_t read_long_count(dio_bits *bits, unsigned digit_bits) {
    uint64_t count = 0;
    for (unsigned shift = 0; shift < 32; shift += digit_bits) {
        count |= (uint64_t)dio_bits_read(bits, digit_bits) << shift;
        if (!dio_bits_read(bits, 1)) return count;
    }
    bits->malformed = true;
    return 0;
}

static uint32_t read_group(slice_decoder *slice) {
    enum { REPEAT_SYMBOL = 256, LEAST_REPEATS = 3 };
    if (slice->group_repeats == 0) {
        uint32_t symbol = dio_huffman_read(&slice->bits, &slice->books->tables[PREDICTOR_TABLE]);
        if (symbol != REPEAT_SYMBOL) return slice->group = symbol;
        slice->group_repeats = read_long_count(&slice->bits, 4) + LEAST_REPEATS;
    }
    slice->group_repeats--;
    return slice->group;
}

typedef enum predictor { FROM_LEFT, FROM_ABOVE, FROM_ABOVE_LEFT, FROM_DELTA } predictor;

static predictor read_predictor(slice_decoder *slice, size_t x, size_t y) {
    if (x % 2 == 0) {
        slice->predictors = y % 2 == 0 ? read_group(slice) : slice->columns[x].predictors;
        slice->columns[x].predictors = (uint8_t)(slice->predictors >> 4);
    }
    return (predictor)(slice->predictors >> x % 2 * 2 & 3);
}

static uint32_t read_endpoint(slice_decoder *slice, size_t x, size_t y) {
    predictor from = read_predictor(slice, x, y);
    if ((x == 0 && (from == FROM_LEFT || from == FROM_ABOVE_LEFT)) ||
        (y == 0 && (from == FROM_ABOVE || from == FROM_ABOVE_LEFT))) {
        slice->bits.malformed = true;
    }
    uint32_t above = slice->columns[x].endpoint;
    if (from == FROM_ABOVE) slice->endpoint = above;
    if (from == FROM_ABOVE_LEFT) slice->endpoint = slice->endpoint_above_left;
    if (from == FROM_DELTA) {
        slice->endpoint += dio_huffman_read(&slice->bits, &slice->books->tables[ENDPOINT_DELTA_TABLE]);
        if (slice->endpoint >= slice->books->endpoint_count) slice->endpoint -= slice->books->endpoint_count;
    }
    slice->endpoint_above_left = above;
    slice->columns[x].endpoint = (uint16_t)slice->endpoint;
    return slice->endpoint;
}

// New selectors cycle through the back half of the history.
static void remember_selector(slice_decoder *slice, uint32_t selector) {
    uint32_t size = slice->books->history_size;
    slice->history[slice->history_cursor++] = (uint16_t)selector;
    if (slice->history_cursor >= size) slice->history_cursor = size / 2;
}

// A selector that is used again moves halfway to the front.
static uint32_t recall_selector(slice_decoder *slice, uint32_t place) {
    if (place >= slice->books->history_size) return UINT32_MAX;
    uint16_t selector = slice->history[place];
    slice->history[place] = slice->history[place / 2];
    slice->history[place / 2] = selector;
    return selector;
}

// The symbols are the codebook's entries, then the history's, then one that starts a run of the history's first.
static uint32_t read_selector(slice_decoder *slice) {
    enum { LONG_RUN_SYMBOL = 63, LEAST_REPEATS = 3 };
    const codebooks *books = slice->books;
    if (slice->selector_repeats == 0) {
        uint32_t symbol = dio_huffman_read(&slice->bits, &books->tables[SELECTOR_TABLE]);
        if (symbol < books->selector_count) {
            remember_selector(slice, symbol);
            return symbol;
        }
        uint32_t place = symbol - books->selector_count;
        if (place != books->history_size) return recall_selector(slice, place);
        uint32_t run = dio_huffman_read(&slice->bits, &books->tables[SELECTOR_RUN_TABLE]);
        slice->selector_repeats = (run == LONG_RUN_SYMBOL ? read_long_count(&slice->bits, 7) : run) + LEAST_REPEATS;
    }
    slice->selector_repeats--;
    return recall_selector(slice, 0);
}

static bool read_block(slice_decoder *slice, size_t x, size_t y, dio_etc1s_half *out) {
    const codebooks *books = slice->books;
    uint32_t endpoint_index = read_endpoint(slice, x, y);
    uint32_t selector_index = read_selector(slice);
    if (endpoint_index >= books->endpoint_count || selector_index >= books->selector_count) return false;
    *out = books->endpoints[endpoint_index];
    out->selectors = books->selectors[selector_index];
    return dio_bits_valid(&slice->bits);
}

// Returns how many rows decoded.
static size_t read_rows(slice_decoder slices[2], size_t columns, size_t rows, uint8_t *out) {
    static const dio_etc1s_half opaque = {{31, 31, 31}, 0, UINT32_MAX};
    for (size_t y = 0; y < rows; y++) {
        for (size_t x = 0; x < columns; x++, out += DIO_BLOCK_SIZE) {
            dio_etc1s_half halves[2] = {opaque, opaque};
            if (!read_block(&slices[0], x, y, &halves[0])) return y;
            if (slices[1].bits.size && !read_block(&slices[1], x, y, &halves[1])) return y;
            memcpy(out, halves, DIO_BLOCK_SIZE);
        }
    }
    return rows;
}

dio_status dio_read_etc1s_level(const dio_encoded *file, const dio_etc1s_codebooks *books, const dio_ktx2_level *level,
                                uint8_t *out) {
    const uint8_t *descriptor = books->descriptors + (size_t)level->number * IMAGE_DESCRIPTOR_SIZE;
    if (dio_le32(descriptor) & P_FRAME_FLAG) return dio_damaged(file, "its first image refers to an earlier one");
    dio_byte_range data[2];
    for (size_t i = 0; i < 2; i++) {
        if (!dio_subrange(level->stored, dio_le32(descriptor + 4 + 8 * i), dio_le32(descriptor + 8 + 8 * i),
                          &data[i])) {
            return dio_damaged(file, "an ETC1S slice lies outside its level");
        }
    }
    size_t columns = dio_blocks_along(level->width), rows = dio_blocks_along(level->height);
    slice_decoder *slices = dio_allocate(2, sizeof *slices + columns * sizeof(column_state));
    if (!slices) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < 2; i++) {
        slices[i].books = books;
        slices[i].bits = (dio_bits){.bytes = data[i].bytes, .size = data[i].size};
        slices[i].columns = (column_state *)(slices + 2) + i * columns;
        slices[i].history_cursor = books->history_size / 2;
    }
    size_t decoded = read_rows(slices, columns, rows, out);
    dio_free(slices);
    return decoded == rows ? DIO_OK : dio_damaged(file, "its ETC1S blocks do not decode at row %zu", decoded * 4);
}

dio_status dio_read_etc1s_codebooks(const dio_encoded *file, dio_byte_range global_data, uint32_t level_count,
                                    dio_etc1s_codebooks **out) {
    if (global_data.size < GLOBAL_HEADER_SIZE + IMAGE_DESCRIPTOR_SIZE) {
        return dio_damaged(file, "its BasisLZ global data is missing");
    }
    *out = dio_allocate_raw(1, sizeof **out);
    return *out ? read_codebooks(file, global_data, level_count, *out) : DIO_OUT_OF_MEMORY;
}
