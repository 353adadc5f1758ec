// Buffers and textures: writing, copying, resampling, binding and reading back.
#include "fixtures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void buffers_keep_what_is_written_in_order(void **state) {
    dio_buffer first = make_buffer(DIO_BUFFER_VERTEX, "0123456789", 10), second = make_buffer(0, NULL, 12);
    assert_ok(dio_buffer_write(first, 4, "abcd", 4));
    assert_ok(dio_buffer_copy(first, 0, second, 4, 8));
    assert_ok(dio_buffer_write(first, 8, "yz", 2));
    char bytes[16];
    assert_ok(dio_buffer_read(first, 0, bytes, 10));
    assert_memory_equal(bytes, "0123abcdyz", 10);
    assert_ok(dio_buffer_resize(second, 16));
    assert_int_equal(dio_buffer_size(second), 16);
    assert_ok(dio_buffer_read(second, 0, bytes, 16));
    assert_memory_equal(bytes,
                        "\0\0\0\0"
                        "0123abcd\0\0\0\0",
                        16);

    assert_fails(dio_buffer_write(first, 2, "abcd", 4), DIO_ARGUMENT, "multiples of 4");
    assert_fails(dio_buffer_write(first, 8, "abcd", 4), DIO_ARGUMENT, "do not fit");
    assert_fails(dio_buffer_write(first, SIZE_MAX - 3, "abcd", 4), DIO_ARGUMENT, "do not fit");
    assert_fails(dio_buffer_write(first, 0, NULL, 4), DIO_ARGUMENT, "data");
    assert_fails(dio_buffer_copy(first, 0, first, 4, 4), DIO_ARGUMENT, "itself");
    assert_fails(dio_buffer_create(test_gpu(), 0, NULL, SIZE_MAX, &first), DIO_LIMIT, "limit");
    assert_fails(dio_buffer_create(test_gpu(), 64, NULL, 4, &first), DIO_ARGUMENT, "usage");
}

static void queue_writes_go_first_and_outlast_a_cancel(void **state) {
    dio_buffer buffer = make_buffer(0, "aaaa", 4), copy = make_buffer(0, "........cccc", 12);
    dio_frame frame = begin_frame();
    dio_frame_copy_buffer(frame, buffer, 0, copy, 0, 4);
    dio_frame_write_buffer(frame, buffer, 0, "FFFF", 4);
    dio_frame_copy_buffer(frame, buffer, 0, copy, 4, 4);
    dio_frame_clear_buffer(frame, copy, 8, 4);
    assert_ok(dio_buffer_write(buffer, 0, "QQQQ", 4));
    assert_ok(dio_frame_submit(frame));
    char bytes[12];
    assert_ok(dio_buffer_read(copy, 0, bytes, 12));
    assert_memory_equal(bytes, "QQQQFFFF\0\0\0\0", 12);

    frame = begin_frame();
    assert_ok(dio_buffer_write(copy, 0, "kept", 4));
    dio_frame_write_buffer(frame, copy, 4, "lost", 4);
    dio_frame_cancel(frame);
    assert_ok(dio_buffer_read(copy, 0, bytes, 8));
    assert_memory_equal(bytes, "keptFFFF", 8);
}

static void large_uploads_arrive_whole(void **state) {
    enum { WORDS = 1500000 };
    uint32_t *words = malloc(sizeof *words * 2 * WORDS);
    dio_buffer buffer = make_buffer(0, NULL, sizeof *words * WORDS);
    for (uint32_t round = 0; round < 6; round++) {
        for (uint32_t i = 0; i < WORDS; i++) words[i] = i * 2654435761U + round;
        assert_ok(dio_buffer_write(buffer, 0, words, sizeof *words * WORDS));
        assert_ok(dio_frame_submit(begin_frame()));
    }
    assert_ok(dio_buffer_read(buffer, 0, words + WORDS, sizeof *words * WORDS));
    assert_int_equal(memcmp(words, words + WORDS, sizeof *words * WORDS), 0);
    free(words);
    dio_buffer_destroy(buffer);
}

static bool is_depth(dio_format format) {
    return format >= DIO_FORMAT_DEPTH16_UNORM;
}

static void every_colour_format_round_trips(void **state) {
    uint8_t written[3 * 2 * 16], read[sizeof written];
    for (size_t i = 0; i < sizeof written; i++) written[i] = (uint8_t)(17 + i * 7 % 43); // normal as halves and floats
    for (dio_format format = DIO_FORMAT_R8_UNORM; !is_depth(format); format++) {
        size_t size = 3 * 2 * (size_t)dio_format_size(format);
        dio_texture texture = make_texture(3, 2, format, DIO_TEXTURE_2D, 1, 1);
        assert_ok(dio_texture_write(texture, NULL, written, size, 0));
        assert_ok(dio_texture_read(texture, NULL, read, size));
        if (memcmp(read, written, size) != 0) fail_msg("%s changed", dio_format_name(format));
    }
}

static void every_colour_format_clears_to_the_same_colour(void **state) {
    for (dio_format format = DIO_FORMAT_R8_UNORM; format <= DIO_FORMAT_RGBA32_FLOAT; format++) {
        dio_target target = make_target(2, 2, format, DIO_FORMAT_NONE);
        dio_frame frame = begin_frame();
        dio_frame_begin_clear_pass(frame, target, (dio_rgba){0.2F, 1, 0, 1});
        assert_ok(dio_frame_submit(frame));
        const char *name = dio_format_name(format);
        float red = strstr(name, "srgb") ? 1.055F * powf(0.2F, 1 / 2.4F) - 0.055F : 0.2F;
        assert_color(read_pixel(target, 1, 1), BYTE, red, strchr(name, 'g') ? 1 : 0, 0, 1);
    }
}

static void a_partial_write_changes_only_its_region(void **state) {
    dio_texture texture = make_texture(8, 4, DIO_FORMAT_R8_UNORM, DIO_TEXTURE_ARRAY, 3, 2);
    uint64_t version = dio_texture_version(texture);
    assert_ok(dio_texture_write(texture, &(dio_region){1, 1, 0, 1, 2, 2, 2}, "ab.cd.ef.gh", 11, 3));
    assert_true(dio_texture_version(texture) > version);
    dio_frame frame = begin_frame();
    dio_frame_write_texture(frame, texture, &(dio_region){1, 3, 1, 0, 1, 1, 3}, "XYZ", 3, 0);
    assert_ok(dio_frame_submit(frame));
    char texels[24];
    assert_ok(dio_texture_read(texture, &(dio_region){1, 0, 0, 0, DIO_ALL, DIO_ALL, DIO_ALL}, texels, 24));
    assert_memory_equal(texels,
                        "\0\0\0\0\0\0\0X"
                        "\0ab\0\0cdY"
                        "\0ef\0\0ghZ",
                        24);

    assert_fails(dio_texture_write(texture, &(dio_region){1, 3, 0, 0, 2, 1, 1}, "ab", 2, 0), DIO_ARGUMENT, "outside");
    assert_fails(dio_texture_write(texture, &(dio_region){2, 0, 0, 0, 1, 1, 1}, "a", 1, 0), DIO_ARGUMENT, "mip 2");
    assert_fails(dio_texture_write(texture, NULL, "ab", 2, 0), DIO_ARGUMENT, "do not cover");
    assert_fails(dio_texture_write(texture, NULL, texels, 24, SIZE_MAX), DIO_ARGUMENT, "do not cover");
    assert_fails(dio_texture_read(texture, NULL, texels, 24), DIO_ARGUMENT, "size");
}

static void bad_descriptions_are_refused(void **state) {
    dio_texture texture;
    dio_texture_options options = dio_texture_defaults();
    assert_fails(dio_texture_create(test_gpu(), 0, 4, NULL, &texture), DIO_ARGUMENT, "0x4");
    assert_fails(dio_texture_create(test_gpu(), 4, UINT32_MAX, NULL, &texture), DIO_LIMIT, "a side");
    options.mips = 4;
    assert_fails(dio_texture_create(test_gpu(), 4, 7, &options, &texture), DIO_ARGUMENT, "1 to 3");
    options.kind = DIO_TEXTURE_CUBE;
    assert_fails(dio_texture_create(test_gpu(), 8, 16, &options, &texture), DIO_ARGUMENT, "square");
    options.format = (dio_format)99;
    assert_fails(dio_texture_create(test_gpu(), 8, 8, &options, &texture), DIO_ARGUMENT, "format");

    dio_target target;
    dio_target_options target_options = dio_target_defaults();
    target_options.samples = 2;
    assert_fails(dio_target_create(test_gpu(), 4, 4, &target_options, &target), DIO_ARGUMENT, "samples");
    target_options.samples = 4;
    target_options.formats[0] = DIO_FORMAT_RGBA32_FLOAT;
    assert_fails(dio_target_create(test_gpu(), 4, 4, &target_options, &target), DIO_UNSUPPORTED, "4 samples");
    target_options.samples = 1;
    target_options.formats[1] = target_options.formats[2] = DIO_FORMAT_RGBA32_FLOAT;
    if (test_gpu_info()->max_color_bytes_per_sample < 48) { // WebGL2 has no such limit
        assert_fails(dio_target_create(test_gpu(), 4, 4, &target_options, &target), DIO_LIMIT, "48 bytes");
    }
    target_options.formats[0] = DIO_FORMAT_DEPTH32_FLOAT;
    assert_fails(dio_target_create(test_gpu(), 4, 4, &target_options, &target), DIO_ARGUMENT, "colour");

    dio_sampler sampler;
    dio_sampler_options filtering = dio_sampler_defaults();
    filtering.anisotropy = 16;
    assert_ok(dio_sampler_get(test_gpu(), &filtering, &sampler));
    assert_int_not_equal(sampler.id, make_sampler(DIO_FILTER_LINEAR).id);
    assert_int_equal(make_sampler(DIO_FILTER_LINEAR).id, make_sampler(DIO_FILTER_LINEAR).id);
    filtering.mip_filter = DIO_FILTER_NEAREST;
    assert_fails(dio_sampler_get(test_gpu(), &filtering, &sampler), DIO_ARGUMENT, "anisotropy");
}

// OpenGL has a different kind of texture for each of these counts, unless it is told otherwise.
static void arrays_of_any_length_are_sampled_as_arrays(void **state) {
    dio_draw effect = make_effect("@group(0) @binding(0) var layers: texture_2d_array<f32>;"
                                  "@group(0) @binding(1) var taker: sampler;"
                                  "@fragment fn fs_main(@builtin(position) at: vec4f) -> @location(0) vec4f {"
                                  "    return textureSample(layers, taker, vec2f(0.5), i32(at.x)); }",
                                  NULL);
    static const uint32_t counts[] = {1, 2, 6, 12};
    uint8_t texels[12];
    for (size_t i = 0; i < 12; i++) texels[i] = (uint8_t)(20 * (i + 1));
    for (size_t i = 0; i < 4; i++) {
        dio_texture array = make_texture(1, 1, DIO_FORMAT_R8_UNORM, DIO_TEXTURE_ARRAY, counts[i], 1);
        assert_ok(dio_texture_write(array, NULL, texels, counts[i], 0));
        assert_ok(dio_draw_set(
            effect, DIO_VALUES(DIO_RESOURCE("layers", array), DIO_RESOURCE("taker", make_sampler(DIO_FILTER_LINEAR)))));
        dio_target target = make_target(counts[i], 1, DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE);
        assert_ok(render(target, effect, NULL));
        const dio_rgba *pixels = read_pixels(target);
        for (size_t layer = 0; layer < counts[i]; layer++) assert_near(pixels[layer].r * 255, texels[layer], 0.5);
    }
}

static void cube_faces_are_drawn_sampled_copied_and_read(void **state) {
    dio_texture cube = make_texture(2, 2, DIO_FORMAT_RGBA16_FLOAT, DIO_TEXTURE_CUBE, 0, DIO_ALL);
    dio_draw gradient = make_effect("@group(0) @binding(0) var<uniform> face: f32;"
                                    "@fragment fn fs_main(@location(0) uv: vec2f) -> @location(0) vec4f {"
                                    "    return vec4f(uv, face, 1); }",
                                    NULL);
    dio_frame frame = begin_frame();
    for (uint32_t face = 0; face < 6; face++) {
        dio_target target = {0};
        assert_ok(dio_target_from_textures(&(dio_attachment){cube, 0, face}, 1, NULL, &target));
        assert_ok(dio_draw_set(gradient, DIO_VALUES(DIO_FLOATS("face", (float)face))));
        dio_frame_effect(frame, target, gradient);
        dio_target_destroy(target);
    }
    dio_frame_generate_mips(frame, cube, 0, DIO_ALL);
    dio_texture array = make_texture(2, 2, DIO_FORMAT_RGBA16_FLOAT, DIO_TEXTURE_ARRAY, 6, 1);
    dio_frame_copy_texture(frame, cube, NULL, array, NULL);
    dio_draw axes = make_effect("@group(0) @binding(0) var sky: texture_cube<f32>;"
                                "@group(0) @binding(1) var taker: sampler;"
                                "@fragment fn fs_main(@builtin(position) at: vec4f) -> @location(0) vec4f {"
                                "    var direction = vec3f(0); direction[i32(at.x) / 2] = f32(1 - i32(at.x) % 2 * 2);"
                                "    return textureSampleLevel(sky, taker, direction, 1); }",
                                NULL);
    assert_ok(dio_draw_set(
        axes, DIO_VALUES(DIO_RESOURCE("sky", cube), DIO_RESOURCE("taker", make_sampler(DIO_FILTER_NEAREST)))));
    dio_target target = make_target(6, 1, DIO_FORMAT_RGBA16_FLOAT, DIO_FORMAT_NONE);
    dio_frame_effect(frame, target, axes);
    assert_ok(dio_frame_submit(frame));
    for (uint32_t face = 0; face < 6; face++) {
        assert_color(read_pixel(target, face, 0), 2e-3, 0.5F, 0.5F, (float)face, 1);
        assert_color(read_layer(cube, 0, face)[1], 1e-3, 0.75F, 0.25F, (float)face, 1);
        assert_color(read_layer(array, 0, face)[2], 1e-3, 0.25F, 0.75F, (float)face, 1);
    }
}

static void mips_average_in_linear_light(void **state) {
    static const uint8_t checks[] = {255, 255, 255, 255, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255};
    dio_texture array = make_texture(2, 2, DIO_FORMAT_RGBA8_SRGB, DIO_TEXTURE_ARRAY, 3, DIO_ALL);
    for (uint32_t layer = 0; layer < 3; layer++) {
        dio_region region = dio_region_of(0, layer);
        assert_ok(dio_texture_write(array, &region, checks, sizeof checks, 0));
    }
    dio_frame frame = begin_frame();
    dio_frame_generate_mips(frame, array, 1, 1);
    assert_ok(dio_frame_submit(frame));
    float half = 1.055F * powf(0.5F, 1 / 2.4F) - 0.055F;
    assert_color(read_layer(array, 1, 1)[0], BYTE, half, half, half, 0.5F);
    assert_color(read_layer(array, 1, 0)[0], 0, 0, 0, 0, 0);
    assert_color(read_layer(array, 1, 2)[0], 0, 0, 0, 0, 0);
}

static void a_blit_filters_formats_that_cannot(void **state) {
    dio_texture ramp = make_texture(8, 1, DIO_FORMAT_R32_FLOAT, DIO_TEXTURE_2D, 1, 1);
    assert_false(dio_format_can(test_gpu(), DIO_FORMAT_R32_FLOAT, DIO_CAN_FILTER));
    assert_ok(dio_texture_write(ramp, NULL, (float[]){0, 8, 16, 48, 1, 2, 3, 2}, 32, 0));
    dio_texture array = make_texture(6, 1, DIO_FORMAT_RGBA32_FLOAT, DIO_TEXTURE_ARRAY, 2, 1);
    dio_frame frame = begin_frame();
    dio_frame_blit(frame, ramp, &(dio_region){0, 1, 0, 0, 2, 1, 1}, array, &(dio_region){0, 0, 0, 1, 4, 1, 1});
    dio_frame_blit(frame, ramp, NULL, array, &(dio_region){0, 5, 0, 1, 1, 1, 1});
    assert_ok(dio_frame_submit(frame));
    const dio_rgba *texels = read_layer(array, 0, 1);
    static const float expected[] = {8, 10, 14, 16, 0, 10}; // stretched, untouched, and the mean of all
    for (size_t i = 0; i < 6; i++) assert_near(texels[i].r, expected[i], 1e-3);

    frame = begin_frame();
    dio_frame_blit(frame, make_texture(1, 1, DIO_FORMAT_R32_UINT, DIO_TEXTURE_2D, 1, 1), NULL, ramp, NULL);
    assert_fails(dio_frame_submit(frame), DIO_UNSUPPORTED, "r32uint");
}

static void bgra_is_ordered_as_named(void **state) {
    dio_texture texture = make_texture(1, 1, DIO_FORMAT_BGRA8_UNORM, DIO_TEXTURE_2D, 1, 1);
    assert_ok(dio_texture_write(texture, NULL, (uint8_t[]){51, 102, 153, 255}, 4, 0));
    dio_target target = make_target(1, 1, DIO_FORMAT_BGRA8_UNORM, DIO_FORMAT_NONE);
    dio_draw load = make_effect("@group(0) @binding(0) var picture: texture_2d<f32>;"
                                "@fragment fn fs_main() -> @location(0) vec4f {"
                                "    return vec4f(textureLoad(picture, vec2i(0), 0).r, 0, 1, 1); }",
                                NULL);
    assert_ok(dio_draw_set(load, DIO_VALUES(DIO_RESOURCE("picture", texture))));
    assert_ok(render(target, load, NULL));
    dio_image image = {0};
    dio_pixels pixels;
    assert_ok(dio_target_read_image(target, &image));
    assert_ok(dio_image_get_pixels(image, &pixels));
    assert_int_equal(pixels.type, DIO_PIXEL_UINT8);
    assert_memory_equal(pixels.data, ((uint8_t[]){153, 0, 255, 255}), 4);
    dio_image_destroy(image);
}

static void half_floats_are_widened(void **state) {
    dio_texture texture = make_texture(1, 1, DIO_FORMAT_RGBA16_FLOAT, DIO_TEXTURE_2D, 1, 1);
    assert_ok(dio_texture_write(texture, NULL, (uint16_t[]){0x3c00, 0xc500, 0x7bff, 0x3555}, 8, 0));
    dio_target target = {0};
    assert_ok(dio_target_from_textures(&(dio_attachment){texture, 0, 0}, 1, NULL, &target));
    dio_image image = {0};
    dio_pixels pixels;
    assert_ok(dio_target_read_image(target, &image));
    assert_ok(dio_image_get_pixels(image, &pixels));
    assert_int_equal(pixels.type, DIO_PIXEL_FLOAT32);
    assert_color(*(const dio_rgba *)pixels.data, 0, 1, -5, 65504, 1365.0F / 4096);
    dio_image_destroy(image);
}

static void views_pick_mips_and_layers(void **state) {
    dio_texture texture = make_texture(2, 2, DIO_FORMAT_R8_UNORM, DIO_TEXTURE_2D, 1, 2), view = {0};
    dio_texture_view_options options = dio_texture_view_defaults();
    options.first_mip = 1;
    assert_ok(dio_texture_view(texture, &options, &view));
    assert_ok(dio_texture_write(view, NULL, (uint8_t[]){51}, 1, 0));
    dio_draw load = make_effect(LOAD_WGSL, NULL);
    dio_target target = make_target(1, 1, DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE);
    assert_ok(dio_draw_set(load, DIO_VALUES(DIO_RESOURCE("picture", view))));
    assert_ok(render(target, load, NULL));
    assert_color(read_pixel(target, 0, 0), 1e-6, 0.2F, 0, 0, 1);
    options.first_mip = 2;
    assert_fails(dio_texture_view(texture, &options, &view), DIO_ARGUMENT, "empty");
    dio_texture_destroy(texture);
    assert_fails(render(target, load, NULL), DIO_HANDLE, "destroyed");

    dio_texture array = make_texture(1, 1, DIO_FORMAT_R8_UNORM, DIO_TEXTURE_ARRAY, 2, 1);
    assert_ok(dio_texture_write(array, NULL, (uint8_t[]){0, 102}, 2, 0));
    assert_fails(dio_draw_set(load, DIO_VALUES(DIO_RESOURCE("picture", array))), DIO_SET_VALUE_INVALID, "one layer");
    options = dio_texture_view_defaults();
    options.first_layer = 1;
    assert_ok(dio_texture_view(array, &options, &view));
    dio_status status = dio_draw_set(load, DIO_VALUES(DIO_RESOURCE("picture", view)));
    assert_int_equal(status, test_gpu_info()->has_layer_views ? DIO_OK : DIO_UNSUPPORTED);
    if (status) return;
    assert_ok(render(target, load, NULL));
    assert_color(read_pixel(target, 0, 0), 1e-6, 0.4F, 0, 0, 1);
}

static void depth_is_loaded_compared_and_read(void **state) {
    dio_draw load = make_effect(LOAD_WGSL, NULL);
    dio_draw compare = make_effect("@group(0) @binding(0) var depth: texture_depth_2d;"
                                   "@group(0) @binding(1) var less: sampler_comparison;"
                                   "@fragment fn fs_main() -> @location(0) vec4f {"
                                   "    return vec4f(textureSampleCompareLevel(depth, less, vec2f(0.5), 0.2),"
                                   "                 textureSampleCompareLevel(depth, less, vec2f(0.5), 0.3), 0, 1); }",
                                   NULL);
    dio_sampler_options filtering = dio_sampler_defaults();
    filtering.compare = DIO_COMPARE_LESS;
    dio_sampler less = {0};
    assert_ok(dio_sampler_get(test_gpu(), &filtering, &less));
    dio_target result = make_target(2, 2, DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_NONE);
    for (dio_format format = DIO_FORMAT_DEPTH16_UNORM; format <= DIO_FORMAT_DEPTH32_FLOAT; format++) {
        dio_target depth = make_target(2, 2, DIO_FORMAT_NONE, format);
        dio_pass_options pass = dio_pass_defaults();
        pass.clear_depth = 0.25F;
        dio_frame frame = begin_frame();
        dio_frame_begin_pass(frame, depth, &pass);
        assert_ok(dio_draw_set(load, DIO_VALUES(DIO_RESOURCE("picture", depth))));
        dio_frame_effect(frame, result, load);
        assert_ok(dio_frame_submit(frame));
        assert_near(read_pixel(result, 1, 1).r, 0.25, 1e-4);
        assert_near(read_layer(dio_target_depth(depth), 0, 0)[3].r, 0.25, 1e-4);
        assert_ok(dio_draw_set(compare, DIO_VALUES(DIO_RESOURCE("depth", depth), DIO_RESOURCE("less", less))));
        assert_ok(render(result, compare, NULL));
        assert_color(read_pixel(result, 0, 0), 0, 1, 0, 0, 1);
    }
}

static void unfilterable_textures_need_a_nearest_sampler(void **state) {
    dio_draw effect = make_effect("@group(0) @binding(0) var picture: texture_2d<f32>;"
                                  "@group(1) @binding(0) var taker: sampler;"
                                  "@fragment fn fs_main() -> @location(0) vec4f {"
                                  "    return textureSample(picture, taker, vec2f(0.375, 0.5)); }",
                                  NULL);
    dio_texture floats = make_texture(2, 1, DIO_FORMAT_R32_FLOAT, DIO_TEXTURE_2D, 1, 1);
    dio_texture bytes = make_texture(2, 1, DIO_FORMAT_R8_UNORM, DIO_TEXTURE_2D, 1, 1);
    assert_ok(dio_texture_write(floats, NULL, (float[]){7, 9}, 8, 0));
    assert_ok(dio_texture_write(bytes, NULL, (uint8_t[]){0, 255}, 2, 0));
    dio_target target = make_target(1, 1, DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_NONE);
    assert_ok(dio_draw_set(
        effect, DIO_VALUES(DIO_RESOURCE("picture", bytes), DIO_RESOURCE("taker", make_sampler(DIO_FILTER_LINEAR)))));
    assert_ok(render(target, effect, NULL));
    assert_near(read_pixel(target, 0, 0).r, 0.25, BYTE);
    assert_ok(dio_draw_set(effect, DIO_VALUES(DIO_RESOURCE("picture", floats))));
    assert_fails(render(target, effect, NULL), DIO_SET_VALUE_INVALID, "cannot filter r32float");
    assert_ok(dio_draw_set(effect, DIO_VALUES(DIO_RESOURCE("taker", make_sampler(DIO_FILTER_NEAREST)))));
    assert_ok(render(target, effect, NULL));
    assert_near(read_pixel(target, 0, 0).r, 7, 0);
}

static void integer_textures_are_loaded_and_drawn(void **state) {
    dio_texture table = make_texture(1, 1, DIO_FORMAT_RGBA32_UINT, DIO_TEXTURE_2D, 1, 1);
    assert_ok(dio_texture_write(table, NULL, (uint32_t[]){1, 2, 3, 4000000000U}, 16, 0));
    dio_draw effect =
        make_effect("@group(0) @binding(0) var table: texture_2d<u32>;"
                    "@fragment fn fs_main() -> @location(0) u32 { return textureLoad(table, vec2i(0), 0).w + 1; }",
                    NULL);
    assert_ok(dio_draw_set(effect, DIO_VALUES(DIO_RESOURCE("table", table))));
    dio_target target = make_target(1, 1, DIO_FORMAT_R32_UINT, DIO_FORMAT_NONE);
    assert_ok(render(target, effect, NULL));
    uint32_t id = 0;
    assert_ok(dio_texture_read(dio_target_color(target, 0), NULL, &id, 4));
    assert_int_equal(id, 4000000001U);
    assert_fails(render(make_target(1, 1, DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE), effect, NULL), DIO_TARGET_MISMATCH,
                 "u32");
}

static void a_readback_is_polled_and_sees_only_the_past(void **state) {
    dio_buffer buffer = make_buffer(0, "past", 4);
    dio_readback readback = {0};
    assert_ok(dio_readback_from_buffer(buffer, 0, 4, &readback));
    assert_ok(dio_buffer_write(buffer, 0, "next", 4));
    dio_buffer_destroy(buffer);
#ifdef __EMSCRIPTEN__
    assert_ok(dio_gpu_wait(test_gpu())); // nothing arrives until the page has had its turn
#endif
    for (bool is_ready = false; !is_ready;) assert_ok(dio_readback_poll(readback, &is_ready));
    char bytes[4];
    for (int twice = 0; twice < 2; twice++) assert_ok(dio_readback_get_bytes(readback, bytes, 4));
    assert_memory_equal(bytes, "past", 4);
    dio_rgba color;
    assert_fails(dio_readback_get_colors(readback, &color, 1), DIO_ARGUMENT, "buffer");
    dio_readback_destroy(readback);
    assert_fails(dio_readback_get_bytes(readback, bytes, 4), DIO_HANDLE, "destroyed");
}

// Lavapipe compiles and keeps code for each size that a shader samples, and every such texture needs a bind group.
static void mips_of_many_sizes_sample_one_size_on_lavapipe(void **state) {
    if (test_gpu_info()->adapter.type != DIO_ADAPTER_CPU || test_gpu_info()->adapter.backend != DIO_BACKEND_VULKAN)
        skip();
    uint64_t groups = test_gpu_counters().bind_groups_created;
    for (uint32_t width = 130; width < 170; width++) {
        dio_texture texture = make_texture(width, 3, DIO_FORMAT_R8_UNORM, DIO_TEXTURE_2D, 1, DIO_ALL);
        uint8_t texels[3 * 170];
        memset(texels, (int)width, sizeof texels);
        assert_ok(dio_texture_write(texture, NULL, texels, sizeof texels, 0));
        dio_frame frame = begin_frame();
        dio_frame_generate_mips(frame, texture, 0, 1);
        assert_ok(dio_frame_submit(frame));
        assert_color(read_layer(texture, 7, 0)[0], 1e-6, (float)width / 255, 0, 0, 1);
        dio_texture_destroy(texture);
    }
    assert_true(test_gpu_counters().bind_groups_created <= groups + 2);
}

GPU_TEST_MAIN(TEST(mips_of_many_sizes_sample_one_size_on_lavapipe), TEST(buffers_keep_what_is_written_in_order),
              TEST(queue_writes_go_first_and_outlast_a_cancel), TEST(large_uploads_arrive_whole),
              TEST(every_colour_format_round_trips), TEST(every_colour_format_clears_to_the_same_colour),
              TEST(a_partial_write_changes_only_its_region), TEST(bad_descriptions_are_refused),
              TEST(arrays_of_any_length_are_sampled_as_arrays), TEST(cube_faces_are_drawn_sampled_copied_and_read),
              TEST(mips_average_in_linear_light), TEST(a_blit_filters_formats_that_cannot),
              TEST(bgra_is_ordered_as_named), TEST(half_floats_are_widened), TEST(views_pick_mips_and_layers),
              TEST(depth_is_loaded_compared_and_read), TEST(unfilterable_textures_need_a_nearest_sampler),
              TEST(integer_textures_are_loaded_and_drawn), TEST(a_readback_is_polled_and_sees_only_the_past))
