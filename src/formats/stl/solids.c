#include "formats/stl/solids.h"

dio_status dio_stl_add_solid(model_builder *builder, const char *name, size_t triangle_count,
                             dio_status (*read)(void *context, model_vertices *out), void *context) {
    if (!triangle_count) return DIO_OK;
    model_mesh mesh = {.primitive_count = 1};
    model_binding *binding = NULL;
    DIO_TRY(dio_builder_keep(builder, 1, sizeof *mesh.primitives, &mesh.primitives));
    DIO_TRY(dio_builder_keep(builder, 1, sizeof *binding, &binding));
    *mesh.primitives = (model_primitive){binding, 1};
    *binding = (model_binding){.variant = DIO_NO_INDEX, .material = 0};
    double corners = 3 * (double)triangle_count;
    vertex_source source = {read, context, corners, corners, sizeof(dio_vec3), .needs_normals = true};
    DIO_TRY(dio_builder_add_source(builder, &source, &binding->source));
    model_node node = dio_model_plain_node();
    node.mesh = count_in(builder->model, DIO_MODEL_MESHES);
    DIO_TRY(dio_builder_add_mesh(builder, name, &mesh));
    return dio_builder_add_node(builder, name, &node);
}
