#include "image/ktx2/arrange.h"

#include "base/macros.h"
#include "image/color.h"
#include "image/image.h"

#include <string.h>

static const char sources[6] = {'r', 'g', 'b', 'a', '0', '1'};

// 6 for any other letter.
static size_t index_of_source(char letter) {
    size_t index = 0;
    while (index < sizeof sources && sources[index] != letter) index++;
    return index;
}

bool dio_append_swizzle(dio_arrangement *arrangement, const char *swizzle, size_t length) {
    char choices[sizeof sources];
    memcpy(choices, sources, sizeof sources);
    memcpy(choices, arrangement->swizzle, 4);
    if (length != 4) return false;
    for (size_t c = 0; c < 4; c++) {
        size_t index = index_of_source(swizzle[c]);
        if (index == sizeof sources) return false;
        arrangement->swizzle[c] = choices[index];
    }
    return true;
}

// Through floats, which give every 8-bit code back unchanged.
static void recolor(const dio_arrangement *arrangement, dio_pixel_type type, size_t count, char *pixels) {
    size_t picks[4];
    for (size_t c = 0; c < 4; c++) picks[c] = index_of_source(arrangement->swizzle[c]);
    bool srgb = arrangement->srgb && arrangement->premultiplied; // a swizzle alone must not move codes between curves
    dio_color colors[256];
    for (size_t at = 0; at < count; at += DIO_COUNT_OF(colors)) {
        size_t size = DIO_MIN(count - at, DIO_COUNT_OF(colors));
        dio_load_colors(pixels + at * dio_pixel_size(type), type, srgb, size, colors);
        for (size_t i = 0; i < size; i++) {
            const float choices[] = {colors[i][0], colors[i][1], colors[i][2], colors[i][3], 0, 1, 0};
            colors[i] = (dio_color){choices[picks[0]], choices[picks[1]], choices[picks[2]], choices[picks[3]]};
        }
        if (arrangement->premultiplied) dio_unpremultiply(colors, size);
        dio_store_colors(colors, size, type, srgb, pixels + at * dio_pixel_size(type));
    }
}

// Reverses the order of `count` items.
static void reverse(char *items, size_t count, size_t item_size) {
    for (size_t i = 0; i < count / 2; i++) {
        char *first = items + i * item_size, *second = items + (count - 1 - i) * item_size;
        for (size_t byte = 0; byte < item_size; byte++) {
            char kept = first[byte];
            first[byte] = second[byte];
            second[byte] = kept;
        }
    }
}

static bool recolors(const dio_arrangement *arrangement) {
    return arrangement->premultiplied || strcmp(arrangement->swizzle, "rgba") != 0;
}

bool dio_rearranges(const dio_arrangement *arrangement) {
    return recolors(arrangement) || arrangement->upside_down || arrangement->mirrored;
}

void dio_arrange(const dio_arrangement *arrangement, const dio_image_info *info, void *pixels) {
    size_t pixel_size = dio_pixel_size(info->type), row_size = info->width * pixel_size;
    if (recolors(arrangement)) recolor(arrangement, info->type, (size_t)info->width * info->height, pixels);
    if (arrangement->upside_down) reverse(pixels, info->height, row_size);
    for (size_t y = 0; arrangement->mirrored && y < info->height; y++) {
        reverse((char *)pixels + y * row_size, info->width, pixel_size);
    }
}
