// One call of a draw: its counts, its buffers, and the commands for them.
#include "gpu/recorder.h"

#include "base/options.h"
#include "gpu/geometry.h"

DIO_DEFINE_DEFAULTS(dio_draw_call, dio_draw_call, reserved, .instances = DIO_ALL, .vertex_count = DIO_ALL,
                    .index_count = DIO_ALL);

typedef struct plan {
    const gpu_geometry *geometry;
    gpu_counts counts;
    gpu_object *indirect;
    uint32_t skipped_vertices; // a base vertex, where the device has none
} plan;

// Stands in for the geometry of a draw that has none.
static const gpu_geometry no_geometry = {
    .shape = {.instance_count = DIO_ALL}, .vertex_capacity = DIO_ALL, .instance_capacity = DIO_ALL, .count = DIO_ALL};

static dio_status choose_geometry(const gpu_draw *draw, const dio_draw_call *call, const gpu_geometry **out) {
    dio_geometry handle = call->geometry.id ? call->geometry : draw->geometry;
    *out = &no_geometry;
    if (!handle.id) return DIO_OK;
    gpu_geometry *geometry = NULL;
    DIO_TRY(dio_geometry_use(draw->invocation.child.device, handle, &geometry));
    if (DIO_UNLIKELY(geometry->shape.layout != draw->layout)) {
        return dio_fail_with_fix(DIO_MESH_LAYOUT_INVALID, "call.geometry", "Create a draw for this geometry.",
                                 "its streams or attributes differ from those that %s was created with",
                                 draw->invocation.label);
    }
    *out = geometry;
    return DIO_OK;
}

static dio_status count_instances(const gpu_draw *draw, const dio_draw_call *call, plan *out) {
    uint32_t capacity = out->geometry->instance_capacity, instances = call->instances;
    if (instances == DIO_ALL) instances = draw->instances;
    if (instances == DIO_ALL) instances = out->geometry->shape.instance_count;
    if (instances == DIO_ALL) instances = capacity == DIO_ALL ? 1 : capacity - DIO_MIN(call->first_instance, capacity);
    // A negative count arrives as a huge one.
    if (DIO_UNLIKELY((uint64_t)call->first_instance + instances > DIO_MIN(capacity, INT32_MAX))) {
        return dio_fail(DIO_R1_DRAW_COUNT, "instances", "%u from %u on are more than the %u that %s has room for",
                        instances, call->first_instance, DIO_MIN(capacity, INT32_MAX), draw->invocation.label);
    }
    out->counts.instances = instances;
    out->counts.first_instance = call->first_instance;
    return DIO_OK;
}

static dio_status plan_direct(const gpu_draw *draw, const dio_draw_call *call, plan *out) {
    dio_slice_options range = {.first_index = call->first_index,
                               .index_count = call->index_count,
                               .base_vertex = call->base_vertex,
                               .first_vertex = call->first_vertex,
                               .vertex_count = call->vertex_count};
    DIO_TRY(dio_narrow_range(out->geometry, &range, &out->counts));
    if (out->counts.count == DIO_ALL) out->counts.count = draw->vertices;
    if (DIO_UNLIKELY((uint64_t)out->counts.first + out->counts.count > INT32_MAX)) {
        return dio_fail(DIO_R1_DRAW_COUNT, "vertex_count", "%u from %u on are more than a draw can have",
                        out->counts.count, out->counts.first);
    }
    if (out->counts.base_vertex && !draw->invocation.child.device->info.has_base_vertex) {
        if (out->counts.base_vertex < 0) return dio_fail(DIO_UNSUPPORTED, "base_vertex", "it is negative");
        out->skipped_vertices = (uint32_t)out->counts.base_vertex;
        out->counts.base_vertex = 0;
    }
    return count_instances(draw, call, out);
}

static dio_status plan_indirect(const gpu_draw *draw, const dio_draw_call *call, plan *out) {
    if (call->instances != DIO_ALL || call->vertex_count != DIO_ALL || call->index_count != DIO_ALL ||
        call->first_instance || call->first_vertex || call->first_index || call->base_vertex) {
        return dio_fail(DIO_INDIRECT_INVALID, "call", "it has counts of its own as well as an indirect buffer");
    }
    size_t size = dio_is_indexed(out->geometry) ? 20 : 16;
    return dio_find_indirect(draw->invocation.child.device, call->indirect, call->indirect_offset, size,
                             &out->indirect);
}

// This also keeps empty ranges of buffers from the back end.
static bool draws_nothing(const plan *planned) {
    const gpu_geometry *geometry = planned->geometry;
    if (geometry->vertex_capacity == 0 || geometry->instance_capacity == 0) return true;
    if (dio_is_indexed(geometry) && geometry->shape.indices.capacity == 0) return true;
    return !planned->indirect && (planned->counts.count == 0 || planned->counts.instances == 0);
}

static void emit_buffer(gpu_recorder *recorder, gpu_command_kind kind, gpu_buffer_binding wanted,
                        gpu_buffer_binding *bound) {
    if (bound->buffer == wanted.buffer && bound->offset == wanted.offset && bound->slot == wanted.slot) return;
    DIO_EMIT(recorder, kind, buffer) = *bound = wanted;
}

static void emit_buffers(gpu_recorder *recorder, const gpu_vertex_inputs *inputs, const plan *planned) {
    const gpu_shape *shape = &planned->geometry->shape;
    for (uint32_t slot = 0; slot < inputs->desc.stream_count; slot++) {
        const gpu_stream *stream = &shape->streams[inputs->sources[slot]];
        uint64_t skipped = inputs->desc.per_instance >> slot & 1 ? 0 : planned->skipped_vertices;
        gpu_buffer_binding wanted = {dio_hold(recorder, stream->storage),
                                     stream->offset + skipped * inputs->desc.strides[slot], slot};
        emit_buffer(recorder, GPU_SET_STREAM, wanted, &recorder->bound.streams[slot]);
    }
    if (!dio_is_indexed(planned->geometry)) return;
    gpu_buffer_binding wanted = {dio_hold(recorder, shape->indices.storage), shape->indices.offset,
                                 shape->index_format};
    emit_buffer(recorder, GPU_SET_INDICES, wanted, &recorder->bound.indices);
}

dio_status dio_record_draw(gpu_recorder *recorder, gpu_draw *draw, const gpu_keyed_signature *signature,
                           const dio_draw_call *call) {
    plan planned = {0};
    DIO_TRY(choose_geometry(draw, call, &planned.geometry));
    DIO_TRY(call->indirect.id ? plan_indirect(draw, call, &planned) : plan_direct(draw, call, &planned));
    DIO_TRY(dio_wiring_ready(&draw->invocation.wiring));
    gpu_object *pipeline = NULL;
    DIO_TRY(dio_find_pipeline(draw, signature, planned.geometry->shape.primitive, recorder->is_rehearsal, &pipeline));
    if (!pipeline || draws_nothing(&planned)) return DIO_OK;
    DIO_TRY(dio_recorder_prepare(recorder));
    DIO_TRY(dio_prepare_groups(recorder, &draw->invocation));

    dio_emit_pipeline_and_groups(recorder, pipeline, &draw->invocation.wiring);
    emit_buffers(recorder, &draw->inputs, &planned);
    bool is_indexed = dio_is_indexed(planned.geometry);
    if (planned.indirect) {
        DIO_EMIT(recorder, is_indexed ? GPU_DRAW_INDEXED_INDIRECT : GPU_DRAW_INDIRECT, buffer) =
            (gpu_buffer_binding){dio_hold(recorder, planned.indirect), call->indirect_offset, 0};
    } else {
        DIO_EMIT(recorder, is_indexed ? GPU_DRAW_INDEXED : GPU_DRAW, counts) = planned.counts;
    }
    recorder->counts.draws++;
    return DIO_OK;
}
