// What readers share in placing nodes, weighing joints and keeping animation keys.
#pragma once

#include "model/builder/builder.h"

// From 16 numbers, column after column, as glTF and USD have them.
dio_affine dio_affine_of_columns(const double *matrix);

// Sets the node's matrix, and its pose from that.
void dio_place_node(model_node *node, dio_affine local);

// Adds the node, or fails with DIO_MODEL_INVALID if its transform is not finite as floats.
dio_status dio_add_placed_node(model_builder *builder, const char *name, const model_node *node);

// Adds a node that only shows a mesh, whose vertices are relative to `origin`.
dio_status dio_add_mesh_node(model_builder *builder, const char *name, uint32_t mesh, uint32_t parent,
                             dio_dvec3 origin);

// Puts a joint among a point's `count` heaviest so far, which start zeroed.
void dio_add_influence(uint16_t *joints, float *weights, size_t count, uint32_t joint, double weight);
// Makes the weights sum to 1. A point without any follows the joint `otherwise`.
void dio_settle_influences(uint16_t *joints, float *weights, size_t count, uint32_t otherwise);

// The keys of one linear channel, in memory that the model keeps.
typedef struct key_list {
    model_target target;
    float *times, *values;
    uint32_t count;
    double largest;
} key_list;

dio_status dio_begin_keys(model_builder *builder, model_target target, size_t capacity, key_list *out);
// Leaves out a key that is not finite, or that is earlier than the one before.
void dio_add_key(key_list *keys, double time, const double *value);
// Adds the channel to the builder's next animation, unless it has no keys.
dio_status dio_end_keys(model_builder *builder, const key_list *keys);

// Whether a camera could see anything through it.
bool dio_is_sound_lens(const model_lens *lens);
