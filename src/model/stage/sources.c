// From a surface and an instance back to the placement, node and primitive that they show.
//
// Slots and positions in the array of surfaces shift whenever something is hidden, and a pick arrives some frames late.
// So each instance carries an id that depends only on the model, and a surface's id never changes its meaning.
#include "base/options.h"
#include "model/stage/stage.h"

DIO_DEFINE_DEFAULTS(dio_stage_source, dio_stage_source, material, .material = DIO_NO_INDEX);

// Tells an id from a slot.
static const uint32_t ID_MARK = UINT32_C(1) << 31;

uint32_t dio_stage_instance_id(const stage_state *stage, uint32_t placement, uint32_t node, uint32_t node_instance) {
    const model_data *model = stage->model;
    return ID_MARK | (placement * model->instance_count + model->nodes.items[node].first_instance + node_instance);
}

const model_binding *dio_stage_binding(const stage_state *stage, const model_primitive *primitive) {
    for (size_t i = 1; i < primitive->binding_count; i++) {
        if (primitive->bindings[i].variant == stage->variant) return &primitive->bindings[i];
    }
    return primitive->bindings;
}

// Fills in all but the primitive and the material.
static dio_status decode_id(const model_data *model, size_t id, const char *path, dio_stage_source *out) {
    if (id < ID_MARK || id - ID_MARK >= ID_MARK || !model->instance_count) {
        return dio_fail(DIO_ARGUMENT, path, "%zu is no instance of this stage", id);
    }
    uint32_t ordinal = (uint32_t)(id - ID_MARK) % model->instance_count;
    const uint32_t *nodes = model->mesh_nodes.items;
    for (size_t count = model->mesh_nodes.count; count > 1; count -= count / 2) {
        if (model->nodes.items[nodes[count / 2]].first_instance <= ordinal) nodes += count / 2;
    }
    const model_node *node = &model->nodes.items[*nodes];
    *out = (dio_stage_source){.struct_size = sizeof *out,
                              .placement = (uint32_t)(id - ID_MARK) / model->instance_count,
                              .node = *nodes,
                              .node_instance = ordinal - node->first_instance,
                              .mesh = node->mesh,
                              .primitive = DIO_NO_INDEX,
                              .material = DIO_NO_INDEX};
    return DIO_OK;
}

static void name_primitive(const stage_state *stage, uint32_t primitive, dio_stage_source *source) {
    source->primitive = primitive;
    source->material =
        dio_stage_binding(stage, &stage->model->meshes.items[source->mesh].primitives[primitive])->material;
}

// For an id that the caller gave to a whole placement. The node is known only if no other shows that mesh.
static dio_status find_shared_id(const stage_state *stage, const model_batch *batch, uint32_t id,
                                 dio_stage_source *out) {
    for (uint32_t i = 0; id && i < stage->rows.placement_count; i++) {
        if (stage->rows.placements[i].id != id || stage->rows.placements[i].is_gap) continue;
        *out = dio_stage_source_defaults();
        out->placement = i, out->mesh = batch->mesh;
        out->node = batch->nodes.count == 1 ? batch->nodes.items[0] : DIO_NO_INDEX;
        return DIO_OK;
    }
    return dio_fail(DIO_ARGUMENT, "pick.instance", "%u is no instance of this stage, nor the id of a placement", id);
}

dio_status dio_stage_resolve_pick(dio_stage stage, const dio_pick *pick, dio_stage_source *out) {
    DIO_REQUIRE(pick);
    stage_state *self = NULL;
    DIO_TRY(dio_stage_open(stage, &self));
    const stage_id_range *range = self->id_ranges.items;
    for (size_t count = self->id_ranges.count; count > 1; count -= count / 2) {
        if (range[count / 2].first <= pick->surface_id) range += count / 2;
    }
    const model_batch *batch = self->id_ranges.count ? &self->model->batches.items[range->batch] : NULL;
    if (!batch || !pick->surface_number || pick->surface_id - range->first >= batch->primitives.count) {
        return dio_fail(DIO_ARGUMENT, "pick", "is of nothing that this stage has shown");
    }
    dio_stage_source source;
    DIO_TRY(pick->instance < ID_MARK ? find_shared_id(self, batch, pick->instance, &source)
                                     : decode_id(self->model, pick->instance, "pick.instance", &source));
    if (source.mesh != batch->mesh) return dio_fail(DIO_ARGUMENT, "pick.instance", "is not one of that surface's");
    name_primitive(self, batch->primitives.items[pick->surface_id - range->first], &source);
    return dio_write_result(out, &source, "out");
}

static dio_status id_in_slot(const stage_state *stage, size_t surface, size_t slot, size_t *out) {
    if (surface >= stage->sources.count) {
        return dio_fail(DIO_ARGUMENT, "surface", "is %zu, and the stage has %zu", surface, stage->sources.count);
    }
    const stage_cluster *cluster = stage->sources.items[surface].cluster;
    if (slot >= cluster->members.count) {
        return dio_fail(DIO_ARGUMENT, "instance", "is %zu, and the surface has %zu", slot, cluster->members.count);
    }
    *out = cluster->members.items[slot].source;
    return DIO_OK;
}

dio_status dio_stage_get_source(dio_stage stage, size_t surface, size_t instance, dio_stage_source *out) {
    stage_state *self = NULL;
    DIO_TRY(dio_stage_open_updated(stage, &self));
    size_t id = instance;
    if (instance < ID_MARK) DIO_TRY(id_in_slot(self, surface, instance, &id));
    dio_stage_source source;
    DIO_TRY(decode_id(self->model, id, "instance", &source));
    const stage_surface_source *shown = surface < self->sources.count ? &self->sources.items[surface] : NULL;
    if (shown && self->model->batches.items[shown->batch].mesh == source.mesh)
        name_primitive(self, shown->primitive, &source);
    return dio_write_result(out, &source, "out");
}
