// Boxes, inline for the inner loops that build and fit trees.
#pragma once

#include "base/vector.h"

#define DIO_NO_BOX ((dio_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline dio_bounds dio_join_boxes(dio_bounds a, dio_bounds b) {
    return (dio_bounds){dio_min3(a.min, b.min), dio_max3(a.max, b.max)};
}

static inline dio_vec3 dio_box_centre(dio_bounds box) {
    return dio_add3(dio_scale3(box.min, 0.5F), dio_scale3(box.max, 0.5F));
}

static inline float dio_half_area(dio_bounds box) {
    dio_vec3 size = dio_sub3(box.max, box.min);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static inline float dio_component(dio_vec3 v, size_t axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}
