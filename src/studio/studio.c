#include "studio/studio.h"

#include "base/error.h"
#include "base/handle.h"

static const dio_kind studio_kind = {"studio"};

dio_studio_state *dio_studio_get(dio_studio studio) {
    return dio_handle_get(&studio_kind, studio.id, "studio");
}

// ---- Life ----

static void release(dio_studio_state *studio) {
    if (!studio) return;
    dio_cleanup_cancel(studio->cleanup);
    dio_renderer_destroy(studio->renderer);
    dio_environments_release(&studio->environments);
    for (size_t i = 0; i < DIO_COUNT_OF(studio->targets); i++) dio_target_destroy(studio->targets[i]);
    dio_target_destroy(studio->meter_target);
    dio_buffer_destroy(studio->cast_pixels);
    dio_free(studio);
}

static void end_with_device(void *user) {
    const dio_studio_state *studio = user;
    dio_studio_destroy(studio->handle);
}

dio_status dio_studio_create(dio_gpu gpu, dio_studio *out) {
    DIO_REQUIRE(out);
    dio_studio_state *studio = dio_allocate(1, sizeof *studio);
    if (!studio) return DIO_OUT_OF_MEMORY;
    studio->gpu = gpu;
    studio->info = dio_gpu_info_defaults();
    dio_status status = dio_gpu_get_info(gpu, &studio->info);
    if (!status) status = dio_gpu_on_destroy(gpu, end_with_device, studio, &studio->cleanup);
    if (!status) status = dio_renderer_create(gpu, NULL, &studio->renderer);
    if (!status) status = dio_handle_create(&studio_kind, studio, &studio->handle.id);
    if (status) {
        release(studio);
        return status;
    }
    *out = studio->handle;
    return DIO_OK;
}

void dio_studio_destroy(dio_studio studio) {
    release(dio_handle_destroy(&studio_kind, studio.id));
}

// ---- Targets and frames ----

dio_format dio_studio_float_format(const dio_studio_state *studio) {
    bool is_full = dio_format_can(studio->gpu, DIO_FORMAT_RGBA32_FLOAT, DIO_CAN_RENDER);
    return is_full ? DIO_FORMAT_RGBA32_FLOAT : DIO_FORMAT_RGBA16_FLOAT;
}

static dio_status check_size(const dio_studio_state *studio, uint32_t width, uint32_t height, dio_format format) {
    const dio_gpu_info *info = &studio->info;
    if (width > info->max_texture_size || height > info->max_texture_size) {
        return dio_fail(DIO_LIMIT, "", "a size of %ux%u is past this adapter's limit of %u pixels a side", width,
                        height, info->max_texture_size);
    }
    unsigned long long bytes = 1ULL * width * height * dio_format_size(format);
    if (bytes <= info->max_buffer_size) return DIO_OK;
    return dio_fail(DIO_LIMIT, "", "a size of %ux%u takes %llu MiB, past this adapter's limit of %llu", width, height,
                    bytes >> 20, (unsigned long long)(info->max_buffer_size >> 20));
}

dio_status dio_studio_fit_target(const dio_studio_state *studio, uint32_t width, uint32_t height, dio_format format,
                                 dio_target *target) {
    DIO_TRY(check_size(studio, width, height, format));
    dio_target_info last = dio_target_info_defaults();
    if (target->id) DIO_TRY(dio_target_get_info(*target, &last));
    if (target->id && last.formats[0] == format) return dio_target_resize(*target, width, height);
    dio_target_destroy(*target);
    *target = (dio_target){0};
    dio_target_options options = dio_target_defaults();
    options.formats[0] = format;
    return dio_target_create(studio->gpu, width, height, &options, target);
}

dio_status dio_studio_submit(const dio_studio_state *studio, dio_target target, const dio_scene *scene,
                             dio_render_stats *out_stats) {
    dio_frame frame;
    DIO_TRY(dio_frame_begin(studio->gpu, &frame));
    dio_renderer_render(studio->renderer, frame, target, scene, out_stats); // an error sticks to the frame
    return dio_frame_submit(frame);
}

dio_status dio_studio_submit_still(const dio_studio_state *studio, dio_target target, const dio_scene *scene,
                                   dio_render_stats *stats) {
    DIO_TRY(dio_studio_submit(studio, target, scene, stats));
    if (!target.id || stats->method != DIO_METHOD_TRACE || !scene->trace->denoise) return DIO_OK;
    dio_trace_options options = *scene->trace;
    options.restart = false;
    options.max_samples = stats->trace.sample_count;
    options.denoise_with_oidn = true;
    dio_scene finished = *scene;
    finished.trace = &options;
    for (size_t i = 0; i < DIO_OUTPUT_SLOTS; i++) finished.outputs[i] = (dio_texture){0};
    dio_render_stats again = dio_render_stats_defaults();
    DIO_TRY(dio_studio_submit(studio, target, &finished, &again));
    stats->trace.used_oidn = again.trace.used_oidn;
    return DIO_OK;
}

dio_status dio_begin_fence(dio_target target, dio_readback *out) {
    const dio_region corner = {.width = 1, .height = 1, .layers = 1};
    return dio_readback_from_texture(dio_target_color(target, 0), &corner, out);
}

// ---- Conveniences ----

dio_status dio_studio_prepare(dio_studio handle, const dio_shot *given) {
    dio_studio_state *studio = dio_studio_get(handle);
    if (!studio) return DIO_HANDLE;
    dio_shot shot;
    dio_environment environment;
    DIO_TRY(dio_read_shot(given, &shot));
    DIO_TRY(check_size(studio, shot.width, shot.height, DIO_FORMAT_RGBA8_UNORM));
    return dio_environment_of_shot(&studio->environments, studio->gpu, &shot, &environment);
}

dio_status dio_studio_render(dio_studio studio, dio_model model, const dio_shot *given, dio_image *out) {
    DIO_REQUIRE(out);
    dio_shot shot;
    dio_subject subject = {0};
    dio_capture capture = {0};
    DIO_TRY(dio_read_shot(given, &shot));
    shot.outputs = dio_first_output(&shot);
    dio_status status = dio_subject_create(model, &shot, &subject);
    if (!status) status = dio_capture_begin(studio, subject, NULL, &capture);
    if (!status) status = dio_capture_wait(capture);
    if (!status) status = dio_capture_take_image(capture, dio_first_output(&shot), out);
    dio_capture_destroy(capture);
    dio_subject_destroy(subject);
    return status;
}
