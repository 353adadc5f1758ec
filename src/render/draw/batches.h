// Encoding a run of a draw list into the open pass.
#pragma once

#include "render/draw/surface_pass.h"

// Says whether a batch is to be drawn.
typedef bool (*dio_batch_filter)(const dio_draw_batch *batch);

// `filter` may be NULL, for all of the range.
dio_status dio_draw_batches(const dio_pass_context *context, const dio_surface_pass *pass, const dio_draw_list *list,
                            dio_range range, dio_batch_filter filter);

// The camera's batches of the queues from `first` to `last`.
static inline dio_status dio_draw_queues(const dio_pass_context *context, const dio_pass_view *view,
                                         const dio_surface_pass *pass, dio_queue first, dio_queue last) {
    const dio_draw_list *list = &view->workspace->list;
    return dio_draw_batches(context, pass, list, dio_queue_range(list, first, last), NULL);
}

static inline bool dio_has_batch(const dio_draw_list *list, dio_range range, dio_batch_filter filter) {
    for (size_t i = range.first; i < (size_t)range.first + range.count; i++) {
        if (filter(&list->batches.items[i])) return true;
    }
    return false;
}

static inline bool dio_has_queues(const dio_pass_view *view, dio_queue first, dio_queue last) {
    return dio_queue_range(&view->workspace->list, first, last).count > 0;
}
