#include "view/screen.h"

#include "failure.h"

#include <string.h>

static const char compose_source[] =
    "struct Bar { progress: f32, top: f32 }\n"
    "@group(0) @binding(0) var<uniform> bar: Bar;\n"
    "@group(0) @binding(1) var picture: texture_2d<f32>;\n"
    "@group(0) @binding(2) var smoothly: sampler;\n"
    "fn over(front: vec4f, back: vec3f) -> vec3f { return front.rgb + back * (1.0 - front.a); }\n"
    "@fragment fn fs_main(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {\n"
    "    let grain = (fract(dot(pixel.xy, vec2f(0.7548777, 0.5698403))) - 0.5) / 255.0; // hides the gradient's bands\n"
    "    let vignette = smoothstep(0.0, 0.85, distance(uv, vec2f(0.5, 0.42)));\n"
    "    var color = mix(vec3f(0.27, 0.28, 0.31), vec3f(0.12, 0.125, 0.145), vignette) + grain;\n"
    "    color = over(textureSampleLevel(picture, smoothly, uv, 0.0), color);\n"
    "    let on_bar = pixel.y > bar.top && uv.x < bar.progress;\n"
    "    return vec4f(select(color, vec3f(0.53, 0.73, 1.0), on_bar), 1.0);\n"
    "}\n";
static const float bar_height = 3;

bool screen_open(dio_gpu gpu, extent size, dio_target picture, screen *out) {
    *out = (screen){.gpu = gpu};
    dio_window_options options = dio_window_defaults();
    options.width = size.width;
    options.height = size.height;
    dio_shader shader = {0};
    dio_sampler sampler;
    bool opened =
        ok(dio_window_create(gpu, &options, &out->window)) && ok(dio_canvas_create(gpu, &out->canvas)) &&
        ok(dio_shader_create(gpu, compose_source, NULL, &shader)) &&
        ok(dio_effect_create(shader, NULL, &out->compose)) && ok(dio_sampler_get(gpu, NULL, &sampler)) &&
        ok(dio_draw_set(out->compose, DIO_VALUES(DIO_RESOURCE("picture", picture), DIO_RESOURCE("smoothly", sampler))));
    dio_shader_destroy(shader);
    return opened;
}

void screen_close(screen *display) {
    dio_window_destroy(display->window);
    dio_canvas_destroy(display->canvas);
}

bool screen_show(screen *display, const overlay *words, double progress, bool must) {
    bool changed = memcmp(&display->words, words, sizeof *words) != 0;
    if (!changed && !must) return true;
    memcpy(&display->words, words, sizeof *words);
    float bar_top = (float)words->height - bar_height * words->scale;
    dio_frame frame;
    if ((changed && !ok(paint_overlay(words, display->canvas))) ||
        !ok(dio_draw_set(display->compose,
                         DIO_VALUES(DIO_FLOATS("progress", (float)progress), DIO_FLOATS("top", bar_top)))) ||
        !ok(dio_frame_begin(display->gpu, &frame))) {
        return false;
    }
    dio_frame_effect(frame, dio_window_target(display->window), display->compose); // an error sticks to the frame
    dio_canvas_draw(display->canvas, frame, dio_window_target(display->window), NULL);
    return ok(dio_frame_submit(frame));
}
