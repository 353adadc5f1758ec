// Where the instances of a posed node are, and the joint matrices of a skinned one.
#include "model/stage/stage.h"

#include <string.h>

static bool is_mirrored(const stage_state *stage, size_t placement, uint32_t node) {
    dio_affine in_model = dio_affine_of_matrix(&stage->rows.worlds[row_of(stage, placement, node)]);
    return dio_affine_determinant(&in_model) < 0;
}

// Joints alone move a skinned mesh, so its own matrix has two small jobs. It moves the origin to the first joint's
// anchor, which keeps the joint matrices small. And it mirrors if the node does, since the node decides which side is
// the front (glTF 2.0, section 3.7.2.1); the joint matrices undo that mirror.
static dio_affine skin_space(const stage_state *stage, size_t placement, uint32_t node) {
    const model_skin *skin = &stage->model->skins.items[stage->model->nodes.items[node].skin];
    dio_affine space = dio_affine_identity;
    if (is_mirrored(stage, placement, node)) space.c[0][0] = -1;
    memcpy(space.c[3], anchor_position(stage, placement, skin->joints.items[0]), sizeof space.c[3]);
    return space;
}

node_frame dio_stage_node_frame(const stage_state *stage, size_t placement, uint32_t node, bool is_skinned) {
    node_frame frame = {.node = &stage->model->nodes.items[node]};
    if (!is_skinned) {
        frame.outer = dio_stage_node_world(stage, placement, node);
        return frame;
    }
    const dio_affine *placed = &stage->rows.placements[placement].world;
    dio_affine space = skin_space(stage, placement, node), skinned = dio_affine_multiply(placed, &space), inverse;
    frame.outer = skinned;
    if (!frame.node->is_instanced) return frame;
    // An instance's transform is in the node's space. So the skinned mesh is taken there, and comes back with the
    // node's world. A node with a scale of zero has no such space, and the placement's stands in.
    dio_affine world = dio_stage_node_world(stage, placement, node);
    bool has_space = dio_affine_invert(&world, &inverse);
    frame.outer = has_space ? world : *placed;
    frame.inner = has_space ? dio_affine_multiply(&inverse, &skinned) : space;
    frame.has_inner = true;
    return frame;
}

bool dio_stage_instance_world(const node_frame *frame, uint32_t instance, dio_affine *out) {
    *out = frame->outer;
    if (!frame->node->is_instanced) return true;
    dio_affine own = dio_model_instance_transform(frame->node, instance);
    if (!dio_affine_fits_float(&own)) return false;
    if (frame->has_inner) own = dio_affine_multiply(&own, &frame->inner);
    *out = dio_affine_multiply(&frame->outer, &own);
    return true;
}

typedef float column DIO_VECTOR(16);

// The inverse bind matrix is taken to be affine, whatever its last row holds.
bool dio_stage_write_palette(const stage_state *stage, size_t placement, uint32_t node, size_t count, dio_mat4 *out) {
    static const dio_mat4 identity = DIO_MAT4_IDENTITY;
    const model_skin *skin = &stage->model->skins.items[stage->model->nodes.items[node].skin];
    const dio_mat4 *worlds = &stage->rows.worlds[row_of(stage, placement, 0)];
    const double *base = anchor_position(stage, placement, skin->joints.items[0]);
    column mirror = {is_mirrored(stage, placement, node) ? -1.0f : 1.0f, 1, 1, 1}, not_finite = {0};
    for (size_t i = 0; i < count; i++) {
        uint32_t joint = skin->joints.items[i];
        column world[4];
        memcpy(world, &worlds[joint], sizeof world);
        const double *anchor = anchor_position(stage, placement, joint);
        if (anchor != base)
            world[3] +=
                (column){(float)(anchor[0] - base[0]), (float)(anchor[1] - base[1]), (float)(anchor[2] - base[2]), 0};
        const float *bind = skin->inverse_binds ? skin->inverse_binds[i].m : identity.m;
        for (size_t k = 0; k < 16; k += 4) {
            column sum = world[0] * bind[k] + world[1] * bind[k + 1] + world[2] * bind[k + 2];
            sum = (k == 12 ? sum + world[3] : sum) * mirror;
            memcpy(out[i].m + k, &sum, sizeof sum);
            not_finite += sum * 0; // 0, or NaN
        }
    }
    return not_finite[0] + not_finite[1] + not_finite[2] == 0;
}
