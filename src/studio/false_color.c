#include "studio/false_color.h"

#include "base/error.h"

// An sRGB target keeps the dark tones, and gives back linear values (IEC 61966-2-1).
static const char albedo_source[] = "@group(0) @binding(0) var values: texture_2d<f32>;\n"
                                    "@fragment fn fs_main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {\n"
                                    "    let c = textureLoad(values, vec2i(pixel.xy), 0);\n"
                                    "    return vec4f(select(1.055 * pow(c.rgb, vec3f(1.0 / 2.4)) - 0.055, 12.92 * "
                                    "c.rgb, c.rgb < vec3f(0.0031308)), c.a);\n"
                                    "}\n";

// Steps by irrational fractions of the colour cube keep neighbouring numbers apart.
static const char id_source[] =
    "@group(0) @binding(0) var values: texture_2d<u32>;\n"
    "@fragment fn fs_main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {\n"
    "    let pick = textureLoad(values, vec2i(pixel.xy), 0);\n"
    "    let hash = (pick.w + 7919u * pick.z) * vec3u(0xD1B54A33u, 0xABC98389u, 0x8CB92BA7u);\n"
    "    return select(vec4f(0.0), vec4f(0.2 + 0.8 * vec3f(hash >> vec3u(24u)) / 255.0, 1.0), pick.w != 0u);\n"
    "}\n";

void dio_false_color_release(dio_false_color *self) {
    dio_draw_destroy(self->paint);
    dio_target_destroy(self->values);
    *self = (dio_false_color){0};
}

static dio_status prepare(dio_false_color *self, dio_gpu gpu, dio_shot_output output) {
    if (self->output == (uint32_t)output) return DIO_OK;
    dio_false_color_release(self);
    dio_target_options options = dio_target_defaults();
    options.formats[0] = output == DIO_SHOT_ID ? DIO_FORMAT_RGBA32_UINT : DIO_FORMAT_RGBA8_SRGB;
    dio_shader shader = {0};
    dio_status status = dio_target_create(gpu, 1, 1, &options, &self->values);
    if (!status) status = dio_shader_create(gpu, output == DIO_SHOT_ID ? id_source : albedo_source, NULL, &shader);
    if (!status) status = dio_effect_create(shader, NULL, &self->paint);
    if (!status) status = dio_draw_set(self->paint, DIO_VALUES(DIO_RESOURCE("values", self->values)));
    dio_shader_destroy(shader);
    if (!status) self->output = output;
    return status;
}

dio_status dio_false_color_draw(dio_false_color *self, const dio_studio_state *studio, dio_scene *scene,
                                dio_shot_output output, dio_target picture) {
    dio_target_info size = dio_target_info_defaults();
    dio_frame frame;
    DIO_TRY(prepare(self, studio->gpu, output));
    DIO_TRY(dio_target_get_info(picture, &size));
    DIO_TRY(dio_target_resize(self->values, size.width, size.height));
    DIO_TRY(dio_frame_begin(studio->gpu, &frame));
    scene->outputs[output == DIO_SHOT_ID ? DIO_OUTPUT_ID : DIO_OUTPUT_ALBEDO] = dio_target_color(self->values, 0);
    dio_renderer_render(studio->renderer, frame, (dio_target){0}, scene, NULL); // an error sticks to the frame
    dio_frame_effect(frame, picture, self->paint);
    return dio_frame_submit(frame);
}
