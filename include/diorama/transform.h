// Composing, multiplying, inverting and decomposing matrices, one at a time or in batches. Layer: scene.
//
// A single call computes in double and rounds once, and its output may be one of its inputs. A number that is not
// finite, a zero quaternion or a result too large for float is DIO_SCENE_VALUE. A matrix is affine when m[3], m[7],
// m[11] and m[15] are exactly 0, 0, 0 and 1.
#ifndef DIORAMA_TRANSFORM_H
#define DIORAMA_TRANSFORM_H

#include <diorama/types.h>

// Some of a transform's fields; those that are NULL are left as they are.
typedef struct dio_transform_values {
    const dio_vec3 *position;
    const dio_vec3 *rotation;   // intrinsic XYZ Euler angles; not read if there is a quaternion
    const dio_quat *quaternion; // of any length but zero
    const dio_vec3 *scale;
} dio_transform_values;

// The unit quaternion of intrinsic XYZ Euler angles. The pitch about X comes first, so to aim something use the next.
DIO_API dio_quat dio_quat_from_euler(dio_vec3 rotation);

// The rotation that points +Z, which is the front of a glTF model, along `direction`, with +Y as near to `up` as it can
// be. Both may have any length, and `up` is as in dio_look_at. A direction of zero gives no rotation.
DIO_API dio_quat dio_quat_facing(dio_vec3 direction, dio_vec3 up);

// degrees * pi / 180.
DIO_API double dio_deg_to_rad(double degrees);

// Replaces the fields of `transform` that `values` has. A quaternion is stored normalised.
DIO_API dio_status dio_transform_set(dio_transform *transform, const dio_transform_values *values);

// translation * rotation * scale. The quaternion is normalised for the calculation.
DIO_API dio_status dio_compose_matrix(const dio_transform *transform, dio_mat4 *out);

// a * b, affine or not.
DIO_API dio_status dio_multiply_matrices(const dio_mat4 *a, const dio_mat4 *b, dio_mat4 *out);

// Fails with DIO_SPATIAL_SINGULAR if the determinant is zero or the inverse too large for float; there is no epsilon.
DIO_API dio_status dio_invert_affine(const dio_mat4 *matrix, dio_mat4 *out);

// The same for any matrix, such as a projection.
DIO_API dio_status dio_invert_matrix(const dio_mat4 *matrix, dio_mat4 *out);

// inverse(parent_world) * world, both affine.
DIO_API dio_status dio_local_from_world(const dio_mat4 *parent_world, const dio_mat4 *world, dio_mat4 *out);

// The transform that composes to an affine matrix. A mirror comes back as a negative scale.x, and a collapsed axis as a
// zero scale. Fails with DIO_SPATIAL_SHEAR if the cosine between two axes exceeds 1e-4, since no transform has shear.
DIO_API dio_status dio_decompose_matrix(const dio_mat4 *matrix, dio_transform *out);

// ---- Batches ----
//
// A stride is a multiple of 4, and 0 repeats an input's first item (see base.h).
// A batch computes in float, gives the same bits on every processor and any number of threads, and checks
// all of its input before it writes. An output that overlaps an input is DIO_SPATIAL_ALIAS.

// Transforms in the caller's own layout. An array that is NULL stands for no translation, no rotation or a scale of 1.
typedef struct dio_transform_arrays {
    const dio_vec3 *positions;
    size_t position_stride;
    const dio_quat *quaternions;
    size_t quaternion_stride;
    const dio_vec3 *scales;
    size_t scale_stride;
} dio_transform_arrays;

// Describes a plain array of dio_transform, which must not be NULL.
static inline dio_transform_arrays dio_transform_arrays_of(const dio_transform *transforms) {
    dio_transform_arrays arrays = {&transforms->position, sizeof *transforms, &transforms->quaternion,
                                   sizeof *transforms,    &transforms->scale, sizeof *transforms};
    return arrays;
}

// dio_compose_matrix for `count` transforms. `out_stride` is at least sizeof(dio_mat4).
DIO_API dio_status dio_compose_matrices(const dio_transform_arrays *transforms, size_t count, dio_mat4 *out,
                                        size_t out_stride);

// Subtracts `origin` from each position in double, and stores the difference as floats: a far scene keeps its
// precision near the origin. `out` may be the positions of transforms, or &matrices[0].m[12].
DIO_API dio_status dio_rebase_positions(const dio_dvec3 *positions, size_t stride, size_t count, dio_dvec3 origin,
                                        dio_vec3 *out, size_t out_stride);

#endif
