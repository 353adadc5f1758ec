#include "render/passes/culling/triangles.h"

#include "render/passes/culling/step.h"

enum {
    BLOCK_BYTES = 36, // as Block in triangles.wgsl
    CORNER_BYTES_PER_BLOCK = DIO_CULL_BLOCK_SIZE * 3 * sizeof(uint32_t),
    MOST_BLOCKS = 1 << 18, // 67 million triangles
    GRID_WIDTH = 1 << 10,
};

static const char shader[] = "diorama/render/culling/triangles";

// As Run in triangle_cells.wgsl.
typedef struct run_uniform {
    dio_mat4 view_projection;
    dio_vec2 size;
    uint32_t first_block, end_block, end_group, is_reversed, tests_depth, padding;
} run_uniform;

// A scene's, which its views use in turn.
typedef struct triangle_culling {
    DIO_ARRAY(dio_triangle_group) groups; // these three are of the current view
    DIO_ARRAY(const dio_draw_batch *) batches;
    uint32_t block_count;
    dio_buffer group_buffer, blocks, corners, nearest;
    dio_visible_triangles visible;
} triangle_culling;

typedef struct triangle_job {
    const dio_pass_context *context;
    const dio_pass_view *view;
    triangle_culling *culling;
    bool tests_depth;
} triangle_job;

static dio_buffer indices_of(const triangle_job *job, const dio_draw_batch *batch) {
    if (dio_is_merged(batch)) return job->view->scene->merged.indices;
    return batch->surface->mesh->pool->indices;
}

static uint64_t count_triangles(const dio_draw_batch *batch) {
    return (uint64_t)(dio_is_merged(batch) ? 1 : batch->instances.count) * (batch->indices.count / 3);
}

static bool fits_storage(const triangle_job *job, const dio_draw_batch *batch) {
    const dio_retained_surface *surface = batch->surface;
    size_t of_mesh = DIO_MAX(dio_buffer_size(surface->mesh->pool->vertices), dio_buffer_size(indices_of(job, batch)));
    return DIO_MAX(of_mesh, dio_buffer_size(dio_records_of(surface))) <= dio_largest_storage(job->context->call.device);
}

static bool can_take(const triangle_job *job, const dio_draw_batch *batch) {
    const dio_retained_surface *surface = batch->surface;
    const dio_gpu_info *device = job->context->call.device;
    if (batch->fetch != DIO_FETCH_STREAMS && !dio_is_merged(batch)) return false;
    if (!dio_is_triangles(surface) || !dio_follows_its_matrices(surface)) return false;
    uint64_t most_blocks = DIO_MIN(dio_largest_storage(device) / CORNER_BYTES_PER_BLOCK, MOST_BLOCKS);
    uint64_t room = (most_blocks - job->culling->block_count) * DIO_CULL_BLOCK_SIZE;
    bool corners_fit =
        dio_is_merged(batch) || (uint64_t)batch->instances.count << dio_vertex_bits(surface->mesh) <= INT32_MAX;
    return count_triangles(batch) >= DIO_CULL_BLOCK_SIZE && count_triangles(batch) <= room && corners_fit &&
           job->culling->groups.count < device->max_workgroups && fits_storage(job, batch);
}

// The batch must already have its new way to fetch.
static dio_triangle_group group_of(const triangle_job *job, const dio_draw_batch *batch) {
    const dio_surface_key *key = &batch->surface->key;
    float back = batch->is_mirrored != job->view->viewpoint.is_mirrored ? -1 : 1;
    return (dio_triangle_group){
        .batch = dio_uniform_of_batch(batch, job->view->viewpoint.eye),
        .first_block = job->culling->block_count,
        .cell_count = (uint32_t)count_triangles(batch),
        .first_index = batch->indices.first,
        .triangle_count = batch->indices.count / 3,
        .vertex_words = dio_layout_stride(key->layout) / 4,
        .influence_word = dio_layout_offset(key->layout, DIO_ATTRIBUTE_JOINTS0) / 4,
        .back = key->material.double_sided ? 0 : back,
        .is_solid = dio_has_no_holes(key) && !batch->is_mixed,
        .is_merged = dio_is_merged(batch),
    };
}

static dio_status take_batches(const triangle_job *job, dio_draw_list *list) {
    triangle_culling *culling = job->culling;
    culling->groups.count = culling->batches.count = culling->block_count = 0;
    for (size_t i = 0; i < list->queue_ends[DIO_QUEUE_OPAQUE]; i++) {
        dio_draw_batch *batch = &list->batches.items[i];
        if (!can_take(job, batch)) continue;
        batch->fetch = dio_is_merged(batch) ? DIO_FETCH_VISIBLE_MERGED : DIO_FETCH_VISIBLE_TRIANGLES;
        batch->group = (uint32_t)culling->groups.count;
        DIO_TRY(dio_array_push(&culling->batches, batch));
        DIO_TRY(dio_array_push(&culling->groups, group_of(job, batch)));
        culling->block_count += dio_divide_up((uint32_t)count_triangles(batch), DIO_CULL_BLOCK_SIZE);
    }
    return DIO_OK;
}

static dio_status fit_buffers(triangle_culling *culling, const dio_render_call *call) {
    size_t groups = culling->groups.count, blocks = culling->block_count;
    dio_visible_triangles *visible = &culling->visible;
    DIO_TRY(dio_fit_storage(call, &culling->group_buffer, groups * sizeof(dio_triangle_group), 0));
    DIO_TRY(dio_fit_storage(call, &culling->blocks, blocks * BLOCK_BYTES, 0));
    DIO_TRY(dio_fit_storage(call, &visible->arguments, groups * sizeof(dio_draw_arguments), DIO_BUFFER_INDIRECT));
    DIO_TRY(dio_fit_storage(call, &culling->corners, blocks * CORNER_BYTES_PER_BLOCK, DIO_BUFFER_INDEX));
    if (dio_geometry_index_buffer(visible->geometry).id == culling->corners.id) return DIO_OK;
    dio_geometry_destroy(visible->geometry);
    dio_geometry_options options = dio_geometry_defaults();
    options.index_buffer = culling->corners;
    return dio_geometry_create(call->gpu, &options, &visible->geometry);
}

static bool share_buffers(const dio_draw_batch *a, const dio_draw_batch *b) {
    return a->surface->mesh->pool == b->surface->mesh->pool && dio_is_merged(a) == dio_is_merged(b) &&
           dio_records_of(a->surface).id == dio_records_of(b->surface).id;
}

// One dispatch covers the groups from `first` to `end`.
static dio_status run_groups(const triangle_job *job, const char *entry, uint32_t first, uint32_t end) {
    const triangle_culling *culling = job->culling;
    const dio_pass_view *view = job->view;
    const dio_draw_batch *batch = culling->batches.items[first];
    const dio_retained_surface *surface = batch->surface;
    dio_buffer indices = indices_of(job, batch);
    dio_buffer items =
        dio_is_merged(batch) ? view->scene->merged.items : culling->group_buffer; // which is then not read
    run_uniform run = {
        .view_projection = view->viewpoint.view_projection,
        .size = {(float)view->width, (float)view->height},
        .first_block = culling->groups.items[first].first_block,
        .end_block = end < culling->groups.count ? culling->groups.items[end].first_block : culling->block_count,
        .end_group = end,
        .is_reversed = view->viewpoint.is_reversed,
        .tests_depth = job->tests_depth,
    };
    uint32_t blocks = run.end_block - run.first_block, rows = dio_divide_up(blocks, GRID_WIDTH);
    return dio_run_cull_step(
        job->context, shader, entry, dio_divide_up(blocks, rows), rows,
        DIO_VALUES(dio_bytes("run", &run, sizeof run), DIO_RESOURCE("groups", culling->group_buffer),
                   DIO_RESOURCE("blocks", culling->blocks), DIO_RESOURCE("corners", culling->corners),
                   DIO_RESOURCE("nearest", culling->nearest), DIO_RESOURCE("vertices", surface->mesh->pool->vertices),
                   DIO_RESOURCE("indices", indices), DIO_RESOURCE("mergedItems", items),
                   DIO_RESOURCE("records", dio_records_of(surface)), dio_bind_store_table(&view->store->table),
                   DIO_RESOURCE("renderTable", view->scene->table.buffer)));
}

static dio_status run_on_every_block(const triangle_job *job, const char *entry) {
    const dio_draw_batch *const *batches = job->culling->batches.items;
    size_t count = job->culling->batches.count;
    for (uint32_t first = 0, end = 1; first < count; end++) {
        if (end < count && share_buffers(batches[first], batches[end])) continue;
        DIO_TRY(run_groups(job, entry, first, end));
        first = end;
    }
    return DIO_OK;
}

static dio_status mark_nearest(const triangle_job *job) {
    const dio_render_call *call = &job->context->call;
    size_t bytes = (job->tests_depth ? (size_t)job->view->width * job->view->height : 1) * sizeof(uint32_t);
    DIO_TRY(dio_fit_storage(call, &job->culling->nearest, bytes, 0));
    if (!job->tests_depth) return DIO_OK;
    DIO_TRY(dio_frame_clear_buffer(call->frame, job->culling->nearest, 0, bytes));
    return run_on_every_block(job, "markNearest");
}

static void release_culling(void *state) {
    triangle_culling *culling = state;
    dio_free(culling->groups.items);
    dio_free(culling->batches.items);
    dio_geometry_destroy(culling->visible.geometry);
    dio_buffer buffers[] = {culling->visible.arguments, culling->group_buffer, culling->blocks, culling->corners,
                            culling->nearest};
    for (size_t i = 0; i < DIO_COUNT_OF(buffers); i++) dio_buffer_destroy(buffers[i]);
}

dio_status dio_cull_triangles(const dio_pass_context *context, const dio_pass_view *view, dio_draw_list *list) {
    static const dio_state_kind kind = {sizeof(triangle_culling), release_culling, true};
    const dio_render_call *call = &context->call;
    triangle_culling *culling = dio_state_of(&view->scene->states, &kind);
    if (!culling) return DIO_OUT_OF_MEMORY;
    bool depths_fit = sizeof(float) * (uint64_t)view->width * view->height <= dio_largest_storage(call->device);
    triangle_job job = {context, view, culling, view->plan->culls_occluded && depths_fit};
    DIO_TRY(take_batches(&job, list));
    if (!culling->groups.count) return DIO_OK;
    DIO_TRY(fit_buffers(culling, call));
    list->visible_triangles = culling->visible;
    DIO_TRY(dio_frame_write_buffer(call->frame, culling->group_buffer, 0, culling->groups.items,
                                   culling->groups.count * sizeof(dio_triangle_group)));
    DIO_TRY(mark_nearest(&job));
    DIO_TRY(run_on_every_block(&job, "classifyTriangles"));
    DIO_TRY(dio_run_cull_step(context, shader, "findTriangleStarts", (uint32_t)culling->groups.count, 1,
                              DIO_VALUES(DIO_RESOURCE("groups", culling->group_buffer),
                                         DIO_RESOURCE("blocks", culling->blocks),
                                         DIO_RESOURCE("arguments", culling->visible.arguments))));
    return run_on_every_block(&job, "listTriangles");
}
