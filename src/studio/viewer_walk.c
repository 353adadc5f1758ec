// A viewer's camera in first person.
#include "studio/viewer.h"

#include "base/error.h"
#include "studio/framing.h"

// In heights of the eye.
static const double shoulder_room = 0.2, tallest_stair = 0.3;

// 1.6 metres. A model that is too small or too large to be a place in metres gets a height in proportion.
static double eye_height(const dio_subject_state *subject) {
    double radius = subject->extent.framed.radius;
    return radius >= 2 && radius <= 300 ? 1.6 : radius / 5;
}

static dio_status cast(dio_viewer viewer, dio_dvec3 from, dio_dvec3 direction, double reach, dio_ray_hit *out) {
    return dio_viewer_raycast(viewer, (dio_world_ray){from, dio_narrow3(direction), (float)reach}, out, NULL);
}

dio_status dio_viewer_enter(dio_viewer viewer) {
    dio_live_viewer *self = NULL;
    dio_subject_state *subject = NULL;
    DIO_TRY(dio_viewer_open(viewer, &self, &subject));
    DIO_TRY(dio_measure_subject(subject));
    const dio_dvec3 up = subject->shot.up, center = subject->extent.framed.center;
    const double height = eye_height(subject);
    // The floor is sought from knee height, which passes under most furniture.
    dio_dvec3 feet = dio_along(center, up, subject->extent.floor - dio_ddot(center, up));
    dio_ray_hit floor;
    DIO_TRY(cast(viewer, dio_along(feet, up, tallest_stair * height), dio_dscale(up, -1), INFINITY, &floor));
    if (!floor.is_hit || floor.is_back_face) DIO_TRY(cast(viewer, center, dio_dscale(up, -1), INFINITY, &floor));
    const dio_basis axes = dio_orbit_axes(up, subject->shot.azimuth, 0);
    dio_free_camera(self);
    self->camera.view.eye = dio_along(floor.is_hit ? floor.position : feet, up, height);
    self->camera.view.forward = axes.forward;
    self->camera.view.up = axes.up;
    self->camera.view.ortho_height = 0;
    self->camera.distance = height;
    return DIO_OK;
}

// Takes from `move` what would go into a wall. In a corner that leaves nothing.
static dio_status slide_along_walls(dio_viewer viewer, dio_dvec3 eye, double height, dio_dvec3 *move) {
    for (int walls = 0; dio_dlength(*move) > 1e-6 * height; walls++) {
        dio_ray_hit wall;
        DIO_TRY(cast(viewer, eye, dio_dnormalize(*move), dio_dlength(*move) + shoulder_room * height, &wall));
        if (!wall.is_hit) return DIO_OK;
        if (walls) break;
        const dio_dvec3 normal = dio_widen3(wall.normal);
        *move = dio_along(*move, normal, -dio_ddot(*move, normal));
    }
    *move = (dio_dvec3){0, 0, 0};
    return DIO_OK;
}

// How much higher the floor is under `to` than under `from`; 0 across a table's edge or a drop.
static dio_status rise_of_floor(dio_viewer viewer, dio_dvec3 from, dio_dvec3 to, dio_dvec3 up, double height,
                                double *out) {
    dio_ray_hit before, after;
    DIO_TRY(cast(viewer, from, dio_dscale(up, -1), 2 * height, &before));
    DIO_TRY(cast(viewer, to, dio_dscale(up, -1), 2 * height, &after));
    double rise = dio_ddot(dio_dsub(after.position, before.position), up);
    *out = before.is_hit && after.is_hit && fabs(rise) <= tallest_stair * height ? rise : 0;
    return DIO_OK;
}

dio_status dio_viewer_walk(dio_viewer viewer, dio_vec2 look, dio_vec3 step) {
    dio_live_viewer *self = NULL;
    dio_subject_state *subject = NULL;
    DIO_TRY(dio_viewer_open(viewer, &self, &subject));
    float motion = fabsf(look.x) + fabsf(look.y) + fabsf(step.x) + fabsf(step.y) + fabsf(step.z);
    if (!isfinite(motion)) return dio_fail(DIO_ARGUMENT, "", "the look and the step must be finite");
    if (motion == 0) return DIO_OK;
    DIO_TRY(dio_measure_subject(subject));
    const dio_dvec3 up = subject->shot.up, eye = self->camera.view.eye;
    const double height = eye_height(subject);
    dio_orbit_camera turned = self->camera;
    dio_orbit_steer(&turned, up, subject->extent.framed.radius, look, (dio_vec2){0, 0}, 0);

    const dio_dvec3 right = dio_view_axes(&turned.view).right, ahead = dio_dcross(up, right);
    dio_dvec3 move = dio_dscale(dio_along(dio_along(dio_dscale(right, step.x), up, step.y), ahead, step.z), height);
    double rise = 0;
    DIO_TRY(slide_along_walls(viewer, eye, height, &move));
    if (!dio_dis_zero(move)) DIO_TRY(rise_of_floor(viewer, eye, dio_dadd(eye, move), up, height, &rise));
    turned.view.eye = dio_along(dio_dadd(eye, move), up, rise);
    self->camera = turned;
    dio_free_camera(self);
    return DIO_OK;
}
