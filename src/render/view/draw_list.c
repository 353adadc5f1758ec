#include "render/view/draw_list.h"

#include "base/error.h"
#include "render/core/matrices.h"
#include "render/scene/order.h"
#include "render/view/instance_runs.h"
#include "render/view/mesh_cut.h"
#include "render/view/see_through.h"

#include <stdlib.h>

// A run of merged meshes goes on over this many indices that are out of view, which cost less than another draw.
enum { LONGEST_GAP = 3 * 1024 };
// With fewer sorted instances than this, a surface draws each from where it is.
enum { FEWEST_COPIED = 8 };

typedef struct builder {
    dio_draw_list *list;
    const dio_retained_scene *scene;
    const dio_list_request *request;
    size_t next_span;
    bool has_run;     // the last batch is a run of merged meshes that may still grow
    uint32_t run_end; // in the merged indices: all from that run's start up to here can be drawn with it
} builder;

static dio_bounds bounds_of(const dio_retained_surface *surface, const dio_viewpoint *view) {
    return dio_bounds_from_eye(view, surface->given.origin, surface->summary.bounds);
}

dio_bounds dio_bounds_of_casters(const dio_retained_scene *scene, const dio_viewpoint *view) {
    dio_bounds bounds = dio_bounds_empty();
    const dio_surface_list *loose = dio_loose_surfaces(scene);
    for (size_t i = 0; i < loose->count; i++) {
        const dio_retained_surface *surface = loose->items[i];
        if (dio_casts_shadows(surface)) bounds = dio_bounds_union(bounds, bounds_of(surface, view));
    }
    for (size_t i = 0; i < dio_span_count(scene); i++) {
        const dio_span *span = &scene->rest.spans.items[i];
        const dio_retained_surface *first = scene->order.items[span->first];
        if (!dio_casts_shadows(first)) continue;
        bounds = dio_bounds_union(bounds, dio_bounds_from_eye(view, first->given.origin, span->bounds));
    }
    return bounds;
}

static float depth_of(const dio_retained_surface *surface, const dio_viewpoint *view, dio_vec3 position) {
    float depth = dio_dot3(view->forward, dio_relative_to_eye(view, surface->given.origin, position));
    return isnan(depth) ? 0 : depth; // sorting needs a total order
}

// ---- Runs of merged meshes ----

static dio_draw_batch *last_batch(const builder *b) {
    return &b->list->batches.items[b->list->batches.count - 1];
}

static dio_status add_twin(builder *b) {
    if (!last_batch(b)->is_mixed) return DIO_OK;
    last_batch(b)->is_mirrored = false;
    dio_draw_batch twin = *last_batch(b);
    twin.is_mirrored = true;
    return dio_array_push(&b->list->batches, twin);
}

static dio_status end_run(builder *b) {
    bool had_run = b->has_run;
    b->has_run = false;
    return had_run ? add_twin(b) : DIO_OK;
}

static bool can_extend_run(const builder *b, const dio_retained_surface *surface) {
    if (!b->has_run || !surface->merged_indices.count || surface->merged_indices.first != b->run_end) return false;
    const dio_draw_batch *run = last_batch(b);
    return b->run_end - (run->indices.first + run->indices.count) <= LONGEST_GAP &&
           dio_have_same_values(run->surface, surface);
}

static dio_status add_merged(builder *b, dio_draw_batch batch, dio_range indices) {
    batch.fetch = DIO_FETCH_MERGED;
    batch.indices = indices;
    uint32_t end = batch.indices.first + batch.indices.count;
    if (can_extend_run(b, batch.surface) && last_batch(b)->is_seen_from_back == batch.is_seen_from_back) {
        dio_draw_batch *run = last_batch(b);
        run->indices.count = end - run->indices.first;
        run->instances.count += batch.instances.count;
        run->has_moved |= batch.has_moved;
        run->is_mixed |= batch.is_mixed || batch.is_mirrored != run->is_mirrored;
    } else {
        DIO_TRY(end_run(b));
        DIO_TRY(dio_array_push(&b->list->batches, batch));
    }
    b->has_run = true;
    b->run_end = end;
    return DIO_OK;
}

// ---- Other surfaces ----

static dio_status add_batch(builder *b, dio_draw_batch batch) {
    DIO_TRY(dio_array_push(&b->list->batches, batch));
    return add_twin(b);
}

static dio_status add_each_instance(builder *b, dio_draw_batch batch) {
    const dio_retained_surface *surface = batch.surface;
    dio_vec3 centre = dio_scale3(dio_add3(surface->posed_bounds.min, surface->posed_bounds.max), 0.5F);
    batch.is_mixed = false;
    for (uint32_t i = 0; i < surface->count; i++) {
        const dio_mat4 *world = dio_world_of(surface, i);
        batch.instances = (dio_range){surface->first_row + i, 1};
        batch.depth = depth_of(surface, b->request->viewpoint, dio_apply_affine(world, centre));
        batch.is_mirrored = dio_handedness(world) < 0;
        DIO_TRY(dio_array_push(&b->list->batches, batch));
    }
    return DIO_OK;
}

// One batch for each level of detail that has any instance in view.
static dio_status add_culled_on_cpu(builder *b, dio_draw_batch batch, const dio_level_rule *rule) {
    dio_table_instances kept;
    DIO_TRY(
        dio_cull_on_cpu(b->request->cpu_culling, &b->list->marks, batch.surface, b->request->viewpoint, rule, &kept));
    if (!kept.record_size) return add_batch(b, batch);
    batch.fetch = DIO_FETCH_TABLE_INSTANCES;
    batch.table = (dio_range){kept.first_texel, kept.record_size};
    batch.instances = (dio_range){0};
    for (uint32_t level = 0; level < rule->count; level++) {
        batch.instances = (dio_range){batch.instances.first + batch.instances.count, kept.counts[level]};
        batch.indices = batch.surface->mesh->levels[level].indices;
        if (batch.instances.count) DIO_TRY(add_batch(b, batch));
    }
    return DIO_OK;
}

// One batch for each run of clusters.
static dio_status add_cut(builder *b, dio_draw_batch batch) {
    const dio_retained_surface *surface = batch.surface;
    const dio_list_request *request = b->request;
    batch.is_mixed = false;
    for (uint32_t i = 0; i < surface->count; i++) {
        dio_mesh_cut cut = dio_begin_cut(surface, i, request->viewpoint, request->camera, request->height);
        batch.instances = (dio_range){surface->first_row + i, 1};
        batch.is_mirrored = dio_handedness(dio_world_of(surface, i)) < 0;
        batch.is_further_run = false;
        while ((batch.indices = dio_next_run(&cut)).count) {
            DIO_TRY(dio_array_push(&b->list->batches, batch));
            batch.is_further_run = true;
        }
    }
    return DIO_OK;
}

static dio_status add_instance_runs(builder *b, dio_draw_batch batch) {
    const dio_retained_surface *surface = batch.surface;
    size_t in_view = 0;
    DIO_TRY(dio_mark_in_view(&b->list->marks, surface, b->request->viewpoint, &in_view));
    for (uint32_t next = 0; (batch.instances = dio_next_instance_run(&b->list->marks, surface, &next)).count;) {
        batch.instances.first += surface->first_row;
        DIO_TRY(add_batch(b, batch));
    }
    return DIO_OK;
}

// A shadow map always leaves out what it can. Whether a camera does shows in the statistics, so the scene decides.
static bool takes_runs(const builder *b, const dio_draw_batch *batch) {
    const dio_list_request *request = b->request;
    bool is_wanted = request->casters_only || (b->scene->choices.is_automatic && !request->culls_triangles);
    return is_wanted && request->camera && batch->fetch == DIO_FETCH_STREAMS &&
           dio_is_worth_cutting_into_runs(batch->surface);
}

static bool is_seen_through(const dio_list_request *request, const dio_retained_surface *surface) {
    return dio_is_open_room(surface, request->camera) ||
           (request->camera_is_outside && dio_open_walls(surface, request->camera));
}

static dio_draw_batch whole_batch(const builder *b, const dio_retained_surface *surface, uint32_t level) {
    uint32_t mirrored = surface->summary.mirrored_count;
    bool is_in_buffer = dio_is_in_buffer(surface);
    dio_fetch fetch = surface->boxes.is_listed ? DIO_FETCH_VISIBLE_INSTANCES : DIO_FETCH_STREAMS;
    return (dio_draw_batch){
        .surface = surface,
        .fetch = is_in_buffer ? DIO_FETCH_BUFFER : fetch,
        .instances = {is_in_buffer ? 0 : surface->first_row, dio_drawn_count(surface)},
        .indices = surface->mesh->levels[level].indices,
        .group = surface->boxes.group,
        .depth = depth_of(surface, b->request->viewpoint, surface->summary.mean_position),
        .is_mirrored = mirrored == surface->count,
        .is_mixed = mirrored > 0 && mirrored < surface->count,
        .has_moved = surface->has_moved || b->request->is_rehearsal,
        .is_seen_from_back = b->request->casters_only && is_seen_through(b->request, surface),
    };
}

// Where the camera is decides whether a caster is seen through, and whether a merged mesh gives way to a coarser level.
// The number of sorted instances decides whether they are copied to the table.
static dio_status add_other_ways(builder *b, const dio_retained_surface *surface) {
    DIO_TRY(end_run(b));
    if (surface->queue == DIO_QUEUE_BLENDED && b->request->sorting && !dio_is_in_buffer(surface)) {
        dio_draw_batch copied = whole_batch(b, surface, 0);
        copied.fetch = DIO_FETCH_TABLE_INSTANCES;
        DIO_TRY(add_batch(b, copied));
    }
    bool is_merged = surface->merged_indices.count && b->list->merged->is_usable;
    bool may_open = b->request->casters_only && dio_may_open(surface);
    bool has_levels = dio_level_count(surface) > 1;
    if (!may_open && !(is_merged && has_levels)) return DIO_OK;
    for (int is_open = 0; is_open <= may_open; is_open++) {
        dio_draw_batch batch = whole_batch(b, surface, 0);
        batch.is_seen_from_back = is_open;
        if (!is_merged || has_levels) DIO_TRY(add_batch(b, batch));
        if (is_merged) DIO_TRY(add_merged(b, batch, surface->merged_indices));
        DIO_TRY(end_run(b));
    }
    return DIO_OK;
}

static dio_status add_visible(builder *b, const dio_retained_surface *surface, dio_bounds bounds) {
    const dio_list_request *request = b->request;
    dio_level_rule rule = dio_level_rule_of(surface, request->camera, request->height);
    uint32_t level = rule.count > 1 ? dio_level_for(&rule, bounds, surface->summary.largest_scale) : 0;
    dio_draw_batch batch = whole_batch(b, surface, level);
    if (surface->merged_indices.count && b->list->merged->is_usable && level == 0)
        return add_merged(b, batch, surface->merged_indices);
    DIO_TRY(end_run(b));
    if (dio_is_in_buffer(surface)) return add_batch(b, batch);
    if (surface->queue == DIO_QUEUE_BLENDED && request->sorting) return add_each_instance(b, batch);
    if (request->camera && batch.fetch == DIO_FETCH_STREAMS && dio_is_cut_by_cluster(surface)) return add_cut(b, batch);
    bool culls_on_cpu = request->cpu_culling && dio_can_cull_instances(surface, request->cpu_culling->scene);
    if (culls_on_cpu) return add_culled_on_cpu(b, batch, &rule);
    return takes_runs(b, &batch) ? add_instance_runs(b, batch) : add_batch(b, batch);
}

static bool is_wanted(const dio_list_request *request, const dio_retained_surface *surface) {
    if (request->casters_only) return dio_casts_shadows(surface);
    return dio_surface_is_drawn(surface) && (!surface->given.hidden_from_camera || request->has_unseen);
}

static dio_status add_surface(builder *b, const dio_retained_surface *surface) {
    const dio_viewpoint *view = b->request->viewpoint;
    if (!is_wanted(b->request, surface)) return DIO_OK;
    dio_bounds bounds = bounds_of(surface, view);
    if (!dio_is_unbounded(surface) && !dio_frustum_intersects(&view->frustum, bounds)) {
        if (can_extend_run(b, surface)) b->run_end += surface->merged_indices.count;
        b->list->culled_surfaces++;
        return DIO_OK;
    }
    b->list->bounds = dio_bounds_union(b->list->bounds, bounds);
    if (b->request->is_rehearsal) DIO_TRY(add_other_ways(b, surface));
    return add_visible(b, surface, bounds);
}

// ---- Spans of a scene at rest ----

// The span that starts at that place in the order, or NULL.
static const dio_span *take_span(builder *b, size_t position) {
    bool is_next =
        b->next_span < dio_span_count(b->scene) && b->scene->rest.spans.items[b->next_span].first == position;
    return is_next ? &b->scene->rest.spans.items[b->next_span++] : NULL;
}

// Sets *out_is_done, unless its surfaces must be taken one by one.
static dio_status add_span(builder *b, const dio_span *span, bool *out_is_done) {
    const dio_list_request *request = b->request;
    const dio_retained_surface *first = b->scene->order.items[span->first];
    if (request->is_rehearsal || !b->list->merged->is_usable || (request->casters_only && span->may_open))
        return DIO_OK;
    dio_bounds bounds = dio_bounds_from_eye(request->viewpoint, first->given.origin, span->bounds);
    *out_is_done = true;
    if (!is_wanted(request, first)) return DIO_OK;
    if (!dio_frustum_intersects(&request->viewpoint->frustum, bounds)) {
        if (can_extend_run(b, first)) b->run_end += span->indices.count;
        b->list->culled_surfaces += span->count;
        return DIO_OK;
    }
    *out_is_done = request->culls_triangles || dio_sees_all_of(request->viewpoint, bounds);
    if (!*out_is_done) return DIO_OK;
    b->list->bounds = dio_bounds_union(b->list->bounds, bounds);
    dio_draw_batch batch = {.surface = first,
                            .instances = {first->first_row, span->instance_count},
                            .is_mirrored = span->mirrored_count == span->instance_count,
                            .is_mixed = span->mirrored_count > 0 && span->mirrored_count < span->instance_count,
                            .has_moved = !b->scene->rest.records_hold};
    return add_merged(b, batch, span->indices);
}

// Takes the surface at *next in the scene's order, or all of a span that starts there.
static dio_status add_next(builder *b, size_t *next) {
    const dio_span *span = take_span(b, *next);
    bool is_done = false;
    if (span) DIO_TRY(add_span(b, span, &is_done));
    size_t position = *next;
    *next += is_done ? span->count : 1;
    return is_done ? DIO_OK : add_surface(b, dio_surface_at(&b->scene->order, position));
}

// ---- Sorting, and joining instances of one mesh ----

static int far_to_near(const void *left, const void *right) {
    const dio_draw_batch *a = left, *b = right;
    if (a->depth != b->depth) return a->depth > b->depth ? -1 : 1;
    if (a->surface != b->surface) return a->surface->index < b->surface->index ? -1 : 1;
    if (a->instances.first != b->instances.first) return a->instances.first < b->instances.first ? -1 : 1;
    return a->is_mirrored - b->is_mirrored;
}

static bool continues(const dio_draw_batch *batch, const dio_draw_batch *next) {
    if (batch->fetch != DIO_FETCH_STREAMS || next->fetch != DIO_FETCH_STREAMS || batch->is_mixed || next->is_mixed) {
        return false;
    }
    bool is_next = batch->instances.first + batch->instances.count == next->instances.first &&
                   batch->indices.first == next->indices.first && batch->indices.count == next->indices.count &&
                   batch->is_further_run == next->is_further_run && batch->is_mirrored == next->is_mirrored &&
                   batch->is_seen_from_back == next->is_seen_from_back;
    const dio_retained_surface *a = batch->surface, *b = next->surface;
    return is_next && (a == b || (dio_can_share_a_draw(a) && a->mesh == b->mesh && dio_have_same_values(a, b)));
}

// Joins each batch from `fresh` on to the one before it where it can, but to none before `first`.
static void join_batches(dio_draw_list *list, size_t first, size_t fresh) {
    dio_draw_batch *batches = list->batches.items;
    size_t kept = fresh;
    for (size_t i = fresh; i < list->batches.count; i++) {
        if (kept > first && continues(&batches[kept - 1], &batches[i])) {
            batches[kept - 1].has_moved |= batches[i].has_moved;
            batches[kept - 1].instances.count += batches[i].instances.count;
        } else {
            batches[kept++] = batches[i];
        }
    }
    list->batches.count = kept;
}

// Sorted instances are no longer neighbours in their buffer. So they are copied to the table in their new order, where
// each run of one surface's is one draw. Any that would crowd the table stay as they are.
static dio_status copy_sorted_instances(dio_draw_list *list, size_t first, const dio_cpu_culling *into) {
    dio_draw_batch *batches = list->batches.items;
    size_t kept = first;
    for (size_t i = first; i < list->batches.count; i++) {
        dio_draw_batch batch = batches[i], *last = kept > first ? &batches[kept - 1] : NULL;
        const dio_retained_surface *surface = batch.surface;
        uint32_t size = dio_table_record_size(surface), texel = 0;
        bool has_room = into->table->texels.count + size <= dio_texel_limit(into->call) / 2;
        if (batch.fetch == DIO_FETCH_STREAMS && surface->count >= FEWEST_COPIED && has_room) {
            DIO_TRY(dio_texels_append(into->table, into->call, size, &texel));
            dio_write_table_record(surface, batch.instances.first - surface->first_row,
                                   &into->table->texels.items[texel]);
            batch.fetch = DIO_FETCH_TABLE_INSTANCES;
            batch.table = (dio_range){texel, size};
            batch.instances.first = 0;
            if (last && last->surface == surface && last->fetch == batch.fetch &&
                last->is_mirrored == batch.is_mirrored) {
                last->instances.count++;
                continue;
            }
        }
        batches[kept++] = batch;
    }
    list->batches.count = kept;
    return DIO_OK;
}

// Takes the surfaces of one queue, from *next on in the scene's order.
static dio_status add_queue(builder *b, const dio_surface_list *order, dio_queue queue, size_t *next) {
    dio_draw_list *list = b->list;
    size_t first = list->batches.count;
    bool is_sorted = queue == DIO_QUEUE_BLENDED && !b->request->casters_only;
    while (*next < order->count && order->items[*next]->queue == queue) {
        size_t fresh = list->batches.count;
        DIO_TRY(add_next(b, next));
        if (!is_sorted) join_batches(list, first, fresh); // while the surface is in the cache
    }
    DIO_TRY(end_run(b));
    if (is_sorted && list->batches.count > first) {
        qsort(&list->batches.items[first], list->batches.count - first, sizeof(dio_draw_batch), far_to_near);
        if (b->request->sorting && !b->request->is_rehearsal)
            DIO_TRY(copy_sorted_instances(list, first, b->request->sorting));
        join_batches(list, first, first);
    }
    list->queue_ends[queue] = list->batches.count;
    return DIO_OK;
}

dio_status dio_draw_list_build(dio_draw_list *list, const dio_retained_scene *scene, const dio_list_request *request) {
    list->batches.count = 0;
    list->culled_surfaces = 0;
    list->bounds = dio_bounds_empty();
    list->merged = &scene->merged;
    builder b = {.list = list, .scene = scene, .request = request};
    size_t next = 0;
    for (dio_queue queue = 0; queue < DIO_QUEUES; queue++) DIO_TRY(add_queue(&b, &scene->order, queue, &next));
    return DIO_OK;
}

void dio_draw_list_free(dio_draw_list *list) {
    dio_free(list->batches.items);
    dio_free(list->marks.items);
}
