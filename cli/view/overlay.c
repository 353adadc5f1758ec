#include "view/overlay.h"

#include <diorama/color.h>

#include <math.h>

// Colours are sRGB, as 0xRRGGBBAA. Lengths are in points.
static const uint32_t panel_color = 0x121419D0, key_color = 0xFFFFFF1C, error_color = 0x8F2A2AE8;
static const uint32_t bright_text = 0xF3F4F6FF, plain_text = 0xC9CDD5FF, dim_text = 0x9AA1ADFF, accent = 0x86BBFFFF;
static const float margin = 16, padding = 12, corner = 8, row_height = 23, text_size = 13, most_value_width = 130;

typedef struct sheet {
    dio_canvas canvas;
    float width, height;
    dio_status status; // the first failure, after which nothing more is painted
} sheet;

static dio_rgba color_of(uint32_t code) {
    return dio_with_alpha(dio_srgb_hex(code >> 8), (float)(code & 0xFF) / 255);
}

static void paint_box(sheet *on, dio_rect box, float radius, uint32_t color) {
    box = (dio_rect){roundf(box.x), roundf(box.y), roundf(fmaxf(box.width, 0)), roundf(box.height)};
    if (!on->status) on->status = dio_canvas_rect(on->canvas, box, (dio_rect_style){color_of(color), .radius = radius});
}

static dio_text_style one_line(float size, float most_width) {
    dio_text_style style = dio_text_style_defaults();
    style.size = size, style.max_width = fmaxf(most_width, 0), style.max_lines = 1;
    return style;
}

static float text_width(sheet *on, float size, const char *text) {
    dio_text_style style = one_line(size, INFINITY);
    dio_vec2 measured = {0};
    if (!on->status) on->status = dio_canvas_measure_text(on->canvas, text, &style, &measured);
    return measured.x;
}

// `at` is the middle of the text's left side, or with an `anchor` of 0.5 its centre.
static void paint_text(sheet *on, dio_vec2 at, float anchor, dio_text_style style, uint32_t color, const char *text) {
    style.color = color_of(color), style.anchor = (dio_vec2){anchor, 0.5f};
    if (!on->status) on->status = dio_canvas_text(on->canvas, at, text, &style);
}

static void paint_centered(sheet *on, float y, float size, uint32_t color, const char *text) {
    paint_text(on, (dio_vec2){on->width / 2, y}, 0.5f, one_line(size, on->width - 2 * (margin + padding)), color, text);
}

// Returns its lower edge.
static float paint_heading(const overlay *words, sheet *on) {
    const float title_size = 17, height = 56, left = margin + padding;
    if (words->is_empty) {
        paint_centered(on, on->height / 2 - 16, 27, bright_text, words->title);
        paint_centered(on, on->height / 2 + 18, 15, dim_text, words->subtitle);
        return 0;
    }
    float wanted = fmaxf(text_width(on, title_size, words->title), text_width(on, text_size, words->subtitle));
    float width = fminf(wanted, on->width - 2 * left);
    paint_box(on, (dio_rect){margin, margin, width + 2 * padding, height}, corner, panel_color);
    paint_text(on, (dio_vec2){left, margin + 19}, 0, one_line(title_size, width), bright_text, words->title);
    paint_text(on, (dio_vec2){left, margin + 39}, 0, one_line(text_size, width), dim_text, words->subtitle);
    return margin + height;
}

// Where they do not all fit below `top`, the last rows are kept.
static void paint_keys(const overlay *words, sheet *on, float top) {
    float room = floorf((on->height - top - 2 * margin - padding) / row_height);
    size_t count = (size_t)fminf(fmaxf(room, 0), (float)words->row_count);
    const overlay_row *rows = words->rows + words->row_count - count;
    float keys = 0, actions = 0, values = 0;
    for (size_t i = 0; i < count; i++) {
        keys = fmaxf(keys, text_width(on, text_size, rows[i].key) + 12);
        actions = fmaxf(actions, text_width(on, text_size, rows[i].action));
        if (*rows[i].value)
            values = fmaxf(values, fminf(text_width(on, text_size, rows[i].value), most_value_width) + 14);
    }
    float height = (float)count * row_height + padding, y = on->height - margin - height;
    float left = margin + padding, action_x = left + keys + 10, end = action_x + actions + values;
    if (count) paint_box(on, (dio_rect){margin, y, end + padding - margin, height}, corner, panel_color);
    dio_text_style style = one_line(text_size, INFINITY), value_style = one_line(text_size, most_value_width);
    for (size_t i = 0; i < count; i++) {
        float row_top = y + padding / 2 + (float)i * row_height, middle = row_top + row_height / 2;
        float cap = fmaxf(text_width(on, text_size, rows[i].key) + 12, 20);
        paint_box(on, (dio_rect){left, row_top + 2, cap, row_height - 4}, 4, key_color);
        paint_text(on, (dio_vec2){left + cap / 2, middle}, 0.5f, style, bright_text, rows[i].key);
        paint_text(on, (dio_vec2){action_x, middle}, 0, style, plain_text, rows[i].action);
        paint_text(on, (dio_vec2){action_x + actions + 14, middle}, 0, value_style, accent, rows[i].value);
    }
}

static void paint_notice(const overlay *words, sheet *on, float top) {
    float width = fminf(text_width(on, text_size, words->notice) + 2 * padding, on->width - 2 * margin);
    paint_box(on, (dio_rect){(on->width - width) / 2, top, width, 30}, corner,
              words->notice_is_error ? error_color : panel_color);
    paint_centered(on, top + 15, text_size, bright_text, words->notice);
}

dio_status paint_overlay(const overlay *words, dio_canvas canvas) {
    sheet on = {canvas, (float)words->width / words->scale, (float)words->height / words->scale,
                dio_canvas_clear(canvas)};
    if (!on.status) on.status = dio_canvas_on_screen(canvas, words->scale);
    float heading_bottom = paint_heading(words, &on);
    paint_keys(words, &on, heading_bottom);
    if (*words->notice) paint_notice(words, &on, heading_bottom + margin);
    return on.status;
}
