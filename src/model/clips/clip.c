#include "model/clips/clip.h"

#include "base/error.h"
#include "base/handle.h"
#include "base/options.h"
#include "model/clips/matching.h"
#include "model/clips/root_motion.h"

#include <string.h>

static const dio_kind clip_kind = {"clip"};

DIO_DEFINE_DEFAULTS(dio_clip_options, dio_clip, reserved, .root_node = DIO_NO_INDEX,
                    .root_motion = DIO_ROOT_MOTION_TRAVEL, .keep_proportions = true);
DIO_DEFINE_DEFAULTS(dio_clip_info, dio_clip_info, missing_node_count, .duration = 0);

const clip_data *dio_clip_data_of(dio_clip handle, const char *path) {
    return dio_handle_get(&clip_kind, handle.id, path);
}

bool dio_clip_moves(const clip_data *clip, uint32_t node) {
    for (size_t i = 0; i < clip->track_count; i++) {
        if (clip->tracks[i].target.object == node && clip->tracks[i].target.kind <= TARGET_ROTATION) return true;
    }
    return false;
}

// ---- Copying keys ----

typedef struct copier {
    clip_data *clip;
    const model_data *model, *source;
    const model_animation *animation;
    uint32_t *matches; // by the source's node
    bool *is_counted;  // the same
    bool adapts;       // translations to the model's bones
    double scale;
    const float *last_times, *last_copy; // neighbouring channels mostly share their times, and so do their copies
    uint32_t last_count;
} copier;

static dio_status copy_times(copier *self, model_channel *channel) {
    if (channel->times != self->last_times || channel->key_count != self->last_count) {
        float *copy = dio_arena_allocate(&self->clip->arena, channel->key_count, sizeof *copy);
        if (!copy) return DIO_OUT_OF_MEMORY;
        self->last_copy = memcpy(copy, channel->times, channel->key_count * sizeof *copy);
        self->last_times = channel->times, self->last_count = channel->key_count;
    }
    channel->times = self->last_copy;
    return DIO_OK;
}

// An adapted translation is the model's own at rest, plus the source's departure from its rest, scaled.
static dio_status copy_values(copier *self, const model_target *theirs, clip_track *track) {
    model_channel *channel = &track->channel;
    size_t width = theirs->width, per_key = channel->interpolation == INTERPOLATE_CUBIC ? 3 : 1;
    float *copy = dio_arena_allocate(&self->clip->arena, channel->key_count * per_key, width * sizeof *copy);
    if (!copy) return DIO_OUT_OF_MEMORY;
    bool adapts = self->adapts && theirs->kind == TARGET_TRANSLATION;
    for (size_t i = 0; i < channel->key_count * per_key; i++) {
        bool is_tangent = i % per_key != per_key / 2;
        for (size_t k = 0; k < width; k++) {
            double value = channel->values[i * channel->stride + k];
            if (adapts && is_tangent) value *= self->scale;
            if (adapts && !is_tangent) value = track->target.rest[k] + (value - theirs->rest[k]) * self->scale;
            copy[i * width + k] = dio_saturate(value);
        }
    }
    channel->values = copy;
    channel->stride = theirs->width;
    return DIO_OK;
}

static dio_status add_track(copier *self, const model_channel *channel) {
    const model_target *theirs = &self->source->targets.items[channel->target];
    if (theirs->kind > TARGET_VISIBLE) return DIO_OK;
    dio_clip_info *info = &self->clip->info;
    uint32_t match = self->matches[theirs->object];
    *(match == DIO_NO_INDEX ? &info->missing_node_count : &info->node_count) += !self->is_counted[theirs->object];
    self->is_counted[theirs->object] = true;
    if (match == DIO_NO_INDEX) return DIO_OK;
    const model_node *node = &self->model->nodes.items[match];
    if (theirs->kind == TARGET_WEIGHT && theirs->offset >= node->weight_count) return DIO_OK;
    clip_track *track = &self->clip->tracks[self->clip->track_count++];
    *track = (clip_track){*theirs, *channel};
    track->target.object = match;
    if (theirs->kind <= TARGET_SCALE) read_pose_part(&node->pose, theirs->kind, track->target.rest);
    if (theirs->kind == TARGET_WEIGHT)
        track->target.rest[0] = self->model->weights[node->first_weight + theirs->offset];
    DIO_TRY(copy_times(self, &track->channel));
    return copy_values(self, theirs, track);
}

static dio_status fail_to_match(const copier *self) {
    uint32_t node = 0;
    while (!self->is_counted[node]) node++;
    return dio_fail_with_fix(DIO_GLTF_NOT_FOUND, "options.source", "Export both files with the same joint names.",
                             "its animation moves %u nodes, such as \"%.200s\", and the model has none of those names",
                             self->clip->info.missing_node_count, self->source->lists[DIO_MODEL_NODES].items[node]);
}

static dio_status copy_tracks(copier *self, bool keeps_proportions) {
    clip_data *clip = self->clip;
    size_t node_count = self->source->nodes.count;
    self->matches = dio_allocate_raw(node_count, sizeof *self->matches);
    if (self->matches) self->is_counted = dio_allocate(node_count, sizeof *self->is_counted);
    if (self->is_counted)
        clip->tracks = dio_arena_allocate(&clip->arena, self->animation->channel_count, sizeof *clip->tracks);
    if (!clip->tracks) return DIO_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < node_count; i++) self->matches[i] = i;
    if (self->source != self->model) DIO_TRY(dio_match_nodes(self->source, self->model, self->matches));
    if (keeps_proportions)
        DIO_TRY(
            dio_compare_bones(self->source, self->animation, self->model, self->matches, &self->adapts, &self->scale));
    for (size_t i = 0; i < self->animation->channel_count; i++) DIO_TRY(add_track(self, &self->animation->channels[i]));
    return clip->info.missing_node_count && !clip->info.node_count ? fail_to_match(self) : DIO_OK;
}

// ---- The interface ----

static void free_clip(clip_data *clip) {
    if (clip) dio_arena_free(&clip->arena);
    dio_free(clip);
}

static dio_status check_root(const model_data *model, const dio_clip_options *options) {
    if (options->root_motion >= 2 * DIO_ROOT_MOTION_RISE)
        return dio_fail(DIO_ARGUMENT, "options.root_motion", "has a flag that is none of dio_root_motion");
    if (options->root_node == DIO_NO_INDEX) return DIO_OK;
    return dio_model_check_entry(model, DIO_MODEL_NODES, options->root_node, "options.root_node");
}

dio_status dio_clip_create(dio_model model, uint32_t animation, const dio_clip_options *options, dio_clip *out) {
    DIO_REQUIRE(out);
    dio_clip_options chosen = dio_clip_defaults();
    DIO_TRY(dio_read_options(&chosen, options, "options"));
    copier self = {.model = dio_model_data_of(model)};
    self.source = self.model && chosen.source.id ? dio_model_data_of(chosen.source) : self.model;
    if (!self.source) return DIO_HANDLE;
    DIO_TRY(dio_model_check_entry(self.source, DIO_MODEL_ANIMATIONS, animation, "animation"));
    DIO_TRY(check_root(self.model, &chosen));
    self.animation = &self.source->animations.items[animation];
    self.clip = dio_allocate(1, sizeof *self.clip);
    if (!self.clip) return DIO_OUT_OF_MEMORY;
    *self.clip = (clip_data){.model = model,
                             .info = {sizeof(dio_clip_info), .duration = self.animation->duration},
                             .root = {chosen.root_node, .motion = chosen.root_motion}};
    dio_status status = copy_tracks(&self, chosen.keep_proportions);
    dio_free(self.matches);
    dio_free(self.is_counted);
    if (!status && chosen.root_node != DIO_NO_INDEX) status = dio_root_prepare(self.clip, self.model);
    if (!status) status = dio_handle_create(&clip_kind, self.clip, &out->id);
    if (status) free_clip(self.clip);
    return status;
}

void dio_clip_destroy(dio_clip clip) {
    free_clip(dio_handle_destroy(&clip_kind, clip.id));
}

dio_status dio_clip_get_info(dio_clip clip, dio_clip_info *out) {
    const clip_data *self = dio_clip_data_of(clip, "clip");
    return self ? dio_write_result(out, &self->info, "out") : DIO_HANDLE;
}

dio_status dio_animation_mask_branch(dio_model model, uint32_t node, float weight, float *mask) {
    const model_data *self = dio_model_data_of(model);
    if (!self) return DIO_HANDLE;
    DIO_REQUIRE(mask);
    DIO_TRY(dio_model_check_entry(self, DIO_MODEL_NODES, node, "node"));
    if (!(weight >= 0 && weight <= 1)) return dio_fail(DIO_ARGUMENT, "weight", "must be from 0 to 1");
    bool *is_in_branch = dio_allocate(self->nodes.count, sizeof *is_in_branch);
    if (!is_in_branch) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < self->nodes.count; i++) {
        uint32_t next = self->order[i], parent = self->nodes.items[next].parent;
        is_in_branch[next] = next == node || (parent != DIO_NO_INDEX && is_in_branch[parent]);
        if (is_in_branch[next]) mask[next] = weight;
    }
    dio_free(is_in_branch);
    return DIO_OK;
}
