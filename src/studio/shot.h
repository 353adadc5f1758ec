// Reading the caller's shots and views.
#pragma once

#include <diorama/studio.h>

enum { DIO_SHOT_OUTPUT_COUNT = 5 };

// Each lays `given`, which may be NULL, over the defaults, and checks every field. A shot's `up` comes out with unit
// length. A view's `forward` and `up` also come out at right angles, and it takes from the shot what it leaves open.
dio_status dio_read_shot(const dio_shot *given, dio_shot *out);
dio_status dio_read_shot_view(const dio_shot_view *given, const dio_shot *shot, dio_shot_view *out);

// One of the caller's own views, unchecked.
const dio_shot_view *dio_listed_view(const dio_shot *shot, size_t index);

static inline bool dio_is_automatic(dio_dvec3 point) {
    return isnan(point.x);
}

static inline bool dio_has_built_in_light(const dio_shot *shot) {
    return !shot->panorama.id && shot->environment_intensity > 0;
}

static inline dio_shot_output dio_first_output(const dio_shot *shot) {
    return (dio_shot_output)(shot->outputs & (0 - shot->outputs));
}

static inline double dio_view_aspect(const dio_shot_view *view) {
    return (double)view->width / view->height;
}

static inline bool dio_is_distorted(const dio_shot_view *view) {
    bool is_distorted = false;
    for (size_t i = 0; i < sizeof view->distortion / sizeof(double); i++) is_distorted |= view->distortion[i] != 0;
    return is_distorted;
}
