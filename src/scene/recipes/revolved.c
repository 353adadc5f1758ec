// Shapes swept round the Y axis.
#include "scene/recipes/builder.h"

#include "base/error.h"
#include "base/options.h"

#define TURN (2 * DIO_PI)

DIO_DEFINE_DEFAULTS(dio_disk_options, dio_disk, max_vertices, .radius = 0.5, .theta_length = TURN, .segments = 32,
                    .max_vertices = DIO_RECIPE_MAX_VERTICES);
DIO_DEFINE_DEFAULTS(dio_ring_options, dio_ring, max_vertices, .inner_radius = 0.25, .outer_radius = 0.5,
                    .theta_length = TURN, .segments = 32, .max_vertices = DIO_RECIPE_MAX_VERTICES);
DIO_DEFINE_DEFAULTS(dio_sphere_options, dio_sphere, max_vertices, .radius = 0.5, .width_segments = 32,
                    .height_segments = 16, .max_vertices = DIO_RECIPE_MAX_VERTICES);
DIO_DEFINE_DEFAULTS(dio_capsule_options, dio_capsule, max_vertices, .radius = 0.5, .height = 1, .radial_segments = 32,
                    .height_segments = 8, .max_vertices = DIO_RECIPE_MAX_VERTICES);
DIO_DEFINE_DEFAULTS(dio_cone_options, dio_cone, max_vertices, .radius = 0.5, .height = 1, .theta_length = TURN,
                    .radial_segments = 32, .height_segments = 1, .max_vertices = DIO_RECIPE_MAX_VERTICES);
DIO_DEFINE_DEFAULTS(dio_cylinder_options, dio_cylinder, max_vertices, .radius = 0.5, .height = 1, .theta_length = TURN,
                    .radial_segments = 32, .height_segments = 1, .max_vertices = DIO_RECIPE_MAX_VERTICES);
DIO_DEFINE_DEFAULTS(dio_torus_options, dio_torus, max_vertices, .radius = 0.5, .tube = 0.2, .arc = TURN,
                    .radial_segments = 16, .tubular_segments = 32, .max_vertices = DIO_RECIPE_MAX_VERTICES);

// A positive length turns from +X towards -Z.
typedef struct sweep {
    double start, length;
    uint32_t segments;
} sweep;

// A point of a shape's outline, and its normal, as distances from the axis and heights along it.
typedef struct outline_point {
    double radius, y, normal_outward, normal_y, v;
} outline_point;

// The end of a whole turn is exactly its start, so that the seam has no crack.
static dio_dvec3 spoke(sweep around, uint32_t index) {
    bool closes = index == around.segments && fabs(around.length) == TURN;
    double theta = around.start + (closes ? 0 : (double)index / around.segments * around.length);
    return (dio_dvec3){cos(theta), 0, -sin(theta)};
}

static dio_dvec3 along(dio_dvec3 direction, double radius, double y) {
    return (dio_dvec3){direction.x * radius, y, direction.z * radius};
}

static void add_circle(dio_mesh_builder *builder, sweep around, outline_point point) {
    for (uint32_t i = 0; i <= around.segments; i++) {
        dio_dvec3 direction = spoke(around, i);
        dio_mesh_builder_vertex(builder, along(direction, point.radius, point.y),
                                along(direction, point.normal_outward, point.normal_y), (double)i / around.segments,
                                point.v);
    }
}

// A level face, whose uv is a picture laid over the circle of `radius`.
typedef struct face {
    double radius, y, normal_y;
} face;

static uint32_t add_face_vertex(dio_mesh_builder *builder, face level, dio_dvec3 direction, double radius) {
    double reach = 0.5 * radius / level.radius;
    return dio_mesh_builder_vertex(builder, along(direction, radius, level.y), (dio_dvec3){0, level.normal_y, 0},
                                   0.5 + reach * direction.x, 0.5 - reach * direction.z);
}

// A rim of `segments` vertices closes on itself; one of `segments + 1` has two ends.
static void add_fan(dio_mesh_builder *builder, sweep around, face level, uint32_t rim_count) {
    uint32_t centre = add_face_vertex(builder, level, (dio_dvec3){0}, 0);
    for (uint32_t i = 0; i < rim_count; i++) add_face_vertex(builder, level, spoke(around, i), level.radius);
    for (uint32_t i = 0; i < around.segments; i++) {
        uint32_t from = centre + 1 + i, to = centre + 1 + (i + 1 == rim_count ? 0 : i + 1);
        dio_mesh_builder_triangle(builder, centre, level.normal_y > 0 ? from : to, level.normal_y > 0 ? to : from);
    }
}

dio_status dio_mesh_disk(const dio_disk_options *options, dio_mesh *out) {
    dio_disk_options disk = dio_disk_defaults();
    DIO_TRY(dio_read_options(&disk, options, "options"));
    DIO_TRY(dio_recipe_size("options.radius", disk.radius));
    DIO_TRY(dio_recipe_segments("options.segments", disk.segments, 3));
    DIO_TRY(dio_recipe_angles(disk.theta_start, disk.theta_length));
    double rim_count = disk.segments + (fabs(disk.theta_length - TURN) < 1e-12 ? 0.0 : 1.0);
    dio_mesh_builder builder;
    DIO_TRY(dio_mesh_builder_start(&builder,
                                   (dio_mesh_plan){rim_count + 1, disk.segments, DIO_MESH_SMOOTH, disk.max_vertices}));
    sweep around = {disk.theta_start, disk.theta_length, disk.segments};
    add_fan(&builder, around, (face){disk.radius, 0, 1}, (uint32_t)rim_count);
    return dio_mesh_builder_finish(&builder, out);
}

dio_status dio_mesh_ring(const dio_ring_options *options, dio_mesh *out) {
    dio_ring_options ring = dio_ring_defaults();
    DIO_TRY(dio_read_options(&ring, options, "options"));
    DIO_TRY(dio_recipe_size("options.inner_radius", ring.inner_radius));
    DIO_TRY(dio_recipe_size("options.outer_radius", ring.outer_radius));
    DIO_TRY(dio_recipe_less("options.inner_radius", ring.inner_radius, "outer_radius", ring.outer_radius));
    DIO_TRY(dio_recipe_segments("options.segments", ring.segments, 3));
    DIO_TRY(dio_recipe_angles(ring.theta_start, ring.theta_length));
    dio_mesh_builder builder;
    DIO_TRY(dio_mesh_builder_start(&builder, dio_grid_plan(1, ring.segments, DIO_MESH_SMOOTH, ring.max_vertices)));
    sweep around = {ring.theta_start, ring.theta_length, ring.segments};
    face level = {ring.outer_radius, 0, 1};
    for (uint32_t i = 0; i <= ring.segments; i++) {
        add_face_vertex(&builder, level, spoke(around, i), ring.inner_radius);
        add_face_vertex(&builder, level, spoke(around, i), ring.outer_radius);
    }
    dio_mesh_builder_grid(&builder, 1, ring.segments);
    return dio_mesh_builder_finish(&builder, out);
}

// `rise` runs from -1 at the south pole to 1 at the north, both of which come out exactly on the axis.
static outline_point on_meridian(double radius, double centre_y, double rise, double v) {
    double outward = sin((1 - fabs(rise)) * DIO_PI / 2), upward = sin(rise * DIO_PI / 2);
    return (outline_point){radius * outward, centre_y + radius * upward, outward, upward, v};
}

dio_status dio_mesh_sphere(const dio_sphere_options *options, dio_mesh *out) {
    dio_sphere_options sphere = dio_sphere_defaults();
    DIO_TRY(dio_read_options(&sphere, options, "options"));
    DIO_TRY(dio_recipe_size("options.radius", sphere.radius));
    DIO_TRY(dio_recipe_segments("options.width_segments", sphere.width_segments, 3));
    DIO_TRY(dio_recipe_segments("options.height_segments", sphere.height_segments, 2));
    uint32_t columns = sphere.width_segments, rows = sphere.height_segments;
    dio_mesh_builder builder;
    DIO_TRY(dio_mesh_builder_start(&builder, dio_grid_plan(columns, rows, DIO_MESH_SMOOTH, sphere.max_vertices)));
    for (uint32_t row = 0; row <= rows; row++) {
        double v = (double)row / rows;
        add_circle(&builder, (sweep){0, -TURN, columns}, on_meridian(sphere.radius, 0, 1 - 2 * v, v));
    }
    dio_mesh_builder_grid(&builder, columns, rows);
    return dio_mesh_builder_finish(&builder, out);
}

// `progress` runs from 0 to 3: over the lower cap, the body and the upper cap. v goes by length along the outline.
static outline_point on_capsule(const dio_capsule_options *capsule, double progress) {
    double body = fmin(fmax(progress - 1, 0), 1), rise = progress - 1 - body;
    double cap_length = capsule->radius * DIO_PI / 2;
    double v = ((rise + 1) * cap_length + body * capsule->height) / (2 * cap_length + capsule->height);
    return on_meridian(capsule->radius, (body - 0.5) * capsule->height, rise, v);
}

dio_status dio_mesh_capsule(const dio_capsule_options *options, dio_mesh *out) {
    dio_capsule_options capsule = dio_capsule_defaults();
    DIO_TRY(dio_read_options(&capsule, options, "options"));
    DIO_TRY(dio_recipe_size("options.radius", capsule.radius));
    DIO_TRY(dio_recipe_size_or_zero("options.height", capsule.height));
    DIO_TRY(dio_recipe_segments("options.radial_segments", capsule.radial_segments, 3));
    DIO_TRY(dio_recipe_segments("options.height_segments", capsule.height_segments, 2));
    uint32_t columns = capsule.radial_segments, part_rows = capsule.height_segments;
    dio_mesh_builder builder;
    DIO_TRY(dio_mesh_builder_start(&builder,
                                   dio_grid_plan(columns, 3.0 * part_rows, capsule.shading, capsule.max_vertices)));
    for (uint32_t row = 0; row <= 3 * part_rows; row++) {
        add_circle(&builder, (sweep){0, TURN, columns}, on_capsule(&capsule, (double)row / part_rows));
    }
    dio_mesh_builder_grid(&builder, columns, 3 * part_rows);
    return dio_mesh_builder_finish(&builder, out);
}

// A cone's options, with its radius at the bottom and another at the top.
static dio_status build_frustum(const dio_cone_options *cone, double top, dio_mesh *out) {
    DIO_TRY(dio_recipe_size("options.height", cone->height));
    DIO_TRY(dio_recipe_segments("options.radial_segments", cone->radial_segments, 3));
    DIO_TRY(dio_recipe_segments("options.height_segments", cone->height_segments, 1));
    DIO_TRY(dio_recipe_angles(cone->theta_start, cone->theta_length));
    uint32_t columns = cone->radial_segments, rows = cone->height_segments;
    double bottom = cone->radius, height = cone->height, slant = hypot(height, bottom - top);
    bool has_lid = !cone->open_ended && top > 0, has_base = !cone->open_ended && bottom > 0;
    dio_mesh_plan plan = dio_grid_plan(columns, rows, cone->shading, cone->max_vertices);
    plan.vertex_count += (has_lid + has_base) * (columns + 2.0);
    plan.triangle_count += (has_lid + has_base) * (double)columns;
    dio_mesh_builder builder;
    DIO_TRY(dio_mesh_builder_start(&builder, plan));
    sweep around = {cone->theta_start, cone->theta_length, columns};
    for (uint32_t row = 0; row <= rows; row++) {
        double v = (double)row / rows, radius = bottom * (1 - v) + top * v;
        add_circle(&builder, around,
                   (outline_point){radius, (v - 0.5) * height, height / slant, (bottom - top) / slant, v});
    }
    dio_mesh_builder_grid(&builder, columns, rows);
    if (has_lid) add_fan(&builder, around, (face){top, height / 2, 1}, columns + 1);
    if (has_base) add_fan(&builder, around, (face){bottom, -height / 2, -1}, columns + 1);
    return dio_mesh_builder_finish(&builder, out);
}

dio_status dio_mesh_cone(const dio_cone_options *options, dio_mesh *out) {
    dio_cone_options cone = dio_cone_defaults();
    DIO_TRY(dio_read_options(&cone, options, "options"));
    DIO_TRY(dio_recipe_size("options.radius", cone.radius));
    return build_frustum(&cone, 0, out);
}

dio_status dio_mesh_cylinder(const dio_cylinder_options *options, dio_mesh *out) {
    dio_cylinder_options cylinder = dio_cylinder_defaults();
    DIO_TRY(dio_read_options(&cylinder, options, "options"));
    if (cylinder.radius_top && cylinder.radius_bottom && cylinder.radius != dio_cylinder_defaults().radius) {
        return dio_fail_with_fix(DIO_CORE_INVALID_USAGE, "options.radius", "Set the radius, or both ends' radii.",
                                 "is set, but radius_top and radius_bottom leave it no use");
    }
    double top = cylinder.radius_top ? *cylinder.radius_top : cylinder.radius;
    double bottom = cylinder.radius_bottom ? *cylinder.radius_bottom : cylinder.radius;
    DIO_TRY(dio_recipe_size_or_zero(cylinder.radius_top ? "options.radius_top" : "options.radius", top));
    DIO_TRY(dio_recipe_size_or_zero(cylinder.radius_bottom ? "options.radius_bottom" : "options.radius", bottom));
    DIO_TRY(dio_recipe_size("options.radius", fmax(top, bottom)));
    dio_cone_options cone = {.radius = bottom,
                             .height = cylinder.height,
                             .theta_start = cylinder.theta_start,
                             .theta_length = cylinder.theta_length,
                             .radial_segments = cylinder.radial_segments,
                             .height_segments = cylinder.height_segments,
                             .open_ended = cylinder.open_ended,
                             .shading = cylinder.shading,
                             .max_vertices = cylinder.max_vertices};
    return build_frustum(&cone, top, out);
}

dio_status dio_mesh_torus(const dio_torus_options *options, dio_mesh *out) {
    dio_torus_options torus = dio_torus_defaults();
    DIO_TRY(dio_read_options(&torus, options, "options"));
    DIO_TRY(dio_recipe_size("options.radius", torus.radius));
    DIO_TRY(dio_recipe_size("options.tube", torus.tube));
    DIO_TRY(dio_recipe_less("options.tube", torus.tube, "radius", torus.radius));
    DIO_TRY(dio_recipe_size("options.arc", torus.arc));
    DIO_TRY(dio_recipe_segments("options.radial_segments", torus.radial_segments, 3));
    DIO_TRY(dio_recipe_segments("options.tubular_segments", torus.tubular_segments, 3));
    uint32_t columns = torus.radial_segments, rows = torus.tubular_segments;
    dio_mesh_builder builder;
    DIO_TRY(dio_mesh_builder_start(&builder, dio_grid_plan(columns, rows, torus.shading, torus.max_vertices)));
    for (uint32_t row = 0; row <= rows; row++) {
        dio_dvec3 direction = spoke((sweep){0, -torus.arc, rows}, row);
        for (uint32_t column = 0; column <= columns; column++) {
            dio_dvec3 section = spoke((sweep){0, -TURN, columns}, column); // x is outward, and z is up
            dio_mesh_builder_vertex(
                &builder, along(direction, torus.radius + torus.tube * section.x, torus.tube * section.z),
                along(direction, section.x, section.z), (double)row / rows, (double)column / columns);
        }
    }
    dio_mesh_builder_grid(&builder, columns, rows);
    return dio_mesh_builder_finish(&builder, out);
}
