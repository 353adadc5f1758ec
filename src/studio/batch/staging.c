// From a composition's objects to its subject: grouping them into stages, posing those, and joining their surfaces.
#include "base/error.h"
#include "studio/batch/composition.h"
#include "studio/batch/pose.h"

#include <diorama/placement.h>

#include <string.h>

// ---- Grouping ----

static bool free_if_empty(void *value, void *frees_all) {
    dio_copies *copies = value;
    if (copies->members.count && !frees_all) return false;
    dio_surfaces_release(&copies->surfaces);
    dio_stage_destroy(copies->stage);
    dio_free(copies->members.items);
    dio_free(copies);
    return true;
}

static dio_status join_copies(dio_composition_state *self, uint32_t index) {
    dio_member *member = &self->members.items[index];
    const dio_composition_object *object = &member->object;
    const uint64_t key[] = {object->model.id, object->scene, object->variant, object->material ? object->id : 0};
    dio_copies *copies = dio_table_get_or_add(&self->copies_by_key, dio_hash(0, key, sizeof key), sizeof *copies);
    if (!copies) return DIO_OUT_OF_MEMORY;
    if (!copies->stage.id) {
        dio_stage_options options = dio_stage_defaults();
        options.scene = object->scene;
        options.variant = object->variant;
        copies->model = object->model;
        copies->content = dio_stage_content_defaults();
        DIO_TRY(dio_stage_create(object->model, &options, &copies->stage));
    }
    if (!copies->members.count) DIO_TRY(dio_array_push(&self->copies, copies));
    member->copies = copies;
    member->placement = (uint32_t)copies->members.count;
    memset(member->staged_pose, 0, sizeof member->staged_pose);
    return dio_array_push(&copies->members, index);
}

static dio_status number_placements(const dio_copies *copies) {
    DIO_TRY(dio_stage_set_placement_count(copies->stage, (uint32_t)copies->members.count));
    for (uint32_t i = 0; i < copies->members.count; i++) {
        dio_placement placement;
        DIO_TRY(dio_stage_get_placement(copies->stage, i, &placement));
        DIO_TRY(dio_placement_set_id(placement, copies->members.items[i] + 1));
    }
    return DIO_OK;
}

static dio_status group(dio_composition_state *self) {
    for (size_t i = 0; i < self->copies.count; i++) self->copies.items[i]->members.count = 0;
    self->copies.count = 0;
    self->needs_joining = true;
    for (uint32_t i = 0; i < self->members.count; i++) DIO_TRY(join_copies(self, i));
    dio_table_remove_if(&self->copies_by_key, free_if_empty, NULL);
    for (size_t i = 0; i < self->copies.count; i++) DIO_TRY(number_placements(self->copies.items[i]));
    self->needs_grouping = false;
    return DIO_OK;
}

void dio_composition_unstage(dio_composition_state *self) {
    dio_table_remove_if(&self->copies_by_key, free_if_empty, self);
    dio_free(self->copies_by_key.slots);
    dio_free(self->copies.items);
    dio_free(self->plain_surfaces.items);
    dio_free(self->lights.items);
}

// ---- Posing ----

static dio_status stage_member(dio_member *member, const double pose[16], double view_time) {
    const dio_composition_object *object = &member->object;
    const dio_stage stage = member->copies->stage;
    dio_playback playback = dio_playback_defaults();
    playback.animation = object->animation;
    playback.time = object->animation == DIO_NO_INDEX ? 0 : object->time + view_time;
    playback.loop = object->loop;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a -0 for a 0 only costs posing it again
    if (playback.time == member->staged_time && !memcmp(pose, member->staged_pose, sizeof object->pose)) return DIO_OK;
    const dio_dtransform transform = dio_transform_of_pose(pose);
    member->copies->is_stale = true;
    DIO_TRY(dio_stage_place(stage, member->placement, &transform, 1, 0));
    DIO_TRY(dio_stage_animate(stage, member->placement, &playback, 1, 0));
    DIO_TRY(dio_stage_show_node(stage, member->placement, DIO_NO_INDEX, object->visible));
    memcpy(member->staged_pose, pose, sizeof member->staged_pose);
    member->staged_time = playback.time;
    return DIO_OK;
}

// The update is made even if nothing has changed, since it notices a model that has been destroyed.
static dio_status dress(dio_composition_state *self, dio_copies *copies) {
    const dio_subject_state *subject = self->subject;
    DIO_TRY(dio_stage_update(copies->stage, &copies->content));
    if (!copies->is_stale) return DIO_OK;
    self->needs_joining = true;
    copies->surfaces.point_width = subject->surfaces.point_width;
    copies->surfaces.own_material = self->members.items[copies->members.items[0]].material;
    DIO_TRY(dio_surfaces_gather(&copies->surfaces, copies->stage, &copies->content, &subject->shot));
    copies->is_stale = false;
    return DIO_OK;
}

// ---- Joining ----

static dio_status join_one(dio_composition_state *self, const dio_copies *copies) {
    dio_subject_state *subject = self->subject;
    for (size_t i = 0; i < copies->content.surface_count; i++) {
        dio_surface plain = dio_stage_surface_at(&copies->content, i);
        if (copies->surfaces.own_material) plain.material = copies->surfaces.own_material;
        DIO_TRY(dio_array_push(&self->plain_surfaces, plain));
        DIO_TRY(dio_array_push(&subject->surfaces.list, copies->surfaces.list.items[i]));
    }
    for (size_t i = 0; self->has_models_lights && i < copies->content.light_count; i++) {
        DIO_TRY(dio_array_push(&self->lights, dio_stage_light_at(&copies->content, i)));
    }
    subject->surfaces.has_transparency |= copies->surfaces.has_transparency;
    subject->content.instance_count += copies->content.instance_count;
    subject->content.triangle_count += copies->content.triangle_count;
    return DIO_OK;
}

static dio_status join(dio_composition_state *self) {
    dio_subject_state *subject = self->subject;
    subject->content = dio_stage_content_defaults();
    subject->is_measured = subject->surfaces.has_transparency = false;
    subject->surfaces.list.count = self->plain_surfaces.count = self->lights.count = 0;
    for (size_t i = 0; i < self->own_lights.count; i++) {
        DIO_TRY(dio_array_push(&self->lights, self->own_lights.items[i]));
    }
    for (size_t i = 0; i < self->copies.count; i++) DIO_TRY(join_one(self, self->copies.items[i]));
    DIO_TRY(dio_array_reserve(&subject->surfaces.list, subject->surfaces.list.count + 1));
    subject->content.surfaces = self->plain_surfaces.items;
    subject->content.surface_count = self->plain_surfaces.count;
    subject->content.lights = self->lights.items;
    subject->content.light_count = self->lights.count;
    self->needs_joining = false;
    return DIO_OK;
}

dio_status dio_composition_pose(dio_composition_state *self, const dio_composition_moment *moment) {
    if (self->needs_grouping) DIO_TRY(group(self));
    // The subject asks for its surfaces again by forgetting its pose, as when a shot turns them to clay.
    for (size_t i = 0; isnan(self->subject->posed.time) && i < self->copies.count; i++) {
        self->copies.items[i]->is_stale = true;
    }
    self->subject->posed.time = 0;
    for (size_t i = 0; i < self->members.count; i++) {
        DIO_TRY(stage_member(&self->members.items[i], dio_pose_at(self, moment, i), moment->time));
    }
    for (size_t i = 0; i < self->copies.count; i++) DIO_TRY(dress(self, self->copies.items[i]));
    return self->needs_joining ? join(self) : DIO_OK;
}

dio_status dio_composition_set_shot(dio_composition_state *self, const dio_shot *given) {
    const dio_composition_moment as_it_is = {0};
    dio_shot shot = *given;
    self->version++;
    self->needs_joining |= self->has_models_lights != shot.lights;
    self->has_models_lights = shot.lights;
    shot.lights = true;
    shot.outputs = DIO_SHOT_COLOR;
    shot.scene = shot.variant = shot.animation = shot.camera = DIO_NO_INDEX;
    shot.time = 0;
    shot.view_count = shot.frame_count = 0;
    shot.turntable = false;
    DIO_TRY(dio_subject_set_shot(self->subject, &shot));
    DIO_TRY(dio_composition_pose(self, &as_it_is));
    DIO_TRY(dio_subject_size_points(self->subject));
    return dio_composition_pose(self, &as_it_is);
}
