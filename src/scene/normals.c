// Smooth normals that stop at creases.
//
// Vertices at one place are one point. Round each, the triangles that meet along edges no sharper than the crease angle
// form a fan, whose normal is the mean of theirs. Each counts by its angle at the point (Thürmer and Wüthrich,
// "Computing Vertex Normals from Polygonal Facets", 1998) times its area, so that a small fillet does not bend a large
// flat face.
//
// A point needs only its own triangles, so the points are shared out among threads. Each becomes the vertex of its own
// number. Those that need more vertices are visited again once it is known where these go, after all the first ones.
#include "base/error.h"
#include "base/options.h"
#include "base/precise.h"
#include "base/tasks.h"
#include "base/welder.h"
#include "scene/corners.h"

#include <string.h>

DIO_DEFINE_DEFAULTS(dio_normal_options, dio_normal, reserved, .crease_angle = DIO_PI / 6, .max_vertices = UINT32_MAX);

// Without it, rounding would decide edge by edge whether a prism of 12 sides is smooth at 30 degrees.
static const double ANGLE_TOLERANCE = 1e-3;

// A point with more corners than the first is left to the calling thread. The second keeps the time linear where
// thousands of triangles share one edge, or of vertices one point.
enum { USUAL_CORNERS = 32, MOST_TRIED = 32, POINTS_FOR_A_THREAD = 4096 };

typedef struct smoother {
    dio_corners corners;
    dio_welder welder;
    double least_cosine;
    bool merges;        // vertices have only positions, so all of a fan's are one
    uint32_t *points;   // by vertex
    uint32_t *starts;   // by point, and one more: where its corners are in `by_point`
    uint32_t *by_point; // the corners
    uint32_t *extras;   // by point, and one more: how many further vertices it needs, and then where those start
    bool knows_extras;
    uint32_t *indices; // of the result
    dio_vec3 *normals;
} smoother;

// One triangle's corner at the point.
typedef struct wedge {
    dio_dvec3 area; // along the triangle's normal, and twice its area long. In double, any mesh of floats has one.
    dio_dvec3 sum;  // of its fan, if it is the first there
    double length;  // of `area`
    uint32_t ahead, behind; // the points at the triangle's other corners; DIO_NO_CORNER if it is collapsed
    uint32_t fan;           // an earlier wedge of its fan, or itself
    uint32_t owner;         // the wedge that first had the point's vertex of this number
} wedge;

static uint32_t vertex_at(const smoother *self, uint32_t corner) {
    return self->corners.mesh.indices ? self->corners.mesh.indices[corner] : corner;
}

// ---- Points ----

// Vertices that no triangle uses get no point.
static dio_status find_points(smoother *self) {
    const dio_mesh_data *mesh = &self->corners.mesh;
    self->points = dio_arena_allocate(&self->corners.arena, mesh->vertex_count, sizeof *self->points);
    if (!self->points) return DIO_OUT_OF_MEMORY;
    for (uint32_t corner = 0; corner < self->corners.count; corner++) self->points[vertex_at(self, corner)] = 1;
    DIO_TRY(dio_welder_reserve(&self->welder, mesh->indices ? mesh->vertex_count : mesh->vertex_count / 5));
    for (uint32_t first = 0, end = 0; first < mesh->vertex_count; first = end + 1) {
        for (end = first; end < mesh->vertex_count && self->points[end];) end++;
        DIO_TRY(dio_weld(&self->welder, mesh->positions + first, end - first, self->points + first));
    }
    return DIO_OK;
}

// A counting sort. Returns the most that one point has.
static uint32_t sort_corners(smoother *self) {
    uint32_t *ends = self->starts + 1, most = 0;
    for (uint32_t corner = 0; corner < self->corners.count; corner++) ends[self->points[vertex_at(self, corner)]]++;
    for (uint32_t point = 0, start = 0; point < self->welder.points.count; point++) {
        uint32_t count = ends[point];
        ends[point] = start, start += count, most = DIO_MAX(most, count);
    }
    for (uint32_t corner = 0; corner < self->corners.count; corner++)
        self->by_point[ends[self->points[vertex_at(self, corner)]]++] = corner;
    return most;
}

// ---- One point ----

// atan2 for a sine that is not negative, to 2e-8 (Abramowitz and Stegun, "Handbook of Mathematical Functions", 4.4.49).
static double angle_of(double sine, double cosine) {
    double run = fabs(cosine), x = DIO_MIN(sine, run) / DIO_MAX(DIO_MAX(sine, run), DBL_MIN), square = x * x,
           fourth = square * square;
    double low = 1 - 0.3333314528 * square + fourth * (0.1999355085 - 0.1420889944 * square);
    double high =
        0.1065626393 - 0.0752896400 * square + fourth * (0.0429096138 - 0.0161657367 * square + 0.0028662257 * fourth);
    double angle = x * (low + fourth * fourth * high);
    angle = sine > run ? DIO_PI / 2 - angle : angle;
    return cosine < 0 ? DIO_PI - angle : angle;
}

static void measure_wedge(const smoother *self, uint32_t point, uint32_t corner, wedge *out) {
    const dio_vec3 *positions = self->welder.points.items;
    uint32_t next = dio_next_corner(corner);
    uint32_t ahead = self->points[vertex_at(self, next)], behind = self->points[vertex_at(self, dio_next_corner(next))];
    dio_dvec3 here = dio_widen3(positions[point]);
    dio_dvec3 forward = dio_dsub(dio_widen3(positions[ahead]), here),
              back = dio_dsub(dio_widen3(positions[behind]), here);
    bool is_collapsed = ahead == point || behind == point || ahead == behind;
    out->area = dio_dcross(forward, back);
    out->length = dio_dlength(out->area);
    out->sum = dio_dscale(out->area, angle_of(out->length, dio_ddot(forward, back)));
    out->ahead = is_collapsed ? DIO_NO_CORNER : ahead, out->behind = is_collapsed ? DIO_NO_CORNER : behind;
}

static uint32_t fan_of(wedge *wedges, uint32_t index) {
    for (; wedges[index].fan != index; index = wedges[index].fan) wedges[index].fan = wedges[wedges[index].fan].fan;
    return index;
}

// A triangle with no area has no direction, and joining it to each neighbour could bridge a crease.
static void join_if_smooth(const smoother *self, wedge *wedges, uint32_t a, uint32_t b) {
    if (dio_ddot(wedges[a].area, wedges[b].area) <= self->least_cosine * wedges[a].length * wedges[b].length) return;
    a = fan_of(wedges, a), b = fan_of(wedges, b);
    wedges[DIO_MAX(a, b)].fan = DIO_MIN(a, b);
}

// Two wedges share an edge if one has ahead what the other has behind. Where more do, the first that runs along it one
// way meets the first that runs the other way, and so on. `table` finds wedges by what they have behind.
static void join_wedges(const smoother *self, wedge *wedges, uint32_t count, uint32_t *table) {
    unsigned shift = 30 - dio_highest_bit(count);
    uint32_t mask = UINT32_MAX >> shift;
    memset(table, 0, ((size_t)mask + 1) * sizeof *table);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = wedges[i].behind * 0x9e3779b1U >> shift;
        for (int tried = 0; table[at] && tried < MOST_TRIED; tried++) at = (at + 1) & mask;
        if (wedges[i].behind != DIO_NO_CORNER) table[at] = i + 1;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t ahead = wedges[i].ahead, at = ahead * 0x9e3779b1U >> shift;
        for (int tried = 0; table[at] && wedges[table[at] - 1].behind != ahead && tried < MOST_TRIED; tried++)
            at = (at + 1) & mask;
        if (ahead == DIO_NO_CORNER || !table[at] || wedges[table[at] - 1].behind != ahead) continue;
        wedges[table[at] - 1].behind = DIO_NO_CORNER;
        join_if_smooth(self, wedges, i, table[at] - 1);
    }
}

// Leaves each wedge's `fan` at the one that has the sum. Collapsed triangles take the fan of the first that is not.
static void sum_fans(wedge *wedges, uint32_t count) {
    uint32_t host = 0;
    while (host + 1 < count && wedges[host].ahead == DIO_NO_CORNER) host++;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t fan = wedges[i].fan = wedges[i].ahead == DIO_NO_CORNER ? host : fan_of(wedges, i);
        if (fan != i) wedges[fan].sum = dio_dadd(wedges[fan].sum, wedges[i].sum);
    }
}

// A fan with no area is never seen, but its normal must still have unit length.
static dio_vec3 normal_of(dio_dvec3 sum) {
    double length = dio_dlength(sum);
    return length > 1e-140 ? dio_narrow3(dio_dscale(sum, 1 / length)) : (dio_vec3){0, 0, 1};
}

// A fan may have several vertices, as across a seam in the coordinates.
static void make_vertices(const smoother *self, uint32_t point, const uint32_t *corners, wedge *wedges,
                          uint32_t count) {
    uint32_t made = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t own = made, vertex = vertex_at(self, corners[i]);
        for (uint32_t other = made > MOST_TRIED ? made - MOST_TRIED : 0; other < made && own == made; other++) {
            uint32_t owner = wedges[other].owner;
            if (wedges[owner].fan == wedges[i].fan && (self->merges || vertex_at(self, corners[owner]) == vertex))
                own = other;
        }
        bool is_new = own == made;
        if (is_new) wedges[made++].owner = i;
        if (own && !self->knows_extras) continue;
        uint32_t index = self->indices[corners[i]] = own ? self->extras[point] + own - 1 : point;
        if (is_new)
            self->corners.originals[index] = vertex, self->normals[index] = normal_of(wedges[wedges[i].fan].sum);
    }
    if (!self->knows_extras) self->extras[point] = made - 1;
}

// `table` has room for four times as many items as `wedges`.
static void smooth_point(const smoother *self, uint32_t point, wedge *wedges, uint32_t *table) {
    const uint32_t *corners = self->by_point + self->starts[point],
                   count = self->starts[point + 1] - self->starts[point];
    if (self->knows_extras && self->extras[point] == self->extras[point + 1]) return;
    for (uint32_t i = 0; i < count; i++) {
        measure_wedge(self, point, corners[i], &wedges[i]);
        wedges[i].fan = i;
    }
    join_wedges(self, wedges, count, table);
    sum_fans(wedges, count);
    make_vertices(self, point, corners, wedges, count);
}

// ---- All points ----

static void smooth_usual_points(size_t begin, size_t end, void *context) {
    const smoother *self = context;
    wedge wedges[USUAL_CORNERS];
    uint32_t table[4 * USUAL_CORNERS];
    for (size_t point = begin; point < end; point++) {
        if (self->starts[point + 1] - self->starts[point] <= USUAL_CORNERS)
            smooth_point(self, (uint32_t)point, wedges, table);
    }
}

static dio_status smooth_points(smoother *self, uint32_t most_corners) {
    dio_parallel_for(self->welder.points.count, POINTS_FOR_A_THREAD, smooth_usual_points, self);
    if (most_corners <= USUAL_CORNERS) return DIO_OK;
    wedge *wedges = dio_allocate_raw(most_corners, sizeof *wedges + 4 * sizeof(uint32_t));
    if (!wedges) return DIO_OUT_OF_MEMORY;
    for (uint32_t point = 0; point < self->welder.points.count; point++) {
        if (self->starts[point + 1] - self->starts[point] > USUAL_CORNERS)
            smooth_point(self, point, wedges, (uint32_t *)(wedges + most_corners));
    }
    dio_free(wedges);
    return DIO_OK;
}

// Returns how many vertices there are in all.
static uint32_t place_extras(smoother *self) {
    uint32_t point_count = (uint32_t)self->welder.points.count, next = point_count;
    for (uint32_t point = 0; point <= point_count; point++) {
        uint32_t count = self->extras[point];
        self->extras[point] = next, next += count;
    }
    self->knows_extras = true;
    return next;
}

// The last two have room for a vertex at each corner, most of which is never touched.
static dio_status allocate(smoother *self) {
    size_t points = self->welder.points.count + 1, corners = self->corners.count;
    self->starts = dio_arena_allocate(&self->corners.arena, 2 * points, sizeof *self->starts);
    if (!self->starts) return DIO_OUT_OF_MEMORY;
    self->extras = self->starts + points;
    self->by_point = dio_allocate_raw(corners, sizeof *self->by_point);
    self->indices = dio_allocate_raw(corners, sizeof *self->indices);
    self->corners.originals = dio_allocate_raw(corners, sizeof *self->corners.originals);
    self->normals = dio_allocate_raw(corners, sizeof *self->normals);
    return self->by_point && self->indices && self->corners.originals && self->normals ? DIO_OK : DIO_OUT_OF_MEMORY;
}

static dio_status generate(smoother *self, dio_mesh mesh, const dio_normal_options *options) {
    DIO_TRY(dio_corners_open(&self->corners, mesh));
    dio_mesh_data *data = &self->corners.mesh;
    self->merges = !data->uv0 && !data->uv1 && !data->colors && !data->influences && !data->morph_target_count;
    DIO_TRY(find_points(self));
    DIO_TRY(allocate(self));
    uint32_t most_corners = sort_corners(self);
    DIO_TRY(smooth_points(self, most_corners));
    uint32_t count = place_extras(self);
    if (count > self->welder.points.count) DIO_TRY(smooth_points(self, most_corners));
    dio_welder_free(&self->welder);
    dio_free(self->by_point);
    self->by_point = NULL, data->normals = NULL;
    DIO_TRY(dio_corners_renumber(&self->corners, self->indices, count, options->max_vertices));
    data->normals = self->normals;
    return dio_mesh_update(mesh, data);
}

dio_status dio_mesh_generate_normals(dio_mesh mesh, const dio_normal_options *options) {
    dio_normal_options chosen = dio_normal_defaults();
    DIO_TRY(dio_read_options(&chosen, options, "options"));
    if (!(chosen.crease_angle >= 0)) return dio_fail(DIO_ARGUMENT, "options.crease_angle", "is negative or NaN");
    smoother self = {.least_cosine = cos(fmin(chosen.crease_angle + ANGLE_TOLERANCE, DIO_PI))};
    dio_status status = generate(&self, mesh, &chosen);
    void *arrays[] = {self.by_point, self.indices, self.corners.originals, self.normals};
    for (size_t i = 0; i < DIO_COUNT_OF(arrays); i++) dio_free(arrays[i]);
    dio_welder_free(&self.welder);
    dio_arena_free(&self.corners.arena);
    return status;
}
