// 3D textures.
#include "fixtures.h"

enum { WIDTH = 3, HEIGHT = 2, DEPTH = 8 };

static dio_texture make_volume(dio_format format, uint32_t mips) {
    return make_texture(WIDTH, HEIGHT, format, DIO_TEXTURE_3D, DEPTH, mips);
}

// Red, green and blue rise along x, y and z, by 100, 200 and 30 a texel.
static dio_texture make_ramps(void) {
    uint8_t texels[DEPTH][HEIGHT][WIDTH][4];
    for (int i = 0; i < WIDTH * HEIGHT * DEPTH; i++) {
        int x = i % WIDTH, y = i / WIDTH % HEIGHT, z = i / WIDTH / HEIGHT;
        uint8_t *texel = texels[z][y][x];
        texel[0] = (uint8_t)(100 * x), texel[1] = (uint8_t)(200 * y), texel[2] = (uint8_t)(30 * z), texel[3] = 255;
    }
    dio_texture volume = make_volume(DIO_FORMAT_RGBA8_UNORM, DIO_ALL);
    assert_ok(dio_texture_write(volume, NULL, texels, sizeof texels, 0));
    return volume;
}

static dio_draw make_probe(void) {
    return make_effect("@group(0) @binding(0) var volume: texture_3d<f32>;"
                       "@group(0) @binding(1) var volume_sampler: sampler;"
                       "@group(0) @binding(2) var<uniform> at: vec4f;"
                       "@fragment fn fs_main() -> @location(0) vec4f {"
                       "    return textureSampleLevel(volume, volume_sampler, at.xyz, at.w); }",
                       NULL);
}

// `at` is u, v, w and the mip.
static dio_rgba sample(dio_draw probe, dio_texture volume, dio_wrap wrap_w, const float at[4]) {
    dio_sampler_options options = dio_sampler_defaults();
    options.wrap_w = wrap_w;
    dio_sampler sampler = {0};
    assert_ok(dio_sampler_get(test_gpu(), &options, &sampler));
    assert_ok(dio_draw_set(probe, DIO_VALUES(DIO_RESOURCE("volume", volume), DIO_RESOURCE("volume_sampler", sampler),
                                             dio_floats("at", at, 4))));
    dio_target target = make_target(1, 1, DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE);
    assert_ok(render(target, probe, NULL));
    return read_pixel(target, 0, 0);
}

// Linear filtering of a ramp gives the ramp at u * size - 0.5.
static void sampling_filters_and_wraps_along_the_depth(void **state) {
    dio_texture volume = make_ramps();
    dio_draw probe = make_probe();
    assert_color(sample(probe, volume, DIO_WRAP_CLAMP, (float[]){0.5F, 0.375F, 0.5F, 0}), BYTE, 100 / 255.0F,
                 50 / 255.0F, 105 / 255.0F, 1);
    const float beyond[] = {0, 0, 1 + 2.5F / (float)DEPTH, 0};
    assert_near(sample(probe, volume, DIO_WRAP_CLAMP, beyond).b, 30 * 7 / 255.0, BYTE);
    assert_near(sample(probe, volume, DIO_WRAP_REPEAT, beyond).b, 30 * 2 / 255.0, BYTE);
    assert_near(sample(probe, volume, DIO_WRAP_MIRROR, beyond).b, 30 * 5 / 255.0, BYTE);
}

static void the_depth_halves_with_each_mip(void **state) {
    dio_texture volume = make_ramps(), view = {0};
    dio_texture_view_options options = dio_texture_view_defaults();
    options.first_mip = 2;
    assert_ok(dio_texture_view(volume, &options, &view));
    dio_texture_info info = dio_texture_info_defaults();
    assert_ok(dio_texture_get_info(view, &info));
    assert_true(info.kind == DIO_TEXTURE_3D && info.width == 1 && info.layers == 2 && info.mips == 2);

    dio_frame frame = begin_frame();
    dio_frame_write_texture(frame, view, NULL, (uint8_t[]){0, 0, 0, 0, 200, 0, 0, 0}, 8, 0);
    assert_ok(dio_frame_submit(frame));
    dio_draw probe = make_probe();
    assert_near(sample(probe, volume, DIO_WRAP_CLAMP, (float[]){0, 0, 0.5F, 2}).r, 100 / 255.0, BYTE);
    assert_near(sample(probe, view, DIO_WRAP_CLAMP, (float[]){0, 0, 1, 0}).r, 200 / 255.0, BYTE);
    dio_region third = dio_region_of(2, 2);
    assert_fails(dio_texture_write(volume, &third, "rgba", 4, 0), DIO_ARGUMENT, "2 layers");
}

static void a_box_is_written_and_read_back(void **state) {
    dio_texture volume = make_ramps();
    assert_ok(dio_texture_write(volume, &(dio_region){0, 2, 1, 4, 1, 1, 2}, "fourfive", 8, 0));
    uint8_t read[3][4];
    assert_ok(dio_texture_read(volume, &(dio_region){0, 2, 1, 3, 1, 1, 3}, read, sizeof read));
    assert_memory_equal(read[0], ((uint8_t[]){200, 200, 90, 255}), 4);
    assert_memory_equal(read[1], "fourfive", 8);
    assert_color(read_layer(make_volume(DIO_FORMAT_RGBA8_UNORM, 1), 0, DEPTH - 1)[5], 0, 0, 0, 0, 0);
}

static void slices_are_copied_except_on_opengl(void **state) {
    dio_texture volume = make_ramps(), other = make_volume(DIO_FORMAT_RGBA8_UNORM, 1);
    dio_region from = {0, 0, 0, 5, DIO_ALL, DIO_ALL, 2}, to = {.layer = 1};
    dio_frame frame = begin_frame();
    dio_frame_copy_texture(frame, volume, &from, other, &to);
    if (testing_on_gl()) {
        assert_fails(dio_frame_submit(frame), DIO_UNSUPPORTED, "3D");
        return;
    }
    assert_ok(dio_frame_submit(frame));
    assert_near(read_layer(other, 0, 2)[0].b, 30 * 6 / 255.0, 1e-6);
    assert_near(read_layer(other, 0, 3)[0].b, 0, 0);
    assert_fails(dio_frame_copy_texture(begin_frame(), volume, &from, volume, &to), DIO_BINDING_CONFLICT, "itself");
}

static void a_compute_stores_into_a_volume(void **state) {
    if (!test_gpu_info()->has_storage) skip();
    dio_texture_options options = dio_texture_defaults();
    options.kind = DIO_TEXTURE_3D, options.layers = DEPTH, options.format = DIO_FORMAT_R32_UINT, options.storage = true;
    dio_texture volume = {0};
    dio_compute number = {0};
    if (testing_on_gl()) {
        assert_fails(dio_texture_create(test_gpu(), WIDTH, HEIGHT, &options, &volume), DIO_UNSUPPORTED, "OpenGL");
        return;
    }
    assert_ok(dio_texture_create(test_gpu(), WIDTH, HEIGHT, &options, &volume));
    assert_ok(
        dio_compute_create(make_shader("@group(0) @binding(0) var volume: texture_storage_3d<r32uint, write>;"
                                       "@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) at: vec3u) {"
                                       "    textureStore(volume, at, vec4u(at.x + 3 * at.y + 6 * at.z)); }"),
                           NULL, &number));
    assert_ok(dio_compute_set(number, DIO_VALUES(DIO_RESOURCE("volume", volume))));
    assert_ok(dio_compute_dispatch(number, WIDTH, HEIGHT, DEPTH));
    uint32_t read[WIDTH * HEIGHT * DEPTH];
    assert_ok(dio_texture_read(volume, NULL, read, sizeof read));
    for (uint32_t i = 0; i < WIDTH * HEIGHT * DEPTH; i++) assert_int_equal(read[i], i);
}

static void what_a_volume_cannot_do_is_named(void **state) {
    dio_texture volume = make_ramps(), flat = make_texture(1, 1, DIO_FORMAT_RGBA8_UNORM, DIO_TEXTURE_2D, 1, 1), unmade;
    dio_target target;
    assert_fails(dio_draw_set(make_probe(), DIO_VALUES(DIO_RESOURCE("volume", flat))), DIO_SET_VALUE_INVALID,
                 "binding is 3D");
    assert_fails(dio_draw_set(make_effect(LOAD_WGSL, NULL), DIO_VALUES(DIO_RESOURCE("picture", volume))),
                 DIO_SET_VALUE_INVALID, "texture is 3D");
    assert_fails(dio_target_from_textures(&(dio_attachment){volume, 0, 0}, 1, NULL, &target), DIO_UNSUPPORTED, "3D");
    assert_fails(dio_frame_generate_mips(begin_frame(), volume, 0, DIO_ALL), DIO_UNSUPPORTED, "3D");
    assert_fails(dio_frame_blit(begin_frame(), volume, NULL, flat, NULL), DIO_UNSUPPORTED, "3D");
    dio_texture_view_options slice = dio_texture_view_defaults();
    slice.layers = 1;
    assert_fails(dio_texture_view(volume, &slice, &unmade), DIO_ARGUMENT, "all of its layers");

    dio_texture_options options = dio_texture_defaults();
    options.kind = DIO_TEXTURE_3D;
    uint32_t too_many = test_gpu_info()->max_texture_size_3d + 1;
    assert_fails(dio_texture_create(test_gpu(), too_many, 1, &options, &unmade), DIO_LIMIT, "in 3D");
    options.layers = too_many;
    assert_fails(dio_texture_create(test_gpu(), 1, 1, &options, &unmade), DIO_LIMIT, "options.layers");
    options.format = DIO_FORMAT_DEPTH16_UNORM;
    assert_fails(dio_texture_create(test_gpu(), 1, 1, &options, &unmade), DIO_UNSUPPORTED, "depth16unorm");
}

GPU_TEST_MAIN(TEST(sampling_filters_and_wraps_along_the_depth), TEST(the_depth_halves_with_each_mip),
              TEST(a_box_is_written_and_read_back), TEST(slices_are_copied_except_on_opengl),
              TEST(a_compute_stores_into_a_volume), TEST(what_a_volume_cannot_do_is_named))
