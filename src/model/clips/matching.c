#include "model/clips/matching.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

// ---- Names ----

typedef struct named_node {
    const char *whole, *bare; // the second has no prefix
    uint32_t node;
} named_node;

static named_node name_node(const model_data *model, uint32_t node) {
    named_node named = {model->lists[DIO_MODEL_NODES].items[node], .node = node};
    named.bare = named.whole;
    for (const char *at = named.whole; *at; at++) {
        if (*at == ':' || *at == '|') named.bare = at + 1;
    }
    return named;
}

static int compare_named(const void *a, const void *b) {
    const named_node *first = a, *second = b;
    int order = strcmp(first->bare, second->bare);
    if (!order) order = strcmp(first->whole, second->whole);
    return order ? order : (first->node > second->node) - (first->node < second->node);
}

// The first of the sorted nodes that is not before `wanted`, if it has the same bare name.
static const named_node *find_named(const named_node *sorted, size_t count, named_node wanted) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_named(&sorted[middle], &wanted) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < count && strcmp(sorted[low].bare, wanted.bare) == 0 ? &sorted[low] : NULL;
}

dio_status dio_match_nodes(const model_data *source, const model_data *model, uint32_t *out_matches) {
    size_t count = model->nodes.count;
    named_node *sorted = dio_allocate_raw(count, sizeof *sorted);
    if (!sorted) return DIO_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < count; i++) sorted[i] = name_node(model, i);
    qsort(sorted, count, sizeof *sorted, compare_named);
    for (uint32_t i = 0; i < source->nodes.count; i++) {
        named_node wanted = name_node(source, i);
        const named_node *found = find_named(sorted, count, (named_node){wanted.whole, wanted.bare, 0});
        if (!found || strcmp(found->whole, wanted.whole) != 0)
            found = find_named(sorted, count, (named_node){"", wanted.bare, 0});
        out_matches[i] = found && *wanted.bare ? found->node : DIO_NO_INDEX;
    }
    dio_free(sorted);
    return DIO_OK;
}

// ---- Proportions ----

static const double TOLERANCE = 1e-3; // of a bone's length

static bool leaves_rest(const model_channel *channel, const double *rest) {
    size_t per_key = channel->interpolation == INTERPOLATE_CUBIC ? 3 : 1;
    for (size_t key = 0; key < channel->key_count; key++) {
        const float *value = channel->values + (key * per_key + per_key / 2) * channel->stride;
        double offset[3] = {value[0] - rest[0], value[1] - rest[1], value[2] - rest[2]};
        if (dio_norm3(offset) > TOLERANCE * dio_norm3(rest)) return true;
    }
    return false;
}

// A bone goes from a matched node to its matched parent. Those that the animation stretches are left out, since a file
// of animations often has its first frame for a rest pose, with the hips anywhere.
dio_status dio_compare_bones(const model_data *source, const model_animation *animation, const model_data *model,
                             const uint32_t *matches, bool *out_differ, double *out_scale) {
    bool *is_stretched = dio_allocate(source->nodes.count, sizeof *is_stretched);
    if (!is_stretched) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < animation->channel_count; i++) {
        const model_target *target = &source->targets.items[animation->channels[i].target];
        if (target->kind == TARGET_TRANSLATION)
            is_stretched[target->object] = leaves_rest(&animation->channels[i], target->rest);
    }
    double theirs = 0, ours = 0, difference = 0;
    for (size_t i = 0; i < source->nodes.count; i++) {
        const model_node *node = &source->nodes.items[i];
        if (is_stretched[i] || matches[i] == DIO_NO_INDEX || node->parent == DIO_NO_INDEX) continue;
        const model_node *match = &model->nodes.items[matches[i]];
        if (match->parent == DIO_NO_INDEX || match->parent != matches[node->parent]) continue;
        theirs += dio_dlength(node->pose.position), ours += dio_dlength(match->pose.position);
        difference += dio_dlength(dio_dsub(node->pose.position, match->pose.position));
    }
    dio_free(is_stretched);
    *out_differ = difference > TOLERANCE * theirs;
    *out_scale = theirs > 0 ? ours / theirs : 1;
    return DIO_OK;
}
