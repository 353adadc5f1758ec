// Nodes, skins and scenes, and the order of the hierarchy.
#include "model/builder/steps.h"

#include <string.h>

dio_status dio_builder_add_node(model_builder *builder, const char *name, const model_node *node) {
    model_data *model = builder->model;
    double most = fmin((double)builder->options.max_nodes, INT32_MAX);
    DIO_TRY(dio_check_model_limit((double)model->nodes.count + 1, "nodes", most, "max_nodes"));
    model_node added = *node;
    added.first_weight = model->weight_count;
    added.weight_count = node->mesh == DIO_NO_INDEX ? 0 : model->meshes.items[node->mesh].weight_count;
    DIO_TRY(
        dio_check_model_limit((double)model->weight_count + added.weight_count, "morph weights", INT32_MAX, "fixed"));
    if (added.weight_count && !added.weights) added.weights = model->meshes.items[node->mesh].weights;
    DIO_BUILDER_APPEND(builder, DIO_MODEL_NODES, name, &model->nodes, added);
    model->weight_count += added.weight_count;
    const char **camera_name =
        node->camera == DIO_NO_INDEX ? NULL : &model->lists[DIO_MODEL_CAMERAS].items[node->camera];
    if (camera_name && !**camera_name) *camera_name = model->lists[DIO_MODEL_NODES].items[model->nodes.count - 1];
    return DIO_OK;
}

dio_status dio_builder_add_skin(model_builder *builder, const char *name, const model_skin *skin) {
    DIO_BUILDER_APPEND(builder, DIO_MODEL_SKINS, name, &builder->model->skins, *skin);
    return DIO_OK;
}

dio_status dio_builder_add_scene(model_builder *builder, const char *name, model_indices roots) {
    DIO_BUILDER_APPEND(builder, DIO_MODEL_SCENES, name, &builder->model->scenes, roots);
    if (builder->model->scenes.count == 1) builder->model->info.default_scene = 0;
    return DIO_OK;
}

// ---- Indices of later parts ----

// The path of the error is owner[owner_index].key.
static dio_status check_reference(const model_data *model, dio_model_list list, uint32_t index, const char *owner,
                                  size_t owner_index, const char *key) {
    if (index < count_in(model, list)) return DIO_OK;
    return dio_fail(DIO_MODEL_INVALID, DIO_PATH("%s[%zu].%s", owner, owner_index, key),
                    "index %u is out of range: the model has %u", index, count_in(model, list));
}

static dio_status check_node_list(const model_data *model, model_indices nodes, const char *owner, size_t owner_index,
                                  const char *key) {
    for (size_t i = 0; i < nodes.count; i++) {
        DIO_TRY(check_reference(model, DIO_MODEL_NODES, nodes.items[i], owner, owner_index, key));
    }
    return DIO_OK;
}

static dio_status check_references(const model_data *model) {
    for (size_t i = 0; i < model->nodes.count; i++) {
        const model_node *node = &model->nodes.items[i];
        if (node->parent != DIO_NO_INDEX)
            DIO_TRY(check_reference(model, DIO_MODEL_NODES, node->parent, "nodes", i, "parent"));
        if (node->skin != DIO_NO_INDEX)
            DIO_TRY(check_reference(model, DIO_MODEL_SKINS, node->skin, "nodes", i, "skin"));
    }
    for (size_t i = 0; i < model->skins.count; i++) {
        DIO_TRY(check_node_list(model, model->skins.items[i].joints, "skins", i, "joints"));
    }
    for (size_t i = 0; i < model->scenes.count; i++) {
        DIO_TRY(check_node_list(model, model->scenes.items[i], "scenes", i, "nodes"));
    }
    return DIO_OK;
}

// ---- The order ----

enum { UNSEEN = 0 };
static const uint32_t CLIMBING = UINT32_MAX;

// Climbs from the node to a root or to an ancestor that has its place, and appends the nodes on the way, highest first.
// So each node is visited twice, and a hierarchy of any depth needs no stack.
static dio_status order_ancestry(model_data *model, uint32_t node, uint32_t *depths, uint32_t *ordered) {
    uint32_t length = 0, top = node;
    for (; top != DIO_NO_INDEX && depths[top] == UNSEEN; top = model->nodes.items[top].parent, length++) {
        depths[top] = CLIMBING;
    }
    if (top != DIO_NO_INDEX && depths[top] == CLIMBING) {
        return dio_fail(DIO_MODEL_INVALID, DIO_PATH("nodes[%u]", top),
                        "the nodes form a cycle: it is its own ancestor");
    }
    uint32_t depth_above = top == DIO_NO_INDEX ? 0 : depths[top];
    for (uint32_t i = length; i > 0; i--, node = model->nodes.items[node].parent) {
        model->order[*ordered + i - 1] = node;
        depths[node] = depth_above + i;
    }
    *ordered += length;
    model->info.depth = DIO_MAX(model->info.depth, depth_above + length);
    return DIO_OK;
}

static dio_status order_nodes(model_builder *builder) {
    model_data *model = builder->model;
    uint32_t *depths = NULL, ordered = 0;
    DIO_TRY(dio_builder_borrow(builder, model->nodes.count, sizeof *depths, &depths));
    DIO_TRY(dio_builder_keep(builder, model->nodes.count, sizeof *model->order, &model->order));
    for (uint32_t node = 0; node < model->nodes.count; node++) DIO_TRY(order_ancestry(model, node, depths, &ordered));
    double most = (double)builder->options.max_depth;
    return dio_builder_locate(dio_check_model_limit(model->info.depth, "levels of nodes", most, "max_depth"), "nodes");
}

// ---- Tables over all nodes ----

static dio_status count_instances(model_builder *builder) {
    model_data *model = builder->model;
    double instances = 0, primitives = 0;
    for (size_t i = 0; i < model->nodes.count; i++) {
        model_node *node = &model->nodes.items[i];
        if (node->mesh == DIO_NO_INDEX) continue;
        node->first_instance = (uint32_t)instances;
        instances += node->instance_count;
        primitives += (double)node->instance_count * model->meshes.items[node->mesh].primitive_count;
        dio_status status = dio_check_model_limit(primitives, "instances of primitives",
                                                  (double)builder->options.max_instances, "max_instances");
        if (!status) status = dio_check_model_limit(instances, "instances", INT32_MAX, "fixed");
        if (status) return dio_builder_locate(status, DIO_PATH("nodes[%zu]", i));
    }
    model->instance_count = (uint32_t)instances;
    return DIO_OK;
}

static dio_status list_contents(model_builder *builder) {
    model_data *model = builder->model;
    size_t lit = 0, with_mesh = 0;
    for (size_t i = 0; i < model->nodes.count; i++) {
        lit += model->nodes.items[i].light != DIO_NO_INDEX;
        with_mesh += model->nodes.items[i].mesh != DIO_NO_INDEX;
    }
    DIO_TRY(dio_builder_keep(builder, lit, sizeof(uint32_t), &model->lit_nodes.items));
    DIO_TRY(dio_builder_keep(builder, with_mesh, sizeof(uint32_t), &model->mesh_nodes.items));
    DIO_TRY(dio_builder_keep(builder, model->weight_count, sizeof *model->weights, &model->weights));
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        const model_node *node = &model->nodes.items[i];
        if (node->light != DIO_NO_INDEX) model->lit_nodes.items[model->lit_nodes.count++] = i;
        if (node->mesh != DIO_NO_INDEX) model->mesh_nodes.items[model->mesh_nodes.count++] = i;
        if (node->weights)
            memcpy(model->weights + node->first_weight, node->weights, node->weight_count * sizeof(float));
    }
    return DIO_OK;
}

dio_status dio_builder_link_nodes(model_builder *builder) {
    DIO_TRY(check_references(builder->model));
    DIO_TRY(order_nodes(builder));
    DIO_TRY(count_instances(builder));
    return list_contents(builder);
}
