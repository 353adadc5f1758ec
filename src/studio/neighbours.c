// Neighbours come from a k-d tree (Bentley, 1975) that is kept in the order of one array: the middle item of a range
// splits it. The plane through them is fitted by least squares (Hoppe and others, "Surface Reconstruction from
// Unorganized Points", 1992).
#include "studio/neighbours.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/precise.h"
#include "base/tasks.h"

enum { NEIGHBOURS = 12, LEAF_SIZE = 12, DIRECTIONS = 8 };

typedef struct item {
    float at[3];
    uint32_t index : 30, axis : 2; // the point's, and that along which the item splits its range
} item;

// ---- The tree ----

static uint32_t widest_axis(const item *items, size_t count) {
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i += 1 + count / 64) {
        for (size_t k = 0; k < 3; k++)
            low[k] = DIO_MIN(low[k], items[i].at[k]), high[k] = DIO_MAX(high[k], items[i].at[k]);
    }
    uint32_t axis = high[1] - low[1] > high[0] - low[0];
    return high[2] - low[2] > high[axis] - low[axis] ? 2 : axis;
}

// Hoare's selection. The pivots are scattered, since a scanner's points come sorted.
static void select_middle(item *items, ptrdiff_t count, uint32_t axis) {
    uint64_t state = (uint64_t)count;
    for (ptrdiff_t low = 0, high = count - 1, middle = count / 2; low < high;) {
        state = state * UINT64_C(6364136223846793005) + 1;
        float pivot = items[low + (ptrdiff_t)((state >> 33) % (uint64_t)(high - low + 1))].at[axis];
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (items[left].at[axis] < pivot) left++;
            while (items[right].at[axis] > pivot) right--;
            if (left > right) break;
            item kept = items[left];
            items[left++] = items[right], items[right--] = kept;
        }
        if (right < middle) low = left;
        if (left > middle) high = right;
    }
}

static void build(item *items, size_t count) {
    if (count <= LEAF_SIZE) return;
    uint32_t axis = widest_axis(items, count);
    select_middle(items, (ptrdiff_t)count, axis);
    items[count / 2].axis = axis & 3;
    build(items, count / 2);
    build(items + count / 2 + 1, count - count / 2 - 1);
}

// The nearest so far, nearest first.
typedef struct query {
    const item *from;
    const item *found[NEIGHBOURS];
    float squares[NEIGHBOURS]; // of their distances
} query;

static void offer(query *self, const item *other) {
    float x = other->at[0] - self->from->at[0], y = other->at[1] - self->from->at[1],
          z = other->at[2] - self->from->at[2];
    float square = x * x + y * y + z * z;
    size_t at = NEIGHBOURS - 1;
    if (!(square < self->squares[at]) || other == self->from) return;
    for (; at && self->squares[at - 1] > square; at--)
        self->squares[at] = self->squares[at - 1], self->found[at] = self->found[at - 1];
    self->squares[at] = square, self->found[at] = other;
}

static void search(query *self, const item *items, size_t count) {
    for (size_t i = 0; count <= LEAF_SIZE && i < count; i++) offer(self, &items[i]);
    if (count <= LEAF_SIZE) return;
    const item *middle = &items[count / 2], *halves[] = {items, middle + 1};
    const size_t counts[] = {count / 2, count - count / 2 - 1};
    float gap = self->from->at[middle->axis] - middle->at[middle->axis];
    search(self, halves[gap > 0], counts[gap > 0]);
    offer(self, middle);
    if (gap * gap < self->squares[NEIGHBOURS - 1]) search(self, halves[!(gap > 0)], counts[!(gap > 0)]);
}

// ---- One neighbourhood ----

// The direction of least spread is the greatest eigenvector of the covariance's adjugate, whose longest row is near it
// already. One more multiplication brings it nearer.
static void fit_plane(const dio_dvec3 *offsets, size_t count, dio_neighbourhood *out) {
    dio_dvec3 mean = {0}, rows[3] = {0}, adjugate[3], normal = {0};
    for (size_t i = 0; i < count; i++) mean = dio_dadd(mean, dio_dscale(offsets[i], 1 / (double)count));
    for (size_t i = 0; i < count; i++) {
        dio_dvec3 v = dio_dsub(offsets[i], mean);
        const double parts[] = {v.x, v.y, v.z};
        for (size_t k = 0; k < 3; k++) rows[k] = dio_dadd(rows[k], dio_dscale(v, parts[k]));
    }
    for (size_t k = 0; k < 3; k++) {
        adjugate[k] = dio_dcross(rows[(k + 1) % 3], rows[(k + 2) % 3]);
        if (dio_ddot(adjugate[k], adjugate[k]) > dio_ddot(normal, normal)) normal = adjugate[k];
    }
    normal = dio_dnormalize(
        (dio_dvec3){dio_ddot(adjugate[0], normal), dio_ddot(adjugate[1], normal), dio_ddot(adjugate[2], normal)});
    double across =
        dio_ddot(normal, (dio_dvec3){dio_ddot(rows[0], normal), dio_ddot(rows[1], normal), dio_ddot(rows[2], normal)});
    double spread = rows[0].x + rows[1].y + rows[2].z;
    bool is_line = !(adjugate[0].x + adjugate[1].y + adjugate[2].z > 1e-4 * spread * spread);
    out->normal = dio_dis_zero(normal) ? (dio_vec3){0, 1, 0} : dio_narrow3(normal);
    out->is_flat = !is_line && across < 0.08 * spread;
    out->is_stray = dio_dlength(mean) > 0.8;
}

// How far the point's Voronoi cell reaches in its plane, up to a limit where the cloud ends.
static double reach_of_cell(const dio_dvec3 *offsets, size_t count, dio_vec3 normal) {
    static const double circle[DIRECTIONS + 2] = {1, 0.7071, 0, -0.7071, -1, -0.7071, 0, 0.7071, 1, 0.7071};
    const dio_axes plane = dio_axes_facing(dio_widen3(normal), (dio_dvec3){0, 1, 0});
    double nearness[DIRECTIONS] = {0}, least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        double x = dio_ddot(offsets[i], plane.axis[0]), y = dio_ddot(offsets[i], plane.axis[1]),
               scale = 2 / (x * x + y * y + 1e-12);
        for (size_t k = 0; k < DIRECTIONS; k++)
            nearness[k] = DIO_MAX(nearness[k], (x * circle[k] + y * circle[k + 2]) * scale);
    }
    for (size_t k = 0; k < DIRECTIONS; k++) least = DIO_MIN(least, nearness[k]);
    return 1 / fmax(least, 1.5);
}

typedef struct survey {
    const item *items;
    size_t count;
    dio_neighbourhood *out;
} survey;

static void survey_range(size_t begin, size_t end, void *context) {
    const survey *self = context;
    for (const item *from = self->items + begin; from < self->items + end; from++) {
        query nearest = {.from = from};
        for (size_t i = 0; i < NEIGHBOURS; i++) nearest.squares[i] = INFINITY;
        search(&nearest, self->items, self->count);
        size_t count = 0;
        while (count < NEIGHBOURS && nearest.found[count]) count++;
        dio_neighbourhood *out = &self->out[from->index];
        *out = (dio_neighbourhood){.normal = {0, 1, 0}, .reach = count ? sqrtf(nearest.squares[count - 1]) : 0};
        if (out->reach == 0) continue;
        dio_dvec3 offsets[NEIGHBOURS]; // in units of the reach
        for (size_t i = 0; i < count; i++) {
            const float *at = nearest.found[i]->at;
            offsets[i] = dio_dscale((dio_dvec3){at[0] - from->at[0], at[1] - from->at[1], at[2] - from->at[2]},
                                    1 / (double)out->reach);
        }
        fit_plane(offsets, count, out);
        out->cell = out->reach * (float)reach_of_cell(offsets, count, out->normal);
    }
}

dio_status dio_find_neighbourhoods(const dio_vec3 *points, uint32_t count, dio_neighbourhood *out) {
    item *items = dio_allocate_raw(count, sizeof *items);
    if (!items) return DIO_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < count; i++) items[i] = (item){{points[i].x, points[i].y, points[i].z}, i & 0x3fffffff, 0};
    build(items, count);
    dio_parallel_for(count, 1024, survey_range, &(survey){items, count, out});
    dio_free(items);
    return DIO_OK;
}
