#include "render/store/map_padding.h"

#include "base/error.h"

// Filling a larger layer takes about as long as the compilation that it saves. A material's row has 3 bits for a side.
enum { MIN_SIDE = 16, MAX_SIDE = 1024 };

typedef uint32_t texel; // four bytes

static bool is_power_of_two(uint32_t number) {
    return dio_count_bits(number) == 1;
}

// There is at least an eighth of the map's own length beyond each edge.
static uint32_t padded_side(uint32_t side) {
    uint32_t padded = MIN_SIDE;
    while (padded < side + (side + 3) / 4) padded *= 2;
    return padded;
}

dio_map_desc dio_padded_desc(dio_map_source source, dio_map_desc native, const dio_gpu_info *device) {
    if (!dio_device_is_lavapipe(device) || !source.image.id || dio_format_size(native.format) != sizeof(texel))
        return native;
    if (is_power_of_two(native.width) && is_power_of_two(native.height)) return native;
    dio_map_desc padded = {padded_side(native.width), padded_side(native.height), native.format};
    return DIO_MAX(padded.width, padded.height) <= MAX_SIDE ? padded : native;
}

// Which of a map's `length` texels belongs at `position` of a padded row or column.
static size_t wrapped_position(uint32_t position, uint32_t length, uint32_t padded_length, dio_wrap wrap) {
    bool is_before = position >= (length + padded_length + 1) / 2;
    if (wrap == DIO_WRAP_CLAMP) return is_before ? 0 : DIO_MIN(position, length - 1);
    uint32_t period = wrap == DIO_WRAP_MIRROR ? 2 * length : length;
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): an image has at least one texel
    uint32_t phase = is_before ? period - 1 - (padded_length - 1 - position) % period : position % period;
    return phase < length ? phase : period - 1 - phase;
}

dio_status dio_pad_map(const dio_map_source *source, const dio_pixels *map, dio_pixels size, dio_image *out) {
    texel *texels = dio_allocate_raw((size_t)size.width * size.height, sizeof *texels);
    if (!texels) return DIO_OUT_OF_MEMORY;
    for (uint32_t y = 0; y < size.height; y++) {
        const texel *from = map->data;
        from += wrapped_position(y, map->height, size.height, source->wrap_v) * map->width;
        texel *to = &texels[(size_t)y * size.width];
        for (uint32_t x = 0; x < size.width; x++) {
            to[x] = from[x < map->width ? x : wrapped_position(x, map->width, size.width, source->wrap_u)];
        }
    }
    size.data = texels;
    dio_status status = dio_image_create(&size, out);
    dio_free(texels);
    return status;
}
