#include "formats/gltf/influences.h"

typedef struct influence {
    float joint, weight;
} influence;

// Those that have weight, heaviest first.
static size_t sort_influences(const gltf_influence_sets *sets, size_t vertex, influence *out) {
    size_t count = 0;
    for (size_t i = 0; i < sets->count * 4; i++) {
        influence next = {sets->joints[i / 4][vertex * 4 + i % 4], sets->weights[i / 4][vertex * 4 + i % 4]};
        if (!(next.weight > 0 && next.weight < INFINITY)) continue;
        size_t place = count++;
        for (; place > 0 && out[place - 1].weight < next.weight; place--) out[place] = out[place - 1];
        out[place] = next;
    }
    if (count == 0) out[count++] = (influence){sets->joints[0][vertex * 4], 1};
    return count;
}

bool dio_gltf_merge_influences(const gltf_influence_sets *sets, size_t vertex_count, size_t kept, uint16_t *out_joints,
                               float *out_weights) {
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        influence sorted[INFLUENCE_SETS * 4];
        size_t count = sort_influences(sets, vertex, sorted);
        count = DIO_MIN(count, kept);
        double sum = 0;
        for (size_t i = 0; i < count; i++) sum += sorted[i].weight;
        for (size_t i = 0; i < count; i++) {
            float joint = sorted[i].joint;
            if (joint < 0 || joint > UINT16_MAX || joint != floorf(joint)) return false;
            out_joints[vertex * kept + i] = (uint16_t)joint;
            out_weights[vertex * kept + i] = (float)(sorted[i].weight / sum);
        }
    }
    return true;
}
