// A loaded model, as the loader leaves it and stages read it.
#pragma once

#include "base/arena.h"
#include "base/memory.h"
#include "base/precise.h"

#include <diorama/gltf.h>

enum {
    GLTF_LISTS = DIO_MODEL_WARNINGS + 1,
    GLTF_MAP_SLOTS = DIO_MAP_GLOSSINESS + 1,
};

// ---- Materials, lights and lenses ----

typedef struct gltf_uv_transform {
    float offset[2], rotation, scale[2];
} gltf_uv_transform;

typedef struct gltf_material {
    dio_material drawn;
    // As the file states them, and as animations change them; dio_gltf_derive_material puts them into `drawn`.
    gltf_uv_transform uv[GLTF_MAP_SLOTS];
    float glossiness;
    bool is_glossy; // specular-glossiness

    uint32_t images[GLTF_MAP_SLOTS]; // or DIO_NO_INDEX
    uint32_t texcoords[2];           // the file's TEXCOORD_n behind each of a mesh's two sets
    uint32_t animated_index;         // among the animated materials, or DIO_NO_INDEX
    bool is_used;
} gltf_material;

void dio_gltf_derive_material(gltf_material *material);

typedef struct gltf_lens {
    float fov_y, half_height, half_width, aspect, near_plane, far_plane;
    bool is_orthographic;
} gltf_lens;

typedef struct gltf_image {
    dio_image image;
    dio_image_info info;
} gltf_image;

// ---- Meshes ----

// Vertices that any number of primitives may share. `mesh` is null if there is nothing to draw. The rest
// describes it as it was loaded: the application may update the mesh, so nothing here points into it.
typedef struct gltf_geometry {
    dio_mesh mesh;
    dio_topology topology;
    bool has_morph_targets;
    dio_bounds bounds;
    uint32_t joint_count;   // one more than the highest that has weight
    uint32_t element_count; // triangles, lines or points
    uint32_t file_vertex_count;
} gltf_geometry;

static inline uint32_t triangles_in(const gltf_geometry *geometry) {
    return geometry->topology == DIO_TRIANGLE_LIST ? geometry->element_count : 0;
}

typedef struct gltf_mapping {
    uint32_t variant, material;
} gltf_mapping;

typedef struct gltf_primitive {
    const gltf_geometry *geometry;
    uint32_t material; // or DIO_NO_INDEX
    uint32_t mapping_count;
    const gltf_mapping *mappings;
} gltf_primitive;

typedef struct gltf_mesh {
    gltf_primitive *primitives;
    const float *weights;
    uint32_t primitive_count, weight_count;
    uint32_t joint_count; // the most that a primitive needs
} gltf_mesh;

// ---- Nodes ----

static inline dio_affine affine_of_pose(const dio_dtransform *pose) {
    dio_quat q = pose->quaternion;
    return dio_affine_compose((double[]){pose->position.x, pose->position.y, pose->position.z},
                              (double[]){q.x, q.y, q.z, q.w}, (double[]){pose->scale.x, pose->scale.y, pose->scale.z});
}

// The attributes of EXT_mesh_gpu_instancing; any may be NULL.
typedef struct gltf_instances {
    const float *translations, *rotations, *scales;
} gltf_instances;

typedef struct gltf_node {
    dio_affine local;
    dio_dtransform pose;
    gltf_instances instances;
    // In the parent's units, the offset past which float would blur the smallest mesh.
    double reach;
    uint32_t parent, mesh, skin, camera, light; // or DIO_NO_INDEX
    uint32_t instance_count;                    // 1 without GPU instancing
    uint32_t first_weight, weight_count;        // in gltf_model.weights
    bool is_visible, is_instanced;
    double farthest_key; // the greatest coordinate of a translation that an animation gives it
    bool is_animated;    // its translation, rotation or scale
    bool is_far;         // it, or its animation, goes out of reach
} gltf_node;

// Where one of a node's GPU instances is, relative to the node.
dio_affine dio_gltf_instance_transform(const gltf_node *node, size_t instance);

typedef struct gltf_indices {
    uint32_t *items;
    uint32_t count;
} gltf_indices;

typedef struct gltf_skin {
    gltf_indices joints;
    const dio_mat4 *inverse_binds; // NULL if they are all the identity
} gltf_skin;

// Some of a mesh's primitives, and the nodes that show them in the same way.
typedef struct gltf_batch {
    uint32_t mesh;
    gltf_indices primitives, nodes;
    bool is_skinned;
    double radius; // of the largest instance, at rest, in the model's units
} gltf_batch;

// ---- Animations ----

typedef enum gltf_target_kind {
    TARGET_TRANSLATION,
    TARGET_ROTATION,
    TARGET_SCALE,
    TARGET_WEIGHT,
    TARGET_VISIBLE,
    TARGET_MATERIAL,
    TARGET_LIGHT,
    TARGET_LENS,
} gltf_target_kind;

// One to four numbers that some animation changes.
typedef struct gltf_target {
    gltf_target_kind kind;
    uint32_t object; // a node, material, light or camera
    uint32_t offset; // which of a node's weights, or of floats in bytes into the other objects
    uint32_t width;
    double rest[4];
} gltf_target;

typedef enum gltf_interpolation { INTERPOLATE_LINEAR, INTERPOLATE_STEP, INTERPOLATE_CUBIC } gltf_interpolation;

typedef struct gltf_channel {
    const float *times, *values;
    uint32_t target;
    uint32_t key_count;
    uint32_t stride; // floats from one value to the next; a cubic key is three values
    uint32_t serial; // its position in the file
    gltf_interpolation interpolation;
} gltf_channel;

typedef struct gltf_animation {
    gltf_channel *channels; // in order of target, and one for each at most
    size_t channel_count;
    double duration;
} gltf_animation;

// ---- The model ----

typedef struct gltf_model {
    dio_arena arena;
    DIO_ARRAY(const char *) lists[GLTF_LISTS]; // the names, whose counts are also those of the arrays below
    dio_model_info info;

    gltf_image *images;
    gltf_material *materials;
    gltf_material default_material;
    uint32_t animated_material_count;
    dio_light *lights;
    gltf_lens *lenses;

    gltf_geometry *geometries;
    size_t geometry_count;
    gltf_mesh *meshes;

    gltf_node *nodes;
    uint32_t *order; // of the nodes, parents first
    float *weights;  // every node's morph weights at rest
    uint32_t weight_count;
    gltf_indices *scenes;
    gltf_indices lit_nodes;
    gltf_skin *skins;
    DIO_ARRAY(gltf_batch) batches;

    DIO_ARRAY(gltf_target) targets;
    gltf_animation *animations;
} gltf_model;

static inline uint32_t count_in(const gltf_model *model, dio_model_list list) {
    return (uint32_t)model->lists[list].count;
}

// Gives the model a handle, which then owns it.
dio_status dio_gltf_publish_model(gltf_model *model, dio_model *out);
void dio_gltf_free_model(gltf_model *model);
// NULL after raising DIO_HANDLE.
const gltf_model *dio_gltf_get_model(dio_model handle);

// Fails with DIO_ARGUMENT unless the list has that entry.
dio_status dio_gltf_check_entry(const gltf_model *model, dio_model_list list, uint32_t index, const char *path);

// The first of `count` ids for surfaces or materials that nothing else in the process has.
uint64_t dio_gltf_take_ids(uint64_t count);
