// The classic experiments of a first GPU scene. Expected figures come from formulas, or from the same experiments run
// on other hardware through another binding of WebGPU.
#include "pixels.h"

#include "base/macros.h"

#include <math.h>

static const dio_lens lens = {60, 0.1, 100};
static const dio_vec3 origin = {0, 0, 0}, up = {0, 1, 0};

// ---- Matrices and uniforms ----

// A square of that half size in the XY plane, or with one vertex, a point at its centre.
static const char square[] = "struct Square { matrix: mat4x4f, centre: vec3f, half: vec2f }"
                             "@group(0) @binding(0) var<uniform> square: Square;"
                             "@vertex fn vs(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {"
                             "    let corner = vec2f(vec2u(i % 2, i / 2)) * 2 - 1;"
                             "    return square.matrix * vec4f(square.centre + vec3f(corner * square.half, 0), 1); }"
                             "@fragment fn fs() -> @location(0) vec4f { return vec4f(1); }";

static dio_geometry make_corners(dio_topology topology) {
    dio_geometry geometry = {0};
    dio_geometry_options options = dio_geometry_defaults();
    options.topology = topology;
    options.vertex_count = topology == DIO_POINT_LIST ? 1 : 4;
    assert_ok(dio_geometry_create(test_gpu(), &options, &geometry));
    return geometry;
}

static dio_draw make_square(dio_topology topology, const dio_mat4 *matrix) {
    dio_draw draw = make_draw(square, make_corners(topology), NULL);
    assert_ok(dio_draw_set(draw, DIO_VALUES(dio_matrix("matrix", matrix))));
    return draw;
}

static void five_points_land_on_their_pixels(void **state) {
    static const struct {
        float position[3];
        double x, y;
    } points[] = {{{0, 0, 0}, 400, 300},
                  {{1, 0, -1}, 486.60, 300},
                  {{1, 0, -8}, 439.97, 300},
                  {{-1.5f, 1, 0}, 244.12, 196.08},
                  {{0.7f, -1.2f, 2}, 521.24, 507.85}};
    dio_mat4 view, matrix;
    assert_ok(dio_look_at((dio_vec3){0, 0, 5}, origin, up, &view));
    assert_ok(dio_perspective(&lens, 4.0 / 3, &matrix));
    assert_ok(dio_multiply_matrices(&matrix, &view, &matrix));
    dio_target target = make_target(800, 600, DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE);
    dio_draw draw = make_square(DIO_POINT_LIST, &matrix);
    for (size_t i = 0; i < DIO_COUNT_OF(points); i++) {
        assert_ok(dio_draw_set(draw, DIO_VALUES(dio_floats("centre", points[i].position, 3))));
        picture image = render(target, draw, 1);
        assert_int_equal(count_lit(image, 0, 800), 1);
        uint32_t lit = 0;
        while (image.texels[lit].r == 0) lit++;
        // Within half a pixel of the pixel's centre: a point on an edge may go to either side.
        uint32_t column = lit % 800, row = lit / 800;
        assert_near(column + 0.5, points[i].x, 0.5);
        assert_near(row + 0.5, points[i].y, 0.5);
    }
}

// How many pixels a square gets that is 10 across at any distance.
static uint32_t pixels_at_distance(dio_target target, dio_draw draw, const dio_mat4 *projection, float distance) {
    float half = distance * (float)tan(DIO_PI / 6) * 10 / 60;
    assert_ok(dio_draw_set(draw, DIO_VALUES(dio_matrix("matrix", projection), DIO_FLOATS("centre", 0, 0, -distance),
                                            DIO_FLOATS("half", half, half))));
    return count_lit(render(target, draw, 1), 0, 80);
}

static double depth_at_distance(const dio_mat4 *projection, float distance) {
    return (projection->m[14] - projection->m[10] * distance) / distance;
}

static void an_opengl_projection_loses_what_is_near(void **state) {
    static const struct {
        float distance;
        double opengl_depth, depth;
    } rows[] = {{5, 0.962, 0.981},      {0.5f, 0.602, 0.801},   {0.21f, 0.049, 0.524},
                {0.19f, -0.052, 0.474}, {0.15f, -0.333, 0.334}, {0.12f, -0.666, 0.167}};
    dio_mat4 opengl, converted, own;
    assert_ok(dio_perspective_in_range(&lens, 4.0 / 3, DIO_DEPTH_MINUS_ONE_TO_ONE, &opengl));
    assert_ok(dio_convert_projection(&opengl, DIO_DEPTH_MINUS_ONE_TO_ONE, DIO_DEPTH_ZERO_TO_ONE, &converted));
    assert_ok(dio_perspective(&lens, 4.0 / 3, &own));
    dio_target target = make_target(80, 60, DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE);
    dio_draw draw = make_square(DIO_TRIANGLE_STRIP, &own);
    for (size_t i = 0; i < DIO_COUNT_OF(rows); i++) {
        float distance = rows[i].distance;
        assert_near(depth_at_distance(&opengl, distance), rows[i].opengl_depth, 0.0005);
        assert_near(depth_at_distance(&converted, distance), rows[i].depth, 0.0005);
        assert_int_equal(pixels_at_distance(target, draw, &opengl, distance), rows[i].opengl_depth > 0 ? 100 : 0);
        assert_int_equal(pixels_at_distance(target, draw, &converted, distance), 100);
        assert_int_equal(pixels_at_distance(target, draw, &own, distance), 100);
    }
}

// With bare WebGPU, a uniform buffer rewritten between two draws puts both where the second belongs.
static void two_values_of_one_uniform_share_a_pass(void **state) {
    dio_target target = make_target(48, 48, DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE);
    dio_draw draw = make_square(DIO_TRIANGLE_STRIP, &(dio_mat4)DIO_MAT4_IDENTITY);
    dio_frame frame = begin_frame();
    assert_ok(dio_frame_begin_pass(frame, target, NULL));
    assert_ok(dio_draw_set(draw, DIO_VALUES(DIO_FLOATS("centre", -0.5f, 0, 0), DIO_FLOATS("half", 0.25f, 0.25f))));
    assert_ok(dio_frame_draw(frame, draw, 1));
    assert_ok(dio_draw_set(draw, DIO_VALUES(DIO_FLOATS("centre", 0.5f, 0, 0))));
    assert_ok(dio_frame_draw(frame, draw, 1));
    assert_ok(dio_frame_submit(frame));
    picture image = read_picture(target);
    assert_int_equal(count_lit(image, 0, 24), 144);
    assert_int_equal(count_lit(image, 24, 48), 144);
}

// A buffer of the caller's own behaves as it does there.
static void a_buffer_rewritten_between_draws_shows_its_last_value(void **state) {
    dio_target target = make_target(48, 48, DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE);
    struct {
        dio_mat4 matrix;
        dio_vec4 centre, half;
    } values = {DIO_MAT4_IDENTITY, {-0.5f, 0, 0, 0}, {0.25f, 0.25f, 0, 0}};
    dio_buffer buffer = {0}, too_small = {0};
    assert_ok(dio_buffer_create(test_gpu(), DIO_BUFFER_UNIFORM, &values, sizeof values, &buffer));
    assert_ok(dio_buffer_create(test_gpu(), DIO_BUFFER_UNIFORM, NULL, 24, &too_small));
    dio_draw draw = make_draw(square, make_corners(DIO_TRIANGLE_STRIP), NULL);
    assert_ok(dio_draw_set(draw, DIO_VALUES(DIO_RESOURCE("square", buffer))));
    dio_frame frame = begin_frame();
    dio_frame_begin_pass(frame, target, NULL);
    dio_frame_draw(frame, draw, 1);
    assert_ok(dio_buffer_write(buffer, sizeof values.matrix, &(float){0.5f}, sizeof(float)));
    dio_frame_draw(frame, draw, 1);
    assert_ok(dio_frame_submit(frame));
    picture image = read_picture(target);
    assert_int_equal(count_lit(image, 0, 24), 0);
    assert_int_equal(count_lit(image, 24, 48), 144);

    assert_fails(dio_draw_set(draw, DIO_VALUES(DIO_RESOURCE("square", too_small))), DIO_SET_VALUE_INVALID, "24 bytes");
}

static void a_vec3_starts_on_sixteen_bytes(void **state) {
    dio_draw draw = make_effect("struct U { a: vec3f, b: vec3f } @group(0) @binding(0) var<uniform> u: U;"
                                "@fragment fn fs() -> @location(0) vec4f { return vec4f(u.b, 1); }");
    static const float tight[8] = {0, 1, 0, 1, 0, 0}, padded[8] = {0, 1, 0, 0, 1, 0, 0, 0};
    const struct {
        dio_value value;
        float red;
    } cases[] = {{dio_bytes("u", padded, 32), 1},
                 {dio_bytes("u", tight, 32), 0}, // raw bytes are the caller's own layout, mistakes included
                 {dio_floats("u", tight, 6), 1}};
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        assert_ok(dio_draw_set(draw, &cases[i].value, 1));
        dio_rgba b = evaluate(draw);
        assert_true(b.r == cases[i].red && b.g == 0 && b.b == 0);
    }
    assert_fails(dio_draw_set(draw, DIO_VALUES(dio_bytes("u", tight, 24))), DIO_SET_VALUE_INVALID, "32 bytes, not 24");
}

// ---- Nine cubes ----

#define BLINN_PHONG                                                               \
    "fn light(n: vec3f, toLight: vec3f, toEye: vec3f, shininess: f32) -> vec2f {" \
    "    let l = normalize(toLight); let h = normalize(l + normalize(toEye));"    \
    "    return vec2f(max(dot(n, l), 0), pow(max(dot(n, h), 0), shininess)); }"

#define CUBES(access)                                                                                         \
    "import { transformNormal, transformPosition } from 'diorama/scene';" BLINN_PHONG                         \
    "struct Cube { model: mat4x4f, color: vec4f }"                                                            \
    "@group(0) @binding(0) var<uniform> camera: mat4x4f;"                                                     \
    "@group(0) @binding(1) var<storage, " access "> cubes: array<Cube>;"                                      \
    "struct Point { @builtin(position) clip: vec4f, @location(0) at: vec3f, @location(1) normal: vec3f,"      \
    "               @location(2) color: vec4f }"                                                              \
    "@vertex fn vs(@location(0) position: vec3f, @location(1) normal: vec3f,"                                 \
    "              @builtin(instance_index) i: u32) -> Point {"                                               \
    "    let at = transformPosition(cubes[i].model, position);"                                               \
    "    return Point(camera * vec4f(at, 1), at, transformNormal(cubes[i].model, normal), cubes[i].color); }" \
    "@fragment fn fs(p: Point) -> @location(0) vec4f {"                                                       \
    "    let lit = light(normalize(p.normal), vec3f(0.6, 1, 0.8), vec3f(0, 4, 6) - p.at, 32);"                \
    "    return vec4f(p.color.rgb * mix(0.1, 1, lit.x) + 0.4 * lit.y, 1); }"

typedef struct cube_scene {
    bool front_row_first, no_depth, mirrored;
    dio_cull cull;
    dio_front_face front_face;
    dio_target target; // null for a new one of 320 x 240
} cube_scene;

static dio_buffer place_cubes(cube_scene scene) {
    static const dio_rgba colors[] = {
        {0.793f, 0.071f, 0.029f, 1}, {0.071f, 0.612f, 0.071f, 1}, {0.071f, 0.133f, 0.793f, 1}};
    struct {
        dio_mat4 model;
        dio_rgba color;
    } cubes[9];
    for (int i = 0; i < 9; i++) {
        int column = i % 3, row = i / 3, slot = scene.front_row_first ? 8 - i : i;
        dio_transform place = {{1.8f * (float)(column - 1), 0, 1.8f * (float)(row - 1)},
                               dio_quat_from_euler((dio_vec3){0, 0.35f * (float)i, 0}),
                               {scene.mirrored ? -1 : 1, 1, 1}};
        assert_ok(dio_compose_matrix(&place, &cubes[slot].model));
        cubes[slot].color = colors[row]; // so that every pixel where one cube hides another tells which is drawn
    }
    dio_buffer buffer = {0};
    assert_int_equal(sizeof cubes, 720);
    assert_ok(dio_buffer_create(test_gpu(), DIO_BUFFER_STORAGE, cubes, sizeof cubes, &buffer));
    return buffer;
}

static picture render_cubes(cube_scene scene) {
    dio_format depth = scene.no_depth ? DIO_FORMAT_NONE : DIO_FORMAT_DEPTH32_FLOAT;
    if (!scene.target.id) scene.target = make_target(320, 240, DIO_FORMAT_RGBA8_SRGB, depth);
    dio_mat4 view, camera;
    assert_ok(dio_look_at((dio_vec3){0, 4, 6}, origin, up, &view));
    assert_ok(dio_perspective(&(dio_lens){45, 0.1, 100}, dio_target_aspect(scene.target), &camera));
    assert_ok(dio_multiply_matrices(&camera, &view, &camera));
    dio_draw_options options = dio_draw_defaults();
    options.cull = scene.cull;
    options.front_face = scene.front_face;
    dio_draw draw = make_draw(CUBES("read"), make_box(), &options);
    dio_buffer cubes = place_cubes(scene);
    assert_ok(dio_draw_set(draw, DIO_VALUES(dio_matrix("camera", &camera), DIO_RESOURCE("cubes", cubes))));
    return render(scene.target, draw, 9);
}

static uint32_t difference(cube_scene a, cube_scene b) {
    picture first = render_cubes(a);
    return count_different(first, render_cubes(b));
}

#define CULLED(...) ((cube_scene){.cull = DIO_CULL_BACK, __VA_ARGS__})
static const cube_scene usual = {.cull = DIO_CULL_BACK};
enum { EDGE_TIES = 12 }; // pixels whose centres lie on an edge, which drivers may give to either side

static void depth_makes_the_order_of_draws_irrelevant(void **state) {
    assert_int_equal(difference(usual, CULLED(.no_depth = true)), 0);
    assert_int_equal(difference(usual, CULLED(.front_row_first = true)), 0);
    assert_near(difference(usual, CULLED(.front_row_first = true, .no_depth = true)), 3007, EDGE_TIES);
}

static void culling_follows_the_winding_and_a_mirror_reverses_it(void **state) {
    assert_near(difference(usual, (cube_scene){.cull = DIO_CULL_NONE}), 0, EDGE_TIES);
    assert_near(difference(usual, CULLED(.front_face = DIO_FRONT_CW)), 22508, EDGE_TIES);
    assert_near(difference(usual, CULLED(.mirrored = true)), 22508, EDGE_TIES);
    assert_near(difference(usual, CULLED(.mirrored = true, .front_face = DIO_FRONT_CW)), 0, EDGE_TIES);
}

static void depth_follows_a_resize(void **state) {
    dio_target target = make_target(400, 300, DIO_FORMAT_RGBA8_SRGB, DIO_FORMAT_DEPTH32_FLOAT);
    assert_int_equal(render_cubes(CULLED(.target = target)).width, 400);
    assert_ok(dio_target_resize(target, 320, 240));
    assert_int_equal(difference(usual, CULLED(.front_row_first = true, .target = target)), 0);

    dio_target larger = make_target(400, 300, DIO_FORMAT_RGBA8_SRGB, DIO_FORMAT_DEPTH32_FLOAT), mixed;
    dio_attachment color = {dio_target_color(target, 0), 0, 0}, depth = {dio_target_depth(larger), 0, 0};
    assert_fails(dio_target_from_textures(&color, 1, &depth, &mixed), DIO_ARGUMENT, "400x300");
}

static void a_vertex_stage_cannot_write_to_storage(void **state) {
    dio_shader shader = {0};
    dio_draw draw = {0};
    assert_ok(dio_shader_create(test_gpu(), CUBES("read_write"), NULL, &shader));
    dio_status status = dio_draw_create(shader, make_box(), NULL, &draw);
    if (!status) status = dio_draw_compile(draw, make_target(1, 1, DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE));
    assert_int_not_equal(status, DIO_OK);
    assert_true(count_lit(render_cubes(usual), 0, 320) > 0);
}

// ---- Light ----

static void lambert_and_specular_match_their_tables(void **state) {
    dio_draw draw = make_effect(BLINN_PHONG "struct U { toLight: vec3f, shininess: f32 }"
                                            "@group(0) @binding(0) var<uniform> u: U;"
                                            "@fragment fn fs() -> @location(0) vec4f {"
                                            "    let z = vec3f(0, 0, 1);"
                                            "    return vec4f(light(z, u.toLight, z, u.shininess), 0, 1); }");
    static const double lambert[][2] = {{0, 1}, {60, 0.5}, {90, 0}, {180, 0}, {30, 0.866025}};
    static const double specular[][2] = {{1, 0.965926}, {8, 0.757792}, {32, 0.329762}, {128, 0.011825}};
    for (size_t i = 0; i < DIO_COUNT_OF(lambert); i++) {
        double angle = dio_deg_to_rad(lambert[i][0]);
        assert_ok(dio_draw_set(draw, DIO_VALUES(DIO_FLOATS("u", (float)sin(angle), 0, (float)cos(angle), 1))));
        assert_near(evaluate(draw).r, lambert[i][1], 2e-6);
    }
    for (size_t i = 0; i < DIO_COUNT_OF(specular); i++) { // with the light left at 30 degrees
        assert_ok(dio_draw_set(draw, DIO_VALUES(DIO_FLOATS("shininess", (float)specular[i][0]))));
        assert_near(evaluate(draw).g, specular[i][1], 1e-5);
    }
}

static void a_stretched_normal_needs_the_inverse_transpose(void **state) {
    dio_draw draw = make_effect("import { transformDirection, transformNormal } from 'diorama/scene';"
                                "@group(0) @binding(0) var<uniform> model: mat4x4f;"
                                "@fragment fn fs() -> @location(0) vec4f {"
                                "    let along = transformDirection(model, vec3f(1, -1, 0));"
                                "    let wrong = transformDirection(model, vec3f(1, 1, 0));"
                                "    let right = transformNormal(model, vec3f(1, 1, 0));"
                                "    return vec4f(dot(wrong, along), dot(right, along), right.xy); }");
    const dio_mat4 model = {{1, 0, 0, 0, 0, 3, 0, 0, 0, 0, 1, 0, 7, 8, 9, 1}};
    assert_ok(dio_draw_set(draw, DIO_VALUES(dio_matrix("model", &model))));
    dio_rgba result = evaluate(draw);
    assert_near(result.r, -8, 1e-6);
    assert_near(result.g, 0, 1e-6);
    assert_near(result.b, 3 / sqrt(10), 1e-6);
    assert_near(result.a, 1 / sqrt(10), 1e-6);
}

static void an_srgb_target_gives_back_the_colour_picked_by_eye(void **state) {
    dio_draw draw = make_effect("@group(0) @binding(0) var<uniform> color: vec3f;"
                                "@fragment fn fs() -> @location(0) vec4f { return vec4f(color, 1); }");
    dio_rgb linear = dio_srgb(0.9f, 0.3f, 0.2f);
    assert_ok(dio_draw_set(draw, DIO_VALUES(dio_floats("color", &linear.r, 3))));
    static const dio_format formats[] = {DIO_FORMAT_RGBA8_SRGB, DIO_FORMAT_BGRA8_SRGB};
    for (size_t i = 0; i < DIO_COUNT_OF(formats); i++) {
        dio_rgba stored = render(make_target(1, 1, formats[i], DIO_FORMAT_NONE), draw, 1).texels[0];
        assert_near(stored.r, 0.9, 1.0 / 255);
        assert_near(stored.g, 0.3, 1.0 / 255);
        assert_near(stored.b, 0.2, 1.0 / 255);
    }
    dio_target plain = make_target(1, 1, DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE);
    assert_near(render(plain, draw, 1).texels[0].g, pow((0.3 + 0.055) / 1.055, 2.4), 1.0 / 255);
    // Left undecoded, it is encoded twice and comes out pale.
    assert_ok(dio_draw_set(draw, DIO_VALUES(DIO_FLOATS("color", 0.9f, 0.3f, 0.2f))));
    dio_target encoding = make_target(1, 1, DIO_FORMAT_RGBA8_SRGB, DIO_FORMAT_NONE);
    assert_near(render(encoding, draw, 1).texels[0].g, 1.055 * pow(0.3, 1 / 2.4) - 0.055, 1.0 / 255);
}

GPU_TEST_MAIN(TEST(five_points_land_on_their_pixels), TEST(an_opengl_projection_loses_what_is_near),
              TEST(two_values_of_one_uniform_share_a_pass), TEST(a_buffer_rewritten_between_draws_shows_its_last_value),
              TEST(a_vec3_starts_on_sixteen_bytes), TEST(depth_makes_the_order_of_draws_irrelevant),
              TEST(culling_follows_the_winding_and_a_mirror_reverses_it), TEST(depth_follows_a_resize),
              TEST(a_vertex_stage_cannot_write_to_storage), TEST(lambert_and_specular_match_their_tables),
              TEST(a_stretched_normal_needs_the_inverse_transpose),
              TEST(an_srgb_target_gives_back_the_colour_picked_by_eye))
