// What a stage gives out: surfaces, lights, cameras, and where its nodes are.
#include "base/options.h"
#include "base/vector.h"
#include "model/stage/stage.h"

DIO_DEFINE_DEFAULTS(dio_stage_content, dio_stage_content, version, .surface_stride = sizeof(dio_surface),
                    .light_stride = sizeof(dio_light));
DIO_DEFINE_DEFAULTS(dio_stage_camera, dio_stage_camera, node, .node = DIO_NO_INDEX);

// ---- Surfaces ----

static const dio_material *material_on_stage(const stage_state *stage, uint32_t index) {
    if (index == DIO_NO_INDEX) return &stage->model->default_material.drawn;
    const model_material *material = &stage->model->materials.items[index];
    return material->animated_index == DIO_NO_INDEX ? &material->drawn
                                                    : &stage->materials[material->animated_index].drawn;
}

static dio_status add_surface(stage_state *stage, uint32_t batch_index, const stage_cluster *cluster, size_t position) {
    const model_batch *batch = &stage->model->batches.items[batch_index];
    const model_mesh *mesh = &stage->model->meshes.items[batch->mesh];
    stage_surface_source source = {cluster, batch_index, batch->primitives.items[position]};
    const model_binding *binding = dio_stage_binding(stage, &mesh->primitives[source.primitive]);
    const model_geometry *geometry = &stage->model->geometries.items[binding->geometry];
    dio_surface surface = dio_surface_defaults();
    surface.id = cluster->first_surface_id + position;
    surface.mesh = geometry->mesh;
    surface.material = material_on_stage(stage, binding->material);
    surface.instances = cluster->instances;
    surface.visible = !stage->batches[batch_index].is_hidden;
    surface.hook = stage->hook;
    surface.id_attribute = STAGE_ID_ATTRIBUTE;
    if (batch->has_colors) surface.color_attribute = STAGE_COLOR_ATTRIBUTE;
    surface.origin = dio_dvec3_of(cluster->origin);
    if (batch->is_skinned) surface.joints = cluster->joints.items, surface.joint_count = mesh->joint_count;
    if (geometry->has_morph_targets) {
        surface.morph_weights = cluster->weights.items, surface.morph_weight_count = mesh->weight_count;
    }
    surface.pose_per_instance = surface.joints || surface.morph_weights;
    stage->content.instance_count += cluster->members.count;
    stage->content.triangle_count += (uint64_t)cluster->members.count * triangles_in(geometry);
    DIO_TRY(dio_array_push(&stage->sources, source));
    return dio_array_push(&stage->surfaces, surface);
}

static dio_status list_surfaces(stage_state *stage) {
    stage->surfaces.count = stage->sources.count = 0;
    for (uint32_t batch = 0; batch < stage->batch_count; batch++) {
        const stage_clusters *clusters = &stage->batches[batch];
        size_t primitives = stage->model->batches.items[batch].primitives.count;
        for (size_t i = 0; i < clusters->used * primitives; i++) {
            DIO_TRY(add_surface(stage, batch, &clusters->all.items[i / primitives], i % primitives));
        }
    }
    stage->content.surfaces = stage->surfaces.items;
    stage->content.surface_count = stage->surfaces.count;
    return DIO_OK;
}

// ---- Lights and cameras ----

static float clamp(float value, float low, float high) {
    return fminf(fmaxf(value, low), high);
}

static dio_vec3 unit_or(const double *v, double sign, dio_vec3 fallback) {
    double length = dio_norm3(v) * sign;
    return length != 0 ? dio_saturate3((double[]){v[0] / length, v[1] / length, v[2] / length}) : fallback;
}

static dio_status world_of(const stage_state *stage, size_t placement, uint32_t node, dio_affine *out) {
    *out =
        node == DIO_NO_INDEX ? stage->rows.placements[placement].world : dio_stage_node_world(stage, placement, node);
    return dio_affine_fits_float(out) ? DIO_OK : fail_overflow();
}

// Values are clamped, since a file or the overshoot of a spline may give ones that no light can have.
static dio_light place_light(dio_light light, const dio_affine *world) {
    light.origin = dio_dvec3_of(world->c[3]);
    light.direction = unit_or(world->c[2], -1, light.direction);
    light.color = (dio_rgb){fmaxf(light.color.r, 0), fmaxf(light.color.g, 0), fmaxf(light.color.b, 0)};
    light.intensity = fmaxf(light.intensity, 0);
    light.range = fmaxf(light.range, 0);
    light.outer_cone = clamp(light.outer_cone, 1e-4f, (float)(DIO_PI / 2));
    light.inner_cone = clamp(light.inner_cone, 0, light.outer_cone);
    return light;
}

static dio_status list_lights(stage_state *stage) {
    const model_indices *lit = &stage->model->lit_nodes;
    stage->content.lights = stage->rows.lights;
    for (size_t i = 0; i < (size_t)stage->rows.placement_count * lit->count; i++) {
        size_t placement = i / lit->count;
        uint32_t node = lit->items[i % lit->count];
        if (!(stage->rows.flags[row_of(stage, placement, node)] & ROW_SHOWN)) continue;
        dio_affine world;
        DIO_TRY(world_of(stage, placement, node, &world));
        stage->rows.lights[stage->content.light_count++] =
            place_light(stage->lights[stage->model->nodes.items[node].light], &world);
    }
    return DIO_OK;
}

// A camera ignores its node's scale.
static void aim_camera(dio_stage_camera *camera, const dio_affine *world) {
    dio_vec3 forward = unit_or(world->c[2], -1, (dio_vec3){0, 0, -1});
    dio_vec3 right = dio_cross3(forward, unit_or(world->c[1], 1, (dio_vec3){0, 1, 0}));
    if (dio_length3(right) < 1e-4f)
        right = dio_cross3(forward, fabsf(forward.y) < 0.9f ? (dio_vec3){0, 1, 0} : (dio_vec3){0, 0, 1});
    camera->position = dio_dvec3_of(world->c[3]);
    camera->forward = forward;
    camera->up = dio_normalize3(dio_cross3(right, forward));
}

static void fit_lens(dio_stage_camera *camera, const model_lens *lens) {
    if (lens->is_orthographic) {
        camera->height = clamp(2 * fabsf(lens->half_height), 1e-30f, FLT_MAX);
        camera->aspect = dio_saturate(2 * fabs((double)lens->half_width) / camera->height);
        camera->near_plane = fmaxf(lens->near_plane, 0);
    } else {
        camera->fov = (float)(clamp(lens->fov_y, 1e-6f, 3.14f) * 180.0 / DIO_PI);
        camera->aspect = fmaxf(lens->aspect, 0);
        camera->near_plane = lens->near_plane > 0 ? lens->near_plane : 0.01f;
    }
    camera->far_plane = lens->far_plane > camera->near_plane ? lens->far_plane : INFINITY;
}

// ---- The interface ----

static dio_status update(stage_state *stage) {
    stage->content = dio_stage_content_defaults();
    stage->content.version = dio_model_take_ids(1);
    dio_stage_pose(stage);
    DIO_TRY(dio_stage_fill_clusters(stage));
    DIO_TRY(list_surfaces(stage));
    return list_lights(stage);
}

dio_status dio_stage_open_updated(dio_stage handle, stage_state **out) {
    DIO_TRY(dio_stage_open(handle, out));
    stage_state *stage = *out;
    dio_status status = stage->is_stale ? update(stage) : DIO_OK;
    stage->is_stale = stage->needs_layout = status != DIO_OK; // a failure may have left any cluster half filled
    return status;
}

dio_status dio_stage_update(dio_stage stage, dio_stage_content *out) {
    stage_state *self = NULL;
    DIO_TRY(dio_stage_open_updated(stage, &self));
    return dio_write_result(out, &self->content, "out");
}

dio_status dio_stage_get_node_world(dio_stage stage, uint32_t placement, uint32_t node, dio_dvec3 *out_position,
                                    dio_mat4 *out_matrix) {
    DIO_REQUIRE(out_position);
    DIO_REQUIRE(out_matrix);
    stage_state *self = NULL;
    dio_affine world;
    DIO_TRY(dio_stage_open(stage, &self));
    DIO_TRY(dio_stage_check_placement(self, placement));
    DIO_TRY(dio_model_check_entry(self->model, DIO_MODEL_NODES, node, "node"));
    dio_stage_pose_node(self, placement, node);
    DIO_TRY(world_of(self, placement, node, &world));
    *out_position = dio_dvec3_of(world.c[3]);
    *out_matrix = dio_affine_to_matrix(&world, world.c[3]);
    return DIO_OK;
}

dio_status dio_stage_get_camera(dio_stage stage, uint32_t placement, uint32_t camera, dio_stage_camera *out) {
    stage_state *self = NULL;
    dio_affine world;
    DIO_TRY(dio_stage_open(stage, &self));
    DIO_TRY(dio_stage_check_placement(self, placement));
    DIO_TRY(dio_model_check_entry(self->model, DIO_MODEL_CAMERAS, camera, "camera"));
    if (self->lenses[camera].is_broken) {
        return dio_fail(DIO_GLTF_INVALID, DIO_PATH("cameras[%u]", camera),
                        "is broken in the file; see the model's warnings");
    }
    dio_stage_camera result = dio_stage_camera_defaults();
    result.node = self->camera_nodes[camera];
    dio_stage_pose_node(self, 0, DIO_NO_INDEX); // lenses follow the first placement
    dio_stage_pose_node(self, placement, result.node);
    DIO_TRY(world_of(self, placement, result.node, &world));
    aim_camera(&result, &world);
    fit_lens(&result, &self->lenses[camera]);
    return dio_write_result(out, &result, "out");
}
