// A stage's state. Each placement has a row for each of the model's nodes.
//
// A change is only recorded. dio_stage_update then takes it through these steps:
//
//     playbacks, moved nodes --posing.c--> rows --clusters.c--> collections, joints --content.c--> surfaces
//
// Questions about one placement stop after the first step, and take it for that placement alone. Layers of clips are
// the exception: layers.c writes their result into the rows at once, so the stage keeps no pointer to a clip or a mask.
//
// Precision: a node far from the origin, and each of its ancestors, is an anchor, whose world is composed in double.
// The float world of every other node is an offset from its nearest anchor, and so stays small.
#pragma once

#include "base/error.h"
#include "base/table.h"
#include "model/model.h"

#include <diorama/placement.h>

typedef struct stage_placement {
    dio_dtransform pose;
    dio_affine world; // that pose, with the model's own root transform
    dio_playback playback;
    size_t rows_climbed;  // by dio_stage_pose_node, since all of its rows were last composed
    dio_placement handle; // null until someone asks for it
    dio_vec4 values;      // for the hook
    uint32_t id;          // of all its instances; 0 if each has its own
    uint32_t serial;      // tells it from others that have had its number
    uint32_t next_gap;    // if it is a gap
    bool is_gap;          // it has been removed
    bool is_hidden;
    bool is_layered; // its pose comes from layers, and not from `playback`
    bool is_posed;   // layers or the caller may have changed rows that no playback would put back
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
    ROW_POSED = 128,  // a layer or the caller changed its pose, until the placement is next played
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
    uint32_t source; // one number for those three; see sources.c
    uint32_t serial; // the placement's
} stage_member;

// Those of a batch's instances that share an origin. All the batch's primitives are drawn from its one collection, and
// its one array of joints.
typedef struct stage_cluster {
    double origin[3];
    uint64_t first_surface_id;
    dio_instances instances;
    bool has_values;                 // among the collection's attributes
    DIO_ARRAY(dio_instance) handles; // by slot
    DIO_ARRAY(stage_member) members; // by slot too, once the cluster is filled
    DIO_ARRAY(dio_mat4) worlds;      // of the members
    DIO_ARRAY(stage_member) seated;  // whom each slot stood for at the last update
    DIO_ARRAY(dio_mat4) joints;
    DIO_ARRAY(float) weights;
} stage_cluster;

// The attributes of a cluster's collection. Only a batch with colours has the second, and a stage with values the
// third.
#define STAGE_ID_ATTRIBUTE "source"
#define STAGE_COLOR_ATTRIBUTE "color"
#define STAGE_VALUES_ATTRIBUTE "values"

// Clusters past `used` are empty, and kept for their memory.
typedef struct stage_clusters {
    DIO_ARRAY(stage_cluster) all;
    size_t used;
    bool is_hidden; // the one that is used has no members, and only keeps the batch's meshes uploaded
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
    uint32_t first_gap; // among the placements, or DIO_NO_INDEX
    uint32_t last_serial;
    dio_hook hook;
    bool has_values;
    bool keeps_hidden; // the caller hides or removes things, so a batch with nothing to show keeps its surfaces
    // Placements come and go by handle, so each keeps its instances. Otherwise slots are in the order of the
    // placements, whatever has happened before, and any frame of a film can be made alone.
    bool keeps_instances;

    // Copies, for animations to change.
    model_material *materials; // only the animated ones
    dio_light *lights;
    model_lens *lenses;

    bool is_stale;           // something has changed since the last update
    bool needs_layout;       // and it may concern any instance, not only those whose rows were updated
    stage_clusters *batches; // one for each of the model's
    size_t batch_count;
    dio_table cells;
    DIO_ARRAY(dio_mat4) spare_worlds; // for rearranging a cluster's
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
// Raises nothing, and does not look for the model.
stage_state *dio_stage_find(dio_stage handle);
dio_status dio_stage_check_placement(const stage_state *stage, uint32_t placement);
// The pose is sound.
void dio_stage_put(stage_state *stage, uint32_t placement, const dio_dtransform *pose);
// Call it before a node is given that position.
dio_status dio_stage_anchor_if_far(stage_state *stage, uint32_t node, dio_dvec3 position);

// ---- placements.c ----

dio_status dio_placement_open(dio_placement handle, const char *path, stage_state **out, uint32_t *out_number);
void dio_stage_end_handle(stage_placement *placement);

// ---- rows.c ----

// These keep what the caller has set in the placements that remain. A failure changes nothing.
dio_status dio_stage_resize_rows(stage_state *stage, uint32_t placement_count);
// For when another node has become far.
dio_status dio_stage_rebuild_rows(stage_state *stage);
// Makes a placement as new.
void dio_stage_restart_placement(stage_state *stage, uint32_t placement);

// ---- posing.c ----

// These play animations, and bring world matrices and visibility up to date: of everything, or of one placement.
void dio_stage_pose(stage_state *stage);
void dio_stage_pose_placement(stage_state *stage, uint32_t placement);
// Does no more than the world of that node needs. DIO_NO_INDEX only plays the placement's animation.
void dio_stage_pose_node(stage_state *stage, uint32_t placement, uint32_t node);

// Puts back what playbacks, layers and dio_placement_set_local_pose have changed.
void dio_stage_rest(stage_state *stage, size_t placement);
void dio_stage_set_visibility(stage_state *stage, size_t placement, size_t row, bool is_visible);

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

// ---- collections.c ----

// Brings a cluster's collection up to date with its members, which it may put in another order.
dio_status dio_stage_fill_collection(stage_state *stage, const model_batch *batch, stage_cluster *cluster);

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
