#include "figure.h"

#include <diorama/model_builder.h>

#include <math.h>

enum { KEYS = 13, MOST_VERTICES = 512 };
enum { TUNIC, SKIN, CLOTH, GLOW, MATERIALS };

// Each joint has its place on the standing body, and in each clip swings about X: {middle, amplitude, phase}.
static const struct {
    uint32_t parent;
    dio_vec3 at, swings[CLIPS];
} joints[JOINTS] = {
    {DIO_NO_INDEX, {0, 0.85f, 0}, {{0, 0, 0}}},
    {HIPS, {0, 1.05f, 0}, {{0, 0.03f, 0}, {0.08f, 0, 0}}},
    {CHEST, {0.26f, 1.36f, 0}, {{0, 0.04f, 1}, {0, 0.5f, 3.14f}, {-2.7f, 0.3f, 0}}},
    {CHEST, {-0.26f, 1.36f, 0}, {{-0.9f, 0.02f, 0}, {-0.9f, 0.1f, 0}}},
    {HIPS, {0.1f, 0.85f, 0}, {{0, 0, 0}, {-0.1f, 0.5f, 0}}},
    {HIPS, {-0.1f, 0.85f, 0}, {{0, 0, 0}, {-0.1f, 0.5f, 3.14f}}},
    {LEFT_THIGH, {0.1f, 0.45f, 0}, {{0, 0, 0}, {0.45f, 0.45f, -1.6f}}},
    {RIGHT_THIGH, {-0.1f, 0.45f, 0}, {{0, 0, 0}, {0.45f, 0.45f, 1.6f}}},
};

// A capsule, which follows `upper` above its centre and `lower` below it.
typedef struct limb {
    dio_vec3 centre;
    float radius, length;
    uint16_t upper, lower, material;
} limb;

static const limb body_limbs[] = {
    {{0, 1.1f, 0}, 0.21f, 0.36f, CHEST, HIPS, TUNIC},
    {{0, 1.61f, 0}, 0.14f, 0.03f, CHEST, CHEST, SKIN},
    {{0, 1.67f, -0.03f}, 0.14f, 0, CHEST, CHEST, CLOTH},
    {{0.26f, 1.12f, 0}, 0.06f, 0.46f, LEFT_ARM, LEFT_ARM, TUNIC},
    {{-0.26f, 1.12f, 0}, 0.06f, 0.46f, RIGHT_ARM, RIGHT_ARM, TUNIC},
    {{0.1f, 0.45f, 0}, 0.08f, 0.74f, LEFT_THIGH, LEFT_SHIN, CLOTH},
    {{-0.1f, 0.45f, 0}, 0.08f, 0.74f, RIGHT_THIGH, RIGHT_SHIN, CLOTH},
};
static const limb lantern_limbs[] = {{{0, -0.04f, 0}, 0.02f, 0.1f, 0, 0, CLOTH},
                                     {{0, -0.2f, 0}, 0.07f, 0.08f, 0, 0, GLOW}};

static dio_status make_limb(const limb *part, bool is_skinned, dio_mesh *out) {
    dio_vec3 positions[MOST_VERTICES];
    uint16_t bones[MOST_VERTICES][4] = {{0}};
    float weights[MOST_VERTICES][4] = {{0}};
    dio_capsule_options shape = dio_capsule_defaults();
    shape.radius = part->radius, shape.height = part->length, shape.radial_segments = 12, shape.height_segments = 4;
    dio_mesh_data data = dio_mesh_data_defaults();
    TRY(dio_mesh_capsule(&shape, out));
    TRY(dio_mesh_get_data(*out, &data));
    for (uint32_t i = 0; i < data.vertex_count; i++) {
        dio_vec3 at = data.positions[i];
        positions[i] = (dio_vec3){at.x + part->centre.x, at.y + part->centre.y, at.z + part->centre.z};
        bones[i][0] = part->upper, bones[i][1] = part->lower;
        weights[i][0] = fminf(fmaxf(0.5f + 4 * at.y, 0), 1), weights[i][1] = 1 - weights[i][0];
    }
    data.positions = positions;
    if (is_skinned) data.influences = 4, data.joints = bones[0], data.weights = weights[0];
    return dio_mesh_update(*out, &data);
}

static dio_status add_clip(dio_model_builder builder, int clip) {
    float times[KEYS];
    dio_quat keys[JOINTS][KEYS];
    dio_model_channel channels[JOINTS];
    for (uint32_t joint = 0; joint < JOINTS; joint++) {
        dio_vec3 swing = joints[joint].swings[clip];
        for (int key = 0; key < KEYS; key++) {
            times[key] = (float)key / (KEYS - 1);
            keys[joint][key] =
                dio_quat_from_euler((dio_vec3){swing.x + swing.y * sinf(6.2832f * times[key] + swing.z), 0, 0});
        }
        channels[joint] =
            (dio_model_channel){joint, DIO_NODE_ROTATION, DIO_INTERPOLATE_LINEAR, KEYS, times, &keys[joint]->x};
    }
    return dio_model_builder_add_animation(builder, NULL, channels, JOINTS, NULL);
}

static dio_status add_skeleton(dio_model_builder builder, uint32_t *out_skin) {
    uint32_t nodes[JOINTS];
    dio_mat4 inverse_binds[JOINTS];
    for (int i = 0; i < JOINTS; i++) {
        dio_vec3 at = joints[i].at, from = i == HIPS ? (dio_vec3){0} : joints[joints[i].parent].at;
        dio_model_node node = dio_model_node_defaults();
        node.parent = joints[i].parent, node.pose.position = (dio_dvec3){at.x - from.x, at.y - from.y, at.z - from.z};
        inverse_binds[i] = (dio_mat4){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -at.x, -at.y, -at.z, 1}};
        TRY(dio_model_builder_add_node(builder, NULL, &node, &nodes[i]));
    }
    for (int clip = 0; clip < CLIPS; clip++) TRY(add_clip(builder, clip));
    return dio_model_builder_add_skin(builder, NULL, nodes, inverse_binds, JOINTS, out_skin);
}

static dio_status make_model(const limb *limbs, size_t count, bool is_skinned, dio_model *out) {
    const dio_material materials[] = {example_material(0xffffff, 0.9f, 0), example_material(0xd9a178, 0.6f, 0),
                                      example_material(0x3d2f27, 0.9f, 0), example_material(0xffc46b, 0.4f, 4)};
    dio_model_builder builder;
    dio_model_primitive primitives[JOINTS] = {0};
    dio_model_node node = dio_model_node_defaults();
    TRY(dio_model_builder_create(NULL, &builder));
    for (int i = 0; i < MATERIALS; i++) TRY(dio_model_builder_add_material(builder, NULL, &materials[i], NULL));
    for (size_t i = 0; i < count; i++) {
        primitives[i].material = limbs[i].material;
        TRY(make_limb(&limbs[i], is_skinned, &primitives[i].mesh));
    }
    TRY(dio_model_builder_add_mesh(builder, NULL, primitives, count, &node.mesh));
    for (size_t i = 0; i < count; i++) dio_mesh_destroy(primitives[i].mesh);
    if (is_skinned) TRY(add_skeleton(builder, &node.skin));
    TRY(dio_model_builder_add_node(builder, NULL, &node, NULL));
    return dio_model_builder_finish(builder, out);
}

dio_status example_figure(dio_model *out) {
    return make_model(body_limbs, sizeof body_limbs / sizeof *body_limbs, true, out);
}

dio_status example_lantern(dio_model *out) {
    return make_model(lantern_limbs, sizeof lantern_limbs / sizeof *lantern_limbs, false, out);
}
