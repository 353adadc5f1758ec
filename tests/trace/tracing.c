#include "tracing.h"

#include "render/passes/trace/ray_scene.h"
#include "render/passes/trace/uniform.h"
#include "render/renderer.h"

#include <stdio.h>

dio_trace_options tracing;

static dio_mesh ball;
static dio_environment sky;

int set_traced_stage(void **state) {
    set_stage(state);
    tracing = dio_trace_defaults();
    stage.scene.method = DIO_METHOD_TRACE;
    stage.scene.trace = &tracing;
    sky = dio_environment_defaults();
    dio_sphere_options options = dio_sphere_defaults();
    options.radius = 1;
    assert_ok(dio_mesh_sphere(&options, &ball));
    return 0;
}

int clear_traced_stage(void **state) {
    clear_stage(state);
    dio_environment_destroy(&sky);
    dio_mesh_destroy(ball);
    return 0;
}

void trace(uint32_t samples) {
    stage.scene.samples = samples;
    tracing.restart = true;
    render();
    tracing.restart = false;
}

dio_rgba mean_near(float x, float y, float radius) {
    double sum[4] = {0}, count = 0;
    for (size_t i = 0; i < STAGE_PIXELS; i++) {
        size_t row = i / STAGE_SIZE, column = i % STAGE_SIZE;
        double across = ((double)column + 0.5) * 2 / STAGE_SIZE - 1, up = 1 - ((double)row + 0.5) * 2 / STAGE_SIZE;
        if (hypot(across - x, up - y) > radius) continue;
        dio_rgba pixel = stage.pixels[i];
        sum[0] += pixel.r, sum[1] += pixel.g, sum[2] += pixel.b, sum[3] += pixel.a;
        count++;
    }
    assert_true(count > 0);
    return (dio_rgba){(float)(sum[0] / count), (float)(sum[1] / count), (float)(sum[2] / count),
                      (float)(sum[3] / count)};
}

dio_rgba mean_of_all(void) {
    return mean_near(0, 0, 2);
}

double error_from(const dio_rgba *pixels) {
    double sum = 0;
    for (size_t i = 0; i < STAGE_PIXELS; i++) {
        dio_rgba a = pixels[i], b = stage.pixels[i];
        sum += pow(a.r - b.r, 2) + pow(a.g - b.g, 2) + pow(a.b - b.b, 2);
    }
    return sqrt(sum / (3 * STAGE_PIXELS));
}

dio_material *add_ball(dio_vec3 centre, float radius, bool is_exact) {
    dio_material *material = add_matte(placed(centre.x, centre.y, centre.z, radius), (dio_rgb){1, 1, 1});
    last_surface()->mesh = ball;
    last_surface()->is_sphere = is_exact;
    return material;
}

void light_with_sky(float (*radiance)(dio_vec3 direction)) {
    enum { WIDTH = 64, HEIGHT = 32 };
    static dio_rgba pixels[HEIGHT][WIDTH];
    for (size_t y = 0; y < HEIGHT; y++) {
        for (size_t x = 0; x < WIDTH; x++) {
            float turn = 2 * PI * (((float)x + 0.5F) / (float)WIDTH - 0.5F),
                  polar = PI * ((float)y + 0.5F) / (float)HEIGHT;
            float light = radiance((dio_vec3){sinf(polar) * cosf(turn), cosf(polar), sinf(polar) * sinf(turn)});
            pixels[y][x] = (dio_rgba){light, light, light, 1};
        }
    }
    dio_image image;
    dio_environment_generator generator;
    dio_environment_options options = dio_environment_options_defaults();
    options.size = 16;
    options.sheen_size = 0;
    assert_ok(dio_image_create(&(dio_pixels){WIDTH, HEIGHT, DIO_PIXEL_FLOAT32, pixels}, &image));
    assert_ok(dio_environment_generator_create(stage.gpu, &generator));
    assert_ok(dio_environment_from_image(generator, image, &options, &sky));
    dio_environment_generator_destroy(generator);
    dio_image_destroy(image);
    stage.scene.environment = &sky;
}

void add_every_feature(void) {
    dio_material *all = add_ball((dio_vec3){0, 0, 100}, 1e-4F, true);
    all->transmission = all->dispersion = all->clearcoat = all->iridescence = all->anisotropy = 0.5F;
    all->diffuse_transmission = all->sheen_color.r = all->base_color.a = all->thickness = 0.5F;
    all->multiscatter_color.r = 0.5F;
    all->emissive.r = 1e-6F;
    all->maps[DIO_MAP_BASE_COLOR].image = stage_image(1, 1, (const uint8_t[]){255, 255, 255, 255});
}

static dio_scene_state *traced_scene(void) {
    return dio_table_get(&dio_renderer_state_of(stage.renderer)->scenes, stage.scene.id);
}

static const dio_ray_scene *traced_rays(void) {
    return dio_state_of(&traced_scene()->retained.states, &dio_ray_scene_kind);
}

static dio_pass_context probe_context(void) {
    dio_renderer_state *renderer = dio_renderer_state_of(stage.renderer);
    return dio_context_of(renderer, (dio_render_call){.gpu = stage.gpu, .device = &renderer->device}, NULL);
}

dio_compute make_probe(const char *source) {
    static const char entry[] = "@group(3) @binding(0) var<storage, read_write> items: array<mat2x4f>;\n"
                                "@compute @workgroup_size(64) fn cs_main(@builtin(global_invocation_id) id: vec3u) {\n"
                                "    if id.x < arrayLength(&items) {\n"
                                "        items[id.x][0] = probe(items[id.x][0], items[id.x][1]);\n"
                                "    }\n"
                                "}\n";
    static int probes_made; // the renderer keeps each under its path
    char name[32];
    snprintf(name, sizeof name, "probe-%d.wgsl", probes_made++);
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_true(fprintf(file, "%s\n%s", source, entry) > 0);
    assert_int_equal(fclose(file), 0);
    dio_compute probe;
    dio_pass_context context = probe_context();
    assert_ok(dio_find_ray_kernel(&context, path, &traced_rays()->world, &traced_rays()->world.features, &probe));
    return probe;
}

void run_probe(dio_compute probe, probe_item *items, size_t count) {
    const dio_renderer_state *renderer = dio_renderer_state_of(stage.renderer);
    const dio_ray_scene *tracer = traced_rays();
    dio_pass_context context = probe_context();
    dio_bound_environment environment;
    assert_ok(
        dio_bind_environment(&context, sky.specular.id ? &sky : &(dio_environment){.up = {0, 1, 0}}, &environment));
    dio_trace_uniform uniform = {.environment = {1, cosf(sky.rotation), sinf(sky.rotation), 1, {0, 0, 0, 1}},
                                 .root = tracer->world.tree.first,
                                 .light_texel = traced_scene()->workspace.lights.first_texel,
                                 .light_count = (uint32_t)traced_scene()->workspace.lights.placed.count,
                                 .emitter_texel = tracer->world.emitter_texel,
                                 .emitter_count = tracer->world.emitter_count,
                                 .sky = tracer->sky.kind};
    dio_buffer buffer;
    assert_ok(dio_buffer_create(stage.gpu, DIO_BUFFER_STORAGE, items, count * sizeof *items, &buffer));
    assert_ok(dio_bind_ray_scene(&context, tracer, &tracer->sky, probe));
    assert_ok(dio_compute_set_used(
        probe,
        DIO_VALUES(dio_bind_store_table(&renderer->store.table),
                   dio_bind_render_table(&traced_scene()->retained.table, traced_scene()->retained.table.buffer.id),
                   DIO_RESOURCE("brdfTable", environment.brdf), dio_bytes("trace", &uniform, sizeof uniform),
                   DIO_RESOURCE("items", buffer))));
    assert_ok(dio_compute_dispatch(probe, (uint32_t)(count + 63) / 64, 1, 1));
    assert_ok(dio_buffer_read(buffer, 0, items, count * sizeof *items));
    dio_buffer_destroy(buffer);
}

size_t traced_leaf_count(void) {
    return traced_rays()->world.bvh.order.count;
}

dio_vec3 traced_anchor(void) {
    dio_dvec3 anchor = traced_rays()->world.anchor;
    return (dio_vec3){(float)anchor.x, (float)anchor.y, (float)anchor.z};
}
