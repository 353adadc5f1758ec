#include "studio/framing.h"

#include "base/error.h"
#include "base/memory.h"
#include "studio/outline.h"
#include "studio/shot.h"
#include "studio/subject_region.h"

static const double usual_fill = 0.9;
static const double most_triangles = 2e7; // that are walked one by one, over all poses

// ---- Which views are measured ----

typedef struct sampling {
    uint32_t step, count;
    bool moves; // the model is posed differently in them
} sampling;

static sampling sample_views(const dio_subject_state *subject) {
    uint32_t views = dio_subject_view_count(subject);
    bool moves = dio_subject_moves(subject);
    if (!moves && !subject->shot.turntable) return (sampling){views, 1, false};
    uint32_t step = (views - 1) / DIO_MOST_MEASURED_POSES + 1;
    return (sampling){step, (views - 1) / step + 1, moves};
}

static dio_walk walk_of(const dio_subject_state *subject, uint32_t repeats) {
    return (dio_walk){.content = &subject->content,
                      .up = subject->shot.up,
                      .takes_unseen = subject->shot.frame_all,
                      .budget = most_triangles / repeats};
}

// ---- Measuring ----

static dio_ball ball_round(const dio_level_box *box, dio_dvec3 up) {
    dio_ball ball = {{0, 0, 0}, 1};
    if (dio_level_box_is_empty(box)) return ball;
    dio_axes axes = dio_level_axes(up);
    for (int i = 0; i < 3; i++) ball.center = dio_along(ball.center, axes.axis[i], (box->low[i] + box->high[i]) / 2);
    double diagonal = dio_dlength(dio_dsub(dio_dvec3_of(box->high), dio_dvec3_of(box->low)));
    if (diagonal > 0) ball.radius = diagonal / 2;
    return ball;
}

// Grows a ball that is round the measured poses, for those between them.
static double room_for_other_poses(const dio_subject_state *subject, sampling sampled) {
    if (!sampled.moves || sampled.step == 1) return 1;
    return subject->shot.view_count ? 2 : 1.1; // listed times need not lie near each other
}

dio_status dio_measure_subject(dio_subject_state *subject) {
    if (subject->is_measured) return DIO_OK;
    dio_subject_extent *extent = &subject->extent;
    const sampling sampled = sample_views(subject);
    const uint32_t poses = sampled.moves ? sampled.count : 1;
    dio_level_box framed = dio_empty_level_box, scene = dio_empty_level_box;
    for (uint32_t i = 0; i < poses; i++) {
        dio_level_box seen;
        dio_walk walk = walk_of(subject, sampled.count);
        DIO_TRY(dio_subject_pose(subject, dio_subject_moment_of(subject, i * sampled.step)));
        DIO_TRY(dio_find_subject(&walk, &extent->regions[i], &seen));
        dio_level_box_grow(&framed, extent->regions[i].box.low, extent->regions[i].box.high);
        dio_level_box_grow(&scene, seen.low, seen.high);
    }
    const dio_shot *shot = &subject->shot;
    extent->framed = ball_round(&framed, shot->up);
    extent->size = dio_level_box_is_empty(&framed) ? (dio_dvec3){0, 0, 0}
                                                   : dio_dsub(dio_dvec3_of(framed.high), dio_dvec3_of(framed.low));
    extent->scene = ball_round(&scene, shot->up);
    extent->scene.radius *= room_for_other_poses(subject, sampled);
    extent->floor = dio_level_box_is_empty(&framed) ? 0 : framed.low[DIO_UP_AXIS];
    extent->pivot =
        dio_is_automatic(shot->target) ? ball_round(&extent->regions[0].box, shot->up).center : shot->target;
    subject->is_measured = true;
    return DIO_OK;
}

// ---- Framing ----

typedef struct outliner {
    dio_outline outline;
    dio_dvec3 center;  // the outline's, in level space
    dio_dvec3 rows[3]; // from there to the outline's right, up and forward
} outliner;

static dio_dvec3 to_level_space(const dio_axes *level, dio_dvec3 v) {
    return (dio_dvec3){dio_ddot(v, level->axis[0]), dio_ddot(v, level->axis[1]), dio_ddot(v, level->axis[2])};
}

static void aim_outliner(outliner *self, const dio_shot_view *view, dio_dvec3 up, double turn) {
    const dio_axes level = dio_level_axes(up);
    const dio_basis axes = dio_view_axes(view);
    const dio_dvec3 directions[3] = {axes.right, axes.up, axes.forward};
    self->center = to_level_space(&level, self->outline.reach.center);
    for (int i = 0; i < 3; i++) {
        dio_dvec3 turned = dio_drotate(directions[i], up, -turn);
        self->rows[i] = dio_dscale(to_level_space(&level, turned), 1 / self->outline.reach.radius);
    }
}

static void outline_vertex(const double point[3], void *context) {
    outliner *self = context;
    dio_dvec3 offset = dio_dsub(dio_dvec3_of(point), self->center);
    const double seen[3] = {dio_ddot(offset, self->rows[0]), dio_ddot(offset, self->rows[1]),
                            dio_ddot(offset, self->rows[2])};
    dio_outline_add(&self->outline, seen);
}

// A ball that holds the subject however far it turns. Its centre is on the axis, so that it does not move.
static dio_ball swept_ball(const dio_subject_state *subject) {
    dio_ball ball = subject->extent.framed;
    if (!subject->shot.turntable) return ball;
    dio_dvec3 up = subject->shot.up, pivot = subject->extent.pivot;
    dio_dvec3 center = dio_along(pivot, up, dio_ddot(dio_dsub(ball.center, pivot), up));
    return (dio_ball){center, ball.radius + dio_dlength(dio_dsub(ball.center, center))};
}

static dio_status outline_every_pose(dio_subject_state *subject, const dio_shot_view *view, outliner *out) {
    const sampling sampled = sample_views(subject);
    dio_outline_begin(&out->outline, swept_ball(subject));
    for (uint32_t i = 0; i < sampled.count; i++) {
        dio_walk walk = walk_of(subject, sampled.count);
        walk.region = subject->extent.regions[sampled.moves ? i : 0];
        walk.takes_unseen = walk.region.has_every_vertex;
        walk.visit_vertex = outline_vertex;
        walk.context = out;
        aim_outliner(out, view, subject->shot.up, dio_subject_turn_of(subject, i * sampled.step));
        DIO_TRY(dio_subject_pose(subject, dio_subject_moment_of(subject, i * sampled.step)));
        DIO_TRY(dio_walk_pieces(&walk));
    }
    return DIO_OK;
}

dio_status dio_frame_subject(dio_subject_state *subject, dio_dvec3 target, dio_shot_view *view) {
    DIO_TRY(dio_measure_subject(subject));
    outliner *self = dio_allocate_raw(1, sizeof *self);
    if (!self) return DIO_OUT_OF_MEMORY;
    dio_status status = outline_every_pose(subject, view, self);
    if (!status)
        dio_outline_frame(&self->outline, subject->shot.ground ? DIO_FILL_ON_GROUND : usual_fill, target, view);
    dio_free(self);
    return status;
}

dio_status dio_place_camera(dio_subject_state *subject, dio_shot_view *out) {
    const dio_shot *shot = &subject->shot;
    DIO_TRY(dio_measure_subject(subject));
    DIO_TRY(dio_read_shot_view(NULL, shot, out));
    out->fov = shot->fov;
    out->ortho_height = shot->ortho_height;
    out->near_plane = shot->near_plane;
    out->far_plane = shot->far_plane;
    double azimuth = shot->azimuth, elevation = shot->elevation;
    if (!dio_is_automatic(shot->eye)) {
        dio_dvec3 target = dio_is_automatic(shot->target) ? subject->extent.framed.center : shot->target;
        dio_orbit_angles(shot->up, dio_dsub(target, shot->eye), &azimuth, &elevation);
        out->eye = shot->eye;
    }
    dio_basis axes = dio_orbit_axes(shot->up, azimuth, elevation);
    out->forward = axes.forward;
    out->up = axes.up;
    if (!dio_is_automatic(shot->eye)) return DIO_OK;
    out->fades_ground = shot->ground && shot->ortho_height == 0;
    return dio_frame_subject(subject, shot->target, out);
}
