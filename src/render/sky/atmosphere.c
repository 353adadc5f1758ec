#include "render/sky/atmosphere.h"

#include "base/macros.h"

#include <diorama/types.h>

#include <math.h>
#include <stdbool.h>

#define PI ((float)DIO_PI)

// The air is that of Bruneton, "A Qualitative and Quantitative Evaluation of 8 Clear Sky Models", 2017. Coefficients
// are for a kilometre, at 615, 550 and 465 nm, near sRGB's primaries. The usual 680 nm lies beyond the light that ozone
// absorbs, and would make dusk purple where it is blue.
static const float earth_radius = 6360, air_height = 100;
static const dio_radiance rayleigh = {8.67e-3F, 13.56e-3F, 26.5e-3F}, ozone = {2.31e-3F, 1.88e-3F, 0.2e-3F};
static const float rayleigh_height = 8, ozone_altitude = 25, ozone_half_width = 15;
static const float haze_depth = 0.04F, haze_height = 1.2F, haze_albedo = 0.9F, haze_anisotropy = 0.76F;
// From this high, the land fades into the haze over a few degrees, and does not end at a hard line.
static const float eye_altitude = 0.2F;

enum { STEPS = 32, AZIMUTHS = 13 };

// ---- Rays ----

// One stretch of a ray. Its weights are the shares of the light there that it scatters to the ray's start.
typedef struct step {
    float distance, altitude;
    dio_radiance by_air, by_haze;
} step;

// What a ray meets, which does not depend on the sun.
typedef struct ray {
    float radius, length;
    bool lands;
    dio_radiance depth;
    step steps[STEPS];
} ray;

static dio_radiance transmittance(dio_radiance depth) {
    return (dio_radiance){expf(-depth[0]), expf(-depth[1]), expf(-depth[2])};
}

// It avoids the difference of two radii, which floats would lose.
static float altitude_along(float altitude, float height, float distance) {
    float radius = earth_radius + altitude, gain = distance * (distance + 2 * radius * height);
    return fmaxf(altitude + gain / (sqrtf(radius * radius + gain) + radius), 0);
}

static float horizon_height(float altitude) {
    return -sqrtf(altitude * (2 * earth_radius + altitude)) / (earth_radius + altitude);
}

static void measure_ray(float altitude, float height, ray *out) {
    out->radius = earth_radius + altitude;
    out->lands = height < horizon_height(altitude);
    float end = out->lands ? 0 : air_height, along = out->radius * height;
    float root = sqrtf(fmaxf(along * along + (end - altitude) * (2 * earth_radius + end + altitude), 0));
    out->length = fmaxf(-along + (out->lands ? -root : root), 0);
}

// Steps are shortest where the air is thickest: at the start, unless the ray comes down from high up.
static float step_start(const ray *r, size_t index) {
    float t = (float)index / STEPS;
    bool descends = r->lands && r->radius > earth_radius + haze_height;
    return r->length * (descends ? t * (2 - t) : t * t * (0.2F + 0.8F * t));
}

static void follow_ray(const dio_atmosphere *air, float altitude, float height, ray *out) {
    measure_ray(altitude, height, out);
    out->depth = (dio_radiance){0};
    for (size_t i = 0; i < STEPS; i++) {
        step *s = &out->steps[i];
        float start = step_start(out, i), length = step_start(out, i + 1) - start;
        s->distance = start + length / 2;
        s->altitude = altitude_along(altitude, height, s->distance);
        dio_radiance by_air = rayleigh * (expf(-s->altitude / rayleigh_height) * length);
        float by_haze = air->haze * haze_depth / haze_height * expf(-s->altitude / haze_height) * length;
        float in_ozone = fmaxf(1 - fabsf(s->altitude - ozone_altitude) / ozone_half_width, 0) * length;
        dio_radiance depth = by_air + by_haze + ozone * in_ozone, mean = {0};
        // The mean transmittance within the step, so that a thick one gives no more light than it takes.
        for (size_t c = 0; c < 3; c++) mean[c] = depth[c] > 0 ? -expm1f(-depth[c]) / depth[c] : 1;
        mean *= transmittance(out->depth);
        s->by_air = by_air * mean;
        s->by_haze = by_haze * haze_albedo * mean;
        out->depth += depth;
    }
}

// ---- Tables ----

// Levels are closest near the ground, and angles near the horizon.
static float altitude_of_level(size_t level) {
    float t = (float)level / (DIO_AIR_LEVELS - 1);
    return air_height * t * t;
}

// `angle` is from 0 to 1.
static dio_radiance look_up(const dio_air_table table, float altitude, float angle) {
    float y = DIO_MIN(sqrtf(altitude / air_height), 0.9999F) * (DIO_AIR_LEVELS - 1);
    float x = DIO_MIN(angle, 0.9999F) * (DIO_AIR_ANGLES - 1);
    size_t level = (size_t)y, column = (size_t)x;
    const dio_radiance *below = &table[level][column], *above = &table[level + 1][column];
    float across = x - (float)column, up = y - (float)level;
    return (below[0] * (1 - across) + below[1] * across) * (1 - up) +
           (above[0] * (1 - across) + above[1] * across) * up;
}

// The share of a sun at that height that shows above the horizon.
static float share_risen(float above_horizon) {
    return DIO_MIN(DIO_MAX(0.5F + above_horizon / (2 * DIO_SUN_RADIUS), 0.0F), 1.0F);
}

static dio_radiance sunlight_at(const dio_atmosphere *air, float altitude, float sun_height) {
    float horizon = horizon_height(altitude), risen = share_risen(sun_height - horizon);
    if (risen == 0) return (dio_radiance){0};
    float angle = sqrtf(DIO_MAX(sun_height - horizon, 0.0F) / (1 - horizon));
    return transmittance(look_up(air->depth, altitude, angle)) * risen;
}

static dio_radiance scattered_at(const dio_atmosphere *air, float altitude, float sun_height) {
    float root = copysignf(sqrtf(DIO_MIN(fabsf(sun_height), 1.0F)), sun_height);
    return look_up(air->scattered, altitude, 0.5F + root / 2);
}

// ---- Scattering ----

// What a ray gathers. The first two are still to be multiplied by their phase functions.
typedef struct gathered {
    dio_radiance by_air, by_haze, diffuse;
} gathered;

// `cosine` is that of the angle between the ray and the sun.
static float sun_height_along(const ray *r, float distance, float altitude, float sun_height, float cosine) {
    return (r->radius * sun_height + distance * cosine) / (earth_radius + altitude);
}

// The light of the sun itself, from the air and from the land.
static gathered gather_sunlight(const dio_atmosphere *air, const ray *r, float sun_height, float cosine) {
    gathered sum = {0};
    for (const step *s = r->steps; s < r->steps + STEPS; s++) {
        float there = sun_height_along(r, s->distance, s->altitude, sun_height, cosine);
        dio_radiance light = sunlight_at(air, s->altitude, there);
        sum.by_air += s->by_air * light;
        sum.by_haze += s->by_haze * light;
    }
    if (!r->lands) return sum;
    float on_land = sun_height_along(r, r->length, 0, sun_height, cosine);
    sum.diffuse = sunlight_at(air, 0, on_land) * fmaxf(on_land, 0) * air->ground_color / PI * transmittance(r->depth);
    return sum;
}

static dio_radiance gather_scattered(const dio_atmosphere *air, const ray *r, float sun_height, float cosine) {
    dio_radiance sum = {0};
    for (const step *s = r->steps; s < r->steps + STEPS; s++) {
        float there = sun_height_along(r, s->distance, s->altitude, sun_height, cosine);
        sum += (s->by_air + s->by_haze) * scattered_at(air, s->altitude, there);
    }
    return sum;
}

static float cosine_between(float height, float sun_height, float azimuth) {
    return height * sun_height + sqrtf(fmaxf((1 - height * height) * (1 - sun_height * sun_height), 0)) * cosf(azimuth);
}

static float sun_height_of_column(size_t column) {
    float root = 2 * (float)column / (DIO_AIR_ANGLES - 1) - 1;
    return root * fabsf(root);
}

// Light that has been scattered once is taken to go on evenly in all directions. A share of it comes back, and a share
// of that, so all orders sum as a geometric series.
static void sum_scattering(dio_atmosphere *air, size_t level) {
    enum { HEIGHTS = 12, TURNS = 3 };
    dio_radiance *sums = air->scattered[level], returned = {0};
    memset(sums, 0, sizeof air->scattered[level]);
    for (size_t i = 0; i < HEIGHTS; i++) {
        float root = 2 * ((float)i + 0.5F) / HEIGHTS - 1, height = root * fabsf(root);
        float weight = 2 * fabsf(root) / HEIGHTS;
        ray r;
        follow_ray(air, altitude_of_level(level), height, &r);
        for (const step *s = r.steps; s < r.steps + STEPS; s++) returned += (s->by_air + s->by_haze) * weight;
        for (size_t turn = 0; turn < TURNS; turn++) {
            for (size_t column = 0; column < DIO_AIR_ANGLES; column++) {
                float sun = sun_height_of_column(column), azimuth = PI * ((float)turn + 0.5F) / TURNS;
                gathered once = gather_sunlight(air, &r, sun, cosine_between(height, sun, azimuth));
                sums[column] += ((once.by_air + once.by_haze) / (4 * PI) + once.diffuse) * (weight / TURNS);
            }
        }
    }
    for (size_t column = 0; column < DIO_AIR_ANGLES; column++) sums[column] /= 1 - returned;
}

void dio_atmosphere_prepare(dio_atmosphere *air) {
    for (size_t level = 0; level < DIO_AIR_LEVELS; level++) {
        float altitude = altitude_of_level(level), horizon = horizon_height(altitude);
        for (size_t column = 0; column < DIO_AIR_ANGLES; column++) {
            float angle = (float)column / (DIO_AIR_ANGLES - 1);
            ray r;
            follow_ray(air, altitude, horizon + angle * angle * (1 - horizon), &r);
            air->depth[level][column] = r.depth;
        }
    }
    for (size_t level = 0; level < DIO_AIR_LEVELS; level++) sum_scattering(air, level);
}

// The scene stands on level ground, so for it the sun sets at a height of 0.
dio_radiance dio_atmosphere_sunlight(const dio_atmosphere *air, float sun_height) {
    ray r;
    follow_ray(air, eye_altitude, fmaxf(sun_height, 0), &r);
    return transmittance(r.depth) * share_risen(sun_height);
}

// Rayleigh's phase function, and for haze that of Cornette and Shanks, "Physically Reasonable Analytic Expression for
// the Single-Scattering Phase Function", 1992.
static dio_radiance radiance_of(gathered light, float cosine) {
    const float g = haze_anisotropy;
    float of_air = 3 / (16 * PI) * (1 + cosine * cosine), lobe = 1 + g * g - 2 * g * cosine;
    float of_haze = of_air * 2 * (1 - g * g) / ((2 + g * g) * lobe * sqrtf(lobe));
    return light.by_air * of_air + light.by_haze * of_haze + light.diffuse;
}

// Only the phase functions change quickly along a row, so the rest is found for a few azimuths.
void dio_atmosphere_row(const dio_atmosphere *air, float sun_height, float height, dio_radiance skylight,
                        uint32_t width, dio_radiance *out) {
    ray r;
    follow_ray(air, eye_altitude, height, &r);
    gathered found[AZIMUTHS];
    for (size_t i = 0; i < AZIMUTHS; i++) {
        float cosine = cosine_between(height, sun_height, PI * (float)i / (AZIMUTHS - 1));
        found[i] = gather_sunlight(air, &r, sun_height, cosine);
        found[i].diffuse += gather_scattered(air, &r, sun_height, cosine);
        if (r.lands) found[i].diffuse += skylight * air->ground_color / PI * transmittance(r.depth);
    }
    uint32_t half = width / 2;
    for (uint32_t x = 0; x < half; x++) {
        float turn = ((float)x + 0.5F) / (float)half, place = turn * (AZIMUTHS - 1), t = place - floorf(place);
        const gathered *near = &found[(size_t)place], *far = near + 1;
        gathered light = {near->by_air * (1 - t) + far->by_air * t, near->by_haze * (1 - t) + far->by_haze * t,
                          near->diffuse * (1 - t) + far->diffuse * t};
        out[half + x] = out[half - 1 - x] = radiance_of(light, cosine_between(height, sun_height, PI * turn));
    }
}
