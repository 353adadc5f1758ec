#include "canvas/layout.h"

#include "base/error.h"
#include "base/utf8.h"

#include <math.h>
#include <string.h>

enum { REPLACEMENT = 0xFFFD, ELLIPSIS = 0x2026, TAB_STOP = 2 }; // ems
static const float SLACK = 1e-3F; // so that text fits the width that it was measured to have

typedef struct setter {
    text_layout *layout;
    const layout_rules *rules;
    size_t first; // the first glyph of the open line
    bool is_cut;  // the last line that is allowed has ended
} setter;

// Controls, soft hyphens, joiners, marks of direction, variation selectors and the byte-order mark.
static bool is_unseen(uint32_t c) {
    return (c < 0x20 && c != '\t') || (c >= 0x7F && c < 0xA0) || c == 0xAD || (c >= 0x200B && c <= 0x200F) ||
           (c >= 0x202A && c <= 0x202E) || (c >= 0xFE00 && c <= 0xFE0F) || c == 0xFEFF;
}

// Chinese and Japanese have no spaces, and break after any character.
static bool is_ideographic(uint32_t c) {
    return (c >= 0x2E80 && c <= 0x9FFF) || (c >= 0xFF00 && c <= 0xFFEF);
}

static set_glyph choose_glyph(const layout_rules *rules, uint32_t character) {
    set_glyph chosen = {rules->face, dio_font_glyph(rules->face, character), .is_space = character == ' '};
    uint32_t stand_in = chosen.glyph ? 0 : dio_font_glyph(rules->fallback, character);
    if (stand_in) chosen.face = rules->fallback, chosen.glyph = stand_in;
    chosen.advance = dio_font_advance(chosen.face, chosen.glyph);
    chosen.may_end_line = chosen.is_space || character == '-' || is_ideographic(character);
    return chosen;
}

// Where `next` would start on the open line.
static float pen_for(const setter *self, const set_glyph *next) {
    if (self->layout->glyphs.count == self->first) return 0;
    const set_glyph *last = &self->layout->glyphs.items[self->layout->glyphs.count - 1];
    return last->x + last->advance +
           (last->face == next->face ? dio_font_kerning(last->face, last->glyph, next->glyph) : 0);
}

static bool overflows(const setter *self, const set_glyph *next) {
    return pen_for(self, next) + next->advance > self->rules->max_width + SLACK;
}

static dio_status append(setter *self, set_glyph next) {
    next.x = pen_for(self, &next);
    return dio_array_push(&self->layout->glyphs, next);
}

// Ends the open line before glyph `end`. Any after that start the next line.
static dio_status end_line(setter *self, size_t end, bool is_broken) {
    text_layout *layout = self->layout;
    set_glyph *glyphs = layout->glyphs.items;
    set_line line = {self->first, end, 0};
    while (is_broken && line.end > line.first && glyphs[line.end - 1].is_space) line.end--;
    if (line.end > line.first) line.width = glyphs[line.end - 1].x + glyphs[line.end - 1].advance;
    for (size_t i = layout->glyphs.count; i-- > end;) glyphs[i].x -= glyphs[end].x;
    layout->width = fmaxf(layout->width, line.width);
    self->first = end;
    return dio_array_push(&layout->lines, line);
}

static bool is_on_last_line(const setter *self) {
    return self->layout->lines.count + 1 == self->rules->max_lines;
}

static dio_status end_with_ellipsis(setter *self) {
    set_glyph dots = choose_glyph(self->rules, ELLIPSIS);
    size_t *count = &self->layout->glyphs.count;
    while (*count > self->first && (overflows(self, &dots) || self->layout->glyphs.items[*count - 1].is_space))
        --*count;
    self->is_cut = true;
    return append(self, dots);
}

// At the last place that allows it, or else in the middle of a word that is longer than a line.
static dio_status break_line(setter *self) {
    size_t count = self->layout->glyphs.count, end = count;
    while (end > self->first && !self->layout->glyphs.items[end - 1].may_end_line) end--;
    return end_line(self, end > self->first ? end : count, true);
}

static dio_status set_character(setter *self, uint32_t character) {
    set_glyph next = choose_glyph(self->rules, character == '\t' ? ' ' : character);
    if (character == '\t') next.advance = TAB_STOP - fmodf(pen_for(self, &next) + SLACK, TAB_STOP) + SLACK;
    while (!next.is_space && self->layout->glyphs.count > self->first && overflows(self, &next)) {
        if (is_on_last_line(self)) return end_with_ellipsis(self);
        DIO_TRY(break_line(self));
    }
    return append(self, next);
}

dio_status dio_lay_out_text(text_layout *layout, const char *text, const layout_rules *rules) {
    layout->glyphs.count = layout->lines.count = 0;
    layout->width = 0;
    setter self = {layout, rules, 0, false};
    for (const char *end = text + strlen(text); text < end && !self.is_cut;) {
        uint32_t character = 0;
        size_t length = dio_utf8_decode(text, (size_t)(end - text), &character);
        if (!length) character = REPLACEMENT;
        text += DIO_MAX(length, 1);
        if (character != '\n') {
            if (!is_unseen(character)) DIO_TRY(set_character(&self, character));
        } else if (!is_on_last_line(&self)) {
            DIO_TRY(end_line(&self, layout->glyphs.count, false));
        } else if (text < end) {
            DIO_TRY(end_with_ellipsis(&self));
        }
    }
    return end_line(&self, layout->glyphs.count, false);
}
