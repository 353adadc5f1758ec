// A glTF model's stages.
#include "fuzz/calls/sequence.h"

static void make_stage(void) {
    if (!dio_model_count(ANY(model), DIO_MODEL_NODES)) {
        MAKE(model, dio_model_load(SEEDS "/gltf/everything-1.glb", NULL, out));
    }
    dio_stage_options options = dio_stage_defaults();
    options.placement_count = 2;
    SCRAMBLE(options, placement_count, variant);
    MAKE(stage, dio_stage_create(ANY(model), &options, out));
}

static dio_dtransform any_pose(void) {
    dio_transform near = any_transform();
    return (dio_dtransform){{any_double(0), near.position.y, near.position.z}, near.quaternion, near.scale, 0};
}

static void change_stage(void) {
    dio_stage stage = ANY(stage);
    uint32_t placement = any_below(3), node = any_below(7), count = pick(3);
    dio_dtransform pose = any_pose();
    dio_playback playback = dio_playback_defaults();
    playback.time = any_double(0.5), playback.next_time = any_double(1), playback.loop = either();
    playback.animation = any_below(1), playback.next_animation = any_below(2) - 1, playback.fade = any_float(0.5f);
    switch (pick(8)) {
    case 0: explained(dio_stage_place(stage, placement, &pose, count, 0)); break;
    case 1: explained(dio_stage_animate(stage, placement, &playback, 1, 0)); break;
    case 2: explained(dio_stage_move_node(stage, placement, node, count ? &pose : NULL)); break;
    case 3: explained(dio_stage_show_node(stage, placement, node, either())); break;
    case 4: explained(dio_stage_set_morph_weights(stage, placement, node, any_floats(count, 1), count)); break;
    case 5: explained(dio_stage_set_placement_count(stage, any_below(6))); break;
    case 6: explained(dio_stage_set_scene(stage, any_below(3) - 1)); break;
    default: explained(dio_stage_set_variant(stage, any_below(2) - 1)); break;
    }
}

// What a stage lends becomes fair game for the other calls.
static void update_stage(void) {
    dio_stage_content content = dio_stage_content_defaults();
    if (explained(dio_stage_update(ANY(stage), &content)) || !content.surface_count || !rarely()) return;
    dio_surface surface = dio_stage_surface_at(&content, pick(255) % content.surface_count);
    keep_id(KIND_mesh, surface.mesh.id);
    keep_id(KIND_instances, surface.instances.id);
}

static void read_stage(void) {
    dio_stage stage = ANY(stage);
    dio_stage_camera camera = dio_stage_camera_defaults();
    dio_stage_source source = dio_stage_source_defaults();
    dio_dvec3 position;
    switch (pick(4)) {
    case 0: explained(dio_stage_get_bounds(stage, any_below(3) - 1, &position, &(dio_bounds){0})); break;
    case 1: explained(dio_stage_get_node_world(stage, any_below(3), any_below(7), &position, &(dio_mat4){0})); break;
    case 2: explained(dio_stage_get_camera(stage, any_below(3), any_below(3), &camera)); break;
    default: explained(dio_stage_get_source(stage, any_below(6), any_below(8), &source)); break;
    }
}

static void (*const calls[])(void) = {make_stage, change_stage, change_stage, update_stage, read_stage};
const call_list stage_calls = {calls, DIO_COUNT_OF(calls), 0};
