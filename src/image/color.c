#include "image/color.h"

#include "base/platform/thread.h"

#include <math.h>
#include <string.h>

// Codes lie at least 1 / (255 * 12.92) apart in linear light, so at most one boundary falls inside a bucket.
enum { BUCKETS = 4096 };

typedef struct curve {
    float value_of_code[256];
    float next_code_from[256]; // the least value that rounds to the following code
    uint8_t code_of_bucket[BUCKETS + 1];
} curve;

static curve plain_curve, srgb_curve;

// IEC 61966-2-1.
static double srgb_to_linear(double value) {
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static double unchanged(double value) {
    return value;
}

static void tabulate(curve *table, double (*to_linear)(double)) {
    for (int code = 0; code < 256; code++) {
        table->value_of_code[code] = (float)to_linear(code / 255.0);
        table->next_code_from[code] = (float)to_linear((code + 0.5) / 255);
    }
    uint8_t code = 0;
    for (int bucket = 0; bucket <= BUCKETS; bucket++) {
        if ((float)bucket / BUCKETS >= table->next_code_from[code]) code++;
        table->code_of_bucket[bucket] = code;
    }
}

static void tabulate_curves(void) {
    tabulate(&plain_curve, unchanged);
    tabulate(&srgb_curve, srgb_to_linear);
}

static const curve *get_curve(bool srgb) {
    static dio_once once = DIO_ONCE_INIT;
    dio_call_once(&once, tabulate_curves);
    return srgb ? &srgb_curve : &plain_curve;
}

void dio_load_colors(const void *pixels, dio_pixel_type type, bool srgb, size_t count, dio_color *out) {
    if (type == DIO_PIXEL_FLOAT32) {
        memcpy(out, pixels, count * sizeof *out);
        return;
    }
    const float *color = get_curve(srgb)->value_of_code, *alpha = plain_curve.value_of_code;
    const uint8_t *codes = pixels;
    for (size_t i = 0; i < count; i++, codes += 4) {
        out[i] = (dio_color){color[codes[0]], color[codes[1]], color[codes[2]], alpha[codes[3]]};
    }
}

static inline uint8_t nearest_code(const curve *table, float value) {
    value = value > 0 ? value : 0;
    value = value < 1 ? value : 1;
    uint8_t code = table->code_of_bucket[(int)(value * BUCKETS)];
    return (uint8_t)(code + (value >= table->next_code_from[code]));
}

void dio_store_colors(const dio_color *colors, size_t count, dio_pixel_type type, bool srgb, void *out) {
    if (type == DIO_PIXEL_FLOAT32) {
        memcpy(out, colors, count * sizeof *colors);
        return;
    }
    const curve *table = get_curve(srgb);
    uint8_t *codes = out;
    for (size_t i = 0; i < count; i++, codes += 4) {
        dio_color color = colors[i];
        codes[0] = nearest_code(table, color[0]);
        codes[1] = nearest_code(table, color[1]);
        codes[2] = nearest_code(table, color[2]);
        codes[3] = nearest_code(&plain_curve, color[3]);
    }
}

void dio_premultiply(dio_color *colors, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float alpha = colors[i][3];
        colors[i] *= (dio_color){alpha, alpha, alpha, 1};
    }
}

void dio_unpremultiply(dio_color *colors, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float alpha = colors[i][3];
        if (alpha > 0) colors[i] /= (dio_color){alpha, alpha, alpha, 1};
    }
}
