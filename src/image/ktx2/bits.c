#include "image/ktx2/bits.h"

#include "base/macros.h"

static uint32_t reverse_bits(uint32_t code, unsigned length) {
    uint32_t reversed = 0;
    for (unsigned i = 0; i < length; i++) reversed |= (code >> i & 1) << (length - 1 - i);
    return reversed;
}

// Assigns codes as RFC 1951, section 3.2.2, does. Returns false if the lengths ask for more codes than exist.
static bool build_table(const uint8_t *lengths, size_t count, dio_huffman *table) {
    memset(table->quick, 0, sizeof table->quick);
    memset(table->count_of_length, 0, sizeof table->count_of_length);
    uint32_t code = 0;
    size_t used = 0;
    for (uint16_t length = 1; length <= DIO_HUFFMAN_MAX_LENGTH; length++, code *= 2) {
        for (size_t symbol = 0; symbol < count; symbol++) {
            if (lengths[symbol] != length) continue;
            if (code >> length) return false;
            table->symbols[used++] = (uint16_t)symbol;
            table->count_of_length[length]++;
            if (length <= DIO_HUFFMAN_QUICK_LENGTH) {
                for (size_t i = reverse_bits(code, length); i < DIO_COUNT_OF(table->quick); i += (size_t)1 << length) {
                    table->quick[i].symbol = (uint16_t)symbol;
                    table->quick[i].length = length;
                }
            }
            code++;
        }
    }
    return true;
}

uint32_t dio_huffman_read_long_code(dio_bits *bits, const dio_huffman *table) {
    uint32_t next = dio_bits_peek(bits), offset = 0, shorter = 0; // `offset` counts from the length's first code
    for (unsigned length = 1; length <= DIO_HUFFMAN_MAX_LENGTH; length++, next >>= 1) {
        uint32_t count = table->count_of_length[length];
        offset = offset * 2 + (next & 1);
        if (offset < count) {
            bits->position += length;
            return table->symbols[shorter + offset];
        }
        offset -= count;
        shorter += count;
    }
    bits->malformed = true;
    return 0;
}

// The table in which a table's code lengths are themselves coded.
static bool read_length_table(dio_bits *bits, dio_huffman *out) {
    static const uint8_t order[] = {17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16};
    uint8_t lengths[DIO_COUNT_OF(order)] = {0};
    size_t count = dio_bits_read(bits, 5);
    if (count > DIO_COUNT_OF(order)) return false;
    for (size_t i = 0; i < count; i++) lengths[order[i]] = (uint8_t)dio_bits_read(bits, 3);
    return build_table(lengths, DIO_COUNT_OF(lengths), out);
}

static bool read_lengths(dio_bits *bits, const dio_huffman *length_table, size_t count, uint8_t *lengths) {
    // The symbols after the lengths themselves.
    static const struct {
        uint8_t extra_bits, least;
        bool repeats; // the previous length; otherwise the run is of unused symbols
    } runs[] = {{3, 3, false}, {7, 11, false}, {2, 3, true}, {7, 7, true}};
    for (size_t done = 0; done < count;) {
        uint32_t symbol = dio_huffman_read(bits, length_table);
        if (symbol <= DIO_HUFFMAN_MAX_LENGTH) {
            lengths[done++] = (uint8_t)symbol;
            continue;
        }
        size_t kind = symbol - DIO_HUFFMAN_MAX_LENGTH - 1;
        size_t run = dio_bits_read(bits, runs[kind].extra_bits) + runs[kind].least;
        if (run > count - done || (runs[kind].repeats && (done == 0 || lengths[done - 1] == 0))) return false;
        memset(lengths + done, runs[kind].repeats ? lengths[done - 1] : 0, run);
        done += run;
    }
    return true;
}

void dio_huffman_read_table(dio_bits *bits, dio_huffman *out) {
    uint8_t lengths[DIO_HUFFMAN_MAX_SYMBOLS];
    lengths[0] = 0; // GCC cannot see that none is read for a count of 0
    size_t count = dio_bits_read(bits, 14);
    // An encoder ends a table that it never uses after a count of 0.
    bool has_lengths = count == 0 || (read_length_table(bits, out) && read_lengths(bits, out, count, lengths));
    if (!build_table(lengths, has_lengths ? count : 0, out) || !has_lengths) bits->malformed = true;
}
