#include "render/scene/rays/budget.h"

#include "base/error.h"
#include "base/precise.h"
#include "base/vector.h"
#include "render/core/storage.h"
#include "render/scene/rays/world.h"

// With their share of the nodes, of which a tree has fewer than one for every two items.
enum { TEXELS_PER_TRIANGLE = 5, TEXELS_PER_VERTEX = 3, TEXELS_PER_INSTANCE = 12 };
enum { STEPS_PER_OCTAVE = 8, OCTAVES = 64, STEPS = STEPS_PER_OCTAVE * OCTAVES };

static uint64_t triangles_of(const dio_retained_surface *surface) {
    return surface->mesh->levels[0].indices.count / 3;
}

static uint64_t texels_of(const dio_retained_surface *surface) {
    uint64_t shapes = dio_has_many_poses(surface) ? surface->count : 1, triangles = triangles_of(surface);
    return shapes * DIO_MAX(triangles * TEXELS_PER_TRIANGLE,
                            (uint64_t)surface->mesh->vertices.count * TEXELS_PER_VERTEX + triangles / 4);
}

// With `counted`, a mesh that several surfaces share counts once.
static dio_status count_texels(const dio_surface_list *surfaces, dio_table *counted, uint64_t *out) {
    uint64_t of_meshes = 0, of_instances = 0;
    for (size_t i = 0; i < surfaces->count; i++) {
        dio_retained_surface *surface = surfaces->items[i];
        if (!dio_is_traced(surface)) continue;
        of_instances += (uint64_t)surface->count * TEXELS_PER_INSTANCE;
        if (counted && !dio_is_posed(surface)) {
            if (dio_table_get(counted, surface->given.mesh.id)) continue;
            DIO_TRY(dio_table_put(counted, surface->given.mesh.id, surface));
        }
        of_meshes += texels_of(surface);
    }
    *out = DIO_MAX(of_meshes + of_instances / 4, of_instances);
    return DIO_OK;
}

dio_status dio_rays_can_hold(const dio_surface_list *surfaces, const dio_render_call *call, bool *out) {
    uint64_t texels = 0, limit = dio_bank_texels(call);
    dio_table counted = {0};
    dio_status status = count_texels(surfaces, NULL, &texels);
    if (texels > limit) status = count_texels(surfaces, &counted, &texels);
    dio_free(counted.slots);
    *out = texels <= limit;
    return status;
}

// To the middle of the mesh in its poses.
double dio_distance_to_instance(const dio_retained_surface *surface, uint32_t instance, dio_dvec3 eye) {
    dio_vec3 middle = dio_scale3(dio_add3(surface->posed_bounds.min, surface->posed_bounds.max), 0.5F);
    dio_dvec3 place = dio_widen3(dio_apply_affine(dio_world_of(surface, instance), middle));
    return dio_dlength(dio_dsub(dio_dadd(surface->given.origin, place), eye));
}

double dio_reach_of_poses(const dio_surface_list *surfaces, dio_dvec3 eye, uint64_t triangles) {
    uint64_t at_step[STEPS] = {0}, total = 0;
    for (size_t i = 0; i < surfaces->count; i++) {
        const dio_retained_surface *surface = surfaces->items[i];
        if (!dio_is_traced(surface) || !dio_is_posed(surface)) continue;
        for (uint32_t j = 0; j < (dio_has_many_poses(surface) ? surface->count : 1); j++) {
            double octave = log2(dio_distance_to_instance(surface, j, eye)) + OCTAVES / 2.0;
            at_step[(size_t)fmin(fmax(octave * STEPS_PER_OCTAVE, 0), STEPS - 1)] += triangles_of(surface);
        }
    }
    for (size_t step = 0; step < STEPS; step++) {
        total += at_step[step];
        if (total > triangles) return exp2((double)(step + 1) / STEPS_PER_OCTAVE - OCTAVES / 2.0);
    }
    return INFINITY;
}
