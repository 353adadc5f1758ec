// The functions that engine.js calls. Those that can fail return a dio_status, and page_error_path and
// page_error_message then tell the rest. The others read a number or a text of the present state.
#include "screen.h"
#include "shot_fields.h"

#include <string.h>

// Declares and begins an exported function.
#define EXPORT(type, name, ...)                                 \
    __attribute__((export_name(#name))) type name(__VA_ARGS__); \
    type name(__VA_ARGS__)

#define TRY(call)                  \
    do {                           \
        dio_status tried = (call); \
        if (tried) return tried;   \
    } while (0)

static struct {
    dio_gpu gpu;
    dio_gpu_info info;
    dio_studio studio;
    dio_viewer viewer;
    screen screen;
    bool is_ready, must_present;

    dio_model model, loaded; // the one on show, and one that is about to be
    dio_image panorama;
    bool is_dark;        // there is no environment
    dio_shot shot, next; // as the attributes say: the one on show, and one that is being filled in
    uint32_t width, height;

    dio_viewer_state state;
    dio_shot_view view;
    dio_subject_info subject;
    dio_render_stats stats;

    dio_readback saving;
    dio_image saved;
} page;

// ---- Setting up ----

EXPORT(const char *, page_error_path, void) {
    return dio_last_error()->path;
}

EXPORT(const char *, page_error_message, void) {
    return dio_last_error()->message;
}

// Is called until page_is_ready.
EXPORT(dio_status, page_start, void) {
    bool has_device = false;
    if (!page.gpu.id) TRY(dio_gpu_request(NULL, &page.gpu));
    TRY(dio_gpu_poll(page.gpu, &has_device));
    if (!has_device) return DIO_OK;
    dio_viewer_options options = dio_viewer_defaults();
    options.straight_alpha = true;
    page.info = dio_gpu_info_defaults();
    page.shot = dio_shot_defaults();
    page.state = dio_viewer_state_defaults();
    page.view = dio_shot_view_defaults();
    page.view.exposure = 1;
    page.subject = dio_subject_info_defaults();
    page.stats = dio_render_stats_defaults();
    TRY(dio_gpu_get_info(page.gpu, &page.info));
    TRY(dio_studio_create(page.gpu, &page.studio));
    TRY(dio_viewer_create(page.studio, &options, &page.viewer));
    TRY(screen_open(page.gpu, dio_viewer_picture(page.viewer), &page.screen));
    page.is_ready = true;
    return DIO_OK;
}

EXPORT(bool, page_is_ready, void) {
    return page.is_ready;
}

EXPORT(bool, page_has_compute, void) {
    return page.info.has_compute;
}

EXPORT(bool, page_is_lost, void) {
    return dio_gpu_poll(page.gpu, NULL) == DIO_GPU_LOST;
}

// The page then drops the whole program, and its memory with it.
EXPORT(dio_status, page_stop, void) {
    dio_window_destroy(page.screen.window);
    dio_gpu_destroy(page.gpu);
    return DIO_OK;
}

// ---- The shot ----

static dio_status show(dio_model model, dio_shot shot) {
    if (!model.id) return DIO_OK;
    shot.width = page.width;
    shot.height = page.height;
    shot.panorama = page.panorama;
    if (page.is_dark) shot.environment_intensity = 0;
    TRY(dio_viewer_show(page.viewer, model, &shot));
    return dio_subject_get_info(dio_viewer_subject(page.viewer), &page.subject);
}

static dio_status take_input(void) {
    dio_input input = dio_input_defaults();
    TRY(dio_window_poll(page.screen.window, &input));
    page.must_present |= input.needs_redraw;
    if (input.width != page.width || input.height != page.height) {
        page.width = input.width;
        page.height = input.height;
        TRY(show(page.model, page.shot));
    }
    return page.model.id ? steer_by_input(page.viewer, &input) : DIO_OK;
}

EXPORT(dio_status, page_begin_shot, void) {
    page.next = dio_shot_defaults();
    return DIO_OK;
}

EXPORT(bool, page_set_field, const char *name, double x, double y, double z) {
    return set_shot_field(&page.next, name, (dio_dvec3){x, y, z});
}

// Shows the shot that has been filled in, of the model that has just loaded if there is one.
EXPORT(dio_status, page_show, void) {
    TRY(take_input());
    TRY(show(page.loaded.id ? page.loaded : page.model, page.next));
    page.shot = page.next;
    if (!page.loaded.id) return DIO_OK;
    dio_model_destroy(page.model);
    page.model = page.loaded;
    page.loaded = (dio_model){0};
    page.state.samples = 0;
    return DIO_OK;
}

// `source` is a path, "studio" or "none".
EXPORT(dio_status, page_light, const char *source) {
    dio_image panorama = {0};
    bool is_dark = strcmp(source, "none") == 0;
    if (!is_dark && strcmp(source, "studio") != 0) TRY(dio_image_load(source, NULL, &panorama));
    dio_image_destroy(page.panorama);
    page.panorama = panorama;
    page.is_dark = is_dark;
    return show(page.model, page.shot);
}

// ---- The model ----

// Drops a model that has loaded and has not been shown.
EXPORT(dio_status, page_unload, void) {
    dio_model_destroy(page.loaded);
    page.loaded = (dio_model){0};
    return DIO_OK;
}

EXPORT(dio_status, page_load, const char *path, const char *root, uint32_t max_texture_size) {
    dio_model_options options = dio_model_defaults();
    options.root = root;
    options.max_texture_size = page.info.max_texture_size;
    if (max_texture_size < options.max_texture_size) options.max_texture_size = max_texture_size;
    page_unload();
    return dio_model_load(path, &options, &page.loaded);
}

static dio_model_list list_called(const char *name) {
    static const struct {
        const char *name;
        dio_model_list list;
    } lists[] = {{"materials", DIO_MODEL_MATERIALS},
                 {"animations", DIO_MODEL_ANIMATIONS},
                 {"variants", DIO_MODEL_VARIANTS},
                 {"cameras", DIO_MODEL_CAMERAS}};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        if (strcmp(lists[i].name, name) == 0) return lists[i].list;
    }
    return DIO_MODEL_WARNINGS;
}

// These two are about the model that has just loaded.
EXPORT(uint32_t, page_count, const char *list) {
    return dio_model_count(page.loaded, list_called(list));
}

EXPORT(const char *, page_name, const char *list, uint32_t index) {
    return dio_model_name(page.loaded, list_called(list), index);
}

EXPORT(double, page_triangles, void) {
    return (double)page.subject.triangle_count;
}

EXPORT(dio_status, page_play, bool playing, double time) {
    return dio_viewer_play(page.viewer, playing, time);
}

EXPORT(dio_status, page_reset_camera, void) {
    return dio_viewer_reset_camera(page.viewer);
}

// Fits the model into the view, from the direction that the attributes give.
EXPORT(dio_status, page_frame, void) {
    TRY(dio_viewer_reset_camera(page.viewer));
    return dio_viewer_frame(page.viewer);
}

// ---- Frames ----

EXPORT(dio_status, page_tick, bool is_in_view) {
    TRY(dio_gpu_poll(page.gpu, NULL));
    TRY(take_input());
    if (!page.model.id) return DIO_OK;
    if (is_in_view) TRY(dio_viewer_update(page.viewer, NULL));
    TRY(dio_viewer_get_state(page.viewer, &page.state, &page.view, &page.stats));
    if (!is_in_view || !(page.state.has_drawn || (page.must_present && page.state.samples))) return DIO_OK;
    page.must_present = false;
    return screen_present(&page.screen);
}

EXPORT(bool, page_is_playing, void) {
    return page.state.playing;
}

EXPORT(bool, page_is_done, void) {
    return !page.model.id || isinf(page.state.wait_seconds);
}

EXPORT(double, page_time, void) {
    return page.state.time;
}

EXPORT(double, page_duration, void) {
    return page.subject.duration;
}

EXPORT(double, page_exposure, void) {
    return page.view.exposure;
}

EXPORT(uint32_t, page_samples, void) {
    return page.state.samples;
}

EXPORT(dio_method, page_method, void) {
    return page.stats.method;
}

// ---- Saving ----

// Is called until page_saved_pixels has an address. They last until the next picture is saved.
EXPORT(dio_status, page_save, void) {
    if (!page.saving.id) {
        dio_image_destroy(page.saved);
        page.saved = (dio_image){0};
        return dio_readback_from_texture(dio_target_color(dio_viewer_picture(page.viewer), 0), NULL, &page.saving);
    }
    bool is_ready = false;
    dio_status status = dio_readback_poll(page.saving, &is_ready);
    if (!status && !is_ready) return DIO_OK;
    if (!status) status = dio_readback_get_image(page.saving, &page.saved);
    dio_readback_destroy(page.saving);
    page.saving = (dio_readback){0};
    return status;
}

static dio_pixels saved_pixels(void) {
    dio_pixels pixels = {0};
    if (page.saved.id) dio_image_get_pixels(page.saved, &pixels);
    return pixels;
}

EXPORT(const void *, page_saved_pixels, void) {
    return saved_pixels().data;
}

EXPORT(uint32_t, page_saved_width, void) {
    return saved_pixels().width;
}

EXPORT(uint32_t, page_saved_height, void) {
    return saved_pixels().height;
}
