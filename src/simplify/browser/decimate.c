#include "simplify/decimate.h"

#include "base/error.h"

static dio_status refuse(void) {
    return dio_fail_with_fix(DIO_UNSUPPORTED, "mesh", "Make its levels beforehand, and give them in dio_mesh_data.",
                             "the browser's build has no simplifier");
}

dio_status dio_decimate(const dio_decimation *job, uint32_t *out_indices, uint32_t *index_count, float *out_error) {
    (void)job, (void)out_indices, (void)index_count, (void)out_error;
    return refuse();
}

dio_status dio_find_equal_positions(const dio_mesh_data *mesh, uint32_t *out_firsts) {
    (void)mesh, (void)out_firsts;
    return refuse();
}

dio_status dio_order_points(const dio_vec3 *points, size_t count, size_t run, uint32_t *out_order) {
    (void)points, (void)count, (void)run, (void)out_order;
    return refuse();
}

dio_status dio_group_clusters(const dio_mesh_data *mesh, const dio_cluster_borders *borders, size_t size,
                              uint32_t *out_groups, size_t *out_group_count) {
    (void)mesh, (void)borders, (void)size, (void)out_groups, (void)out_group_count;
    return refuse();
}
