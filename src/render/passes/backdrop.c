#include "render/passes/backdrop.h"

#include "base/error.h"
#include "render/draw/targets.h"
#include "render/passes/layers.h"

// As the BACKDROP_ constants of the shader.
typedef enum backdrop_kind { BACKDROP_FLAT, BACKDROP_PANORAMA, BACKDROP_CUBE } backdrop_kind;

static backdrop_kind kind_of(const dio_pass_view *view) {
    const dio_scene *scene = &view->given->scene;
    if (scene->backdrop != DIO_BACKDROP_ENVIRONMENT || !view->environment->is_present) return BACKDROP_FLAT;
    if (scene->view != DIO_VIEW_SHADED) return BACKDROP_FLAT;
    return view->environment->panorama.id ? BACKDROP_PANORAMA : BACKDROP_CUBE;
}

dio_rgba dio_flat_backdrop(const dio_pass_view *view) {
    const dio_scene *scene = &view->given->scene;
    bool is_light = scene->backdrop == DIO_BACKDROP_COLOR || scene->backdrop == DIO_BACKDROP_ENVIRONMENT;
    if (!is_light || kind_of(view) != BACKDROP_FLAT) return (dio_rgba){0};
    dio_rgba color = scene->background;
    float scale = color.a * view->uniform.light_scale;
    return (dio_rgba){color.r * scale, color.g * scale, color.b * scale, color.a};
}

bool dio_backdrop_is_opaque(const dio_pass_view *view) {
    return kind_of(view) != BACKDROP_FLAT || dio_flat_backdrop(view).a == 1;
}

// Draws `picture` over the backdrop, or over nothing: into a new texture `out`, or if that is NULL in the open pass.
static dio_status draw(const dio_pass_context *context, const dio_pass_view *view, const char *entry,
                       const dio_hdr_image *picture, bool has_backdrop, dio_texture *out) {
    const dio_fallbacks *fallbacks = context->fallbacks;
    backdrop_kind kind = has_backdrop ? kind_of(view) : BACKDROP_FLAT;
    dio_rgba color = has_backdrop ? dio_flat_backdrop(view) : (dio_rgba){0};
    dio_sun sun = view->environment->sun.is_in_no_texture ? view->environment->sun : (dio_sun){0};
    dio_vec4 rays[3];
    dio_view_rays(&view->viewpoint, rays);
    dio_effect_desc effect = {"diorama/render/backdrop", entry, DIO_BLEND_NONE, DIO_COMPARE_NONE};
    dio_fullscreen_desc pass = {effect.shader, entry, picture->format, 0};
    const dio_value values[] = {
        dio_bytes("backdrop.rays", rays, sizeof rays),
        dio_floats("backdrop.color", &color.r, 4),
        dio_floats("backdrop.toSun", &sun.direction.x, 3),
        dio_floats("backdrop.sunlight", &sun.illuminance.x, 3),
        DIO_UINTS("backdrop.kind", kind),
        DIO_UINTS("backdrop.isFogged", kind != BACKDROP_FLAT || view->plan->fogs_flat_backdrop),
        DIO_RESOURCE("fogVolume", picture->fog.id ? picture->fog : fallbacks->texture),
        DIO_FLOATS("backdrop.brightest", dio_brightest_in(picture->format)),
        DIO_RESOURCE("picture", picture->color),
        DIO_RESOURCE("specularCube", view->environment->whole_specular),
        DIO_RESOURCE("panorama", kind == BACKDROP_PANORAMA ? view->environment->panorama : fallbacks->texture),
        DIO_RESOURCE("panoramaSampler", fallbacks->panorama)};
    return out ? dio_texel_pass(context, view, &pass, values, DIO_COUNT_OF(values), out)
               : dio_draw_view_effect(context, view, &effect, values, DIO_COUNT_OF(values));
}

static dio_status draw_to_new_texture(const dio_pass_context *context, const dio_pass_view *view, const char *entry,
                                      bool has_backdrop, dio_hdr_image *image) {
    dio_texture drawn;
    DIO_TRY(draw(context, view, entry, image, has_backdrop, &drawn));
    dio_replace_color(image, drawn);
    return DIO_OK;
}

dio_status dio_backdrop_pass(const dio_pass_context *context, const dio_pass_view *view, dio_hdr_image *image) {
    bool is_wanted = kind_of(view) != BACKDROP_FLAT || (view->plan->needs_backdrop && dio_flat_backdrop(view).a > 0);
    if (image->has_backdrop || !is_wanted) return DIO_OK;
    image->has_backdrop = true;
    DIO_TRY(dio_frame_set_label(context->call.frame, "backdrop"));
    return draw_to_new_texture(context, view, "behind", true, image);
}

// Glass looks the sky up for itself, in the direction that it refracts, where the image shows nothing behind it. And
// user passes are promised an image with no backdrop.
static bool may_add_backdrop_early(const dio_pass_view *view) {
    const dio_draw_list *list = &view->workspace->list;
    return !view->given->scene.pass_count &&
           !dio_has_batch(list, dio_queue_range(list, DIO_QUEUE_GLASS, DIO_QUEUE_BLENDED), dio_is_glass);
}

dio_status dio_resolve_edges_pass(const dio_pass_context *context, const dio_pass_view *view, dio_resolve_use use,
                                  dio_hdr_image *image) {
    if (!view->plan->resolves_edges) return DIO_OK;
    image->has_backdrop = use != DIO_RESOLVE_SURFACES && may_add_backdrop_early(view);
    DIO_TRY(dio_frame_set_label(context->call.frame, "MSAA resolve"));
    if (use != DIO_RESOLVE_AND_GO_ON)
        return draw_to_new_texture(context, view, "resolveEdges", image->has_backdrop, image);
    // Every sample gets its pixel's result, and keeps its own depth for the surfaces that are still to come.
    dio_hdr_image averaged = *image;
    DIO_TRY(dio_copy_color(context, image->color, 1, &averaged.color));
    DIO_TRY(dio_resume_pass(context, image->target));
    return draw(context, view, "resolveEdges", &averaged, image->has_backdrop, NULL);
}
