// Public calls on scenes, glTF stages and the GPU layer.
#include "fuzz/calls/sequence.h"

bool try_input(const uint8_t *bytes, size_t size) {
    run_sequence(bytes, size, (const call_list *[]){&scene_calls, &resource_calls, &draw_calls, &stage_calls}, 4);
    return true;
}
