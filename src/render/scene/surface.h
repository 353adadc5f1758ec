// What the renderer keeps of one surface between renders. Nothing here depends on a camera.
#pragma once

#include "base/compiler.h"
#include "base/macros.h"
#include "render/core/hook.h"
#include "render/store/materials.h"

#include <diorama/bounds.h>
#include <diorama/particles.h>
#include <diorama/renderer.h>

// Surfaces are drawn queue by queue, in this order.
typedef enum dio_queue {
    DIO_QUEUE_GBUFFER, // opaque, and all of its material fits in a G-buffer
    DIO_QUEUE_OPAQUE,
    DIO_QUEUE_DECAL,
    DIO_QUEUE_GROUND, // it shows only shadows
    DIO_QUEUE_GLASS,  // and all else that is not blended, but reads what is behind it
    DIO_QUEUE_BLENDED,
    DIO_QUEUES,
} dio_queue;

DIO_BEGIN_HASHED
// All that a surface contributes to the choice of a shader variant.
typedef struct dio_surface_key {
    uint64_t schema; // a hash of the attributes of its collection; 0 if its instances are rows
    dio_hook hook;
    dio_material_key material;
    dio_vertex_layout layout;
    uint32_t id_field, color_field; // one more than the positions of those attributes in the schema; 0 for none
    uint32_t hook_version;
    uint16_t frame_field; // as `id_field`
    uint8_t billboard;    // a dio_facing
    uint8_t reads;        // dio_reads flags
    bool is_soft, has_flipbook, is_decal;
    bool is_skinned, is_morphed, is_ground;
    bool has_sound_normals;
    bool faces_inwards; // and is single-sided, so that a camera outside it sees through its near side
} dio_surface_key;
DIO_END_HASHED

// What decides a surface's place in the scene's order. When it changes, the scene is sorted again.
typedef struct dio_sort_key {
    uint64_t variant_hash, maps_hash;
    const dio_pooled_mesh *mesh;
    uint32_t row_count; // 0 if it is drawn from its collection's own buffer
    uint32_t material_texel;
    uint32_t culls_instances;
} dio_sort_key;

// Of all of a surface's instances, relative to its origin.
typedef struct dio_placement_summary {
    dio_bounds bounds;
    dio_vec3 mean_position;
    uint32_t mirrored_count;
    float largest_scale;
} dio_placement_summary;

// Where compute finds the bounding boxes of a surface's instances (scene/culled.h).
typedef struct dio_box_range {
    uint32_t group, first_block;
    bool is_listed;   // in this render
    bool is_measured; // the buffer holds them as they are now
} dio_box_range;

typedef struct dio_retained_surface {
    dio_surface given; // its pointers last for the render
    uint64_t name;     // its key in the scene's table
    uint64_t seen;     // the serial of the last render that had it
    uint32_t index;    // in that render's array
    dio_pooled_mesh *mesh;
    dio_retained_material *material;
    uint64_t material_built; // the material's `built` when all of the surface was last read; 0 if that failed
    dio_surface_key key;
    dio_sort_key sort_key;
    dio_queue queue;
    uint32_t group_rank;      // the least index among the surfaces that can share its draw
    dio_range merged_indices; // in the scene's merged index buffer; empty if it is not merged (scene/merged.h)
    bool is_merged;
    bool culls_instances; // these two are the caller's, or else the scene's (scene/choices.h)
    float lod_error;
    bool has_moved; // since the last step of motion, if this render wants velocity

    // Its instances, as the caller has them.
    const unsigned char *worlds; // the matrices or the collection's records, for the render
    size_t world_stride;
    uint32_t count;
    uint32_t id_offset;      // of the id attribute within a record; 0 if there is none
    uint32_t color_offset;   // the same for the colour attribute
    uint64_t worlds_version; // the caller's; 0 if the matrices must be read at every render
    uint64_t placed_version; // what the rows and the summary were made from; 0 to make them again
    uint64_t moved_at;       // the serial of the last render in which an instance had changed; 0 if not known

    // The same on the device: rows in the scene's buffer (scene/rows.h), or a collection's (scene/collections.h).
    struct dio_retained_collection *collection; // NULL for rows
    dio_geometry geometry;                      // the mesh's pool with that buffer; a surface with a collection owns it
    uint32_t first_row;

    // Its pose, in the render's table. With a stride of 0 all instances share one.
    uint32_t pose_texel, pose_stride, pose_texels;
    uint32_t joint_count, morph_count;
    dio_bounds posed_bounds; // of the mesh, in every pose that it has now
    dio_placement_summary summary;
    dio_box_range boxes;

    // Rarely read, and so not prefetched.
    struct dio_retained_surface *pose_owner; // itself, or the surface that uploaded the same pose in this render
    uint64_t geometry_hash;                  // of what an owned geometry was made from
    struct dio_surface_motion *motion;       // NULL until a render wants velocity
    dio_particles particles;                 // a checked copy, if it has `given.particles`
} dio_retained_surface;

static inline bool dio_surface_is_drawn(const dio_retained_surface *surface) {
    return surface->given.visible && surface->count && surface->mesh->pool;
}

static inline bool dio_is_triangles(const dio_retained_surface *surface) {
    return surface->key.layout.topology == DIO_TRIANGLE_LIST;
}

static inline uint32_t dio_level_count(const dio_retained_surface *surface) {
    return surface->lod_error > 0 ? surface->mesh->level_count : 1;
}

static inline bool dio_is_posed(const dio_retained_surface *surface) {
    return surface->joint_count || surface->morph_count;
}

static inline bool dio_hook_moves_vertices(const dio_retained_surface *surface) {
    return surface->given.hook.id && dio_hook_source_of(surface->given.hook)->vertex_function;
}

// Its instances are in the application's buffer. The CPU takes it for one instance at the origin (scene/particles.h).
static inline bool dio_is_in_buffer(const dio_retained_surface *surface) {
    return surface->given.particles && surface->particles.buffer.id;
}

static inline uint32_t dio_drawn_count(const dio_retained_surface *surface) {
    return dio_is_in_buffer(surface) ? surface->particles.count : surface->count;
}

// Its vertices may differ at every render, with no sign of that on the CPU.
static inline bool dio_moves_on_gpu(const dio_retained_surface *surface) {
    return dio_hook_moves_vertices(surface) || dio_is_in_buffer(surface);
}

// Its bounds say nothing of where it is drawn.
static inline bool dio_is_unbounded(const dio_retained_surface *surface) {
    return dio_hook_moves_vertices(surface) ||
           (dio_is_in_buffer(surface) && dio_bounds_is_empty(surface->particles.bounds));
}

// Each triangle is just where the mesh, its pose and its instance's matrix put it.
static inline bool dio_follows_its_matrices(const dio_retained_surface *surface) {
    return !dio_moves_on_gpu(surface) && !surface->key.billboard;
}

static inline bool dio_casts_shadows(const dio_retained_surface *surface) {
    return dio_surface_is_drawn(surface) && surface->given.cast_shadows && surface->queue != DIO_QUEUE_GROUND &&
           surface->queue != DIO_QUEUE_DECAL && surface->key.material.blending != DIO_BLENDING_ADD;
}

// Neither its material nor its hook lets anything through, so a pass that wants only depth need not run them.
static inline bool dio_has_no_holes(const dio_surface_key *key) {
    const dio_hook_source *hook = key->hook.id ? dio_hook_source_of(key->hook) : NULL;
    return key->material.alpha_mode == DIO_ALPHA_OPAQUE && !(hook && hook->code.may_discard);
}

// It shows the picture behind it, or hides all of that. Either way it cannot be blended in any order but the right one.
static inline bool dio_draws_as_glass(const dio_surface_key *key) {
    return key->material.layers & DIO_LAYER_TRANSMISSION || key->reads & DIO_READS_COLOR ||
           (key->reads && key->material.alpha_mode != DIO_ALPHA_BLEND);
}

static inline const dio_mat4 *dio_world_of(const dio_retained_surface *surface, size_t instance) {
    return (const dio_mat4 *)(surface->worlds + instance * surface->world_stride);
}

DIO_PREFETCHER dio_prefetch_surface(const dio_retained_surface *surface) {
    enum { CACHE_LINE = 64 };
    for (size_t at = 0; at < offsetof(dio_retained_surface, pose_owner); at += CACHE_LINE) {
        DIO_PREFETCH((const char *)surface + at);
    }
}

typedef DIO_ARRAY(dio_retained_surface *) dio_surface_list;

// For a walk through a sorted list, which jumps about in memory: it also asks the cache for a surface further on.
static inline dio_retained_surface *dio_surface_at(const dio_surface_list *list, size_t position) {
    enum { AHEAD = 6 };
    dio_prefetch_surface(list->items[DIO_MIN(position + AHEAD, list->count - 1)]);
    return list->items[position];
}

// The least work that is worth waking a thread for.
enum { DIO_SURFACES_PER_TASK = 512 };
