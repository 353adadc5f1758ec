#include "render/store/mesh_pool.h"

#include "base/error.h"
#include "base/precise.h"
#include "base/vector.h"

#include <diorama/bounds.h>

dio_status dio_pool_geometry(const dio_mesh_pool *pool, dio_gpu gpu, const dio_vertex_stream *instances,
                             dio_geometry *out) {
    dio_vertex_attribute attributes[DIO_MESH_ATTRIBUTES];
    dio_vertex_stream streams[2] = {dio_layout_stream(pool->layout, pool->vertices, attributes)};
    if (instances) streams[1] = *instances;
    dio_geometry_options options = dio_geometry_defaults();
    options.streams = streams;
    options.stream_count = instances ? 2 : 1;
    options.index_buffer = pool->indices;
    options.topology = pool->layout.topology;
    return dio_geometry_create(gpu, &options, out);
}

static void free_pool(dio_mesh_pool *pool) {
    dio_geometry_destroy(pool->geometry);
    dio_buffer_destroy(pool->vertices);
    dio_buffer_destroy(pool->indices);
    dio_ranges_free(&pool->vertex_ranges);
    dio_ranges_free(&pool->index_ranges);
    dio_free(pool->vertex_writes.bytes.items);
    dio_free(pool->index_writes.bytes.items);
    dio_free(pool);
}

static dio_status add_pool(dio_meshes *meshes, const dio_render_call *call, dio_vertex_layout layout,
                           dio_mesh_pool **out) {
    dio_gpu gpu = call->gpu;
    uint32_t storage = call->device->has_storage ? DIO_BUFFER_STORAGE : 0;
    dio_mesh_pool *pool = dio_allocate(1, sizeof *pool);
    if (!pool) return DIO_OUT_OF_MEMORY;
    pool->layout = layout;
    dio_status status =
        dio_buffer_create(gpu, DIO_BUFFER_VERTEX | storage, NULL, dio_layout_stride(layout), &pool->vertices);
    if (!status) status = dio_buffer_create(gpu, DIO_BUFFER_INDEX | storage, NULL, sizeof(uint32_t), &pool->indices);
    if (!status) status = dio_pool_geometry(pool, gpu, NULL, &pool->geometry);
    if (status) {
        free_pool(pool);
        return status;
    }
    pool->next = meshes->pools;
    *out = meshes->pools = pool;
    return DIO_OK;
}

static uint64_t count_all_indices(const dio_mesh_data *data) {
    uint64_t count = dio_list_index_count(data);
    for (size_t i = 0; i < data->level_count; i++) count += data->levels[i].index_count;
    return count;
}

static dio_status find_pool(dio_meshes *meshes, const dio_render_call *call, const dio_mesh_data *data,
                            dio_mesh_pool **out) {
    dio_vertex_layout layout = dio_layout_of(data);
    uint32_t stride = dio_layout_stride(layout);
    uint64_t index_count = count_all_indices(data);
    uint64_t bytes = DIO_MAX((uint64_t)data->vertex_count * stride, index_count * sizeof(uint32_t));
    uint64_t limit = DIO_MIN(call->device->max_buffer_size, UINT32_MAX);
    if (bytes > limit) {
        return dio_fail(DIO_LIMIT, "mesh", "needs a buffer of %llu bytes; this device's largest has %llu",
                        (unsigned long long)bytes, (unsigned long long)limit);
    }
    uint32_t room = (uint32_t)DIO_MIN(limit, DIO_MAX_POOL_BYTES);
    for (dio_mesh_pool *pool = meshes->pools; pool; pool = pool->next) {
        if (pool->layout.attributes == layout.attributes && pool->layout.topology == layout.topology &&
            dio_ranges_have_room(&pool->vertex_ranges, data->vertex_count, room / stride) &&
            dio_ranges_have_room(&pool->index_ranges, index_count, room / (uint32_t)sizeof(uint32_t))) {
            *out = pool;
            return DIO_OK;
        }
    }
    return add_pool(meshes, call, layout, out);
}

static void write_levels(dio_pooled_mesh *mesh, const dio_mesh_data *data, uint32_t *out) {
    dio_write_list_indices(data, mesh->vertices.first, out);
    uint32_t count = (uint32_t)dio_list_index_count(data);
    mesh->levels[0].indices = (dio_range){mesh->indices.first, count};
    for (mesh->level_count = 1; mesh->level_count <= data->level_count; mesh->level_count++) {
        const dio_mesh_level *level = &data->levels[mesh->level_count - 1];
        mesh->levels[mesh->level_count] =
            (dio_pooled_level){{mesh->indices.first + count, level->index_count}, level->error};
        for (uint32_t i = 0; i < level->index_count; i++) out[count++] = mesh->vertices.first + level->indices[i];
    }
}

// By the volume that the triangles enclose, which is negative if they face inwards. It is measured from the middle of
// the bounds, so a room that lacks a wall or two counts as well.
static bool faces_inwards(const dio_pooled_mesh *mesh, const dio_mesh_data *data, const uint32_t *indices) {
    if (mesh->pool->layout.topology != DIO_TRIANGLE_LIST) return false;
    dio_dvec3 low = dio_widen3(mesh->bounds.min), size = dio_dsub(dio_widen3(mesh->bounds.max), low);
    dio_dvec3 middle = dio_dadd(low, dio_dscale(size, 0.5));
    double volume = 0;
    for (size_t i = 0; i < mesh->levels[0].indices.count; i += 3) {
        dio_dvec3 corners[3];
        for (size_t c = 0; c < 3; c++) {
            corners[c] = dio_dsub(dio_widen3(data->positions[indices[i + c] - mesh->vertices.first]), middle);
        }
        volume += dio_ddot(corners[0], dio_dcross(corners[1], corners[2])) / 6;
    }
    return volume < -0.01 * size.x * size.y * size.z;
}

// Most meshes fail at their second or third triangle.
static void find_plane(dio_pooled_mesh *mesh, const dio_mesh_data *data, const uint32_t *indices) {
    if (mesh->pool->layout.topology != DIO_TRIANGLE_LIST) return;
    float tolerance = 1e-3F * dio_length3(dio_sub3(mesh->bounds.max, mesh->bounds.min));
    bool is_flat = true, has_plane = false;
    for (size_t i = 0; i < mesh->levels[0].indices.count && is_flat; i += 3) {
        dio_vec3 corners[3];
        for (size_t c = 0; c < 3; c++) corners[c] = data->positions[indices[i + c] - mesh->vertices.first];
        dio_vec3 area = dio_cross3(dio_sub3(corners[1], corners[0]), dio_sub3(corners[2], corners[0]));
        if (dio_length3(area) <= 1e-3F * tolerance * tolerance) continue; // a sliver faces no way
        if (!has_plane) {
            mesh->flat_point = corners[0];
            mesh->flat_normal = dio_normalize3(area);
            has_plane = true;
        }
        is_flat = dio_dot3(dio_normalize3(area), mesh->flat_normal) > 0.999F &&
                  fabsf(dio_dot3(dio_sub3(corners[0], mesh->flat_point), mesh->flat_normal)) <= tolerance;
    }
    mesh->is_flat = is_flat && has_plane;
}

static dio_status upload_vertices_and_indices(dio_pooled_mesh *mesh, const dio_mesh_data *data) {
    dio_mesh_pool *pool = mesh->pool;
    size_t stride = dio_layout_stride(pool->layout);
    DIO_TRY(dio_ranges_take(&pool->vertex_ranges, data->vertex_count, &mesh->vertices));
    DIO_TRY(dio_ranges_take(&pool->index_ranges, (uint32_t)count_all_indices(data), &mesh->indices));
    void *bytes = NULL;
    size_t size = mesh->vertices.count * stride;
    DIO_TRY(dio_begin_pool_write(&pool->vertex_writes, pool->vertices, mesh->vertices.first * stride, size, &bytes));
    dio_interleave_vertices(data, bytes);
    if (size > DIO_MOST_GATHERED) DIO_TRY(dio_flush_pool_writes(&pool->vertex_writes, pool->vertices));
    DIO_TRY(dio_begin_pool_write(&pool->index_writes, pool->indices, mesh->indices.first * sizeof(uint32_t),
                                 mesh->indices.count * sizeof(uint32_t), &bytes));
    write_levels(mesh, data, bytes);
    mesh->faces_inwards = faces_inwards(mesh, data, bytes);
    find_plane(mesh, data, bytes);
    if (!data->cluster_count) return DIO_OK;
    return dio_measure_clusters(data, bytes, mesh->indices.first, mesh->vertices.first, &mesh->clusters);
}

static uint32_t count_morph_channels(const dio_mesh_data *data) {
    uint32_t channels = 1;
    for (size_t i = 0; i < data->morph_target_count; i++) {
        if (data->morph_targets[i].tangents && data->tangents) return 3;
        if (data->morph_targets[i].normals && data->normals) channels = 2;
    }
    return channels;
}

static dio_status store_morph_targets(dio_pooled_mesh *mesh, const dio_mesh_data *data, dio_texel_table *table,
                                      const dio_render_call *call) {
    if (data->morph_target_count == 0) return DIO_OK;
    mesh->morph_channels = count_morph_channels(data);
    uint64_t texel_count = (uint64_t)data->morph_target_count * data->vertex_count * mesh->morph_channels;
    DIO_TRY(dio_texels_take(table, call, texel_count, &mesh->morph_texels));
    mesh->morph_count = (uint32_t)data->morph_target_count;
    dio_texel *texel = dio_texels_edit(table, mesh->morph_texels);
    for (size_t i = 0; i < data->morph_target_count; i++) {
        const dio_morph_target *target = &data->morph_targets[i];
        const dio_vec3 *channels[3] = {target->positions, target->normals, target->tangents};
        for (size_t v = 0; v < data->vertex_count; v++) {
            for (size_t c = 0; c < mesh->morph_channels; c++) {
                *texel++ = dio_texel_of(channels[c] ? channels[c][v] : (dio_vec3){0}, 0);
            }
        }
        if (!target->positions) continue;
        DIO_TRY(dio_bounds_of_points(target->positions, sizeof(dio_vec3), data->vertex_count, &mesh->morph_reach[i]));
    }
    return DIO_OK;
}

static uint32_t count_joints(const dio_mesh_data *data) {
    uint32_t count = 0;
    for (size_t i = 0; i < (size_t)data->vertex_count * data->influences; i++) {
        if (data->weights[i] != 0) count = DIO_MAX(count, data->joints[i] + 1U);
    }
    return count;
}

static bool has_sound_normals(const dio_mesh_data *data) {
    bool are_sound = data->normals && count_morph_channels(data) == 1;
    for (size_t i = 0; are_sound && i < data->vertex_count; i++) {
        are_sound = dio_dot3(data->normals[i], data->normals[i]) > 0;
    }
    return are_sound;
}

static dio_status upload(dio_meshes *meshes, dio_texel_table *table, const dio_render_call *call,
                         const dio_mesh_data *data, dio_pooled_mesh *mesh) {
    if (dio_list_index_count(data) == 0) return DIO_OK;
    DIO_TRY(dio_mesh_get_bounds(mesh->source, &mesh->bounds));
    mesh->joints_needed = count_joints(data);
    mesh->has_sound_normals = has_sound_normals(data);
    DIO_TRY(find_pool(meshes, call, data, &mesh->pool));
    DIO_TRY(upload_vertices_and_indices(mesh, data));
    return store_morph_targets(mesh, data, table, call);
}

static void free_mesh(dio_pooled_mesh *mesh, dio_texel_table *table) {
    if (mesh->pool) {
        dio_ranges_give_back(&mesh->pool->vertex_ranges, &mesh->vertices);
        dio_ranges_give_back(&mesh->pool->index_ranges, &mesh->indices);
    }
    dio_ranges_give_back(&table->ranges, &mesh->morph_texels);
    dio_free_mesh_clusters(&mesh->clusters);
    dio_free(mesh);
}

static uint64_t key_of(dio_mesh source, uint64_t version) {
    return dio_hash(version, &source, sizeof source);
}

dio_status dio_meshes_acquire(dio_meshes *meshes, dio_texel_table *table, const dio_render_call *call, dio_mesh source,
                              dio_pooled_mesh **out) {
    uint64_t version = dio_mesh_version(source), key = key_of(source, version);
    dio_pooled_mesh *mesh = dio_table_get(&meshes->by_version, key);
    if (!mesh) {
        dio_mesh_data data = dio_mesh_data_defaults();
        DIO_TRY(dio_mesh_get_data(source, &data));
        mesh = dio_allocate(1, sizeof *mesh + data.morph_target_count * sizeof(dio_bounds));
        if (!mesh) return DIO_OUT_OF_MEMORY;
        mesh->source = source;
        mesh->version = version;
        dio_status status = upload(meshes, table, call, &data, mesh);
        if (!status) status = dio_table_put(&meshes->by_version, key, mesh);
        if (status) {
            free_mesh(mesh, table);
            return status;
        }
    }
    mesh->usage.users++;
    *out = mesh;
    return DIO_OK;
}

void dio_meshes_release(dio_meshes *meshes, dio_pooled_mesh *mesh) {
    if (!mesh || --mesh->usage.users || mesh->is_listed_as_idle) return;
    mesh->is_listed_as_idle = true;
    mesh->next_idle = meshes->first_idle;
    meshes->first_idle = mesh;
}

dio_status dio_meshes_flush(dio_meshes *meshes) {
    for (dio_mesh_pool *pool = meshes->pools; pool; pool = pool->next) {
        DIO_TRY(dio_flush_pool_writes(&pool->vertex_writes, pool->vertices));
        DIO_TRY(dio_flush_pool_writes(&pool->index_writes, pool->indices));
    }
    return DIO_OK;
}

// Returns a list of the meshes that are to go, which have left the table and the idle ones.
static dio_pooled_mesh *take_unwanted(dio_meshes *meshes, bool eagerly) {
    dio_pooled_mesh *unwanted = NULL;
    for (dio_pooled_mesh **link = &meshes->first_idle; *link;) {
        dio_pooled_mesh *mesh = *link;
        bool is_over = dio_usage_expires(&mesh->usage) || eagerly || dio_mesh_version(mesh->source) != mesh->version;
        mesh->is_listed_as_idle = !mesh->usage.users && !is_over;
        if (mesh->is_listed_as_idle) {
            link = &mesh->next_idle;
            continue;
        }
        *link = mesh->next_idle;
        if (mesh->usage.users) continue;
        dio_table_remove(&meshes->by_version, key_of(mesh->source, mesh->version));
        if (mesh->pool) mesh->pool->leaving_meshes++;
        mesh->next_idle = unwanted;
        unwanted = mesh;
    }
    return unwanted;
}

// A pool that loses all of its meshes goes whole. Giving their ranges back one by one would take quadratic time.
static bool is_emptied(const dio_mesh_pool *pool) {
    return pool->leaving_meshes == pool->vertex_ranges.taken;
}

void dio_meshes_collect(dio_meshes *meshes, dio_texel_table *table, bool eagerly) {
    for (dio_pooled_mesh *next = take_unwanted(meshes, eagerly); next;) {
        dio_pooled_mesh *mesh = next;
        next = mesh->next_idle;
        if (mesh->pool && is_emptied(mesh->pool)) mesh->pool = NULL;
        if (mesh->pool) mesh->pool->leaving_meshes--;
        free_mesh(mesh, table);
    }
    for (dio_mesh_pool **link = &meshes->pools; *link;) {
        dio_mesh_pool *pool = *link;
        if (!is_emptied(pool)) {
            link = &pool->next;
        } else {
            *link = pool->next;
            free_pool(pool);
        }
    }
}

void dio_meshes_free(dio_meshes *meshes, dio_texel_table *table) {
    dio_meshes_collect(meshes, table, true);
    dio_free(meshes->by_version.slots);
}
