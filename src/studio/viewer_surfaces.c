// The surfaces that a viewer shows: finding them with rays, and changing their materials.
#include "studio/viewer.h"

#include "base/error.h"
#include "base/options.h"

static dio_status update_raycaster(dio_live_viewer *self, dio_subject_state *subject) {
    if (!self->raycaster.id) DIO_TRY(dio_raycaster_create(&self->raycaster));
    if (self->raycaster_time == self->time) return DIO_OK;
    DIO_TRY(dio_subject_pose(subject, (dio_moment){subject->shot.animation, self->time}));
    const dio_surfaces *shown = &subject->surfaces;
    DIO_TRY(dio_raycaster_update(self->raycaster, shown->list.items, shown->list.count, sizeof(dio_surface)));
    self->raycaster_time = self->time;
    return DIO_OK;
}

dio_status dio_viewer_raycast(dio_viewer viewer, dio_world_ray ray, dio_ray_hit *out, dio_stage_source *out_source) {
    dio_live_viewer *self = NULL;
    dio_subject_state *subject = NULL;
    DIO_TRY(dio_viewer_open(viewer, &self, &subject));
    DIO_TRY(update_raycaster(self, subject));
    DIO_TRY(dio_raycast(self->raycaster, ray, NULL, out));
    return out->is_hit && out_source ? dio_stage_resolve_pick(subject->stage, &out->pick, out_source) : DIO_OK;
}

dio_status dio_viewer_set_material(dio_viewer viewer, uint32_t index, const dio_material *given) {
    dio_live_viewer *self = NULL;
    dio_subject_state *subject = NULL;
    dio_material material = dio_material_defaults();
    DIO_TRY(dio_viewer_open(viewer, &self, &subject));
    DIO_TRY(dio_read_options(&material, given, "material"));
    uint32_t count = dio_model_count(subject->model, DIO_MODEL_MATERIALS);
    if (index >= count) return dio_fail(DIO_ARGUMENT, "index", "is %u, and the model has %u materials", index, count);
    dio_surfaces *shown = &subject->surfaces;
    DIO_TRY(dio_array_reserve(&shown->replacements, count));
    while (shown->replacements.count < count) shown->replacements.items[shown->replacements.count++] = NULL;
    dio_material *copy = given ? dio_duplicate(&material, 1, sizeof material) : NULL;
    if (given && !copy) return DIO_OUT_OF_MEMORY;
    dio_free(shown->replacements.items[index]);
    shown->replacements.items[index] = copy;
    subject->posed.time = NAN; // the surfaces are gathered again
    self->painter.is_stale = true;
    return DIO_OK;
}
