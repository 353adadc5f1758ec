// Levels of detail for a mesh, by meshoptimizer. Layer: simplify.
#ifndef DIORAMA_SIMPLIFY_H
#define DIORAMA_SIMPLIFY_H

#include <diorama/mesh.h>

typedef struct dio_simplify_options {
    size_t struct_size;
    float ratio; // 0.4: of each level's triangles to those of the one before, from 0.05 to 0.9
    // 1: how much a change of normal, colour or texture coordinate counts beside a change of shape. At 1, turning the
    // normals of a patch by a radian counts about as much as moving the patch by its own width.
    float attribute_weight;
} dio_simplify_options;
DIO_DEFAULTS(dio_simplify_options, dio_simplify);

// Replaces the mesh's levels with as many as it takes, up to DIO_MAX_MESH_LEVELS, and advances its version. A surface
// draws them once it or its scene has a `lod_error`. A mesh that is too simple gets none. One of 262,144 triangles or
// more also gets clusters, and is simplified on all threads. Skins and morph targets stay valid, but the error is that
// of the mesh at rest. Fails with DIO_MESH_INVALID unless the mesh is a triangle list, and with DIO_UNSUPPORTED in a
// browser, where a mesh must bring its levels.
DIO_API dio_status dio_mesh_simplify(dio_mesh mesh, const dio_simplify_options *options);

#endif
