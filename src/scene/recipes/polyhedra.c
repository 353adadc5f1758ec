// The regular solids, and the sphere that is refined from one. A solid's faces lie towards the corners of its dual, so
// no table of faces is needed.
#include "scene/recipes/builder.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/table.h"

DIO_DEFINE_DEFAULTS(dio_polyhedron_options, dio_polyhedron, radius, .radius = 0.5);
DIO_DEFINE_DEFAULTS(dio_icosphere_options, dio_icosphere, max_vertices, .radius = 0.5, .subdivisions = 2,
                    .max_vertices = DIO_RECIPE_MAX_VERTICES);

#define GOLDEN_RATIO 1.61803398874989484820

// Unit vectors.
typedef struct corners {
    dio_dvec3 at[20];
    uint32_t count;
} corners;

static void add_corner(corners *set, dio_dvec3 direction) {
    dio_dvec3 unit = dio_dnormalize(direction);
    for (uint32_t i = 0; i < set->count; i++) {
        if (dio_ddot(set->at[i], unit) > 0.99) return;
    }
    set->at[set->count++] = unit;
}

// Adds the direction with every choice of signs, and every cyclic shift of its coordinates.
static corners with_family(corners set, dio_dvec3 v) {
    for (unsigned i = 0; i < 3 * 8; i++) {
        add_corner(&set, (dio_dvec3){i & 1 ? -v.x : v.x, i & 2 ? -v.y : v.y, i & 4 ? -v.z : v.z});
        if (i % 8 == 7) v = (dio_dvec3){v.y, v.z, v.x};
    }
    return set;
}

static corners tetrahedron(double sign) {
    corners set = {0};
    for (unsigned i = 0; i < 4; i++) {
        double x = i & 1 ? -1 : 1, y = i & 2 ? -1 : 1;
        add_corner(&set, (dio_dvec3){x, y, sign * x * y});
    }
    return set;
}

static corners cube(void) {
    return with_family((corners){0}, (dio_dvec3){1, 1, 1});
}

static corners icosahedron(void) {
    return with_family((corners){0}, (dio_dvec3){0, 1, GOLDEN_RATIO});
}

static corners dodecahedron(void) {
    return with_family(cube(), (dio_dvec3){0, GOLDEN_RATIO, 1 / GOLDEN_RATIO});
}

typedef struct polygon {
    uint32_t corner[5], count;
} polygon;

// The corners furthest along `normal`, counter-clockwise round it.
static polygon face_towards(const corners *solid, dio_dvec3 normal) {
    double reach = 0;
    for (uint32_t i = 0; i < solid->count; i++) reach = fmax(reach, dio_ddot(solid->at[i], normal));
    polygon face = {0};
    for (uint32_t i = 0; i < solid->count; i++) {
        if (dio_ddot(solid->at[i], normal) < reach - 1e-6) continue;
        // Seen from the first corner of a convex face, the others can be sorted by which way a pair of them turns.
        uint32_t place = face.count++;
        for (; place > 1; place--) {
            dio_dvec3 first = solid->at[face.corner[0]], before = solid->at[face.corner[place - 1]];
            if (dio_ddot(dio_dcross(dio_dsub(before, first), dio_dsub(solid->at[i], first)), normal) > 0) break;
            face.corner[place] = face.corner[place - 1];
        }
        face.corner[place] = i;
    }
    return face;
}

static dio_status build_solid(const dio_polyhedron_options *options, corners solid, corners dual, dio_mesh *out) {
    dio_polyhedron_options chosen = dio_polyhedron_defaults();
    DIO_TRY(dio_read_options(&chosen, options, "options"));
    DIO_TRY(dio_recipe_size("options.radius", chosen.radius));
    double triangle_count = 2.0 * solid.count - 4; // by Euler's formula
    dio_mesh_builder builder;
    DIO_TRY(dio_mesh_builder_start(&builder,
                                   (dio_mesh_plan){3 * triangle_count, triangle_count, DIO_MESH_SMOOTH, UINT64_MAX}));
    for (uint32_t i = 0; i < dual.count; i++) {
        dio_dvec3 normal = dual.at[i];
        polygon face = face_towards(&solid, normal);
        for (uint32_t k = 2; k < face.count; k++) {
            uint32_t a =
                dio_mesh_builder_vertex(&builder, dio_dscale(solid.at[face.corner[0]], chosen.radius), normal, 0, 0);
            dio_mesh_builder_vertex(&builder, dio_dscale(solid.at[face.corner[k - 1]], chosen.radius), normal, 1, 0);
            dio_mesh_builder_vertex(&builder, dio_dscale(solid.at[face.corner[k]], chosen.radius), normal, 0.5, 1);
            dio_mesh_builder_triangle(&builder, a, a + 1, a + 2);
        }
    }
    return dio_mesh_builder_finish(&builder, out);
}

dio_status dio_mesh_tetrahedron(const dio_polyhedron_options *options, dio_mesh *out) {
    return build_solid(options, tetrahedron(1), tetrahedron(-1), out);
}

dio_status dio_mesh_octahedron(const dio_polyhedron_options *options, dio_mesh *out) {
    return build_solid(options, with_family((corners){0}, (dio_dvec3){1, 0, 0}), cube(), out);
}

dio_status dio_mesh_icosahedron(const dio_polyhedron_options *options, dio_mesh *out) {
    return build_solid(options, icosahedron(), dodecahedron(), out);
}

dio_status dio_mesh_dodecahedron(const dio_polyhedron_options *options, dio_mesh *out) {
    return build_solid(options, dodecahedron(), icosahedron(), out);
}

// ---- The icosphere ----

typedef struct refinement {
    dio_mesh_builder builder;
    double radius;
    dio_table waiting; // from an edge that one of its two triangles has split, to the normal of its midpoint
} refinement;

static uint32_t add_sphere_vertex(refinement *job, dio_dvec3 unit) {
    return dio_mesh_builder_vertex(&job->builder, dio_dscale(unit, job->radius), unit,
                                   0.5 + atan2(unit.z, unit.x) / (2 * DIO_PI), 0.5 + asin(unit.y) / DIO_PI);
}

static dio_status split_edge(refinement *job, uint32_t a, uint32_t b, uint32_t *out_middle) {
    dio_vec3 *normals = job->builder.normals;
    uint64_t edge = (uint64_t)DIO_MIN(a, b) << 32 | DIO_MAX(a, b);
    const dio_vec3 *known = dio_table_remove(&job->waiting, edge);
    if (known) {
        *out_middle = (uint32_t)(known - normals);
        return DIO_OK;
    }
    *out_middle = add_sphere_vertex(job, dio_dnormalize(dio_dadd(dio_widen3(normals[a]), dio_widen3(normals[b]))));
    return dio_table_put(&job->waiting, edge, &normals[*out_middle]);
}

// Recurses once for each subdivision, which the limit on vertices keeps to ten.
static dio_status refine(refinement *job, const uint32_t corner[3], uint32_t subdivisions) {
    if (subdivisions == 0) {
        dio_mesh_builder_triangle(&job->builder, corner[0], corner[1], corner[2]);
        return DIO_OK;
    }
    uint32_t middle[3];
    for (size_t i = 0; i < 3; i++) DIO_TRY(split_edge(job, corner[i], corner[(i + 1) % 3], &middle[i]));
    for (size_t i = 0; i < 3; i++) {
        DIO_TRY(refine(job, (const uint32_t[]){corner[i], middle[i], middle[(i + 2) % 3]}, subdivisions - 1));
    }
    return refine(job, middle, subdivisions - 1);
}

dio_status dio_mesh_icosphere(const dio_icosphere_options *options, dio_mesh *out) {
    dio_icosphere_options sphere = dio_icosphere_defaults();
    DIO_TRY(dio_read_options(&sphere, options, "options"));
    DIO_TRY(dio_recipe_size("options.radius", sphere.radius));
    double triangle_count = 20 * pow(4, sphere.subdivisions);
    refinement job = {.radius = sphere.radius};
    DIO_TRY(dio_mesh_builder_start(
        &job.builder, (dio_mesh_plan){triangle_count / 2 + 2, triangle_count, sphere.shading, sphere.max_vertices}));
    corners solid = icosahedron(), dual = dodecahedron();
    for (uint32_t i = 0; i < solid.count; i++) add_sphere_vertex(&job, solid.at[i]);
    dio_status status = DIO_OK;
    for (uint32_t i = 0; i < dual.count && status == DIO_OK; i++) {
        polygon face = face_towards(&solid, dual.at[i]);
        status = refine(&job, face.corner, sphere.subdivisions);
    }
    dio_free(job.waiting.slots);
    if (status == DIO_OK) return dio_mesh_builder_finish(&job.builder, out);
    dio_mesh_builder_free(&job.builder);
    return status;
}
