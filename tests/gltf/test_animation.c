// Interpolation, looping, fading, pointers, skins and morphs, against the formulas of glTF 2.0.
#include "base/text.h"
#include "gltf/sketch.h"

#include <math.h>

// A channel with its sampler, whose times are accessor 1. A path that starts with '/' is a pointer.
typedef struct track {
    int animation, node;
    const char *path;
    int output;
    const char *interpolation;
} track;

static void print_animation(dio_text *json, int animation, const track *tracks, size_t count) {
    dio_text_print(json, "{'samplers':[");
    for (size_t i = 0; i < count; i++) {
        dio_text_print(json, "%s{'input':1,'output':%d,'interpolation':'%s'}", i ? "," : "", tracks[i].output,
                       tracks[i].interpolation);
    }
    dio_text_print(json, "],'channels':[");
    for (size_t i = 0, printed = 0; i < count; i++) {
        const char *path = tracks[i].path;
        if (tracks[i].animation != animation) continue;
        dio_text_print(json, "%s{'sampler':%zu,'target':", printed++ ? "," : "", i);
        if (*path != '/') dio_text_print(json, "{'node':%d,'path':'%s'}}", tracks[i].node, path);
        if (*path == '/')
            dio_text_print(json, "{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'%s'}}}}", path);
    }
    dio_text_print(json, "]}");
}

// The file gets animations 0 and 1.
static staged stage_tracks(const char *members, const track *tracks, size_t count) {
    dio_text json = {0};
    dio_text_print(&json, "%s,'animations':[", members);
    for (int animation = 0; animation < 2; animation++) {
        print_animation(&json, animation, tracks, count);
        dio_text_print(&json, animation ? "]" : ",");
    }
    staged scene = stage_sketch(json.chars);
    dio_free(json.chars);
    return scene;
}

static staged stage_channel(const char *path, const char *interpolation) {
    return stage_tracks(MESH "," NODE, &(track){0, 0, path, 2, interpolation}, 1);
}

// Where the triangle's corner (1, 0, 0) is.
static dio_dvec3 tip_at(staged *scene, double time) {
    play_at(scene, 0, time);
    return vertex_in_world(scene->content.surfaces, 0, 1);
}

static void linear_and_step_keys_hold_at_both_ends(void **state) {
    static const double cases[][3] = {{-5, 10, 10},  {0.1, 10, 10}, {0.4, 15, 10}, {0.7, 20, 20},
                                      {1.2, 10, 20}, {1.7, 0, 0},   {9, 0, 0}};
    start_sketch();
    FLOATS("SCALAR", 0.1f, 0.7f, 1.7f);
    FLOATS("VEC3", 0, 10, 0, 0, 20, 0, 0, 0, 0);
    for (size_t steps = 0; steps < 2; steps++) {
        staged scene = stage_channel("translation", steps ? "STEP" : "LINEAR");
        for (size_t i = 0; i < DIO_COUNT_OF(cases); i++)
            assert_point(tip_at(&scene, cases[i][0]), 1, cases[i][1 + steps], 0, 1e-5);
        unstage(&scene);
    }
}

static void rotations_turn_evenly_the_short_way(void **state) {
    static const double angles[] = {2.5, 0.07, 0.06, 1e-4};
    for (size_t i = 0; i < DIO_COUNT_OF(angles); i++) {
        start_sketch();
        FLOATS("SCALAR", 0, 1);
        FLOATS("VEC4", 0, 0, 0, 1, 0, 0, -(float)sin(angles[i] / 2), -(float)cos(angles[i] / 2));
        staged scene = stage_channel("rotation", "LINEAR");
        assert_point(tip_at(&scene, 0.2), cos(angles[i] * 0.2), sin(angles[i] * 0.2), 0, 2e-6);
        unstage(&scene);
    }
}

static void splines_reproduce_a_cubic(void **state) {
    start_sketch(); // t^3 from 1 to 3, whose slope is 3 t^2
    FLOATS("SCALAR", 1, 3);
    FLOATS("VEC3", 99, 0, 0, 1, 1, 1, 3, 0, 0, 27, 0, 0, 27, 1, 1, 99, 0, 0);
    staged scene = stage_channel("scale", "CUBICSPLINE");
    for (int i = 0; i <= 16; i++) assert_near(tip_at(&scene, i / 4.0).x, pow(fmin(fmax(i / 4.0, 1), 3), 3), 1e-5);
    unstage(&scene);
}

static void playbacks_loop_and_cross_fade(void **state) {
    start_sketch();
    FLOATS("SCALAR", 0, 2);
    FLOATS("VEC3", 0, 0, 0, 0, 0, 8);
    add_accessor(INT16, "VEC4", DIO_LIST(int16_t, 0, 0, 23170, 23170, 0, 0, 23170, 23170), ",'normalized':true");
    static const track tracks[] = {{0, 0, "translation", 2, "LINEAR"}, {1, 0, "rotation", 3, "LINEAR"}};
    staged scene = stage_tracks(MESH ",'nodes':[{'mesh':0,'translation':[0,0,-4]}]", tracks, 2);
    const struct {
        double time;
        uint32_t animation;
        float fade;
        double z;
    } cases[] = {{4.5, 0, 0, 2},   {-0.5, 0, 0, 6}, {2e9 + 1, 0, 0, 4},
                 {1, 0, 0.25f, 2}, {1, 0, 1, -4},   {1, DIO_NO_INDEX, 0, -4}};
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        dio_playback playback = dio_playback_defaults();
        playback.time = cases[i].time, playback.animation = cases[i].animation;
        playback.next_animation = 1, playback.fade = cases[i].fade;
        assert_ok(dio_stage_animate(scene.stage, 0, &playback, 1, 0));
        refresh(&scene);
        double angle = cases[i].fade * DIO_PI / 2;
        assert_point(vertex_in_world(scene.content.surfaces, 0, 1), cos(angle), sin(angle), cases[i].z, 1e-4);
    }
    unstage(&scene);
}

static void a_moved_node_overrides_its_animation_until_released(void **state) {
    start_sketch();
    FLOATS("SCALAR", 0, 1);
    FLOATS("VEC3", 0, 0, 0, 0, 4, 0);
    staged scene = stage_channel("translation", "LINEAR");
    dio_dtransform pose = DIO_DTRANSFORM_IDENTITY;
    pose.position.z = 3;
    assert_ok(dio_stage_move_node(scene.stage, 0, 0, &pose));
    assert_point(tip_at(&scene, 0.5), 1, 0, 3, 0);
    assert_ok(dio_stage_move_node(scene.stage, 0, 0, NULL));
    assert_point(node_position(&scene, 0, 0), 0, 2, 0, 0);
    unstage(&scene);
}

static void pointers_reach_materials_lights_cameras_and_visibility(void **state) {
    start_sketch();
    FLOATS("SCALAR", 0, 1);
    FLOATS("SCALAR", 0.25f, 0.75f);
    FLOATS("VEC2", 0, 0, 2, 4);
    BYTES("SCALAR", "", 1, 0);
    static const char members[] =
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]}],'materials':[{}],"
        "'nodes':[{'children':[1]},{'mesh':0,'camera':0,'extensions':{'KHR_lights_punctual':{'light':0}}}],"
        "'cameras':[{'type':'perspective','perspective':{'yfov':1,'znear':1}}],"
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot'}]}}";
    static const track tracks[] = {
        {0, 0, "/materials/0/pbrMetallicRoughness/roughnessFactor", 2, "LINEAR"},
        {0, 0, "/materials/0/normalTexture/extensions/KHR_texture_transform/offset", 3, "LINEAR"},
        {0, 0, "/extensions/KHR_lights_punctual/lights/0/spot/outerConeAngle", 2, "LINEAR"},
        {0, 0, "/cameras/0/perspective/yfov", 2, "LINEAR"},
        {0, 0, "/materials/1/alphaCutoff", 2, "LINEAR"},
        {0, 0, "/nodes/0/extensions/KHR_node_visibility/visible", 4, "STEP"},
    };
    staged scene = stage_tracks(members, tracks, DIO_COUNT_OF(tracks));
    staged other = stage_model(scene.model);
    play_at(&scene, 0, 0.5);
    const dio_material *material = scene.content.surfaces->material;
    dio_stage_camera camera = dio_stage_camera_defaults();
    assert_ok(dio_stage_get_camera(scene.stage, 0, 0, &camera));
    assert_near(camera.fov, 0.5 * 180 / DIO_PI, 1e-5);
    assert_true(material->roughness == 0.5f && scene.content.lights->outer_cone == 0.5f);
    assert_near(material->maps[DIO_MAP_NORMAL].transform[5], 2, 0);
    assert_near(other.content.surfaces->material->roughness, 1, 0);
    assert_int_not_equal(other.content.surfaces->material->id, material->id);
    assert_warns(scene.model, "/materials/1/alphaCutoff");
    play_at(&scene, 0, 1);
    assert_int_equal(scene.content.surface_count + scene.content.light_count, 0);
    play_at(&scene, DIO_NO_INDEX, 0);
    assert_near(scene.content.surfaces->material->roughness, 1, 0);
    unstage(&scene);
    unstage(&other);
}

static void morph_weights_come_from_mesh_node_animation_and_caller(void **state) {
    start_sketch();
    FLOATS("SCALAR", 0, 1);
    FLOATS("SCALAR", 0, 0, 4, 8);
    FLOATS("VEC3", 0, 0, 0, 0, 0, 1, 0, 0, 0);
    FLOATS("SCALAR", 0, -6);
    static const char members[] =
        "'nodes':[{'mesh':0},{'mesh':0,'weights':[3,4]}],'meshes':[{'weights':[1,2],"
        "'primitives':[{'attributes':{'POSITION':0},'targets':[{'POSITION':0},{'POSITION':3}]}]}]";
    static const track tracks[] = {{0, 0, "weights", 2, "LINEAR"}, {0, 0, "/nodes/1/weights/1", 4, "LINEAR"}};
    staged scene = stage_tracks(members, tracks, 2);
    assert_int_equal(scene.content.surface_count, 1);
    assert_point(vertex_in_world(scene.content.surfaces, 0, 1), 2, 0, 2, 0);
    assert_point(vertex_in_world(scene.content.surfaces, 1, 1), 4, 0, 4, 0);
    assert_point(tip_at(&scene, 0.5), 3, 0, 4, 0);
    assert_point(vertex_in_world(scene.content.surfaces, 1, 1), 4, 0, -3, 0);
    assert_exact_bounds(&scene);
    assert_ok(dio_stage_set_morph_weights(scene.stage, 0, 0, DIO_LIST(float, 0, 9)));
    assert_point(tip_at(&scene, 0.25), 1, 0, 9, 0);
    assert_ok(dio_stage_set_morph_weights(scene.stage, 0, 0, NULL, 0));
    refresh(&scene);
    assert_point(vertex_in_world(scene.content.surfaces, 0, 1), 2, 0, 2, 0);
    unstage(&scene);
}

// The tip is shared between a root joint at `x` and a joint half-way along, which turns a quarter in a second.
static staged stage_arm(double x, int mesh_scale) {
    start_sketch();
    FLOATS("SCALAR", 0, 1);
    FLOATS("VEC4", 0, 0, 0, 1, 0, 0, sqrtf(0.5f), sqrtf(0.5f));
    BYTES("VEC4", "", 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0);
    FLOATS("VEC4", 1, 0, 0, 0, 1, 3, 0, 0, 1, 0, 0, 0);
    FLOATS("MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -0.5f, 0, 0, 1);
    dio_path_text members =
        dio_format_path("'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':3,'WEIGHTS_0':4}}]}],"
                        "'nodes':[{'mesh':0,'skin':0,'translation':[7,7,7],'scale':[%d,2,2]},"
                        "{'translation':[%.17g,0,0],'children':[2]},{'translation':[0.5,0,0]}],"
                        "'skins':[{'joints':[1,2],'inverseBindMatrices':5}]",
                        mesh_scale, x);
    return stage_tracks(members.text, &(track){0, 2, "rotation", 2, "LINEAR"}, 1);
}

static void assert_arm(const staged *scene, size_t instance, double x, double time) {
    double angle = time * DIO_PI / 2;
    assert_point(vertex_in_world(scene->content.surfaces, instance, 1), x + 0.25 + 0.75 * (0.5 + 0.5 * cos(angle)),
                 0.375 * sin(angle), 0, 1e-5);
}

static void a_skin_ignores_its_node_but_for_the_winding(void **state) {
    for (int i = 0; i < 4; i++) {
        double x = i / 2 ? 1e7 + 0.125 : 3;
        staged scene = stage_arm(x, i % 2 ? -2 : 2);
        play_at(&scene, 0, 0.6);
        assert_arm(&scene, 0, x, 0.6);
        assert_near(world_of(scene.content.surfaces, 0).m[0], i % 2 ? -1 : 1, 0);
        assert_exact_bounds(&scene);
        unstage(&scene);
    }
}

static void a_crowd_is_one_surface_and_allocates_nothing(void **state) {
    enum { COUNT = 3000 };
    static dio_playback playbacks[COUNT];
    static dio_dtransform poses[COUNT];
    staged scene = stage_arm(0, 1);
    assert_ok(dio_stage_set_placement_count(scene.stage, COUNT));
    size_t allocations = 0;
    for (int frame = 0; frame < 3; frame++) {
        allocations = allocations_made();
        for (int i = 0; i < COUNT; i++) {
            playbacks[i] = dio_playback_defaults();
            playbacks[i].animation = 0, playbacks[i].time = (i + frame) % 10 / 10.0;
            poses[i] = (dio_dtransform)DIO_DTRANSFORM_IDENTITY;
            poses[i].position.x = i + frame;
        }
        assert_ok(dio_stage_place(scene.stage, 0, poses, COUNT, sizeof *poses));
        assert_ok(dio_stage_animate(scene.stage, 0, playbacks, COUNT, 0));
        assert_ok(dio_stage_show_node(scene.stage, COUNT - 1, DIO_NO_INDEX, frame != 1));
        refresh(&scene);
        assert_true(frame == 0 || allocations_made() == allocations);
        assert_int_equal(scene.content.surface_count, 1);
        assert_int_equal(scene.content.instance_count, COUNT - (frame == 1));
        for (size_t i = 0; i < scene.content.instance_count; i++)
            assert_arm(&scene, i, poses[i].position.x, playbacks[i].time);
    }
    unstage(&scene);
}

TEST_MAIN(TEST(linear_and_step_keys_hold_at_both_ends), TEST(rotations_turn_evenly_the_short_way),
          TEST(splines_reproduce_a_cubic), TEST(playbacks_loop_and_cross_fade),
          TEST(a_moved_node_overrides_its_animation_until_released),
          TEST(pointers_reach_materials_lights_cameras_and_visibility),
          TEST(morph_weights_come_from_mesh_node_animation_and_caller),
          TEST(a_skin_ignores_its_node_but_for_the_winding), TEST(a_crowd_is_one_surface_and_allocates_nothing))
