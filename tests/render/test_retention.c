// What is kept between renders, what an update costs, and what is refused.
#include "stage.h"

#include <string.h>

static void statistics_count_surfaces_that_have_instances(void **state) {
    dio_mesh_data triangle = quad_data();
    triangle.index_count = 3;
    dio_mat4 two[] = {placed(-0.5F, 0, 0, 0.4F), placed(0.5F, 0, 0, 0.4F)};
    add_unlit(two[0], RED);
    last_surface()->mesh = stage_mesh(&triangle);
    last_surface()->transforms = two;
    last_surface()->transform_count = 2;
    add_unlit(placed(0, 0, 1, 1), GREEN);
    last_surface()->transform_count = 0;
    add_unlit(placed(0, 0, 1, 1), GREEN);
    last_surface()->visible = false;
    render();
    assert_true(stage.stats.surface_count == 1 && stage.stats.instance_count == 2);
    assert_true(stage.stats.draw_count == 1 && stage.stats.triangle_count == 2 && took_draws(1));
    assert_red(at(-0.3F, -0.2F));
    assert_red(at(0.7F, -0.2F));
    assert_empty(at(0, 0.8F));

    last_surface()->visible = true;
    add_unlit(placed(9, 0, 0, 1), BLUE);
    render();
    assert_green(at(0, 0.8F));
    assert_true(stage.stats.surface_count == 3 && stage.stats.draw_count == 3 && stage.stats.culled_surface_count == 1);
}

static void counts_and_factors_build_no_pipeline(void **state) {
    static dio_mat4 worlds[1000];
    for (size_t i = 0; i < 1000; i++) worlds[i] = placed(-0.9F + 0.0018F * (float)i, 0, 0, 0.1F);
    dio_material *material = add_matte(worlds[0], (dio_rgb){1, 1, 1});
    last_surface()->transforms = worlds;
    render();
    uint64_t pipelines = test_gpu_counters().pipelines_created;
    const size_t counts[] = {1, 2, 1000, 0, 3};
    for (size_t i = 0; i < 5; i++) {
        last_surface()->transform_count = counts[i];
        material->base_color.g = 0.125F * (float)i;
        add_light(DIO_LIGHT_DIRECTIONAL, PI);
        add_light(DIO_LIGHT_POINT, 1)->range = 0.01F;
        render();
        assert_int_equal(stage.stats.instance_count, counts[i]);
        assert_near(at(-0.9F, 0).g, counts[i] ? 0.125 * (double)(i * (i + 1)) : 0, 0.01);
        assert_near(at(0.9F, 0).a, counts[i] == 1000, 0);
    }
    assert_int_equal(test_gpu_counters().pipelines_created, pipelines);
}

static void a_steady_frame_allocates_and_builds_nothing(void **state) {
    dio_material *material = add_matte(placed(0, 0, 0, 0.5F), (dio_rgb){1, 1, 1});
    material->maps[DIO_MAP_BASE_COLOR].image = stage_image(1, 1, (uint8_t[]){255, 0, 0, 255});
    add_unlit(placed(0, 0, 1, 0.2F), (dio_rgba){0, 1, 0, 0.5F});
    add_light(DIO_LIGHT_AMBIENT, 1);
    dio_rgba first[STAGE_SIZE * STAGE_SIZE];
    render();
    memcpy(first, stage.pixels, sizeof first);
    size_t allocations = 0;
    dio_gpu_counters before = {0};
    for (int frame = 0; frame <= 20; frame++) {
        stage.worlds[0].m[12] = (float)(frame % 10) / 20;
        material->roughness = 1 - (float)(frame % 10) / 20;
        assert_ok(try_render());
        assert_ok(dio_gpu_wait(stage.gpu));
        if (frame != 10) continue;
        allocations = allocations_made();
        before = test_gpu_counters();
    }
    assert_int_equal(allocations_made(), allocations);
    assert_int_equal(test_gpu_counters().bind_groups_created, before.bind_groups_created);
    read_stage(stage.target);
    assert_memory_equal(stage.pixels, first, sizeof first);
}

static uint64_t bytes_of_a_render(void) {
    uint64_t before = test_gpu_counters().bytes_uploaded;
    render();
    return test_gpu_counters().bytes_uploaded - before;
}

static void uploads_follow_what_changed(void **state) {
    static dio_mat4 worlds[500];
    dio_instances collection;
    dio_instance ids[500];
    for (size_t i = 0; i < 500; i++) worlds[i] = placed(0, 0, 0, 0.1F);
    assert_ok(dio_instances_create(500, NULL, 0, &collection));
    assert_ok(dio_instances_add_many(collection, 500, NULL, 0, ids));
    assert_ok(dio_instances_set_worlds(collection, ids, 500, worlds, 500, 0));
    add_unlit(worlds[0], RED);
    *last_surface() = (dio_surface){.struct_size = sizeof(dio_surface),
                                    .id = 7,
                                    .mesh = stage.quad,
                                    .visible = true,
                                    .material = stage.materials,
                                    .transforms = worlds,
                                    .transform_count = 500,
                                    .transforms_version = 1};
    add_unlit(worlds[0], GREEN);
    last_surface()->transform_count = 0;
    last_surface()->instances = collection;
    render();
    assert_int_equal(bytes_of_a_render(), 0);

    worlds[100] = placed(-0.5F, 0, 0, 0.1F);
    assert_int_equal(bytes_of_a_render(), 0); // the version says that nothing moved
    stage.surfaces[0].transforms_version = 2;
    assert_int_equal(bytes_of_a_render(), 80);
    assert_red(at(-0.5F, 0));
    dio_mat4 moved = placed(0.5F, 0, 0, 0.1F);
    assert_ok(dio_instances_set_world(collection, ids[400], &moved));
    assert_int_equal(bytes_of_a_render(), 64);
    assert_green(at(0.5F, 0));
    dio_instances_destroy(collection);
    assert_fails(try_render(), DIO_HANDLE, "surfaces[1].instances");
}

static void surfaces_of_one_mesh_share_a_draw_whatever_their_factors(void **state) {
    for (int i = 0; i < 64; i++) {
        int column = i % 8, row = i / 8;
        dio_mat4 world = placed(-0.875F + 0.25F * (float)column, -0.875F + 0.25F * (float)row, 0, 0.12F);
        add_unlit(world, (dio_rgba){(float)i / 64, 0, 1, 1});
    }
    render();
    assert_true(stage.stats.draw_count == 64 && took_draws(1));
    for (int i = 0; i < 64; i++) assert_near(at(stage.worlds[i].m[12], stage.worlds[i].m[13]).r, i / 64.0, 1e-3);
}

static void two_renders_before_a_submit_each_show_their_own_state(void **state) {
    dio_target second = stage_target(DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_NONE, 1);
    dio_material *material = add_unlit(placed(-0.5F, 0, 0, 0.2F), RED);
    uint64_t submitted = test_gpu_counters().frames_submitted;
    dio_frame frame;
    assert_ok(dio_frame_begin(stage.gpu, &frame));
    assert_ok(dio_renderer_render(stage.renderer, frame, stage.target, &stage.scene, NULL));
    stage.camera.view = placed(0, 0.5F, -5, 1);
    stage.worlds[0].m[12] = 0.5F;
    material->base_color = GREEN;
    assert_ok(dio_renderer_render(stage.renderer, frame, second, &stage.scene, NULL));
    assert_int_equal(test_gpu_counters().frames_submitted, submitted);
    dio_renderer_destroy_frame(stage.renderer, 0);
    assert_ok(dio_frame_submit(frame));
    read_stage(stage.target);
    assert_red(at(-0.5F, 0));
    read_stage(second);
    assert_green(at(0.5F, 0.5F));
    assert_empty(at(-0.5F, 0));
}

static void a_cancelled_frame_loses_nothing(void **state) {
    static const uint8_t checks[] = {255, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 0, 0, 255};
    dio_map *map = &add_unlit(placed(0, 0, 0, 0.2F), WHITE)->maps[DIO_MAP_BASE_COLOR];
    map->image = stage_image(2, 2, checks);
    map->transform[0] = map->transform[3] = 100; // so that only the last mip is seen
    dio_frame frame;
    assert_ok(dio_frame_begin(stage.gpu, &frame));
    assert_ok(dio_renderer_render(stage.renderer, frame, stage.target, &stage.scene, NULL));
    stage.worlds[0].m[12] = 0.5F;
    assert_ok(dio_renderer_render(stage.renderer, frame, stage.target, &stage.scene, NULL));
    dio_frame_cancel(frame);
    render();
    assert_color(at(0.5F, 0), 0.01, 0.5F, 0, 0, 1); // the mean in linear light
}

static void an_updated_mesh_is_uploaded_again(void **state) {
    add_unlit(placed(0, 0, 0, 1), RED);
    render();
    dio_mesh_data half = quad_data();
    half.index_count = 3;
    assert_ok(dio_mesh_update(stage.quad, &half));
    render();
    assert_red(at(0.5F, -0.5F));
    assert_empty(at(-0.5F, 0.5F));
}

static void destroying_one_frame_leaves_the_others_and_what_was_borrowed(void **state) {
    add_unlit(placed(0, 0, 0, 1), WHITE)->maps[DIO_MAP_BASE_COLOR].image =
        stage_image(1, 1, (uint8_t[]){0, 0, 255, 255});
    render();
    stage.scene.id = 9;
    render();
    dio_renderer_destroy_frame(stage.renderer, 0);
    assert_int_equal(bytes_of_a_render(), 0);
    dio_renderer_destroy_frame(stage.renderer, 9);
    dio_renderer_destroy_frame(stage.renderer, 9);
    stage.scene.id = 0;
    assert_true(bytes_of_a_render() > 0);
    assert_blue(at(0, 0));
}

// Each case spoils a copy of a good scene, which must render again afterwards.
#define assert_refused(change, status, text)      \
    do {                                          \
        saved = stage;                            \
        change;                                   \
        assert_fails(try_render(), status, text); \
        stage = saved;                            \
    } while (0)

static void bad_descriptors_are_named(void **state) {
    static test_stage saved;
    add_unlit(placed(0, 0, 0, 1), RED)->id = 1;
    add_unlit(placed(0, 0, -1, 1), GREEN)->id = 2;
    stage.surfaces[0].id = 5;
    add_light(DIO_LIGHT_SPOT, 1);
    assert_refused(stage.surfaces[1].id = 5, DIO_RENDER_ID, "surfaces[1].id");
    assert_refused(stage.materials[1].id = 1, DIO_RENDER_ID, "surfaces[1].material");
    assert_refused(stage.surfaces[1] = (dio_surface){0}, DIO_OPTIONS, "surfaces[1]");
    assert_refused(stage.surfaces[1].mesh.id++, DIO_HANDLE, "surfaces[1].mesh");
    assert_refused(stage.surfaces[1].hook.id = 3, DIO_HANDLE, "surfaces[1].hook");
    assert_refused(stage.surfaces[0].transforms = NULL, DIO_RENDER_VALUE, "surfaces[0].transforms");
    assert_refused(stage.worlds[1].m[3] = 1, DIO_RENDER_VALUE, "surfaces[1].transforms[0]");
    assert_refused(stage.worlds[1] = (dio_mat4){{0}}, DIO_RENDER_VALUE, "surfaces[1].transforms[0]");
    assert_refused(stage.materials[0].sheen_color.b = NAN, DIO_RENDER_VALUE, "material.sheen_color");
    assert_refused(stage.materials[0].maps[0].image.id = 77, DIO_HANDLE, "material.maps[0]");
    assert_refused(stage.lights[0].direction.z = 0, DIO_RENDER_VALUE, "lights[0].direction");
    assert_refused(stage.lights[0].inner_cone = 1, DIO_RENDER_VALUE, "lights[0].inner_cone");
    assert_refused(stage.camera.view.m[0] = 0, DIO_RENDER_VALUE, "scene.camera");
    assert_refused(stage.scene.camera = NULL, DIO_RENDER_VALUE, "scene.camera");
    assert_refused(stage.scene.samples = 0, DIO_RENDER_VALUE, "scene.samples");
    assert_refused(stage.scene.surface_stride = 12, DIO_ARGUMENT, "surface_stride");
    assert_refused(stage.scene.light_count = SIZE_MAX, DIO_LIMIT, "scene.lights");
    assert_refused(stage.renderer.id++, DIO_HANDLE, "renderer");
    render();
    assert_red(at(0, 0));
}

// Two surfaces lie on each pixel, the second hidden, which is enough for the renderer to read them on several threads.
static void among_thousands_of_unchanged_surfaces_each_change_is_seen(void **state) {
    enum { CELLS = STAGE_SIZE * STAGE_SIZE, COUNT = 2 * CELLS, LATE = COUNT - 5 };
    static dio_surface surfaces[COUNT];
    static dio_mat4 worlds[COUNT];
    dio_material *front = add_unlit(placed(0, 0, 0, 1), RED), *back = add_unlit(placed(0, 0, 0, 1), GREEN);
    for (size_t i = 0; i < COUNT; i++) {
        size_t column = i % STAGE_SIZE, row = i % CELLS / STAGE_SIZE;
        float x = (2 * (float)column + 1) / STAGE_SIZE - 1, y = 1 - (2 * (float)row + 1) / STAGE_SIZE;
        worlds[i] = placed(x, y, i < CELLS ? 0 : -1, 1.0F / STAGE_SIZE);
        surfaces[i] = stage.surfaces[i / CELLS];
        surfaces[i].id = i + 1;
        surfaces[i].transforms = &worlds[i];
    }
    stage.scene.surfaces = surfaces;
    stage.scene.surface_count = COUNT;
    render();
    worlds[LATE].m[14] = 1;
    surfaces[600].visible = false;
    surfaces[700].material = back;
    render();
    for (size_t i = 0; i < CELLS; i++) {
        bool is_green = i == LATE - CELLS || i == 600 || i == 700;
        assert_color(stage.pixels[i], 0.002, !is_green, is_green, 0, 1);
    }
    surfaces[LATE].id = 3;
    assert_fails(try_render(), DIO_RENDER_ID, "surfaces[2043].id");
    surfaces[LATE].id = LATE + 1;
    worlds[LATE].m[0] = worlds[900].m[0] = NAN;
    assert_fails(try_render(), DIO_RENDER_VALUE, "surfaces[900].transforms[0]");
    worlds[LATE].m[0] = worlds[900].m[0] = worlds[0].m[0];
    front->base_color = BLUE;
    render();
    assert_blue(stage.pixels[900]);
    assert_green(stage.pixels[LATE - CELLS]);
}

static void every_failed_allocation_is_an_error_and_the_next_render_is_right(void **state) {
    add_unlit(placed(0, 0, 0, 1), WHITE)->maps[DIO_MAP_BASE_COLOR].image =
        stage_image(1, 1, (uint8_t[]){0, 0, 255, 255});
    add_unlit(placed(0, 0, 1, 0.2F), RED);
    render();
    for (size_t successes = 0;; successes++) {
        dio_renderer_destroy_frame(stage.renderer, 0);
        fail_allocation_after(successes);
        dio_status status = try_render();
        if (!stop_failing_allocations()) break;
        assert_int_equal(status, DIO_OUT_OF_MEMORY);
        render();
        assert_red(at(0, 0));
        assert_blue(at(0.5F, 0));
    }
}

STAGE_MAIN(STAGE_TEST(statistics_count_surfaces_that_have_instances), STAGE_TEST(counts_and_factors_build_no_pipeline),
           STAGE_TEST(a_steady_frame_allocates_and_builds_nothing), STAGE_TEST(uploads_follow_what_changed),
           STAGE_TEST(surfaces_of_one_mesh_share_a_draw_whatever_their_factors),
           STAGE_TEST(two_renders_before_a_submit_each_show_their_own_state),
           STAGE_TEST(a_cancelled_frame_loses_nothing), STAGE_TEST(an_updated_mesh_is_uploaded_again),
           STAGE_TEST(destroying_one_frame_leaves_the_others_and_what_was_borrowed),
           STAGE_TEST(bad_descriptors_are_named), STAGE_TEST(among_thousands_of_unchanged_surfaces_each_change_is_seen),
           STAGE_TEST(every_failed_allocation_is_an_error_and_the_next_render_is_right))
