// Culling never changes the picture: a town is drawn with and without it, and the two must agree in every pixel.
#include "twins.h"

#include <string.h>

enum { HOUSES = 700, POSTS = 300, KITES = 40, PLAIN_ID = 77 };

static const char tint_hook[] =
    "import { SurfacePoint } from \"diorama/render/hook\";"
    "import { Material } from \"diorama/pbr/material\";"
    "import { Instance } from \"instance\";"
    "export fn paint(material: Material, point: SurfacePoint, instance: Instance) -> Material {"
    "    var painted = material; painted.baseColor = vec4f(instance.tint, 1.0); return painted; }";

static struct {
    uint64_t seed;
    dio_mesh box;
    dio_hook hook;
    dio_instances houses;
    dio_instance house_ids[HOUSES];
    dio_mat4 posts[POSTS], kites[KITES];
    float flights[KITES];
    twin culled, plain;
} town;

static dio_mat4 somewhere(float width, float height) {
    dio_transform pose = {
        {random_between(&town.seed, -30, 30), height / 2, random_between(&town.seed, -30, 30)},
        dio_quat_from_euler((dio_vec3){0, random_between(&town.seed, 0, 6), 0}),
        {random_bits(&town.seed) % 8 ? width : -width, height, width},
    };
    dio_mat4 world;
    assert_ok(dio_compose_matrix(&pose, &world));
    return world;
}

static void move_house(size_t index) {
    dio_mat4 world = somewhere(random_between(&town.seed, 0.3F, 2), random_between(&town.seed, 0.5F, 4));
    assert_ok(dio_instances_set_world(town.houses, town.house_ids[index], &world));
}

static void add_houses(void) {
    assert_ok(dio_instances_create(
        HOUSES, DIO_INSTANCE_ATTRIBUTES({"tint", DIO_INSTANCE_FLOAT32X3, NULL}, {"number", DIO_INSTANCE_UINT32, NULL}),
        &town.houses));
    for (uint32_t i = 0; i < HOUSES; i++) {
        dio_vec3 tint = {random_between(&town.seed, 0, 1), random_between(&town.seed, 0, 1), 0.5F};
        assert_ok(dio_instances_add(
            town.houses, DIO_VALUES(DIO_FLOATS("tint", tint.x, tint.y, tint.z), DIO_UINTS("number", 9000 + i)),
            &town.house_ids[i]));
        move_house(i);
    }
    assert_ok(dio_hook_create(tint_hook, NULL, "paint", &town.hook));
    add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 1, 1});
    dio_surface *surface = last_surface();
    surface->mesh = town.box;
    surface->transform_count = 0;
    surface->instances = town.houses;
    surface->hook = town.hook;
    surface->id_attribute = "number";
}

static void add_posts(void) {
    for (size_t i = 0; i < POSTS; i++) town.posts[i] = somewhere(0.2F, 1);
    add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 0.2F, 0});
    dio_surface *surface = last_surface();
    surface->id = surface->transforms_version = 5;
    surface->mesh = town.box;
    surface->transforms = town.posts;
    surface->transform_count = POSTS;
}

// A morph target carries these far outside their mesh's own box.
static void add_kites(void) {
    static const dio_vec3 flight[] = {{0, 9, 9}, {0, 9, 9}, {0, 9, 9}, {0, 9, 9}};
    dio_mesh_data data = quad_data();
    data.morph_targets = &(dio_morph_target){.positions = flight};
    data.morph_target_count = 1;
    for (size_t i = 0; i < KITES; i++) town.kites[i] = somewhere(0.6F, 0.6F);
    add_matte(placed(0, 0, 0, 1), (dio_rgb){0, 1, 1})->double_sided = true;
    dio_surface *surface = last_surface();
    surface->id = surface->transforms_version = 6;
    surface->mesh = stage_mesh(&data);
    surface->transforms = town.kites;
    surface->transform_count = KITES;
    surface->morph_weights = town.flights;
    surface->morph_weight_count = 1;
    surface->pose_per_instance = true;
}

static void look(float x, float z, float heading) {
    dio_vec3 eye = {x, 1, z}, target = {x + sinf(heading), 1, z + cosf(heading)};
    assert_ok(dio_look_at(eye, target, (dio_vec3){0, 1, 0}, &stage.camera.view));
}

static int build_town(void **state) {
    set_stage(state);
    memset(&town, 0, sizeof town);
    town.seed = 11;
    assert_ok(dio_mesh_box(NULL, &town.box));
    add_houses();
    add_posts();
    add_kites();
    add_light(DIO_LIGHT_DIRECTIONAL, 3)->direction = (dio_vec3){1, -0.4F, 0.3F};
    add_light(DIO_LIGHT_AMBIENT, 0.2F);
    town.culled = make_twin();
    town.plain = make_twin();
    stage.scene.shadow_size = 128;
    use_twin_lens(DIO_DEPTH_ZERO_TO_ONE);
    look(0, 0, 0);
    return 0;
}

static int clear_town(void **state) {
    dio_renderer_destroy_frame(stage.renderer, PLAIN_ID);
    dio_instances_destroy(town.houses);
    dio_hook_destroy(town.hook);
    dio_mesh_destroy(town.box);
    return clear_stage(state);
}

static void encode(dio_frame frame, twin into, bool culls) {
    dio_scene scene = stage.scene;
    scene.id = culls ? 0 : PLAIN_ID;
    scene.occlusion_culling = culls;
    scene.outputs[DIO_OUTPUT_ID] = into.ids;
    for (size_t i = 0; i < scene.surface_count; i++) stage.surfaces[i].cull_instances = culls;
    assert_ok(dio_renderer_render(stage.renderer, frame, into.target, &scene, &stage.stats));
}

static void draw(twin into, bool culls) {
    dio_frame frame = begin_frame();
    encode(frame, into, culls);
    assert_ok(dio_frame_submit(frame));
}

static void assert_equals_the_plain_picture(twin culled) {
    draw(town.plain, false);
    assert_twins_agree(culled, town.plain);
}

static void assert_same_picture(void) {
    draw(town.culled, true);
    assert_equals_the_plain_picture(town.culled);
}

// A few steps, a cut to another place, and a few more, while houses jump and kites fly.
static void walk(void) {
    for (int step = 0; step < 6; step++) {
        float along = 0.4F * (float)step;
        step < 3 ? look(along, -20, along / 4) : look(22, along, -1.4F - along / 4);
        for (size_t i = 0; step % 2 && i < 20; i++) move_house(random_bits(&town.seed) % HOUSES);
        for (size_t i = 0; i < KITES; i++) town.flights[i] = along / 2 * (float)(i % 2);
        assert_same_picture();
    }
}

static void a_walk_with_cuts_and_shadows_looks_the_same(void **state) {
    stage.scene.shadows = true;
    add_light(DIO_LIGHT_POINT, 30)->position = (dio_vec3){15, 2, 0};
    walk();
}

static void so_does_a_deferred_one_with_reversed_depth_far_from_the_origin(void **state) {
    stage.scene.method = DIO_METHOD_DEFERRED;
    use_twin_lens(DIO_DEPTH_REVERSED);
    stage.camera.origin = (dio_dvec3){1e7, 0, -3e6};
    for (size_t i = 0; i < stage.scene.surface_count; i++) {
        stage.surfaces[i].origin = (dio_dvec3){1e7 + 3.5 * (double)i, 0, -3e6};
    }
    walk();
}

static void so_do_orthographic_and_supersampled_views(void **state) {
    stage.scene.samples = 3;
    assert_same_picture();
    stage.scene.samples = 1;
    assert_ok(dio_orthographic(&(dio_view_box){-8, 8, -1, 5, 0.2, 100}, &stage.camera.projection));
    walk();
}

static void surfaces_may_come_and_go(void **state) {
    assert_same_picture();
    stage.surfaces[1].visible = false;
    assert_same_picture();
    stage.surfaces[1].visible = true;
    assert_same_picture();
    assert_ok(dio_instances_remove_many(town.houses, town.house_ids, HOUSES - 256));
    assert_same_picture();
    assert_ok(dio_instances_grow(town.houses, 3000));
    assert_ok(dio_instances_add_many(town.houses, 2500, DIO_VALUES(DIO_FLOATS("tint", 1, 1, 1), DIO_UINTS("number", 1)),
                                     NULL));
    look(0, -12, 0);
    assert_same_picture();
}

static void a_cancelled_frame_leaves_no_stale_boxes(void **state) {
    assert_same_picture();
    for (size_t i = 0; i < HOUSES; i++) move_house(i);
    dio_frame frame = begin_frame();
    encode(frame, town.culled, true);
    dio_frame_cancel(frame);
    assert_same_picture();
}

static void two_cameras_in_one_frame_each_get_their_view(void **state) {
    twin second = make_twin();
    dio_frame frame = begin_frame();
    encode(frame, town.culled, true);
    look(0, 0, 3);
    encode(frame, second, true);
    assert_ok(dio_frame_submit(frame));
    assert_equals_the_plain_picture(second);
    look(0, 0, 0);
    assert_equals_the_plain_picture(town.culled);
}

static void a_steady_frame_makes_nothing(void **state) {
    stage.scene.shadows = true;
    size_t allocations = 0;
    dio_gpu_counters before = {0};
    for (int frame = 0; frame < 6; frame++) {
        if (frame == 3) allocations = allocations_made(), before = test_gpu_counters();
        move_house(0);
        draw(town.culled, true);
    }
    assert_int_equal(allocations_made(), allocations);
    assert_int_equal(test_gpu_counters().pipelines_created, before.pipelines_created);
    assert_int_equal(test_gpu_counters().bind_groups_created, before.bind_groups_created);
}

static void render_until_counted(void) {
    for (int i = 0; i < 6; i++) render();
}

// Of 30 squares in a row, half a unit apart, the view from -1 to 1 sees 4; then a wall hides the two on the left.
static void the_counts_say_what_was_left_out(void **state) {
    dio_mat4 row[30];
    for (size_t i = 0; i < 30; i++) row[i] = placed(0.5F * (float)i - 7.25F, 0, 0, 0.05F);
    add_unlit(row[0], RED);
    last_surface()->transforms = row;
    last_surface()->transform_count = 30;
    last_surface()->cull_instances = stage.scene.count_culled = stage.scene.occlusion_culling = true;
    render_until_counted();
    assert_int_equal(stage.stats.instance_count, 30);
    assert_int_equal(stage.stats.triangle_count, 60);
    assert_int_equal(stage.stats.draw_count, 1);
    assert_int_equal(stage.stats.culled_instance_count, 26);
    assert_int_equal(stage.stats.culled_triangle_count, 52);
    add_unlit(placed(-2, 0, 1, 2), GREEN);
    render_until_counted();
    assert_int_equal(stage.stats.culled_instance_count, test_gpu_info()->has_compute ? 28 : 26);
    stage.materials[1].base_color.a = 0.5F;
    render_until_counted();
    assert_int_equal(stage.stats.culled_instance_count, 26);
}

#define TOWN_TEST(function) cmocka_unit_test_setup_teardown(function, build_town, clear_town)
STAGE_MAIN(TOWN_TEST(a_walk_with_cuts_and_shadows_looks_the_same),
           TOWN_TEST(so_does_a_deferred_one_with_reversed_depth_far_from_the_origin),
           TOWN_TEST(so_do_orthographic_and_supersampled_views), TOWN_TEST(surfaces_may_come_and_go),
           TOWN_TEST(a_cancelled_frame_leaves_no_stale_boxes), TOWN_TEST(two_cameras_in_one_frame_each_get_their_view),
           TOWN_TEST(a_steady_frame_makes_nothing), STAGE_TEST(the_counts_say_what_was_left_out))
