// Meshes on the device. Those of one layout share a pair of buffers, so the next draw need not bind others.
#pragma once

#include "base/table.h"
#include "render/store/mesh_clusters.h"
#include "render/store/pool_writes.h"
#include "render/store/texel_table.h"
#include "render/store/vertex_layout.h"

typedef struct dio_mesh_pool {
    struct dio_mesh_pool *next;
    dio_vertex_layout layout;
    dio_buffer vertices, indices;
    dio_geometry geometry; // over both; the stored indices include each mesh's first vertex
    dio_ranges vertex_ranges, index_ranges;
    dio_pool_writes vertex_writes, index_writes;
    uint32_t leaving_meshes; // during a collection
} dio_mesh_pool;

enum { DIO_LEVELS = DIO_MAX_MESH_LEVELS + 1 };

typedef struct dio_pooled_level {
    dio_range indices;
    float error;
} dio_pooled_level;

typedef struct dio_pooled_mesh {
    dio_mesh source;
    uint64_t version;
    dio_usage usage;
    struct dio_pooled_mesh *next_idle;
    bool is_listed_as_idle;
    dio_mesh_pool *pool;         // NULL if the mesh has nothing to draw
    dio_range vertices, indices; // the indices are those of all levels
    uint32_t level_count;
    dio_pooled_level levels[DIO_LEVELS]; // the first is the mesh itself
    dio_mesh_clusters clusters;
    dio_bounds bounds;
    uint32_t joints_needed;
    bool has_sound_normals;           // it has normals, none is zero, and no morph target changes them
    bool faces_inwards;               // it is a room, or its winding is inverted
    bool is_flat;                     // its triangles lie in one plane, and face one way
    dio_vec3 flat_point, flat_normal; // of that plane
    // In the store's table: for each target, for each vertex, `morph_channels` of position, normal and tangent.
    dio_range morph_texels;
    uint32_t morph_channels, morph_count;
    dio_bounds morph_reach[]; // the bounds of each target's displacements
} dio_pooled_mesh;

// Starts zeroed.
typedef struct dio_meshes {
    dio_table by_version;
    dio_mesh_pool *pools;
    dio_pooled_mesh *first_idle; // all that have no user, and some that have one again
} dio_meshes;

// Finds or uploads the current version of a live mesh, and adds one user to it. Flush before drawing it.
dio_status dio_meshes_acquire(dio_meshes *meshes, dio_texel_table *table, const dio_render_call *call, dio_mesh source,
                              dio_pooled_mesh **out);

// Takes one user from a mesh. NULL is allowed.
void dio_meshes_release(dio_meshes *meshes, dio_pooled_mesh *mesh);

// Sends what is still to be uploaded, which may enlarge the pools' buffers.
dio_status dio_meshes_flush(dio_meshes *meshes);

// Frees the unused meshes that are out of date or have long been idle. With `eagerly`, frees all unused meshes.
void dio_meshes_collect(dio_meshes *meshes, dio_texel_table *table, bool eagerly);

// A geometry over the pool's buffers, with `instances` as a second stream unless that is NULL.
dio_status dio_pool_geometry(const dio_mesh_pool *pool, dio_gpu gpu, const dio_vertex_stream *instances,
                             dio_geometry *out);

// Call it once no mesh has a user.
void dio_meshes_free(dio_meshes *meshes, dio_texel_table *table);
