// From vertex sources to dio_mesh objects: one geometry for each source and each kind of tangents that it needs.
#include "model/builder/steps.h"

#include <diorama/simplify.h>

#include <string.h>

// About what generating them takes while it runs.
enum { BYTES_PER_CORNER_FOR_NORMALS = 32, BYTES_PER_CORNER_FOR_TANGENTS = 48 };

dio_status dio_builder_add_source(model_builder *builder, const vertex_source *source, uint32_t *out_index) {
    DIO_TRY(dio_check_model_limit(source->index_count, "indices in one primitive", INT32_MAX, "fixed"));
    DIO_TRY(dio_builder_spend(builder, sizeof *source));
    DIO_TRY(dio_array_push(&builder->sources, *source));
    *out_index = (uint32_t)builder->sources.count - 1;
    return DIO_OK;
}

dio_status dio_builder_add_mesh(model_builder *builder, const char *name, const model_mesh *mesh) {
    DIO_BUILDER_APPEND(builder, DIO_MODEL_MESHES, name, &builder->model->meshes, *mesh);
    builder->model->info.primitive_count += mesh->primitive_count;
    return DIO_OK;
}

static dio_path_text path_of(const geometry_plan *plan, const char *key) {
    return dio_format_path("meshes[%u].primitives[%u]%s%s", plan->mesh, plan->primitive, *key ? "." : "", key);
}

// ---- Planning ----

static size_t vertex_size_of(const vertex_source *source, const geometry_plan *plan) {
    return source->vertex_size + (source->needs_normals ? sizeof(dio_vec3) : 0) +
           (plan->frame.uv_set != DIO_NO_INDEX ? sizeof(dio_vec4) : 0);
}

static dio_status add_plan(model_builder *builder, const geometry_plan *plan) {
    const vertex_source *source = &builder->sources.items[plan->source];
    size_t per_corner = sizeof(uint32_t) + (source->needs_normals ? BYTES_PER_CORNER_FOR_NORMALS : 0) +
                        (plan->frame.uv_set != DIO_NO_INDEX ? BYTES_PER_CORNER_FOR_TANGENTS : 0);
    double bytes =
        source->index_count * (double)per_corner + source->vertex_count * (double)vertex_size_of(source, plan);
    dio_status status = dio_builder_spend(builder, bytes + sizeof *plan + sizeof(model_geometry));
    if (status) return dio_builder_locate(status, path_of(plan, "").text);
    DIO_TRY(dio_array_push(&builder->model->geometries, (model_geometry){0}));
    return dio_array_push(&builder->plans, *plan);
}

// `known` holds one more than the index of each plan.
static dio_status choose_geometry(model_builder *builder, dio_table *known, geometry_plan plan,
                                  model_binding *binding) {
    model_data *model = builder->model;
    model_material *material =
        binding->material == DIO_NO_INDEX ? &model->default_material : &model->materials.items[binding->material];
    material->is_used = true;
    bool makes_tangents = builder->options.generate_tangents && builder->sources.items[binding->source].lacks_tangents;
    plan.source = binding->source;
    plan.frame = makes_tangents ? dio_tangent_frame_of(material) : (tangent_frame){.uv_set = DIO_NO_INDEX};
    uint64_t key = dio_hash(plan.source, &plan.frame, sizeof plan.frame);
    uintptr_t found = (uintptr_t)dio_table_get(known, key);
    const geometry_plan *same = found ? &builder->plans.items[found - 1] : NULL;
    if (!same || same->source != plan.source || memcmp(&same->frame, &plan.frame, sizeof plan.frame) != 0) {
        DIO_TRY(add_plan(builder, &plan));
        found = builder->plans.count;
        DIO_TRY(dio_table_put(known, key, (void *)found));
    }
    binding->geometry = (uint32_t)(found - 1);
    return DIO_OK;
}

static dio_status plan_mesh(model_builder *builder, dio_table *known, uint32_t index) {
    const model_mesh *mesh = &builder->model->meshes.items[index];
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const model_primitive *primitive = &mesh->primitives[i];
        for (size_t k = 0; k < primitive->binding_count; k++) {
            DIO_TRY(choose_geometry(builder, known, (geometry_plan){.mesh = index, .primitive = i},
                                    &primitive->bindings[k]));
        }
    }
    return DIO_OK;
}

dio_status dio_builder_plan_geometries(model_builder *builder) {
    dio_table known = {0};
    dio_status status = DIO_OK;
    for (uint32_t i = 0; i < builder->model->meshes.count && !status; i++) status = plan_mesh(builder, &known, i);
    dio_free(known.slots);
    return status;
}

// ---- Building ----

static uint32_t count_elements(const dio_mesh_data *data) {
    uint32_t count = data->indices ? data->index_count : data->vertex_count;
    switch (data->topology) {
    case DIO_TRIANGLE_LIST: return count / 3;
    case DIO_TRIANGLE_STRIP: return count > 2 ? count - 2 : 0;
    case DIO_LINE_LIST: return count / 2;
    case DIO_LINE_STRIP: return count > 1 ? count - 1 : 0;
    default: return count;
    }
}

// Leaves the mesh null if there is nothing to draw. Few meshes need repair, so that waits until one is refused.
static dio_status create_mesh(model_vertices *vertices, geometry_plan *plan, dio_mesh *out) {
    if (!count_elements(&vertices->data)) return DIO_OK;
    dio_status status = dio_mesh_create(&vertices->data, out);
    if (status != DIO_MESH_INVALID) return status;
    DIO_TRY(dio_repair_vertices(vertices, &plan->repairs));
    return count_elements(&vertices->data) ? dio_mesh_create(&vertices->data, out) : DIO_OK;
}

static dio_status read_mesh(const vertex_source *source, geometry_plan *plan, model_geometry *geometry) {
    model_vertices vertices = {.data = dio_mesh_data_defaults()};
    dio_status status = source->read(source->context, &vertices);
    if (status) status = dio_builder_locate(status, path_of(plan, dio_last_error()->path).text);
    if (!status) status = create_mesh(&vertices, plan, &geometry->mesh);
    dio_arena_free(&vertices.arena);
    geometry->file_vertex_count = vertices.file_vertex_count;
    plan->warning = vertices.warning;
    return status;
}

// Normals and tangents may split vertices, and each new one costs as much as the others with all their morph targets.
static dio_status generate_directions(model_builder *builder, const geometry_plan *plan, dio_mesh mesh,
                                      dio_mesh_data *data) {
    const vertex_source *source = &builder->sources.items[plan->source];
    const tangent_frame *frame = &plan->frame;
    double size = (double)vertex_size_of(source, plan), paid = fmax(source->vertex_count, data->vertex_count);
    double room = dio_builder_room(builder);
    uint32_t most = (uint32_t)fmin(paid + room / size, UINT32_MAX);
    dio_normal_options normals = {sizeof normals, .crease_angle = builder->options.crease_angle, .max_vertices = most};
    dio_tangent_options tangents = {sizeof tangents,
                                    {frame->u, -frame->v * frame->handedness, frame->v, frame->u * frame->handedness},
                                    frame->uv_set,
                                    most};
    bool has_uvs = frame->uv_set != DIO_NO_INDEX && (frame->uv_set ? data->uv1 : data->uv0);

    dio_status status = source->needs_normals ? dio_mesh_generate_normals(mesh, &normals) : DIO_OK;
    if (!status && has_uvs) status = dio_mesh_generate_tangents(mesh, &tangents);
    if (status == DIO_LIMIT) DIO_TRY(dio_builder_spend(builder, room + size)); // which names the option
    DIO_TRY(status);
    DIO_TRY(dio_mesh_get_data(mesh, data));
    return dio_builder_spend(builder, fmax(data->vertex_count - paid, 0) * size);
}

static uint32_t count_joints(const dio_mesh_data *data) {
    uint32_t count = data->influences > 0;
    for (size_t i = 0; i < (size_t)data->vertex_count * data->influences; i++) {
        if (data->weights[i] != 0) count = DIO_MAX(count, data->joints[i] + 1U);
    }
    return count;
}

static dio_status build(model_builder *builder, geometry_plan *plan, model_geometry *geometry) {
    dio_mesh_data data = dio_mesh_data_defaults();
    DIO_TRY(read_mesh(&builder->sources.items[plan->source], plan, geometry));
    if (!geometry->mesh.id) return DIO_OK;
    DIO_TRY(dio_mesh_get_data(geometry->mesh, &data));
    dio_status status = generate_directions(builder, plan, geometry->mesh, &data);
    if (status) return dio_builder_locate(status, path_of(plan, "").text);
    geometry->topology = data.topology;
    geometry->element_count = count_elements(&data);
    geometry->joint_count = count_joints(&data);
    geometry->has_morph_targets = data.morph_target_count > 0;
    return dio_mesh_get_bounds(geometry->mesh, &geometry->bounds);
}

dio_status dio_builder_build_geometry(model_builder *builder, size_t geometry) {
    geometry_plan *plan = &builder->plans.items[geometry];
    const vertex_source *source = &builder->sources.items[plan->source];
    dio_status status = source->read ? build(builder, plan, &builder->model->geometries.items[geometry]) : DIO_OK;
    if (!status || !source->is_optional || status == DIO_LIMIT || status == DIO_OUT_OF_MEMORY) return status;
    plan->failure = dio_duplicate_string(dio_last_error()->message);
    return plan->failure ? DIO_OK : DIO_OUT_OF_MEMORY;
}

// ---- Afterwards ----

static dio_status warn_of(model_builder *builder, const geometry_plan *plan) {
    if (!plan->failure && !plan->warning && !plan->repairs) return DIO_OK;
    dio_path_text path = path_of(plan, "");
    if (plan->failure)
        DIO_TRY(dio_builder_warn(builder, path.text, "%s; it is in no scene, and is left out", plan->failure));
    if (plan->warning) DIO_TRY(dio_builder_warn(builder, path.text, "%s", plan->warning));
    if (plan->repairs & REPAIRED_POSITIONS) {
        DIO_TRY(dio_builder_warn(builder, path.text, "what has a position that is not finite is left out"));
    }
    if (!(plan->repairs & REPAIRED_ATTRIBUTES)) return DIO_OK;
    return dio_builder_warn(builder, path.text, "numbers that are not finite are read as 0");
}

// One mesh after another, since a large one uses every thread. The cost is that of the levels and the work on them.
static dio_status simplify_if_large(model_builder *builder, const model_geometry *geometry) {
    enum { BYTES_PER_TRIANGLE = 48 };
    uint32_t most = builder->options.simplify_above;
    if (!most || geometry->topology != DIO_TRIANGLE_LIST || geometry->element_count <= most) return DIO_OK;
    if ((double)geometry->element_count * (double)BYTES_PER_TRIANGLE > dio_builder_room(builder)) {
        return dio_builder_warn(builder, "meshes", "there is no room within max_decoded_bytes for levels of detail");
    }
    DIO_TRY(dio_builder_spend(builder, (double)geometry->element_count * (double)BYTES_PER_TRIANGLE));
    return dio_mesh_simplify(geometry->mesh, NULL);
}

dio_status dio_builder_finish_meshes(model_builder *builder) {
    model_data *model = builder->model;
    for (size_t i = 0; i < builder->plans.count; i++) DIO_TRY(warn_of(builder, &builder->plans.items[i]));
    for (size_t i = 0; i < model->geometries.count; i++)
        DIO_TRY(simplify_if_large(builder, &model->geometries.items[i]));
    for (size_t i = 0; i < model->meshes.count; i++) {
        model_mesh *mesh = &model->meshes.items[i];
        for (size_t k = 0; k < mesh->primitive_count; k++) {
            const model_geometry *geometry = geometry_of(model, &mesh->primitives[k]);
            mesh->joint_count = DIO_MAX(mesh->joint_count, geometry->joint_count);
            model->info.vertex_count += geometry->file_vertex_count;
            model->info.triangle_count += triangles_in(geometry);
        }
    }
    return DIO_OK;
}
