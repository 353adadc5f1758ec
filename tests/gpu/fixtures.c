#include "fixtures.h"

dio_draw make_effect(const char *source, const dio_draw_options *options) {
    dio_shader shader = make_shader(source);
    dio_draw effect = {0};
    assert_ok(dio_effect_create(shader, options, &effect));
    dio_shader_destroy(shader);
    return effect;
}

dio_draw make_draw(const char *source, dio_geometry geometry, const dio_draw_options *options) {
    dio_draw draw = {0};
    assert_ok(dio_draw_create(make_shader(source), geometry, options, &draw));
    return draw;
}

dio_draw make_paint(const dio_draw_options *options, float r, float g, float b, float a) {
    static dio_shader shared;
    if (!shared.id) shared = make_shader(PAINT_WGSL);
    dio_draw paint = {0};
    assert_ok(dio_effect_create(shared, options, &paint));
    assert_ok(dio_draw_set(paint, DIO_VALUES(DIO_FLOATS("color", r, g, b, a))));
    return paint;
}

dio_texture make_texture(uint32_t width, uint32_t height, dio_format format, dio_texture_kind kind, uint32_t layers,
                         uint32_t mips) {
    dio_texture_options options = dio_texture_defaults();
    options.format = format;
    options.kind = kind;
    options.layers = layers;
    options.mips = mips;
    dio_texture texture = {0};
    assert_ok(dio_texture_create(test_gpu(), width, height, &options, &texture));
    return texture;
}

dio_buffer make_buffer(uint32_t usage, const void *data, size_t size) {
    dio_buffer buffer = {0};
    assert_ok(dio_buffer_create(test_gpu(), usage, data, size, &buffer));
    return buffer;
}

dio_sampler make_sampler(dio_filter filter) {
    dio_sampler_options options = dio_sampler_defaults();
    options.mag_filter = options.min_filter = options.mip_filter = filter;
    dio_sampler sampler = {0};
    assert_ok(dio_sampler_get(test_gpu(), &options, &sampler));
    return sampler;
}

dio_geometry make_square(dio_gpu gpu) {
    static const float corners[] = {-1, -1, 1, -1, 1, 1, -1, 1};
    static const uint16_t indices[] = {0, 1, 2, 0, 2, 3};
    dio_vertex_attribute position = {"position", DIO_VERTEX_FLOAT32X2, 0, DIO_MATCH_LOCATION, 0};
    dio_vertex_stream stream = {&position, 1, .data = corners, .size = sizeof corners};
    dio_geometry_options options = dio_geometry_defaults();
    options.streams = &stream;
    options.stream_count = 1;
    options.indices = indices;
    options.index_count = 6;
    options.index_format = DIO_INDEX_UINT16;
    dio_geometry square = {0};
    assert_ok(dio_geometry_create(gpu, &options, &square));
    return square;
}

dio_instances make_crates(size_t capacity) {
    dio_instances crates = {0};
    assert_ok(dio_instances_create(
        capacity, DIO_INSTANCE_ATTRIBUTES({"tint", DIO_INSTANCE_FLOAT32X3, NULL}, {"kind", DIO_INSTANCE_UINT32, NULL}),
        &crates));
    return crates;
}

dio_instance add_crate(dio_instances crates, uint32_t column, uint32_t columns, dio_rgb tint, uint32_t kind) {
    dio_instance id = {0};
    assert_ok(dio_instances_add(crates, DIO_VALUES(DIO_FLOATS("tint", tint.r, tint.g, tint.b), DIO_UINTS("kind", kind)),
                                &id));
    dio_mat4 world = DIO_MAT4_IDENTITY;
    world.m[0] = 1 / (float)columns;
    world.m[12] = (float)(2 * column + 1) / (float)columns - 1;
    assert_ok(dio_instances_set_world(crates, id, &world));
    return id;
}

static dio_frame begin_pass(dio_target target) {
    dio_target_info info = dio_target_info_defaults();
    assert_ok(dio_target_get_info(target, &info));
    dio_frame frame = {0};
    assert_ok(dio_frame_begin(info.gpu, &frame));
    dio_frame_begin_pass(frame, target, NULL);
    return frame;
}

dio_status render(dio_target target, dio_draw draw, const dio_draw_call *call) {
    dio_frame frame = begin_pass(target);
    dio_frame_draw_with(frame, draw, call);
    return dio_frame_submit(frame);
}

dio_status render_bundle(dio_target target, dio_bundle bundle) {
    dio_frame frame = begin_pass(target);
    dio_frame_draw_bundle(frame, bundle);
    return dio_frame_submit(frame);
}

void assert_next_frame_renders(void) {
    dio_target target = make_target(1, 1, DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE);
    assert_ok(render(target, make_paint(NULL, 1, 0, 1, 1), NULL));
    assert_color(read_pixel(target, 0, 0), 0, 1, 0, 1, 1);
    dio_target_destroy(target);
}
