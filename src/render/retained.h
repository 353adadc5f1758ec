// What the renderer keeps of a scene's surfaces between renders.
#pragma once

#include "base/macros.h"
#include "render/culling/survivors.h"
#include "render/store/materials.h"

#include <diorama/bridge.h>
#include <diorama/renderer.h>

// The order in which surfaces are drawn.
typedef enum dio_draw_stage {
    DIO_STAGE_PLAIN, // opaque, and all that it has fits in a G-buffer
    DIO_STAGE_OPAQUE,
    DIO_STAGE_GROUND, // it shows only shadows
    DIO_STAGE_TRANSMISSIVE,
    DIO_STAGE_BLENDED,
    DIO_STAGES,
} dio_draw_stage;

// All that a surface contributes to the choice of a shader. It has no padding, since it is hashed.
typedef struct dio_surface_shape {
    dio_material_key material;
    dio_vertex_layout layout;
    bool is_skinned, is_morphed, is_ground;
    uint8_t survivor_source; // of a variant; a surface has none of its own
    bool has_sound_normals, reserved;
    uint16_t id_field; // one more than the position of its id_attribute; 0 if it has none
    uint64_t schema;   // a hash of its collection's attributes; 0 if it has matrices
    dio_hook hook;
} dio_surface_shape;

// What decides a surface's place in the order, and its rows.
typedef struct dio_surface_key {
    uint64_t shape_hash, binding_hash;
    const dio_pooled_mesh *mesh;
    uint32_t row_count; // 0 with a collection
    uint32_t material_texel;
} dio_surface_key;

static inline bool dio_keys_share_a_draw(const dio_surface_key *a, const dio_surface_key *b) {
    return a->shape_hash == b->shape_hash && a->binding_hash == b->binding_hash && a->mesh == b->mesh;
}

// Of a surface's instances, relative to its origin.
typedef struct dio_placement_summary {
    dio_bounds bounds;
    dio_vec3 mean_position;
    uint32_t mirrored_count;
    float largest_scale;
} dio_placement_summary;

// Where a surface was at one render, for velocity.
typedef struct dio_surface_history {
    uint64_t serial;
    dio_dvec3 origin;
    uint32_t count, pose_texels;
    DIO_ARRAY(dio_texel) texels; // three rows for each instance, then the poses
} dio_surface_history;

typedef struct dio_retained_surface {
    dio_surface given; // its pointers last for the render
    uint64_t name;     // its key in the scene's table
    uint64_t seen;     // the serial of the last render that had it
    uint32_t index;    // in that render's array
    dio_pooled_mesh *mesh;
    dio_retained_material *material;
    uint64_t material_built; // the material's `built` when all of the surface was last read; 0 if that failed
    dio_surface_shape shape;
    dio_surface_key key;
    dio_draw_stage stage;
    uint32_t group_rank; // the least index among the surfaces that can share its draw

    const unsigned char *worlds; // the caller's matrices or the collection's records, for the render
    size_t world_stride;
    uint32_t count;
    uint64_t worlds_version;
    uint64_t placed_version; // what the rows and the summary were made from; 0 to make them again
    dio_instances collection;
    dio_bridge bridge;
    dio_geometry bridged_mesh;
    dio_geometry geometry; // to draw with
    uint32_t first_row;

    uint32_t pose_texel, pose_stride, pose_texels; // in the render's table
    uint32_t joint_count, morph_count;
    dio_bounds posed_bounds; // of the mesh, in every pose that it has now
    dio_placement_summary summary;
    dio_survivors survivors;
    dio_surface_history history;
} dio_retained_surface;

static inline bool dio_surface_is_drawn(const dio_retained_surface *surface) {
    return surface->given.visible && surface->count && surface->mesh->pool;
}

static inline const dio_mat4 *dio_world_of(const dio_retained_surface *surface, size_t instance) {
    return (const dio_mat4 *)(surface->worlds + instance * surface->world_stride);
}

// Of a surface that has no collection.
static inline void dio_find_matrices(dio_retained_surface *surface) {
    surface->worlds = (const unsigned char *)surface->given.transforms;
    surface->world_stride = sizeof(dio_mat4);
    surface->count = (uint32_t)surface->given.transform_count;
    surface->worlds_version = surface->given.id ? surface->given.transforms_version : 0;
}

// One instance of a surface that has matrices. Those of all such surfaces share a buffer, so that draws can merge.
typedef struct dio_instance_row {
    dio_mat4 world;
    uint32_t material_texel, surface, instance;
    uint32_t is_written; // so that no row that was given equals one of the zeros that a buffer starts with
} dio_instance_row;

// The buffer that holds a placed surface's rows or its collection's records, and the size of one.
static inline dio_buffer dio_records_of(const dio_retained_surface *surface) {
    return dio_geometry_stream_buffer(surface->geometry, 1);
}

static inline uint32_t dio_record_words(const dio_retained_surface *surface) {
    return (uint32_t)((surface->collection.id ? surface->world_stride : sizeof(dio_instance_row)) / sizeof(uint32_t));
}

typedef struct dio_row_geometry {
    const dio_mesh_pool *pool;
    dio_geometry geometry;
} dio_row_geometry;

typedef struct dio_instance_rows {
    DIO_ARRAY(dio_instance_row) rows; // a copy of the buffer
    DIO_ARRAY(dio_range) edits;       // not yet in the buffer for good
    DIO_ARRAY(dio_row_geometry) geometries;
    dio_buffer buffer;
} dio_instance_rows;

// All that is needed of a surface that has not changed (steady.h). It is zero for any other.
typedef struct dio_steady_surface {
    const dio_retained_material *material;
    const dio_material *given_material;
    uint64_t material_built;
} dio_steady_surface;

// What the threads that place small surfaces have done with one.
typedef struct dio_placing {
    dio_range written_rows;
    bool is_done;
} dio_placing;

// The least work that is worth waking a thread for.
enum { DIO_SURFACES_PER_TASK = 512 };

// Starts zeroed.
typedef struct dio_retained_scene {
    dio_table surfaces, materials;
    DIO_ARRAY(dio_retained_surface *) listed; // as in the caller's array, which is usually their order in memory
    DIO_ARRAY(dio_retained_surface *) order;  // by stage, then so that those which can share a draw are together
    bool order_is_current;
    dio_instance_rows rows;
    // These are refilled for each render, and kept only for their memory.
    DIO_ARRAY(dio_steady_surface) steady; // as `listed`
    DIO_ARRAY(dio_placing) placings;      // as `order`
} dio_retained_scene;

DIO_PREFETCHER dio_prefetch_surface(const dio_retained_surface *surface) {
    enum { CACHE_LINE = 64 };
    for (size_t at = 0; at < offsetof(dio_retained_surface, history); at += CACHE_LINE) {
        __builtin_prefetch((const char *)surface + at);
    }
}

// For a walk through `order`, which jumps about in memory: it also asks the cache for a surface further on.
static inline dio_retained_surface *dio_surface_in_order(const dio_retained_scene *scene, size_t position) {
    enum { AHEAD = 6 };
    dio_prefetch_surface(scene->order.items[DIO_MIN(position + AHEAD, scene->order.count - 1)]);
    return scene->order.items[position];
}

// Brings the scene up to date with the caller's, uploads what changed, and appends the poses to `render_table`.
dio_status dio_scene_retain(dio_retained_scene *retained, dio_store *store, dio_texel_table *render_table,
                            const dio_render_call *call, const dio_scene *scene);

void dio_scene_release(dio_retained_scene *retained, dio_store *store);
