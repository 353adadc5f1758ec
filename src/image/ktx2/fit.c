// Finds the lines of a block of plain texels: one for all channels, or a second for the channel that fits it worst.
#include "image/ktx2/lines.h"

#include <math.h>

typedef float color __attribute__((vector_size(16)));

static float sum_of(color c) {
    return c[0] + c[1] + c[2] + c[3];
}

// By power iteration, from the longest offset. Zero if all are.
static color main_axis(const color offsets[16]) {
    color axis = {0};
    for (int i = 0; i < 16; i++) {
        if (sum_of(offsets[i] * offsets[i]) > sum_of(axis * axis)) axis = offsets[i];
    }
    for (int round = 0; round < 2; round++) {
        color next = {0};
        for (int i = 0; i < 16; i++) next += offsets[i] * sum_of(offsets[i] * axis);
        axis = next / sqrtf(sum_of(next * next) + 1e-9f);
    }
    return axis;
}

static void choose_weights(const color offsets[16], unsigned mode, uint8_t out[16]) {
    color axis = main_axis(offsets);
    float along[16], least = 0, most = 0;
    for (int i = 0; i < 16; i++) {
        along[i] = sum_of(offsets[i] * axis);
        least = DIO_MIN(least, along[i]), most = DIO_MAX(most, along[i]);
    }
    float scale = (float)((1U << dio_uastc_modes[mode].weight_bits) - 1) / (most - least + 1e-6f);
    for (int i = 0; i < 16; i++) out[i] = dio_uastc.weight_of_code[mode][(int)(2 * (along[i] - least) * scale + 1) / 2];
}

// Sets a plane's weights, and by least squares the ends of the channels that are 1 in `mask`. Returns their squared
// errors.
static color fit_plane(const color texels[16], color mask, int plane, dio_lines *lines) {
    color mean = {0}, offsets[16], slope = {0}, errors = {0};
    for (int i = 0; i < 16; i++) mean += texels[i] / 16;
    for (int i = 0; i < 16; i++) offsets[i] = (texels[i] - mean) * mask;
    const uint8_t *weights = lines->weights[plane];
    choose_weights(offsets, lines->mode, lines->weights[plane]);

    float middle = 0, spread = 1e-6f;
    for (int i = 0; i < 16; i++) middle += (float)weights[i] / 16;
    for (int i = 0; i < 16; i++) {
        float step = (float)weights[i] - middle;
        slope += offsets[i] * step, spread += step * step;
    }
    color ends[] = {mean - slope * (middle / spread), mean + slope * ((64 - middle) / spread)};
    for (int i = 0; i < 8; i++) {
        int end = i / 4, c = i % 4;
        if (mask[c] > 0) lines->ends[0][end][c] = (uint8_t)((int)(2 * DIO_MIN(DIO_MAX(ends[end][c], 0), 255) + 1) / 2);
        ends[end][c] = lines->ends[0][end][c];
    }
    for (int i = 0; i < 16; i++) {
        color miss = ends[0] + (ends[1] - ends[0]) * ((float)weights[i] / 64) - texels[i];
        errors += miss * miss * mask;
    }
    return errors;
}

void dio_fit_lines(const dio_texel_block *block, dio_lines *out) {
    color texels[16];
    bool is_opaque = true;
    for (int i = 0; i < 16; i++) {
        const uint8_t *texel = block->texels[i];
        texels[i] = (color){texel[0], texel[1], texel[2], texel[3]};
        is_opaque &= texel[3] == 255;
    }
    dio_lines two = dio_whole_block(is_opaque ? DIO_TWO_PLANE_RGB_MODE : DIO_TWO_PLANE_RGBA_MODE);
    *out = dio_whole_block(is_opaque ? DIO_FINE_RGB_MODE : DIO_FINE_RGBA_MODE);
    color errors = fit_plane(texels, (color){1, 1, 1, 1}, 0, out), own = {0};
    if (memcmp(out->ends[0][0], out->ends[0][1], 4) == 0) out->mode = DIO_SOLID_MODE;
    if (sum_of(errors) < 16) return; // about what rounding the ends adds
    for (unsigned c = 0; c < 4; c++) {
        if (c == 0 || errors[c] > errors[two.own_channel]) two.own_channel = c;
    }
    own[two.own_channel] = 1;
    if (sum_of(fit_plane(texels, 1 - own, 0, &two) + fit_plane(texels, own, 1, &two)) < sum_of(errors)) *out = two;
}
