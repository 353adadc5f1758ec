// Particles: a surface's instances as billboards, with soft edges and flip-books, or from a buffer. Layer: render.
//
// Point a surface's `particles` at one of these. With no mesh, each is a square 1 wide that faces +Z. The material is
// usually blended: see dio_blending. It is lit, fogged and bloomed as any surface is. Rays do not meet it, so the path
// tracer draws it over its picture, and ray casts pass through it. docs/effects.md has examples.
#ifndef DIORAMA_PARTICLES_H
#define DIORAMA_PARTICLES_H

#include <diorama/buffer.h>
#include <diorama/surface.h>

// How billboards turn.
typedef enum dio_facing {
    DIO_FACING_FIXED,
    // Each instance's matrix is taken to be in the camera's axes, so a turn about Z spins it on the screen.
    DIO_FACING_CAMERA,
    // Each keeps its own Y axis, and turns about that to face the eye: for flames, far trees, sparks and beams.
    DIO_FACING_ABOUT_AXIS,
} dio_facing;

// One instance in a buffer, as `Particle` of "diorama/render/particle". Its layout is frozen.
typedef struct dio_particle {
    dio_mat4 world;    // relative to the surface's origin, and not mirrored. With a size of 0 nothing is drawn.
    dio_rgba color;    // multiplies the base colour
    dio_vec3 velocity; // for each second of the scene's `time`; for motion blur and temporal anti-aliasing
    float frame;       // of the flip-book
} dio_particle;

// Each comment starts with the default.
typedef struct dio_particles {
    size_t struct_size;
    dio_facing billboard; // CAMERA. It faces a light to cast its shadow, and does not shadow itself.
    // 0, hard edges. Otherwise a blended one fades out over this distance in front of the opaque surfaces.
    float soft_distance;

    // 1 and 1, up to 256 each. The maps that use uv0 are a flip-book: a grid of frames, row by row from the top left.
    // An instance shows its own frame plus `frames_per_second` times the scene's `time`. Between two frames their
    // colours are mixed, and the first follows the last.
    uint32_t columns, rows;
    const char *frame_attribute; // NULL, frame 0. The name of a float32 attribute of the collection.
    float frames_per_second;     // 0

    // 0 and null. With a buffer, the instances are its first `count` dio_particle, as they are when the render's
    // commands run, and the surface has no matrices or collection. It needs DIO_BUFFER_STORAGE, which WebGL2 lacks.
    // They are drawn in the buffer's order. A hook can read `color`, `velocity` and `frame` of its Instance.
    uint32_t count;
    dio_buffer buffer;
    // Empty, and they are never culled. Otherwise a box that holds all of the buffer's, relative to the origin. Give it
    // if they cast shadows, or must be sorted among other blended surfaces.
    dio_bounds bounds;
} dio_particles;
DIO_DEFAULTS(dio_particles, dio_particles);

#endif
