#include "render/environment/texture_scale.h"

#include "base/error.h"
#include "base/memory.h"

#include <float.h>
#include <math.h>
#include <string.h>

// As powers of two. Half floats are precise down to -14, which leaves room for what is darker than usual.
enum { DIMMEST_USUAL = -8, BRIGHTEST = 15, MOST_SHIFT = 100 };

static int exponent_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (int)(bits >> 23) - 127;
}

static float scale_for(const dio_pixels *panorama) {
    const float *values = panorama->data;
    int64_t sum = 0, count = 0;
    int peak = -MOST_SHIFT;
    for (size_t i = 0; i < (size_t)panorama->width * panorama->height * 4; i += 4) {
        float light = DIO_MAX(values[i], DIO_MAX(values[i + 1], values[i + 2]));
        if (!(light >= FLT_MIN && light <= FLT_MAX)) continue;
        peak = DIO_MAX(peak, exponent_of(light));
        sum += exponent_of(light);
        count++;
    }
    if (!count) return 1;
    int usual = (int)(sum / count);
    int shift = DIO_MAX(usual < DIMMEST_USUAL ? usual : 0, peak - BRIGHTEST);
    // One absurd pixel is clipped, and does not take the rest down with it.
    if (shift > 0) shift = DIO_MIN(shift, DIO_MAX(usual - DIMMEST_USUAL, 0));
    return ldexpf(1, DIO_MAX(DIO_MIN(shift, MOST_SHIFT), -MOST_SHIFT));
}

dio_status dio_choose_texture_scale(dio_image panorama, float *out) {
    dio_pixels pixels;
    DIO_TRY(dio_image_get_pixels(panorama, &pixels));
    *out = pixels.type == DIO_PIXEL_FLOAT32 ? scale_for(&pixels) : 1;
    return DIO_OK;
}
