// glTF and GLB: loading, and posing whatever loads.
#include "fuzz/fuzzer.h"

#include <diorama/model.h>

#include <string.h>

#define expect_posed(status) expect_one_of(status, DIO_SCENE_VALUE, DIO_LIMIT)

typedef struct input {
    const uint8_t *bytes;
    size_t size;
} input;

// Every file that the model names holds the model's own bytes, but for the lost ones.
static bool read_input_again(const char *path, const void **out_bytes, size_t *out_size, void *user) {
    const input *file = user;
    *out_bytes = file->bytes, *out_size = file->size;
    return !strstr(path, "lost");
}

// The loader's meshes skip no check that an application's must pass.
static void check_surface(dio_stage stage, size_t index, const dio_surface *surface) {
    dio_mesh_data data = dio_mesh_data_defaults();
    dio_mesh copy;
    assert_ok(dio_mesh_get_data(surface->mesh, &data));
    assert_ok(dio_mesh_create(&data, &copy));
    dio_mesh_destroy(copy);
    size_t instances = dio_instances_count(surface->instances), poses = surface->pose_per_instance ? instances : 1;
    assert_readable(surface->joints, poses * surface->joint_count * sizeof(dio_mat4));
    assert_readable(surface->morph_weights, poses * surface->morph_weight_count * sizeof(float));
    dio_stage_source source = dio_stage_source_defaults();
    if (instances) assert_ok(dio_stage_get_source(stage, index, instances - 1, &source));
}

static void look_at(dio_model model, dio_stage stage) {
    dio_stage_content content = dio_stage_content_defaults();
    if (expect_posed(dio_stage_update(stage, &content))) return;
    for (size_t i = 0; i < DIO_MIN(content.surface_count, 8); i++) check_surface(stage, i, &content.surfaces[i]);
    dio_dvec3 center;
    dio_bounds box;
    dio_stage_camera camera = dio_stage_camera_defaults();
    expect_posed(dio_stage_get_bounds(stage, DIO_NO_INDEX, &center, &box));
    for (uint32_t i = 0; i < DIO_MIN(dio_model_count(model, DIO_MODEL_CAMERAS), 2); i++) {
        expect_one_of(dio_stage_get_camera(stage, 0, i, &camera), DIO_SCENE_VALUE, DIO_GLTF_INVALID);
    }
}

// DIO_NO_INDEX for an empty list.
static uint32_t last_of(dio_model model, dio_model_list list) {
    return dio_model_count(model, list) - 1;
}

static void pose(dio_model model) {
    dio_stage stage;
    if (expect_posed(dio_stage_create(model, NULL, &stage))) return;
    look_at(model, stage);
    dio_playback playback = dio_playback_defaults();
    playback.next_animation = last_of(model, DIO_MODEL_ANIMATIONS);
    if (playback.next_animation != DIO_NO_INDEX) playback.animation = 0;
    playback.time = 0.4, playback.next_time = 1.7, playback.fade = 0.5f;
    expect_posed(dio_stage_set_placement_count(stage, 2));
    expect_posed(dio_stage_set_variant(stage, last_of(model, DIO_MODEL_VARIANTS)));
    expect_posed(dio_stage_animate(stage, 0, &playback, 1, 0));
    look_at(model, stage);
    expect_posed(dio_stage_set_scene(stage, last_of(model, DIO_MODEL_SCENES)));
    look_at(model, stage);
    dio_stage_destroy(stage);
}

static void read_lists(dio_model model) {
    for (dio_model_list list = DIO_MODEL_SCENES; list <= DIO_MODEL_WARNINGS; list++) {
        uint32_t index = last_of(model, list);
        if (index == DIO_NO_INDEX) continue;
        expect_one_of(dio_model_find(model, list, dio_model_name(model, list, index), &index), DIO_GLTF_NOT_FOUND);
    }
    dio_model_node node = dio_model_node_defaults();
    for (uint32_t i = 0; i < dio_model_count(model, DIO_MODEL_NODES); i++)
        assert_ok(dio_model_get_node(model, i, &node));
}

bool try_input(const uint8_t *bytes, size_t size) {
    dio_model_options options = dio_model_defaults();
    options.read = read_input_again, options.user = &(input){bytes, size};
    options.max_file_bytes = options.max_decoded_bytes = options.max_image_bytes = 4 << 20;
    options.max_triangles = 1 << 20;
    options.max_texture_size = 2;
    dio_model model;
    if (expect_one_of(dio_model_load_memory(bytes, size, &options, &model), DIO_GLTF_INVALID, DIO_GLTF_UNSUPPORTED,
                      DIO_GLTF_URI, DIO_MODEL_INVALID, DIO_UNSUPPORTED, DIO_IO, DIO_LIMIT)) {
        return true;
    }
    read_lists(model);
    pose(model);
    dio_model_destroy(model);
    return true;
}
