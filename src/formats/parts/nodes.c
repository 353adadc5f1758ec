#include "formats/parts/nodes.h"

#include <diorama/transform.h>

#include <string.h>

dio_affine dio_affine_of_columns(const double *matrix) {
    dio_affine affine;
    for (size_t column = 0; column < 4; column++) memcpy(affine.c[column], matrix + column * 4, sizeof *affine.c);
    return affine;
}

void dio_place_node(model_node *node, dio_affine local) {
    dio_mat4 linear = dio_affine_to_matrix(&local, local.c[3]);
    dio_transform parts = DIO_TRANSFORM_IDENTITY;
    if (dio_decompose_matrix(&linear, &parts)) { // a flat matrix has no one rotation
        parts.scale = dio_saturate3((double[]){dio_norm3(local.c[0]), dio_norm3(local.c[1]), dio_norm3(local.c[2])});
    }
    node->local = local;
    node->pose = (dio_dtransform){dio_dvec3_of(local.c[3]), parts.quaternion, parts.scale, 0};
}

dio_status dio_add_placed_node(model_builder *builder, const char *name, const model_node *node) {
    if (dio_affine_fits_float(&node->local)) return dio_builder_add_node(builder, name, node);
    return dio_fail(DIO_MODEL_INVALID, "", "the transform of \"%.200s\" is not finite, or too large for float",
                    name ? name : "");
}

dio_status dio_add_mesh_node(model_builder *builder, const char *name, uint32_t mesh, uint32_t parent,
                             dio_dvec3 origin) {
    model_node node = dio_model_plain_node();
    node.mesh = mesh, node.parent = parent;
    node.pose.position = origin;
    node.local = affine_of_pose(&node.pose);
    return dio_add_placed_node(builder, name, &node);
}

// ---- Joints ----

void dio_add_influence(uint16_t *joints, float *weights, size_t count, uint32_t joint, double weight) {
    size_t lightest = 0;
    for (size_t i = 1; i < count; i++) lightest = weights[i] < weights[lightest] ? i : lightest;
    if (weight > weights[lightest] && weight < 1e30)
        joints[lightest] = (uint16_t)joint, weights[lightest] = (float)weight;
}

void dio_settle_influences(uint16_t *joints, float *weights, size_t count, uint32_t otherwise) {
    float sum = 0;
    for (size_t i = 0; i < count; i++) sum += weights[i];
    if (sum == 0) *joints = (uint16_t)otherwise, *weights = sum = 1;
    for (size_t i = 0; i < count; i++) weights[i] /= sum;
}

// ---- Keys ----

dio_status dio_begin_keys(model_builder *builder, model_target target, size_t capacity, key_list *out) {
    *out = (key_list){.target = target};
    DIO_TRY(dio_builder_keep(builder, capacity, sizeof *out->times, &out->times));
    return dio_builder_keep(builder, capacity, target.width * sizeof *out->values, &out->values);
}

void dio_add_key(key_list *keys, double time, const double *value) {
    bool is_sound = fabs(time) < FLT_MAX && (!keys->count || (float)time >= keys->times[keys->count - 1]);
    for (size_t i = 0; i < keys->target.width; i++) is_sound &= fabs(value[i]) < FLT_MAX;
    if (!is_sound) return;
    for (size_t i = 0; i < keys->target.width; i++) {
        keys->values[(size_t)keys->count * keys->target.width + i] = (float)value[i];
        keys->largest = fmax(keys->largest, fabs(value[i]));
    }
    keys->times[keys->count++] = (float)time;
}

dio_status dio_end_keys(model_builder *builder, const key_list *keys) {
    model_channel channel = {keys->times, keys->values, .key_count = keys->count, .interpolation = INTERPOLATE_LINEAR};
    return keys->count ? dio_builder_add_channel(builder, keys->target, 1, channel, keys->largest) : DIO_OK;
}

// ---- Cameras ----

bool dio_is_sound_lens(const model_lens *lens) {
    if (!(lens->far_plane > lens->near_plane)) return false;
    if (lens->is_orthographic) return lens->half_height > 0 && lens->half_width > 0;
    return lens->near_plane > 0 && lens->fov_y > 0 && lens->fov_y < DIO_PI;
}
