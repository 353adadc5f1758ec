// A stage's state. Each placement has a row for each of the model's nodes.
//
// A change is only recorded. dio_stage_update then takes it through these steps:
//
//     playbacks, moved nodes --posing.c--> rows --clusters.c--> collections and joints --content.c--> surfaces
//
// Questions about one placement stop after the first step, and take it for that placement alone.
//
// Precision: a node far from the origin, and each of its ancestors, is an anchor, whose world is composed in double.
// The float world of every other node is an offset from its nearest anchor, and so stays small.
#pragma once

#include "base/error.h"
#include "base/table.h"
#include "model/model.h"

typedef struct stage_placement {
    dio_affine world; // with the model's own root transform
    dio_playback playback;
    size_t rows_climbed; // by dio_stage_pose_node, since all of its rows were last composed
    bool is_hidden;
    bool needs_playing, needs_composing, needs_showing;
} stage_placement;

enum {
    ROW_MOVED = 1,    // the caller gave it a pose
    ROW_WEIGHTED = 2, // the caller gave it morph weights
    ROW_FORCED_ON = 4,
    ROW_FORCED_OFF = 8,
    ROW_VISIBLE = 16, // as the file or its animation has it
    ROW_ENABLED = 32, // it and all its ancestors are visible, and its placement is not hidden
    ROW_SHOWN = 64,   // it is enabled, and in the scene
};

static inline uint8_t with_flag(uint8_t flags, uint8_t flag, bool on) {
    return on ? flags | flag : flags & (uint8_t)~flag;
}

// All that depends on the number of placements or on which nodes are anchors. It is replaced as a whole.
typedef struct stage_rows {
    dio_arena arena;
    uint32_t placement_count, placement_capacity, node_count;
    stage_placement *placements;
    float *weights;    // the model's weight_count for each placement
    dio_light *lights; // room for all that may be shown

    // By row.
    dio_dtransform *poses;
    dio_mat4 *locals, *worlds;
    uint8_t *flags;
    uint8_t *changed; // its pose, since it was last composed
    uint8_t *updated; // its world, since the clusters were last filled

    model_indices anchor_nodes; // parents first
    uint32_t *anchor_of;        // by node: its own or its nearest ancestor's place in anchor_nodes, or DIO_NO_INDEX
    dio_affine *anchors;        // anchor_nodes.count for each placement, in the model's space
} stage_rows;

// One instance of a batch.
typedef struct stage_member {
    uint32_t placement, node, node_instance;
    uint32_t id; // for picking; see sources.c
} stage_member;

// Those of a batch's instances that share an origin. All the batch's primitives are drawn from its one collection, and
// its one array of joints.
typedef struct stage_cluster {
    double origin[3];
    uint64_t first_surface_id;
    dio_instances instances;
    DIO_ARRAY(dio_instance) handles;
    DIO_ARRAY(stage_member) members;
    DIO_ARRAY(dio_mat4) worlds;
    DIO_ARRAY(dio_mat4) joints;
    DIO_ARRAY(float) weights;
} stage_cluster;

// The attributes of a cluster's collection. Only a batch with colours has the second.
enum { ATTRIBUTE_ID, ATTRIBUTE_COLOR };
#define STAGE_ID_ATTRIBUTE "source"
#define STAGE_COLOR_ATTRIBUTE "color"

// Clusters past `used` are empty, and kept for their memory.
typedef struct stage_clusters {
    DIO_ARRAY(stage_cluster) all;
    size_t used;
} stage_clusters;

typedef struct stage_surface_source {
    const stage_cluster *cluster;
    uint32_t batch, primitive;
} stage_surface_source;

// The surface ids that one cluster has taken: one for each of its batch's primitives.
typedef struct stage_id_range {
    uint64_t first;
    uint32_t batch;
} stage_id_range;

typedef struct stage_state {
    dio_model model_handle;
    const model_data *model; // valid once dio_stage_open has found the handle alive
    dio_arena arena;
    uint32_t variant;
    uint8_t *in_scene, *is_far; // by node
    uint32_t *camera_nodes;     // by camera: the node that carries it, or DIO_NO_INDEX
    uint32_t *ancestry;         // room for a node and all its ancestors
    dio_mat4 *palette;          // room for the joints of any one mesh
    stage_rows rows;

    // Copies, for animations to change.
    model_material *materials; // only the animated ones
    dio_light *lights;
    model_lens *lenses;

    bool is_stale;           // something has changed since the last update
    bool needs_layout;       // and it may concern any instance, not only those whose rows were updated
    stage_clusters *batches; // one for each of the model's
    size_t batch_count;
    dio_table cells;
    DIO_ARRAY(dio_surface) surfaces;
    DIO_ARRAY(stage_surface_source) sources;
    DIO_ARRAY(stage_id_range) id_ranges; // in rising order
    dio_stage_content content;
} stage_state;

static inline size_t row_of(const stage_state *stage, size_t placement, uint32_t node) {
    return placement * stage->rows.node_count + node;
}

static inline float *weights_of(const stage_state *stage, size_t placement, uint32_t node) {
    return stage->rows.weights + placement * stage->model->weight_count + stage->model->nodes.items[node].first_weight;
}

static inline bool is_anchor(const stage_rows *rows, uint32_t node) {
    return rows->anchor_of[node] != DIO_NO_INDEX && rows->anchor_nodes.items[rows->anchor_of[node]] == node;
}

// The position of a node's anchor in the model's space, to which its float world is relative.
static inline const double *anchor_position(const stage_state *stage, size_t placement, uint32_t node) {
    const stage_rows *rows = &stage->rows;
    uint32_t anchor = rows->anchor_of[node];
    return anchor == DIO_NO_INDEX ? dio_zero3 : rows->anchors[placement * rows->anchor_nodes.count + anchor].c[3];
}

// ---- stage.c ----

dio_status dio_stage_open(dio_stage handle, stage_state **out);
dio_status dio_stage_check_placement(const stage_state *stage, uint32_t placement);

// ---- rows.c ----

// These keep what the caller has set in the placements that remain. A failure changes nothing.
dio_status dio_stage_resize_rows(stage_state *stage, uint32_t placement_count);
// For when another node has become far.
dio_status dio_stage_rebuild_rows(stage_state *stage);

// ---- posing.c ----

// These play animations, and bring world matrices and visibility up to date: of everything, or of one placement.
void dio_stage_pose(stage_state *stage);
void dio_stage_pose_placement(stage_state *stage, uint32_t placement);
// Does no more than the world of that node needs. DIO_NO_INDEX only plays the placement's animation.
void dio_stage_pose_node(stage_state *stage, uint32_t placement, uint32_t node);

dio_affine dio_stage_node_world(const stage_state *stage, size_t placement, uint32_t node);

// ---- instances.c ----

// Where the instances of one posed node are: each has the world `outer` * its own transform * `inner`.
typedef struct node_frame {
    const model_node *node;
    dio_affine outer, inner;
    bool has_inner;
} node_frame;

node_frame dio_stage_node_frame(const stage_state *stage, size_t placement, uint32_t node, bool is_skinned);
// False for an instance whose own transform is not finite, which is not shown.
bool dio_stage_instance_world(const node_frame *frame, uint32_t instance, dio_affine *out);

// Writes the first `count` joint matrices of a skinned node. Returns whether they are finite.
bool dio_stage_write_palette(const stage_state *stage, size_t placement, uint32_t node, size_t count, dio_mat4 *out);

// ---- sources.c ----

uint32_t dio_stage_instance_id(const stage_state *stage, uint32_t placement, uint32_t node, uint32_t node_instance);

// The material and geometry that the stage's variant gives a primitive.
const model_binding *dio_stage_binding(const stage_state *stage, const model_primitive *primitive);

// ---- clusters.c ----

// Brings the collections, joints and weights of every batch up to date with the rows.
dio_status dio_stage_fill_clusters(stage_state *stage);
void dio_stage_free_clusters(stage_clusters *clusters);

// ---- content.c ----

// Opens the stage and evaluates whatever has changed.
dio_status dio_stage_open_updated(dio_stage handle, stage_state **out);

static inline dio_status fail_overflow(void) {
    return dio_fail(DIO_SCENE_VALUE, "stage", "the posed model is too large for float");
}
