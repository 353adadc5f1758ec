#include "render/passes/lines.h"

#include "base/error.h"
#include "base/vector.h"

typedef struct lines {
    dio_shader shader;
    dio_buffer buffer;
    dio_geometry geometry;
    dio_draw draws[2]; // for ordinary depth, and for reversed
    uint32_t count;
    uint64_t sent; // the serial of the render whose lines the buffer holds
} lines;

static void release_lines(void *state) {
    lines *self = state;
    for (size_t i = 0; i < DIO_COUNT_OF(self->draws); i++) dio_draw_destroy(self->draws[i]);
    dio_geometry_destroy(self->geometry);
    dio_buffer_destroy(self->buffer);
}

// Each line is one instance of two vertices.
static dio_status create_geometry(lines *self, dio_gpu gpu) {
    static const dio_vertex_attribute attributes[] = {
        {NULL, DIO_VERTEX_FLOAT32X3, offsetof(dio_line, from), DIO_MATCH_LOCATION, 0},
        {NULL, DIO_VERTEX_FLOAT32X3, offsetof(dio_line, to), DIO_MATCH_LOCATION, 1},
        {NULL, DIO_VERTEX_FLOAT32X4, offsetof(dio_line, color), DIO_MATCH_LOCATION, 2},
    };
    if (!self->buffer.id) DIO_TRY(dio_buffer_create(gpu, DIO_BUFFER_VERTEX, NULL, sizeof(dio_line), &self->buffer));
    dio_geometry_options options = dio_geometry_defaults();
    options.streams = &(dio_vertex_stream){.attributes = attributes,
                                           .attribute_count = DIO_COUNT_OF(attributes),
                                           .buffer = self->buffer,
                                           .stride = sizeof(dio_line),
                                           .per_instance = true};
    options.stream_count = 1;
    options.vertex_count = 2;
    options.topology = DIO_LINE_LIST;
    return dio_geometry_create(gpu, &options, &self->geometry);
}

static bool is_finite(const dio_line *line) {
    return dio_all_finite((const float *)line, sizeof *line / sizeof(float));
}

// Lines are for debugging, where a NaN is just what one is looking for. So it costs its own line and no more.
static dio_status send(lines *self, dio_frame frame, const dio_line *given, size_t count) {
    size_t size = count * sizeof *given;
    if (size > dio_buffer_size(self->buffer)) DIO_TRY(dio_buffer_resize(self->buffer, dio_round_up(size * 3 / 2, 4)));
    self->count = 0;
    for (size_t first = 0, end = 0; first < count; first = end + 1) {
        for (end = first; end < count && is_finite(&given[end]);) end++;
        if (end == first) continue;
        DIO_TRY(dio_frame_write_buffer(frame, self->buffer, self->count * sizeof *given, &given[first],
                                       (end - first) * sizeof *given));
        self->count += (uint32_t)(end - first);
    }
    return DIO_OK;
}

static dio_status draw_lines(const dio_pass_input *input, void *user) {
    lines *self = user;
    dio_draw *draw = &self->draws[input->depth_compare == DIO_COMPARE_GREATER_EQUAL];
    if (!draw->id) {
        dio_draw_options options = dio_draw_defaults();
        options.blend = DIO_BLEND_PREMULTIPLIED;
        options.depth_compare = input->depth_compare;
        options.depth_write = false;
        DIO_TRY(dio_draw_create(self->shader, self->geometry, &options, draw));
    }
    return dio_user_pass_draw(input, *draw, self->count);
}

dio_status dio_prepare_lines(const dio_pass_context *context, const dio_scene *scene, dio_user_pass *out) {
    static const dio_state_kind kind = {sizeof(lines), release_lines, false};
    const dio_render_call *call = &context->call;
    *out = dio_user_pass_defaults();
    if (!scene->line_count) return DIO_OK;
    lines *self = dio_state_of(context->states, &kind);
    if (!self) return DIO_OUT_OF_MEMORY;
    DIO_TRY(dio_builtin_shader(context->programs, call->gpu, "diorama/render/lines", &self->shader));
    if (!self->geometry.id) DIO_TRY(create_geometry(self, call->gpu));
    if (self->sent != call->serial) DIO_TRY(send(self, call->frame, scene->lines, scene->line_count));
    self->sent = call->serial;
    out->name = "lines";
    out->point = DIO_PASS_AFTER_TRANSPARENT;
    out->encode = draw_lines;
    out->user = self;
    return DIO_OK;
}
