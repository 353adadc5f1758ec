#include "render/writer.h"

#include "dataset/coco.h"
#include "dataset/colmap.h"
#include "render/layers.h"
#include "render/sidecar.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 16 };

// ---- One file ----

// Frees the path and the file.
static bool put_file(frame_writer *self, char *path, encoded_file file) {
    const settings *given = self->files->given;
    bool written = true;
    if (self->files->is_piped) {
        self->piped = file;
    } else {
        written = (!(given->cameras || given->labels) || create_folders_above(path)) &&
                  ok(dio_write_file(path, file.bytes, file.size));
        self->written_state += output_file_state(path);
        free(file.bytes);
    }
    free(path);
    return written;
}

// Frees the path and the text.
static bool put_text(frame_writer *self, char *path, file_format format, char *text) {
    const encoded_file file = signed_copy(format, text, strlen(text));
    free(text);
    return put_file(self, path, file);
}

// ---- One frame ----

static bool write_layer(frame_writer *self, const drawn_frame *frame, layer_kind layer) {
    const output *files = self->files;
    const dio_image image = frame->images[layer];
    if (files->is_movie) return movie_add_frame(&self->movie, files->given, layer, image, self->shown_seconds);
    encoded_file file;
    return encode_layer(files->given, layer, output_format_of(files, layer), image, &file) &&
           put_file(self, output_layer_path(files, frame->index, layer), file);
}

// What the sidecar says beyond the view.
static void describe_settings(const frame_writer *self, uint32_t frame, json_t *sidecar) {
    const settings *given = self->files->given;
    const listed_view *listed = given->views ? &given->listed_views[frame] : &(listed_view){0};
    const dio_dvec3 center = self->space.center;
    if (listed->name) json_object_set_new(sidecar, "name", json_text(listed->name));
    if (listed->environment) json_object_set_new(sidecar, "env", json_text(listed->environment));
    if (given->normalize) {
        json_object_set_new(
            sidecar, "normalized",
            json_pack("{s[fff] sf}", "center", center.x, center.y, center.z, "scale", self->space.scale));
    }
    if (output_format_of(self->files, LAYER_DEPTH) == FORMAT_PNG16) {
        json_object_set_new(sidecar, "depth_scale", json_real(depth_scale_of(given)));
    }
}

static bool write_sidecar(frame_writer *self, const drawn_frame *frame) {
    json_t *sidecar = describe_view(&frame->view, frame->projection);
    describe_settings(self, frame->index, sidecar);
    const model_file *model = self->model;
    const bool has_ids = has_layer(self->files->given->layers, LAYER_ID);
    bool described = !has_ids || model->is_scene || describe_ids(model->model, frame->images[LAYER_ID], sidecar);
    if (frame->objects) describe_objects(&model->scene, frame->objects, has_ids && model->is_scene, sidecar);
    char *line = json_line(sidecar);
    bool written = described && put_text(self, output_sidecar_path(self->files, frame->index), FORMAT_SIDECAR,
                                         text_printf("%s\n", line));
    free(line);
    json_decref(sidecar);
    return written;
}

static char *name_in_dataset(const output *files, uint32_t frame, layer_kind layer) {
    char *path = output_layer_path(files, frame, layer), *name = text_printf("%s", output_in_dataset(files, path));
    free(path);
    return name;
}

static bool record_frame(frame_writer *self, const drawn_frame *frame) {
    const output *files = self->files;
    picture_record *record = &self->dataset.pictures[frame->index];
    if (!check_dataset_view(files->given, &frame->view)) return false;
    record->view = frame->view;
    record->file = name_in_dataset(files, frame->index, files->main_layer);
    if (files->main_layer != LAYER_DEPTH && has_layer(files->given->layers, LAYER_DEPTH)) {
        record->depth_file = name_in_dataset(files, frame->index, LAYER_DEPTH);
    }
    if (files->given->labels) {
        const size_t size = frame->object_count * sizeof *frame->objects;
        record->objects = memcpy(must(malloc(size + 1)), frame->objects, size);
    }
    if (writes_dataset(files->given, DATASET_COCO)) encode_coco_masks(frame->object_ids, frame->object_count, record);
    return !writes_dataset(files->given, DATASET_COLMAP) ||
           sample_points(frame->images[LAYER_DEPTH], frame->images[LAYER_COLOR], self->dataset.count, record);
}

static bool write_mask(frame_writer *self, const drawn_frame *frame, uint32_t labelled, bool is_whole,
                       const uint8_t *mask) {
    encoded_file file;
    return encode_gray(&(dio_gray_pixels){frame->view.width, frame->view.height, DIO_GRAY_UINT8, mask}, &file) &&
           put_file(self, output_mask_path(self->files, frame->index, labelled, is_whole), file);
}

static bool write_bop_masks(frame_writer *self, const drawn_frame *frame) {
    const size_t count = (size_t)frame->view.width * frame->view.height;
    uint8_t *visible = must(malloc(count));
    bool going = true;
    for (uint32_t i = 0, labelled = 0; going && i < frame->object_count; i++) {
        if (!self->model->scene.objects[i].class_name) continue;
        for (size_t at = 0; at < count; at++) visible[at] = frame->object_ids[at] == i + 1 ? 255 : 0;
        going = write_mask(self, frame, labelled, false, visible) &&
                write_mask(self, frame, labelled, true, frame->whole_masks[i] ? frame->whole_masks[i] : visible);
        labelled++;
    }
    free(visible);
    return going;
}

static bool write_frame(frame_writer *self, drawn_frame *frame) {
    const unsigned layers = self->files->given->layers;
    bool going = complete_frame(frame, self->space, layers) && (!self->dataset.count || record_frame(self, frame));
    for (layer_kind layer = 0; going && layer < LAYER_COUNT; layer++) {
        going = !has_layer(layers, layer) || write_layer(self, frame, layer);
    }
    going = going && (!writes_dataset(self->files->given, DATASET_BOP) || write_bop_masks(self, frame));
    return going && (!self->files->has_sidecar || write_sidecar(self, frame));
}

// ---- The frames in hand ----

static bool write_next_frames(void *context) {
    frame_writer *self = context;
    for (size_t i; (i = atomic_fetch_add(&self->next, 1)) < self->frame_count;) {
        if (write_frame(self, &self->frames[i])) continue;
        self->next = self->frame_count;
        return false;
    }
    return true;
}

// A movie takes its frames in order. Other frames are written on all cores.
static bool write_frames(void *context) {
    frame_writer *self = context;
    const double started = seconds_now();
    size_t count = self->files->is_movie ? 1 : dio_os_core_count();
    if (count > self->frame_count) count = self->frame_count;
    if (count > MOST_THREADS) count = MOST_THREADS;
    task *helpers = must(calloc(count, sizeof *helpers));
    for (size_t i = 1; i < count; i++) task_start(&helpers[i], write_next_frames, self);
    bool written = write_next_frames(self);
    for (size_t i = 1; i < count; i++) written = task_finish(&helpers[i]) && written;
    free(helpers);
    self->spent_seconds += seconds_now() - started;
    return written;
}

static void hold_frames(frame_writer *self, drawn_frame *frames, size_t count) {
    for (size_t i = 0; i < self->frame_count; i++) drawn_frame_free(&self->frames[i]);
    free(self->frames);
    self->frames = frames;
    self->frame_count = count;
    self->next = 0;
}

// ---- The whole ----

// An earlier run's cameras and labels go first. If this run is cut short, they would describe the wrong pictures.
static void begin(frame_writer *self) {
    const output *files = self->files;
    self->has_begun = true;
    self->movie.format = files->format;
    for (const dataset_file *file = dataset_files; file->name; file++) {
        if (!writes_dataset(files->given, file->kind)) continue;
        char *path = output_dataset_path(files, file->name);
        if (is_signed(path)) dio_remove_file(path);
        free(path);
        self->dataset.count = files->frame_count ? files->frame_count : 1;
    }
    self->dataset.scene = &self->model->scene;
    self->dataset.depth_scale = depth_scale_of(files->given);
    self->dataset.pictures = must(calloc(self->dataset.count + 1, sizeof(picture_record)));
}

bool writer_take(frame_writer *self, drawn_frame *frames, size_t count) {
    const bool going = task_finish(&self->writing);
    hold_frames(self, frames, count);
    if (!self->has_begun) begin(self);
    if (going) task_start(&self->writing, write_frames, self);
    return going;
}

static bool write_whole_files(frame_writer *self) {
    const output *files = self->files;
    encoded_file whole;
    if (files->is_movie) return movie_encode(&self->movie, &whole) && put_file(self, output_path_of(files, 0), whole);
    bool going = true;
    for (const dataset_file *file = dataset_files; going && file->name; file++) {
        if (!writes_dataset(files->given, file->kind)) continue;
        going = put_text(self, output_dataset_path(files, file->name), file->format, file->write(&self->dataset));
    }
    return going;
}

bool writer_finish(frame_writer *self, bool is_complete) {
    bool written = task_finish(&self->writing) && is_complete;
    const double started = seconds_now();
    hold_frames(self, NULL, 0);
    written = written && (!self->has_begun || write_whole_files(self));
    movie_release(&self->movie);
    dataset_free(&self->dataset);
    self->spent_seconds += seconds_now() - started;
    return written;
}
