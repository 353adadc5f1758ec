#include "render/input/views.h"

#include "base/error.h"
#include "base/options.h"
#include "render/input/descriptors.h"

#include <stdio.h>

static bool holds_colors(dio_format format) {
    return format != DIO_FORMAT_NONE && format <= DIO_FORMAT_RGBA32_FLOAT;
}

static bool suits_output(dio_format format, size_t kind) {
    if (kind == DIO_OUTPUT_ID) return format == DIO_FORMAT_RGBA32_UINT;
    if (kind == DIO_OUTPUT_ALBEDO) return holds_colors(format);
    return kind <= DIO_OUTPUT_VELOCITY && dio_holds_floats(format);
}

// Where there is no target, the first output gives the view its device and size.
static dio_status check_output(dio_checked_view *view, size_t kind) {
    dio_texture texture = view->view.outputs[kind];
    dio_target_info *target = &view->target;
    dio_texture_info info = dio_texture_info_defaults();
    if (dio_texture_version(texture)) DIO_TRY(dio_texture_get_info(texture, &info));
    if (!target->width) *target = (dio_target_info){.gpu = info.gpu, .width = info.width, .height = info.height};
    bool is_alike = info.gpu.id == target->gpu.id && info.width == target->width && info.height == target->height;
    if (is_alike && suits_output(info.format, kind)) return DIO_OK;
    return dio_fail(DIO_RENDER_VALUE, DIO_PATH("%s.outputs[%zu]", view->path, kind),
                    "must be a live texture of the target's device and size, in a format that outputs.h allows for it");
}

static dio_status check_destinations(dio_checked_view *view, const char *target_path) {
    if (view->view.target.id) DIO_TRY(dio_target_get_info(view->view.target, &view->target));
    for (size_t kind = 0; kind < DIO_OUTPUT_SLOTS; kind++) {
        if (view->view.outputs[kind].id) DIO_TRY(check_output(view, kind));
    }
    if (!view->target.width) return dio_fail(DIO_HANDLE, target_path, "is null, and there are no outputs");
    if (!view->view.target.id || holds_colors(view->target.formats[0])) return DIO_OK;
    return dio_fail(DIO_ARGUMENT, target_path, "its first colour must have a normalised or float format");
}

static dio_status check_viewport(dio_checked_view *view) {
    dio_viewport *box = &view->view.viewport;
    uint32_t width = view->target.width, height = view->target.height;
    if (!box->x && !box->y && !box->width && !box->height) *box = (dio_viewport){0, 0, width, height};
    view->fills_target = box->width == width && box->height == height;
    bool fits = (uint64_t)box->x + box->width <= width && (uint64_t)box->y + box->height <= height;
    if (fits && box->width && box->height) return DIO_OK;
    return dio_fail(DIO_RENDER_VALUE, DIO_PATH("%s.viewport", view->path),
                    "is %ux%u at (%u, %u), and must have some pixels, all within the target's %ux%u", box->width,
                    box->height, box->x, box->y, width, height);
}

dio_status dio_read_view(const dio_render_view *given, uint32_t index, bool is_listed, dio_gpu gpu,
                         dio_checked_view *out) {
    *out = (dio_checked_view){
        .view = dio_render_view_defaults(), .target = dio_target_info_defaults(), .index = index, .path = "scene"};
    if (is_listed) snprintf(out->path, sizeof out->path, "views[%u]", index);
    DIO_TRY(dio_read_options(&out->view, given, out->path));
    DIO_TRY(dio_read_camera(out->view.camera, DIO_PATH("%s.camera", out->path), &out->camera));
    DIO_TRY(check_destinations(out, is_listed ? DIO_PATH("%s.target", out->path) : "target"));
    if (out->target.gpu.id != gpu.id) {
        return dio_fail(DIO_GPU_FOREIGN, "renderer", "belongs to another device than the target");
    }
    return check_viewport(out);
}

dio_status dio_read_gbuffer(const dio_checked_view *view, dio_gbuffer_textures *out) {
    DIO_TRY(dio_gbuffer_textures_of(view->view.gbuffer, out));
    dio_texture_info info = dio_texture_info_defaults();
    DIO_TRY(dio_texture_get_info(out->color, &info));
    dio_viewport box = view->view.viewport;
    if (info.gpu.id == view->target.gpu.id && info.width == box.width && info.height == box.height) return DIO_OK;
    return dio_fail(DIO_RENDER_VALUE, DIO_PATH("%s.gbuffer", view->path),
                    "is %ux%u, and must be of the target's device and the view's size, %ux%u", info.width, info.height,
                    box.width, box.height);
}
