// A stage's life, and the calls that change it. They only record the change; it is evaluated when something is read.
#include "model/stage/stage.h"

#include "base/handle.h"
#include "base/options.h"
#include "base/vector.h"

#include <string.h>

static const dio_kind stage_kind = {"stage"};

DIO_DEFINE_DEFAULTS(dio_stage_options, dio_stage, reserved, .placement_count = 1, .scene = DIO_NO_INDEX,
                    .variant = DIO_NO_INDEX);
DIO_DEFINE_DEFAULTS(dio_playback, dio_playback, reserved, .animation = DIO_NO_INDEX, .next_animation = DIO_NO_INDEX,
                    .loop = true, .next_loop = true);

dio_status dio_stage_open(dio_stage handle, stage_state **out) {
    *out = dio_handle_get(&stage_kind, handle.id, "stage");
    return *out && dio_model_data_of((*out)->model_handle) ? DIO_OK : DIO_HANDLE;
}

stage_state *dio_stage_find(dio_stage handle) {
    return dio_handle_find(&stage_kind, handle.id);
}

dio_status dio_stage_check_placement(const stage_state *stage, uint32_t placement) {
    if (placement < stage->rows.placement_count) {
        if (!stage->rows.placements[placement].is_gap) return DIO_OK;
        return dio_fail(DIO_ARGUMENT, "placement", "%u has been destroyed", placement);
    }
    return dio_fail(DIO_ARGUMENT, "placement", "is %u, and the stage has %u", placement, stage->rows.placement_count);
}

static dio_status check_optional(const model_data *model, dio_model_list list, uint32_t index, const char *path) {
    return index == DIO_NO_INDEX ? DIO_OK : dio_model_check_entry(model, list, index, path);
}

// ---- Scenes and variants ----

// A camera's node is the first in the scene that carries it, or else the first of all.
static void find_camera_nodes(stage_state *stage) {
    const model_data *model = stage->model;
    memset(stage->camera_nodes, 0xff, model->lenses.count * sizeof *stage->camera_nodes);
    for (uint32_t node = 0; node < model->nodes.count; node++) {
        if (model->nodes.items[node].camera == DIO_NO_INDEX) continue;
        uint32_t *chosen = &stage->camera_nodes[model->nodes.items[node].camera];
        if (*chosen == DIO_NO_INDEX || stage->in_scene[node] > stage->in_scene[*chosen]) *chosen = node;
    }
}

static dio_status set_scene(stage_state *stage, uint32_t scene) {
    const model_data *model = stage->model;
    DIO_TRY(check_optional(model, DIO_MODEL_SCENES, scene, "scene"));
    if (scene == DIO_NO_INDEX) scene = model->info.default_scene;
    size_t count = count_in(model, DIO_MODEL_NODES);
    memset(stage->in_scene, scene == DIO_NO_INDEX, count);
    for (size_t i = 0; scene != DIO_NO_INDEX && i < model->scenes.items[scene].count; i++)
        stage->in_scene[model->scenes.items[scene].items[i]] = 1;
    for (size_t i = 0; i < count; i++) {
        uint32_t node = model->order[i], parent = model->nodes.items[node].parent;
        if (parent != DIO_NO_INDEX) stage->in_scene[node] |= stage->in_scene[parent];
    }
    find_camera_nodes(stage);
    for (size_t i = 0; i < stage->rows.placement_count; i++) stage->rows.placements[i].needs_showing = true;
    stage->is_stale = true;
    return DIO_OK;
}

static dio_status set_variant(stage_state *stage, uint32_t variant) {
    DIO_TRY(check_optional(stage->model, DIO_MODEL_VARIANTS, variant, "variant"));
    stage->variant = variant;
    stage->is_stale = true;
    return DIO_OK;
}

dio_status dio_stage_set_scene(dio_stage stage, uint32_t scene) {
    stage_state *self = NULL;
    DIO_TRY(dio_stage_open(stage, &self));
    return set_scene(self, scene);
}

dio_status dio_stage_set_variant(dio_stage stage, uint32_t variant) {
    stage_state *self = NULL;
    DIO_TRY(dio_stage_open(stage, &self));
    return set_variant(self, variant);
}

// ---- Life ----

static void free_stage(stage_state *stage) {
    if (!stage) return;
    for (size_t i = 0; stage->batches && i < stage->batch_count; i++) dio_stage_free_clusters(&stage->batches[i]);
    for (size_t i = 0; i < stage->rows.placement_count; i++) dio_stage_end_handle(&stage->rows.placements[i]);
    dio_arena_free(&stage->rows.arena);
    dio_free(stage->spare_worlds.items);
    dio_free(stage->cells.slots);
    dio_free(stage->surfaces.items);
    dio_free(stage->sources.items);
    dio_free(stage->id_ranges.items);
    dio_arena_free(&stage->arena);
    dio_free(stage);
}

// After one failure, which it records in *ok, it allocates no more.
static void *take(stage_state *stage, size_t count, size_t item_size, bool *ok) {
    void *memory = *ok ? dio_arena_allocate(&stage->arena, count, item_size) : NULL;
    *ok = memory;
    return memory;
}

static dio_status allocate(stage_state *stage) {
    const model_data *model = stage->model;
    size_t most_joints = 0;
    for (size_t i = 0; i < model->meshes.count; i++)
        most_joints = DIO_MAX(most_joints, model->meshes.items[i].joint_count);
    bool ok = true;
    stage->batch_count = model->batches.count;
    stage->batches = take(stage, stage->batch_count, sizeof *stage->batches, &ok);
    stage->in_scene = take(stage, model->nodes.count, 1, &ok);
    stage->is_far = take(stage, model->nodes.count, 1, &ok);
    stage->camera_nodes = take(stage, model->lenses.count, sizeof *stage->camera_nodes, &ok);
    stage->ancestry = take(stage, model->info.depth, sizeof *stage->ancestry, &ok);
    stage->palette = take(stage, most_joints, sizeof *stage->palette, &ok);
    stage->lights = take(stage, model->lights.count, sizeof *stage->lights, &ok);
    stage->lenses = take(stage, model->lenses.count, sizeof *stage->lenses, &ok);
    stage->materials = take(stage, model->animated_material_count, sizeof *stage->materials, &ok);
    return ok ? DIO_OK : DIO_OUT_OF_MEMORY;
}

static void copy_from_model(stage_state *stage) {
    const model_data *model = stage->model;
    for (size_t i = 0; i < model->nodes.count; i++) stage->is_far[i] = model->nodes.items[i].is_far;
    for (size_t i = 0; i < model->lights.count; i++) stage->lights[i] = model->lights.items[i];
    for (size_t i = 0; i < model->lenses.count; i++) stage->lenses[i] = model->lenses.items[i];
    for (size_t i = 0; i < model->materials.count; i++) {
        uint32_t copy = model->materials.items[i].animated_index;
        if (copy == DIO_NO_INDEX) continue;
        stage->materials[copy] = model->materials.items[i];
        stage->materials[copy].drawn.id = dio_model_take_ids(1);
    }
}

static dio_status start_stage(stage_state *stage, const dio_stage_options *options, dio_stage *out) {
    DIO_TRY(allocate(stage));
    copy_from_model(stage);
    DIO_TRY(set_scene(stage, options->scene));
    DIO_TRY(set_variant(stage, options->variant));
    DIO_TRY(dio_stage_resize_rows(stage, options->placement_count));
    return dio_handle_create(&stage_kind, stage, &out->id);
}

dio_status dio_stage_create(dio_model model, const dio_stage_options *options, dio_stage *out) {
    DIO_REQUIRE(out);
    const model_data *loaded = dio_model_data_of(model);
    if (!loaded) return DIO_HANDLE;
    dio_stage_options chosen = dio_stage_defaults();
    DIO_TRY(dio_read_options(&chosen, options, "options"));
    stage_state *stage = dio_allocate(1, sizeof *stage);
    if (!stage) return DIO_OUT_OF_MEMORY;
    stage->model_handle = model;
    stage->model = loaded;
    stage->first_gap = DIO_NO_INDEX;
    dio_status status = start_stage(stage, &chosen, out);
    if (status) free_stage(stage);
    return status;
}

void dio_stage_destroy(dio_stage stage) {
    free_stage(dio_handle_destroy(&stage_kind, stage.id));
}

// ---- Placements ----

dio_status dio_stage_set_placement_count(dio_stage stage, uint32_t count) {
    stage_state *self = NULL;
    DIO_TRY(dio_stage_open(stage, &self));
    return count == self->rows.placement_count ? DIO_OK : dio_stage_resize_rows(self, count);
}

static dio_status open_range(dio_stage stage, uint32_t first, size_t count, stage_state **out) {
    DIO_TRY(dio_stage_open(stage, out));
    uint32_t have = (*out)->rows.placement_count;
    if (first <= have && count <= have - first) return DIO_OK;
    return dio_fail(DIO_ARGUMENT, "count", "%zu placements from %u on, and the stage has %u", count, first, have);
}

static dio_status check_stride(size_t stride, size_t item_size, size_t count) {
    if (stride >= item_size && stride % sizeof(size_t) == 0 && (!count || stride <= PTRDIFF_MAX / count)) return DIO_OK;
    return dio_fail(DIO_ARGUMENT, "stride", "%zu does not suit items of %zu bytes", stride, item_size);
}

void dio_stage_put(stage_state *stage, uint32_t placement, const dio_dtransform *pose) {
    dio_affine placed = affine_of_pose(pose);
    stage->rows.placements[placement].pose = *pose;
    stage->rows.placements[placement].world = dio_affine_multiply(&placed, &stage->model->root);
    stage->is_stale = stage->needs_layout = true;
}

dio_status dio_stage_place(dio_stage stage, uint32_t first, const dio_dtransform *poses, size_t count, size_t stride) {
    stage_state *self = NULL;
    DIO_TRY(open_range(stage, first, count, &self));
    if (!count) return DIO_OK;
    DIO_REQUIRE(poses);
    if (!stride && count > 1) {
        return dio_fail_with_fix(DIO_ARGUMENT, "stride", "Pass sizeof(dio_dtransform) for a plain array.",
                                 "is 0, which would put all %zu placements on one spot", count);
    }
    if (stride) DIO_TRY(check_stride(stride, sizeof *poses, count));
    const char *bytes = (const char *)poses;
    for (size_t i = 0; i < count; i++) {
        const dio_dtransform *pose = (const dio_dtransform *)(bytes + i * stride);
        if (!dio_model_is_sound_pose(pose)) return dio_model_fail_pose(DIO_PATH("poses[%zu]", i));
    }
    for (uint32_t i = 0; i < count; i++) dio_stage_put(self, first + i, (const dio_dtransform *)(bytes + i * stride));
    return DIO_OK;
}

static dio_status read_playback(const model_data *model, const void *given, size_t index, dio_playback *out) {
    *out = dio_playback_defaults();
    DIO_TRY(dio_read_options(out, given, "playbacks"));
    DIO_TRY(check_optional(model, DIO_MODEL_ANIMATIONS, out->animation, "playbacks.animation"));
    DIO_TRY(check_optional(model, DIO_MODEL_ANIMATIONS, out->next_animation, "playbacks.next_animation"));
    if (isfinite(out->time) && isfinite(out->next_time) && out->fade >= 0 && out->fade <= 1) return DIO_OK;
    return dio_fail(DIO_ARGUMENT, DIO_PATH("playbacks[%zu]", index), "needs finite times, and a fade from 0 to 1");
}

dio_status dio_stage_animate(dio_stage stage, uint32_t first, const dio_playback *playbacks, size_t count,
                             size_t stride) {
    stage_state *self = NULL;
    DIO_TRY(open_range(stage, first, count, &self));
    if (!count) return DIO_OK;
    DIO_REQUIRE(playbacks);
    dio_playback checked;
    DIO_TRY(read_playback(self->model, playbacks, 0, &checked));
    if (!stride) stride = playbacks->struct_size;
    DIO_TRY(check_stride(stride, playbacks->struct_size, count));
    const char *bytes = (const char *)playbacks;
    for (size_t i = 1; i < count; i++) DIO_TRY(read_playback(self->model, bytes + i * stride, i, &checked));
    for (size_t i = 0; i < count; i++) {
        stage_placement *placement = &self->rows.placements[first + i];
        DIO_TRY(read_playback(self->model, bytes + i * stride, i, &placement->playback));
        placement->needs_playing = true;
        placement->is_layered = false;
    }
    self->is_stale = true;
    return DIO_OK;
}

// ---- Nodes ----

static dio_status open_node(dio_stage stage, uint32_t placement, uint32_t node, stage_state **out) {
    DIO_TRY(dio_stage_open(stage, out));
    DIO_TRY(dio_stage_check_placement(*out, placement));
    return dio_model_check_entry((*out)->model, DIO_MODEL_NODES, node, "node");
}

// Marks a row as the caller's, or gives it back to the animation.
static void take_over(stage_state *stage, uint32_t placement, uint32_t node, uint8_t flag, bool taken) {
    uint8_t *flags = &stage->rows.flags[row_of(stage, placement, node)];
    *flags = with_flag(*flags, flag, taken);
    stage->rows.placements[placement].needs_playing |= !taken && !stage->rows.placements[placement].is_layered;
    stage->is_stale = true;
}

dio_status dio_stage_anchor_if_far(stage_state *stage, uint32_t node, dio_dvec3 position) {
    double distance = dio_norm3((double[]){position.x, position.y, position.z});
    if (distance <= stage->model->nodes.items[node].reach || is_anchor(&stage->rows, node)) return DIO_OK;
    stage->is_far[node] = true;
    return dio_stage_rebuild_rows(stage);
}

dio_status dio_stage_move_node(dio_stage stage, uint32_t placement, uint32_t node, const dio_dtransform *pose) {
    stage_state *self = NULL;
    DIO_TRY(open_node(stage, placement, node, &self));
    if (pose && !dio_model_is_sound_pose(pose)) return dio_model_fail_pose("pose");
    if (pose) DIO_TRY(dio_stage_anchor_if_far(self, node, pose->position));
    size_t row = row_of(self, placement, node);
    self->rows.poses[row] = pose ? *pose : self->model->nodes.items[node].pose;
    self->rows.changed[row] = self->rows.placements[placement].needs_composing = true;
    take_over(self, placement, node, ROW_MOVED, pose);
    return DIO_OK;
}

dio_status dio_stage_set_morph_weights(dio_stage stage, uint32_t placement, uint32_t node, const float *weights,
                                       size_t count) {
    stage_state *self = NULL;
    DIO_TRY(open_node(stage, placement, node, &self));
    const model_node *source = &self->model->nodes.items[node];
    if (weights && count != source->weight_count) {
        return dio_fail(DIO_ARGUMENT, "count", "is %zu, and the node has %u morph weights", count,
                        source->weight_count);
    }
    if (weights && !dio_all_finite(weights, count))
        return dio_fail(DIO_SCENE_VALUE, "weights", "has a number that is not finite");
    memcpy(weights_of(self, placement, node), weights ? weights : self->model->weights + source->first_weight,
           source->weight_count * sizeof *weights);
    take_over(self, placement, node, ROW_WEIGHTED, weights);
    return DIO_OK;
}

dio_status dio_stage_show_node(dio_stage stage, uint32_t placement, uint32_t node, bool visible) {
    stage_state *self = NULL;
    DIO_TRY(dio_stage_open(stage, &self));
    DIO_TRY(dio_stage_check_placement(self, placement));
    DIO_TRY(check_optional(self->model, DIO_MODEL_NODES, node, "node"));
    if (node == DIO_NO_INDEX) {
        self->rows.placements[placement].is_hidden = !visible;
    } else {
        uint8_t *flags = &self->rows.flags[row_of(self, placement, node)];
        *flags = with_flag(with_flag(*flags, ROW_FORCED_ON, visible), ROW_FORCED_OFF, !visible);
    }
    self->keeps_hidden |= !visible;
    self->is_stale = self->rows.placements[placement].needs_showing = true;
    return DIO_OK;
}
