// Three frames are under way at once: one renders, the one before is read back, and the one before that is written.
#include "shoot.h"

#include "layers.h"
#include "sidecar.h"
#include "staging.h"
#include "task.h"
#include "tracing.h"

static const double turntable_fps = 24;
static const double poll_interval = 0.0005; // seconds

// What must outlast a frame's pose until its files are written.
typedef struct take {
    uint32_t frame;
    capture pending;
    id_table ids;
    json_t *sidecar;
} take;

typedef struct delivery {
    const shoot *plan;
    take shot;
    captured pixels;
    double shown_seconds, spent_seconds;
} delivery;

static void forget_take(take *shot) {
    id_table_free(&shot->ids);
    json_decref(shot->sidecar);
    shot->sidecar = NULL;
}

// ---- Writing ----

static bool write_files(delivery *parcel) {
    output *files = parcel->plan->files;
    take *shot = &parcel->shot;
    captured *pixels = &parcel->pixels;
    if (shot->sidecar && pixels->picks) {
        size_t count = (size_t)pixels->size.width * pixels->size.height;
        json_object_set_new(shot->sidecar, "ids",
                            describe_ids(parcel->plan->model->model, &shot->ids, pixels->picks, count));
    }
    for (layer_kind layer = 0; layer < LAYER_COUNT; layer++) {
        if (!has_layer(parcel->plan->given->layers, layer)) continue;
        if (!develop_layer(pixels, layer, &shot->ids, holds_floats(output_format_of(files, layer))) ||
            !output_write(files, shot->frame, layer, pixels->images[layer], parcel->shown_seconds)) {
            return false;
        }
    }
    return !shot->sidecar || output_write_sidecar(files, shot->frame, shot->sidecar);
}

static bool deliver(void *context) {
    delivery *parcel = context;
    double started = seconds_now();
    bool written = write_files(parcel);
    captured_free(&parcel->pixels);
    forget_take(&parcel->shot);
    parcel->spent_seconds += seconds_now() - started;
    return written;
}

static double seconds_a_frame(const staging *set) {
    if (set->given->fps > 0) return 1 / set->given->fps;
    if (set->model->duration == 0) return 1 / turntable_fps;
    return fmin(fmax(set->model->duration / set->frame_count, 0.001), 1000);
}

// ---- Rendering ----

typedef struct production {
    const shoot *plan;
    staging set;
    picture_stats *stats;
    double locked_at;
    task writing;
    delivery parcel;
} production;

static void take_device(production *p) {
    p->plan->notify(SHOOT_WAITING, p->plan->context);
    dio_os_mutex_lock(p->plan->room->lock);
    p->plan->notify(SHOOT_WORKING, p->plan->context);
    p->locked_at = seconds_now();
}

static void leave_device(production *p) {
    p->stats->render_seconds += seconds_now() - p->locked_at;
    dio_os_mutex_unlock(p->plan->room->lock);
}

static bool begin_take(production *p, uint32_t frame, take *out) {
    const shoot *plan = p->plan;
    const settings *given = plan->given;
    listed_view shot;
    dio_camera camera;
    out->frame = frame;
    if (!staging_set_frame(&p->set, frame, &shot, &camera)) return false;
    if (has_layer(given->layers, LAYER_ID) && !id_table_build(plan->model, &out->ids)) return false;
    if (plan->files->has_sidecar) out->sidecar = describe_view(&shot, &camera);
    dio_scene scene = describe_picture(given, plan->files->format, plan->room, plan->model, &camera);
    dio_environment environment = plan->room->environment;
    environment.rotation = (float)radians(fmod(shot.environment_rotation, 360));
    if (scene.environment) scene.environment = &environment;
    ground_add_to(&p->set.floor, &plan->model->content, &scene);
    dio_trace_options tracing;
    describe_tracing(given, p->set.reach, &tracing, &scene);
    p->stats->samples = samples_per_pixel(&scene);
    return capture_begin(plan->room, scene, shot.size, given->layers, holds_floats(plan->files->format), &out->pending,
                         &p->stats->counts);
}

// While the GPU draws this picture, another thread can prepare the next.
static void lend_device_until_drawn(const production *p, const take *shot) {
    while (!capture_is_over(&shot->pending)) {
        dio_os_mutex_unlock(p->plan->room->lock);
        dio_os_sleep(poll_interval);
        dio_os_mutex_lock(p->plan->room->lock);
    }
}

// Hands the take over to the thread that writes.
static bool end_take(production *p, take *shot) {
    captured pixels;
    lend_device_until_drawn(p, shot);
    if (!capture_finish(&shot->pending, &pixels) || !task_finish(&p->writing)) {
        captured_free(&pixels);
        return false;
    }
    p->parcel.shot = *shot;
    p->parcel.pixels = pixels;
    *shot = (take){0};
    task_start(&p->writing, deliver, &p->parcel);
    p->stats->pictures++;
    p->plan->notify(SHOOT_RENDERED, p->plan->context);
    return true;
}

static bool render_frames(production *p) {
    const shard frames = p->plan->frames;
    take takes[2] = {0};
    bool going = true;
    size_t begun = 0;
    take_device(p);
    for (uint32_t frame = frames.index; going && frame < p->set.frame_count; frame += frames.count) {
        going = begin_take(p, frame, &takes[begun % 2]) && (!begun || end_take(p, &takes[(begun - 1) % 2]));
        begun++;
    }
    dio_renderer_destroy_frame(p->plan->room->renderer, p->plan->model->stage.id);
    going = going && (!begun || end_take(p, &takes[(begun - 1) % 2]));
    for (size_t i = 0; i < COUNT_OF(takes); i++) {
        capture_cancel(&takes[i].pending);
        forget_take(&takes[i]);
    }
    leave_device(p);
    return going;
}

bool shoot_pictures(const shoot *plan, picture_stats *out_stats) {
    *out_stats = (picture_stats){.counts = dio_render_stats_defaults(), .load_seconds = plan->model->load_seconds};
    production p = {.plan = plan, .stats = out_stats, .parcel.plan = plan};
    bool going = staging_prepare(plan->given, plan->model, &p.set);
    p.parcel.shown_seconds = seconds_a_frame(&p.set);
    going = going && render_frames(&p);
    going = task_finish(&p.writing) && going;
    out_stats->write_seconds = p.parcel.spent_seconds;
    ground_free(&p.set.floor);
    return output_finish(plan->files, going);
}
