#include "render/passes/culling/instances.h"

#include "render/passes/culling/step.h"

// As in shaders/render/culling/layout.wgsl.
enum { BLOCK_BYTES = 292, TILE_PIXELS = 64, TILE_BYTES = 1092 };

// As Measure in boxes.wgsl.
typedef struct measure_uniform {
    dio_vec3 centre;
    uint32_t first_cell;
    dio_vec3 half;
    uint32_t count, first_record, record_words, padding[2];
} measure_uniform;

// As Cull in classify.wgsl.
typedef struct cull_uniform {
    dio_frustum frustum;
    dio_mat4 view_projection;
    uint32_t width, height, group_count, test, is_reversed, levels_ignore_distance, padding[2];
} cull_uniform;

typedef struct scene_culling {
    dio_buffer boxes;
    dio_frame_work boxes_work;
    uint64_t measured; // the serial of the last render that brought the boxes up to date
    DIO_ARRAY(dio_cull_group) groups;
    dio_buffer group_buffer, pyramid;
    dio_buffer camera_slots, shadow_slots;
    dio_cull_memory of_shadows;
} scene_culling;

void dio_free_cull_memory(dio_cull_memory *memory) {
    dio_buffer_destroy(memory->blocks);
    dio_buffer_destroy(memory->arguments);
}

static void release_scene_culling(void *state) {
    scene_culling *culling = state;
    dio_buffer buffers[] = {culling->boxes, culling->group_buffer, culling->pyramid, culling->camera_slots,
                            culling->shadow_slots};
    for (size_t i = 0; i < DIO_COUNT_OF(buffers); i++) dio_buffer_destroy(buffers[i]);
    dio_free_cull_memory(&culling->of_shadows);
    dio_free(culling->groups.items);
}

// NULL after raising an error.
static scene_culling *culling_of(const dio_pass_view *view) {
    static const dio_state_kind kind = {sizeof(scene_culling), release_scene_culling, true};
    return dio_state_of(&view->scene->states, &kind);
}

// ---- The scene's boxes ----

static dio_status measure_surface(const dio_pass_context *context, const dio_retained_surface *surface,
                                  dio_buffer boxes) {
    dio_bounds bounds = surface->posed_bounds;
    measure_uniform measure = {.centre = dio_add3(dio_scale3(bounds.min, 0.5F), dio_scale3(bounds.max, 0.5F)),
                               .half = dio_sub3(dio_scale3(bounds.max, 0.5F), dio_scale3(bounds.min, 0.5F)),
                               .first_cell = surface->boxes.first_block * DIO_CULL_BLOCK_SIZE,
                               .count = surface->count,
                               .first_record = surface->first_row,
                               .record_words = dio_record_words(surface)};
    return dio_run_cull_step(
        context, "diorama/render/culling/boxes", "measureBoxes", dio_divide_up(surface->count, DIO_CULL_BLOCK_SIZE), 1,
        DIO_VALUES(dio_bytes("measure", &measure, sizeof measure), DIO_RESOURCE("records", dio_records_of(surface)),
                   DIO_RESOURCE("boxes", boxes)));
}

static dio_status measure_boxes(const dio_pass_context *context, const dio_culled_surfaces *culled,
                                scene_culling *culling) {
    const dio_render_call *call = &context->call;
    size_t bytes = (size_t)culled->block_count * DIO_CULL_BLOCK_SIZE * DIO_CULL_BOX_BYTES;
    bool boxes_hold = dio_work_holds(&culling->boxes_work, call) && bytes <= dio_buffer_size(culling->boxes);
    DIO_TRY(dio_fit_storage(call, &culling->boxes, bytes, 0));
    for (size_t i = 0; i < culled->groups.count; i++) {
        dio_retained_surface *surface = culled->groups.items[i];
        if (boxes_hold && surface->boxes.is_measured) continue;
        // An earlier frame that is still open may be submitted after this one, and overwrite them.
        culling->boxes_work = call->scene_is_open ? (dio_frame_work){0} : dio_work_encoded(call);
        DIO_TRY(measure_surface(context, surface, culling->boxes));
        surface->boxes.is_measured = true;
    }
    culling->measured = call->serial;
    return DIO_OK;
}

// ---- Views ----

static dio_cull_group group_of(const dio_retained_surface *surface, const dio_pass_view *view) {
    dio_level_rule rule = dio_level_rule_of(surface, &view->centred, dio_shown_height(view));
    dio_cull_group group = {.offset = dio_relative_to_eye(&view->centred, surface->given.origin, (dio_vec3){0}),
                            .first_block = surface->boxes.first_block,
                            .count = surface->count,
                            .level_count = rule.count};
    for (uint32_t i = 0; i < rule.count; i++) {
        group.levels[i].first_index = surface->mesh->levels[i].indices.first;
        group.levels[i].index_count = surface->mesh->levels[i].indices.count;
        group.levels[i].distance = rule.distances[i];
    }
    return group;
}

dio_status dio_begin_instance_culling(const dio_pass_context *context, const dio_pass_view *view) {
    const dio_render_call *call = &context->call;
    const dio_surface_list *surfaces = &view->scene->culled.groups;
    scene_culling *culling = culling_of(view);
    if (!culling) return DIO_OUT_OF_MEMORY;
    size_t bytes = surfaces->count * sizeof(dio_cull_group);
    DIO_TRY(dio_array_reserve(&culling->groups, surfaces->count));
    for (size_t i = 0; i < surfaces->count; i++) culling->groups.items[i] = group_of(surfaces->items[i], view);
    DIO_TRY(dio_fit_storage(call, &culling->pyramid, TILE_BYTES, 0));
    DIO_TRY(dio_fit_storage(call, &culling->group_buffer, bytes, 0));
    DIO_TRY(dio_frame_write_buffer(call->frame, culling->group_buffer, 0, culling->groups.items, bytes));
    return culling->measured == call->serial ? DIO_OK : measure_boxes(context, &view->scene->culled, culling);
}

static dio_status fit_list(const dio_render_call *call, const dio_culled_surfaces *culled, dio_cull_memory *memory,
                           dio_buffer *slots) {
    size_t blocks = culled->block_count, draws = culled->groups.count * DIO_LEVELS;
    DIO_TRY(dio_fit_storage(call, &memory->blocks, blocks * BLOCK_BYTES, 0));
    DIO_TRY(dio_fit_storage(call, slots, blocks * DIO_CULL_BLOCK_SIZE * sizeof(uint32_t), 0));
    return dio_fit_storage(call, &memory->arguments, draws * sizeof(dio_draw_arguments), DIO_BUFFER_INDIRECT);
}

dio_status dio_cull_instances(const dio_pass_context *context, const dio_pass_view *view, const dio_viewpoint *from,
                              dio_cull_test test, dio_cull_memory *memory, dio_visible_instances *out) {
    const dio_culled_surfaces *culled = &view->scene->culled;
    scene_culling *culling = culling_of(view);
    if (!culling) return DIO_OUT_OF_MEMORY;
    dio_buffer *slots = memory ? &culling->camera_slots : &culling->shadow_slots;
    if (!memory) memory = &culling->of_shadows;
    DIO_TRY(fit_list(&context->call, culled, memory, slots));
    *out = (dio_visible_instances){*slots, memory->arguments};
    cull_uniform cull = {.frustum = from->frustum,
                         .view_projection = from->view_projection,
                         .width = view->width,
                         .height = view->height,
                         .group_count = (uint32_t)culled->groups.count,
                         .test = test,
                         .is_reversed = from->is_reversed,
                         .levels_ignore_distance = view->centred.is_orthographic};
    dio_value groups = DIO_RESOURCE("groups", culling->group_buffer), blocks = DIO_RESOURCE("blocks", memory->blocks);
    DIO_TRY(
        dio_run_cull_step(context, "diorama/render/culling/classify", "classify", culled->block_count, 1,
                          DIO_VALUES(dio_bytes("cull", &cull, sizeof cull), groups, blocks,
                                     DIO_RESOURCE("boxes", culling->boxes), DIO_RESOURCE("tiles", culling->pyramid))));
    DIO_TRY(dio_run_cull_step(context, "diorama/render/culling/compact", "findStarts", cull.group_count, 1,
                              DIO_VALUES(groups, blocks, DIO_RESOURCE("arguments", memory->arguments))));
    return dio_run_cull_step(context, "diorama/render/culling/compact", "listVisible", culled->block_count, 1,
                             DIO_VALUES(blocks, DIO_RESOURCE("visibleSlots", *slots)));
}

dio_status dio_build_pyramid(const dio_pass_context *context, const dio_pass_view *view, dio_texture depth) {
    scene_culling *culling = culling_of(view);
    if (!culling) return DIO_OUT_OF_MEMORY;
    uint32_t across = dio_divide_up(view->width, TILE_PIXELS), down = dio_divide_up(view->height, TILE_PIXELS);
    DIO_TRY(dio_fit_storage(&context->call, &culling->pyramid, (size_t)across * down * TILE_BYTES, 0));
    uint32_t is_reversed = view->viewpoint.is_reversed;
    return dio_run_cull_step(context, "diorama/render/culling/pyramid", "buildPyramid", across, down,
                             DIO_VALUES(dio_bytes("isReversed", &is_reversed, sizeof is_reversed),
                                        DIO_RESOURCE("depth", depth), DIO_RESOURCE("tiles", culling->pyramid)));
}
