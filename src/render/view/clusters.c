#include "render/view/clusters.h"

#include "base/error.h"
#include "base/vector.h"

#include <string.h>

enum {
    FINEST_TILE = 32,
    MOST_SLICES = 16,
    CLUSTERS_PER_LIGHT = 16, // a finer grid than this costs more to build than it saves
    MOST_ENTRIES = 1 << 18,
};

typedef struct binning {
    const dio_placed_light *lights;
    size_t count;
    const dio_viewpoint *view;
    uint32_t pixels[2];
    dio_vec2 depths; // of all the lights, as depth_measure gives them
    float nearest;
} binning;

static float depth_measure(const binning *job, float depth) {
    return job->view->is_orthographic ? depth : log2f(fmaxf(depth, job->nearest));
}

static void measure_depths(binning *job) {
    float low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < job->count; i++) {
        float depth = dio_dot3(job->view->forward, job->lights[i].centre);
        low = fminf(low, depth - job->lights[i].radius);
        high = fmaxf(high, depth + job->lights[i].radius);
    }
    job->nearest = fmaxf(fmaxf(low, high / 256), 1e-30F);
    job->depths = (dio_vec2){depth_measure(job, low), depth_measure(job, high)};
}

static uint16_t cell_of(float position, uint32_t cells) {
    return (uint16_t)(position > 0 ? DIO_MIN(position, (float)cells - 1) : 0);
}

// The range of clip x or y over a sphere, by interval arithmetic.
static dio_vec2 clip_span(const dio_viewpoint *view, size_t axis, const dio_placed_light *light) {
    dio_vec3 along = dio_clip_gradient(view, axis), deeper = dio_clip_gradient(view, 3);
    float w = dio_dot3(deeper, light->centre) + view->view_projection.m[15];
    float w_reach = light->radius * sqrtf(dio_dot3(deeper, deeper));
    if (!(w > w_reach)) return (dio_vec2){-1, 1};
    float middle = (dio_dot3(along, light->centre) + view->view_projection.m[12 + axis]) / w;
    dio_vec3 away = dio_sub3(along, dio_scale3(deeper, middle));
    float reach = light->radius * sqrtf(dio_dot3(away, away)) / (w - w_reach);
    return (dio_vec2){middle - reach, middle + reach};
}

static dio_cluster_box box_of(const binning *job, const dio_cluster_grid *grid, const dio_placed_light *light) {
    dio_cluster_box box;
    for (size_t axis = 0; axis < 2; axis++) {
        dio_vec2 span = clip_span(job->view, axis, light);
        if (axis == 1) span = (dio_vec2){-span.y, -span.x}; // pixels count from the top
        float half = (float)job->pixels[axis] / 2, tile = (float)grid->tile_pixels, jitter = 1;
        box.first[axis] = cell_of(((span.x + 1) * half - jitter) / tile, grid->size[axis]);
        box.last[axis] = cell_of(((span.y + 1) * half + jitter) / tile, grid->size[axis]);
    }
    float depth = dio_dot3(job->view->forward, light->centre);
    box.first[2] =
        cell_of(depth_measure(job, depth - light->radius) * grid->slice_scale + grid->slice_bias, grid->size[2]);
    box.last[2] =
        cell_of(depth_measure(job, depth + light->radius) * grid->slice_scale + grid->slice_bias, grid->size[2]);
    return box;
}

static dio_cluster_grid grid_of(const binning *job, uint32_t tile_pixels, uint32_t slices) {
    float scale = (float)slices / fmaxf(job->depths.y - job->depths.x, 1e-6F);
    return (dio_cluster_grid){
        .size = {(job->pixels[0] - 1) / tile_pixels + 1, (job->pixels[1] - 1) / tile_pixels + 1, slices},
        .tile_pixels = tile_pixels,
        .slice_scale = scale,
        .slice_bias = -job->depths.x * scale,
    };
}

static size_t cluster_count(const dio_cluster_grid *grid) {
    return (size_t)grid->size[0] * grid->size[1] * grid->size[2];
}

// Returns how many entries the lists would have.
static uint64_t find_boxes(const binning *job, dio_clusters *clusters) {
    uint64_t entries = 0;
    for (size_t i = 0; i < job->count; i++) {
        dio_cluster_box box = clusters->boxes.items[i] = box_of(job, &clusters->grid, &job->lights[i]);
        uint64_t volume = 1;
        for (size_t axis = 0; axis < 3; axis++) volume *= box.last[axis] + 1U - box.first[axis];
        entries += volume;
    }
    return entries;
}

// Takes the finest grid that is worth building, and returns the number of entries.
static uint64_t choose_grid(const binning *job, dio_clusters *clusters) {
    for (uint32_t tile = FINEST_TILE, slices = MOST_SLICES, step = 0;; step++) {
        clusters->grid = grid_of(job, tile, slices);
        size_t count = cluster_count(&clusters->grid);
        if (count <= DIO_MAX(job->count * CLUSTERS_PER_LIGHT, 4096)) {
            uint64_t entries = find_boxes(job, clusters);
            if (entries <= MOST_ENTRIES) return entries; // one cluster has at most every light, which is fewer
        }
        if (step % 2 == 0 && slices > 1) {
            slices /= 2;
        } else {
            tile *= 2;
        }
    }
}

// Without `lists`, counts the light in each of its clusters. With them, puts it before the entry that each has reached.
static void enter_light(const dio_cluster_grid *grid, dio_cluster_box box, uint32_t *cursors, uint32_t *lists,
                        uint32_t light) {
    for (size_t z = box.first[2]; z <= box.last[2]; z++) {
        for (size_t y = box.first[1]; y <= box.last[1]; y++) {
            uint32_t *row = &cursors[(z * grid->size[1] + y) * grid->size[0]];
            for (size_t x = box.first[0]; x <= box.last[0]; x++) {
                if (lists) {
                    lists[--row[x]] = light;
                } else {
                    row[x]++;
                }
            }
        }
    }
}

dio_status dio_clusters_append(dio_clusters *clusters, const dio_lights *lights, const dio_viewpoint *view,
                               uint32_t width, uint32_t height, dio_texel_table *table, const dio_render_call *call) {
    clusters->grid = (dio_cluster_grid){0};
    size_t first = lights->global_count;
    if (first == lights->placed.count) return DIO_OK;
    binning job = {&lights->placed.items[first], lights->placed.count - first, view, {width, height}, {0, 0}, 0};
    DIO_TRY(dio_array_reserve(&clusters->boxes, job.count));
    measure_depths(&job);
    uint64_t entries = choose_grid(&job, clusters);
    dio_cluster_grid *grid = &clusters->grid;
    size_t starts = cluster_count(grid) + 1;
    DIO_TRY(dio_texels_append(table, call, (starts + entries + 3) / 4, &grid->first_texel));

    uint32_t *words = (uint32_t *)&table->texels.items[grid->first_texel];
    memset(words, 0, starts * sizeof *words);
    for (size_t i = 0; i < job.count; i++) enter_light(grid, clusters->boxes.items[i], words, NULL, 0);
    words[0] += (uint32_t)starts;
    for (size_t i = 1; i < starts; i++) words[i] += words[i - 1];
    for (size_t i = job.count; i-- > 0;)
        enter_light(grid, clusters->boxes.items[i], words, words, (uint32_t)(first + i));
    return DIO_OK;
}
