// What the renderer chooses by itself: each choice is made where it should be, and none changes the picture.
#include "stage.h"

#include "gpu/backend/recording/recording.h"

#include <diorama/platform.h>
#include <diorama/quality.h>
#include <diorama/recipes.h>

#include <string.h>

static void assert_same_when_automatic(void) {
    dio_rgba plain[STAGE_SIZE * STAGE_SIZE];
    stage.scene.auto_optimize = false;
    render();
    memcpy(plain, stage.pixels, sizeof plain);
    stage.scene.auto_optimize = true;
    render();
    for (size_t i = 0; i < STAGE_SIZE * STAGE_SIZE; i++) {
        assert_color(stage.pixels[i], 0.006, plain[i].r, plain[i].g, plain[i].b, plain[i].a);
    }
}

static uint64_t passes_of_a_render(void) {
    uint64_t before = test_gpu_counters().passes;
    assert_ok(try_render());
    return test_gpu_counters().passes - before;
}

static void a_cpu_draws_an_opaque_scene_in_one_pass(void **state) {
    add_matte(placed(-0.4F, 0, 0, 0.5F), (dio_rgb){0.9F, 0.5F, 0.1F});
    add_unlit(placed(0.3F, 0.2F, -1, 0.5F), (dio_rgba){0.2F, 0.6F, 0.9F, 1});
    add_light(DIO_LIGHT_DIRECTIONAL, 5);
    stage.target = stage_target(DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE, 1);
    stage.scene.exposure = 1.5F;
    for (int i = 0; i < 8; i++) {
        stage.scene.tone_map = i & 1 ? DIO_TONE_MAP_ACES : DIO_TONE_MAP_AUTO;
        stage.scene.background = (dio_rgba){0.3F, 0.9F, 2, i & 2 ? 0.5F : 1};
        stage.scene.straight_alpha = i & 4;
        assert_same_when_automatic();
    }
    dio_gpu_info device = dio_gpu_info_defaults();
    assert_ok(dio_gpu_get_info(stage.gpu, &device));
    if (device.adapter.type == DIO_ADAPTER_CPU) assert_int_equal(passes_of_a_render(), 1);
    add_unlit(placed(0, 0, 1, 0.3F), (dio_rgba){1, 0, 0, 0.5F}); // which is blended
    assert_same_when_automatic();
    assert_true(passes_of_a_render() > 1);
}

static void a_g_buffer_that_would_be_empty_is_left_out(void **state) {
    add_matte(placed(0, 0, 0, 0.5F), (dio_rgb){1, 1, 1}); // a G-buffer has no room for its lack of a specular lobe
    add_light(DIO_LIGHT_DIRECTIONAL, 1);
    stage.scene.method = DIO_METHOD_DEFERRED;
    assert_same_when_automatic();
    assert_int_equal(stage.stats.method, DIO_METHOD_FORWARD);
    add_unlit(placed(0.5F, 0, 1, 0.2F), (dio_rgba){1, 0, 0, 1}); // it would fit, but has no lighting to put off
    assert_same_when_automatic();
    assert_int_equal(stage.stats.method, DIO_METHOD_FORWARD);
}

// A row of balls, of which the default camera sees the first two.
static dio_surface row_of_balls(dio_mat4 *worlds, size_t count) {
    dio_icosphere_options shape = dio_icosphere_defaults();
    shape.radius = 1, shape.subdivisions = 3;
    dio_surface surface = dio_surface_defaults();
    assert_ok(dio_mesh_icosphere(&shape, &surface.mesh));
    for (size_t i = 0; i < count; i++) worlds[i] = placed((float)i - 0.4F, 0, 0, 0.3F);
    surface.transforms = worlds;
    surface.transform_count = count;
    return surface;
}

static uint64_t culled_instances(void) {
    for (int i = 0; i < 6; i++) render(); // compute's counts come late
    return stage.stats.culled_instance_count;
}

static void many_detailed_instances_are_culled_one_by_one(void **state) {
    dio_mat4 worlds[100];
    stage.surfaces[stage.scene.surface_count++] = row_of_balls(worlds, 100);
    add_light(DIO_LIGHT_DIRECTIONAL, 1);
    stage.scene.count_culled = true;
    last_surface()->transform_count = 10;
    assert_same_when_automatic();
    assert_int_equal(culled_instances(), 8); // by runs of instances, with no compute
    last_surface()->transform_count = 100;
    assert_int_equal(culled_instances(), 98);
    assert_same_when_automatic();
    stage.scene.auto_optimize = false;
    assert_int_equal(culled_instances(), 0);
    dio_mesh_destroy(last_surface()->mesh);
}

// ---- On a device that only records, and so can be of any kind ----

typedef struct rig {
    dio_recording recording;
    dio_gpu gpu;
    dio_renderer renderer;
    dio_target target;
} rig;

static void open_rig(rig *self, dio_adapter_type type, dio_scene *scene) {
    self->recording = dio_recording_defaults();
    self->recording.info.adapter.type = type;
    assert_ok(dio_recording_request(&self->recording, &self->gpu));
    assert_ok(dio_gpu_wait(self->gpu));
    assert_ok(dio_renderer_create(self->gpu, NULL, &self->renderer));
    assert_ok(dio_target_create(self->gpu, 64, 64, NULL, &self->target));
    assert_ok(dio_scene_apply_quality(scene, DIO_QUALITY_DRAFT, self->gpu));
    scene->method = DIO_METHOD_FORWARD; // so that only culling dispatches
}

static dio_gpu_counters cost_of_a_render(const rig *self, const dio_scene *scene) {
    dio_gpu_counters before = dio_gpu_counters_defaults(), after = before;
    dio_frame frame;
    assert_ok(dio_gpu_get_counters(self->gpu, &before));
    assert_ok(dio_frame_begin(self->gpu, &frame));
    assert_ok(dio_renderer_render(self->renderer, frame, self->target, scene, NULL));
    assert_ok(dio_frame_submit(frame));
    assert_ok(dio_gpu_get_counters(self->gpu, &after));
    after.draws -= before.draws, after.dispatches -= before.dispatches,
        after.pipelines_created -= before.pipelines_created;
    return after;
}

enum { FEW_BOXES = 1000, MANY_BOXES = 50000 };

static dio_surface *add_boxes(size_t count) {
    static dio_mat4 worlds[MANY_BOXES];
    for (size_t i = 0; i < MANY_BOXES; i++) worlds[i] = placed(0, 0, 0, 0.01F);
    add_unlit(worlds[0], RED);
    assert_ok(dio_mesh_box(NULL, &last_surface()->mesh));
    last_surface()->transforms = worlds;
    last_surface()->transform_count = count;
    return last_surface();
}

static dio_method method_of_a_render(const rig *self, const dio_scene *scene) {
    dio_render_stats stats = dio_render_stats_defaults();
    dio_frame frame;
    assert_ok(dio_frame_begin(self->gpu, &frame));
    assert_ok(dio_renderer_render(self->renderer, frame, self->target, scene, &stats));
    assert_ok(dio_frame_submit(frame));
    return stats.method;
}

static void a_cpu_defers_the_lighting_of_many_parts(void **state) {
    static dio_surface parts[2000];
    add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 1, 1})->specular = 1;
    for (size_t i = 0; i < 2000; i++) parts[i] = *last_surface(), parts[i].id = i + 1;
    dio_scene scene = stage.scene;
    rig cpu;
    open_rig(&cpu, DIO_ADAPTER_CPU, &scene);
    scene.surfaces = parts, scene.surface_count = 1999;
    assert_int_equal(method_of_a_render(&cpu, &scene), DIO_METHOD_FORWARD);
    scene.surface_count = 2000;
    assert_int_equal(method_of_a_render(&cpu, &scene), DIO_METHOD_DEFERRED);
    scene.auto_optimize = false;
    assert_int_equal(method_of_a_render(&cpu, &scene), DIO_METHOD_FORWARD);
    dio_renderer_destroy(cpu.renderer);
    dio_gpu_destroy(cpu.gpu);
}

static void only_a_discrete_gpu_culls_triangles_and_only_many(void **state) {
    dio_surface *boxes = add_boxes(0);
    for (int is_discrete = 0; is_discrete < 2; is_discrete++) {
        static rig on;
        open_rig(&on, is_discrete ? DIO_ADAPTER_DISCRETE : DIO_ADAPTER_CPU, &stage.scene);
        boxes->transform_count = FEW_BOXES;
        assert_int_equal(cost_of_a_render(&on, &stage.scene).dispatches, 0);
        boxes->transform_count = MANY_BOXES;
        assert_int_equal(cost_of_a_render(&on, &stage.scene).dispatches > 0, is_discrete);
        dio_gpu_destroy(on.gpu);
    }
    dio_mesh_destroy(boxes->mesh);
}

static void a_prepared_scene_builds_no_pipeline_as_it_grows(void **state) {
    static const size_t counts[] = {0, FEW_BOXES, MANY_BOXES};
    dio_surface *boxes = add_boxes(0);
    for (size_t first = 0; first < 3; first++) {
        static rig on;
        open_rig(&on, DIO_ADAPTER_DISCRETE, &stage.scene);
        boxes->transform_count = counts[first];
        for (bool is_ready = false; !is_ready; dio_os_sleep(0.001)) {
            assert_ok(dio_renderer_prepare(on.renderer, on.target, &stage.scene, &is_ready));
        }
        for (size_t later = 1; later < 3; later++) {
            boxes->transform_count = counts[later];
            assert_int_equal(cost_of_a_render(&on, &stage.scene).pipelines_created, 0);
        }
        dio_gpu_destroy(on.gpu);
    }
    dio_mesh_destroy(boxes->mesh);
}

static void a_discrete_gpu_lays_down_the_depth_of_large_triangles_first(void **state) {
    dio_surface *boxes = add_boxes(0);
    for (int is_discrete = 0; is_discrete < 2; is_discrete++) {
        static rig on;
        open_rig(&on, is_discrete ? DIO_ADAPTER_DISCRETE : DIO_ADAPTER_INTEGRATED, &stage.scene);
        boxes->transform_count = FEW_BOXES;
        cost_of_a_render(&on, &stage.scene);
        uint64_t of_small = cost_of_a_render(&on, &stage.scene).draws;
        boxes->transform_count = 10;
        assert_int_equal(cost_of_a_render(&on, &stage.scene).draws, of_small + (uint64_t)is_discrete);
        dio_gpu_destroy(on.gpu);
    }
    dio_mesh_destroy(boxes->mesh);
}

static void runs_of_instances_leave_out_only_what_is_not_seen(void **state) {
    dio_mat4 worlds[40];
    stage.surfaces[stage.scene.surface_count++] = row_of_balls(worlds, 40);
    worlds[20] = placed(0, 0.6F, 0, 0.3F);
    worlds[22] = placed(0, -0.6F, 0, -0.3F); // mirrored, and near enough in the list to share a run
    add_light(DIO_LIGHT_DIRECTIONAL, 1);
    stage.scene.count_culled = true;
    assert_same_when_automatic();
    assert_int_equal(stage.stats.culled_instance_count, 35);
    dio_mesh_destroy(last_surface()->mesh);
}

STAGE_MAIN(STAGE_TEST(runs_of_instances_leave_out_only_what_is_not_seen),
           STAGE_TEST(a_discrete_gpu_lays_down_the_depth_of_large_triangles_first),
           STAGE_TEST(a_cpu_draws_an_opaque_scene_in_one_pass), STAGE_TEST(a_g_buffer_that_would_be_empty_is_left_out),
           STAGE_TEST(many_detailed_instances_are_culled_one_by_one),
           STAGE_TEST(a_cpu_defers_the_lighting_of_many_parts),
           STAGE_TEST(only_a_discrete_gpu_culls_triangles_and_only_many),
           STAGE_TEST(a_prepared_scene_builds_no_pipeline_as_it_grows))
