#include "raycast/pose.h"

#include "base/boxes.h"
#include "base/error.h"

#include <diorama/bounds.h>

#include <string.h>

// How far the morph targets can move any vertex.
static dio_bounds reach_of_morphs(const ray_pose *pose) {
    dio_bounds reach = {0};
    for (size_t i = 0; i < pose->weights.count; i++) {
        dio_bounds moves = pose->shape->morph_boxes[i];
        dio_vec3 a = dio_scale3(moves.min, pose->weights.items[i]), b = dio_scale3(moves.max, pose->weights.items[i]);
        reach = (dio_bounds){dio_add3(reach.min, dio_min3(a, b)), dio_add3(reach.max, dio_max3(a, b))};
    }
    return reach;
}

static dio_bounds widened(dio_bounds box, dio_bounds reach) {
    return (dio_bounds){dio_add3(box.min, reach.min), dio_add3(box.max, reach.max)};
}

// A skinned vertex is a mean of where each of its joints would put it, so it lies in the box round all those places.
// The margin covers rounding, and weights whose sum is not quite 1.
static dio_bounds enclose(const ray_pose *pose) {
    const ray_shape *shape = pose->shape;
    dio_bounds reach = reach_of_morphs(pose), box = pose->joints.count ? DIO_NO_BOX : widened(shape->bounds, reach);
    for (size_t i = 0; pose->joints.count && i < shape->joint_count; i++) {
        const dio_mat4 *joint = &pose->joints.items[DIO_MIN(i, pose->joints.count - 1)];
        box = dio_join_boxes(box, dio_bounds_transform(widened(shape->joint_boxes[i], reach), joint));
    }
    dio_vec3 margin = dio_scale3(dio_max3(box.max, dio_scale3(box.min, -1)), 2e-4F);
    return widened(box, (dio_bounds){dio_scale3(margin, -1), margin});
}

static dio_status take_shape(ray_pose *pose, const ray_shape *shape) {
    dio_ray_pose_free(pose);
    pose->triangles.nodes = dio_allocate_raw(shape->node_count, sizeof(ray_node));
    if (pose->triangles.nodes) pose->triangles.leaves = dio_allocate_raw(shape->leaf_count, sizeof(ray_leaf));
    if (pose->triangles.leaves) pose->positions = dio_allocate_raw(shape->source_data.vertex_count, sizeof(dio_vec3));
    if (!pose->positions) return DIO_OUT_OF_MEMORY;
    pose->shape = shape;
    pose->shape_serial = shape->serial;
    return DIO_OK;
}

static bool is_same_pose(const ray_pose *pose, const dio_deformation *given) {
    size_t joints = given->joint_count, weights = given->morph_weight_count;
    return pose->joints.count == joints && pose->weights.count == weights &&
           (!joints || memcmp(pose->joints.items, given->joints, joints * sizeof(dio_mat4)) == 0) &&
           (!weights || memcmp(pose->weights.items, given->morph_weights, weights * sizeof(float)) == 0);
}

dio_status dio_ray_pose_set(ray_pose *pose, const ray_shape *shape, const dio_deformation *given) {
    if (pose->shape_serial != shape->serial) DIO_TRY(take_shape(pose, shape));
    if (is_same_pose(pose, given)) return DIO_OK;
    DIO_TRY(dio_array_reserve(&pose->joints, given->joint_count));
    DIO_TRY(dio_array_reserve(&pose->weights, given->morph_weight_count));
    pose->joints.count = given->joint_count;
    pose->weights.count = given->morph_weight_count;
    for (size_t i = 0; i < pose->joints.count; i++) pose->joints.items[i] = given->joints[i];
    for (size_t i = 0; i < pose->weights.count; i++) pose->weights.items[i] = given->morph_weights[i];
    pose->is_fitted = false;
    pose->bounds = enclose(pose);
    if (shape->has_convex_weights || !given->joint_count) return DIO_OK;
    dio_ray_pose_fit(pose);
    pose->bounds = dio_ray_node_box(pose->triangles.nodes);
    return DIO_OK;
}

void dio_ray_pose_fit(ray_pose *pose) {
    if (pose->is_fitted) return;
    const ray_shape *shape = pose->shape;
    const dio_mesh_data *mesh = &shape->source_data;
    dio_deformation deformation = {pose->joints.items, pose->joints.count, pose->weights.items, pose->weights.count};
    (void)dio_mesh_deform(mesh, &deformation, 0, mesh->vertex_count, pose->positions, NULL, NULL); // cannot fail
    memcpy(pose->triangles.nodes, shape->at_rest.nodes, shape->node_count * sizeof(ray_node));
    memcpy(pose->triangles.leaves, shape->at_rest.leaves, shape->leaf_count * sizeof(ray_leaf));
    dio_ray_shape_fit(shape, mesh, pose->positions, &pose->triangles);
    pose->is_fitted = true;
}

void dio_ray_pose_free(ray_pose *pose) {
    dio_free(pose->joints.items);
    dio_free(pose->weights.items);
    dio_free(pose->triangles.nodes);
    dio_free(pose->triangles.leaves);
    dio_free(pose->positions);
    *pose = (ray_pose){0};
}
