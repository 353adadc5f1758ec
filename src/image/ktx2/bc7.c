// Writes a block of BC7. Khronos Data Format Specification 1.4, "BPTC Compressed Texture Image Formats".
#include "image/ktx2/lines.h"

#include <limits.h>

typedef struct bc7_mode {
    uint8_t color_bits, alpha_bits, weight_bits;
    uint8_t
        low_bits; // in each subset: 0, 1 that its ends share, or 2. One is the lowest bit of all of an end's channels
} bc7_mode;

enum { TWO_PLANES = 5 };

static const bc7_mode modes[] = {[1] = {6, 0, 3, 1},          {5, 0, 2, 0}, {7, 0, 2, 2},
                                 [TWO_PLANES] = {7, 8, 2, 0}, {7, 7, 4, 2}, {5, 5, 2, 2}};

typedef struct bc7_end {
    uint8_t codes[4], low_bit;
    int error;
} bc7_end;

static unsigned choose_mode(const dio_uastc_mode *from) {
    if (from->partitions->bc7_subsets == 3) return 2;
    if (from->partitions->bc7_subsets == 2) return from->channels != 3 ? 7 : from->weight_bits > 2 ? 1 : 3;
    return from->planes == 2 ? TWO_PLANES : 6;
}

static unsigned bits_of(const bc7_mode *mode, int channel) {
    return channel < 3 ? mode->color_bits : mode->alpha_bits;
}

static int widen(int code, unsigned bits) {
    return code << (8 - bits) | code >> (2 * bits - 8);
}

static bc7_end quantize(const bc7_mode *mode, const uint8_t color[4], uint8_t low_bit) {
    bc7_end end = {.low_bit = low_bit};
    unsigned extra = mode->low_bits != 0;
    for (int c = 0; c < (mode->alpha_bits ? 4 : 3); c++) {
        unsigned bits = bits_of(mode, c);
        int scaled = color[c] * ((1 << (bits + extra)) - 1); // 255 times the code that would be exact
        int code = DIO_MIN(extra ? (scaled + 255 - 255 * low_bit) / 510 : (scaled + 127) / 255, (1 << bits) - 1);
        int miss = widen(code << extra | low_bit, bits + extra) - color[c];
        end.codes[c] = (uint8_t)code, end.error += miss * miss;
    }
    return end;
}

static void quantize_line(const bc7_mode *mode, const uint8_t *first, const uint8_t *last, bc7_end out[2]) {
    out[0] = quantize(mode, first, 0), out[1] = quantize(mode, last, 0);
    if (!mode->low_bits) return;
    bc7_end odd[] = {quantize(mode, first, 1), quantize(mode, last, 1)};
    int gains[] = {out[0].error - odd[0].error, out[1].error - odd[1].error};
    for (int end = 0; end < 2; end++) {
        if ((mode->low_bits == 1 ? gains[0] + gains[1] : gains[end]) > 0) out[end] = odd[end];
    }
}

// A third of the way from one 7-bit code to its neighbour is the 8-bit value between them, so any colour is exact.
static dio_lines lines_of_solid(const uint8_t color[4]) {
    dio_lines lines = dio_whole_block(DIO_TWO_PLANE_RGBA_MODE);
    for (int c = 0; c < 3; c++) {
        int code = color[c] / 2;
        lines.ends[0][0][c] = (uint8_t)widen(code, 7);
        lines.ends[0][1][c] = (uint8_t)widen(code + color[c] - widen(code, 7), 7);
    }
    lines.ends[0][0][3] = color[3];
    memset(lines.weights[0], 21, 16);
    return lines;
}

typedef struct bc7_block {
    bc7_end ends[3][2];
    unsigned flips[2][3]; // of each plane and subset: all ones if its line was turned round
} bc7_block;

// An anchor's weight is stored without its highest bit, so its line must run away from it. The second plane is always
// that of alpha, which the decoder then swaps with the channel that it stands for.
static void fit_subset(const dio_lines *lines, unsigned number, int anchor, bc7_block *out) {
    int subset = lines->partition->bc7_subsets[anchor] - 'A';
    const uint8_t (*from)[4] = lines->ends[lines->partition->subsets[anchor] - '0'];
    uint8_t ends[2][4];
    for (unsigned c = 0; c < 4; c++) {
        unsigned plane = number == TWO_PLANES && c == 3;
        unsigned channel = plane ? lines->own_channel : number == TWO_PLANES && c == lines->own_channel ? 3 : c;
        bool is_turned = lines->weights[plane][anchor] >= 32;
        ends[0][c] = from[is_turned][channel], ends[1][c] = from[!is_turned][channel];
        out->flips[plane][subset] = is_turned ? UINT_MAX : 0;
    }
    quantize_line(&modes[number], ends[0], ends[1], out->ends[subset]);
}

static void put_weights(dio_block_writer *writer, const dio_lines *lines, int plane, unsigned bits,
                        const unsigned *flips) {
    for (int i = 0; i < 16; i++) {
        char letter = lines->partition->bc7_subsets[i];
        bool is_anchor = letter < 'a';
        unsigned flip = flips[letter - (is_anchor ? 'A' : 'a')];
        dio_put_bits(writer, dio_quantize_weight(lines->weights[plane][i], bits) ^ flip, bits - is_anchor);
    }
}

static void pack_lines(const dio_lines *lines, uint8_t *out) {
    const dio_uastc_mode *from = &dio_uastc_modes[lines->mode];
    unsigned number = choose_mode(from), subsets = from->partitions->bc7_subsets;
    const bc7_mode *mode = &modes[number];
    bc7_block block = {0};
    for (int i = 0; i < 16; i++) {
        if (lines->partition->bc7_subsets[i] < 'a') fit_subset(lines, number, i, &block);
    }
    dio_block_writer writer = {0};
    dio_put_bits(&writer, 1U << number, number + 1);
    if (subsets > 1) dio_put_bits(&writer, lines->partition->bc7_number, 6);
    if (number == TWO_PLANES) dio_put_bits(&writer, lines->own_channel + 1, 2);
    for (int c = 0; c < 4; c++) {
        for (unsigned i = 0; i < 2 * subsets; i++)
            dio_put_bits(&writer, block.ends[i / 2][i % 2].codes[c], bits_of(mode, c));
    }
    for (unsigned subset = 0; subset < subsets; subset++) {
        for (int end = 0; end < mode->low_bits; end++) dio_put_bits(&writer, block.ends[subset][end].low_bit, 1);
    }
    for (int plane = 0; plane < from->planes; plane++)
        put_weights(&writer, lines, plane, mode->weight_bits, block.flips[plane]);
    memcpy(out, writer.halves, sizeof writer.halves);
}

void dio_pack_bc7(const dio_lines *lines, uint8_t *out) {
    if (lines->mode == DIO_SOLID_MODE) {
        dio_lines solid = lines_of_solid(lines->ends[0][0]);
        pack_lines(&solid, out);
    } else {
        pack_lines(lines, out);
    }
}
