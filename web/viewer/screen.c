#include "screen.h"

#include <string.h>

// Enlarges a draft, and multiplies by alpha before it mixes.
static const char present_source[] =
    "@group(0) @binding(0) var picture: texture_2d<f32>;\n"
    "fn light_at(texel: vec2f) -> vec4f {\n"
    "    let color = textureLoad(picture, min(vec2u(texel), textureDimensions(picture) - 1u), 0);\n"
    "    return vec4f(color.rgb * color.a, color.a);\n"
    "}\n"
    "@fragment fn fs_main(@location(0) uv: vec2f) -> @location(0) vec4f {\n"
    "    let at = max(uv * vec2f(textureDimensions(picture)) - 0.5, vec2f(0.0));\n"
    "    let above = mix(light_at(at), light_at(at + vec2f(1.0, 0.0)), fract(at.x));\n"
    "    let below = mix(light_at(at + vec2f(0.0, 1.0)), light_at(at + 1.0), fract(at.x));\n"
    "    return mix(above, below, fract(at.y));\n"
    "}\n";

dio_status screen_open(dio_gpu gpu, dio_target picture, screen *out) {
    *out = (screen){.gpu = gpu};
    dio_window_options options = dio_window_defaults();
    options.clear_color.a = 0;
    dio_shader shader = {0};
    dio_status status = dio_window_create(gpu, &options, &out->window);
    if (!status) status = dio_shader_create(gpu, present_source, NULL, &shader);
    if (!status) status = dio_effect_create(shader, NULL, &out->present);
    if (!status) status = dio_draw_set(out->present, DIO_VALUES(DIO_RESOURCE("picture", picture)));
    dio_shader_destroy(shader);
    return status;
}

dio_status screen_present(const screen *self) {
    dio_frame frame;
    dio_status status = dio_frame_begin(self->gpu, &frame);
    if (status) return status;
    dio_frame_effect(frame, dio_window_target(self->window), self->present); // an error sticks to the frame
    return dio_frame_submit(frame);
}

// 1, -1 or 0.
static float struck_of(const dio_input *input, int more, int less) {
    const uint32_t struck = DIO_PRESSED | DIO_REPEATED;
    return (float)(dio_key_is(input, more, struck) - dio_key_is(input, less, struck));
}

// The left button orbits. The others pan, and so does the left one with Shift. The keys stand in for the pointer, a few
// degrees or a notch at a time.
dio_status steer_by_input(dio_viewer viewer, const dio_input *input) {
    const float step = (float)input->height / 24;
    const dio_vec2 none = {0, 0};
    const dio_vec2 left = {input->drag[DIO_BUTTON_LEFT].x + step * struck_of(input, DIO_KEY_RIGHT, DIO_KEY_LEFT),
                           input->drag[DIO_BUTTON_LEFT].y + step * struck_of(input, DIO_KEY_DOWN, DIO_KEY_UP)};
    bool is_shifted = dio_key_is(input, DIO_KEY_SHIFT, DIO_HELD | DIO_RELEASED);
    dio_vec2 slide = is_shifted ? left : none;
    slide.x += input->drag[DIO_BUTTON_RIGHT].x + input->drag[DIO_BUTTON_MIDDLE].x;
    slide.y += input->drag[DIO_BUTTON_RIGHT].y + input->drag[DIO_BUTTON_MIDDLE].y;
    float zoom = input->wheel.y + (float)((strpbrk(input->text, "+=") != NULL) - (strchr(input->text, '-') != NULL));
    return dio_viewer_steer(viewer, is_shifted ? none : left, slide, zoom);
}
