// One viewer on its canvas: its shot, its frames, and saving its picture.
#include "exports.h"
#include "shot_fields.h"

EXPORT(dio_status, page_create_viewer, void) {
    dio_viewer viewer = {0};
    dio_viewer_options options = dio_viewer_defaults();
    options.straight_alpha = true; // as it is saved
    TRY(dio_viewer_create(page.studio, &options, &viewer));
    page.made = viewer.id;
    return DIO_OK;
}

// A target on the canvas that the page has just given the program.
EXPORT(dio_status, page_create_screen, void) {
    dio_target screen = {0};
    dio_swapchain_options options = dio_swapchain_defaults();
    options.system = DIO_SYSTEM_CANVAS;
    options.transparent = true;
    options.clear_color.a = 0;
    TRY(dio_target_from_window(page.gpu, 1, 1, &options, &screen));
    page.made = screen.id;
    return DIO_OK;
}

EXPORT(void, page_destroy_viewer, dio_viewer viewer, dio_target screen) {
    dio_viewer_destroy(viewer);
    dio_target_destroy(screen);
}

// ---- The shot ----

static dio_shot next;

EXPORT(void, page_begin_shot, dio_image panorama) {
    next = dio_shot_defaults();
    next.panorama = panorama;
}

EXPORT(bool, page_set_field, const char *name, double x, double y, double z) {
    return set_shot_field(&next, name, (dio_dvec3){x, y, z});
}

EXPORT(dio_status, page_show, dio_viewer viewer, dio_model model) {
    return dio_viewer_show(viewer, model, &next);
}

EXPORT(dio_status, page_play, dio_viewer viewer, bool playing, double time) {
    return dio_viewer_play(viewer, playing, time);
}

EXPORT(dio_status, page_get_subject, dio_viewer viewer) {
    dio_subject_info info = dio_subject_info_defaults();
    TRY(dio_subject_get_info(dio_viewer_subject(viewer), &info));
    SET_RESULTS((double)info.triangle_count, info.duration, info.radius, info.center.x, info.center.y, info.center.z);
    return DIO_OK;
}

// ---- Frames ----

EXPORT(dio_status, page_update, dio_viewer viewer) {
    dio_viewer_state state = dio_viewer_state_defaults();
    dio_shot_view view = dio_shot_view_defaults();
    dio_render_stats stats = dio_render_stats_defaults();
    TRY(dio_gpu_poll(page.gpu, NULL));
    TRY(dio_viewer_update(viewer, NULL));
    TRY(dio_viewer_get_state(viewer, &state, &view, &stats));
    SET_RESULTS(state.has_drawn, state.playing, state.time, view.exposure, state.samples, state.wait_seconds,
                stats.method);
    return DIO_OK;
}

EXPORT(dio_status, page_present, dio_viewer viewer, dio_target screen, uint32_t width, uint32_t height) {
    dio_frame frame;
    TRY(dio_target_resize(screen, width, height));
    TRY(dio_draw_set(page.present, DIO_VALUES(DIO_RESOURCE("picture", dio_viewer_target(viewer)))));
    TRY(dio_frame_begin(page.gpu, &frame));
    dio_frame_effect(frame, screen, page.present); // an error sticks to the frame
    return dio_frame_submit(frame);
}

// ---- Saving ----

EXPORT(dio_status, page_begin_saving, dio_viewer viewer) {
    dio_readback readback = {0};
    TRY(dio_readback_from_texture(dio_target_color(dio_viewer_target(viewer), 0), NULL, &readback));
    page.made = readback.id;
    return DIO_OK;
}

// Is called until the first result is the address of the pixels. They are those of an image that it has made.
EXPORT(dio_status, page_poll_saving, dio_readback readback) {
    bool is_ready = false;
    dio_image image = {0};
    dio_pixels pixels = {0};
    dio_status status = dio_readback_poll(readback, &is_ready);
    if (!status && is_ready) status = dio_readback_get_image(readback, &image);
    if (!status && is_ready) status = dio_image_get_pixels(image, &pixels);
    if (status || is_ready) dio_readback_destroy(readback);
    page.made = image.id;
    SET_RESULTS((uintptr_t)pixels.data, pixels.width, pixels.height);
    return status;
}
