// What UASTC, ASTC and BC7 have in common: a block's texels fall into subsets, and those of each lie on a line between
// two colours. Basis's blocks are unpacked to this form, and then interpolated or packed again for a GPU.
#pragma once

#include "image/ktx2/block.h"

typedef struct dio_partition {
    char subsets[17]; // of each texel, from '0', in rows from the top
    uint16_t astc_seed;
    uint8_t bc7_number;
    char bc7_subsets[17]; // from 'a', with a capital for each one's anchor; each lies within one of `subsets`
} dio_partition;

typedef struct dio_partitions {
    const dio_partition *items;
    uint8_t count, index_bits, subsets, bc7_subsets;
} dio_partitions;

typedef struct dio_uastc_mode {
    uint8_t code, code_bits;
    uint8_t hint_bits;            // for transcoding to older formats
    uint8_t channels;             // 2 for luminance and alpha, 3 or 4
    uint8_t radix, endpoint_bits; // an endpoint's code is a digit in that radix (1 for none) above those bits
    uint8_t weight_bits, planes;
    const dio_partitions *partitions;
} dio_uastc_mode;

enum {
    DIO_FINE_RGB_MODE = 0,
    DIO_TWO_PLANE_RGB_MODE = 6,
    DIO_SOLID_MODE = 8,
    DIO_TWO_PLANE_RGBA_MODE = 11,
    DIO_FINE_RGBA_MODE = 12,
    DIO_UASTC_MODES = 19
};

extern const dio_uastc_mode dio_uastc_modes[DIO_UASTC_MODES];

typedef struct dio_uastc_tables {
    uint8_t mode_of_first_bits[128]; // DIO_UASTC_MODES for the reserved one
    uint8_t endpoint_of_code[DIO_UASTC_MODES][256], nearest_code[DIO_UASTC_MODES][256];
    uint8_t weight_of_code[DIO_UASTC_MODES][32];
} dio_uastc_tables;

// Ready once dio_derive_uastc_tables has returned.
extern dio_uastc_tables dio_uastc;
void dio_derive_uastc_tables(void);

typedef struct dio_lines {
    unsigned mode;        // a solid block has only ends[0][0]
    unsigned own_channel; // with two planes: the one that the second weighs
    const dio_partition *partition;
    uint8_t ends[3][2][4];  // of each subset
    uint8_t weights[2][16]; // of each plane, from 0 to 64
} dio_lines;

// With one subset, and a second plane, if the mode has one, for alpha.
static inline dio_lines dio_whole_block(unsigned mode) {
    return (dio_lines){.mode = mode, .own_channel = 3, .partition = dio_uastc_modes[mode].partitions->items};
}

void dio_fit_lines(const dio_texel_block *block, dio_lines *out);
void dio_unpack_uastc(const uint8_t *block, dio_lines *out);
// Loses a little, since the four colours of ETC1S are not evenly spaced.
void dio_unpack_etc1s(const uint8_t *block, dio_lines *out);

// Exact for what came from UASTC.
void dio_pack_astc(const dio_lines *lines, uint8_t *out);
void dio_pack_bc7(const dio_lines *lines, uint8_t *out);

static inline unsigned dio_quantize_weight(unsigned weight, unsigned bits) {
    return (weight * ((1U << bits) - 1) + 32) / 64;
}

// A block that is being written, from its lowest bit.
typedef struct dio_block_writer {
    uint64_t halves[2];
    unsigned position;
} dio_block_writer;

// Writes the lowest `count` bits of `value`, fewer than 32.
static inline void dio_put_bits(dio_block_writer *writer, unsigned value, unsigned count) {
    uint64_t bits = value & ((1U << count) - 1);
    if (writer->position < 64) {
        writer->halves[0] |= bits << writer->position;
        writer->halves[1] |= bits >> 1 >> (63 - writer->position);
    } else {
        writer->halves[1] |= bits << writer->position % 64;
    }
    writer->position += count;
}
