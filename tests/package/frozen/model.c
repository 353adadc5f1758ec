// From glTF to a PNG and back. The model is a red, unlit triangle with the corners (0, 0), (4, 0) and (0, 4).
#include "check.h"

#include <diorama/diorama.h>

static const char triangle[] =
    "{\"asset\": {\"version\": \"2.0\"}, \"extensionsUsed\": [\"KHR_materials_unlit\"],"
    "\"buffers\": [{\"byteLength\": 36,"
    "  \"uri\": \"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAQAAAAAAAAAAAAAAAAAAAgEAAAAAA\"}],"
    "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}],"
    "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"type\": \"VEC3\", \"count\": 3,"
    "  \"min\": [0, 0, 0], \"max\": [4, 4, 0]}],"
    "\"materials\": [{\"pbrMetallicRoughness\": {\"baseColorFactor\": [1, 0, 0, 1]},"
    "  \"extensions\": {\"KHR_materials_unlit\": {}}}],"
    "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"material\": 0}]}],"
    "\"nodes\": [{\"mesh\": 0}], \"scenes\": [{\"nodes\": [0]}]}";

// Two pixels a side, from -1 to 1.
static int photograph(const dio_stage_content *content, dio_image *out) {
    dio_camera camera = dio_camera_defaults();
    TRY(dio_look_at((dio_vec3){0, 0, 5}, (dio_vec3){0, 0, 0}, (dio_vec3){0, 1, 0}, &camera.view));
    TRY(dio_orthographic(&(dio_view_box){-1, 1, -1, 1, 1, 10}, &camera.projection));

    dio_scene scene = dio_scene_defaults();
    scene.surfaces = content->surfaces;
    scene.surface_count = content->surface_count;
    scene.surface_stride = content->surface_stride;
    scene.camera = &camera;
    scene.background = (dio_rgba){0, 0, 1, 1};
    scene.tone_map = DIO_TONE_MAP_NONE;

    dio_gpu gpu;
    dio_target target;
    dio_renderer renderer;
    dio_frame frame;
    dio_render_stats stats = dio_render_stats_defaults();
    TRY(dio_gpu_create(NULL, &gpu));
    TRY(dio_target_create(gpu, 2, 2, NULL, &target));
    TRY(dio_renderer_create(gpu, NULL, &renderer));
    TRY(dio_frame_begin(gpu, &frame));
    TRY(dio_renderer_render(renderer, frame, target, &scene, &stats));
    TRY(dio_frame_submit(frame));
    TRY(dio_target_read_image(target, out));
    CHECK(stats.surface_count == 1 && stats.triangle_count == 1);
    dio_gpu_destroy(gpu);
    return 0;
}

static int check_through_png(dio_image picture) {
    void *file;
    size_t size;
    dio_image decoded;
    dio_pixels pixels;
    dio_image_encode_options options = dio_image_encode_defaults();
    options.format = DIO_IMAGE_FORMAT_PNG;
    TRY(dio_image_encode(picture, &options, &file, &size));
    TRY(dio_image_decode(file, size, NULL, &decoded));
    TRY(dio_image_get_pixels(decoded, &pixels));
    const uint8_t *rgba = pixels.data;
    for (int pixel = 0; pixel < 4; pixel++, rgba += 4) {
        bool is_top_right = pixel == 1;
        CHECK(rgba[0] == (is_top_right ? 255 : 0) && rgba[1] == 0 && rgba[2] == (is_top_right ? 0 : 255));
    }
    dio_image_destroy(decoded);
    dio_free(file);
    return 0;
}

int main(void) {
    dio_model model;
    dio_stage stage;
    dio_stage_content content = dio_stage_content_defaults();
    TRY(dio_model_load_memory(triangle, sizeof triangle - 1, NULL, &model));
    TRY(dio_stage_create(model, NULL, &stage));
    TRY(dio_stage_update(stage, &content));

    dio_image picture = {0};
    int failed = photograph(&content, &picture) || check_through_png(picture);
    dio_image_destroy(picture);
    dio_stage_destroy(stage);
    dio_model_destroy(model);
    return failed;
}
