#include "capture.h"

#include "failure.h"
#include "tracing.h"

#include <stdlib.h>

static const dio_output_kind output_of[] = {[LAYER_DEPTH] = DIO_OUTPUT_DEPTH,
                                            [LAYER_NORMAL] = DIO_OUTPUT_NORMAL,
                                            [LAYER_ALBEDO] = DIO_OUTPUT_ALBEDO,
                                            [LAYER_ID] = DIO_OUTPUT_ID};

static dio_format format_of(const studio *room, layer_kind layer, bool float_color) {
    if (layer == LAYER_ID) return DIO_FORMAT_RGBA32_UINT;
    if (layer == LAYER_COLOR && !float_color) return DIO_FORMAT_RGBA8_UNORM;
    bool full = dio_format_can(room->gpu, DIO_FORMAT_RGBA32_FLOAT, DIO_CAN_RENDER);
    return full ? DIO_FORMAT_RGBA32_FLOAT : DIO_FORMAT_RGBA16_FLOAT;
}

static bool prepare_target(const studio *room, extent size, dio_format format, dio_target *target) {
    uint64_t bytes = (uint64_t)size.width * size.height * dio_format_size(format);
    if (!studio_allows(room, size)) return false;
    if (bytes > room->info.max_buffer_size) {
        return fail("a size of %ux%u takes %llu MiB, past this adapter's limit of %llu", size.width, size.height,
                    (unsigned long long)(bytes >> 20), (unsigned long long)(room->info.max_buffer_size >> 20));
    }
    dio_target_info last = dio_target_info_defaults();
    if (target->id && !dio_target_get_info(*target, &last) && last.formats[0] == format) {
        return ok(dio_target_resize(*target, size.width, size.height));
    }
    dio_target_destroy(*target);
    *target = (dio_target){0};
    dio_target_options options = dio_target_defaults();
    options.formats[0] = format;
    return ok(dio_target_create(room->gpu, size.width, size.height, &options, target));
}

bool capture_begin(studio *room, dio_scene scene, extent size, unsigned layers, bool float_color, capture *out,
                   dio_render_stats *out_stats) {
    *out = (capture){.size = size};
    for (layer_kind layer = 0; layer < LAYER_COUNT; layer++) {
        if (!has_layer(layers, layer)) continue;
        if (!prepare_target(room, size, format_of(room, layer, float_color), &room->targets[layer])) return false;
        if (layer != LAYER_COLOR) scene.outputs[output_of[layer]] = dio_target_color(room->targets[layer], 0);
    }
    dio_target color = has_layer(layers, LAYER_COLOR) ? room->targets[LAYER_COLOR] : (dio_target){0};
    dio_trace_options tracing;
    bool traces = color.id && scene.method == DIO_METHOD_TRACE && scene.view == DIO_VIEW_SHADED;
    if (traces && !trace_all_but_the_last(room, color, &tracing, &scene)) return false;
    dio_frame frame;
    if (!ok(dio_frame_begin(room->gpu, &frame))) return false;
    dio_renderer_render(room->renderer, frame, color, &scene, out_stats); // an error sticks to the frame
    bool begun = ok(dio_frame_submit(frame));
    for (layer_kind layer = 0; begun && layer < LAYER_COUNT; layer++) {
        if (!has_layer(layers, layer)) continue;
        begun = ok(dio_readback_from_texture(dio_target_color(room->targets[layer], 0), NULL, &out->readbacks[layer]));
    }
    return begun;
}

bool capture_is_over(const capture *pending) {
    for (layer_kind layer = 0; layer < LAYER_COUNT; layer++) {
        bool is_ready = true;
        if (pending->readbacks[layer].id && dio_readback_poll(pending->readbacks[layer], &is_ready)) return true;
        if (!is_ready) return false;
    }
    return true;
}

static bool take_layer(dio_readback readback, layer_kind layer, captured *out) {
    if (!ok(dio_readback_wait(readback))) return false;
    if (layer != LAYER_ID) return ok(dio_readback_get_image(readback, &out->images[layer]));
    size_t bytes = (size_t)out->size.width * out->size.height * sizeof *out->picks;
    out->picks = must(malloc(bytes));
    return ok(dio_readback_get_bytes(readback, out->picks, bytes));
}

bool capture_finish(capture *pending, captured *out) {
    *out = (captured){.size = pending->size};
    bool taken = true;
    for (layer_kind layer = 0; taken && layer < LAYER_COUNT; layer++) {
        if (pending->readbacks[layer].id) taken = take_layer(pending->readbacks[layer], layer, out);
    }
    capture_cancel(pending);
    return taken;
}

void capture_cancel(capture *pending) {
    for (layer_kind layer = 0; layer < LAYER_COUNT; layer++) dio_readback_destroy(pending->readbacks[layer]);
    *pending = (capture){0};
}

void captured_free(captured *pixels) {
    for (layer_kind layer = 0; layer < LAYER_COUNT; layer++) dio_image_destroy(pixels->images[layer]);
    free(pixels->picks);
    *pixels = (captured){0};
}
