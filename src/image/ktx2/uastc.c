// Khronos Data Format Specification 1.4, "Universal ASTC Compressed Texture Images".
#include "image/bytes.h"
#include "image/ktx2/basis.h"
#include "image/ktx2/lines.h"

// What is left of a block, from the lowest bit. Zeros follow its end, so no read can leave it.
typedef struct block_bits {
    uint64_t low, high;
} block_bits;

// `count` is below 32.
static inline unsigned take(block_bits *bits, unsigned count) {
    unsigned value = (unsigned)bits->low & ((1U << count) - 1);
    bits->low = bits->low >> count | bits->high << 1 << (63 - count);
    bits->high >>= count;
    return value;
}

enum { MAX_ENDPOINT_VALUES = 18 };

// Digits come first, five trits or three quints to a number, in as few bits as hold that number.
static inline void read_digits(block_bits *bits, unsigned radix, unsigned count, uint8_t *digits) {
    static const uint8_t bits_of_trits[6] = {0, 2, 4, 5, 7, 8}, bits_of_quints[6] = {0, 3, 5, 7};
    unsigned group_size = radix == 3 ? 5 : 3;
    for (unsigned first = 0; first < count; first += group_size) {
        unsigned size = DIO_MIN(count - first, group_size);
        unsigned packed = take(bits, radix == 3 ? bits_of_trits[size] : bits_of_quints[size]);
        for (unsigned i = 0; i < size; i++, packed /= radix) digits[first + i] = (uint8_t)(packed % radix);
    }
}

static inline void read_endpoints(block_bits *bits, dio_lines *out) {
    const dio_uastc_mode *layout = &dio_uastc_modes[out->mode];
    unsigned count = 2U * layout->channels * layout->partitions->subsets;
    uint8_t values[MAX_ENDPOINT_VALUES] = {0};
    if (layout->radix == 3) read_digits(bits, 3, count, values); // a constant radix divides by multiplying
    if (layout->radix == 5) read_digits(bits, 5, count, values);
    for (unsigned i = 0; i < count; i++) {
        unsigned code = (unsigned)values[i] << layout->endpoint_bits | take(bits, layout->endpoint_bits);
        values[i] = dio_uastc.endpoint_of_code[out->mode][code];
    }
    for (size_t subset = 0; subset < layout->partitions->subsets; subset++) {
        for (size_t end = 0; end < 2; end++) {
            const uint8_t *v = values + subset * 2 * layout->channels + end;
            const uint8_t grey[] = {v[0], v[0], v[0], v[2]};
            memcpy(out->ends[subset][end],
                   layout->channels == 2 ? grey : (uint8_t[]){v[0], v[2], v[4], layout->channels == 4 ? v[6] : 255}, 4);
        }
    }
}

static bool read_lines(block_bits bits, dio_lines *out) {
    const dio_uastc_mode *layout = &dio_uastc_modes[out->mode];
    take(&bits, layout->hint_bits);
    unsigned index = take(&bits, layout->partitions->index_bits);
    if (index >= layout->partitions->count) return false;
    out->partition = &layout->partitions->items[index];
    if (layout->planes == 2) out->own_channel = layout->channels == 2 ? 3 : take(&bits, 2);
    read_endpoints(&bits, out);

    const uint8_t *weight_of_code = dio_uastc.weight_of_code[out->mode];
    unsigned subsets_met = 0;
    for (int i = 0; i < 16; i++) {
        // The first texel of each subset is its anchor, whose weights lack their highest bit.
        unsigned subset = (unsigned)(out->partition->subsets[i] - '0');
        unsigned weight_bits = layout->weight_bits - (~subsets_met >> subset & 1);
        subsets_met |= 1U << subset;
        out->weights[0][i] = weight_of_code[take(&bits, weight_bits)];
        if (layout->planes == 2) out->weights[1][i] = weight_of_code[take(&bits, weight_bits)];
    }
    return true;
}

void dio_unpack_uastc(const uint8_t *block, dio_lines *out) {
    static const dio_lines magenta = {.mode = DIO_SOLID_MODE, .ends = {{{255, 0, 255, 255}}}};
    *out = (dio_lines){.mode = dio_uastc.mode_of_first_bits[block[0] % 128]};
    block_bits bits = {dio_le64(block), dio_le64(block + 8)};
    if (out->mode < DIO_UASTC_MODES) take(&bits, dio_uastc_modes[out->mode].code_bits);
    if (out->mode == DIO_SOLID_MODE) {
        for (int c = 0; c < 4; c++) out->ends[0][0][c] = (uint8_t)take(&bits, 8);
    } else if (out->mode == DIO_UASTC_MODES || !read_lines(bits, out)) {
        *out = magenta;
    }
}

typedef uint32_t lanes __attribute__((vector_size(16))); // red, green, blue, alpha

static inline lanes lanes_of(const uint8_t color[4]) {
    return (lanes){color[0], color[1], color[2], color[3]};
}

// Endpoints widen to 16 bits by repetition (times 257), also for sRGB data, as in Basis Universal's own transcoder.
static void interpolate(const dio_lines *lines, dio_texel_block *out) {
    lanes ends[3][2], second_plane = {0}; // all ones in the channel that has weights of its own
    if (dio_uastc_modes[lines->mode].planes == 2) second_plane[lines->own_channel] = UINT32_MAX;
    for (int i = 0; i < 6; i++) ends[i / 2][i % 2] = lanes_of(lines->ends[i / 2][i % 2]);
    for (int i = 0; i < 16; i++) {
        const lanes *line = ends[lines->partition->subsets[i] - '0'];
        lanes weights = (~second_plane & lines->weights[0][i]) | (second_plane & lines->weights[1][i]);
        lanes mixed = line[0] * (64 - weights) + line[1] * weights;
        lanes result = ((mixed << 8) + mixed + 32) >> 14;
        for (int c = 0; c < 4; c++) out->texels[i][c] = (uint8_t)result[c];
    }
}

void dio_expand_uastc(const uint8_t *block, dio_texel_block *out) {
    dio_lines lines;
    dio_unpack_uastc(block, &lines);
    if (lines.mode == DIO_SOLID_MODE) {
        for (int i = 0; i < 16; i++) memcpy(out->texels[i], lines.ends[0][0], 4);
    } else {
        interpolate(&lines, out);
    }
}
