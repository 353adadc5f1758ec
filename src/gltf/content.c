// What a stage gives out: surfaces, lights, cameras, and where its nodes are.
#include "base/options.h"
#include "base/vector.h"
#include "gltf/stage.h"

DIO_DEFINE_DEFAULTS(dio_stage_content, dio_stage_content, triangle_count, .surface_stride = sizeof(dio_surface),
                    .light_stride = sizeof(dio_light));
DIO_DEFINE_DEFAULTS(dio_stage_camera, dio_stage_camera, node, .node = DIO_NO_INDEX);
DIO_DEFINE_DEFAULTS(dio_stage_source, dio_stage_source, material, .material = DIO_NO_INDEX);

// ---- Surfaces ----

static uint32_t material_in_variant(const gltf_primitive *primitive, uint32_t variant) {
    for (size_t i = 0; i < primitive->mapping_count; i++) {
        if (primitive->mappings[i].variant == variant) return primitive->mappings[i].material;
    }
    return primitive->material;
}

static const dio_material *material_on_stage(const gltf_stage *stage, uint32_t index) {
    if (index == DIO_NO_INDEX) return &stage->model->default_material.drawn;
    const gltf_material *material = &stage->model->materials[index];
    return material->animated_index == DIO_NO_INDEX ? &material->drawn
                                                    : &stage->materials[material->animated_index].drawn;
}

static dio_status add_surface(gltf_stage *stage, uint32_t batch_index, const gltf_cluster *cluster, size_t position) {
    const gltf_batch *batch = &stage->model->batches.items[batch_index];
    const gltf_mesh *mesh = &stage->model->meshes[batch->mesh];
    const gltf_primitive *primitive = &mesh->primitives[batch->primitives.items[position]];
    gltf_surface_source source = {cluster, batch_index, batch->primitives.items[position],
                                  material_in_variant(primitive, stage->variant)};
    dio_surface surface = dio_surface_defaults();
    surface.id = cluster->first_surface_id + position;
    surface.mesh = primitive->geometry->mesh;
    surface.material = material_on_stage(stage, source.material);
    surface.instances = cluster->instances;
    surface.origin = dio_dvec3_of(cluster->origin);
    if (batch->is_skinned) surface.joints = cluster->joints.items, surface.joint_count = mesh->joint_count;
    if (primitive->geometry->has_morph_targets) {
        surface.morph_weights = cluster->weights.items, surface.morph_weight_count = mesh->weight_count;
    }
    surface.pose_per_instance = surface.joints || surface.morph_weights;
    stage->content.instance_count += cluster->members.count;
    stage->content.triangle_count += (uint64_t)cluster->members.count * triangles_in(primitive->geometry);
    DIO_TRY(dio_array_push(&stage->sources, source));
    return dio_array_push(&stage->surfaces, surface);
}

static dio_status list_surfaces(gltf_stage *stage) {
    stage->surfaces.count = stage->sources.count = 0;
    for (uint32_t batch = 0; batch < stage->batch_count; batch++) {
        const gltf_clusters *clusters = &stage->batches[batch];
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

static dio_status world_of(const gltf_stage *stage, size_t placement, uint32_t node, dio_affine *out) {
    *out = node == DIO_NO_INDEX ? stage->rows.placements[placement].world : dio_gltf_node_world(stage, placement, node);
    return dio_affine_fits_float(out) ? DIO_OK : fail_overflow();
}

// Files and the overshoot of splines both bring values that no light can have.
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

static dio_status list_lights(gltf_stage *stage) {
    const gltf_indices *lit = &stage->model->lit_nodes;
    stage->content.lights = stage->rows.lights;
    for (size_t i = 0; i < (size_t)stage->rows.placement_count * lit->count; i++) {
        size_t placement = i / lit->count;
        uint32_t node = lit->items[i % lit->count];
        if (!(stage->rows.flags[row_of(stage, placement, node)] & ROW_SHOWN)) continue;
        dio_affine world;
        DIO_TRY(world_of(stage, placement, node, &world));
        stage->rows.lights[stage->content.light_count++] =
            place_light(stage->lights[stage->model->nodes[node].light], &world);
    }
    return DIO_OK;
}

static uint32_t node_with_camera(const gltf_stage *stage, uint32_t camera) {
    uint32_t elsewhere = DIO_NO_INDEX;
    for (uint32_t node = 0; node < stage->rows.node_count; node++) {
        if (stage->model->nodes[node].camera != camera) continue;
        if (stage->in_scene[node]) return node;
        elsewhere = DIO_MIN(elsewhere, node);
    }
    return elsewhere;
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

static void fit_lens(dio_stage_camera *camera, const gltf_lens *lens) {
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

static dio_status update(gltf_stage *stage) {
    stage->content = dio_stage_content_defaults();
    DIO_TRY(dio_gltf_pose(stage));
    DIO_TRY(dio_gltf_fill_clusters(stage));
    DIO_TRY(list_surfaces(stage));
    return list_lights(stage);
}

dio_status dio_gltf_open_updated(dio_stage handle, gltf_stage **out) {
    DIO_TRY(dio_gltf_open_stage(handle, out));
    gltf_stage *stage = *out;
    dio_status status = stage->is_stale ? update(stage) : DIO_OK;
    stage->is_stale = stage->needs_layout = status != DIO_OK; // a failure may have left any cluster half filled
    return status;
}

dio_status dio_stage_update(dio_stage stage, dio_stage_content *out) {
    gltf_stage *self = NULL;
    DIO_TRY(dio_gltf_open_updated(stage, &self));
    return dio_write_result(out, &self->content, "out");
}

dio_status dio_stage_get_node_world(dio_stage stage, uint32_t placement, uint32_t node, dio_dvec3 *out_position,
                                    dio_mat4 *out_matrix) {
    DIO_REQUIRE(out_position);
    DIO_REQUIRE(out_matrix);
    gltf_stage *self = NULL;
    dio_affine world;
    DIO_TRY(dio_gltf_open_updated(stage, &self));
    DIO_TRY(dio_gltf_check_placement(self, placement));
    DIO_TRY(dio_gltf_check_entry(self->model, DIO_MODEL_NODES, node, "node"));
    DIO_TRY(world_of(self, placement, node, &world));
    *out_position = dio_dvec3_of(world.c[3]);
    *out_matrix = dio_affine_to_matrix(&world, world.c[3]);
    return DIO_OK;
}

dio_status dio_stage_get_camera(dio_stage stage, uint32_t placement, uint32_t camera, dio_stage_camera *out) {
    gltf_stage *self = NULL;
    dio_affine world;
    DIO_TRY(dio_gltf_open_updated(stage, &self));
    DIO_TRY(dio_gltf_check_placement(self, placement));
    DIO_TRY(dio_gltf_check_entry(self->model, DIO_MODEL_CAMERAS, camera, "camera"));
    dio_stage_camera result = dio_stage_camera_defaults();
    result.node = node_with_camera(self, camera);
    DIO_TRY(world_of(self, placement, result.node, &world));
    aim_camera(&result, &world);
    fit_lens(&result, &self->lenses[camera]);
    return dio_write_result(out, &result, "out");
}

dio_status dio_stage_get_source(dio_stage stage, size_t surface, size_t instance, dio_stage_source *out) {
    gltf_stage *self = NULL;
    DIO_TRY(dio_gltf_open_updated(stage, &self));
    if (surface >= self->sources.count) {
        return dio_fail(DIO_ARGUMENT, "surface", "is %zu, and the stage has %zu", surface, self->sources.count);
    }
    const gltf_surface_source *source = &self->sources.items[surface];
    if (instance >= source->cluster->members.count) {
        return dio_fail(DIO_ARGUMENT, "instance", "is %zu, and the surface has %zu", instance,
                        source->cluster->members.count);
    }
    gltf_member member = source->cluster->members.items[instance];
    dio_stage_source result = {.struct_size = sizeof result,
                               .placement = member.placement,
                               .node = member.node,
                               .node_instance = member.node_instance,
                               .mesh = self->model->batches.items[source->batch].mesh,
                               .primitive = source->primitive,
                               .material = source->material};
    return dio_write_result(out, &result, "out");
}
