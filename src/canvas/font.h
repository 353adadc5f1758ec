// A font's measures and the shapes of its glyphs. This is the only part that knows FreeType.
#pragma once

#include <diorama/font.h>

typedef struct font_face font_face;

// NULL after raising DIO_HANDLE.
font_face *dio_font_face_of(dio_font font, const char *path);

// The built-in font, for the caller alone.
dio_status dio_font_open_builtin(font_face **out);
void dio_font_close(font_face *face);

// No other face has had it.
uint64_t dio_font_serial(const font_face *face);

// 0, the font's box, if it lacks the character.
uint32_t dio_font_glyph(const font_face *face, uint32_t character);

// These are in ems. The last is how far the baseline is below the middle of a line.
float dio_font_advance(const font_face *face, uint32_t glyph);
float dio_font_kerning(const font_face *face, uint32_t left, uint32_t right);
float dio_font_baseline(const font_face *face);

// A distance field reaches this fraction of an em from the outline.
enum { FONT_SPREADS_PER_EM = 8 };

// Each byte is 128 on the outline, and rises inwards by 128 in a spread.
typedef struct glyph_field {
    const uint8_t *rows; // until the face's next glyph
    size_t stride;
    uint32_t width, height; // 0 for a glyph that shows nothing, or is broken
    int32_t left, top;      // from the pen, with y down
} glyph_field;

// `em` is in texels, from 16 to 256.
glyph_field dio_font_render(font_face *face, uint32_t glyph, uint32_t em);

// cmake/EmbedFile.cmake writes these.
extern const unsigned char dio_builtin_font[];
extern const size_t dio_builtin_font_size;
