// The geometry of polygons: their normals, their triangles, and where they lie.
#include "formats/parts/polygons.h"

static dio_dvec3 position_of(const polygon_mesh *mesh, polygon_face face, uint32_t corner) {
    return vector_of(&mesh->positions, point_of(mesh, face.first_corner + corner));
}

dio_dvec3 dio_polygon_area(const polygon_mesh *mesh, polygon_face face) {
    dio_dvec3 first = position_of(mesh, face, 0), area = {0}, previous = {0};
    for (uint32_t i = 1; i < face.corner_count; i++) {
        dio_dvec3 spoke = dio_dsub(position_of(mesh, face, i), first);
        area = dio_dadd(area, dio_dcross(previous, spoke));
        previous = spoke;
    }
    return area;
}

// ---- Triangles, by cutting off ears (Meisters, "Polygons Have Ears", 1975) ----

// Positive if the three turn to the left.
static double turn_of(const polygon_corner *a, const polygon_corner *b, const polygon_corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

// Lays the face in a plane, counter-clockwise, and returns whether it is convex.
static bool flatten(const polygon_mesh *mesh, polygon_face face, polygon_corner *corners) {
    dio_dvec3 normal = dio_polygon_area(mesh, face), first = position_of(mesh, face, 0);
    dio_dvec3 u = dio_dcross(fabs(normal.x) < fabs(normal.y) ? (dio_dvec3){1, 0, 0} : (dio_dvec3){0, 1, 0}, normal);
    dio_dvec3 v = dio_dcross(normal, u);
    uint32_t count = face.corner_count;
    for (uint32_t i = 0; i < count; i++) {
        dio_dvec3 at = dio_dsub(position_of(mesh, face, i), first);
        corners[i] = (polygon_corner){dio_ddot(at, u), dio_ddot(at, v), (i ? i : count) - 1, i + 1 < count ? i + 1 : 0};
    }
    for (uint32_t i = 0; i < count; i++) {
        if (turn_of(&corners[corners[i].previous], &corners[i], &corners[corners[i].next]) < 0) return false;
    }
    return true;
}

static bool coincide(const polygon_corner *a, const polygon_corner *b) {
    return a->x == b->x && a->y == b->y;
}

// A polygon with a hole reaches it by a bridge, whose ends each come twice. Such twins do not spoil an ear.
static bool is_ear(const polygon_corner *corners, const polygon_corner *tip) {
    const polygon_corner *before = &corners[tip->previous], *after = &corners[tip->next];
    double turn = turn_of(before, tip, after);
    if (turn <= 0) return turn == 0;
    for (const polygon_corner *other = &corners[after->next]; other != before; other = &corners[other->next]) {
        bool is_inside =
            turn_of(before, tip, other) >= 0 && turn_of(tip, after, other) >= 0 && turn_of(after, before, other) >= 0;
        if (is_inside && !coincide(other, before) && !coincide(other, tip) && !coincide(other, after)) return false;
    }
    return true;
}

// One that crosses itself may have no ear, and then loses a corner all the same. So does one whose search has used up
// its steps, which keeps the time linear. They suffice for outlines of some thousands of corners.
void dio_triangulate(const polygon_mesh *mesh, polygon_face face, polygon_corner *room, uint32_t *out) {
    enum { STEPS_PER_CORNER = 20000 };
    int64_t steps = flatten(mesh, face, room) ? 0 : (int64_t)face.corner_count * STEPS_PER_CORNER;
    for (uint32_t left = face.corner_count, at = 1; left >= 3; left--) {
        for (uint32_t tried = 0; tried < left && steps > 0 && !is_ear(room, &room[at]); tried++, steps -= left)
            at = room[at].next;
        steps -= left;
        const polygon_corner *tip = &room[at];
        *out++ = tip->previous, *out++ = at, *out++ = tip->next;
        room[tip->previous].next = tip->next, room[tip->next].previous = tip->previous;
        at = tip->next;
    }
}

// ---- Smoothing groups ----

typedef struct normal_link {
    uint32_t group, next; // one more than the point's normal before this one, or 0
} normal_link;

typedef struct smoother {
    uint32_t *latest; // for each point: one more than its latest normal, or 0
    DIO_ARRAY(normal_link) links;
} smoother;

static dio_status find_normal(smoother *self, uint32_t point, uint32_t group, uint32_t *out) {
    enum { MOST_COMPARED = 64 };
    uint32_t at = group ? self->latest[point] : 0;
    for (int tried = 0; at && self->links.items[at - 1].group != group; tried++)
        at = tried < MOST_COMPARED ? self->links.items[at - 1].next : 0;
    if (!at) {
        DIO_TRY(dio_array_push(&self->links, (normal_link){group, self->latest[point]}));
        at = (uint32_t)self->links.count;
        if (group) self->latest[point] = at;
    }
    *out = at - 1;
    return DIO_OK;
}

static dio_status number_normals(smoother *self, const polygon_mesh *mesh, const uint32_t *groups, uint32_t *indices) {
    for (size_t i = 0; i < mesh->face_count; i++) {
        polygon_face face = face_of(mesh, i);
        uint32_t group = groups ? groups[i] : 1;
        for (uint32_t corner = face.first_corner; corner - face.first_corner < face.corner_count; corner++) {
            if (!group && corner > face.first_corner) {
                indices[corner] = indices[face.first_corner];
                continue;
            }
            DIO_TRY(find_normal(self, point_of(mesh, corner), group, &indices[corner]));
        }
    }
    return DIO_OK;
}

// Each face counts by its angle at the point (Thürmer and Wüthrich, "Computing Vertex Normals from Polygonal Facets").
static void add_face(const polygon_mesh *mesh, polygon_face face, const uint32_t *indices, dio_dvec3 *sums) {
    dio_dvec3 normal = dio_dscale(dio_dnormalize(dio_polygon_area(mesh, face)), mesh->is_clockwise ? -1 : 1);
    for (uint32_t i = 0, count = face.corner_count; i < count; i++) {
        dio_dvec3 at = position_of(mesh, face, i), *sum = &sums[indices[face.first_corner + i]];
        dio_dvec3 ahead = dio_dsub(position_of(mesh, face, i + 1 < count ? i + 1 : 0), at);
        dio_dvec3 behind = dio_dsub(position_of(mesh, face, (i ? i : count) - 1), at);
        *sum =
            dio_dadd(*sum, dio_dscale(normal, atan2(dio_dlength(dio_dcross(ahead, behind)), dio_ddot(ahead, behind))));
    }
}

dio_status dio_smooth_polygons(model_builder *builder, polygon_mesh *mesh, const uint32_t *groups) {
    smoother self = {0};
    uint32_t *indices = NULL;
    dio_dvec3 *sums = NULL;
    for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
        if (point_of(mesh, corner) >= mesh->positions.count) return DIO_OK; // which dio_split_polygons reports
    }
    DIO_TRY(dio_builder_borrow(builder, mesh->positions.count, sizeof *self.latest, &self.latest));
    DIO_TRY(dio_builder_borrow(builder, mesh->corner_count, sizeof *indices, &indices));
    dio_status status = number_normals(&self, mesh, groups, indices);
    dio_free(self.links.items);
    DIO_TRY(status);
    DIO_TRY(dio_builder_borrow(builder, self.links.count, sizeof *sums, &sums));
    for (size_t i = 0; i < mesh->face_count; i++) {
        if (face_of(mesh, i).corner_count >= 3) add_face(mesh, face_of(mesh, i), indices, sums);
    }
    mesh->normals = (polygon_attribute){sums, self.links.count, indices, mesh->corner_count, 3, PER_CORNER, true};
    return DIO_OK;
}

// ---- Far places ----

dio_dvec3 dio_origin_for(const polygon_attribute *positions) {
    enum { SIZES_WITHIN_REACH = 16 };
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; positions->is_double && i < positions->count; i++) {
        for (size_t k = 0; k < 3; k++) {
            double number = number_of(positions, i, k);
            if (fabs(number) < 1e30) low[k] = DIO_MIN(low[k], number), high[k] = DIO_MAX(high[k], number);
        }
    }
    dio_dvec3 middle = dio_dscale(dio_dadd(dio_dvec3_of(low), dio_dvec3_of(high)), 0.5);
    double size = dio_dlength(dio_dsub(dio_dvec3_of(high), dio_dvec3_of(low)));
    return dio_dlength(middle) > SIZES_WITHIN_REACH * size ? middle : (dio_dvec3){0};
}
