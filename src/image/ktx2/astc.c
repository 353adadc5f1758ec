// Writes a block of ASTC, 4 x 4 and of low dynamic range. Khronos Data Format Specification 1.4, "ASTC Compressed
// Texture Image Formats". Each mode of UASTC is one of ASTC's, with endpoints as fine as the bits that are left allow.
#include "image/ktx2/lines.h"

// These two are the inverses of the specification's decoding of five trits from 8 bits, and three quints from 7.
static unsigned pack_trits(const unsigned t[5]) {
    unsigned low = t[2] < 2 ? t[2] << 4 | t[1] << 2 | t[0] : t[1] < 2 ? t[1] << 4 | t[0] << 2 | 3 : 12 | t[0];
    if (t[4] < 2) return t[4] << 7 | t[3] << 5 | low;
    return t[3] < 2 ? t[3] << 7 | 0x60 | low : low >> 2 << 5 | 0x1c | (low & 3);
}

static unsigned pack_quints(const unsigned q[3]) {
    if (q[0] == 4 && q[1] == 4) return q[2] == 4 ? 7 : q[2] << 3 | 6;
    unsigned low = q[1] == 4 ? q[0] << 3 | 5 : q[1] << 3 | q[0];
    return q[2] < 4 ? q[2] << 5 | low : (~low >> 1 & 3) << 5 | low | 6;
}

// Each code's plain bits are followed by a share of its group's digits.
static void put_codes(dio_block_writer *writer, const dio_uastc_mode *layout, const uint8_t *codes, unsigned count) {
    static const uint8_t shares[6][5] = {[3] = {2, 2, 1, 2, 1}, [5] = {3, 2, 2}};
    unsigned group_size = layout->radix == 3 ? 5 : 3;
    for (unsigned first = 0; first < count; first += group_size) {
        unsigned size = DIO_MIN(count - first, group_size), digits[5] = {0};
        for (unsigned i = 0; i < size; i++) digits[i] = codes[first + i] >> layout->endpoint_bits;
        unsigned packed = layout->radix == 3 ? pack_trits(digits) : pack_quints(digits);
        for (unsigned i = 0; i < size; i++) {
            dio_put_bits(writer, codes[first + i], layout->endpoint_bits);
            dio_put_bits(writer, packed, shares[layout->radix][i]);
            packed >>= shares[layout->radix][i];
        }
    }
}

// A line that grows darker would be read as "blue contraction", so it is turned round. Returns a bit for each such.
static unsigned put_endpoints(dio_block_writer *writer, const dio_lines *lines) {
    const dio_uastc_mode *layout = &dio_uastc_modes[lines->mode];
    const uint8_t *nearest = dio_uastc.nearest_code[lines->mode], *value = dio_uastc.endpoint_of_code[lines->mode];
    uint8_t codes[24] = {0};
    unsigned count = 0, turned = 0;
    for (unsigned subset = 0; subset < layout->partitions->subsets; subset++) {
        const uint8_t (*ends)[4] = lines->ends[subset];
        int rise = 0;
        for (int c = 0; c < 3; c++) rise += value[nearest[ends[1][c]]] - value[nearest[ends[0][c]]];
        turned |= (unsigned)(rise < 0) << subset;
        for (unsigned i = 0; i < layout->channels; i++) {
            unsigned channel = layout->channels == 2 ? 3 * i : i;
            codes[count++] = nearest[ends[rise < 0][channel]];
            codes[count++] = nearest[ends[rise >= 0][channel]];
        }
    }
    put_codes(writer, layout, codes, count);
    return turned;
}

static void put_header(dio_block_writer *writer, const dio_lines *lines) {
    static const uint16_t block_modes[] = {[1] = 0x41, 0x42, 0x53, 0x242, 0x253}; // 4 x 4 weights of so many bits
    const dio_uastc_mode *layout = &dio_uastc_modes[lines->mode];
    dio_put_bits(writer, block_modes[layout->weight_bits], 10);
    dio_put_bits(writer, layout->planes - 1U, 1);
    dio_put_bits(writer, layout->partitions->subsets - 1U, 2);
    if (layout->partitions->subsets > 1) dio_put_bits(writer, lines->partition->astc_seed, 10 + 2);
    dio_put_bits(writer, 4 * (layout->channels - 1U), 4); // the "direct" endpoint modes
}

static uint64_t reversed(uint64_t bits) {
    bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
    bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
    return __builtin_bswap64((bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f));
}

// They run backwards from the block's end.
static void put_weights(dio_block_writer *writer, const dio_lines *lines, unsigned turned) {
    const dio_uastc_mode *layout = &dio_uastc_modes[lines->mode];
    dio_block_writer weights = {0};
    for (int i = 0; i < 16; i++) {
        unsigned flip = turned >> (lines->partition->subsets[i] - '0') & 1 ? ~0U : 0;
        for (int plane = 0; plane < layout->planes; plane++) {
            dio_put_bits(&weights, dio_quantize_weight(lines->weights[plane][i], layout->weight_bits) ^ flip,
                         layout->weight_bits);
        }
    }
    for (int half = 0; half < 2; half++) writer->halves[half] |= reversed(weights.halves[1 - half]);
    writer->position = 128 - weights.position - 2;
    if (layout->planes == 2) dio_put_bits(writer, lines->own_channel, 2);
}

void dio_pack_astc(const dio_lines *lines, uint8_t *out) {
    dio_block_writer writer = {0};
    if (lines->mode == DIO_SOLID_MODE) {
        writer = (dio_block_writer){{0xfffffffffffffdfc}, 64}; // a "void extent" with no bounds
        for (int c = 0; c < 4; c++) dio_put_bits(&writer, lines->ends[0][0][c] * 257U, 16);
    } else {
        put_header(&writer, lines);
        put_weights(&writer, lines, put_endpoints(&writer, lines));
    }
    memcpy(out, writer.halves, sizeof writer.halves);
}
