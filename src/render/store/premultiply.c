#include "render/store/premultiply.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/platform/thread.h"

#include <diorama/color.h>

#include <math.h>

// By alpha, and then by the colour's sRGB code.
static uint8_t srgb_products[256][256];

// IEC 61966-2-1.
static float encode_srgb(float linear) {
    return linear <= 0.0031308F ? linear * 12.92F : 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
}

static void fill_srgb_products(void) {
    for (int code = 0; code < 256; code++) {
        float linear = dio_srgb((float)code / 255, 0, 0).r;
        for (int alpha = 0; alpha < 256; alpha++) {
            srgb_products[alpha][code] = (uint8_t)lroundf(255 * encode_srgb(linear * (float)alpha / 255));
        }
    }
}

static void premultiply_bytes(uint8_t (*texels)[4], size_t count) {
    static dio_once once = DIO_ONCE_INIT;
    dio_call_once(&once, fill_srgb_products);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *product = srgb_products[texels[i][3]];
        for (size_t channel = 0; channel < 3; channel++) texels[i][channel] = product[texels[i][channel]];
    }
}

static void premultiply_floats(dio_rgba *texels, size_t count) {
    for (size_t i = 0; i < count; i++) {
        dio_rgba color = texels[i];
        float alpha = fminf(fmaxf(color.a, 0), 1);
        texels[i] = (dio_rgba){color.r * alpha, color.g * alpha, color.b * alpha, alpha};
    }
}

static bool is_opaque(const dio_pixels *pixels, size_t count) {
    const uint8_t *bytes = pixels->data;
    const dio_rgba *floats = pixels->data;
    for (size_t i = 0; i < count; i++) {
        if (pixels->type == DIO_PIXEL_UINT8 ? bytes[4 * i + 3] != 255 : floats[i].a != 1) return false;
    }
    return true;
}

dio_status dio_premultiply_pixels(const dio_pixels *pixels, void **out_data) {
    size_t count = (size_t)pixels->width * pixels->height;
    *out_data = NULL;
    if (is_opaque(pixels, count)) return DIO_OK;
    *out_data = dio_duplicate(pixels->data, count, pixels->type == DIO_PIXEL_UINT8 ? 4 : sizeof(dio_rgba));
    if (!*out_data) return DIO_OUT_OF_MEMORY;
    if (pixels->type == DIO_PIXEL_UINT8) {
        premultiply_bytes(*out_data, count);
    } else {
        premultiply_floats(*out_data, count);
    }
    return DIO_OK;
}

dio_status dio_premultiply_texture(dio_premultiplier *premultiplier, dio_frame frame, dio_texture source,
                                   dio_attachment to) {
    if (!premultiplier->shader.id) {
        DIO_TRY(dio_shader_load(dio_frame_gpu(frame), "diorama/render/premultiply", NULL, &premultiplier->shader));
    }
    if (!premultiplier->effect.id) DIO_TRY(dio_effect_create(premultiplier->shader, NULL, &premultiplier->effect));
    DIO_TRY(dio_draw_set(premultiplier->effect, DIO_VALUES(DIO_RESOURCE("source", source))));
    dio_target target;
    DIO_TRY(dio_target_from_textures(&to, 1, NULL, &target));
    dio_status status = dio_frame_effect(frame, target, premultiplier->effect);
    dio_target_destroy(target);
    return status;
}

void dio_premultiplier_free(dio_premultiplier *premultiplier) {
    dio_draw_destroy(premultiplier->effect);
    dio_shader_destroy(premultiplier->shader);
}
