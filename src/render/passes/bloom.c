#include "render/passes/bloom.h"

#include "base/error.h"
#include "render/draw/targets.h"

enum { MOST_LEVELS = 7, SMALLEST_SIDE = 16 };

// One step of the blur, to a texture of the picture's size halved `level` times.
static dio_status blur(const dio_pass_context *context, const dio_pass_view *view, const char *entry, uint32_t level,
                       dio_texture finer, float share, dio_texture *picture) {
    dio_fullscreen_desc desc = {"diorama/render/bloom", entry, view->plan->hdr_format, level};
    return dio_texel_pass(context, view, &desc,
                          DIO_VALUES(DIO_RESOURCE("source", *picture), DIO_RESOURCE("finer", finer),
                                     DIO_FLOATS("sourceShare", share, 0, 0, 0)),
                          picture);
}

// The glow is the mean of every level, each twice as wide as the one before.
dio_status dio_bloom_pass(const dio_pass_context *context, const dio_pass_view *view, dio_hdr_image *image) {
    if (view->plan->bloom == 0) return DIO_OK;
    DIO_TRY(dio_frame_set_label(context->call.frame, "bloom"));
    dio_texture levels[MOST_LEVELS + 1] = {image->color}, glow = image->color;
    uint32_t count = 0, side = DIO_MIN(view->width, view->height);
    do {
        DIO_TRY(blur(context, view, "halve", ++count, glow, 1, &glow));
        levels[count] = glow;
    } while (count < MOST_LEVELS && side >> count >= SMALLEST_SIDE);
    for (uint32_t level = count - 1; level > 0; level--) {
        float coarser = (float)(count - level);
        DIO_TRY(blur(context, view, "redouble", level, levels[level], coarser / (coarser + 1), &glow));
    }
    DIO_TRY(blur(context, view, "combine", 0, image->color, view->plan->bloom, &glow));
    dio_replace_color(image, glow);
    return DIO_OK;
}
