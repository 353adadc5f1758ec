#include "render/environment/sun.h"

#include "base/vector.h"

// A hazy sun fits within this angle of its centre. A larger source casts shadows too soft for a shadow map.
#define REACH (5 * DIO_PI / 180)
// The sky behind the sun is measured in a ring out to this many times the reach.
#define RING 1.5
// Of all the panorama's light. Under an even sky, such a sun's shadows are a sixth darker than the ground beside them.
#define LEAST_SHARE 0.05
// How many times brighter than the ring a sun's brightest texel is.
#define LEAST_CONTRAST 10
// Of the real sun, in radians.
#define LEAST_RADIUS 0.00465

enum { BLOCKS_ACROSS = 64, RADIUS_STEPS = 64 };

static float luminance(dio_radiance light) {
    return 0.2126F * light[0] + 0.7152F * light[1] + 0.0722F * light[2]; // ITU-R BT.709
}

static double texel_angle(const dio_sphere_map *map) {
    return 2 * DIO_PI / map->width;
}

static double solid_angle_in_row(const dio_sphere_map *map, size_t row) {
    return sin(dio_polar_angle(row, map->width / 2)) * texel_angle(map) * texel_angle(map);
}

static double azimuth_of(const dio_sphere_map *map, size_t column) {
    return ((double)column + 0.5) * texel_angle(map) - DIO_PI;
}

static dio_vec3 direction_of(const dio_sphere_map *map, size_t column, size_t row) {
    double polar = dio_polar_angle(row, map->width / 2), azimuth = azimuth_of(map, column);
    return (dio_vec3){(float)(sin(polar) * cos(azimuth)), (float)cos(polar), (float)(sin(polar) * sin(azimuth))};
}

// ---- The texels round a direction ----

typedef struct cap_texel {
    dio_radiance *light;
    dio_vec3 direction;
    double angle; // from the cap's centre
    float solid_angle;
} cap_texel;

// Walks through the texels within `reach` of `centre`.
typedef struct cap {
    const dio_sphere_map *map;
    dio_vec3 centre;
    double reach;
    size_t first_column, columns, first_row, rows;
    size_t next;
} cap;

static cap cap_round(const dio_sphere_map *map, dio_vec3 centre, double reach) {
    double texel = texel_angle(map), polar = atan2f(hypotf(centre.x, centre.z), centre.y);
    bool holds_a_pole = sin(polar) <= sin(reach);
    double half_width = holds_a_pole ? DIO_PI : asin(sin(reach) / sin(polar));
    size_t first_row = (size_t)(fmax(polar - reach, 0) / texel);
    return (cap){
        .map = map,
        .centre = centre,
        .reach = reach,
        .first_column = (size_t)((atan2f(centre.z, centre.x) + 3 * DIO_PI - half_width) / texel),
        .columns = DIO_MIN((size_t)(2 * half_width / texel) + 2, map->width),
        .first_row = first_row,
        .rows = DIO_MIN((size_t)((polar + reach) / texel) + 1, map->width / 2) - first_row,
    };
}

static bool next_in_cap(cap *c, cap_texel *out) {
    while (c->next < c->rows * c->columns) {
        size_t row = c->first_row + c->next / c->columns;
        size_t column = (c->first_column + c->next++ % c->columns) % c->map->width;
        dio_vec3 direction = direction_of(c->map, column, row);
        double angle = 2 * asin(fmin(dio_length3(dio_sub3(direction, c->centre)) / 2, 1));
        *out = (cap_texel){&c->map->texels[row * c->map->width + column], direction, angle,
                           (float)solid_angle_in_row(c->map, row)};
        if (angle < c->reach) return true;
    }
    return false;
}

// ---- Finding it ----

// The middle of the block that gives most light, so that one hot pixel does not win over a hazy sun.
static dio_vec3 brightest_block(const dio_sphere_map *map, double *out_total) {
    size_t side = map->width / BLOCKS_ACROSS, best_column = 0, best_row = 0;
    double most = 0;
    for (size_t top = 0; top < map->width / 2; top += side) {
        dio_radiance sums[BLOCKS_ACROSS] = {0};
        for (size_t row = top; row < top + side; row++) {
            float solid_angle = (float)solid_angle_in_row(map, row);
            const dio_radiance *texel = map->texels + row * map->width;
            for (size_t block = 0; block < BLOCKS_ACROSS; block++) {
                for (size_t i = 0; i < side; i++) sums[block] += *texel++ * solid_angle;
            }
        }
        for (size_t block = 0; block < BLOCKS_ACROSS; block++) {
            double light = luminance(sums[block]);
            *out_total += light;
            if (light <= most) continue;
            most = light;
            best_column = block * side + side / 2;
            best_row = top + side / 2;
        }
    }
    return direction_of(map, best_column, best_row);
}

static dio_radiance mean_in_ring(const dio_sphere_map *map, dio_vec3 centre, double reach) {
    dio_radiance sum = {0};
    float solid_angle = 0;
    cap_texel texel;
    for (cap c = cap_round(map, centre, RING * reach); next_in_cap(&c, &texel);) {
        if (texel.angle < reach) continue;
        sum += *texel.light * texel.solid_angle;
        solid_angle += texel.solid_angle;
    }
    return sum / solid_angle;
}

static dio_radiance excess_of(const dio_found_sun *sun, const cap_texel *texel) {
    return dio_clamp_radiance(*texel->light - sun->ceiling, INFINITY);
}

// Fills in all but the radius. Returns whether the source stands out from the sky round it.
static bool measure_round(const dio_sphere_map *map, dio_vec3 centre, dio_found_sun *sun) {
    *sun = (dio_found_sun){.direction = centre, .centre = centre, .reach = fmax(REACH, 2 * texel_angle(map))};
    dio_radiance sky = mean_in_ring(map, centre, sun->reach);
    sun->ceiling = 2 * sky; // so that the sky's own unevenness stays in the sky
    dio_vec3 moment = {0};
    float peak = 0;
    cap_texel texel;
    for (cap c = cap_round(map, centre, sun->reach); next_in_cap(&c, &texel);) {
        dio_radiance light = excess_of(sun, &texel) * texel.solid_angle;
        sun->illuminance += light;
        moment = dio_add3(moment, dio_scale3(texel.direction, luminance(light)));
        peak = fmaxf(peak, luminance(*texel.light));
    }
    float total = luminance(sun->illuminance);
    if (total > 1e-30F) sun->direction = dio_normalize3(dio_scale3(moment, 1 / total));
    return total > 1e-30F && peak > LEAST_CONTRAST * luminance(sky);
}

// Half of an even disc's light lies within its radius over the root of 2. Unlike a mean of squares, that measure is not
// led astray by a faint halo.
static double radius_of(const dio_sphere_map *map, const dio_found_sun *sun) {
    double rings[RADIUS_STEPS] = {0}, step = sun->reach / RADIUS_STEPS;
    cap_texel texel;
    for (cap c = cap_round(map, sun->centre, sun->reach); next_in_cap(&c, &texel);) {
        size_t ring = (size_t)(dio_length3(dio_sub3(texel.direction, sun->direction)) / step);
        rings[DIO_MIN(ring, RADIUS_STEPS - 1)] += luminance(excess_of(sun, &texel)) * texel.solid_angle;
    }
    double left = luminance(sun->illuminance) / 2;
    size_t ring = 0;
    while (ring < RADIUS_STEPS - 1 && rings[ring] < left) left -= rings[ring++];
    return sqrt(2) * ((double)ring + 0.5) * step;
}

dio_found_sun dio_find_sun(const dio_sphere_map *map, bool is_shrunk) {
    double total = 0;
    dio_found_sun sun = {.direction = brightest_block(map, &total)};
    // The block's middle is only near the sun, and each measurement is centred better than the one before.
    bool stands_out = false;
    for (int i = 0; i < 3; i++) stands_out = measure_round(map, sun.direction, &sun);
    if (!stands_out || luminance(sun.illuminance) < LEAST_SHARE * total) return (dio_found_sun){0};
    // Shrinking has blurred it by about a texel. Otherwise, reading between texels will blur it as a disc would whose
    // squared radius is two thirds of one's.
    double radius = radius_of(map, &sun), blur = (is_shrunk ? -1 : 2 / 3.0) * texel_angle(map) * texel_angle(map);
    sun.radius = (float)sqrt(fmax(radius * radius + blur, LEAST_RADIUS * LEAST_RADIUS));
    return sun;
}

// ---- Taking it out, and putting it back ----

void dio_remove_sun(const dio_found_sun *sun, dio_sphere_map *map) {
    cap_texel texel;
    for (cap c = cap_round(map, sun->centre, sun->reach); next_in_cap(&c, &texel);) {
        // Subtracting the excess would leave its rounding error, which can be brighter than the sky.
        for (size_t i = 0; i < 3; i++) (*texel.light)[i] = fminf((*texel.light)[i], sun->ceiling[i]);
    }
}

// Adds `light` times the lobe's weight to each texel, and returns the integral of the weights.
static double spread(dio_vec3 axis, dio_lobe lobe, dio_radiance light, dio_sphere_map *map) {
    double integral = 0, texel = texel_angle(map), level = hypotf(axis.x, axis.z), twice_cosine = 2 * cos(texel);
    double first_turn = azimuth_of(map, 0) - atan2f(axis.z, axis.x);
    for (size_t row = 0; row < map->width / 2; row++) {
        double polar = dio_polar_angle(row, map->width / 2), along = cos(polar) * axis.y, around = sin(polar) * level;
        double sum = 0, before = cos(first_turn - texel), turn = cos(first_turn);
        for (size_t column = 0; column < map->width; column++) {
            double weight = dio_lobe_weight(lobe, along + around * turn), next = twice_cosine * turn - before;
            map->texels[row * map->width + column] += light * (float)weight;
            sum += weight;
            before = turn; // Chebyshev's recurrence for the cosines of equal steps
            turn = next;
        }
        integral += sum * solid_angle_in_row(map, row);
    }
    return integral;
}

void dio_add_filtered_sun(const dio_found_sun *sun, dio_lobe lobe, dio_sphere_map *map) {
    // As sunlitShading does in shaders/render/lighting.wgsl.
    if (!lobe.is_sheen) lobe.roughness = fmin(sqrt(hypot(lobe.roughness * lobe.roughness, 0.354 * sun->radius)), 1);
    double integral = spread(sun->direction, lobe, (dio_radiance){0}, map);
    dio_radiance light = sun->illuminance / (float)integral;
    light[3] = 0;
    spread(sun->direction, lobe, light, map);
}
