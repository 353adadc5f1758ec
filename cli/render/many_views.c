// The frames are drawn in runs that have one size and one animation. While one run is drawn, the one before is written.
#include "render/many_views.h"

#include "options/shot.h"

#include <stdlib.h>
#include <string.h>

// A run has up to this many pixels. Unless it is cast, it has few frames, since each takes long enough by itself.
enum { RUN_PIXELS = 1 << 22, MOST_SLOW_FRAMES = 8 };

typedef struct frame_run {
    sequence *owner;
    dio_batch_options batch; // its views are the run's
    drawn_frame *frames;
    size_t count, pixel_count; // the second is of one frame
    uint32_t *ids;
} frame_run;

// Each piece of the work counts as progress for --timeout only once it ends a view.
static bool render_batch(const frame_run *run, const dio_batch_options *options, render_event event) {
    const render_request *request = run->owner->request;
    const staging *staged = &run->owner->staged;
    dio_batch batch = {0};
    bool going = ok(dio_batch_begin(request->device->studio, staged->composition, &staged->shot, options, &batch));
    for (size_t done = 0, told = 0; going && done < options->view_count;) {
        going = ok(dio_batch_advance(batch, &done));
        for (; going && told < done; told++) request->notify(event, request->context);
    }
    dio_batch_destroy(batch);
    return going;
}

// ---- From arrays to images ----

// `values` has `channels` floats for each pixel of the run, or for ids one integer. Flow is also where nothing is hit.
static bool take_layer(const frame_run *run, layer_kind layer, const void *values, size_t channels) {
    const dio_shot_view *view = run->batch.views;
    dio_rgba *pixels = must(malloc(run->pixel_count * sizeof *pixels));
    bool going = true;
    for (size_t i = 0, at = 0; going && i < run->count; i++) {
        for (dio_rgba *pixel = pixels; pixel < pixels + run->pixel_count; pixel++, at++) {
            const float *value = (const float *)values + at * channels;
            const float first = layer == LAYER_ID ? (float)((const uint32_t *)values)[at] : value[0];
            const float alpha = run->ids[at] || channels == 2 ? 1 : 0;
            *pixel = channels == 1 ? (dio_rgba){first, first, first, alpha}
                                   : (dio_rgba){first, value[1], channels == 3 ? value[2] : 0, alpha};
        }
        going = ok(dio_image_create(&(dio_pixels){view->width, view->height, DIO_PIXEL_FLOAT32, pixels},
                                    &run->frames[i].images[layer]));
    }
    free(pixels);
    return going;
}

static size_t color_size(const frame_run *run) {
    return run->owner->staged.shot.float_color ? sizeof(dio_rgba) : 4;
}

static bool take_colors(const frame_run *run, const char *colors) {
    dio_pixels pixels = {run->batch.views->width, run->batch.views->height,
                         color_size(run) == 4 ? DIO_PIXEL_UINT8 : DIO_PIXEL_FLOAT32, NULL};
    for (size_t i = 0; i < run->count; i++) {
        pixels.data = colors + i * run->pixel_count * color_size(run);
        if (!ok(dio_image_create(&pixels, &run->frames[i].images[LAYER_COLOR]))) return false;
    }
    return true;
}

static void *copy_of(const void *items, size_t index, size_t size) {
    return memcpy(must(malloc(size + 1)), (const char *)items + index * size, size);
}

// For the sidecar. Rays need no planes, so those that are automatic are put round the subject.
static dio_mat4 projection_of(const dio_shot_view *view, const dio_subject_info *subject) {
    const dio_dvec3 eye = view->eye, center = subject->center;
    const double reach = hypot(center.x - eye.x, hypot(center.y - eye.y, center.z - eye.z)) + 2 * subject->radius;
    const double far = isnan(view->far_plane) ? fmax(reach, 2 * view->near_plane) : view->far_plane;
    const double near = isnan(view->near_plane) ? far * 1e-4 : view->near_plane;
    const double aspect = (double)view->width / view->height / view->pixel_aspect;
    const bool is_perspective = view->ortho_height == 0;
    const double scale = is_perspective ? 1 / tan(view->fov * RADIANS_A_DEGREE / 2) : 2 / view->ortho_height;
    dio_mat4 p = {{[0] = (float)(scale / aspect), [5] = (float)scale}};
    p.m[10] = (float)((is_perspective ? near : 1) / (far - near));
    p.m[14] = p.m[10] * (float)far;
    p.m[is_perspective ? 11 : 15] = is_perspective ? -1 : 1;
    p.m[is_perspective ? 8 : 12] = (float)(is_perspective ? -view->shift_x : view->shift_x);
    p.m[is_perspective ? 9 : 13] = (float)(is_perspective ? -view->shift_y : view->shift_y);
    return p;
}

static void describe_frames(const frame_run *run, const dio_batch_options *drawn) {
    const render_request *request = run->owner->request;
    picture_stats *stats = run->owner->stats;
    for (size_t i = 0; i < run->count; i++) {
        drawn_frame *frame = &run->frames[i];
        frame->view = drawn->views[i];
        frame->view.exposure = stats->exposure = drawn->exposures[i];
        frame->projection = projection_of(&frame->view, &run->owner->staged.info);
        frame->object_count = drawn->objects ? request->model->scene.object_count : 0;
        if (drawn->objects) frame->objects = copy_of(drawn->objects, i, frame->object_count * sizeof *frame->objects);
        if (request->given->labels) frame->object_ids = copy_of(run->ids, i, run->pixel_count * sizeof *run->ids);
        size_t covered = 0;
        for (size_t at = 0; at < run->pixel_count; at++) covered += run->ids[i * run->pixel_count + at] != 0;
        stats->pictures++;
        stats->empty_pictures += !covered;
        stats->coverage_sum += (double)covered / (double)run->pixel_count;
    }
}

// ---- Pictures ----

static void *array_if(bool is_wanted, size_t count, size_t size) {
    return is_wanted ? must(calloc(count + 1, size)) : NULL;
}

// The ids of a lone model are those of its nodes.
static bool draw_pictures(const frame_run *run) {
    const render_request *request = run->owner->request;
    const model_file *model = request->model;
    const unsigned layers = drawn_layers(request->given);
    const size_t total = run->count * run->pixel_count;
    dio_batch_options batch = run->batch;
    batch.ids = run->ids;
    batch.color = array_if(has_layer(layers, LAYER_COLOR), total, color_size(run));
    batch.depth = array_if(has_layer(layers, LAYER_DEPTH), total, sizeof(float));
    batch.normals = array_if(has_layer(layers, LAYER_NORMAL), total, 3 * sizeof(float));
    batch.albedo = array_if(has_layer(layers, LAYER_ALBEDO), total, 3 * sizeof(float));
    batch.parts = array_if(has_layer(layers, LAYER_ID) && !model->is_scene, total, sizeof(uint32_t));
    batch.exposures = array_if(true, run->count, sizeof(double));
    batch.objects = array_if(request->given->labels || (model->is_scene && request->files->has_sidecar),
                             run->count * model->scene.object_count, sizeof(dio_object_truth));
    bool is_drawn =
        render_batch(run, &batch, RENDER_PICTURE_DONE) && (!batch.color || take_colors(run, batch.color)) &&
        (!batch.depth || take_layer(run, LAYER_DEPTH, batch.depth, 1)) &&
        (!batch.normals || take_layer(run, LAYER_NORMAL, batch.normals, 3)) &&
        (!batch.albedo || take_layer(run, LAYER_ALBEDO, batch.albedo, 3)) &&
        (!has_layer(layers, LAYER_ID) || take_layer(run, LAYER_ID, batch.parts ? batch.parts : run->ids, 1));
    if (is_drawn) describe_frames(run, &batch);
    void *arrays[] = {batch.color, batch.depth,     batch.normals, batch.albedo,
                      batch.parts, batch.exposures, batch.objects};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
    return is_drawn;
}

// ---- Flow ----

// It needs the views on both sides of the run too.
static bool draw_flow(const frame_run *run) {
    const staging *staged = &run->owner->staged;
    const unsigned layers = run->owner->request->given->layers;
    const size_t first = run->frames->index, before = first > 0, skipped = 2 * before * run->pixel_count;
    dio_batch_options batch = run->batch;
    batch.views = staged->views + first - before;
    batch.view_count = before + run->count + (first + run->count < staged->shot.view_count);
    if (batch.views[batch.view_count - 1].animation != batch.views->animation) {
        return fail("flow cannot lead from one \"animation\" to another");
    }
    batch.flow = array_if(has_layer(layers, LAYER_FLOW), batch.view_count * run->pixel_count, 2 * sizeof(float));
    batch.backward_flow =
        array_if(has_layer(layers, LAYER_BACKWARD_FLOW), batch.view_count * run->pixel_count, 2 * sizeof(float));
    bool is_drawn = render_batch(run, &batch, RENDER_WORKING) &&
                    (!batch.flow || take_layer(run, LAYER_FLOW, batch.flow + skipped, 2)) &&
                    (!batch.backward_flow || take_layer(run, LAYER_BACKWARD_FLOW, batch.backward_flow + skipped, 2));
    free(batch.flow);
    free(batch.backward_flow);
    return is_drawn;
}

// ---- BOP's masks of whole objects ----

static bool show_object(const frame_run *run, size_t index, bool is_visible) {
    dio_composition_object object = run->owner->request->model->scene.objects[index].placed;
    object.visible = is_visible;
    return ok(dio_composition_set(run->owner->staged.composition, &object));
}

static bool show_all_objects(const frame_run *run, bool is_visible) {
    bool going = true;
    for (size_t i = 0; going && i < run->frames->object_count; i++) going = show_object(run, i, is_visible);
    return going;
}

static bool is_partly_hidden(const drawn_frame *frame, size_t object) {
    return frame->objects[object].framed_pixels != frame->objects[object].visible_pixels;
}

// With all others hidden. It overwrites the run's ids.
static bool draw_whole_mask(const frame_run *run, size_t object) {
    bool is_needed = false;
    for (size_t i = 0; i < run->count; i++) is_needed |= is_partly_hidden(&run->frames[i], object);
    if (!is_needed || !run->owner->request->model->scene.objects[object].class_name) return true;
    dio_batch_options batch = run->batch;
    batch.ids = run->ids;
    if (!show_object(run, object, true) || !render_batch(run, &batch, RENDER_WORKING)) return false;
    for (size_t i = 0; i < run->count; i++) {
        if (!is_partly_hidden(&run->frames[i], object)) continue;
        uint8_t *mask = run->frames[i].whole_masks[object] = must(malloc(run->pixel_count));
        for (size_t at = 0; at < run->pixel_count; at++) mask[at] = run->ids[i * run->pixel_count + at] ? 255 : 0;
    }
    return show_object(run, object, false);
}

static bool draw_whole_masks(const frame_run *run) {
    const size_t object_count = run->frames->object_count;
    for (size_t i = 0; i < run->count; i++)
        run->frames[i].whole_masks = array_if(true, object_count, sizeof(uint8_t *));
    if (object_count < 2) return true;
    bool going = show_all_objects(run, false);
    for (size_t i = 0; going && i < object_count; i++) going = draw_whole_mask(run, i);
    return going && show_all_objects(run, true);
}

// ---- Runs ----

// A shard's frames are no neighbours, so each is a run.
static size_t count_run(const sequence *self, size_t first) {
    const settings *given = self->request->given;
    const dio_shot_view *views = self->staged.views + first;
    const size_t objects = self->request->model->scene.object_count, pixels = (size_t)views->width * views->height;
    const size_t weight = pixels + objects * (16 + (writes_dataset(given, DATASET_BOP) ? pixels / 16 : 0));
    const bool is_cast = given->fast || !has_layer(given->layers, LAYER_COLOR);
    size_t count = 1;
    while (self->request->frames.count == 1 && first + count < self->staged.shot.view_count &&
           (count + 1) * weight <= RUN_PIXELS && (is_cast || count < MOST_SLOW_FRAMES) &&
           views[count].width == views->width && views[count].height == views->height &&
           views[count].animation == views->animation) {
        count++;
    }
    return count;
}

static bool play_animation(sequence *self, uint32_t animation) {
    dio_composition_object *object = &self->staged.lone_object;
    if (self->request->model->is_scene || object->animation == animation) return true;
    object->animation = animation;
    return ok(dio_composition_set(self->staged.composition, object));
}

// The size is checked before any memory is taken for it.
static bool prepare_device(sequence *self, const dio_shot_view *view) {
    const render_request *request = self->request;
    dio_shot shot = self->staged.shot;
    shot.width = view->width;
    shot.height = view->height;
    return (!device_needs_renewal(request->device) ||
            device_renew(request->given, request->device, &self->stats->device_renewals)) &&
           ok(dio_studio_prepare(request->device->studio, &shot));
}

static bool draw_run(sequence *self, size_t first, size_t count) {
    const settings *given = self->request->given;
    const dio_shot_view *views = self->staged.views + first;
    if (!prepare_device(self, views) || !play_animation(self, views->animation)) return false;
    frame_run run = {self,
                     dio_batch_defaults(),
                     must(calloc(count, sizeof(drawn_frame))),
                     count,
                     (size_t)views->width * views->height,
                     NULL};
    run.ids = must(calloc(count * run.pixel_count, sizeof *run.ids));
    run.batch.views = views;
    run.batch.view_count = count;
    run.batch.convention = DIO_CAMERA_AXES_OPENGL;
    run.batch.fast = given->fast;
    for (size_t i = 0; i < count; i++) run.frames[i].index = (uint32_t)(first + i);
    const bool is_drawn = draw_pictures(&run) && (!has_flow(given->layers) || draw_flow(&run)) &&
                          (!writes_dataset(given, DATASET_BOP) || draw_whole_masks(&run));
    free(run.ids);
    device_note_pictures(self->request->device);
    if (is_drawn) return writer_take(&self->writer, run.frames, count);
    for (size_t i = 0; i < count; i++) drawn_frame_free(&run.frames[i]);
    free(run.frames);
    return false;
}

bool draw_many_views(sequence *self) {
    const shard frames = self->request->frames;
    self->stats->lacks_counts = true;
    self->stats->counts.method = self->staged.shot.method;
    for (size_t first = frames.index; first < self->staged.shot.view_count;) {
        const size_t count = count_run(self, first);
        if (!draw_run(self, first, count)) return false;
        first += count * frames.count;
    }
    return true;
}
