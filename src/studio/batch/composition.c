// A composition's interface: the objects and lights as the caller gave them.
#include "studio/batch/composition.h"

#include "base/error.h"
#include "base/handle.h"
#include "base/options.h"
#include "studio/batch/pose.h"
#include "studio/framing.h"
#include "studio/shot.h"

#include <string.h>

enum { MOST_OBJECTS = 1 << 20 };

static const dio_kind composition_kind = {"composition"};

DIO_DEFINE_DEFAULTS(dio_composition_object, dio_composition_object, reserved,
                    .pose = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}, .scene = DIO_NO_INDEX,
                    .variant = DIO_NO_INDEX, .animation = DIO_NO_INDEX, .visible = true);

dio_composition_state *dio_composition_get(dio_composition composition) {
    return dio_handle_get(&composition_kind, composition.id, "composition");
}

// ---- Life ----

static void release(dio_composition_state *self) {
    if (!self) return;
    if (self->subject) dio_subject_destroy(self->subject->handle);
    dio_composition_unstage(self);
    for (size_t i = 0; i < self->members.count; i++) dio_free(self->members.items[i].material);
    dio_free(self->members.items);
    dio_free(self->indices.slots);
    dio_free(self->own_lights.items);
    dio_free(self);
}

dio_status dio_composition_create(dio_composition *out) {
    DIO_REQUIRE(out);
    dio_composition_state *self = dio_allocate(1, sizeof *self);
    if (!self) return DIO_OUT_OF_MEMORY;
    dio_status status = dio_subject_create_empty(&self->subject);
    if (!status) status = dio_handle_create(&composition_kind, self, &out->id);
    if (status) release(self);
    return status;
}

void dio_composition_destroy(dio_composition composition) {
    release(dio_handle_destroy(&composition_kind, composition.id));
}

// ---- Objects ----

static dio_status note_index(dio_composition_state *self, uint32_t id, size_t index) {
    return dio_table_put(&self->indices, id, (void *)(uintptr_t)(index + 1)); // NOLINT(performance-no-int-to-ptr)
}

dio_status dio_composition_find(const dio_composition_state *self, uint32_t id, const char *path, uint32_t *out_index) {
    uintptr_t found = (uintptr_t)dio_table_get(&self->indices, id);
    if (!found) return dio_fail(DIO_ARGUMENT, path, "is %u, which no object has", id);
    *out_index = (uint32_t)(found - 1);
    return DIO_OK;
}

static dio_status check_object(const dio_composition_object *object) {
    dio_model_info info = dio_model_info_defaults();
    dio_status status = DIO_OK;
    DIO_TRY(dio_model_get_info(object->model, &info));
    const char *flaw = dio_pose_flaw(object->pose, &status);
    if (flaw) return dio_fail(status, "object.pose", "%s", flaw);
    if (!(fabs(object->time) <= 1e30)) return dio_fail(DIO_ARGUMENT, "object.time", "must be finite");
    DIO_TRY(dio_check_model_index(object->model, DIO_MODEL_SCENES, "object.scene", object->scene));
    DIO_TRY(dio_check_model_index(object->model, DIO_MODEL_VARIANTS, "object.variant", object->variant));
    return dio_check_model_index(object->model, DIO_MODEL_ANIMATIONS, "object.animation", object->animation);
}

static dio_status read_member(const dio_composition_object *given, dio_member *out) {
    DIO_REQUIRE(given);
    *out = (dio_member){.object = dio_composition_object_defaults()};
    DIO_TRY(dio_read_options(&out->object, given, "object"));
    DIO_TRY(check_object(&out->object));
    if (!out->object.material) return DIO_OK;
    dio_material material = dio_material_defaults();
    DIO_TRY(dio_read_options(&material, out->object.material, "object.material"));
    material.id = 0;
    out->object.material = out->material = dio_duplicate(&material, 1, sizeof material);
    return out->material ? DIO_OK : DIO_OUT_OF_MEMORY;
}

static void note_regrouping(dio_composition_state *self) {
    self->version++;
    self->needs_grouping = true;
    self->metered_for = 0;
}

static dio_status append_member(dio_composition_state *self, dio_member *member) {
    uint32_t *id = &member->object.id;
    if (self->members.count == MOST_OBJECTS) return dio_fail(DIO_LIMIT, "composition", "has %d objects", MOST_OBJECTS);
    if (!*id && self->greatest_id == UINT32_MAX) return dio_fail(DIO_LIMIT, "object.id", "no greater id is left");
    if (!*id) *id = self->greatest_id + 1;
    if (dio_table_get(&self->indices, *id)) return dio_fail(DIO_ARGUMENT, "object.id", "is %u, as is another's", *id);
    DIO_TRY(dio_array_reserve(&self->members, self->members.count + 1));
    DIO_TRY(note_index(self, *id, self->members.count));
    self->members.items[self->members.count++] = *member;
    self->greatest_id = DIO_MAX(self->greatest_id, *id);
    note_regrouping(self);
    return DIO_OK;
}

dio_status dio_composition_add(dio_composition composition, const dio_composition_object *object, uint32_t *out_id) {
    dio_composition_state *self = dio_composition_get(composition);
    if (!self) return DIO_HANDLE;
    dio_member member;
    DIO_TRY(read_member(object, &member));
    dio_status status = append_member(self, &member);
    if (status) dio_free(member.material);
    if (!status && out_id) *out_id = member.object.id;
    return status;
}

static bool have_same_copies(const dio_composition_object *a, const dio_composition_object *b) {
    return a->model.id == b->model.id && a->scene == b->scene && a->variant == b->variant &&
           !a->material == !b->material;
}

dio_status dio_composition_set(dio_composition composition, const dio_composition_object *object) {
    dio_composition_state *self = dio_composition_get(composition);
    if (!self) return DIO_HANDLE;
    dio_member next;
    uint32_t index = 0;
    DIO_TRY(read_member(object, &next));
    dio_status status = dio_composition_find(self, next.object.id, "object.id", &index);
    if (status) {
        dio_free(next.material);
        return status;
    }
    dio_member *member = &self->members.items[index];
    if (!have_same_copies(&member->object, &next.object)) note_regrouping(self);
    next.copies = member->copies;
    next.placement = member->placement;
    dio_free(member->material);
    *member = next;
    self->version++;
    return DIO_OK;
}

dio_status dio_composition_remove(dio_composition composition, uint32_t id) {
    dio_composition_state *self = dio_composition_get(composition);
    if (!self) return DIO_HANDLE;
    uint32_t index = 0;
    DIO_TRY(dio_composition_find(self, id, "id", &index));
    dio_member *members = self->members.items;
    dio_free(members[index].material);
    dio_table_remove(&self->indices, id);
    self->members.count--;
    for (size_t i = index; i < self->members.count; i++) {
        members[i] = members[i + 1];
        (void)note_index(self, members[i].object.id, i); // replacing cannot fail
    }
    note_regrouping(self);
    return DIO_OK;
}

dio_status dio_composition_set_lights(dio_composition composition, const dio_light *lights, size_t count,
                                      size_t stride) {
    dio_composition_state *self = dio_composition_get(composition);
    if (!self) return DIO_HANDLE;
    if (count) DIO_REQUIRE(lights);
    if (count && !stride) stride = lights->struct_size;
    dio_light *copies = dio_allocate_raw(count, sizeof *copies);
    dio_status status = copies ? DIO_OK : DIO_OUT_OF_MEMORY;
    for (size_t i = 0; !status && i < count; i++) {
        copies[i] = dio_light_defaults();
        status = dio_read_options(&copies[i], (const char *)lights + i * stride, DIO_PATH("lights[%zu]", i));
    }
    dio_free(status ? copies : self->own_lights.items);
    if (status) return status;
    self->own_lights.items = copies;
    self->own_lights.count = self->own_lights.capacity = count;
    self->needs_joining = true;
    self->metered_for = 0;
    self->version++;
    return DIO_OK;
}

// ---- Questions ----

static dio_status grow_box(dio_stage stage, uint32_t placement, dio_level_box *box) {
    dio_dvec3 center;
    dio_bounds own;
    DIO_TRY(dio_stage_get_bounds(stage, placement, &center, &own));
    if (own.min.x > own.max.x) return DIO_OK;
    dio_level_box_grow(box, (double[]){center.x + own.min.x, center.y + own.min.y, center.z + own.min.z},
                       (double[]){center.x + own.max.x, center.y + own.max.y, center.z + own.max.z});
    return DIO_OK;
}

dio_status dio_composition_get_bounds(dio_composition composition, uint32_t id, double time, dio_dvec3 *out_min,
                                      dio_dvec3 *out_max) {
    DIO_REQUIRE(out_min);
    DIO_REQUIRE(out_max);
    dio_composition_state *self = dio_composition_get(composition);
    if (!self) return DIO_HANDLE;
    uint32_t index = 0;
    dio_level_box box = dio_empty_level_box;
    if (id) DIO_TRY(dio_composition_find(self, id, "id", &index));
    self->version++;
    DIO_TRY(dio_composition_pose(self, &(dio_composition_moment){.time = time}));
    if (id) DIO_TRY(grow_box(self->members.items[index].copies->stage, self->members.items[index].placement, &box));
    for (size_t i = 0; !id && i < self->copies.count; i++) {
        DIO_TRY(grow_box(self->copies.items[i]->stage, DIO_NO_INDEX, &box));
    }
    *out_min = dio_dvec3_of(box.low);
    *out_max = dio_dvec3_of(box.high);
    return DIO_OK;
}

dio_status dio_composition_frame(dio_composition composition, const dio_shot *given, dio_shot_view *out) {
    dio_composition_state *self = dio_composition_get(composition);
    if (!self) return DIO_HANDLE;
    dio_shot shot;
    dio_shot_view view;
    DIO_TRY(dio_read_shot(given, &shot));
    DIO_TRY(dio_composition_set_shot(self, &shot));
    DIO_TRY(dio_place_camera(self->subject, &view));
    return dio_write_result(out, &view, "out");
}
