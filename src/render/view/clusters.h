// Lists, for each cell of the view, the lights that may reach it: Olsson, Billeter and Assarsson, "Clustered Deferred
// and Forward Shading", HPG 2012. They are built on the CPU, so that WebGL2 has them too.
#pragma once

#include "render/view/lights.h"

// As shaders/render/clusters.wgsl reads it. From `first_texel` on, the table has one word for each cluster and one
// more, which say where its list starts and ends, and then the lists.
typedef struct dio_cluster_grid {
    uint32_t size[3];
    uint32_t tile_pixels; // 0: there are no clusters
    uint32_t first_texel;
    float slice_scale, slice_bias; // from depth, or its logarithm in perspective
    uint32_t reserved;
} dio_cluster_grid;

typedef struct dio_cluster_box {
    uint16_t first[3], last[3];
} dio_cluster_box;

// Starts zeroed.
typedef struct dio_clusters {
    DIO_ARRAY(dio_cluster_box) boxes; // of each listed light
    dio_cluster_grid grid;
} dio_clusters;

dio_status dio_clusters_append(dio_clusters *clusters, const dio_lights *lights, const dio_viewpoint *view,
                               uint32_t width, uint32_t height, dio_texel_table *table, const dio_render_call *call);
