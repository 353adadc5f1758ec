// The order in which a scene's surfaces are drawn, which puts those that can share a draw next to each other.
#pragma once

#include "render/scene/surface.h"

#include <string.h>

// Whether the two have the same shader and maps. With the same mesh too, their rows can be instances of one draw.
static inline bool dio_looks_alike(const dio_retained_surface *a, const dio_retained_surface *b) {
    return a->sort_key.variant_hash == b->sort_key.variant_hash && a->sort_key.maps_hash == b->sort_key.maps_hash;
}

// Whether everything that the two do not keep in their rows is the same, but for the mesh.
static inline bool dio_have_same_values(const dio_retained_surface *a, const dio_retained_surface *b) {
    return dio_looks_alike(a, b) && a->mesh->pool == b->mesh->pool &&
           a->given.receive_shadows == b->given.receive_shadows && a->given.no_decals == b->given.no_decals &&
           memcmp(&a->given.origin, &b->given.origin, sizeof a->given.origin) == 0;
}

// Whether a draw of it needs nothing but its rows.
static inline bool dio_can_share_a_draw(const dio_retained_surface *surface) {
    return !surface->collection && !dio_is_posed(surface) && !surface->key.hook.id && !surface->given.particles;
}

// With `may_merge` it also marks the surfaces whose meshes are worth merging (scene/merged.h).
dio_status dio_sort_surfaces(const dio_surface_list *listed, bool may_merge, dio_surface_list *order);
