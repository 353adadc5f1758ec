// Morph targets and linear blend skinning (glTF 2.0, sections 3.7.2.2 and 3.7.3), as the vertex shader does them.
#include <diorama/mesh.h>

#include "base/error.h"
#include "base/options.h"
#include "base/precise.h"
#include "base/vector.h"

typedef struct vertex {
    dio_vec3 position, normal, tangent;
    float handedness;
} vertex;

static vertex at_rest(const dio_mesh_data *mesh, size_t index, bool with_directions) {
    vertex result = {.position = mesh->positions[index]};
    if (with_directions && mesh->normals) result.normal = mesh->normals[index];
    if (with_directions && mesh->tangents) {
        dio_vec4 tangent = mesh->tangents[index];
        result.tangent = (dio_vec3){tangent.x, tangent.y, tangent.z};
        result.handedness = tangent.w < 0 ? -1 : 1;
    }
    return result;
}

static dio_vec3 displaced(dio_vec3 v, const dio_vec3 *displacements, size_t index, float weight) {
    return displacements ? dio_add3(v, dio_scale3(displacements[index], weight)) : v;
}

static void morph(vertex *v, const dio_mesh_data *mesh, const dio_deformation *pose, size_t index,
                  bool with_directions) {
    for (size_t i = 0; i < DIO_MIN(pose->morph_weight_count, mesh->morph_target_count); i++) {
        const dio_morph_target *target = &mesh->morph_targets[i];
        float weight = pose->morph_weights[i];
        if (weight == 0) continue;
        v->position = displaced(v->position, target->positions, index, weight);
        if (with_directions && mesh->normals) v->normal = displaced(v->normal, target->normals, index, weight);
        if (with_directions && mesh->tangents) v->tangent = displaced(v->tangent, target->tangents, index, weight);
    }
}

static dio_mat4 blend_joints(const dio_mesh_data *mesh, const dio_deformation *pose, size_t index) {
    dio_mat4 blend = {0};
    for (size_t i = index * mesh->influences; i < (index + 1) * mesh->influences; i++) {
        if (mesh->weights[i] == 0) continue;
        const dio_mat4 *joint = &pose->joints[DIO_MIN(mesh->joints[i], pose->joint_count - 1)];
        for (size_t k = 0; k < 16; k++) blend.m[k] += mesh->weights[i] * joint->m[k];
    }
    return blend;
}

// A normal goes through the matrix of cofactors, which is the inverse transpose times the determinant and exists even
// where the inverse does not. The determinant's sign is taken out again, so that a mirrored normal still points out.
static void skin_directions(vertex *v, const dio_mat4 *blend) {
    dio_affine precise = dio_affine_of_matrix(blend); // the cube of a small scale underflows in float
    float sign = dio_affine_determinant(&precise) < 0 ? -1 : 1;
    const float parts[] = {v->normal.x * sign, v->normal.y * sign, v->normal.z * sign};
    v->normal = (dio_vec3){0};
    for (size_t i = 0; i < 3; i++) {
        dio_vec3 cofactors = dio_cross3(dio_column3(blend, (i + 1) % 3), dio_column3(blend, (i + 2) % 3));
        v->normal = dio_add3(v->normal, dio_scale3(cofactors, parts[i]));
    }
    v->tangent = dio_apply_linear(blend, v->tangent);
    v->handedness *= sign;
}

static vertex deform(const dio_mesh_data *mesh, const dio_deformation *pose, size_t index, bool with_directions) {
    vertex v = at_rest(mesh, index, with_directions);
    morph(&v, mesh, pose, index, with_directions);
    if (!pose->joint_count || !mesh->influences) return v;
    dio_mat4 blend = blend_joints(mesh, pose, index);
    v.position = dio_apply_affine(&blend, v.position);
    if (with_directions) skin_directions(&v, &blend);
    return v;
}

static dio_status check_arguments(const dio_mesh_data *data, const dio_deformation *pose, size_t first, size_t count) {
    DIO_REQUIRE(data);
    DIO_REQUIRE(pose);
    if (!DIO_HAS_FIELD(data, morph_target_count)) return dio_fail(DIO_OPTIONS, "data", "its struct_size is too small");
    if (pose->joint_count) DIO_REQUIRE(pose->joints);
    if (pose->morph_weight_count) DIO_REQUIRE(pose->morph_weights);
    if (first <= data->vertex_count && count <= data->vertex_count - first) return DIO_OK;
    return dio_fail(DIO_ARGUMENT, "count", "%zu vertices from %zu on, and the mesh has %u", count, first,
                    data->vertex_count);
}

dio_status dio_mesh_deform(const dio_mesh_data *data, const dio_deformation *pose, size_t first, size_t count,
                           dio_vec3 *out_positions, dio_vec3 *out_normals, dio_vec4 *out_tangents) {
    DIO_TRY(check_arguments(data, pose, first, count));
    for (size_t i = 0; i < count; i++) {
        vertex v = deform(data, pose, first + i, out_normals || out_tangents);
        if (out_positions) out_positions[i] = v.position;
        if (out_normals) out_normals[i] = dio_normalize3(v.normal);
        if (!out_tangents) continue;
        dio_vec3 tangent = dio_normalize3(v.tangent);
        out_tangents[i] = (dio_vec4){tangent.x, tangent.y, tangent.z, v.handedness};
    }
    return DIO_OK;
}
