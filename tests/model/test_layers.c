// Clips, layers, masks and root motion, on a small figure whose every pose can be worked out by hand.
#include "base/macros.h"
#include "base/precise.h"
#include "gltf/staged.h"

#include <diorama/animation.h>
#include <diorama/model_builder.h>

enum { ARMATURE, HIPS, SPINE, HEAD, NODES };
enum { WALK, BEND, CIRCLE, SMILE, CLIPS };
#define HALF 0.70710678f

// As exporters leave them, the armature has Z up and is in centimetres. So its (x, y, z) is the world's (x, z, -y) /
// 100.
static void add_nodes(dio_model_builder builder, const char *const *names, double size) {
    dio_mesh_data data = dio_mesh_data_defaults();
    data.vertex_count = 3, data.positions = (dio_vec3[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    data.morph_targets = &(dio_morph_target){.positions = data.positions}, data.morph_target_count = 1;
    dio_model_primitive face = {.material = DIO_NO_INDEX};
    assert_ok(dio_mesh_create(&data, &face.mesh));
    assert_ok(dio_model_builder_add_mesh(builder, NULL, &face, 1, NULL));
    dio_mesh_destroy(face.mesh);
    for (uint32_t i = 0; i < NODES; i++) {
        dio_model_node node = dio_model_node_defaults();
        if (i == ARMATURE) node.pose = (dio_dtransform){{0, 0, 0}, {-HALF, 0, 0, HALF}, {0.01f, 0.01f, 0.01f}, 0};
        if (i != ARMATURE) node.parent = i - 1, node.pose.position.z = size * (i == HIPS ? 100 : 50);
        if (i == HEAD) node.mesh = 0;
        assert_ok(dio_model_builder_add_node(builder, names[i], &node, NULL));
    }
}

static void add_animations(dio_model_builder builder) {
    const float times[] = {0, 1}, quarter_about_y[] = {0, 0, 0, 1, 0, HALF, 0, HALF};
    // Two metres along the world's +Z, while the hips rise by 0.1.
    const dio_model_channel walk[] = {
        {HIPS, DIO_NODE_TRANSLATION, DIO_INTERPOLATE_LINEAR, 2, times, (float[]){0, 0, 100, 0, -200, 110}},
        {SPINE, DIO_NODE_TRANSLATION, DIO_INTERPOLATE_STEP, 1, times, (float[]){0, 0, 50}},
    };
    const dio_model_channel bend[] = {
        {SPINE, DIO_NODE_ROTATION, DIO_INTERPOLATE_LINEAR, 2, times, quarter_about_y},
        {HEAD, DIO_NODE_SCALE, DIO_INTERPOLATE_LINEAR, 2, times, (float[]){2, 2, 2, 6, 6, 6}},
        {HIPS, DIO_NODE_TRANSLATION, DIO_INTERPOLATE_LINEAR, 2, times, (float[]){10, 0, 100, 30, 0, 100}},
    };
    // From (0, 1, 0) to (1, 1, 1), with a quarter turn to the left: a quarter of a circle about (1, 1, 0).
    const dio_model_channel circle[] = {
        {HIPS, DIO_NODE_TRANSLATION, DIO_INTERPOLATE_LINEAR, 2, times, (float[]){0, 0, 100, 100, -100, 100}},
        {HIPS, DIO_NODE_ROTATION, DIO_INTERPOLATE_LINEAR, 2, times, (float[]){0, 0, 0, 1, 0, 0, HALF, HALF}},
    };
    const dio_model_channel smile[] = {
        {HEAD, DIO_NODE_MORPH_WEIGHTS, DIO_INTERPOLATE_CUBIC, 2, times, (float[]){0, 0, 0, 0, 1, 0}},
        {HEAD, DIO_NODE_VISIBILITY, DIO_INTERPOLATE_STEP, 2, times, (float[]){1, 0}},
    };
    assert_ok(dio_model_builder_add_animation(builder, "walk", walk, 2, NULL));
    assert_ok(dio_model_builder_add_animation(builder, "bend", bend, 3, NULL));
    assert_ok(dio_model_builder_add_animation(builder, "circle", circle, 2, NULL));
    assert_ok(dio_model_builder_add_animation(builder, "smile", smile, 2, NULL));
}

static dio_model make_figure(const char *const *names, double size, bool is_animated) {
    dio_model_builder builder = {0};
    dio_model model = {0};
    assert_ok(dio_model_builder_create(NULL, &builder));
    add_nodes(builder, names, size);
    if (is_animated) add_animations(builder);
    assert_ok(dio_model_builder_finish(builder, &model));
    return model;
}

static const char *const plain_names[NODES] = {"Armature", "Hips", "Spine", "Head"};
static staged scene;
static dio_placement figure;
static dio_clip clips[CLIPS];

static void begin_with(dio_model model) {
    scene = stage_model(model);
    assert_ok(dio_stage_get_placement(scene.stage, 0, &figure));
}

static void begin(uint32_t root_motion) {
    begin_with(make_figure(plain_names, 1, true));
    dio_clip_options options = dio_clip_defaults();
    options.root_node = HIPS, options.root_motion = root_motion;
    for (uint32_t i = 0; i < CLIPS; i++)
        assert_ok(dio_clip_create(scene.model, i, root_motion && i != BEND ? &options : NULL, &clips[i]));
}

static void end(void) {
    for (size_t i = 0; i < CLIPS; i++) dio_clip_destroy(clips[i]);
    unstage(&scene);
}

static dio_dtransform step;
#define PLAY(...) assert_ok(dio_placement_play(figure, DIO_LIST(dio_animation_layer, __VA_ARGS__), &step))
#define assert_node(node, ex, ey, ez) assert_point(node_position(&scene, 0, node), ex, ey, ez, 1e-5)

static dio_dtransform local_pose(uint32_t node) {
    dio_dtransform pose;
    assert_ok(dio_placement_get_local_pose(figure, node, &pose));
    return pose;
}

// The head is half a metre from the spine, which has bent towards +X.
static void assert_bent_by(double angle) {
    dio_dvec3 neck = dio_dsub(node_position(&scene, 0, HEAD), node_position(&scene, 0, SPINE));
    assert_point(neck, 0.5 * sin(angle), 0.5 * cos(angle), 0, 1e-5);
}

static void layers_blend_in_turn_and_leave_what_they_have_no_keys_for(void **state) {
    begin(0);
    PLAY({clips[WALK], 2.5, .weight = 1}, {clips[BEND], 5, .weight = 0.25f, .no_loop = true});
    assert_node(HIPS, 0.3 * 0.25, 1 + 0.05 * 0.75, 0.75);
    assert_bent_by(DIO_PI / 8);
    PLAY({clips[BEND], 0.5, .weight = 1}, {clips[WALK], -0.75, .weight = 1});
    assert_node(HIPS, 0, 1.025, 0.5);
    assert_bent_by(DIO_PI / 4);
    size_t before = allocations_made();
    assert_ok(dio_placement_play(figure, NULL, 0, NULL));
    assert_int_equal(allocations_made(), before);
    assert_node(HEAD, 0, 2, 0);
    end();
}

static void a_mask_limits_a_layer_to_a_branch(void **state) {
    begin(0);
    float mask[NODES] = {0};
    assert_ok(dio_animation_mask_branch(scene.model, SPINE, 1, mask));
    assert_ok(dio_animation_mask_branch(scene.model, HEAD, 0.5f, mask));
    assert_memory_equal(mask, ((float[]){0, 0, 1, 0.5f}), sizeof mask);
    PLAY({clips[WALK], 0.5, .weight = 1}, {clips[BEND], 0.5, .weight = 1, .mask = mask});
    assert_node(HIPS, 0, 1.05, 1);
    assert_bent_by(DIO_PI / 4);
    assert_near(local_pose(HEAD).scale.x, 2.5, 1e-6);
    end();
}

static void additive_layers_add_a_change(void **state) {
    begin(0);
    dio_animation_layer bent = {clips[BEND], 0.5, .weight = 1};
    PLAY(bent, {clips[BEND], 0.5, .weight = 0.5f, .mode = DIO_ANIMATION_ADD_SINCE_START});
    assert_node(HIPS, 0.2 + 0.1 / 2, 1, 0);
    assert_bent_by(DIO_PI / 4 + DIO_PI / 8);
    assert_near(local_pose(HEAD).scale.x, 4 * 1.5, 1e-5);
    PLAY(bent, {clips[BEND], 0.5, .weight = 1, .mode = DIO_ANIMATION_ADD_SINCE_REST});
    assert_node(HIPS, 0.4, 1, 0);
    assert_bent_by(DIO_PI / 2);
    assert_near(local_pose(HEAD).scale.x, 16, 1e-5);
    end();
}

static void clips_move_morph_weights_and_visibility(void **state) {
    begin(0);
    PLAY({clips[SMILE], 0.25, .weight = 0.5f});
    refresh(&scene);
    assert_near(scene.content.surfaces[0].morph_weights[0], (3 * 0.0625 - 2 * 0.015625) / 2, 1e-6);
    PLAY({clips[SMILE], 1, .weight = 1, .no_loop = true});
    refresh(&scene);
    assert_int_equal(scene.content.instance_count, 0);
    PLAY({clips[WALK], 0, .weight = 1});
    refresh(&scene);
    assert_true(scene.content.instance_count == 1 && scene.content.surfaces[0].morph_weights[0] == 0);
    end();
}

static void root_motion_leaves_the_pose_and_goes_on_over_loops(void **state) {
    begin(DIO_ROOT_MOTION_TRAVEL);
    PLAY({clips[WALK], 3.25, 2.5, .weight = 1});
    assert_node(HIPS, 0, 1.025, 0);
    assert_point(step.position, 0, 0, 5, 1e-5);
    PLAY({clips[WALK], -0.25, -0.5, .weight = 0.5f});
    assert_point(step.position, 0, 0, -0.5, 1e-5);
    PLAY({clips[WALK], 1.5, 1, .weight = 1, .no_loop = true});
    assert_point(step.position, 0, 0, 1, 1e-5);

    // Another clip slows it as far as it takes over the hips.
    float mask[NODES] = {0, 0, 1, 1};
    dio_animation_layer walk = {clips[WALK], 0.5, 0.5, .weight = 1};
    PLAY(walk, {clips[BEND], .weight = 0.25f}, {clips[BEND], .weight = 1, .mask = mask}, {clips[SMILE], .weight = 1});
    assert_point(step.position, 0, 0, 0.75, 1e-5);
    end();
    begin(DIO_ROOT_MOTION_TRAVEL | DIO_ROOT_MOTION_RISE);
    PLAY({clips[WALK], 2.5, 2.5, .weight = 1});
    assert_node(HIPS, 0, 1, 0);
    assert_point(step.position, 0, 0.25, 5, 1e-5);
    end();
}

static void turning_root_motion_walks_a_closed_square(void **state) {
    begin(DIO_ROOT_MOTION_TRAVEL | DIO_ROOT_MOTION_TURN);
    const dio_dvec3 corners[] = {{1, 1, 1}, {2, 1, 0}, {1, 1, -1}, {0, 1, 0}};
    for (int frame = 1; frame <= 40; frame++) {
        PLAY({clips[CIRCLE], frame / 10.0, 0.1, .weight = 1});
        assert_ok(dio_placement_move(figure, &step));
        assert_near(fabsf(local_pose(HIPS).quaternion.w), 1, 1e-6);
        if (frame % 10 == 0) assert_node(HIPS, corners[frame / 10 - 1].x, 1, corners[frame / 10 - 1].z);
    }
    PLAY({clips[CIRCLE], 4002, 4002, .weight = 1}); // a thousand times round, and half way
    assert_point(step.position, 2, 0, 0, 1e-2);
    assert_near(fabsf(step.quaternion.y), 1, 1e-4);
    end();
}

static void a_clip_from_another_file_finds_its_joints_by_name(void **state) {
    dio_clip_options options = dio_clip_defaults();
    options.source = make_figure(plain_names, 1, true);
    begin_with(make_figure((const char *[]){"Rig", "rig:Hips", "rig:Spine", "Skull"}, 2, false));
    assert_ok(dio_clip_create(scene.model, WALK, &options, &clips[0]));
    assert_ok(dio_clip_create(scene.model, BEND, &options, &clips[1]));
    options.keep_proportions = false;
    assert_ok(dio_clip_create(scene.model, WALK, &options, &clips[2]));
    assert_fails(dio_clip_create(scene.model, SMILE, &options, &clips[3]), DIO_GLTF_NOT_FOUND, "\"Head\"");
    dio_model_destroy(options.source);
    dio_clip_info info = dio_clip_info_defaults();
    assert_ok(dio_clip_get_info(clips[1], &info));
    assert_true(info.duration == 1 && info.node_count == 2 && info.missing_node_count == 1);
    PLAY({clips[0], 0.5, .weight = 1}); // twice the size, and so twice the stride
    assert_node(SPINE, 0, 3.1, 2);
    PLAY({clips[2], 0.5, .weight = 1});
    assert_node(SPINE, 0, 1.55, 1);
    PLAY({clips[1], 1, .weight = 1, .no_loop = true});
    assert_node(HEAD, 1.6, 3, 0);
    end();
}

static void a_pose_can_be_changed_until_the_next_play(void **state) {
    begin(0);
    dio_dtransform turned = {{0, 0, 0}, {0, HALF, 0, HALF}, {1, 1, 1}, 0};
    for (int uses_layers = 0; uses_layers < 2; uses_layers++) {
        for (int frame = 0; frame < 2; frame++) {
            if (uses_layers) PLAY({clips[BEND], 0.5, .weight = 1});
            if (!uses_layers) play_at(&scene, BEND, 0.5);
            assert_near(local_pose(SPINE).quaternion.y, sin(DIO_PI / 8), 1e-6);
            dio_dtransform armature = local_pose(ARMATURE);
            armature.position.y += 3;
            assert_ok(dio_placement_set_local_pose(figure, ARMATURE, &armature));
            assert_ok(dio_placement_turn_node(figure, SPINE, (dio_quat){0, 0, -HALF, HALF}));
            assert_ok(dio_stage_set_placement_count(scene.stage, 10 + 100 * (uint32_t)frame)); // which moves the rows
            assert_node(HIPS, 0.2, 4, 0);
            assert_bent_by(3 * DIO_PI / 4);
        }
        assert_ok(dio_stage_set_placement_count(scene.stage, 1));
    }
    // In a mirrored placement the world's rotation is still the world's. A moved node outlasts the clips.
    turned.scale.x = -1;
    assert_ok(dio_placement_set_pose(figure, &turned));
    assert_ok(dio_stage_move_node(scene.stage, 0, HIPS, &(dio_dtransform)DIO_DTRANSFORM_IDENTITY));
    PLAY({clips[WALK], 0.5, .weight = 1});
    assert_ok(dio_placement_turn_node(figure, SPINE, (dio_quat){0, 0, -HALF, HALF}));
    assert_node(HEAD, 0.5, 0.5, 0);
    end();
}

static void a_clip_alone_gives_the_pose_of_its_playback(void **state) {
    dio_model fox = {0};
    assert_ok(dio_model_load(shared_path("corpus/gltf/Fox/glTF-Binary/Fox.glb"), NULL, &fox));
    begin_with(fox);
    assert_ok(dio_stage_set_placement_count(scene.stage, 2));
    dio_playback playback = dio_playback_defaults();
    playback.animation = 1, playback.next_animation = 2, playback.time = 0.3, playback.next_time = 1.9;
    playback.fade = 0.4f;
    for (uint32_t i = 1; i <= 2; i++) assert_ok(dio_clip_create(fox, i, NULL, &clips[i]));
    assert_ok(dio_stage_animate(scene.stage, 1, &playback, 1, 0));
    PLAY({clips[1], 0.3, .weight = 1}, {clips[2], 1.9, .weight = 0.4f});
    for (uint32_t node = 0; node < dio_model_count(fox, DIO_MODEL_NODES); node++) {
        dio_dvec3 expected = node_position(&scene, 1, node);
        assert_point(node_position(&scene, 0, node), expected.x, expected.y, expected.z, 1e-4);
    }
    end();
}

static void bad_layers_are_named_and_change_nothing(void **state) {
    begin(0);
    PLAY({clips[WALK], 0.5, .weight = 1});
    dio_model other = make_figure(plain_names, 1, true);
    dio_clip foreign = {0};
    assert_ok(dio_clip_create(other, WALK, NULL, &foreign));
    const dio_animation_layer bad[] = {
        {foreign, .weight = 1},
        {clips[0], .weight = 1.5f},
        {clips[0], NAN, .weight = 1},
        {clips[0], .mode = 3},
        {clips[0], .mask = (float[]){0, 0, 0, -1}},
    };
    for (size_t i = 0; i < DIO_COUNT_OF(bad); i++) {
        dio_animation_layer layers[] = {{clips[BEND], .weight = 1}, bad[i]};
        assert_fails(dio_placement_play(figure, layers, 2, NULL), DIO_ARGUMENT, "layers[1]");
    }
    dio_clip_destroy(foreign);
    assert_fails(dio_placement_play(figure, bad, 1, NULL), DIO_HANDLE, "clip");
    assert_fails(dio_clip_create(other, CLIPS, NULL, &foreign), DIO_ARGUMENT, "animation");
    assert_node(HIPS, 0, 1.05, 1);
    dio_clip_options options = dio_clip_defaults();
    options.source = other;
    for (size_t successes = 0, has_failed = true; has_failed; successes++) {
        fail_allocation_after(successes);
        dio_status status = dio_clip_create(scene.model, BEND, &options, &foreign);
        has_failed = stop_failing_allocations();
        assert_int_equal(status, has_failed ? DIO_OUT_OF_MEMORY : DIO_OK);
    }
    dio_clip_destroy(foreign);
    dio_model_destroy(other);
    end();
}

TEST_MAIN(TEST(layers_blend_in_turn_and_leave_what_they_have_no_keys_for), TEST(a_mask_limits_a_layer_to_a_branch),
          TEST(additive_layers_add_a_change), TEST(clips_move_morph_weights_and_visibility),
          TEST(root_motion_leaves_the_pose_and_goes_on_over_loops), TEST(turning_root_motion_walks_a_closed_square),
          TEST(a_clip_from_another_file_finds_its_joints_by_name), TEST(a_pose_can_be_changed_until_the_next_play),
          TEST(a_clip_alone_gives_the_pose_of_its_playback), TEST(bad_layers_are_named_and_change_nothing))
