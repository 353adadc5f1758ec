#include "staging.h"

#include "failure.h"

enum { MOST_MEASURED_POSES = 72 };

static bool turn(const staging *set, double angle) {
    dio_dvec3 axis = unit(set->given->up);
    dio_vec3 half = narrow(times(axis, sin(angle / 2)));
    dio_dtransform pose = DIO_DTRANSFORM_IDENTITY;
    pose.quaternion = (dio_quat){half.x, half.y, half.z, (float)cos(angle / 2)};
    pose.position = minus(set->pivot, rotated(set->pivot, axis, angle));
    return ok(dio_stage_place(set->model->stage, 0, &pose, 1, 0));
}

// A sequence stops one frame short of where it began, so that it loops.
static double time_of(const staging *set, uint32_t frame) {
    if (set->given->views) return set->given->listed_views[frame].time;
    double time = set->given->time + set->model->duration * frame / set->frame_count;
    return set->frame_count > 1 && set->model->duration > 0 ? fmod(time, set->model->duration) : time;
}

static bool play_animation_of(const staging *set, uint32_t frame) {
    uint32_t index = set->given->views ? set->given->listed_views[frame].animation : DIO_NO_INDEX;
    uint32_t count = dio_model_count(set->model->model, DIO_MODEL_ANIMATIONS);
    if (index != DIO_NO_INDEX && index >= count) {
        return fail("%s: \"animation\" is %u, and the model has %u, numbered from 0", set->given->views, index, count);
    }
    return subject_play(set->model, index == DIO_NO_INDEX ? set->animation : index);
}

// For measuring, a turntable turns the model.
static bool pose_frame(const staging *set, uint32_t frame) {
    return play_animation_of(set, frame) &&
           (!set->given->turntable || turn(set, 2 * M_PI * frame / set->frame_count)) &&
           subject_pose(set->model, time_of(set, frame), false);
}

static uint32_t measuring_step(const staging *set) {
    if (!set->given->turntable && set->model->duration == 0) return set->frame_count;
    return (set->frame_count + MOST_MEASURED_POSES - 1) / MOST_MEASURED_POSES;
}

// Grows the sphere about its centre, by a tenth more where some poses go unmeasured.
static bool measure_every_pose(staging *set, double *level) {
    uint32_t step = measuring_step(set);
    for (uint32_t frame = step; frame < set->frame_count; frame += step) {
        sphere now;
        double lowest;
        if (!pose_frame(set, frame) || !subject_measure(set->model, set->given->up, &now, &lowest)) return false;
        set->reach.radius = fmax(set->reach.radius, length_of(minus(now.center, set->reach.center)) + now.radius);
        *level = fmin(*level, lowest);
    }
    if (step > 1 && step < set->frame_count) set->reach.radius *= 1.1;
    return true;
}

static bool frame_every_pose(staging *set) {
    const settings *given = set->given;
    outline shape;
    outline_begin(&shape, set->reach, set->view.axes);
    for (uint32_t frame = 0, step = measuring_step(set); frame < set->frame_count; frame += step) {
        if (!pose_frame(set, frame) || !outline_add(&shape, &set->model->content, set->frame_count / step))
            return false;
    }
    viewpoint_frame(&set->view, &shape, aspect_of(given->size), given->ground ? FILL_ON_GROUND : USUAL_FILL,
                    was_given(given, "target") ? &given->target : NULL);
    return true;
}

bool staging_prepare(const settings *given, subject *model, staging *out) {
    *out =
        (staging){.given = given, .model = model, .frame_count = sequence_length(given) ? sequence_length(given) : 1};
    out->animation = model->animation;
    bool is_motionless = !given->turntable && model->animation == DIO_NO_INDEX;
    if (given->frames && is_motionless && given->command != COMMAND_BATCH) {
        return fail("the model has no animation for --frames; --turntable turns it");
    }
    double level;
    if (!pose_frame(out, 0) || !subject_measure(model, given->up, &out->reach, &level)) return false;
    out->pivot = was_given(given, "target") ? given->target : out->reach.center;
    out->view = viewpoint_from_flags(given, out->reach);
    bool is_placed = given->camera || given->views || was_given(given, "eye");
    ground_border shown = {&out->view, aspect_of(given->size)};
    return measure_every_pose(out, &level) && (is_placed || frame_every_pose(out)) &&
           (!given->ground ||
            ground_lay(&out->floor, given->up, level, is_placed || given->ortho > 0 ? NULL : &shown, &out->reach));
}

// For drawing, the camera and the environment go round the model instead, so that a sidecar's camera is in the model's
// own coordinates.
static void orbit(const staging *set, double angle, listed_view *shot, sphere *reach) {
    dio_dvec3 axis = unit(set->given->up);
    basis *axes = &shot->view.axes;
    *axes =
        (basis){rotated(axes->right, axis, angle), rotated(axes->up, axis, angle), rotated(axes->forward, axis, angle)};
    shot->view.eye = plus(set->pivot, rotated(minus(shot->view.eye, set->pivot), axis, angle), 1);
    reach->center = plus(set->pivot, rotated(minus(reach->center, set->pivot), axis, angle), 1);
    shot->environment_rotation += angle / radians(1);
}

bool staging_set_frame(const staging *set, uint32_t frame, listed_view *out_shot, dio_camera *out_camera) {
    const settings *given = set->given;
    if (!play_animation_of(set, frame)) return false;
    *out_shot = given->views
                    ? given->listed_views[frame]
                    : (listed_view){set->view, given->size, time_of(set, frame), 0, given->environment_rotation};
    out_shot->animation = set->model->animation;
    sphere reach = set->reach;
    if (given->views && set->model->duration > 0) reach.radius *= 2; // a view's time may be any, and is not measured
    if (given->turntable) orbit(set, -2 * M_PI * frame / set->frame_count, out_shot, &reach);
    return (!given->turntable || turn(set, 0)) && subject_pose(set->model, out_shot->time, false) &&
           (!given->camera || viewpoint_from_model(given, set->model, &out_shot->view)) &&
           viewpoint_to_camera(&out_shot->view, reach, aspect_of(out_shot->size), out_camera);
}
