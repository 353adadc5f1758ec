// Ray casts, against closed forms and against a search of every triangle in double precision.
#include "base/error.h"
#include "base/precise.h"
#include "support/test.h"

#include <diorama/model.h>
#include <diorama/raycast.h>
#include <diorama/recipes.h>
#include <diorama/transform.h>

#include <string.h>

static const dio_mat4 identity = DIO_MAT4_IDENTITY;

static dio_surface surface_of(dio_mesh mesh, const dio_mat4 *transforms, size_t count) {
    dio_surface surface = dio_surface_defaults();
    surface.mesh = mesh, surface.transforms = transforms, surface.transform_count = count;
    return surface;
}

static dio_raycaster raycaster_of(const dio_surface *surfaces, size_t count) {
    dio_raycaster raycaster = {0};
    assert_ok(dio_raycaster_create(&raycaster));
    assert_ok(dio_raycaster_update(raycaster, surfaces, count, 0));
    return raycaster;
}

static dio_ray_hit cast(dio_raycaster raycaster, dio_dvec3 origin, dio_vec3 direction) {
    dio_ray_hit hit;
    assert_ok(dio_raycast(raycaster, (dio_world_ray){origin, direction, INFINITY}, NULL, &hit));
    return hit;
}

// The square from (0, 0) to (1, 1), facing +Z. Its top edge follows joint 1, and its morph target lifts it all by 1.
static dio_mesh make_square(dio_topology topology, float top_weight) {
    dio_mesh_data data = dio_mesh_data_defaults();
    data.topology = topology, data.vertex_count = 4, data.influences = 4, data.morph_target_count = 1;
    data.positions = (dio_vec3[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}};
    const uint32_t list[] = {0, 1, 2, 1, 3, 2};
    if (topology == DIO_TRIANGLE_LIST) data.indices = list, data.index_count = 6;
    data.joints = (uint16_t[16]){[8] = 1, [12] = 1};
    data.weights = (float[16]){[0] = 1, [4] = 1, [8] = top_weight, 1 - top_weight, [12] = top_weight, 1 - top_weight};
    data.morph_targets = &(dio_morph_target){.positions = (dio_vec3[]){{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}}};
    dio_mesh mesh = {0};
    assert_ok(dio_mesh_create(&data, &mesh));
    return mesh;
}

static void a_hit_names_its_triangle_place_and_side(void **state) {
    for (dio_topology topology = DIO_TRIANGLE_LIST; topology <= DIO_TRIANGLE_STRIP; topology++) {
        dio_mat4 places[] = {identity, identity};
        places[1].m[0] = 2, places[1].m[12] = 10;
        dio_surface surfaces[] = {surface_of(make_square(DIO_LINE_LIST, 1), places, 2),
                                  surface_of(make_square(topology, 1), places, 2)};
        surfaces[1].id = 77;
        dio_raycaster raycaster = raycaster_of(surfaces, 2);
        dio_ray_hit hit = cast(raycaster, (dio_dvec3){11.5, 0.5, 3}, (dio_vec3){0, 0, -5});
        assert_true(hit.is_hit && !hit.is_back_face);
        assert_true(hit.pick.surface_id == 77 && hit.pick.surface_number == 2 && hit.pick.instance == 1);
        assert_int_equal(hit.triangle, 1);
        assert_near(hit.distance, 3, 1e-6);
        assert_near(hit.position.z, 0, 1e-6);
        assert_near(hit.normal.z, 1, 1e-6);
        assert_near(hit.barycentrics.x, 0.25, 1e-6); // (0.75, 0.5) = (1, 0) / 2 + (1, 1) / 4 + (0, 1) / 4
        assert_near(hit.barycentrics.y, 0.25, 1e-6);
        hit = cast(raycaster, (dio_dvec3){0.125, 0.5, -2}, (dio_vec3){0, 0, 1});
        assert_true(hit.is_back_face && hit.triangle == 0 && hit.normal.z == -1);
        assert_true(hit.barycentrics.x == 0.125f && hit.barycentrics.y == 0.5f);
        hit = cast(raycaster, (dio_dvec3){5, 0.5, 3}, (dio_vec3){0, 0, -1});
        assert_memory_equal(&hit, &(dio_ray_hit){0}, sizeof hit);
        dio_raycaster_destroy(raycaster);
        dio_mesh_destroy(surfaces[0].mesh), dio_mesh_destroy(surfaces[1].mesh);
    }
}

// Möller and Trumbore, 1997.
static double distance_to_triangle(const dio_world_ray *ray, const dio_dvec3 corners[3], dio_dvec3 *out_normal) {
    dio_dvec3 d = dio_dnormalize(dio_widen3(ray->direction)), s = dio_dsub(ray->origin, corners[0]);
    dio_dvec3 e1 = dio_dsub(corners[1], corners[0]), e2 = dio_dsub(corners[2], corners[0]);
    dio_dvec3 p = dio_dcross(d, e2), q = dio_dcross(s, e1);
    double det = dio_ddot(p, e1), u = dio_ddot(p, s) / det, v = dio_ddot(q, d) / det, t = dio_ddot(q, e2) / det;
    *out_normal = dio_dscale(dio_dnormalize(dio_dcross(e1, e2)), det > 0 ? 1 : -1);
    return u >= 0 && v >= 0 && u + v <= 1 && t >= 0 && t <= ray->max_distance ? t : INFINITY;
}

static dio_ray_hit search_all(const dio_surface *surface, const dio_world_ray *ray) {
    dio_mesh_data mesh = dio_mesh_data_defaults();
    assert_ok(dio_mesh_get_data(surface->mesh, &mesh));
    dio_ray_hit best = {.distance = INFINITY};
    for (uint32_t instance = 0; instance < surface->transform_count; instance++) {
        dio_dmat4 world = dio_widen_matrix(&surface->transforms[instance]);
        for (uint32_t triangle = 0; triangle < mesh.index_count / 3; triangle++) {
            dio_dvec3 corners[3], normal;
            for (size_t i = 0; i < 3; i++) {
                dio_dvec3 local = dio_widen3(mesh.positions[mesh.indices[triangle * 3 + i]]);
                corners[i] = dio_dadd(dio_dapply(&world, local, 1), surface->origin);
            }
            double distance = distance_to_triangle(ray, corners, &normal);
            if (distance >= best.distance) continue;
            best = (dio_ray_hit){.pick.instance = instance,
                                 .normal = dio_narrow3(normal),
                                 .distance = (float)distance,
                                 .triangle = triangle,
                                 .is_hit = true};
        }
    }
    return best;
}

static dio_vec3 random_vector(uint64_t *seed, float low, float high) {
    float x = random_between(seed, low, high), y = random_between(seed, low, high);
    return (dio_vec3){x, y, random_between(seed, low, high)};
}

// The instances are stretched, turned and mirrored, and lie 10,000 km from the first surface. They move between rounds,
// which the tree follows by fitting or by building again.
static void casts_agree_with_a_search_of_every_triangle(void **state) {
    enum { PLACES = 12, RAYS = 300 };
    uint64_t seed = 5;
    dio_mesh ball = {0};
    dio_sphere_options coarse = dio_sphere_defaults();
    coarse.width_segments = 10, coarse.height_segments = 6;
    assert_ok(dio_mesh_sphere(&coarse, &ball));
    dio_mat4 places[PLACES];
    dio_surface surfaces[] = {surface_of(ball, &identity, 1), surface_of(ball, places, PLACES)};
    surfaces[1].origin = (dio_dvec3){1e7, -3e6, 5e6};
    dio_raycaster raycaster = raycaster_of(NULL, 0);
    for (size_t round = 0; round < 3; round++) {
        for (size_t i = 0; i < PLACES; i++) {
            dio_transform place = {random_vector(&seed, -3, 3), dio_quat_from_euler(random_vector(&seed, -3, 3)),
                                   random_vector(&seed, 1, 4)};
            if (i % 3 == 0) place.scale.y *= -1;
            assert_ok(dio_compose_matrix(&place, &places[i]));
        }
        assert_ok(dio_raycaster_update(raycaster, surfaces, 2, 0));
        static dio_world_ray rays[RAYS];
        static dio_ray_hit hits[RAYS];
        for (size_t i = 0; i < RAYS; i++) {
            rays[i].origin = dio_dadd(surfaces[1].origin, dio_widen3(random_vector(&seed, -4, 4)));
            rays[i].direction = random_vector(&seed, -2, 2), rays[i].max_distance = i % 4 ? INFINITY : 1.5f;
        }
        assert_ok(dio_raycast_many(raycaster, rays, RAYS, NULL, hits));
        size_t hit_count = 0;
        for (size_t i = 0; i < RAYS; i++) {
            dio_ray_hit expected = search_all(&surfaces[1], &rays[i]);
            assert_int_equal(hits[i].is_hit, expected.is_hit);
            if (!expected.is_hit) continue;
            hit_count++;
            assert_true(hits[i].pick.instance == expected.pick.instance && hits[i].triangle == expected.triangle);
            assert_near(hits[i].distance, expected.distance, 1e-4);
            assert_near(dio_ddot(dio_widen3(hits[i].normal), dio_widen3(expected.normal)), 1, 1e-5);
        }
        assert_true(hit_count > RAYS / 6 && hit_count < RAYS);
    }
    dio_raycaster_destroy(raycaster);
    dio_mesh_destroy(ball);
}

static void no_ray_slips_through_a_vertex_or_an_edge(void **state) {
    dio_mesh ball = {0}, floor = {0};
    dio_plane_options grid = dio_plane_defaults();
    grid.width = grid.height = 16, grid.width_segments = grid.height_segments = 16;
    assert_ok(dio_mesh_icosphere(NULL, &ball));
    assert_ok(dio_mesh_plane(&grid, &floor));
    dio_surface surface = surface_of(ball, &identity, 1);
    dio_raycaster raycaster = raycaster_of(&surface, 1);
    dio_mesh_data mesh = dio_mesh_data_defaults();
    assert_ok(dio_mesh_get_data(ball, &mesh));
    for (size_t i = 0; i + 1 < mesh.index_count; i++) {
        dio_vec3 a = mesh.positions[mesh.indices[i]], b = mesh.positions[mesh.indices[i + 1]];
        assert_true(cast(raycaster, (dio_dvec3){0}, a).is_back_face);
        if (i % 3 < 2)
            assert_true(cast(raycaster, (dio_dvec3){0}, (dio_vec3){a.x + b.x, a.y + b.y, a.z + b.z}).is_back_face);
    }
    // Straight down onto every vertex and edge, the outermost too, of a floor that its matrix has flattened.
    dio_mat4 flat = identity;
    flat.m[5] = 0;
    for (size_t i = 0; i < 2; i++) {
        surface = surface_of(floor, i ? &flat : &identity, 1);
        assert_ok(dio_raycaster_update(raycaster, &surface, 1, 0));
        for (int x = -16; x <= 16; x++) {
            for (int z = -16; z <= 16; z++) {
                dio_ray_hit hit = cast(raycaster, (dio_dvec3){x / 2.0, 2, z / 2.0}, (dio_vec3){0, -1, 0});
                assert_true(hit.is_hit && hit.normal.y == 1);
                assert_near(hit.distance, 2, 1e-6);
            }
        }
    }
    dio_raycaster_destroy(raycaster);
    dio_mesh_destroy(ball), dio_mesh_destroy(floor);
}

static bool is_not_first(const dio_pick *instance, void *user) {
    ++*(int *)user;
    return instance->instance != 0;
}

static void options_choose_what_can_be_hit(void **state) {
    dio_mat4 places[] = {identity, identity, identity};
    places[1].m[14] = -1, places[1].m[10] = -1, places[2].m[14] = -2; // the second is mirrored, and so faces away
    dio_surface surface = surface_of(make_square(DIO_TRIANGLE_LIST, 1), places, 3);
    dio_raycaster raycaster = raycaster_of(&surface, 1);
    dio_world_ray ray = {{0.3, 0.3, 1}, {0, 0, -1}, INFINITY};
    dio_raycast_options options = dio_raycast_defaults();
    dio_ray_hit hit;
    int calls = 0;
    options.filter = is_not_first, options.user = &calls;
    assert_ok(dio_raycast(raycaster, ray, &options, &hit));
    assert_true(hit.pick.instance == 1 && hit.is_back_face && hit.normal.z == 1 && calls == 2);
    options.skip_back_faces = options.any_hit = true;
    assert_ok(dio_raycast(raycaster, ray, &options, &hit));
    assert_true(hit.pick.instance == 2 && !hit.is_back_face);
    ray.max_distance = 2.9f;
    assert_ok(dio_raycast(raycaster, ray, &options, &hit));
    assert_false(hit.is_hit);
    surface.visible = false;
    assert_ok(dio_raycaster_update(raycaster, &surface, 1, 0));
    assert_false(cast(raycaster, ray.origin, ray.direction).is_hit);
    dio_raycaster_destroy(raycaster);
    dio_mesh_destroy(surface.mesh);
}

// With a weight of 2 the top edge goes twice as far as its joint, and so outside the box round the joints' places.
static void rays_meet_each_instance_in_its_own_pose(void **state) {
    for (int weight = 1; weight <= 2; weight++) {
        dio_mat4 places[] = {identity, identity}, joints[] = {identity, identity, identity, identity};
        float morphs[] = {0, -3};
        places[1].m[12] = 5, joints[1].m[13] = 4;
        dio_surface surface = surface_of(make_square(DIO_TRIANGLE_LIST, (float)weight), places, 2);
        surface.joints = joints, surface.joint_count = 2, surface.morph_weights = morphs,
        surface.morph_weight_count = 1;
        surface.pose_per_instance = true;
        dio_raycaster raycaster = raycaster_of(&surface, 1);
        dio_vec3 away = {0, 0, -1};
        assert_true(cast(raycaster, (dio_dvec3){0.5, 0.99 + 4 * weight, 1}, away).is_hit);
        assert_false(cast(raycaster, (dio_dvec3){0.5, 1.01 + 4 * weight, 1}, away).is_hit);
        assert_false(cast(raycaster, (dio_dvec3){5.5, 1.01, 1}, away).is_hit);
        assert_near(cast(raycaster, (dio_dvec3){5.5, 0.5, 1}, away).distance, 4, 1e-5);
        morphs[1] = -7;
        size_t before = allocations_made();
        assert_ok(dio_raycaster_update(raycaster, &surface, 1, 0));
        morphs[1] = 0, dio_mesh_destroy(surface.mesh); // nothing was borrowed
        assert_near(cast(raycaster, (dio_dvec3){5.5, 0.5, 1}, away).distance, 8, 1e-5);
        assert_int_equal(allocations_made(), before);
        dio_raycaster_destroy(raycaster);
    }
}

static void an_updated_mesh_gets_a_new_tree(void **state) {
    dio_surface surface = surface_of(make_square(DIO_TRIANGLE_LIST, 1), &identity, 1);
    dio_raycaster raycaster = raycaster_of(&surface, 1);
    dio_mesh_data data = dio_mesh_data_defaults();
    data.vertex_count = 3, data.positions = (dio_vec3[]){{0, 0, -4}, {1, 0, -4}, {0, 1, -4}};
    assert_ok(dio_mesh_update(surface.mesh, &data));
    assert_ok(dio_raycaster_update(raycaster, &surface, 1, 0));
    assert_near(cast(raycaster, (dio_dvec3){0.2, 0.2, 1}, (dio_vec3){0, 0, -1}).distance, 5, 1e-5);
    dio_raycaster_destroy(raycaster);
    dio_mesh_destroy(surface.mesh);
}

// Rays from every side reach the stage's own bounds, which it measures vertex by vertex, and never pass them.
static void a_hit_on_an_animated_stage_names_its_placement(void **state) {
    dio_model model = {0};
    dio_stage stage = {0};
    assert_ok(dio_model_load(shared_path("corpus/gltf/Fox/glTF-Binary/Fox.glb"), NULL, &model));
    assert_ok(dio_stage_create(model, NULL, &stage));
    assert_ok(dio_stage_set_placement_count(stage, 2));
    dio_dtransform pose = DIO_DTRANSFORM_IDENTITY;
    dio_playback run = dio_playback_defaults();
    dio_stage_content content = dio_stage_content_defaults();
    pose.position.x = 1000, run.animation = 2, run.time = 0.3;
    assert_ok(dio_stage_place(stage, 1, &pose, 1, 0));
    assert_ok(dio_stage_animate(stage, 1, &run, 1, 0));
    assert_ok(dio_stage_update(stage, &content));
    dio_raycaster raycaster = raycaster_of(content.surfaces, content.surface_count);
    dio_dvec3 center;
    dio_bounds box;
    assert_ok(dio_stage_get_bounds(stage, 1, &center, &box));
    double top = -INFINITY;
    for (int i = 0; i < 100 * 400; i++) {
        int row = i / 100, column = i % 100;
        dio_dvec3 above = {box.min.x + (box.max.x - box.min.x) * (float)column / 99, 500,
                           box.min.z + (box.max.z - box.min.z) * (float)row / 399};
        dio_ray_hit hit = cast(raycaster, dio_dadd(center, above), (dio_vec3){0, -1, 0});
        if (!hit.is_hit || hit.position.y < top) continue;
        top = hit.position.y;
        dio_stage_source source = dio_stage_source_defaults();
        assert_ok(dio_stage_resolve_pick(stage, &hit.pick, &source));
        assert_int_equal(source.placement, 1);
    }
    assert_near(top, center.y + box.max.y - 0.5, 0.5);
    dio_raycaster_destroy(raycaster);
    dio_stage_destroy(stage);
    dio_model_destroy(model);
}

static void bad_input_is_named(void **state) {
    dio_mat4 broken = identity;
    broken.m[13] = NAN;
    dio_mesh mesh = make_square(DIO_TRIANGLE_LIST, 1);
    dio_surface surfaces[] = {surface_of(mesh, &identity, 1), surface_of(mesh, &broken, 1)};
    dio_raycaster raycaster = raycaster_of(surfaces, 1);
    assert_fails(dio_raycaster_update(raycaster, surfaces, 2, 0), DIO_SCENE_VALUE, "surfaces[1]");
    assert_false(cast(raycaster, (dio_dvec3){0.2, 0.2, 1}, (dio_vec3){0, 0, -1}).is_hit);
    surfaces[1].transforms = &identity, surfaces[1].joints = &broken, surfaces[1].joint_count = 1;
    assert_fails(dio_raycaster_update(raycaster, surfaces, 2, 0), DIO_SCENE_VALUE, "pose");
    surfaces[1].mesh = (dio_mesh){0};
    assert_fails(dio_raycaster_update(raycaster, surfaces, 2, 0), DIO_HANDLE, "surfaces[1].mesh");
    assert_fails(dio_raycaster_update(raycaster, surfaces, 2, 8), DIO_ARGUMENT, "stride");
    const dio_world_ray bad[] = {
        {{NAN, 0, 0}, {1, 0, 0}, 1}, {{0, 0, 0}, {0, 0, 0}, 1},   {{0, 0, 0}, {INFINITY, 0, 0}, 1},
        {{0, 0, 0}, {1, 0, 0}, -1},  {{0, 0, 0}, {1, 0, 0}, NAN},
    };
    dio_ray_hit hit;
    for (size_t i = 0; i < DIO_COUNT_OF(bad); i++)
        assert_fails(dio_raycast(raycaster, bad[i], NULL, &hit), DIO_SCENE_VALUE, "ray");
    dio_raycaster_destroy(raycaster);
    assert_fails(dio_raycast(raycaster, bad[0], NULL, &hit), DIO_HANDLE, "raycaster");
    dio_mesh_destroy(mesh);
}

static void an_update_recovers_from_any_failed_allocation(void **state) {
    dio_mat4 joints[] = {identity, identity};
    joints[0].m[14] = joints[1].m[14] = -2;
    dio_surface surface = surface_of(make_square(DIO_TRIANGLE_LIST, 1), &identity, 1);
    surface.joints = joints, surface.joint_count = 2;
    for (size_t successes = 0, has_failed = true; has_failed; successes++) {
        dio_raycaster raycaster = raycaster_of(NULL, 0);
        fail_allocation_after(successes);
        dio_status status = dio_raycaster_update(raycaster, &surface, 1, 0);
        has_failed = stop_failing_allocations();
        assert_int_equal(status, has_failed ? DIO_OUT_OF_MEMORY : DIO_OK);
        assert_ok(dio_raycaster_update(raycaster, &surface, 1, 0));
        assert_near(cast(raycaster, (dio_dvec3){0.2, 0.2, 1}, (dio_vec3){0, 0, -1}).distance, 3, 1e-5);
        dio_raycaster_destroy(raycaster);
    }
    dio_mesh_destroy(surface.mesh);
}

// The camera looks along +X with a field of 90 degrees, so at a depth of 4 the picture is 16 wide and 8 high.
static void points_and_pixels_convert_both_ways(void **state) {
    for (dio_depth_range range = DIO_DEPTH_ZERO_TO_ONE; range <= DIO_DEPTH_REVERSED; range++) {
        dio_camera camera = dio_camera_defaults();
        camera.origin = (dio_dvec3){1e9, 0, 0}, camera.depth_range = range;
        assert_ok(dio_look_at((dio_vec3){0, 1, 0}, (dio_vec3){1, 1, 0}, (dio_vec3){0, 1, 0}, &camera.view));
        assert_ok(dio_perspective_in_range(&(dio_lens){90, 1, 10}, 2, range, &camera.projection));
        dio_vec2 size = {200, 100};
        dio_screen_point seen;
        assert_ok(dio_camera_project(&camera, (dio_dvec3){1e9 + 4, 3, 4}, size, &seen));
        assert_near(seen.pixel.x, 150, 1e-4);
        assert_near(seen.pixel.y, 25, 1e-4);
        assert_true(seen.depth == 4 && seen.is_in_view);
        dio_world_ray ray;
        assert_ok(dio_camera_ray(&camera, seen.pixel, size, &ray));
        assert_near(dio_dlength(dio_dsub(ray.origin, (dio_dvec3){1e9 + 1, 1.5, 1})), 0, 1e-5);
        assert_near(dio_ddot(dio_widen3(ray.direction), (dio_dvec3){4, 2, 4}), 6, 1e-5);
        const dio_dvec3 unseen[] = {{1e9 + 4, 1, 8.1}, {1e9 + 0.9, 1, 0}, {1e9 + 10.1, 1, 0}, {1e9 - 4, 1, 0}};
        for (size_t i = 0; i < DIO_COUNT_OF(unseen); i++) {
            assert_ok(dio_camera_project(&camera, unseen[i], size, &seen));
            assert_false(seen.is_in_view);
        }
        assert_true(seen.depth == -4);
        assert_fails(dio_camera_project(&camera, (dio_dvec3){NAN, 0, 0}, size, &seen), DIO_CAMERA_VALUE, "point");
    }
}

TEST_MAIN(TEST(a_hit_names_its_triangle_place_and_side), TEST(casts_agree_with_a_search_of_every_triangle),
          TEST(no_ray_slips_through_a_vertex_or_an_edge), TEST(options_choose_what_can_be_hit),
          TEST(rays_meet_each_instance_in_its_own_pose), TEST(an_updated_mesh_gets_a_new_tree),
          TEST(a_hit_on_an_animated_stage_names_its_placement), TEST(bad_input_is_named),
          TEST(an_update_recovers_from_any_failed_allocation), TEST(points_and_pixels_convert_both_ways))
