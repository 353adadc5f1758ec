#include "render/passes/user_passes.h"

#include "base/error.h"
#include "base/precise.h"
#include "render/draw/targets.h"
#include "render/passes/user_solids.h"

static dio_user_pass_uniform uniform_of(const dio_pass_view *view) {
    const dio_viewpoint *viewpoint = &view->viewpoint;
    return (dio_user_pass_uniform){
        .view_projection = viewpoint->view_projection,
        .inverse_view_projection = viewpoint->inverse,
        .eye = dio_narrow3(dio_dsub(viewpoint->eye, view->destination->camera.origin)),
        .light_scale = view->uniform.light_scale,
        .forward = viewpoint->forward,
        .exposure = view->uniform.exposure,
        .size = {(float)view->width, (float)view->height},
        .time = view->uniform.time,
    };
}

// A pass cannot read the textures that it draws to, so it gets copies.
static dio_status find_textures(const dio_pass_context *context, const dio_pass_view *view, const dio_user_pass *pass,
                                const dio_prepass *prepass, const dio_hdr_image *image, dio_pass_input *input) {
    bool draws_to_depth = pass->point != DIO_PASS_BEFORE_TONE_MAP;
    if (pass->needs & DIO_NEEDS_COLOR) DIO_TRY(dio_copy_color(context, image->color, 1, &input->color));
    if (pass->needs & DIO_NEEDS_DEPTH) input->depth = view->plan->msaa ? prepass->depth : image->depth;
    if (pass->needs & DIO_NEEDS_DEPTH && !view->plan->msaa && draws_to_depth) {
        DIO_TRY(dio_copy_depth(context, view, image->depth, &input->depth));
    }
    if (pass->needs & DIO_NEEDS_NORMALS) input->normals = prepass->normals;
    if (pass->needs & DIO_NEEDS_VELOCITY) input->velocity = prepass->velocity;
    input->target = image->target;
    return draws_to_depth ? DIO_OK : dio_pool_attach_one(context->pool, image->color, (dio_texture){0}, &input->target);
}

// The caller's function may have ended the frame, or the device and the renderer with it.
static dio_status call(const dio_user_pass *pass, const dio_pass_input *input) {
    dio_path_text name = dio_format_path("%s", pass->name ? pass->name : "user pass");
    dio_status status = pass->encode(input, pass->user);
    if (!dio_frame_is_open(input->frame))
        return dio_fail(DIO_STATE, name.text, "ended the frame that it was drawing in");
    // A status of its own comes with no message, or with that of some older error.
    if (status && dio_last_error()->status != status) return dio_fail(status, name.text, "the user pass failed");
    return status;
}

dio_status dio_run_user_pass(const dio_pass_context *context, const dio_pass_view *view, const dio_user_pass *pass,
                             const dio_prepass *prepass, const dio_hdr_image *image) {
    dio_pass_input input = {
        .struct_size = sizeof input,
        .frame = context->call.frame,
        .width = view->width,
        .height = view->height,
        .view_index = view->destination->index,
        .sample_index = view->sample_index,
        .depth_compare = view->viewpoint.is_reversed ? DIO_COMPARE_GREATER_EQUAL : DIO_COMPARE_LESS_EQUAL,
        .light_scale = view->uniform.light_scale,
    };
    uint32_t mark = dio_pool_mark(context->pool);
    DIO_TRY(dio_frame_set_label(input.frame, pass->name));
    DIO_TRY(find_textures(context, view, pass, prepass, image, &input));
    dio_user_pass_uniform uniform = uniform_of(view);
    dio_value values[6] = {dio_bytes("passView", &uniform, sizeof uniform),
                           DIO_RESOURCE("sceneSampler", context->fallbacks->linear)};
    const dio_value textures[] = {DIO_RESOURCE("sceneColor", input.color), DIO_RESOURCE("sceneDepth", input.depth),
                                  DIO_RESOURCE("sceneNormals", input.normals),
                                  DIO_RESOURCE("sceneVelocity", input.velocity)};
    input.values = values;
    input.value_count = 2;
    for (size_t i = 0; i < DIO_COUNT_OF(textures); i++) {
        if (textures[i].resource) values[input.value_count++] = textures[i];
    }
    DIO_TRY(dio_resume_pass(context, input.target));
    DIO_TRY(call(pass, &input));
    dio_pool_give_back(context->pool, mark);
    return DIO_OK;
}

static bool has_pass_at(const dio_checked_scene *given, dio_pass_point point) {
    for (size_t i = 0; i < given->scene.pass_count; i++) {
        if (given->passes[i].point == point) return true;
    }
    return false;
}

dio_status dio_user_passes(const dio_pass_context *context, const dio_pass_view *view, dio_pass_point point,
                           const dio_prepass *prepass, const dio_hdr_image *image) {
    if (!has_pass_at(view->given, point)) return DIO_OK;
    uint32_t mark = dio_pool_mark(context->pool);
    dio_texture depth_before = {0};
    if (point != DIO_PASS_BEFORE_TONE_MAP) DIO_TRY(dio_begin_user_solids(context, view, image, &depth_before));
    for (size_t i = 0; i < view->given->scene.pass_count; i++) {
        const dio_user_pass *pass = &view->given->passes[i];
        if (pass->point == point) DIO_TRY(dio_run_user_pass(context, view, pass, prepass, image));
    }
    DIO_TRY(dio_end_user_solids(context, view, prepass, image, depth_before));
    dio_pool_give_back(context->pool, mark);
    return DIO_OK;
}

dio_status dio_user_pass_draw(const dio_pass_input *input, dio_draw draw, uint32_t instances) {
    DIO_REQUIRE(input);
    DIO_TRY(dio_frame_fail(input->frame, dio_draw_set_used(draw, input->values, input->value_count)));
    return dio_frame_draw(input->frame, draw, instances);
}

dio_status dio_user_pass_dispatch(const dio_pass_input *input, dio_compute compute, uint32_t x, uint32_t y,
                                  uint32_t z) {
    DIO_REQUIRE(input);
    DIO_TRY(dio_frame_fail(input->frame, dio_compute_set_used(compute, input->values, input->value_count)));
    return dio_frame_dispatch(input->frame, compute, x, y, z);
}
