#include "render/culling/on_device.h"

#include "base/error.h"
#include "base/vector.h"

// As in shaders/render/culling/layout.wgsl.
enum { BOX_BYTES = 32, BLOCK_BYTES = 292, TILE_PIXELS = 64, TILE_BYTES = 1092 };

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

static dio_status run(const dio_cull_context *context, dio_cull_step step, uint32_t x, uint32_t y,
                      const dio_value *values, size_t value_count) {
    return dio_run_cull_step(context->kernels, context->call, step, x, y, values, value_count);
}

// ---- The surfaces of one render ----

void dio_device_culling_restart(dio_device_culling *culling) {
    culling->surfaces.count = culling->groups.count = culling->block_count = 0;
}

static dio_cull_group group_of(const dio_retained_surface *surface, const dio_viewpoint *camera,
                               const dio_level_rule *rule) {
    dio_cull_group group = {.offset = dio_relative_to_eye(camera, surface->given.origin, (dio_vec3){0}),
                            .first_block = surface->survivors.first_block,
                            .count = surface->count,
                            .level_count = rule->count};
    for (uint32_t i = 0; i < rule->count; i++) {
        group.levels[i].first_index = surface->mesh->levels[i].indices.first;
        group.levels[i].index_count = surface->mesh->levels[i].indices.count;
        group.levels[i].distance = rule->distances[i];
    }
    return group;
}

dio_status dio_device_culling_add(const dio_cull_context *context, dio_retained_surface *surface,
                                  const dio_level_rule *rule) {
    dio_device_culling *culling = context->culling;
    const dio_gpu_info *device = context->call->device;
    dio_survivors *survivors = &surface->survivors;
    survivors->records = dio_records_of(surface);
    uint32_t block_count = culling->block_count + dio_count_of_parts(surface->count, DIO_CULL_BLOCK_SIZE);
    uint64_t largest =
        DIO_MAX((uint64_t)block_count * DIO_CULL_BLOCK_SIZE * BOX_BYTES, dio_buffer_size(survivors->records));
    if (block_count > device->max_workgroups || largest > dio_largest_storage(device)) return DIO_OK;

    survivors->has_boxes &= survivors->first_block == culling->block_count;
    survivors->first_block = culling->block_count;
    survivors->group = (uint32_t)culling->groups.count;
    survivors->first_record = surface->first_row;
    survivors->record_size = dio_record_words(surface);
    DIO_TRY(dio_array_push(&culling->surfaces, surface));
    DIO_TRY(dio_array_push(&culling->groups, group_of(surface, context->camera, rule)));
    culling->block_count = block_count;
    survivors->source = DIO_SURVIVORS_IN_BUFFERS;
    return DIO_OK;
}

static dio_status measure_boxes(const dio_cull_context *context, const dio_retained_surface *surface) {
    const dio_survivors *survivors = &surface->survivors;
    dio_bounds bounds = surface->posed_bounds;
    measure_uniform measure = {.centre = dio_add3(dio_scale3(bounds.min, 0.5F), dio_scale3(bounds.max, 0.5F)),
                               .half = dio_sub3(dio_scale3(bounds.max, 0.5F), dio_scale3(bounds.min, 0.5F)),
                               .first_cell = survivors->first_block * DIO_CULL_BLOCK_SIZE,
                               .count = surface->count,
                               .first_record = survivors->first_record,
                               .record_words = survivors->record_size};
    return run(context, DIO_MEASURE_BOXES, dio_count_of_parts(surface->count, DIO_CULL_BLOCK_SIZE), 1,
               DIO_VALUES(dio_bytes("measure", &measure, sizeof measure), DIO_RESOURCE("records", survivors->records),
                          DIO_RESOURCE("boxes", context->culling->boxes)));
}

dio_status dio_device_culling_send(const dio_cull_context *context) {
    dio_device_culling *culling = context->culling;
    const dio_render_call *call = context->call;
    size_t box_bytes = (size_t)culling->block_count * DIO_CULL_BLOCK_SIZE * BOX_BYTES;
    bool boxes_hold = dio_work_holds(&culling->boxes_work, call) && box_bytes <= dio_buffer_size(culling->boxes);
    DIO_TRY(dio_fit_storage(call, &culling->boxes, box_bytes, 0));
    DIO_TRY(dio_fit_storage(call, &culling->pyramid, TILE_BYTES, 0));
    size_t group_bytes = culling->groups.count * sizeof(dio_cull_group);
    DIO_TRY(dio_fit_storage(call, &culling->group_buffer, group_bytes, 0));
    DIO_TRY(dio_frame_write_buffer(call->frame, culling->group_buffer, 0, culling->groups.items, group_bytes));
    for (size_t i = 0; i < culling->surfaces.count; i++) {
        dio_retained_surface *surface = culling->surfaces.items[i];
        if (boxes_hold && surface->survivors.has_boxes) continue;
        // An earlier frame that is still open may be submitted after this one, and overwrite them.
        culling->boxes_work = call->earlier_is_open ? (dio_frame_work){0} : dio_work_encoded(call);
        DIO_TRY(measure_boxes(context, surface));
        surface->survivors.has_boxes = true;
    }
    return DIO_OK;
}

// ---- Views ----

static dio_status fit_list(const dio_cull_context *context, dio_cull_audience audience) {
    dio_device_culling *culling = context->culling;
    dio_survivor_list *list = &culling->lists[audience];
    size_t blocks = culling->block_count, draws = culling->groups.count * DIO_LEVELS;
    DIO_TRY(dio_fit_storage(context->call, &culling->blocks[audience], blocks * BLOCK_BYTES, 0));
    DIO_TRY(dio_fit_storage(context->call, &list->slots, blocks * DIO_CULL_BLOCK_SIZE * sizeof(uint32_t), 0));
    return dio_fit_storage(context->call, &list->arguments, draws * sizeof(dio_draw_arguments), DIO_BUFFER_INDIRECT);
}

dio_status dio_cull_on_device(const dio_cull_context *context, dio_cull_audience audience, const dio_viewpoint *view,
                              dio_cull_test test) {
    const dio_device_culling *culling = context->culling;
    DIO_TRY(fit_list(context, audience));
    const dio_survivor_list *list = &culling->lists[audience];
    cull_uniform cull = {.frustum = view->frustum,
                         .view_projection = view->view_projection,
                         .width = context->width,
                         .height = context->height,
                         .group_count = (uint32_t)culling->groups.count,
                         .test = test,
                         .is_reversed = view->is_reversed,
                         .levels_ignore_distance = context->camera->is_orthographic};
    dio_value groups = DIO_RESOURCE("groups", culling->group_buffer);
    dio_value blocks = DIO_RESOURCE("blocks", culling->blocks[audience]);
    DIO_TRY(run(context, DIO_CLASSIFY, culling->block_count, 1,
                DIO_VALUES(dio_bytes("cull", &cull, sizeof cull), groups, blocks, DIO_RESOURCE("boxes", culling->boxes),
                           DIO_RESOURCE("tiles", culling->pyramid))));
    DIO_TRY(run(context, DIO_FIND_STARTS, cull.group_count, 1,
                DIO_VALUES(groups, blocks, DIO_RESOURCE("arguments", list->arguments))));
    return run(context, DIO_LIST_SURVIVORS, culling->block_count, 1,
               DIO_VALUES(blocks, DIO_RESOURCE("survivors", list->slots)));
}

dio_status dio_build_pyramid(const dio_cull_context *context, dio_texture depth) {
    uint32_t across = dio_count_of_parts(context->width, TILE_PIXELS),
             down = dio_count_of_parts(context->height, TILE_PIXELS);
    dio_buffer *pyramid = &context->culling->pyramid;
    DIO_TRY(dio_fit_storage(context->call, pyramid, (size_t)across * down * TILE_BYTES, 0));
    uint32_t is_reversed = context->camera->is_reversed;
    return run(context, DIO_BUILD_PYRAMID, across, down,
               DIO_VALUES(dio_bytes("isReversed", &is_reversed, sizeof is_reversed), DIO_RESOURCE("depth", depth),
                          DIO_RESOURCE("tiles", *pyramid)));
}

void dio_device_culling_free(dio_device_culling *culling) {
    dio_free(culling->surfaces.items);
    dio_free(culling->groups.items);
    dio_buffer_destroy(culling->group_buffer);
    dio_buffer_destroy(culling->boxes);
    dio_buffer_destroy(culling->pyramid);
    for (size_t i = 0; i < DIO_AUDIENCES; i++) {
        dio_buffer_destroy(culling->blocks[i]);
        dio_buffer_destroy(culling->lists[i].slots);
        dio_buffer_destroy(culling->lists[i].arguments);
    }
    *culling = (dio_device_culling){0};
}
