// Smooth normals that stop at creases.
//
// Vertices at one place are one. Round each, the triangles that meet along edges no sharper than the crease angle form
// a fan, whose normal is the mean of theirs. Each counts by its angle at the vertex (Thürmer and Wüthrich, "Computing
// Vertex Normals from Polygonal Facets", 1998) times its area, so that a small fillet does not bend a large flat face.
#include "base/error.h"
#include "base/options.h"
#include "base/precise.h"
#include "base/vector.h"
#include "scene/corners.h"

DIO_DEFINE_DEFAULTS(dio_normal_options, dio_normal, reserved, .crease_angle = DIO_PI / 6, .max_vertices = UINT32_MAX);

// Without it, rounding would decide edge by edge whether a prism of 12 sides is smooth at 30 degrees.
static const double ANGLE_TOLERANCE = 1e-3;

static dio_dvec3 edge_from(const dio_corners *corners, uint32_t corner) {
    return dio_dsub(dio_widen3(dio_corner_position(corners, dio_next_corner(corner))),
                    dio_widen3(dio_corner_position(corners, corner)));
}

// Along the triangle's normal, and twice its area long. In double, a mesh of any size that float holds has one.
static dio_dvec3 area_vector(const dio_corners *corners, uint32_t triangle) {
    return dio_dcross(edge_from(corners, triangle * 3), edge_from(corners, triangle * 3 + 1));
}

static dio_status join_smooth_edges(dio_corners *corners, double crease_angle) {
    double least_cosine = cos(fmin(crease_angle + ANGLE_TOLERANCE, DIO_PI));
    for (uint32_t corner = 0; corner < corners->count; corner++) {
        uint32_t other = corners->opposite[corner];
        if (other == DIO_NO_CORNER || other < corner) continue;
        dio_dvec3 own = area_vector(corners, corner / 3), theirs = area_vector(corners, other / 3);
        // A triangle with no area has no direction, and joining it to each neighbour could bridge a crease.
        if (dio_ddot(own, theirs) <= least_cosine * dio_dlength(own) * dio_dlength(theirs)) continue;
        dio_join_fans(corners, corner, dio_next_corner(other));
        dio_join_fans(corners, dio_next_corner(corner), other);
    }
    return dio_adopt_collapsed_corners(corners);
}

static void weigh_corners(const dio_corners *corners, uint32_t triangle, dio_dvec3 out[3]) {
    dio_dvec3 area = area_vector(corners, triangle);
    double sine = dio_dlength(area);
    for (uint32_t corner = triangle * 3; corner < triangle * 3 + 3; corner++) {
        uint32_t previous = dio_next_corner(dio_next_corner(corner));
        double angle = atan2(sine, -dio_ddot(edge_from(corners, corner), edge_from(corners, previous)));
        out[corner % 3] = dio_dscale(area, angle);
    }
}

// A fan may have several vertices, as across a seam in the coordinates. Its sum is kept at the vertex of its root.
static dio_status sum_fans(dio_corners *corners, const dio_corners *unsplit, dio_vec3 *out_normals) {
    size_t count = corners->mesh.vertex_count;
    dio_dvec3 *sums = dio_arena_allocate(&corners->arena, count, sizeof *sums);
    if (!sums) return DIO_OUT_OF_MEMORY;
    const uint32_t *indices = corners->mesh.indices;
    for (uint32_t triangle = 0; triangle < corners->count / 3; triangle++) {
        dio_dvec3 parts[3];
        weigh_corners(unsplit, triangle, parts);
        for (uint32_t k = 0; k < 3; k++) {
            dio_dvec3 *sum = &sums[indices[dio_fan_of(corners, triangle * 3 + k)]];
            *sum = dio_dadd(*sum, parts[k]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        dio_dvec3 sum = sums[indices[corners->vertex_fans[i]]];
        // A fan with no area is never seen, but its normal must still have unit length.
        out_normals[i] = dio_dlength(sum) > 1e-140 ? dio_narrow3(dio_dnormalize(sum)) : (dio_vec3){0, 0, 1};
    }
    return DIO_OK;
}

static dio_status generate(dio_corners *corners, dio_mesh mesh, const dio_normal_options *options) {
    DIO_TRY(dio_corners_open(corners, mesh));
    DIO_TRY(dio_corners_connect(corners, NULL, NULL));
    DIO_TRY(join_smooth_edges(corners, options->crease_angle));
    dio_mesh_data *data = &corners->mesh;
    bool has_only_positions =
        !data->uv0 && !data->uv1 && !data->colors && !data->influences && !data->morph_target_count;
    const dio_corners unsplit = *corners;
    data->normals = NULL;
    DIO_TRY(dio_corners_split(corners, has_only_positions, options->max_vertices));
    dio_vec3 *normals = dio_arena_allocate(&corners->arena, data->vertex_count, sizeof *normals);
    if (!normals) return DIO_OUT_OF_MEMORY;
    DIO_TRY(sum_fans(corners, &unsplit, normals));
    data->normals = normals;
    return dio_mesh_update(mesh, data);
}

dio_status dio_mesh_generate_normals(dio_mesh mesh, const dio_normal_options *options) {
    dio_normal_options chosen = dio_normal_defaults();
    DIO_TRY(dio_read_options(&chosen, options, "options"));
    if (!(chosen.crease_angle >= 0)) return dio_fail(DIO_ARGUMENT, "options.crease_angle", "is negative or NaN");
    dio_corners corners;
    dio_status status = generate(&corners, mesh, &chosen);
    dio_arena_free(&corners.arena);
    return status;
}
