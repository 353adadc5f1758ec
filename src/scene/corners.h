// How the corners of a triangle list touch, for generating tangents. Generating normals needs only
// the first step and the last.
//
// A corner is a position in the list: triangle t has the corners 3t, 3t + 1 and 3t + 2. A corner's edge runs from it to
// the next corner of its triangle. Corners that are to share one normal or tangent are joined into a fan, and each pair
// of a vertex and a fan then becomes a vertex of its own.
#pragma once

#include "base/arena.h"

#include <diorama/mesh.h>

#define DIO_NO_CORNER UINT32_MAX

typedef struct dio_corners {
    dio_arena arena;
    dio_mesh_data mesh;
    uint32_t count;

    // By corner.
    uint32_t *welded;   // the first vertex that is equal to the corner's own
    uint32_t *opposite; // the corner whose edge is the same one the other way round, or DIO_NO_CORNER
    uint32_t *fans;     // a union-find forest, in which each corner starts alone

    // By vertex of the result, after dio_corners_split.
    uint32_t *originals;   // the mesh's vertex that it copies
    uint32_t *vertex_fans; // the corner at the root of its fan
} dio_corners;

static inline uint32_t dio_next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static inline dio_vec3 dio_corner_position(const dio_corners *corners, uint32_t corner) {
    return corners->mesh.positions[corners->welded[corner]];
}

// Reads a mesh that must be a triangle list. Release `arena` whether or not this and the steps below succeed.
dio_status dio_corners_open(dio_corners *corners, dio_mesh mesh);

// Fills `welded` and `opposite`. Vertices are equal if their positions, normals and coordinates are.
dio_status dio_corners_connect(dio_corners *corners, const dio_vec3 *normals, const dio_vec2 *uvs);

// Whether two corners of the triangle lie at one place. Such a triangle is opposite to no other.
bool dio_is_collapsed(const dio_corners *corners, uint32_t triangle);

// The corner at the root of a corner's fan.
uint32_t dio_fan_of(const dio_corners *corners, uint32_t corner);
void dio_join_fans(const dio_corners *corners, uint32_t a, uint32_t b);
// Puts each corner of a collapsed triangle in the fan of another corner at its vertex.
dio_status dio_adopt_collapsed_corners(dio_corners *corners);

// Makes a vertex of each pair of a vertex and a fan, and then renumbers.
dio_status dio_corners_split(dio_corners *corners, uint32_t max_vertices);

// Replaces `mesh`, in the arena, by one with these indices, with the `count` vertices that `originals` names, and with
// neither tangents nor levels. Fails with DIO_LIMIT if they are more than `max_vertices`.
dio_status dio_corners_renumber(dio_corners *corners, const uint32_t *indices, uint32_t count, uint32_t max_vertices);
