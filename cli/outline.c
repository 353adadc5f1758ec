#include "outline.h"

#include "failure.h"

static const double most_vertices = 2e7;

void outline_begin(outline *shape, sphere reach, basis axes) {
    shape->reach = reach;
    shape->axes = axes;
    for (int i = 0; i < OUTLINE_SLICES; i++) {
        shape->slices[i] = (outline_slice){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    }
}

static dio_dvec3 transformed(const dio_mat4 *matrix, dio_dvec3 p) {
    const float *m = matrix->m;
    return (dio_dvec3){m[0] * p.x + m[4] * p.y + m[8] * p.z + m[12], m[1] * p.x + m[5] * p.y + m[9] * p.z + m[13],
                       m[2] * p.x + m[6] * p.y + m[10] * p.z + m[14]};
}

static void add_point(outline *shape, const dio_surface *surface, const dio_mat4 *world, dio_dvec3 local) {
    dio_dvec3 offset = plus(minus(surface->origin, shape->reach.center), transformed(world, local), 1);
    dio_dvec3 p = times(offset, 1 / shape->reach.radius);
    double place = (dot(p, shape->axes.forward) + 1) * (OUTLINE_SLICES / 2.0);
    outline_slice *slice = &shape->slices[place > 0 ? (place < OUTLINE_SLICES ? (int)place : OUTLINE_SLICES - 1) : 0];
    double sideways[2] = {dot(p, shape->axes.right), dot(p, shape->axes.up)};
    for (int axis = 0; axis < 2; axis++) {
        if (sideways[axis] < slice->low[axis]) slice->low[axis] = sideways[axis];
        if (sideways[axis] > slice->high[axis]) slice->high[axis] = sideways[axis];
    }
}

static dio_dvec3 posed_vertex(const dio_surface *surface, const dio_mesh_data *mesh, size_t instance, size_t vertex) {
    size_t pose = surface->pose_per_instance ? instance : 0;
    dio_dvec3 p = widen(mesh->positions[vertex]), skinned = {0};
    for (size_t i = 0; i < surface->morph_weight_count && i < mesh->morph_target_count; i++) {
        const dio_vec3 *moves = mesh->morph_targets[i].positions;
        if (moves) p = plus(p, widen(moves[vertex]), surface->morph_weights[pose * surface->morph_weight_count + i]);
    }
    if (!surface->joint_count || !mesh->influences) return p;
    for (size_t i = vertex * mesh->influences; i < (vertex + 1) * mesh->influences; i++) {
        if (mesh->joints[i] >= surface->joint_count) continue;
        const dio_mat4 *joint = &surface->joints[pose * surface->joint_count + mesh->joints[i]];
        skinned = plus(skinned, transformed(joint, p), mesh->weights[i]);
    }
    return skinned;
}

static dio_dvec3 corner_of(dio_bounds box, int corner) {
    return (dio_dvec3){corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
                       corner & 4 ? box.max.z : box.min.z};
}

static bool add_surface(outline *shape, const dio_surface *surface, double vertex_budget) {
    dio_mesh_data mesh = dio_mesh_data_defaults();
    dio_instances_view places = dio_instances_view_defaults();
    dio_bounds box;
    if (!ok(dio_mesh_get_data(surface->mesh, &mesh)) || !ok(dio_mesh_get_bounds(surface->mesh, &box))) return false;
    places.records = surface->transforms;
    places.count = (uint32_t)surface->transform_count;
    places.stride = sizeof(dio_mat4);
    if (surface->instances.id && !ok(dio_instances_get_view(surface->instances, &places))) return false;

    bool rigid = !surface->joint_count && !surface->morph_weight_count;
    bool as_box = rigid && mesh.vertex_count > fmax(vertex_budget, 8);
    for (size_t instance = 0; instance < places.count; instance++) {
        const dio_mat4 *world = (const dio_mat4 *)((const char *)places.records + instance * places.stride);
        for (uint32_t i = 0; i < (as_box ? 8 : mesh.vertex_count); i++) {
            add_point(shape, surface, world,
                      as_box ? corner_of(box, (int)i) : posed_vertex(surface, &mesh, instance, i));
        }
    }
    return true;
}

bool outline_add(outline *shape, const dio_stage_content *content, uint32_t pose_count) {
    double budget = most_vertices / pose_count;
    if ((double)content->triangle_count > budget) budget /= fmax((double)content->instance_count, 1);
    for (size_t i = 0; i < content->surface_count; i++) {
        dio_surface surface = dio_stage_surface_at(content, i);
        if (surface.visible && !add_surface(shape, &surface, budget)) return false;
    }
    return true;
}
