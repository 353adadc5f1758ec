#include "render/view/history.h"

#include "base/error.h"

#include <string.h>

typedef struct kept_pair {
    dio_target_desc desc;
    dio_target targets[2];                   // by the timeline's slot
    dio_texture storage[2][DIO_POOL_COLORS]; // a target's own textures cannot be written by compute
    uint64_t written[2];                     // the serials of the renders that wrote them
} kept_pair;

const dio_view_moment *dio_history_advance(dio_view_history *history, const dio_render_call *call,
                                           const dio_view_moment *now, bool is_cut) {
    dio_timeline *timeline = &history->timeline;
    dio_timeline_advance(timeline, call);
    // The cut must hold even if this render's frame is cancelled.
    if (is_cut) dio_timeline_forget(timeline);
    uint32_t current = timeline->current;
    history->moments[current] = *now;
    history->age = history->ages[current] = timeline->previous ? history->ages[current ^ 1] + 1 : 0;
    return timeline->previous ? &history->moments[current ^ 1] : NULL;
}

static void release_pair(void *state) {
    kept_pair *pair = state;
    dio_target_destroy(pair->targets[0]);
    dio_target_destroy(pair->targets[1]);
    for (size_t i = 0; i < DIO_POOL_COLORS; i++) {
        dio_texture_destroy(pair->storage[0][i]);
        dio_texture_destroy(pair->storage[1][i]);
    }
    *pair = (kept_pair){0};
}

static dio_status create_slot(kept_pair *pair, size_t slot, dio_gpu gpu) {
    const dio_target_desc *desc = &pair->desc;
    if (!desc->is_storage) return dio_create_target(gpu, desc, &pair->targets[slot]);
    dio_attachment colors[DIO_POOL_COLORS];
    size_t count = 0;
    for (; count < DIO_POOL_COLORS && desc->formats[count]; count++) {
        dio_texture *texture = &pair->storage[slot][count];
        dio_texture_options options = dio_texture_defaults();
        options.label = "renderer history";
        options.format = desc->formats[count];
        options.storage = true;
        if (!texture->id) DIO_TRY(dio_texture_create(gpu, desc->width, desc->height, &options, texture));
        colors[count] = (dio_attachment){*texture, 0, 0};
    }
    return dio_target_from_textures(colors, count, NULL, &pair->targets[slot]);
}

dio_status dio_history_targets(dio_view_history *history, const dio_render_call *call, const void *key,
                               const dio_target_desc *desc, dio_history_pair *out) {
    static const dio_state_kind kind = {sizeof(kept_pair), release_pair, true};
    kept_pair *pair = dio_keyed_state_of(&history->states, &kind, key);
    if (!pair) return DIO_OUT_OF_MEMORY;
    if (memcmp(&pair->desc, desc, sizeof *desc) != 0) release_pair(pair);
    pair->desc = *desc;
    for (size_t i = 0; i < 2; i++) {
        if (!pair->targets[i].id) DIO_TRY(create_slot(pair, i, call->gpu));
    }
    uint32_t current = history->timeline.current;
    uint64_t previous = history->timeline.previous;
    pair->written[current] = call->serial;
    *out = (dio_history_pair){pair->targets[current ^ 1], pair->targets[current],
                              previous && pair->written[current ^ 1] == previous};
    return DIO_OK;
}
