// A model's life, and the questions that it answers.
#include "model/model.h"

#include "base/error.h"
#include "base/handle.h"
#include "base/options.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static const dio_kind model_kind = {"model"};

static const char *const list_nouns[MODEL_LISTS] = {
    "scene",  "node",  "mesh",    "material",  "texture",   "image", "skin",    "animation",
    "camera", "light", "variant", "extension", "extension", "file",  "warning",
};

DIO_DEFINE_DEFAULTS(dio_model_info, dio_model_info, format, .format = "", .version = "", .generator = "",
                    .copyright = "");
DIO_DEFINE_DEFAULTS(dio_model_node, dio_model_node, morph_weight_count, .pose = DIO_DTRANSFORM_IDENTITY,
                    .parent = DIO_NO_INDEX, .mesh = DIO_NO_INDEX, .skin = DIO_NO_INDEX, .camera = DIO_NO_INDEX,
                    .light = DIO_NO_INDEX);

uint64_t dio_model_take_ids(uint64_t count) {
    static _Atomic uint64_t taken;
    return (UINT64_C(1) << 63) + atomic_fetch_add(&taken, count);
}

model_node dio_model_plain_node(void) {
    return (model_node){.local = dio_affine_identity,
                        .pose = DIO_DTRANSFORM_IDENTITY,
                        .parent = DIO_NO_INDEX,
                        .mesh = DIO_NO_INDEX,
                        .skin = DIO_NO_INDEX,
                        .camera = DIO_NO_INDEX,
                        .light = DIO_NO_INDEX,
                        .instance_count = 1,
                        .is_visible = true};
}

dio_affine dio_model_instance_transform(const model_node *node, size_t instance) {
    const model_instances *from = &node->instances;
    double position[3] = {0, 0, 0}, quaternion[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    for (size_t i = 0; from->translations && i < 3; i++) position[i] = from->translations[instance * 3 + i];
    for (size_t i = 0; from->rotations && i < 4; i++) quaternion[i] = from->rotations[instance * 4 + i];
    for (size_t i = 0; from->scales && i < 3; i++) scale[i] = from->scales[instance * 3 + i];
    return dio_affine_compose(position, quaternion, scale);
}

dio_status dio_model_publish(model_data *model, dio_model *out) {
    return dio_handle_create(&model_kind, model, &out->id);
}

void dio_model_free(model_data *model) {
    if (!model) return;
    for (size_t i = 0; i < model->geometries.count; i++) dio_mesh_destroy(model->geometries.items[i].mesh);
    for (size_t i = 0; i < model->images.count; i++) dio_image_destroy(model->images.items[i].image);
    for (size_t i = 0; i < MODEL_LISTS; i++) dio_free(model->lists[i].items);
    void *arrays[] = {model->images.items, model->materials.items,  model->lights.items,  model->lenses.items,
                      model->meshes.items, model->geometries.items, model->nodes.items,   model->scenes.items,
                      model->skins.items,  model->batches.items,    model->targets.items, model->animations.items};
    for (size_t i = 0; i < DIO_COUNT_OF(arrays); i++) dio_free(arrays[i]);
    dio_arena_free(&model->arena);
    dio_free(model);
}

void dio_model_destroy(dio_model model) {
    dio_model_free(dio_handle_destroy(&model_kind, model.id));
}

const model_data *dio_model_data_of(dio_model handle) {
    return dio_handle_get(&model_kind, handle.id, "model");
}

dio_status dio_model_check_entry(const model_data *model, dio_model_list list, uint32_t index, const char *path) {
    if (index < count_in(model, list)) return DIO_OK;
    return dio_fail(DIO_ARGUMENT, path, "there is no %s %u: the model has %u", list_nouns[list], index,
                    count_in(model, list));
}

bool dio_model_is_sound_pose(const dio_dtransform *pose) {
    dio_quat q = pose->quaternion;
    dio_affine matrix = affine_of_pose(pose);
    return (q.x != 0 || q.y != 0 || q.z != 0 || q.w != 0) && dio_affine_fits_float(&matrix);
}

dio_status dio_model_fail_pose(const char *path) {
    return dio_fail(DIO_SCENE_VALUE, path, "has a number that is not finite as a float, or a quaternion of zero");
}

uint32_t dio_model_count(dio_model model, dio_model_list list) {
    const model_data *self = dio_handle_find(&model_kind, model.id);
    return self && (unsigned)list < MODEL_LISTS ? count_in(self, list) : 0;
}

const char *dio_model_name(dio_model model, dio_model_list list, uint32_t index) {
    const model_data *self = dio_handle_find(&model_kind, model.id);
    return self && index < dio_model_count(model, list) ? self->lists[list].items[index] : "";
}

static dio_status fail_to_find(const model_data *model, dio_model_list list, const char *name) {
    enum { LONGEST_NAME = 60 };
    char known[512] = "";
    size_t length = 0;
    for (size_t i = 0; i < count_in(model, list) && length < sizeof known - LONGEST_NAME - 16; i++) {
        const char *entry = model->lists[list].items[i];
        if (*entry) {
            length += (size_t)snprintf(known + length, sizeof known - length, "%s\"%.*s\"", length ? ", " : "",
                                       LONGEST_NAME, entry);
        }
    }
    return dio_fail(DIO_GLTF_NOT_FOUND, "name", "no %s is named \"%.200s\"; the model has %u%s%s", list_nouns[list],
                    name, count_in(model, list), length ? ", including " : "", known);
}

dio_status dio_model_find(dio_model model, dio_model_list list, const char *name, uint32_t *out_index) {
    const model_data *self = dio_model_data_of(model);
    if (!self) return DIO_HANDLE;
    DIO_REQUIRE(name);
    DIO_REQUIRE(out_index);
    if ((unsigned)list >= MODEL_LISTS) return dio_fail(DIO_ARGUMENT, "list", "%d is no dio_model_list", (int)list);
    for (uint32_t i = 0; *name && i < count_in(self, list); i++) {
        if (strcmp(self->lists[list].items[i], name) == 0) {
            *out_index = i;
            return DIO_OK;
        }
    }
    return fail_to_find(self, list, name);
}

dio_status dio_model_get_info(dio_model model, dio_model_info *out) {
    const model_data *self = dio_model_data_of(model);
    return self ? dio_write_result(out, &self->info, "out") : DIO_HANDLE;
}

static dio_status open_entry(dio_model model, dio_model_list list, uint32_t index, const model_data **out) {
    *out = dio_model_data_of(model);
    return *out ? dio_model_check_entry(*out, list, index, list_nouns[list]) : DIO_HANDLE;
}

dio_status dio_model_get_node(dio_model model, uint32_t node, dio_model_node *out) {
    const model_data *self = NULL;
    DIO_TRY(open_entry(model, DIO_MODEL_NODES, node, &self));
    const model_node *found = &self->nodes.items[node];
    dio_model_node result = {sizeof result, found->pose,   found->parent, found->mesh,
                             found->skin,   found->camera, found->light,  found->weight_count};
    return dio_write_result(out, &result, "out");
}

dio_status dio_model_get_material(dio_model model, uint32_t material, dio_material *out) {
    const model_data *self = NULL;
    DIO_TRY(open_entry(model, DIO_MODEL_MATERIALS, material, &self));
    return dio_write_result(out, &self->materials.items[material].drawn, "out");
}

dio_status dio_model_get_image_info(dio_model model, uint32_t image, dio_image_info *out) {
    const model_data *self = NULL;
    DIO_TRY(open_entry(model, DIO_MODEL_IMAGES, image, &self));
    DIO_REQUIRE(out);
    *out = self->images.items[image].info;
    return DIO_OK;
}

dio_status dio_model_get_duration(dio_model model, uint32_t animation, double *out_seconds) {
    const model_data *self = NULL;
    DIO_TRY(open_entry(model, DIO_MODEL_ANIMATIONS, animation, &self));
    DIO_REQUIRE(out_seconds);
    *out_seconds = self->animations.items[animation].duration;
    return DIO_OK;
}
