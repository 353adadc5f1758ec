#include "render/culling/triangles.h"

#include "base/error.h"
#include "render/hook.h"

enum {
    BLOCK_BYTES = 36, // as Block in triangles.wgsl
    CORNER_BYTES_PER_BLOCK = DIO_CULL_BLOCK_SIZE * 3 * sizeof(uint32_t),
    MOST_BLOCKS = 1 << 18, // 67 million triangles
    GRID_WIDTH = 1 << 10,
};

// As Run in triangle_cells.wgsl.
typedef struct run_uniform {
    dio_mat4 view_projection;
    dio_vec2 size;
    uint32_t first_block, end_block, end_group, is_reversed, tests_depth, padding;
} run_uniform;

static dio_range indices_of(const dio_batch *batch) {
    return batch->surface->mesh->levels[batch->surface->survivors.level].indices;
}

static uint64_t count_triangles(const dio_batch *batch) {
    return (uint64_t)batch->instance_count * (indices_of(batch).count / 3);
}

static bool fits_storage(const dio_gpu_info *device, const dio_retained_surface *surface) {
    const dio_mesh_pool *pool = surface->mesh->pool;
    size_t of_mesh = DIO_MAX(dio_buffer_size(pool->vertices), dio_buffer_size(pool->indices));
    return DIO_MAX(of_mesh, dio_buffer_size(dio_records_of(surface))) <= dio_largest_storage(device);
}

static bool can_take(const dio_triangle_context *context, const dio_batch *batch) {
    const dio_retained_surface *surface = batch->surface;
    const dio_gpu_info *device = context->call->device;
    if (batch->source != DIO_SURVIVORS_ALL || surface->shape.layout.topology != DIO_TRIANGLE_LIST) return false;
    if (surface->given.hook.id && dio_hook_source_of(surface->given.hook)->vertex_function) return false;
    uint64_t most_blocks = DIO_MIN(dio_largest_storage(device) / CORNER_BYTES_PER_BLOCK, MOST_BLOCKS);
    uint64_t room = (most_blocks - context->culling->block_count) * DIO_CULL_BLOCK_SIZE;
    bool corners_fit = (uint64_t)batch->instance_count << dio_vertex_bits(surface->mesh) <= INT32_MAX;
    return count_triangles(batch) >= DIO_CULL_BLOCK_SIZE && count_triangles(batch) <= room && corners_fit &&
           context->culling->groups.count < device->max_workgroups && fits_storage(device, surface);
}

// The batch must already have its new source.
static dio_triangle_group group_of(const dio_triangle_context *context, const dio_batch *batch) {
    const dio_surface_shape *shape = &batch->surface->shape;
    float back = batch->is_mirrored != context->inputs->view.is_mirrored ? -1 : 1;
    return (dio_triangle_group){
        .batch = dio_uniform_of_batch(batch, &context->inputs->view),
        .first_block = context->culling->block_count,
        .cell_count = (uint32_t)count_triangles(batch),
        .first_index = indices_of(batch).first,
        .triangle_count = indices_of(batch).count / 3,
        .vertex_words = dio_layout_stride(shape->layout) / 4,
        .influence_word = dio_layout_offset(shape->layout, DIO_ATTRIBUTE_JOINTS0) / 4,
        .back = shape->material.double_sided ? 0 : back,
        .is_solid = shape->material.alpha_mode == DIO_ALPHA_OPAQUE && !batch->is_mixed,
    };
}

static dio_status take_batches(const dio_triangle_context *context, dio_draw_list *list) {
    dio_triangle_culling *culling = context->culling;
    culling->groups.count = culling->batches.count = culling->block_count = 0;
    for (size_t i = 0; i < list->stage_ends[DIO_STAGE_OPAQUE]; i++) {
        dio_batch *batch = &list->batches.items[i];
        if (!can_take(context, batch)) continue;
        batch->source = DIO_SURVIVORS_IN_TRIANGLES;
        batch->triangles = &culling->list;
        batch->triangle_group = (uint32_t)culling->groups.count;
        DIO_TRY(dio_array_push(&culling->batches, batch));
        DIO_TRY(dio_array_push(&culling->groups, group_of(context, batch)));
        culling->block_count += dio_count_of_parts((uint32_t)count_triangles(batch), DIO_CULL_BLOCK_SIZE);
    }
    return DIO_OK;
}

static dio_status fit_buffers(dio_triangle_culling *culling, const dio_render_call *call) {
    size_t groups = culling->groups.count, blocks = culling->block_count;
    dio_triangle_list *list = &culling->list;
    DIO_TRY(dio_fit_storage(call, &culling->group_buffer, groups * sizeof(dio_triangle_group), 0));
    DIO_TRY(dio_fit_storage(call, &culling->blocks, blocks * BLOCK_BYTES, 0));
    DIO_TRY(dio_fit_storage(call, &list->arguments, groups * sizeof(dio_draw_arguments), DIO_BUFFER_INDIRECT));
    DIO_TRY(dio_fit_storage(call, &culling->corners, blocks * CORNER_BYTES_PER_BLOCK, DIO_BUFFER_INDEX));
    if (dio_geometry_index_buffer(list->geometry).id == culling->corners.id) return DIO_OK;
    dio_geometry_destroy(list->geometry);
    dio_geometry_options options = dio_geometry_defaults();
    options.index_buffer = culling->corners;
    return dio_geometry_create(call->gpu, &options, &list->geometry);
}

static bool share_buffers(const dio_retained_surface *a, const dio_retained_surface *b) {
    return a->mesh->pool == b->mesh->pool && dio_records_of(a).id == dio_records_of(b).id;
}

// One dispatch covers the groups from `first` to `end`.
static dio_status run_groups(const dio_triangle_context *context, dio_cull_step step, uint32_t first, uint32_t end) {
    const dio_triangle_culling *culling = context->culling;
    const dio_retained_surface *surface = culling->batches.items[first]->surface;
    run_uniform run = {
        .view_projection = context->inputs->view.view_projection,
        .size = {(float)context->width, (float)context->height},
        .first_block = culling->groups.items[first].first_block,
        .end_block = end < culling->groups.count ? culling->groups.items[end].first_block : culling->block_count,
        .end_group = end,
        .is_reversed = context->inputs->view.is_reversed,
        .tests_depth = context->tests_depth,
    };
    uint32_t blocks = run.end_block - run.first_block, rows = dio_count_of_parts(blocks, GRID_WIDTH);
    return dio_run_cull_step(
        context->kernels, context->call, step, dio_count_of_parts(blocks, rows), rows,
        DIO_VALUES(dio_bytes("run", &run, sizeof run), DIO_RESOURCE("groups", culling->group_buffer),
                   DIO_RESOURCE("blocks", culling->blocks), DIO_RESOURCE("corners", culling->corners),
                   DIO_RESOURCE("nearest", culling->nearest), DIO_RESOURCE("vertices", surface->mesh->pool->vertices),
                   DIO_RESOURCE("indices", surface->mesh->pool->indices),
                   DIO_RESOURCE("records", dio_records_of(surface)),
                   dio_resource("storeTable", context->inputs->resources.store_table),
                   dio_resource("renderTable", context->inputs->resources.render_table)));
}

static dio_status run_on_every_block(const dio_triangle_context *context, dio_cull_step step) {
    const dio_triangle_culling *culling = context->culling;
    dio_batch *const *batches = culling->batches.items;
    for (uint32_t first = 0, end = 1; first < culling->batches.count; end++) {
        if (end < culling->batches.count && share_buffers(batches[first]->surface, batches[end]->surface)) continue;
        DIO_TRY(run_groups(context, step, first, end));
        first = end;
    }
    return DIO_OK;
}

static dio_status mark_nearest(const dio_triangle_context *context) {
    size_t pixels = context->tests_depth ? (size_t)context->width * context->height : 1;
    DIO_TRY(dio_fit_storage(context->call, &context->culling->nearest, pixels * sizeof(uint32_t), 0));
    if (!context->tests_depth) return DIO_OK;
    DIO_TRY(dio_frame_clear_buffer(context->call->frame, context->culling->nearest, 0, pixels * sizeof(uint32_t)));
    return run_on_every_block(context, DIO_MARK_NEAREST);
}

dio_status dio_cull_triangles(const dio_triangle_context *context, dio_draw_list *list) {
    dio_triangle_culling *culling = context->culling;
    const dio_render_call *call = context->call;
    DIO_TRY(take_batches(context, list));
    if (!culling->groups.count) return DIO_OK;
    DIO_TRY(fit_buffers(culling, call));
    DIO_TRY(dio_frame_write_buffer(call->frame, culling->group_buffer, 0, culling->groups.items,
                                   culling->groups.count * sizeof(dio_triangle_group)));
    DIO_TRY(mark_nearest(context));
    DIO_TRY(run_on_every_block(context, DIO_CLASSIFY_TRIANGLES));
    DIO_TRY(dio_run_cull_step(context->kernels, call, DIO_FIND_TRIANGLE_STARTS, (uint32_t)culling->groups.count, 1,
                              DIO_VALUES(DIO_RESOURCE("groups", culling->group_buffer),
                                         DIO_RESOURCE("blocks", culling->blocks),
                                         DIO_RESOURCE("arguments", culling->list.arguments))));
    return run_on_every_block(context, DIO_LIST_TRIANGLES);
}

void dio_triangle_culling_free(dio_triangle_culling *culling) {
    dio_free(culling->groups.items);
    dio_free(culling->batches.items);
    dio_geometry_destroy(culling->list.geometry);
    dio_buffer_destroy(culling->list.arguments);
    dio_buffer_destroy(culling->group_buffer);
    dio_buffer_destroy(culling->blocks);
    dio_buffer_destroy(culling->corners);
    dio_buffer_destroy(culling->nearest);
    *culling = (dio_triangle_culling){0};
}
