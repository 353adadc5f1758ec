#include "render/view/see_through.h"

#include "render/core/matrices.h"
#include "render/scene/rays/world.h"

enum { MOST_WALLS = 64 };

bool dio_is_open_room(const dio_retained_surface *surface, const dio_viewpoint *camera) {
    return surface->key.faces_inwards &&
           !dio_holds_the_eye(dio_bounds_from_eye(camera, surface->given.origin, surface->summary.bounds));
}

// By the cofactors, which need no inverse. A matrix that mirrors a mesh keeps its front in front.
static dio_vec3 normal_in_world(const dio_mat4 *world, dio_vec3 normal) {
    dio_vec3 x = dio_column3(world, 0), y = dio_column3(world, 1), z = dio_column3(world, 2);
    dio_vec3 sum = dio_add3(dio_scale3(dio_cross3(y, z), normal.x), dio_scale3(dio_cross3(z, x), normal.y));
    sum = dio_add3(sum, dio_scale3(dio_cross3(x, y), normal.z));
    return dio_scale3(sum, dio_handedness(world) < 0 ? -1 : 1);
}

// As for rays, glass is not seen through in this sense, and nor is a lamp.
static bool is_wall(const dio_retained_surface *surface) {
    const dio_material_key *material = &surface->key.material;
    return surface->mesh->is_flat && !material->double_sided && surface->count <= MOST_WALLS &&
           !dio_is_posed(surface) && !surface->given.particles && !(material->layers & DIO_LAYER_TRANSMISSION) &&
           dio_emission_of(surface) == 0;
}

bool dio_may_open(const dio_retained_surface *surface) {
    return surface->key.faces_inwards || is_wall(surface);
}

uint64_t dio_open_walls(const dio_retained_surface *surface, const dio_viewpoint *camera) {
    if (!is_wall(surface)) return 0;
    uint64_t open = 0;
    for (uint32_t i = 0; i < surface->count; i++) {
        const dio_mat4 *world = dio_world_of(surface, i);
        dio_vec3 point =
            dio_relative_to_eye(camera, surface->given.origin, dio_apply_affine(world, surface->mesh->flat_point));
        dio_vec3 sight = camera->is_orthographic ? camera->forward : point;
        open |= (uint64_t)(dio_dot3(normal_in_world(world, surface->mesh->flat_normal), sight) > 0) << i;
    }
    return open;
}
