// STL, binary and text, with the normals that are made for it.
#include "base/vector.h"
#include "fuzz/fuzzer.h"

#include <diorama/model.h>

static void check_surface(const dio_surface *surface) {
    dio_mesh_data data = dio_mesh_data_defaults();
    assert_ok(dio_mesh_get_data(surface->mesh, &data));
    assert_true(data.index_count % 3 == 0 && data.vertex_count <= data.index_count);
    for (size_t i = 0; i < data.vertex_count; i++) assert_near(dio_length3(data.normals[i]), 1, 1e-5);
}

bool try_input(const uint8_t *bytes, size_t size) {
    dio_model_options options = dio_model_defaults();
    options.max_decoded_bytes = 4 << 20;
    dio_model model;
    // A mutation may leave something that is not STL at all.
    if (expect_one_of(dio_model_load_memory(bytes, size, &options, &model), DIO_MODEL_INVALID, DIO_LIMIT,
                      DIO_GLTF_INVALID, DIO_GLTF_UNSUPPORTED)) {
        return true;
    }
    dio_stage stage;
    dio_stage_content content = dio_stage_content_defaults();
    dio_dvec3 center;
    dio_bounds box;
    assert_ok(dio_stage_create(model, NULL, &stage));
    assert_ok(dio_stage_update(stage, &content));
    for (size_t i = 0; i < content.surface_count; i++) check_surface(&content.surfaces[i]);
    expect_one_of(dio_stage_get_bounds(stage, DIO_NO_INDEX, &center, &box), DIO_SCENE_VALUE);
    dio_stage_destroy(stage);
    dio_model_destroy(model);
    return true;
}
