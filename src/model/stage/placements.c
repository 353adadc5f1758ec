// Placements by handle. A removed one leaves a gap in the numbers, which the next one fills.
#include "base/handle.h"
#include "base/vector.h"
#include "model/rotations.h"
#include "model/stage/stage.h"

#include <string.h>

static const dio_kind placement_kind = {"placement"};

// What a handle leads to. The placement itself moves in memory when the rows grow.
typedef struct placement_link {
    dio_stage stage;
    uint32_t number;
} placement_link;

dio_status dio_placement_open(dio_placement handle, const char *path, stage_state **out, uint32_t *out_number) {
    const placement_link *link = dio_handle_get(&placement_kind, handle.id, path);
    if (!link) return DIO_HANDLE;
    *out_number = link->number;
    return dio_stage_open(link->stage, out);
}

void dio_stage_end_handle(stage_placement *placement) {
    dio_free(dio_handle_destroy(&placement_kind, placement->handle.id));
    placement->handle = (dio_placement){0};
}

// ---- Coming and going ----

static dio_status create_handle(dio_stage stage, uint32_t number, dio_placement *out) {
    placement_link *link = dio_duplicate(&(placement_link){stage, number}, 1, sizeof *link);
    if (!link) return DIO_OUT_OF_MEMORY;
    dio_status status = dio_handle_create(&placement_kind, link, &out->id);
    if (status) dio_free(link);
    if (!status) dio_stage_find(stage)->keeps_instances = true;
    return status;
}

dio_status dio_placement_create(dio_stage stage, dio_placement *out) {
    DIO_REQUIRE(out);
    stage_state *self = NULL;
    DIO_TRY(dio_stage_open(stage, &self));
    uint32_t count = self->rows.placement_count, number = self->first_gap == DIO_NO_INDEX ? count : self->first_gap;
    stage_placement added = {0};
    DIO_TRY(create_handle(stage, number, &added.handle));
    dio_status status = number == count ? dio_stage_resize_rows(self, count + 1) : DIO_OK;
    if (status) return dio_stage_end_handle(&added), status;
    if (number < count) {
        self->first_gap = self->rows.placements[number].next_gap;
        dio_stage_restart_placement(self, number);
    }
    *out = self->rows.placements[number].handle = added.handle;
    self->rows.placements[number].serial = ++self->last_serial;
    return DIO_OK;
}

void dio_placement_destroy(dio_placement placement) {
    const placement_link *link = dio_handle_find(&placement_kind, placement.id);
    if (!link) return;
    stage_state *stage = dio_stage_find(link->stage); // whose model may have gone
    uint32_t number = link->number;
    stage_placement *removed = &stage->rows.placements[number];
    dio_stage_end_handle(removed);
    removed->is_gap = removed->needs_showing = stage->is_stale = stage->keeps_hidden = true;
    removed->next_gap = stage->first_gap;
    stage->first_gap = number;
}

uint32_t dio_placement_number(dio_placement placement) {
    const placement_link *link = dio_handle_find(&placement_kind, placement.id);
    return link ? link->number : DIO_NO_INDEX - 1; // since DIO_NO_INDEX may stand for all
}

dio_status dio_stage_get_placement(dio_stage stage, uint32_t number, dio_placement *out) {
    DIO_REQUIRE(out);
    stage_state *self = NULL;
    DIO_TRY(dio_stage_open(stage, &self));
    DIO_TRY(dio_stage_check_placement(self, number));
    dio_placement *handle = &self->rows.placements[number].handle;
    if (!handle->id) DIO_TRY(create_handle(stage, number, handle));
    *out = *handle;
    return DIO_OK;
}

// ---- Where it is ----

dio_status dio_placement_set_pose(dio_placement placement, const dio_dtransform *pose) {
    DIO_REQUIRE(pose);
    stage_state *stage = NULL;
    uint32_t number = 0;
    DIO_TRY(dio_placement_open(placement, "placement", &stage, &number));
    if (!dio_model_is_sound_pose(pose)) return dio_model_fail_pose("pose");
    dio_stage_put(stage, number, pose);
    return DIO_OK;
}

dio_status dio_placement_get_pose(dio_placement placement, dio_dtransform *out) {
    DIO_REQUIRE(out);
    stage_state *stage = NULL;
    uint32_t number = 0;
    DIO_TRY(dio_placement_open(placement, "placement", &stage, &number));
    *out = stage->rows.placements[number].pose;
    return DIO_OK;
}

dio_status dio_placement_move(dio_placement placement, const dio_dtransform *step) {
    DIO_REQUIRE(step);
    dio_dtransform pose;
    DIO_TRY(dio_placement_get_pose(placement, &pose));
    if (!dio_model_is_sound_pose(step)) return dio_model_fail_pose("step");
    dio_affine world = affine_of_pose(&pose);
    dio_affine mirror = {
        {{copysign(1, pose.scale.x)}, {0, copysign(1, pose.scale.y)}, {0, 0, copysign(1, pose.scale.z)}}};
    model_rotation turn = rotation_in_space(rotation_of(step->quaternion).q, &mirror);
    pose.position = apply_affine(&world, step->position, 1);
    pose.quaternion = dio_quaternion_of(rotation_product(rotation_of(pose.quaternion).q, turn.q).q);
    return dio_placement_set_pose(placement, &pose);
}

// The nearest pose, which has no shear. A mirror becomes a negative scale.x.
static dio_dtransform pose_near(const dio_affine *world) {
    double sign = dio_affine_determinant(world) < 0 ? -1 : 1;
    dio_dtransform pose = DIO_DTRANSFORM_IDENTITY;
    pose.position = dio_dvec3_of(world->c[3]);
    pose.scale =
        dio_saturate3((double[]){sign * dio_norm3(world->c[0]), dio_norm3(world->c[1]), dio_norm3(world->c[2])});
    if (pose.scale.z == 0) return pose;
    dio_axes axes = dio_axes_facing(dio_dvec3_of(world->c[2]), dio_dvec3_of(world->c[1]));
    pose.quaternion = dio_quaternion_of_axes(&axes);
    return pose;
}

dio_status dio_placement_snap_to_node(dio_placement placement, dio_placement holder, uint32_t node,
                                      const dio_dtransform *offset) {
    stage_state *stage = NULL;
    uint32_t number = 0;
    DIO_TRY(dio_placement_open(holder, "holder", &stage, &number));
    DIO_TRY(dio_model_check_entry(stage->model, DIO_MODEL_NODES, node, "node"));
    if (offset && !dio_model_is_sound_pose(offset)) return dio_model_fail_pose("offset");
    dio_stage_pose_node(stage, number, node);
    dio_affine hand = dio_stage_node_world(stage, number, node);
    dio_affine grip = offset ? affine_of_pose(offset) : dio_affine_identity, world = dio_affine_multiply(&hand, &grip);
    if (!dio_affine_fits_float(&world)) return fail_overflow();
    dio_dtransform pose = pose_near(&world);
    return dio_placement_set_pose(placement, &pose);
}

// ---- How it looks ----

dio_status dio_placement_set_visible(dio_placement placement, bool visible) {
    const placement_link *link = dio_handle_get(&placement_kind, placement.id, "placement");
    return link ? dio_stage_show_node(link->stage, link->number, DIO_NO_INDEX, visible) : DIO_HANDLE;
}

dio_status dio_placement_set_id(dio_placement placement, uint32_t id) {
    stage_state *stage = NULL;
    uint32_t number = 0;
    DIO_TRY(dio_placement_open(placement, "placement", &stage, &number));
    if (id > INT32_MAX) return dio_fail(DIO_ARGUMENT, "id", "is %u, which is above INT32_MAX", id);
    stage->rows.placements[number].id = id;
    stage->is_stale = stage->needs_layout = true;
    return DIO_OK;
}

dio_status dio_placement_set_values(dio_placement placement, dio_vec4 values) {
    stage_state *stage = NULL;
    uint32_t number = 0;
    DIO_TRY(dio_placement_open(placement, "placement", &stage, &number));
    if (!dio_all_finite((float[]){values.x, values.y, values.z, values.w}, 4))
        return dio_fail(DIO_SCENE_VALUE, "values", "has a number that is not finite");
    stage->rows.placements[number].values = values;
    stage->has_values = stage->is_stale = stage->needs_layout = true;
    return DIO_OK;
}

dio_status dio_stage_set_hook(dio_stage stage, dio_hook hook) {
    stage_state *self = NULL;
    DIO_TRY(dio_stage_open(stage, &self));
    self->hook = hook;
    self->has_values |= hook.id != 0;
    self->is_stale = self->needs_layout = true;
    return DIO_OK;
}
