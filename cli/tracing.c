#include "tracing.h"

#include "failure.h"
#include "progress.h"
#include "task.h"

enum { MOST_GROWTH = 8, MOST_IN_A_FRAME = 1024 };
static const double frame_seconds = 0.25;

void describe_tracing(const settings *given, sphere reach, dio_trace_options *options, dio_scene *scene) {
    const float *view = scene->camera->view.m;
    dio_dvec3 offset = minus(reach.center, scene->camera->origin);
    double depth = -(view[2] * offset.x + view[6] * offset.y + view[10] * offset.z);
    *options = dio_trace_defaults();
    options->seed = given->seed;
    options->max_bounces = given->bounces;
    options->indirect_limit = (float)given->indirect_limit;
    options->lens_radius = (float)(given->aperture / 2);
    options->denoise = given->denoise;
    if (given->aperture > 0) {
        double to_model = depth > 0 ? depth : reach.radius;
        options->focus_distance = (float)fmax(given->focus > 0 ? given->focus : to_model, 1e-20);
    }
    scene->trace = options;
}

uint32_t samples_for_time(uint32_t samples, double seconds, double wanted) {
    return (uint32_t)fmin(fmax(samples * fmin(wanted / seconds, MOST_GROWTH), 1), MOST_IN_A_FRAME);
}

static bool add_samples(const studio *room, dio_target target, const dio_scene *scene) {
    dio_frame frame;
    if (!ok(dio_frame_begin(room->gpu, &frame))) return false;
    dio_renderer_render(room->renderer, frame, target, scene, NULL); // an error sticks to the frame
    return ok(dio_frame_submit(frame)) && ok(dio_gpu_wait(room->gpu));
}

bool trace_all_but_the_last(studio *room, dio_target target, dio_trace_options *options, dio_scene *scene) {
    *options = *scene->trace;
    options->restart = true;
    scene->trace = options;
    dio_scene part = *scene;
    for (size_t i = 0; i < DIO_OUTPUT_SLOTS; i++) part.outputs[i] = (dio_texture){0};
    progress bar = progress_begin("samples", scene->samples, !room->counts_samples);
    bool going = true;
    dio_target_info size = dio_target_info_defaults();
    dio_target_get_info(target, &size);
    for (part.samples = 1; going && part.samples < scene->samples;) {
        double started = seconds_now();
        going = add_samples(room, target, &part);
        if (!options->restart) { // the first frame also builds the trees and the kernel
            room->timed_paths += (double)size.width * size.height * part.samples;
            room->path_seconds += seconds_now() - started;
        }
        options->restart = false;
        scene->samples -= part.samples;
        bar.done += part.samples - 1;
        progress_step(&bar);
        part.samples = samples_for_time(part.samples, seconds_now() - started, frame_seconds);
    }
    progress_erase(&bar);
    return going;
}
