// The joints and weights of a skinned vertex, from however the file has them to what a mesh takes.
#pragma once

#include "formats/gltf/recipe.h"

// Each array has four numbers a vertex.
typedef struct gltf_influence_sets {
    float *joints[INFLUENCE_SETS], *weights[INFLUENCE_SETS];
    size_t count;
} gltf_influence_sets;

// Writes each vertex's `kept` heaviest influences, scaled to sum to 1, into zeroed arrays. A vertex with no weight
// follows its first joint. Returns false if a joint that has weight is no 16-bit index.
bool dio_gltf_merge_influences(const gltf_influence_sets *sets, size_t vertex_count, size_t kept, uint16_t *out_joints,
                               float *out_weights);
