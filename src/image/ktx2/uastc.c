// Khronos Data Format Specification 1.4, "Universal ASTC Compressed Texture Images".
#include "image/ktx2/uastc.h"

#include "base/platform/thread.h"
#include "base/tasks.h"
#include "image/bytes.h"
#include "image/ktx2/block.h"

// ---- The specification's tables ----

// A pattern is the subset of each texel, in rows from the top.
typedef char pattern[17];

static const pattern one_subset[] = {"0000000000000000"};

static const pattern two_subsets[] = {
    "0011001100110011", "0001000100010001", "1000100010001000", "0001001100110111", "1111111011101100",
    "0011011101111111", "1110110010000000", "1111111011001000", "0000000000010011", "1100100000000000",
    "0000000101111111", "1111111111101000", "1110100000000000", "1111111100000000", "0000111111111111",
    "1111111111110000", "1000111011111111", "1111111101110001", "0111001100010000", "0011000100000000",
    "0000100011001110", "1111111101110011", "1000110011001110", "0011000100010000", "1111011101110011",
    "0110011001100110", "1111000000001111", "1010101010101010", "1111000011110000", "1001001101101100",
};

static const pattern two_subsets_of_mode_7[] = {
    "0000111100000000", "0010001000100010", "1100110010000000", "0000000100110011", "1111111100001111",
    "0100010001000100", "0001001111111111", "0111001100110011", "1100000000111100", "0111011100000000",
    "0000000011101110", "1100000000001100", "0111001100000000", "0000000111111111", "1111111111110110",
    "1100110011001000", "1111111110001000", "0011011011001000", "1111011100000000",
};

static const pattern three_subsets[] = {
    "0000000011221122", "1111111100002222", "1111000000002222", "1111222200000000",
    "1120112011201120", "0112011201120112", "0211021102110211", "2000200021112111",
    "2012201220122012", "1111000022221111", "0022001100110022",
};

typedef struct pattern_set {
    const pattern *patterns;
    uint8_t count, index_bits, subsets;
} pattern_set;

static const pattern_set whole = {one_subset, 1, 0, 1}, halves = {two_subsets, DIO_COUNT_OF(two_subsets), 5, 2},
                         halves_of_mode_7 = {two_subsets_of_mode_7, DIO_COUNT_OF(two_subsets_of_mode_7), 5, 2},
                         thirds = {three_subsets, DIO_COUNT_OF(three_subsets), 4, 3};

typedef enum channels { LUMINANCE_ALPHA = 2, RGB, RGBA } channels;

typedef struct mode {
    uint8_t code, code_bits;
    uint8_t hint_bits; // for transcoding to other block formats
    uint8_t channels;
    uint8_t radix, endpoint_bits; // an endpoint value is a digit in that radix (1 for none), and those bits
    uint8_t weight_bits, planes;
    const pattern_set *partition;
} mode;

enum { SOLID_MODE = 8, MODE_COUNT = 19 };

static const mode modes[MODE_COUNT] = {
    {0x01, 4, 15, RGB, 3, 6, 4, 1, &whole},
    {0x35, 6, 15, RGB, 1, 8, 2, 1, &whole},
    {0x1d, 5, 15, RGB, 1, 4, 3, 1, &halves},
    {0x03, 5, 15, RGB, 3, 2, 2, 1, &thirds},
    {0x13, 5, 15, RGB, 5, 3, 2, 1, &halves},
    {0x0b, 5, 15, RGB, 1, 8, 3, 1, &whole},
    {0x1b, 5, 15, RGB, 5, 5, 2, 2, &whole},
    {0x07, 5, 15, RGB, 5, 3, 2, 1, &halves_of_mode_7},
    [SOLID_MODE] = {.code = 0x17, .code_bits = 5},
    {0x0f, 5, 23, RGBA, 1, 4, 2, 1, &halves},
    {0x02, 3, 17, RGBA, 3, 4, 4, 1, &whole},
    {0x00, 2, 17, RGBA, 3, 4, 2, 2, &whole},
    {0x06, 3, 17, RGBA, 3, 6, 3, 1, &whole},
    {0x1f, 5, 23, RGBA, 1, 8, 1, 2, &whole},
    {0x0d, 5, 23, RGBA, 1, 8, 2, 1, &whole},
    {0x05, 7, 23, LUMINANCE_ALPHA, 1, 8, 4, 1, &whole},
    {0x15, 6, 23, LUMINANCE_ALPHA, 1, 8, 2, 1, &halves},
    {0x25, 6, 23, LUMINANCE_ALPHA, 1, 8, 2, 2, &whole},
    {0x09, 4, 15, RGB, 1, 5, 5, 1, &whole},
};

// ---- Tables derived from those ----

static uint8_t mode_of_first_bits[128];          // MODE_COUNT for the reserved mode
static uint8_t endpoint_values[MODE_COUNT][256]; // by digit << endpoint_bits | bits
static uint8_t weight_values[MODE_COUNT][32];

// Repeats a value's bits until there are `wanted` of them.
static unsigned replicate(unsigned value, unsigned bits, unsigned wanted) {
    for (; bits < wanted; bits *= 2) value |= value << bits;
    return value >> (bits - wanted);
}

// ASTC's endpoint unquantization, for the five ranges with a digit that UASTC uses. The lowest bit mirrors the value;
// the others are spread over nine bits, and the digit picks a step between two such values.
static uint8_t unquantize_endpoint(const mode *layout, unsigned digit, unsigned bits) {
    if (layout->radix == 1) return (uint8_t)replicate(bits, layout->endpoint_bits, 8);
    unsigned mirror = bits & 1 ? 0x1ff : 0, high = bits >> 1, spread, step;
    switch (layout->endpoint_bits) {
    case 2: spread = high * 0x116, step = 93; break;
    case 3: spread = high << 7 | high << 1 | high >> 1, step = 26; break;
    case 4: spread = high << 6 | high, step = 22; break;
    case 5: spread = high << 5 | high >> 3, step = 6; break;
    default: spread = high << 4 | high >> 4, step = 5; break;
    }
    return (uint8_t)((mirror & 0x80) | ((digit * step + spread) ^ mirror) >> 2);
}

static void derive_tables(void) {
    memset(mode_of_first_bits, MODE_COUNT, sizeof mode_of_first_bits);
    for (unsigned index = 0; index < MODE_COUNT; index++) {
        const mode *layout = &modes[index];
        for (unsigned i = layout->code; i < 128; i += 1U << layout->code_bits) mode_of_first_bits[i] = (uint8_t)index;
        if (index == SOLID_MODE) continue;
        unsigned span = 1U << layout->endpoint_bits;
        for (unsigned i = 0; i < layout->radix * span; i++) {
            endpoint_values[index][i] = unquantize_endpoint(layout, i / span, i % span);
        }
        for (unsigned i = 0; i < 1U << layout->weight_bits; i++) {
            unsigned weight = replicate(i, layout->weight_bits, 6);
            weight_values[index][i] = (uint8_t)(weight + (weight > 32));
        }
    }
}

// ---- One block ----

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

typedef uint32_t lanes __attribute__((vector_size(16))); // red, green, blue, alpha

// Sets the low and the high colour of each subset.
static inline void read_endpoints(block_bits *bits, size_t index, lanes out[3][2]) {
    const mode *layout = &modes[index];
    unsigned count = 2U * layout->channels * layout->partition->subsets;
    uint8_t values[MAX_ENDPOINT_VALUES] = {0};
    if (layout->radix == 3) read_digits(bits, 3, count, values); // a constant radix divides by multiplying
    if (layout->radix == 5) read_digits(bits, 5, count, values);
    for (unsigned i = 0; i < count; i++) {
        values[i] =
            endpoint_values[index][(unsigned)values[i] << layout->endpoint_bits | take(bits, layout->endpoint_bits)];
    }
    for (size_t subset = 0; subset < layout->partition->subsets; subset++) {
        for (size_t end = 0; end < 2; end++) {
            const uint8_t *v = values + subset * 2 * layout->channels + end;
            if (layout->channels == LUMINANCE_ALPHA) {
                out[subset][end] = (lanes){v[0], v[0], v[0], v[2]};
            } else {
                out[subset][end] = (lanes){v[0], v[2], v[4], layout->channels == RGBA ? v[6] : 255U};
            }
        }
    }
}

// Endpoints widen to 16 bits by repetition (times 257), also for sRGB data, as in Basis Universal's own transcoder.
static inline void interpolate(const lanes ends[2], lanes weights, uint8_t out[4]) {
    lanes mixed = ends[0] * (64 - weights) + ends[1] * weights;
    lanes result = ((mixed << 8) + mixed + 32) >> 14;
    for (int c = 0; c < 4; c++) out[c] = (uint8_t)result[c];
}

static void fill_block(const uint8_t color[4], dio_texel_block *out) {
    for (int i = 0; i < 16; i++) memcpy(out->texels[i], color, 4);
}

static bool decode_interpolated(block_bits bits, size_t index, dio_texel_block *out) {
    const mode *layout = &modes[index];
    take(&bits, layout->hint_bits);
    unsigned pattern_index = take(&bits, layout->partition->index_bits);
    if (pattern_index >= layout->partition->count) return false;
    const char *subsets = layout->partition->patterns[pattern_index];
    lanes second_plane = {0}; // all ones in the channel that has weights of its own
    if (layout->planes == 2) second_plane[layout->channels == LUMINANCE_ALPHA ? 3 : take(&bits, 2)] = UINT32_MAX;
    lanes endpoints[3][2];
    read_endpoints(&bits, index, endpoints);

    unsigned subsets_met = 0;
    for (int i = 0; i < 16; i++) {
        // The first texel of each subset is its anchor, whose weights lack their highest bit.
        unsigned subset = (unsigned)(subsets[i] - '0');
        unsigned weight_bits = layout->weight_bits - (~subsets_met >> subset & 1);
        subsets_met |= 1U << subset;
        lanes weights = (lanes){0} + weight_values[index][take(&bits, weight_bits)];
        if (layout->planes == 2) {
            weights = (weights & ~second_plane) | (second_plane & weight_values[index][take(&bits, weight_bits)]);
        }
        interpolate(endpoints[subset], weights, out->texels[i]);
    }
    return true;
}

static bool decode_block(const uint8_t *bytes, dio_texel_block *out) {
    size_t index = mode_of_first_bits[bytes[0] % 128];
    if (index == MODE_COUNT) return false;
    block_bits bits = {dio_le64(bytes), dio_le64(bytes + 8)};
    take(&bits, modes[index].code_bits);
    if (index != SOLID_MODE) return decode_interpolated(bits, index, out);
    uint8_t color[4];
    for (int c = 0; c < 4; c++) color[c] = (uint8_t)take(&bits, 8);
    fill_block(color, out);
    return true;
}

// ---- A picture ----

typedef struct uastc_picture {
    const uint8_t *blocks;
    const dio_image_info *info;
    uint8_t *pixels;
} uastc_picture;

static void decode_rows(size_t begin, size_t end, void *context) {
    static const uint8_t error_color[4] = {255, 0, 255, 255};
    const uastc_picture *picture = context;
    size_t columns = dio_blocks_along(picture->info->width);
    for (size_t row = begin; row < end; row++) {
        for (size_t column = 0; column < columns; column++) {
            dio_texel_block block;
            const uint8_t *bytes = picture->blocks + (row * columns + column) * DIO_UASTC_BLOCK_SIZE;
            if (!decode_block(bytes, &block)) fill_block(error_color, &block);
            dio_store_block(&block, column, row, picture->info, picture->pixels);
        }
    }
}

void dio_decode_uastc(const uint8_t *blocks, const dio_image_info *info, uint8_t *pixels) {
    static dio_once once = DIO_ONCE_INIT;
    dio_call_once(&once, derive_tables);
    dio_parallel_for(dio_blocks_along(info->height), 16, decode_rows, &(uastc_picture){blocks, info, pixels});
}
