#include "render/passes/culling/counts.h"

#include "base/error.h"

static void add_draw(dio_drawn *drawn, bool is_triangles, uint32_t index_count, uint32_t instances) {
    drawn->instances += instances;
    if (is_triangles) drawn->triangles += (uint64_t)instances * (index_count / 3);
}

static dio_status take_result(dio_cull_counts *counts) {
    size_t count = counts->is_triangles.count * DIO_LEVELS;
    DIO_TRY(dio_array_reserve(&counts->arguments, count));
    const dio_draw_arguments *draws = counts->arguments.items;
    DIO_TRY(dio_readback_get_bytes(counts->readback, counts->arguments.items, count * sizeof *draws));
    counts->drawn = (dio_drawn){0};
    for (size_t i = 0; i < count; i++) {
        add_draw(&counts->drawn, counts->is_triangles.items[i / DIO_LEVELS], draws[i].index_count,
                 draws[i].instance_count);
    }
    counts->is_known = true;
    dio_readback_destroy(counts->readback);
    counts->readback = (dio_readback){0};
    return DIO_OK;
}

static dio_status read_last_list(dio_cull_counts *counts, dio_buffer arguments, const dio_render_call *call) {
    if (counts->readback.id) {
        bool is_ready = false;
        DIO_TRY(dio_readback_poll(counts->readback, &is_ready));
        return is_ready ? take_result(counts) : DIO_OK;
    }
    if (!dio_work_holds(&counts->last_list, call) || !counts->last_list.has_run) return DIO_OK;
    size_t size = counts->is_triangles.count * DIO_LEVELS * sizeof(dio_draw_arguments);
    return dio_readback_from_buffer(arguments, 0, size, &counts->readback);
}

dio_status dio_counts_advance(dio_cull_counts *counts, dio_buffer arguments, const dio_culled_surfaces *culled,
                              const dio_render_call *call) {
    DIO_TRY(read_last_list(counts, arguments, call));
    counts->last_list = (dio_frame_work){0};
    if (counts->readback.id) return DIO_OK;
    DIO_TRY(dio_array_reserve(&counts->is_triangles, culled->groups.count));
    counts->is_triangles.count = culled->groups.count;
    for (size_t i = 0; i < culled->groups.count; i++) {
        counts->is_triangles.items[i] = dio_is_triangles(culled->groups.items[i]);
    }
    counts->last_list = dio_work_encoded(call);
    return DIO_OK;
}

void dio_count_culled(const dio_draw_list *list, const dio_drawn *by_compute, dio_render_stats *stats) {
    dio_drawn drawn = by_compute ? *by_compute : (dio_drawn){0};
    for (size_t i = 0; i < list->batches.count; i++) {
        const dio_draw_batch *batch = &list->batches.items[i];
        if (dio_is_twin(batch) || (batch->fetch == DIO_FETCH_VISIBLE_INSTANCES && by_compute)) continue;
        uint64_t copies = dio_is_merged(batch) ? 1 : batch->instances.count; // of its indices
        if (!batch->is_further_run) drawn.instances += batch->instances.count;
        if (dio_is_triangles(batch->surface)) drawn.triangles += copies * (batch->indices.count / 3);
    }
    stats->culled_instance_count += stats->instance_count - DIO_MIN(drawn.instances, stats->instance_count);
    stats->culled_triangle_count += stats->triangle_count - DIO_MIN(drawn.triangles, stats->triangle_count);
}

void dio_counts_free(dio_cull_counts *counts) {
    dio_readback_destroy(counts->readback);
    dio_free(counts->is_triangles.items);
    dio_free(counts->arguments.items);
    *counts = (dio_cull_counts){0};
}
