#include "render/view/cpu_culling.h"

#include "base/error.h"
#include "render/core/matrices.h"
#include "render/scene/rows.h"

#include <string.h>

// The view's frustum relative to the surface's origin, and wider by what rounding that costs.
static dio_frustum frustum_for(const dio_retained_surface *surface, const dio_viewpoint *view) {
    dio_vec3 offset = dio_relative_to_eye(view, surface->given.origin, (dio_vec3){0});
    dio_frustum frustum = view->frustum;
    for (size_t i = 0; i < DIO_COUNT_OF(frustum.planes); i++) {
        dio_vec4 *plane = &frustum.planes[i];
        plane->w += dio_dot3((dio_vec3){plane->x, plane->y, plane->z}, offset) + 1e-6F * dio_length3(offset);
    }
    return frustum;
}

static void mark_levels(uint8_t *marks, const dio_retained_surface *surface, const dio_viewpoint *view,
                        const dio_level_rule *rule, uint32_t counts[DIO_LEVELS]) {
    for (uint32_t i = 0; i < surface->count; i++) {
        if (!marks[i]) continue;
        if (rule->count > 1) {
            const dio_mat4 *world = dio_world_of(surface, i);
            dio_bounds bounds = dio_bounds_transform(surface->posed_bounds, world);
            bounds = dio_bounds_from_eye(view, surface->given.origin, bounds);
            marks[i] += (uint8_t)dio_level_for(rule, bounds, sqrtf(dio_largest_squared_scale(world)));
        }
        counts[marks[i] - 1]++;
    }
}

// After the slot come a collection's attributes, or else what a row has after its matrix.
uint32_t dio_table_record_size(const dio_retained_surface *surface) {
    size_t rest = sizeof(uint32_t) + dio_record_words(surface) * sizeof(uint32_t) - sizeof(dio_mat4);
    return DIO_MATRIX_TEXELS + (uint32_t)(dio_round_up(rest, sizeof(dio_texel)) / sizeof(dio_texel));
}

void dio_write_table_record(const dio_retained_surface *surface, uint32_t slot, dio_texel *out) {
    dio_instance_row row = surface->collection ? (dio_instance_row){0} : dio_row_of(surface, slot);
    const dio_mat4 *world = surface->collection ? dio_world_of(surface, slot) : &row.world;
    char *rest = (char *)dio_write_rows(world, out);
    memcpy(rest, &slot, sizeof slot);
    memcpy(rest + sizeof slot, world + 1, dio_record_words(surface) * sizeof(uint32_t) - sizeof *world);
}

// Level by level, each in the order of the slots.
static void copy_records(const uint8_t *marks, const dio_retained_surface *surface, const dio_table_instances *kept,
                         dio_texel *out) {
    dio_texel *next[DIO_LEVELS] = {out};
    for (size_t level = 1; level < DIO_LEVELS; level++) {
        next[level] = next[level - 1] + (size_t)kept->counts[level - 1] * kept->record_size;
    }
    for (uint32_t slot = 0; slot < surface->count; slot++) {
        if (!marks[slot]) continue;
        dio_write_table_record(surface, slot, next[marks[slot] - 1]);
        next[marks[slot] - 1] += kept->record_size;
    }
}

dio_status dio_mark_in_view(dio_cull_marks *marks, const dio_retained_surface *surface, const dio_viewpoint *view,
                            size_t *out_count) {
    DIO_TRY(dio_array_reserve(marks, surface->count));
    dio_frustum frustum = frustum_for(surface, view);
    return dio_frustum_cull(&frustum, &surface->posed_bounds, 0, dio_world_of(surface, 0), surface->world_stride,
                            surface->count, marks->items, out_count);
}

dio_status dio_cull_on_cpu(const dio_cpu_culling *culling, dio_cull_marks *marks, const dio_retained_surface *surface,
                           const dio_viewpoint *view, const dio_level_rule *rule, dio_table_instances *out) {
    *out = (dio_table_instances){0};
    size_t in_view = 0;
    DIO_TRY(dio_mark_in_view(marks, surface, view, &in_view));
    uint32_t record_size = dio_table_record_size(surface);
    uint64_t texels = (uint64_t)in_view * record_size;
    dio_texel_table *table = culling->table;
    if (table->texels.count + texels > dio_texel_limit(culling->call) / 2) return DIO_OK;
    DIO_TRY(dio_texels_append(table, culling->call, texels, &out->first_texel));
    out->record_size = record_size;
    mark_levels(marks->items, surface, view, rule, out->counts);
    copy_records(marks->items, surface, out, &table->texels.items[out->first_texel]);
    return DIO_OK;
}
