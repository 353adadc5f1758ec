#include "render/view/shadow_atlas.h"

#include "base/error.h"
#include "base/precise.h"
#include "render/core/pool.h"
#include "render/view/shadow_sizes.h"

#include <stdlib.h>

#define NO_MAP UINT32_MAX

static uint32_t cells_in(uint32_t size) {
    return (size / DIO_SMALLEST_MAP) * (size / DIO_SMALLEST_MAP);
}

void dio_release_shadow_atlas(dio_shadow_atlas *atlas) {
    dio_target_destroy(atlas->target);
    dio_free(atlas->tiles.items);
    *atlas = (dio_shadow_atlas){0};
}

// ---- The texture ----

// About as wide as it is high, and no larger than the device allows.
static dio_status resize(dio_shadow_atlas *atlas, uint32_t page_size, uint32_t pages, const dio_render_call *call) {
    uint32_t most = call->device->max_texture_size / page_size, columns = DIO_MIN(DIO_MIN(pages, 2), most);
    while (columns < most && dio_divide_up(pages, columns) > DIO_MIN(2 * columns, most)) {
        columns = DIO_MIN(2 * columns, most);
    }
    uint32_t rows = DIO_MIN(dio_divide_up(pages, columns), most);
    if (atlas->target.id && atlas->page_size == page_size && atlas->columns == columns && atlas->rows == rows) {
        return DIO_OK;
    }
    dio_release_shadow_atlas(atlas);
    *atlas = (dio_shadow_atlas){.page_size = page_size, .columns = columns, .rows = rows};
    dio_target_desc desc = {
        .width = columns * page_size, .height = rows * page_size, .depth_format = DIO_FORMAT_DEPTH32_FLOAT};
    return dio_create_target(call->gpu, &desc, &atlas->target);
}

// What a cancelled frame drew is lost. Another frame that is still open may run before this one or after it, so the two
// cannot share a texture.
static void forget_doubtful_tiles(dio_shadow_atlas *atlas, const dio_render_call *call) {
    if (dio_work_holds(&atlas->work, call)) return;
    atlas->tiles.count = 0;
    if (atlas->work.frame.id && dio_frame_is_open(atlas->work.frame)) dio_release_shadow_atlas(atlas);
}

// ---- Tiles ----

static int by_key(const void *left, const void *right) {
    const dio_shadow_tile *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

static int by_place(const void *left, const void *right) {
    const dio_shadow_tile *a = left, *b = right;
    return (a->first_cell > b->first_cell) - (a->first_cell < b->first_cell);
}

// Hands the last view's tiles to the maps with their keys, and drops the rest.
static void keep_tiles(dio_shadow_atlas *atlas, dio_shadow_maps *maps) {
    dio_shadow_tile *tiles = atlas->tiles.items;
    size_t count = atlas->tiles.count;
    qsort(tiles, count, sizeof *tiles, by_key);
    for (size_t i = 0; i < count; i++) tiles[i].map = NO_MAP;
    for (uint32_t i = 0; i < maps->count; i++) {
        dio_shadow_tile *tile =
            bsearch(&(dio_shadow_tile){.key = maps->items[i].key}, tiles, count, sizeof *tiles, by_key);
        // Lights in one place have maps with one key, and a tile each.
        while (tile && tile > tiles && tile[-1].key == tile->key) tile--;
        while (tile && tile->map != NO_MAP)
            tile = tile + 1 < tiles + count && tile[1].key == tile->key ? tile + 1 : NULL;
        maps->items[i].has_place = tile != NULL;
        if (tile) tile->map = i;
    }
    atlas->tiles.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (tiles[i].map != NO_MAP) tiles[atlas->tiles.count++] = tiles[i];
    }
}

// Puts the maps of that size which have no tile into the first gaps that hold them. False if one finds none.
static bool add_tiles(dio_shadow_atlas *atlas, const dio_shadow_maps *maps, uint32_t size) {
    dio_shadow_tile *tiles = atlas->tiles.items;
    size_t old_count = atlas->tiles.count, next = 0;
    uint32_t cells = cells_in(size), first = 0;
    for (uint32_t i = 0; i < maps->count; i++) {
        if (maps->items[i].size != size || maps->items[i].has_place) continue;
        if (atlas->tiles.count == old_count) qsort(tiles, old_count, sizeof *tiles, by_place);
        for (; next < old_count && tiles[next].first_cell < first + cells; next++) {
            first = DIO_MAX(first, dio_divide_up(tiles[next].first_cell + tiles[next].cell_count, cells) * cells);
        }
        if (first + cells > atlas->columns * atlas->rows * cells_in(atlas->page_size)) return false;
        tiles[atlas->tiles.count++] =
            (dio_shadow_tile){.key = maps->items[i].key, .first_cell = first, .cell_count = cells, .map = i};
        first += cells;
    }
    return true;
}

// With the largest first, an empty atlas is filled without a gap.
static dio_status give_out_tiles(dio_shadow_atlas *atlas, dio_shadow_maps *maps, bool *out_fits) {
    DIO_TRY(dio_array_reserve(&atlas->tiles, maps->count));
    keep_tiles(atlas, maps);
    *out_fits = true;
    for (uint32_t size = atlas->page_size; size >= DIO_SMALLEST_MAP && *out_fits; size /= 2) {
        *out_fits = add_tiles(atlas, maps, size);
    }
    return DIO_OK;
}

static void find_corner(const dio_shadow_atlas *atlas, uint32_t first_cell, dio_shadow_map *map) {
    uint32_t page = first_cell / cells_in(atlas->page_size), cell = first_cell % cells_in(atlas->page_size);
    map->x = page % atlas->columns * atlas->page_size;
    map->y = page / atlas->columns * atlas->page_size;
    for (uint32_t side = DIO_SMALLEST_MAP; cell; cell /= 4, side *= 2) {
        map->x += (cell & 1) * side;
        map->y += (cell >> 1 & 1) * side;
    }
}

// Levels that were chosen from a little way off differ by less than a texel. A map with slack makes do with them.
static bool has_stale_levels(const dio_shadow_tile *tile, const dio_shadow_map *map, const dio_changes *changes) {
    double moved = dio_dlength(dio_dsub(map->view.eye, tile->eye));
    return moved > map->slack * map->width && !dio_bounds_is_empty(changes->of_mixed_levels) &&
           dio_frustum_intersects(&map->view.frustum, changes->of_mixed_levels);
}

static dio_viewport changed_texels(const dio_shadow_map *map, const dio_changes *changes) {
    dio_bounds changed = dio_changed_casters_in(changes, &map->view.frustum);
    return dio_bounds_is_empty(changed) ? (dio_viewport){0} : dio_texels_under(map, changed);
}

// A map that may lag saves its changes up, and is then drawn whole.
static dio_viewport texels_to_draw(dio_shadow_tile *tile, const dio_shadow_map *map, const dio_changes *changes) {
    enum { LONGEST_LAG = 8 };
    dio_viewport all = {0, 0, map->size, map->size}, changed = changed_texels(map, changes);
    if (!map->may_lag) return tile->lag ? all : changed;
    tile->lag += tile->lag || changed.width;
    return tile->lag >= LONGEST_LAG ? all : (dio_viewport){0};
}

static void decide_what_to_draw(dio_shadow_atlas *atlas, dio_shadow_maps *maps, const dio_changes *changes) {
    atlas->is_blank = true;
    for (dio_shadow_tile *tile = atlas->tiles.items; tile < atlas->tiles.items + atlas->tiles.count; tile++) {
        dio_shadow_map *map = &maps->items[tile->map];
        find_corner(atlas, tile->first_cell, map);
        bool is_sound = tile->is_drawn && changes && !changes->is_unbounded && !has_stale_levels(tile, map, changes);
        map->stale = is_sound ? texels_to_draw(tile, map, changes) : (dio_viewport){0, 0, map->size, map->size};
        bool is_kept = !map->stale.width || !map->stale.height;
        bool is_all_stale = map->stale.width == map->size && map->stale.height == map->size;
        if (is_all_stale) tile->eye = map->view.eye, tile->lag = 0;
        map->must_draw = !is_kept && map->is_seen;
        // With no record of this scene, the next view could not tell what has changed since.
        tile->is_drawn = changes && (is_kept || map->is_seen);
        atlas->is_blank &= is_all_stale;
    }
}

dio_status dio_place_shadow_maps(dio_shadow_atlas *atlas, dio_shadow_maps *maps, dio_atlas_request request,
                                 const dio_render_call *call) {
    uint32_t cells = 0;
    for (size_t i = 0; i < maps->count; i++) cells += cells_in(maps->items[i].size);
    forget_doubtful_tiles(atlas, call);
    if (!request.changes || !cells) atlas->tiles.count = 0;
    if (!cells) return DIO_OK;
    uint32_t pages = dio_divide_up(cells, cells_in(request.page_size)), held = atlas->columns * atlas->rows;
    bool will_do = request.changes && atlas->target.id && atlas->page_size == request.page_size && held >= pages;
    if (!will_do || held > 8 * pages) DIO_TRY(resize(atlas, request.page_size, pages, call));
    bool fits = false;
    DIO_TRY(give_out_tiles(atlas, maps, &fits));
    if (!fits) { // the gaps between kept maps are too small. Room to spare makes that rare.
        atlas->tiles.count = 0;
        DIO_TRY(resize(atlas, request.page_size, DIO_MAX(held, pages + pages / 4 + 1), call));
        DIO_TRY(give_out_tiles(atlas, maps, &fits));
    }
    decide_what_to_draw(atlas, maps, request.changes);
    atlas->work = dio_work_encoded(call);
    return DIO_OK;
}
