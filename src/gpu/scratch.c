#include "gpu/scratch.h"

enum { SMALLEST_SIDE = 512, IDLE_FRAMES = 8 };

static uint32_t side_for(uint32_t extent) {
    return extent <= SMALLEST_SIDE ? SMALLEST_SIDE : 2U << dio_highest_bit(extent - 1);
}

bool dio_needs_scratch(const gpu_box *source) {
    const gpu_texture_desc *desc = &source->whole->desc;
    if (!dio_is_lavapipe(source->whole->child.device) || !(desc->usage & GPU_COPIED_FROM)) return false;
    // There are few large powers of two, and copying one would take much memory.
    uint32_t width = dio_mip_extent(desc->width, source->region.mip);
    uint32_t height = dio_mip_extent(desc->height, source->region.mip);
    return width != side_for(width) || height != side_for(height) || DIO_MAX(width, height) == SMALLEST_SIDE;
}

dio_status dio_find_scratch(const gpu_box *source, gpu_box *out) {
    gpu_device *device = source->whole->child.device;
    dio_format format = source->whole->desc.format;
    gpu_scratch *scratch = &device->scratches[format];
    dio_region region = {.width = source->region.width, .height = source->region.height, .layers = 1};
    const gpu_texture *kept = dio_child_find(&dio_texture_child, scratch->texture.id);
    if (!kept || kept->desc.width < region.width || kept->desc.height < region.height) {
        dio_texture_destroy(scratch->texture);
        dio_texture_options options = dio_texture_defaults();
        options.label = "the blit's source";
        options.format = format;
        DIO_TRY(dio_texture_create(device->handle, side_for(region.width), side_for(region.height), &options,
                                   &scratch->texture));
    }
    scratch->last_use = device->recordings;
    return dio_box_get(device, scratch->texture, &region, 0, "from", out);
}

void dio_sweep_scratches(gpu_device *device) {
    for (gpu_scratch *scratch = device->scratches; scratch < device->scratches + GPU_FORMAT_COUNT; scratch++) {
        if (!scratch->texture.id || device->recordings < scratch->last_use + IDLE_FRAMES) continue;
        dio_texture_destroy(scratch->texture);
        scratch->texture.id = 0;
    }
}
