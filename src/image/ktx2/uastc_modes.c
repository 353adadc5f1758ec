// The tables of the Khronos Data Format Specification 1.4, "Universal ASTC Compressed Texture Images".
#include "image/ktx2/lines.h"

#include "base/platform/thread.h"

#include <stdlib.h>

static const dio_partition one_subset[] = {{"0000000000000000", 0, 0, "Aaaaaaaaaaaaaaaa"}};

static const dio_partition two_subsets[] = {
    {"0011001100110011", 28, 0, "AabbaabbaabbaabB"},   {"0001000100010001", 20, 1, "AaabaaabaaabaaaB"},
    {"1000100010001000", 16, 2, "AbbbabbbabbbabbB"},   {"0001001100110111", 29, 3, "AaabaabbaabbabbB"},
    {"1111111011101100", 91, 4, "AaaaaaabaaabaabB"},   {"0011011101111111", 9, 5, "AabbabbbabbbbbbB"},
    {"1110110010000000", 107, 6, "AaabaabbabbbbbbB"},  {"1111111011001000", 72, 7, "AaaaaaabaabbabbB"},
    {"0000000000010011", 149, 8, "AaaaaaaaaaabaabB"},  {"1100100000000000", 204, 9, "AabbabbbbbbbbbbB"},
    {"0000000101111111", 50, 10, "AaaaaaababbbbbbB"},  {"1111111111101000", 114, 11, "AaaaaaaaaaababbB"},
    {"1110100000000000", 496, 12, "AaababbbbbbbbbbB"}, {"1111111100000000", 17, 13, "AaaaaaaabbbbbbbB"},
    {"0000111111111111", 78, 14, "AaaabbbbbbbbbbbB"},  {"1111111111110000", 39, 15, "AaaaaaaaaaaabbbB"},
    {"1000111011111111", 252, 17, "AbBbaaabaaaaaaaa"}, {"1111111101110001", 828, 18, "AaaaaaaaBaaabbba"},
    {"0111001100010000", 43, 19, "AbBbaabbaaabaaaa"},  {"0011000100000000", 156, 20, "AaBbaaabaaaaaaaa"},
    {"0000100011001110", 116, 21, "AaaabaaaBbaabbba"}, {"1111111101110011", 210, 22, "AaaaaaaaBaaabbaa"},
    {"1000110011001110", 476, 23, "AbbbaabbaabbaaaB"}, {"0011000100010000", 273, 24, "AaBbaaabaaabaaaa"},
    {"1111011101110011", 684, 25, "AaaabaaaBaaabbaa"}, {"0110011001100110", 359, 26, "AbBaabbaabbaabba"},
    {"1111000000001111", 246, 29, "AaaabbbbBbbbaaaa"}, {"1010101010101010", 195, 32, "AbababababababaB"},
    {"1111000011110000", 694, 33, "AaaabbbbaaaabbbB"}, {"1001001101101100", 524, 52, "AbbabbaabaabaabB"},
};

static const dio_partition two_subsets_of_mode_7[] = {
    {"0000111100000000", 36, 10, "AaaabbBbcccccccC"},  {"0010001000100010", 48, 11, "AabcaaBcaabcaabC"},
    {"1100110010000000", 61, 0, "AabBaabbaccbcccC"},   {"0000000100110011", 137, 2, "AaaacaabCcbbccbB"},
    {"1111111100001111", 161, 8, "AaaaaaaaBbbbcccC"},  {"0100010001000100", 183, 13, "AbccaBccabccabcC"},
    {"0001001111111111", 226, 1, "AaaBaabbCcbbcccb"},  {"0111001100110011", 281, 33, "AccCaaccaabcaabB"},
    {"1100000000111100", 302, 40, "AabbbbCcccaaaabB"}, {"0111011100000000", 307, 20, "AbbBabbbacccaccC"},
    {"0000000011101110", 479, 21, "AaaBaaabCccbcccb"}, {"1100000000001100", 495, 58, "AaccbbccBbccaacC"},
    {"0111001100000000", 593, 3, "AccCaaccaabbabbB"},  {"0000000111111111", 594, 32, "AaaaaaacBbccbccC"},
    {"1111111111110110", 605, 59, "AaaaaaaaaaaacBbC"}, {"1100110011001000", 799, 34, "AabBaabcaaccaccC"},
    {"1111111110001000", 812, 20, "AbbBabbbacccaccC"}, {"0011011011001000", 988, 14, "AabBabbcbbccbccC"},
    {"1111011100000000", 993, 31, "AaaacaaaCcbbcccB"},
};

static const dio_partition three_subsets[] = {
    {"0000000011221122", 260, 4, "AaaaaaaaBbccbbcC"},  {"1111111100002222", 74, 8, "AaaaaaaaBbbbcccC"},
    {"1111000000002222", 32, 9, "AaaabbbbBbbbcccC"},   {"1111222200000000", 156, 10, "AaaabbBbcccccccC"},
    {"1120112011201120", 183, 11, "AabcaaBcaabcaabC"}, {"0112011201120112", 15, 12, "AbbcabBcabbcabbC"},
    {"0211021102110211", 745, 13, "AbccaBccabccabcC"}, {"2000200021112111", 0, 20, "AbbBabbbacccaccC"},
    {"2012201220122012", 335, 35, "AbcaaBcaabCaabca"}, {"1111000022221111", 902, 36, "AaaabbBbccCcaaaa"},
    {"0022001100110022", 254, 57, "AaccaabbaaBbaacC"},
};

static const dio_partitions whole = {one_subset, 1, 0, 1, 1},
                            halves = {two_subsets, DIO_COUNT_OF(two_subsets), 5, 2, 2},
                            halves_of_mode_7 = {two_subsets_of_mode_7, DIO_COUNT_OF(two_subsets_of_mode_7), 5, 2, 3},
                            thirds = {three_subsets, DIO_COUNT_OF(three_subsets), 4, 3, 3};

enum { LUMINANCE_ALPHA = 2, RGB, RGBA };

const dio_uastc_mode dio_uastc_modes[DIO_UASTC_MODES] = {
    {0x01, 4, 15, RGB, 3, 6, 4, 1, &whole},
    {0x35, 6, 15, RGB, 1, 8, 2, 1, &whole},
    {0x1d, 5, 15, RGB, 1, 4, 3, 1, &halves},
    {0x03, 5, 15, RGB, 3, 2, 2, 1, &thirds},
    {0x13, 5, 15, RGB, 5, 3, 2, 1, &halves},
    {0x0b, 5, 15, RGB, 1, 8, 3, 1, &whole},
    {0x1b, 5, 15, RGB, 5, 5, 2, 2, &whole},
    {0x07, 5, 15, RGB, 5, 3, 2, 1, &halves_of_mode_7},
    [DIO_SOLID_MODE] = {.code = 0x17, .code_bits = 5, .channels = RGBA, .partitions = &whole},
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

dio_uastc_tables dio_uastc;

// Repeats a value's bits until there are `wanted` of them.
static unsigned replicate(unsigned value, unsigned bits, unsigned wanted) {
    for (; bits < wanted; bits *= 2) value |= value << bits;
    return value >> (bits - wanted);
}

// ASTC's endpoint unquantization, for the five ranges with a digit that UASTC uses. The lowest bit mirrors the value;
// the others are spread over nine bits, and the digit picks a step between two such values.
static uint8_t unquantize_endpoint(const dio_uastc_mode *layout, unsigned digit, unsigned bits) {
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

static void derive_endpoints(const dio_uastc_mode *layout, uint8_t values[256], uint8_t nearest[256]) {
    unsigned span = 1U << layout->endpoint_bits;
    for (unsigned code = 0; code < layout->radix * span; code++) {
        values[code] = unquantize_endpoint(layout, code / span, code % span);
        for (int i = 0; i < 256; i++) {
            if (abs(values[code] - i) < abs(values[nearest[i]] - i)) nearest[i] = (uint8_t)code;
        }
    }
}

static void derive_tables(void) {
    memset(dio_uastc.mode_of_first_bits, DIO_UASTC_MODES, sizeof dio_uastc.mode_of_first_bits);
    for (unsigned mode = 0; mode < DIO_UASTC_MODES; mode++) {
        const dio_uastc_mode *layout = &dio_uastc_modes[mode];
        for (unsigned i = layout->code; i < 128; i += 1U << layout->code_bits)
            dio_uastc.mode_of_first_bits[i] = (uint8_t)mode;
        if (mode == DIO_SOLID_MODE) continue;
        derive_endpoints(layout, dio_uastc.endpoint_of_code[mode], dio_uastc.nearest_code[mode]);
        for (unsigned i = 0; i < 1U << layout->weight_bits; i++) {
            unsigned weight = replicate(i, layout->weight_bits, 6);
            dio_uastc.weight_of_code[mode][i] = (uint8_t)(weight + (weight > 32));
        }
    }
}

void dio_derive_uastc_tables(void) {
    static dio_once once = DIO_ONCE_INIT;
    dio_call_once(&once, derive_tables);
}
