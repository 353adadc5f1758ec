#include "options/view_patterns.h"

#include "failure.h"
#include "options/views.h"

#include <stdlib.h>
#include <string.h>

typedef enum pattern { SPHERE, HEMISPHERE, RING, NO_PATTERN } pattern;

static const double pi = 180 * RADIANS_A_DEGREE;

static pattern find_pattern(const char *views) {
    static const char *const names[] = {"sphere:", "hemisphere:", "ring:"};
    char *text = lower_case(views);
    pattern kind = 0;
    while (kind < NO_PATTERN && strncmp(text, names[kind], strlen(names[kind])) != 0) kind++;
    free(text);
    return kind;
}

bool names_a_pattern(const char *views) {
    return find_pattern(views) != NO_PATTERN;
}

// From 0 up to 1. SplitMix64: Steele, Lea and Flood, "Fast splittable pseudorandom number generators", 2014.
static double next_random(uint64_t *state) {
    uint64_t bits = *state += 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return (double)((bits ^ bits >> 31) >> 11) / 0x1p53;
}

typedef struct direction {
    double azimuth, elevation; // in radians
} direction;

// A Fibonacci lattice, in which each point has an equal share of the area between `lowest` and the pole: Gonzalez,
// "Measurement of areas on a sphere using Fibonacci and latitude-longitude lattices", 2010.
static direction lattice_point(uint32_t index, uint32_t count, double lowest) {
    const double golden_angle = pi * (3 - sqrt(5));
    return (direction){index * golden_angle, asin(1 - (1 - lowest) * (index + 0.5) / count)};
}

static direction tilt(direction from, double angle) {
    const double x = cos(from.elevation) * sin(from.azimuth), y = sin(from.elevation),
                 z = cos(from.elevation) * cos(from.azimuth);
    const double new_y = y * cos(angle) - z * sin(angle), new_z = y * sin(angle) + z * cos(angle);
    return (direction){atan2(x, new_z), atan2(new_y, hypot(x, new_z))};
}

// A seed turns the whole pattern, so that its views stay evenly spread. A sphere gets any rotation with equal chance,
// as a spin, a tilt and a second spin.
static direction direction_of(const settings *given, pattern kind, uint32_t index, uint32_t count) {
    direction to = kind == RING ? (direction){2 * pi * index / count, given->elevation * RADIANS_A_DEGREE}
                                : lattice_point(index, count, kind == SPHERE ? -1 : 0);
    uint64_t state = given->seed;
    if (given->seed) to.azimuth += 2 * pi * next_random(&state);
    if (given->seed && kind == SPHERE) {
        to = tilt(to, acos(1 - 2 * next_random(&state)));
        to.azimuth += 2 * pi * next_random(&state);
    }
    to.azimuth += given->azimuth * RADIANS_A_DEGREE;
    return to;
}

char *write_pattern(const settings *given) {
    const char *digits = strchr(given->views, ':') + 1;
    const unsigned long count = digits[strspn(digits, "0123456789")] ? 0 : strtoul(digits, NULL, 10);
    const pattern kind = find_pattern(given->views);
    if (count < 1 || count > MOST_VIEWS) {
        set_failure("--views %s: the number of views must be from 1 to %d", given->views, MOST_VIEWS);
        return NULL;
    }
    if (kind != RING && was_given(given, "elevation")) {
        set_failure("--views %s and --elevation contradict; ring:%lu has one elevation", given->views, count);
        return NULL;
    }
    text_buffer lines = {0};
    for (uint32_t i = 0; i < count; i++) {
        const direction to = direction_of(given, kind, i, (uint32_t)count);
        text_append(&lines, "{\"azimuth\": %.9f, \"elevation\": %.9f}\n", fmod(to.azimuth / RADIANS_A_DEGREE, 360),
                    to.elevation / RADIANS_A_DEGREE);
    }
    return lines.chars;
}
