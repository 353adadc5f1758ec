// Placements that come and go, and what a renderer makes of them.
#include "gltf/sketch.h"
#include "support/gpu.h"

#include <diorama/hook.h>
#include <diorama/placement.h>
#include <diorama/platform.h>
#include <diorama/renderer.h>

#include <math.h>

enum { SIZE = 16 };
#define HALF 0.70710678f

// Two unlit white triangles of different meshes, the second one unit above the first. The stage starts empty.
static staged stage_pair(void) {
    start_sketch();
    staged scene = stage_sketch("'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]},{'primitives':[{"
                                "'attributes':{'POSITION':0},'material':0}]}],'materials':[{'extensions':{"
                                "'KHR_materials_unlit':{}}}],'nodes':[{'mesh':0},{'mesh':1,'translation':[0,1,0]}]");
    assert_ok(dio_stage_set_placement_count(scene.stage, 0));
    return scene;
}

static void put_at(dio_placement placement, double x) {
    dio_dtransform pose = DIO_DTRANSFORM_IDENTITY;
    pose.position.x = x;
    assert_ok(dio_placement_set_pose(placement, &pose));
}

static dio_placement add_at(const staged *scene, double x) {
    dio_placement placement = {0};
    assert_ok(dio_placement_create(scene->stage, &placement));
    put_at(placement, x);
    return placement;
}

// Each is at x = its place in the array, and must keep the instance that it first had.
static void placements_come_and_go_in_any_order(void **state) {
    enum { MOST = 40 };
    staged scene = stage_pair();
    dio_placement all[MOST] = {0};
    dio_instance instances[MOST] = {0};
    uint64_t seed = 3;
    for (size_t round = 0, alive = 0; round < 300; round++) {
        for (uint32_t changes = random_bits(&seed) % 4; changes > 0; changes--) {
            uint32_t i = random_bits(&seed) % MOST;
            dio_placement old = all[i];
            dio_placement_destroy(old);
            all[i] = old.id ? (dio_placement){0} : add_at(&scene, i);
            alive = old.id ? alive - 1 : alive + 1;
            instances[i].id = 0;
            assert_fails(dio_placement_set_visible(old, true), DIO_HANDLE, "placement");
        }
        refresh(&scene);
        assert_int_equal(scene.content.instance_count, 2 * alive);
        for (uint32_t slot = 0; slot < alive; slot++) {
            size_t i = (size_t)world_of(&scene.content.surfaces[1], slot).m[12];
            dio_stage_source source = dio_stage_source_defaults();
            dio_instance instance;
            assert_ok(dio_stage_get_source(scene.stage, 1, slot, &source));
            assert_true(source.placement == dio_placement_number(all[i]) && source.placement < MOST);
            assert_ok(dio_instances_id_at(scene.content.surfaces[1].instances, slot, &instance));
            for (size_t other = 0; other < MOST; other++) assert_true(instances[other].id != instance.id || other == i);
            assert_true(!instances[i].id || instances[i].id == instance.id);
            instances[i] = instance;
        }
    }
    unstage(&scene);
    for (size_t i = 0; i < MOST; i++) assert_int_equal(dio_placement_number(all[i]), DIO_NO_INDEX - 1);
}

static void handles_and_numbers_mix(void **state) {
    staged scene = stage_pair();
    assert_ok(dio_stage_set_placement_count(scene.stage, 4));
    dio_placement second, fourth, again;
    assert_ok(dio_stage_get_placement(scene.stage, 1, &second));
    assert_ok(dio_stage_get_placement(scene.stage, 3, &fourth));
    assert_ok(dio_stage_get_placement(scene.stage, 1, &again));
    assert_int_equal(again.id, second.id);
    assert_ok(dio_placement_set_visible(second, false));
    dio_placement_destroy(second), dio_placement_destroy(fourth);
    assert_fails(dio_stage_show_node(scene.stage, 1, 0, true), DIO_ARGUMENT, "destroyed");
    assert_ok(dio_stage_set_placement_count(scene.stage, 3));
    assert_int_equal(dio_placement_number(add_at(&scene, 0)), 1);
    assert_int_equal(dio_placement_number(again = add_at(&scene, 0)), 3);
    refresh(&scene);
    assert_int_equal(scene.content.instance_count, 8);
    for (size_t successes = 0, has_failed = true; has_failed; successes++) {
        fail_allocation_after(successes);
        dio_status status = dio_placement_create(scene.stage, &second);
        has_failed = stop_failing_allocations();
        assert_int_equal(status, has_failed ? DIO_OUT_OF_MEMORY : DIO_OK);
    }
    assert_int_equal(dio_placement_number(second), 4);
    assert_fails(dio_placement_set_id(again, 1U << 31), DIO_ARGUMENT, "id");
    assert_fails(dio_placement_set_values(again, (dio_vec4){.w = NAN}), DIO_SCENE_VALUE, "values");
    assert_ok(dio_stage_set_placement_count(scene.stage, 3));
    assert_fails(dio_placement_set_id(again, 1), DIO_HANDLE, "placement");
    unstage(&scene);
}

// The holder is twice the size, and turned so that its +X is the world's -Z.
static void a_placement_steps_in_its_own_space_and_snaps_to_a_node(void **state) {
    staged scene = stage_pair();
    dio_placement holder = add_at(&scene, 0), held = add_at(&scene, 0);
    dio_dtransform pose = {{1e9, 0, 0}, {0, HALF, 0, HALF}, {2, 2, 2}, 0}, step = DIO_DTRANSFORM_IDENTITY;
    step.position.x = 3;
    assert_ok(dio_placement_set_pose(holder, &pose));
    assert_ok(dio_placement_move(holder, &step));
    step.quaternion = (dio_quat){0, 0, HALF, HALF};
    assert_ok(dio_placement_snap_to_node(held, holder, 1, &step));
    assert_point(node_position(&scene, 1, 0), 1e9, 2, -12, 1e-5);
    assert_point(node_position(&scene, 1, 1), 1e9, 2, -10, 1e-5);
    unstage(&scene);
}

// ---- Pictures ----

typedef struct easel {
    dio_renderer renderer;
    dio_target target;
    dio_texture ids, velocity;
} easel;

static easel make_easel(void) {
    easel made = {.target = make_target(SIZE, SIZE, DIO_FORMAT_RGBA16_FLOAT, DIO_FORMAT_NONE)};
    dio_texture_options options = dio_texture_defaults();
    options.format = DIO_FORMAT_RGBA32_UINT;
    assert_ok(dio_texture_create(test_gpu(), SIZE, SIZE, &options, &made.ids));
    options.format = DIO_FORMAT_RGBA16_FLOAT;
    assert_ok(dio_texture_create(test_gpu(), SIZE, SIZE, &options, &made.velocity));
    assert_ok(dio_renderer_create(test_gpu(), NULL, &made.renderer));
    return made;
}

// The view is of x and y from 0 to 4, so each unit is 4 pixels.
static dio_scene scene_of(const easel *on, staged *shown) {
    static dio_camera camera;
    refresh(shown);
    camera = dio_camera_defaults();
    camera.origin = (dio_dvec3){2, 2, 1};
    camera.projection = (dio_mat4){{0.5f, 0, 0, 0, 0, 0.5f, 0, 0, 0, 0, -0.5f, 0, 0, 0, 0, 1}};
    dio_scene scene = dio_scene_defaults();
    scene.camera = &camera, scene.tone_map = DIO_TONE_MAP_NONE;
    scene.surfaces = shown->content.surfaces, scene.surface_count = shown->content.surface_count;
    scene.outputs[DIO_OUTPUT_ID] = on->ids, scene.outputs[DIO_OUTPUT_VELOCITY] = on->velocity;
    return scene;
}

static void draw(const easel *on, staged *shown) {
    dio_scene scene = scene_of(on, shown);
    dio_frame frame = begin_frame();
    assert_ok(dio_renderer_render(on->renderer, frame, on->target, &scene, NULL));
    assert_ok(dio_frame_submit(frame));
}

static dio_pick pick_at(const easel *on, uint32_t x, uint32_t y) {
    dio_readback readback = {0};
    dio_pick pick = {0};
    bool is_ready = false;
    assert_ok(dio_pick_begin(on->ids, 4 * x, SIZE - 1 - 4 * y, &readback));
    assert_ok(dio_readback_wait(readback));
    assert_ok(dio_pick_poll(readback, &is_ready, &pick));
    dio_readback_destroy(readback);
    return pick;
}

static void all_parts_share_an_id_and_hook_values(void **state) {
    staged scene = stage_pair();
    easel on = make_easel();
    dio_placement plain = add_at(&scene, 0), marked = add_at(&scene, 2);
    draw(&on, &scene);
    dio_hook hook = {0};
    assert_ok(
        dio_hook_create("import { SurfacePoint } from \"diorama/render/hook\";"
                        "import { Material } from \"diorama/pbr/material\"; import { Instance } from \"instance\";"
                        "export fn tint(given: Material, point: SurfacePoint, instance: Instance) -> Material {"
                        "    var material = given; material.baseColor = instance.values; return material; }",
                        NULL, "tint", &hook));
    assert_ok(dio_stage_set_hook(scene.stage, hook));
    assert_ok(dio_placement_set_id(marked, 42));
    assert_ok(dio_placement_set_values(marked, (dio_vec4){1, 0.5f, 0.25f, 1}));
    draw(&on, &scene);
    for (uint32_t part = 0; part < 2; part++) {
        assert_color(read_pixel(on.target, 8, SIZE - 1 - 4 * part), 1e-3, 1, 0.5f, 0.25f, 1);
        assert_color(read_pixel(on.target, 0, SIZE - 1 - 4 * part), 1e-3, 0, 0, 0, 1);
        for (uint32_t x = 0; x <= 2; x += 2) {
            dio_pick pick = pick_at(&on, x, part);
            dio_stage_source source = dio_stage_source_defaults();
            assert_true(x ? pick.instance == 42 : pick.instance > INT32_MAX);
            assert_ok(dio_stage_resolve_pick(scene.stage, &pick, &source));
            assert_true(source.placement == dio_placement_number(x ? marked : plain) && source.node == part);
        }
    }
    dio_renderer_destroy(on.renderer);
    dio_hook_destroy(hook);
    unstage(&scene);
}

static void removing_one_leaves_the_others_their_velocity(void **state) {
    staged scene = stage_pair();
    easel on = make_easel();
    dio_placement first = add_at(&scene, 0), runner = add_at(&scene, 2);
    draw(&on, &scene);
    dio_placement_destroy(first);
    add_at(&scene, 1); // which gets the first one's number, and has not come from its place
    put_at(runner, 3);
    draw(&on, &scene);
    const dio_rgba *bottom_row = read_layer(on.velocity, 0, 0) + SIZE * (SIZE - 1);
    assert_color(bottom_row[12], 1e-3, 0.25f, 0, 0, 1);
    assert_color(bottom_row[4], 1e-3, 0, 0, 0, 1);
    dio_renderer_destroy(on.renderer);
    unstage(&scene);
}

static void a_hidden_placement_stays_uploaded(void **state) {
    enum { VERTICES = 30000 };
    static dio_vec3 positions[VERTICES] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    staged scene = stage_pair();
    easel on = make_easel();
    dio_placement placement = add_at(&scene, 0);
    refresh(&scene);
    dio_mesh_data data = dio_mesh_data_defaults();
    data.positions = positions, data.vertex_count = VERTICES;
    assert_ok(dio_mesh_update(scene.content.surfaces[0].mesh, &data));
    assert_ok(dio_placement_set_visible(placement, false));
    for (int frame = 0; frame < 130; frame++) draw(&on, &scene);
    assert_true(scene.content.instance_count == 0 && !scene.content.surfaces[0].visible);
    assert_color(read_pixel(on.target, 0, SIZE - 1), 1e-3, 0, 0, 0, 1);
    uint64_t uploaded = test_gpu_counters().bytes_uploaded;
    assert_ok(dio_placement_set_visible(placement, true));
    draw(&on, &scene);
    assert_color(read_pixel(on.target, 0, SIZE - 1), 1e-3, 1, 1, 1, 1);
    assert_true(test_gpu_counters().bytes_uploaded - uploaded < sizeof positions / 4);
    dio_renderer_destroy(on.renderer);
    unstage(&scene);
}

static void a_stage_with_no_placement_can_be_prepared(void **state) {
    staged scene = stage_pair();
    easel on = make_easel();
    dio_scene empty = scene_of(&on, &scene);
    assert_int_equal(scene.content.instance_count, 0);
    for (bool is_ready = false; !is_ready; dio_os_sleep(0.001)) {
        assert_ok(dio_renderer_prepare(on.renderer, on.target, &empty, &is_ready));
    }
    uint64_t pipelines = test_gpu_counters().pipelines_created;
    assert_ok(dio_placement_set_id(add_at(&scene, 0), 7));
    draw(&on, &scene);
    assert_int_equal(test_gpu_counters().pipelines_created, pipelines);
    assert_int_equal(pick_at(&on, 0, 0).instance, 7);
    dio_renderer_destroy(on.renderer);
    unstage(&scene);
}

GPU_TEST_MAIN(TEST(a_stage_with_no_placement_can_be_prepared), TEST(placements_come_and_go_in_any_order),
              TEST(handles_and_numbers_mix), TEST(a_placement_steps_in_its_own_space_and_snaps_to_a_node),
              TEST(all_parts_share_an_id_and_hook_values), TEST(removing_one_leaves_the_others_their_velocity),
              TEST(a_hidden_placement_stays_uploaded))
