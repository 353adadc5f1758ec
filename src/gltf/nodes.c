// Nodes, their hierarchy, scenes, GPU instances and skins.
#include "gltf/accessors.h"
#include "gltf/json.h"

#include <diorama/transform.h>

#include <string.h>

// ---- Transforms ----

static void read_matrix(gltf_loader *loader, const json_t *json, const double *matrix, gltf_node *node) {
    if (fabs(matrix[3]) + fabs(matrix[7]) + fabs(matrix[11]) + fabs(matrix[15] - 1) > 1e-3) {
        dio_gltf_warn(loader, json, "matrix", "the last row is not 0, 0, 0, 1, and is ignored");
    }
    for (size_t column = 0; column < 4; column++)
        memcpy(node->local.c[column], matrix + column * 4, 3 * sizeof *matrix);
    dio_mat4 linear = dio_affine_to_matrix(&node->local, node->local.c[3]);
    dio_transform parts = DIO_TRANSFORM_IDENTITY;
    if (dio_decompose_matrix(&linear, &parts)) { // a flat matrix has no one rotation
        const dio_affine *m = &node->local;
        parts.scale = (dio_vec3){dio_saturate(dio_norm3(m->c[0])), dio_saturate(dio_norm3(m->c[1])),
                                 dio_saturate(dio_norm3(m->c[2]))};
    }
    node->pose = (dio_dtransform){dio_dvec3_of(node->local.c[3]), parts.quaternion, parts.scale, 0};
}

static void read_transform(gltf_loader *loader, const json_t *json, gltf_node *node) {
    double matrix[16], position[3] = {0, 0, 0}, q[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    if (dio_json_doubles(loader, json, "matrix", matrix, 16)) {
        read_matrix(loader, json, matrix, node);
    } else {
        dio_json_doubles(loader, json, "translation", position, 3);
        dio_json_doubles(loader, json, "rotation", q, 4);
        dio_json_doubles(loader, json, "scale", scale, 3);
        node->local = dio_affine_compose(position, q, scale);
        node->pose = (dio_dtransform){dio_dvec3_of(position), dio_quaternion_of(q), dio_saturate3(scale), 0};
    }
    if (!dio_affine_fits_float(&node->local))
        dio_gltf_reject(loader, json, NULL, "the transform is too large for float");
}

// ---- Nodes ----

static void read_node(gltf_loader *loader, const json_t *json, gltf_node *node) {
    gltf_model *model = loader->model;
    read_transform(loader, json, node);
    node->parent = DIO_NO_INDEX;
    node->instance_count = 1;
    node->mesh = dio_json_entry(loader, json, "mesh", DIO_MODEL_MESHES);
    node->skin = dio_json_entry(loader, json, "skin", DIO_MODEL_SKINS);
    node->camera = dio_json_entry(loader, json, "camera", DIO_MODEL_CAMERAS);
    node->light =
        dio_json_entry(loader, dio_json_extension(loader, json, "KHR_lights_punctual"), "light", DIO_MODEL_LIGHTS);
    node->is_visible = dio_json_bool(loader, dio_json_extension(loader, json, "KHR_node_visibility"), "visible", true);
    node->first_weight = model->weight_count;
    node->weight_count = node->mesh == DIO_NO_INDEX ? 0 : model->meshes[node->mesh].weight_count;
    if (node->weight_count) {
        dio_gltf_within(loader, json, (double)model->weight_count + node->weight_count, "morph weights", INT32_MAX,
                        "fixed");
        model->weight_count += node->weight_count;
    }
    model->lit_nodes.count += node->light != DIO_NO_INDEX;
    if (node->camera != DIO_NO_INDEX && !*model->lists[DIO_MODEL_CAMERAS].items[node->camera]) {
        model->lists[DIO_MODEL_CAMERAS].items[node->camera] = model->lists[DIO_MODEL_NODES].items[node - model->nodes];
    }
}

static void collect_weights_and_lights(gltf_loader *loader) {
    gltf_model *model = loader->model;
    model->weights = dio_gltf_keep(loader, model->weight_count, sizeof *model->weights);
    model->lit_nodes.items = dio_gltf_keep(loader, model->lit_nodes.count, sizeof(uint32_t));
    for (uint32_t i = 0, lit = 0; i < count_in(model, DIO_MODEL_NODES) && !loader->status; i++) {
        const gltf_node *node = &model->nodes[i];
        if (node->light != DIO_NO_INDEX) model->lit_nodes.items[lit++] = i;
        if (!node->weight_count) continue;
        float *weights = model->weights + node->first_weight;
        memcpy(weights, model->meshes[node->mesh].weights, node->weight_count * sizeof *weights);
        dio_json_floats(loader, json_of(loader, DIO_MODEL_NODES, i), "weights", weights, node->weight_count);
    }
}

// ---- The hierarchy ----

static void adopt_children(gltf_loader *loader, uint32_t parent, gltf_indices *out_children) {
    const json_t *json = json_of(loader, DIO_MODEL_NODES, parent);
    *out_children = dio_json_indices(loader, json, "children", count_in(loader->model, DIO_MODEL_NODES));
    for (uint32_t i = 0; i < out_children->count && !loader->status; i++) {
        gltf_node *child = &loader->model->nodes[out_children->items[i]];
        if (child->parent != DIO_NO_INDEX) {
            dio_gltf_reject(loader, json, DIO_PATH("children[%u]", i),
                            "nodes[%u] is already a child of nodes[%u]; a second parent, or a cycle, is not allowed",
                            out_children->items[i], child->parent);
        }
        child->parent = parent;
    }
}

// Some node was not reached from a root: it lies on a cycle, or below one.
static void reject_cycle(gltf_loader *loader, const uint32_t *depths) {
    const gltf_model *model = loader->model;
    uint32_t node = 0;
    while (depths[node]) node++;
    for (size_t i = 0; i < count_in(model, DIO_MODEL_NODES); i++) node = model->nodes[node].parent;
    dio_gltf_reject(loader, json_of(loader, DIO_MODEL_NODES, node), "children",
                    "the nodes form a cycle: nodes[%u] is its own ancestor", node);
}

static void order_nodes(gltf_loader *loader) {
    gltf_model *model = loader->model;
    uint32_t count = count_in(model, DIO_MODEL_NODES), ordered = 0;
    gltf_indices *children = dio_gltf_borrow(loader, count, sizeof *children);
    uint32_t *depths = dio_gltf_borrow(loader, count, sizeof *depths);
    model->order = dio_gltf_keep(loader, count, sizeof *model->order);
    for (uint32_t i = 0; i < count && !loader->status; i++) adopt_children(loader, i, &children[i]);
    if (loader->status) return;
    for (uint32_t i = 0; i < count; i++) {
        if (model->nodes[i].parent == DIO_NO_INDEX) model->order[ordered++] = i;
    }
    for (uint32_t i = 0; i < ordered; i++) {
        uint32_t node = model->order[i], parent = model->nodes[node].parent;
        model->info.depth = depths[node] = parent == DIO_NO_INDEX ? 1 : depths[parent] + 1;
        for (uint32_t k = 0; k < children[node].count; k++) model->order[ordered++] = children[node].items[k];
    }
    if (ordered < count) reject_cycle(loader, depths);
    dio_gltf_within(loader, loader->lists[DIO_MODEL_NODES], model->info.depth, "levels of nodes",
                    loader->options.max_depth, "max_depth");
}

void dio_gltf_read_nodes(gltf_loader *loader) {
    gltf_model *model = loader->model;
    uint32_t count = count_in(model, DIO_MODEL_NODES);
    dio_gltf_within(loader, loader->lists[DIO_MODEL_NODES], count, "nodes",
                    DIO_MIN(loader->options.max_nodes, INT32_MAX), "max_nodes");
    model->nodes = dio_gltf_keep(loader, count, sizeof *model->nodes);
    for (size_t i = 0; i < count && !loader->status; i++) {
        read_node(loader, json_of(loader, DIO_MODEL_NODES, i), &model->nodes[i]);
    }
    collect_weights_and_lights(loader);
    order_nodes(loader);
}

void dio_gltf_read_scenes(gltf_loader *loader) {
    gltf_model *model = loader->model;
    uint32_t count = count_in(model, DIO_MODEL_SCENES);
    uint32_t chosen = dio_json_entry(loader, loader->root, "scene", DIO_MODEL_SCENES);
    model->info.default_scene = chosen == DIO_NO_INDEX && count ? 0 : chosen;
    model->scenes = dio_gltf_keep(loader, count, sizeof *model->scenes);
    for (size_t i = 0; i < count && !loader->status; i++) {
        model->scenes[i] =
            dio_json_indices(loader, json_of(loader, DIO_MODEL_SCENES, i), "nodes", count_in(model, DIO_MODEL_NODES));
    }
}

// ---- GPU instances ----

dio_affine dio_gltf_instance_transform(const gltf_node *node, size_t instance) {
    const gltf_instances *from = &node->instances;
    double position[3] = {0, 0, 0}, quaternion[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    for (size_t i = 0; from->translations && i < 3; i++) position[i] = from->translations[instance * 3 + i];
    for (size_t i = 0; from->rotations && i < 4; i++) quaternion[i] = from->rotations[instance * 4 + i];
    for (size_t i = 0; from->scales && i < 3; i++) scale[i] = from->scales[instance * 3 + i];
    return dio_affine_compose(position, quaternion, scale);
}

static void read_node_instances(gltf_loader *loader, const json_t *attributes, gltf_node *node) {
    static const struct {
        const char *name;
        gltf_shape shape;
    } parts[] = {{"TRANSLATION", SHAPE_VEC3}, {"ROTATION", SHAPE_VEC4}, {"SCALE", SHAPE_VEC3}};
    const float *numbers[DIO_COUNT_OF(parts)] = {NULL};
    for (size_t i = 0; i < DIO_COUNT_OF(parts); i++) {
        gltf_accessor *accessor = dio_gltf_accessor(loader, attributes, parts[i].name, 1u << parts[i].shape);
        if (!accessor) continue;
        if (node->is_instanced && accessor->count != node->instance_count) {
            dio_gltf_reject(loader, attributes, parts[i].name, "has a count of %u, where the attribute before has %u",
                            accessor->count, node->instance_count);
        }
        node->is_instanced = true;
        node->instance_count = accessor->count;
        numbers[i] = dio_gltf_floats(loader, accessor, parts[i].shape == SHAPE_VEC4);
    }
    node->instances = (gltf_instances){numbers[0], numbers[1], numbers[2]};
}

void dio_gltf_read_instances(gltf_loader *loader) {
    gltf_model *model = loader->model;
    double total = 0;
    for (size_t i = 0; i < count_in(model, DIO_MODEL_NODES) && !loader->status; i++) {
        gltf_node *node = &model->nodes[i];
        if (node->mesh == DIO_NO_INDEX) continue;
        const json_t *json = json_of(loader, DIO_MODEL_NODES, i);
        const json_t *attributes = dio_json_descend(loader, json, "extensions/EXT_mesh_gpu_instancing/attributes");
        if (attributes) read_node_instances(loader, attributes, node);
        total += (double)node->instance_count * model->meshes[node->mesh].primitive_count;
        dio_gltf_within(loader, json, total, "instances of primitives", loader->options.max_instances, "max_instances");
    }
}

// ---- Skins ----

static void read_skin(gltf_loader *loader, const json_t *json, gltf_skin *skin) {
    skin->joints = dio_json_indices(loader, json, "joints", count_in(loader->model, DIO_MODEL_NODES));
    if (!skin->joints.count) dio_gltf_reject(loader, json, "joints", "must name at least one node");
    gltf_accessor *accessor = dio_gltf_accessor(loader, json, "inverseBindMatrices", 1 << SHAPE_MAT4);
    if (accessor && accessor->count < skin->joints.count) {
        dio_gltf_reject(loader, json, "inverseBindMatrices", "the accessor has %u matrices for %u joints",
                        accessor->count, skin->joints.count);
    }
    skin->inverse_binds = (const dio_mat4 *)dio_gltf_floats(loader, accessor, false);
}

void dio_gltf_read_skins(gltf_loader *loader) {
    gltf_model *model = loader->model;
    model->skins = dio_gltf_keep(loader, count_in(model, DIO_MODEL_SKINS), sizeof *model->skins);
    for (size_t i = 0; i < count_in(model, DIO_MODEL_SKINS) && !loader->status; i++) {
        read_skin(loader, json_of(loader, DIO_MODEL_SKINS, i), &model->skins[i]);
    }
}
