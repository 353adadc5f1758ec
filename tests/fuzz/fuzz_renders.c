// Public calls on the renderer and on what it reads. A render links shaders, so this is slower than fuzz_calls.c.
#include "fuzz/calls/sequence.h"

bool try_input(const uint8_t *bytes, size_t size) {
    run_sequence(bytes, size, (const call_list *[]){&scene_calls, &resource_calls, &render_calls}, 3);
    return true;
}
