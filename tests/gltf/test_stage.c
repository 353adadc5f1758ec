// Nodes, scenes, placements, precision, lights and cameras.
#include "base/text.h"
#include "gltf/sketch.h"

#include <diorama/simplify.h>

#include <math.h>

#define QUARTER_TURN "'rotation':[0,0,0.7071067811865476,0.7071067811865476]"

static dio_dtransform at(double x, double y, double z) {
    dio_dtransform pose = DIO_DTRANSFORM_IDENTITY;
    pose.position = (dio_dvec3){x, y, z};
    return pose;
}

static dio_stage_source source_of(const staged *scene, size_t surface, size_t instance) {
    dio_stage_source source = dio_stage_source_defaults();
    assert_ok(dio_stage_get_source(scene->stage, surface, instance, &source));
    return source;
}

static void nodes_that_share_a_mesh_are_one_surface(void **state) {
    start_sketch();
    FLOATS("VEC3", 0, 0, 1, 0, 0, 2);
    FLOATS("VEC3", 1, 1, 1, -3, 1, 1);
    staged scene = stage_sketch(MESH ",'nodes':[{'mesh':0,'translation':[1,0,0],'name':'arm'},"
                                     "{'children':[0],'scale':[2,1,1],'translation':[0,0,5]," QUARTER_TURN "},"
                                     "{'mesh':0,'matrix':[1,4,0,0, 0,1,0,0, 0,0,1,0, 0,0,-1,1]},"
                                     "{'mesh':0,'scale':[2,2,2],'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{"
                                     "'TRANSLATION':1,'SCALE':2}}}}]");
    static const double tips[][3] = {{0, 4, 5}, {1, 4, -1}, {2, 0, 2}, {-6, 0, 4}};
    assert_int_equal(scene.content.surface_count, 1);
    assert_int_equal(scene.content.triangle_count, 4);
    assert_point(scene.content.surfaces->origin, 0, 0, 0, 0);
    for (size_t i = 0; i < 4; i++)
        assert_point(vertex_in_world(scene.content.surfaces, i, 1), tips[i][0], tips[i][1], tips[i][2], 1e-6);
    dio_stage_source last = source_of(&scene, 0, 3);
    assert_true(last.node == 3 && last.node_instance == 1 && last.material == DIO_NO_INDEX);
    assert_exact_bounds(&scene);

    uint32_t arm = 9;
    dio_model_node node = dio_model_node_defaults();
    assert_ok(dio_model_find(scene.model, DIO_MODEL_NODES, "arm", &arm));
    assert_ok(dio_model_get_node(scene.model, arm, &node));
    node.pose.position.x += 1;
    assert_ok(dio_stage_move_node(scene.stage, 0, arm, &node.pose));
    assert_point(node_position(&scene, 0, arm), 0, 4, 5, 1e-6);
    unstage(&scene);
}

static dio_status count_slots(uint32_t first, uint32_t count, void *user) {
    *(uint32_t *)user += count;
    return DIO_OK;
}

static void only_what_moved_is_written(void **state) {
    start_sketch();
    staged scene = stage_sketch(MESH "," NODE);
    assert_ok(dio_stage_set_placement_count(scene.stage, 10000));
    refresh(&scene);
    uint64_t cursor = 0, id = scene.content.surfaces->id;
    uint32_t written = 0;
    assert_ok(dio_instances_read_changes(scene.content.surfaces->instances, &cursor, 0, count_slots, &written));
    assert_ok(dio_stage_move_node(scene.stage, 5000, 0, (dio_dtransform[]){at(1, 0, 0)}));
    refresh(&scene);
    written = 0;
    assert_ok(dio_instances_read_changes(scene.content.surfaces->instances, &cursor, 0, count_slots, &written));
    assert_true(written >= 1 && written <= 64);
    assert_int_equal(scene.content.surfaces->id, id);

    assert_ok(dio_stage_set_placement_count(scene.stage, 5001));
    assert_point(node_position(&scene, 5000, 0), 1, 0, 0, 0);
    assert_ok(dio_stage_set_placement_count(scene.stage, 0));
    refresh(&scene);
    assert_int_equal(scene.content.instance_count, 0);
    assert_int_equal(dio_instances_count(scene.content.surfaces->instances), 0);
    assert_exact_bounds(&scene);
    unstage(&scene);
}

static void scenes_and_visibility_choose_what_is_shown(void **state) {
    start_sketch();
    staged scene = stage_sketch(
        MESH ",'scene':1,'scenes':[{'nodes':[0]},{'nodes':[1,1]}],'nodes':[{'mesh':0},{'mesh':0,'children':[2]},"
             "{'children':[3],'extensions':{'KHR_node_visibility':{'visible':false}}},{'mesh':0}]");
    assert_int_equal(scene.content.instance_count, 1);
    assert_int_equal(source_of(&scene, 0, 0).node, 1);
    assert_ok(dio_stage_show_node(scene.stage, 0, 2, true));
    assert_int_equal(source_of(&scene, 0, 1).node, 3);
    assert_ok(dio_stage_show_node(scene.stage, 0, 1, false));
    refresh(&scene);
    assert_int_equal(scene.content.instance_count, 0);
    assert_ok(dio_stage_set_scene(scene.stage, 0));
    assert_int_equal(source_of(&scene, 0, 0).node, 0);
    unstage(&scene);
}

static void far_nodes_keep_their_precision(void **state) {
    start_sketch();
    staged scene = stage_sketch(MESH ",'nodes':[{'children':[1]," QUARTER_TURN
                                     "},{'translation':[10000000.3,0,0],'children':[2,3,4]},"
                                     "{'mesh':0,'translation':[0.001,0,0]},{'mesh':0,'translation':[0.002,0,0]},{'mesh'"
                                     ":0,'translation':[-20000000.001,0,0]}]");
    assert_int_equal(scene.content.surface_count, 2);
    assert_int_not_equal(scene.content.surfaces[0].id, scene.content.surfaces[1].id);
    assert_point(vertex_in_world(&scene.content.surfaces[0], 0, 1), 0, 10000001.301, 0, 1e-6);
    assert_point(vertex_in_world(&scene.content.surfaces[0], 1, 1), 0, 10000001.302, 0, 1e-6);
    assert_point(vertex_in_world(&scene.content.surfaces[1], 0, 1), 0, -9999998.701, 0, 1e-6);

    assert_ok(dio_stage_move_node(scene.stage, 0, 2, (dio_dtransform[]){at(0, 3e7 + 0.01, 0)}));
    assert_point(node_position(&scene, 0, 2), -3e7 - 0.01, 10000000.3, 0, 1e-6);
    assert_ok(dio_stage_move_node(scene.stage, 0, 0, (dio_dtransform[]){at(0, 0, 0)}));
    assert_point(node_position(&scene, 0, 3), 10000000.302, 0, 0, 1e-6);
    unstage(&scene);
}

static void far_placements_keep_their_precision(void **state) {
    enum { COUNT = 1500 };
    static dio_dtransform poses[COUNT];
    for (int i = 0; i < COUNT; i++) poses[i] = at(1e7 * i + 0.1, 0.3, -1e7);
    start_sketch();
    staged scene = stage_sketch(MESH "," NODE);
    assert_ok(dio_stage_set_placement_count(scene.stage, 500));
    assert_ok(dio_stage_place(scene.stage, 0, poses, 500, sizeof *poses));
    refresh(&scene);
    for (size_t i = 0; i < 500; i++) {
        assert_int_equal(source_of(&scene, i, 0).placement, i);
        assert_point(vertex_in_world(&scene.content.surfaces[i], 0, 1), poses[i].position.x + 1, 0.3, -1e7, 1e-5);
    }
    dio_dvec3 center;
    dio_bounds box;
    assert_ok(dio_stage_get_bounds(scene.stage, 7, &center, &box));
    assert_point(center, 7e7 + 0.6, 0.8, -1e7, 1e-5);
    assert_point(box.max, 0.5, 0.5, 0, 1e-5);

    assert_ok(dio_stage_set_placement_count(scene.stage, COUNT));
    assert_ok(dio_stage_place(scene.stage, 0, poses, COUNT, sizeof *poses));
    refresh(&scene);
    assert_int_equal(scene.content.instance_count, COUNT);
    assert_true(scene.content.surface_count <= 1024);
    unstage(&scene);
}

static void a_long_chain_needs_no_stack(void **state) {
    const int depth = 50000;
    dio_text members = {0};
    dio_text_print(&members, MESH ",'nodes':[{'mesh':0}");
    for (int i = 0; i < depth; i++) dio_text_print(&members, ",{'children':[%d],'translation':[0.5,0,0]}", i);
    dio_text_print(&members, "]");
    start_sketch();
    staged scene = stage_sketch(members.chars);
    dio_free(members.chars);
    assert_point(vertex_in_world(scene.content.surfaces, 0, 1), depth * 0.5 + 1, 0, 0, 1e-4);
    unstage(&scene);
}

static void lights_and_cameras_follow_their_nodes(void **state) {
    start_sketch();
    staged scene = stage_sketch("'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot','color':[1,0.5,0],'"
                                "intensity':40,'range':9,'spot':{'innerConeAngle':0.25}}]}},"
                                "'cameras':[{'type':'perspective','perspective':{'yfov':0.5,'znear':0.25}},"
                                "{'type':'orthographic','orthographic':{'xmag':4,'ymag':2,'znear':0,'zfar':7}}],"
                                "'nodes':[{'name':'Eye','camera':0,'translation':[10000000.25,2,3],'scale':[5,5,5],'"
                                "rotation':[0.7071068,0,0,0.7071068],"
                                "'extensions':{'KHR_lights_punctual':{'light':0}}}]");
    const dio_light copy = dio_stage_light_at(&scene.content, 0), *light = &copy;
    assert_true(scene.content.light_count == 1 && light->type == DIO_LIGHT_SPOT && light->color.g == 0.5f);
    assert_true(light->intensity == 40 && light->range == 9 && light->inner_cone == 0.25f);
    assert_near(light->outer_cone, DIO_PI / 4, 1e-7);
    assert_point(light->origin, 10000000.25, 2, 3, 0);
    assert_point(light->direction, 0, 1, 0, 1e-6);

    dio_stage_camera camera = dio_stage_camera_defaults();
    assert_string_equal(dio_model_name(scene.model, DIO_MODEL_CAMERAS, 0), "Eye");
    assert_ok(dio_stage_get_camera(scene.stage, 0, 0, &camera));
    assert_point(camera.position, 10000000.25, 2, 3, 0);
    assert_point(camera.forward, 0, 1, 0, 1e-6);
    assert_point(camera.up, 0, 0, 1, 1e-6);
    assert_near(camera.fov, 0.5 * 180 / DIO_PI, 1e-5);
    assert_true(camera.aspect == 0 && camera.near_plane == 0.25f && isinf(camera.far_plane));
    assert_ok(dio_stage_get_camera(scene.stage, 0, 1, &camera));
    assert_true(camera.fov == 0 && camera.height == 4 && camera.aspect == 2 && camera.far_plane == 7 &&
                camera.node == DIO_NO_INDEX);
    unstage(&scene);
}

static void ids_differ_between_models_and_stages(void **state) {
    start_sketch();
    staged first = stage_sketch(PAINTED ",'materials':[{}]"), second = stage_sketch(PAINTED ",'materials':[{}]");
    staged again = stage_model(first.model);
    assert_int_not_equal(first.content.surfaces->id, second.content.surfaces->id);
    assert_int_not_equal(first.content.surfaces->id, again.content.surfaces->id);
    assert_int_not_equal(first.content.surfaces->material->id, second.content.surfaces->material->id);
    unstage(&first);
    assert_fails(dio_stage_update(again.stage, &again.content), DIO_HANDLE, "model");
    unstage(&again);
    unstage(&second);
}

static void a_later_librarys_items_are_copied_at_the_programs_size(void **state) {
    struct {
        dio_surface surface;
        uint64_t appended;
    } longer[2] = {{dio_surface_defaults(), 0}, {dio_surface_defaults(), 0}};
    longer[1].surface.struct_size = sizeof *longer;
    longer[1].surface.id = 7;
    dio_stage_content content = {.surfaces = &longer->surface, .surface_count = 2, .surface_stride = sizeof *longer};
    dio_surface copy = dio_stage_surface_at(&content, 1);
    assert_true(copy.id == 7 && copy.struct_size == sizeof copy);
}

static void bad_calls_are_refused_and_change_nothing(void **state) {
    start_sketch();
    staged scene = stage_sketch(MESH ",'nodes':[{'mesh':0,'scale':[1e20,1,1]}]");
    dio_stage stage = scene.stage;
    dio_dtransform poses[2] = {at(1, 0, 0), at(NAN, 0, 0)};
    dio_playback playback = dio_playback_defaults();
    assert_ok(dio_stage_set_placement_count(stage, 2));
    assert_fails(dio_stage_place(stage, 0, poses, 2, sizeof *poses), DIO_SCENE_VALUE, "poses[1]");
    assert_point(node_position(&scene, 0, 0), 0, 0, 0, 0);
    assert_fails(dio_stage_place(stage, 1, poses, SIZE_MAX, 0), DIO_ARGUMENT, "count");
    assert_fails(dio_stage_place(stage, 0, poses, 2, 8), DIO_ARGUMENT, "stride");
    assert_fails(dio_stage_place(stage, 0, NULL, 1, 0), DIO_ARGUMENT, "poses");
    assert_fails(dio_stage_move_node(stage, 0, 0, &(dio_dtransform){0}), DIO_SCENE_VALUE, "quaternion");
    assert_fails(dio_stage_move_node(stage, 2, 0, poses), DIO_ARGUMENT, "placement");
    assert_fails(dio_stage_show_node(stage, 0, 1, true), DIO_ARGUMENT, "no node 1");
    assert_fails(dio_stage_set_morph_weights(stage, 0, 0, DIO_LIST(float, 1)), DIO_ARGUMENT, "0 morph weights");
    assert_fails(dio_stage_set_placement_count(stage, UINT32_MAX), DIO_LIMIT, "placements");
    assert_fails(dio_stage_animate(stage, 0, &(dio_playback){0}, 1, 0), DIO_OPTIONS, "zeroed");
    playback.fade = NAN;
    assert_fails(dio_stage_animate(stage, 0, &playback, 1, 0), DIO_ARGUMENT, "fade");
    playback.animation = 0;
    assert_fails(dio_stage_animate(stage, 0, &playback, 1, 0), DIO_ARGUMENT, "no animation 0");
    assert_fails(dio_stage_get_source(stage, 0, 2, NULL), DIO_ARGUMENT, "instance");
    assert_fails(dio_model_find(scene.model, (dio_model_list)99, "a", &(uint32_t){0}), DIO_ARGUMENT, "list");
    assert_string_equal(dio_model_name(scene.model, (dio_model_list)-1, 0), "");

    assert_fails(dio_stage_place(stage, 0, poses, 2, 0), DIO_ARGUMENT, "one spot");
    assert_ok(dio_stage_place(stage, 0, poses, 1, 0));
    assert_ok(dio_stage_place(stage, 1, poses, 1, 0));
    assert_point(node_position(&scene, 1, 0), 1, 0, 0, 0);
    poses[0].scale.x = 1e20f;
    assert_ok(dio_stage_place(stage, 1, poses, 1, 0));
    assert_fails(dio_stage_update(stage, &scene.content), DIO_SCENE_VALUE, "too large");
    assert_ok(dio_stage_place(stage, 1, (dio_dtransform[]){at(0, 0, 0)}, 1, 0));
    refresh(&scene);
    assert_int_equal(scene.content.instance_count, 2);
    unstage(&scene);
}

static void bounds_follow_a_mesh_that_the_program_changes(void **state) {
    start_sketch();
    staged scene = stage_sketch("'meshes':[{'primitives':[{'attributes':{'POSITION':0},'targets':[{'POSITION':0}]}],"
                                "'weights':[1]}],'nodes':[{'mesh':0,'translation':[10,0,0]}]");
    dio_mesh mesh = scene.content.surfaces->mesh;
    dio_dvec3 center;
    dio_bounds box;
    assert_ok(dio_mesh_simplify(mesh, NULL));
    assert_ok(dio_stage_get_bounds(scene.stage, 0, &center, &box));
    assert_point(center, 11, 1, 0, 0);

    dio_mesh_data unmorphed = dio_mesh_data_defaults();
    unmorphed.positions = (dio_vec3[]){{0, 0, 0}, {8, 0, 0}, {0, 6, 4}};
    unmorphed.vertex_count = 3;
    assert_ok(dio_mesh_update(mesh, &unmorphed));
    assert_ok(dio_stage_get_bounds(scene.stage, 0, &center, &box));
    assert_point(center, 14, 3, 2, 0);

    dio_mesh_destroy(mesh);
    assert_fails(dio_stage_get_bounds(scene.stage, 0, &center, &box), DIO_HANDLE, "mesh");
    unstage(&scene);
}

static const void *attribute_at(const dio_surface *surface, const char *name, size_t slot) {
    dio_instances_view view = dio_instances_view_defaults();
    uint32_t field = 0;
    assert_ok(dio_instances_get_view(surface->instances, &view));
    assert_ok(dio_instances_find_attribute(surface->instances, name, &field));
    return (const char *)view.records + slot * view.stride + view.fields[field].offset;
}

// What the renderer writes to the id output for that instance.
static dio_pick pick_of(const staged *scene, uint32_t index, size_t slot) {
    const dio_surface *surface = &scene->content.surfaces[index];
    return (dio_pick){surface->id, *(const uint32_t *)attribute_at(surface, surface->id_attribute, slot), index + 1};
}

#define INSTANCED(attributes) "'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{" attributes "}}}"

static void a_pick_keeps_its_meaning_whatever_happens_to_the_stage(void **state) {
    start_sketch();
    staged scene =
        stage_sketch("'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]},{'primitives':[{'attributes':{"
                     "'POSITION':0}},{'attributes':{'POSITION':0},'material':0}]}],'materials':[{}],"
                     "'nodes':[{'mesh':0},{},{'mesh':1," INSTANCED("'TRANSLATION':0") "},{'mesh':1}]");
    assert_ok(dio_stage_set_placement_count(scene.stage, 3));
    refresh(&scene);
    dio_pick pick = pick_of(&scene, 2, 6); // each placement has four instances of the second mesh
    for (int change = 0; change < 4; change++) {
        if (change == 1) assert_ok(dio_stage_show_node(scene.stage, 0, DIO_NO_INDEX, false));
        for (uint32_t i = 0; change == 2 && i < 3; i++) assert_ok(dio_stage_show_node(scene.stage, i, 0, false));
        if (change == 3) assert_ok(dio_stage_set_placement_count(scene.stage, 0));
        refresh(&scene);
        dio_stage_source source = dio_stage_source_defaults(), by_index = source_of(&scene, 2, pick.instance);
        assert_ok(dio_stage_resolve_pick(scene.stage, &pick, &source));
        assert_true(source.placement == 1 && source.node == 2 && source.node_instance == 2);
        assert_true(source.mesh == 1 && source.primitive == 1 && source.material == 0);
        assert_true(by_index.placement == 1 && by_index.node == 2 && by_index.node_instance == 2);
        assert_int_equal(by_index.primitive, 1);
    }
    staged other = stage_model(scene.model);
    dio_stage_source source = dio_stage_source_defaults();
    assert_fails(dio_stage_resolve_pick(other.stage, &pick, &source), DIO_ARGUMENT, "pick");
    assert_fails(dio_stage_resolve_pick(scene.stage, &(dio_pick){0}, &source), DIO_ARGUMENT, "pick");
    dio_stage_destroy(other.stage);
    unstage(&scene);
}

static void instances_carry_their_colours(void **state) {
    start_sketch();
    BYTES("VEC3", ",'normalized':true", 255, 0, 0, 0, 51, 0, 0, 0, 255);
    staged scene = stage_sketch(MESH ",'nodes':[{'mesh':0},{'mesh':0," INSTANCED("'TRANSLATION':0,'_COLOR_0':1") "}]");
    static const dio_rgba colors[] = {{1, 1, 1, 1}, {1, 0, 0, 1}, {0, 0.2f, 0, 1}, {0, 0, 1, 1}};
    for (size_t hidden = 0; hidden < 2; hidden++) {
        const dio_surface *surface = scene.content.surfaces;
        for (size_t i = hidden; i < 4; i++) {
            assert_memory_equal(attribute_at(surface, surface->color_attribute, i - hidden), &colors[i],
                                sizeof *colors);
        }
        assert_ok(dio_stage_show_node(scene.stage, 0, 0, false));
        refresh(&scene);
    }
    unstage(&scene);
}

#define JOINTED "{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}"

static void start_jointed_sketch(void) {
    start_sketch();
    BYTES("VEC4", "", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    FLOATS("VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
}

static void an_instanced_node_keeps_its_skin(void **state) {
    start_jointed_sketch();
    staged scene = stage_sketch("'meshes':[{'primitives':[" JOINTED "]}],'skins':[{'joints':[1]}],'nodes':[{'mesh':0,"
                                "'skin':0,'translation':[9,9,9]," QUARTER_TURN
                                "," INSTANCED("'TRANSLATION':0") "},"
                                                                 "{'translation':[0,0,5]}]");
    // The joint lifts the vertex (1, 0, 0). The node's own place is ignored, but it turns the instances' offsets.
    static const double tips[][3] = {{1, 0, 5}, {1, 1, 5}, {0, 0, 5}};
    for (size_t i = 0; i < 3; i++) {
        assert_point(vertex_in_world(scene.content.surfaces, i, 1), tips[i][0], tips[i][1], tips[i][2], 1e-5);
    }
    assert_exact_bounds(&scene);
    unstage(&scene);
}

static void the_primitives_of_a_mesh_share_a_collection_and_joints(void **state) {
    start_jointed_sketch();
    staged scene = stage_sketch("'meshes':[{'primitives':[" JOINTED "," JOINTED "]},{'primitives':[" JOINTED
                                ",{'attributes':{'POSITION':0}}]}],'skins':[{'joints':[0]}],"
                                "'nodes':[{'mesh':0,'skin':0},{'mesh':1}]");
    const dio_surface *surfaces = scene.content.surfaces;
    assert_int_equal(scene.content.surface_count, 4);
    assert_true(surfaces[0].joints && surfaces[0].joints == surfaces[1].joints);
    assert_int_equal(surfaces[0].instances.id, surfaces[1].instances.id);
    assert_int_equal(surfaces[2].instances.id, surfaces[3].instances.id);
    unstage(&scene);
}

static void questions_between_changes_see_each_change_and_build_no_surfaces(void **state) {
    start_sketch();
    FLOATS("SCALAR", 0, 1, 2);
    dio_model model = {0};
    assert_ok(load_sketch(
        MESH ",'nodes':[{'children':[1,2]},{'mesh':0,'translation':[0,0,3]},{'camera':0},{},{},{},{}],"
             "'cameras':[{'type':'perspective','perspective':{'yfov':1}}],'animations':[{'samplers':"
             "[{'input':1,'output':0}],'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}]",
        NULL, &model));
    staged scene = {.model = model, .content = dio_stage_content_defaults()};
    assert_ok(dio_stage_create(model, NULL, &scene.stage));
    assert_ok(dio_stage_set_placement_count(scene.stage, 8));
    size_t allocations = allocations_made();
    for (uint32_t i = 0; i < 8; i++) {
        dio_playback playback = dio_playback_defaults();
        dio_stage_camera camera = dio_stage_camera_defaults();
        dio_dvec3 center;
        dio_bounds box;
        playback.animation = 0, playback.time = i / 8.0;
        assert_ok(dio_stage_animate(scene.stage, i, &playback, 1, 0));
        assert_point(node_position(&scene, i, 1), i / 8.0, 0, 3, 0);
        assert_ok(dio_stage_get_camera(scene.stage, i, 0, &camera));
        assert_point(camera.position, i / 8.0, 0, 0, 0);
        assert_ok(dio_stage_place(scene.stage, i, (dio_dtransform[]){at(0, i, 0)}, 1, 0));
        if (i % 2) continue;
        assert_ok(dio_stage_get_bounds(scene.stage, i, &center, &box));
        assert_point(center, i / 8.0 + 0.5, i + 0.5, 3, 0);
    }
    assert_int_equal(allocations_made(), allocations);
    refresh(&scene);
    for (uint32_t i = 0; i < 8; i++) assert_point(vertex_in_world(scene.content.surfaces, i, 0), i / 8.0, i, 3, 0);

    // A question must not use up the change that the next update has to see.
    assert_ok(dio_stage_move_node(scene.stage, 3, 0, (dio_dtransform[]){at(7, 0, 0)}));
    for (int i = 0; i < 9; i++) assert_point(node_position(&scene, 3, 2), 7, 3, 0, 0);
    refresh(&scene);
    assert_point(vertex_in_world(scene.content.surfaces, 3, 0), 7, 3, 3, 0);
    unstage(&scene);
}

static void placements_added_one_by_one_take_linear_memory(void **state) {
    start_sketch();
    staged scene = stage_sketch(MESH "," NODE);
    size_t before = bytes_allocated();
    for (uint32_t count = 2; count <= 4000; count++) assert_ok(dio_stage_set_placement_count(scene.stage, count));
    assert_true(bytes_allocated() - before < (size_t)4000 * 4096);
    assert_ok(dio_stage_place(scene.stage, 3999, (dio_dtransform[]){at(1, 0, 0)}, 1, 0));
    assert_ok(dio_stage_set_placement_count(scene.stage, 3999));
    assert_ok(dio_stage_set_placement_count(scene.stage, 4000));
    assert_point(node_position(&scene, 3999, 0), 0, 0, 0, 0);
    unstage(&scene);
}

static void a_cesium_centre_moves_the_whole_model(void **state) {
    start_sketch();
    staged scene =
        stage_sketch(MESH "," NODE ",'extensionsRequired':['CESIUM_RTC'],'extensions':{'CESIUM_RTC':{'center':"
                          "[6378137.125,20,30]}}");
    assert_point(vertex_in_world(scene.content.surfaces, 0, 1), 6378138.125, 30, -20, 1e-6);
    assert_ok(dio_stage_place(scene.stage, 0, (dio_dtransform[]){at(-6378137, 0, 0)}, 1, 0));
    assert_point(node_position(&scene, 0, 0), 0.125, 30, -20, 0);
    unstage(&scene);
}

TEST_MAIN(TEST(a_pick_keeps_its_meaning_whatever_happens_to_the_stage), TEST(instances_carry_their_colours),
          TEST(an_instanced_node_keeps_its_skin), TEST(the_primitives_of_a_mesh_share_a_collection_and_joints),
          TEST(questions_between_changes_see_each_change_and_build_no_surfaces),
          TEST(placements_added_one_by_one_take_linear_memory), TEST(a_cesium_centre_moves_the_whole_model),
          TEST(nodes_that_share_a_mesh_are_one_surface), TEST(only_what_moved_is_written),
          TEST(scenes_and_visibility_choose_what_is_shown), TEST(far_nodes_keep_their_precision),
          TEST(far_placements_keep_their_precision), TEST(a_long_chain_needs_no_stack),
          TEST(lights_and_cameras_follow_their_nodes), TEST(ids_differ_between_models_and_stages),
          TEST(a_later_librarys_items_are_copied_at_the_programs_size), TEST(bad_calls_are_refused_and_change_nothing),
          TEST(bounds_follow_a_mesh_that_the_program_changes))
