// A model, as the builder leaves it and stages read it. Nothing here depends on a file format.
#pragma once

#include "base/arena.h"
#include "base/memory.h"
#include "base/precise.h"

#include <diorama/model.h>

enum {
    MODEL_LISTS = DIO_MODEL_WARNINGS + 1,
    MODEL_MAP_SLOTS = DIO_MAP_GLOSSINESS + 1,
};

// ---- Materials, lights and lenses ----

typedef struct model_uv_transform {
    float offset[2], rotation, scale[2];
} model_uv_transform;

typedef struct model_material {
    dio_material drawn;
    // The forms in which animations change them. dio_model_derive_material puts them into `drawn`.
    model_uv_transform uv[MODEL_MAP_SLOTS];
    float glossiness;
    bool is_glossy; // specular-glossiness, and not metallic-roughness

    uint32_t images[MODEL_MAP_SLOTS]; // among the model's, or DIO_NO_INDEX
    uint32_t animated_maps;           // a bit for each slot whose rotation or scale is animated
    uint32_t animated_index;          // among the animated materials, or DIO_NO_INDEX
    bool is_used;                     // by a primitive
} model_material;

// glTF's default material.
model_material dio_model_plain_material(void);
void dio_model_derive_material(model_material *material);

typedef struct model_lens {
    float fov_y, half_height, half_width, aspect, near_plane, far_plane;
    bool is_orthographic;
    bool is_broken; // the file's camera could not be read, and only keeps its place in the list
} model_lens;

typedef struct model_image {
    dio_image image;
    dio_image_info info;
} model_image;

// ---- Meshes ----

// Vertices that any number of primitives may share. `mesh` is null if there is nothing to draw. The rest
// describes it as it was loaded: the application may update the mesh, so nothing here points into it.
typedef struct model_geometry {
    dio_mesh mesh;
    dio_topology topology;
    bool has_morph_targets;
    dio_bounds bounds;
    uint32_t joint_count;   // one more than the highest that has weight
    uint32_t element_count; // triangles, lines or points
    uint32_t file_vertex_count;
} model_geometry;

static inline uint32_t triangles_in(const model_geometry *geometry) {
    return geometry->topology <= DIO_TRIANGLE_STRIP ? geometry->element_count : 0;
}

// A material, with the vertices that suit it: two materials may need different coordinates or tangents.
typedef struct model_binding {
    uint32_t variant;  // that chooses it, or DIO_NO_INDEX for the primitive's own
    uint32_t material; // or DIO_NO_INDEX
    uint32_t source;   // from dio_builder_add_source
    uint32_t geometry; // which the builder chooses
} model_binding;

typedef struct model_primitive {
    model_binding *bindings; // its own comes first
    uint32_t binding_count;
} model_primitive;

typedef struct model_mesh {
    model_primitive *primitives;
    const float *weights; // of the morph targets, at rest; NULL if they are all 0
    uint32_t primitive_count, weight_count;
    uint32_t joint_count; // the most that a primitive needs
} model_mesh;

// ---- Nodes ----

static inline dio_affine affine_of_pose(const dio_dtransform *pose) {
    dio_quat q = pose->quaternion;
    return dio_affine_compose((double[]){pose->position.x, pose->position.y, pose->position.z},
                              (double[]){q.x, q.y, q.z, q.w}, (double[]){pose->scale.x, pose->scale.y, pose->scale.z});
}

// Copies of a node's mesh, each with a transform of its own. Any array may be NULL. An instance whose transform is not
// finite is not shown.
typedef struct model_instances {
    const float *translations, *rotations, *scales; // 3, 4 and 3 numbers each
    const dio_rgba *colors;                         // which multiply the base colour
} model_instances;

typedef struct model_node {
    dio_affine local;    // relative to the parent
    dio_dtransform pose; // the same, but for any shear
    model_instances instances;
    const float *weights;                       // of the mesh's morph targets; NULL takes the mesh's
    uint32_t parent, mesh, skin, camera, light; // or DIO_NO_INDEX
    uint32_t instance_count;                    // 1 unless it is instanced
    bool is_visible, is_instanced;

    // The builder fills in the rest.
    uint32_t first_weight, weight_count; // in model_data.weights
    uint32_t first_instance;             // how many instances the nodes before it have
    bool is_animated;                    // its translation, rotation or scale
    bool is_far;                         // it, or its animation, goes further than `reach`
    double reach;        // in the parent's units, the offset past which float would blur the smallest mesh
    double farthest_key; // the greatest coordinate of a translation that an animation gives it
} model_node;

// A visible node with no parent and nothing on it.
model_node dio_model_plain_node(void);

// Where one of a node's GPU instances is, relative to the node.
dio_affine dio_model_instance_transform(const model_node *node, size_t instance);

typedef struct model_indices {
    uint32_t *items;
    uint32_t count;
} model_indices;

typedef struct model_skin {
    model_indices joints;
    const dio_mat4 *inverse_binds; // NULL if they are all the identity
} model_skin;

// The nodes that show one mesh in the same way, and so can share a collection. A mesh has one batch, unless a node
// skins it: then the primitives that have joints, and those that have none, are a batch each for such nodes.
typedef struct model_batch {
    uint32_t mesh;
    model_indices primitives, nodes;
    bool is_skinned, has_colors;
    double radius; // of the largest instance, at rest, in the model's units
} model_batch;

// ---- Animations ----

typedef enum model_target_kind {
    TARGET_TRANSLATION,
    TARGET_ROTATION,
    TARGET_SCALE,
    TARGET_WEIGHT,
    TARGET_VISIBLE,
    TARGET_MATERIAL,
    TARGET_LIGHT,
    TARGET_LENS,
} model_target_kind;

// One to four numbers that some animation changes.
typedef struct model_target {
    model_target_kind kind;
    uint32_t object; // a node, material, light or camera
    uint32_t offset; // which of a node's weights, or of floats in bytes into the other objects
    uint32_t width;
    double rest[4];
} model_target;

typedef enum model_interpolation { INTERPOLATE_LINEAR, INTERPOLATE_STEP, INTERPOLATE_CUBIC } model_interpolation;

typedef struct model_channel {
    const float *times, *values;
    uint32_t target;
    uint32_t key_count;
    uint32_t stride; // floats from one value to the next; a cubic key is three values
    uint32_t serial; // its position among the animation's as they were added
    model_interpolation interpolation;
} model_channel;

typedef struct model_animation {
    model_channel *channels; // in order of target, and one for each at most
    size_t channel_count;
    double duration;
} model_animation;

// ---- The model ----

typedef struct model_data {
    dio_arena arena;
    DIO_ARRAY(const char *) lists[MODEL_LISTS]; // the names, whose counts are also those of the arrays below
    dio_model_info info;
    dio_affine root; // from the space of the root nodes to that of a placement

    DIO_ARRAY(model_image) images;
    DIO_ARRAY(model_material) materials;
    model_material default_material;
    uint32_t animated_material_count;
    DIO_ARRAY(dio_light) lights;
    DIO_ARRAY(model_lens) lenses;

    DIO_ARRAY(model_geometry) geometries;
    DIO_ARRAY(model_mesh) meshes;

    DIO_ARRAY(model_node) nodes;
    uint32_t *order; // of the nodes, parents first
    float *weights;  // every node's morph weights at rest
    uint32_t weight_count;
    model_indices lit_nodes, mesh_nodes; // those that have a light, and a mesh, in rising order
    uint32_t instance_count;             // of all the nodes that have a mesh
    DIO_ARRAY(model_indices) scenes;
    DIO_ARRAY(model_skin) skins;
    DIO_ARRAY(model_batch) batches;

    DIO_ARRAY(model_target) targets;
    DIO_ARRAY(model_animation) animations;
} model_data;

// The geometry of a primitive's own material. That of a variant has the same positions and joints.
static inline const model_geometry *geometry_of(const model_data *model, const model_primitive *primitive) {
    return &model->geometries.items[primitive->bindings[0].geometry];
}

static inline uint32_t count_in(const model_data *model, dio_model_list list) {
    return (uint32_t)model->lists[list].count;
}

// Gives the model a handle, which then owns it.
dio_status dio_model_publish(model_data *model, dio_model *out);
void dio_model_free(model_data *model);
// NULL after raising DIO_HANDLE.
const model_data *dio_model_data_of(dio_model handle);

// Fails with DIO_ARGUMENT unless the list has that entry.
dio_status dio_model_check_entry(const model_data *model, dio_model_list list, uint32_t index, const char *path);

// Whether the pose is finite as floats, and has a quaternion that is not zero. The second raises the error if it is
// not.
bool dio_model_is_sound_pose(const dio_dtransform *pose);
dio_status dio_model_fail_pose(const char *path);

// The first of `count` ids for surfaces or materials that nothing else in the process has.
uint64_t dio_model_take_ids(uint64_t count);
