// Groups the nodes that can be drawn together, and finds those that lie too far out for float.
#include "gltf/json.h"

// Float keeps an offset of this many radii to about a ten-thousandth of one.
static const double RADII_WITHIN_REACH = 1024;
enum { BYTES_PER_NODE_ON_STAGE = 200, BYTES_PER_INSTANCE_ON_STAGE = 150 };

// A node with a skin shows only the primitives that have joints through it.
typedef enum part { PART_RIGID, PART_JOINTED, PART_SKINNED, PART_COUNT } part;

typedef struct mesh_plan {
    uint32_t node_counts[PART_COUNT];
    size_t batches[PART_COUNT]; // one more than the index, or 0
    double radius;              // about the mesh's own origin
    double element_count;
} mesh_plan;

static part jointed_part_of(const gltf_node *node) {
    return node->skin != DIO_NO_INDEX && !node->is_instanced ? PART_SKINNED : PART_JOINTED;
}

static void measure_mesh(const gltf_mesh *mesh, mesh_plan *plan) {
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        const gltf_geometry *geometry = mesh->primitives[i].geometry;
        dio_vec3 low = geometry->bounds.min, high = geometry->bounds.max;
        double corner[3] = {fmaxf(-low.x, high.x), fmaxf(-low.y, high.y), fmaxf(-low.z, high.z)};
        plan->radius = fmax(plan->radius, dio_norm3(corner));
        plan->element_count += geometry->element_count;
    }
}

// Checks what one node will cost on a stage, and counts it into its mesh's plan.
static void plan_node(gltf_loader *loader, size_t index, mesh_plan *plans, double *element_total) {
    const gltf_node *node = &loader->model->nodes[index];
    const gltf_mesh *mesh = &loader->model->meshes[node->mesh];
    const json_t *json = json_of(loader, DIO_MODEL_NODES, index);
    part jointed = jointed_part_of(node);
    plans[node->mesh].node_counts[PART_RIGID]++;
    plans[node->mesh].node_counts[jointed]++;
    uint32_t joints = jointed == PART_SKINNED ? mesh->joint_count : 0;
    if (joints && joints > loader->model->skins[node->skin].joints.count) {
        dio_gltf_reject(loader, json, "skin",
                        "meshes[%u] uses joint %u, which is out of range: skins[%u] has %u joints", node->mesh,
                        joints - 1, node->skin, loader->model->skins[node->skin].joints.count);
    }
    size_t bytes = BYTES_PER_INSTANCE_ON_STAGE + joints * sizeof(dio_mat4) + mesh->weight_count * sizeof(float);
    dio_gltf_afford(loader, json, (double)node->instance_count * (double)bytes);
    *element_total += node->instance_count * plans[node->mesh].element_count;
    dio_gltf_within(loader, json, *element_total, "triangles to draw", loader->options.max_triangles, "max_triangles");
}

static bool belongs_to(const gltf_primitive *primitive, part which) {
    return primitive->geometry->mesh.id && !primitive->geometry->joint_count == (which == PART_RIGID);
}

static void open_batch(gltf_loader *loader, uint32_t mesh_index, part which, mesh_plan *plan) {
    const gltf_mesh *mesh = &loader->model->meshes[mesh_index];
    gltf_batch batch = {.mesh = mesh_index, .is_skinned = which == PART_SKINNED};
    size_t count = 0;
    for (size_t i = 0; i < mesh->primitive_count; i++) count += belongs_to(&mesh->primitives[i], which);
    if (!count || !plan->node_counts[which]) return;
    batch.primitives.items = dio_gltf_keep(loader, count, sizeof(uint32_t));
    batch.nodes.items = dio_gltf_keep(loader, plan->node_counts[which], sizeof(uint32_t));
    if (loader->status) return;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        if (belongs_to(&mesh->primitives[i], which)) batch.primitives.items[batch.primitives.count++] = i;
    }
    dio_gltf_check(loader, dio_array_push(&loader->model->batches, batch));
    plan->batches[which] = loader->model->batches.count;
}

// How much larger than the mesh itself the node shows it.
static double scale_at_rest(const gltf_model *model, const dio_affine *worlds, uint32_t index, bool is_skinned) {
    const gltf_node *node = &model->nodes[index];
    if (is_skinned) {
        const gltf_skin *skin = &model->skins[node->skin];
        dio_affine bind = skin->inverse_binds ? dio_affine_of_matrix(skin->inverse_binds) : dio_affine_identity;
        dio_affine joint = dio_affine_multiply(&worlds[skin->joints.items[0]], &bind);
        return dio_affine_largest_scale(&joint);
    }
    float largest = node->instances.scales ? 0 : 1;
    for (size_t i = 0; node->instances.scales && i < (size_t)node->instance_count * 3; i++) {
        largest = fmaxf(largest, fabsf(node->instances.scales[i]));
    }
    return largest * dio_affine_largest_scale(&worlds[index]);
}

static void join_batch(gltf_model *model, const dio_affine *worlds, uint32_t node, const mesh_plan *plan, part which) {
    if (!plan->batches[which]) return;
    gltf_batch *batch = &model->batches.items[plan->batches[which] - 1];
    batch->nodes.items[batch->nodes.count++] = node;
    batch->radius = fmax(batch->radius, plan->radius * scale_at_rest(model, worlds, node, batch->is_skinned));
}

static void compose_at_rest(gltf_loader *loader, dio_affine *worlds) {
    const gltf_model *model = loader->model;
    for (size_t i = 0; i < count_in(model, DIO_MODEL_NODES) && !loader->status; i++) {
        uint32_t index = model->order[i];
        const gltf_node *node = &model->nodes[index];
        worlds[index] =
            node->parent == DIO_NO_INDEX ? node->local : dio_affine_multiply(&worlds[node->parent], &node->local);
        if (!dio_affine_fits_float(&worlds[index])) {
            dio_gltf_reject(loader, json_of(loader, DIO_MODEL_NODES, index), NULL,
                            "the transform, with its ancestors', is too large for float");
        }
    }
}

// A node is far if it can stray out of reach of its nearest far ancestor, or of the model's origin.
static void find_far_nodes(gltf_model *model, const dio_affine *worlds, double *strays) {
    double smallest = INFINITY;
    for (size_t i = 0; i < model->batches.count; i++) {
        if (model->batches.items[i].radius > 0) smallest = fmin(smallest, model->batches.items[i].radius);
    }
    double reach = RADII_WITHIN_REACH * (smallest < INFINITY ? smallest : 1);
    for (size_t i = 0; i < count_in(model, DIO_MODEL_NODES); i++) {
        gltf_node *node = &model->nodes[model->order[i]];
        bool is_root = node->parent == DIO_NO_INDEX;
        double scale = is_root ? 1 : dio_affine_largest_scale(&worlds[node->parent]);
        double stray =
            (is_root ? 0 : strays[node->parent]) + scale * fmax(dio_norm3(node->local.c[3]), node->farthest_key);
        node->reach = scale > 0 ? reach / scale : reach;
        node->is_far = stray > reach;
        strays[model->order[i]] = node->is_far ? 0 : stray;
    }
}

void dio_gltf_make_batches(gltf_loader *loader) {
    gltf_model *model = loader->model;
    uint32_t mesh_count = count_in(model, DIO_MODEL_MESHES), node_count = count_in(model, DIO_MODEL_NODES);
    mesh_plan *plans = dio_gltf_borrow(loader, mesh_count, sizeof *plans);
    dio_affine *worlds = dio_gltf_borrow(loader, node_count, sizeof *worlds);
    double *strays = dio_gltf_borrow(loader, node_count, sizeof *strays), element_total = 0;
    if (!dio_gltf_afford(loader, NULL, (double)node_count * BYTES_PER_NODE_ON_STAGE)) return;
    compose_at_rest(loader, worlds);
    for (size_t i = 0; i < mesh_count; i++) measure_mesh(&model->meshes[i], &plans[i]);
    for (size_t i = 0; i < node_count && !loader->status; i++) {
        if (model->nodes[i].mesh != DIO_NO_INDEX) plan_node(loader, i, plans, &element_total);
    }
    for (uint32_t i = 0; i < mesh_count; i++) {
        for (part which = 0; which < PART_COUNT; which++) open_batch(loader, i, which, &plans[i]);
    }
    if (loader->status) return;
    for (uint32_t i = 0; i < node_count; i++) {
        const gltf_node *node = &model->nodes[i];
        if (node->mesh == DIO_NO_INDEX) continue;
        join_batch(model, worlds, i, &plans[node->mesh], PART_RIGID);
        join_batch(model, worlds, i, &plans[node->mesh], jointed_part_of(node));
    }
    find_far_nodes(model, worlds, strays);
}
