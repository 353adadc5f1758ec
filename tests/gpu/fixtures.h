// Small shaders and objects that several of these programs use.
#pragma once

#include "support/gpu.h"

#include <diorama/bridge.h>
#include <diorama/bundle.h>

#define BYTE (1.01 / 255)

// An effect that paints the uniform `color`.
#define PAINT_WGSL                                     \
    "@group(0) @binding(0) var<uniform> color: vec4f;" \
    "@fragment fn fs_main() -> @location(0) vec4f { return color; }"

// An effect that copies `picture`, texel for texel.
#define LOAD_WGSL                                                                \
    "@group(0) @binding(0) var picture: texture_2d<f32>;"                        \
    "@fragment fn fs_main(@builtin(position) at: vec4f) -> @location(0) vec4f {" \
    "    return textureLoad(picture, vec2i(at.xy), 0); }"

// Draws a bridge of make_crates over make_square: each crate in its tint, with its kind in alpha as kind / 255.
#define CRATES_WGSL                                                                                                    \
    "struct Out { @builtin(position) clip: vec4f, @location(0) color: vec4f }"                                         \
    "@vertex fn vs_main(@location(0) position: vec2f, @location(3) world0: vec4f, @location(4) world1: vec4f,"         \
    "    @location(5) world2: vec4f, @location(6) world3: vec4f, @location(7) tint: vec3f, @location(8) kind: u32) "   \
    "-> Out {"                                                                                                         \
    "    return Out(mat4x4f(world0, world1, world2, world3) * vec4f(position, 0, 1), vec4f(tint, f32(kind) / 255)); }" \
    "@fragment fn fs_main(in: Out) -> @location(0) vec4f { return in.color; }"

enum { CRATE_STRIDE = 80 };

// `options` may be NULL.
dio_draw make_effect(const char *source, const dio_draw_options *options);
dio_draw make_draw(const char *source, dio_geometry geometry, const dio_draw_options *options);
dio_draw make_paint(const dio_draw_options *options, float r, float g, float b, float a);
dio_texture make_texture(uint32_t width, uint32_t height, dio_format format, dio_texture_kind kind, uint32_t layers,
                         uint32_t mips);
dio_buffer make_buffer(uint32_t usage, const void *data, size_t size);
dio_sampler make_sampler(dio_filter filter);

// From -1 to 1, indexed and counter-clockwise, with a vec2f `position` at location 0.
dio_geometry make_square(dio_gpu gpu);
// An empty collection with a float32x3 `tint` and a uint32 `kind`.
dio_instances make_crates(size_t capacity);
// A crate that fills one of `columns` columns of the target.
dio_instance add_crate(dio_instances crates, uint32_t column, uint32_t columns, dio_rgb tint, uint32_t kind);

// Submits one pass with one call, and returns the frame's status. `call` may be NULL.
dio_status render(dio_target target, dio_draw draw, const dio_draw_call *call);
dio_status render_bundle(dio_target target, dio_bundle bundle);

// What follows every error: the device is as good as before.
void assert_next_frame_renders(void);
