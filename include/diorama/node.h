// A tree of transforms whose world matrices are computed when they are read. Layer: scene.
//
// Nodes suit articulated parts; for thousands of objects see hierarchy.h and instances.h. A tree may be of any depth.
// Reading a matrix may update the tree, so a tree belongs to one thread at a time, even for reading.
#ifndef DIORAMA_NODE_H
#define DIORAMA_NODE_H

#include <diorama/transform.h>

DIO_HANDLE_TYPE(dio_node);

typedef struct dio_node_options {
    size_t struct_size;
    dio_transform transform;  // the identity
    bool visible;             // true. Like the label, it is the application's: the library does not read it
    const char *label;        // copied; NULL for none
    const dio_node *children; // taken from their present parents
    size_t child_count;
} dio_node_options;
DIO_DEFAULTS(dio_node_options, dio_node);

// A new root. A transform that is not finite, or has a zero quaternion, is DIO_SCENE_VALUE, here and below.
DIO_API dio_status dio_node_create(const dio_node_options *options, dio_node *out);

// Its children become roots, and keep their local transforms.
DIO_API void dio_node_destroy(dio_node node);

// Destroys the node and all of its descendants.
DIO_API void dio_node_destroy_tree(dio_node node);

// ---- The local transform ----

// Changes the fields that `values` has, all or none. A quaternion is stored normalised.
DIO_API dio_status dio_node_set(dio_node node, const dio_transform_values *values);

// The same for one field. `rotation` is intrinsic XYZ Euler angles.
DIO_API dio_status dio_node_set_position(dio_node node, dio_vec3 position);
DIO_API dio_status dio_node_set_rotation(dio_node node, dio_vec3 rotation);
DIO_API dio_status dio_node_set_quaternion(dio_node node, dio_quat quaternion);
DIO_API dio_status dio_node_set_scale(dio_node node, dio_vec3 scale);

// Turns the node's -Z towards a point in world space; `up` is in world space too, and NULL is +Y. A target at the node
// itself gives no rotation. Fails with DIO_SPATIAL_SINGULAR if the parent's world matrix has no inverse.
DIO_API dio_status dio_node_look_at(dio_node node, dio_vec3 target, const dio_vec3 *up);

// Relative to the parent.
DIO_API dio_status dio_node_get_transform(dio_node node, dio_transform *out);
DIO_API dio_status dio_node_get_local_matrix(dio_node node, dio_mat4 *out);

// These recompute what is stale, and fail with DIO_SCENE_VALUE if a product is too large for float.
DIO_API dio_status dio_node_get_world_matrix(dio_node node, dio_mat4 *out);
DIO_API dio_status dio_node_get_world_position(dio_node node, dio_vec3 *out);

// ---- The application's fields ----

// The label is copied. NULL removes it, and reads back as NULL. *out lasts until the label changes.
DIO_API dio_status dio_node_set_label(dio_node node, const char *label);
DIO_API dio_status dio_node_get_label(dio_node node, const char **out);

// The node's own flag, which its children do not inherit.
DIO_API dio_status dio_node_set_visible(dio_node node, bool visible);
DIO_API dio_status dio_node_get_visible(dio_node node, bool *out);

// ---- The tree ----

// Makes the nodes the last children of `parent`, all or none, with their local transforms unchanged. Fails with
// DIO_SCENE_CYCLE if one would be its own ancestor. In C: dio_node_add(arm, DIO_LIST(dio_node, claw, lamp)).
DIO_API dio_status dio_node_add(dio_node parent, const dio_node *children, size_t count);

// Makes roots of those that are children of `parent`, and leaves the others alone.
DIO_API dio_status dio_node_remove(dio_node parent, const dio_node *children, size_t count);
DIO_API dio_status dio_node_remove_from_parent(dio_node node);

// Moves the node under `parent` (a null handle for none), and changes its local transform so that it stays where it is
// in the world. Fails with DIO_SPATIAL_SINGULAR or DIO_SPATIAL_SHEAR where no transform can do that.
DIO_API dio_status dio_node_reparent(dio_node node, dio_node parent);

// *out is null for a root.
DIO_API dio_status dio_node_get_parent(dio_node node, dio_node *out);

// Writes the first `capacity` children in order, and says how many there are. `out` may be NULL if `capacity` is 0.
DIO_API dio_status dio_node_get_children(dio_node node, dio_node *out, size_t capacity, size_t *out_count);

// Any status but DIO_OK ends the traversal, and is its result.
typedef dio_status (*dio_node_visit_fn)(dio_node node, void *user);

// Visits the node, then each child's subtree in order. `visit` may change the children of the node that it is given.
// It may also detach or destroy that node, whose descendants are then passed over. Other changes to the tree are safe,
// but leave it open which nodes are visited.
DIO_API dio_status dio_node_traverse(dio_node node, dio_node_visit_fn visit, void *user);

#endif
