#include "render/scene/rays/shapes.h"

#include "base/boxes.h"
#include "base/error.h"
#include "base/platform/clock.h"
#include "base/precise.h"
#include "base/tasks.h"
#include "base/vector.h"

enum { GRAIN = 8192, LARGEST_KEPT_WORK = 1 << 16 };

typedef struct shaping {
    dio_shapes *shapes;
    dio_shape *shape;
    const dio_render_call *call;
    dio_mesh_data mesh;
    dio_deformation pose;
    uint32_t stride; // of a vertex, in texels
    bool is_moved;
} shaping;

static uint32_t to_snorm(float value) {
    return (uint16_t)lrintf((value > -1 ? value : -1) * 32767);
}

static uint32_t snorm_pair(float low, float high) {
    return to_snorm(low) | to_snorm(high) << 16;
}

// As shaders/trace/shapes.wgsl reads it.
static void pack_vertex(const dio_mesh_data *mesh, size_t i, dio_vec3 normal, dio_vec4 tangent, dio_texel *out) {
    dio_vec2 uv0 = mesh->uv0 ? mesh->uv0[i] : (dio_vec2){0}, uv1 = mesh->uv1 ? mesh->uv1[i] : (dio_vec2){0};
    out[0] = (dio_texel){.u = {snorm_pair(normal.x, normal.y), snorm_pair(normal.z, 0),
                               snorm_pair(tangent.x, tangent.y), snorm_pair(tangent.z, tangent.w)}};
    out[1] = (dio_texel){.f = {uv0.x, uv0.y, uv1.x, uv1.y}};
    if (!mesh->colors) return;
    out[2] = (dio_texel){.f = {mesh->colors[i].r, mesh->colors[i].g, mesh->colors[i].b, mesh->colors[i].a}};
}

static void pack_vertices(size_t begin, size_t end, void *context) {
    enum { CHUNK = 256 };
    const shaping *job = context;
    dio_vec3 normals[CHUNK];
    dio_vec4 tangents[CHUNK];
    for (size_t first = begin; first < end; first += CHUNK) {
        size_t count = DIO_MIN(end - first, CHUNK);
        // It cannot fail: the pose was checked against the mesh when the surface was retained.
        (void)dio_mesh_deform(&job->mesh, &job->pose, first, count, &job->shapes->positions.items[first], normals,
                              tangents);
        for (size_t i = 0; i < count; i++) {
            pack_vertex(&job->mesh, first + i, normals[i], tangents[i],
                        &job->shapes->texels.items[(first + i) * job->stride]);
        }
    }
}

static dio_vec3 corner_of(const dio_shapes *shapes, size_t triangle, size_t corner) {
    return shapes->positions.items[shapes->indices.items[triangle * 3 + corner]];
}

// A hook may hide a triangle with a corner that is not finite, which rasterisers drop. Such a one is made a point.
static void drop_lost_triangles(dio_shapes *shapes, size_t triangles, size_t vertices) {
    uint32_t *corners = shapes->indices.items;
    for (size_t i = 0; i < triangles * 3; i++) {
        if (dio_all_finite((const float *)&shapes->positions.items[corners[i]], 3)) continue;
        corners[i / 3 * 3] = corners[i / 3 * 3 + 1] = corners[i / 3 * 3 + 2] = corners[i];
    }
    for (size_t i = 0; i < vertices; i++) {
        if (!dio_all_finite((const float *)&shapes->positions.items[i], 3)) shapes->positions.items[i] = (dio_vec3){0};
    }
}

static void measure_triangles(size_t begin, size_t end, void *context) {
    const dio_shapes *shapes = context;
    for (size_t i = begin; i < end; i++) {
        dio_vec3 a = corner_of(shapes, i, 0), b = corner_of(shapes, i, 1), c = corner_of(shapes, i, 2);
        shapes->boxes.items[i] = (dio_bounds){dio_min3(a, dio_min3(b, c)), dio_max3(a, dio_max3(b, c))};
    }
}

static float area_of(const dio_shapes *shapes, size_t triangle) {
    dio_vec3 a = corner_of(shapes, triangle, 0);
    return dio_length3(
               dio_cross3(dio_sub3(corner_of(shapes, triangle, 1), a), dio_sub3(corner_of(shapes, triangle, 2), a))) /
           2;
}

// Each triangle's running share of the area, for choosing points on a mesh that emits.
static void share_areas(const dio_shapes *shapes, dio_shape *shape, dio_texel *out) {
    const uint32_t *order = shape->bvh.order.items;
    double total = 0, sum = 0;
    for (size_t i = 0; i < shape->triangle_count; i++) total += out[i / 4].f[i % 4] = area_of(shapes, order[i]);
    for (size_t i = 0; i < dio_round_up(shape->triangle_count, 4); i++) {
        if (i < shape->triangle_count) sum += out[i / 4].f[i % 4];
        out[i / 4].f[i % 4] = total > 0 ? (float)(sum / total) : 1;
    }
    shape->area = (float)total;
}

// The areas of a closed surface, as vectors, add up to nothing, and its volume is positive if it faces outwards.
static bool is_closed(const dio_shapes *shapes, const dio_shape *shape) {
    dio_dvec3 areas = {0}, start = dio_widen3(corner_of(shapes, 0, 0));
    double volume = 0;
    for (size_t i = 0; i < shape->triangle_count; i++) {
        dio_dvec3 a = dio_widen3(corner_of(shapes, i, 0));
        dio_dvec3 area = dio_dcross(dio_dsub(dio_widen3(corner_of(shapes, i, 1)), a),
                                    dio_dsub(dio_widen3(corner_of(shapes, i, 2)), a));
        areas = dio_dadd(areas, area);
        volume += dio_ddot(dio_dsub(a, start), area);
    }
    return volume > 0 && dio_dlength(areas) < 1e-3 * shape->area;
}

static dio_status read_mesh(shaping *job) {
    dio_shapes *shapes = job->shapes;
    dio_shape *shape = job->shape;
    uint64_t triangles = dio_list_index_count(&job->mesh) / 3, vertices = job->mesh.vertex_count;
    DIO_TRY(dio_check_storage(job->call, triangles * DIO_TRIANGLE_TEXELS, 1 + dio_spare_banks(job->call), "triangles"));
    DIO_TRY(dio_storage_take(&shapes->vertices, job->call, vertices * job->stride + (triangles + 3) / 4, "vertices",
                             &shape->vertices));
    DIO_TRY(dio_array_reserve(&shapes->indices, (size_t)triangles * 3));
    DIO_TRY(dio_array_reserve(&shapes->positions, (size_t)vertices));
    DIO_TRY(dio_array_reserve(&shapes->boxes, (size_t)triangles));
    DIO_TRY(dio_array_reserve(&shapes->texels, shape->vertices.count));
    shape->triangle_count = (uint32_t)triangles;
    shape->areas_texel = shape->vertices.first + (uint32_t)vertices * job->stride;
    dio_write_list_indices(&job->mesh, 0, shapes->indices.items);
    dio_parallel_for((size_t)vertices, GRAIN, pack_vertices, job);
    if (job->is_moved) drop_lost_triangles(shapes, (size_t)triangles, (size_t)vertices);
    dio_parallel_for((size_t)triangles, GRAIN, measure_triangles, shapes);
    return DIO_OK;
}

// A corner is its position and its vertex's texel.
static void pack_triangles(size_t begin, size_t end, void *context) {
    const shaping *job = context;
    const dio_shape *shape = job->shape;
    dio_texel *out = job->shapes->texels.items + (shape->first_triangle - shape->tree.first);
    for (size_t i = begin * 3; i < end * 3; i++) {
        uint32_t vertex = job->shapes->indices.items[(size_t)shape->bvh.order.items[i / 3] * 3 + i % 3];
        out[i] = dio_texel_of(job->shapes->positions.items[vertex], 0);
        out[i].u[3] = shape->vertices.first + vertex * job->stride;
    }
}

static dio_status upload(shaping *job) {
    dio_shapes *shapes = job->shapes;
    dio_shape *shape = job->shape;
    share_areas(shapes, shape, shapes->texels.items + (shape->areas_texel - shape->vertices.first));
    DIO_TRY(dio_storage_write(&shapes->vertices, job->call, shape->vertices, shapes->texels.items));
    uint64_t node_texels = (uint64_t)shape->bvh.nodes.count * DIO_NODE_TEXELS;
    // Whole nodes, so that none lies across a cache line.
    uint64_t triangle_texels = dio_round_up((size_t)shape->triangle_count * DIO_TRIANGLE_TEXELS, DIO_NODE_TEXELS);
    DIO_TRY(dio_storage_take(&shapes->trees, job->call, node_texels + triangle_texels, "triangles", &shape->tree));
    DIO_TRY(dio_array_reserve(&shapes->texels, shape->tree.count));
    shape->root = shape->tree.first;
    shape->first_triangle = shape->tree.first + (uint32_t)node_texels;
    dio_bvh_fit(&shape->bvh, shapes->boxes.items, shape->tree.first, shapes->texels.items);
    dio_parallel_for(shape->triangle_count, GRAIN, pack_triangles, job);
    shape->bounds = shape->bvh.nodes.items[0].bounds;
    shape->depth = shape->bvh.depth;
    return dio_storage_write(&shapes->trees, job->call, shape->tree, shapes->texels.items);
}

static void free_working_memory(dio_shapes *shapes) {
    dio_free(shapes->indices.items);
    dio_free(shapes->positions.items);
    dio_free(shapes->boxes.items);
    dio_free(shapes->texels.items);
    *shapes = (dio_shapes){.by_source = shapes->by_source,
                           .trees = shapes->trees,
                           .vertices = shapes->vertices,
                           .hooking = shapes->hooking,
                           .mover = shapes->mover};
}

static dio_status make_triangles(shaping *job, dio_trace_stats *stats) {
    dio_shape *shape = job->shape;
    double started = dio_now();
    bool refits = shape->bvh.order.count && !dio_bvh_is_worn(&shape->bvh);
    shape->has_colors = job->mesh.colors != NULL;
    job->stride = 2 + shape->has_colors;
    DIO_TRY(read_mesh(job));
    if (!refits) DIO_TRY(dio_bvh_build(&shape->bvh, job->shapes->boxes.items, shape->triangle_count, false));
    DIO_TRY(upload(job));
    if (!refits) shape->is_closed = is_closed(job->shapes, shape);
    if (!shape->pose_hash)
        DIO_TRY(dio_cut_into_parts(&shape->bvh, job->shapes->boxes.items, shape->root, &shape->parts));
    if (!shape->pose_hash) dio_bvh_free(&shape->bvh);
    if (!shape->pose_hash && shape->triangle_count > LARGEST_KEPT_WORK) free_working_memory(job->shapes);
    dio_trace_stage *stage = refits ? &stats->refit : &stats->topology;
    stage->node_count++;
    stage->encode_seconds += dio_now() - started;
    return DIO_OK;
}

static void make_sphere(dio_shape *shape, const dio_mesh_data *mesh) {
    for (size_t i = 0; i < mesh->vertex_count; i++)
        shape->radius = fmaxf(shape->radius, dio_length3(mesh->positions[i]));
    shape->root = shape->radius > 0 ? DIO_BVH_SPHERE : DIO_BVH_NOTHING;
    shape->bounds = (dio_bounds){{-1, -1, -1}, {1, 1, 1}};
    shape->area = (float)(4 * DIO_PI);
    shape->is_closed = true;
}

// 0 for no pose at all. A pose has no version, since the caller gives it anew for each render.
static uint64_t hash_pose(const dio_deformation *pose) {
    if (!pose->joint_count && !pose->morph_weight_count) return 0;
    uint64_t hash = dio_hash(0, pose->joints, pose->joint_count * sizeof *pose->joints);
    return dio_hash(hash, pose->morph_weights, pose->morph_weight_count * sizeof *pose->morph_weights) | 1;
}

// A hook is given the whole of its instance's record.
static uint64_t hash_move(const dio_shapes *shapes, const dio_retained_surface *surface, uint32_t instance,
                          uint64_t pose_hash) {
    uint64_t hash = dio_hash(pose_hash, dio_world_of(surface, instance), surface->world_stride);
    return dio_hash_hook_input(hash, &shapes->hooking, surface) | 1;
}

static uint64_t key_of(const dio_shapes *shapes, const dio_retained_surface *surface, uint32_t instance) {
    const dio_surface *given = &surface->given;
    bool is_moved = dio_is_moved(shapes, surface);
    uint64_t source[] = {given->mesh.id, surface->mesh->version, given->is_sphere, is_moved};
    uint64_t owner[] = {given->id, given->id ? 0 : surface->index, instance};
    bool has_pose = is_moved || (dio_is_posed(surface) && !given->is_sphere);
    return dio_hash(has_pose ? dio_hash(0, owner, sizeof owner) : 0, source, sizeof source);
}

dio_status dio_shape_for(dio_shapes *shapes, const dio_render_call *call, const dio_retained_surface *surface,
                         uint32_t instance, dio_trace_stats *stats, const dio_shape **out) {
    const dio_surface *given = &surface->given;
    bool is_moved = dio_is_moved(shapes, surface), is_sphere = dio_is_exact_sphere(shapes, surface);
    dio_deformation pose = is_sphere ? (dio_deformation){0} : dio_pose_of(surface, instance);
    uint64_t pose_hash = is_moved ? hash_move(shapes, surface, instance, hash_pose(&pose)) : hash_pose(&pose);
    dio_shape *shape = dio_table_get_or_add(&shapes->by_source, key_of(shapes, surface, instance), sizeof *shape);
    if (!shape) return DIO_OUT_OF_MEMORY;
    *out = shape;
    shape->usage.idle_renders = 0;
    if (shape->is_current && shape->pose_hash == pose_hash) return DIO_OK;

    shape->is_current = false;
    shape->mesh = given->mesh;
    shape->mesh_version = surface->mesh->version;
    shape->pose_hash = pose_hash;
    shaping job = {shapes, shape, call, dio_mesh_data_defaults(), is_moved ? (dio_deformation){0} : pose, 0, is_moved};
    DIO_TRY(dio_mesh_get_data(given->mesh, &job.mesh));
    if (is_moved) DIO_TRY(dio_move_mesh(&shapes->mover, &shapes->hooking, call, surface, instance, &job.mesh));
    if (is_sphere) make_sphere(shape, &job.mesh);
    if (!is_sphere) DIO_TRY(make_triangles(&job, stats));
    shape->is_current = true;
    return DIO_OK;
}

static bool free_shape(void *value, void *context) {
    dio_shape *shape = value;
    dio_shapes *shapes = context;
    dio_ranges_give_back(&shapes->trees.ranges, &shape->tree);
    dio_ranges_give_back(&shapes->vertices.ranges, &shape->vertices);
    dio_bvh_free(&shape->bvh);
    dio_free(shape->parts.items);
    dio_free(shape);
    return true;
}

static bool free_if_unwanted(void *value, void *shapes) {
    dio_shape *shape = value;
    bool is_stale = !shape->is_current || dio_mesh_version(shape->mesh) != shape->mesh_version;
    return (dio_usage_expires(&shape->usage) || is_stale) && free_shape(shape, shapes);
}

void dio_shapes_collect(dio_shapes *shapes) {
    dio_table_remove_if(&shapes->by_source, free_if_unwanted, shapes);
}

static bool free_if_idle(void *value, void *shapes) {
    return ((const dio_shape *)value)->usage.idle_renders && free_shape(value, shapes);
}

void dio_shapes_make_room(dio_shapes *shapes, const dio_render_call *call, const dio_retained_surface *const *surfaces,
                          size_t count) {
    if (DIO_MAX(shapes->trees.ranges.end, shapes->vertices.ranges.end) < dio_bank_texels(call) / 16) return;
    for (size_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < dio_shape_count(shapes, surfaces[i]); j++) {
            dio_shape *shape = dio_table_get(&shapes->by_source, key_of(shapes, surfaces[i], j));
            if (shape) shape->usage.idle_renders = 0;
        }
    }
    dio_table_remove_if(&shapes->by_source, free_if_idle, shapes);
}

void dio_shapes_free(dio_shapes *shapes) {
    dio_table_remove_if(&shapes->by_source, free_shape, shapes);
    free_working_memory(shapes);
    dio_mover_free(&shapes->mover);
    dio_free(shapes->by_source.slots);
    dio_storage_free(&shapes->trees);
    dio_storage_free(&shapes->vertices);
}
