// Adding text to a canvas.
#include "base/error.h"
#include "base/options.h"
#include "canvas/canvas.h"

#include <math.h>

DIO_DEFINE_DEFAULTS(dio_text_style, dio_text_style, reserved, .size = 16, .color = {1, 1, 1, 1}, .max_width = INFINITY,
                    .max_lines = UINT32_MAX, .line_height = 1.25F, .outline_color = {0, 0, 0, 1});

// Texels to the em. A distance field looks right well below its size, but its corners get round above it.
enum { SMALLEST_EM = 32, WORLD_EM = 64, LARGEST_EM = 256 };

typedef struct text_job {
    canvas_state *canvas;
    dio_text_style style;
    font_face *face;
    dio_vec2 size;
} text_job;

static dio_status check_style(const dio_text_style *style) {
    if (!(style->size > 0 && isfinite(style->size)))
        return dio_fail(DIO_ARGUMENT, "style.size", "must be finite and above 0");
    if (!(style->max_width >= 0)) return dio_fail(DIO_ARGUMENT, "style.max_width", "must not be negative");
    if (!style->max_lines) return dio_fail(DIO_ARGUMENT, "style.max_lines", "must be at least 1");
    DIO_TRY(dio_canvas_check(&style->color, 4, 0, "style.color"));
    DIO_TRY(dio_canvas_check(&style->anchor, 2, -INFINITY, "style.anchor"));
    DIO_TRY(dio_canvas_check(&style->line_height, 1, 0, "style.line_height"));
    DIO_TRY(dio_canvas_check(&style->outline, 1, 0, "style.outline"));
    return dio_canvas_check(&style->outline_color, 4, 0, "style.outline_color");
}

static dio_status lay_out(dio_canvas canvas, const char *text, const dio_text_style *given, text_job *job) {
    *job = (text_job){.canvas = dio_canvas_open(canvas), .style = dio_text_style_defaults()};
    canvas_state *self = job->canvas;
    const dio_text_style *style = &job->style;
    if (!self) return DIO_HANDLE;
    DIO_REQUIRE(text);
    DIO_TRY(dio_read_options(&job->style, given, "style"));
    DIO_TRY(check_style(style));
    if (!self->builtin_font) DIO_TRY(dio_font_open_builtin(&self->builtin_font));
    job->face = style->font.id ? dio_font_face_of(style->font, "style.font") : self->builtin_font;
    if (!job->face) return DIO_HANDLE;
    layout_rules rules = {job->face, self->builtin_font, style->max_width / style->size, style->max_lines};
    DIO_TRY(dio_lay_out_text(&self->layout, text, &rules));
    job->size = (dio_vec2){self->layout.width * style->size,
                           (float)self->layout.lines.count * style->line_height * style->size};
    return DIO_OK;
}

dio_status dio_canvas_measure_text(dio_canvas canvas, const char *text, const dio_text_style *style,
                                   dio_vec2 *out_size) {
    DIO_REQUIRE(out_size);
    text_job job;
    DIO_TRY(lay_out(canvas, text, style, &job));
    *out_size = job.size;
    return DIO_OK;
}

// ---- Glyphs ----

// 0 in the world, where that depends on the camera.
static float pixels_per_unit(const canvas_state *canvas) {
    const canvas_space *space = &canvas->spaces.items[canvas->space];
    return space->kind == SPACE_SCREEN || space->flags & DIO_BILLBOARD_PIXELS ? space->scale : 0;
}

static uint32_t choose_em(float pixels) {
    uint32_t em = pixels > 0 ? SMALLEST_EM : WORLD_EM;
    while (em < LARGEST_EM && (float)em < pixels) em *= 2;
    return em;
}

static dio_status add_glyph(const text_job *job, const set_glyph *set, dio_vec2 pen, bool is_outline) {
    canvas_state *canvas = job->canvas;
    const dio_text_style *style = &job->style;
    uint32_t em = choose_em(style->size * pixels_per_unit(canvas));
    const atlas_glyph *glyph = NULL;
    DIO_TRY(dio_atlas_find(&canvas->atlas, set->face, set->glyph, em, &glyph));
    if (!glyph->width) return DIO_OK;
    float texel = style->size / (float)em;
    dio_rect uv = {(float)glyph->x, (float)glyph->y, (float)glyph->width, (float)glyph->height};
    canvas_item item =
        dio_canvas_item_at(canvas, (dio_rect){pen.x + (float)glyph->left * texel, pen.y + (float)glyph->top * texel,
                                              uv.width * texel, uv.height * texel});
    item.kind = ITEM_GLYPH, item.uv = uv;
    item.color = is_outline ? style->outline_color : style->color;
    item.radius = (float)em / FONT_SPREADS_PER_EM;
    item.border_width = is_outline ? fminf(style->outline, style->size / 10) / texel : 0;
    return dio_array_push(&canvas->items, item);
}

// Baselines lie on whole pixels, where letters are sharpest.
static dio_status add_lines(const text_job *job, dio_vec2 position, bool is_outline) {
    const text_layout *layout = &job->canvas->layout;
    const dio_text_style *style = &job->style;
    float top = position.y - style->anchor.y * job->size.y, pixels = pixels_per_unit(job->canvas);
    for (size_t n = 0; n < layout->lines.count; n++) {
        const set_line *line = &layout->lines.items[n];
        float left = position.x - style->anchor.x * line->width * style->size;
        float baseline = top + (((float)n + 0.5F) * style->line_height + dio_font_baseline(job->face)) * style->size;
        if (pixels > 0) baseline = roundf(baseline * pixels) / pixels;
        for (const set_glyph *set = layout->glyphs.items + line->first; set < layout->glyphs.items + line->end; set++)
            DIO_TRY(add_glyph(job, set, (dio_vec2){left + set->x * style->size, baseline}, is_outline));
    }
    return DIO_OK;
}

// All outlines come first, so that none covers the letter before it.
dio_status dio_canvas_text(dio_canvas canvas, dio_vec2 position, const char *text, const dio_text_style *style) {
    text_job job;
    DIO_TRY(dio_canvas_check(&position, 2, -INFINITY, "position"));
    DIO_TRY(lay_out(canvas, text, style, &job));
    if (!job.canvas->layout.glyphs.count) return DIO_OK;
    size_t item_count = job.canvas->items.count;
    dio_status status = job.style.outline > 0 ? add_lines(&job, position, true) : DIO_OK;
    if (!status) status = add_lines(&job, position, false);
    if (status) job.canvas->items.count = item_count;
    return status;
}
