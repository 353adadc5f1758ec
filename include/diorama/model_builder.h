// Makes a dio_model without a file, so that a program's own content can be placed, animated and framed like a loaded
// one. Layer: model.
//
// Each call that adds a part copies it into the list of its kind, and writes its index to `out_index` unless
// that is NULL. `name` may be NULL. An index may name only what has been added already (else DIO_ARGUMENT), except that
// a node's parent and skin, and the nodes of a skin or a scene, may come later. A builder is one object.
#ifndef DIORAMA_MODEL_BUILDER_H
#define DIORAMA_MODEL_BUILDER_H

#include <diorama/model.h>

DIO_HANDLE_TYPE(dio_model_builder);

// Of the options, the limits and `generate_tangents` apply. A part that is refused may still count against the limits.
DIO_API dio_status dio_model_builder_create(const dio_model_options *options, dio_model_builder *out);

// Gives up a builder that has not been finished.
DIO_API void dio_model_builder_destroy(dio_model_builder builder);

// Makes the model, with tangents where materials need them, and destroys the builder whether or not that succeeds.
// Fails with DIO_MODEL_INVALID if an index names a part that never came, or if nodes form a cycle.
DIO_API dio_status dio_model_builder_finish(dio_model_builder builder, dio_model *out);

// The material gets an id of its own. The images and textures of its maps stay the caller's, and must outlive the
// model.
DIO_API dio_status dio_model_builder_add_material(dio_model_builder builder, const char *name,
                                                  const dio_material *material, uint32_t *out_index);

// Its layout is frozen.
typedef struct dio_model_primitive {
    dio_mesh mesh;
    uint32_t material; // DIO_NO_INDEX for the default one
    uint32_t reserved;
} dio_model_primitive;

// Copies the meshes, which the caller may then destroy. Their morph targets have weight 0 at rest.
DIO_API dio_status dio_model_builder_add_mesh(dio_model_builder builder, const char *name,
                                              const dio_model_primitive *primitives, size_t count, uint32_t *out_index);

// The light shines from the node that carries it, along that node's -Z: its own place and direction are ignored.
DIO_API dio_status dio_model_builder_add_light(dio_model_builder builder, const char *name, const dio_light *light,
                                               uint32_t *out_index);

// Reads `fov`, `height`, `aspect` and the two planes. The camera looks along the -Z of the node that carries it.
DIO_API dio_status dio_model_builder_add_camera(dio_model_builder builder, const char *name,
                                                const dio_stage_camera *camera, uint32_t *out_index);

// `morph_weight_count` is ignored. A pose that is not finite is DIO_SCENE_VALUE.
DIO_API dio_status dio_model_builder_add_node(dio_model_builder builder, const char *name, const dio_model_node *node,
                                              uint32_t *out_index);

// `joints` are nodes, at least one. `inverse_binds` has a matrix for each, or is NULL if they are all the identity.
DIO_API dio_status dio_model_builder_add_skin(dio_model_builder builder, const char *name, const uint32_t *joints,
                                              const dio_mat4 *inverse_binds, size_t count, uint32_t *out_index);

// A scene shows those nodes and all below them. The first scene is the default; a model without any shows every node.
DIO_API dio_status dio_model_builder_add_scene(dio_model_builder builder, const char *name, const uint32_t *nodes,
                                               size_t count, uint32_t *out_index);

// Each comment gives the numbers in one value.
typedef enum dio_node_property {
    DIO_NODE_TRANSLATION,   // 3
    DIO_NODE_ROTATION,      // 4: a quaternion of unit length
    DIO_NODE_SCALE,         // 3
    DIO_NODE_MORPH_WEIGHTS, // as many as the node's mesh has morph targets
    DIO_NODE_VISIBILITY,    // 1, which is 0 or 1
} dio_node_property;

// As glTF 2.0 defines them.
typedef enum dio_interpolation {
    DIO_INTERPOLATE_LINEAR,
    DIO_INTERPOLATE_STEP,
    DIO_INTERPOLATE_CUBIC, // each key has three values: the tangent before it, itself, and the tangent after it
} dio_interpolation;

// The keys that move one property of one node. Its layout is frozen.
typedef struct dio_model_channel {
    uint32_t node;
    dio_node_property property;
    dio_interpolation interpolation;
    uint32_t key_count;  // at least 1
    const float *times;  // in seconds, none before the one before it
    const float *values; // all finite
} dio_model_channel;

// Of two channels that move the same thing, the later is kept.
DIO_API dio_status dio_model_builder_add_animation(dio_model_builder builder, const char *name,
                                                   const dio_model_channel *channels, size_t count,
                                                   uint32_t *out_index);

#endif
