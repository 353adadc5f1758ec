#include "runner.h"

#include "arguments.h"
#include "shaders.h"

#include <diorama/platform.h>
#include <diorama/readback.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_WATCHED = 16, MAX_LABELS = 64 };

static const example *running;
static example_arguments arguments;
static example_context shared;
static dio_input input;
static dio_shader watched[MAX_WATCHED];
static size_t watched_count;
static uint32_t frames; // that have been counted
static dio_gpu_counters first_counters, counters;
static double frame_start, total_seconds, longest_seconds;

static void print_error(const dio_error *error) {
    (void)fprintf(stderr, "%s: %s%s%s [%s]\n%s\n", running->name, error->path, *error->path ? ": " : "", error->message,
                  error->code, error->fix);
}

static void print_warning(dio_severity severity, const dio_error *error, void *user) {
    (void)user;
    if (severity == DIO_SEVERITY_WARNING) print_error(error);
}

dio_status example_shader(const example_context *context, const char *name, dio_shader *out) {
    char path[4096];
    dio_shader_options options = dio_shader_defaults();
    if (arguments.shaders) {
        (void)snprintf(path, sizeof path, "%s/%s", arguments.shaders, name);
        TRY(dio_shader_load(context->gpu, path, &options, out));
        if (watched_count < MAX_WATCHED) watched[watched_count++] = *out;
        return DIO_OK;
    }
    options.modules = example_shaders;
    while (example_shaders[options.module_count].name) options.module_count++;
    options.no_files = true;
    return dio_shader_load(context->gpu, name, &options, out);
}

const char *example_source(const char *name) {
    const dio_shader_module *module = example_shaders;
    while (module->name && strcmp(module->name, name) != 0) module++;
    return module->source;
}

static dio_status open_window(void) {
    dio_window_options options = dio_window_defaults();
    options.title = running->name;
    options.width = arguments.width;
    options.height = arguments.height;
    options.depth_format = running->depth_format;
    options.samples = running->msaa ? 4 : 1;
    options.srgb = running->srgb;
    TRY(dio_window_create(shared.gpu, &options, &shared.window));
    shared.target = dio_window_target(shared.window);
    return dio_window_poll(shared.window, &input);
}

static dio_status open_picture(void) {
    dio_target_options options = dio_target_defaults();
    options.formats[0] = running->srgb ? DIO_FORMAT_RGBA8_SRGB : DIO_FORMAT_RGBA8_UNORM;
    options.depth_format = running->depth_format;
    options.samples = running->msaa ? 4 : 1;
    input.width = arguments.width;
    input.height = arguments.height;
    input.pointer = (dio_vec2){(float)arguments.pointer_x, (float)arguments.pointer_y};
    input.hovered = true;
    return dio_target_create(shared.gpu, arguments.width, arguments.height, &options, &shared.target);
}

static dio_status save_picture(void) {
    dio_image image;
    TRY(dio_target_read_image(shared.target, &image));
    dio_status status = dio_image_save(image, arguments.out, NULL);
    dio_image_destroy(image);
    return status;
}

static dio_status on_start(dio_gpu gpu, void *user) {
    (void)user;
    input = dio_input_defaults();
    shared = (example_context){.gpu = gpu, .input = &input, .variant = arguments.variant, .headless = arguments.out};
    shared.is_still = arguments.quality ? !strcmp(arguments.quality, "still") : shared.headless;
    TRY(shared.headless ? open_picture() : open_window());
    return running->start(&shared);
}

// Ends the time of the frame before, and starts that of the next. As in a game, the GPU draws one frame while the next
// is encoded, and the loop waits for it to keep up.
static dio_status lap(void) {
    if (!arguments.is_timed) return DIO_OK;
    if (frames) longest_seconds = fmax(longest_seconds, dio_os_seconds() - frame_start);
    // The mean includes the wait for the frames that are still in flight at the end. That is no one frame's time.
    if (!frames || frames == arguments.frames) TRY(dio_gpu_wait(shared.gpu));
    if (!frames && arguments.times_passes) TRY(dio_gpu_set_label_timing(shared.gpu, true));
    counters = dio_gpu_counters_defaults();
    TRY(dio_gpu_get_counters(shared.gpu, &counters));
    if (!frames) first_counters = counters;
    double now = dio_os_seconds();
    if (frames) total_seconds += now - frame_start;
    frame_start = now;
    return DIO_OK;
}

static dio_status on_frame(dio_frame frame, const dio_clock *clock, void *user) {
    (void)user;
    shared.clock = *clock;
    if (!shared.headless) TRY(dio_window_poll(shared.window, &input));
    if (input.close_requested || dio_key_pressed(&input, DIO_KEY_ESCAPE)) dio_loop_stop(shared.gpu);
    for (size_t i = 0; i < watched_count; i++) {
        if (dio_shader_reload(watched[i], NULL)) print_error(dio_last_error()); // the last good one keeps running
    }
    if (!running->is_loading || !running->is_loading()) {
        TRY(lap());
        if (++frames == arguments.frames) dio_loop_stop(shared.gpu);
    }
    return running->frame(&shared, frame);
}

static dio_status print_times(void) {
    dio_label_time times[MAX_LABELS];
    size_t found = 0;
    double ms = 1000.0 / frames;
    (void)printf("mean %.2f ms, longest %.2f ms, %" PRIu64 " pipelines built\n", total_seconds * ms,
                 1000 * longest_seconds, counters.pipelines_created - first_counters.pipelines_created);
    if (arguments.times_passes) TRY(dio_gpu_wait_label_times(shared.gpu, times, MAX_LABELS, &found));
    for (size_t i = 0; i < found && i < MAX_LABELS; i++)
        (void)printf("%6.2f ms  %s\n", times[i].seconds * ms, times[i].name);
    return DIO_OK;
}

static dio_status on_finish(dio_gpu gpu, dio_status status, void *user) {
    (void)gpu, (void)user;
    if (!status) status = lap();
    if (!status && shared.headless) status = save_picture();
    if (status) return status;
    (void)printf("%" PRIu32 " frames at %" PRIu32 "x%" PRIu32 "\n", frames, input.width, input.height);
    return arguments.is_timed && frames ? print_times() : DIO_OK;
}

int example_run(const example *program, int argc, char **argv) {
    int exit_status = 0;
    if (!example_read_arguments(program, argc, argv, &arguments, &exit_status)) return exit_status;
    running = program;
    dio_set_message_callback(print_warning, NULL);

    dio_gpu gpu = {0};
    dio_gpu_options device = dio_gpu_defaults();
    device.backend = arguments.backend;
    dio_loop_options loop = dio_loop_defaults();
    loop.start = on_start;
    loop.frame = on_frame;
    loop.finish = on_finish;
    loop.fixed_step = arguments.out ? 1.0 / 60 : 0;
    dio_status status = dio_gpu_request(&device, &gpu);
    if (!status) status = dio_loop_run(gpu, &loop);
    if (status) print_error(dio_last_error());
    if (status == DIO_WINDOW_UNAVAILABLE) (void)fprintf(stderr, "With --out FILE.png this example needs no display.\n");

    if (program->finish) program->finish();
    dio_window_destroy(shared.window);
    dio_gpu_destroy(gpu);
    return status ? 1 : 0;
}
