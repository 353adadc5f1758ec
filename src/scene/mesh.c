#include <diorama/bounds.h>
#include <diorama/mesh.h>

#include "base/epoch.h"
#include "base/error.h"
#include "base/handle.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/vector.h"
#include "scene/mesh_checks.h"

#include <string.h>

enum { ARRAY_ALIGNMENT = 16 };

typedef struct mesh_contents {
    void *arrays; // one block for them all, since a model may have 100,000 small meshes
    dio_mesh_data data;
    dio_bounds bounds;
} mesh_contents;

typedef struct mesh_object {
    mesh_contents contents;
    uint64_t version;
} mesh_object;

static const dio_kind mesh_kind = {"mesh"};

DIO_DEFINE_DEFAULTS(dio_mesh_data, dio_mesh_data, triangle_order, .topology = DIO_TRIANGLE_LIST);

static double room_for(const void *items, size_t count, size_t item_size) {
    return items ? (double)count * (double)item_size + (double)ARRAY_ALIGNMENT : 0;
}

// At least what copy_arrays takes. The sum is in double, which cannot overflow.
static double size_of_arrays(const dio_mesh_data *data) {
    size_t count = data->vertex_count;
    double size = room_for(data->indices, data->index_count, sizeof *data->indices) +
                  room_for(data->positions, count, sizeof *data->positions) +
                  room_for(data->normals, count, sizeof *data->normals) +
                  room_for(data->tangents, count, sizeof *data->tangents) +
                  room_for(data->uv0, count, sizeof *data->uv0) + room_for(data->uv1, count, sizeof *data->uv1) +
                  room_for(data->colors, count, sizeof *data->colors) +
                  room_for(data->joints, count, data->influences * sizeof *data->joints) +
                  room_for(data->weights, count, data->influences * sizeof *data->weights) +
                  room_for(data->morph_targets, data->morph_target_count, sizeof *data->morph_targets) +
                  room_for(data->levels, data->level_count, sizeof *data->levels) +
                  room_for(data->clusters, data->cluster_count, sizeof *data->clusters) +
                  room_for(data->triangle_order, dio_own_triangles(data), sizeof *data->triangle_order);
    for (size_t i = 0; i < data->morph_target_count; i++) {
        const dio_morph_target *target = &data->morph_targets[i];
        size += room_for(target->positions, count, sizeof(dio_vec3)) +
                room_for(target->normals, count, sizeof(dio_vec3)) +
                room_for(target->tangents, count, sizeof(dio_vec3));
    }
    for (size_t i = 0; i < data->level_count; i++) {
        size += room_for(data->levels[i].indices, data->levels[i].index_count, sizeof(uint32_t));
    }
    return size;
}

// A failure sticks in `status`, and later copies do nothing.
typedef struct copier {
    mesh_contents *into;
    char *next;
    dio_status status;
} copier;

static void *copy_items(copier *job, const void *items, size_t count, size_t item_size) {
    if (job->status || !items) return NULL;
    void *copy = memcpy(job->next, items, count * item_size);
    job->next += dio_round_up(count * item_size, ARRAY_ALIGNMENT);
    return copy;
}

static const void *copy_floats(copier *job, const char *path, const void *floats, size_t per_vertex) {
    size_t vertex_count = job->into->data.vertex_count;
    const float *copy = copy_items(job, floats, vertex_count, per_vertex * sizeof(float));
    if (!copy || dio_all_finite(copy, vertex_count * per_vertex)) return copy;
    size_t vertex = 0;
    while (dio_all_finite(copy + vertex * per_vertex, per_vertex)) vertex++;
    job->status = dio_fail(DIO_MESH_INVALID, DIO_PATH("%s[%zu]", path, vertex), "has a number that is not finite");
    return NULL;
}

static const dio_morph_target *copy_morph_targets(copier *job, const dio_morph_target *given, size_t count) {
    dio_morph_target *targets = count ? copy_items(job, given, count, sizeof *given) : NULL;
    for (size_t i = 0; targets && i < count; i++) {
        targets[i].positions =
            copy_floats(job, DIO_PATH("data.morph_targets[%zu].positions", i), given[i].positions, 3);
        targets[i].normals = copy_floats(job, DIO_PATH("data.morph_targets[%zu].normals", i), given[i].normals, 3);
        targets[i].tangents = copy_floats(job, DIO_PATH("data.morph_targets[%zu].tangents", i), given[i].tangents, 3);
    }
    return targets;
}

static const dio_mesh_level *copy_levels(copier *job, const dio_mesh_level *given, size_t count) {
    dio_mesh_level *levels = count ? copy_items(job, given, count, sizeof *given) : NULL;
    for (size_t i = 0; levels && i < count; i++) {
        levels[i].indices = copy_items(job, given[i].indices, given[i].index_count, sizeof(uint32_t));
    }
    return levels;
}

// Replaces each of the caller's arrays with a checked copy.
static dio_status copy_arrays(mesh_contents *contents) {
    dio_mesh_data *data = &contents->data;
    contents->arrays = dio_allocate_raw((size_t)fmin(size_of_arrays(data), (double)PTRDIFF_MAX), 1);
    if (!contents->arrays) return DIO_OUT_OF_MEMORY;
    copier job = {contents, contents->arrays, DIO_OK};
    data->indices = copy_items(&job, data->indices, data->index_count, sizeof *data->indices);
    data->positions = copy_floats(&job, "data.positions", data->positions, 3);
    data->normals = copy_floats(&job, "data.normals", data->normals, 3);
    data->tangents = copy_floats(&job, "data.tangents", data->tangents, 4);
    data->uv0 = copy_floats(&job, "data.uv0", data->uv0, 2);
    data->uv1 = copy_floats(&job, "data.uv1", data->uv1, 2);
    data->colors = copy_floats(&job, "data.colors", data->colors, 4);
    data->joints = copy_items(&job, data->joints, data->vertex_count, data->influences * sizeof *data->joints);
    data->weights = copy_floats(&job, "data.weights", data->weights, data->influences);
    data->morph_targets = copy_morph_targets(&job, data->morph_targets, data->morph_target_count);
    data->levels = copy_levels(&job, data->levels, data->level_count);
    data->clusters = copy_items(&job, data->clusters, data->cluster_count, sizeof *data->clusters);
    data->triangle_order = copy_items(&job, data->triangle_order, dio_own_triangles(data), sizeof(uint32_t));
    DIO_TRY(job.status);
    return dio_bounds_of_points(data->positions, sizeof(dio_vec3), data->vertex_count, &contents->bounds);
}

// `data` may point into the contents that it replaces.
static dio_status replace_contents(mesh_object *object, const dio_mesh_data *data) {
    DIO_REQUIRE(data);
    mesh_contents staged = {.data = dio_mesh_data_defaults()};
    DIO_TRY(dio_read_options(&staged.data, data, "data"));
    if (!staged.data.indices) staged.data.index_count = 0;
    if (!staged.data.level_count) staged.data.cluster_count = 0;
    if (!staged.data.cluster_count) staged.data.clusters = NULL, staged.data.triangle_order = NULL;
    DIO_TRY(dio_check_mesh(&staged.data));
    dio_status status = copy_arrays(&staged);
    dio_free(status ? staged.arrays : object->contents.arrays);
    DIO_TRY(status);
    if (object->version) dio_advance_geometry_epoch();
    *object = (mesh_object){staged, object->version + 1};
    return DIO_OK;
}

static void release(mesh_object *object) {
    if (!object) return;
    dio_advance_geometry_epoch();
    dio_free(object->contents.arrays);
    dio_free(object);
}

dio_status dio_mesh_create(const dio_mesh_data *data, dio_mesh *out) {
    DIO_REQUIRE(out);
    mesh_object *object = dio_allocate(1, sizeof *object);
    if (!object) return DIO_OUT_OF_MEMORY;
    dio_status status = replace_contents(object, data);
    if (status == DIO_OK) status = dio_handle_create(&mesh_kind, object, &out->id);
    if (status) release(object);
    return status;
}

dio_status dio_mesh_update(dio_mesh mesh, const dio_mesh_data *data) {
    mesh_object *object = dio_handle_get(&mesh_kind, mesh.id, "mesh");
    return object ? replace_contents(object, data) : DIO_HANDLE;
}

dio_status dio_mesh_get_data(dio_mesh mesh, dio_mesh_data *out) {
    const mesh_object *object = dio_handle_get(&mesh_kind, mesh.id, "mesh");
    return object ? dio_write_result(out, &object->contents.data, "out") : DIO_HANDLE;
}

dio_status dio_mesh_get_bounds(dio_mesh mesh, dio_bounds *out) {
    const mesh_object *object = dio_handle_get(&mesh_kind, mesh.id, "mesh");
    if (!object) return DIO_HANDLE;
    DIO_REQUIRE(out);
    *out = object->contents.bounds;
    return DIO_OK;
}

uint64_t dio_mesh_version(dio_mesh mesh) {
    const mesh_object *object = dio_handle_find(&mesh_kind, mesh.id);
    return object ? object->version : 0;
}

void dio_mesh_destroy(dio_mesh mesh) {
    release(dio_handle_destroy(&mesh_kind, mesh.id));
}
