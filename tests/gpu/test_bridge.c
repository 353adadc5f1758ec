// The instance bridge: its pixels, the layouts that it refuses, and its parts' lifetimes.
#include "rig.h"

#include <diorama/recipes.h>

#include <stdio.h>

// ---- Pixels ----

static void the_picture_follows_the_collection(void **state) {
    rig made = make_rig(test_gpu(), 3);
    assert_string_equal(publish_and_draw(&made), "....");
    dio_instance first = add_crate(made.crates, 0, 4, red, 51);
    dio_instance second = add_crate(made.crates, 2, 4, green, 0);
    add_crate(made.crates, 3, 4, blue, 0);
    assert_string_equal(publish_and_draw(&made), "r.gb");
    assert_near(read_pixel(made.target, 0, 0).a, 0.2, 1e-6);
    assert_ok(render(made.target, made.draw, NULL));
    assert_string_equal(columns_of(made.target), "....");

    set_tint(&made, second, red);
    assert_ok(dio_draw_submit(made.draw, made.target, 3));
    assert_string_equal(columns_of(made.target), "r.gb");
    assert_ok(dio_instances_remove(made.crates, first));
    assert_string_equal(publish_and_draw(&made), "..rb");
    assert_fails(dio_draw_submit(made.draw, made.target, 4), DIO_R1_DRAW_COUNT, "instances");
    assert_fails(dio_draw_submit(made.draw, made.target, (uint32_t)-2), DIO_R1_DRAW_COUNT, "instances");

    assert_ok(dio_instances_grow(made.crates, 9));
    add_crate(made.crates, 0, 4, green, 0);
    add_crate(made.crates, 1, 4, blue, 0);
    assert_string_equal(publish_and_draw(&made), "gbrb");
    free_rig(&made);
}

static void a_publish_reaches_passes_already_encoded_and_outlasts_a_cancel(void **state) {
    rig made = make_rig(test_gpu(), 1);
    dio_instance crate = add_crate(made.crates, 0, 4, red, 0);
    dio_frame frame = begin_frame();
    dio_frame_begin_pass(frame, made.target, NULL);
    dio_frame_draw(frame, made.draw, publish(made.bridge));
    set_tint(&made, crate, green);
    publish(made.bridge);
    assert_ok(dio_frame_submit(frame));
    assert_string_equal(columns_of(made.target), "g...");

    frame = begin_frame();
    set_tint(&made, crate, blue);
    publish(made.bridge);
    dio_frame_cancel(frame);
    assert_string_equal(publish_and_draw(&made), "b...");
    free_rig(&made);
}

static void a_bridge_sees_later_writes_to_its_mesh(void **state) {
    rig made = make_rig(test_gpu(), 1);
    add_crate(made.crates, 0, 1, red, 0);
    assert_string_equal(publish_and_draw(&made), "rrrr");
    float right_half[] = {0, -1, 1, -1, 1, 1, 0, 1};
    assert_ok(dio_buffer_write(dio_geometry_stream_buffer(made.mesh, 0), 0, right_half, sizeof right_half));
    assert_string_equal(publish_and_draw(&made), "..rr");
    uint16_t lower_triangle[] = {0, 1, 2, 0, 0, 0};
    assert_ok(dio_buffer_write(dio_geometry_index_buffer(made.mesh), 0, lower_triangle, sizeof lower_triangle));
    assert_string_equal(publish_and_draw(&made), "...r");
    free_rig(&made);
}

static void an_empty_collection_draws_nothing(void **state) {
    rig made = make_rig(test_gpu(), 0);
    assert_string_equal(publish_and_draw(&made), "....");
    dio_bundle empty = record(&made, 0);
    for (int twice = 0; twice < 2; twice++) assert_ok(render_bundle(made.target, empty));
    free_rig(&made);
}

static void all_twelve_formats_reach_the_fragment_stage(void **state) {
    static const char *const types[] = {"f32", "i32", "u32"}, *const names[] = {"a", "b", "c", "d"};
    static const float floats[] = {0.5f, -2, 3, 1000};
    static const int32_t ints[] = {-1, 2, -3, INT32_MIN};
    static const uint32_t uints[] = {1, 2, 3, 0x80000000};
    const void *numbers[] = {floats, ints, uints};
    const dio_rgba expected[] = {{0.5f, -2, 3, 1000}, {-1, 2, -3, -0x1p31f}, {1, 2, 3, 0x1p31f}};
    dio_target target = make_target(1, 1, DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_NONE);
    for (int type = 0; type < 3; type++) {
        dio_instance_attribute attributes[4];
        for (int i = 0; i < 4; i++)
            attributes[i] = (dio_instance_attribute){names[i], (dio_instance_format)(4 * type + i), numbers[type]};
        dio_instances one = {0};
        dio_bridge bridge = {0};
        assert_ok(dio_instances_create(1, attributes, 4, &one));
        assert_ok(dio_instances_add(one, NULL, 0, NULL));
        assert_ok(dio_bridge_create(test_gpu(), one, make_square(test_gpu()), NULL, &bridge));
        char source[1024];
        snprintf(source, sizeof source,
                 "alias T = %s;"
                 "struct Out { @builtin(position) clip: vec4f, @location(0) @interpolate(flat, either) last: vec4<T> }"
                 "@vertex fn vs(@location(0) p: vec2f, @location(1) world0: vec4f, @location(2) world1: vec4f,"
                 "    @location(3) world2: vec4f, @location(4) world3: vec4f, @location(5) a: T,"
                 "    @location(6) b: vec2<T>, @location(7) c: vec3<T>, @location(8) d: vec4<T>) -> Out {"
                 "    return Out(vec4f(p, 0, 1), vec4(a, b.y, c.z, d.w)); }"
                 "@fragment fn fs(in: Out) -> @location(0) vec4f { return vec4f(in.last); }",
                 types[type]);
        assert_ok(dio_draw_submit(make_draw(source, dio_bridge_geometry(bridge), NULL), target, publish(bridge)));
        check_color(read_pixel(target, 0, 0), expected[type], 0, types[type], __FILE__, __LINE__);
        dio_instances_destroy(one);
    }
}

static void optional_attributes_may_be_left_out(void **state) {
    rig made = make_rig(test_gpu(), 1);
    add_crate(made.crates, 0, 4, blue, 0);
    dio_bridge_options options = dio_bridge_defaults();
    options.optional_attributes = true;
    assert_ok(dio_bridge_create(made.gpu, made.crates, made.mesh, &options, &made.bridge));
    made.draw = make_draw("struct Out { @builtin(position) clip: vec4f, @location(0) tint: vec3f }"
                          "@vertex fn vs_main(@location(0) p: vec2f, @location(1) tint: vec3f) -> Out { return "
                          "Out(vec4f(p, 0, 1), tint); }"
                          "@fragment fn fs_main(in: Out) -> @location(0) vec4f { return vec4f(in.tint, 1); }",
                          dio_bridge_geometry(made.bridge), NULL);
    assert_string_equal(publish_and_draw(&made), "bbbb");
    free_rig(&made);
}

static void records_bind_as_storage_and_follow_growth(void **state) {
    if (!test_gpu_info()->has_storage) skip();
    rig made = make_rig(test_gpu(), 1);
    made.draw = make_effect("struct Crate { world: mat4x4f, tint: vec3f, kind: u32 }"
                            "@group(0) @binding(0) var<storage, read> crates: array<Crate>;"
                            "@fragment fn fs_main(@builtin(position) at: vec4f) -> @location(0) vec4f {"
                            "    return vec4f(crates[u32(at.x) % arrayLength(&crates)].tint, 1); }",
                            NULL);
    assert_ok(dio_draw_set(made.draw, DIO_VALUES(DIO_RESOURCE("crates", made.bridge))));
    add_crate(made.crates, 0, 4, red, 0);
    assert_string_equal(publish_and_draw(&made), "rrrr");
    assert_ok(dio_instances_grow(made.crates, 2));
    add_crate(made.crates, 0, 4, green, 0);
    assert_memory_equal(publish_and_draw(&made), "rg", 2);
    dio_bridge_destroy(made.bridge);
    assert_fails(render(made.target, made.draw, NULL), DIO_INSTANCE_DESTROYED, "crates");
    free_rig(&made);
}

// ---- Layout errors ----

static void assert_refused(dio_gpu gpu, dio_instances crates, dio_geometry mesh, const char *text) {
    size_t buffers = recording.buffers_created;
    dio_bridge bridge;
    assert_fails(dio_bridge_create(gpu, crates, mesh, NULL, &bridge), DIO_INSTANCE_LAYOUT, text);
    assert_int_equal(recording.buffers_created, buffers);
}

static dio_geometry make_streams(dio_gpu gpu, const char *first_name, size_t count, bool per_instance) {
    dio_vertex_attribute attributes[8];
    dio_vertex_stream streams[8];
    for (uint32_t i = 0; i < count; i++) {
        attributes[i] = (dio_vertex_attribute){i ? NULL : first_name, DIO_VERTEX_FLOAT32, 0, DIO_MATCH_LOCATION, i};
        streams[i] = (dio_vertex_stream){&attributes[i], 1, .data = "four", .size = 4, .per_instance = per_instance};
    }
    dio_geometry_options options = dio_geometry_defaults();
    options.streams = streams;
    options.stream_count = count;
    dio_geometry geometry = {0};
    assert_ok(dio_geometry_create(gpu, &options, &geometry));
    return geometry;
}

static void an_unfit_mesh_is_refused_before_anything_is_allocated(void **state) {
    rig made = make_rig(open_default_recording(), 1);
    dio_geometry slice = {0}, dead = make_square(made.gpu);
    assert_ok(dio_geometry_slice(made.mesh, NULL, &slice));
    dio_geometry_destroy(dead);
    assert_refused(made.gpu, made.crates, (dio_geometry){0}, "not a geometry");
    assert_refused(made.gpu, made.crates, (dio_geometry){made.shader.id}, "not a geometry");
    assert_refused(made.gpu, made.crates, dead, "destroyed");
    assert_refused(made.gpu, made.crates, slice, "slice");
    assert_refused(made.gpu, made.crates, make_square(test_gpu()), "another device");
    assert_refused(made.gpu, made.crates, make_streams(made.gpu, "a", 1, true), "per-instance");
    assert_refused(made.gpu, made.crates, dio_bridge_geometry(made.bridge), "per-instance");
    assert_refused(made.gpu, made.crates, make_streams(made.gpu, "world2", 1, false), "'world2'");
    assert_refused(made.gpu, made.crates, make_streams(made.gpu, "tint", 1, false), "'tint'");
    assert_refused(made.gpu, made.crates, make_streams(made.gpu, "a", 8, false),
                   "9 vertex buffers, and the device permits 8");

    dio_bridge bridge;
    assert_fails(dio_bridge_create(made.gpu, (dio_instances){made.mesh.id}, made.mesh, NULL, &bridge), DIO_HANDLE,
                 "instances");
    assert_fails(dio_bridge_create((dio_gpu){made.mesh.id}, made.crates, made.mesh, NULL, &bridge), DIO_GPU_FOREIGN,
                 "gpu");
    size_t objects = recording.live_objects;
    recording.failing_call = recording.calls + 1;
    assert_fails(dio_bridge_create(made.gpu, made.crates, made.mesh, NULL, &bridge), DIO_OUT_OF_MEMORY, "injected");
    assert_int_equal(recording.live_objects, objects);
    assert_ok(dio_bridge_create(made.gpu, made.crates, made.mesh, NULL, &bridge));
    dio_gpu_destroy(made.gpu);
    assert_fails(dio_bridge_create(made.gpu, made.crates, made.mesh, NULL, &bridge), DIO_GPU_DISPOSED, "gpu");
    free_rig(&made);
}

static dio_status bridge_with(dio_gpu gpu, dio_mesh mesh, size_t capacity, size_t attribute_count) {
    static const char *const names[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k"};
    dio_instance_attribute attributes[11];
    for (size_t i = 0; i < 11; i++) attributes[i] = (dio_instance_attribute){names[i], DIO_INSTANCE_FLOAT32X4, NULL};
    dio_instances instances = {0};
    dio_geometry geometry = {0};
    dio_bridge bridge;
    assert_ok(dio_instances_create(capacity, attributes, attribute_count, &instances));
    assert_ok(dio_geometry_from_mesh(gpu, mesh, &geometry));
    dio_status status = dio_bridge_create(gpu, instances, geometry, NULL, &bridge);
    dio_instances_destroy(instances);
    return status;
}

static void limits_are_named_with_both_numbers(void **state) {
    dio_mesh box = {0}, sphere = {0};
    assert_ok(dio_mesh_box(NULL, &box));
    assert_ok(dio_mesh_sphere(NULL, &sphere));
    dio_gpu gpu = open_default_recording();
    assert_ok(bridge_with(gpu, box, 1, 10));
    assert_fails(bridge_with(gpu, box, 1, 11), DIO_INSTANCE_LAYOUT, "17 vertex attributes, and the device permits 16");
    assert_ok(bridge_with(gpu, sphere, 1, 9));
    assert_fails(bridge_with(gpu, sphere, 1, 10), DIO_INSTANCE_LAYOUT, "17 vertex attributes");
    dio_gpu_destroy(gpu);

    recording.info.max_vertex_stride = 96;
    recording.info.max_buffer_size = 6400;
    gpu = open_recording();
    assert_ok(bridge_with(gpu, box, 1, 2));
    assert_fails(bridge_with(gpu, box, 1, 3), DIO_INSTANCE_LAYOUT, "112 bytes of stride, and the device permits 96");
    assert_ok(bridge_with(gpu, box, 100, 0));
    assert_fails(bridge_with(gpu, box, 101, 0), DIO_INSTANCE_LAYOUT,
                 "6464 bytes of buffer, and the device permits 6400");
    rig made = make_rig(gpu, 1);
    assert_ok(dio_instances_grow(made.crates, 81));
    assert_fails(dio_bridge_publish(made.bridge, NULL), DIO_INSTANCE_LAYOUT, "permits 6400");
    free_rig(&made);
    dio_mesh_destroy(box);
    dio_mesh_destroy(sphere);
}

// ---- Lifetimes ----

enum { BRIDGE, GEOMETRY, MESH, COLLECTION, DEVICE, BUNDLE, DRAW, PART_COUNT };

static void destroy_part(const rig *made, dio_geometry geometry, dio_bundle bundle, int part) {
    switch (part) {
    case BRIDGE: dio_bridge_destroy(made->bridge); break;
    case GEOMETRY: dio_geometry_destroy(geometry); break;
    case MESH: dio_geometry_destroy(made->mesh); break;
    case COLLECTION: dio_instances_destroy(made->crates); break;
    case DEVICE: dio_gpu_destroy(made->gpu); break;
    case BUNDLE: dio_bundle_destroy(bundle); break;
    default: dio_draw_destroy(made->draw);
    }
}

static void assert_all_uses_fail(const rig *made, dio_geometry geometry, dio_bundle bundle) {
    dio_draw draw;
    dio_bundle next = {0};
    assert_fails(dio_bridge_publish(made->bridge, NULL), DIO_INSTANCE_DESTROYED, "destroyed");
    assert_fails(dio_draw_create(made->shader, geometry, NULL, &draw), DIO_INSTANCE_DESTROYED, "destroyed");
    assert_fails(dio_draw_create(made->shader, dio_bridge_geometry(made->bridge), NULL, &draw), DIO_INSTANCE_DESTROYED,
                 "destroyed");
    assert_fails(dio_draw_submit(made->draw, made->target, 1), DIO_INSTANCE_DESTROYED, "destroyed");
    assert_fails(dio_draw_submit(made->draw, made->target, 0), DIO_INSTANCE_DESTROYED, "destroyed");
    assert_ok(dio_bundle_create(made->target, &next));
    assert_fails(dio_bundle_draw(next, made->draw, 1), DIO_INSTANCE_DESTROYED, "destroyed");
    assert_fails(render_bundle(made->target, bundle), DIO_INSTANCE_DESTROYED, "destroyed");
    dio_draw_call call = dio_draw_call_defaults();
    call.indirect = make_buffer(0, NULL, 20);
    assert_fails(render(made->target, made->draw, &call), DIO_INSTANCE_DESTROYED, "destroyed");
}

static void a_destroyed_bridge_fails_every_use_but_what_was_encoded(void **state) {
    for (int part = BRIDGE; part <= MESH; part++) {
        rig made = make_rig(test_gpu(), 1);
        dio_geometry geometry = dio_bridge_geometry(made.bridge);
        add_crate(made.crates, 1, 4, red, 0);
        dio_bundle bundle = record(&made, publish(made.bridge));
        dio_frame frame = begin_frame();
        dio_frame_begin_pass(frame, made.target, NULL);
        dio_frame_draw_bundle(frame, bundle);
        destroy_part(&made, geometry, bundle, part);
        assert_ok(dio_frame_submit(frame));
        assert_string_equal(columns_of(made.target), ".r..");
        assert_all_uses_fail(&made, geometry, bundle);
        if (part != MESH) {
            assert_ok(dio_bridge_create(made.gpu, made.crates, made.mesh, NULL, &made.bridge));
            made.draw = make_draw(CRATES_WGSL, dio_bridge_geometry(made.bridge), NULL);
            assert_string_equal(publish_and_draw(&made), ".r..");
        }
        free_rig(&made);
    }
}

static void only_the_bridge_frees_its_buffer(void **state) {
    rig made = make_rig(open_default_recording(), 1);
    size_t objects = recording.live_objects;
    dio_geometry_destroy(made.mesh);
    assert_int_equal(recording.live_objects, objects - 2); // its vertices and indices
    dio_bridge_destroy(made.bridge);
    assert_int_equal(recording.live_objects, objects - 3);
    free_rig(&made);
}

static void destroy_in_order(unsigned order) {
    rig made = make_rig(open_default_recording(), 1);
    dio_geometry geometry = dio_bridge_geometry(made.bridge);
    dio_bundle bundle = record(&made, 1);
    assert_ok(render_bundle(made.target, bundle));
    dio_frame open = {0};
    assert_ok(dio_frame_begin(made.gpu, &open));
    dio_frame_begin_pass(open, made.target, NULL);
    assert_ok(dio_frame_draw(open, made.draw, 1));
    int parts[PART_COUNT] = {BRIDGE, GEOMETRY, MESH, COLLECTION, DEVICE, BUNDLE, DRAW};
    bool has_bridge = true, has_collection = true;
    for (unsigned left = PART_COUNT; left > 0; order /= left--) {
        int part = parts[order % left];
        parts[order % left] = parts[left - 1];
        destroy_part(&made, geometry, bundle, part);
        destroy_part(&made, geometry, bundle, part);
        has_bridge &= part > MESH && part != DEVICE;
        has_collection &= part != COLLECTION;
        assert_int_equal(dio_bridge_publish(made.bridge, NULL), !has_bridge      ? DIO_INSTANCE_DESTROYED
                                                                : has_collection ? DIO_OK
                                                                                 : DIO_HANDLE);
        if (!has_bridge) assert_true(dio_bundle_is_stale(bundle));
    }
    assert_fails(dio_frame_submit(open), DIO_HANDLE, "frame");
    assert_int_equal(recording.live_objects, 0);
}

static void things_may_die_in_every_order(void **state) {
    for (unsigned order = 0; order < 5040; order++) destroy_in_order(order);
}

GPU_TEST_MAIN(TEST(the_picture_follows_the_collection),
              TEST(a_publish_reaches_passes_already_encoded_and_outlasts_a_cancel),
              TEST(a_bridge_sees_later_writes_to_its_mesh), TEST(an_empty_collection_draws_nothing),
              TEST(all_twelve_formats_reach_the_fragment_stage), TEST(optional_attributes_may_be_left_out),
              TEST(records_bind_as_storage_and_follow_growth),
              TEST(an_unfit_mesh_is_refused_before_anything_is_allocated), TEST(limits_are_named_with_both_numbers),
              TEST(a_destroyed_bridge_fails_every_use_but_what_was_encoded), TEST(only_the_bridge_frees_its_buffer),
              TEST(things_may_die_in_every_order))
