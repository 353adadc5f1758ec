// Rays through the trees, against testing every triangle in double precision.
#include "tracing.h"

enum { TRIANGLES = 150, VERTICES = 3 * TRIANGLES, INSTANCES = 24, BALLS = 4, RAYS = 1500 };

// Gives the distance to the nearest hit or -1, and whether a shadow ray of length b.w is stopped.
static const char ray_probe[] = "import { NO_INSTANCE } from 'diorama/trace/scene';\n"
                                "import { FAR, Query, Ray, shadowQuery, traverse } from 'diorama/trace/traverse';\n"
                                "fn probe(a: vec4f, b: vec4f) -> vec4f {\n"
                                "    let hit = traverse(Ray(a.xyz, 0.0, b.xyz, FAR), Query()).hit;\n"
                                "    let stop = traverse(Ray(a.xyz, 0.0, b.xyz, b.w), shadowQuery(false)).hit;\n"
                                "    let distance = select(hit.distance, -1.0, hit.instance == NO_INSTANCE);\n"
                                "    return vec4f(distance, f32(stop.instance != NO_INSTANCE), 0.0, 0.0);\n"
                                "}\n";

static uint64_t seed = 1;

static dio_vec3 random_point(float reach) {
    float x = random_between(&seed, -reach, reach), y = random_between(&seed, -reach, reach);
    return (dio_vec3){x, y, random_between(&seed, -reach, reach)};
}

// Sheared, and mirrored as often as not.
static dio_mat4 random_place(void) {
    dio_mat4 place = placed(0, 0, 0, 1);
    for (size_t column = 0; column < 4; column++) {
        dio_vec3 v = random_point(column < 3 ? 0.6F : 2);
        place.m[column * 4] = v.x, place.m[column * 4 + 1] = v.y, place.m[column * 4 + 2] = v.z;
    }
    return place;
}

static double triple(dio_vec3 a, dio_vec3 b, dio_vec3 c) {
    return a.x * ((double)b.y * c.z - (double)b.z * c.y) + a.y * ((double)b.z * c.x - (double)b.x * c.z) +
           a.z * ((double)b.x * c.y - (double)b.y * c.x);
}

// The nearest hit if every shape were a little larger, and if every shape were a little smaller.
typedef struct bracket {
    double least, most;
} bracket;

static void note_hit(bracket *found, double distance, double inside) {
    if (distance > 0 && inside > -1e-3) found->least = fmin(found->least, distance);
    if (distance > 1e-3 && inside > 1e-3) found->most = fmin(found->most, distance);
}

// Cramer's rule.
static void meet_triangle(bracket *found, const dio_vec3 *corners, dio_vec3 origin, dio_vec3 direction) {
    dio_vec3 e = dio_sub3(corners[1], corners[0]), f = dio_sub3(corners[2], corners[0]);
    dio_vec3 from = dio_sub3(origin, corners[0]);
    double scale = 1 / triple(e, f, direction), u = triple(from, f, direction) * scale;
    if (!(u > -1 && u < 2)) return;
    double v = triple(e, from, direction) * scale;
    note_hit(found, -triple(e, f, from) * scale, fmin(fmin(u, v), 1 - u - v));
}

static void meet_ball(bracket *found, const dio_mat4 *place, dio_vec3 origin, dio_vec3 direction) {
    dio_vec3 from = dio_sub3(origin, dio_column3(place, 3));
    double ahead = -dio_dot3(from, direction), squared = pow(place->m[0], 2) - dio_dot3(from, from) + ahead * ahead;
    note_hit(found, ahead - sqrt(fmax(squared, 0)), squared);
    note_hit(found, ahead + sqrt(fmax(squared, 0)), squared);
}

static void check_rays(dio_compute probe, const dio_vec3 *positions) {
    static dio_vec3 corners[INSTANCES * VERTICES];
    static probe_item items[RAYS];
    static bracket expected[RAYS];
    const dio_surface *soup = &stage.surfaces[0];
    size_t corner_count = soup->transform_count * VERTICES, hits = 0;
    for (size_t i = 0; i < corner_count; i++) {
        corners[i] = dio_apply_affine(&soup->transforms[i / VERTICES], positions[i % VERTICES]);
    }
    for (size_t i = 0; i < RAYS; i++) {
        dio_vec3 origin = random_point(2.5F), direction = dio_normalize3(dio_sub3(random_point(1), origin));
        if (i % 8 == 0) direction = (dio_vec3){0, origin.y > 0 ? -1 : 1, 0};
        expected[i] = (bracket){INFINITY, INFINITY};
        for (size_t j = 0; j < corner_count; j += 3) meet_triangle(&expected[i], &corners[j], origin, direction);
        for (size_t j = 1; j <= BALLS; j++) meet_ball(&expected[i], &stage.worlds[j], origin, direction);
        items[i] = (probe_item){with_w(dio_sub3(origin, traced_anchor()), 0), with_w(direction, 2)};
    }
    run_probe(probe, items, RAYS);
    for (size_t i = 0; i < RAYS; i++) {
        double distance = items[i].a.x < 0 ? INFINITY : items[i].a.x;
        if (!(distance >= expected[i].least - 1e-3 && distance <= expected[i].most + 1e-3)) {
            fail_msg("ray %zu ends at %g, not from %g to %g", i, distance, expected[i].least, expected[i].most);
        }
        assert_int_equal(items[i].a.y != 0, distance < 2);
        hits += distance < INFINITY;
    }
    assert_true(hits > RAYS / 4 && hits < RAYS - RAYS / 20);
}

static void trees_agree_with_brute_force_when_built_and_when_refitted(void **state) {
    static dio_vec3 positions[VERTICES], shifts[VERTICES];
    static dio_mat4 places[INSTANCES];
    for (size_t i = 0; i < VERTICES; i++) {
        positions[i] = i % 3 ? dio_add3(positions[i - 1], random_point(0.4F)) : random_point(1);
        shifts[i] = random_point(0.1F);
        if (i >= VERTICES - 60) positions[i] = positions[i % 3]; // twenty that no split can part
    }
    positions[4] = positions[3]; // and one with no area
    for (size_t i = 0; i < INSTANCES; i++) places[i] = random_place();
    dio_mesh_data data = dio_mesh_data_defaults();
    data.vertex_count = VERTICES;
    data.positions = positions;
    data.morph_targets = &(dio_morph_target){.positions = shifts};
    data.morph_target_count = 1;
    float weight = 0;
    add_matte(places[0], (dio_rgb){1, 1, 1});
    dio_surface *soup = last_surface();
    soup->mesh = stage_mesh(&data);
    soup->transforms = places;
    soup->transform_count = INSTANCES - 4;
    soup->morph_weights = &weight;
    soup->morph_weight_count = 1;
    for (size_t i = 0; i < BALLS; i++) add_ball(random_point(2), 0.5F, true);
    trace(1);
    dio_compute probe = make_probe(ray_probe);
    check_rays(probe, positions);

    weight = 1;
    for (size_t i = 0; i < VERTICES; i++) positions[i] = dio_add3(positions[i], shifts[i]);
    for (size_t i = 0; i < INSTANCES; i++) places[i].m[12 + i % 3] += 0.5F;
    trace(1);
    assert_int_equal(stage.stats.trace.refit.node_count, 2);
    check_rays(probe, positions);

    soup->transform_count = INSTANCES;
    trace(1);
    assert_int_equal(stage.stats.trace.acceleration.node_count, 1);
    check_rays(probe, positions);
    dio_compute_destroy(probe);
}

// Eight balls lie nearly on one another, as the materials of one building do.
static void overlapping_instances_are_held_in_parts_and_still_hit(void **state) {
    enum { COUNT = 8 };
    static probe_item items[RAYS];
    static dio_mat4 places[COUNT];
    dio_icosphere_options options = dio_icosphere_defaults();
    options.subdivisions = 4;
    options.radius = 1;
    dio_mesh mesh;
    assert_ok(dio_mesh_icosphere(&options, &mesh));
    add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 1, 1});
    last_surface()->mesh = mesh;
    last_surface()->transforms = places;
    last_surface()->transform_count = COUNT;
    dio_compute probe = {0};
    for (int turn = 0; turn < 2; turn++) { // the second refits
        for (size_t i = 0; i < COUNT; i++) {
            dio_vec3 centre = random_point(0.2F);
            places[i] = placed(centre.x, centre.y, centre.z, 1);
        }
        trace(1);
        assert_true(traced_leaf_count() > (size_t)10 * COUNT);
        static double expected[RAYS];
        for (size_t i = 0; i < RAYS; i++) {
            dio_vec3 origin = random_point(0.2F), direction = dio_normalize3(random_point(1));
            bracket found = {INFINITY, INFINITY};
            for (size_t j = 0; j < COUNT; j++) meet_ball(&found, &places[j], origin, direction);
            expected[i] = found.least;
            items[i] = (probe_item){with_w(dio_sub3(origin, traced_anchor()), 0), with_w(direction, 2)};
        }
        if (!probe.id) probe = make_probe(ray_probe);
        run_probe(probe, items, RAYS);
        for (size_t i = 0; i < RAYS; i++) assert_near(items[i].a.x, expected[i], 0.003); // the facets lie just within
    }
    dio_compute_destroy(probe);
    dio_mesh_destroy(mesh);
}

static void no_ray_slips_between_the_triangles_of_a_closed_mesh(void **state) {
    static probe_item items[16000];
    dio_icosphere_options options = dio_icosphere_defaults();
    options.subdivisions = 3;
    dio_mesh mesh;
    dio_mesh_data data = dio_mesh_data_defaults();
    assert_ok(dio_mesh_icosphere(&options, &mesh));
    assert_ok(dio_mesh_get_data(mesh, &data));
    const dio_mat4 skewed = {{1.3F, 0.2F, 0, 0, -0.4F, 0.9F, 0.1F, 0, 0.3F, 0, 2.1F, 0, 7, -3, 0.1F, 1}};
    add_matte(skewed, (dio_rgb){1, 1, 1});
    last_surface()->mesh = mesh;
    add_ball((dio_vec3){0, 0, 1e3F}, 1e-3F, true);
    trace(1);
    for (size_t i = 0; i < DIO_COUNT_OF(items); i++) { // at corners, and at points along edges
        size_t corner = i % data.index_count, next = corner - corner % 3 + (corner + 1) % 3;
        dio_vec3 a = data.positions[data.indices[corner]], b = data.positions[data.indices[next]];
        dio_vec3 aim = dio_add3(a, dio_scale3(dio_sub3(b, a), i % 2 ? random_between(&seed, 0, 1) : 0));
        dio_vec3 origin = dio_apply_affine(&skewed, random_point(i % 5 ? 0.2F : 0));
        dio_vec3 direction = dio_sub3(dio_apply_affine(&skewed, aim), origin);
        items[i] = (probe_item){with_w(dio_sub3(origin, traced_anchor()), 0), with_w(direction, 2)};
    }
    dio_compute probe = make_probe(ray_probe);
    run_probe(probe, items, DIO_COUNT_OF(items));
    for (size_t i = 0; i < DIO_COUNT_OF(items); i++) {
        assert_near(items[i].a.x, 1, 1e-4);
        assert_near(items[i].a.y, 1, 0);
    }
    dio_compute_destroy(probe);
    dio_mesh_destroy(mesh);
}

STAGE_MAIN(TRACE_TEST(trees_agree_with_brute_force_when_built_and_when_refitted),
           TRACE_TEST(overlapping_instances_are_held_in_parts_and_still_hit),
           TRACE_TEST(no_ray_slips_between_the_triangles_of_a_closed_mesh))
