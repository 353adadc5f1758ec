// A canvas's life, its spaces, and adding shapes to it.
#include "canvas/canvas.h"

#include "base/error.h"
#include "base/handle.h"
#include "base/options.h"
#include "base/precise.h"

enum { LARGEST_ATLAS = 8192 };
static const dio_vec4 NO_CLIP = {-1e18F, -1e18F, 1e18F, 1e18F};

static const dio_kind canvas_kind = {"canvas"};

DIO_DEFINE_DEFAULTS(dio_image_style, dio_image_style, reserved, .part = {0, 0, 1, 1}, .tint = {1, 1, 1, 1});

canvas_state *dio_canvas_open(dio_canvas handle) {
    return dio_handle_get(&canvas_kind, handle.id, "canvas");
}

dio_status dio_canvas_check(const void *floats, size_t count, float least, const char *path) {
    for (const float *number = floats; number < (const float *)floats + count; number++) {
        if (isfinite(*number) && *number >= least) continue;
        return dio_fail(DIO_ARGUMENT, path, "has a number that is %s", isfinite(*number) ? "negative" : "not finite");
    }
    return DIO_OK;
}

static dio_status check_point(dio_dvec3 point, const char *path) {
    return dio_canvas_check((dio_vec3[]){dio_narrow3(point)}, 3, -INFINITY, path);
}

static dio_status check_rect(const dio_rect *rect) {
    DIO_TRY(dio_canvas_check(rect, 4, -INFINITY, "rect"));
    return dio_canvas_check((float[]){rect->width, rect->height}, 2, 0, "rect");
}

// ---- Spaces ----

static dio_status enter(canvas_state *self, canvas_space space) {
    DIO_TRY(dio_array_push(&self->spaces, space));
    self->space = (uint32_t)self->spaces.count - 1;
    self->clip = NO_CLIP;
    return DIO_OK;
}

static dio_status enter_scaled(dio_canvas canvas, canvas_space space) {
    canvas_state *self = dio_canvas_open(canvas);
    if (!self) return DIO_HANDLE;
    if (!(space.scale > 0 && isfinite(space.scale)))
        return dio_fail(DIO_ARGUMENT, "scale", "must be finite and above 0");
    DIO_TRY(check_point(space.origin, "origin"));
    return enter(self, space);
}

dio_status dio_canvas_on_screen(dio_canvas canvas, float scale) {
    return enter_scaled(canvas, (canvas_space){SPACE_SCREEN, .scale = scale});
}

dio_status dio_canvas_on_billboard(dio_canvas canvas, dio_dvec3 origin, float scale, uint32_t flags) {
    if (flags >= 2 * DIO_BILLBOARD_ON_TOP) return dio_fail(DIO_ARGUMENT, "flags", "has one that is no dio_billboard");
    return enter_scaled(canvas, (canvas_space){SPACE_BILLBOARD, origin, .scale = scale, .flags = flags});
}

dio_status dio_canvas_on_plane(dio_canvas canvas, dio_dvec3 origin, dio_vec3 right, dio_vec3 down) {
    DIO_TRY(dio_canvas_check(&right, 3, -INFINITY, "right"));
    DIO_TRY(dio_canvas_check(&down, 3, -INFINITY, "down"));
    return enter_scaled(canvas, (canvas_space){SPACE_PLANE, origin, dio_widen3(right), dio_widen3(down), .scale = 1});
}

dio_status dio_canvas_clip(dio_canvas canvas, const dio_rect *rect) {
    canvas_state *self = dio_canvas_open(canvas);
    if (!self) return DIO_HANDLE;
    if (rect) DIO_TRY(check_rect(rect));
    self->clip = rect ? (dio_vec4){rect->x, rect->y, rect->x + rect->width, rect->y + rect->height} : NO_CLIP;
    return DIO_OK;
}

// ---- Life ----

dio_status dio_canvas_clear(dio_canvas canvas) {
    canvas_state *self = dio_canvas_open(canvas);
    if (!self) return DIO_HANDLE;
    self->spaces.count = self->items.count = self->given_vertices.count = self->given_indices.count = 0;
    dio_atlas_tidy(&self->atlas);
    return enter(self, (canvas_space){SPACE_SCREEN, .scale = 1});
}

static void release(void *state) {
    canvas_state *self = state;
    dio_handle_destroy(&canvas_kind, self->handle.id);
    for (size_t i = 0; i < DIO_COUNT_OF(self->draws); i++) dio_draw_destroy(self->draws[i]);
    dio_shader_destroy(self->shader);
    dio_geometry_destroy(self->geometry);
    dio_buffer_destroy(self->vertex_buffer);
    dio_buffer_destroy(self->index_buffer);
    dio_atlas_free(&self->atlas);
    dio_font_close(self->builtin_font);
    void *blocks[] = {self->spaces.items,         self->items.items,
                      self->given_vertices.items, self->given_indices.items,
                      self->layout.glyphs.items,  self->layout.lines.items,
                      self->vertices.items,       self->indices.items,
                      self->batches.items,        self};
    for (size_t i = 0; i < DIO_COUNT_OF(blocks); i++) dio_free(blocks[i]);
}

dio_status dio_canvas_create(dio_gpu gpu, dio_canvas *out) {
    DIO_REQUIRE(out);
    dio_gpu_info info = dio_gpu_info_defaults();
    DIO_TRY(dio_gpu_get_info(gpu, &info));
    canvas_state *self = dio_allocate(1, sizeof *self);
    if (!self) return DIO_OUT_OF_MEMORY;
    self->gpu = gpu;
    self->atlas.most_height = DIO_MIN(info.max_texture_size, LARGEST_ATLAS);
    dio_status status = dio_handle_create(&canvas_kind, self, &self->handle.id);
    if (!status) status = dio_canvas_clear(self->handle);
    if (!status) status = dio_gpu_on_destroy(gpu, release, self, &self->cleanup);
    if (status) return release(self), status;
    *out = self->handle;
    return DIO_OK;
}

void dio_canvas_destroy(dio_canvas canvas) {
    canvas_state *self = dio_handle_find(&canvas_kind, canvas.id);
    if (!self) return;
    dio_cleanup_cancel(self->cleanup);
    release(self);
}

// ---- Shapes ----

canvas_item dio_canvas_item_at(const canvas_state *canvas, dio_rect rect) {
    return (canvas_item){.space = canvas->space,
                         .clip = canvas->clip,
                         .center = {rect.x + rect.width / 2, rect.y + rect.height / 2},
                         .half_size = {rect.width / 2, rect.height / 2},
                         .along = {1, 0}};
}

dio_status dio_canvas_rect(dio_canvas canvas, dio_rect rect, dio_rect_style style) {
    canvas_state *self = dio_canvas_open(canvas);
    if (!self) return DIO_HANDLE;
    DIO_TRY(check_rect(&rect));
    DIO_TRY(dio_canvas_check(&style, sizeof style / sizeof(float), 0, "style"));
    canvas_item item = dio_canvas_item_at(self, rect);
    item.color = style.color, item.border_color = style.border_color;
    item.radius = style.radius, item.border_width = style.border_width;
    return dio_array_push(&self->items, item);
}

static dio_status start_line(canvas_state *self, float width, dio_rgba color, canvas_item *out) {
    DIO_TRY(dio_canvas_check(&width, 1, 0, "width"));
    DIO_TRY(dio_canvas_check(&color, 4, 0, "color"));
    *out = dio_canvas_item_at(self, (dio_rect){0, 0, width, width});
    out->color = color, out->radius = width / 2;
    return DIO_OK;
}

void dio_canvas_stretch_line(canvas_item *line, dio_vec2 from, dio_vec2 to) {
    float length = hypotf(to.x - from.x, to.y - from.y);
    line->center = (dio_vec2){from.x / 2 + to.x / 2, from.y / 2 + to.y / 2};
    line->half_size.x += length / 2;
    if (length > 0) line->along = (dio_vec2){(to.x - from.x) / length, (to.y - from.y) / length};
}

dio_status dio_canvas_line(dio_canvas canvas, dio_vec2 from, dio_vec2 to, float width, dio_rgba color) {
    canvas_state *self = dio_canvas_open(canvas);
    if (!self) return DIO_HANDLE;
    canvas_item line;
    DIO_TRY(dio_canvas_check(&from, 2, -INFINITY, "from"));
    DIO_TRY(dio_canvas_check(&to, 2, -INFINITY, "to"));
    DIO_TRY(start_line(self, width, color, &line));
    dio_canvas_stretch_line(&line, from, to);
    return dio_array_push(&self->items, line);
}

dio_status dio_canvas_world_line(dio_canvas canvas, dio_dvec3 from, dio_dvec3 to, float width, dio_rgba color) {
    canvas_state *self = dio_canvas_open(canvas);
    if (!self) return DIO_HANDLE;
    canvas_item line;
    DIO_TRY(check_point(from, "from"));
    DIO_TRY(check_point(to, "to"));
    DIO_TRY(start_line(self, width, color, &line));
    line.space = (uint32_t)self->spaces.count, line.clip = NO_CLIP;
    DIO_TRY(dio_array_push(&self->spaces, (canvas_space){SPACE_LINE, from, to, .scale = 1}));
    return dio_array_push(&self->items, line);
}

static dio_status check_texture(dio_texture texture) {
    dio_texture_info info = dio_texture_info_defaults();
    return dio_texture_get_info(texture, &info);
}

dio_status dio_canvas_image(dio_canvas canvas, dio_rect rect, dio_texture texture, const dio_image_style *style) {
    canvas_state *self = dio_canvas_open(canvas);
    if (!self) return DIO_HANDLE;
    dio_image_style chosen = dio_image_style_defaults();
    DIO_TRY(dio_read_options(&chosen, style, "style"));
    DIO_TRY(check_rect(&rect));
    DIO_TRY(check_texture(texture));
    DIO_TRY(dio_canvas_check(&chosen.part, 4, -INFINITY, "style.part"));
    DIO_TRY(dio_canvas_check(&chosen.tint, 4, 0, "style.tint"));
    DIO_TRY(dio_canvas_check(&chosen.radius, 1, 0, "style.radius"));
    canvas_item item = dio_canvas_item_at(self, rect);
    item.image = (canvas_image){texture, chosen.nearest, chosen.premultiplied};
    item.uv = chosen.part, item.color = chosen.tint, item.radius = chosen.radius;
    return dio_array_push(&self->items, item);
}

// Only the run of vertices that the indices name is kept, since a GUI passes one array for many small calls.
dio_status dio_canvas_triangles(dio_canvas canvas, const dio_canvas_vertex *vertices, size_t vertex_count,
                                const uint16_t *indices, size_t index_count, dio_texture texture) {
    canvas_state *self = dio_canvas_open(canvas);
    if (!self) return DIO_HANDLE;
    if (!index_count) return DIO_OK;
    DIO_REQUIRE(vertices);
    DIO_REQUIRE(indices);
    if (texture.id) DIO_TRY(check_texture(texture));
    if (index_count % 3) return dio_fail(DIO_ARGUMENT, "index_count", "is %zu, which is no multiple of 3", index_count);
    uint16_t first = UINT16_MAX, last = 0;
    for (size_t i = 0; i < index_count; i++) first = DIO_MIN(first, indices[i]), last = DIO_MAX(last, indices[i]);
    if (last >= vertex_count) return dio_fail(DIO_ARGUMENT, "indices", "has %u, past %zu vertices", last, vertex_count);
    for (size_t i = first; i <= last; i++) DIO_TRY(dio_canvas_check(&vertices[i], 4, -INFINITY, "vertices"));
    canvas_item item = dio_canvas_item_at(self, (dio_rect){0});
    item.kind = ITEM_TRIANGLES, item.image.texture = texture;
    item.first_vertex = self->given_vertices.count, item.vertex_count = last + 1U - first;
    item.first_index = self->given_indices.count, item.index_count = index_count;
    DIO_TRY(dio_array_reserve(&self->given_vertices, item.first_vertex + item.vertex_count));
    DIO_TRY(dio_array_reserve(&self->given_indices, item.first_index + index_count));
    for (size_t i = first; i <= last; i++) self->given_vertices.items[self->given_vertices.count++] = vertices[i];
    for (size_t i = 0; i < index_count; i++)
        self->given_indices.items[self->given_indices.count++] = (uint16_t)(indices[i] - first);
    return dio_array_push(&self->items, item);
}
