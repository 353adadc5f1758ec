#include "gltf/staged.h"

#include <diorama/bounds.h>

#include <math.h>

staged stage_model(dio_model model) {
    staged scene = {.model = model};
    assert_ok(dio_stage_create(model, NULL, &scene.stage));
    refresh(&scene);
    return scene;
}

staged stage_file(const char *path) {
    dio_model model = {0};
    assert_ok(dio_model_load(path, NULL, &model));
    return stage_model(model);
}

void unstage(staged *scene) {
    dio_model_destroy(scene->model);
    dio_stage_destroy(scene->stage);
}

void refresh(staged *scene) {
    scene->content = dio_stage_content_defaults();
    assert_ok(dio_stage_update(scene->stage, &scene->content));
}

void play_at(staged *scene, uint32_t animation, double time) {
    dio_playback playback = dio_playback_defaults();
    playback.animation = animation, playback.time = time, playback.loop = false;
    assert_ok(dio_stage_animate(scene->stage, 0, &playback, 1, 0));
    refresh(scene);
}

dio_mesh_data mesh_of(const dio_surface *surface) {
    dio_mesh_data data = dio_mesh_data_defaults();
    assert_ok(dio_mesh_get_data(surface->mesh, &data));
    return data;
}

dio_mat4 world_of(const dio_surface *surface, size_t instance) {
    dio_instance id = {0};
    dio_mat4 world = DIO_MAT4_IDENTITY;
    assert_ok(dio_instances_id_at(surface->instances, (uint32_t)instance, &id));
    assert_ok(dio_instances_get_world(surface->instances, id, &world));
    return world;
}

static void add_scaled(dio_dvec3 *sum, dio_dvec3 v, double factor) {
    sum->x += v.x * factor, sum->y += v.y * factor, sum->z += v.z * factor;
}

static dio_dvec3 widen(dio_vec3 v) {
    return (dio_dvec3){v.x, v.y, v.z};
}

static dio_dvec3 apply(const dio_mat4 *matrix, dio_dvec3 p) {
    const float *m = matrix->m;
    return (dio_dvec3){m[0] * p.x + m[4] * p.y + m[8] * p.z + m[12], m[1] * p.x + m[5] * p.y + m[9] * p.z + m[13],
                       m[2] * p.x + m[6] * p.y + m[10] * p.z + m[14]};
}

dio_dvec3 vertex_in_world(const dio_surface *surface, size_t instance, size_t vertex) {
    dio_mesh_data mesh = mesh_of(surface);
    dio_mat4 world = world_of(surface, instance);
    assert_true(vertex < mesh.vertex_count);
    size_t pose = surface->pose_per_instance ? instance : 0;
    dio_dvec3 point = widen(mesh.positions[vertex]), skinned = {0, 0, 0};
    for (size_t i = 0; i < mesh.morph_target_count && i < surface->morph_weight_count; i++) {
        const dio_vec3 *deltas = mesh.morph_targets[i].positions;
        if (deltas)
            add_scaled(&point, widen(deltas[vertex]), surface->morph_weights[pose * surface->morph_weight_count + i]);
    }
    for (size_t i = vertex * mesh.influences; surface->joints && i < (vertex + 1) * mesh.influences; i++) {
        assert_true(mesh.joints[i] < surface->joint_count);
        add_scaled(&skinned, apply(&surface->joints[pose * surface->joint_count + mesh.joints[i]], point),
                   mesh.weights[i]);
    }
    point = apply(&world, surface->joints ? skinned : point);
    add_scaled(&point, surface->origin, 1);
    return point;
}

dio_dvec3 node_position(const staged *scene, uint32_t placement, uint32_t node) {
    dio_dvec3 position = {0, 0, 0};
    dio_mat4 matrix;
    assert_ok(dio_stage_get_node_world(scene->stage, placement, node, &position, &matrix));
    return position;
}

void assert_exact_bounds(const staged *scene) {
    dio_dvec3 low = {INFINITY, INFINITY, INFINITY}, high = {-INFINITY, -INFINITY, -INFINITY}, center;
    for (size_t i = 0; i < scene->content.surface_count; i++) {
        const dio_surface *surface = &scene->content.surfaces[i];
        size_t vertices = mesh_of(surface).vertex_count, all = dio_instances_count(surface->instances) * vertices;
        for (size_t k = 0; k < all; k++) {
            dio_dvec3 p = vertex_in_world(surface, k / vertices, k % vertices);
            low = (dio_dvec3){fmin(low.x, p.x), fmin(low.y, p.y), fmin(low.z, p.z)};
            high = (dio_dvec3){fmax(high.x, p.x), fmax(high.y, p.y), fmax(high.z, p.z)};
        }
    }
    dio_bounds box;
    assert_ok(dio_stage_get_bounds(scene->stage, DIO_NO_INDEX, &center, &box));
    assert_int_equal(dio_bounds_is_empty(box), scene->content.instance_count == 0);
    if (!scene->content.instance_count) return;
    double tolerance = 1e-5 * (high.x - low.x + high.y - low.y + high.z - low.z);
    assert_point(widen(box.min), low.x - center.x, low.y - center.y, low.z - center.z, tolerance);
    assert_point(widen(box.max), high.x - center.x, high.y - center.y, high.z - center.z, tolerance);
}
