// A scene with a `surfaces_version` looks as it does with none, though most of its surfaces are not read.
#include "twins.h"

enum { PARTS = 100, PLAIN_ID = 77 };

static twin resting, plain;

// Five rows of small boxes above a floor. One in seven is mirrored.
static int build_assembly(void **state) {
    set_stage(state);
    resting = make_twin();
    plain = make_twin();
    dio_mesh box;
    dio_mesh_data data = dio_mesh_data_defaults();
    assert_ok(dio_mesh_box(NULL, &box));
    assert_ok(dio_mesh_get_data(box, &data));
    for (int i = 0; i < PARTS; i++) {
        int column = i / 5, row = i % 5;
        add_matte(placed((float)column - 9.5F, (float)row - 2, 1, 0.6F), (dio_rgb){(float)i / (float)PARTS, 0.5F, 1});
        if (i % 7 == 0) stage.worlds[i].m[0] *= -1;
        last_surface()->mesh = stage_mesh(&data);
    }
    stage.surfaces[20].visible = stage.surfaces[40].cast_shadows = stage.surfaces[60].receive_shadows = false;
    dio_mesh_destroy(box);
    add_matte(placed(0, 0, 0, 12), (dio_rgb){1, 1, 1});
    add_light(DIO_LIGHT_DIRECTIONAL, 3)->direction = (dio_vec3){0.4F, -0.3F, -1};
    use_twin_lens(DIO_DEPTH_REVERSED);
    stage.camera.view = placed(0, 0, -13, 1);
    stage.scene.surfaces_version = 1;
    return 0;
}

static int clear_assembly(void **state) {
    dio_renderer_destroy_frame(stage.renderer, PLAIN_ID);
    return clear_stage(state);
}

static dio_render_stats draw(twin into, dio_scene scene) {
    dio_render_stats stats = dio_render_stats_defaults();
    scene.outputs[DIO_OUTPUT_ID] = into.ids;
    dio_frame frame = begin_frame();
    assert_ok(dio_renderer_render(stage.renderer, frame, into.target, &scene, &stats));
    assert_ok(dio_frame_submit(frame));
    return stats;
}

static void assert_as_with_no_version(void) {
    dio_scene scene = stage.scene;
    scene.id = PLAIN_ID;
    scene.surfaces_version = 0;
    scene.triangle_culling = scene.occlusion_culling = false;
    dio_render_stats expected = draw(plain, scene), stats = draw(resting, stage.scene);
    assert_twins_agree(resting, plain);
    assert_int_equal(stats.surface_count, expected.surface_count);
    assert_int_equal(stats.instance_count, expected.instance_count);
    assert_int_equal(stats.triangle_count, expected.triangle_count);
    assert_int_equal(stats.drawn_shadow_map_count, expected.drawn_shadow_map_count);
    if (!stage.scene.triangle_culling) assert_int_equal(stats.culled_surface_count, expected.culled_surface_count);
}

static void the_camera_sees_all_or_some_of_the_parts(void **state) {
    stage.scene.shadows = true;
    stage.scene.shadow_size = 128;
    for (int step = 0; step < 8; step++) {
        stage.scene.triangle_culling = stage.scene.occlusion_culling = step % 2;
        stage.camera.view = placed(step < 4 ? 0 : 3 * (float)step - 18, 0, step < 4 ? -13 : -5, 1);
        assert_as_with_no_version();
    }
}

static void only_a_new_version_is_read(void **state) {
    assert_as_with_no_version();
    stage.surfaces[3].visible = false;
    assert_int_equal(draw(resting, stage.scene).surface_count, PARTS);
    stage.materials[4].base_color = RED;
    stage.worlds[5].m[14] = 3;
    stage.scene.surfaces_version++;
    assert_as_with_no_version();
    assert_as_with_no_version();
    stage.scene.surface_count--;
    assert_as_with_no_version();
}

static void meshes_may_change_and_what_is_destroyed_is_an_error(void **state) {
    dio_instances collection;
    dio_instance id;
    assert_ok(dio_instances_create(1, NULL, 0, &collection));
    assert_ok(dio_instances_add(collection, NULL, 0, &id));
    stage.surfaces[1].transform_count = 0;
    stage.surfaces[1].instances = collection;
    assert_as_with_no_version();
    assert_as_with_no_version();
    dio_mesh_data quad = quad_data();
    assert_ok(dio_mesh_update(stage.surfaces[50].mesh, &quad));
    assert_as_with_no_version();
    assert_as_with_no_version();
    dio_instances_destroy(collection);
    assert_fails(try_render(), DIO_HANDLE, "surfaces[1].instances");
    assert_fails(try_render(), DIO_HANDLE, "surfaces[1].instances");
}

// The view is 2 units wide, so a point that moves by x has a velocity of x / 2.
static void assert_velocity(float x, float distance) {
    dio_texture texture = stage.scene.outputs[DIO_OUTPUT_VELOCITY];
    assert_ok(try_render());
    assert_ok(dio_texture_read_colors(texture, NULL, stage.pixels, (size_t)STAGE_SIZE * STAGE_SIZE));
    assert_color(at(x, 0), 1e-3, distance / 2, 0, 0, 1);
}

static void cancel_a_render(void) {
    dio_frame frame = begin_frame();
    assert_ok(dio_renderer_render(stage.renderer, frame, stage.target, &stage.scene, NULL));
    dio_frame_cancel(frame);
}

static void a_part_that_moves_after_a_rest_has_its_velocity(void **state) {
    stage.scene.outputs[DIO_OUTPUT_VELOCITY] =
        dio_target_color(stage_target(DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_NONE, 1), 0);
    dio_mesh_data quad = quad_data();
    for (int i = 0; i < 40; i++) {
        add_unlit(placed(0, i ? -0.5F : 0, 0, 0.15F), RED);
        last_surface()->mesh = stage_mesh(&quad);
    }
    stage.scene.surfaces_version = 1;
    for (int move = 1; move <= 4; move++) {
        float *x = &stage.worlds[0].m[12];
        for (int frame = 0; frame < move; frame++) assert_velocity(*x, 0);
        *x += 0.2F;
        stage.scene.surfaces_version++;
        if (move == 4) cancel_a_render(); // so the motion shows in a render that is at rest
        assert_velocity(*x, 0.2F);
    }
    assert_velocity(0.8F, 0);
}

#define ASSEMBLY_TEST(function) cmocka_unit_test_setup_teardown(function, build_assembly, clear_assembly)
STAGE_MAIN(ASSEMBLY_TEST(the_camera_sees_all_or_some_of_the_parts), ASSEMBLY_TEST(only_a_new_version_is_read),
           ASSEMBLY_TEST(meshes_may_change_and_what_is_destroyed_is_an_error),
           STAGE_TEST(a_part_that_moves_after_a_rest_has_its_velocity))
