// A sequence of public calls, with stale and foreign handles, extreme numbers and injected failures. Whatever they are
// given, the calls must explain each failure, and leave nothing behind.
#pragma once

#include "fuzz/calls/objects.h"

typedef struct call_list {
    void (*const *calls)(void);
    size_t count;
    size_t maker_count; // the first ones, which also run before the input is read, so that there is something to use
} call_list;

extern const call_list scene_calls, stage_calls, resource_calls, draw_calls, render_calls;

void run_sequence(const uint8_t *bytes, size_t size, const call_list *const *lists, size_t list_count);

// `count`, unless a real device would take minutes over it.
uint32_t bearable(uint32_t count);
