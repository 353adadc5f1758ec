#include "render/passes/camera_blur.h"

#include "base/error.h"
#include "render/draw/targets.h"

#include <math.h>

static const dio_format MEASURES = DIO_FORMAT_RGBA16_FLOAT;

// The furthest that a pixel spreads: 32 pixels at a height of 1,080.
static float widest_blur(const dio_pass_view *view) {
    return fmaxf((float)view->height / 34, 8);
}

// Tiles are at least as wide as that, so only a tile's own neighbours reach into it. They are made in two steps, since
// one would leave a few threads with very long loops.
static dio_status find_tiles(const dio_pass_context *context, const dio_pass_view *view, dio_texture reaches,
                             dio_texture *out) {
    uint32_t halvings = (uint32_t)ceilf(log2f(widest_blur(view)));
    const dio_fullscreen_desc steps[] = {{"diorama/render/blur_tiles", "shrink", MEASURES, halvings / 2},
                                         {"diorama/render/blur_tiles", "shrink", MEASURES, halvings},
                                         {"diorama/render/blur_tiles", "spread", MEASURES, halvings}};
    *out = reaches;
    for (size_t i = 0; i < DIO_COUNT_OF(steps); i++)
        DIO_TRY(dio_fullscreen_pass(context, view, &steps[i], DIO_VALUES(DIO_RESOURCE("reaches", *out)), out));
    return DIO_OK;
}

dio_status dio_depth_of_field_pass(const dio_pass_context *context, const dio_pass_view *view, dio_texture depth,
                                   dio_hdr_image *image) {
    static const char shader[] = "diorama/render/depth_of_field";
    if (view->plan->lens_radius == 0) return DIO_OK;
    DIO_TRY(dio_frame_set_label(context->call.frame, "depth of field"));
    const float lens[] = {view->plan->lens_radius, view->given->scene.focus_distance, widest_blur(view)};
    dio_texture circles, tiles, picture, blurred;
    DIO_TRY(dio_fullscreen_pass(context, view, &(dio_fullscreen_desc){shader, "measure", MEASURES, 0},
                                DIO_VALUES(dio_floats("lens", lens, 3), DIO_RESOURCE("depth", depth)), &circles));
    DIO_TRY(find_tiles(context, view, circles, &tiles));
    uint32_t mips =
        DIO_MIN((uint32_t)log2f(widest_blur(view)), dio_highest_bit(DIO_MAX(view->width, view->height)) + 1);
    DIO_TRY(dio_copy_color(context, image->color, mips, &picture));
    DIO_TRY(dio_frame_generate_mips(context->call.frame, picture, 0, 1));
    DIO_TRY(dio_fullscreen_pass(
        context, view, &(dio_fullscreen_desc){shader, "blur", image->format, 0},
        DIO_VALUES(DIO_RESOURCE("picture", picture), DIO_RESOURCE("circles", circles), DIO_RESOURCE("tiles", tiles)),
        &blurred));
    DIO_TRY(dio_fullscreen_pass(context, view, &(dio_fullscreen_desc){shader, "soften", image->format, 0},
                                DIO_VALUES(DIO_RESOURCE("picture", blurred), DIO_RESOURCE("circles", circles)),
                                &blurred));
    dio_replace_color(image, blurred);
    return DIO_OK;
}

dio_status dio_motion_blur_pass(const dio_pass_context *context, const dio_pass_view *view, dio_texture velocity,
                                dio_hdr_image *image) {
    static const char shader[] = "diorama/render/motion_blur";
    if (view->plan->motion_blur == 0) return DIO_OK;
    DIO_TRY(dio_frame_set_label(context->call.frame, "motion blur"));
    dio_texture smears, tiles, blurred;
    DIO_TRY(dio_fullscreen_pass(context, view, &(dio_fullscreen_desc){shader, "measure", MEASURES, 0},
                                DIO_VALUES(DIO_FLOATS("shutter", view->plan->motion_blur, widest_blur(view)),
                                           DIO_RESOURCE("velocity", velocity)),
                                &smears));
    DIO_TRY(find_tiles(context, view, smears, &tiles));
    DIO_TRY(dio_fullscreen_pass(
        context, view, &(dio_fullscreen_desc){shader, "blur", image->format, 0},
        DIO_VALUES(DIO_RESOURCE("picture", image->color), DIO_RESOURCE("smears", smears), DIO_RESOURCE("tiles", tiles)),
        &blurred));
    dio_replace_color(image, blurred);
    return DIO_OK;
}
