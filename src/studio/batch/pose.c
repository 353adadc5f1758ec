#include "studio/batch/pose.h"

static const char *flaw(dio_status status, const char *message, dio_status *out_status) {
    *out_status = status;
    return message;
}

const char *dio_pose_flaw(const double m[16], dio_status *out_status) {
    double sum = 0, squares[3];
    for (size_t i = 0; i < 16; i++) sum += fabs(m[i]);
    if (!(sum < 1e30)) return flaw(DIO_SCENE_VALUE, "has a number that is not finite, or is past 1e30", out_status);
    if (fabs(m[3]) + fabs(m[7]) + fabs(m[11]) + fabs(m[15] - 1) > 1e-6) {
        return flaw(DIO_SCENE_VALUE, "must have 0, 0, 0, 1 as its last row; it may be transposed", out_status);
    }
    for (size_t i = 0; i < 3; i++) {
        squares[i] = dio_ddot(dio_dvec3_of(m + 4 * i), dio_dvec3_of(m + 4 * i));
        if (squares[i] < 1e-40) return flaw(DIO_SPATIAL_SINGULAR, "has a scale of 0", out_status);
    }
    for (size_t i = 0; i < 3; i++) {
        double dot = dio_ddot(dio_dvec3_of(m + 4 * i), dio_dvec3_of(m + 4 * ((i + 1) % 3)));
        if (dot * dot <= DIO_POSE_TOLERANCE * DIO_POSE_TOLERANCE * squares[i] * squares[(i + 1) % 3]) continue;
        return flaw(DIO_SPATIAL_SHEAR, "has shear: its axes are not at right angles", out_status);
    }
    return NULL;
}

dio_dtransform dio_transform_of_pose(const double m[16]) {
    const dio_dvec3 x = dio_dvec3_of(m), y = dio_dvec3_of(m + 4), z = dio_dvec3_of(m + 8);
    const dio_axes axes = dio_axes_facing(z, y);
    const dio_dvec3 scale = {dio_ddot(x, axes.axis[0]), dio_ddot(y, axes.axis[1]), dio_dlength(z)};
    return (dio_dtransform){dio_dvec3_of(m + 12), dio_quaternion_of_axes(&axes), dio_narrow3(scale), 0};
}
