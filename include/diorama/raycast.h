// Ray casts on the CPU, against the same surfaces that a renderer draws. Layer: raycast.
//
//     dio_raycaster_update(raycaster, scene.surfaces, scene.surface_count, scene.surface_stride);
//     dio_world_ray down = {player, {0, -1, 0}, INFINITY};
//     dio_ray_hit ground;
//     if (!dio_raycast(raycaster, down, NULL, &ground) && ground.is_hit) player = ground.position;
//
// Nothing here touches a device. Between two updates, any number of threads may cast at once.
#ifndef DIORAMA_RAYCAST_H
#define DIORAMA_RAYCAST_H

#include <diorama/outputs.h>
#include <diorama/surface.h>

DIO_HANDLE_TYPE(dio_raycaster);

// A raycaster starts empty.
DIO_API dio_status dio_raycaster_create(dio_raycaster *out);
DIO_API void dio_raycaster_destroy(dio_raycaster raycaster);

// Replaces what rays can hit with the triangles of these surfaces, as they are placed and posed now. Hidden surfaces,
// lines, points, particles and decals are left out; materials and hooks are ignored. Nothing is borrowed. A mesh's tree
// is built once, and kept for as long as each update names the mesh. A matrix or a pose that is not finite is
// DIO_SCENE_VALUE. After a failure the raycaster is empty.
DIO_API dio_status dio_raycaster_update(dio_raycaster raycaster, const dio_surface *surfaces, size_t count,
                                        size_t stride);

// ---- Casting ----

// Its layout is frozen.
typedef struct dio_world_ray {
    dio_dvec3 origin;
    dio_vec3 direction; // of any length but 0
    float max_distance; // in world units; may be INFINITY
} dio_world_ray;

// A miss is all zeros. The layout is frozen.
typedef struct dio_ray_hit {
    dio_pick pick;         // the surface and the instance, as picking names them; see dio_stage_resolve_pick
    dio_dvec3 position;    // in the world
    dio_vec3 normal;       // the triangle's own, of unit length, on the side that the ray came from
    float distance;        // in world units
    dio_vec2 barycentrics; // the weights of the triangle's second and third corners at the hit; the first has the rest
    uint32_t triangle;     // its number in the mesh
    bool is_hit;
    bool is_back_face; // the ray met the triangle's back
    uint16_t reserved;
} dio_ray_hit;

// Says whether a ray can hit an instance. It may be called on any thread, and must not change the raycaster.
typedef bool (*dio_ray_filter_fn)(const dio_pick *instance, void *user);

typedef struct dio_raycast_options {
    size_t struct_size;
    dio_ray_filter_fn filter; // NULL, all instances
    void *user;
    bool any_hit; // false, the nearest. True stops at the first that is found, which is enough for a line of sight.
    bool skip_back_faces; // false. True lets rays pass through the backs of triangles.
    bool reserved[6];
} dio_raycast_options;
DIO_DEFAULTS(dio_raycast_options, dio_raycast);

// Finds what the ray hits. No ray slips between two triangles of a mesh that share an edge. A ray with a number that is
// not finite, no direction or a negative `max_distance` is DIO_SCENE_VALUE. Allocates nothing.
DIO_API dio_status dio_raycast(dio_raycaster raycaster, dio_world_ray ray, const dio_raycast_options *options,
                               dio_ray_hit *out);

// The same for `count` rays, on several threads if they are many.
DIO_API dio_status dio_raycast_many(dio_raycaster raycaster, const dio_world_ray *rays, size_t count,
                                    const dio_raycast_options *options, dio_ray_hit *out);

// ---- Between the world and the screen ----
//
// Pixels count from the top left corner of a picture of `size`, so the first one's centre is (0.5, 0.5). These fail
// with DIO_CAMERA_VALUE, as camera.h says.

// The ray through a pixel, from the camera's near plane to no end.
DIO_API dio_status dio_camera_ray(const dio_camera *camera, dio_vec2 pixel, dio_vec2 size, dio_world_ray *out);

// Its layout is frozen.
typedef struct dio_screen_point {
    dio_vec2 pixel;  // may lie outside the picture; (0, 0) for a point that is behind a perspective camera
    float depth;     // the distance along the view axis, which is negative behind the camera
    bool is_in_view; // inside the picture, and between the near and far planes
    bool reserved[3];
} dio_screen_point;

// Where the camera sees a point of the world.
DIO_API dio_status dio_camera_project(const dio_camera *camera, dio_dvec3 point, dio_vec2 size, dio_screen_point *out);

#endif
