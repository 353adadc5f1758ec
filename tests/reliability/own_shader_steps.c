// A collection drawn by the program's own shader: through a bundle, and directly once it has grown.
#include "reliability/showcase.h"

static const char source[] =
    "@group(0) @binding(0) var<uniform> zoom: f32;"
    "struct Out { @builtin(position) clip: vec4f, @location(0) shade: f32 }"
    "@vertex fn vs_main(@location(0) position: vec3f, @location(3) world0: vec4f, @location(4) world1: vec4f,"
    "    @location(5) world2: vec4f, @location(6) world3: vec4f, @location(7) shade: f32) -> Out {"
    "    let at = mat4x4f(world0, world1, world2, world3) * vec4f(position, 1);"
    "    return Out(vec4f(at.xy * zoom, 0.5 - at.z / 40, 1), shade); }"
    "@fragment fn fs_main(in: Out) -> @location(0) vec4f { return vec4f(in.shade); }";

static dio_status make_draw(showcase *show) {
    ONCE(show->geometry, dio_geometry_from_mesh(show->gpu, show->ball, &show->geometry));
    ONCE(show->bridge, dio_bridge_create(show->gpu, show->crates, show->geometry, NULL, &show->bridge));
    ONCE(show->shader, dio_shader_create(show->gpu, source, NULL, &show->shader));
    ONCE(show->draw, dio_draw_create(show->shader, dio_bridge_geometry(show->bridge), NULL, &show->draw));
    return dio_draw_set(show->draw, DIO_VALUES(DIO_FLOATS("zoom", 0.3f)));
}

static dio_status publish(showcase *show) {
    return dio_bridge_publish(show->bridge, NULL);
}

static dio_status record_bundle(showcase *show) {
    ONCE(show->bundle, dio_bundle_create(show->target, &show->bundle));
    return dio_bundle_draw(show->bundle, show->draw, dio_instances_count(show->crates));
}

static dio_status draw(showcase *show) {
    dio_frame frame;
    DIO_TRY(dio_frame_begin(show->gpu, &frame));
    dio_frame_begin_pass(frame, show->target, NULL);
    if (dio_bundle_is_stale(show->bundle)) {
        dio_frame_draw(frame, show->draw, dio_instances_count(show->crates));
    } else {
        dio_frame_draw_bundle(frame, show->bundle);
    }
    return dio_frame_submit(frame);
}

const step own_shader_steps[] = {
    make_target_and_crates, make_draw, publish, record_bundle, draw, add_crates, publish, draw, read_picture, NULL};
