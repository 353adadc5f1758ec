#include "render/scene/rays/atlas.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>

// Layers stop growing here, unless one map needs more. It holds a map of 4,096 and a border.
enum { USUAL_MAX_SIDE = 4096 + 256 };

typedef struct extent {
    uint32_t width, height;
} extent;

static uint32_t strip_count(const dio_map_place *place) {
    return ((DIO_MAX(place->width, place->height) - 1) >> place->strip_bits) + 1;
}

// The room that a map takes, with its borders.
static extent extent_of(const dio_map_place *place) {
    uint32_t length = DIO_MIN(DIO_MAX(place->width, place->height), 1U << place->strip_bits) + 1;
    uint32_t across = strip_count(place) * (DIO_MIN(place->width, place->height) + 1);
    return place->width > place->height ? (extent){length, across} : (extent){across, length};
}

static int tallest_first(const void *left, const void *right) {
    const dio_map_place *a = left, *b = right;
    extent of_a = extent_of(a), of_b = extent_of(b);
    if (of_a.height != of_b.height) return of_a.height > of_b.height ? -1 : 1;
    if (of_a.width != of_b.width) return of_a.width > of_b.width ? -1 : 1;
    return (int)a->ordinal - (int)b->ordinal;
}

// Returns the area of all of the maps.
static double choose_mips(dio_map_place *places, size_t count, uint32_t max_side) {
    double area = 0;
    for (dio_map_place *place = places; place < places + count; place++) {
        place->mip = DIO_MAX(place->width, place->height) >= max_side;
        place->width = DIO_MAX(place->width >> place->mip, 1);
        place->height = DIO_MAX(place->height >> place->mip, 1);
        area += (place->width + 1.0) * (place->height + 1.0);
    }
    return area;
}

static uint32_t longest_side(const dio_map_place *place) {
    extent room = extent_of(place);
    return DIO_MAX(room.width, room.height);
}

// A strip is once or twice as long as the side of a square with the area of all of the maps. Then no map, folded or
// not, is more than twice that side. Returns the longest side of any.
static uint32_t fold_long_maps(dio_map_place *places, size_t count, double area) {
    uint32_t strip_bits = dio_highest_bit((uint64_t)sqrt(area)) + 1, longest = 0;
    for (dio_map_place *place = places; place < places + count; place++) {
        dio_map_place folded = *place;
        folded.strip_bits = DIO_MIN(strip_bits, DIO_NOT_FOLDED);
        if (longest_side(&folded) < longest_side(place)) *place = folded;
        longest = DIO_MAX(longest, longest_side(place));
    }
    return longest;
}

// Next-fit decreasing height: Coffman et al., "Performance Bounds for Level-Oriented Two-Dimensional Packing
// Algorithms", 1980.
static dio_atlas_size place_on_shelves(dio_map_place *places, size_t count, uint32_t side) {
    qsort(places, count, sizeof *places, tallest_first);
    dio_atlas_size used = {.layers = 1};
    uint32_t x = 0, y = 0, shelf_height = 0;
    for (dio_map_place *place = places; place < places + count; place++) {
        extent room = extent_of(place);
        if (x + room.width > side) y += shelf_height, x = shelf_height = 0;
        if (y + room.height > side) used.layers++, x = y = shelf_height = 0;
        place->layer = used.layers - 1;
        place->x = x;
        place->y = y;
        x += room.width;
        shelf_height = DIO_MAX(shelf_height, room.height);
        used.width = DIO_MAX(used.width, x);
        used.height = DIO_MAX(used.height, y + room.height);
    }
    return used;
}

dio_atlas_size dio_pack_atlas(dio_map_place *places, size_t count, uint32_t max_side) {
    double area = choose_mips(places, count, max_side);
    uint32_t longest = fold_long_maps(places, count, area);
    // A whole number of the largest map, with a little more room than the area needs, since shelves leave gaps.
    double maps_across = floor(fmin(fmin(1.2 * sqrt(area), USUAL_MAX_SIDE), max_side) / longest);
    return place_on_shelves(places, count, longest * (uint32_t)fmax(maps_across, 1));
}

// Four copies: the strip, the column to its right, the row below it, and the corner.
static dio_status copy_strip(const dio_map_place *place, uint32_t index, dio_texture source, dio_region whole,
                             dio_texture atlas, dio_frame frame) {
    uint32_t length = 1U << place->strip_bits;
    uint32_t column = place->width > place->height ? index : 0, row = index - column;
    uint32_t x = column * length, y = row * length;
    uint32_t width = DIO_MIN(place->width - x, length), height = DIO_MIN(place->height - y, length);
    for (uint32_t part = 0; part < 4; part++) {
        uint32_t right = part & 1 ? width : 0, down = part & 2 ? height : 0;
        dio_region from = {.mip = whole.mip,
                           .x = (x + right) % place->width,
                           .y = (y + down) % place->height,
                           .layer = whole.layer,
                           .width = right ? 1 : width,
                           .height = down ? 1 : height,
                           .layers = 1};
        dio_region to = from;
        to.mip = 0;
        to.layer = place->layer;
        to.x = place->x + row * (place->width + 1) + right;
        to.y = place->y + column * (place->height + 1) + down;
        DIO_TRY(dio_frame_copy_texture(frame, source, &from, atlas, &to));
    }
    return DIO_OK;
}

dio_status dio_copy_to_atlas(const dio_map_place *place, dio_texture atlas, dio_frame frame) {
    const dio_map_array *array = place->source->array;
    dio_texture source = array->texture, expanded = {0};
    dio_region whole = dio_region_of(place->mip, place->source->index);
    dio_texture_options options = dio_texture_defaults();
    options.format = dio_uncompressed_format(array->desc.format);
    dio_status status = DIO_OK;
    if (options.format != array->desc.format) {
        DIO_TRY(dio_texture_create(dio_frame_gpu(frame), place->width, place->height, &options, &expanded));
        status = dio_frame_blit(frame, source, &whole, expanded, NULL);
        source = expanded, whole = dio_region_of(0, 0);
    }
    for (uint32_t i = 0; !status && i < strip_count(place); i++)
        status = copy_strip(place, i, source, whole, atlas, frame);
    dio_texture_destroy(expanded);
    return status;
}
