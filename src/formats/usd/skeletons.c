// UsdSkel. A skeleton lists its joints by paths such as "hip/knee". An animation and a mesh each list those that they
// use, in an order of their own, and an animation also lists the blend shapes that it weighs.
#include "formats/usd/converter.h"

enum { MOST_JOINTS = UINT16_MAX, MOST_SHAPES = UINT16_MAX };

// Finds names in a list.
static dio_status index_names(usd_value names, dio_table *out) {
    for (size_t i = 0; i < names.count; i++) {
        const char *name = text_at(&names, i);
        DIO_TRY(dio_table_put(out, dio_hash(0, name, strlen(name)), (void *)(i + 1)));
    }
    return DIO_OK;
}

static uint32_t index_of(const dio_table *names, const char *name, size_t length) {
    return (uint32_t)(uintptr_t)dio_table_get(names, dio_hash(0, name, length)) - 1;
}

// For each of `wanted`, its place in `list`, or DIO_NO_INDEX.
static dio_status match_names(model_builder *builder, usd_value wanted, usd_value list, uint32_t **out) {
    dio_table names = {0};
    DIO_TRY(dio_builder_borrow(builder, wanted.count + list.count, sizeof **out, out)); // which also counts the table
    dio_status status = index_names(list, &names);
    for (size_t i = 0; i < wanted.count; i++)
        (*out)[i] = index_of(&names, text_at(&wanted, i), strlen(text_at(&wanted, i)));
    dio_free(names.slots);
    return status;
}

// Leaves `out` alone if the array has no such item.
static bool read_item(usd_value array, size_t index, size_t width, double *out) {
    bool exists = has_numbers(&array, width) && index < array.count;
    for (size_t i = 0; exists && i < width; i++) out[i] = number_at(&array, index * width + i);
    return exists;
}

static dio_affine matrix_in(usd_value array, size_t index) {
    double matrix[16];
    return read_item(array, index, 16, matrix) ? dio_affine_of_columns(matrix) : dio_affine_identity;
}

static dio_affine inverse_times(dio_affine a, dio_affine b) {
    dio_affine inverse = dio_affine_identity;
    dio_affine_invert(&a, &inverse);
    return dio_affine_multiply(&inverse, &b);
}

// Adds a channel that follows one item of an array through its samples.
static dio_status add_item_keys(converter *self, usd_attribute attribute, size_t index, model_target target) {
    key_list keys;
    if (count_samples(attribute) < 2) return DIO_OK;
    DIO_TRY(dio_begin_keys(self->builder, target, count_samples(attribute), &keys));
    for (size_t i = 0; i < count_samples(attribute); i++) {
        double value[4];
        if (read_item(attribute.property->samples[i].value, index, target.width, value))
            dio_add_key(&keys, seconds_of_key(self, time_of_sample(attribute, i)), value);
    }
    return dio_end_keys(self->builder, &keys);
}

// ---- Joints ----

typedef struct joint_adder {
    converter *converter;
    usd_value paths, rests, binds;
    dio_table by_path;
    uint32_t *animated;       // for each joint, its place in the animation, or DIO_NO_INDEX
    usd_attribute motions[3]; // by the kind of target
} joint_adder;

// The nearest ancestor that is listed before it.
static uint32_t parent_of(const joint_adder *self, size_t joint) {
    const char *path = text_at(&self->paths, joint);
    for (size_t length = strlen(path); length; length--) {
        uint32_t found = path[length] == '/' ? index_of(&self->by_path, path, length) : DIO_NO_INDEX;
        if (found < joint) return found;
    }
    return DIO_NO_INDEX;
}

static void pose_joint(const joint_adder *self, size_t joint, uint32_t parent, model_node *node) {
    bool has_rest = has_numbers(&self->rests, 16) && joint < self->rests.count;
    dio_place_node(node, has_rest ? matrix_in(self->rests, joint)
                                  : inverse_times(matrix_in(self->binds, parent), matrix_in(self->binds, joint)));
    const dio_dtransform *rest = &node->pose;
    double parts[3][4] = {{rest->position.x, rest->position.y, rest->position.z},
                          {rest->quaternion.x, rest->quaternion.y, rest->quaternion.z, rest->quaternion.w},
                          {rest->scale.x, rest->scale.y, rest->scale.z}};
    bool is_animated = false;
    for (size_t kind = 0; kind < 3; kind++)
        is_animated |= read_item(dio_usd_held_value(self->motions[kind], self->converter->stage.start),
                                 self->animated[joint], kind == TARGET_ROTATION ? 4 : 3, parts[kind]);
    if (!is_animated) return;
    node->local = dio_affine_compose(parts[0], parts[1], parts[2]);
    node->pose = (dio_dtransform){dio_dvec3_of(parts[0]), dio_quaternion_of(parts[1]), dio_saturate3(parts[2]), 0};
}

static dio_status add_each_joint(const joint_adder *self, uint32_t skeleton_node, uint32_t first) {
    for (uint32_t joint = 0; joint < self->paths.count; joint++) {
        model_node node = dio_model_plain_node();
        uint32_t parent = parent_of(self, joint);
        node.parent = parent == DIO_NO_INDEX ? skeleton_node : first + parent;
        pose_joint(self, joint, parent, &node);
        DIO_TRY(dio_add_placed_node(self->converter->builder, dio_name_in_path(text_at(&self->paths, joint)), &node));
        for (model_target_kind kind = TARGET_TRANSLATION; self->animated[joint] != DIO_NO_INDEX && kind <= TARGET_SCALE;
             kind++)
            DIO_TRY(add_item_keys(self->converter, self->motions[kind], self->animated[joint],
                                  (model_target){kind, first + joint, .width = kind == TARGET_ROTATION ? 4 : 3}));
    }
    return DIO_OK;
}

dio_status dio_usd_add_joints(converter *self, usd_prim *skeleton, uint32_t node) {
    static const char *const motions[] = {
        [TARGET_TRANSLATION] = "translations", [TARGET_ROTATION] = "rotations", [TARGET_SCALE] = "scales"};
    const usd_stage *stage = &self->stage;
    const usd_prim *animation = dio_usd_inherited_target(stage, skeleton, "skel:animationSource");
    joint_adder adder = {self, dio_usd_value(stage, skeleton, "joints"),
                         dio_usd_value(stage, skeleton, "restTransforms"),
                         .binds = dio_usd_value(stage, skeleton, "bindTransforms")};
    for (size_t kind = 0; animation && kind < 3; kind++)
        adder.motions[kind] = dio_usd_attribute(stage, animation, motions[kind]);
    DIO_TRY(match_names(self->builder, adder.paths,
                        animation ? dio_usd_value(stage, animation, "joints") : (usd_value){0}, &adder.animated));
    skeleton->first_joint = count_in(self->builder->model, DIO_MODEL_NODES);
    dio_status status = index_names(adder.paths, &adder.by_path);
    if (!status) status = add_each_joint(&adder, node, skeleton->first_joint);
    dio_free(adder.by_path.slots);
    return status;
}

// ---- What a mesh has of them ----

static usd_value joints_of_mesh(const usd_stage *stage, const usd_prim *prim) {
    for (const usd_prim *owner = prim; owner; owner = owner->parent) {
        usd_value own = dio_usd_value(stage, owner, "skel:joints");
        if (own.count) return own;
    }
    return dio_usd_value(stage, prim->mesh->skeleton, "joints");
}

// A point without weights stays with the mesh's own node, which is the joint after the others.
static dio_status read_influences(converter *self, const usd_prim *prim, polygon_mesh *mesh) {
    usd_primvar indices = dio_usd_primvar(&self->stage, prim, "primvars:skel:jointIndices");
    usd_value given = dio_usd_primvar(&self->stage, prim, "primvars:skel:jointWeights").values;
    size_t joint_count = joints_of_mesh(&self->stage, prim).count, each = DIO_MAX(indices.element_size, 1),
           width = each > 4 ? 8 : 4;
    if (!has_numbers(&indices.values, 1) || !has_numbers(&given, 1) || !joint_count || joint_count >= MOST_JOINTS)
        return DIO_OK;
    size_t count = mesh->positions.count, known = DIO_MIN(indices.values.count, given.count),
           step = known <= each ? 0 : each;
    uint16_t *joints = NULL;
    float *weights = NULL;
    DIO_TRY(dio_builder_spend(self->builder, (double)count * (double)each)); // which bounds the time
    DIO_TRY(dio_builder_borrow(self->builder, count, width * sizeof *joints, &joints));
    DIO_TRY(dio_builder_borrow(self->builder, count, width * sizeof *weights, &weights));
    for (size_t point = 0; point < count; point++) {
        for (size_t at = point * step; at < DIO_MIN(point * step + each, known); at++) {
            double joint = number_at(&indices.values, at);
            if (joint >= 0 && joint < (double)joint_count)
                dio_add_influence(joints + point * width, weights + point * width, width, (uint32_t)joint,
                                  number_at(&given, at));
        }
        dio_settle_influences(joints + point * width, weights + point * width, width, (uint32_t)joint_count);
    }
    mesh->influences = (uint32_t)width, mesh->joints = joints, mesh->weights = weights;
    return DIO_OK;
}

// For each of a mesh's blend shapes, the place of its weight in the animation's array.
static dio_status find_shape_weights(converter *self, const usd_prim *prim, usd_attribute *out_weights,
                                     uint32_t **out_places) {
    const usd_stage *stage = &self->stage;
    const usd_prim *animation = dio_usd_inherited_target(stage, prim->mesh->skeleton, "skel:animationSource");
    *out_weights = animation ? dio_usd_attribute(stage, animation, "blendShapeWeights") : (usd_attribute){0};
    return match_names(self->builder, dio_usd_value(stage, prim, "skel:blendShapes"),
                       animation ? dio_usd_value(stage, animation, "blendShapes") : (usd_value){0}, out_places);
}

static polygon_shape shape_of(const usd_stage *stage, const usd_prim *target) {
    polygon_shape shape = {NULL, dio_usd_polygon_attribute(dio_usd_value(stage, target, "offsets"), 3),
                           dio_usd_polygon_attribute(dio_usd_value(stage, target, "normalOffsets"), 3), NULL};
    usd_value points = dio_usd_value(stage, target, "pointIndices");
    if (points.kind != USD_INTEGERS || !has_numbers(&points, 1)) return shape;
    shape.points = points.items;
    shape.offsets.count = DIO_MIN(shape.offsets.count, points.count);
    return shape;
}

static dio_status read_shapes(converter *self, const usd_prim *prim, polygon_mesh *mesh, const float **out_weights) {
    size_t count = dio_usd_value(&self->stage, prim, "skel:blendShapes").count;
    usd_targets targets = dio_usd_targets(&self->stage, prim, "skel:blendShapeTargets");
    usd_attribute animated;
    polygon_shape *shapes = NULL;
    uint32_t *places = NULL;
    float *weights = NULL;
    if (!count) return DIO_OK;
    DIO_TRY(dio_check_model_limit((double)count, "blend shapes on one mesh", MOST_SHAPES, "fixed"));
    DIO_TRY(find_shape_weights(self, prim, &animated, &places));
    DIO_TRY(dio_builder_borrow(self->builder, count, sizeof *shapes, &shapes));
    DIO_TRY(dio_builder_keep(self->builder, count, sizeof *weights, &weights));
    for (size_t i = 0; i < count; i++) {
        const usd_prim *target = dio_usd_next_target(&self->stage, &targets);
        double weight = 0;
        if (target) shapes[i] = shape_of(&self->stage, target);
        read_item(dio_usd_held_value(animated, self->stage.start), places[i], 1, &weight);
        weights[i] = fabs(weight) < FLT_MAX ? (float)weight : 0;
    }
    mesh->shapes = shapes, mesh->shape_count = count, *out_weights = weights;
    return DIO_OK;
}

dio_status dio_usd_read_deformers(converter *self, const usd_prim *prim, polygon_mesh *mesh,
                                  const float **out_weights) {
    DIO_TRY(read_influences(self, prim, mesh));
    return read_shapes(self, prim, mesh, out_weights);
}

// ---- Skins ----

// A joint's bind transform and the mesh's are both in the world as it was when they were bound.
static dio_status add_skin(converter *self, const bound_node *bound) {
    const usd_stage *stage = &self->stage;
    const usd_prim *skeleton = bound->prim->mesh->skeleton;
    usd_value used = joints_of_mesh(stage, bound->prim), binds = dio_usd_value(stage, skeleton, "bindTransforms");
    dio_affine mesh_bind = matrix_in(dio_usd_primvar(stage, bound->prim, "primvars:skel:geomBindTransform").values, 0);
    model_skin skin = {.joints.count = (uint32_t)used.count + 1};
    uint32_t *places = NULL;
    dio_mat4 *inverses = NULL;
    DIO_TRY(match_names(self->builder, used, dio_usd_value(stage, skeleton, "joints"), &places));
    DIO_TRY(dio_builder_keep(self->builder, skin.joints.count, sizeof *skin.joints.items, &skin.joints.items));
    DIO_TRY(dio_builder_keep(self->builder, skin.joints.count, sizeof *inverses, &inverses));
    for (size_t i = 0; i < skin.joints.count; i++) {
        bool is_joint = i < used.count && places[i] != DIO_NO_INDEX && skeleton->first_joint;
        dio_affine inverse = is_joint ? inverse_times(matrix_in(binds, places[i]), mesh_bind) : dio_affine_identity;
        if (!dio_affine_fits_float(&inverse))
            return dio_fail(DIO_MODEL_INVALID, "", "<%.300s> has a bind transform that is not finite", skeleton->path);
        skin.joints.items[i] = is_joint ? skeleton->first_joint + places[i] : bound->node;
        inverses[i] = dio_affine_to_matrix(&inverse, dio_zero3);
    }
    skin.inverse_binds = inverses;
    return dio_builder_add_skin(self->builder, skeleton->name, &skin);
}

dio_status dio_usd_bind_nodes(converter *self) {
    for (size_t i = 0; i < self->bound_nodes.count; i++) {
        const bound_node *bound = &self->bound_nodes.items[i];
        const usd_mesh *mesh = bound->prim->mesh;
        usd_attribute weights;
        uint32_t *places = NULL;
        if (mesh->is_skinned) DIO_TRY(add_skin(self, bound));
        DIO_TRY(find_shape_weights(self, bound->prim, &weights, &places));
        for (uint32_t shape = 0; shape < mesh->shape_count; shape++)
            DIO_TRY(add_item_keys(self, weights, places[shape],
                                  (model_target){TARGET_WEIGHT, bound->node, shape, .width = 1}));
    }
    return DIO_OK;
}
