// Groups the nodes that can be drawn together, and finds those that lie too far out for float.
#include "model/builder/steps.h"

// Float keeps an offset of this many radii to about a ten-thousandth of one.
static const double RADII_WITHIN_REACH = 1024;
enum { BYTES_PER_NODE_ON_STAGE = 200, BYTES_PER_INSTANCE_ON_STAGE = 150 };

// Which of a mesh's primitives a batch has. A node without a skin shows them all in one way. One with a skin shows
// those that have joints where the joints are, and the rest where it is itself.
typedef enum part { PART_WHOLE, PART_SKINNED, PART_UNSKINNED, PART_COUNT } part;

typedef struct mesh_plan {
    uint32_t node_counts[PART_COUNT];
    size_t batches[PART_COUNT]; // one more than the index, or 0
    double radius;              // about the mesh's own origin
    double element_count;
} mesh_plan;

static bool shows_part(const model_data *model, const model_node *node, part which) {
    bool is_skinned = node->skin != DIO_NO_INDEX && model->meshes.items[node->mesh].joint_count;
    return is_skinned == (which != PART_WHOLE);
}

static void measure_mesh(const model_data *model, const model_mesh *mesh, mesh_plan *plan) {
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        const model_geometry *geometry = geometry_of(model, &mesh->primitives[i]);
        dio_vec3 low = geometry->bounds.min, high = geometry->bounds.max;
        double corner[3] = {fmaxf(-low.x, high.x), fmaxf(-low.y, high.y), fmaxf(-low.z, high.z)};
        plan->radius = fmax(plan->radius, dio_norm3(corner));
        plan->element_count += geometry->element_count;
    }
}

// A node loses a skin that does not fit its mesh, and then shows the mesh as it was bound.
static dio_status check_skin(model_builder *builder, uint32_t index) {
    model_node *node = &builder->model->nodes.items[index];
    if (node->skin == DIO_NO_INDEX) return DIO_OK;
    uint32_t skin = node->skin, needs = builder->model->meshes.items[node->mesh].joint_count;
    uint32_t has = builder->model->skins.items[skin].joints.count;
    if (needs <= has) return DIO_OK;
    node->skin = DIO_NO_INDEX;
    if (!has) return DIO_OK; // its reader has warned of it
    return dio_builder_warn(builder, DIO_PATH("nodes[%u].skin", index),
                            "meshes[%u] uses joint %u, and skins[%u] has %u joints; the mesh is not skinned",
                            node->mesh, needs - 1, skin, has);
}

// Checks what one node will cost on a stage, and counts it into its mesh's plan.
static dio_status plan_node(model_builder *builder, uint32_t index, mesh_plan *plans, double *element_total) {
    const model_data *model = builder->model;
    const model_node *node = &model->nodes.items[index];
    const model_mesh *mesh = &model->meshes.items[node->mesh];
    DIO_TRY(check_skin(builder, index));
    for (part which = 0; which < PART_COUNT; which++)
        plans[node->mesh].node_counts[which] += shows_part(model, node, which);
    uint32_t joints = shows_part(model, node, PART_SKINNED) ? mesh->joint_count : 0;
    size_t bytes = BYTES_PER_INSTANCE_ON_STAGE + joints * sizeof(dio_mat4) + mesh->weight_count * sizeof(float);
    DIO_TRY(dio_builder_spend(builder, (double)node->instance_count * (double)bytes));
    *element_total += node->instance_count * plans[node->mesh].element_count;
    return dio_check_model_limit(*element_total, "triangles to draw", (double)builder->options.max_triangles,
                                 "max_triangles");
}

static bool belongs_to(const model_data *model, const model_primitive *primitive, part which) {
    const model_geometry *geometry = geometry_of(model, primitive);
    return geometry->mesh.id && (which == PART_WHOLE || (geometry->joint_count > 0) == (which == PART_SKINNED));
}

static dio_status open_batch(model_builder *builder, uint32_t mesh_index, part which, mesh_plan *plan) {
    model_data *model = builder->model;
    const model_mesh *mesh = &model->meshes.items[mesh_index];
    model_batch batch = {.mesh = mesh_index, .is_skinned = which == PART_SKINNED};
    size_t count = 0;
    for (size_t i = 0; i < mesh->primitive_count; i++) count += belongs_to(model, &mesh->primitives[i], which);
    if (!count || !plan->node_counts[which]) return DIO_OK;
    DIO_TRY(dio_builder_keep(builder, count, sizeof(uint32_t), &batch.primitives.items));
    DIO_TRY(dio_builder_keep(builder, plan->node_counts[which], sizeof(uint32_t), &batch.nodes.items));
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        if (belongs_to(model, &mesh->primitives[i], which)) batch.primitives.items[batch.primitives.count++] = i;
    }
    DIO_TRY(dio_array_push(&model->batches, batch));
    plan->batches[which] = model->batches.count;
    return DIO_OK;
}

// How much larger than the mesh itself the node shows it.
static double scale_at_rest(const model_data *model, const dio_affine *worlds, uint32_t index, bool is_skinned) {
    const model_node *node = &model->nodes.items[index];
    float largest = node->instances.scales ? 0 : 1;
    for (size_t i = 0; node->instances.scales && i < (size_t)node->instance_count * 3; i++) {
        if (isfinite(node->instances.scales[i])) largest = fmaxf(largest, fabsf(node->instances.scales[i]));
    }
    if (!is_skinned) return largest * dio_affine_largest_scale(&worlds[index]);
    const model_skin *skin = &model->skins.items[node->skin];
    dio_affine bind = skin->inverse_binds ? dio_affine_of_matrix(skin->inverse_binds) : dio_affine_identity;
    dio_affine joint = dio_affine_multiply(&worlds[skin->joints.items[0]], &bind);
    return fmin(largest * dio_affine_largest_scale(&joint), FLT_MAX);
}

static void join_batches(model_data *model, const dio_affine *worlds, uint32_t index, const mesh_plan *plans) {
    const model_node *node = &model->nodes.items[index];
    const mesh_plan *plan = &plans[node->mesh];
    for (part which = 0; which < PART_COUNT; which++) {
        if (!plan->batches[which] || !shows_part(model, node, which)) continue;
        model_batch *batch = &model->batches.items[plan->batches[which] - 1];
        batch->nodes.items[batch->nodes.count++] = index;
        batch->has_colors |= node->instances.colors != NULL;
        batch->radius = fmax(batch->radius, plan->radius * scale_at_rest(model, worlds, index, batch->is_skinned));
    }
}

static dio_status compose_at_rest(const model_data *model, dio_affine *worlds) {
    for (size_t i = 0; i < model->nodes.count; i++) {
        uint32_t index = model->order[i];
        const model_node *node = &model->nodes.items[index];
        worlds[index] =
            node->parent == DIO_NO_INDEX ? node->local : dio_affine_multiply(&worlds[node->parent], &node->local);
        bool shows_something = node->mesh != DIO_NO_INDEX || node->light != DIO_NO_INDEX;
        if (shows_something && !dio_affine_fits_float(&worlds[index])) {
            return dio_fail(DIO_MODEL_INVALID, DIO_PATH("nodes[%u]", index),
                            "the transform, with its ancestors', is too large for float");
        }
    }
    return DIO_OK;
}

// A node is far if its offsets, added up from its nearest far ancestor or from the model's origin, can exceed what
// float holds precisely. `strays` is room for those sums.
static void find_far_nodes(model_data *model, const dio_affine *worlds, double *strays) {
    double smallest = INFINITY;
    for (size_t i = 0; i < model->batches.count; i++) {
        if (model->batches.items[i].radius > 0) smallest = fmin(smallest, model->batches.items[i].radius);
    }
    double reach = RADII_WITHIN_REACH * (smallest < INFINITY ? smallest : 1);
    for (size_t i = 0; i < count_in(model, DIO_MODEL_NODES); i++) {
        model_node *node = &model->nodes.items[model->order[i]];
        bool is_root = node->parent == DIO_NO_INDEX;
        double scale = is_root ? 1 : dio_affine_largest_scale(&worlds[node->parent]);
        double stray =
            (is_root ? 0 : strays[node->parent]) + scale * fmax(dio_norm3(node->local.c[3]), node->farthest_key);
        node->reach = scale > 0 ? reach / scale : reach;
        node->is_far = stray > reach;
        strays[model->order[i]] = node->is_far ? 0 : stray;
    }
}

static dio_status open_batches(model_builder *builder, mesh_plan *plans) {
    const model_data *model = builder->model;
    double element_total = 0;
    for (size_t i = 0; i < model->meshes.count; i++) measure_mesh(model, &model->meshes.items[i], &plans[i]);
    for (size_t i = 0; i < model->mesh_nodes.count; i++) {
        dio_status status = plan_node(builder, model->mesh_nodes.items[i], plans, &element_total);
        if (status) return dio_builder_locate(status, DIO_PATH("nodes[%u]", model->mesh_nodes.items[i]));
    }
    for (uint32_t i = 0; i < model->meshes.count; i++) {
        for (part which = 0; which < PART_COUNT; which++) DIO_TRY(open_batch(builder, i, which, &plans[i]));
    }
    return DIO_OK;
}

dio_status dio_builder_make_batches(model_builder *builder) {
    model_data *model = builder->model;
    mesh_plan *plans = NULL;
    dio_affine *worlds = NULL;
    double *strays = NULL;
    DIO_TRY(dio_builder_spend(builder, (double)(model->nodes.count * BYTES_PER_NODE_ON_STAGE)));
    DIO_TRY(dio_builder_borrow(builder, model->meshes.count, sizeof *plans, &plans));
    DIO_TRY(dio_builder_borrow(builder, model->nodes.count, sizeof *worlds, &worlds));
    DIO_TRY(dio_builder_borrow(builder, model->nodes.count, sizeof *strays, &strays));
    DIO_TRY(compose_at_rest(model, worlds));
    DIO_TRY(open_batches(builder, plans));
    for (size_t i = 0; i < model->mesh_nodes.count; i++) join_batches(model, worlds, model->mesh_nodes.items[i], plans);
    find_far_nodes(model, worlds, strays);
    return DIO_OK;
}
