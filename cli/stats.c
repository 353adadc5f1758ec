#include "stats.h"

enum { MOST_PASSES = 64 };

json_t *json_milliseconds(double seconds) {
    return json_real(round(seconds * 1e4) / 10);
}

json_t *picture_stats_to_json(const settings *given, const device *drawn_on, const picture_stats *stats) {
    const dio_render_stats *counts = &stats->counts;
    // A small model in a large picture is not rounded to an empty one.
    double coverage = ceil(stats->coverage_sum / stats->pictures * 1e6) / 1e6;
    // clang-format off
    json_t *object = must(json_pack("{ss ss* so ss si si si si sf so* sI sI sI sI sI si s{so so so}}",
        "renderer", given->fast ? "fast" : choice_name("renderer", (int)counts->method),
        "fallback", counts->fallback_reason,
        "adapter", json_text(drawn_on->info.adapter.name),
        "backend", dio_backend_name(drawn_on->info.adapter.backend),
        "width", (int)given->size.width,
        "height", (int)given->size.height,
        "samples", (int)stats->samples,
        "pictures", (int)stats->pictures,
        "exposure", stats->exposure,
        "coverage", isnan(coverage) ? NULL : json_real(coverage),
        "surfaces", (json_int_t)counts->surface_count,
        "instances", (json_int_t)counts->instance_count,
        "draws", (json_int_t)counts->draw_count,
        "gpu_draws", (json_int_t)counts->gpu_draw_count,
        "triangles", (json_int_t)counts->triangle_count,
        "device_renewals", (int)stats->device_renewals,
        "timings",
            "load_ms", json_milliseconds(stats->load_seconds),
            "render_ms", json_milliseconds(stats->render_seconds),
            "write_ms", json_milliseconds(stats->write_seconds)));
    // clang-format on
    static const char *const counted[] = {"samples", "surfaces", "instances", "draws", "gpu_draws", "triangles"};
    for (size_t i = 0; stats->lacks_counts && i < COUNT_OF(counted); i++) json_object_del(object, counted[i]);
    return object;
}

void start_timing_passes(device *timed) {
    timed->times_passes = timed->info.has_timers;
    if (timed->times_passes) dio_gpu_set_label_timing(timed->gpu, true);
}

void add_pass_times(const device *timed, json_t *stats) {
    dio_label_time times[MOST_PASSES];
    size_t count = 0;
    if (!timed->info.has_timers || dio_gpu_wait_label_times(timed->gpu, times, MOST_PASSES, &count)) return;
    json_t *passes = must(json_object());
    for (size_t i = 0; i < count && i < MOST_PASSES; i++) {
        json_object_set_new(passes, times[i].name, json_real(round(times[i].seconds * 1e6) / 1e3));
    }
    json_object_set_new(stats, "passes", passes);
}
