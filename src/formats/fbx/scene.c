// Loading a scene, and its nodes with their lights and cameras.
#include "formats/fbx/importer.h"
#include "formats/parts/nodes.h"

// ---- Loading ----

static void *allocate(void *user, size_t size) {
    (void)user;
    return dio_allocate_raw(size, 1);
}

static void release(void *user, void *memory, size_t size) {
    (void)user, (void)size;
    dio_free(memory);
}

// Without this, ufbx releases the old block even if it gets no new one, and then releases it again.
static void *reallocate(void *user, void *old, size_t old_size, size_t size) {
    void *memory = allocate(user, size);
    if (!memory) return NULL;
    memcpy(memory, old, DIO_MIN(old_size, size));
    dio_free(old);
    return memory;
}

ufbx_allocator_opts dio_ufbx_allocator(const scene_importer *self) {
    return (ufbx_allocator_opts){.allocator = {.alloc_fn = allocate, .realloc_fn = reallocate, .free_fn = release},
                                 .memory_limit = (size_t)fmax(dio_builder_room(self->builder), 1)};
}

dio_status dio_ufbx_fail(const scene_importer *self, const ufbx_error *error, const char *format) {
    switch (error->type) {
    case UFBX_ERROR_OUT_OF_MEMORY: return dio_fail(DIO_OUT_OF_MEMORY, "", "the %s reader ran out of memory", format);
    case UFBX_ERROR_MEMORY_LIMIT: return dio_builder_spend(self->builder, dio_builder_room(self->builder) + 1);
    case UFBX_ERROR_TRUNCATED_FILE: return dio_fail(DIO_MODEL_INVALID, "", "the %s is truncated", format);
    case UFBX_ERROR_UNKNOWN: return dio_fail(DIO_MODEL_INVALID, "", "the %s is damaged or cut short", format);
    default:
        return dio_fail(DIO_MODEL_INVALID, "", "the %s cannot be read: %s%s%s", format, error->description.data,
                        error->info_length ? ": " : "", error->info);
    }
}

dio_status dio_ufbx_load(scene_importer *self, model_bytes file, ufbx_load_opts options, const char *format) {
    ufbx_error error;
    options.temp_allocator = options.result_allocator = dio_ufbx_allocator(self);
    options.index_error_handling = UFBX_INDEX_ERROR_HANDLING_NO_INDEX;
    options.skip_mesh_parts = options.skip_skin_vertices = true;
    self->scene = ufbx_load_memory(file.data, file.size, &options, &error);
    if (!self->scene) return dio_ufbx_fail(self, &error, format);
    return dio_builder_spend(self->builder, (double)self->scene->metadata.result_memory_used);
}

void dio_ufbx_free(scene_importer *self) {
    ufbx_free_scene(self->scene);
    dio_free(self->mesh_variants.slots);
}

// ---- Lights and cameras ----

// FBX's intensity has no unit. Blender writes watts. In other programs, 1 lights a white surface fully: at one unit's
// distance if the light decays, and otherwise at any, for which the distance to the origin has to stand.
static double intensity_of(const scene_importer *self, const ufbx_node *node) {
    const ufbx_light *light = node->light;
    ufbx_exporter exporter = self->scene->metadata.exporter;
    if (exporter == UFBX_EXPORTER_BLENDER_BINARY || exporter == UFBX_EXPORTER_BLENDER_ASCII)
        return light->type == UFBX_LIGHT_DIRECTIONAL ? light->intensity : light->intensity / (4 * DIO_PI);
    if (light->type == UFBX_LIGHT_DIRECTIONAL) return DIO_PI * light->intensity;
    double distance = fmax(dio_norm3(node->node_to_world.cols[3].v), 1);
    double undecayed = pow(distance, 2 - fmin(light->decay, 2)),
           unit = dio_affine_largest_scale(&self->builder->model->root);
    return DIO_PI * light->intensity * undecayed * unit * unit;
}

static dio_status add_light(scene_importer *self, const ufbx_node *from, model_node *node) {
    const ufbx_light *own = from->light;
    dio_light light = dio_light_defaults();
    light.type = own->type == UFBX_LIGHT_DIRECTIONAL ? DIO_LIGHT_DIRECTIONAL
                 : own->type == UFBX_LIGHT_SPOT      ? DIO_LIGHT_SPOT
                                                     : DIO_LIGHT_POINT;
    light.color = (dio_rgb){not_negative(own->color.x), not_negative(own->color.y), not_negative(own->color.z)};
    light.intensity = own->cast_light ? not_negative(intensity_of(self, from)) : 0;
    if (own->outer_angle > 0) { // these are whole angles, in degrees
        light.outer_cone = (float)(DIO_PI / 2) * unit_interval(own->outer_angle / 180);
        light.inner_cone = (float)(DIO_PI / 2) * unit_interval(own->inner_angle / 180);
    }
    node->light = count_in(self->builder->model, DIO_MODEL_LIGHTS);
    return dio_builder_add_light(self->builder, from->name.data, &light);
}

static dio_status add_camera(scene_importer *self, const ufbx_node *from, model_node *node) {
    const ufbx_camera *camera = from->camera;
    double unit = dio_affine_largest_scale(&self->builder->model->root);
    model_lens lens = {.fov_y = not_negative(camera->field_of_view_deg.y * DIO_PI / 180),
                       .half_height = not_negative(camera->orthographic_size.y * unit / 2),
                       .half_width = not_negative(camera->orthographic_size.x * unit / 2),
                       .aspect = not_negative(camera->aspect_ratio),
                       .near_plane = not_negative(camera->near_plane * unit),
                       .far_plane = not_negative(camera->far_plane * unit),
                       .is_orthographic = camera->projection_mode == UFBX_PROJECTION_MODE_ORTHOGRAPHIC};
    lens.is_broken = !dio_is_sound_lens(&lens);
    if (lens.is_broken)
        DIO_TRY(dio_builder_warn(self->builder, "", "the camera \"%.100s\" has no usable lens", from->name.data));
    node->camera = count_in(self->builder->model, DIO_MODEL_CAMERAS);
    return dio_builder_add_camera(self->builder, from->name.data, &lens);
}

// ---- Nodes ----

static void place(const ufbx_node *from, model_node *node) {
    const ufbx_transform *local = &from->local_transform;
    node->local = dio_affine_compose(local->translation.v, local->rotation.v, local->scale.v);
    node->pose = (dio_dtransform){dio_dvec3_of(local->translation.v), dio_quaternion_of(local->rotation.v),
                                  dio_saturate3(local->scale.v), 0};
    node->parent = from->parent ? from->parent->typed_id : DIO_NO_INDEX;
    node->is_visible = from->visible;
}

// A mesh that lies far out gets a node of its own, after the scene's, which stands at the mesh's middle.
static dio_status add_node(scene_importer *self, const ufbx_node *from, model_node *out_far) {
    model_node node = dio_model_plain_node();
    dio_dvec3 origin = {0};
    place(from, &node);
    if (from->light) DIO_TRY(add_light(self, from, &node));
    if (from->camera) DIO_TRY(add_camera(self, from, &node));
    if (from->mesh) DIO_TRY(dio_ufbx_add_mesh_of(self, from, &node, &origin));
    if (from->attrib_type == UFBX_ELEMENT_NURBS_SURFACE || from->attrib_type == UFBX_ELEMENT_NURBS_TRIM_SURFACE)
        DIO_TRY(dio_builder_warn(self->builder, "", "the NURBS surface \"%.100s\" is left out; export it as polygons",
                                 from->name.data));
    *out_far = dio_model_plain_node();
    if (!dio_dis_zero(origin)) out_far->mesh = node.mesh, out_far->pose.position = origin, node.mesh = DIO_NO_INDEX;
    return dio_add_placed_node(self->builder, from->name.data, &node);
}

dio_status dio_ufbx_add_nodes(scene_importer *self) {
    const ufbx_node_list nodes = self->scene->nodes;
    model_node *far = NULL;
    DIO_TRY(dio_builder_borrow(self->builder, nodes.count, sizeof *far, &far));
    DIO_TRY(dio_builder_borrow(self->builder, self->scene->materials.count, sizeof *self->materials, &self->materials));
    DIO_TRY(dio_ufbx_split_meshes(self));
    for (size_t i = 0; i < nodes.count; i++) DIO_TRY(add_node(self, nodes.data[i], &far[i]));
    for (uint32_t i = 0; i < nodes.count; i++) {
        if (far[i].mesh != DIO_NO_INDEX)
            DIO_TRY(dio_add_mesh_node(self->builder, nodes.data[i]->name.data, far[i].mesh, i, far[i].pose.position));
    }
    return DIO_OK;
}
