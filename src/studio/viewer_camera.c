// Where a viewer's camera is, and the calls that orbit it.
#include "studio/viewer.h"

#include "base/error.h"
#include "base/options.h"
#include "studio/framing.h"
#include "studio/shot.h"

DIO_DEFINE_DEFAULTS(dio_viewer_orbit, dio_viewer_orbit, ortho_height, .distance = 1, .fov = 45);

dio_status dio_follow_camera(dio_live_viewer *self, dio_subject_state *subject) {
    if (self->followed_camera == DIO_NO_INDEX) return DIO_OK;
    DIO_TRY(dio_measure_subject(subject));
    DIO_TRY(dio_subject_camera_view(subject, self->followed_camera, self->time, &self->camera.view));
    dio_orbit_about(&self->camera, subject->extent.framed.center, subject->extent.framed.radius);
    return DIO_OK;
}

dio_status dio_put_camera_home(dio_live_viewer *self, dio_subject_state *subject) {
    const dio_shot *shot = &subject->shot;
    self->painter.is_stale = true;
    self->followed_camera = shot->camera;
    if (shot->camera != DIO_NO_INDEX) return dio_follow_camera(self, subject);
    DIO_TRY(dio_place_camera(subject, &self->camera.view));
    const dio_ball framed = subject->extent.framed;
    dio_orbit_about(&self->camera, dio_is_automatic(shot->target) ? framed.center : shot->target, framed.radius);
    return DIO_OK;
}

// The planes of a model's camera suit only the place where it stands.
void dio_free_camera(dio_live_viewer *self) {
    if (self->followed_camera != DIO_NO_INDEX) self->camera.view.near_plane = self->camera.view.far_plane = NAN;
    self->followed_camera = DIO_NO_INDEX;
    self->painter.is_stale = true;
}

dio_status dio_viewer_reset_camera(dio_viewer viewer) {
    dio_live_viewer *self = NULL;
    dio_subject_state *subject = NULL;
    DIO_TRY(dio_viewer_open(viewer, &self, &subject));
    return dio_put_camera_home(self, subject);
}

dio_status dio_viewer_frame(dio_viewer viewer) {
    dio_live_viewer *self = NULL;
    dio_subject_state *subject = NULL;
    DIO_TRY(dio_viewer_open(viewer, &self, &subject));
    DIO_TRY(dio_measure_subject(subject));
    const dio_ball framed = subject->extent.framed;
    dio_shot_view view = self->camera.view;
    view.near_plane = view.far_plane = NAN;
    if (view.ortho_height > 0) view.ortho_height = 2 * framed.radius / fmin(dio_view_aspect(&view), 1);
    DIO_TRY(dio_frame_subject(subject, (dio_dvec3){DIO_AUTOMATIC, 0, 0}, &view));
    dio_free_camera(self);
    self->camera.view = view;
    dio_orbit_about(&self->camera, framed.center, framed.radius);
    return DIO_OK;
}

dio_status dio_viewer_steer(dio_viewer viewer, dio_vec2 turn, dio_vec2 slide, float zoom) {
    dio_live_viewer *self = NULL;
    dio_subject_state *subject = NULL;
    DIO_TRY(dio_viewer_open(viewer, &self, &subject));
    float motion = fabsf(turn.x) + fabsf(turn.y) + fabsf(slide.x) + fabsf(slide.y) + fabsf(zoom);
    if (!isfinite(motion)) return dio_fail(DIO_ARGUMENT, "", "the turn, the slide and the zoom must be finite");
    if (motion == 0) return DIO_OK;
    dio_free_camera(self);
    dio_orbit_steer(&self->camera, subject->shot.up, subject->extent.framed.radius, turn, slide, zoom);
    return DIO_OK;
}

// ---- As numbers ----

dio_status dio_viewer_get_orbit(dio_viewer viewer, dio_viewer_orbit *out) {
    dio_live_viewer *self = NULL;
    dio_subject_state *subject = NULL;
    DIO_TRY(dio_viewer_open(viewer, &self, &subject));
    dio_viewer_orbit orbit = dio_viewer_orbit_defaults();
    orbit.pivot = dio_orbit_pivot(&self->camera);
    dio_orbit_angles(subject->shot.up, self->camera.view.forward, &orbit.azimuth, &orbit.elevation);
    orbit.distance = self->camera.distance;
    orbit.fov = self->camera.view.fov;
    orbit.ortho_height = self->camera.view.ortho_height;
    return dio_write_result(out, &orbit, "out");
}

dio_status dio_viewer_set_orbit(dio_viewer viewer, const dio_viewer_orbit *given) {
    dio_live_viewer *self = NULL;
    dio_subject_state *subject = NULL;
    dio_viewer_orbit orbit = dio_viewer_orbit_defaults();
    DIO_TRY(dio_viewer_open(viewer, &self, &subject));
    DIO_REQUIRE(given);
    DIO_TRY(dio_read_options(&orbit, given, "orbit"));
    if (!(orbit.distance > 0) || !isfinite(orbit.azimuth + orbit.elevation)) {
        return dio_fail(DIO_ARGUMENT, "orbit", "needs finite angles, and a distance above 0");
    }
    const dio_basis axes = dio_orbit_axes(subject->shot.up, orbit.azimuth, orbit.elevation);
    dio_shot_view view = self->camera.view, checked;
    view.eye = dio_along(orbit.pivot, axes.forward, -orbit.distance);
    view.forward = axes.forward;
    view.up = axes.up;
    view.fov = orbit.fov;
    view.ortho_height = orbit.ortho_height;
    DIO_TRY(dio_read_shot_view(&view, &subject->shot, &checked));
    self->camera = (dio_orbit_camera){view, orbit.distance};
    dio_free_camera(self);
    return DIO_OK;
}

dio_status dio_viewer_get_camera(dio_viewer viewer, dio_camera *out) {
    dio_live_viewer *self = NULL;
    dio_subject_state *subject = NULL;
    dio_camera camera;
    DIO_TRY(dio_viewer_open(viewer, &self, &subject));
    DIO_TRY(dio_measure_subject(subject));
    DIO_TRY(dio_camera_of_view(&self->camera.view, subject->extent.scene, subject->extent.framed, &camera));
    return dio_write_result(out, &camera, "out");
}
