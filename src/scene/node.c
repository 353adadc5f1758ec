// A node's life, its fields and its matrices.
#include "scene/node.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/precise.h"
#include "scene/checks.h"

const dio_kind dio_node_kind = {"node"};

DIO_DEFINE_DEFAULTS(dio_node_options, dio_node, child_count, .transform = DIO_TRANSFORM_IDENTITY, .visible = true);

static dio_transform_values all_of(const dio_transform *transform) {
    return (dio_transform_values){
        .position = &transform->position, .quaternion = &transform->quaternion, .scale = &transform->scale};
}

static dio_status fill_node(dio_node_object *object, const dio_node_options *options) {
    dio_transform_values values = all_of(&options->transform);
    DIO_TRY(dio_node_set(object->handle, &values));
    DIO_TRY(dio_node_set_label(object->handle, options->label));
    object->visible = options->visible;
    return dio_node_add(object->handle, options->children, options->child_count);
}

dio_status dio_node_create(const dio_node_options *options, dio_node *out) {
    DIO_REQUIRE(out);
    dio_node_options chosen = dio_node_defaults();
    DIO_TRY(dio_read_options(&chosen, options, "options"));
    dio_node_object *object = dio_allocate(1, sizeof *object);
    if (!object) return DIO_OUT_OF_MEMORY;
    dio_status status = dio_handle_create(&dio_node_kind, object, &object->handle.id);
    if (status) {
        dio_free(object);
        return status;
    }
    status = fill_node(object, &chosen);
    if (status)
        dio_node_destroy(object->handle);
    else
        *out = object->handle;
    return status;
}

void dio_node_destroy(dio_node node) {
    dio_node_object *object = dio_handle_destroy(&dio_node_kind, node.id);
    if (!object) return;
    dio_node_unlink(object);
    while (object->first_child) dio_node_unlink(object->first_child);
    dio_free(object->label);
    dio_free(object);
}

// ---- The local transform ----

dio_status dio_node_set(dio_node node, const dio_transform_values *values) {
    dio_node_object *object = dio_node_get(node, "node");
    if (!object) return DIO_HANDLE;
    DIO_TRY(dio_transform_set(&object->transform, values));
    object->local_is_stale = true;
    dio_node_invalidate(object);
    return DIO_OK;
}

dio_status dio_node_set_position(dio_node node, dio_vec3 position) {
    return dio_node_set(node, &(dio_transform_values){.position = &position});
}

dio_status dio_node_set_rotation(dio_node node, dio_vec3 rotation) {
    return dio_node_set(node, &(dio_transform_values){.rotation = &rotation});
}

dio_status dio_node_set_quaternion(dio_node node, dio_quat quaternion) {
    return dio_node_set(node, &(dio_transform_values){.quaternion = &quaternion});
}

dio_status dio_node_set_scale(dio_node node, dio_vec3 scale) {
    return dio_node_set(node, &(dio_transform_values){.scale = &scale});
}

dio_status dio_node_get_transform(dio_node node, dio_transform *out) {
    const dio_node_object *object = dio_node_get(node, "node");
    if (!object) return DIO_HANDLE;
    DIO_REQUIRE(out);
    *out = object->transform;
    return DIO_OK;
}

// ---- Matrices ----

static const dio_mat4 *local_of(dio_node_object *node) {
    if (node->local_is_stale) node->local = dio_compose_precisely(&node->transform);
    node->local_is_stale = false;
    return &node->local;
}

static dio_status recompute_world(dio_node_object *node) {
    dio_dmat4 world = dio_widen_matrix(local_of(node));
    if (node->parent) {
        dio_dmat4 parent = dio_widen_matrix(&node->parent->world);
        world = dio_dmultiply(&parent, &world);
    }
    DIO_TRY(dio_store_matrix(DIO_SCENE_VALUE, node->label ? node->label : "node", &world, &node->world));
    node->world_is_stale = false;
    return DIO_OK;
}

// Climbs to the highest stale ancestor and works down from it, with no stack.
static dio_status refresh_world(dio_node_object *node) {
    if (!node->world_is_stale) return DIO_OK;
    node->stale_child = NULL;
    for (; node->parent && node->parent->world_is_stale; node = node->parent) node->parent->stale_child = node;
    for (; node; node = node->stale_child) DIO_TRY(recompute_world(node));
    return DIO_OK;
}

dio_status dio_node_get_local_matrix(dio_node node, dio_mat4 *out) {
    dio_node_object *object = dio_node_get(node, "node");
    if (!object) return DIO_HANDLE;
    DIO_REQUIRE(out);
    *out = *local_of(object);
    return DIO_OK;
}

dio_status dio_node_get_world_matrix(dio_node node, dio_mat4 *out) {
    dio_node_object *object = dio_node_get(node, "node");
    if (!object) return DIO_HANDLE;
    DIO_REQUIRE(out);
    DIO_TRY(refresh_world(object));
    *out = object->world;
    return DIO_OK;
}

dio_status dio_node_get_world_position(dio_node node, dio_vec3 *out) {
    DIO_REQUIRE(out);
    dio_mat4 world;
    DIO_TRY(dio_node_get_world_matrix(node, &world));
    *out = (dio_vec3){world.m[12], world.m[13], world.m[14]};
    return DIO_OK;
}

dio_status dio_node_look_at(dio_node node, dio_vec3 target, const dio_vec3 *up) {
    dio_node_object *object = dio_node_get(node, "node");
    if (!object) return DIO_HANDLE;
    dio_vec3 world_up = up ? *up : (dio_vec3){0, 1, 0}, eye;
    DIO_TRY(dio_check_finite(DIO_SCENE_VALUE, "target", &target, 3));
    DIO_TRY(dio_check_finite(DIO_SCENE_VALUE, "up", &world_up, 3));
    DIO_TRY(dio_node_get_world_position(node, &eye));
    dio_dmat4 to_parent = DIO_MAT4_IDENTITY;
    if (object->parent) DIO_TRY(dio_dinvert_affine("node.parent", &object->parent->world, &to_parent));

    dio_dvec3 back = dio_dsub(dio_widen3(object->transform.position), dio_dapply(&to_parent, dio_widen3(target), 1));
    bool is_at_target = eye.x == target.x && eye.y == target.y && eye.z == target.z;
    if (is_at_target || dio_dis_zero(back)) return dio_node_set_quaternion(node, (dio_quat){0, 0, 0, 1});
    dio_dvec3 local_up = dio_dapply(&to_parent, dio_widen3(world_up), 0);
    dio_axes axes = dio_axes_facing(back, local_up);
    return dio_node_set_quaternion(node, dio_quaternion_of_axes(&axes));
}

dio_status dio_node_reparent(dio_node node, dio_node parent) {
    dio_mat4 world, parent_world = DIO_MAT4_IDENTITY, local;
    DIO_TRY(dio_node_get_world_matrix(node, &world));
    if (parent.id && !dio_node_get(parent, "parent")) return DIO_HANDLE;
    if (parent.id) DIO_TRY(dio_node_get_world_matrix(parent, &parent_world));
    DIO_TRY(dio_local_from_world(&parent_world, &world, &local));
    dio_transform transform;
    DIO_TRY(dio_decompose_matrix(&local, &transform));
    DIO_TRY(parent.id ? dio_node_add(parent, &node, 1) : dio_node_remove_from_parent(node));
    dio_transform_values values = all_of(&transform);
    return dio_node_set(node, &values);
}

// ---- The application's fields ----

dio_status dio_node_set_label(dio_node node, const char *label) {
    dio_node_object *object = dio_node_get(node, "node");
    if (!object) return DIO_HANDLE;
    char *copy = label ? dio_duplicate_string(label) : NULL;
    if (label && !copy) return DIO_OUT_OF_MEMORY;
    dio_free(object->label);
    object->label = copy;
    return DIO_OK;
}

dio_status dio_node_get_label(dio_node node, const char **out) {
    const dio_node_object *object = dio_node_get(node, "node");
    if (!object) return DIO_HANDLE;
    DIO_REQUIRE(out);
    *out = object->label;
    return DIO_OK;
}

dio_status dio_node_set_visible(dio_node node, bool visible) {
    dio_node_object *object = dio_node_get(node, "node");
    if (!object) return DIO_HANDLE;
    object->visible = visible;
    return DIO_OK;
}

dio_status dio_node_get_visible(dio_node node, bool *out) {
    const dio_node_object *object = dio_node_get(node, "node");
    if (!object) return DIO_HANDLE;
    DIO_REQUIRE(out);
    *out = object->visible;
    return DIO_OK;
}
