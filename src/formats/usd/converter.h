// From a composed scene to the builder's parts.
#pragma once

#include "base/compiler.h"
#include "formats/parts/materials.h"
#include "formats/parts/nodes.h"
#include "formats/usd/stage.h"

typedef struct usd_material {
    uint32_t index;          // the builder's, or DIO_NO_INDEX if it has no surface that can be read
    const char *uv_names[2]; // the primvars that its maps read; "" for the mesh's own choice; or NULL
    const char *color_name;  // the primvar that is its colour, or NULL
} usd_material;

typedef struct usd_mesh {
    uint32_t index;           // the builder's, or DIO_NO_INDEX
    const usd_prim *skeleton; // or NULL
    bool is_skinned;
    size_t shape_count;
} usd_mesh;

// A node whose mesh follows a skeleton, which may come later in the scene.
typedef struct bound_node {
    const usd_prim *prim;
    uint32_t node;
} bound_node;

// Starts zeroed, but for `builder` and the stage's files.
typedef struct converter {
    usd_stage stage;
    model_builder *builder;
    double unit, codes_per_second;
    double zero;     // the time that is 0 in the animation
    double last_key; // in seconds
    plain_materials plain;
    dio_table materials, parts, meshes; // each by all that it is made from, so that instances share them
    DIO_ARRAY(bound_node) bound_nodes;
    uint32_t skin_count;
} converter;

static inline bool is_type(const usd_prim *prim, const char *type) {
    return strcmp(prim->type, type) == 0;
}

// The time of a key in the animation, which then lasts at least until it.
static inline double seconds_of_key(converter *self, double time) {
    double seconds = (time - self->zero) / self->codes_per_second;
    self->last_key = fmax(self->last_key, seconds);
    return seconds;
}

// ---- transforms.c ----

// Sets the node's transform at rest, and leaves its parent unless the prim starts again from the world.
void dio_usd_place(const converter *self, const usd_prim *prim, model_node *node);
dio_status dio_usd_add_motion(converter *self, const usd_prim *prim, uint32_t node);

// ---- materials.c ----

dio_status dio_usd_read_material(converter *self, usd_prim *prim, const usd_material **out);
// Adds the material, unless the builder has an equal one.
dio_status dio_usd_share_material(converter *self, const char *name, const model_material *material,
                                  const loose_maps *maps, uint32_t *out);

// ---- meshes.c ----

// Sets the prim's `mesh`, whose index is DIO_NO_INDEX unless the prim has a shape.
dio_status dio_usd_read_mesh(converter *self, usd_prim *prim);

// Real numbers, for each point. Absent unless they have that width.
polygon_attribute dio_usd_polygon_attribute(usd_value value, uint32_t width);

// A primvar's values, with what the opinions say of them.
typedef struct usd_primvar {
    usd_value values, indices;
    const char *interpolation; // never NULL
    uint32_t element_size;
} usd_primvar;

// `name` is whole, such as "primvars:st". An ancestor's counts if it is constant.
usd_primvar dio_usd_primvar(const usd_stage *stage, const usd_prim *prim, const char *name);

// ---- shapes.c ----

DIO_BEGIN_HASHED
// What a cube, sphere, cylinder, cone, capsule or plane is made from.
typedef struct usd_shape {
    enum { SHAPE_NONE, SHAPE_CUBE, SHAPE_PLANE, SHAPE_SPHERE, SHAPE_CYLINDER, SHAPE_CONE, SHAPE_CAPSULE } kind;
    uint32_t axis;
    double radius, height, length;
} usd_shape;
DIO_END_HASHED

usd_shape dio_usd_shape_of(const usd_stage *stage, const usd_prim *prim);
dio_status dio_usd_make_shape(model_builder *builder, const usd_shape *shape, polygon_mesh *out);

// ---- skeletons.c ----

// Adds a node for each joint, below the skeleton's own, and their motion.
dio_status dio_usd_add_joints(converter *self, usd_prim *skeleton, uint32_t node);
// Gives the polygons their joints and blend shapes, if they have any. *out_weights are those of the shapes at rest.
dio_status dio_usd_read_deformers(converter *self, const usd_prim *prim, polygon_mesh *mesh, const float **out_weights);
// Adds the skins of the bound nodes, and the motion of their blend shapes, once all nodes are there.
dio_status dio_usd_bind_nodes(converter *self);
