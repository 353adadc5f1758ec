// A raycaster's life, and its updates.
#include "raycast/raycaster.h"

#include "base/boxes.h"
#include "base/error.h"
#include "base/handle.h"
#include "base/options.h"

#include <string.h>

static const dio_kind raycaster_kind = {"raycaster"};

raycaster_state *dio_raycaster_open(dio_raycaster handle) {
    return dio_handle_get(&raycaster_kind, handle.id, "raycaster");
}

// ---- Shapes and poses ----

static dio_status find_shape(raycaster_state *self, dio_mesh mesh, bool is_needed, const ray_shape **out) {
    uint64_t version = dio_mesh_version(mesh);
    ray_shape *shape = dio_table_get_or_add(&self->shapes, mesh.id, sizeof *shape);
    if (!shape) return DIO_OUT_OF_MEMORY;
    shape->is_named = true;
    *out = shape;
    if (!is_needed || (version && shape->mesh_version == version)) return DIO_OK;
    dio_ray_shape_free(shape);
    DIO_TRY(dio_ray_shape_build(shape, mesh));
    shape->serial = ++self->last_serial;
    shape->mesh_version = version;
    shape->is_named = true;
    return DIO_OK;
}

static bool free_unless_named(void *value, void *context) {
    (void)context;
    ray_shape *shape = value;
    if (shape->is_named) return false;
    dio_ray_shape_free(shape);
    dio_free(shape);
    return true;
}

// Frees what the last update has not used, and readies the rest for the next.
static void collect(raycaster_state *self) {
    for (; self->poses.count > self->poses_used; self->poses.count--) {
        dio_ray_pose_free(self->poses.items[self->poses.count - 1]);
        dio_free(self->poses.items[self->poses.count - 1]);
    }
    self->poses_used = 0;
    dio_table_remove_if(&self->shapes, free_unless_named, NULL);
    for (size_t i = 0; i < self->shapes.capacity; i++) {
        ray_shape *shape = self->shapes.slots[i].value;
        if (shape) shape->is_named = false;
    }
}

// *out is NULL for a shape at rest.
static dio_status find_pose(raycaster_state *self, const dio_surface *surface, const ray_shape *shape, size_t instance,
                            ray_pose **out) {
    dio_deformation pose = {NULL, DIO_MIN(surface->joint_count, shape->joint_count), NULL,
                            DIO_MIN(surface->morph_weight_count, shape->source_data.morph_target_count)};
    *out = NULL;
    if (!pose.joint_count && !pose.morph_weight_count) return DIO_OK;
    if (pose.joint_count) pose.joints = surface->joints + instance * surface->joint_count;
    if (pose.morph_weight_count) pose.morph_weights = surface->morph_weights + instance * surface->morph_weight_count;
    if (!dio_all_finite((const float *)pose.joints, pose.joint_count * 16) ||
        !dio_all_finite(pose.morph_weights, pose.morph_weight_count)) {
        return dio_fail(DIO_SCENE_VALUE, "", "has a pose that is not finite");
    }
    if (self->poses_used == self->poses.count) {
        DIO_TRY(dio_array_reserve(&self->poses, self->poses.count + 1));
        ray_pose *added = dio_allocate(1, sizeof *added);
        if (!added) return DIO_OUT_OF_MEMORY;
        self->poses.items[self->poses.count++] = added;
    }
    *out = self->poses.items[self->poses_used++];
    return dio_ray_pose_set(*out, shape, &pose);
}

// ---- Instances ----

// A matrix that flattens its mesh has no inverse, though what is left is drawn. Its cofactors point along the lost
// axis, so a trace of them gives the mesh a thickness of a millionth of its size. False if not even an area is left.
static bool invert_or_thicken(dio_affine *world, dio_affine *out) {
    if (dio_affine_invert(world, out)) return true;
    dio_affine cofactors = {0};
    for (size_t i = 0; i < 3; i++) {
        dio_dvec3 column = dio_dcross(dio_dvec3_of(world->c[(i + 1) % 3]), dio_dvec3_of(world->c[(i + 2) % 3]));
        memcpy(cofactors.c[i], &column, sizeof column);
    }
    double area = dio_affine_largest_scale(&cofactors);
    for (size_t i = 0; area > 0 && i < 9; i++) world->c[i / 3][i % 3] += cofactors.c[i / 3][i % 3] * 1e-6 / sqrt(area);
    return dio_affine_invert(world, out);
}

// Arvo, "Transforming axis-aligned bounding boxes", Graphics Gems (1990), with a margin for the rounding to float.
static dio_bounds place_box(dio_bounds box, const dio_affine *world, dio_dvec3 base) {
    double low[3] = {world->c[3][0] - base.x, world->c[3][1] - base.y, world->c[3][2] - base.z};
    double high[3] = {low[0], low[1], low[2]};
    for (size_t row = 0; row < 3; row++) {
        for (size_t axis = 0; axis < 3; axis++) {
            double a = world->c[axis][row] * dio_component(box.min, axis);
            double b = world->c[axis][row] * dio_component(box.max, axis);
            low[row] += DIO_MIN(a, b), high[row] += DIO_MAX(a, b);
        }
        double margin = (fabs(low[row]) + fabs(high[row])) * FLT_EPSILON;
        low[row] -= margin, high[row] += margin;
    }
    return (dio_bounds){dio_saturate3(low), dio_saturate3(high)};
}

static dio_status add_instance(raycaster_state *self, ray_instance instance, dio_bounds local, const dio_mat4 *matrix,
                               dio_dvec3 origin) {
    dio_affine world = dio_affine_of_matrix(matrix), inverse;
    world.c[3][0] += origin.x, world.c[3][1] += origin.y, world.c[3][2] += origin.z;
    if (!dio_affine_fits_float(&world)) return dio_fail(DIO_SCENE_VALUE, "", "has a place that is not finite");
    if (!invert_or_thicken(&world, &inverse)) return DIO_OK;
    memcpy(instance.position, world.c[3], sizeof instance.position);
    memcpy(instance.to_local, inverse.c, sizeof instance.to_local);
    if (!self->instances.count) self->base = origin;
    if (self->instances.count == DIO_MAX_INSTANCES) return dio_fail(DIO_LIMIT, "", "is past DIO_MAX_INSTANCES in all");
    DIO_TRY(dio_array_push(&self->boxes, place_box(local, &world, self->base)));
    return dio_array_push(&self->instances, instance);
}

// A surface's matrices, from its collection or from its array.
typedef struct places {
    const char *records; // each starts with its matrix
    size_t count, stride;
    size_t id_offset; // 0 if an instance is known by its slot
} places;

static dio_status read_places(const dio_surface *surface, places *out) {
    *out = (places){(const char *)surface->transforms, surface->transform_count, sizeof(dio_mat4), 0};
    if (!surface->instances.id) return DIO_OK;
    dio_instances_view view = dio_instances_view_defaults();
    DIO_TRY(dio_instances_get_view(surface->instances, &view));
    *out = (places){view.records, view.count, view.stride, 0};
    if (!surface->id_attribute || !view.count) return DIO_OK;
    uint32_t attribute = 0;
    DIO_TRY(dio_instances_find_attribute(surface->instances, surface->id_attribute, &attribute));
    if (view.fields[attribute].format != DIO_INSTANCE_UINT32)
        return dio_fail(DIO_INSTANCE_ATTRIBUTE, "", "has an id_attribute that is not a uint32");
    out->id_offset = view.fields[attribute].offset;
    return DIO_OK;
}

static dio_status add_surface(raycaster_state *self, const void *given, size_t index) {
    dio_surface surface = dio_surface_defaults();
    DIO_TRY(dio_read_options(&surface, given, ""));
    if ((surface.transform_count && !surface.transforms) || (surface.joint_count && !surface.joints) ||
        (surface.morph_weight_count && !surface.morph_weights)) {
        return dio_fail(DIO_ARGUMENT, "", "has an array that is NULL, but whose count is not 0");
    }
    if (surface.is_decal || surface.particles) return DIO_OK;
    const ray_shape *shape = NULL;
    places at;
    DIO_TRY(read_places(&surface, &at));
    DIO_TRY(find_shape(self, surface.mesh, surface.visible && at.count, &shape));
    ray_instance instance = {.pick = {.surface_id = surface.id, .surface_number = (uint32_t)index + 1}};
    for (size_t i = 0; surface.visible && shape->node_count && i < at.count; i++) {
        if (i == 0 || surface.pose_per_instance) DIO_TRY(find_pose(self, &surface, shape, i, &instance.pose));
        instance.triangles = instance.pose ? &instance.pose->triangles : &shape->at_rest;
        const char *record = at.records + i * at.stride;
        instance.pick.instance = at.id_offset ? *(const uint32_t *)(record + at.id_offset) : (uint32_t)i;
        DIO_TRY(add_instance(self, instance, instance.pose ? instance.pose->bounds : shape->bounds,
                             (const dio_mat4 *)record, surface.origin));
    }
    return DIO_OK;
}

// ---- The tree of instances ----

static dio_bounds box_of_leaf(uint32_t leaf, const void *context) {
    const raycaster_state *self = context;
    return self->boxes.items[self->leaves.items[leaf]];
}

static dio_status build_tree(raycaster_state *self) {
    dio_bvh *bvh = &self->bvh;
    self->leaves.count = 0;
    DIO_TRY(dio_bvh_build(bvh, self->boxes.items, (uint32_t)self->boxes.count, true));
    DIO_TRY(dio_array_reserve(&self->nodes, bvh->nodes.count));
    DIO_TRY(dio_array_reserve(&self->leaves, self->boxes.count));
    self->leaves.count = dio_ray_tree_link(bvh, self->nodes.items, self->leaves.items);
    for (size_t i = 0; i < self->leaves.count; i++)
        self->leaves.items[i] = bvh->order.items[dio_bvh_leaf_first(self->leaves.items[i])];
    bvh->built_cost = dio_ray_tree_fit(self->nodes.items, bvh->nodes.count, box_of_leaf, self);
    return DIO_OK;
}

// The last update's tree serves again if it has as many leaves, until they have moved too far.
static dio_status update_tree(raycaster_state *self) {
    if (!self->instances.count) return DIO_OK;
    if (self->leaves.count != self->instances.count) return build_tree(self);
    self->bvh.cost = dio_ray_tree_fit(self->nodes.items, self->bvh.nodes.count, box_of_leaf, self);
    return dio_bvh_is_worn(&self->bvh) ? build_tree(self) : DIO_OK;
}

// ---- The interface ----

static dio_status update(raycaster_state *self, const dio_surface *surfaces, size_t count, size_t stride) {
    if (!count) return DIO_OK;
    DIO_REQUIRE(surfaces);
    if (stride && (stride < surfaces->struct_size || stride % sizeof(size_t) != 0))
        return dio_fail(DIO_ARGUMENT, "stride", "%zu does not suit items of %zu bytes", stride, surfaces->struct_size);
    for (size_t i = 0; i < count; i++) {
        dio_mute_errors();
        dio_status status =
            add_surface(self, (const char *)surfaces + i * (stride ? stride : surfaces->struct_size), i);
        dio_unmute_errors();
        const dio_error *error = dio_last_error();
        if (status) {
            return dio_fail(status, DIO_PATH("surfaces[%zu]%s%s", i, *error->path ? "." : "", error->path), "%s",
                            error->message);
        }
    }
    return update_tree(self);
}

dio_status dio_raycaster_update(dio_raycaster raycaster, const dio_surface *surfaces, size_t count, size_t stride) {
    raycaster_state *self = dio_raycaster_open(raycaster);
    if (!self) return DIO_HANDLE;
    self->instances.count = self->boxes.count = 0;
    dio_status status = update(self, surfaces, count, stride);
    if (status) self->instances.count = 0;
    collect(self);
    return status;
}

dio_status dio_raycaster_create(dio_raycaster *out) {
    DIO_REQUIRE(out);
    raycaster_state *self = dio_allocate(1, sizeof *self);
    if (!self) return DIO_OUT_OF_MEMORY;
    self->fitting = (dio_mutex)DIO_MUTEX_INIT;
    dio_status status = dio_handle_create(&raycaster_kind, self, &out->id);
    if (status) dio_free(self);
    return status;
}

void dio_raycaster_destroy(dio_raycaster raycaster) {
    raycaster_state *self = dio_handle_destroy(&raycaster_kind, raycaster.id);
    if (!self) return;
    collect(self);
    dio_bvh_free(&self->bvh);
    dio_mutex_destroy(&self->fitting);
    void *blocks[] = {self->shapes.slots,
                      self->poses.items,
                      self->instances.items,
                      self->boxes.items,
                      self->nodes.items,
                      self->leaves.items,
                      self};
    for (size_t i = 0; i < DIO_COUNT_OF(blocks); i++) dio_free(blocks[i]);
}
