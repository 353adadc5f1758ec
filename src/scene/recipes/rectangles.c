// Shapes made of rectangles.
#include "scene/recipes/builder.h"

#include "base/error.h"
#include "base/options.h"

DIO_DEFINE_DEFAULTS(dio_box_options, dio_box, size, .size = 1);
DIO_DEFINE_DEFAULTS(dio_plane_options, dio_plane, max_vertices, .width = 1, .height = 1, .width_segments = 1,
                    .height_segments = 1, .max_vertices = DIO_RECIPE_MAX_VERTICES);

// Two triangles that face +Z.
static const dio_vec3 SQUARE[6] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};

static dio_status create_unindexed(const dio_vec3 *positions, const dio_vec3 *normals, uint32_t count, dio_mesh *out) {
    dio_mesh_data data = dio_mesh_data_defaults();
    data.vertex_count = count;
    data.positions = positions;
    data.normals = normals;
    return dio_mesh_create(&data, out);
}

dio_status dio_mesh_fullscreen_quad(dio_mesh *out) {
    return create_unindexed(SQUARE, NULL, 6, out);
}

dio_status dio_mesh_box(const dio_box_options *options, dio_mesh *out) {
    static const dio_dvec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    dio_box_options box = dio_box_defaults();
    DIO_TRY(dio_read_options(&box, options, "options"));
    DIO_TRY(dio_recipe_size("options.size", box.size));
    dio_vec3 positions[36], normals[36];
    for (size_t i = 0; i < 36; i++) {
        size_t side = i / 6;
        dio_dvec3 normal = dio_dscale(axes[side / 2], side % 2 ? -1 : 1);
        dio_dvec3 right = axes[(side / 2 + 1) % 3], up = dio_dcross(normal, right);
        dio_dvec3 offset = dio_dadd(dio_dscale(right, SQUARE[i % 6].x), dio_dscale(up, SQUARE[i % 6].y));
        positions[i] = dio_narrow3(dio_dscale(dio_dadd(normal, offset), box.size / 2));
        normals[i] = dio_narrow3(normal);
    }
    return create_unindexed(positions, normals, 36, out);
}

dio_status dio_mesh_plane(const dio_plane_options *options, dio_mesh *out) {
    dio_plane_options plane = dio_plane_defaults();
    DIO_TRY(dio_read_options(&plane, options, "options"));
    DIO_TRY(dio_recipe_size("options.width", plane.width));
    DIO_TRY(dio_recipe_size("options.height", plane.height));
    DIO_TRY(dio_recipe_segments("options.width_segments", plane.width_segments, 1));
    DIO_TRY(dio_recipe_segments("options.height_segments", plane.height_segments, 1));
    uint32_t columns = plane.width_segments, rows = plane.height_segments;
    dio_mesh_builder builder;
    DIO_TRY(dio_mesh_builder_start(&builder, dio_grid_plan(columns, rows, DIO_MESH_SMOOTH, plane.max_vertices)));
    for (uint32_t row = 0; row <= rows; row++) {
        for (uint32_t column = 0; column <= columns; column++) {
            double u = (double)column / columns, v = 1 - (double)row / rows;
            dio_dvec3 position = {(u - 0.5) * plane.width, 0, (v - 0.5) * plane.height};
            dio_mesh_builder_vertex(&builder, position, (dio_dvec3){0, 1, 0}, u, v);
        }
    }
    dio_mesh_builder_grid(&builder, columns, rows);
    return dio_mesh_builder_finish(&builder, out);
}
