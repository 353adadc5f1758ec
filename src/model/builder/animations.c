// Channels, and the targets that they move. Animations share targets, so that two can be cross-faded in one pass.
#include "model/builder/steps.h"

#include <stdlib.h>
#include <string.h>

static void rest_at(model_target *target, const void *object) {
    const float *numbers = (const float *)((const char *)object + target->offset);
    for (size_t i = 0; i < target->width; i++) target->rest[i] = numbers[i];
}

static void animate_material(model_data *model, model_target *target) {
    model_material *material = &model->materials.items[target->object];
    if (material->animated_index == DIO_NO_INDEX) material->animated_index = model->animated_material_count++;
    rest_at(target, material);
    size_t offset = target->offset - offsetof(model_material, uv); // which wraps round for what lies before
    if (offset >= sizeof material->uv || offset % sizeof *material->uv == offsetof(model_uv_transform, offset)) return;
    material->animated_maps |= 1U << offset / sizeof *material->uv;
}

// Fills in the value at rest, and marks the object as animated.
static void introduce(model_data *model, model_target *target) {
    model_node *node = target->kind <= TARGET_VISIBLE ? &model->nodes.items[target->object] : NULL;
    if (target->kind <= TARGET_SCALE) node->is_animated = true;
    switch (target->kind) {
    case TARGET_TRANSLATION: memcpy(target->rest, node->local.c[3], sizeof node->local.c[3]); break;
    case TARGET_ROTATION: rest_at(target, &node->pose.quaternion); break;
    case TARGET_SCALE: rest_at(target, &node->pose.scale); break;
    case TARGET_WEIGHT: target->rest[0] = node->weights ? node->weights[target->offset] : 0; break;
    case TARGET_VISIBLE: target->rest[0] = node->is_visible; break;
    case TARGET_LIGHT: rest_at(target, &model->lights.items[target->object]); break;
    case TARGET_LENS: rest_at(target, &model->lenses.items[target->object]); break;
    case TARGET_MATERIAL: animate_material(model, target); break;
    }
}

static dio_status find_target(model_builder *builder, model_target target, uint32_t *out_index) {
    model_data *model = builder->model;
    uint64_t key = (uint64_t)target.kind << 56 | (uint64_t)target.offset << 32 | target.object;
    uintptr_t known = (uintptr_t)dio_table_get(&builder->targets, key);
    if (!known) {
        known = model->targets.count + 1;
        DIO_TRY(dio_array_reserve(&model->targets, known));
        DIO_TRY(dio_table_put(&builder->targets, key, (void *)known));
        introduce(model, &target);
        model->targets.items[model->targets.count++] = target;
    }
    *out_index = (uint32_t)(known - 1);
    return DIO_OK;
}

dio_status dio_builder_add_channel(model_builder *builder, model_target target, uint32_t repeats, model_channel channel,
                                   double largest) {
    DIO_TRY(dio_builder_spend(builder, (double)repeats * (sizeof channel + sizeof target) * 2));
    channel.stride = target.width * repeats;
    if (target.kind == TARGET_VISIBLE && channel.interpolation == INTERPOLATE_LINEAR) {
        channel.interpolation = INTERPOLATE_STEP;
    }
    if (target.kind == TARGET_TRANSLATION) {
        model_node *node = &builder->model->nodes.items[target.object];
        node->farthest_key = fmax(node->farthest_key, largest);
    }
    for (uint32_t i = 0; i < repeats; i++, target.offset++, channel.values++) {
        channel.serial = (uint32_t)builder->channels.count;
        DIO_TRY(find_target(builder, target, &channel.target));
        DIO_TRY(dio_array_push(&builder->channels, channel));
    }
    return DIO_OK;
}

static int compare_channels(const void *a, const void *b) {
    const model_channel *first = a, *second = b;
    if (first->target != second->target) return first->target < second->target ? -1 : 1;
    return (first->serial > second->serial) - (first->serial < second->serial);
}

dio_status dio_builder_add_animation(model_builder *builder, const char *name, double duration) {
    model_channel *channels = builder->channels.items;
    size_t count = builder->channels.count;
    model_animation animation = {.duration = duration};
    builder->channels.count = 0;
    DIO_TRY(dio_builder_keep(builder, count, sizeof *channels, &animation.channels));
    if (count) qsort(channels, count, sizeof *channels, compare_channels);
    for (size_t i = 0; i < count; i++) {
        bool is_replaced = i + 1 < count && channels[i + 1].target == channels[i].target;
        if (!is_replaced) animation.channels[animation.channel_count++] = channels[i];
    }
    DIO_BUILDER_APPEND(builder, DIO_MODEL_ANIMATIONS, name, &builder->model->animations, animation);
    return DIO_OK;
}
