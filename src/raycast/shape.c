#include "raycast/shape.h"

#include "base/boxes.h"
#include "base/error.h"

// ---- Triangles ----

static size_t count_triangles(const dio_mesh_data *mesh) {
    size_t count = mesh->indices ? mesh->index_count : mesh->vertex_count;
    if (mesh->topology == DIO_TRIANGLE_LIST) return count / 3;
    return mesh->topology == DIO_TRIANGLE_STRIP && count > 2 ? count - 2 : 0;
}

// Every other triangle of a strip has its last two corners swapped, so that all face the same way (glTF 2.0, 3.7.2.1).
static size_t vertex_at(const dio_mesh_data *mesh, size_t triangle, size_t corner) {
    bool is_swapped = triangle % 2 && corner;
    size_t place =
        mesh->topology == DIO_TRIANGLE_LIST ? triangle * 3 + corner : triangle + (is_swapped ? 3 - corner : corner);
    return mesh->indices ? mesh->indices[place] : place;
}

static dio_bounds with_point(dio_bounds box, dio_vec3 point) {
    return dio_join_boxes(box, (dio_bounds){point, point});
}

static dio_bounds box_of_leaf(uint32_t index, const void *leaves) {
    const ray_leaf *leaf = (const ray_leaf *)leaves + index;
    ray_node boxes;
    for (size_t axis = 0; axis < 3; axis++) {
        lanes a = leaf->corners[0][axis], b = leaf->corners[1][axis], c = leaf->corners[2][axis];
        boxes.planes[axis] = least(a, least(b, c));
        boxes.planes[3 + axis] = most(a, most(b, c));
    }
    return dio_ray_node_box(&boxes);
}

void dio_ray_shape_fit(const ray_shape *shape, const dio_mesh_data *mesh, const dio_vec3 *positions,
                       ray_triangles *triangles) {
    for (ray_leaf *leaf = triangles->leaves; leaf < triangles->leaves + shape->leaf_count; leaf++) {
        for (size_t i = 0; i < LANES; i++) {
            for (size_t corner = 0; corner < 3; corner++) {
                dio_vec3 point = positions[vertex_at(mesh, leaf->triangles[i], corner)];
                lanes *out = leaf->corners[corner];
                out[0][i] = point.x, out[1][i] = point.y, out[2][i] = point.z;
            }
        }
    }
    dio_ray_tree_fit(triangles->nodes, shape->node_count, box_of_leaf, triangles->leaves);
}

static dio_status build_bvh(const dio_mesh_data *mesh, uint32_t count, dio_bvh *bvh) {
    dio_bounds *boxes = dio_allocate_raw(count, sizeof *boxes);
    if (!boxes) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++) {
        boxes[i] = DIO_NO_BOX;
        for (size_t corner = 0; corner < 3; corner++)
            boxes[i] = with_point(boxes[i], mesh->positions[vertex_at(mesh, i, corner)]);
    }
    dio_status status = dio_bvh_build(bvh, boxes, count, false);
    dio_free(boxes);
    return status;
}

static dio_status link_triangles(ray_shape *shape, const dio_bvh *bvh) {
    ray_triangles *out = &shape->at_rest;
    out->nodes = dio_allocate_raw(bvh->nodes.count, sizeof *out->nodes);
    uint32_t *leaves = out->nodes ? dio_allocate_raw(bvh->order.count, sizeof *leaves) : NULL;
    if (!leaves) return DIO_OUT_OF_MEMORY;
    shape->node_count = (uint32_t)bvh->nodes.count;
    shape->leaf_count = dio_ray_tree_link(bvh, out->nodes, leaves);
    out->leaves = dio_allocate_raw(shape->leaf_count, sizeof *out->leaves);
    for (size_t n = 0; out->leaves && n < shape->leaf_count; n++) {
        const uint32_t *items = bvh->order.items + dio_bvh_leaf_first(leaves[n]);
        uint32_t last = dio_bvh_leaf_count(leaves[n]) - 1;
        for (uint32_t i = 0; i < LANES; i++) out->leaves[n].triangles[i] = items[DIO_MIN(i, last)];
    }
    dio_free(leaves);
    return out->leaves ? DIO_OK : DIO_OUT_OF_MEMORY;
}

// ---- What poses need ----

static dio_status copy_source(ray_shape *shape, const dio_mesh_data *mesh) {
    dio_morph_target *targets = dio_allocate(mesh->morph_target_count, sizeof *targets);
    if (!targets) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < mesh->morph_target_count; i++) targets[i].positions = mesh->morph_targets[i].positions;
    dio_mesh_data bare = *mesh;
    bare.normals = NULL, bare.tangents = NULL, bare.uv0 = bare.uv1 = NULL, bare.colors = NULL;
    bare.morph_targets = targets, bare.level_count = 0;
    dio_status status = dio_mesh_create(&bare, &shape->source);
    dio_free(targets);
    shape->source_data = dio_mesh_data_defaults();
    return status ? status : dio_mesh_get_data(shape->source, &shape->source_data);
}

static dio_status measure_joints(ray_shape *shape, const dio_mesh_data *mesh) {
    for (size_t i = 0; i < (size_t)mesh->vertex_count * mesh->influences; i++) {
        if (mesh->weights[i] != 0) shape->joint_count = DIO_MAX(shape->joint_count, mesh->joints[i] + 1U);
    }
    shape->joint_boxes = dio_allocate_raw(shape->joint_count, sizeof *shape->joint_boxes);
    if (!shape->joint_boxes) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < shape->joint_count; i++) shape->joint_boxes[i] = DIO_NO_BOX;
    shape->has_convex_weights = true;
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        float sum = 0;
        for (size_t i = vertex * mesh->influences; i < (vertex + 1) * mesh->influences; i++) {
            if (mesh->weights[i] == 0) continue;
            dio_bounds *box = &shape->joint_boxes[mesh->joints[i]];
            *box = with_point(*box, mesh->positions[vertex]);
            sum += mesh->weights[i];
            shape->has_convex_weights &= mesh->weights[i] > 0;
        }
        shape->has_convex_weights &= fabsf(sum - 1) < 1e-4F;
    }
    return DIO_OK;
}

static dio_status measure_morph_targets(ray_shape *shape, const dio_mesh_data *mesh) {
    shape->morph_boxes = dio_allocate(mesh->morph_target_count, sizeof *shape->morph_boxes);
    if (!shape->morph_boxes) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < mesh->morph_target_count; i++) {
        const dio_vec3 *moves = mesh->morph_targets[i].positions;
        for (size_t vertex = 0; moves && vertex < mesh->vertex_count; vertex++)
            shape->morph_boxes[i] = with_point(shape->morph_boxes[i], moves[vertex]);
    }
    return DIO_OK;
}

// ---- Life ----

dio_status dio_ray_shape_build(ray_shape *shape, dio_mesh mesh) {
    dio_mesh_data data = dio_mesh_data_defaults();
    DIO_TRY(dio_mesh_get_data(mesh, &data));
    size_t count = count_triangles(&data), most = (1U << DIO_BVH_ADDRESS_BITS) - 1;
    if (count > most) return dio_fail(DIO_LIMIT, "mesh", "has %zu triangles; the limit is %zu", count, most);
    if (!count) return DIO_OK;
    dio_bvh bvh = {0};
    dio_status status = build_bvh(&data, (uint32_t)count, &bvh);
    if (!status) status = link_triangles(shape, &bvh);
    dio_bvh_free(&bvh);
    DIO_TRY(status);
    dio_ray_shape_fit(shape, &data, data.positions, &shape->at_rest);
    shape->bounds = dio_ray_node_box(shape->at_rest.nodes);
    if (!data.influences && !data.morph_target_count) return DIO_OK;
    DIO_TRY(copy_source(shape, &data));
    DIO_TRY(measure_joints(shape, &data));
    return measure_morph_targets(shape, &data);
}

void dio_ray_shape_free(ray_shape *shape) {
    dio_free(shape->at_rest.nodes);
    dio_free(shape->at_rest.leaves);
    dio_mesh_destroy(shape->source);
    dio_free(shape->joint_boxes);
    dio_free(shape->morph_boxes);
    *shape = (ray_shape){0};
}
