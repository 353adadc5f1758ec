#include "render/passes/transparency.h"

#include "base/error.h"
#include "render/draw/batches.h"
#include "render/draw/targets.h"
#include "render/passes/decals.h"
#include "render/passes/layers.h"
#include "render/passes/opaque_depth.h"

typedef struct compositor {
    const dio_pass_context *context;
    const dio_pass_view *view;
    const dio_hdr_image *image;
    dio_surface_pass pass;
    dio_range batches;       // of glass and blended surfaces
    uint32_t capture_levels; // 0 if no glass looks at what is behind it
    dio_texture opaque_depth;
} compositor;

// How many mips of the capture the roughest glass reads, as in shaders/pbr/transmission.wgsl.
static uint32_t count_capture_levels(const dio_pass_view *view, dio_range batches) {
    float roughness = -1;
    for (size_t i = 0; view->plan->transmission && i < batches.count; i++) {
        const dio_draw_batch *batch = &view->workspace->list.batches.items[batches.first + i];
        const dio_retained_surface *surface = batch->surface;
        if (surface->key.reads & DIO_READS_COLOR) roughness = fmaxf(roughness, 0);
        if (!(surface->key.material.layers & DIO_LAYER_TRANSMISSION)) continue;
        bool may_grow = surface->key.hook.id || surface->key.material.maps & 1U << DIO_MAP_GLOSSINESS;
        roughness = fmaxf(roughness, may_grow ? 1 : fminf(fabsf(surface->material->source.roughness), 1));
    }
    if (roughness < 0) return 0;
    float blur = 0.25F * roughness * roughness * (float)view->height;
    return DIO_MIN(1 + (uint32_t)ceilf(log2f(1 + blur)), dio_highest_bit(DIO_MAX(view->width, view->height)) + 1);
}

// Glass reads a copy of what has been drawn so far, with mips for rough glass. Drawing the opaque surfaces twice would
// give the same pixels for more work.
static dio_status draw_over_capture(compositor *c, dio_batch_filter filter) {
    uint32_t mark = dio_pool_mark(c->context->pool);
    if (c->capture_levels) {
        dio_texture capture;
        DIO_TRY(dio_copy_color(c->context, c->image->color, c->capture_levels, &capture));
        DIO_TRY(dio_frame_generate_mips(c->context->call.frame, capture, 0, 1));
        dio_bind(&c->pass, DIO_RESOURCE("behindGlass", capture));
        c->pass.uniform.capture_levels = (float)c->capture_levels;
    }
    DIO_TRY(dio_resume_pass(c->context, c->image->target));
    DIO_TRY(dio_draw_batches(c->context, &c->pass, &c->view->workspace->list, c->batches, filter));
    dio_pool_give_back(c->context->pool, mark);
    return DIO_OK;
}

// What lies beyond the last peeled layer: glass in the order of its instances, and blended surfaces by slices of depth.
static dio_status draw_deep_layers(compositor *c, dio_texture last_layer) {
    bool can_slice = c->view->plan->hdr_format == DIO_FORMAT_RGBA16_FLOAT;
    const dio_draw_list *list = &c->view->workspace->list;
    dio_bind(&c->pass, DIO_RESOURCE("peeledLayer", last_layer));
    c->pass.uniform.layer_test = DIO_LAYER_TEST_BEYOND;
    if (!can_slice) return draw_over_capture(c, NULL);
    if (dio_has_batch(list, c->batches, dio_is_glass)) DIO_TRY(draw_over_capture(c, dio_is_glass));
    if (!dio_has_batch(list, c->batches, dio_is_not_glass)) return DIO_OK;

    dio_depth_slices slices;
    DIO_TRY(dio_slice_deep_layers(c->context, c->view, c->opaque_depth, last_layer, c->image, &slices));
    dio_bind(&c->pass, DIO_RESOURCE("deepestLayer", slices.deepest));
    dio_bind(&c->pass, DIO_RESOURCE("absorbances", slices.absorbances));
    c->pass.uniform.layer_test = DIO_LAYER_TEST_SLICED;
    return dio_draw_batches(c->context, &c->pass, list, c->batches, dio_is_not_glass);
}

// From the back: all that lies beyond the peeled layers, and then each of those.
static dio_status draw_in_pixel_order(compositor *c) {
    dio_peeled_layers peeled;
    DIO_TRY(dio_peel_layers(c->context, c->view, c->opaque_depth, &peeled));
    c->pass.key.is_peeled = true;
    dio_bind(&c->pass, DIO_RESOURCE("deepestLayer", c->context->fallbacks->texture));
    dio_bind(&c->pass, DIO_RESOURCE("absorbances", c->context->fallbacks->array));
    if (peeled.may_have_more) DIO_TRY(draw_deep_layers(c, peeled.layers[peeled.count - 1]));
    c->pass.uniform.layer_test = DIO_LAYER_TEST_EQUAL;
    for (uint32_t i = peeled.count; i-- > 0;) {
        dio_bind(&c->pass, DIO_RESOURCE("peeledLayer", peeled.layers[i]));
        DIO_TRY(draw_over_capture(c, NULL));
    }
    return DIO_OK;
}

dio_status dio_transparency_pass(const dio_pass_context *context, const dio_pass_view *view,
                                 const dio_lighting *lighting, const dio_hdr_image *image) {
    dio_range all = dio_queue_range(&view->workspace->list, DIO_QUEUE_DECAL, DIO_QUEUE_BLENDED);
    if (!all.count) return DIO_OK;
    dio_range batches = dio_queue_range(&view->workspace->list, DIO_QUEUE_GLASS, DIO_QUEUE_BLENDED);
    compositor c = {
        context, view, image, dio_lit_pass(context, view, lighting), batches, count_capture_levels(view, batches), {0}};
    DIO_TRY(dio_frame_set_label(context->call.frame, "transparency"));
    DIO_TRY(dio_find_opaque_depth(context, view, image, all, &c.opaque_depth));
    dio_bind(&c.pass, DIO_RESOURCE("opaqueDepth", c.opaque_depth));
    DIO_TRY(dio_decal_pass(context, view, &c.pass, image));
    if (dio_has_queues(view, DIO_QUEUE_GROUND, DIO_QUEUE_GROUND)) {
        DIO_TRY(dio_resume_pass(context, image->target));
        DIO_TRY(dio_draw_queues(context, view, &c.pass, DIO_QUEUE_GROUND, DIO_QUEUE_GROUND));
    }
    if (!batches.count) return DIO_OK;
    return view->plan->peels ? draw_in_pixel_order(&c) : draw_over_capture(&c, NULL);
}
