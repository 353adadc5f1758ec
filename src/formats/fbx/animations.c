// Each take is one animation. ufbx bakes its layers, curves, pivots and Euler angles into linear keys.
#include "formats/fbx/importer.h"
#include "formats/parts/nodes.h"

typedef struct take {
    scene_importer *importer;
    ufbx_baked_anim *baked;
    double start; // the time that becomes 0
} take;

static dio_status add_vectors(const take *self, model_target target, ufbx_baked_vec3_list from) {
    key_list keys;
    DIO_TRY(dio_begin_keys(self->importer->builder, target, from.count, &keys));
    for (size_t i = 0; i < from.count; i++) dio_add_key(&keys, from.data[i].time - self->start, from.data[i].value.v);
    return dio_end_keys(self->importer->builder, &keys);
}

static dio_status add_motion(const take *self, const ufbx_baked_node *node) {
    key_list keys;
    const ufbx_baked_quat_list turns = node->rotation_keys;
    DIO_TRY(add_vectors(self, (model_target){TARGET_TRANSLATION, node->typed_id, .width = 3}, node->translation_keys));
    DIO_TRY(add_vectors(self, (model_target){TARGET_SCALE, node->typed_id, .width = 3}, node->scale_keys));
    DIO_TRY(dio_begin_keys(self->importer->builder, (model_target){TARGET_ROTATION, node->typed_id, .width = 4},
                           turns.count, &keys));
    for (size_t i = 0; i < turns.count; i++)
        dio_add_key(&keys, turns.data[i].time - self->start, turns.data[i].value.v);
    return dio_end_keys(self->importer->builder, &keys);
}

// Empty if the take leaves the property alone.
static ufbx_baked_vec3_list keys_of(const take *self, uint32_t element_id, const char *property) {
    const ufbx_baked_element *element = ufbx_find_baked_element_by_element_id(self->baked, element_id);
    for (size_t i = 0; element && i < element->props.count; i++) {
        if (strcmp(element->props.data[i].name.data, property) == 0) return element->props.data[i].keys;
    }
    return (ufbx_baked_vec3_list){0};
}

// A channel that passes through several shapes bends between its keys, so those are split.
static dio_status add_shape(const take *self, model_target target, const ufbx_blend_channel *channel, size_t shape) {
    const ufbx_baked_vec3_list percents = keys_of(self, channel->element_id, "DeformPercent");
    size_t steps = channel->keyframes.count > 1 ? 16 : 1;
    key_list keys;
    if (!percents.count) return DIO_OK;
    DIO_TRY(dio_begin_keys(self->importer->builder, target, percents.count * steps, &keys));
    for (size_t i = 0; i <= (percents.count - 1) * steps; i++) {
        const ufbx_baked_vec3 *from = &percents.data[i / steps], *to = from + (i % steps > 0);
        double share = (double)(i % steps) / (double)steps,
               percent = from->value.x + share * (to->value.x - from->value.x);
        dio_add_key(&keys, from->time + share * (to->time - from->time) - self->start,
                    &(double){dio_ufbx_shape_weight(channel, shape, percent / 100)});
    }
    return dio_end_keys(self->importer->builder, &keys);
}

static dio_status add_shapes(const take *self, const ufbx_node *node) {
    model_target target = {TARGET_WEIGHT, node->typed_id, .width = 1};
    if (!self->importer->builder->model->nodes.items[node->typed_id].weight_count) return DIO_OK;
    for (size_t i = 0; i < node->mesh->blend_deformers.count; i++) {
        const ufbx_blend_channel_list channels = node->mesh->blend_deformers.data[i]->channels;
        for (ufbx_blend_channel **channel = channels.data; channel < channels.data + channels.count; channel++) {
            for (size_t k = 0; k < (*channel)->keyframes.count; k++, target.offset++)
                DIO_TRY(add_shape(self, target, *channel, k));
        }
    }
    return DIO_OK;
}

// Time 0 is frame 0, so that a frame's number tells its time. A take that is cut from later on starts at its own start.
static dio_status add_take(scene_importer *importer, const ufbx_anim_stack *stack, ufbx_baked_anim *baked) {
    bool has_range = baked->playback_duration > 0;
    double begin = has_range ? baked->playback_time_begin : baked->key_time_min;
    double end = has_range ? baked->playback_time_end : baked->key_time_max;
    take self = {importer, baked, begin >= 0 && begin * importer->scene->settings.frames_per_second < 1.01 ? 0 : begin};
    for (size_t i = 0; i < baked->nodes.count; i++) DIO_TRY(add_motion(&self, &baked->nodes.data[i]));
    for (size_t i = 0; baked->elements.count && i < importer->scene->nodes.count; i++) {
        const ufbx_node *node = importer->scene->nodes.data[i];
        const ufbx_baked_vec3_list shown = keys_of(&self, node->element_id, "Visibility");
        if (shown.count) DIO_TRY(add_vectors(&self, (model_target){TARGET_VISIBLE, node->typed_id, .width = 1}, shown));
        DIO_TRY(add_shapes(&self, node));
    }
    if (!importer->builder->channels.count) return DIO_OK; // most programs write a take even if nothing moves
    return dio_builder_add_animation(importer->builder, stack->name.data, not_negative(end - self.start));
}

dio_status dio_fbx_add_animations(scene_importer *self) {
    for (size_t i = 0; i < self->scene->anim_stacks.count; i++) {
        const ufbx_anim_stack *stack = self->scene->anim_stacks.data[i];
        ufbx_bake_opts options = {.temp_allocator = dio_ufbx_allocator(self),
                                  .result_allocator = dio_ufbx_allocator(self),
                                  .resample_rate = 60};
        ufbx_error error;
        ufbx_baked_anim *baked = ufbx_bake_anim(self->scene, stack->anim, &options, &error);
        if (!baked) return dio_ufbx_fail(self, &error, "FBX");
        dio_status status = add_take(self, stack, baked);
        ufbx_free_baked_anim(baked);
        DIO_TRY(status);
    }
    return DIO_OK;
}
