#include "render/view/mesh_cut.h"

#include "base/precise.h"

static dio_affine to_eye(const dio_retained_surface *surface, uint32_t instance, const dio_viewpoint *view) {
    dio_affine world = dio_affine_of_matrix(dio_world_of(surface, instance));
    dio_dvec3 offset = dio_dsub(surface->given.origin, view->eye);
    world.c[3][0] += offset.x, world.c[3][1] += offset.y, world.c[3][2] += offset.z;
    return world;
}

static dio_vec4 plane_before(const dio_affine *world, dio_vec4 plane) {
    dio_dvec3 normal = {plane.x, plane.y, plane.z};
    double along[4];
    for (size_t i = 0; i < 4; i++) along[i] = dio_ddot(normal, dio_dvec3_of(world->c[i]));
    return (dio_vec4){dio_saturate(along[0]), dio_saturate(along[1]), dio_saturate(along[2]),
                      dio_saturate(along[3] + plane.w)};
}

dio_mesh_cut dio_begin_cut(const dio_retained_surface *surface, uint32_t instance, const dio_viewpoint *view,
                           const dio_viewpoint *camera, uint32_t height) {
    dio_mesh_cut cut = {.clusters = &surface->mesh->clusters, .ignores_distance = camera->is_orthographic};
    dio_affine world = to_eye(surface, instance, view), inverse;
    for (size_t i = 0; i < DIO_COUNT_OF(cut.frustum.planes); i++) {
        cut.frustum.planes[i] = plane_before(&world, view->frustum.planes[i]);
    }
    world = to_eye(surface, instance, camera);
    if (!dio_affine_invert(&world, &inverse)) return cut;
    // In the world, an error may grow by the largest scale while a distance grows only by the least.
    double growth = dio_affine_largest_scale(&world) * (cut.ignores_distance ? 1 : dio_affine_largest_scale(&inverse));
    cut.eye = dio_saturate3(inverse.c[3]);
    cut.allowed_error = dio_saturate(surface->lod_error * dio_pixel_size(camera, height) / growth);
    return cut;
}

// Whether the clusters that are made from the group are fine enough to take its place.
static bool may_replace(const dio_mesh_cut *cut, uint32_t number) {
    const dio_group_error *group = &cut->clusters->groups[number];
    dio_vec3 nearest = dio_min3(dio_max3(cut->eye, group->bounds.min), group->bounds.max);
    return group->error < cut->allowed_error * (cut->ignores_distance ? 1 : dio_length3(dio_sub3(nearest, cut->eye)));
}

static bool is_chosen(const dio_mesh_cut *cut, const dio_pooled_cluster *cluster) {
    if (cluster->part_of != DIO_NO_GROUP && may_replace(cut, cluster->part_of)) return false;
    if (cluster->made_from != DIO_NO_GROUP && !may_replace(cut, cluster->made_from)) return false;
    return dio_frustum_intersects(&cut->frustum, cluster->bounds);
}

dio_range dio_next_run(dio_mesh_cut *cut) {
    dio_range run = {0};
    while (cut->next < cut->clusters->count) {
        const dio_pooled_cluster *cluster = &cut->clusters->items[cut->next++];
        if (is_chosen(cut, cluster)) {
            run = (dio_range){run.count ? run.first : cluster->indices.first, run.count + cluster->indices.count};
        } else if (run.count) {
            break;
        }
    }
    return run;
}
