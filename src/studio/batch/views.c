// Reading and checking a batch's views and poses.
#include "base/error.h"
#include "studio/batch/batch.h"
#include "studio/batch/pose.h"

enum { MOST_SIDE = 1 << 15 };

static dio_status read_view(const dio_batch_state *self, size_t index, dio_shot_view *out) {
    const void *given = (const char *)self->options.views + index * self->options.view_stride;
    return dio_read_shot_view(given, &self->shot, out);
}

static dio_status check_view(dio_batch_state *self, size_t index) {
    dio_shot_view view;
    dio_mute_errors();
    dio_status status = read_view(self, index, &view);
    dio_unmute_errors();
    if (status) {
        const dio_error *error = dio_last_error();
        return dio_fail(status, DIO_PATH("views[%zu].%s", index, error->path), "%s", error->message);
    }
    if (!index) self->width = view.width, self->height = view.height;
    if (view.width > MOST_SIDE || view.height > MOST_SIDE) {
        return dio_fail(DIO_LIMIT, DIO_PATH("views[%zu]", index), "is %ux%u, past the limit of %d pixels a side",
                        view.width, view.height, MOST_SIDE);
    }
    if (view.width == self->width && view.height == self->height) return DIO_OK;
    return dio_fail(DIO_ARGUMENT, DIO_PATH("views[%zu]", index), "is %ux%u, and must be %ux%u, as the first is",
                    view.width, view.height, self->width, self->height);
}

static dio_status list_objects(dio_batch_state *self) {
    const dio_composition_state *composition = self->composition;
    const dio_batch_options *options = &self->options;
    self->ids = dio_allocate(composition->members.count, sizeof *self->ids);
    self->places = dio_allocate(composition->members.count, sizeof *self->places);
    self->numbers = dio_allocate(composition->members.count, sizeof *self->numbers);
    if (!self->ids || !self->places || !self->numbers) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < composition->members.count; i++) self->ids[i] = composition->members.items[i].object.id;
    if (options->posed_count) DIO_REQUIRE(options->posed_ids);
    for (size_t i = 0; i < options->posed_count; i++) {
        uint32_t index = 0, id = options->posed_ids[i];
        DIO_TRY(dio_composition_find(composition, id, DIO_PATH("posed_ids[%zu]", i), &index));
        if (self->places[index]) return dio_fail(DIO_ARGUMENT, DIO_PATH("posed_ids[%zu]", i), "%u comes twice", id);
        self->places[index] = (uint32_t)i + 1;
        self->numbers[i] = index + 1;
    }
    return DIO_OK;
}

static dio_status check_poses(const dio_batch_options *options) {
    const size_t count = options->view_count * options->posed_count;
    if (count) DIO_REQUIRE(options->poses);
    for (size_t i = 0; i < count; i++) {
        dio_status status = DIO_OK;
        const char *flaw = dio_pose_flaw(options->poses + 16 * i, &status);
        if (!flaw) continue;
        return dio_fail(status, "poses", "that of object %u in view %zu %s",
                        options->posed_ids[i % options->posed_count], i / options->posed_count, flaw);
    }
    return DIO_OK;
}

dio_status dio_batch_read_views(dio_batch_state *self) {
    dio_batch_options *options = &self->options;
    if ((unsigned)options->convention > DIO_CAMERA_AXES_OPENGL) {
        return dio_fail(DIO_ARGUMENT, "convention", "is no value of its enum");
    }
    if (options->view_count) DIO_REQUIRE(options->views);
    if (options->view_count && !options->view_stride) options->view_stride = options->views->struct_size;
    if (options->view_count && options->view_stride < options->views->struct_size) {
        return dio_fail(DIO_ARGUMENT, "view_stride", "is less than the size of a view");
    }
    for (size_t i = 0; i < options->view_count; i++) DIO_TRY(check_view(self, i));
    DIO_TRY(list_objects(self));
    return check_poses(options);
}

dio_status dio_batch_view(const dio_batch_state *self, size_t index, dio_shot_view *out) {
    DIO_TRY(read_view(self, index, out));
    out->animation = DIO_NO_INDEX;
    if (isnan(out->exposure)) out->exposure = self->exposure;
    if (isnan(out->environment_intensity)) out->environment_intensity = self->shot.environment_intensity;
    if (dio_is_automatic(out->ground_center)) out->ground_center = self->ground.ground_center;
    if (isnan(out->ground_radius)) out->ground_radius = self->ground.ground_radius;
    return DIO_OK;
}

dio_composition_moment dio_batch_moment(const dio_batch_state *self, size_t index, const dio_shot_view *view) {
    const dio_batch_options *options = &self->options;
    if (!options->posed_count) return (dio_composition_moment){.time = view->time};
    return (dio_composition_moment){view->time, self->places, options->poses + 16 * index * options->posed_count};
}
