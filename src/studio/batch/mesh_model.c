#include "base/error.h"

#include <diorama/composition.h>
#include <diorama/model_builder.h>

static dio_status add_parts(dio_model_builder builder, dio_mesh mesh, const dio_material *material, dio_dvec3 origin) {
    dio_model_primitive primitive = {mesh, DIO_NO_INDEX, 0};
    dio_model_node node = dio_model_node_defaults();
    node.pose.position = origin;
    if (material) DIO_TRY(dio_model_builder_add_material(builder, NULL, material, &primitive.material));
    DIO_TRY(dio_model_builder_add_mesh(builder, NULL, &primitive, 1, &node.mesh));
    return dio_model_builder_add_node(builder, NULL, &node, NULL);
}

dio_status dio_model_from_mesh(dio_mesh mesh, const dio_material *material, dio_dvec3 origin, dio_model *out) {
    dio_model_builder builder;
    DIO_TRY(dio_model_builder_create(NULL, &builder));
    dio_status status = add_parts(builder, mesh, material, origin);
    if (!status) return dio_model_builder_finish(builder, out);
    dio_model_builder_destroy(builder);
    return status;
}
