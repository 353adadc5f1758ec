#include "render/batches.h"

#include "base/error.h"
#include "render/effects.h"
#include "render/store/map_bindings.h"

#include <string.h>

// From one shadow map to the next, only the view changes.
static dio_status set_pass_inputs(dio_variant_draw *variant, const dio_pass_inputs *inputs) {
    dio_pass_values values;
    dio_list_pass_values(inputs, &values);
    bool has_resources = memcmp(&variant->resources, &inputs->resources, sizeof inputs->resources) == 0;
    variant->resources = (dio_pass_resources){0};
    DIO_TRY(dio_set_used(variant->draw, values.values, has_resources ? 1 : DIO_COUNT_OF(values.values)));
    variant->resources = inputs->resources;
    return DIO_OK;
}

// What a draw does not read is left zero, so that consecutive draws can share one captured copy.
dio_batch_uniform dio_uniform_of_batch(const dio_batch *batch, const dio_viewpoint *view) {
    const dio_retained_surface *surface = batch->surface;
    const dio_pooled_mesh *mesh = surface->mesh;
    dio_batch_uniform uniform = {
        .offset = dio_relative_to_eye(view, surface->given.origin, (dio_vec3){0}),
        .hook_values = surface->given.hook_values,
        .receives_shadows = surface->given.receive_shadows,
    };
    if (batch->is_mixed) uniform.only_handedness = batch->is_mirrored ? -1 : 1;
    if (batch->source == DIO_SURVIVORS_IN_TRIANGLES) {
        uniform.first_record = batch->first_instance;
        uniform.record_size = dio_record_words(surface);
        uniform.first_vertex = mesh->vertices.first;
        uniform.vertex_bits = dio_vertex_bits(mesh);
    } else if (batch->source != DIO_SURVIVORS_ALL) {
        uniform.first_record = surface->survivors.first_record;
        uniform.record_size = surface->survivors.record_size;
    }
    if (surface->shape.schema || batch->source != DIO_SURVIVORS_ALL) {
        uniform.material_texel = surface->key.material_texel;
        uniform.surface_index = surface->index;
    }
    if (!surface->joint_count && !surface->morph_count) return uniform;
    uniform.pose_texel = surface->pose_texel;
    uniform.pose_stride = surface->pose_stride;
    uniform.morph_texel = mesh->morph_texels.first;
    uniform.morph_count = surface->morph_count;
    uniform.morph_channels = mesh->morph_channels;
    uniform.joint_count = surface->joint_count;
    uniform.first_vertex = mesh->vertices.first;
    uniform.vertex_count = mesh->vertices.count;
    return uniform;
}

// Finds the batch's draw, and gives it all of its values.
static dio_status ready_draw(dio_variants *variants, const dio_render_call *call, const dio_pass_inputs *inputs,
                             const dio_batch *batch, dio_draw *out) {
    const dio_retained_surface *surface = batch->surface;
    dio_variant_draw *variant = NULL;
    DIO_TRY(dio_variant_for(variants, call->gpu, batch, inputs->shape, batch->is_mirrored != inputs->view.is_mirrored,
                            &variant));
    bool is_first_use = variant->inputs_serial != variants->inputs_serial;
    if (is_first_use) DIO_TRY(set_pass_inputs(variant, inputs));
    if (is_first_use || variant->binding_hash != surface->key.binding_hash) {
        DIO_TRY(dio_set_map_bindings(variant->draw, surface->material));
    }
    variant->inputs_serial = variants->inputs_serial;
    variant->binding_hash = surface->key.binding_hash;
    *out = variant->draw;
    dio_batch_uniform uniform = dio_uniform_of_batch(batch, &inputs->view);
    return dio_draw_set_slot(variant->draw, variant->batch, dio_bytes(NULL, &uniform, sizeof uniform));
}

typedef struct drawing {
    dio_frame frame;
    dio_draw draw;
    const dio_batch *batch;
    uint64_t count;
} drawing;

static dio_status draw_level(drawing *job, uint32_t level, dio_range instances) {
    dio_range indices = job->batch->surface->mesh->levels[level].indices;
    dio_draw_call ranges = dio_draw_call_defaults();
    ranges.geometry = dio_batch_geometry(job->batch);
    ranges.first_index = indices.first;
    ranges.index_count = indices.count;
    ranges.first_instance = instances.first;
    ranges.instances = instances.count;
    job->count += indices.count && instances.count;
    return dio_frame_draw_with(job->frame, job->draw, &ranges);
}

static dio_status draw_from_table(drawing *job) {
    const dio_survivors *survivors = &job->batch->surface->survivors;
    dio_range items = {0};
    for (uint32_t level = 0; level < survivors->level_count; level++) {
        items = (dio_range){items.first + items.count, survivors->counts[level]};
        DIO_TRY(draw_level(job, level, items));
    }
    return DIO_OK;
}

static dio_status draw_indirectly(drawing *job, dio_buffer arguments, size_t first, size_t count) {
    dio_draw_call indirect = dio_draw_call_defaults();
    indirect.geometry = dio_batch_geometry(job->batch);
    indirect.indirect = arguments;
    for (size_t i = first; i < first + count; i++) {
        indirect.indirect_offset = i * sizeof(dio_draw_arguments);
        DIO_TRY(dio_frame_draw_with(job->frame, job->draw, &indirect));
    }
    job->count += count;
    return DIO_OK;
}

static dio_status draw_from_buffers(drawing *job, const dio_survivor_list *list) {
    const dio_survivors *survivors = &job->batch->surface->survivors;
    DIO_TRY(dio_draw_set(
        job->draw, DIO_VALUES(DIO_RESOURCE("survivors", list->slots), DIO_RESOURCE("records", survivors->records))));
    return draw_indirectly(job, list->arguments, (size_t)survivors->group * DIO_LEVELS, survivors->level_count);
}

static dio_status draw_triangles(drawing *job) {
    const dio_batch *batch = job->batch;
    DIO_TRY(dio_draw_set(job->draw, DIO_VALUES(DIO_RESOURCE("vertices", batch->surface->mesh->pool->vertices),
                                               DIO_RESOURCE("records", dio_records_of(batch->surface)))));
    return draw_indirectly(job, batch->triangles->arguments, batch->triangle_group, 1);
}

static dio_status draw_batch(drawing *job, const dio_draw_list *list) {
    const dio_batch *batch = job->batch;
    if (batch->source == DIO_SURVIVORS_IN_BUFFERS) return draw_from_buffers(job, &list->survivors);
    if (batch->source == DIO_SURVIVORS_IN_TRIANGLES) return draw_triangles(job);
    if (batch->source == DIO_SURVIVORS_IN_TABLE) return draw_from_table(job);
    return draw_level(job, batch->surface->survivors.level, (dio_range){batch->first_instance, batch->instance_count});
}

dio_status dio_encode_batches(dio_variants *variants, const dio_render_call *call, const dio_pass_inputs *inputs,
                              const dio_draw_list *list, dio_range range, uint64_t *draw_count) {
    variants->inputs_serial++;
    drawing job = {.frame = call->frame};
    for (size_t i = 0; i < range.count; i++) {
        job.batch = &list->batches.items[range.first + i];
        DIO_TRY(ready_draw(variants, call, inputs, job.batch, &job.draw));
        DIO_TRY(draw_batch(&job, list));
    }
    *draw_count += job.count;
    return DIO_OK;
}
