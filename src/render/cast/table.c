#include "render/cast/table.h"

#include "base/error.h"
#include "base/precise.h"
#include "base/tasks.h"

#include <stdatomic.h>
#include <string.h>

enum { CAMERA_TEXELS = 9, MOVE_TEXELS = 2 * DIO_MATRIX_TEXELS, MOVES_PER_TASK = 4096 };
enum { IS_ORTHOGRAPHIC = 1, IS_DISTORTED = 2 };

// The texels last until the next append.
static dio_status append(dio_casting *job, uint64_t count, uint32_t *out_first, dio_texel **out) {
    DIO_TRY(dio_texels_append(job->table, job->call, count, out_first));
    *out = job->table->texels.items + *out_first;
    return DIO_OK;
}

// ---- Cameras ----

static void write_camera(const dio_casting *job, const dio_cast_view *view, dio_texel *out) {
    bool is_distorted = false;
    for (size_t i = 0; i < DIO_COUNT_OF(view->distortion); i++) is_distorted |= view->distortion[i] != 0;
    float rotation = view->environment_rotation;
    out[0] = dio_texel_of(dio_narrow3(dio_dsub(view->eye, job->world->anchor)), view->near_plane);
    out[1] = dio_texel_of(view->right, fminf(view->far_plane, 1e30F));
    out[2] = dio_texel_of(view->down, view->exposure * job->scene->exposure);
    out[3] = dio_texel_of(view->forward, 0);
    out[3].u[3] = (view->is_orthographic ? IS_ORTHOGRAPHIC : 0U) | (is_distorted ? IS_DISTORTED : 0U);
    out[4] = (dio_texel){.f = {view->focal.x, view->focal.y, view->center.x, view->center.y}};
    out[5] = (dio_texel){.f = {view->environment_intensity, cosf(rotation), sinf(rotation), view->widest_slope}};
    memcpy(&out[6], view->distortion, sizeof view->distortion);
}

static dio_status append_cameras(dio_casting *job) {
    const dio_cast_options *options = job->options;
    dio_texel *out = NULL;
    DIO_TRY(append(job, (uint64_t)options->view_count * CAMERA_TEXELS, &job->uniform.cameras_texel, &out));
    for (size_t i = 0; i < options->view_count; i++) write_camera(job, &options->views[i], out + i * CAMERA_TEXELS);
    return DIO_OK;
}

// ---- Moves ----

typedef struct moving {
    const double *matrices;
    dio_dvec3 anchor;
    dio_texel *out;
    atomic_bool has_failed;
} moving;

// The same move, for points that are relative to the anchor.
static dio_affine anchored(const double *m, dio_dvec3 anchor) {
    dio_affine move = {{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}}};
    const double own[] = {anchor.x, anchor.y, anchor.z};
    for (size_t row = 0; row < 3; row++) {
        move.c[3][row] += m[row] * anchor.x + m[4 + row] * anchor.y + m[8 + row] * anchor.z - own[row];
    }
    return move;
}

static void write_moves(size_t begin, size_t end, void *context) {
    moving *job = context;
    for (size_t i = begin; i < end; i++) {
        dio_affine move = anchored(job->matrices + 16 * i, job->anchor), back;
        if (!dio_affine_invert(&move, &back) || !dio_affine_fits_float(&move) || !dio_affine_fits_float(&back)) {
            job->has_failed = true;
            return;
        }
        dio_mat4 to_rest = dio_affine_to_matrix(&back, dio_zero3), from_rest = dio_affine_to_matrix(&move, dio_zero3);
        dio_write_rows(&from_rest, dio_write_rows(&to_rest, job->out + i * MOVE_TEXELS));
    }
}

static dio_status append_moves(dio_casting *job) {
    uint64_t count = (uint64_t)job->options->view_count * job->options->moved_count;
    moving work = {.matrices = job->options->moves, .anchor = job->world->anchor};
    DIO_TRY(append(job, count * MOVE_TEXELS, &job->uniform.moves_texel, &work.out));
    dio_parallel_for((size_t)count, MOVES_PER_TASK, write_moves, &work);
    if (!work.has_failed) return DIO_OK;
    return dio_fail(DIO_SPATIAL_SINGULAR, "options.moves", "each must be finite, and have an inverse");
}

// ---- Objects ----

static uint32_t object_of(const dio_retained_surface *surface, uint32_t slot, uint32_t object_count) {
    uint32_t number = 0;
    if (surface->id_offset) memcpy(&number, (const char *)dio_world_of(surface, slot) + surface->id_offset, 4);
    return number <= object_count ? number : 0;
}

// A label for each of the world's records, which are its instances and then their further parts.
static dio_status append_labels(dio_casting *job) {
    const dio_world *world = job->world;
    dio_forest *forest = &job->state->forest;
    const size_t records = world->instance_count ? world->boxes.count : 0;
    const dio_shape *const *shapes = world->surface_shapes.items;
    dio_texel *labels = NULL;
    DIO_TRY(append(job, records, &job->uniform.labels_texel, &labels));
    DIO_TRY(dio_array_reserve(&forest->objects, records));
    size_t next = 0;
    for (size_t i = 0; i < world->surfaces.count; i++) {
        const dio_retained_surface *surface = world->surfaces.items[i];
        uint32_t shape_count = dio_shape_count(&world->shapes, surface);
        for (uint32_t slot = 0; slot < surface->count; slot++) {
            const dio_shape *shape = shapes[slot % shape_count];
            labels[next++] = (dio_texel){.u = {object_of(surface, slot, job->options->object_count), surface->index + 1,
                                               slot, shape->vertices.first}};
        }
        shapes += shape_count;
    }
    for (; next < records; next++) labels[next] = labels[world->part_owners[next - world->instance_count]];
    for (size_t i = 0; i < records; i++) forest->objects.items[i] = labels[i].u[0];
    forest->objects.count = records;
    return DIO_OK;
}

static dio_status number_moved_objects(const dio_cast_options *options, dio_cast_state *state) {
    DIO_TRY(dio_array_reserve(&state->moved, options->object_count + (size_t)1));
    uint32_t *moved = state->moved.items;
    memset(moved, 0, (options->object_count + (size_t)1) * sizeof *moved);
    for (uint32_t i = 0; i < options->moved_count; i++) {
        uint32_t number = options->moved_objects[i];
        if (!number || number > options->object_count || moved[number]) {
            return dio_fail(DIO_ARGUMENT, DIO_PATH("options.moved_objects[%u]", i),
                            "is %u, and must be an object's number that has not come before", number);
        }
        moved[number] = i + 1;
    }
    return DIO_OK;
}

static dio_status append_objects(dio_casting *job) {
    const dio_cast_options *options = job->options;
    dio_cast_state *state = job->state;
    const bool has_forest = dio_cast_needs_forest(options);
    DIO_TRY(number_moved_objects(options, state));
    if (has_forest) {
        DIO_TRY(dio_forest_update(&state->forest, job->world, job->call, state->moved.items, options->object_count));
    }
    const uint32_t *roots = state->forest.roots.items;
    dio_texel *out = NULL;
    DIO_TRY(append(job, options->object_count + UINT64_C(1), &job->uniform.objects_texel, &out));
    out[0] = (dio_texel){0};
    for (uint32_t n = 1; n <= options->object_count; n++) {
        out[n] = (dio_texel){.u = {options->object_ids[n - 1], has_forest ? roots[n] : 0, state->moved.items[n]}};
    }
    DIO_TRY(append(job, options->moved_count + 1, &job->uniform.moved_texel, &out));
    out[0].u[0] = job->world->instance_count ? job->world->tree.first : DIO_BVH_NOTHING;
    if (options->moved_count) out[0].u[0] = roots[0];
    for (size_t i = 0; i < options->moved_count; i++) out[i + 1].u[0] = roots[options->moved_objects[i]];
    return DIO_OK;
}

// ---- The whole ----

static dio_status append_lights(dio_casting *job) {
    dio_lights *lights = &job->state->lights;
    DIO_TRY(dio_lights_gather(lights, job->scene, &(dio_sun){0}, &(dio_viewpoint){.eye = job->world->anchor}, true));
    DIO_TRY(dio_lights_append(lights, job->table, job->call));
    job->uniform.ambient = lights->ambient;
    job->uniform.light_texel = lights->first_texel;
    job->uniform.light_count = (uint32_t)lights->placed.count;
    return DIO_OK;
}

dio_status dio_fill_cast_table(dio_casting *job) {
    DIO_TRY(append_cameras(job));
    DIO_TRY(append_moves(job));
    DIO_TRY(append_labels(job));
    DIO_TRY(append_objects(job));
    DIO_TRY(append_lights(job));
    return dio_texels_send(job->table, job->call, true);
}
