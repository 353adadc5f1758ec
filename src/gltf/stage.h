// A stage's state. Each placement has a row for each of the model's nodes.
//
// Precision: a far node and its ancestors are anchors, whose worlds are composed in double. In the flat hierarchy each
// anchor is a root with no translation, so every other node's float world is an offset from its nearest anchor.
#pragma once

#include "base/error.h"
#include "base/table.h"
#include "gltf/model.h"

#include <diorama/hierarchy.h>

typedef struct gltf_placement {
    dio_affine world;
    dio_playback playback;
    bool is_hidden;
    bool needs_playing, needs_composing, needs_showing;
} gltf_placement;

enum {
    ROW_MOVED = 1,    // the caller gave it a pose
    ROW_WEIGHTED = 2, // the caller gave it morph weights
    ROW_FORCED_ON = 4,
    ROW_FORCED_OFF = 8,
    ROW_VISIBLE = 16, // as the file or its animation has it
    ROW_SHOWN = 32,   // all told: the scene, the placement and the ancestors too
    ROW_ENABLED = 64, // the same but for the scene
};

static inline uint8_t with_flag(uint8_t flags, uint8_t flag, bool on) {
    return on ? flags | flag : flags & (uint8_t)~flag;
}

// All that depends on the number of placements or on which nodes are anchors; it is replaced as a whole.
typedef struct gltf_rows {
    dio_arena arena;
    dio_hierarchy hierarchy;
    bool is_evaluated; // at least once
    uint32_t placement_count, node_count;
    gltf_placement *placements;
    float *weights;    // the model's weight_count for each placement
    dio_light *lights; // room for all that may be shown

    // By row.
    dio_dtransform *poses;
    int32_t *parents;
    dio_mat4 *locals, *worlds;
    uint8_t *flags, *changed, *updated;

    gltf_indices anchor_nodes; // parents first
    uint32_t *anchor_of;       // by node: its own or its nearest ancestor's place in anchor_nodes, or DIO_NO_INDEX
    dio_affine *anchors;       // anchor_nodes.count for each placement, in the model's space
} gltf_rows;

typedef struct gltf_member {
    uint32_t placement, node, node_instance;
} gltf_member;

// Those of a batch's instances that share an origin: one collection, and a surface for each primitive.
typedef struct gltf_cluster {
    double origin[3];
    uint64_t first_surface_id;
    dio_instances instances;
    DIO_ARRAY(dio_instance) ids;
    DIO_ARRAY(gltf_member) members;
    DIO_ARRAY(dio_mat4) worlds;
    DIO_ARRAY(dio_mat4) joints;
    DIO_ARRAY(float) weights;
} gltf_cluster;

// Clusters past `used` are empty, and kept for their memory.
typedef struct gltf_clusters {
    DIO_ARRAY(gltf_cluster) all;
    size_t used;
} gltf_clusters;

typedef struct gltf_surface_source {
    const gltf_cluster *cluster;
    uint32_t batch, primitive, material;
} gltf_surface_source;

typedef struct gltf_stage {
    dio_model model_handle;
    const gltf_model *model; // valid once dio_gltf_open_stage has found the handle alive
    dio_arena arena;
    uint32_t variant;
    uint8_t *in_scene, *is_far; // by node
    gltf_rows rows;

    // Copies, for animations to change.
    gltf_material *materials; // only the animated ones
    dio_light *lights;
    gltf_lens *lenses;

    bool is_stale;          // something has changed since the last update
    bool needs_layout;      // and it may concern any instance, not only those whose rows were updated
    gltf_clusters *batches; // one for each of the model's
    size_t batch_count;
    dio_table cells;
    DIO_ARRAY(dio_surface) surfaces;
    DIO_ARRAY(gltf_surface_source) sources;
    dio_stage_content content;
} gltf_stage;

static inline size_t row_of(const gltf_stage *stage, size_t placement, uint32_t node) {
    return placement * stage->rows.node_count + node;
}

static inline float *weights_of(const gltf_stage *stage, size_t placement, uint32_t node) {
    return stage->rows.weights + placement * stage->model->weight_count + stage->model->nodes[node].first_weight;
}

static inline bool is_anchor(const gltf_rows *rows, uint32_t node) {
    return rows->anchor_of[node] != DIO_NO_INDEX && rows->anchor_nodes.items[rows->anchor_of[node]] == node;
}

// The position of a node's anchor in the model's space, to which its float world is relative.
static inline const double *anchor_position(const gltf_stage *stage, size_t placement, uint32_t node) {
    const gltf_rows *rows = &stage->rows;
    uint32_t anchor = rows->anchor_of[node];
    return anchor == DIO_NO_INDEX ? dio_zero3 : rows->anchors[placement * rows->anchor_nodes.count + anchor].c[3];
}

// ---- stage.c ----

dio_status dio_gltf_open_stage(dio_stage handle, gltf_stage **out);
dio_status dio_gltf_check_placement(const gltf_stage *stage, uint32_t placement);

// ---- rows.c ----

// Builds the rows anew, keeping what the caller has set in the placements that remain. A failure changes nothing.
dio_status dio_gltf_rebuild_rows(gltf_stage *stage, uint32_t placement_count);
void dio_gltf_free_rows(gltf_rows *rows);

// ---- posing.c ----

// Plays animations, and brings world matrices and visibility up to date.
dio_status dio_gltf_pose(gltf_stage *stage);
dio_affine dio_gltf_node_world(const gltf_stage *stage, size_t placement, uint32_t node);

// ---- clusters.c ----

// Brings the collections, joints and weights of every batch up to date with the rows.
dio_status dio_gltf_fill_clusters(gltf_stage *stage);
void dio_gltf_free_clusters(gltf_clusters *clusters);

// ---- content.c ----

// Opens the stage and evaluates whatever has changed.
dio_status dio_gltf_open_updated(dio_stage handle, gltf_stage **out);

static inline dio_status fail_overflow(void) {
    return dio_fail(DIO_SCENE_VALUE, "stage", "the posed model is too large for float");
}
