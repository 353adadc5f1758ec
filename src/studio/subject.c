#include "studio/subject.h"

#include "base/error.h"
#include "base/handle.h"
#include "base/memory.h"
#include "base/options.h"
#include "studio/framing.h"
#include "studio/shot.h"

#include <string.h>

static const dio_kind subject_kind = {"subject"};

DIO_DEFINE_DEFAULTS(dio_subject_info, dio_subject_info, size, .animation = DIO_NO_INDEX);

dio_subject_state *dio_subject_get(dio_subject subject) {
    return dio_handle_get(&subject_kind, subject.id, "subject");
}

bool dio_subject_is_live(uint64_t id) {
    return dio_handle_find(&subject_kind, id) != NULL;
}

dio_status dio_check_model_index(dio_model model, dio_model_list list, const char *field, uint32_t index) {
    uint32_t count = dio_model_count(model, list);
    if (index == DIO_NO_INDEX || index < count) return DIO_OK;
    return dio_fail(DIO_ARGUMENT, field, "is %u, and the model has %u, numbered from 0", index, count);
}

// ---- Poses ----

dio_status dio_subject_pose(dio_subject_state *subject, dio_moment moment) {
    if (!subject->stage.id) return DIO_OK;
    if (moment.animation == DIO_NO_INDEX) moment.time = 0;
    if (moment.animation == subject->posed.animation && moment.time == subject->posed.time) return DIO_OK;
    DIO_TRY(dio_check_model_index(subject->model, DIO_MODEL_ANIMATIONS, "animation", moment.animation));
    dio_playback playback = dio_playback_defaults();
    playback.animation = moment.animation;
    playback.time = moment.time;
    playback.loop = false;
    subject->posed.time = NAN;
    DIO_TRY(dio_stage_animate(subject->stage, 0, &playback, 1, 0));
    DIO_TRY(dio_stage_update(subject->stage, &subject->content));
    DIO_TRY(dio_surfaces_gather(&subject->surfaces, subject->stage, &subject->content, &subject->shot));
    subject->posed = moment;
    return DIO_OK;
}

// ---- Views ----

uint32_t dio_subject_view_count(const dio_subject_state *subject) {
    return subject->shot.view_count ? (uint32_t)subject->shot.view_count : DIO_MAX(subject->shot.frame_count, 1);
}

static dio_moment listed_moment(const dio_shot *shot, size_t index) {
    const dio_shot_view *view = dio_listed_view(shot, index);
    bool has_animation = DIO_HAS_FIELD(view, animation) && view->animation != DIO_NO_INDEX;
    return (dio_moment){has_animation ? view->animation : shot->animation, DIO_HAS_FIELD(view, time) ? view->time : 0};
}

bool dio_subject_moves(const dio_subject_state *subject) {
    bool moves = subject->duration > 0;
    for (size_t i = 0; !moves && i < subject->shot.view_count; i++) {
        moves = listed_moment(&subject->shot, i).animation != DIO_NO_INDEX;
    }
    return moves;
}

// A sequence stops one frame short of where it began, so that it loops.
dio_moment dio_subject_moment_of(const dio_subject_state *subject, uint32_t view) {
    const dio_shot *shot = &subject->shot;
    if (shot->view_count) return listed_moment(shot, view);
    if (shot->frame_count < 2 || subject->duration == 0) return (dio_moment){shot->animation, shot->time};
    double time = shot->time + subject->duration * view / shot->frame_count;
    return (dio_moment){shot->animation, fmod(time, subject->duration)};
}

double dio_subject_turn_of(const dio_subject_state *subject, uint32_t view) {
    return subject->shot.turntable ? 2 * DIO_PI * view / subject->shot.frame_count : 0;
}

dio_status dio_subject_camera_view(dio_subject_state *subject, uint32_t camera, double time, dio_shot_view *out) {
    dio_stage_camera placed = dio_stage_camera_defaults();
    DIO_TRY(dio_subject_pose(subject, (dio_moment){subject->shot.animation, time}));
    DIO_TRY(dio_stage_get_camera(subject->stage, 0, camera, &placed));
    DIO_TRY(dio_read_shot_view(NULL, &subject->shot, out));
    out->time = time;
    out->near_plane = subject->shot.near_plane;
    out->far_plane = subject->shot.far_plane;
    dio_look_through(out, &placed);
    return DIO_OK;
}

// Turning the camera and the environment one way looks like turning the model the other way. It uploads nothing, and
// leaves the camera in the model's own space, where datasets want it.
static void turn_view(const dio_subject_state *subject, double turn, dio_shot_view *view) {
    dio_dvec3 up = subject->shot.up, pivot = subject->extent.pivot;
    view->eye = dio_dadd(pivot, dio_drotate(dio_dsub(view->eye, pivot), up, -turn));
    view->forward = dio_drotate(view->forward, up, -turn);
    view->up = dio_drotate(view->up, up, -turn);
    view->environment_rotation -= turn;
}

dio_status dio_subject_view(dio_subject_state *subject, uint32_t index, dio_shot_view *out) {
    const dio_shot *shot = &subject->shot;
    if (shot->view_count) return dio_read_shot_view(dio_listed_view(shot, index), shot, out);
    double time = dio_subject_moment_of(subject, index).time, turn = dio_subject_turn_of(subject, index);
    if (shot->camera != DIO_NO_INDEX) return dio_subject_camera_view(subject, shot->camera, time, out);
    *out = subject->first_view;
    out->time = time;
    if (turn != 0) turn_view(subject, turn, out);
    return DIO_OK;
}

// ---- Shots ----

static bool needs_an_animation(const dio_shot *shot) {
    bool needs = shot->time > 0 || (shot->frame_count && !shot->turntable);
    for (size_t i = 0; i < shot->view_count; i++) needs = needs || listed_moment(shot, i).time > 0;
    return needs;
}

#define DIFFERS(a, b, field) (memcmp(&(a)->field, &(b)->field, sizeof(a)->field) != 0)

dio_status dio_subject_set_shot(dio_subject_state *subject, const dio_shot *shot) {
    dio_shot next = *shot, *last = &subject->shot;
    if (next.animation == DIO_NO_INDEX && needs_an_animation(shot) &&
        dio_model_count(subject->model, DIO_MODEL_ANIMATIONS)) {
        next.animation = 0;
    }
    DIO_TRY(dio_check_model_index(subject->model, DIO_MODEL_SCENES, "scene", next.scene));
    DIO_TRY(dio_check_model_index(subject->model, DIO_MODEL_VARIANTS, "variant", next.variant));
    DIO_TRY(dio_check_model_index(subject->model, DIO_MODEL_ANIMATIONS, "animation", next.animation));
    DIO_TRY(dio_check_model_index(subject->model, DIO_MODEL_CAMERAS, "camera", next.camera));
    double duration = 0;
    if (next.animation != DIO_NO_INDEX) DIO_TRY(dio_model_get_duration(subject->model, next.animation, &duration));
    if (DIFFERS(&next, last, scene)) DIO_TRY(dio_stage_set_scene(subject->stage, next.scene));
    if (DIFFERS(&next, last, variant)) DIO_TRY(dio_stage_set_variant(subject->stage, next.variant));

    bool restages = DIFFERS(&next, last, scene) || DIFFERS(&next, last, variant) || DIFFERS(&next, last, animation);
    if (restages || DIFFERS(&next, last, double_sided) || DIFFERS(&next, last, clay) ||
        dio_has_built_in_light(&next) != dio_has_built_in_light(last)) {
        subject->posed.time = NAN;
    }
    if (restages || DIFFERS(&next, last, time) || DIFFERS(&next, last, frame_count) || DIFFERS(&next, last, up) ||
        DIFFERS(&next, last, frame_all)) {
        subject->is_measured = false;
    }
    if (restages || DIFFERS(&next, last, shadows)) subject->metered_exposure = NAN;
    subject->shot = next;
    subject->duration = duration;
    return DIO_OK;
}

dio_status dio_subject_size_points(dio_subject_state *subject) {
    const dio_shot *shot = &subject->shot;
    const dio_moment moment = isnan(subject->posed.time) ? dio_subject_moment_of(subject, 0) : subject->posed;
    double width = 0;
    if (!isnan(shot->point_size)) {
        dio_shot_view view;
        DIO_TRY(dio_measure_subject(subject));
        bool is_given = shot->view_count || shot->camera != DIO_NO_INDEX;
        DIO_TRY(is_given ? dio_subject_view(subject, 0, &view) : dio_place_camera(subject, &view));
        const dio_ball ball = subject->extent.framed;
        double distance = fmax(dio_ddot(dio_dsub(ball.center, view.eye), view.forward), ball.radius / 4);
        double height = view.ortho_height > 0 ? view.ortho_height : 2 * distance * tan(view.fov * DIO_PI / 360);
        width = shot->point_size * height / view.height;
    }
    if (width == subject->surfaces.point_width) return DIO_OK;
    subject->surfaces.point_width = width;
    subject->posed.time = NAN;
    return dio_subject_pose(subject, moment);
}

// ---- Life ----

dio_status dio_subject_note_renderer(dio_subject_state *subject, dio_renderer renderer) {
    for (size_t i = 0; i < subject->renderers.count; i++) {
        if (subject->renderers.items[i].id == renderer.id) return DIO_OK;
    }
    return dio_array_push(&subject->renderers, renderer);
}

static void release(dio_subject_state *subject) {
    if (!subject) return;
    for (size_t i = 0; i < subject->renderers.count; i++) {
        dio_renderer_destroy_frame(subject->renderers.items[i], subject->handle.id);
    }
    dio_free(subject->renderers.items);
    dio_ground_release(&subject->ground);
    dio_surfaces_release(&subject->surfaces);
    dio_stage_destroy(subject->stage);
    dio_free(subject);
}

dio_status dio_subject_create_empty(dio_subject_state **out) {
    dio_subject_state *subject = dio_allocate(1, sizeof *subject);
    if (!subject) return DIO_OUT_OF_MEMORY;
    subject->shot = dio_shot_defaults();
    subject->content = dio_stage_content_defaults();
    subject->posed.time = subject->metered_exposure = NAN;
    dio_status status = dio_handle_create(&subject_kind, subject, &subject->handle.id);
    if (status) release(subject);
    if (!status) *out = subject;
    return status;
}

dio_status dio_subject_stage(dio_model model, const dio_shot *shot, dio_subject_state **out) {
    dio_subject_state *subject = NULL;
    DIO_TRY(dio_subject_create_empty(&subject));
    subject->model = model;
    subject->surfaces.point_width = isnan(shot->point_size) ? 0 : NAN;
    dio_status status = dio_stage_create(model, NULL, &subject->stage);
    if (!status) status = dio_subject_set_shot(subject, shot);
    if (!status) status = dio_subject_pose(subject, dio_subject_moment_of(subject, 0));
    if (status) dio_subject_destroy(subject->handle);
    if (!status) *out = subject;
    return status;
}

static dio_status check_listed_views(dio_model model, const dio_shot *shot) {
    for (size_t i = 0; i < shot->view_count; i++) {
        dio_shot_view view;
        dio_mute_errors();
        dio_status status = dio_read_shot_view(dio_listed_view(shot, i), shot, &view);
        if (!status) status = dio_check_model_index(model, DIO_MODEL_ANIMATIONS, "animation", view.animation);
        dio_unmute_errors();
        if (!status) continue;
        const dio_error *error = dio_last_error();
        return dio_fail(status, DIO_PATH("views[%zu].%s", i, error->path), "%s", error->message);
    }
    return DIO_OK;
}

dio_status dio_subject_create(dio_model model, const dio_shot *given, dio_subject *out) {
    DIO_REQUIRE(out);
    dio_shot shot;
    dio_subject_state *subject = NULL;
    DIO_TRY(dio_read_shot(given, &shot));
    DIO_TRY(check_listed_views(model, &shot));
    DIO_TRY(dio_subject_stage(model, &shot, &subject));
    dio_status status = dio_measure_subject(subject);
    if (!status && !shot.view_count && shot.camera == DIO_NO_INDEX) {
        status = dio_place_camera(subject, &subject->first_view);
    }
    if (!status) status = dio_subject_size_points(subject);
    if (status) {
        dio_subject_destroy(subject->handle);
        return status;
    }
    *out = subject->handle;
    return DIO_OK;
}

void dio_subject_destroy(dio_subject subject) {
    release(dio_handle_destroy(&subject_kind, subject.id));
}

dio_status dio_subject_get_info(dio_subject handle, dio_subject_info *out) {
    dio_subject_state *subject = dio_subject_get(handle);
    if (!subject) return DIO_HANDLE;
    dio_subject_info info = dio_subject_info_defaults();
    info.center = subject->extent.framed.center;
    info.radius = subject->extent.framed.radius;
    info.size = subject->extent.size;
    info.duration = subject->duration;
    info.instance_count = subject->content.instance_count;
    info.triangle_count = subject->content.triangle_count;
    info.view_count = dio_subject_view_count(subject);
    info.animation = subject->shot.animation;
    info.was_inside_out = subject->surfaces.is_inside_out;
    return dio_write_result(out, &info, "out");
}

dio_status dio_subject_get_view(dio_subject handle, uint32_t index, dio_shot_view *out) {
    dio_subject_state *subject = dio_subject_get(handle);
    if (!subject) return DIO_HANDLE;
    uint32_t count = dio_subject_view_count(subject);
    if (index >= count) return dio_fail(DIO_ARGUMENT, "index", "is %u, and the shot has %u views", index, count);
    dio_shot_view view;
    DIO_TRY(dio_subject_view(subject, index, &view));
    return dio_write_result(out, &view, "out");
}
