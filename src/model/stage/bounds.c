// The exact box round what a stage shows.
#include "base/vector.h"
#include "model/stage/stage.h"

#include <diorama/bounds.h>

#include <string.h>

enum { VERTICES_AT_ONCE = 256 };

typedef struct extent {
    double low[3], high[3];
    bool has_overflowed;
} extent;

// One instance of one primitive.
typedef struct posed {
    dio_mesh_data mesh; // as it is now, which need not be as the file had it
    dio_bounds rest_bounds;
    dio_deformation pose; // with no morph weights if they are all 0
    dio_mat4 linear;      // the instance's world without its position, which is added in double
    double position[3];
} posed;

static extent extent_of(const posed *instance, dio_bounds box) {
    float low[3] = {box.min.x, box.min.y, box.min.z}, high[3] = {box.max.x, box.max.y, box.max.z};
    extent result = {.has_overflowed = !dio_all_finite(low, 3) || !dio_all_finite(high, 3)};
    for (size_t i = 0; i < 3; i++) {
        result.low[i] = instance->position[i] + low[i], result.high[i] = instance->position[i] + high[i];
    }
    return result;
}

static void include(extent *whole, extent part) {
    for (size_t i = 0; i < 3; i++) {
        whole->low[i] = fmin(whole->low[i], part.low[i]);
        whole->high[i] = fmax(whole->high[i], part.high[i]);
    }
    whole->has_overflowed |= part.has_overflowed;
}

static bool contains(const extent *whole, extent part) {
    bool inside = true;
    for (size_t i = 0; i < 3; i++) inside &= part.low[i] >= whole->low[i] && part.high[i] <= whole->high[i];
    return inside;
}

static extent measure_vertices(const posed *instance, size_t count) {
    dio_bounds box = dio_bounds_empty();
    float not_finite = 0; // 0 or NaN, since the comparisons would skip a NaN
    dio_vec3 points[VERTICES_AT_ONCE];
    for (size_t first = 0; first < count; first += VERTICES_AT_ONCE) {
        size_t run = DIO_MIN(count - first, VERTICES_AT_ONCE);
        if (dio_mesh_deform(&instance->mesh, &instance->pose, first, run, points, NULL, NULL)) break;
        for (size_t i = 0; i < run; i++) {
            dio_vec3 point = dio_apply_linear(&instance->linear, points[i]);
            box = (dio_bounds){dio_min3(box.min, point), dio_max3(box.max, point)};
            not_finite += point.x * 0 + point.y * 0 + point.z * 0;
        }
    }
    box.min.x += not_finite;
    return extent_of(instance, box);
}

// Whether each of the world's axes follows one of the mesh's, so that a box stays a box.
static bool keeps_axes(const dio_mat4 *world) {
    bool keeps = true;
    for (size_t row = 0; row < 3; row++)
        keeps &= (world->m[row] != 0) + (world->m[4 + row] != 0) + (world->m[8 + row] != 0) <= 1;
    return keeps;
}

static void measure(const posed *instance, extent *whole) {
    if (!instance->pose.joint_count && !instance->pose.morph_weight_count) {
        extent loose = extent_of(instance, dio_bounds_transform(instance->rest_bounds, &instance->linear));
        if (keeps_axes(&instance->linear)) include(whole, loose);
        if (contains(whole, loose)) return;
    }
    include(whole, measure_vertices(instance, instance->mesh.vertex_count));
}

// A first pass. One vertex of each instance gives a box that most instances lie inside, and those need no closer look.
static void sample(const posed *instance, extent *whole) {
    include(whole, measure_vertices(instance, 1));
}

// A pass over the instances of some placements.
typedef struct survey {
    stage_state *stage;
    size_t first_placement, end_placement;
    void (*visit)(const posed *instance, extent *whole);
    extent whole;
} survey;

static dio_deformation pose_of(survey *self, const model_batch *batch, size_t placement, uint32_t node) {
    const stage_state *stage = self->stage;
    const model_mesh *mesh = &stage->model->meshes.items[batch->mesh];
    dio_deformation pose = {stage->palette, batch->is_skinned ? mesh->joint_count : 0,
                            weights_of(stage, placement, node), 0};
    if (pose.joint_count && !dio_stage_write_palette(stage, placement, node, pose.joint_count, stage->palette)) {
        self->whole.has_overflowed = true;
    }
    for (size_t i = 0; i < mesh->weight_count; i++) {
        if (pose.morph_weights[i] != 0) pose.morph_weight_count = i + 1;
    }
    return pose;
}

static void visit_instances(survey *self, const node_frame *frame, posed *instance) {
    for (uint32_t i = 0; instance->mesh.vertex_count && i < frame->node->instance_count; i++) {
        dio_affine world;
        if (!dio_stage_instance_world(frame, i, &world)) continue;
        self->whole.has_overflowed |= !dio_affine_fits_float(&world);
        instance->linear = dio_affine_to_matrix(&world, world.c[3]);
        memcpy(instance->position, world.c[3], sizeof instance->position);
        self->visit(instance, &self->whole);
    }
}

static dio_status visit_node(survey *self, const model_batch *batch, size_t placement, uint32_t node) {
    const model_data *model = self->stage->model;
    node_frame frame = dio_stage_node_frame(self->stage, placement, node, batch->is_skinned);
    posed instance = {.mesh = dio_mesh_data_defaults(), .pose = pose_of(self, batch, placement, node)};
    for (size_t i = 0; i < batch->primitives.count; i++) {
        const model_primitive *primitive = &model->meshes.items[batch->mesh].primitives[batch->primitives.items[i]];
        dio_mesh mesh = model->geometries.items[dio_stage_binding(self->stage, primitive)->geometry].mesh;
        DIO_TRY(dio_mesh_get_data(mesh, &instance.mesh));
        DIO_TRY(dio_mesh_get_bounds(mesh, &instance.rest_bounds));
        visit_instances(self, &frame, &instance);
    }
    return DIO_OK;
}

static dio_status visit_batch(survey *self, const model_batch *batch) {
    for (size_t placement = self->first_placement; placement < self->end_placement; placement++) {
        const uint8_t *flags = self->stage->rows.flags + row_of(self->stage, placement, 0);
        for (size_t i = 0; i < batch->nodes.count; i++) {
            if (flags[batch->nodes.items[i]] & ROW_SHOWN)
                DIO_TRY(visit_node(self, batch, placement, batch->nodes.items[i]));
        }
    }
    return DIO_OK;
}

static dio_status measure_placements(stage_state *stage, uint32_t placement, extent *out) {
    survey self = {stage,
                   0,
                   stage->rows.placement_count,
                   sample,
                   {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, false}};
    if (placement == DIO_NO_INDEX) {
        dio_stage_pose(stage);
    } else {
        DIO_TRY(dio_stage_check_placement(stage, placement));
        dio_stage_pose_placement(stage, placement);
        self.first_placement = placement, self.end_placement = (size_t)placement + 1;
    }
    const model_batch *batches = stage->model->batches.items;
    for (size_t i = 0; i < stage->batch_count; i++) DIO_TRY(visit_batch(&self, &batches[i]));
    self.visit = measure;
    for (size_t i = 0; i < stage->batch_count; i++) DIO_TRY(visit_batch(&self, &batches[i]));
    *out = self.whole;
    return self.whole.has_overflowed ? fail_overflow() : DIO_OK;
}

dio_status dio_stage_get_bounds(dio_stage stage, uint32_t placement, dio_dvec3 *out_center, dio_bounds *out_box) {
    DIO_REQUIRE(out_center);
    DIO_REQUIRE(out_box);
    stage_state *self = NULL;
    extent whole;
    DIO_TRY(dio_stage_open(stage, &self));
    DIO_TRY(measure_placements(self, placement, &whole));
    bool is_empty = whole.low[0] > whole.high[0];
    double center[3] = {0, 0, 0}, half[3] = {0, 0, 0};
    for (size_t i = 0; !is_empty && i < 3; i++) {
        center[i] = (whole.low[i] + whole.high[i]) / 2;
        half[i] = (whole.high[i] - whole.low[i]) / 2;
    }
    *out_center = dio_dvec3_of(center);
    *out_box = is_empty ? dio_bounds_empty() : (dio_bounds){dio_scale3(dio_saturate3(half), -1), dio_saturate3(half)};
    return DIO_OK;
}
