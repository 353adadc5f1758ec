#include "render/scene/rays/moved.h"

#include "base/error.h"
#include "base/precise.h"
#include "base/vector.h"
#include "render/core/hook_attributes.h"
#include "render/core/hook_kernels.h"
#include "render/core/storage.h"
#include "render/scene/rays/storage.h"

#include <diorama/readback.h>

// Each run costs a wait for the GPU.
enum { RUN_VERTICES = 1 << 17, GROUP_SIZE = 64 };

// As MeshVertex and Placement in shaders/trace/move_vertices.wgsl.
typedef struct dio_moved_vertex {
    dio_vec3 position;
    uint32_t instance;
    dio_vec3 normal;
    float handedness;
    dio_vec4 tangent;
    dio_vec2 uv0, uv1;
    dio_rgba color;
} moved_vertex;

typedef struct dio_moved_placement {
    dio_mat4 world;
    dio_vec4 attributes[DIO_MAX_HOOK_ATTRIBUTES];
} placement;

typedef struct moving {
    dio_mover *mover;
    const dio_hooking *hooking;
    dio_gpu gpu;
    const dio_retained_surface *surface;
    dio_mesh_data mesh;
} moving;

uint64_t dio_hash_hook_input(uint64_t seed, const dio_hooking *hooking, const dio_retained_surface *surface) {
    const dio_hook_source *hook = dio_hook_source_of(surface->given.hook);
    uint64_t hash = dio_hash(seed + surface->given.hook.id, &surface->given.hook_values, sizeof(dio_vec4));
    if (hook->code.reads_time) hash = dio_hash(hash, &hooking->time, sizeof hooking->time);
    return dio_hash_hook(hash, hook, hooking->contents);
}

dio_deformation dio_pose_of(const dio_retained_surface *surface, size_t instance) {
    const dio_surface *given = &surface->given;
    size_t pose = given->pose_per_instance ? instance : 0;
    return (dio_deformation){
        .joints = surface->joint_count ? given->joints + pose * given->joint_count : NULL,
        .joint_count = surface->joint_count,
        .morph_weights = surface->morph_count ? given->morph_weights + pose * given->morph_weight_count : NULL,
        .morph_weight_count = surface->morph_count,
    };
}

static float handedness_of(const dio_mat4 *world) {
    dio_affine precise = dio_affine_of_matrix(world);
    return dio_affine_determinant(&precise) < 0 ? -1 : 1;
}

dio_mat4 dio_frame_of_moved(const dio_mat4 *world) {
    return (dio_mat4){
        {handedness_of(world), 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, world->m[12], world->m[13], world->m[14], 1}};
}

// Appends the instance's vertices from `first` on, while the run has room.
static dio_status list_vertices(const moving *job, uint32_t instance, size_t first) {
    const dio_mesh_data *mesh = &job->mesh;
    dio_deformation pose = dio_pose_of(job->surface, instance);
    float handedness = handedness_of(dio_world_of(job->surface, instance));
    for (size_t i = first; i < mesh->vertex_count && job->mover->vertices.count < RUN_VERTICES; i++) {
        moved_vertex v = {.instance = instance, .handedness = handedness, .color = {1, 1, 1, 1}};
        DIO_TRY(dio_mesh_deform(mesh, &pose, i, 1, &v.position, &v.normal, &v.tangent));
        if (mesh->uv0) v.uv0 = mesh->uv0[i];
        if (mesh->uv1) v.uv1 = mesh->uv1[i];
        if (mesh->colors) v.color = mesh->colors[i];
        DIO_TRY(dio_array_push(&job->mover->vertices, v));
    }
    return DIO_OK;
}

static dio_status list_run(const moving *job, uint32_t instance, size_t vertex) {
    const dio_retained_surface *surface = job->surface;
    dio_mover *mover = job->mover;
    dio_hook_attributes attributes;
    DIO_TRY(dio_hook_attributes_of(surface->given.hook, surface->given.instances, &attributes));
    mover->vertices.count = mover->placements.count = 0;
    for (; instance < surface->count && mover->vertices.count < RUN_VERTICES; instance++, vertex = 0) {
        placement placed = {.world = *dio_world_of(surface, instance)};
        dio_copy_hook_attributes(&attributes, dio_world_of(surface, instance), placed.attributes);
        DIO_TRY(dio_array_push(&mover->placements, placed));
        DIO_TRY(list_vertices(job, instance, vertex));
    }
    return DIO_OK;
}

static dio_status make_room(dio_buffer *buffer, dio_gpu gpu, size_t size) {
    return dio_fit_buffer(buffer, gpu, DIO_MAX(size, dio_buffer_size(*buffer)));
}

// In a frame of its own, since the caller's has not been submitted.
static dio_status run_hook(const moving *job) {
    dio_mover *mover = job->mover;
    uint32_t count = (uint32_t)mover->vertices.count;
    size_t size = count * sizeof(moved_vertex), placed_size = mover->placements.count * sizeof(placement);
    dio_hook_use use = dio_hook_use_of(job->surface);
    dio_vec4 values = job->surface->given.hook_values;
    dio_compute kernel;
    DIO_TRY(dio_find_hooked_kernel(job->hooking->programs, job->gpu,
                                   &(dio_kernel_desc){"diorama/trace/move_vertices", "cs_main", NULL, 0}, &use, 1,
                                   &kernel));
    DIO_TRY(make_room(&mover->given, job->gpu, size));
    DIO_TRY(make_room(&mover->moved, job->gpu, size));
    DIO_TRY(make_room(&mover->placed, job->gpu, placed_size));
    DIO_TRY(dio_buffer_write(mover->given, 0, mover->vertices.items, size));
    DIO_TRY(dio_buffer_write(mover->placed, 0, mover->placements.items, placed_size));
    DIO_TRY(
        dio_compute_set(kernel, DIO_VALUES(DIO_FLOATS("job.values", values.x, values.y, values.z, values.w),
                                           DIO_FLOATS("job.time", job->hooking->time), DIO_UINTS("job.count", count),
                                           DIO_RESOURCE("placements", mover->placed),
                                           DIO_RESOURCE("given", mover->given), DIO_RESOURCE("moved", mover->moved))));
    DIO_TRY(dio_compute_dispatch(kernel, dio_divide_up(count, GROUP_SIZE), 1, 1));
    return dio_buffer_read(mover->moved, 0, mover->vertices.items, size);
}

static dio_status find_vertex(const moving *job, uint32_t instance, size_t vertex, moved_vertex *out) {
    dio_mover *mover = job->mover;
    uint64_t number = (uint64_t)instance * job->mesh.vertex_count + vertex;
    if (mover->surface != job->surface || number < mover->first || number - mover->first >= mover->vertices.count) {
        mover->surface = NULL;
        DIO_TRY(list_run(job, instance, vertex));
        DIO_TRY(run_hook(job));
        mover->surface = job->surface;
        mover->first = number;
    }
    *out = mover->vertices.items[number - mover->first];
    if (!dio_all_finite((const float *)&out->normal, 3)) out->normal = (dio_vec3){0};
    if (!dio_all_finite((const float *)&out->tangent, 4)) out->tangent = (dio_vec4){0};
    return DIO_OK;
}

dio_status dio_move_mesh(dio_mover *mover, const dio_hooking *hooking, const dio_render_call *call,
                         const dio_retained_surface *surface, uint32_t instance, dio_mesh_data *mesh) {
    const moving job = {mover, hooking, call->gpu, surface, *mesh};
    size_t count = mesh->vertex_count;
    DIO_TRY(dio_array_reserve(&mover->attributes, 5 * count));
    dio_vec4 *block = mover->attributes.items, *tangents = block + 2 * count;
    dio_vec3 *positions = (dio_vec3 *)block, *normals = (dio_vec3 *)(block + count);
    dio_vec2 *uvs = (dio_vec2 *)(block + 3 * count);
    dio_rgba *colors = (dio_rgba *)(block + 4 * count);
    for (size_t i = 0; i < count; i++) {
        moved_vertex v;
        DIO_TRY(find_vertex(&job, instance, i, &v));
        positions[i] = v.position, normals[i] = v.normal, tangents[i] = v.tangent;
        uvs[i] = v.uv0, uvs[count + i] = v.uv1, colors[i] = v.color;
    }
    mesh->positions = positions, mesh->normals = normals, mesh->tangents = mesh->tangents ? tangents : NULL;
    mesh->uv0 = uvs, mesh->uv1 = uvs + count, mesh->colors = colors;
    return DIO_OK;
}

void dio_mover_free(dio_mover *mover) {
    dio_free(mover->vertices.items);
    dio_free(mover->placements.items);
    dio_free(mover->attributes.items);
    dio_buffer_destroy(mover->given);
    dio_buffer_destroy(mover->moved);
    dio_buffer_destroy(mover->placed);
}
