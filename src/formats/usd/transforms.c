// A prim's transform is a list of operations, any of which may change with time.
#include "formats/usd/converter.h"

#include <stdlib.h>

enum { MOST_OPERATIONS = 32, MOST_STEPS = 256 };

typedef struct operation {
    const char *kind; // such as "rotateXYZ", with any suffix
    usd_attribute attribute;
    bool is_inverse;
} operation;

typedef struct operations {
    operation items[MOST_OPERATIONS];
    size_t count;
    bool ignores_parent;
} operations;

static bool skip_prefix(const char **text, const char *prefix) {
    bool found = strncmp(*text, prefix, strlen(prefix)) == 0;
    if (found) *text += strlen(prefix);
    return found;
}

static operations operations_of(const usd_stage *stage, const usd_prim *prim) {
    operations all = {0};
    usd_value order = dio_usd_value(stage, prim, "xformOpOrder");
    for (size_t i = 0; i < order.count && all.count < MOST_OPERATIONS; i++) {
        operation step = {.kind = text_at(&order, i)};
        if (strcmp(step.kind, "!resetXformStack!") == 0) all.count = 0, all.ignores_parent = true;
        step.is_inverse = skip_prefix(&step.kind, "!invert!");
        step.attribute = dio_usd_attribute(stage, prim, step.kind);
        if (step.attribute.property && skip_prefix(&step.kind, "xformOp:")) all.items[all.count++] = step;
    }
    return all;
}

// `axes` has one letter or three. The first turns first, and the angles are in degrees, in the order X, Y, Z.
static dio_affine rotation_of(const operation *step, const char *axes, double time) {
    size_t count = strspn(axes, "XYZ");
    double degrees[3];
    dio_affine whole = dio_affine_identity;
    if ((count != 1 && count != 3) || !dio_usd_numbers_at(step->attribute, time, count, false, degrees)) return whole;
    for (size_t i = 0; i < count; i++) {
        size_t axis = (size_t)(axes[i] - 'X');
        double half = degrees[count == 1 ? 0 : axis] * DIO_PI / 360, quaternion[4] = {0, 0, 0, cos(half)};
        quaternion[axis] = sin(half);
        dio_affine turn = dio_affine_compose(dio_zero3, quaternion, (double[]){1, 1, 1});
        whole = dio_affine_multiply(&turn, &whole);
    }
    return whole;
}

static dio_affine matrix_of(const operation *step, double time) {
    double position[3] = {0, 0, 0}, quaternion[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1}, matrix[16];
    const char *rest = step->kind;
    if (skip_prefix(&rest, "rotate")) return rotation_of(step, rest, time);
    if (skip_prefix(&rest, "transform") && dio_usd_numbers_at(step->attribute, time, 16, false, matrix))
        return dio_affine_of_columns(matrix);
    if (skip_prefix(&rest, "orient")) dio_usd_numbers_at(step->attribute, time, 4, true, quaternion);
    double *vector = skip_prefix(&rest, "translate") ? position : skip_prefix(&rest, "scale") ? scale : NULL;
    bool has_axis = *rest >= 'X' && *rest <= 'Z';
    if (vector)
        dio_usd_numbers_at(step->attribute, time, has_axis ? 1 : 3, false, vector + (has_axis ? *rest - 'X' : 0));
    return dio_affine_compose(position, quaternion, scale);
}

static dio_affine transform_at(const operations *all, double time) {
    dio_affine whole = dio_affine_identity;
    for (const operation *step = all->items; step < all->items + all->count; step++) {
        dio_affine own = matrix_of(step, time), inverse;
        if (step->is_inverse && dio_affine_invert(&own, &inverse)) own = inverse;
        whole = dio_affine_multiply(&whole, &own);
    }
    return whole;
}

void dio_usd_place(const converter *self, const usd_prim *prim, model_node *node) {
    operations all = operations_of(&self->stage, prim);
    if (all.count) dio_place_node(node, transform_at(&all, self->stage.start));
    if (all.ignores_parent) node->parent = DIO_NO_INDEX;
}

// ---- Motion ----

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The times of all the operations' samples, in order, each once.
static dio_status gather_times(converter *self, const operations *all, double **out, size_t *out_count) {
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++) count += count_samples(all->items[i].attribute);
    DIO_TRY(dio_builder_borrow(self->builder, count, sizeof **out, out));
    count = 0;
    for (const operation *step = all->items; step < all->items + all->count; step++) {
        for (size_t k = 0; k < count_samples(step->attribute); k++) {
            (*out)[count] = time_of_sample(step->attribute, k);
            count += fabs((*out)[count]) < FLT_MAX;
        }
    }
    qsort(*out, count, sizeof **out, compare_times);
    for (size_t i = 0; i < count; i++) {
        if (!i || (*out)[i] != (*out)[i - 1]) (*out)[(*out_count)++] = (*out)[i];
    }
    return DIO_OK;
}

// A key's translation, rotation and scale are blended each by itself. An angle may go round several times between two
// samples, and a turn about a pivot moves along an arc. So where anything turns, there is a key for each frame.
static size_t steps_between(const operations *all, const converter *self, double from, double to) {
    bool turns = false;
    for (const operation *step = all->items; step < all->items + all->count; step++)
        turns |= count_samples(step->attribute) > 1 &&
                 (strncmp(step->kind, "rotate", 6) == 0 || strncmp(step->kind, "orient", 6) == 0);
    double rate = self->codes_per_second >= 20 && self->codes_per_second <= 120 ? self->codes_per_second : 60;
    return turns ? (size_t)fmin(fmax(round((to - from) / self->codes_per_second * rate), 1), MOST_STEPS) : 1;
}

static void add_pose(converter *self, const operations *all, double time, key_list keys[3]) {
    model_node node;
    dio_place_node(&node, transform_at(all, time));
    const dio_dtransform *pose = &node.pose;
    double seconds = seconds_of_key(self, time);
    dio_add_key(&keys[0], seconds, node.local.c[3]);
    dio_add_key(&keys[1], seconds,
                (double[]){pose->quaternion.x, pose->quaternion.y, pose->quaternion.z, pose->quaternion.w});
    dio_add_key(&keys[2], seconds, (double[]){pose->scale.x, pose->scale.y, pose->scale.z});
}

static dio_status add_poses(converter *self, const operations *all, uint32_t node) {
    double *times = NULL;
    size_t count = 0, key_count = 1;
    key_list keys[3];
    DIO_TRY(gather_times(self, all, &times, &count));
    if (count < 2) return DIO_OK;
    for (size_t i = 1; i < count; i++) key_count += steps_between(all, self, times[i - 1], times[i]);
    for (model_target_kind kind = TARGET_TRANSLATION; kind <= TARGET_SCALE; kind++)
        DIO_TRY(dio_begin_keys(self->builder, (model_target){kind, node, .width = kind == TARGET_ROTATION ? 4 : 3},
                               key_count, &keys[kind]));
    for (size_t i = 1; i < count; i++) {
        size_t steps = steps_between(all, self, times[i - 1], times[i]);
        for (size_t k = 0; k < steps; k++)
            add_pose(self, all, times[i - 1] + (times[i] - times[i - 1]) * (double)k / (double)steps, keys);
    }
    add_pose(self, all, times[count - 1], keys);
    for (size_t i = 0; i < DIO_COUNT_OF(keys); i++) DIO_TRY(dio_end_keys(self->builder, &keys[i]));
    return DIO_OK;
}

static dio_status add_visibility(converter *self, usd_attribute visibility, uint32_t node) {
    key_list keys;
    if (count_samples(visibility) < 2) return DIO_OK;
    DIO_TRY(dio_begin_keys(self->builder, (model_target){TARGET_VISIBLE, node, .width = 1}, count_samples(visibility),
                           &keys));
    for (size_t i = 0; i < count_samples(visibility); i++) {
        double is_shown = strcmp(text_at(&visibility.property->samples[i].value, 0), "invisible") != 0;
        dio_add_key(&keys, seconds_of_key(self, time_of_sample(visibility, i)), &is_shown);
    }
    return dio_end_keys(self->builder, &keys);
}

dio_status dio_usd_add_motion(converter *self, const usd_prim *prim, uint32_t node) {
    operations all = operations_of(&self->stage, prim);
    DIO_TRY(add_poses(self, &all, node));
    return add_visibility(self, dio_usd_attribute(&self->stage, prim, "visibility"), node);
}
