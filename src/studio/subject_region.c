// Both tests work on histograms of the pieces along each axis, so they do not depend on how a file groups its triangles
// into meshes, and take the same memory for any model.
//
//        speck                      subject
//          .                          [ ]
//            <-- gap -->              [ ]
//                        _____________[_]_____________     ground: low, wide and filled
#include "studio/subject_region.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

enum { BINS = 256, MOST_ROUNDS = 4 };

// A speck has at most this share of the surface, and lies further from the rest than the rest is wide.
static const double speck_share = 0.01;
// A line or a point has no area. Among triangles, this many of them weigh as much as all the triangles do.
static const double marks_for_whole_area = 1000;

// How many times wider than the subject a ground is. A slab may be a board or a tray that belongs to the model, so it
// must be far wider than a sheet, which has no thickness.
static const double sheet_width = 6, slab_width = 16;
static const double ground_thickness = 0.06; // at most, of its width: a table's legs are longer
static const double least_filled = 0.3;      // of its box, seen from above: a square at 45 degrees fills half

typedef struct bin {
    dio_level_box box;
    double area, level_area, marks;
} bin;

// A piece goes into the bin of its high end.
typedef struct histogram {
    dio_level_region region;
    double bins_per_unit[3];
    uint64_t vertex_count;
    bin bins[3][BINS];
    // Neighbouring pieces mostly share their bins, so they are summed here first.
    bin run;
    int run_bins[3];
} histogram;

static double size_along(const dio_level_box *box, int axis) {
    return box->high[axis] - box->low[axis];
}

static double longest_side(const dio_level_box *box) {
    return fmax(size_along(box, 0), fmax(size_along(box, 1), size_along(box, 2)));
}

static inline void add_to_bin(bin *sum, const bin *more) {
    dio_level_box_grow(&sum->box, more->box.low, more->box.high);
    sum->area += more->area;
    sum->level_area += more->level_area;
    sum->marks += more->marks;
}

static bin sum_of_bins(const bin *bins, int first, int end) {
    bin sum = {.box = dio_empty_level_box};
    for (int i = first; i < end; i++) add_to_bin(&sum, &bins[i]);
    return sum;
}

static void end_run(histogram *counts) {
    for (int axis = 0; axis < 3; axis++) add_to_bin(&counts->bins[axis][counts->run_bins[axis]], &counts->run);
    counts->run = (bin){.box = dio_empty_level_box};
}

static void count_piece(const dio_piece *piece, void *context) {
    histogram *counts = context;
    int bins[3];
    for (int axis = 0; axis < 3; axis++) {
        double place = (piece->box.high[axis] - counts->region.box.low[axis]) * counts->bins_per_unit[axis];
        bins[axis] = place < BINS ? (int)place : BINS - 1;
    }
    if (bins[0] != counts->run_bins[0] || bins[1] != counts->run_bins[1] || bins[2] != counts->run_bins[2]) {
        end_run(counts);
        memcpy(counts->run_bins, bins, sizeof bins);
    }
    add_to_bin(&counts->run, &(bin){piece->box, piece->area, piece->level_area, piece->area == 0});
}

static void count_vertex(const double point[3], void *context) {
    (void)point;
    ((histogram *)context)->vertex_count++;
}

// Also shrinks the region's box to the pieces that are in it.
static dio_status count_pieces(dio_walk walk, dio_level_region region, histogram *out) {
    out->region = walk.region = region;
    for (int axis = 0; axis < 3; axis++) {
        double size = size_along(&region.box, axis);
        out->bins_per_unit[axis] = size > 0 ? BINS / size : 0;
        for (int i = 0; i < BINS; i++) out->bins[axis][i] = (bin){.box = dio_empty_level_box};
    }
    walk.visit_piece = count_piece;
    walk.visit_vertex = count_vertex;
    walk.context = out;
    out->vertex_count = 0;
    out->run = (bin){.box = dio_empty_level_box};
    DIO_TRY(dio_walk_pieces(&walk));
    end_run(out);
    out->region.box = sum_of_bins(out->bins[0], 0, BINS).box;
    return DIO_OK;
}

// ---- Specks ----

typedef struct span {
    int first, end; // bins
    double low, high;
} span;

static span span_of(const bin *bins, int axis, int first, int end) {
    dio_level_box box = sum_of_bins(bins, first, end).box;
    return (span){first, end, box.low[axis], box.high[axis]};
}

// What is left when a speck's share of the weight is taken off each end.
static span find_core(const bin *bins, int axis) {
    bin all = sum_of_bins(bins, 0, BINS);
    double mark = all.area > 0 ? all.area / marks_for_whole_area : 1;
    double share = speck_share * (all.area + all.marks * mark), below = 0, above = 0;
    int first = 0, end = BINS;
    while (first < BINS - 1 && (below += bins[first].area + bins[first].marks * mark) <= share) first++;
    while (end > first + 1 && (above += bins[end - 1].area + bins[end - 1].marks * mark) <= share) end--;
    return span_of(bins, axis, first, end);
}

// Takes in every bin that comes within `gap` of the span, with those between. Returns whether there was one.
static bool grow_span(const bin *bins, int axis, double gap, span *kept) {
    int first = kept->first, end = kept->end;
    for (int i = 0; i < BINS; i++) {
        const dio_level_box *box = &bins[i].box;
        if (box->low[axis] > kept->high + gap || box->high[axis] < kept->low - gap) continue;
        first = DIO_MIN(first, i);
        end = DIO_MAX(end, i + 1);
    }
    bool has_grown = first < kept->first || end > kept->end;
    if (has_grown) *kept = span_of(bins, axis, first, end);
    return has_grown;
}

static dio_level_box box_without_specks(const histogram *counts) {
    span kept[3];
    dio_level_box box;
    for (int axis = 0; axis < 3; axis++) kept[axis] = find_core(counts->bins[axis], axis);
    for (bool has_grown = true; has_grown;) {
        for (int axis = 0; axis < 3; axis++) box.low[axis] = kept[axis].low, box.high[axis] = kept[axis].high;
        has_grown = false;
        for (int axis = 0; axis < 3; axis++) {
            has_grown |= grow_span(counts->bins[axis], axis, longest_side(&box), &kept[axis]);
        }
    }
    return box;
}

// Narrows the counted region, and counts it again, until it has no specks. A very distant speck crowds all else into
// one bin, and so may hide a nearer one until the next round.
static dio_status remove_specks(const dio_walk *walk, histogram *counts) {
    for (int round = 0; round < MOST_ROUNDS && !dio_level_box_is_empty(&counts->region.box); round++) {
        dio_level_region region = counts->region;
        region.box = box_without_specks(counts);
        if (longest_side(&region.box) == longest_side(&counts->region.box) || longest_side(&region.box) == 0) break;
        DIO_TRY(count_pieces(*walk, region, counts));
    }
    return DIO_OK;
}

// ---- The ground ----

static double width_of(const dio_level_box *box) {
    return fmax(size_along(box, 0), size_along(box, 2));
}

// The lowest bin from which all that is higher is narrow beside the whole.
static int first_narrow_bin(const bin *heights, double whole_width) {
    bin above = {.box = dio_empty_level_box};
    for (int i = BINS - 1; i >= 0; i--) {
        add_to_bin(&above, &heights[i]);
        if (sheet_width * width_of(&above.box) > whole_width) return i + 1;
    }
    return 0;
}

// The highest bin below `end` that holds much of the level area: the top of a flat ground. -1 for a bumpy one.
static int flat_top_bin(const bin *heights, int end, double level_area) {
    int top = -1;
    for (int i = 0; i < end && i < BINS; i++) {
        if (heights[i].level_area >= 0.4 * level_area) top = i;
    }
    return top;
}

static bool is_ground_under(const bin *ground, const dio_level_box *subject, double least_width) {
    double width = width_of(&ground->box), footprint = size_along(&ground->box, 0) * size_along(&ground->box, 2);
    double size = longest_side(subject), thickness = size_along(&ground->box, DIO_UP_AXIS);
    double height = subject->high[DIO_UP_AXIS] - ground->box.high[DIO_UP_AXIS];
    bool is_huge = width > least_width * size && footprint > 2 * size * width;
    bool is_flat = thickness <= ground_thickness * width && ground->level_area >= least_filled * footprint;
    bool stands_out = height >= 0.1 * size && height >= 0.5 * thickness; // unlike a label, a button or a hilltop
    return is_huge && is_flat && stands_out;
}

// Returns whether there is a huge ground, and then the region of what stands on it.
static bool find_what_stands(const histogram *counts, dio_level_region *out) {
    const bin *heights = counts->bins[DIO_UP_AXIS];
    int split = first_narrow_bin(heights, width_of(&counts->region.box));
    bin ground = sum_of_bins(heights, 0, split), subject = sum_of_bins(heights, split, BINS);
    if (dio_level_box_is_empty(&ground.box) || dio_level_box_is_empty(&subject.box)) return false;
    int top = flat_top_bin(heights, split, ground.level_area);
    bool is_sheet = top >= 0 && heights[top].level_area >= 0.8 * ground.level_area; // a slab has an underside too
    // Much between a flat ground and the narrow part is the subject's own body, as a car is below its aerial.
    if (top >= 0 && sum_of_bins(heights, top + 1, split).area > subject.area) return false;
    if (!is_ground_under(&ground, &subject.box, is_sheet ? sheet_width : slab_width)) return false;

    // The subject's foot may be lower than a pebble or a bump elsewhere, so the region reaches down round it.
    double margin = (top >= 0 ? 0.5 : 0.1) * longest_side(&subject.box);
    *out = (dio_level_region){subject.box, top >= 0 ? heights[top].box.high[DIO_UP_AXIS] : -INFINITY, false};
    for (int axis = 0; axis < 3; axis += 2) out->box.low[axis] -= margin, out->box.high[axis] += margin;
    out->box.low[DIO_UP_AXIS] = counts->region.box.low[DIO_UP_AXIS];
    return true;
}

// ---- The whole search ----

typedef struct vertex_bounds {
    dio_level_box box;
    uint64_t count;
} vertex_bounds;

static void bound_vertex(const double point[3], void *context) {
    vertex_bounds *bounds = context;
    dio_level_box_grow(&bounds->box, point, point);
    bounds->count++;
}

// Most models have nothing to leave out, and take one walk over their pieces.
static dio_status narrow_to_subject(const dio_walk *walk, const vertex_bounds *all, histogram *counts,
                                    dio_level_box *out_scene) {
    dio_level_region region = {all->box, -INFINITY, false};
    DIO_TRY(count_pieces(*walk, region, counts));
    *out_scene = counts->region.box;
    if (dio_level_box_is_empty(out_scene)) return DIO_OK;
    bool bins_are_too_wide = memcmp(out_scene, &all->box, sizeof *out_scene) != 0;
    if (bins_are_too_wide) DIO_TRY(count_pieces(*walk, counts->region, counts));
    DIO_TRY(remove_specks(walk, counts));
    if (find_what_stands(counts, &region)) {
        DIO_TRY(count_pieces(*walk, region, counts));
        DIO_TRY(remove_specks(walk, counts));
    }
    counts->region.has_every_vertex = counts->vertex_count == all->count;
    return DIO_OK;
}

dio_status dio_find_subject(const dio_walk *walk, dio_level_region *out_subject, dio_level_box *out_scene) {
    vertex_bounds all = {dio_empty_level_box, 0};
    dio_walk over_vertices = *walk;
    over_vertices.takes_unseen = true;
    over_vertices.visit_vertex = bound_vertex;
    over_vertices.context = &all;
    DIO_TRY(dio_walk_pieces(&over_vertices));
    *out_scene = all.box;
    *out_subject = (dio_level_region){all.box, -INFINITY, true};
    if (walk->takes_unseen || !all.count) return DIO_OK;

    histogram *counts = dio_allocate(1, sizeof *counts);
    if (!counts) return DIO_OUT_OF_MEMORY;
    dio_status status = narrow_to_subject(walk, &all, counts, out_scene);
    if (!status) *out_subject = counts->region;
    dio_free(counts);
    return status;
}
