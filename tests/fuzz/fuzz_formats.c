// Models in every format but glTF, with the normals that are made for them. The seeds choose the format.
#include "base/vector.h"
#include "fuzz/fuzzer.h"

#include <diorama/model.h>

// No mutation of an archive's entry would get past its checksum, so the fuzzer's is one that the seeds state: see
// seeds/formats/README.md. The linker sends the library's calls here.
// NOLINTBEGIN(bugprone-reserved-identifier): the linker's name
uint32_t __wrap_libdeflate_crc32(uint32_t start, const void *bytes, size_t size);

uint32_t __wrap_libdeflate_crc32(uint32_t start, const void *bytes, size_t size) {
    assert_readable(bytes, size);
    return start;
}
// NOLINTEND(bugprone-reserved-identifier)

static void check_surface(const dio_surface *surface) {
    dio_mesh_data data = dio_mesh_data_defaults();
    assert_ok(dio_mesh_get_data(surface->mesh, &data));
    if (data.topology != DIO_TRIANGLE_LIST) return;
    assert_true(data.index_count % 3 == 0 && data.vertex_count <= data.index_count);
    for (size_t i = 0; i < data.vertex_count; i++) assert_near(dio_length3(data.normals[i]), 1, 1e-5);
}

static void check_model(dio_model model) {
    dio_stage stage;
    dio_stage_content content = dio_stage_content_defaults();
    dio_playback playback = dio_playback_defaults();
    dio_dvec3 center;
    dio_bounds box;
    playback.animation = dio_model_count(model, DIO_MODEL_ANIMATIONS) ? 0 : DIO_NO_INDEX, playback.time = 0.4;
    assert_ok(dio_stage_create(model, NULL, &stage));
    assert_ok(dio_stage_animate(stage, 0, &playback, 1, 0));
    if (!expect_one_of(dio_stage_update(stage, &content), DIO_SCENE_VALUE)) {
        for (size_t i = 0; i < content.surface_count; i++) check_surface(&content.surfaces[i]);
        expect_one_of(dio_stage_get_bounds(stage, DIO_NO_INDEX, &center, &box), DIO_SCENE_VALUE);
    }
    dio_stage_destroy(stage);
}

bool try_input(const uint8_t *bytes, size_t size) {
    dio_model_options options = dio_model_defaults();
    options.max_decoded_bytes = options.max_image_bytes = 4 << 20;
    dio_model model = {0};
    if (!expect_one_of(dio_model_load_memory(bytes, size, &options, &model), DIO_MODEL_INVALID, DIO_LIMIT,
                       DIO_UNSUPPORTED, DIO_IO, DIO_GLTF_INVALID, DIO_GLTF_UNSUPPORTED, DIO_GLTF_URI)) {
        check_model(model);
    }
    dio_model_destroy(model);
    return true;
}
