// Axis-aligned boxes.
#include "base/error.h"
#include "scene/box.h"
#include "scene/kernels/kernels.h"

dio_bounds dio_bounds_empty(void) {
    return (dio_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

bool dio_bounds_is_empty(dio_bounds bounds) {
    return dio_holds_nothing(&bounds);
}

dio_bounds dio_bounds_union(dio_bounds a, dio_bounds b) {
    if (dio_holds_nothing(&a)) return b;
    if (dio_holds_nothing(&b)) return a;
    return (dio_bounds){dio_min3(a.min, b.min), dio_max3(a.max, b.max)};
}

// Summing each column's least and greatest share, in the order that transforms a point, keeps every transformed corner
// inside despite rounding.
dio_bounds dio_bounds_transform(dio_bounds bounds, const dio_mat4 *matrix) {
    if (!matrix || dio_holds_nothing(&bounds)) return bounds;
    const float low[3] = {bounds.min.x, bounds.min.y, bounds.min.z},
                high[3] = {bounds.max.x, bounds.max.y, bounds.max.z};
    dio_bounds sum = {0};
    for (size_t i = 0; i < 3; i++) {
        dio_vec3 a = dio_scale3(dio_column3(matrix, i), low[i]), b = dio_scale3(dio_column3(matrix, i), high[i]);
        sum = (dio_bounds){dio_add3(sum.min, dio_min3(a, b)), dio_add3(sum.max, dio_max3(a, b))};
    }
    return (dio_bounds){dio_add3(sum.min, dio_column3(matrix, 3)), dio_add3(sum.max, dio_column3(matrix, 3))};
}

dio_status dio_bounds_of_points(const dio_vec3 *points, size_t stride, size_t count, dio_bounds *out) {
    DIO_REQUIRE(out);
    DIO_TRY(dio_measure_array("points", points, sizeof *points, stride, count, &(dio_extent){0}));
    if (stride == 0) count = DIO_MIN(count, 1);
    dio_bounds bounds = dio_bounds_empty();
    for (size_t i = 0; i < count; i++) {
        const dio_vec3 *point = dio_item_at(points, stride, i);
        if (!dio_all_finite((const float *)point, 3)) {
            return dio_check_finite(DIO_SCENE_VALUE, DIO_PATH("points[%zu]", i), point, 3);
        }
        bounds = (dio_bounds){dio_min3(bounds.min, *point), dio_max3(bounds.max, *point)};
    }
    *out = bounds;
    return DIO_OK;
}

dio_status dio_bounds_of_placements(dio_bounds local, const dio_mat4 *worlds, size_t stride, size_t count,
                                    dio_bounds *out) {
    DIO_REQUIRE(out);
    DIO_TRY(dio_measure_array("worlds", worlds, sizeof *worlds, stride, count, &(dio_extent){0}));
    if (stride == 0) count = DIO_MIN(count, 1);
    if (dio_holds_nothing(&local)) count = 0;
    if (count) DIO_TRY(dio_check_finite(DIO_SCENE_VALUE, "local", &local, 6));
    dio_bounds bounds = dio_bounds_empty();
    size_t bad = dio_kernels()->bound(&(dio_placed_boxes){local, worlds, stride}, 0, count, &bounds);
    if (bad < count) {
        return dio_fail(DIO_SCENE_VALUE, DIO_PATH("worlds[%zu]", bad), "does not place the box at finite numbers");
    }
    *out = bounds;
    return DIO_OK;
}
