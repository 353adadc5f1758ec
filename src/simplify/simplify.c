#include <diorama/simplify.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/options.h"
#include "simplify/clusters.h"
#include "simplify/steps.h"

enum { FEWEST_TRIANGLES = 8, FEWEST_CLUSTERED = 1 << 18 };

DIO_DEFINE_DEFAULTS(dio_simplify_options, dio_simplify, attribute_weight, .ratio = 0.4F, .attribute_weight = 1);

static dio_status whole_mesh(dio_arena *arena, const dio_mesh_data *data, dio_mesh_level *out) {
    *out = (dio_mesh_level){data->indices, (data->indices ? data->index_count : data->vertex_count) / 3 * 3, 0};
    if (data->indices) return DIO_OK;
    uint32_t *in_order = dio_arena_allocate(arena, out->index_count, sizeof *in_order);
    if (!in_order) return DIO_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < out->index_count; i++) in_order[i] = i;
    out->indices = in_order;
    return DIO_OK;
}

// Each level is made from the one before, which is quick, so their errors add up.
static dio_status make_whole_levels(dio_arena *arena, dio_mesh_data *data, dio_mesh_level finer,
                                    const dio_simplify_options *options, dio_mesh_level levels[DIO_MAX_MESH_LEVELS]) {
    dio_vertex_traits *traits = dio_arena_allocate(arena, data->vertex_count, sizeof *traits);
    if (!traits) return DIO_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < data->vertex_count; i++) traits[i] = dio_traits_of(data, i);
    for (data->level_count = 0; data->level_count < DIO_MAX_MESH_LEVELS; data->level_count++) {
        uint32_t finer_triangles = finer.index_count / 3;
        uint32_t triangles = (uint32_t)((float)finer_triangles * options->ratio);
        if (triangles < FEWEST_TRIANGLES) break;
        uint32_t *indices = dio_arena_allocate(arena, finer.index_count, sizeof *indices);
        if (!indices) return DIO_OUT_OF_MEMORY;
        dio_mesh_level coarser = {indices, triangles * 3, 0};
        dio_decimation job = {data, traits, options->attribute_weight, &finer, NULL};
        DIO_TRY(dio_decimate(&job, indices, &coarser.index_count, &coarser.error));
        if (!dio_is_worth_keeping(&coarser, finer.index_count, options->ratio)) break;
        coarser.error += finer.error;
        finer = levels[data->level_count] = coarser;
    }
    return DIO_OK;
}

// Clusters keep every separate piece, so a mesh of tiny ones may shrink only as a whole.
static dio_status make_levels(dio_arena *arena, dio_mesh_data *data, const dio_simplify_options *options,
                              dio_mesh_level levels[DIO_MAX_MESH_LEVELS]) {
    dio_mesh_level whole = {0};
    DIO_TRY(whole_mesh(arena, data, &whole));
    data->levels = levels;
    data->level_count = data->cluster_count = 0;
    if (whole.index_count / 3 >= FEWEST_CLUSTERED)
        DIO_TRY(dio_make_clustered_levels(arena, data, whole, options, levels));
    return data->level_count ? DIO_OK : make_whole_levels(arena, data, whole, options, levels);
}

dio_status dio_mesh_simplify(dio_mesh mesh, const dio_simplify_options *given) {
    dio_simplify_options options = dio_simplify_defaults();
    DIO_TRY(dio_read_options(&options, given, "options"));
    if (!(options.ratio >= 0.05F && options.ratio <= 0.9F)) {
        return dio_fail(DIO_ARGUMENT, "options.ratio", "is %g, not from 0.05 to 0.9", options.ratio);
    }
    if (!(options.attribute_weight >= 0 && isfinite(options.attribute_weight))) {
        return dio_fail(DIO_ARGUMENT, "options.attribute_weight", "must be finite and not negative");
    }
    dio_mesh_data data = dio_mesh_data_defaults();
    DIO_TRY(dio_mesh_get_data(mesh, &data));
    if (data.topology != DIO_TRIANGLE_LIST) {
        return dio_fail(DIO_MESH_INVALID, "mesh", "only a triangle list can be simplified");
    }
    dio_arena arena = {0};
    dio_mesh_level levels[DIO_MAX_MESH_LEVELS];
    dio_status status = make_levels(&arena, &data, &options, levels);
    if (!status) status = dio_mesh_update(mesh, &data);
    dio_arena_free(&arena);
    return status;
}
