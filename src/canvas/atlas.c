#include "canvas/atlas.h"

#include "base/error.h"

#include <string.h>

enum {
    WIDTH = 2048,
    LEAST_HEIGHT = 64,
    SHELF_STEP = 8,
    GAP = 1, // so that filtering never reaches a neighbour
};

static dio_status find_shelf(glyph_atlas *atlas, uint32_t width, uint32_t height, atlas_shelf **out) {
    uint32_t shelf_height = (uint32_t)dio_round_up(height + GAP, SHELF_STEP), end = atlas->used_height + shelf_height;
    for (size_t i = atlas->shelves.count; i-- > 0;) {
        *out = &atlas->shelves.items[i];
        if ((*out)->height == shelf_height && (*out)->x + width + GAP <= WIDTH) return DIO_OK;
    }
    if (end > atlas->most_height) {
        return dio_fail_with_fix(DIO_LIMIT, "text", "Clear the canvas, or spread the text over several.",
                                 "the canvas has no room for more different glyphs");
    }
    DIO_TRY(dio_array_reserve(&atlas->texels, (size_t)end * WIDTH));
    DIO_TRY(dio_array_push(&atlas->shelves, (atlas_shelf){GAP, atlas->used_height, shelf_height}));
    atlas->texels.count = (size_t)end * WIDTH;
    atlas->used_height = end;
    *out = &atlas->shelves.items[atlas->shelves.count - 1];
    return DIO_OK;
}

static dio_status pack(glyph_atlas *atlas, const glyph_field *field, atlas_glyph *out) {
    atlas_shelf *shelf = NULL;
    DIO_TRY(find_shelf(atlas, field->width, field->height, &shelf));
    *out = (atlas_glyph){shelf->x, shelf->y + GAP, field->width, field->height, field->left, field->top};
    shelf->x += field->width + GAP;
    for (size_t row = 0; row < field->height; row++)
        memcpy(atlas->texels.items + (out->y + row) * WIDTH + out->x, field->rows + row * field->stride, field->width);
    atlas->first_unsent = atlas->end_unsent ? DIO_MIN(atlas->first_unsent, out->y) : out->y;
    atlas->end_unsent = DIO_MAX(atlas->end_unsent, out->y + out->height);
    return DIO_OK;
}

dio_status dio_atlas_find(glyph_atlas *atlas, font_face *face, uint32_t glyph, uint32_t em, const atlas_glyph **out) {
    uint64_t key = dio_font_serial(face) << 32 | (uint64_t)dio_highest_bit(em) << 28 | glyph;
    *out = dio_table_get(&atlas->glyphs, key);
    if (*out) return DIO_OK;
    atlas_glyph *added = dio_arena_allocate(&atlas->arena, 1, sizeof *added);
    if (!added) return DIO_OUT_OF_MEMORY;
    glyph_field field = dio_font_render(face, glyph, em);
    if (field.width) DIO_TRY(pack(atlas, &field, added));
    *out = added;
    return dio_table_put(&atlas->glyphs, key, added);
}

// Texels are only ever added to a texture, and a frame that was encoded earlier keeps the one that it had.
dio_status dio_atlas_upload(glyph_atlas *atlas, dio_gpu gpu) {
    if (!atlas->texture.id || atlas->texture_height < atlas->used_height) {
        uint32_t height = LEAST_HEIGHT;
        while (height < atlas->used_height) height *= 2;
        dio_texture_options options = dio_texture_defaults();
        options.label = "glyphs", options.format = DIO_FORMAT_R8_UNORM, options.never_rendered = true;
        dio_texture grown;
        DIO_TRY(dio_texture_create(gpu, WIDTH, height, &options, &grown));
        dio_texture_destroy(atlas->texture);
        atlas->texture = grown, atlas->texture_height = height;
        atlas->first_unsent = 0, atlas->end_unsent = atlas->used_height;
    }
    if (!atlas->end_unsent) return DIO_OK;
    dio_region rows = {0, 0, atlas->first_unsent, 0, WIDTH, atlas->end_unsent - atlas->first_unsent, 1};
    DIO_TRY(dio_texture_write(atlas->texture, &rows, atlas->texels.items + (size_t)rows.y * WIDTH,
                              (size_t)rows.height * WIDTH, 0));
    atlas->end_unsent = 0;
    return DIO_OK;
}

void dio_atlas_tidy(glyph_atlas *atlas) {
    if (atlas->used_height > atlas->most_height / 4 * 3) dio_atlas_free(atlas);
}

void dio_atlas_free(glyph_atlas *atlas) {
    dio_texture_destroy(atlas->texture);
    dio_free(atlas->glyphs.slots);
    dio_arena_free(&atlas->arena);
    dio_free(atlas->shelves.items);
    dio_free(atlas->texels.items);
    *atlas = (glyph_atlas){.most_height = atlas->most_height};
}
