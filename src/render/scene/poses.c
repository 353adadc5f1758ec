#include "render/scene/poses.h"

#include "base/error.h"
#include "base/vector.h"

#include <diorama/bounds.h>

#include <string.h>

dio_status dio_measure_pose(dio_retained_surface *surface) {
    const dio_surface *given = &surface->given;
    const dio_pooled_mesh *mesh = surface->mesh;
    if (given->joint_count && given->joint_count < mesh->joints_needed) {
        return dio_fail(DIO_RENDER_VALUE, DIO_PATH("surfaces[%u].joint_count", surface->index),
                        "is %zu, but the mesh uses joint %u", given->joint_count, mesh->joints_needed - 1);
    }
    // All of the joints, so that meshes which use different ones of a skin can share them.
    surface->joint_count = mesh->joints_needed ? (uint32_t)given->joint_count : 0;
    surface->morph_count = (uint32_t)DIO_MIN(given->morph_weight_count, mesh->morph_count);
    return DIO_OK;
}

static dio_bounds morphed_bounds(const dio_pooled_mesh *mesh, const float *weights, size_t count) {
    dio_bounds bounds = mesh->bounds;
    for (size_t i = 0; i < count; i++) {
        dio_vec3 low = dio_scale3(mesh->morph_reach[i].min, weights[i]);
        dio_vec3 high = dio_scale3(mesh->morph_reach[i].max, weights[i]);
        bounds = (dio_bounds){dio_add3(bounds.min, dio_min3(low, high)), dio_add3(bounds.max, dio_max3(low, high))};
    }
    return bounds;
}

// A skinned vertex is a weighted mean of where each joint would put it, so it lies in the union of the joints' boxes.
static dio_status bound_pose(const dio_retained_surface *surface, size_t pose, dio_bounds *bounds) {
    const dio_surface *given = &surface->given;
    dio_bounds morphed = surface->mesh->bounds;
    if (surface->morph_count) {
        const float *weights = given->morph_weights + pose * given->morph_weight_count;
        if (!dio_all_finite(weights, surface->morph_count)) {
            return dio_fail(DIO_RENDER_VALUE, DIO_PATH("surfaces[%u].morph_weights", surface->index), "are not finite");
        }
        morphed = morphed_bounds(surface->mesh, weights, surface->morph_count);
    }
    if (!surface->joint_count) {
        *bounds = dio_bounds_union(*bounds, morphed);
        return DIO_OK;
    }
    for (size_t first = pose * given->joint_count, j = first; j < first + surface->mesh->joints_needed; j++) {
        if (!dio_all_finite(given->joints[j].m, 16)) {
            return dio_fail(DIO_RENDER_VALUE, DIO_PATH("surfaces[%u].joints[%zu]", surface->index, j), "is not finite");
        }
        *bounds = dio_bounds_union(*bounds, dio_bounds_transform(morphed, &given->joints[j]));
    }
    return DIO_OK;
}

static void write_pose(const dio_retained_surface *surface, size_t pose, dio_texel *out) {
    const dio_surface *given = &surface->given;
    for (size_t j = 0; j < surface->joint_count; j++) {
        out = dio_write_rows(&given->joints[pose * given->joint_count + j], out);
    }
    if (!surface->morph_count) return;
    memcpy(out, given->morph_weights + pose * given->morph_weight_count, surface->morph_count * sizeof(float));
}

static void set_posed_bounds(dio_retained_surface *surface, dio_bounds bounds) {
    if (memcmp(&bounds, &surface->posed_bounds, sizeof bounds) != 0) surface->placed_version = 0;
    surface->posed_bounds = bounds;
}

void dio_rest_pose(dio_retained_surface *surface) {
    surface->pose_stride = surface->pose_texels = 0;
    set_posed_bounds(surface, surface->mesh->bounds);
}

static uint64_t hash_arrays(const dio_retained_surface *surface, size_t pose_count) {
    const dio_surface *given = &surface->given;
    uint64_t arrays[] = {surface->joint_count ? (uintptr_t)given->joints : 0,
                         surface->morph_count ? (uintptr_t)given->morph_weights : 0,
                         surface->morph_count ? given->morph_weight_count : 0,
                         surface->joint_count,
                         surface->morph_count,
                         pose_count};
    return dio_hash(0, arrays, sizeof arrays);
}

dio_status dio_append_pose(dio_retained_surface *surface, dio_table *owners, dio_texel_table *table,
                           const dio_render_call *call) {
    uint32_t texels = surface->joint_count * DIO_MATRIX_TEXELS + (surface->morph_count + 3) / 4;
    if (!texels) {
        dio_rest_pose(surface);
        return DIO_OK;
    }
    size_t pose_count = surface->given.pose_per_instance ? surface->count : 1;
    uint64_t key = hash_arrays(surface, pose_count);
    dio_retained_surface *owner = dio_table_get(owners, key);
    if (!owner) {
        DIO_TRY(dio_texels_append(table, call, (uint64_t)texels * pose_count, &surface->pose_texel));
        DIO_TRY(dio_table_put(owners, key, surface));
    }
    surface->pose_owner = owner ? owner : surface;
    surface->pose_texel = surface->pose_owner->pose_texel;
    surface->pose_stride = surface->given.pose_per_instance ? texels : 0;
    surface->pose_texels = texels * (uint32_t)pose_count;
    dio_bounds bounds = dio_bounds_empty();
    for (size_t pose = 0; pose < pose_count; pose++) {
        DIO_TRY(bound_pose(surface, pose, &bounds));
        if (!owner) write_pose(surface, pose, &table->texels.items[surface->pose_texel + pose * texels]);
    }
    set_posed_bounds(surface, bounds);
    return DIO_OK;
}
