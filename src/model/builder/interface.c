// The public builder. A program's arguments are checked and copied here, and then go the way that a file's parts do.
#include <diorama/model_builder.h>

#include "base/handle.h"
#include "base/options.h"
#include "base/vector.h"
#include "model/builder/builder.h"

#include <string.h>

typedef struct public_builder {
    model_builder builder;
    DIO_ARRAY(dio_mesh) copies; // of the program's meshes, until the model has its own
} public_builder;

static const dio_kind builder_kind = {"model builder"};

_Static_assert((int)DIO_NODE_VISIBILITY == (int)TARGET_VISIBLE && (int)DIO_INTERPOLATE_CUBIC == (int)INTERPOLATE_CUBIC,
               "the public and the private enums have one order");

// ---- Life ----

static void release(public_builder *self) {
    if (!self) return;
    for (size_t i = 0; i < self->copies.count; i++) dio_mesh_destroy(self->copies.items[i]);
    dio_free(self->copies.items);
    dio_builder_free(&self->builder);
    dio_free(self);
}

dio_status dio_model_builder_create(const dio_model_options *options, dio_model_builder *out) {
    DIO_REQUIRE(out);
    public_builder *self = dio_allocate(1, sizeof *self);
    if (!self) return DIO_OUT_OF_MEMORY;
    dio_status status = dio_builder_start(&self->builder, options, "model");
    if (!status) status = dio_handle_create(&builder_kind, self, &out->id);
    if (status) release(self);
    return status;
}

void dio_model_builder_destroy(dio_model_builder builder) {
    release(dio_handle_destroy(&builder_kind, builder.id));
}

static dio_status open_builder(dio_model_builder handle, model_builder **out) {
    public_builder *self = dio_handle_get(&builder_kind, handle.id, "builder");
    *out = self ? &self->builder : NULL;
    return self ? DIO_OK : DIO_HANDLE;
}

static dio_status finish(model_builder *self, dio_model *out) {
    DIO_REQUIRE(out);
    DIO_TRY(dio_builder_complete(self));
    return dio_builder_publish(self, out);
}

dio_status dio_model_builder_finish(dio_model_builder builder, dio_model *out) {
    model_builder *self = NULL;
    DIO_TRY(open_builder(builder, &self));
    dio_status status = finish(self, out);
    dio_model_builder_destroy(builder);
    return status;
}

// ---- What the parts share ----

// Passes on the status of adding to the list.
static dio_status give_index(dio_status status, const model_builder *self, dio_model_list list, uint32_t *out_index) {
    if (!status && out_index) *out_index = count_in(self->model, list) - 1;
    return status;
}

static dio_status check_optional(const model_builder *self, dio_model_list list, uint32_t index, const char *path) {
    return index == DIO_NO_INDEX ? DIO_OK : dio_model_check_entry(self->model, list, index, path);
}

static dio_status check_array(const void *items, size_t count, const char *path) {
    if (count && !items) return dio_fail(DIO_ARGUMENT, path, "is NULL");
    return count <= INT32_MAX ? DIO_OK : dio_fail(DIO_LIMIT, path, "has %zu items; the most is %d", count, INT32_MAX);
}

static dio_status keep_copy(model_builder *self, const void *items, size_t count, size_t item_size, void *out_pointer) {
    void *copy = NULL;
    DIO_TRY(dio_builder_keep(self, count, item_size, &copy));
    if (count) memcpy(copy, items, count * item_size);
    memcpy(out_pointer, &copy, sizeof copy);
    return DIO_OK;
}

// ---- Materials, lights and cameras ----

dio_status dio_model_builder_add_material(dio_model_builder builder, const char *name, const dio_material *material,
                                          uint32_t *out_index) {
    model_builder *self = NULL;
    DIO_TRY(open_builder(builder, &self));
    model_material added = dio_model_plain_material();
    added.drawn = dio_material_defaults();
    DIO_TRY(dio_read_options(&added.drawn, material, "material"));
    for (size_t slot = 0; slot < MODEL_MAP_SLOTS; slot++) {
        if (added.drawn.maps[slot].uv_set <= 1) continue;
        return dio_fail(DIO_ARGUMENT, DIO_PATH("material.maps[%zu].uv_set", slot), "must be 0 or 1");
    }
    return give_index(dio_builder_add_material(self, name, &added), self, DIO_MODEL_MATERIALS, out_index);
}

dio_status dio_model_builder_add_light(dio_model_builder builder, const char *name, const dio_light *light,
                                       uint32_t *out_index) {
    model_builder *self = NULL;
    DIO_TRY(open_builder(builder, &self));
    dio_light added = dio_light_defaults();
    DIO_TRY(dio_read_options(&added, light, "light"));
    added.position = (dio_vec3){0, 0, 0};
    return give_index(dio_builder_add_light(self, name, &added), self, DIO_MODEL_LIGHTS, out_index);
}

dio_status dio_model_builder_add_camera(dio_model_builder builder, const char *name, const dio_stage_camera *camera,
                                        uint32_t *out_index) {
    model_builder *self = NULL;
    DIO_TRY(open_builder(builder, &self));
    dio_stage_camera given = dio_stage_camera_defaults();
    DIO_TRY(dio_read_options(&given, camera, "camera"));
    bool is_perspective = given.fov > 0 && given.fov < 180, is_orthographic = given.fov == 0 && given.height > 0;
    if (!is_perspective && !is_orthographic) {
        return dio_fail(DIO_ARGUMENT, "camera", "needs a fov between 0 and 180 degrees, or else a height");
    }
    model_lens lens = {.fov_y = (float)(given.fov * DIO_PI / 180),
                       .half_height = given.height / 2,
                       .half_width = given.height / 2 * given.aspect,
                       .aspect = given.aspect,
                       .near_plane = given.near_plane,
                       .far_plane = given.far_plane,
                       .is_orthographic = is_orthographic};
    return give_index(dio_builder_add_camera(self, name, &lens), self, DIO_MODEL_CAMERAS, out_index);
}

// ---- Meshes ----

static dio_status read_copy(void *context, model_vertices *out) {
    DIO_TRY(dio_mesh_get_data(*(const dio_mesh *)context, &out->data));
    out->file_vertex_count = out->data.vertex_count;
    return DIO_OK;
}

static size_t vertex_size_of(const dio_mesh_data *data) {
    size_t floats = 3 + (data->normals ? 3U : 0) + (data->tangents ? 4U : 0) + (data->uv0 ? 2U : 0) +
                    (data->uv1 ? 2U : 0) + (data->colors ? 4U : 0) + data->influences * 3 / 2;
    for (size_t i = 0; i < data->morph_target_count; i++) {
        const dio_morph_target *target = &data->morph_targets[i];
        floats += (target->positions ? 3U : 0) + (target->normals ? 3U : 0) + (target->tangents ? 3U : 0);
    }
    return floats * sizeof(float);
}

static dio_status add_source(model_builder *self, const dio_mesh_data *data, uint32_t *out_index) {
    public_builder *owner = (public_builder *)self;
    dio_mesh *copy = NULL;
    DIO_TRY(dio_builder_borrow(self, 1, sizeof *copy, &copy));
    DIO_TRY(dio_array_reserve(&owner->copies, owner->copies.count + 1));
    DIO_TRY(dio_mesh_create(data, copy));
    owner->copies.items[owner->copies.count++] = *copy;
    vertex_source source = {.read = read_copy,
                            .context = copy,
                            .vertex_count = data->vertex_count,
                            .index_count = data->indices ? data->index_count : data->vertex_count,
                            .vertex_size = vertex_size_of(data),
                            .lacks_tangents = data->topology == DIO_TRIANGLE_LIST && data->normals && !data->tangents};
    return dio_builder_add_source(self, &source, out_index);
}

static dio_status add_primitive(model_builder *self, const dio_model_primitive *given, model_mesh *mesh) {
    dio_mesh_data data = dio_mesh_data_defaults();
    model_binding binding = {.variant = DIO_NO_INDEX, .material = given->material};
    DIO_TRY(check_optional(self, DIO_MODEL_MATERIALS, given->material, "primitives.material"));
    DIO_TRY(dio_mesh_get_data(given->mesh, &data));
    DIO_TRY(add_source(self, &data, &binding.source));
    model_primitive *primitive = &mesh->primitives[mesh->primitive_count++];
    primitive->binding_count = 1;
    mesh->weight_count = DIO_MAX(mesh->weight_count, (uint32_t)data.morph_target_count);
    return keep_copy(self, &binding, 1, sizeof binding, &primitive->bindings);
}

dio_status dio_model_builder_add_mesh(dio_model_builder builder, const char *name,
                                      const dio_model_primitive *primitives, size_t count, uint32_t *out_index) {
    model_builder *self = NULL;
    model_mesh mesh = {0};
    DIO_TRY(open_builder(builder, &self));
    DIO_TRY(check_array(primitives, count, "primitives"));
    DIO_TRY(dio_builder_keep(self, count, sizeof *mesh.primitives, &mesh.primitives));
    for (size_t i = 0; i < count; i++) DIO_TRY(add_primitive(self, &primitives[i], &mesh));
    return give_index(dio_builder_add_mesh(self, name, &mesh), self, DIO_MODEL_MESHES, out_index);
}

// ---- Nodes, skins and scenes ----

dio_status dio_model_builder_add_node(dio_model_builder builder, const char *name, const dio_model_node *node,
                                      uint32_t *out_index) {
    model_builder *self = NULL;
    DIO_TRY(open_builder(builder, &self));
    dio_model_node given = dio_model_node_defaults();
    DIO_TRY(dio_read_options(&given, node, "node"));
    if (!dio_model_is_sound_pose(&given.pose)) return dio_model_fail_pose("node.pose");
    DIO_TRY(check_optional(self, DIO_MODEL_MESHES, given.mesh, "node.mesh"));
    DIO_TRY(check_optional(self, DIO_MODEL_CAMERAS, given.camera, "node.camera"));
    DIO_TRY(check_optional(self, DIO_MODEL_LIGHTS, given.light, "node.light"));
    model_node added = dio_model_plain_node();
    dio_quat q = given.pose.quaternion;
    added.local = affine_of_pose(&given.pose);
    added.pose = given.pose;
    added.pose.quaternion = dio_quaternion_of((double[]){q.x, q.y, q.z, q.w});
    added.parent = given.parent, added.mesh = given.mesh, added.skin = given.skin;
    added.camera = given.camera, added.light = given.light;
    return give_index(dio_builder_add_node(self, name, &added), self, DIO_MODEL_NODES, out_index);
}

dio_status dio_model_builder_add_skin(dio_model_builder builder, const char *name, const uint32_t *joints,
                                      const dio_mat4 *inverse_binds, size_t count, uint32_t *out_index) {
    model_builder *self = NULL;
    DIO_TRY(open_builder(builder, &self));
    DIO_TRY(check_array(joints, count, "joints"));
    if (!count) return dio_fail(DIO_ARGUMENT, "count", "is 0, and a skin needs a joint");
    if (inverse_binds && !dio_all_finite(inverse_binds->m, count * 16)) {
        return dio_fail(DIO_SCENE_VALUE, "inverse_binds", "has a number that is not finite");
    }
    model_skin skin = {.joints.count = (uint32_t)count};
    DIO_TRY(keep_copy(self, joints, count, sizeof *joints, &skin.joints.items));
    if (inverse_binds) DIO_TRY(keep_copy(self, inverse_binds, count, sizeof *inverse_binds, &skin.inverse_binds));
    return give_index(dio_builder_add_skin(self, name, &skin), self, DIO_MODEL_SKINS, out_index);
}

dio_status dio_model_builder_add_scene(dio_model_builder builder, const char *name, const uint32_t *nodes, size_t count,
                                       uint32_t *out_index) {
    model_builder *self = NULL;
    DIO_TRY(open_builder(builder, &self));
    DIO_TRY(check_array(nodes, count, "nodes"));
    model_indices roots = {.count = (uint32_t)count};
    DIO_TRY(keep_copy(self, nodes, count, sizeof *nodes, &roots.items));
    return give_index(dio_builder_add_scene(self, name, roots), self, DIO_MODEL_SCENES, out_index);
}

// ---- Animations ----

static uint32_t width_of(dio_node_property property) {
    return property == DIO_NODE_ROTATION ? 4 : property <= DIO_NODE_SCALE ? 3 : 1;
}

static uint32_t repeats_of(const model_builder *self, const dio_model_channel *channel) {
    return channel->property == DIO_NODE_MORPH_WEIGHTS ? self->model->nodes.items[channel->node].weight_count : 1;
}

static size_t count_numbers(const model_builder *self, const dio_model_channel *channel) {
    size_t values = (size_t)channel->key_count * (channel->interpolation == DIO_INTERPOLATE_CUBIC ? 3 : 1);
    return values * width_of(channel->property) * repeats_of(self, channel);
}

static dio_status check_channel(const model_builder *self, const dio_model_channel *channel, const char *path) {
    DIO_TRY(dio_model_check_entry(self->model, DIO_MODEL_NODES, channel->node, path));
    if ((unsigned)channel->property > DIO_NODE_VISIBILITY || (unsigned)channel->interpolation > DIO_INTERPOLATE_CUBIC) {
        return dio_fail(DIO_ARGUMENT, path, "has an unknown property or interpolation");
    }
    if (!channel->key_count || !channel->times || !channel->values) return dio_fail(DIO_ARGUMENT, path, "has no keys");
    if (!repeats_of(self, channel)) return dio_fail(DIO_ARGUMENT, path, "its node has no morph targets");
    if (!dio_all_finite(channel->times, channel->key_count) ||
        !dio_all_finite(channel->values, count_numbers(self, channel))) {
        return dio_fail(DIO_SCENE_VALUE, path, "has a number that is not finite");
    }
    for (uint32_t key = 1; key < channel->key_count; key++) {
        if (channel->times[key] < channel->times[key - 1])
            return dio_fail(DIO_ARGUMENT, path, "its times fall at key %u", key);
    }
    return DIO_OK;
}

static dio_status add_channel(model_builder *self, const dio_model_channel *given) {
    model_target target = {(model_target_kind)given->property, given->node, .width = width_of(given->property)};
    model_channel channel = {.key_count = given->key_count, .interpolation = (model_interpolation)given->interpolation};
    size_t count = count_numbers(self, given);
    DIO_TRY(keep_copy(self, given->times, given->key_count, sizeof(float), &channel.times));
    DIO_TRY(keep_copy(self, given->values, count, sizeof(float), &channel.values));
    float largest = 0;
    for (size_t i = 0; i < count; i++) largest = fmaxf(largest, fabsf(given->values[i]));
    return dio_builder_add_channel(self, target, repeats_of(self, given), channel, largest);
}

dio_status dio_model_builder_add_animation(dio_model_builder builder, const char *name,
                                           const dio_model_channel *channels, size_t count, uint32_t *out_index) {
    model_builder *self = NULL;
    DIO_TRY(open_builder(builder, &self));
    DIO_TRY(check_array(channels, count, "channels"));
    double duration = 0;
    for (size_t i = 0; i < count; i++) {
        DIO_TRY(check_channel(self, &channels[i], DIO_PATH("channels[%zu]", i)));
        duration = fmax(duration, channels[i].times[channels[i].key_count - 1]);
    }
    self->channels.count = 0; // a call that failed may have left some
    for (size_t i = 0; i < count; i++) DIO_TRY(add_channel(self, &channels[i]));
    return give_index(dio_builder_add_animation(self, name, duration), self, DIO_MODEL_ANIMATIONS, out_index);
}
