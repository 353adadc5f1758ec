#include "render/draw/fetch.h"

#include "base/error.h"
#include "base/precise.h"

// ---- Geometries ----

static dio_geometry with_instances(const dio_draw_list *list, const dio_draw_batch *batch) {
    (void)list;
    return batch->surface->geometry;
}

static dio_geometry mesh_alone(const dio_draw_list *list, const dio_draw_batch *batch) {
    (void)list;
    return batch->surface->mesh->pool->geometry;
}

static dio_geometry visible_indices(const dio_draw_list *list, const dio_draw_batch *batch) {
    (void)batch;
    return list->visible_triangles.geometry;
}

static dio_geometry merged_indices(const dio_draw_list *list, const dio_draw_batch *batch) {
    (void)batch;
    return list->merged->geometry;
}

// ---- Uniforms ----

static void describe_records(const dio_draw_batch *batch, dio_batch_uniform *uniform) {
    uniform->first_record = batch->instances.first;
    uniform->record_size = dio_record_words(batch->surface);
}

static void describe_table(const dio_draw_batch *batch, dio_batch_uniform *uniform) {
    uniform->first_record = batch->table.first;
    uniform->record_size = batch->table.count;
}

static void describe_triangles(const dio_draw_batch *batch, dio_batch_uniform *uniform) {
    describe_records(batch, uniform);
    uniform->first_vertex = batch->surface->mesh->vertices.first;
    uniform->vertex_bits = dio_vertex_bits(batch->surface->mesh);
}

// ---- Draws ----

static dio_status draw_ranges(dio_batch_call *job, dio_range instances) {
    job->call.first_index = job->batch->indices.first;
    job->call.index_count = job->batch->indices.count;
    job->call.first_instance = instances.first;
    job->call.instances = instances.count;
    *job->draw_count += job->batch->indices.count != 0;
    return dio_frame_draw_with(job->frame, job->draw, &job->call);
}

static dio_status draw_indirectly(dio_batch_call *job, dio_buffer arguments, size_t first, size_t count) {
    job->call.indirect = arguments;
    for (size_t i = first; i < first + count; i++) {
        job->call.indirect_offset = i * sizeof(dio_draw_arguments);
        DIO_TRY(dio_frame_draw_with(job->frame, job->draw, &job->call));
    }
    *job->draw_count += count;
    return DIO_OK;
}

static dio_status draw_instances(dio_batch_call *job) {
    return draw_ranges(job, job->batch->instances);
}

static dio_status draw_visible_instances(dio_batch_call *job) {
    const dio_retained_surface *surface = job->batch->surface;
    const dio_visible_instances *visible = &job->list->visible_instances;
    DIO_TRY(dio_draw_set(job->draw, DIO_VALUES(DIO_RESOURCE("visibleSlots", visible->slots),
                                               DIO_RESOURCE("records", dio_records_of(surface)))));
    return draw_indirectly(job, visible->arguments, (size_t)job->batch->group * DIO_LEVELS, dio_level_count(surface));
}

static dio_status bind_storage(const dio_batch_call *job) {
    const dio_retained_surface *surface = job->batch->surface;
    return dio_draw_set(job->draw, DIO_VALUES(DIO_RESOURCE("vertices", surface->mesh->pool->vertices),
                                              DIO_RESOURCE("records", dio_records_of(surface))));
}

static dio_status draw_visible_triangles(dio_batch_call *job) {
    DIO_TRY(bind_storage(job));
    return draw_indirectly(job, job->list->visible_triangles.arguments, job->batch->group, 1);
}

static dio_status bind_merged(const dio_batch_call *job) {
    DIO_TRY(bind_storage(job));
    return dio_draw_set(job->draw, DIO_VALUES(DIO_RESOURCE("mergedItems", job->list->merged->items)));
}

static dio_status draw_merged(dio_batch_call *job) {
    DIO_TRY(bind_merged(job));
    return draw_ranges(job, (dio_range){0, 1});
}

static dio_status draw_visible_merged(dio_batch_call *job) {
    DIO_TRY(bind_merged(job));
    return draw_indirectly(job, job->list->visible_triangles.arguments, job->batch->group, 1);
}

static dio_status draw_from_buffer(dio_batch_call *job) {
    DIO_TRY(dio_draw_set(job->draw, DIO_VALUES(DIO_RESOURCE("particleBuffer", job->batch->surface->particles.buffer))));
    return draw_instances(job);
}

const dio_fetch_method dio_fetch_methods[DIO_FETCHES] = {
    [DIO_FETCH_STREAMS] = {NULL, false, true, with_instances, NULL, draw_instances},
    [DIO_FETCH_VISIBLE_INSTANCES] = {"visible_instances", false, false, mesh_alone, describe_records,
                                     draw_visible_instances},
    [DIO_FETCH_TABLE_INSTANCES] = {"table_instances", false, true, mesh_alone, describe_table, draw_instances},
    [DIO_FETCH_VISIBLE_TRIANGLES] = {"visible_triangles", true, true, visible_indices, describe_triangles,
                                     draw_visible_triangles},
    [DIO_FETCH_MERGED] = {"merged", true, true, merged_indices, NULL, draw_merged},
    [DIO_FETCH_VISIBLE_MERGED] = {"merged", true, true, visible_indices, NULL, draw_visible_merged},
    [DIO_FETCH_BUFFER] = {"buffer", false, false, mesh_alone, NULL, draw_from_buffer},
};

static void describe_pose(const dio_retained_surface *surface, dio_batch_uniform *uniform) {
    const dio_pooled_mesh *mesh = surface->mesh;
    uniform->pose_texel = surface->pose_texel;
    uniform->pose_stride = surface->pose_stride;
    uniform->morph_texel = mesh->morph_texels.first;
    uniform->morph_count = surface->morph_count;
    uniform->morph_channels = mesh->morph_channels;
    uniform->joint_count = surface->joint_count;
    uniform->first_vertex = mesh->vertices.first;
    uniform->vertex_count = mesh->vertices.count;
}

// What a draw does not read is left zero, so that consecutive draws can share one captured copy.
dio_batch_uniform dio_uniform_of_batch(const dio_draw_batch *batch, dio_dvec3 eye) {
    const dio_retained_surface *surface = batch->surface;
    const dio_fetch_method *method = &dio_fetch_methods[batch->fetch];
    dio_batch_uniform uniform = {
        .offset = dio_narrow3(dio_dsub(surface->given.origin, eye)),
        .hook_values = surface->given.hook_values,
        .receives_shadows = surface->given.receive_shadows,
    };
    if (batch->is_mixed) uniform.only_handedness = batch->is_mirrored ? -1 : 1;
    if (surface->collection || !method->reads_rows) {
        uniform.material_texel = surface->sort_key.material_texel;
        uniform.surface_number = surface->index + 1;
    }
    if (method->describe) method->describe(batch, &uniform);
    if (dio_is_posed(surface)) describe_pose(surface, &uniform);
    return uniform;
}
