// Nodes with their GPU instances, scenes and skins.
#include "formats/parts/nodes.h"
#include "base/vector.h"
#include "formats/gltf/accessors.h"
#include "formats/gltf/hierarchy.h"
#include "formats/gltf/json.h"

// ---- Transforms ----

static void read_matrix(gltf_loader *loader, const json_t *json, const double *matrix, model_node *node) {
    if (fabs(matrix[3]) + fabs(matrix[7]) + fabs(matrix[11]) + fabs(matrix[15] - 1) > 1e-3) {
        dio_gltf_warn(loader, json, "matrix", "the last row is not 0, 0, 0, 1, and is ignored");
    }
    dio_place_node(node, dio_affine_of_columns(matrix));
}

static void read_transform(gltf_loader *loader, const json_t *json, model_node *node) {
    double matrix[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    double position[3] = {0, 0, 0}, q[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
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

// ---- GPU instances ----

static gltf_accessor *read_instance_attribute(gltf_loader *loader, const json_t *attributes, const char *name,
                                              unsigned shapes, model_node *node) {
    gltf_accessor *accessor = dio_gltf_accessor(loader, attributes, name, shapes);
    if (!accessor) return NULL;
    if (node->is_instanced && accessor->count != node->instance_count) {
        dio_gltf_reject(loader, attributes, name, "has a count of %u, where the attribute before has %u",
                        accessor->count, node->instance_count);
    }
    node->is_instanced = true;
    node->instance_count = accessor->count;
    return accessor;
}

static const float *read_instance_part(gltf_loader *loader, const json_t *attributes, const char *name,
                                       gltf_shape shape, model_node *node) {
    gltf_accessor *accessor = read_instance_attribute(loader, attributes, name, 1u << shape, node);
    const float *numbers = dio_gltf_floats(loader, accessor, shape == SHAPE_VEC4);
    if (numbers && !accessor->is_finite) {
        dio_gltf_warn(loader, attributes, name, "instances with a number that is not finite are left out");
    }
    return numbers;
}

// The extension leaves colours to applications. three.js writes and reads them under this name.
static const dio_rgba *read_instance_colors(gltf_loader *loader, const json_t *attributes, model_node *node) {
    const gltf_accessor *accessor =
        read_instance_attribute(loader, attributes, "_COLOR_0", 1 << SHAPE_VEC3 | 1 << SHAPE_VEC4, node);
    float *numbers = accessor ? dio_gltf_keep(loader, accessor->count, sizeof(dio_rgba)) : NULL;
    if (!numbers) return NULL;
    gltf_accessor fractions = *accessor;
    fractions.is_normalized = true;
    for (size_t i = 0; i < accessor->count; i++) numbers[i * 4 + 3] = 1;
    dio_gltf_gather(&fractions, NULL, accessor->count, numbers, 4);
    bool is_finite = dio_all_finite(numbers, (size_t)accessor->count * 4);
    for (size_t i = 0; !is_finite && i < (size_t)accessor->count * 4; i++)
        numbers[i] = isfinite(numbers[i]) ? numbers[i] : 0;
    if (!is_finite) dio_gltf_warn(loader, attributes, "_COLOR_0", "numbers that are not finite are read as 0");
    return (const dio_rgba *)numbers;
}

static void read_instances(gltf_loader *loader, const json_t *json, model_node *node) {
    const json_t *attributes = dio_json_descend(loader, json, "extensions/EXT_mesh_gpu_instancing/attributes");
    if (!attributes) return;
    node->instances.translations = read_instance_part(loader, attributes, "TRANSLATION", SHAPE_VEC3, node);
    node->instances.rotations = read_instance_part(loader, attributes, "ROTATION", SHAPE_VEC4, node);
    node->instances.scales = read_instance_part(loader, attributes, "SCALE", SHAPE_VEC3, node);
    node->instances.colors = read_instance_colors(loader, attributes, node);
}

// ---- Nodes ----

static uint32_t read_optional_entry(gltf_loader *loader, const json_t *json, const char *key, dio_model_list list) {
    gltf_attempt attempt = dio_gltf_attempt(loader);
    uint32_t index = dio_json_entry(loader, json, key, list);
    dio_gltf_forgive(attempt, "it is ignored");
    return index;
}

static void read_node_weights(gltf_loader *loader, const json_t *json, model_node *node) {
    const model_mesh *mesh = &loader->builder->model->meshes.items[node->mesh];
    if (!mesh->weight_count || !dio_json_has(json, "weights")) return;
    float *weights = dio_gltf_keep(loader, mesh->weight_count, sizeof *weights);
    gltf_attempt attempt = dio_gltf_attempt(loader);
    if (weights && dio_json_floats(loader, json, "weights", weights, 0, mesh->weight_count)) node->weights = weights;
    dio_gltf_forgive(attempt, "the mesh's own weights are used");
}

static void read_node(gltf_loader *loader, const json_t *json, model_node *node) {
    read_transform(loader, json, node);
    node->mesh = dio_json_entry(loader, json, "mesh", DIO_MODEL_MESHES);
    node->skin = read_optional_entry(loader, json, "skin", DIO_MODEL_SKINS);
    node->camera = read_optional_entry(loader, json, "camera", DIO_MODEL_CAMERAS);
    node->light =
        dio_json_entry(loader, dio_json_extension(loader, json, "KHR_lights_punctual"), "light", DIO_MODEL_LIGHTS);
    if (node->light != DIO_NO_INDEX) dio_gltf_raise(loader, loader->light_flaws[node->light]);
    node->is_visible = dio_json_bool(loader, dio_json_extension(loader, json, "KHR_node_visibility"), "visible", true);
    if (node->mesh == DIO_NO_INDEX) return;
    read_node_weights(loader, json, node);
    read_instances(loader, json, node);
}

void dio_gltf_read_nodes(gltf_loader *loader) {
    for (size_t i = 0; i < count_of(loader, DIO_MODEL_NODES) && !loader->status; i++) {
        model_node node = dio_model_plain_node();
        gltf_attempt attempt = dio_gltf_attempt(loader);
        read_node(loader, dio_json_entry_at(loader, DIO_MODEL_NODES, i), &node);
        if (!loader->node_uses[i].is_needed &&
            dio_gltf_forgive(attempt, "the node shows nothing, and is read as empty")) {
            node = dio_model_plain_node();
        }
        if (loader->status) return;
        node.parent = loader->node_uses[i].parent;
        dio_status status = dio_builder_add_node(loader->builder, name_of(loader, DIO_MODEL_NODES, i), &node);
        dio_gltf_check_at(loader, status, json_of(loader, DIO_MODEL_NODES, i), NULL);
    }
}

// ---- Scenes ----

void dio_gltf_read_scenes(gltf_loader *loader) {
    uint32_t chosen = read_optional_entry(loader, loader->root, "scene", DIO_MODEL_SCENES);
    for (size_t i = 0; i < count_of(loader, DIO_MODEL_SCENES) && !loader->status; i++) {
        gltf_attempt attempt = dio_gltf_attempt(loader);
        const json_t *json = dio_json_entry_at(loader, DIO_MODEL_SCENES, i);
        model_indices roots = dio_json_indices(loader, json, "nodes", count_of(loader, DIO_MODEL_NODES));
        if (i != (chosen == DIO_NO_INDEX ? 0 : chosen)) dio_gltf_forgive(attempt, "the scene is read as empty");
        if (loader->status) return;
        dio_gltf_check(loader, dio_builder_add_scene(loader->builder, name_of(loader, DIO_MODEL_SCENES, i), roots));
    }
    if (chosen != DIO_NO_INDEX) loader->builder->model->info.default_scene = chosen;
}

// ---- Skins ----

static void read_skin(gltf_loader *loader, const json_t *json, model_skin *skin) {
    skin->joints = dio_json_indices(loader, json, "joints", count_of(loader, DIO_MODEL_NODES));
    if (!skin->joints.count) dio_gltf_reject(loader, json, "joints", "must name at least one node");
    gltf_accessor *accessor = dio_gltf_accessor(loader, json, "inverseBindMatrices", 1 << SHAPE_MAT4);
    if (accessor && accessor->count < skin->joints.count) {
        dio_gltf_reject(loader, json, "inverseBindMatrices", "the accessor has %u matrices for %u joints",
                        accessor->count, skin->joints.count);
    }
    skin->inverse_binds = (const dio_mat4 *)dio_gltf_finite_floats(loader, accessor, false);
}

void dio_gltf_read_skins(gltf_loader *loader) {
    for (size_t i = 0; i < count_of(loader, DIO_MODEL_SKINS) && !loader->status; i++) {
        model_skin skin = {0};
        gltf_attempt attempt = dio_gltf_attempt(loader);
        read_skin(loader, dio_json_entry_at(loader, DIO_MODEL_SKINS, i), &skin);
        if (dio_gltf_forgive(attempt, "meshes with this skin are not skinned")) skin = (model_skin){0};
        if (loader->status) return;
        dio_gltf_check(loader, dio_builder_add_skin(loader->builder, name_of(loader, DIO_MODEL_SKINS, i), &skin));
    }
}
