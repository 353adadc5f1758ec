#include "scenes.h"

#include <math.h>

static const dio_rgba white = {1, 1, 1, 1}, orange = {0.9F, 0.4F, 0.1F, 1}, teal = {0.1F, 0.6F, 0.5F, 1};

// ---- Materials ----

static void still_life_with_shadows(test_world *world) {
    add_still_life(world);
    world->scene.shadows = true;
}

static void material_layers(test_world *world) {
    dio_mesh ball = named_mesh(world, "sphere");
    add_surface(world, ball, placed(-1.1F, 0.5F, -0.5F, 1), teal)->clearcoat = 1;
    dio_material *cloth = add_surface(world, ball, placed(0, 0.5F, -0.5F, 1), (dio_rgba){0.1F, 0, 0.2F, 1});
    cloth->sheen_color = (dio_rgb){1, 0.6F, 0.8F};
    cloth->sheen_roughness = 0.5F;
    dio_material *film = add_surface(world, ball, placed(1.1F, 0.5F, -0.5F, 1), (dio_rgba){0.5F, 0.5F, 0.5F, 1});
    film->metallic = film->iridescence = film->anisotropy = 1;
    dio_material *lamp = add_surface(world, ball, placed(-0.4F, 0.3F, 0.9F, 0.8F), orange);
    lamp->emissive = (dio_rgb){0, 0.5F, 0};
    lamp->maps[DIO_MAP_EMISSIVE].image = lamp->maps[DIO_MAP_BUMP].image = world->checker;
    add_surface(world, ball, placed(0.7F, 0.3F, 0.9F, 0.8F), orange)->unlit = true;
    add_light(world, DIO_LIGHT_DIRECTIONAL, (dio_vec3){-2, 3, 3}, 2);
    add_environment(world, 0.6F);
}

static void cut_out(test_world *world) {
    still_life_with_shadows(world);
    dio_material *grid = add_surface(world, named_mesh(world, "plane"), placed(0, 1.1F, 0.4F, 2), teal);
    grid->maps[DIO_MAP_BASE_COLOR].image = world->checker;
    grid->maps[DIO_MAP_BASE_COLOR].transform[0] = grid->maps[DIO_MAP_BASE_COLOR].transform[3] = 0.5F;
    grid->alpha_mode = DIO_ALPHA_MASK;
    grid->double_sided = true;
}

// One surface has an instance on each side of the other, and all three intersect, so each order gives another picture.
static void add_blended_balls(test_world *world, dio_transparency transparency) {
    static dio_mat4 near_and_far[2];
    near_and_far[0] = placed(0.25F, 0.7F, 0.2F, 1.4F);
    near_and_far[1] = placed(-0.4F, 0.7F, -0.7F, 1.4F);
    add_floor(world);
    dio_mesh ball = named_mesh(world, "sphere");
    add_surface(world, ball, near_and_far[0], (dio_rgba){1, 0.1F, 0, 0.7F});
    last_surface(world)->transforms = near_and_far;
    last_surface(world)->transform_count = 2;
    add_surface(world, ball, placed(-0.2F, 0.65F, 0.1F, 1.6F), (dio_rgba){0, 0.3F, 1, 0.7F});
    add_light(world, DIO_LIGHT_DIRECTIONAL, (dio_vec3){-1, 3, 3}, 3);
    world->scene.transparency = transparency;
}

static void blended_by_surface(test_world *world) {
    add_blended_balls(world, DIO_TRANSPARENCY_SURFACE);
}

static void blended_by_instance(test_world *world) {
    add_blended_balls(world, DIO_TRANSPARENCY_INSTANCE);
}

static void blended_by_pixel(test_world *world) {
    add_blended_balls(world, DIO_TRANSPARENCY_PIXEL);
}

static void glass(test_world *world) {
    add_still_life(world);
    dio_mesh ball = named_mesh(world, "sphere");
    dio_material *solid = add_surface(world, ball, placed(0.9F, 0.8F, 1.2F, 1), white);
    solid->transmission = solid->thickness = solid->attenuation_distance = 1;
    solid->roughness = 0.05F;
    solid->attenuation_color = (dio_rgb){0.5F, 0.9F, 0.6F};
    dio_material *frosted = add_surface(world, ball, placed(-0.3F, 0.8F, 1.2F, 1), white);
    frosted->transmission = 1;
    frosted->roughness = 0.4F;
}

static void glass_by_pixel(test_world *world) {
    glass(world);
    add_surface(world, named_mesh(world, "sphere"), placed(0.1F, 0.7F, 0, 0.9F), (dio_rgba){1, 0, 1, 0.6F});
    world->scene.transparency = DIO_TRANSPARENCY_PIXEL;
}

// ---- Light ----

static void estimated_occlusion(test_world *world) {
    add_floor(world);
    add_props(world);
    add_environment(world, 1);
    world->scene.ambient_occlusion = true;
    world->scene.occlusion_radius = 0.8F;
}

static void indirect_light(test_world *world) {
    estimated_occlusion(world);
    world->scene.occlusion_directions = 64;
}

static void add_shadow_caster(test_world *world, dio_light_type type, dio_vec3 position, float intensity) {
    add_floor(world);
    add_props(world);
    add_light(world, DIO_LIGHT_AMBIENT, position, 0.05F);
    add_light(world, type, position, intensity)->outer_cone = 0.6F;
    world->scene.shadows = true;
}

static void point_shadows(test_world *world) {
    add_shadow_caster(world, DIO_LIGHT_POINT, (dio_vec3){-0.1F, 1.3F, 0}, 6);
}

static void spot_shadows(test_world *world) {
    add_shadow_caster(world, DIO_LIGHT_SPOT, (dio_vec3){-2.5F, 2.5F, -0.5F}, 50);
}

static void many_lights(test_world *world) {
    add_floor(world);
    add_props(world);
    for (int i = 0; i < 24; i++) {
        float angle = (float)i * 2.4F, radius = 0.5F + (float)i / 12;
        dio_light *light =
            add_light(world, DIO_LIGHT_POINT, (dio_vec3){radius * cosf(angle), 0.4F, radius * sinf(angle)}, 0.5F);
        light->color = (dio_rgb){(float)(i % 3 == 0), (float)(i % 3 == 1), (float)(i % 3 == 2)};
        light->range = 1.2F;
    }
}

static void ground_over_nothing(test_world *world) {
    still_life_with_shadows(world);
    world->surfaces[0].shadows_only = true;
    world->materials[0] = dio_material_defaults();
    world->scene.background = (dio_rgba){0};
    world->scene.straight_alpha = true;
}

// ---- Effects and backdrops ----

static void fog(test_world *world) {
    add_still_life(world);
    world->scene.fog_color = (dio_rgb){0.6F, 0.6F, 0.5F};
    world->scene.fog_density = 0.2F;
}

static void bloom(test_world *world) {
    add_still_life(world);
    world->materials[2].emissive = (dio_rgb){12, 6, 1};
    world->scene.bloom = 0.3F;
    world->scene.tone_map = DIO_TONE_MAP_ACES;
}

static void msaa(test_world *world) {
    add_still_life(world);
    world->scene.msaa = true;
}

static void several_samples(test_world *world) {
    still_life_with_shadows(world);
    world->scene.samples = 4;
    world->scene.backdrop = DIO_BACKDROP_EXACT_COLOR;
    world->scene.exposure = 1.5F;
}

static void environment_backdrop(test_world *world) {
    add_props(world);
    add_environment(world, 1);
    look_from(world, (dio_vec3){1, 0.2F, -3.8F});
    world->environment.rotation = 0.5F;
    world->scene.backdrop = DIO_BACKDROP_ENVIRONMENT;
}

// The target keeps a first picture, whose depth hides part of the second.
static void target_backdrop(test_world *world) {
    add_still_life(world);
    render_world(world);
    world->scene.surface_count = 0;
    add_surface(world, named_mesh(world, "torus"), placed(0, 0.5F, -0.2F, 2), teal);
    world->scene.backdrop = DIO_BACKDROP_TARGET;
}

// Few, since each driver has its own rule for which pixels a line covers.
static void lines(test_world *world) {
    static dio_line fan[5];
    for (size_t i = 0; i < 5; i++) {
        float share = (float)i / 4;
        fan[i] = (dio_line){{4 * share - 2, 0.1F, -1.5F}, {2 * share - 1, 0.6F, 1.5F}, {share, 1 - share, 0, 1}};
    }
    add_still_life(world);
    world->scene.lines = fan;
    world->scene.line_count = 5;
}

// ---- Outputs ----

static void show_output(test_world *world, dio_output_kind kind, dio_format format) {
    cut_out(world);
    world->scene.shadows = false;
    dio_texture_options options = dio_texture_defaults();
    options.format = format;
    assert_ok(dio_texture_create(world->gpu, PICTURE_WIDTH, PICTURE_HEIGHT, &options, &world->shown));
    world->scene.outputs[kind] = world->shown;
}

static void depth_output(test_world *world) {
    show_output(world, DIO_OUTPUT_DEPTH, DIO_FORMAT_RGBA32_FLOAT);
}

static void normal_output(test_world *world) {
    show_output(world, DIO_OUTPUT_NORMAL, DIO_FORMAT_RGBA16_FLOAT);
}

static void albedo_output(test_world *world) {
    show_output(world, DIO_OUTPUT_ALBEDO, DIO_FORMAT_RGBA8_UNORM);
}

static void id_output(test_world *world) {
    show_output(world, DIO_OUTPUT_ID, DIO_FORMAT_RGBA32_UINT);
}

static void velocity(test_world *world) {
    add_still_life(world);
    assert_ok(dio_gbuffer_create(world->gpu, PICTURE_WIDTH, PICTURE_HEIGHT, NULL, &world->scene.gbuffer));
    assert_ok(dio_gbuffer_get_texture(world->scene.gbuffer, "velocity", &world->shown));
    render_world(world);
    world->matrices[1].m[13] += 0.2F;
    world->matrices[3].m[12] -= 0.3F;
    look_from(world, (dio_vec3){1.3F, 2.2F, 3.8F});
}

// ---- Geometry ----

// A column whose upper half follows a second joint, and whose morph target widens its waist.
static dio_mesh bending_column(test_world *world) {
    enum { MAX_VERTICES = 512 };
    static uint16_t joints[MAX_VERTICES][4];
    static float weights[MAX_VERTICES][4];
    static dio_vec3 bulge[MAX_VERTICES];
    dio_cylinder_options options = dio_cylinder_defaults();
    options.radius = 0.15;
    options.radial_segments = 12;
    options.height_segments = 8;
    dio_mesh rest, column;
    dio_mesh_data data = dio_mesh_data_defaults();
    assert_ok(dio_mesh_cylinder(&options, &rest));
    assert_ok(dio_mesh_get_data(keep_mesh(world, rest), &data));
    assert_true(data.vertex_count <= MAX_VERTICES);
    for (uint32_t i = 0; i < data.vertex_count; i++) {
        dio_vec3 p = data.positions[i];
        joints[i][1] = 1;
        weights[i][0] = 0.5F - p.y;
        weights[i][1] = 0.5F + p.y;
        bulge[i] = (dio_vec3){p.x * (1 - 2 * fabsf(p.y)), 0, p.z * (1 - 2 * fabsf(p.y))};
    }
    data.influences = 4;
    data.joints = joints[0];
    data.weights = weights[0];
    data.morph_targets = &(dio_morph_target){.positions = bulge};
    data.morph_target_count = 1;
    assert_ok(dio_mesh_create(&data, &column));
    return keep_mesh(world, column);
}

static void skins_and_morphs(test_world *world) {
    static const float morph_weights[3] = {0, 1.5F, -0.6F};
    static dio_mat4 places[3], joints[3][2];
    for (int i = 0; i < 3; i++) {
        float angle = 0.8F * (float)(1 - i), c = cosf(angle), s = sinf(angle);
        places[i] = placed((float)(i - 1), 0.75F, 0, 1.5F);
        joints[i][0] = placed(0, 0, 0, 1);
        joints[i][1] = (dio_mat4){{c, s, 0, 0, -s, c, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    }
    add_floor(world);
    add_surface(world, bending_column(world), places[0], orange);
    dio_surface *surface = last_surface(world);
    surface->transforms = places;
    surface->transform_count = 3;
    surface->joints = joints[0];
    surface->joint_count = 2;
    surface->morph_weights = morph_weights;
    surface->morph_weight_count = 1;
    surface->pose_per_instance = true;
    add_light(world, DIO_LIGHT_DIRECTIONAL, (dio_vec3){-2, 3, 2}, 3);
    world->scene.shadows = true;
}

// Three primitives share one collection, and one instance moves after the first frame.
static void shared_collection(test_world *world) {
    add_floor(world);
    fill_collection(world, 4, 0.8F);
    add_instanced(world, named_mesh(world, "cone"), orange);
    add_instanced(world, named_mesh(world, "torus"), teal);
    add_instanced(world, named_mesh(world, "octahedron"), white)->unlit = true;
    add_light(world, DIO_LIGHT_DIRECTIONAL, (dio_vec3){-2, 3, 2}, 3);
    world->scene.shadows = true;
    render_world(world);
    dio_instance moved;
    dio_mat4 raised = placed(0, 0.9F, 0, 1);
    assert_ok(dio_instances_id_at(world->collection, 5, &moved));
    assert_ok(dio_instances_set_world(world->collection, moved, &raised));
}

static void hooks(test_world *world) {
    static const char source[] =
        "import { Vertex, SurfacePoint } from \"diorama/render/hook\";\n"
        "import { Material } from \"diorama/pbr/material\";\n"
        "import { Instance } from \"instance\";\n"
        "export fn ripple(vertex: Vertex, instance: Instance) -> Vertex {\n"
        "    var moved = vertex;\n"
        "    moved.position.x += vertex.values.x * sin(8.0 * vertex.position.y + vertex.time);\n"
        "    return moved;\n"
        "}\n"
        "export fn paint(material: Material, point: SurfacePoint, instance: Instance) -> Material {\n"
        "    var painted = material;\n"
        "    painted.baseColor = vec4f(point.position.y, 1.0 - point.position.y, 0.2, 1.0);\n"
        "    return painted;\n"
        "}\n";
    still_life_with_shadows(world);
    assert_ok(dio_hook_create(source, "ripple", "paint", &world->hook));
    world->surfaces[1].hook = world->hook;
    world->surfaces[1].hook_values.x = 0.2F;
    world->scene.time = 1;
}

// A field that is much wider than the view, partly behind a box.
static void add_field(test_world *world, dio_mesh mesh) {
    add_surface(world, named_mesh(world, "box"), placed(-0.3F, 0.6F, 0.8F, 1.2F), teal);
    fill_collection(world, 12, 0.7F);
    add_instanced(world, mesh, orange);
    add_light(world, DIO_LIGHT_DIRECTIONAL, (dio_vec3){-1, 3, 3}, 3);
}

static void instance_culling(test_world *world) {
    add_field(world, named_mesh(world, "icosphere"));
    last_surface(world)->cull_instances = true;
    world->scene.shadows = true;
}

// The camera moves, so that instances which the first frame hid must come back.
static void occlusion_culling(test_world *world) {
    add_field(world, named_mesh(world, "icosphere"));
    last_surface(world)->cull_instances = true;
    world->scene.occlusion_culling = true;
    render_world(world);
    look_from(world, (dio_vec3){-1.5F, 1.5F, 3.8F});
}

static void triangle_culling(test_world *world) {
    add_field(world, named_mesh(world, "torus"));
    world->scene.triangle_culling = world->scene.occlusion_culling = true;
}

// The levels are given, not simplified, so that the picture does not depend on meshoptimizer's version.
static void levels_of_detail(test_world *world) {
    static const dio_vec3 corners[] = {{-0.7F, 0, 0}, {0.7F, 0, 0}, {0.7F, 1.4F, 0}, {-0.7F, 1.4F, 0}};
    static const uint32_t square[] = {0, 1, 2, 0, 2, 3};
    dio_mesh_data data = dio_mesh_data_defaults();
    data.vertex_count = 4;
    data.positions = corners;
    data.index_count = 6;
    data.indices = square;
    data.levels = &(dio_mesh_level){.indices = square, .index_count = 3, .error = 0.2F};
    data.level_count = 1;
    dio_mesh mesh;
    assert_ok(dio_mesh_create(&data, &mesh));
    add_field(world, keep_mesh(world, mesh));
    last_surface(world)->cull_instances = true;
    last_surface(world)->lod_error = 1.8F;
}

const reference_scene reference_scenes[] = {
    {"forward", still_life_with_shadows, DIO_METHOD_FORWARD},
    {"deferred", still_life_with_shadows, DIO_METHOD_DEFERRED},
    {"traced", still_life_with_shadows, DIO_METHOD_TRACE},
    {"material_layers", material_layers, DIO_METHOD_FORWARD},
    {"material_layers_deferred", material_layers, DIO_METHOD_DEFERRED},
    {"cut_out", cut_out, DIO_METHOD_FORWARD},
    {"blended_by_surface", blended_by_surface, DIO_METHOD_FORWARD},
    {"blended_by_instance", blended_by_instance, DIO_METHOD_FORWARD},
    {"blended_by_pixel", blended_by_pixel, DIO_METHOD_FORWARD},
    {"glass", glass, DIO_METHOD_FORWARD},
    {"glass_by_pixel_deferred", glass_by_pixel, DIO_METHOD_DEFERRED},
    {"glass_traced", glass_by_pixel, DIO_METHOD_TRACE},
    {"estimated_occlusion", estimated_occlusion, DIO_METHOD_FORWARD},
    {"estimated_occlusion_deferred", estimated_occlusion, DIO_METHOD_DEFERRED},
    {"indirect_light", indirect_light, DIO_METHOD_FORWARD},
    {"point_shadows", point_shadows, DIO_METHOD_FORWARD},
    {"spot_shadows", spot_shadows, DIO_METHOD_FORWARD},
    {"many_lights", many_lights, DIO_METHOD_FORWARD},
    {"ground", ground_over_nothing, DIO_METHOD_FORWARD},
    {"fog", fog, DIO_METHOD_FORWARD},
    {"bloom", bloom, DIO_METHOD_FORWARD},
    {"msaa", msaa, DIO_METHOD_FORWARD},
    {"several_samples", several_samples, DIO_METHOD_FORWARD},
    {"environment_backdrop", environment_backdrop, DIO_METHOD_FORWARD},
    {"target_backdrop", target_backdrop, DIO_METHOD_FORWARD},
    {"lines", lines, DIO_METHOD_FORWARD},
    {"depth_output", depth_output, DIO_METHOD_FORWARD},
    {"normal_output", normal_output, DIO_METHOD_FORWARD},
    {"albedo_output", albedo_output, DIO_METHOD_FORWARD},
    {"id_output", id_output, DIO_METHOD_FORWARD},
    {"velocity", velocity, DIO_METHOD_DEFERRED},
    {"skins_and_morphs", skins_and_morphs, DIO_METHOD_FORWARD},
    {"shared_collection", shared_collection, DIO_METHOD_FORWARD},
    {"hooks", hooks, DIO_METHOD_FORWARD},
    {"instance_culling", instance_culling, DIO_METHOD_FORWARD},
    {"occlusion_culling", occlusion_culling, DIO_METHOD_FORWARD},
    {"triangle_culling", triangle_culling, DIO_METHOD_FORWARD},
    {"levels_of_detail", levels_of_detail, DIO_METHOD_FORWARD},
};
