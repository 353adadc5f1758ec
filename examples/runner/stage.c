#include "stage.h"

#include <math.h>

dio_status example_stage_start(const example_context *context, example_stage *stage) {
    dio_environment_options options = dio_environment_options_defaults();
    options.size = 128;
    stage->studio = dio_environment_defaults();

    dio_image panorama = {0};
    dio_environment_generator generator = {0};
    TRY(dio_studio_image_create(512, &panorama));
    dio_status status = dio_environment_generator_create(context->gpu, &generator);
    if (!status) status = dio_environment_from_image(generator, panorama, &options, &stage->studio);
    dio_environment_generator_destroy(generator);
    dio_image_destroy(panorama);
    return status ? status : dio_renderer_create(context->gpu, NULL, &stage->renderer);
}

dio_status example_stage_render(const example_context *context, example_stage *stage, dio_frame frame,
                                dio_scene scene) {
    dio_camera camera = dio_camera_defaults();
    TRY(example_steer(context, &stage->lens, &stage->rig));
    TRY(dio_camera_follow_rig(&camera, &stage->rig, &stage->lens, dio_target_aspect(context->target)));

    scene.camera = &camera;
    scene.environment = &stage->studio;
    scene.samples = context->is_still ? 8 : 1;
    scene.msaa = !context->is_still;
    return dio_renderer_render(stage->renderer, frame, context->target, &scene, NULL);
}

dio_status example_checkers(uint8_t dark, uint8_t light, dio_image *out) {
    enum { SIZE = 256, SQUARE = SIZE / 8 };
    static uint8_t pixels[SIZE][SIZE][4];
    for (int y = 0; y < SIZE; y++) {
        for (int x = 0; x < SIZE; x++) {
            uint8_t *pixel = pixels[y][x];
            pixel[0] = pixel[1] = pixel[2] = (x / SQUARE + y / SQUARE) % 2 ? dark : light;
            pixel[3] = 255;
        }
    }
    return dio_image_create(&(dio_pixels){SIZE, SIZE, DIO_PIXEL_UINT8, pixels}, out);
}

dio_material example_material(uint32_t srgb, float roughness, float glow) {
    dio_material material = dio_material_defaults();
    material.base_color = dio_with_alpha(dio_srgb_hex(srgb), 1);
    material.metallic = 0, material.roughness = roughness;
    material.emissive = dio_srgb_hex(srgb), material.emissive_strength = glow;
    return material;
}

float example_scatter(int index) {
    double wave = sin(index * 127.1 + 3) * 43758.5453;
    return (float)(wave - floor(wave));
}
