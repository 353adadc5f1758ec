#include "scene/recipes/builder.h"

#include "base/error.h"
#include "base/memory.h"

// A few sizes are added to place a vertex, and the sum must fit in float.
static const double LARGEST_SIZE = 1e37;

dio_status dio_recipe_size(const char *path, double size) {
    if (size > 0 && size <= LARGEST_SIZE) return DIO_OK;
    return dio_fail(DIO_CORE_INVALID_USAGE, path, "is %g, but must be above 0 and at most %g", size, LARGEST_SIZE);
}

dio_status dio_recipe_size_or_zero(const char *path, double size) {
    if (size >= 0 && size <= LARGEST_SIZE) return DIO_OK;
    return dio_fail(DIO_CORE_INVALID_USAGE, path, "is %g, but must be from 0 to %g", size, LARGEST_SIZE);
}

dio_status dio_recipe_less(const char *path, double size, const char *other_name, double other) {
    if (size < other) return DIO_OK;
    return dio_fail(DIO_CORE_INVALID_USAGE, path, "is %g, but must be less than the %s of %g", size, other_name, other);
}

dio_status dio_recipe_segments(const char *path, uint32_t segments, uint32_t least) {
    if (segments >= least) return DIO_OK;
    return dio_fail(DIO_CORE_INVALID_USAGE, path, "is %u, but must be at least %u", segments, least);
}

dio_status dio_recipe_angles(double theta_start, double theta_length) {
    if (!isfinite(theta_start)) return dio_fail(DIO_CORE_INVALID_USAGE, "options.theta_start", "must be finite");
    if (isfinite(theta_start + theta_length)) return DIO_OK;
    return dio_fail(DIO_CORE_INVALID_USAGE, "options.theta_length", "must be finite");
}

dio_status dio_mesh_builder_start(dio_mesh_builder *builder, dio_mesh_plan plan) {
    if (plan.shading != DIO_MESH_SMOOTH && plan.shading != DIO_MESH_FLAT) {
        return dio_fail(DIO_CORE_INVALID_USAGE, "options.shading", "%d is no kind of shading", (int)plan.shading);
    }
    double final_count = plan.shading == DIO_MESH_FLAT ? 3 * plan.triangle_count : plan.vertex_count;
    size_t most = (size_t)DIO_MIN(plan.max_vertices, DIO_RECIPE_MAX_VERTICES);
    if (final_count > (double)most) {
        return dio_fail_with_fix(DIO_CORE_INVALID_USAGE, "options", "Use fewer segments or subdivisions.",
                                 "the mesh would have %.9g vertices; the most is %zu", final_count, most);
    }
    size_t vertex_count = (size_t)plan.vertex_count, index_count = 3 * (size_t)plan.triangle_count;
    // One block, in which every array needs only a float's alignment.
    dio_vec3 *block = dio_allocate_raw(vertex_count * (3 + 3 + 2) + index_count, sizeof(float));
    if (!block) return DIO_OUT_OF_MEMORY;
    dio_vec2 *uvs = (dio_vec2 *)(block + 2 * vertex_count);
    *builder =
        (dio_mesh_builder){block, block + vertex_count, uvs, (uint32_t *)(uvs + vertex_count), 0, 0, plan.shading};
    return DIO_OK;
}

void dio_mesh_builder_free(dio_mesh_builder *builder) {
    dio_free(builder->positions);
}

uint32_t dio_mesh_builder_vertex(dio_mesh_builder *builder, dio_dvec3 position, dio_dvec3 normal, double u, double v) {
    builder->positions[builder->vertex_count] = dio_narrow3(position);
    builder->normals[builder->vertex_count] = dio_narrow3(normal);
    builder->uvs[builder->vertex_count] = (dio_vec2){(float)u, (float)v};
    return builder->vertex_count++;
}

void dio_mesh_builder_triangle(dio_mesh_builder *builder, uint32_t a, uint32_t b, uint32_t c) {
    builder->indices[builder->index_count++] = a;
    builder->indices[builder->index_count++] = b;
    builder->indices[builder->index_count++] = c;
}

void dio_mesh_builder_grid(dio_mesh_builder *builder, uint32_t columns, uint32_t rows) {
    uint32_t first = builder->vertex_count - (columns + 1) * (rows + 1);
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            uint32_t below = first + row * (columns + 1) + column, above = below + columns + 1;
            dio_mesh_builder_triangle(builder, below, below + 1, above);
            dio_mesh_builder_triangle(builder, below + 1, above + 1, above);
        }
    }
}

static void add_flat_triangle(dio_mesh_builder *flat, const dio_mesh_builder *smooth, const uint32_t indices[3]) {
    dio_dvec3 corners[3];
    for (size_t i = 0; i < 3; i++) corners[i] = dio_widen3(smooth->positions[indices[i]]);
    dio_dvec3 normal = dio_dnormalize(dio_dcross(dio_dsub(corners[1], corners[0]), dio_dsub(corners[2], corners[0])));
    // A triangle at a pole has no area, but shaders still expect a unit normal.
    if (dio_dis_zero(normal)) normal = dio_widen3(smooth->normals[indices[0]]);
    for (size_t i = 0; i < 3; i++) {
        dio_vec2 uv = smooth->uvs[indices[i]];
        flat->indices[flat->index_count++] = dio_mesh_builder_vertex(flat, corners[i], normal, uv.x, uv.y);
    }
}

static dio_status create_mesh(const dio_mesh_builder *builder, dio_mesh *out) {
    dio_mesh_data data = dio_mesh_data_defaults();
    data.vertex_count = builder->vertex_count;
    data.index_count = builder->index_count;
    data.indices = builder->indices;
    data.positions = builder->positions;
    data.normals = builder->normals;
    data.uv0 = builder->uvs;
    return dio_mesh_create(&data, out);
}

static dio_status create_flat_mesh(const dio_mesh_builder *smooth, dio_mesh *out) {
    dio_mesh_builder flat;
    uint32_t triangle_count = smooth->index_count / 3;
    DIO_TRY(dio_mesh_builder_start(&flat,
                                   (dio_mesh_plan){smooth->index_count, triangle_count, DIO_MESH_SMOOTH, UINT64_MAX}));
    for (uint32_t i = 0; i < smooth->index_count; i += 3) add_flat_triangle(&flat, smooth, &smooth->indices[i]);
    dio_status status = create_mesh(&flat, out);
    dio_mesh_builder_free(&flat);
    return status;
}

dio_status dio_mesh_builder_finish(dio_mesh_builder *builder, dio_mesh *out) {
    dio_status status = builder->shading == DIO_MESH_FLAT ? create_flat_mesh(builder, out) : create_mesh(builder, out);
    dio_mesh_builder_free(builder);
    return status;
}
