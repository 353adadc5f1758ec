// A stage's life, and the calls that change it. They only record the change; content.c evaluates it.
#include "gltf/stage.h"

#include "base/handle.h"
#include "base/options.h"
#include "base/vector.h"

#include <string.h>

static const dio_kind stage_kind = {"stage"};

DIO_DEFINE_DEFAULTS(dio_stage_options, dio_stage, reserved, .placement_count = 1, .scene = DIO_NO_INDEX,
                    .variant = DIO_NO_INDEX);
DIO_DEFINE_DEFAULTS(dio_playback, dio_playback, reserved, .animation = DIO_NO_INDEX, .next_animation = DIO_NO_INDEX,
                    .loop = true, .next_loop = true);

dio_status dio_gltf_open_stage(dio_stage handle, gltf_stage **out) {
    *out = dio_handle_get(&stage_kind, handle.id, "stage");
    return *out && dio_gltf_get_model((*out)->model_handle) ? DIO_OK : DIO_HANDLE;
}

dio_status dio_gltf_check_placement(const gltf_stage *stage, uint32_t placement) {
    if (placement < stage->rows.placement_count) return DIO_OK;
    return dio_fail(DIO_ARGUMENT, "placement", "is %u, and the stage has %u", placement, stage->rows.placement_count);
}

static dio_status check_optional(const gltf_model *model, dio_model_list list, uint32_t index, const char *path) {
    return index == DIO_NO_INDEX ? DIO_OK : dio_gltf_check_entry(model, list, index, path);
}

// ---- Scenes and variants ----

static dio_status set_scene(gltf_stage *stage, uint32_t scene) {
    const gltf_model *model = stage->model;
    DIO_TRY(check_optional(model, DIO_MODEL_SCENES, scene, "scene"));
    if (scene == DIO_NO_INDEX) scene = model->info.default_scene;
    size_t count = count_in(model, DIO_MODEL_NODES);
    memset(stage->in_scene, scene == DIO_NO_INDEX, count);
    for (size_t i = 0; scene != DIO_NO_INDEX && i < model->scenes[scene].count; i++)
        stage->in_scene[model->scenes[scene].items[i]] = 1;
    for (size_t i = 0; i < count; i++) {
        uint32_t node = model->order[i], parent = model->nodes[node].parent;
        if (parent != DIO_NO_INDEX) stage->in_scene[node] |= stage->in_scene[parent];
    }
    for (size_t i = 0; i < stage->rows.placement_count; i++) stage->rows.placements[i].needs_showing = true;
    stage->is_stale = true;
    return DIO_OK;
}

static dio_status set_variant(gltf_stage *stage, uint32_t variant) {
    DIO_TRY(check_optional(stage->model, DIO_MODEL_VARIANTS, variant, "variant"));
    stage->variant = variant;
    stage->is_stale = true;
    return DIO_OK;
}

dio_status dio_stage_set_scene(dio_stage stage, uint32_t scene) {
    gltf_stage *self = NULL;
    DIO_TRY(dio_gltf_open_stage(stage, &self));
    return set_scene(self, scene);
}

dio_status dio_stage_set_variant(dio_stage stage, uint32_t variant) {
    gltf_stage *self = NULL;
    DIO_TRY(dio_gltf_open_stage(stage, &self));
    return set_variant(self, variant);
}

// ---- Life ----

static void free_stage(gltf_stage *stage) {
    if (!stage) return;
    for (size_t i = 0; stage->batches && i < stage->batch_count; i++) dio_gltf_free_clusters(&stage->batches[i]);
    dio_gltf_free_rows(&stage->rows);
    dio_free(stage->cells.slots);
    dio_free(stage->surfaces.items);
    dio_free(stage->sources.items);
    dio_arena_free(&stage->arena);
    dio_free(stage);
}

static dio_status copy_from_model(gltf_stage *stage) {
    const gltf_model *model = stage->model;
    size_t nodes = count_in(model, DIO_MODEL_NODES), lights = count_in(model, DIO_MODEL_LIGHTS);
    size_t lenses = count_in(model, DIO_MODEL_CAMERAS);
    stage->batch_count = model->batches.count;
    stage->batches = dio_arena_allocate(&stage->arena, stage->batch_count, sizeof *stage->batches);
    stage->in_scene = dio_arena_allocate(&stage->arena, nodes, 1);
    stage->is_far = dio_arena_allocate(&stage->arena, nodes, 1);
    stage->lights = dio_arena_allocate(&stage->arena, lights, sizeof *stage->lights);
    stage->lenses = dio_arena_allocate(&stage->arena, lenses, sizeof *stage->lenses);
    stage->materials = dio_arena_allocate(&stage->arena, model->animated_material_count, sizeof *stage->materials);
    if (!(stage->batches && stage->in_scene && stage->is_far && stage->lights && stage->lenses && stage->materials)) {
        return DIO_OUT_OF_MEMORY;
    }
    for (size_t i = 0; i < nodes; i++) stage->is_far[i] = model->nodes[i].is_far;
    memcpy(stage->lights, model->lights, lights * sizeof *stage->lights);
    memcpy(stage->lenses, model->lenses, lenses * sizeof *stage->lenses);
    for (size_t i = 0; i < count_in(model, DIO_MODEL_MATERIALS); i++) {
        uint32_t copy = model->materials[i].animated_index;
        if (copy == DIO_NO_INDEX) continue;
        stage->materials[copy] = model->materials[i];
        stage->materials[copy].drawn.id = dio_gltf_take_ids(1);
    }
    return DIO_OK;
}

static dio_status start_stage(gltf_stage *stage, const dio_stage_options *options, dio_stage *out) {
    DIO_TRY(copy_from_model(stage));
    DIO_TRY(set_scene(stage, options->scene));
    DIO_TRY(set_variant(stage, options->variant));
    DIO_TRY(dio_gltf_rebuild_rows(stage, options->placement_count));
    return dio_handle_create(&stage_kind, stage, &out->id);
}

dio_status dio_stage_create(dio_model model, const dio_stage_options *options, dio_stage *out) {
    DIO_REQUIRE(out);
    const gltf_model *loaded = dio_gltf_get_model(model);
    if (!loaded) return DIO_HANDLE;
    dio_stage_options chosen = dio_stage_defaults();
    DIO_TRY(dio_read_options(&chosen, options, "options"));
    gltf_stage *stage = dio_allocate(1, sizeof *stage);
    if (!stage) return DIO_OUT_OF_MEMORY;
    stage->model_handle = model;
    stage->model = loaded;
    dio_status status = start_stage(stage, &chosen, out);
    if (status) free_stage(stage);
    return status;
}

void dio_stage_destroy(dio_stage stage) {
    free_stage(dio_handle_destroy(&stage_kind, stage.id));
}

// ---- Placements ----

dio_status dio_stage_set_placement_count(dio_stage stage, uint32_t count) {
    gltf_stage *self = NULL;
    DIO_TRY(dio_gltf_open_stage(stage, &self));
    return count == self->rows.placement_count ? DIO_OK : dio_gltf_rebuild_rows(self, count);
}

static dio_status open_range(dio_stage stage, uint32_t first, size_t count, gltf_stage **out) {
    DIO_TRY(dio_gltf_open_stage(stage, out));
    uint32_t have = (*out)->rows.placement_count;
    if (first <= have && count <= have - first) return DIO_OK;
    return dio_fail(DIO_ARGUMENT, "count", "%zu placements from %u on, and the stage has %u", count, first, have);
}

static dio_status check_stride(size_t stride, size_t item_size, size_t count) {
    if (stride >= item_size && stride % sizeof(size_t) == 0 && (!count || stride <= PTRDIFF_MAX / count)) return DIO_OK;
    return dio_fail(DIO_ARGUMENT, "stride", "%zu does not suit items of %zu bytes", stride, item_size);
}

static bool is_sound(const dio_dtransform *pose) {
    dio_quat q = pose->quaternion;
    dio_affine matrix = affine_of_pose(pose);
    return (q.x != 0 || q.y != 0 || q.z != 0 || q.w != 0) && dio_affine_fits_float(&matrix);
}

static dio_status fail_pose(const char *path) {
    return dio_fail(DIO_SCENE_VALUE, path, "has a number that is not finite as a float, or a quaternion of zero");
}

dio_status dio_stage_place(dio_stage stage, uint32_t first, const dio_dtransform *poses, size_t count, size_t stride) {
    gltf_stage *self = NULL;
    DIO_TRY(open_range(stage, first, count, &self));
    if (!count) return DIO_OK;
    DIO_REQUIRE(poses);
    if (stride) DIO_TRY(check_stride(stride, sizeof *poses, count));
    const char *bytes = (const char *)poses;
    for (size_t i = 0; i < count; i++) {
        if (!is_sound((const dio_dtransform *)(bytes + i * stride))) return fail_pose(DIO_PATH("poses[%zu]", i));
    }
    for (size_t i = 0; i < count; i++) {
        self->rows.placements[first + i].world = affine_of_pose((const dio_dtransform *)(bytes + i * stride));
    }
    self->is_stale = self->needs_layout = true;
    return DIO_OK;
}

static dio_status read_playback(const gltf_model *model, const void *given, size_t index, dio_playback *out) {
    *out = dio_playback_defaults();
    DIO_TRY(dio_read_options(out, given, "playbacks"));
    DIO_TRY(check_optional(model, DIO_MODEL_ANIMATIONS, out->animation, "playbacks.animation"));
    DIO_TRY(check_optional(model, DIO_MODEL_ANIMATIONS, out->next_animation, "playbacks.next_animation"));
    if (isfinite(out->time) && isfinite(out->next_time) && out->fade >= 0 && out->fade <= 1) return DIO_OK;
    return dio_fail(DIO_ARGUMENT, DIO_PATH("playbacks[%zu]", index), "needs finite times, and a fade from 0 to 1");
}

dio_status dio_stage_animate(dio_stage stage, uint32_t first, const dio_playback *playbacks, size_t count,
                             size_t stride) {
    gltf_stage *self = NULL;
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
        gltf_placement *placement = &self->rows.placements[first + i];
        DIO_TRY(read_playback(self->model, bytes + i * stride, i, &placement->playback));
        placement->needs_playing = true;
    }
    self->is_stale = true;
    return DIO_OK;
}

// ---- Nodes ----

static dio_status open_node(dio_stage stage, uint32_t placement, uint32_t node, gltf_stage **out) {
    DIO_TRY(dio_gltf_open_stage(stage, out));
    DIO_TRY(dio_gltf_check_placement(*out, placement));
    return dio_gltf_check_entry((*out)->model, DIO_MODEL_NODES, node, "node");
}

// Marks a row as the caller's, or gives it back to the animation.
static void take_over(gltf_stage *stage, uint32_t placement, uint32_t node, uint8_t flag, bool taken) {
    uint8_t *flags = &stage->rows.flags[row_of(stage, placement, node)];
    *flags = with_flag(*flags, flag, taken);
    stage->rows.placements[placement].needs_playing |= !taken;
    stage->is_stale = true;
}

static dio_status anchor_if_far(gltf_stage *stage, uint32_t node, dio_dvec3 position) {
    double distance = dio_norm3((double[]){position.x, position.y, position.z});
    if (distance <= stage->model->nodes[node].reach || is_anchor(&stage->rows, node)) return DIO_OK;
    stage->is_far[node] = true;
    return dio_gltf_rebuild_rows(stage, stage->rows.placement_count);
}

dio_status dio_stage_move_node(dio_stage stage, uint32_t placement, uint32_t node, const dio_dtransform *pose) {
    gltf_stage *self = NULL;
    DIO_TRY(open_node(stage, placement, node, &self));
    if (pose && !is_sound(pose)) return fail_pose("pose");
    if (pose) DIO_TRY(anchor_if_far(self, node, pose->position));
    size_t row = row_of(self, placement, node);
    self->rows.poses[row] = pose ? *pose : self->model->nodes[node].pose;
    self->rows.changed[row] = self->rows.placements[placement].needs_composing = true;
    take_over(self, placement, node, ROW_MOVED, pose);
    return DIO_OK;
}

dio_status dio_stage_set_morph_weights(dio_stage stage, uint32_t placement, uint32_t node, const float *weights,
                                       size_t count) {
    gltf_stage *self = NULL;
    DIO_TRY(open_node(stage, placement, node, &self));
    const gltf_node *source = &self->model->nodes[node];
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
    gltf_stage *self = NULL;
    DIO_TRY(dio_gltf_open_stage(stage, &self));
    DIO_TRY(dio_gltf_check_placement(self, placement));
    DIO_TRY(check_optional(self->model, DIO_MODEL_NODES, node, "node"));
    if (node == DIO_NO_INDEX) {
        self->rows.placements[placement].is_hidden = !visible;
    } else {
        uint8_t *flags = &self->rows.flags[row_of(self, placement, node)];
        *flags = with_flag(with_flag(*flags, ROW_FORCED_ON, visible), ROW_FORCED_OFF, !visible);
    }
    self->is_stale = self->rows.placements[placement].needs_showing = true;
    return DIO_OK;
}
