#include "canvas/font.h"

#include "base/error.h"
#include "base/handle.h"
#include "base/memory.h"

#include <diorama/platform.h>

#include <freetype/freetype.h>
#include <freetype/ftadvanc.h>
#include <freetype/ftmodapi.h>

#include <stdlib.h>

enum { LARGEST_FILE = 256 << 20, MOST_EMS = 6 }; // a glyph that is wider or taller than that is taken to be broken

// Each has a FreeType of its own, so that fonts on separate threads share nothing.
struct font_face {
    FT_Library library;
    FT_Face face;
    void *bytes; // NULL for the built-in font
    uint64_t serial;
};

static const dio_kind font_kind = {"font"};

// ---- Life ----

void dio_font_close(font_face *face) {
    if (!face) return;
    if (face->library) FT_Done_FreeType(face->library);
    dio_free(face->bytes);
    dio_free(face);
}

static dio_status start_face(font_face *self, const void *bytes, size_t size, const char *path) {
    if (FT_Init_FreeType(&self->library)) return dio_fail(DIO_OUT_OF_MEMORY, path, "FreeType cannot start");
    FT_Error error = FT_New_Memory_Face(self->library, bytes, (FT_Long)size, 0, &self->face);
    if (error) return dio_fail(DIO_FONT_INVALID, path, "is no TrueType or OpenType font, or is damaged");
    if (!FT_IS_SCALABLE(self->face) || !self->face->units_per_EM)
        return dio_fail(DIO_FONT_INVALID, path, "has only bitmaps, and no outlines");
    if (FT_Select_Charmap(self->face, FT_ENCODING_UNICODE))
        return dio_fail(DIO_FONT_INVALID, path, "does not say which Unicode characters its glyphs are");
    return DIO_OK;
}

static dio_status open_face(const void *bytes, size_t size, const char *path, font_face **out) {
    static _Atomic uint64_t last_serial;
    font_face *self = dio_allocate(1, sizeof *self);
    if (!self) return DIO_OUT_OF_MEMORY;
    self->serial = ++last_serial;
    dio_status status = start_face(self, bytes, size, path);
    if (status) dio_font_close(self);
    if (!status) *out = self;
    return status;
}

dio_status dio_font_open_builtin(font_face **out) {
    return open_face(dio_builtin_font, dio_builtin_font_size, "", out);
}

// Takes over `bytes`, also if it fails.
static dio_status publish(void *bytes, size_t size, const char *path, dio_font *out) {
    font_face *face = NULL;
    dio_status status = open_face(bytes, size, path, &face);
    if (status) return dio_free(bytes), status;
    face->bytes = bytes;
    status = dio_handle_create(&font_kind, face, &out->id);
    if (status) dio_font_close(face);
    return status;
}

dio_status dio_font_load(const char *path, dio_font *out) {
    DIO_REQUIRE(out);
    char *bytes = NULL;
    size_t size = 0;
    DIO_TRY(dio_read_file(path, LARGEST_FILE, &bytes, &size));
    return publish(bytes, size, path, out);
}

dio_status dio_font_load_memory(const void *bytes, size_t size, dio_font *out) {
    DIO_REQUIRE(bytes);
    DIO_REQUIRE(out);
    if (size > LARGEST_FILE) return dio_fail(DIO_LIMIT, "size", "is %zu bytes; the limit is %d", size, LARGEST_FILE);
    void *copy = dio_duplicate(bytes, size, 1);
    return copy ? publish(copy, size, "bytes", out) : DIO_OUT_OF_MEMORY;
}

void dio_font_destroy(dio_font font) {
    dio_font_close(dio_handle_destroy(&font_kind, font.id));
}

font_face *dio_font_face_of(dio_font font, const char *path) {
    return dio_handle_get(&font_kind, font.id, path);
}

// ---- Measures ----

uint64_t dio_font_serial(const font_face *face) {
    return face->serial;
}

uint32_t dio_font_glyph(const font_face *face, uint32_t character) {
    return FT_Get_Char_Index(face->face, character);
}

static float in_ems(const font_face *face, FT_Long units) {
    return (float)units / (float)face->face->units_per_EM;
}

float dio_font_advance(const font_face *face, uint32_t glyph) {
    FT_Fixed advance = 0;
    return FT_Get_Advance(face->face, glyph, FT_LOAD_NO_SCALE, &advance) ? 0 : in_ems(face, advance);
}

float dio_font_kerning(const font_face *face, uint32_t left, uint32_t right) {
    FT_Vector kerning = {0};
    return FT_Get_Kerning(face->face, left, right, FT_KERNING_UNSCALED, &kerning) ? 0 : in_ems(face, kerning.x);
}

// As in CSS, the font's ascent and descent together are centred in the line.
float dio_font_baseline(const font_face *face) {
    return in_ems(face, face->face->ascender + face->face->descender) / 2;
}

// ---- Shapes ----

static bool is_too_large(const FT_Glyph_Metrics *metrics, uint32_t em) {
    return DIO_MAX(labs(metrics->width), labs(metrics->height)) > (FT_Pos)em * 64 * MOST_EMS;
}

// Green, "Improved Alpha-Tested Magnification for Vector Textures and Special Effects", 2007. The field is measured
// from the glyph's coverage and not from its outline, which is quicker, and right also where contours overlap.
glyph_field dio_font_render(font_face *face, uint32_t glyph, uint32_t em) {
    FT_GlyphSlot slot = face->face->glyph;
    FT_Int spread = (FT_Int)em / FONT_SPREADS_PER_EM;
    if (FT_Property_Set(face->library, "bsdf", "spread", &spread) || FT_Set_Pixel_Sizes(face->face, 0, em) ||
        FT_Load_Glyph(face->face, glyph, FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP) || is_too_large(&slot->metrics, em) ||
        FT_Render_Glyph(slot, FT_RENDER_MODE_NORMAL) || !slot->bitmap.width || !slot->bitmap.rows ||
        FT_Render_Glyph(slot, FT_RENDER_MODE_SDF)) {
        return (glyph_field){0};
    }
    return (glyph_field){slot->bitmap.buffer, (size_t)slot->bitmap.pitch, slot->bitmap.width,
                         slot->bitmap.rows,   slot->bitmap_left,          -slot->bitmap_top};
}
