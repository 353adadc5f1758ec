// Blending clips on a placement: layers, masks, additive layers, root motion, and the pose that results. Layer: model.
//
//     dio_animation_layer layers[] = {
//         {.clip = walk, .time = now, .weight = 1},
//         {.clip = wave, .time = now, .weight = 0.8f, .mask = right_arm},
//     };
//     dio_placement_play(guard, layers, 2, NULL);
//
// The program owns the clock and the weights; nothing here has a state machine. docs/animation.md has examples.
#ifndef DIORAMA_ANIMATION_H
#define DIORAMA_ANIMATION_H

#include <diorama/placement.h>

// ---- Clips ----

// One animation, made ready for one model's nodes. It never changes, and any thread may play it.
DIO_HANDLE_TYPE(dio_clip);

// What becomes of the movement of a clip's `root_node`. Up is the placement's +Y.
typedef enum dio_root_motion {
    DIO_ROOT_MOTION_TRAVEL = 1, // along the ground
    DIO_ROOT_MOTION_TURN = 2,   // about the vertical
    DIO_ROOT_MOTION_RISE = 4,   // up and down, as in climbing
} dio_root_motion;

// Each comment starts with the default.
typedef struct dio_clip_options {
    size_t struct_size;
    // null, the model itself. Otherwise the animation is this model's, and moves the nodes that have the same names. A
    // prefix that ends in ':' or '|', such as "mixamorig:", need not match.
    dio_model source;
    // DIO_NO_INDEX. Otherwise a node of the model, usually the hips, whose movement is taken out of the pose and given
    // to the caller of dio_placement_play.
    uint32_t root_node;
    uint32_t root_motion; // TRAVEL: which of that movement is taken out, as dio_root_motion flags
    // true: if the source's bones have other lengths, the model keeps its own, and movements are scaled to its size.
    bool keep_proportions;
    bool reserved[7];
} dio_clip_options;
DIO_DEFAULTS(dio_clip_options, dio_clip);

// Copies the keys of the animation that move nodes: their poses, morph weights and visibility. The source may then be
// destroyed. Fails with DIO_GLTF_NOT_FOUND if the model has none of the nodes that the source's animation moves.
DIO_API dio_status dio_clip_create(dio_model model, uint32_t animation, const dio_clip_options *options, dio_clip *out);
DIO_API void dio_clip_destroy(dio_clip clip);

typedef struct dio_clip_info {
    size_t struct_size;
    double duration;             // the time of the last key
    uint32_t node_count;         // that it moves
    uint32_t missing_node_count; // that the source's animation moves, and the model lacks
} dio_clip_info;
DIO_DEFAULTS(dio_clip_info, dio_clip_info);

// How long a clip is, and how well it fits its model.
DIO_API dio_status dio_clip_get_info(dio_clip clip, dio_clip_info *out);

// ---- Layers ----

typedef enum dio_animation_mode {
    DIO_ANIMATION_BLEND,           // moves the pose so far towards the clip's
    DIO_ANIMATION_ADD_SINCE_START, // adds how the clip has changed since its time 0: breathing, recoil
    DIO_ANIMATION_ADD_SINCE_REST,  // adds how the clip differs from the model at rest: a lean, an aim
} dio_animation_mode;

// A moment of one clip. Fields that are left out of an initialiser have their usual values, but for `weight`. The
// layout is frozen.
typedef struct dio_animation_layer {
    dio_clip clip;
    double time;       // it wraps round the clip's duration, unless `no_loop`
    double elapsed;    // how far `time` has advanced since the last frame; only root motion needs it
    const float *mask; // NULL, or a weight from 0 to 1 for each of the model's nodes, which multiplies `weight`
    float weight;      // from 0 to 1
    dio_animation_mode mode;
    bool no_loop; // true stops at the first and the last key
    bool reserved[7];
} dio_animation_layer;

// Sets the entries of a mask for a node and all below it. `mask` has one for each of the model's nodes.
DIO_API dio_status dio_animation_mask_branch(dio_model model, uint32_t node, float weight, float *mask);

// Poses a placement now: from rest, through each layer in turn. What a clip has no keys for stays as the layers before
// it left it. This replaces any dio_playback, and gives way to dio_stage_move_node and dio_stage_set_morph_weights.
// `out_step`, unless NULL, gets the clips' root motion, blended as they are, for dio_placement_move. Allocates nothing.
DIO_API dio_status dio_placement_play(dio_placement placement, const dio_animation_layer *layers, size_t count,
                                      dio_dtransform *out_step);

// ---- After the clips ----

// A node's pose relative to its parent, as the clips or the playback have left it.
DIO_API dio_status dio_placement_get_local_pose(dio_placement placement, uint32_t node, dio_dtransform *out);

// Changes that pose until the placement is next played or animated, for a head that looks round or a foot on a step.
// A pose that is not finite is DIO_SCENE_VALUE.
DIO_API dio_status dio_placement_set_local_pose(dio_placement placement, uint32_t node, const dio_dtransform *pose);

// Turns a node about its own position by a rotation of the world's, for as long as the call above would.
DIO_API dio_status dio_placement_turn_node(dio_placement placement, uint32_t node, dio_quat rotation);

#endif
