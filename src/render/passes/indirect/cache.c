#include "render/passes/indirect/cache.h"

#include "base/error.h"
#include "base/precise.h"
#include "render/core/storage.h"

enum { CELL_BYTES = 76, SETTLED_BYTES = 16, WORKGROUP = 64 };
enum { PIXELS_PER_PATH = 32, FEWEST_PATHS = 512, MOST_PATHS = 1 << 16 };
// A frame waits for its longest path, however few there are.
enum { FRAME_VERTICES = 3, STILL_VERTICES = 6 };
// A path visits up to twelve cells, which are mostly shared. A table that is nearly empty keeps its searches short.
enum { CELLS_PER_PATH = 16, MOST_CELLS = 1 << 19 };
// A cell is about this share of the view's height, and no fewer pixels than this.
static const float cell_share = 1.0F / 24, least_cell_pixels = 6;
// Floats place a point within a cell while the anchor is no further than this many times the scene's own.
static const double anchor_slack = 1024;

static uint32_t paths_for(const dio_pass_view *view) {
    uint64_t paths = (uint64_t)view->width * view->height / PIXELS_PER_PATH;
    return (uint32_t)DIO_MIN(DIO_MAX(paths, FEWEST_PATHS), MOST_PATHS);
}

static dio_status empty(dio_light_cache *cache, const dio_render_call *call, uint32_t capacity) {
    cache->capacity = 0;
    DIO_TRY(dio_fit_buffer(&cache->sums, call->gpu, (size_t)capacity * CELL_BYTES));
    DIO_TRY(dio_fit_buffer(&cache->settled, call->gpu, (size_t)capacity * SETTLED_BYTES));
    DIO_TRY(dio_frame_clear_buffer(call->frame, cache->sums, 0, dio_buffer_size(cache->sums)));
    DIO_TRY(dio_frame_clear_buffer(call->frame, cache->settled, 0, dio_buffer_size(cache->settled)));
    cache->capacity = capacity;
    return DIO_OK;
}

dio_status dio_light_cache_open(dio_light_cache *cache, dio_indirect_job *job, bool may_keep) {
    const dio_pass_view *view = job->view;
    dio_dvec3 eye = view->centred.eye, anchor = job->rays->world.anchor;
    uint32_t capacity = DIO_MIN(2U << dio_highest_bit(paths_for(view) * CELLS_PER_PATH - 1), MOST_CELLS);
    double reach = dio_dlength(dio_dsub(anchor, eye)) +
                   dio_length3(dio_sub3(view->workspace->list.bounds.max, view->workspace->list.bounds.min));
    bool is_near = dio_dlength(dio_dsub(cache->anchor, eye)) <= anchor_slack * reach;
    if (!may_keep || !is_near || capacity != cache->capacity) {
        DIO_TRY(empty(cache, &job->context->call, capacity));
        cache->anchor = anchor;
    }
    dio_indirect_grid *grid = &job->uniform.indirect;
    grid->cache_mask = capacity - 1;
    grid->cache_origin = dio_narrow3(dio_dsub(eye, cache->anchor));
    grid->cell_size = job->uniform.pixel_size * fmaxf((float)view->height * cell_share, least_cell_pixels);
    return DIO_OK;
}

typedef struct cache_kernels {
    dio_compute paths, settle;
} cache_kernels;

static dio_status find_kernels(const dio_light_cache *cache, const dio_indirect_job *job, cache_kernels *out) {
    DIO_TRY(dio_indirect_ray_kernel(job, "diorama/indirect/paths", &out->paths));
    DIO_TRY(dio_compute_set(out->paths,
                            DIO_VALUES(DIO_RESOURCE("cells", cache->sums), DIO_RESOURCE("cache", cache->settled))));
    DIO_TRY(dio_indirect_kernel(job, "diorama/indirect/cache_sums", "settle", &out->settle));
    return dio_compute_set(
        out->settle, DIO_VALUES(DIO_RESOURCE("cells", cache->sums), DIO_RESOURCE("settledCache", cache->settled)));
}

static dio_status run_round(const dio_light_cache *cache, const dio_indirect_job *job, cache_kernels kernels,
                            const dio_indirect_step *step) {
    DIO_TRY(dio_indirect_dispatch(job, kernels.paths, step, dio_divide_up(step->path_count, WORKGROUP), 1));
    return dio_indirect_dispatch(job, kernels.settle, step, cache->capacity / WORKGROUP, 1);
}

// A round's weight grows as the cube of its number, so the first ones, which lack the later bounces, are soon
// forgotten.
static float share_kept(uint32_t rounds) {
    return fminf(1 - 3 / (float)(rounds + 4), 0.98F);
}

dio_status dio_light_cache_update(const dio_light_cache *cache, const dio_indirect_job *job, uint32_t round,
                                  uint32_t steady) {
    enum { LEAST_ROUNDS = 2 };
    cache_kernels kernels;
    dio_indirect_step step = {.samples_sky = job->samples_sky,
                              .round = round,
                              .path_count = paths_for(job->view),
                              .path_vertices = FRAME_VERTICES,
                              .cache_keeps = share_kept(DIO_MIN(round, LEAST_ROUNDS + steady))};
    DIO_TRY(find_kernels(cache, job, &kernels));
    return run_round(cache, job, kernels, &step);
}

dio_status dio_light_cache_rescale(const dio_light_cache *cache, const dio_indirect_job *job) {
    cache_kernels kernels;
    DIO_TRY(find_kernels(cache, job, &kernels));
    return dio_indirect_dispatch(job, kernels.settle, &(dio_indirect_step){.cache_keeps = 1},
                                 cache->capacity / WORKGROUP, 1);
}

dio_status dio_light_cache_fill(const dio_light_cache *cache, const dio_indirect_job *job, uint32_t rounds,
                                uint32_t width) {
    cache_kernels kernels;
    DIO_TRY(find_kernels(cache, job, &kernels));
    for (uint32_t i = 0; i < rounds; i++) {
        dio_indirect_step step = {.samples_sky = job->samples_sky,
                                  .round = i,
                                  .path_count = paths_for(job->view) * width,
                                  .path_vertices = STILL_VERTICES,
                                  .cache_keeps = share_kept(i)};
        DIO_TRY(run_round(cache, job, kernels, &step));
    }
    return DIO_OK;
}

void dio_light_cache_free(dio_light_cache *cache) {
    dio_buffer_destroy(cache->sums);
    dio_buffer_destroy(cache->settled);
}
