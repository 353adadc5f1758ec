// Optical flow, and the ids of parts. A ray says which point of which triangle each pixel shows. The composition is
// then posed for the other view, and that point is projected there. So flow holds whatever moved it, and for any
// material.
#include "base/error.h"
#include "studio/batch/batch.h"
#include "studio/batch/lens.h"

#include <string.h>

typedef struct instance {
    uint64_t key; // the same in every pose, though its surface and slot may change
    uint32_t part, surface, slot;
    // Found when a pixel first needs them.
    const dio_vec3 *positions;
    dio_vec3 *deformed;
    dio_affine world;
} instance;

// Of one pose, in the order of the subject's surfaces. Starts zeroed.
typedef struct instance_list {
    DIO_ARRAY(instance) all;
    DIO_ARRAY(size_t) firsts; // by surface
    dio_table by_key;
} instance_list;

typedef struct flow_job {
    const dio_batch_state *batch;
    const dio_piece_of_batch *piece;
    const dio_cast_hit *hits;
    size_t pixel_count, first_pixel;
    instance_list here;
} flow_job;

// ---- Instances ----

static dio_status list_surface(const dio_copies *copies, size_t surface, instance_list *out) {
    const uint32_t node_count = dio_model_count(copies->model, DIO_MODEL_NODES);
    const size_t count = dio_instances_count(copies->surfaces.list.items[surface].instances);
    DIO_TRY(dio_array_push(&out->firsts, out->all.count));
    for (uint32_t slot = 0; slot < count; slot++) {
        dio_stage_source source = dio_stage_source_defaults();
        DIO_TRY(dio_stage_get_source(copies->stage, surface, slot, &source));
        const uint32_t key[] = {copies->members.items[source.placement], source.node, source.node_instance,
                                source.primitive};
        DIO_TRY(dio_array_push(&out->all, (instance){.key = dio_hash(0, key, sizeof key),
                                                     .part = 1 + source.node + source.node_instance * node_count,
                                                     .surface = (uint32_t)out->firsts.count - 1,
                                                     .slot = slot}));
    }
    return DIO_OK;
}

static dio_status list_instances(const dio_composition_state *composition, instance_list *out) {
    for (size_t i = 0; i < composition->copies.count; i++) {
        const dio_copies *copies = composition->copies.items[i];
        for (size_t j = 0; j < copies->surfaces.list.count; j++) DIO_TRY(list_surface(copies, j, out));
    }
    return DIO_OK;
}

static void free_list(instance_list *list) {
    for (size_t i = 0; i < list->all.count; i++) dio_free(list->all.items[i].deformed);
    dio_free(list->all.items);
    dio_free(list->firsts.items);
    dio_free(list->by_key.slots);
}

static const instance *instance_of(const instance_list *list, const dio_cast_hit *hit) {
    if (!hit->surface_number || hit->surface_number > list->firsts.count) return NULL;
    return &list->all.items[list->firsts.items[hit->surface_number - 1] + hit->instance];
}

// A stage gives each instance a pose of its own.
static dio_status locate(const dio_surface *surface, instance *self) {
    dio_mesh_data mesh = dio_mesh_data_defaults();
    dio_instances_view places = dio_instances_view_defaults();
    DIO_TRY(dio_mesh_get_data(surface->mesh, &mesh));
    DIO_TRY(dio_instances_get_view(surface->instances, &places));
    self->world =
        dio_affine_of_matrix((const void *)((const char *)places.records + (size_t)self->slot * places.stride));
    self->world.c[3][0] += surface->origin.x, self->world.c[3][1] += surface->origin.y;
    self->world.c[3][2] += surface->origin.z;
    self->positions = mesh.positions;
    if (!surface->pose_per_instance) return DIO_OK;
    const dio_deformation pose = {
        surface->joints ? surface->joints + self->slot * surface->joint_count : NULL, surface->joint_count,
        surface->morph_weights ? surface->morph_weights + self->slot * surface->morph_weight_count : NULL,
        surface->morph_weight_count};
    self->positions = self->deformed = dio_allocate_raw(mesh.vertex_count, sizeof *self->deformed);
    if (!self->deformed) return DIO_OUT_OF_MEMORY;
    return dio_mesh_deform(&mesh, &pose, 0, mesh.vertex_count, self->deformed, NULL, NULL);
}

static dio_dvec3 point_of(const instance *self, const dio_cast_hit *hit) {
    const dio_dvec3 corner = dio_widen3(self->positions[hit->vertices[0]]);
    dio_dvec3 own = corner, point = dio_dvec3_of(self->world.c[3]);
    for (size_t i = 1; i < 3; i++) {
        own = dio_along(own, dio_dsub(dio_widen3(self->positions[hit->vertices[i]]), corner), hit->weights[i]);
    }
    point = dio_along(point, dio_dvec3_of(self->world.c[0]), own.x);
    return dio_along(dio_along(point, dio_dvec3_of(self->world.c[1]), own.y), dio_dvec3_of(self->world.c[2]), own.z);
}

// ---- Flow ----

typedef struct camera {
    dio_shot_view view;
    dio_pixel_lens lens;
    dio_basis axes;
} camera;

static dio_status read_camera(const dio_batch_state *batch, size_t index, camera *out) {
    DIO_TRY(dio_batch_view(batch, index, &out->view));
    out->lens = dio_lens_of_view(&out->view);
    out->axes = dio_view_axes(&out->view);
    return DIO_OK;
}

// Where a pixel of the background goes. Only an environment moves.
static dio_dvec2 follow_background(const dio_shot *shot, const camera *from, const camera *to, dio_dvec2 pixel) {
    bool moves = shot->background == DIO_BACKGROUND_ENVIRONMENT && from->view.environment_intensity > 0;
    if (!moves || from->lens.is_orthographic || to->lens.is_orthographic) return pixel;
    const dio_dvec2 p = dio_unproject_pixel(&from->lens, pixel);
    dio_dvec3 direction = dio_along(dio_along(from->axes.forward, from->axes.right, p.x), from->axes.up, -p.y);
    direction = dio_drotate(direction, shot->up, to->view.environment_rotation - from->view.environment_rotation);
    return isnan(p.x) ? pixel : dio_project(&to->lens, dio_to_camera_axes(&to->axes, direction));
}

static dio_status follow_pixels(const flow_job *job, const camera *from, const camera *to, instance_list *there,
                                float *out) {
    const dio_batch_state *batch = job->batch;
    for (size_t i = 0; i < job->pixel_count; i++) {
        const size_t row = job->piece->first_row + i / batch->width;
        const dio_dvec2 pixel = {(double)(i % batch->width) + 0.5, (double)row + 0.5};
        const instance *seen = instance_of(&job->here, &job->hits[i]);
        instance *moved = seen ? dio_table_get(&there->by_key, seen->key) : NULL;
        dio_dvec2 end = seen ? (dio_dvec2){NAN, NAN} : follow_background(&batch->shot, from, to, pixel);
        if (moved && !moved->positions) {
            DIO_TRY(locate(&batch->composition->subject->surfaces.list.items[moved->surface], moved));
        }
        if (moved) {
            end = dio_project(&to->lens,
                              dio_to_camera_axes(&to->axes, dio_dsub(point_of(moved, &job->hits[i]), to->view.eye)));
        }
        out[2 * i] = dio_saturate(end.x - pixel.x);
        out[2 * i + 1] = dio_saturate(end.y - pixel.y);
    }
    return DIO_OK;
}

// `other` is past the last view if there is none.
static dio_status find_flow(const flow_job *job, size_t other, float *array) {
    const dio_batch_state *batch = job->batch;
    if (!array) return DIO_OK;
    float *out = array + 2 * job->first_pixel;
    if (other >= batch->options.view_count) {
        memset(out, 0, 2 * job->pixel_count * sizeof *out);
        return DIO_OK;
    }
    camera from, to;
    DIO_TRY(read_camera(batch, job->piece->first_view, &from));
    DIO_TRY(read_camera(batch, other, &to));
    const dio_composition_moment moment = dio_batch_moment(batch, other, &to.view);
    DIO_TRY(dio_composition_pose(batch->composition, &moment));
    instance_list there = {0};
    dio_status status = list_instances(batch->composition, &there);
    for (size_t i = 0; !status && i < there.all.count; i++) {
        status = dio_table_put(&there.by_key, there.all.items[i].key, &there.all.items[i]);
    }
    if (!status) status = follow_pixels(job, &from, &to, &there, out);
    free_list(&there);
    return status;
}

dio_status dio_batch_follow_hits(const dio_batch_state *self, const dio_piece_of_batch *piece,
                                 const dio_cast_hit *hits) {
    const dio_batch_options *options = &self->options;
    flow_job job = {self, piece, hits, (size_t)piece->row_count * self->width,
                    .first_pixel = (piece->first_view * self->height + piece->first_row) * self->width};
    dio_status status = list_instances(self->composition, &job.here);
    for (size_t i = 0; !status && options->parts && i < job.pixel_count; i++) {
        const instance *seen = instance_of(&job.here, &hits[i]);
        options->parts[job.first_pixel + i] = seen ? seen->part : 0;
    }
    if (!status) status = find_flow(&job, piece->first_view ? piece->first_view - 1 : SIZE_MAX, options->backward_flow);
    if (!status) status = find_flow(&job, piece->first_view + 1, options->flow);
    free_list(&job.here);
    return status;
}
