#include "render/passes/sky_cells.h"

#include "base/error.h"
#include "base/vector.h"

#include <diorama/color.h>

enum { MAX_SIDE = 1024 };

typedef struct panorama {
    uint32_t size[2];
    dio_pixels pixels; // with no data for white
    float mean_luminance;
    dio_vec2 around[MAX_SIDE], down[MAX_SIDE]; // the cosine and sine of each column's and each row's angle
} panorama;

static float valid(float light) {
    return light > 0 ? DIO_MIN(light, 1e20F) : 0;
}

static dio_vec3 radiance_at(const dio_pixels *pixels, size_t index) {
    if (!pixels->data) return (dio_vec3){1, 1, 1};
    if (pixels->type == DIO_PIXEL_FLOAT32) {
        const float *rgb = (const float *)pixels->data + index * 4;
        return (dio_vec3){valid(rgb[0]), valid(rgb[1]), valid(rgb[2])};
    }
    const uint8_t *bytes = (const uint8_t *)pixels->data + index * 4;
    dio_rgb color = dio_srgb((float)bytes[0] / 255, (float)bytes[1] / 255, (float)bytes[2] / 255);
    return (dio_vec3){color.r, color.g, color.b};
}

static dio_sky_cell cell_of_pixel(const panorama *sky, uint32_t x, uint32_t y) {
    dio_vec3 radiance = radiance_at(&sky->pixels, (size_t)y * sky->size[0] + x);
    float ring = sky->down[y].y,
          solid_angle = ring * (float)(2 * DIO_PI * DIO_PI) / (float)(sky->size[0] * sky->size[1]);
    return (dio_sky_cell){
        .direction = {ring * sky->around[x].x, sky->down[y].x, ring * sky->around[x].y},
        .power = dio_scale3(radiance, solid_angle),
        .solid_angle = solid_angle,
        .importance = solid_angle * (1 + dio_luminance(radiance) / sky->mean_luminance),
    };
}

// Fills in the cell from its rectangle.
static void measure(const panorama *sky, dio_sky_cell *cell) {
    dio_sky_cell sum = {.low = {cell->low[0], cell->low[1]}, .high = {cell->high[0], cell->high[1]}};
    for (uint32_t y = cell->low[1]; y < cell->high[1]; y++) {
        for (uint32_t x = cell->low[0]; x < cell->high[0]; x++) {
            dio_sky_cell pixel = cell_of_pixel(sky, x, y);
            sum.direction = dio_add3(sum.direction, dio_scale3(pixel.direction, pixel.importance));
            sum.power = dio_add3(sum.power, pixel.power);
            sum.solid_angle += pixel.solid_angle;
            sum.importance += pixel.importance;
        }
    }
    sum.direction = dio_normalize3(sum.direction);
    *cell = sum;
}

// Cuts across the longer side, where the importance is halved, and returns the second part.
static dio_sky_cell split(const panorama *sky, dio_sky_cell *cell) {
    uint32_t columns = cell->high[0] - cell->low[0], rows = cell->high[1] - cell->low[1];
    float width = 2 * (float)columns / (float)sky->size[0] * sky->down[cell->low[1] + rows / 2].y;
    size_t axis = rows == 1 || (columns > 1 && width >= (float)rows / (float)sky->size[1]) ? 0 : 1;
    dio_sky_cell line = *cell, second = *cell;
    uint32_t cut = cell->low[axis];
    for (float before = 0; cut + 1 < cell->high[axis]; cut++) {
        line.low[axis] = cut;
        line.high[axis] = cut + 1;
        measure(sky, &line);
        if (cut > cell->low[axis] && before + line.importance / 2 > cell->importance / 2) break;
        before += line.importance;
    }
    cell->high[axis] = second.low[axis] = cut;
    measure(sky, cell);
    measure(sky, &second);
    return second;
}

// NULL if every cell is one pixel.
static dio_sky_cell *most_important(dio_sky_cells *sky) {
    dio_sky_cell *best = NULL;
    for (dio_sky_cell *cell = sky->cells.items; cell < sky->cells.items + sky->cells.count; cell++) {
        bool can_split = cell->high[0] - cell->low[0] > 1 || cell->high[1] - cell->low[1] > 1;
        if (can_split && (!best || cell->importance > best->importance)) best = cell;
    }
    return best;
}

static dio_status read_panorama(dio_image image, panorama *out) {
    dio_pixels pixels = {128, 64, DIO_PIXEL_FLOAT32, NULL};
    if (image.id) DIO_TRY(dio_image_get_pixels(image, &pixels));
    if (DIO_MAX(pixels.width, pixels.height) > MAX_SIDE) {
        return dio_fail(DIO_RENDER_VALUE, "scene.environment.preview", "has a side above %d", MAX_SIDE);
    }
    out->size[0] = pixels.width;
    out->size[1] = pixels.height;
    out->pixels = pixels;
    out->mean_luminance = 1;
    for (uint32_t i = 0; i < MAX_SIDE; i++) {
        double around = ((i + 0.5) / pixels.width - 0.5) * 2 * DIO_PI, down = (i + 0.5) / pixels.height * DIO_PI;
        out->around[i] = (dio_vec2){(float)cos(around), (float)sin(around)};
        out->down[i] = (dio_vec2){(float)cos(down), (float)sin(down)};
    }
    return DIO_OK;
}

dio_status dio_divide_sky(dio_sky_cells *sky, dio_image image, uint32_t count) {
    if (sky->wanted == count && sky->source.id == image.id) return DIO_OK;
    panorama source;
    DIO_TRY(read_panorama(image, &source));
    DIO_TRY(dio_array_reserve(&sky->cells, count));
    dio_sky_cell whole = {.high = {source.size[0], source.size[1]}};
    measure(&source, &whole);
    source.mean_luminance = fmaxf(dio_luminance(whole.power) / whole.solid_angle, 1e-20F);
    measure(&source, &whole);
    sky->cells.items[0] = whole;
    sky->cells.count = 1;
    for (dio_sky_cell *cell = most_important(sky); cell && sky->cells.count < count; cell = most_important(sky)) {
        sky->cells.items[sky->cells.count++] = split(&source, cell);
    }
    sky->source = image;
    sky->wanted = count;
    return DIO_OK;
}
