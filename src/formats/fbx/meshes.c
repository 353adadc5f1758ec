// Meshes, with their skins and blend shapes.
#include "formats/fbx/importer.h"
#include "formats/parts/nodes.h"

_Static_assert(sizeof(ufbx_real) == sizeof(double) && sizeof(ufbx_face) == sizeof(polygon_face),
               "ufbx's arrays are used where they lie");

enum { MOST_JOINTS = UINT16_MAX, MOST_SHAPES = UINT16_MAX };

typedef struct imported_mesh {
    polygon_mesh polygons;
    polygon_parts parts;
    float *weights; // of the shapes, at rest
} imported_mesh;

#define PER_CORNER_ATTRIBUTE(from, width)                                                              \
    ((from).exists ? (polygon_attribute){(from).values.data, (from).values.count, (from).indices.data, \
                                         (from).indices.count, width, PER_CORNER, true}                \
                   : (polygon_attribute){0})

static polygon_attribute vectors_of(ufbx_vec3_list list) {
    return (polygon_attribute){list.count ? list.data : NULL, list.count, .width = 3, .is_double = true};
}

// ---- Skins ----

// NULL if there is none that can be used.
static const ufbx_skin_deformer *skin_of(const ufbx_mesh *mesh) {
    const ufbx_skin_deformer *skin = mesh->skin_deformers.count ? mesh->skin_deformers.data[0] : NULL;
    return skin && skin->clusters.count && skin->clusters.count < MOST_JOINTS ? skin : NULL;
}

// A point that no bone holds stays with the mesh's own node, which is the joint after the bones.
static dio_status read_influences(model_builder *builder, const ufbx_skin_deformer *skin, polygon_mesh *mesh) {
    enum { MOST = 8, FEW = 4 };
    size_t count = mesh->positions.count, width = FEW;
    uint16_t *joints = NULL;
    float *weights = NULL;
    DIO_TRY(dio_builder_borrow(builder, count, MOST * sizeof *joints, &joints));
    DIO_TRY(dio_builder_borrow(builder, count, MOST * sizeof *weights, &weights));
    for (uint32_t joint = 0; joint < skin->clusters.count; joint++) {
        const ufbx_skin_cluster *cluster = skin->clusters.data[joint];
        for (size_t i = 0; i < cluster->num_weights; i++) {
            size_t point = cluster->vertices.data[i];
            if (point >= count) continue;
            dio_add_influence(joints + point * MOST, weights + point * MOST, MOST, joint, cluster->weights.data[i]);
            if (weights[point * MOST + FEW] > 0) width = MOST;
        }
    }
    for (size_t i = 0; i < count; i++) {
        memmove(joints + i * width, joints + i * MOST, width * sizeof *joints);
        memmove(weights + i * width, weights + i * MOST, width * sizeof *weights);
        dio_settle_influences(joints + i * width, weights + i * width, width, (uint32_t)skin->clusters.count);
    }
    mesh->influences = (uint32_t)width, mesh->joints = joints, mesh->weights = weights;
    return DIO_OK;
}

static dio_status add_skin(model_builder *builder, const ufbx_skin_deformer *from, const ufbx_node *node) {
    model_skin skin = {.joints.count = (uint32_t)from->clusters.count + 1};
    dio_mat4 *binds = NULL;
    DIO_TRY(dio_builder_keep(builder, skin.joints.count, sizeof *skin.joints.items, &skin.joints.items));
    DIO_TRY(dio_builder_keep(builder, skin.joints.count, sizeof *binds, &binds));
    for (size_t i = 0; i < skin.joints.count; i++) {
        const ufbx_skin_cluster *cluster = i < from->clusters.count ? from->clusters.data[i] : NULL;
        dio_affine bind = dio_affine_identity;
        if (cluster) memcpy(bind.c, cluster->geometry_to_bone.v, sizeof bind.c);
        if (!dio_affine_fits_float(&bind))
            return dio_fail(DIO_MODEL_INVALID, "", "the skin of \"%.200s\" has a matrix that is not finite",
                            node->name.data);
        skin.joints.items[i] = (cluster && cluster->bone_node ? cluster->bone_node : node)->typed_id;
        binds[i] = dio_affine_to_matrix(&bind, dio_zero3);
    }
    skin.inverse_binds = binds;
    return dio_builder_add_skin(builder, from->name.data, &skin);
}

// ---- Blend shapes ----

// Each shape is whole at its own target weight, and fades out towards its neighbours'. The mesh itself is the neighbour
// at 0. Past the last shape, or before the first, the trend goes on.
double dio_ufbx_shape_weight(const ufbx_blend_channel *channel, size_t shape, double amount) {
    const ufbx_blend_keyframe *keys = channel->keyframes.data;
    double own = keys[shape].target_weight, inner = 0;
    if (own == 0) return 0;
    const ufbx_blend_keyframe *before = shape ? &keys[shape - 1] : NULL;
    const ufbx_blend_keyframe *after = shape + 1 < channel->keyframes.count ? &keys[shape + 1] : NULL;
    const ufbx_blend_keyframe *nearer = own > 0 ? before : after, *further = own > 0 ? after : before;
    if (nearer && nearer->target_weight * own > 0) inner = nearer->target_weight;
    if (further && amount / own > 1) return fmax((further->target_weight - amount) / (further->target_weight - own), 0);
    double weight = (amount - inner) / (own - inner);
    return nearer ? fmax(weight, 0) : weight;
}

// With `shapes` NULL it only counts them. animations.c takes them in the same order.
static size_t list_shapes(const ufbx_mesh *mesh, polygon_shape *shapes, float *weights) {
    size_t count = 0;
    for (size_t i = 0; i < mesh->blend_deformers.count; i++) {
        const ufbx_blend_channel_list channels = mesh->blend_deformers.data[i]->channels;
        for (ufbx_blend_channel **channel = channels.data; channel < channels.data + channels.count; channel++) {
            for (size_t k = 0; k < (*channel)->keyframes.count; k++, count++) {
                const ufbx_blend_shape *shape = (*channel)->keyframes.data[k].shape;
                if (!shapes) continue;
                shapes[count] = (polygon_shape){
                    shape->offset_vertices.data, vectors_of(shape->position_offsets), vectors_of(shape->normal_offsets),
                    shape->offset_weights.count >= shape->num_offsets ? shape->offset_weights.data : NULL};
                shapes[count].offsets.count = shape->num_offsets;
                double weight = dio_ufbx_shape_weight(*channel, k, (*channel)->weight);
                weights[count] = fabs(weight) < FLT_MAX ? (float)weight : 0;
            }
        }
    }
    return count;
}

static dio_status read_shapes(model_builder *builder, const ufbx_mesh *from, imported_mesh *mesh) {
    size_t count = list_shapes(from, NULL, NULL);
    polygon_shape *shapes = NULL;
    if (!count) return DIO_OK;
    DIO_TRY(dio_check_model_limit((double)count, "blend shapes on one mesh", MOST_SHAPES, "fixed"));
    DIO_TRY(dio_builder_borrow(builder, count, sizeof *shapes, &shapes));
    DIO_TRY(dio_builder_keep(builder, count, sizeof *mesh->weights, &mesh->weights));
    mesh->polygons.shape_count = list_shapes(from, shapes, mesh->weights);
    mesh->polygons.shapes = shapes;
    return DIO_OK;
}

// ---- Meshes ----

// Under a colour map, a mesh's colours are a mask for some game's shader, or a coarse copy of the map. Black all over
// is what a layer holds that was never painted.
static dio_status read_colors(scene_importer *self, const ufbx_mesh *from, polygon_mesh *mesh) {
    bool is_painted = false, has_map = false;
    for (size_t i = 0; i < from->vertex_color.values.count && !is_painted; i++) {
        const ufbx_vec4 *color = &from->vertex_color.values.data[i];
        is_painted = color->x + color->y + color->z > 0;
    }
    for (size_t i = 0; i < from->materials.count && is_painted && !has_map; i++)
        DIO_TRY(dio_ufbx_has_picture(self, from->materials.data[i]->pbr.base_color.texture, &has_map));
    if (is_painted && !has_map) mesh->colors = PER_CORNER_ATTRIBUTE(from->vertex_color, 4);
    return DIO_OK;
}

static polygon_mesh polygons_of(const ufbx_mesh *from) {
    polygon_mesh mesh = {.positions = vectors_of(from->vertices),
                         .corner_points = from->vertex_indices.data,
                         .corner_count = from->num_indices,
                         .faces = (const polygon_face *)from->faces.data,
                         .face_count = from->num_faces};
    // Where the file has no normals and does not say which edges are smooth, the builder's are better than flat ones.
    bool knows_edges = from->edge_smoothing.count || from->face_smoothing.count;
    if (!from->generated_normals || knows_edges) mesh.normals = PER_CORNER_ATTRIBUTE(from->vertex_normal, 3);
    for (size_t i = 0; i < DIO_MIN(from->uv_sets.count, 2); i++)
        mesh.uvs[i] = PER_CORNER_ATTRIBUTE(from->uv_sets.data[i].vertex_uv, 2);
    return mesh;
}

static dio_status split_mesh(scene_importer *self, const ufbx_mesh *from, imported_mesh *mesh) {
    const ufbx_skin_deformer *skin = skin_of(from);
    mesh->polygons = polygons_of(from);
    DIO_TRY(read_colors(self, from, &mesh->polygons));
    if (skin) DIO_TRY(read_influences(self->builder, skin, &mesh->polygons));
    DIO_TRY(read_shapes(self->builder, from, mesh));
    if (!skin && !mesh->weights) mesh->polygons.origin = dio_origin_for(&mesh->polygons.positions);
    if (self->adjust_mesh) DIO_TRY(self->adjust_mesh(self, &mesh->polygons));
    size_t slot_count = from->materials.count;
    for (size_t i = 0; i < from->instances.count; i++)
        slot_count = DIO_MAX(slot_count, from->instances.data[i]->materials.count);
    bool has_slots = from->face_material.count == from->num_faces;
    return dio_split_polygons(self->builder, &mesh->polygons, has_slots ? from->face_material.data : NULL,
                              has_slots ? (uint32_t)slot_count : 0, &mesh->parts);
}

dio_status dio_ufbx_split_meshes(scene_importer *self) {
    const ufbx_mesh_list meshes = self->scene->meshes;
    DIO_TRY(dio_builder_borrow(self->builder, meshes.count, sizeof *self->meshes, &self->meshes));
    for (size_t i = 0; i < meshes.count; i++) {
        if (meshes.data[i]->instances.count) DIO_TRY(split_mesh(self, meshes.data[i], &self->meshes[i]));
    }
    return DIO_OK;
}

static dio_status find_material(scene_importer *self, const ufbx_node *node, const polygon_part *part, uint32_t *out) {
    const ufbx_material *from = part->slot < node->materials.count ? node->materials.data[part->slot] : NULL;
    uint32_t *known = from ? &self->materials[from->typed_id] : NULL;
    if (known && !*known) {
        model_material material = dio_matte_material();
        loose_maps maps = dio_no_loose_maps();
        bool is_known = true;
        self->mesh = node->mesh;
        DIO_TRY(self->read_material(self, from, &material, &maps, &is_known));
        if (is_known) DIO_TRY(dio_builder_add_loose_material(self->builder, from->name.data, &material, &maps));
        *known = is_known ? count_in(self->builder->model, DIO_MODEL_MATERIALS) : DIO_NO_INDEX;
    }
    if (!known || *known == DIO_NO_INDEX) return dio_plain_material_for(self->builder, &self->plain, part, out);
    *out = *known - 1;
    return DIO_OK;
}

// Materials belong to the node, so one mesh of the file's may be several of the builder's, which share their vertices.
dio_status dio_ufbx_add_mesh_of(scene_importer *self, const ufbx_node *from, model_node *node, dio_dvec3 *out_origin) {
    const imported_mesh *mesh = &self->meshes[from->mesh->typed_id];
    uint32_t *materials = NULL;
    if (!mesh->parts.count) return DIO_OK;
    DIO_TRY(dio_builder_borrow(self->builder, mesh->parts.count, sizeof *materials, &materials));
    for (size_t i = 0; i < mesh->parts.count; i++)
        DIO_TRY(find_material(self, from, &mesh->parts.items[i], &materials[i]));
    uint64_t key = dio_hash(dio_hash(0, &from->mesh->typed_id, sizeof(uint32_t)), materials,
                            mesh->parts.count * sizeof *materials);
    node->mesh = (uint32_t)(uintptr_t)dio_table_get(&self->mesh_variants, key) - 1;
    if (node->mesh == DIO_NO_INDEX) {
        const char *name = from->mesh->name.length ? from->mesh->name.data : from->name.data;
        DIO_TRY(dio_add_polygon_mesh(self->builder, name, mesh->parts, materials, mesh->weights, &node->mesh));
        DIO_TRY(dio_table_put(&self->mesh_variants, key, (void *)((uintptr_t)node->mesh + 1)));
    }
    *out_origin = mesh->polygons.origin;
    if (!mesh->polygons.influences) return DIO_OK;
    node->skin = count_in(self->builder->model, DIO_MODEL_SKINS);
    return add_skin(self->builder, skin_of(from->mesh), from);
}
