// A scene as rays see it: its instances, the tree over them, and which of them give light.
#pragma once

#include "base/compiler.h"
#include "render/core/hook_kernels.h"
#include "render/scene/rays/maps.h"
#include "render/scene/rays/shapes.h"

DIO_BEGIN_HASHED
// What picks a kernel.
typedef struct dio_trace_features {
    uint8_t layers;
    uint8_t map_arrays;
    uint16_t stack_size;
    bool has_spheres, has_emitters, has_cover, has_ground;
    bool has_tints, has_unlit, has_open_faces;
    bool has_table_buffer; // which is up to the view
    bool is_direct;        // for shaders/cast/, which filter maps and meet every layer
    bool has_scattering;
    bool has_hooks, has_hooked_cover, has_hooked_emitters; // material functions, and where they are called
    bool has_decals;
} dio_trace_features;
DIO_END_HASHED

// Each changes with one kind of edit.
typedef struct dio_world_hashes {
    uint64_t set;        // which instances there are
    uint64_t placements; // where they are, and their poses
    uint64_t maps;
    uint64_t rigid; // the meshes and places of the surfaces that have no pose
    uint64_t looks; // their materials and flags
} dio_world_hashes;

// Starts zeroed.
typedef struct dio_world {
    dio_shapes shapes;
    dio_trace_maps maps;
    // Refilled for each render: the surfaces that are traced, in the caller's order, and their shapes.
    DIO_ARRAY(const dio_retained_surface *) surfaces;
    DIO_ARRAY(const dio_shape *) surface_shapes;
    uint64_t instance_count;
    dio_trace_features features;
    DIO_ARRAY(dio_hook_use) hooks; // whose material functions run

    dio_world_hashes hashes; // of what the device holds
    dio_dvec3 anchor;        // where the origin of the tracer's floats is
    dio_bvh bvh;
    dio_range tree;
    dio_storage records;
    uint32_t tree_banks, vertex_banks;
    dio_text banks_module; // "banks", by which kernels read the trees and the vertices
    uint32_t emitter_texel, emitter_count;
    bool is_parted[DIO_MOST_PARTED_INSTANCES]; // by instance; see parts.h
    uint8_t part_owners[DIO_PART_BUDGET];      // the instance of each further part
    DIO_ARRAY(dio_bounds) boxes;               // of the instances, and then of their further parts
    DIO_ARRAY(dio_texel) texels;
} dio_world;

static inline bool dio_is_traced(const dio_retained_surface *surface) {
    return dio_surface_is_drawn(surface) && dio_is_triangles(surface) && !surface->given.particles &&
           !surface->key.is_decal && surface->key.material.blending == DIO_BLENDING_OVER;
}

// The path tracer also has decals. It rasterises particles, and a surface whose hook reads the picture behind it.
static inline bool dio_is_path_traced(const dio_retained_surface *surface) {
    if (!surface->key.is_decal) return dio_is_traced(surface) && !surface->key.reads;
    const dio_hook_source *hook = surface->given.hook.id ? dio_hook_source_of(surface->given.hook) : NULL;
    return dio_surface_is_drawn(surface) && !surface->given.particles &&
           !(hook && (hook->vertex_function || hook->code.reads));
}

typedef struct dio_world_needs {
    dio_dvec3 eye;     // the first view's. Floats are most precise near it.
    double pose_reach; // posed instances that are further from the eye are left out
    dio_hooking hooking;
} dio_world_needs;

// Once for each render.
dio_status dio_world_update(dio_world *world, const dio_render_call *call, const dio_surface_list *surfaces,
                            const dio_world_needs *needs, dio_trace_stats *stats);

// Uploads the records that shaders/trace/scene.wgsl reads, and fills `boxes`. Which instances are held in
// parts is settled anew if the set `has_changed`.
dio_status dio_world_write_records(dio_world *world, const dio_render_call *call, bool has_changed);

// One more than the place of the surface's hook among `hooks`; 0 if it has none there.
uint32_t dio_hook_number(const dio_world *world, const dio_retained_surface *surface);

// The radiance of the brightest channel, before any map, of a surface that shadow rays may aim at.
float dio_emission_of(const dio_retained_surface *surface);

// Whether its faces let light through where the camera sees through them (shaders/trace/see_through.wgsl).
bool dio_may_be_seen_through(const dio_retained_surface *surface, const dio_shape *shape);

void dio_world_free(dio_world *world);
