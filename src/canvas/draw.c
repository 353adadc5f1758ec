// From a canvas's triangles to a pass of a frame.
#include "base/error.h"
#include "base/options.h"
#include "canvas/canvas.h"

#include <math.h>
#include <string.h>

// ---- Resources ----

static dio_status create_geometry(canvas_state *self) {
    static const dio_vertex_attribute attributes[] = {
        {"clipPosition", DIO_VERTEX_FLOAT32X4, offsetof(canvas_vertex, clip_position), DIO_MATCH_NAME, 0},
        {"inside", DIO_VERTEX_FLOAT32X4, offsetof(canvas_vertex, inside), DIO_MATCH_NAME, 0},
        {"localAndUv", DIO_VERTEX_FLOAT32X4, offsetof(canvas_vertex, local), DIO_MATCH_NAME, 0},
        {"color", DIO_VERTEX_FLOAT32X4, offsetof(canvas_vertex, color), DIO_MATCH_NAME, 0},
        {"borderColor", DIO_VERTEX_FLOAT32X4, offsetof(canvas_vertex, border_color), DIO_MATCH_NAME, 0},
        {"shape", DIO_VERTEX_FLOAT32X4, offsetof(canvas_vertex, shape), DIO_MATCH_NAME, 0},
        {"kind", DIO_VERTEX_FLOAT32X2, offsetof(canvas_vertex, kind), DIO_MATCH_NAME, 0},
    };
    if (!self->vertex_buffer.id)
        DIO_TRY(dio_buffer_create(self->gpu, DIO_BUFFER_VERTEX, NULL, sizeof(canvas_vertex), &self->vertex_buffer));
    if (!self->index_buffer.id)
        DIO_TRY(dio_buffer_create(self->gpu, DIO_BUFFER_INDEX, NULL, sizeof(uint32_t), &self->index_buffer));
    dio_geometry_options options = dio_geometry_defaults();
    options.streams = &(dio_vertex_stream){attributes, DIO_COUNT_OF(attributes), self->vertex_buffer,
                                           .stride = sizeof(canvas_vertex)};
    options.stream_count = 1;
    options.index_buffer = self->index_buffer;
    return dio_geometry_create(self->gpu, &options, &self->geometry);
}

static dio_status find_draw(canvas_state *self, bool is_reversed, dio_draw *out) {
    if (!self->geometry.id) DIO_TRY(create_geometry(self));
    if (!self->shader.id) DIO_TRY(dio_shader_load(self->gpu, "diorama/canvas/canvas", NULL, &self->shader));
    dio_draw_options options = dio_draw_defaults();
    options.label = "canvas";
    options.blend = DIO_BLEND_PREMULTIPLIED;
    options.depth_compare = is_reversed ? DIO_COMPARE_GREATER_EQUAL : DIO_COMPARE_LESS_EQUAL;
    options.depth_write = false;
    if (!self->draws[is_reversed].id)
        DIO_TRY(dio_draw_create(self->shader, self->geometry, &options, &self->draws[is_reversed]));
    *out = self->draws[is_reversed];
    return DIO_OK;
}

static dio_status send(dio_frame frame, dio_buffer buffer, const void *bytes, size_t size) {
    if (size > dio_buffer_size(buffer)) DIO_TRY(dio_buffer_resize(buffer, dio_round_up(size + size / 2, 4)));
    return dio_frame_write_buffer(frame, buffer, 0, bytes, size);
}

// ---- The pass ----

// Whether a shader reads and writes sRGB codes in this format. Floats are linear, and an sRGB format converts by
// itself.
static float holds_codes(dio_format format) {
    const char *name = dio_format_name(format);
    return name && strstr(name, "unorm") && !strstr(name, "srgb") ? 1 : 0;
}

static dio_status draw_batch(const canvas_state *self, dio_frame frame, dio_draw draw, const canvas_batch *batch,
                             dio_format target_format) {
    dio_texture image = batch->image.texture.id ? batch->image.texture : self->atlas.texture;
    dio_texture_info info = dio_texture_info_defaults();
    DIO_TRY(dio_texture_get_info(image, &info));
    dio_sampler_options filter = dio_sampler_defaults();
    if (batch->image.is_nearest) filter.mag_filter = filter.min_filter = filter.mip_filter = DIO_FILTER_NEAREST;
    dio_sampler image_sampler, glyph_sampler;
    DIO_TRY(dio_sampler_get(self->gpu, &filter, &image_sampler));
    DIO_TRY(dio_sampler_get(self->gpu, NULL, &glyph_sampler));
    DIO_TRY(dio_draw_set(draw, DIO_VALUES(DIO_RESOURCE("glyphs", self->atlas.texture),
                                          DIO_RESOURCE("glyphSampler", glyph_sampler), DIO_RESOURCE("image", image),
                                          DIO_RESOURCE("imageSampler", image_sampler),
                                          DIO_FLOATS("batch", holds_codes(target_format), holds_codes(info.format),
                                                     batch->image.is_premultiplied))));
    dio_draw_call call = dio_draw_call_defaults();
    call.first_index = batch->first_index, call.index_count = batch->index_count;
    return dio_frame_draw_with(frame, draw, &call);
}

static dio_status encode(dio_canvas canvas, dio_frame frame, dio_target target, const dio_camera *given) {
    canvas_state *self = dio_canvas_open(canvas);
    if (!self) return DIO_HANDLE;
    dio_target_info info = dio_target_info_defaults();
    dio_camera camera = dio_camera_defaults();
    DIO_TRY(dio_target_get_info(target, &info));
    DIO_TRY(dio_read_options(&camera, given, "camera"));
    DIO_TRY(dio_canvas_check(&camera.view, 16, -INFINITY, "camera.view"));
    DIO_TRY(dio_canvas_check(&camera.projection, 16, -INFINITY, "camera.projection"));
    DIO_TRY(dio_canvas_triangulate(self, given ? &camera : NULL, (dio_vec2){(float)info.width, (float)info.height}));
    if (!self->batches.count) return DIO_OK;
    dio_draw draw;
    DIO_TRY(find_draw(self, camera.depth_range == DIO_DEPTH_REVERSED, &draw));
    DIO_TRY(dio_atlas_upload(&self->atlas, self->gpu));
    DIO_TRY(dio_frame_set_label(frame, "canvas"));
    DIO_TRY(send(frame, self->vertex_buffer, self->vertices.items, self->vertices.count * sizeof(canvas_vertex)));
    DIO_TRY(send(frame, self->index_buffer, self->indices.items, self->indices.count * sizeof(uint32_t)));
    dio_pass_options pass = dio_pass_defaults();
    pass.color_load = pass.depth_load = DIO_LOAD_KEEP;
    DIO_TRY(dio_frame_begin_pass(frame, target, &pass));
    for (size_t i = 0; i < self->batches.count; i++)
        DIO_TRY(draw_batch(self, frame, draw, &self->batches.items[i], info.formats[0]));
    DIO_TRY(dio_frame_end_pass(frame));
    return dio_frame_set_label(frame, NULL);
}

dio_status dio_canvas_draw(dio_canvas canvas, dio_frame frame, dio_target target, const dio_camera *camera) {
    return dio_frame_fail(frame, encode(canvas, frame, target, camera));
}
