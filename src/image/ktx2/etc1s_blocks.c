// One block of ETC1S: four colours around a base, and which of them each texel has.
#include "image/ktx2/basis.h"
#include "image/ktx2/lines.h"

// The colours rise from the first.
static void make_palette(const dio_etc1s_half *half, uint8_t out[4][4]) {
    // ETC1's small and large modifiers, in the Khronos Data Format Specification.
    static const int modifiers[8][2] = {{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}};
    int small = modifiers[half->intensity][0], large = modifiers[half->intensity][1];
    const int steps[4] = {-large, -small, small, large};
    for (int i = 0; i < 4; i++) {
        for (int c = 0; c < 3; c++) {
            int value = (half->color[c] << 3 | half->color[c] >> 2) + steps[i];
            out[i][c] = (uint8_t)(value < 0 ? 0 : DIO_MIN(value, 255));
        }
        out[i][3] = 255;
    }
}

void dio_expand_etc1s(const uint8_t *block, dio_texel_block *out) {
    dio_etc1s_half halves[2];
    uint8_t colors[4][4], alphas[4][4];
    memcpy(halves, block, sizeof halves);
    make_palette(&halves[0], colors);
    make_palette(&halves[1], alphas);
    for (int i = 0; i < 16; i++) {
        memcpy(out->texels[i], colors[halves[0].selectors >> 2 * i & 3], 4);
        out->texels[i][3] = alphas[halves[1].selectors >> 2 * i & 3][1];
    }
}

// The line joins the darkest and the lightest of the colours that are used. Returns whether those differ.
static bool fit_line(const dio_etc1s_half *half, uint8_t ends[2][4], uint8_t weights[16]) {
    uint8_t palette[4][4], weight_of[4] = {0};
    make_palette(half, palette);
    unsigned used = 0;
    for (int i = 0; i < 16; i++) used |= 1U << (half->selectors >> 2 * i & 3);
    unsigned first = dio_lowest_bit(used), last = dio_highest_bit(used);
    memcpy(ends[0], palette[first], 4);
    memcpy(ends[1], palette[last], 4);
    if (memcmp(ends[0], ends[1], 4) == 0) return false;
    for (unsigned i = first + 1; i <= last; i++) {
        int along = 0, length = 0;
        for (int c = 0; c < 3; c++) {
            int span = ends[1][c] - ends[0][c];
            along += (palette[i][c] - ends[0][c]) * span, length += span * span;
        }
        weight_of[i] = (uint8_t)((64 * along + length / 2) / DIO_MAX(length, 1));
    }
    for (int i = 0; i < 16; i++) weights[i] = weight_of[half->selectors >> 2 * i & 3];
    return true;
}

void dio_unpack_etc1s(const uint8_t *block, dio_lines *out) {
    dio_etc1s_half halves[2];
    uint8_t alphas[2][4];
    memcpy(halves, block, sizeof halves);
    *out = dio_whole_block(DIO_FINE_RGB_MODE);
    bool color_varies = fit_line(&halves[0], out->ends[0], out->weights[0]);
    bool alpha_varies = fit_line(&halves[1], alphas, out->weights[1]);
    for (int end = 0; end < 2; end++) out->ends[0][end][3] = alphas[end][1];
    out->mode = !color_varies && !alpha_varies ? DIO_SOLID_MODE
                : alphas[0][1] == 255          ? DIO_FINE_RGB_MODE
                                               : DIO_TWO_PLANE_RGBA_MODE;
}
