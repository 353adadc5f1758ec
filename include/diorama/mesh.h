// A mesh: vertices and indices on the CPU, checked once, for any device or renderer to upload. Layer: scene.
#ifndef DIORAMA_MESH_H
#define DIORAMA_MESH_H

#include <diorama/types.h>

DIO_HANDLE_TYPE(dio_mesh);

typedef enum dio_topology {
    DIO_TRIANGLE_LIST,
    DIO_TRIANGLE_STRIP,
    DIO_LINE_LIST,
    DIO_LINE_STRIP,
    DIO_POINT_LIST,
} dio_topology;

// What a morph target adds to each vertex at weight 1. Any array may be NULL.
typedef struct dio_morph_target {
    const dio_vec3 *positions;
    const dio_vec3 *normals;
    const dio_vec3 *tangents;
} dio_morph_target;

#define DIO_MAX_MESH_LEVELS 7

// A coarser triangle list over the same vertices. dio_mesh_simplify makes them.
typedef struct dio_mesh_level {
    const uint32_t *indices;
    uint32_t index_count; // a multiple of 3, which may be 0
    float error;          // how far it strays from the mesh, in the mesh's units; no less than the level before does
} dio_mesh_level;

#define DIO_NO_GROUP UINT32_MAX

// A run of triangles that lie close together, in a mesh or in one of its levels. With these, each part of a large mesh
// is drawn at a level of its own, with no cracks. dio_mesh_simplify makes them: it gathers a level's clusters into
// groups, simplifies each group without moving its border, and cuts the result into the next level's clusters.
typedef struct dio_mesh_cluster {
    uint32_t triangle_count;
    uint32_t made_from; // a group, whose number is below cluster_count; DIO_NO_GROUP in the mesh itself
    uint32_t part_of;   // the same; DIO_NO_GROUP in the last level
    float group_error;  // how far the clusters that are made from `part_of` stray from the mesh, in its units
} dio_mesh_cluster;

// Every array has vertex_count entries unless it says otherwise, and all but `positions` may be NULL.
typedef struct dio_mesh_data {
    size_t struct_size;
    dio_topology topology; // a triangle list, counter-clockwise seen from the front
    uint32_t vertex_count;
    uint32_t index_count;
    uint32_t influences;     // joints for each vertex: 0, 4 or 8
    const uint32_t *indices; // index_count entries, each below vertex_count; NULL takes the vertices in order
    const dio_vec3 *positions;
    const dio_vec3 *normals;  // without them, triangles are flat
    const dio_vec4 *tangents; // w is 1 or -1: bitangent = cross(normal, tangent) * w
    const dio_vec2 *uv0;      // (0, 0) is a picture's top left corner
    const dio_vec2 *uv1;
    const dio_rgba *colors;
    const uint16_t *joints; // `influences` entries a vertex
    const float *weights;   // the same, summing to 1
    const dio_morph_target *morph_targets;
    size_t morph_target_count;
    const dio_mesh_level *levels; // of a triangle list, from the finest; the mesh itself is not among them
    size_t level_count;           // up to DIO_MAX_MESH_LEVELS
    // One after another, they hold all of the mesh's triangles, and then all of each level's. Ignored with no levels.
    const dio_mesh_cluster *clusters;
    size_t cluster_count;
    // With clusters: the number of each of the mesh's own triangles, in the order in which they are held and drawn.
    const uint32_t *triangle_order;
} dio_mesh_data;
DIO_DEFAULTS(dio_mesh_data, dio_mesh_data);

// Copies `data`. Fails with DIO_MESH_INVALID for a number that is not finite or an index out of range.
DIO_API dio_status dio_mesh_create(const dio_mesh_data *data, dio_mesh *out);

// Replaces the contents and advances the version, which makes renderers upload the mesh again.
DIO_API dio_status dio_mesh_update(dio_mesh mesh, const dio_mesh_data *data);

// Fills `out`, which starts from dio_mesh_data_defaults(), with pointers that last until the mesh is updated or
// destroyed. Several threads may read one mesh.
DIO_API dio_status dio_mesh_get_data(dio_mesh mesh, dio_mesh_data *out);

// The box round the positions, before morphing and skinning.
DIO_API dio_status dio_mesh_get_bounds(dio_mesh mesh, dio_bounds *out);

// 1 when created, and one more with each update; 0 for a handle that is not live. Raises no error.
DIO_API uint64_t dio_mesh_version(dio_mesh mesh);

// Geometries that were made from it keep working. A surface that still names it fails with DIO_HANDLE.
DIO_API void dio_mesh_destroy(dio_mesh mesh);

// ---- Generating normals and tangents ----
//
// Both take a triangle list and update it, as dio_mesh_update does. The triangles keep their order. Vertices are
// numbered anew: one that needs several results is split, and unused ones go. Levels go too, so simplify afterwards.
// Time and memory are in proportion to the mesh's size.

typedef struct dio_normal_options {
    size_t struct_size;
    double crease_angle;   // pi / 6: an edge stays sharp if its triangles' normals differ by more
    uint32_t max_vertices; // UINT32_MAX; a result with more is DIO_LIMIT
    uint32_t reserved;
} dio_normal_options;
DIO_DEFAULTS(dio_normal_options, dio_normal);

// Replaces the normals, and drops the tangents. Triangles are neighbours if they have corners at the same positions,
// whatever their indices. In a mesh that has only positions, vertices that end up equal become one.
DIO_API dio_status dio_mesh_generate_normals(dio_mesh mesh, const dio_normal_options *options);

typedef struct dio_tangent_options {
    size_t struct_size;
    float transform[4];    // 1, 0, 0, 1: the first four numbers of the normal map's transform, as in dio_map
    uint32_t uv_set;       // 0
    uint32_t max_vertices; // UINT32_MAX; a result with more is DIO_LIMIT
} dio_tangent_options;
DIO_DEFAULTS(dio_tangent_options, dio_tangent);

// Replaces the tangents with MikkTSpace's, against which normal maps are baked. The mesh needs normals and coordinates.
DIO_API dio_status dio_mesh_generate_tangents(dio_mesh mesh, const dio_tangent_options *options);

// ---- Morphing and skinning on the CPU ----

// One pose of a mesh, with the meaning that dio_surface gives these fields. Zeroed, it is the mesh at rest. The layout
// is frozen.
typedef struct dio_deformation {
    const dio_mat4 *joints; // a vertex that names a joint past the last follows the last
    size_t joint_count;
    const float
        *morph_weights; // targets past the last weight have weight 0, and weights past the last target no effect
    size_t morph_weight_count;
} dio_deformation;

// Morphs and then skins `count` vertices from `first` on, as the renderer does. `data` is trusted to be a mesh's, as
// from dio_mesh_get_data. Each output has room for `count` items, or is NULL. Normals and tangents come out with unit
// length, or as zeros if the mesh has none; a tangent's w changes sign where the joints mirror it. Allocates nothing.
DIO_API dio_status dio_mesh_deform(const dio_mesh_data *data, const dio_deformation *pose, size_t first, size_t count,
                                   dio_vec3 *out_positions, dio_vec3 *out_normals, dio_vec4 *out_tangents);

#endif
