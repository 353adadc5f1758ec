// Billboards, soft edges, flip-books, and instances that compute writes.
#include "stage.h"

#include <diorama/compute.h>
#include <diorama/particles.h>

static dio_particles particles;

static dio_material *add_particles(dio_mat4 world, dio_rgba color) {
    particles = dio_particles_defaults();
    dio_material *material = add_unlit(world, color);
    last_surface()->particles = &particles;
    return material;
}

static void look_from(dio_vec3 right, dio_vec3 up, dio_vec3 back) {
    stage.camera.view =
        (dio_mat4){{right.x, up.x, back.x, 0, right.y, up.y, back.y, 0, right.z, up.z, back.z, 0, 0, 0, -5, 1}};
}

static void a_billboard_faces_the_camera_or_turns_about_its_axis(void **state) {
    // It is 1.2 wide and 0.4 high, and its middle is just out of view, where the camera sees its plane edge on.
    add_particles((dio_mat4){{0.6F, 0, 0, 0, 0, 0.2F, 0, 0, 0, 0, 0.1F, 0, 0, 0, -1.1F, 1}}, RED);
    look_from((dio_vec3){0, 0, -1}, (dio_vec3){0, 1, 0}, (dio_vec3){1, 0, 0});
    render();
    assert_red(at(0.55F, 0.15F));
    assert_empty(at(0.45F, 0));
    assert_empty(at(0.55F, 0.25F));

    // From 60 degrees above, an upright one is half as high.
    stage.worlds[0] = placed(0, 0, 0, 1.6F);
    last_surface()->mesh = (dio_mesh){0};
    look_from((dio_vec3){0, 0, -1}, (dio_vec3){-sqrtf(0.75F), 0.5F, 0}, (dio_vec3){0.5F, sqrtf(0.75F), 0});
    render();
    assert_red(at(0.75F, 0.75F));
    particles.billboard = DIO_FACING_ABOUT_AXIS;
    render();
    assert_red(at(0.75F, 0.35F));
    assert_empty(at(0.75F, 0.45F));
}

static void a_billboard_casts_a_shadow_but_not_on_itself(void **state) {
    add_matte(placed(0, 0, -1, 1), (dio_rgb){1, 1, 1});
    add_matte(placed(0.5F, 0, 0, 0.3F), (dio_rgb){1, 0, 0});
    particles = dio_particles_defaults();
    last_surface()->particles = &particles;
    add_light(DIO_LIGHT_DIRECTIONAL, PI * sqrtf(2))->direction = (dio_vec3){-1, 0, -1};
    stage.scene.shadows = true;
    stage.scene.shadow_size = 256;
    render();
    assert_color(at(0.25F, 0), 0.01, 1, 0, 0, 1);
    assert_color(at(0.75F, 0), 0.01, 1, 0, 0, 1);
    assert_color(at(-0.85F, 0), 0.01, 0, 0, 0, 1); // it faces the light, so its shadow is sqrt(2) times as wide
}

static void soft_edges_fade_with_the_distance_to_what_is_behind(void **state) {
    add_unlit(placed(-1, 0, -0.5F, 1), BLUE);
    dio_material *material = add_particles(placed(0, 0, 0, 1), (dio_rgba){1, 0, 0, 0.8F});
    particles.soft_distance = 2;
    render();
    assert_color(at(-0.5F, 0), 0.002, 0.2F, 0, 0.8F, 1);
    assert_color(at(0.5F, 0), 0.002, 0.8F, 0, 0, 0.8F);
    material->blending = DIO_BLENDING_PREMULTIPLIED;
    stage.scene.msaa = true;
    render();
    assert_color(at(-0.5F, 0), 0.002, 0.25F, 0, 0.8F, 1);
    if (!testing_in_full()) return;
    stage.scene.msaa = false;
    stage.scene.transparency = DIO_TRANSPARENCY_PIXEL;
    render();
    assert_color(at(-0.5F, 0), 0.002, 0.25F, 0, 0.8F, 1);
    if (!test_gpu_info()->has_compute) return;
    stage.scene.method = DIO_METHOD_TRACE;
    render();
    assert_color(at(-0.5F, 0), 0.002, 0.25F, 0, 0.8F, 1);
}

static void a_flipbook_runs_row_by_row_and_mixes_its_frames(void **state) {
    static const uint8_t cells[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 0, 0};
    dio_material *material = add_particles(placed(0, 0, 0, 1), WHITE);
    material->alpha_mode = DIO_ALPHA_BLEND;
    material->maps[DIO_MAP_BASE_COLOR].image = stage_image(2, 2, cells);
    material->maps[DIO_MAP_BASE_COLOR].mag_filter = material->maps[DIO_MAP_BASE_COLOR].min_filter = DIO_FILTER_NEAREST;
    dio_instances *collection = &last_surface()->instances;
    dio_instance ids[2];
    assert_ok(dio_instances_create(2, DIO_INSTANCE_ATTRIBUTES({"age", DIO_INSTANCE_FLOAT32, NULL}), collection));
    assert_ok(dio_instances_add_many(*collection, 2, DIO_VALUES(DIO_FLOATS("age", 0, 2)), ids));
    assert_ok(dio_instances_set_worlds(*collection, ids, 2,
                                       (dio_mat4[]){placed(-0.5F, 0, 0, 0.4F), placed(0.5F, 0, 0, 0.4F)}, 2, 0));
    last_surface()->transform_count = 0;
    particles.columns = particles.rows = 2;
    particles.frame_attribute = "age";
    particles.frames_per_second = 10;
    render();
    assert_red(at(-0.2F, -0.3F));
    assert_blue(at(0.8F, 0.3F));
    stage.scene.time = 0.425F; // once round, and a quarter of a frame
    render();
    assert_color(at(-0.5F, 0), 0.003, 0.75F, 0.25F, 0, 1);
    assert_color(at(0.5F, 0), 0.003, 0, 0, 0.75F, 0.75F);
    stage.scene.time = -0.1F;
    render();
    assert_color(at(0.5F, 0), 0.003, 0, 1, 0, 1);
    particles.frame_attribute = "missing";
    assert_fails(try_render(), DIO_RENDER_VALUE, "particles.frame_attribute");
    dio_instances_destroy(*collection);
}

// A bar two pixels wide crosses four in each frame. With no velocity it would be one sample among many of the
// background.
static void temporal_antialiasing_keeps_a_fast_spark_bright(void **state) {
    const float pixel = 2.0F / STAGE_SIZE;
    add_particles(placed(0, 0, 0, 1), (dio_rgba){0.8F, 0, 0, 1})->blending = DIO_BLENDING_ADD;
    stage.worlds[0].m[0] = pixel;
    stage.scene.background = (dio_rgba){0, 0, 0, 1};
    stage.scene.temporal_antialiasing = true;
    for (int frame = -3; frame <= 3; frame++) {
        stage.worlds[0].m[12] = 4 * pixel * (float)frame;
        render();
    }
    float sum = 0;
    for (int x = 0; x < STAGE_SIZE; x++) sum += stage.pixels[STAGE_SIZE * STAGE_SIZE / 2 + x].r;
    assert_near(sum, 2 * 0.8, 0.3);
}

// The first is a square at x, the second a streak, and the third is dead.
static dio_compute make_emitter(dio_buffer buffer) {
    static const char source[] =
        "import { Particle, spriteAt, streakAt } from \"diorama/render/particle\";\n"
        "@group(0) @binding(0) var<storage, read_write> all: array<Particle>;\n"
        "@group(0) @binding(1) var<uniform> x: f32;\n"
        "@compute @workgroup_size(1) fn cs_main() {\n"
        "    all[0] = Particle(spriteAt(vec3f(x, 0.5, 0.0), 0.2, 0.0), vec4f(8, 0, 0, 0.5), vec3f(0.4, 0, 0), 0);\n"
        "    let streak = streakAt(vec3f(0.0, -0.5, 1.0), vec3f(0.8, 0.0, 0.0), 0.1);\n"
        "    all[1] = Particle(streak, vec4f(0, 1, 0, 1), vec3f(), 0);\n"
        "    all[2] = Particle(mat4x4f(), vec4f(1), vec3f(), 0);\n"
        "}\n";
    dio_compute compute;
    assert_ok(dio_compute_create(make_shader(source), NULL, &compute));
    assert_ok(dio_compute_set(compute, DIO_VALUES(DIO_RESOURCE("all", buffer))));
    return compute;
}

static void emit_and_render(dio_compute emitter, float x) {
    dio_frame frame = begin_frame();
    assert_ok(dio_compute_set(emitter, DIO_VALUES(DIO_FLOATS("x", x))));
    assert_ok(dio_frame_dispatch(frame, emitter, 1, 1, 1));
    assert_ok(dio_renderer_render(stage.renderer, frame, stage.target, &stage.scene, &stage.stats));
    assert_ok(dio_frame_submit(frame));
    read_stage(stage.target);
}

static dio_material *add_buffer(void) {
    dio_material *material = add_particles(placed(0, 0, 0, 1), WHITE);
    uint32_t usage = test_gpu_info()->has_storage ? DIO_BUFFER_STORAGE : DIO_BUFFER_VERTEX;
    assert_ok(dio_buffer_create(stage.gpu, usage, NULL, 3 * sizeof(dio_particle), &particles.buffer));
    last_surface()->transform_count = 0;
    particles.count = 3;
    if (test_gpu_info()->has_storage) return material;
    assert_fails(try_render(), DIO_UNSUPPORTED, "surfaces[0].particles.buffer");
    return NULL;
}

static void compute_writes_instances_that_are_fogged_and_bloom(void **state) {
    dio_material *material = add_buffer();
    if (!material) return;
    particles.billboard = DIO_FACING_ABOUT_AXIS;
    material->blending = DIO_BLENDING_ADD;
    stage.scene.background = (dio_rgba){0, 0, 0, 1};
    dio_compute emitter = make_emitter(particles.buffer);
    emit_and_render(emitter, -0.5F);
    assert_color(at(-0.5F, 0.5F), 0.005, 4, 0, 0, 1);
    assert_green(at(0.75F, -0.5F));
    assert_color(at(0, -0.3F), 0, 0, 0, 0, 1);
    assert_color(at(0, 0), 0, 0, 0, 0, 1);
    assert_int_equal(stage.stats.instance_count, 3);
    assert_int_equal(stage.stats.gpu_draw_count, 1);

    stage.scene.fog_density = 0.2F;
    stage.scene.fog_color = (dio_rgb){0, 0, 1};
    emit_and_render(emitter, 0.5F);
    assert_color(at(0.5F, 0.5F), 0.005, 4 * expf(-0.2F * 5), 0, 0, 1);
    assert_color(at(-0.5F, 0.5F), 0, 0, 0, 0, 1);
    stage.scene.bloom = 0.3F;
    render();
    assert_true(at(0.15F, 0.5F).r > 0.01F);

    particles.bounds = (dio_bounds){{5, 5, 5}, {6, 6, 6}};
    render();
    assert_int_equal(stage.stats.culled_surface_count, 1);
    particles.count = 4;
    assert_fails(try_render(), DIO_RENDER_VALUE, "particles.count");
    dio_buffer_destroy(particles.buffer);
    assert_fails(try_render(), DIO_HANDLE, "particles.buffer");
}

static void instances_in_a_buffer_have_velocity_and_moving_shadows(void **state) {
    if (!add_buffer()) return;
    dio_compute emitter = make_emitter(particles.buffer);
    dio_target velocity = stage_target(DIO_FORMAT_RGBA16_FLOAT, DIO_FORMAT_NONE, 1);
    particles.bounds = (dio_bounds){{-1, -1, -1}, {1, 1, 2}};
    add_matte(placed(0, 0, -1, 1), (dio_rgb){1, 1, 1});
    add_light(DIO_LIGHT_DIRECTIONAL, PI * sqrtf(1.25F))->direction = (dio_vec3){0, -0.5F, -1};
    stage.scene.outputs[DIO_OUTPUT_VELOCITY] = dio_target_color(velocity, 0);
    stage.scene.shadows = true;
    stage.scene.shadow_size = 256;
    emit_and_render(emitter, -0.5F);
    assert_color(at(-0.5F, 0), 0.01, 0, 0, 0, 1);
    stage.scene.time = 0.5F;
    emit_and_render(emitter, 0.5F);
    assert_color(at(-0.5F, 0), 0.01, 1, 1, 1, 1);
    assert_color(at(0.5F, 0), 0.01, 0, 0, 0, 1);
    read_stage(velocity);
    assert_color(at(0.5F, 0.5F), 0.001, 0.4F * 0.5F / 2, 0, 0, 1); // the view is 2 wide
}

static void bad_settings_are_named(void **state) {
    add_particles(placed(0, 0, 0, 1), WHITE);
    particles.columns = 0;
    assert_fails(try_render(), DIO_RENDER_VALUE, "surfaces[0].particles.columns");
    particles = dio_particles_defaults();
    particles.soft_distance = NAN;
    assert_fails(try_render(), DIO_RENDER_VALUE, "particles.soft_distance");
    particles = dio_particles_defaults();
    particles.count = 1;
    assert_fails(try_render(), DIO_RENDER_VALUE, "particles.buffer");
    particles = (dio_particles){0};
    assert_fails(try_render(), DIO_OPTIONS, "surfaces[0].particles");
}

STAGE_MAIN(STAGE_TEST(temporal_antialiasing_keeps_a_fast_spark_bright),
           STAGE_TEST(a_billboard_faces_the_camera_or_turns_about_its_axis),
           STAGE_TEST(a_billboard_casts_a_shadow_but_not_on_itself),
           STAGE_TEST(soft_edges_fade_with_the_distance_to_what_is_behind),
           STAGE_TEST(a_flipbook_runs_row_by_row_and_mixes_its_frames),
           STAGE_TEST(compute_writes_instances_that_are_fogged_and_bloom),
           STAGE_TEST(instances_in_a_buffer_have_velocity_and_moving_shadows), STAGE_TEST(bad_settings_are_named))
