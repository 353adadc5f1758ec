// From posed rows to instance collections, joint matrices and morph weights.
//
// Space is cut into cells so large that most batches lie in one. Each cell that has instances is a cluster, whose float
// matrices are relative to an origin of its own.
#include "base/tasks.h"
#include "gltf/stage.h"

#include <string.h>

// An instance this many radii from its origin is placed to a two-thousandth of one.
static const double RADII_FROM_ORIGIN = 8192;
// Tiny things scattered over an ordinary scene are not worth a surface each.
static const double SMALLEST_CELL = 2048;
enum { MOST_CLUSTERS = 1024, JOINTS_PER_TASK = 2048 };

void dio_gltf_free_clusters(gltf_clusters *clusters) {
    for (size_t i = 0; i < clusters->all.count; i++) {
        gltf_cluster *cluster = &clusters->all.items[i];
        dio_instances_destroy(cluster->instances);
        dio_free(cluster->ids.items);
        dio_free(cluster->members.items);
        dio_free(cluster->worlds.items);
        dio_free(cluster->joints.items);
        dio_free(cluster->weights.items);
    }
    dio_free(clusters->all.items);
}

// ---- Sorting instances into cells ----

typedef struct sorter {
    gltf_stage *stage;
    const gltf_batch *batch;
    gltf_clusters *clusters;
    double reach, cell_size;
    bool is_crowded; // the cells are too small for MOST_CLUSTERS
} sorter;

static bool is_within(const double *position, const double *origin, double reach) {
    return fabs(position[0] - origin[0]) <= reach && fabs(position[1] - origin[1]) <= reach &&
           fabs(position[2] - origin[2]) <= reach;
}

// Its origin is (0, 0, 0) if it can be, else where it was before for as long as it can, else at its first instance.
static dio_status open_cluster(sorter *self, const double *position, gltf_cluster **out) {
    gltf_clusters *clusters = self->clusters;
    if (clusters->used == clusters->all.count) {
        gltf_cluster fresh = {.first_surface_id = dio_gltf_take_ids(self->batch->primitives.count)};
        DIO_TRY(dio_array_push(&clusters->all, fresh));
    }
    gltf_cluster *cluster = *out = &clusters->all.items[clusters->used++];
    const double *origin = is_within(position, cluster->origin, self->reach / 2) ? cluster->origin : position;
    memmove(cluster->origin, is_within(position, dio_zero3, self->reach / 2) ? dio_zero3 : origin,
            sizeof cluster->origin);
    cluster->members.count = cluster->worlds.count = 0;
    return DIO_OK;
}

// Cells are counted from the first cluster's origin. *out is NULL if there would be too many.
static dio_status find_cluster(sorter *self, const double *position, gltf_cluster **out) {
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

static dio_status add_instance(sorter *self, gltf_member member, const dio_affine *world) {
    if (!dio_affine_fits_float(world)) return fail_overflow();
    gltf_cluster *cluster = NULL;
    DIO_TRY(find_cluster(self, world->c[3], &cluster));
    if (!cluster) return DIO_OK;
    DIO_TRY(dio_array_push(&cluster->members, member));
    return dio_array_push(&cluster->worlds, dio_affine_to_matrix(world, cluster->origin));
}

static bool is_mirrored(const gltf_stage *stage, size_t placement, uint32_t node) {
    dio_affine in_model = dio_affine_of_matrix(&stage->rows.worlds[row_of(stage, placement, node)]);
    return dio_affine_determinant(&in_model) < 0;
}

// Joints alone move a skinned mesh. So its matrix only takes it to its first joint's anchor, and mirrors it if the node
// is mirrored, since that decides which side is the front (glTF 2.0, section 3.7.2.1); the joints undo the mirror.
static dio_affine skinned_world(const gltf_stage *stage, size_t placement, uint32_t node) {
    const gltf_skin *skin = &stage->model->skins[stage->model->nodes[node].skin];
    dio_affine frame = dio_affine_identity;
    if (is_mirrored(stage, placement, node)) frame.c[0][0] = -1;
    memcpy(frame.c[3], anchor_position(stage, placement, skin->joints.items[0]), sizeof frame.c[3]);
    return dio_affine_multiply(&stage->rows.placements[placement].world, &frame);
}

static dio_status add_node(sorter *self, uint32_t placement, uint32_t index) {
    const gltf_stage *stage = self->stage;
    const gltf_node *node = &stage->model->nodes[index];
    dio_affine world =
        self->batch->is_skinned ? skinned_world(stage, placement, index) : dio_gltf_node_world(stage, placement, index);
    if (!node->is_instanced) return add_instance(self, (gltf_member){placement, index, 0}, &world);
    for (uint32_t i = 0; i < node->instance_count && !self->is_crowded; i++) {
        dio_affine local = dio_gltf_instance_transform(node, i), instance = dio_affine_multiply(&world, &local);
        DIO_TRY(add_instance(self, (gltf_member){placement, index, i}, &instance));
    }
    return DIO_OK;
}

static dio_status sort_into_cells(sorter *self) {
    const gltf_stage *stage = self->stage;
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

// ---- Collections ----

static dio_status resize_collection(gltf_cluster *cluster) {
    size_t count = cluster->members.count;
    DIO_TRY(dio_array_reserve(&cluster->ids, count));
    if (!cluster->instances.id) DIO_TRY(dio_instances_create(count, NULL, 0, &cluster->instances));
    for (; cluster->ids.count > count; cluster->ids.count--) {
        DIO_TRY(dio_instances_remove(cluster->instances, cluster->ids.items[cluster->ids.count - 1]));
    }
    size_t had = cluster->ids.count;
    if (had == count) return DIO_OK;
    DIO_TRY(dio_instances_grow(cluster->instances, count));
    DIO_TRY(dio_instances_add_many(cluster->instances, count - had, NULL, 0, cluster->ids.items + had));
    cluster->ids.count = count;
    return DIO_OK;
}

// Only the runs that differ are written, so that only they are uploaded.
static dio_status write_worlds(gltf_cluster *cluster) {
    dio_instances_view view = dio_instances_view_defaults();
    DIO_TRY(dio_instances_get_view(cluster->instances, &view));
    const char *records = view.records;
    const dio_mat4 *worlds = cluster->worlds.items;
    size_t count = cluster->worlds.count;
    for (size_t first = 0, end = 0; first < count; first = ++end) {
        while (end < count && memcmp(records + end * view.stride, &worlds[end], sizeof *worlds) != 0) end++;
        if (end == first) continue;
        DIO_TRY(dio_instances_set_worlds(cluster->instances, cluster->ids.items + first, end - first, worlds, count,
                                         first));
    }
    return DIO_OK;
}

// ---- Poses ----

typedef struct palette_job {
    const gltf_stage *stage;
    gltf_cluster *cluster;
    size_t joint_count;
    _Atomic bool has_overflowed;
} palette_job;

// The compiler's own vectors, which it maps to those of any processor.
typedef float column __attribute__((vector_size(16)));

// The inverse bind matrix is taken to be affine, whatever its last row holds. Returns whether all is finite.
static bool write_palette(const gltf_stage *stage, gltf_member member, size_t count, dio_mat4 *out) {
    static const dio_mat4 identity = DIO_MAT4_IDENTITY;
    const gltf_skin *skin = &stage->model->skins[stage->model->nodes[member.node].skin];
    const dio_mat4 *worlds = &stage->rows.worlds[row_of(stage, member.placement, 0)];
    const double *base = anchor_position(stage, member.placement, skin->joints.items[0]);
    column mirror = {is_mirrored(stage, member.placement, member.node) ? -1.0f : 1.0f, 1, 1, 1}, poison = {0};
    for (size_t i = 0; i < count; i++) {
        uint32_t joint = skin->joints.items[i];
        column world[4];
        memcpy(world, &worlds[joint], sizeof world);
        const double *anchor = anchor_position(stage, member.placement, joint);
        if (anchor != base)
            world[3] +=
                (column){(float)(anchor[0] - base[0]), (float)(anchor[1] - base[1]), (float)(anchor[2] - base[2]), 0};
        const float *bind = skin->inverse_binds ? skin->inverse_binds[i].m : identity.m;
        for (size_t k = 0; k < 16; k += 4) {
            column sum = world[0] * bind[k] + world[1] * bind[k + 1] + world[2] * bind[k + 2];
            sum = (k == 12 ? sum + world[3] : sum) * mirror;
            memcpy(out[i].m + k, &sum, sizeof sum);
            poison += sum * 0;
        }
    }
    return poison[0] + poison[1] + poison[2] == 0;
}

static void write_palettes(size_t begin, size_t end, void *context) {
    palette_job *job = context;
    for (size_t i = begin; i < end; i++) {
        dio_mat4 *palette = job->cluster->joints.items + i * job->joint_count;
        if (!write_palette(job->stage, job->cluster->members.items[i], job->joint_count, palette))
            job->has_overflowed = true;
    }
}

static dio_status write_poses(const gltf_stage *stage, const gltf_batch *batch, gltf_cluster *cluster) {
    const gltf_mesh *mesh = &stage->model->meshes[batch->mesh];
    size_t count = cluster->members.count;
    DIO_TRY(dio_array_reserve(&cluster->weights, count * mesh->weight_count));
    for (size_t i = 0; mesh->weight_count && i < count; i++) {
        gltf_member member = cluster->members.items[i];
        memcpy(cluster->weights.items + i * mesh->weight_count, weights_of(stage, member.placement, member.node),
               mesh->weight_count * sizeof(float));
    }
    if (!batch->is_skinned) return DIO_OK;
    DIO_TRY(dio_array_reserve(&cluster->joints, count * mesh->joint_count));
    palette_job job = {stage, cluster, mesh->joint_count, false};
    dio_parallel_for(count, JOINTS_PER_TASK / mesh->joint_count, write_palettes, &job);
    return job.has_overflowed ? fail_overflow() : DIO_OK;
}

// ---- Batches ----

static bool may_have_changed(const gltf_stage *stage, const gltf_batch *batch) {
    if (stage->needs_layout || batch->is_skinned || stage->model->meshes[batch->mesh].weight_count) return true;
    for (size_t placement = 0; placement < stage->rows.placement_count; placement++) {
        for (size_t i = 0; i < batch->nodes.count; i++) {
            if (stage->rows.updated[row_of(stage, placement, batch->nodes.items[i])]) return true;
        }
    }
    return false;
}

static dio_status fill_batch(gltf_stage *stage, size_t index, double placement_scale) {
    sorter self = {.stage = stage, .batch = &stage->model->batches.items[index], .clusters = &stage->batches[index]};
    if (!may_have_changed(stage, self.batch)) return DIO_OK;
    self.reach = self.batch->radius * placement_scale * RADII_FROM_ORIGIN;
    self.cell_size = exp2(ceil(log2(fmax(2 * self.reach, SMALLEST_CELL)))); // steady while scales vary a little
    do {
        DIO_TRY(sort_into_cells(&self));
        self.cell_size *= 4;
    } while (self.is_crowded);
    for (size_t i = 0; i < self.clusters->used; i++) {
        gltf_cluster *cluster = &self.clusters->all.items[i];
        DIO_TRY(resize_collection(cluster));
        DIO_TRY(write_worlds(cluster));
        DIO_TRY(write_poses(stage, self.batch, cluster));
    }
    return DIO_OK;
}

dio_status dio_gltf_fill_clusters(gltf_stage *stage) {
    double placement_scale = 0;
    for (size_t i = 0; i < stage->rows.placement_count; i++) {
        placement_scale = fmax(placement_scale, dio_affine_largest_scale(&stage->rows.placements[i].world));
    }
    for (size_t i = 0; i < stage->batch_count; i++) DIO_TRY(fill_batch(stage, i, placement_scale));
    return DIO_OK;
}
