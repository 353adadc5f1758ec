#include "formats/gltf/hierarchy.h"

#include "formats/gltf/json.h"

// Raises nothing: whatever is no index is reported by the step that reads it.
static uint32_t peek_index(const gltf_loader *loader, const json_t *value, dio_model_list list) {
    double number = json_is_number(value) ? json_number_value(value) : -1;
    return number >= 0 && number < (double)count_of(loader, list) ? (uint32_t)number : DIO_NO_INDEX;
}

static void show_each(gltf_loader *loader, const json_t *nodes, model_indices *queue) {
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        uint32_t node = peek_index(loader, json_array_get(nodes, i), DIO_MODEL_NODES);
        if (node == DIO_NO_INDEX || loader->node_uses[node].is_shown) continue;
        loader->node_uses[node].is_shown = true;
        queue->items[queue->count++] = node;
    }
}

static void find_shown_nodes(gltf_loader *loader, model_indices queue) {
    size_t scenes = count_of(loader, DIO_MODEL_SCENES);
    for (size_t i = 0; i < count_of(loader, DIO_MODEL_NODES); i++) {
        loader->node_uses[i] = (gltf_node_use){.parent = DIO_NO_INDEX, .is_shown = scenes == 0};
    }
    for (size_t i = 0; i < scenes; i++)
        show_each(loader, json_object_get(json_of(loader, DIO_MODEL_SCENES, i), "nodes"), &queue);
    for (size_t i = 0; i < queue.count; i++) {
        show_each(loader, json_object_get(json_of(loader, DIO_MODEL_NODES, queue.items[i]), "children"), &queue);
    }
}

// A child that one parent lists twice is harmless.
static void adopt_children(gltf_loader *loader, uint32_t parent) {
    const json_t *json = json_of(loader, DIO_MODEL_NODES, parent);
    model_indices children = dio_json_indices(loader, json, "children", count_of(loader, DIO_MODEL_NODES));
    for (uint32_t i = 0; i < children.count && !loader->status; i++) {
        gltf_node_use *child = &loader->node_uses[children.items[i]];
        if (child->parent == DIO_NO_INDEX) child->parent = parent;
        if (child->parent == parent) continue;
        dio_gltf_reject(loader, json, DIO_PATH("children[%u]", i),
                        "nodes[%u] is already a child of nodes[%u]; a second parent, or a cycle, is not allowed",
                        children.items[i], child->parent);
    }
}

// Parents that are shown come first, so that a leftover node cannot take a child from them.
static void find_parents(gltf_loader *loader) {
    uint32_t count = count_of(loader, DIO_MODEL_NODES);
    for (uint32_t i = 0; i < count && !loader->status; i++) {
        if (loader->node_uses[i].is_shown) adopt_children(loader, i);
    }
    for (uint32_t i = 0; i < count && !loader->status; i++) {
        if (loader->node_uses[i].is_shown) continue;
        gltf_attempt attempt = dio_gltf_attempt(loader);
        adopt_children(loader, i);
        dio_gltf_forgive(attempt, "the node is in no scene, and its further children are ignored");
    }
}

static void need_with_ancestors(gltf_loader *loader, uint32_t node) {
    for (; node != DIO_NO_INDEX && !loader->node_uses[node].is_needed; node = loader->node_uses[node].parent) {
        loader->node_uses[node].is_needed = true;
    }
}

static void find_needed(gltf_loader *loader, bool *is_skin_shown) {
    for (uint32_t i = 0; i < count_of(loader, DIO_MODEL_NODES); i++) {
        const json_t *json = json_of(loader, DIO_MODEL_NODES, i);
        bool has_light = json_object_get(json_object_get(json, "extensions"), "KHR_lights_punctual");
        bool may_show = dio_json_has(json, "mesh") || has_light || !json_is_object(json);
        if (!loader->node_uses[i].is_shown || !may_show) continue;
        need_with_ancestors(loader, i);
        uint32_t mesh = peek_index(loader, json_object_get(json, "mesh"), DIO_MODEL_MESHES);
        uint32_t skin = peek_index(loader, json_object_get(json, "skin"), DIO_MODEL_SKINS);
        if (mesh != DIO_NO_INDEX) loader->is_mesh_shown[mesh] = true;
        if (skin != DIO_NO_INDEX) is_skin_shown[skin] = true;
    }
    for (size_t i = 0; i < count_of(loader, DIO_MODEL_SKINS); i++) {
        const json_t *joints = json_object_get(json_of(loader, DIO_MODEL_SKINS, i), "joints");
        for (size_t k = 0; is_skin_shown[i] && k < json_array_size(joints); k++) {
            need_with_ancestors(loader, peek_index(loader, json_array_get(joints, k), DIO_MODEL_NODES));
        }
    }
}

void dio_gltf_read_hierarchy(gltf_loader *loader) {
    size_t count = count_of(loader, DIO_MODEL_NODES);
    loader->node_uses = dio_gltf_borrow(loader, count, sizeof *loader->node_uses);
    loader->is_mesh_shown = dio_gltf_borrow(loader, count_of(loader, DIO_MODEL_MESHES), sizeof(bool));
    bool *is_skin_shown = dio_gltf_borrow(loader, count_of(loader, DIO_MODEL_SKINS), sizeof(bool));
    model_indices queue = {dio_gltf_borrow(loader, count, sizeof(uint32_t)), 0};
    if (loader->status) return;
    find_shown_nodes(loader, queue);
    find_parents(loader);
    if (!loader->status) find_needed(loader, is_skin_shown);
}
