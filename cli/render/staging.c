#include "render/staging.h"

#include "failure.h"
#include "options/shot.h"
#include "render/measuring.h"

#include <diorama/calibration.h>

#include <stdlib.h>
#include <string.h>

typedef struct ball {
    dio_dvec3 center;
    double radius;
} ball;

// ---- Measuring ----

static bool measure(const model_file *model, const staging *self, const dio_shot *shot, dio_subject_info *out) {
    *out = dio_subject_info_defaults();
    return model->is_scene ? measure_scene(&model->scene, self->composition, shot, out)
                           : measure_model(model->model, *shot, out);
}

// The model is measured at rest, so that it has one space in all its pictures.
static bool normalize(const model_file *model, staging *self) {
    const dio_shot_view any_view = dio_shot_view_defaults();
    dio_shot shot = self->shot;
    dio_subject_info info;
    shot.views = &any_view;
    shot.view_count = 1;
    shot.animation = DIO_NO_INDEX;
    shot.time = shot.frame_count = 0;
    shot.turntable = false;
    if (!measure(model, self, &shot, &info)) return false;
    self->space = normalized_space(info.center, info.size);
    return true;
}

// ---- Views that are given by angles ----

// From there, the ball just fits the narrower side of the picture.
static double fitting_distance(const dio_shot_view *view, double radius) {
    const double aspect = (double)view->width / view->height / view->pixel_aspect;
    return radius / sin(atan(tan(view->fov * RADIANS_A_DEGREE / 2) * fmin(aspect, 1)));
}

static bool place_on_orbit(orbit path, ball subject, dio_shot_view *view) {
    const dio_dvec3 center = subject.center, target = isnan(path.target.x) ? center : path.target;
    const double reach = subject.radius + hypot(target.x - center.x, hypot(target.y - center.y, target.z - center.z));
    const double distance = isnan(path.distance) ? fitting_distance(view, reach) : path.distance;
    return ok(dio_shot_view_orbit(view, target, path.azimuth, path.elevation, distance));
}

// Every normalised model is taken for the unit cube, so that all get the same cameras.
static bool place_orbits(const settings *given, const model_file *model, staging *self) {
    ball subject = {{0, 0, 0}, given->normalize ? sqrt(3) / 2 : 0};
    for (uint32_t i = 0; i < given->listed_view_count; i++) {
        if (!given->listed_views[i].is_on_orbit) continue;
        if (subject.radius == 0) {
            dio_subject_info info;
            if (!measure(model, self, &self->shot, &info)) return false;
            subject = (ball){info.center, info.radius};
        }
        if (!place_on_orbit(given->listed_views[i].orbit, subject, &self->views[i])) return false;
    }
    return true;
}

// ---- Views with their own light ----

static bool any_view_has(const settings *given, const char *environment) {
    for (uint32_t i = 0; i < given->listed_view_count; i++) {
        const char *own = given->listed_views[i].environment;
        if (own && strcmp(own, environment) == 0) return true;
    }
    return false;
}

// A view can have the built-in light only from its shot. If one wants it, the others each name the panorama of --env.
static void light_views(const settings *given, const device *gpu, staging *self) {
    self->shot.panorama = any_view_has(given, "studio") ? (dio_image){0} : gpu->panorama;
    for (uint32_t i = 0; i < given->listed_view_count; i++) {
        const char *own = given->listed_views[i].environment;
        dio_shot_view *view = &self->views[i];
        view->panorama = own ? device_view_panorama(gpu, own) : gpu->panorama;
        if (own && isnan(view->environment_intensity)) view->environment_intensity = given->environment_intensity;
        if (strcmp(own ? own : given->environment, "none") == 0 && !isnan(view->environment_intensity)) {
            view->environment_intensity = 0;
        }
    }
}

// ---- Views for a composition ----

static void make_room_for_views(staging *self, uint32_t count) {
    free(self->views);
    self->shot.views = self->views = must(calloc(count + 1, sizeof *self->views));
    self->shot.view_count = count;
    self->shot.frame_count = 0;
    self->shot.turntable = false;
    self->shot.camera = DIO_NO_INDEX;
    for (uint32_t i = 0; i < count; i++) self->views[i] = dio_shot_view_defaults();
}

// A sequence is seen from where all of the scene shows throughout, unless the eye is given.
static bool place_scene_sequence(const model_file *model, bool is_turntable, staging *self) {
    const dio_shot *shot = &self->shot;
    dio_subject_info info;
    if (!isnan(shot->eye.x))
        return !is_turntable || fail("--eye and --turntable contradict for a scene; ring:N has --distance");
    if (!measure(model, self, shot, &info)) return false;
    for (uint32_t i = 0; i < shot->view_count; i++) {
        const double turn = is_turntable ? 360 * RADIANS_A_DEGREE * i / (double)shot->view_count : 0;
        self->views[i].up = shot->up;
        self->views[i].environment_rotation = shot->environment_rotation - turn;
        const orbit path = {shot->azimuth - turn, shot->elevation, NAN, shot->target};
        if (!place_on_orbit(path, (ball){info.center, info.radius}, &self->views[i])) return false;
    }
    return true;
}

static bool list_scene_views(const model_file *model, staging *self) {
    const dio_shot asked = self->shot;
    const double duration = self->info.duration;
    dio_shot_view framed = dio_shot_view_defaults();
    if (asked.frame_count && !asked.turntable && duration == 0) {
        return fail("no object has an \"animation\" for --frames; --turntable turns the scene");
    }
    if (!frame_scene(&model->scene, self->composition, &asked, &framed)) return false;
    make_room_for_views(self, asked.frame_count ? asked.frame_count : 1);
    for (uint32_t i = 0; i < self->shot.view_count; i++) {
        self->views[i] = framed;
        self->views[i].time = asked.time;
        if (asked.frame_count > 1 && duration > 0)
            self->views[i].time = fmod(asked.time + duration * i / asked.frame_count, duration);
    }
    return !asked.frame_count || place_scene_sequence(model, asked.turntable, self);
}

// Gives the view the axes that it is drawn with, which are of unit length and at right angles.
static bool square_up(dio_shot_view *view) {
    dio_shot_view in_perspective = *view;
    dio_calibration calibration = dio_calibration_defaults();
    const double *pose = calibration.camera_to_world;
    in_perspective.ortho_height = 0;
    in_perspective.near_plane = DIO_AUTOMATIC;
    if (!ok(dio_shot_view_get_calibration(&in_perspective, DIO_CAMERA_AXES_OPENGL, &calibration))) return false;
    view->up = (dio_dvec3){pose[4], pose[5], pose[6]};
    view->forward = (dio_dvec3){-pose[8], -pose[9], -pose[10]};
    return true;
}

static bool stage_scene(const model_file *model, staging *self) {
    if (!measure(model, self, &self->shot, &self->info)) return false;
    self->info.duration = scene_duration(&model->scene);
    self->info.instance_count = model->scene.object_count;
    for (size_t i = 0; i < self->shot.view_count; i++) {
        if (!square_up(&self->views[i])) return false;
    }
    if (!self->shot.view_count && !list_scene_views(model, self)) return false;
    self->info.view_count = (uint32_t)self->shot.view_count;
    return true;
}

// The subject has placed the cameras, and a composition of the model takes over.
static bool compose_lone_model(const model_file *model, staging *self) {
    const uint32_t count = self->info.view_count;
    dio_shot_view *views = must(calloc(count, sizeof *views));
    bool going = true;
    for (uint32_t i = 0; going && i < count; i++) {
        views[i] = dio_shot_view_defaults();
        going = ok(dio_subject_get_view(self->subject, i, &views[i]));
    }
    dio_subject_destroy(self->subject);
    self->subject = (dio_subject){0};
    make_room_for_views(self, count);
    memcpy(self->views, views, count * sizeof *views);
    free(views);
    self->lone_object = model->scene.objects->placed;
    self->lone_object.scene = self->shot.scene;
    self->lone_object.variant = self->shot.variant;
    return going && ok(dio_composition_create(&self->composition)) &&
           ok(dio_composition_add(self->composition, &self->lone_object, NULL));
}

// ---- The whole ----

// A subject's captures draw on every back end, but these need the call that draws many views.
static bool needs_composition(const settings *given) {
    bool needs = given->fast || given->labels || has_flow(given->layers);
    for (uint32_t i = 0; i < given->listed_view_count; i++)
        needs = needs || count_distortion(&given->listed_views[i].view);
    return needs;
}

static bool place_cameras(const settings *given, const model_file *model, staging *self) {
    if ((given->normalize && !normalize(model, self)) || !place_orbits(given, model, self)) return false;
    const user_space to_model = inverse_space(self->space);
    move_shot(to_model, &self->shot);
    for (uint32_t i = 0; i < given->listed_view_count; i++) move_view(to_model, &self->views[i]);
    return true;
}

bool stage_shot(const settings *given, const device *gpu, const model_file *model, file_format format, staging *out) {
    *out = (staging){.shot = shot_from_flags(given, format), .info = dio_subject_info_defaults(), .space = MODEL_SPACE};
    if (given->views || given->listed_view_count) make_room_for_views(out, given->listed_view_count);
    for (uint32_t i = 0; i < given->listed_view_count; i++) out->views[i] = given->listed_views[i].view;
    light_views(given, gpu, out);
    if (!choose_from_model(given, model, &out->shot) ||
        (model->is_scene && !compose(&model->scene, &out->composition)) || !place_cameras(given, model, out)) {
        return false;
    }
    if (model->is_scene) return stage_scene(model, out);
    return ok(dio_subject_create(model->model, &out->shot, &out->subject)) &&
           ok(dio_subject_get_info(out->subject, &out->info)) &&
           (!needs_composition(given) || compose_lone_model(model, out));
}

void staging_free(staging *self) {
    dio_subject_destroy(self->subject);
    dio_composition_destroy(self->composition);
    free(self->views);
    self->views = NULL;
}
