#include "formats/stl/solids.h"

#include "formats/parts/nodes.h"

dio_status dio_stl_add_solid(model_builder *builder, const char *name, size_t triangle_count, bool has_colors,
                             dio_status (*read)(void *context, model_vertices *out), void *context) {
    if (!triangle_count) return DIO_OK;
    model_mesh mesh = {.primitive_count = 1};
    model_binding *binding = NULL;
    DIO_TRY(dio_builder_keep(builder, 1, sizeof *mesh.primitives, &mesh.primitives));
    DIO_TRY(dio_builder_keep(builder, 1, sizeof *binding, &binding));
    *mesh.primitives = (model_primitive){binding, 1};
    *binding = (model_binding){.variant = DIO_NO_INDEX, .material = 0};
    double corners = 3 * (double)triangle_count;
    vertex_source source = {
        read, context, corners, corners, sizeof(dio_vec3) + (has_colors ? sizeof(dio_rgba) : 0), .needs_normals = true};
    DIO_TRY(dio_builder_add_source(builder, &source, &binding->source));
    DIO_TRY(dio_builder_add_mesh(builder, name, &mesh));
    return dio_add_mesh_node(builder, name, count_in(builder->model, DIO_MODEL_MESHES) - 1, DIO_NO_INDEX,
                             (dio_dvec3){0});
}
