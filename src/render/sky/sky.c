// A sky's textures are made with the sun towards +X, and the environment's rotation turns them. So only a change of the
// sun's height costs anything. That work is a list of short steps, of which a moving sun takes one in each frame: first
// bands of the panorama, then the mips of the cubes.
//
// Round sunset the sky's brightness changes by a tenth or more while those steps are taken, which would show as a
// flicker. So the textures hold the light divided by a rough measure of it, its level. The level is cheap enough to
// find in every frame, and is the environment's `texture_scale`. That also keeps noon and dusk within half floats.
#include <diorama/sky.h>

#include "base/error.h"
#include "base/handle.h"
#include "base/options.h"
#include "base/vector.h"
#include "render/core/owned.h"
#include "render/environment/brdf_table.h"
#include "render/environment/cpu_filter.h"
#include "render/sky/atmosphere.h"

enum { WIDTH = 256, HEIGHT = 256, BANDS = 8, MOST_MIPS = 6 };

// For a sun of 1 lux. A clear sky has this level with the sun about 10 degrees down.
static const float least_level = 1e-7F;

typedef struct sky_state {
    dio_sky_options options; // with a unit sun_direction
    dio_atmosphere air;
    dio_environment environment;
    dio_cube_mip mips[MOST_MIPS];
    uint32_t mip_count;

    float drawn_height; // of the sun, in the textures that are being made or were made last
    float drawn_level;  // of the same
    uint32_t next_step; // 0 if there is no work in hand
    dio_radiance panorama[HEIGHT][WIDTH];
    dio_radiance band_skylight; // of a sun of 1 lux, on level ground, from the bands so far
    dio_radiance skylight;      // the same from all of them, divided by its level
    dio_pyramid pyramid;
} sky_state;

static void release_sky(void *object) {
    sky_state *sky = object;
    dio_environment_destroy(&sky->environment);
    dio_pyramid_free(&sky->pyramid);
}

static const dio_owned_kind sky_kind = {{"sky"}, release_sky};

DIO_DEFINE_DEFAULTS(dio_sky_options, dio_sky, reserved, .sun_direction = {1, 2, 1}, .intensity = 4, .haze = 1,
                    .ground_color = {0.15F, 0.15F, 0.15F});

// ---- Options ----

static bool is_within(dio_rgb color, float most) {
    return color.r >= 0 && color.g >= 0 && color.b >= 0 && color.r <= most && color.g <= most && color.b <= most;
}

static dio_status expect(bool holds, const char *path, const char *range) {
    return holds ? DIO_OK : dio_fail(DIO_RENDER_VALUE, path, "must be %s", range);
}

static dio_status read_direction(dio_vec3 given, const char *path, dio_vec3 *out) {
    *out = dio_normalize3(given);
    return expect(fabsf(dio_length3(*out) - 1) < 1e-3F, path, "finite, and have a length");
}

static dio_status read_options(const dio_sky_options *given, dio_sky_options *out) {
    *out = dio_sky_defaults();
    DIO_TRY(dio_read_options(out, given, "options"));
    DIO_TRY(read_direction(out->sun_direction, "options.sun_direction", &out->sun_direction));
    DIO_TRY(expect(out->intensity >= 1e-20F && out->intensity <= 1e20F, "options.intensity", "from 1e-20 to 1e20"));
    DIO_TRY(expect(out->haze >= 0 && out->haze <= 25, "options.haze", "from 0 to 25"));
    DIO_TRY(expect(is_within(out->ground_color, 1), "options.ground_color", "from 0 to 1"));
    return expect(is_within(out->night_color, out->intensity), "options.night_color", "from 0 to the intensity");
}

// ---- The steps ----

static dio_radiance radiance_of(dio_rgb color) {
    return (dio_radiance){color.r, color.g, color.b};
}

static dio_rgb color_of(dio_radiance light) {
    return (dio_rgb){light[0], light[1], light[2]};
}

// About the sky's light on level ground, from a few directions that each give an equal share of it.
static float level_of(const sky_state *sky, float sun_height) {
    enum { ROWS = 4, COLUMNS = 8 };
    float sum = 0;
    for (uint32_t y = 0; y < ROWS; y++) {
        dio_radiance row[COLUMNS];
        dio_atmosphere_row(&sky->air, sun_height, sqrtf(((float)y + 0.5F) / ROWS), (dio_radiance){0}, COLUMNS, row);
        for (uint32_t x = 0; x < COLUMNS; x++) sum += row[x][1];
    }
    dio_rgb night = sky->options.night_color;
    float at_night = fmaxf(fmaxf(night.r, night.g), night.b) / sky->options.intensity;
    return fmaxf((float)DIO_PI * (sum / (ROWS * COLUMNS) + at_night), least_level);
}

// Rows go from the top, so the sky's light on the land is known before the land is drawn.
static void draw_band(sky_state *sky, uint32_t band) {
    dio_radiance night = radiance_of(sky->options.night_color) / sky->options.intensity;
    if (band == 0) sky->band_skylight = (dio_radiance){0};
    for (uint32_t y = band * HEIGHT / BANDS; y < (band + 1) * HEIGHT / BANDS; y++) {
        float polar = (float)dio_polar_angle(y, HEIGHT), height = cosf(polar);
        dio_radiance *row = sky->panorama[y], sum = {0};
        dio_atmosphere_row(&sky->air, sky->drawn_height, height, sky->band_skylight, WIDTH, row);
        for (uint32_t x = 0; x < WIDTH; x++) {
            if (height > 0) row[x] += night;
            sum += row[x];
            row[x] /= sky->drawn_level;
        }
        float solid_angle = sinf(polar) * (float)(2 * DIO_PI / WIDTH * DIO_PI / HEIGHT);
        sky->band_skylight += sum * fmaxf(height, 0) * solid_angle;
    }
}

static dio_status send_panorama(sky_state *sky) {
    dio_pixels pixels = {WIDTH, HEIGHT, DIO_PIXEL_FLOAT32, sky->panorama};
    DIO_TRY(dio_pyramid_of_panorama(&pixels, sky->mips[0].size, &sky->pyramid));
    sky->skylight = sky->band_skylight / sky->drawn_level;
    return dio_write_halves(sky->environment.background, &pixels, 1);
}

static dio_status take_step(sky_state *sky) {
    uint32_t step = sky->next_step;
    if (step == 0) {
        sky->drawn_height = sky->options.sun_direction.y;
        sky->drawn_level = sky->environment.texture_scale;
    }
    if (step < BANDS) draw_band(sky, step);
    if (step == BANDS) DIO_TRY(send_panorama(sky));
    if (step > BANDS) DIO_TRY(dio_fill_cube_mip(&sky->pyramid, &sky->mips[step - BANDS - 1]));
    sky->next_step = step == BANDS + sky->mip_count ? 0 : step + 1;
    return DIO_OK;
}

// The sky's brightness changes by a hundredth at most within this. It changes fastest round sunset.
static bool is_up_to_date(const sky_state *sky) {
    float tolerance = 1e-4F + 3e-3F * fmaxf(sky->drawn_height, 0) * (1 - sky->drawn_height * sky->drawn_height);
    return sky->next_step == 0 && fabsf(sky->options.sun_direction.y - sky->drawn_height) < tolerance;
}

static void place_sun(sky_state *sky) {
    dio_vec3 sun = sky->options.sun_direction;
    dio_environment *environment = &sky->environment;
    environment->rotation = atan2f(-sun.z, sun.x);
    environment->sun_direction = (dio_vec3){hypotf(sun.x, sun.z), sun.y, 0};
    environment->sun_illuminance = color_of(dio_atmosphere_sunlight(&sky->air, sun.y));
    environment->texture_scale = level_of(sky, sun.y);
}

static dio_status redraw(sky_state *sky, const dio_sky_options *options) {
    dio_radiance ground = radiance_of(options->ground_color), was = sky->air.ground_color;
    bool is_new = sky->options.intensity == 0;
    if (is_new || options->haze != sky->air.haze || ground[0] != was[0] || ground[1] != was[1] || ground[2] != was[2]) {
        sky->air.haze = options->haze;
        sky->air.ground_color = ground;
        dio_atmosphere_prepare(&sky->air);
    }
    sky->options = *options;
    sky->environment.intensity = options->intensity;
    place_sun(sky);
    sky->next_step = 0;
    do {
        DIO_TRY(take_step(sky));
    } while (sky->next_step);
    return DIO_OK;
}

// ---- The interface ----

static dio_status list_mip(const dio_cube_mip *mip, void *context) {
    sky_state *sky = context;
    sky->mips[sky->mip_count++] = *mip;
    return DIO_OK;
}

static dio_status create_textures(dio_gpu gpu, sky_state *sky) {
    dio_environment *environment = &sky->environment;
    dio_environment_options sizes = dio_environment_options_defaults();
    sizes.sheen_size = 0;
    DIO_TRY(dio_make_cubes(gpu, &sizes, DIO_FORMAT_RGBA16_FLOAT, list_mip, sky, environment));
    environment->sun_radius = DIO_SUN_RADIUS;
    environment->textures_lack_sun = true;
    dio_texture_options options = dio_texture_defaults();
    options.label = "sky";
    options.format = DIO_FORMAT_RGBA16_FLOAT;
    DIO_TRY(dio_texture_create(gpu, WIDTH, HEIGHT, &options, &environment->background));
    return dio_brdf_table_create(gpu, sizes.brdf_size, &environment->brdf);
}

dio_status dio_sky_create(dio_gpu gpu, const dio_sky_options *options, dio_sky *out) {
    DIO_REQUIRE(out);
    *out = (dio_sky){0};
    dio_sky_options checked;
    DIO_TRY(read_options(options, &checked));
    sky_state *sky = NULL;
    dio_sky made = {0};
    DIO_TRY(dio_owned_create(gpu, &sky_kind, sizeof *sky, (void **)&sky, &made.id));
    sky->environment = dio_environment_defaults();
    dio_status status = create_textures(gpu, sky);
    if (!status) status = redraw(sky, &checked);
    if (status) dio_sky_destroy(made);
    if (!status) *out = made;
    return status;
}

const dio_environment *dio_sky_environment(dio_sky handle) {
    const sky_state *sky = dio_handle_get(&sky_kind.handle, handle.id, "sky");
    return sky ? &sky->environment : NULL;
}

dio_status dio_sky_set(dio_sky handle, const dio_sky_options *options) {
    sky_state *sky = dio_handle_get(&sky_kind.handle, handle.id, "sky");
    if (!sky) return DIO_HANDLE;
    dio_sky_options checked;
    DIO_TRY(read_options(options, &checked));
    return redraw(sky, &checked);
}

dio_status dio_sky_move_sun(dio_sky handle, dio_vec3 direction) {
    sky_state *sky = dio_handle_get(&sky_kind.handle, handle.id, "sky");
    if (!sky) return DIO_HANDLE;
    DIO_TRY(read_direction(direction, "direction", &direction));
    sky->options.sun_direction = direction;
    place_sun(sky);
    return is_up_to_date(sky) ? DIO_OK : take_step(sky);
}

dio_rgb dio_sky_illuminance(dio_sky handle) {
    const sky_state *sky = dio_handle_get(&sky_kind.handle, handle.id, "sky");
    if (!sky) return (dio_rgb){0};
    dio_radiance sunlight = radiance_of(sky->environment.sun_illuminance) * fmaxf(sky->options.sun_direction.y, 0);
    return color_of((sunlight + sky->skylight * sky->environment.texture_scale) * sky->options.intensity);
}

void dio_sky_destroy(dio_sky sky) {
    dio_owned_destroy(&sky_kind, sky.id);
}
