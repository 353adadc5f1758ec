// Culling a surface's instances against the frustum on the CPU.
#pragma once

#include "render/view/levels.h"

typedef struct dio_cpu_culling {
    const dio_scene *scene;
    dio_texel_table *table;
    const dio_render_call *call;
} dio_cpu_culling;

// For each instance: 0 if it is out of view, or else one more than its level of detail.
typedef DIO_ARRAY(uint8_t) dio_cull_marks;

// The instances in view, level by level, as shaders/render/fetch/table_instances.wgsl reads them.
typedef struct dio_table_instances {
    uint32_t first_texel;
    uint32_t record_size; // in texels; 0 if they would crowd the table, and all must be drawn
    uint32_t counts[DIO_LEVELS];
} dio_table_instances;

// One instance in that form, and its size in texels. Sorted instances take it too.
void dio_write_table_record(const dio_retained_surface *surface, uint32_t slot, dio_texel *out);
uint32_t dio_table_record_size(const dio_retained_surface *surface);

// Marks each instance with 1 if it is in view, and with 0 if not.
dio_status dio_mark_in_view(dio_cull_marks *marks, const dio_retained_surface *surface, const dio_viewpoint *view,
                            size_t *out_count);

// Appends the instances that are in view to the table.
dio_status dio_cull_on_cpu(const dio_cpu_culling *culling, dio_cull_marks *marks, const dio_retained_surface *surface,
                           const dio_viewpoint *view, const dio_level_rule *rule, dio_table_instances *out);
