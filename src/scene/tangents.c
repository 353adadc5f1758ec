// Tangents that agree with MikkTSpace, against which normal maps are baked.
//
// After Mikkelsen, "Simulation of Wrinkled Surfaces Revisited" (2008), chapter 3. Vertices with equal position, normal
// and coordinates are one. Round each, the triangles that touch along edges and have the same handedness in texture
// space form a fan. A fan's tangent is the mean of its triangles', taken in the normal's plane and weighted by the
// angle at the vertex. So the result depends on neither the order of the triangles nor how the mesh indexes them.
#include "base/error.h"
#include "base/options.h"
#include "base/vector.h"
#include "scene/corners.h"

DIO_DEFINE_DEFAULTS(dio_tangent_options, dio_tangent, max_vertices, .transform = {1, 0, 0, 1},
                    .max_vertices = UINT32_MAX);

typedef enum handedness {
    UNDECIDED, // no area in texture space: it gives no tangent, and takes a neighbour's handedness
    PRESERVING,
    MIRRORING,
} handedness;

typedef struct workspace {
    dio_corners corners;
    dio_tangent_options options;
    const dio_vec2 *uvs;
    dio_vec3 *sums;       // by the corner at a fan's root
    dio_vec3 *directions; // by triangle: the way that u rises
    uint32_t *queue;      // of triangles
    uint8_t *hands;       // by triangle: a handedness
} workspace;

// ---- Triangles ----

static bool is_zero(dio_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

// Zero for a vector that has no direction, or has overflowed.
static dio_vec3 unit_or_zero(dio_vec3 v) {
    dio_vec3 unit = dio_normalize3(v);
    return isfinite(unit.x + unit.y + unit.z) ? unit : (dio_vec3){0};
}

static dio_vec2 uv_step(const workspace *self, uint32_t from, uint32_t to) {
    const float *t = self->options.transform;
    dio_vec2 a = self->uvs[self->corners.welded[from]], b = self->uvs[self->corners.welded[to]];
    float u = b.x - a.x, v = b.y - a.y;
    return (dio_vec2){t[0] * u + t[2] * v, t[1] * u + t[3] * v};
}

static void measure_triangle(workspace *self, uint32_t triangle) {
    const dio_corners *corners = &self->corners;
    uint32_t corner = triangle * 3;
    dio_vec3 first = dio_sub3(dio_corner_position(corners, corner + 1), dio_corner_position(corners, corner));
    dio_vec3 second = dio_sub3(dio_corner_position(corners, corner + 2), dio_corner_position(corners, corner));
    dio_vec2 first_uv = uv_step(self, corner, corner + 1), second_uv = uv_step(self, corner, corner + 2);
    float area = first_uv.x * second_uv.y - first_uv.y * second_uv.x;
    dio_vec3 along_u = unit_or_zero(dio_sub3(dio_scale3(first, second_uv.y), dio_scale3(second, first_uv.y)));
    if (area == 0 || is_zero(along_u) || dio_is_collapsed(corners, triangle)) return;
    self->hands[triangle] = area > 0 ? PRESERVING : MIRRORING;
    self->directions[triangle] = dio_scale3(along_u, area > 0 ? 1 : -1);
}

// A flood fill from the triangles that have a handedness to those that have none.
static void spread_handedness(workspace *self) {
    uint32_t *queue = self->queue, count = 0;
    for (uint32_t triangle = 0; triangle < self->corners.count / 3; triangle++) {
        if (self->hands[triangle] != UNDECIDED) queue[count++] = triangle;
    }
    for (uint32_t i = 0; i < count * 3; i++) {
        uint32_t triangle = queue[i / 3], other = self->corners.opposite[triangle * 3 + i % 3];
        if (other == DIO_NO_CORNER || self->hands[other / 3] != UNDECIDED) continue;
        self->hands[other / 3] = self->hands[triangle];
        queue[count++] = other / 3;
    }
}

// ---- Fans ----

static dio_status join_fans(workspace *self) {
    dio_corners *corners = &self->corners;
    for (uint32_t corner = 0; corner < corners->count; corner++) {
        uint32_t other = corners->opposite[corner];
        if (other == DIO_NO_CORNER || self->hands[other / 3] != self->hands[corner / 3]) continue;
        dio_join_fans(corners, corner, dio_next_corner(other));
    }
    return dio_adopt_collapsed_corners(corners);
}

static dio_vec3 project_onto_plane(dio_vec3 v, dio_vec3 normal) {
    return unit_or_zero(dio_sub3(v, dio_scale3(normal, dio_dot3(v, normal))));
}

static void add_to_fan(workspace *self, uint32_t corner) {
    const dio_corners *corners = &self->corners;
    uint32_t next = dio_next_corner(corner);
    dio_vec3 normal = corners->mesh.normals[corners->welded[corner]], here = dio_corner_position(corners, corner);
    dio_vec3 forward = project_onto_plane(dio_sub3(dio_corner_position(corners, next), here), normal);
    dio_vec3 back = project_onto_plane(dio_sub3(dio_corner_position(corners, dio_next_corner(next)), here), normal);
    float cosine = dio_dot3(forward, back), angle = acosf(cosine > 1 ? 1 : DIO_MAX(cosine, -1));
    dio_vec3 *sum = &self->sums[dio_fan_of(corners, corner)];
    *sum = dio_add3(*sum, dio_scale3(project_onto_plane(self->directions[corner / 3], normal), angle));
}

static dio_vec4 tangent_of(const workspace *self, uint32_t fan, dio_vec3 normal) {
    dio_vec3 tangent = unit_or_zero(self->sums[fan]);
    if (is_zero(tangent)) {
        tangent = project_onto_plane(fabsf(normal.x) < 0.9f ? (dio_vec3){1, 0, 0} : (dio_vec3){0, 1, 0}, normal);
    }
    // v runs down the picture, while a normal map's green points up it.
    return (dio_vec4){tangent.x, tangent.y, tangent.z, self->hands[fan / 3] == PRESERVING ? -1 : 1};
}

// ---- The mesh ----

static dio_status start(workspace *self, dio_mesh mesh, const dio_tangent_options *options) {
    dio_corners *corners = &self->corners;
    DIO_TRY(dio_read_options(&self->options, options, "options"));
    if (self->options.uv_set > 1) return dio_fail(DIO_ARGUMENT, "options.uv_set", "must be 0 or 1");
    if (!dio_all_finite(self->options.transform, 4))
        return dio_fail(DIO_ARGUMENT, "options.transform", "is not finite");
    DIO_TRY(dio_corners_open(corners, mesh));
    self->uvs = self->options.uv_set ? corners->mesh.uv1 : corners->mesh.uv0;
    if (!corners->mesh.normals || !self->uvs) {
        return dio_fail(DIO_ARGUMENT, "mesh", "needs normals and uv%u for tangents", self->options.uv_set);
    }
    size_t triangles = corners->count / 3;
    self->sums = dio_arena_allocate(&corners->arena, corners->count + triangles, sizeof *self->sums);
    self->queue = dio_arena_allocate(&corners->arena, triangles, sizeof *self->queue + sizeof *self->hands);
    if (!self->sums || !self->queue) return DIO_OUT_OF_MEMORY;
    self->directions = self->sums + corners->count;
    self->hands = (uint8_t *)(self->queue + triangles);
    return dio_corners_connect(corners, corners->mesh.normals, self->uvs);
}

static dio_status generate(workspace *self, dio_mesh mesh, const dio_tangent_options *options) {
    dio_corners *corners = &self->corners;
    DIO_TRY(start(self, mesh, options));
    for (uint32_t triangle = 0; triangle < corners->count / 3; triangle++) measure_triangle(self, triangle);
    spread_handedness(self);
    DIO_TRY(join_fans(self));
    for (uint32_t corner = 0; corner < corners->count; corner++) add_to_fan(self, corner);
    DIO_TRY(dio_corners_split(corners, self->options.max_vertices));
    dio_vec4 *tangents = dio_arena_allocate(&corners->arena, corners->mesh.vertex_count, sizeof *tangents);
    if (!tangents) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < corners->mesh.vertex_count; i++) {
        tangents[i] = tangent_of(self, corners->vertex_fans[i], corners->mesh.normals[i]);
    }
    corners->mesh.tangents = tangents;
    return dio_mesh_update(mesh, &corners->mesh);
}

dio_status dio_mesh_generate_tangents(dio_mesh mesh, const dio_tangent_options *options) {
    workspace self = {.options = dio_tangent_defaults()};
    dio_status status = generate(&self, mesh, options);
    dio_arena_free(&self.corners.arena);
    return status;
}
