#include "render/passes/layers.h"

#include "base/error.h"
#include "render/draw/targets.h"

enum { ABSORBANCE_TEXTURES = 4 }; // of four slices each

static dio_status draw_transparent(const dio_pass_context *context, const dio_pass_view *view,
                                   const dio_surface_pass *pass, dio_batch_filter filter) {
    const dio_draw_list *list = &view->workspace->list;
    return dio_draw_batches(context, pass, list, dio_queue_range(list, DIO_QUEUE_GLASS, DIO_QUEUE_BLENDED), filter);
}

// No pixel has more layers than there are triangles, which spares a few panes most of the passes.
static uint64_t most_layers(const dio_draw_list *list) {
    dio_range range = dio_queue_range(list, DIO_QUEUE_GLASS, DIO_QUEUE_BLENDED);
    uint64_t count = 0;
    for (size_t i = range.first; i < (size_t)range.first + range.count; i++) {
        const dio_retained_surface *surface = list->batches.items[i].surface;
        uint64_t primitives = surface->mesh->levels[0].indices.count / (dio_is_triangles(surface) ? 3 : 1);
        count += primitives * list->batches.items[i].instances.count;
    }
    return count;
}

// A texture for the nearness of one layer, with a depth buffer that chooses among the fragments.
static dio_status take_layer(const dio_pass_context *context, const dio_pass_view *view, dio_texture *out,
                             dio_target *out_target) {
    dio_texture_desc color = dio_texture_desc_of(view, DIO_FORMAT_R32_FLOAT);
    dio_texture_desc depth = dio_texture_desc_of(view, DIO_FORMAT_DEPTH32_FLOAT);
    dio_texture chooser;
    DIO_TRY(dio_pool_texture(context->pool, &color, out));
    uint32_t mark = dio_pool_mark(context->pool);
    DIO_TRY(dio_pool_texture(context->pool, &depth, &chooser));
    dio_pool_give_back(context->pool, mark); // it is done with before another is asked for
    return dio_pool_attach_one(context->pool, *out, chooser, out_target);
}

dio_status dio_peel_layers(const dio_pass_context *context, const dio_pass_view *view, dio_texture opaque_depth,
                           dio_peeled_layers *out) {
    uint64_t most = most_layers(&view->workspace->list);
    out->count = (uint32_t)DIO_MIN(view->given->scene.transparency_layers, most);
    out->may_have_more = most > out->count;
    dio_surface_pass pass = dio_unlit_pass(context, view, DIO_WRITE_NEXT_LAYER);
    dio_bind(&pass, DIO_RESOURCE("opaqueDepth", opaque_depth));
    for (uint32_t i = 0; i < out->count; i++) {
        dio_target target;
        DIO_TRY(take_layer(context, view, &out->layers[i], &target));
        dio_bind(&pass, DIO_RESOURCE("peeledLayer", i ? out->layers[i - 1] : context->fallbacks->texture));
        pass.uniform.layer_test = i ? DIO_LAYER_TEST_BEYOND : DIO_LAYER_TEST_NONE;
        DIO_TRY(dio_begin_empty_pass(context, view, target));
        DIO_TRY(draw_transparent(context, view, &pass, NULL));
    }
    return DIO_OK;
}

static dio_status find_deepest(const dio_pass_context *context, const dio_pass_view *view, const dio_surface_pass *pass,
                               dio_texture *out) {
    dio_target target;
    DIO_TRY(take_layer(context, view, out, &target));
    DIO_TRY(dio_frame_begin_clear_pass(context->call.frame, target, (dio_rgba){0}));
    return draw_transparent(context, view, pass, dio_is_not_glass);
}

// The image's depth keeps out what opaque surfaces hide.
static dio_status sum_absorbances(const dio_pass_context *context, const dio_pass_view *view,
                                  const dio_surface_pass *pass, dio_texture depth, dio_texture *out) {
    static const dio_rgba nothing[ABSORBANCE_TEXTURES];
    dio_texture_desc desc = dio_texture_desc_of(view, DIO_FORMAT_RGBA16_FLOAT);
    desc.layers = ABSORBANCE_TEXTURES;
    DIO_TRY(dio_pool_texture(context->pool, &desc, out));
    dio_attachment layers[ABSORBANCE_TEXTURES];
    for (uint32_t i = 0; i < ABSORBANCE_TEXTURES; i++) layers[i] = (dio_attachment){*out, 0, i};
    dio_target target;
    DIO_TRY(dio_pool_attach(context->pool, layers, ABSORBANCE_TEXTURES, depth, &target));
    dio_pass_options options = dio_pass_defaults();
    options.clear_colors = nothing;
    options.clear_color_count = ABSORBANCE_TEXTURES;
    options.depth_load = DIO_LOAD_KEEP;
    DIO_TRY(dio_frame_begin_pass(context->call.frame, target, &options));
    return draw_transparent(context, view, pass, dio_is_not_glass);
}

dio_status dio_slice_deep_layers(const dio_pass_context *context, const dio_pass_view *view, dio_texture opaque_depth,
                                 dio_texture last_layer, const dio_hdr_image *image, dio_depth_slices *out) {
    static const dio_effect_desc dim = {"diorama/render/layers", "dimBehindSlices", DIO_BLEND_PREMULTIPLIED,
                                        DIO_COMPARE_NONE};
    dio_surface_pass pass = dio_unlit_pass(context, view, DIO_WRITE_DEEPEST_LAYER);
    dio_bind(&pass, DIO_RESOURCE("opaqueDepth", opaque_depth));
    dio_bind(&pass, DIO_RESOURCE("peeledLayer", last_layer));
    DIO_TRY(find_deepest(context, view, &pass, &out->deepest));
    pass.key.writes = DIO_WRITE_ABSORBANCE;
    dio_bind(&pass, DIO_RESOURCE("deepestLayer", out->deepest));
    DIO_TRY(sum_absorbances(context, view, &pass, image->depth, &out->absorbances));
    DIO_TRY(dio_resume_pass(context, image->target));
    return dio_draw_view_effect(
        context, view, &dim,
        DIO_VALUES(DIO_RESOURCE("absorbances", out->absorbances), DIO_RESOURCE("deepestLayer", out->deepest)));
}
