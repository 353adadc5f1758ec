// Leaving out triangles never changes the picture: balls with triangles from far smaller than a pixel to far larger are
// drawn with and without it.
#include "twins.h"

#include <string.h>

enum { BALLS = 40, JOINTS = 3, MOST_VERTICES = 1024, PLAIN_ID = 77 };

static const char tint_hook[] =
    "import { SurfacePoint, Vertex } from \"diorama/render/hook\";"
    "import { Material } from \"diorama/pbr/material\";"
    "import { Instance } from \"instance\";"
    "export fn swell(vertex: Vertex, instance: Instance) -> Vertex {"
    "    var moved = vertex; moved.position *= 1.0 + instance.tint; return moved; }"
    "export fn paint(material: Material, point: SurfacePoint, instance: Instance) -> Material {"
    "    var painted = material; painted.baseColor = vec4f(instance.tint, 1.0); return painted; }";

static struct {
    uint64_t seed;
    dio_mesh ball;
    dio_mat4 worlds[8][BALLS]; // of the surface with that index
    twin culled, plain;
} pit;

static dio_mat4 turned(dio_vec3 position, dio_vec3 scale) {
    dio_vec3 angles = {random_between(&pit.seed, 0, 6), random_between(&pit.seed, 0, 6), 0};
    dio_mat4 world;
    assert_ok(dio_compose_matrix(&(dio_transform){position, dio_quat_from_euler(angles), scale}, &world));
    return world;
}

// One in four is mirrored, and some reach past the edges of the view.
static dio_mat4 somewhere(void) {
    float far = random_between(&pit.seed, 3, 25), size = random_between(&pit.seed, 0.3F, 1.5F);
    dio_vec3 position = {far * random_between(&pit.seed, -1.1F, 1.1F), far * random_between(&pit.seed, -0.5F, 0.5F),
                         -far};
    return turned(position, (dio_vec3){random_bits(&pit.seed) % 4 ? size : -size, size, 0.7F * size});
}

static dio_surface *add_balls(dio_mesh mesh) {
    dio_mat4 *worlds = pit.worlds[stage.scene.surface_count];
    for (size_t i = 0; i < BALLS; i++) worlds[i] = somewhere();
    add_matte(worlds[0], (dio_rgb){random_between(&pit.seed, 0, 1), 0.5F, 1});
    dio_surface *surface = last_surface();
    surface->mesh = mesh;
    surface->transforms = worlds;
    surface->transform_count = BALLS;
    return surface;
}

static dio_mesh_data ball_data(void) {
    dio_mesh_data data = dio_mesh_data_defaults();
    assert_ok(dio_mesh_get_data(pit.ball, &data));
    assert_true(data.vertex_count <= MOST_VERTICES);
    return data;
}

static int build_pit(void **state) {
    set_stage(state);
    memset(&pit, 0, sizeof pit);
    pit.seed = 5;
    assert_ok(dio_mesh_sphere(NULL, &pit.ball));
    pit.culled = make_twin();
    pit.plain = make_twin();
    add_light(DIO_LIGHT_DIRECTIONAL, 3)->direction = (dio_vec3){1, -0.4F, -0.6F};
    add_light(DIO_LIGHT_AMBIENT, 0.2F);
    stage.camera.view = placed(0, 0, 0, 1);
    use_twin_lens(DIO_DEPTH_ZERO_TO_ONE);
    add_balls(pit.ball);
    return 0;
}

static int clear_pit(void **state) {
    dio_renderer_destroy_frame(stage.renderer, PLAIN_ID);
    dio_mesh_destroy(pit.ball);
    return clear_stage(state);
}

// Returns the number of dispatches.
static uint64_t draw(twin into, bool culls, bool tests_depth) {
    uint64_t before = test_gpu_counters().dispatches;
    dio_scene scene = stage.scene;
    scene.id = culls ? 0 : PLAIN_ID;
    scene.triangle_culling = culls;
    scene.occlusion_culling = tests_depth;
    scene.outputs[DIO_OUTPUT_ID] = into.ids;
    dio_frame frame = begin_frame();
    assert_ok(dio_renderer_render(stage.renderer, frame, into.target, &scene, &stage.stats));
    assert_ok(dio_frame_submit(frame));
    return test_gpu_counters().dispatches - before;
}

static void assert_same_picture(void) {
    uint64_t plain = draw(pit.plain, false, false);
    for (int tests_depth = 0; tests_depth < 2; tests_depth++) {
        uint64_t culled = draw(pit.culled, true, tests_depth);
        assert_int_equal(culled > plain, test_gpu_info()->has_compute && stage.scene.samples == 1);
        assert_twins_agree(pit.culled, pit.plain);
    }
}

static void mirrored_and_open_meshes_look_the_same_through_any_camera(void **state) {
    dio_mesh_data half = ball_data();
    half.index_count /= 2;
    half.uv0 = NULL; // another layout, so other buffers
    add_balls(stage_mesh(&half));
    add_balls(stage.surfaces[1].mesh);
    stage.materials[2].double_sided = true;
    stage.scene.shadows = true;
    stage.scene.shadow_size = 128;
    assert_same_picture();
    stage.camera.view.m[0] = -1;
    assert_same_picture();
    assert_ok(dio_orthographic(&(dio_view_box){-15, 15, -7, 7, 0.2, 100}, &stage.camera.projection));
    assert_same_picture();
    stage.scene.samples = 3;
    assert_same_picture();
}

static void triangles_that_pass_the_eye_are_kept(void **state) {
    stage.materials[0].double_sided = true;
    pit.worlds[0][0] = turned((dio_vec3){0, 0, -29}, (dio_vec3){60, 60, 60});
    pit.worlds[0][1] = turned((dio_vec3){0, -20.1F, 0}, (dio_vec3){40, 40, 40});
    pit.worlds[0][2] = turned((dio_vec3){0.3F, 0.1F, -0.3F}, (dio_vec3){0.4F, 0.4F, 0.4F});
    assert_same_picture();
}

// A row of balls that fill the same part of the view, and whose triangles are about a pixel wide.
static void line_up(dio_surface *surface, float distance) {
    dio_mat4 *worlds = pit.worlds[surface - stage.surfaces];
    for (size_t i = 0; i < BALLS; i++) {
        dio_vec3 position = {0.17F * ((float)(i % 10) - 4.5F), 0.17F * ((float)(i - i % 10) / 10 - 1.5F), -1};
        worlds[i] = placed(position.x * distance, position.y * distance, -distance, 0.16F * distance);
    }
}

static void only_what_is_drawn_hides_other_triangles(void **state) {
    for (int i = 0; i < 4; i++) add_balls(pit.ball);
    line_up(&stage.surfaces[0], 99); // the far plane cuts these, and the near one the next
    line_up(&stage.surfaces[1], 0.19F);
    line_up(&stage.surfaces[2], 5);
    stage.materials[2].alpha_mode = DIO_ALPHA_MASK;
    stage.materials[2].base_color.a = 0;
    for (int range = 0; range < 2; range++) {
        use_twin_lens(range ? DIO_DEPTH_REVERSED : DIO_DEPTH_ZERO_TO_ONE);
        assert_same_picture();
    }
    line_up(&stage.surfaces[3], 9); // of two at one depth, the later wins
    line_up(&stage.surfaces[4], 9);
    stage.materials[2].alpha_mode = DIO_ALPHA_OPAQUE;
    for (size_t i = 0; i < BALLS; i++) { // so that their edges pass near the centres of many pixels
        const float *m = pit.worlds[2][i].m;
        pit.worlds[2][i] = turned((dio_vec3){m[12], m[13], m[14]}, (dio_vec3){m[0], m[0] / 3, m[0]});
    }
    assert_same_picture();
}

static void the_inside_of_a_mirrored_mesh_hides_nothing(void **state) {
    dio_mesh_data bowl = ball_data();
    bowl.index_count /= 2;
    line_up(&stage.surfaces[0], 20);
    line_up(add_balls(stage_mesh(&bowl)), 5);
    for (size_t i = 0; i < BALLS; i++) {
        const float *m = pit.worlds[1][i].m;
        pit.worlds[1][i] = turned((dio_vec3){m[12], m[13], m[14]}, (dio_vec3){i % 2 ? m[0] : -m[0], m[0], m[0]});
    }
    assert_same_picture();
}

// There is one at each pixel's centre, in front of all else.
static void a_triangle_that_is_a_point_hides_nothing(void **state) {
    static dio_vec3 corners[TWIN_WIDTH * TWIN_HEIGHT * 3];
    const float *lens = stage.camera.projection.m;
    dio_mesh_data dust = dio_mesh_data_defaults();
    dust.positions = corners;
    for (; dust.vertex_count < sizeof corners / sizeof *corners; dust.vertex_count++) {
        uint32_t pixel = dust.vertex_count / 3, row = pixel / TWIN_WIDTH;
        float x = ((float)(pixel % TWIN_WIDTH) + 0.5F) / (float)TWIN_WIDTH * 2 - 1,
              y = ((float)row + 0.5F) / (float)TWIN_HEIGHT * 2 - 1;
        corners[dust.vertex_count] = (dio_vec3){2 * x / lens[0], 2 * y / lens[5], -2};
    }
    add_unlit(placed(0, 0, 0, 1), RED);
    last_surface()->mesh = stage_mesh(&dust);
    assert_same_picture();
}

static size_t count_gbuffer_texels(void) {
    static dio_rgba texels[TWIN_WIDTH * TWIN_HEIGHT];
    dio_texture normals;
    assert_ok(dio_gbuffer_get_texture(stage.scene.gbuffer, "normalRoughness", &normals));
    assert_ok(dio_texture_read_colors(normals, NULL, texels, sizeof texels / sizeof *texels));
    size_t count = 0;
    for (size_t i = 0; i < sizeof texels / sizeof *texels; i++) count += texels[i].a != 0;
    return count;
}

// The nearer balls are drawn forward, so the G-buffer shows how much of the farther ones was drawn at all.
static void hidden_triangles_are_left_out(void **state) {
    if (!test_gpu_info()->has_compute) skip();
    stage.scene.method = DIO_METHOD_DEFERRED;
    assert_ok(dio_gbuffer_create(stage.gpu, TWIN_WIDTH, TWIN_HEIGHT, NULL, &stage.scene.gbuffer));
    stage.materials[0].specular = 1;
    line_up(&stage.surfaces[0], 20);
    line_up(add_balls(pit.ball), 5);
    draw(pit.culled, true, false);
    size_t all = count_gbuffer_texels();
    draw(pit.culled, true, true);
    assert_true(count_gbuffer_texels() < all / 3);
    assert_true(all > BALLS * 100); // each is 12 pixels across
    dio_gbuffer_destroy(stage.scene.gbuffer);
}

static void a_deferred_scene_far_from_the_origin_looks_the_same_as_it_moves(void **state) {
    stage.scene.method = DIO_METHOD_DEFERRED;
    use_twin_lens(DIO_DEPTH_REVERSED);
    stage.camera.origin = (dio_dvec3){1e7, 0, -3e6};
    stage.surfaces[0].origin = (dio_dvec3){1e7 + 2, 0, -3e6};
    add_balls(pit.ball)->origin = stage.camera.origin;
    last_surface()->cull_instances = true;
    for (size_t count = BALLS / 2; count <= BALLS; count += BALLS / 4) {
        stage.surfaces[0].transform_count = count;
        for (size_t i = 0; i < count; i++) pit.worlds[0][i] = somewhere();
        assert_same_picture();
    }
}

static dio_mesh posed_ball(uint32_t influences) {
    static uint16_t joints[MOST_VERTICES * 8];
    static float weights[MOST_VERTICES * 8];
    static dio_vec3 bulge[MOST_VERTICES];
    dio_mesh_data data = ball_data();
    for (size_t v = 0; v < data.vertex_count; v++) {
        float height = data.positions[v].y + 0.5F;
        bulge[v] = (dio_vec3){2 * height * height, 0, 0};
        for (size_t k = 0; k < influences; k++) {
            joints[v * influences + k] = (uint16_t)(k % JOINTS);
            weights[v * influences + k] = k ? (1 - height) / (float)(influences - 1) : height;
        }
    }
    data.influences = influences;
    data.joints = joints;
    data.weights = weights;
    data.morph_targets = &(dio_morph_target){.positions = bulge};
    data.morph_target_count = 1;
    return stage_mesh(&data);
}

static void skinned_and_morphed_meshes_look_the_same(void **state) {
    dio_mat4 joints[BALLS * JOINTS];
    float bulges[BALLS];
    for (size_t i = 0; i < BALLS; i++) bulges[i] = random_between(&pit.seed, -1, 1);
    for (size_t i = 0; i < sizeof joints / sizeof *joints; i++) {
        joints[i] = turned((dio_vec3){0, random_between(&pit.seed, -1, 1), 0}, (dio_vec3){1.5F, 1.5F, 1.5F});
    }
    for (uint32_t influences = 4; influences <= 8; influences += 4) {
        dio_surface *surface = add_balls(posed_ball(influences));
        surface->joints = joints;
        surface->joint_count = JOINTS;
        surface->morph_weights = bulges;
        surface->morph_weight_count = 1;
        surface->pose_per_instance = influences == 4;
    }
    assert_same_picture();
    stage.surfaces[1].joint_count = 0;
    assert_same_picture();
}

static void collections_keep_their_attributes_and_hooks(void **state) {
    dio_instances balls;
    assert_ok(dio_instances_create(
        BALLS, DIO_INSTANCE_ATTRIBUTES({"tint", DIO_INSTANCE_FLOAT32X3, NULL}, {"number", DIO_INSTANCE_UINT32, NULL}),
        &balls));
    for (uint32_t i = 0; i < BALLS; i++) {
        dio_instance ball;
        dio_mat4 world = somewhere();
        assert_ok(dio_instances_add(
            balls, DIO_VALUES(DIO_FLOATS("tint", (float)i / 40, 1, 0), DIO_UINTS("number", 9000 + i)), &ball));
        assert_ok(dio_instances_set_world(balls, ball, &world));
    }
    dio_surface *surface = add_balls(pit.ball);
    surface->transform_count = 0;
    surface->instances = balls;
    surface->id_attribute = "number";
    for (int moves = 0; moves < 2; moves++) {
        assert_ok(dio_hook_create(tint_hook, moves ? "swell" : NULL, "paint", &surface->hook));
        assert_same_picture();
        dio_hook_destroy(surface->hook);
    }
    dio_instances_destroy(balls);
}

// Two walls of parts, each part with a mesh of its own, whose triangles are about ten pixels wide.
static void merged_meshes_hide_each_other(void **state) {
    if (!test_gpu_info()->has_compute) skip();
    dio_mesh box;
    dio_mesh_data data = dio_mesh_data_defaults();
    assert_ok(dio_mesh_box(NULL, &box));
    assert_ok(dio_mesh_get_data(box, &data));
    line_up(&stage.surfaces[0], 20);
    stage.surfaces[0].visible = false;
    for (size_t i = 0; i < 2 * BALLS; i++) {
        const float *m = pit.worlds[0][i % BALLS].m, near = i < BALLS ? 1 : 0.25F;
        dio_mat4 world = placed(m[12] * near, m[13] * near, m[14] * near, i < BALLS ? 2.5F : 0.8F);
        add_matte(world, (dio_rgb){(float)i / (float)BALLS / 2, 0.5F, 1})->specular = i < BALLS ? 1 : 0;
        last_surface()->mesh = stage_mesh(&data);
    }
    dio_mesh_destroy(box);
    assert_same_picture();
    stage.scene.method = DIO_METHOD_DEFERRED; // whose G-buffer gets only the farther wall
    assert_ok(dio_gbuffer_create(stage.gpu, TWIN_WIDTH, TWIN_HEIGHT, NULL, &stage.scene.gbuffer));
    draw(pit.culled, true, false);
    size_t all = count_gbuffer_texels();
    draw(pit.culled, true, true);
    assert_true(all > BALLS * 80 && count_gbuffer_texels() < all / 3);
    dio_gbuffer_destroy(stage.scene.gbuffer);
}

static void a_steady_frame_makes_nothing(void **state) {
    size_t allocations = 0;
    dio_gpu_counters before = {0};
    for (int frame = 0; frame < 6; frame++) {
        if (frame == 3) allocations = allocations_made(), before = test_gpu_counters();
        pit.worlds[0][0].m[12] += 0.01F;
        draw(pit.culled, true, true);
        assert_ok(dio_gpu_wait(stage.gpu));
    }
    assert_int_equal(allocations_made(), allocations);
    assert_int_equal(test_gpu_counters().pipelines_created, before.pipelines_created);
    assert_int_equal(test_gpu_counters().bind_groups_created, before.bind_groups_created);
}

#define PIT_TEST(function) cmocka_unit_test_setup_teardown(function, build_pit, clear_pit)
STAGE_MAIN(PIT_TEST(mirrored_and_open_meshes_look_the_same_through_any_camera),
           PIT_TEST(triangles_that_pass_the_eye_are_kept), PIT_TEST(only_what_is_drawn_hides_other_triangles),
           PIT_TEST(the_inside_of_a_mirrored_mesh_hides_nothing), PIT_TEST(hidden_triangles_are_left_out),
           PIT_TEST(a_triangle_that_is_a_point_hides_nothing),
           PIT_TEST(a_deferred_scene_far_from_the_origin_looks_the_same_as_it_moves),
           PIT_TEST(skinned_and_morphed_meshes_look_the_same), PIT_TEST(collections_keep_their_attributes_and_hooks),
           PIT_TEST(merged_meshes_hide_each_other), PIT_TEST(a_steady_frame_makes_nothing))
