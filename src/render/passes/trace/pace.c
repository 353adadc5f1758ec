#include "render/passes/trace/pace.h"

#include "base/error.h"
#include "base/platform/clock.h"

#include <math.h>

enum { MOST_RENDERS_WAITED = 16 }; // a cancelled frame's result never comes
enum { MOST_BATCHED_SAMPLES = 32 };
static const double batch_seconds = 0.1;

dio_status dio_pace_poll(dio_pace *pace, const dio_render_call *call) {
    if (call->device->has_timers && !pace->timer.id) DIO_TRY(dio_timer_create(call->gpu, &pace->timer));
    if (pace->timed_paths == 0 || dio_frame_is_open(pace->frame)) return DIO_OK;
    double seconds = dio_now() - pace->began;
    if (pace->timer.id) DIO_TRY(dio_timer_read(pace->timer, &seconds));
    bool has_arrived = seconds > 0 && seconds != pace->last_reading;
    if (has_arrived) {
        // Halfway in ratio, since one frame may be slow for reasons of its own.
        double now = seconds / pace->timed_paths;
        pace->seconds_per_path = pace->seconds_per_path > 0 ? sqrt(pace->seconds_per_path * now) : now;
        pace->last_reading = seconds;
        pace->known_subject = pace->timed_subject;
        pace->known_rate = 1 / now;
    }
    if (has_arrived || ++pace->renders_waited > MOST_RENDERS_WAITED) pace->timed_paths = 0;
    return DIO_OK;
}

float dio_pace_scale(const dio_pace *pace, double paths, double seconds, float least) {
    if (pace->seconds_per_path == 0) return least;
    return (float)fmin(fmax(sqrt(seconds / (paths * pace->seconds_per_path)), least), 1);
}

// Until this very picture has been timed, what the slowest adapter of each kind can do.
static double paths_in_a_batch(const dio_pace *pace, dio_adapter_type adapter, uint64_t subject, uint32_t bounces) {
    double safe = (adapter == DIO_ADAPTER_DISCRETE ? 1 << 21 : 1 << 18) / (1 + bounces / 32.0);
    return pace->known_subject == subject ? fmax(pace->known_rate * batch_seconds, safe) : safe;
}

dio_batch_size dio_pace_batch(const dio_pace *pace, const dio_gpu_info *device, const dio_film *film, uint32_t samples,
                              uint32_t bounces) {
    double paths = paths_in_a_batch(pace, device->adapter.type, film->subject, bounces);
    // Mesa's CPU driver ends every loop of a thread that has run 65,535 iterations in all.
    uint32_t most = device->adapter.type == DIO_ADAPTER_CPU ? 1 : DIO_MIN(samples, MOST_BATCHED_SAMPLES);
    double each = fmin(fmax(floor(paths / film->width / film->height), 1), most);
    double bands = ceil(each * film->width * film->height / paths);
    return (dio_batch_size){(uint32_t)each, (uint32_t)ceil(film->height / bands / 8) * 8};
}

dio_status dio_pace_begin(dio_pace *pace, const dio_render_call *call, const dio_film *film, uint32_t samples) {
    pace->is_timing = pace->timed_paths == 0;
    if (!pace->is_timing) return DIO_OK;
    pace->timed_paths = (double)film->width * film->height * samples;
    pace->timed_subject = film->subject;
    pace->renders_waited = 0;
    pace->frame = call->frame;
    pace->began = dio_now();
    return pace->timer.id ? dio_frame_start_timer(call->frame, pace->timer) : DIO_OK;
}

dio_status dio_pace_end(dio_pace *pace, const dio_render_call *call) {
    bool stops = pace->is_timing && pace->timer.id;
    pace->is_timing = false;
    return stops ? dio_frame_stop_timer(call->frame, pace->timer) : DIO_OK;
}
