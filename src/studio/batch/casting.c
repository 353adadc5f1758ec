// Casts a batch piece by piece. Each is submitted before the last has ended, so the GPU never waits for the CPU, which
// copies one piece to the caller while the next is cast.
#include "base/error.h"
#include "studio/batch/batch.h"
#include "studio/batch/lens.h"
#include "studio/batch/pose.h"
#include "studio/description.h"

// Every ray tries every object that the kernel moves. Past this many, staging them for each view is quicker.
enum { MOST_MOVED_BY_RAYS = 256 };
// For one piece. A piece is a few milliseconds of a GPU, or a fraction of a second of a CPU.
enum { GPU_RAYS = 1 << 25, CPU_RAYS = 1 << 18, MOST_BYTES = 1 << 25 };
enum { MOST_VIEWS = 1 << 14, MOST_OBJECT_VIEWS = 1 << 17, SILHOUETTE_RAYS = 4 };
enum { MOST_PIXELS = 1 << 22, WORKING_BYTES = 48 }; // the renderer may need that many for each pixel

// The caller's array for an output; NULL if it is not wanted, or is not the caller's.
static void *array_of(const dio_batch_state *self, dio_cast_output output) {
    const dio_batch_options *options = &self->options;
    void *color = options->fast ? options->color : NULL;
    void *const arrays[DIO_CAST_SLOTS] = {[DIO_CAST_COLOR] = self->shot.float_color ? NULL : color,
                                          [DIO_CAST_FLOAT_COLOR] = self->shot.float_color ? color : NULL,
                                          [DIO_CAST_DEPTH] = options->depth,
                                          [DIO_CAST_NORMAL] = options->normals,
                                          [DIO_CAST_CAMERA_NORMAL] = options->camera_normals,
                                          [DIO_CAST_ALBEDO] = options->albedo,
                                          [DIO_CAST_ID] = options->ids};
    return arrays[output];
}

static bool has_hits(const dio_batch_state *self) {
    return self->outputs >> DIO_CAST_HIT & 1;
}

static bool has_tallies(const dio_batch_state *self) {
    return self->options.objects && self->composition->members.count;
}

// ---- Planning ----

// The kernel would leave an object's lights behind.
static bool poses_a_light(const dio_batch_state *self) {
    bool is_lit = false;
    for (size_t i = 0; i < self->options.posed_count; i++) {
        dio_model model = self->composition->members.items[self->numbers[i] - 1].object.model;
        is_lit |= dio_model_count(model, DIO_MODEL_LIGHTS) > 0;
    }
    return is_lit && self->shot.lights && self->options.fast && self->options.color;
}

void dio_batch_plan_casts(dio_batch_state *self) {
    const dio_batch_options *options = &self->options;
    for (int i = 0; i < DIO_CAST_SLOTS; i++) self->outputs |= array_of(self, (dio_cast_output)i) ? 1U << i : 0;
    if (options->parts || options->flow || options->backward_flow) self->outputs |= 1U << DIO_CAST_HIT;
    self->moves_by_rays = options->posed_count <= MOST_MOVED_BY_RAYS && !has_hits(self) && !poses_a_light(self);
    if (!self->outputs && !has_tallies(self)) self->views_cast = self->next_view = options->view_count;
}

static size_t pixels_in_a_piece(const dio_batch_state *self) {
    const dio_gpu_info *device = &self->studio->info;
    size_t bytes = 0, rays = self->options.fast && self->options.color ? self->shot.samples : 1;
    for (int i = 0; i < DIO_CAST_SLOTS; i++)
        bytes += (self->outputs >> i & 1) * dio_cast_pixel_size((dio_cast_output)i);
    if (has_tallies(self)) rays += SILHOUETTE_RAYS + self->composition->members.count / 4;
    size_t pixels = (device->adapter.type == DIO_ADAPTER_CPU ? CPU_RAYS : GPU_RAYS) / rays;
    pixels = (size_t)DIO_MIN(pixels, device->max_storage_size / WORKING_BYTES);
    return DIO_MIN(DIO_MIN(pixels, MOST_PIXELS), MOST_BYTES / DIO_MAX(bytes, 1));
}

// The next piece, which may yet lose views at its end.
static dio_piece_of_batch largest_piece(const dio_batch_state *self) {
    const dio_batch_options *options = &self->options;
    const size_t rows = DIO_MAX(pixels_in_a_piece(self) / self->width, 1);
    size_t views = DIO_MIN(DIO_MIN(rows / self->height, MOST_VIEWS), options->view_count - self->next_view);
    size_t objects = has_tallies(self) ? self->composition->members.count : options->posed_count;
    if (objects) views = DIO_MIN(views, MOST_OBJECT_VIEWS / objects);
    if (has_hits(self) || (options->posed_count && !self->moves_by_rays)) views = 1;
    return (dio_piece_of_batch){.first_view = self->next_view,
                                .view_count = (uint32_t)DIO_MAX(views, 1),
                                .first_row = self->next_row,
                                .row_count = (uint32_t)DIO_MIN(rows, self->height - self->next_row)};
}

static bool is_animated(const dio_composition_state *composition) {
    bool has_animation = false;
    for (size_t i = 0; i < composition->members.count; i++) {
        has_animation |= composition->members.items[i].object.animation != DIO_NO_INDEX;
    }
    return has_animation;
}

// ---- Submitting ----

static dio_cast_view cast_view_of(const dio_shot_view *view) {
    const dio_pixel_lens lens = dio_lens_of_view(view);
    const dio_basis axes = dio_view_axes(view);
    dio_cast_view out = {.eye = view->eye,
                         .right = dio_narrow3(axes.right),
                         .down = dio_narrow3(dio_dscale(axes.up, -1)),
                         .forward = dio_narrow3(axes.forward),
                         .focal = {dio_saturate(lens.focal.x), dio_saturate(lens.focal.y)},
                         .center = {dio_saturate(lens.center.x), dio_saturate(lens.center.y)},
                         .near_plane = isnan(view->near_plane) ? 0 : (float)view->near_plane,
                         .far_plane = isnan(view->far_plane) ? FLT_MAX : (float)view->far_plane,
                         .exposure = isnan(view->exposure) ? 1 : (float)view->exposure,
                         .environment_rotation = (float)fmod(view->environment_rotation, 2 * DIO_PI),
                         .environment_intensity = (float)view->environment_intensity,
                         .widest_slope = dio_saturate(lens.widest_slope),
                         .is_orthographic = lens.is_orthographic};
    for (size_t i = 0; i < DIO_COUNT_OF(out.distortion); i++) out.distortion[i] = (float)view->distortion[i];
    return out;
}

// The piece ends before the first view that needs another scene.
static dio_status gather_views(const dio_batch_state *self, const dio_shot_view *first, dio_piece_of_batch *piece,
                               dio_cast_view *out) {
    const bool time_matters = is_animated(self->composition);
    for (uint32_t i = 0; i < piece->view_count; i++) {
        dio_shot_view view;
        DIO_TRY(dio_batch_view(self, piece->first_view + i, &view));
        bool has_same_light = view.panorama.id == first->panorama.id &&
                              (view.environment_intensity > 0) == (first->environment_intensity > 0);
        if (!has_same_light || (time_matters && view.time != first->time)) piece->view_count = i;
        out[i] = cast_view_of(&view);
    }
    return DIO_OK;
}

// Each move takes an object from its own pose, where it is staged, to the view's.
static void find_moves(const dio_batch_state *self, const dio_piece_of_batch *piece, double *out) {
    const size_t count = self->options.posed_count;
    for (size_t j = 0; j < count; j++) {
        const dio_dtransform t =
            dio_transform_of_pose(self->composition->members.items[self->numbers[j] - 1].object.pose);
        const dio_affine staged =
            dio_affine_compose((double[]){t.position.x, t.position.y, t.position.z},
                               (double[]){t.quaternion.x, t.quaternion.y, t.quaternion.z, t.quaternion.w},
                               (double[]){t.scale.x, t.scale.y, t.scale.z});
        dio_affine back = dio_affine_identity;
        dio_affine_invert(&staged, &back);
        for (size_t i = 0; i < piece->view_count; i++) {
            const dio_affine pose =
                dio_affine_of_pose(self->options.poses + 16 * ((piece->first_view + i) * count + j));
            const dio_affine move = dio_affine_multiply(&pose, &back);
            dio_pose_of_affine(&move, out + 16 * (i * count + j));
        }
    }
}

static dio_status fit_buffer(dio_gpu gpu, size_t size, dio_buffer *buffer) {
    if (buffer->id && dio_buffer_size(*buffer) >= size) return DIO_OK;
    dio_buffer_destroy(*buffer);
    *buffer = (dio_buffer){0};
    return dio_buffer_create(gpu, DIO_BUFFER_STORAGE, NULL, DIO_MAX(size, 16), buffer);
}

static size_t pixels_of(const dio_batch_state *self, const dio_piece_of_batch *piece) {
    return (size_t)piece->view_count * piece->row_count * self->width;
}

static bool ends_its_views(const dio_batch_state *self, const dio_piece_of_batch *piece) {
    return piece->first_row + piece->row_count == self->height;
}

static dio_status submit(dio_batch_state *self, const dio_scene *scene, dio_cast_options *cast,
                         dio_piece_of_batch *piece) {
    dio_studio_state *studio = self->studio;
    size_t bytes = 0,
           tallies = (size_t)piece->view_count * cast->object_count * DIO_TALLY_KINDS * sizeof(dio_cast_tally);
    for (int i = 0; i < DIO_CAST_SLOTS; i++) {
        cast->offsets[i] = piece->offsets[i] = bytes;
        if (self->outputs >> i & 1) bytes += pixels_of(self, piece) * dio_cast_pixel_size((dio_cast_output)i);
    }
    DIO_TRY(fit_buffer(studio->gpu, bytes, &studio->cast_pixels));
    if (has_tallies(self) && !piece->first_row) DIO_TRY(fit_buffer(studio->gpu, tallies, &self->tallies));
    cast->pixels = studio->cast_pixels;
    cast->tallies = self->tallies;
    dio_frame frame;
    DIO_TRY(dio_frame_begin(studio->gpu, &frame));
    if (cast->tallies.id && !piece->first_row) dio_frame_clear_buffer(frame, cast->tallies, 0, tallies);
    dio_renderer_cast_views(studio->renderer, frame, scene, cast); // an error sticks to the frame
    DIO_TRY(dio_frame_submit(frame));
    if (cast->tallies.id && ends_its_views(self, piece)) {
        DIO_TRY(dio_readback_from_buffer(cast->tallies, 0, tallies, &piece->tallies));
    }
    return dio_readback_from_buffer(cast->pixels, 0, bytes, &piece->pixels);
}

static dio_status cast_piece(dio_batch_state *self, dio_cast_view *views, double *moves, dio_piece_of_batch *piece) {
    dio_shot_view first;
    DIO_TRY(dio_batch_view(self, piece->first_view, &first));
    DIO_TRY(gather_views(self, &first, piece, views));
    dio_composition_moment moment = dio_batch_moment(self, piece->first_view, &first);
    dio_cast_options cast = dio_cast_defaults();
    if (self->moves_by_rays) {
        moment.places = NULL;
        find_moves(self, piece, moves);
        cast.moved_count = self->options.posed_count;
    }
    cast.views = views;
    cast.view_count = piece->view_count;
    cast.width = self->width;
    cast.height = self->height;
    cast.first_row = piece->first_row;
    cast.row_count = piece->row_count;
    cast.object_count = (uint32_t)self->composition->members.count;
    cast.object_ids = self->ids;
    cast.moved_objects = self->numbers;
    cast.moves = moves;
    cast.outputs = self->outputs;
    cast.opengl_axes = self->options.convention == DIO_CAMERA_AXES_OPENGL;

    dio_description description;
    first.exposure = 1; // each view has its own
    if (!self->options.color) first.environment_intensity = 0;
    DIO_TRY(dio_composition_pose(self->composition, &moment));
    DIO_TRY(dio_describe_without_camera(self->studio, self->composition->subject, &first, &description));
    description.scene.samples = DIO_MAX(self->shot.samples, 1);
    description.scene.shadows = self->shot.shadows;
    return submit(self, &description.scene, &cast, piece);
}

static dio_status start_piece(dio_batch_state *self) {
    dio_piece_of_batch *piece = &self->pending;
    *piece = largest_piece(self);
    size_t move_count = self->moves_by_rays ? piece->view_count * self->options.posed_count : 0;
    dio_cast_view *views = dio_allocate_raw(piece->view_count, sizeof *views);
    double *moves = dio_allocate_raw(move_count, 16 * sizeof *moves);
    dio_status status = views && moves ? cast_piece(self, views, moves, piece) : DIO_OUT_OF_MEMORY;
    dio_free(views);
    dio_free(moves);
    self->next_row = ends_its_views(self, piece) ? 0 : piece->first_row + piece->row_count;
    if (!self->next_row) self->next_view += piece->view_count;
    return status;
}

// ---- Finishing ----

static dio_status follow_hits(const dio_batch_state *self, const dio_piece_of_batch *piece) {
    dio_cast_hit *hits = dio_allocate_raw(pixels_of(self, piece), sizeof *hits);
    if (!hits) return DIO_OUT_OF_MEMORY;
    dio_status status = dio_readback_get_range(piece->pixels, piece->offsets[DIO_CAST_HIT], hits,
                                               pixels_of(self, piece) * sizeof *hits);
    if (!status) status = dio_batch_follow_hits(self, piece, hits);
    dio_free(hits);
    return status;
}

static dio_status finish_piece(dio_batch_state *self, const dio_piece_of_batch *piece) {
    const size_t first_pixel = (piece->first_view * self->height + piece->first_row) * self->width;
    DIO_TRY(dio_readback_wait(piece->pixels));
    if (piece->tallies.id) DIO_TRY(dio_readback_wait(piece->tallies));
    for (int i = 0; i < DIO_CAST_SLOTS; i++) {
        char *array = array_of(self, (dio_cast_output)i);
        const size_t size = dio_cast_pixel_size((dio_cast_output)i);
        if (!array) continue;
        DIO_TRY(dio_readback_get_range(piece->pixels, piece->offsets[i], array + first_pixel * size,
                                       pixels_of(self, piece) * size));
    }
    if (piece->tallies.id) DIO_TRY(dio_batch_count_objects(self, piece));
    if (has_hits(self)) DIO_TRY(follow_hits(self, piece));
    if (ends_its_views(self, piece)) self->views_cast = piece->first_view + piece->view_count;
    return DIO_OK;
}

void dio_batch_drop_piece(dio_piece_of_batch *piece) {
    dio_readback_destroy(piece->tallies);
    dio_readback_destroy(piece->pixels);
    *piece = (dio_piece_of_batch){0};
}

dio_status dio_batch_cast(dio_batch_state *self) {
    if (!self->pending.view_count) DIO_TRY(start_piece(self));
    dio_piece_of_batch oldest = self->pending;
    self->pending = (dio_piece_of_batch){0};
    // Hits and captures pose the composition in their own way, so nothing is cast ahead of them.
    bool goes_on = self->next_view < self->options.view_count && !has_hits(self) &&
                   self->views_captured == self->options.view_count;
    dio_status status = goes_on ? start_piece(self) : DIO_OK;
    if (!status) status = finish_piece(self, &oldest);
    dio_batch_drop_piece(&oldest);
    return status;
}
