#include "studio/coverage.h"

#include "base/error.h"

#include <diorama/color.h>

static const float darkest_byte = 3.5F / 255; // below this, nothing can be made out on a screen

typedef struct picture {
    dio_pixels color, mask; // either may have no data
    bool has_backdrop;      // of one opaque colour
    dio_rgb backdrop;       // as it is stored
} picture;

bool dio_coverage_needs_mask(const dio_shot *shot) {
    return shot->background == DIO_BACKGROUND_ENVIRONMENT || shot->ground || shot->bloom > 0;
}

static dio_rgba pixel_at(const dio_pixels *pixels, size_t index) {
    if (pixels->type == DIO_PIXEL_FLOAT32) return ((const dio_rgba *)pixels->data)[index];
    const uint8_t *bytes = (const uint8_t *)pixels->data + 4 * index;
    return (dio_rgba){(float)bytes[0] / 255, (float)bytes[1] / 255, (float)bytes[2] / 255, (float)bytes[3] / 255};
}

static float coverage_at(const picture *p, size_t index) {
    if (p->mask.data) return pixel_at(&p->mask, index).a;
    dio_rgba c = pixel_at(&p->color, index);
    if (!p->has_backdrop) return c.a;
    return fabsf(c.r - p->backdrop.r) + fabsf(c.g - p->backdrop.g) + fabsf(c.b - p->backdrop.b) > 3e-3F ? 1 : 0;
}

static bool is_black_at(const picture *p, size_t index) {
    dio_rgba c = pixel_at(&p->color, index);
    float darkest = p->color.type == DIO_PIXEL_UINT8 ? darkest_byte : 0;
    return c.r <= darkest && c.g <= darkest && c.b <= darkest;
}

// Only pixels well inside the model are asked, since its edge is mixed with the background.
static bool is_all_black(const picture *p) {
    const size_t width = p->color.width;
    bool has_inside = false;
    for (size_t y = 1; y + 1 < p->color.height; y++) {
        for (size_t i = y * width + 1; i < (y + 1) * width - 1; i++) {
            bool is_inside = true;
            for (size_t k = 0; is_inside && k < 9; k++) {
                is_inside = coverage_at(p, i - width - 1 + k / 3 * width + k % 3) > 0.5F;
            }
            if (is_inside && !is_black_at(p, i)) return false;
            has_inside |= is_inside;
        }
    }
    return has_inside;
}

static dio_rgb stored_backdrop(const dio_shot *shot) {
    uint32_t rgb = shot->background_hex;
    if (shot->float_color && shot->encoding <= DIO_ENCODING_LINEAR) return dio_srgb_hex(rgb);
    return (dio_rgb){(float)(rgb >> 16) / 255, (float)(rgb >> 8 & 0xFF) / 255, (float)(rgb & 0xFF) / 255};
}

dio_status dio_measure_coverage(const dio_shot *shot, dio_image color, dio_image mask, dio_capture_info *out) {
    picture p = {.has_backdrop = shot->background == DIO_BACKGROUND_COLOR, .backdrop = stored_backdrop(shot)};
    if (color.id) DIO_TRY(dio_image_get_pixels(color, &p.color));
    if (!color.id || dio_coverage_needs_mask(shot)) DIO_TRY(dio_image_get_pixels(mask, &p.mask));
    const dio_pixels *any = color.id ? &p.color : &p.mask;
    const size_t count = (size_t)any->width * any->height;
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += coverage_at(&p, i);
    out->coverage = fmin(sum / (double)count, 1);
    out->is_empty = sum == 0;
    out->is_black = color.id && sum > 0 && is_all_black(&p);
    return DIO_OK;
}
