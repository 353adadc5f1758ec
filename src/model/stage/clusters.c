// From posed rows to instance collections, joint matrices and morph weights.
//
// Space is cut into cells so large that most batches lie in one. Each cell that has instances is a cluster, whose float
// matrices are relative to an origin of its own.
#include "base/tasks.h"
#include "model/stage/stage.h"

#include <string.h>

// An instance this many radii from its origin is placed to a two-thousandth of one.
static const double RADII_FROM_ORIGIN = 8192;
// Tiny things scattered over an ordinary scene are not worth a surface each.
static const double SMALLEST_CELL = 2048;
enum { MOST_CLUSTERS = 1024, JOINTS_PER_TASK = 2048 };

void dio_stage_free_clusters(stage_clusters *clusters) {
    for (size_t i = 0; i < clusters->all.count; i++) {
        stage_cluster *cluster = &clusters->all.items[i];
        dio_instances_destroy(cluster->instances);
        dio_free(cluster->handles.items);
        dio_free(cluster->members.items);
        dio_free(cluster->worlds.items);
        dio_free(cluster->seated.items);
        dio_free(cluster->joints.items);
        dio_free(cluster->weights.items);
    }
    dio_free(clusters->all.items);
}

// ---- Sorting instances into cells ----

typedef struct sorter {
    stage_state *stage;
    const model_batch *batch;
    stage_clusters *clusters;
    double reach, cell_size;
    bool is_crowded; // the cells are too small for MOST_CLUSTERS
} sorter;

static bool is_within(const double *position, const double *origin, double reach) {
    return fabs(position[0] - origin[0]) <= reach && fabs(position[1] - origin[1]) <= reach &&
           fabs(position[2] - origin[2]) <= reach;
}

static dio_status add_cluster(sorter *self) {
    stage_state *stage = self->stage;
    stage_id_range ids = {dio_model_take_ids(self->batch->primitives.count),
                          (uint32_t)(self->clusters - stage->batches)};
    DIO_TRY(dio_array_push(&stage->id_ranges, ids));
    return dio_array_push(&self->clusters->all, (stage_cluster){.first_surface_id = ids.first});
}

// The origin is (0, 0, 0) if the position is near enough. Otherwise it stays where it was in the last frame, if that is
// near enough, so that unmoved matrices need no upload. Failing both, it is the position.
static dio_status open_cluster(sorter *self, const double *position, stage_cluster **out) {
    stage_clusters *clusters = self->clusters;
    if (clusters->used == clusters->all.count) DIO_TRY(add_cluster(self));
    stage_cluster *cluster = *out = &clusters->all.items[clusters->used++];
    const double *origin = is_within(position, cluster->origin, self->reach / 2) ? cluster->origin : position;
    memmove(cluster->origin, is_within(position, dio_zero3, self->reach / 2) ? dio_zero3 : origin,
            sizeof cluster->origin);
    cluster->members.count = cluster->worlds.count = 0;
    return DIO_OK;
}

// Cells are counted from the first cluster's origin. *out is NULL if there would be too many.
static dio_status find_cluster(sorter *self, const double *position, stage_cluster **out) {
    if (!self->clusters->used) return open_cluster(self, position, out);
    *out = self->clusters->all.items;
    const double *base = (*out)->origin;
    if (is_within(position, base, self->cell_size / 2)) return DIO_OK;
    double cell[3];
    for (size_t i = 0; i < 3; i++) cell[i] = floor((position[i] - base[i]) / self->cell_size + 0.5);
    uint64_t key = dio_hash(0, cell, sizeof cell);
    uintptr_t index = (uintptr_t)dio_table_get(&self->stage->cells, key);
    self->is_crowded = !index && self->clusters->used == MOST_CLUSTERS;
    *out = self->is_crowded ? NULL : &self->clusters->all.items[index];
    if (index || self->is_crowded) return DIO_OK;
    DIO_TRY(dio_table_put(&self->stage->cells, key, (void *)(uintptr_t)self->clusters->used));
    return open_cluster(self, position, out);
}

static dio_status add_instance(sorter *self, stage_member member, const dio_affine *world) {
    if (!dio_affine_fits_float(world)) return fail_overflow();
    stage_cluster *cluster = NULL;
    DIO_TRY(find_cluster(self, world->c[3], &cluster));
    if (!cluster) return DIO_OK;
    DIO_TRY(dio_array_push(&cluster->members, member));
    return dio_array_push(&cluster->worlds, dio_affine_to_matrix(world, cluster->origin));
}

static dio_status add_node(sorter *self, uint32_t placement, uint32_t node) {
    node_frame frame = dio_stage_node_frame(self->stage, placement, node, self->batch->is_skinned);
    for (uint32_t i = 0; i < frame.node->instance_count && !self->is_crowded; i++) {
        stage_member member = {placement, node, i, dio_stage_instance_id(self->stage, placement, node, i),
                               self->stage->rows.placements[placement].serial};
        dio_affine world;
        if (dio_stage_instance_world(&frame, i, &world)) DIO_TRY(add_instance(self, member, &world));
    }
    return DIO_OK;
}

static dio_status sort_into_cells(sorter *self) {
    const stage_state *stage = self->stage;
    dio_table *cells = &self->stage->cells;
    if (cells->count) memset(cells->slots, 0, cells->capacity * sizeof *cells->slots);
    cells->count = self->clusters->used = 0;
    self->is_crowded = false;
    for (uint32_t placement = 0; placement < stage->rows.placement_count; placement++) {
        for (size_t i = 0; i < self->batch->nodes.count && !self->is_crowded; i++) {
            uint32_t node = self->batch->nodes.items[i];
            if (stage->rows.flags[row_of(stage, placement, node)] & ROW_SHOWN) DIO_TRY(add_node(self, placement, node));
        }
    }
    return DIO_OK;
}

// ---- Poses ----

typedef struct palette_job {
    const stage_state *stage;
    stage_cluster *cluster;
    size_t joint_count;
    _Atomic bool has_overflowed;
} palette_job;

static void write_palettes(size_t begin, size_t end, void *context) {
    palette_job *job = context;
    for (size_t i = begin; i < end; i++) {
        dio_mat4 *palette = job->cluster->joints.items + i * job->joint_count;
        stage_member member = job->cluster->members.items[i];
        if (!dio_stage_write_palette(job->stage, member.placement, member.node, job->joint_count, palette)) {
            job->has_overflowed = true;
        }
    }
}

static dio_status write_poses(const stage_state *stage, const model_batch *batch, stage_cluster *cluster) {
    const model_mesh *mesh = &stage->model->meshes.items[batch->mesh];
    size_t count = cluster->members.count;
    size_t room = DIO_MAX(count, 1); // a hidden surface still needs its arrays
    DIO_TRY(dio_array_reserve(&cluster->weights, room * mesh->weight_count));
    for (size_t i = 0; mesh->weight_count && i < count; i++) {
        stage_member member = cluster->members.items[i];
        memcpy(cluster->weights.items + i * mesh->weight_count, weights_of(stage, member.placement, member.node),
               mesh->weight_count * sizeof(float));
    }
    if (!batch->is_skinned) return DIO_OK;
    DIO_TRY(dio_array_reserve(&cluster->joints, room * mesh->joint_count));
    palette_job job = {stage, cluster, mesh->joint_count, false};
    dio_parallel_for(count, JOINTS_PER_TASK / mesh->joint_count, write_palettes, &job);
    return job.has_overflowed ? fail_overflow() : DIO_OK;
}

// ---- Batches ----

static bool may_have_changed(const stage_state *stage, const model_batch *batch) {
    if (stage->needs_layout || batch->is_skinned || stage->model->meshes.items[batch->mesh].weight_count) return true;
    for (size_t placement = 0; placement < stage->rows.placement_count; placement++) {
        for (size_t i = 0; i < batch->nodes.count; i++) {
            if (stage->rows.updated[row_of(stage, placement, batch->nodes.items[i])]) return true;
        }
    }
    return false;
}

// An empty cluster has surfaces, so a renderer keeps their meshes and maps, and can prepare for them.
static dio_status keep_if_hidden(sorter *self) {
    bool is_in_scene = false,
         is_empty = !self->clusters->used && (self->stage->keeps_hidden || !self->stage->rows.placement_count);
    for (size_t i = 0; is_empty && i < self->batch->nodes.count; i++)
        is_in_scene |= self->stage->in_scene[self->batch->nodes.items[i]];
    self->clusters->is_hidden = is_in_scene;
    stage_cluster *cluster = NULL;
    return is_in_scene ? open_cluster(self, dio_zero3, &cluster) : DIO_OK;
}

static dio_status fill_batch(stage_state *stage, size_t index, double placement_scale) {
    sorter self = {.stage = stage, .batch = &stage->model->batches.items[index], .clusters = &stage->batches[index]};
    if (!may_have_changed(stage, self.batch)) return DIO_OK;
    self.reach = self.batch->radius * placement_scale * RADII_FROM_ORIGIN;
    self.cell_size = exp2(ceil(log2(fmax(2 * self.reach, SMALLEST_CELL)))); // steady while scales vary a little
    do {
        DIO_TRY(sort_into_cells(&self));
        self.cell_size *= 4;
    } while (self.is_crowded);
    DIO_TRY(keep_if_hidden(&self));
    for (size_t i = 0; i < self.clusters->used; i++) {
        stage_cluster *cluster = &self.clusters->all.items[i];
        DIO_TRY(dio_stage_fill_collection(stage, self.batch, cluster));
        DIO_TRY(write_poses(stage, self.batch, cluster));
    }
    return DIO_OK;
}

dio_status dio_stage_fill_clusters(stage_state *stage) {
    double placement_scale = 0;
    for (size_t i = 0; i < stage->rows.placement_count; i++) {
        if (stage->rows.placements[i].is_gap) continue;
        placement_scale = fmax(placement_scale, dio_affine_largest_scale(&stage->rows.placements[i].world));
    }
    for (size_t i = 0; i < stage->batch_count; i++) DIO_TRY(fill_batch(stage, i, placement_scale));
    memset(stage->rows.updated, 0, row_of(stage, stage->rows.placement_count, 0));
    return DIO_OK;
}
