// Writing and copying: frame-ordered for buffers, and in both orders for textures.
#include "gpu/frame.h"

#include "base/tasks.h"
#include "gpu/buffer.h"

#include <string.h>

enum { BYTES_PER_TASK = 1 << 20, BYTES_PER_UPLOAD = 64 << 20 };

// ---- Buffers ----

static dio_status find_range(gpu_frame *frame, dio_buffer handle, size_t offset, size_t size, gpu_buffer_copy *out) {
    gpu_buffer *buffer = dio_child_get(frame->recorder.device, &dio_buffer_child, handle.id, "buffer");
    if (!buffer) return dio_last_status();
    DIO_TRY(dio_check_buffer_range(buffer, offset, size, "offset"));
    DIO_TRY(dio_between_passes(frame));
    *out = (gpu_buffer_copy){
        .to = dio_hold(&frame->recorder, buffer->storage), .to_offset = offset, .size = dio_round_up(size, 4)};
    return DIO_OK;
}

static dio_status write_buffer(gpu_frame *frame, dio_buffer buffer, size_t offset, const void *data, size_t size) {
    gpu_buffer_copy write = {0};
    DIO_TRY(find_range(frame, buffer, offset, size, &write));
    if (size == 0) return DIO_OK;
    DIO_REQUIRE(data);
    char *kept = dio_append_data(&frame->recorder, size, 4, &write.from_offset);
    if (!kept) return dio_last_status();
    dio_copy_padded(kept, data, size);
    DIO_EMIT(&frame->recorder, GPU_WRITE_BUFFER, buffer_copy) = write;
    frame->recorder.counts.writes++;
    frame->recorder.counts.bytes_uploaded += size;
    return DIO_OK;
}

dio_status dio_frame_write_buffer(dio_frame handle, dio_buffer buffer, size_t offset, const void *data, size_t size) {
    DIO_ENCODE(handle, write_buffer(frame, buffer, offset, data, size));
}

static dio_status clear_buffer(gpu_frame *frame, dio_buffer buffer, size_t offset, size_t size) {
    gpu_buffer_copy range = {0};
    DIO_TRY(find_range(frame, buffer, offset, size, &range));
    if (size) DIO_EMIT(&frame->recorder, GPU_CLEAR_BUFFER, buffer_copy) = range;
    return DIO_OK;
}

dio_status dio_frame_clear_buffer(dio_frame handle, dio_buffer buffer, size_t offset, size_t size) {
    DIO_ENCODE(handle, clear_buffer(frame, buffer, offset, size));
}

static dio_status copy_buffer(gpu_frame *frame, dio_buffer from, size_t from_offset, dio_buffer to, size_t to_offset,
                              size_t size) {
    gpu_recorder *recorder = &frame->recorder;
    gpu_buffer *source = dio_child_get(recorder->device, &dio_buffer_child, from.id, "from");
    gpu_buffer *destination = source ? dio_child_get(recorder->device, &dio_buffer_child, to.id, "to") : NULL;
    if (!destination) return dio_last_status();
    DIO_TRY(dio_check_buffer_copy(source, from_offset, destination, to_offset, size));
    DIO_TRY(dio_between_passes(frame));
    if (size == 0) return DIO_OK;
    DIO_EMIT(recorder, GPU_COPY_BUFFER, buffer_copy) =
        (gpu_buffer_copy){dio_hold(recorder, source->storage), dio_hold(recorder, destination->storage), from_offset,
                          to_offset, dio_round_up(size, 4)};
    return DIO_OK;
}

dio_status dio_frame_copy_buffer(dio_frame handle, dio_buffer from, size_t from_offset, dio_buffer to, size_t to_offset,
                                 size_t size) {
    DIO_ENCODE(handle, copy_buffer(frame, from, from_offset, to, to_offset, size));
}

// ---- Writing textures ----

static void copy_some_rows(size_t begin, size_t end, void *context) {
    const gpu_row_copy *copy = context;
    for (size_t row = begin; row < end; row++) {
        memcpy(copy->to + row * copy->to_stride, copy->from + row * copy->from_stride, copy->row_size);
    }
}

void dio_copy_rows(gpu_row_copy copy, size_t rows) {
    dio_parallel_for(rows, DIO_MAX(BYTES_PER_TASK / DIO_MAX(copy.row_size, 1), 1), copy_some_rows, &copy);
}

static bool is_whole_blocks(uint32_t start, uint32_t extent, uint32_t mip_extent, uint32_t side) {
    return start % side == 0 && (extent % side == 0 || start + extent == mip_extent);
}

static dio_status check_blocks(const gpu_box *box) {
    const gpu_texture_desc *desc = &box->whole->desc;
    const dio_region *region = &box->region;
    uint32_t side = dio_format_block_side(desc->format);
    if (is_whole_blocks(region->x, region->width, dio_mip_extent(desc->width, region->mip), side) &&
        is_whole_blocks(region->y, region->height, dio_mip_extent(desc->height, region->mip), side)) {
        return DIO_OK;
    }
    return dio_fail(DIO_ARGUMENT, "region", "%ux%u at %u, %u is not whole blocks of %ux%u", region->width,
                    region->height, region->x, region->y, side, side);
}

// Leaves `out->to` for the caller.
static dio_status plan_write(const gpu_box *box, const void *data, size_t size, size_t row_stride, gpu_row_copy *out) {
    size_t row_size = dio_row_size(box), rows = dio_row_count(box);
    DIO_TRY(check_blocks(box));
    if (row_stride == 0) row_stride = row_size;
    DIO_REQUIRE(data);
    if (row_stride < row_size) {
        return dio_fail(DIO_ARGUMENT, "row_stride", "%zu is less than a row's %zu bytes", row_stride, row_size);
    }
    if (size < row_size || (size - row_size) / row_stride < rows - 1) {
        return dio_fail(DIO_ARGUMENT, "size", "%zu bytes do not cover %zu rows of %zu, %zu apart", size, rows, row_size,
                        row_stride);
    }
    *out = (gpu_row_copy){NULL, data, dio_row_pitch(box), row_stride, row_size};
    return DIO_OK;
}

static void count_write(dio_gpu_counters *counters, const gpu_box *box) {
    dio_touch(box->whole);
    counters->writes++;
    counters->bytes_uploaded += (uint64_t)dio_row_size(box) * dio_row_count(box);
}

// A layer goes up in bands, so that no texture needs a staging buffer past the device's limit.
static dio_status upload_layer(const gpu_box *box, uint32_t layer, gpu_row_copy *copy) {
    gpu_device *device = box->whole->child.device;
    uint32_t pitch = dio_row_pitch(box), band = BYTES_PER_UPLOAD / pitch;
    uint32_t rows = dio_count_blocks(box, box->region.height), side = dio_format_block_side(box->whole->desc.format);
    for (uint32_t row = 0; row < rows; row += band) {
        gpu_texels texels = dio_texels_of(box);
        texels.rows = DIO_MIN(band, rows - row);
        texels.region.y += row * side;
        texels.region.height = texels.rows * side;
        texels.region.layer += layer;
        texels.region.layers = 1;
        void *staged = NULL;
        DIO_TRY(device->backend->upload_texture(device->driver, &texels, pitch, &staged));
        gpu_row_copy part = *copy;
        part.to = staged;
        part.from += ((size_t)layer * rows + row) * copy->from_stride;
        dio_copy_rows(part, texels.rows);
    }
    return DIO_OK;
}

dio_status dio_texture_write(dio_texture texture, const dio_region *region, const void *data, size_t size,
                             size_t row_stride) {
    gpu_box box;
    DIO_TRY(dio_box_get(NULL, texture, region, GPU_COPIED_TO, "texture", &box));
    if (dio_box_is_empty(&box)) return DIO_OK;
    gpu_row_copy copy = {0};
    DIO_TRY(plan_write(&box, data, size, row_stride, &copy));
    for (uint32_t layer = 0; layer < box.region.layers; layer++) DIO_TRY(upload_layer(&box, layer, &copy));
    gpu_device *device = box.whole->child.device;
    count_write(&device->counters, &box);
    // The application may destroy its texture at any time, which must not spoil the other pending writes.
    return box.whole->storage->is_borrowed ? device->backend->submit(device->driver, &(gpu_command_list){0}) : DIO_OK;
}

static dio_status write_texture(gpu_frame *frame, dio_texture texture, const dio_region *region, const void *data,
                                size_t size, size_t row_stride) {
    gpu_recorder *recorder = &frame->recorder;
    gpu_box box;
    DIO_TRY(dio_box_get(recorder->device, texture, region, GPU_COPIED_TO, "texture", &box));
    DIO_TRY(dio_between_passes(frame));
    if (dio_box_is_empty(&box)) return DIO_OK;
    gpu_row_copy copy = {0};
    DIO_TRY(plan_write(&box, data, size, row_stride, &copy));
    gpu_texture_write write = {.to = dio_texels_of(&box), .row_pitch = dio_row_pitch(&box)};
    size_t rows = dio_row_count(&box);
    copy.to = dio_append_data(recorder, rows * write.row_pitch, GPU_DATA_ALIGNMENT, &write.data_offset);
    if (!copy.to) return dio_last_status();
    dio_copy_rows(copy, rows);
    dio_hold(recorder, box.whole->storage);
    DIO_EMIT(recorder, GPU_WRITE_TEXTURE, texture_write) = write;
    count_write(&recorder->counts, &box);
    return DIO_OK;
}

dio_status dio_frame_write_texture(dio_frame handle, dio_texture texture, const dio_region *region, const void *data,
                                   size_t size, size_t row_stride) {
    DIO_ENCODE(handle, write_texture(frame, texture, region, data, size, row_stride));
}

// ---- Copying textures ----

static dio_format without_srgb(dio_format format) {
    return dio_format_of(format)->linear ? dio_format_of(format)->linear : format;
}

static dio_status check_copy(const gpu_box *from, const gpu_box *to) {
    dio_format from_format = from->whole->desc.format, to_format = to->whole->desc.format;
    if (without_srgb(from_format) != without_srgb(to_format)) {
        return dio_fail_with_fix(DIO_ARGUMENT, "to", "Use dio_frame_blit between formats.", "%s cannot be copied to %s",
                                 dio_format_name(from_format), dio_format_name(to_format));
    }
    gpu_range source = {from->region.mip, 1, from->region.layer, from->region.layers};
    gpu_range destination = {to->region.mip, 1, to->region.layer, to->region.layers};
    bool is_3d = from->whole->desc.kind == DIO_TEXTURE_3D || to->whole->desc.kind == DIO_TEXTURE_3D;
    if (is_3d && from->whole->child.device->info.adapter.backend == DIO_BACKEND_GL) {
        return dio_fail(DIO_UNSUPPORTED, "from", "OpenGL does not copy to or from a 3D texture");
    }
    if (is_3d) source = (gpu_range){from->region.mip, 1, 0, DIO_ALL}; // a mip of one is indivisible
    if (from->whole == to->whole && dio_ranges_overlap(&source, &destination)) {
        return dio_fail(DIO_BINDING_CONFLICT, "to", "a layer of a mip cannot be copied to itself");
    }
    return DIO_OK;
}

dio_status dio_encode_texture_copy(gpu_frame *frame, const gpu_box *from, const gpu_box *to) {
    gpu_recorder *recorder = &frame->recorder;
    DIO_TRY(dio_between_passes(frame));
    dio_hold(recorder, from->whole->storage);
    dio_hold(recorder, to->whole->storage);
    DIO_EMIT(recorder, GPU_COPY_TEXTURE, texture_copy) = (gpu_texture_copy){dio_texels_of(from), dio_texels_of(to)};
    dio_touch(to->whole);
    return DIO_OK;
}

static dio_status copy_texture(gpu_frame *frame, dio_texture from, const dio_region *from_region, dio_texture to,
                               const dio_region *to_region) {
    gpu_recorder *recorder = &frame->recorder;
    gpu_box source, destination;
    DIO_TRY(dio_box_get(recorder->device, from, from_region, GPU_COPIED_FROM, "from", &source));
    dio_region region = to_region ? *to_region : (dio_region){0};
    region.width = source.region.width;
    region.height = source.region.height;
    region.layers = source.region.layers;
    DIO_TRY(dio_box_get(recorder->device, to, &region, GPU_COPIED_TO, "to", &destination));
    DIO_TRY(check_copy(&source, &destination));
    DIO_TRY(dio_between_passes(frame));
    if (dio_box_is_empty(&source)) return DIO_OK;
    if (dio_needs_blit_to_read(source.whole)) {
        if (source.whole->desc.format == destination.whole->desc.format)
            return dio_encode_blit(frame, &source, &destination);
        return dio_fail(DIO_UNSUPPORTED, "from", "this device copies a cube only to the very same format");
    }
    return dio_encode_texture_copy(frame, &source, &destination);
}

dio_status dio_frame_copy_texture(dio_frame handle, dio_texture from, const dio_region *from_region, dio_texture to,
                                  const dio_region *to_region) {
    DIO_ENCODE(handle, copy_texture(frame, from, from_region, to, to_region));
}
