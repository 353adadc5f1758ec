#include "studio/batch/batch.h"

#include "base/error.h"
#include "base/handle.h"
#include "base/options.h"

enum { FAST_SAMPLES = 5 };

typedef struct running_batch {
    dio_batch_state state;
    dio_studio studio;
    dio_composition composition;
    uint64_t version; // the composition's
    dio_saved_error failure;
} running_batch;

static const dio_kind batch_kind = {"batch"};

DIO_DEFINE_DEFAULTS(dio_batch_options, dio_batch, reserved, .fast = false);

static void release(running_batch *batch) {
    if (!batch) return;
    dio_batch_drop_piece(&batch->state.pending);
    dio_capture_destroy(batch->state.capture);
    dio_buffer_destroy(batch->state.tallies);
    dio_free(batch->state.ids);
    dio_free(batch->state.places);
    dio_free(batch->state.numbers);
    dio_free(batch);
}

static dio_status find_owners(running_batch *batch) {
    batch->state.studio = dio_studio_get(batch->studio);
    batch->state.composition = batch->state.studio ? dio_composition_get(batch->composition) : NULL;
    return batch->state.composition ? DIO_OK : DIO_HANDLE;
}

static dio_status make_fast(dio_shot *shot) {
    const char *field = shot->ground ? "ground" : shot->bloom > 0 ? "bloom" : shot->aperture > 0 ? "aperture" : NULL;
    if (field) return dio_fail(DIO_ARGUMENT, field, "cannot be drawn in a fast batch; choose a better quality");
    shot->method = DIO_METHOD_FORWARD;
    shot->real_time = shot->ambient_occlusion = false;
    if (!shot->samples) shot->samples = FAST_SAMPLES;
    return DIO_OK;
}

// Rays meet only triangles, and none that only add light. And Mesa's CPU driver ends a thread's loops after 65,535
// iterations, of which a shadow may take a few hundred.
static dio_status can_cast_color(const dio_batch_state *self, bool *out) {
    const dio_subject_state *subject = self->composition->subject;
    const size_t steps = self->shot.shadows ? 256 + 8 * self->options.posed_count : 1;
    *out = self->studio->info.adapter.type != DIO_ADAPTER_CPU || subject->content.light_count * steps < 1 << 15;
    for (size_t i = 0; i < subject->surfaces.list.count; i++) {
        const dio_surface *surface = &subject->surfaces.list.items[i];
        dio_mesh_data mesh = dio_mesh_data_defaults();
        DIO_TRY(dio_mesh_get_data(surface->mesh, &mesh));
        bool adds_light = surface->material && surface->material->blending != DIO_BLENDING_OVER;
        *out &= dio_corners_in(mesh.topology) == 3 && !adds_light;
    }
    return DIO_OK;
}

static dio_status begin(running_batch *batch, const dio_shot *shot, const dio_batch_options *options) {
    dio_batch_state *self = &batch->state;
    self->options = dio_batch_defaults();
    DIO_TRY(find_owners(batch));
    if (self->studio->info.adapter.backend == DIO_BACKEND_WEBGPU) {
        return dio_fail(DIO_UNSUPPORTED, "studio", "a batch blocks, which a browser cannot");
    }
    DIO_TRY(dio_read_shot(shot, &self->shot));
    DIO_TRY(dio_read_options(&self->options, options, "options"));
    if (self->options.fast) DIO_TRY(make_fast(&self->shot));
    DIO_TRY(dio_batch_read_views(self));
    DIO_TRY(dio_composition_set_shot(self->composition, &self->shot));
    batch->version = self->composition->version;
    if (self->options.fast) DIO_TRY(can_cast_color(self, &self->options.fast));
    if (self->options.view_count) DIO_TRY(dio_batch_survey(self));
    dio_batch_plan_casts(self);
    if (self->options.fast || !self->options.color) self->views_captured = self->options.view_count;
    return DIO_OK;
}

dio_status dio_batch_begin(dio_studio studio, dio_composition composition, const dio_shot *shot,
                           const dio_batch_options *options, dio_batch *out) {
    DIO_REQUIRE(out);
    running_batch *batch = dio_allocate(1, sizeof *batch);
    if (!batch) return DIO_OUT_OF_MEMORY;
    batch->studio = studio;
    batch->composition = composition;
    dio_status status = begin(batch, shot, options);
    if (!status) status = dio_handle_create(&batch_kind, batch, &out->id);
    if (status) release(batch);
    return status;
}

// Captures follow the casts closely, so that an animation is posed once for both.
static dio_status take_step(running_batch *batch) {
    dio_batch_state *self = &batch->state;
    DIO_TRY(find_owners(batch));
    if (self->composition->version != batch->version) {
        return dio_fail(DIO_STATE, "composition", "has been changed or used otherwise since the batch began");
    }
    return self->views_captured < self->views_cast ? dio_batch_capture(self) : dio_batch_cast(self);
}

static size_t views_done(const dio_batch_state *self) {
    return DIO_MIN(self->views_cast, self->views_captured);
}

dio_status dio_batch_advance(dio_batch handle, size_t *out_views_done) {
    DIO_REQUIRE(out_views_done);
    running_batch *batch = dio_handle_get(&batch_kind, handle.id, "batch");
    if (!batch) return DIO_HANDLE;
    bool has_work = !batch->failure.status && views_done(&batch->state) < batch->state.options.view_count;
    if (has_work && take_step(batch)) dio_save_error(&batch->failure);
    if (batch->failure.status) return dio_restore_error(&batch->failure);
    *out_views_done = views_done(&batch->state);
    return DIO_OK;
}

void dio_batch_destroy(dio_batch batch) {
    release(dio_handle_destroy(&batch_kind, batch.id));
}

dio_status dio_studio_render_batch(dio_studio studio, dio_composition composition, const dio_shot *shot,
                                   const dio_batch_options *options) {
    DIO_REQUIRE(options);
    dio_batch batch = {0};
    dio_status status = dio_batch_begin(studio, composition, shot, options, &batch);
    for (size_t done = 0; !status && done < options->view_count;) status = dio_batch_advance(batch, &done);
    dio_batch_destroy(batch);
    return status;
}
