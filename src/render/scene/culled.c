#include "render/scene/culled.h"

#include "base/error.h"
#include "render/scene/rows.h"

// Instances that are sorted one by one are drawn one by one.
bool dio_can_cull_instances(const dio_retained_surface *surface, const dio_scene *scene) {
    if (!surface->culls_instances || !dio_follows_its_matrices(surface)) return false;
    return surface->queue != DIO_QUEUE_BLENDED || scene->transparency == DIO_TRANSPARENCY_SURFACE;
}

dio_status dio_find_culled(dio_culled_surfaces *culled, const dio_surface_list *listed) {
    culled->asking.count = 0;
    for (size_t i = 0; i < listed->count; i++) {
        dio_retained_surface *surface = listed->items[i];
        if (surface->culls_instances) DIO_TRY(dio_array_push(&culled->asking, surface));
        if (!surface->culls_instances) surface->boxes = (dio_box_range){0};
    }
    return DIO_OK;
}

static bool has_room(const dio_retained_surface *surface, uint32_t block_count, const dio_gpu_info *device) {
    uint64_t box_bytes = (uint64_t)block_count * DIO_CULL_BLOCK_SIZE * DIO_CULL_BOX_BYTES;
    return block_count <= device->max_workgroups &&
           DIO_MAX(box_bytes, dio_buffer_size(dio_records_of(surface))) <= dio_largest_storage(device);
}

dio_status dio_list_culled(dio_culled_surfaces *culled, const dio_scene *scene, const dio_gpu_info *device,
                           bool is_wanted) {
    culled->groups.count = culled->block_count = 0;
    DIO_TRY(dio_array_reserve(&culled->groups, culled->asking.count));
    for (size_t i = 0; i < culled->asking.count; i++) {
        dio_retained_surface *surface = culled->asking.items[i];
        uint32_t end = culled->block_count + dio_divide_up(surface->count, DIO_CULL_BLOCK_SIZE);
        bool is_taken = is_wanted && dio_is_gpu_driven(device) && dio_surface_is_drawn(surface) &&
                        dio_can_cull_instances(surface, scene) && has_room(surface, end, device);
        // Another surface may take the blocks of one that is left out.
        bool is_measured = surface->boxes.is_measured && surface->boxes.first_block == culled->block_count;
        surface->boxes =
            (dio_box_range){(uint32_t)culled->groups.count, culled->block_count, is_taken, is_taken && is_measured};
        if (!is_taken) continue;
        culled->groups.items[culled->groups.count++] = surface;
        culled->block_count = end;
    }
    return DIO_OK;
}

void dio_free_culled(dio_culled_surfaces *culled) {
    dio_free(culled->asking.items);
    dio_free(culled->groups.items);
}
