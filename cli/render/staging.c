#include "render/staging.h"

#include "failure.h"
#include "options/shot.h"

#include <stdlib.h>
#include <string.h>

// ---- Measuring ----

typedef struct ball {
    dio_dvec3 center;
    double radius;
} ball;

static bool measure(const model_file *model, dio_shot shot, dio_subject_info *out) {
    dio_subject subject = {0};
    shot.point_size = DIO_AUTOMATIC;
    *out = dio_subject_info_defaults();
    bool measured = ok(dio_subject_create(model->model, &shot, &subject)) && ok(dio_subject_get_info(subject, out));
    dio_subject_destroy(subject);
    return measured;
}

// The model is measured at rest, so that it has one space in all its pictures.
static bool normalize(const model_file *model, dio_shot shot, user_space *out) {
    const dio_shot_view any_view = dio_shot_view_defaults();
    dio_subject_info info;
    shot.views = &any_view;
    shot.view_count = 1;
    shot.animation = DIO_NO_INDEX;
    shot.time = shot.frame_count = 0;
    shot.turntable = false;
    if (!measure(model, shot, &info)) return false;
    *out = normalized_space(info.center, info.size);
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
            if (!measure(model, self->shot, &info)) return false;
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

// ---- The whole ----

bool stage_shot(const settings *given, const device *gpu, const model_file *model, file_format format, staging *out) {
    const uint32_t count = given->listed_view_count;
    *out = (staging){shot_from_flags(given, format), must(calloc(count + 1, sizeof *out->views)), MODEL_SPACE};
    for (uint32_t i = 0; i < count; i++) out->views[i] = given->listed_views[i].view;
    out->shot.views = out->views;
    out->shot.view_count = count;
    light_views(given, gpu, out);
    if (!choose_from_model(given, model, &out->shot) ||
        (given->normalize && !normalize(model, out->shot, &out->space)) || !place_orbits(given, model, out)) {
        return false;
    }
    const user_space to_model = inverse_space(out->space);
    move_shot(to_model, &out->shot);
    for (uint32_t i = 0; i < count; i++) move_view(to_model, &out->views[i]);
    return true;
}

void staging_free(staging *self) {
    free(self->views);
}
