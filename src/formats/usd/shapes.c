// The prims that are plain solids. All but two are an outline that is turned about an axis.
#include "formats/usd/converter.h"

enum { SIDES = 48, ARC_STEPS = 12, MOST_RINGS = 2 * (ARC_STEPS + 1) };

usd_shape dio_usd_shape_of(const usd_stage *stage, const usd_prim *prim) {
    static const char *const types[] = {"", "Cube", "Plane", "Sphere", "Cylinder", "Cone", "Capsule"};
    usd_shape shape = {0};
    for (unsigned i = 1; i < DIO_COUNT_OF(types); i++) {
        if (is_type(prim, types[i]) || is_type(prim, DIO_PATH("%s_1", types[i]))) shape.kind = i;
    }
    if (!shape.kind) return shape;
    char axis = *dio_usd_text(stage, prim, "axis");
    bool is_capsule = shape.kind == SHAPE_CAPSULE;
    shape.axis = axis == 'X' ? 0 : axis == 'Y' ? 1 : 2;
    shape.radius =
        dio_usd_number(stage, prim, "radius", dio_usd_number(stage, prim, "radiusTop", is_capsule ? 0.5 : 1));
    shape.height = shape.kind == SHAPE_SPHERE ? 0 : dio_usd_number(stage, prim, "height", is_capsule ? 1 : 2);
    if (shape.kind == SHAPE_CUBE)
        shape.height = shape.length = dio_usd_number(stage, prim, "size", 2), shape.radius = shape.height / 2;
    if (shape.kind == SHAPE_PLANE)
        shape.radius = dio_usd_number(stage, prim, "width", 2) / 2,
        shape.length = dio_usd_number(stage, prim, "length", 2), shape.height = 0;
    if (shape.kind == SHAPE_PLANE && shape.axis != 2)
        shape = (usd_shape){SHAPE_PLANE, shape.axis, shape.length / 2, 0, shape.radius * 2};
    return shape;
}

// Writes the outline from the bottom up, each point a radius and a height, and returns how many it has.
static size_t outline_of(const usd_shape *shape, double (*out)[2]) {
    double radius = shape->radius, half = shape->height / 2;
    size_t count = 0;
    if (shape->kind == SHAPE_CYLINDER || shape->kind == SHAPE_CONE) {
        memcpy(out,
               (double[][2]){{0, -half}, {radius, -half}, {shape->kind == SHAPE_CONE ? 0 : radius, half}, {0, half}},
               4 * sizeof *out);
        return shape->kind == SHAPE_CONE ? 3 : 4;
    }
    for (int step = -ARC_STEPS; step <= ARC_STEPS; step++) {
        double angle = DIO_PI / 2 * step / ARC_STEPS, across = step % ARC_STEPS || !step ? radius * cos(angle) : 0;
        if (step <= 0) out[count][0] = across, out[count++][1] = radius * sin(angle) - half;
        if (step > 0 || (!step && half > 0)) out[count][0] = across, out[count++][1] = radius * sin(angle) + half;
    }
    return count;
}

static void set_point(const usd_shape *shape, double *point, double x, double y, double z) {
    point[(shape->axis + 1) % 3] = x, point[(shape->axis + 2) % 3] = y, point[shape->axis] = z;
}

static void turn_outline(const usd_shape *shape, double (*points)[3], uint32_t *corners, polygon_mesh *out) {
    double outline[MOST_RINGS][2];
    size_t rings = outline_of(shape, outline);
    for (uint32_t i = 0; i < rings * SIDES; i++) {
        double angle = 2 * DIO_PI * (i % SIDES) / SIDES, radius = outline[i / SIDES][0];
        uint32_t beside = i - i % SIDES + (i + 1) % SIDES;
        set_point(shape, points[i], radius * cos(angle), radius * sin(angle), outline[i / SIDES][1]);
        memcpy(corners + (size_t)i * 4, (uint32_t[]){i, beside, beside + SIDES, i + SIDES}, 4 * sizeof *corners);
    }
    out->positions.count = rings * SIDES;
    out->face_count = (rings - 1) * SIDES;
}

// A plane is the top of a box with no height.
static void make_box(const usd_shape *shape, double (*points)[3], uint32_t *corners, polygon_mesh *out) {
    static const uint32_t faces[] = {4, 5, 7, 6, 0, 2, 3, 1, 0, 1, 5, 4, 2, 6, 7, 3, 0, 4, 6, 2, 1, 3, 7, 5};
    for (int i = 0; i < 8; i++)
        set_point(shape, points[i], i & 1 ? shape->radius : -shape->radius, (i & 2 ? 0.5 : -0.5) * shape->length,
                  (i & 4 ? 0.5 : -0.5) * shape->height);
    memcpy(corners, faces, sizeof faces);
    out->positions.count = 8;
    out->face_count = shape->kind == SHAPE_PLANE ? 1 : 6;
}

dio_status dio_usd_make_shape(model_builder *builder, const usd_shape *shape, polygon_mesh *out) {
    bool is_box = shape->kind == SHAPE_CUBE || shape->kind == SHAPE_PLANE;
    size_t most = is_box ? 8 : MOST_RINGS * SIDES;
    double (*points)[3] = NULL;
    uint32_t *corners = NULL;
    DIO_TRY(dio_builder_borrow(builder, most, sizeof *points, &points));
    DIO_TRY(dio_builder_borrow(builder, most, 4 * sizeof *corners, &corners));
    out->positions = (polygon_attribute){points, .width = 3, .is_double = true};
    (is_box ? make_box : turn_outline)(shape, points, corners, out);
    out->corner_points = corners, out->corner_count = out->face_count * 4, out->face_size = 4;
    return DIO_OK;
}
