#include "render/layers.h"

#include "failure.h"

#include <stdlib.h>

static uint8_t to_byte(float value) {
    return (uint8_t)lrintf(255 * fminf(fmaxf(value, 0), 1));
}

static void split_ids(const dio_rgba *ids, size_t count, uint8_t *out) {
    for (size_t i = 0; i < count; i++) {
        uint32_t id = (uint32_t)ids[i].r;
        for (size_t c = 0; c < 4; c++) out[4 * i + c] = (uint8_t)(c < 3 ? id >> 8 * c : id ? 255 : 0);
    }
}

// Each byte is value * scale + offset, or 0 where nothing is hit.
static void quantize(const dio_rgba *values, size_t count, float scale, float offset, uint8_t *out) {
    for (size_t i = 0; i < count; i++, out += 4) {
        if (values[i].a == 0) continue;
        out[0] = to_byte(values[i].r * scale + offset);
        out[1] = to_byte(values[i].g * scale + offset);
        out[2] = to_byte(values[i].b * scale + offset);
        out[3] = 255;
    }
}

static void preview_depth(const dio_rgba *depths, size_t count, uint8_t *out) {
    float nearest = INFINITY, farthest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (depths[i].a == 0) continue;
        nearest = fminf(nearest, depths[i].r);
        farthest = fmaxf(farthest, depths[i].r);
    }
    float scale = farthest - nearest > 1e-5f * fabsf(farthest) ? -0.9f / (farthest - nearest) : 0;
    quantize(depths, count, scale, 1 - nearest * scale, out);
}

bool convert_to_bytes(layer_kind layer, dio_image *image) {
    if (layer == LAYER_COLOR || layer == LAYER_ALBEDO) return true;
    dio_pixels values;
    if (!ok(dio_image_get_pixels(*image, &values))) return false;
    size_t count = (size_t)values.width * values.height;
    uint8_t *bytes = must(calloc(count, 4));
    if (layer == LAYER_ID) split_ids(values.data, count, bytes);
    if (layer == LAYER_NORMAL) quantize(values.data, count, 0.5f, 0.5f, bytes);
    if (layer == LAYER_DEPTH) preview_depth(values.data, count, bytes);
    dio_image_destroy(*image);
    bool created = ok(dio_image_create(&(dio_pixels){values.width, values.height, DIO_PIXEL_UINT8, bytes}, image));
    free(bytes);
    return created;
}
