// Meshes whose vertices a hook moves. A kernel runs the hook on every vertex of every instance, and the CPU waits for
// the results, since it is the CPU that builds trees.
#pragma once

#include "render/core/programs.h"
#include "render/scene/surface.h"

// How a render runs hooks. Zeroed, it runs none.
typedef struct dio_hooking {
    dio_programs *programs;
    float time;
    uint64_t contents;   // changes when the hooks' textures and buffers may have
    bool moves_vertices; // otherwise only material functions run
} dio_hooking;

// Working memory, which holds a run of one surface's vertices, instance after instance. Starts zeroed.
typedef struct dio_mover {
    const dio_retained_surface *surface; // clear it when that may have changed
    uint64_t first;
    DIO_ARRAY(struct dio_moved_vertex) vertices;
    DIO_ARRAY(struct dio_moved_placement) placements;
    dio_buffer given, moved, placed;
    DIO_ARRAY(dio_vec4) attributes; // of the mesh that was last asked for
} dio_mover;

static inline dio_hook_use dio_hook_use_of(const dio_retained_surface *surface) {
    return (dio_hook_use){surface->given.hook, surface->key.hook_version, surface->key.schema,
                          surface->given.instances};
}

// Of all that the surface's hook is given, other than its instances.
uint64_t dio_hash_hook_input(uint64_t seed, const dio_hooking *hooking, const dio_retained_surface *surface);

// The pose of one instance.
dio_deformation dio_pose_of(const dio_retained_surface *surface, size_t instance);

// Replaces the vertices of *mesh, the surface's, with one instance's posed and moved ones, which last until the next
// call.
dio_status dio_move_mesh(dio_mover *mover, const dio_hooking *hooking, const dio_render_call *call,
                         const dio_retained_surface *surface, uint32_t instance, dio_mesh_data *mesh);

// Where such a mesh goes. A hook may change the matrix, so the vertices have been through it, and only this is left:
// the translation, for precision, and any mirroring, for the triangles' winding.
dio_mat4 dio_frame_of_moved(const dio_mat4 *world);

void dio_mover_free(dio_mover *mover);
