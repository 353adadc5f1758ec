#include "render/environment/cpu_filter.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/tasks.h"
#include "render/environment/convolve.h"
#include "render/environment/sun.h"

// ---- From a map to a cube ----

typedef struct cube_faces {
    const dio_sphere_map *map;
    uint32_t size;
    dio_format format;
    void *texels;
} cube_faces;

static inline void store(const cube_faces *faces, size_t face, size_t texel, float u, float v) {
    dio_radiance light = dio_sphere_map_sample(faces->map, u, v);
    size_t first = 4 * (face * faces->size * faces->size + texel);
    if (faces->format == DIO_FORMAT_RGBA16_FLOAT) {
        dio_store_halves(light, (uint16_t *)faces->texels + first);
        return;
    }
    dio_radiance bytes = 255 * dio_clamp_radiance(light, 1);
    for (size_t c = 0; c < 4; c++) ((uint8_t *)faces->texels)[first + c] = (uint8_t)lrintf(bytes[c]);
}

// The four upright faces see the same latitudes a quarter turn apart, and the top and bottom mirror each other.
static void project_rows(size_t begin, size_t end, void *context) {
    const cube_faces *faces = context;
    const float half_turn = (float)DIO_PI;
    size_t size = faces->size;
    for (size_t texel = begin * size; texel < end * size; texel++) {
        size_t row = texel / size;
        float x = 2 * ((float)(texel % size) + 0.5f) / (float)size - 1;
        float y = 2 * ((float)row + 0.5f) / (float)size - 1;
        float u = 0.5f - atanf(x) / (2 * half_turn);
        float v = 0.5f + atanf(y / sqrtf(1 + x * x)) / half_turn;
        store(faces, 0, texel, u, v);
        store(faces, 1, texel, u + 0.5f, v);
        store(faces, 4, texel, u + 0.25f, v);
        store(faces, 5, texel, u - 0.25f, v);
        float turn = atan2f(y, x) / (2 * half_turn);
        float from_pole = atanf(sqrtf(x * x + y * y)) / half_turn;
        store(faces, 2, texel, 0.5f + turn, from_pole);
        store(faces, 3, texel, 0.5f - turn, 1 - from_pole);
    }
}

static dio_status write_mip(dio_texture cube, const dio_cube_mip *mip, dio_format format, const dio_sphere_map *map) {
    size_t bytes = (size_t)6 * mip->size * mip->size * dio_format_size(format);
    cube_faces faces = {map, mip->size, format, dio_allocate_raw(bytes, 1)};
    if (!faces.texels) return DIO_OUT_OF_MEMORY;
    dio_parallel_for(mip->size, 32, project_rows, &faces);
    dio_region region = {mip->mip, 0, 0, 0, DIO_ALL, DIO_ALL, 6};
    dio_status status = dio_texture_write(cube, &region, faces.texels, bytes, 0);
    dio_free(faces.texels);
    return status;
}

// ---- The cubes ----

typedef struct job {
    dio_pyramid pyramid; // without the sun
    dio_format format;
    dio_found_sun sun;
    dio_sphere_map whole; // the finest level with the sun, if there is one
} job;

// The level with as many texels round the equator as the cube.
static uint32_t level_for(uint32_t cube_size) {
    uint32_t level = 0;
    while ((uint32_t)DIO_COARSEST_WIDTH << level < 4 * cube_size) level++;
    return level;
}

static dio_status separate_sun(job *j, uint32_t panorama_width) {
    dio_sphere_map *finest = &j->pyramid.levels[j->pyramid.finest];
    j->sun = dio_find_sun(finest, panorama_width > finest->width);
    if (j->sun.radius == 0) return DIO_OK;
    size_t count = (size_t)finest->width * finest->width / 2;
    j->whole = (dio_sphere_map){finest->width, dio_allocate_raw(count, sizeof(dio_radiance))};
    if (!j->whole.texels) return DIO_OUT_OF_MEMORY;
    memcpy(j->whole.texels, finest->texels, count * sizeof(dio_radiance));
    dio_remove_sun(&j->sun, finest);
    return DIO_OK;
}

static dio_status build_pyramid(job *j, const dio_pixels *pixels, float gain, bool finds_sun) {
    dio_pyramid *pyramid = &j->pyramid;
    dio_sphere_map *finest = &pyramid->levels[pyramid->finest];
    DIO_TRY(dio_sphere_map_from_pixels(pixels, (uint32_t)DIO_COARSEST_WIDTH << pyramid->finest, finest));
    for (size_t i = 0; i < (size_t)finest->width * finest->width / 2; i++) {
        finest->texels[i] *= gain;
        finest->texels[i][3] = 1;
    }
    if (finds_sun) DIO_TRY(separate_sun(j, pixels->width));
    for (dio_sphere_map *map = finest; map > pyramid->levels; map--) {
        DIO_TRY(dio_sphere_map_resize(map, map->width / 2, map - 1));
    }
    return DIO_OK;
}

static dio_status fill_mirror(const job *j, const dio_cube_mip *mip) {
    const dio_sphere_map *finest = &j->pyramid.levels[j->pyramid.finest];
    if (!mip->cube_without_sun.id) return write_mip(mip->cube, mip, j->format, finest);
    DIO_TRY(write_mip(mip->cube_without_sun, mip, j->format, finest));
    return write_mip(mip->cube, mip, j->format, &j->whole);
}

static dio_status fill_mip(const dio_cube_mip *mip, void *context) {
    const job *j = context;
    uint32_t level = DIO_MIN(level_for(mip->size), j->pyramid.finest);
    if (mip->lobe.roughness == 0 && !mip->lobe.is_sheen) return fill_mirror(j, mip);
    dio_sphere_map filtered = {0};
    dio_status status = dio_convolve(&j->pyramid, mip->lobe, level, &filtered);
    if (!status && mip->cube_without_sun.id) {
        status = write_mip(mip->cube_without_sun, mip, j->format, &filtered);
        dio_add_filtered_sun(&j->sun, mip->lobe, &filtered);
    }
    if (!status) status = write_mip(mip->cube, mip, j->format, &filtered);
    dio_free(filtered.texels);
    return status;
}

dio_status dio_pyramid_of_panorama(const dio_pixels *panorama, uint32_t cube_size, dio_pyramid *pyramid) {
    dio_pyramid_free(pyramid);
    job j = {.pyramid.finest = level_for(cube_size)};
    dio_status status = build_pyramid(&j, panorama, 1, false);
    *pyramid = j.pyramid;
    return status;
}

void dio_pyramid_free(dio_pyramid *pyramid) {
    for (size_t i = 0; i < DIO_PYRAMID_LEVELS; i++) dio_free(pyramid->levels[i].texels);
    *pyramid = (dio_pyramid){0};
}

dio_status dio_fill_cube_mip(const dio_pyramid *pyramid, const dio_cube_mip *mip) {
    return fill_mip(mip, &(job){.pyramid = *pyramid, .format = DIO_FORMAT_RGBA16_FLOAT});
}

// ---- The background ----

dio_status dio_write_halves(dio_texture texture, const dio_pixels *pixels, float gain) {
    size_t count = (size_t)pixels->width * pixels->height * 4;
    uint16_t *halves = dio_allocate_raw(count, sizeof *halves);
    if (!halves) return DIO_OUT_OF_MEMORY;
    const float *values = pixels->data;
    dio_radiance gains = {gain, gain, gain, 1};
    for (size_t i = 0; i < count; i += 4) dio_store_halves(dio_load_radiance(values + i) * gains, halves + i);
    dio_status status = dio_texture_write(texture, NULL, halves, count * sizeof *halves, 0);
    dio_free(halves);
    return status;
}

static dio_status upload_background(dio_gpu gpu, dio_image image, float gain, dio_texture *out) {
    dio_pixels pixels;
    DIO_TRY(dio_image_get_pixels(image, &pixels));
    size_t count = (size_t)pixels.width * pixels.height * 4;
    dio_texture_options options = dio_texture_defaults();
    options.label = "environment background";
    options.format = pixels.type == DIO_PIXEL_FLOAT32 ? DIO_FORMAT_RGBA16_FLOAT : DIO_FORMAT_RGBA8_SRGB;
    DIO_TRY(dio_texture_create(gpu, pixels.width, pixels.height, &options, out));
    if (pixels.type != DIO_PIXEL_FLOAT32) return dio_texture_write(*out, NULL, pixels.data, count, 0);
    return dio_write_halves(*out, &pixels, gain);
}

static dio_status make_background(dio_gpu gpu, dio_image image, const dio_pixels *pixels, float gain,
                                  dio_texture *out) {
    dio_gpu_info info = dio_gpu_info_defaults();
    DIO_TRY(dio_gpu_get_info(gpu, &info));
    uint32_t limit = info.max_texture_size;
    if (pixels->width <= limit && pixels->height <= limit) return upload_background(gpu, image, gain, out);
    dio_image smaller = {0};
    DIO_TRY(dio_image_resize(image, DIO_MIN(pixels->width, limit), DIO_MIN(pixels->height, limit), NULL, &smaller));
    dio_status status = upload_background(gpu, smaller, gain, out);
    dio_image_destroy(smaller);
    return status;
}

static void describe_sun(const dio_found_sun *sun, dio_environment *out) {
    dio_radiance lux = sun->illuminance * out->texture_scale;
    out->sun_direction = sun->direction;
    out->sun_illuminance = (dio_rgb){lux[0], lux[1], lux[2]};
    out->sun_radius = sun->radius;
}

dio_status dio_filter_image(dio_gpu gpu, dio_image panorama, const dio_environment_options *options, bool finds_sun,
                            dio_environment *out) {
    dio_pixels pixels;
    DIO_TRY(dio_image_get_pixels(panorama, &pixels));
    float gain = 1 / out->texture_scale;
    if (options->background) DIO_TRY(make_background(gpu, panorama, &pixels, gain, &out->background));

    job j = {.pyramid.finest = level_for(options->size), .format = dio_cube_format(gpu, options)};
    // Cubes of 8 bits clip a sun, so a light in its place would not match them.
    dio_status status = build_pyramid(&j, &pixels, gain, finds_sun && j.format != DIO_FORMAT_RGBA8_UNORM);
    describe_sun(&j.sun, out);
    if (!status) status = dio_make_cubes(gpu, options, j.format, fill_mip, &j, out);
    dio_pyramid_free(&j.pyramid);
    dio_free(j.whole.texels);
    return status;
}
