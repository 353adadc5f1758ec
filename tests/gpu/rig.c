#include "rig.h"

dio_recording recording;

dio_gpu open_recording(void) {
    dio_gpu gpu = {0};
    assert_ok(dio_recording_request(&recording, &gpu));
    assert_ok(dio_gpu_wait(gpu));
    return gpu;
}

dio_gpu open_default_recording(void) {
    recording = dio_recording_defaults();
    return open_recording();
}

rig make_rig(dio_gpu gpu, size_t capacity) {
    rig made = {gpu, make_crates(capacity), .mesh = make_square(gpu)};
    assert_ok(dio_bridge_create(gpu, made.crates, made.mesh, NULL, &made.bridge));
    assert_ok(dio_shader_create(gpu, CRATES_WGSL, NULL, &made.shader));
    assert_ok(dio_draw_create(made.shader, dio_bridge_geometry(made.bridge), NULL, &made.draw));
    assert_ok(dio_target_create(gpu, 4, 1, NULL, &made.target));
    return made;
}

void free_rig(const rig *made) {
    dio_instances_destroy(made->crates);
    if (made->gpu.id != test_gpu().id) dio_gpu_destroy(made->gpu);
}

uint32_t publish(dio_bridge bridge) {
    uint32_t count = UINT32_MAX;
    recording.write_count = 0;
    assert_ok(dio_bridge_publish(bridge, &count));
    return count;
}

const char *columns_of(dio_target target) {
    static char letters[5];
    const dio_rgba *pixels = read_pixels(target);
    for (size_t x = 0; x < 4; x++)
        letters[x] = ".rgb"[pixels[x].r > 0 ? 1 : pixels[x].g > 0 ? 2 : pixels[x].b > 0 ? 3 : 0];
    return letters;
}

const char *publish_and_draw(const rig *made) {
    assert_ok(dio_draw_submit(made->draw, made->target, publish(made->bridge)));
    return columns_of(made->target);
}

dio_bundle record(const rig *made, uint32_t count) {
    dio_bundle bundle = {0};
    assert_ok(dio_bundle_create(made->target, &bundle));
    assert_ok(dio_bundle_draw(bundle, made->draw, count));
    return bundle;
}

void set_tint(const rig *made, dio_instance id, dio_rgb tint) {
    assert_ok(dio_instances_set(made->crates, id, DIO_VALUES(DIO_FLOATS("tint", tint.r, tint.g, tint.b))));
}
