// Textures and their views.
#pragma once

#include "gpu/format.h"
#include "gpu/object.h"

enum { GPU_MAX_MIPS = 16 };

typedef struct gpu_texture {
    gpu_child child;
    char label[GPU_LABEL_SIZE];
    gpu_range range;   // a 3D texture counts as one layer here, and its description has its depth
    dio_texture whole; // of a view, which has none of the fields below; otherwise null

    gpu_texture_desc desc;
    gpu_object *storage;
    dio_table views; // the back end's, by their descriptions
    uint64_t version;
    dio_texture mip_views[GPU_MAX_MIPS]; // made when a blit needs them
    bool belongs_to_target;
} gpu_texture;

// What a handle stands for: part or all of a texture that is no view.
typedef struct gpu_subtexture {
    gpu_texture *whole;
    gpu_range range;
} gpu_subtexture;

// A checked region, in the coordinates of the whole texture.
typedef struct gpu_box {
    gpu_texture *whole;
    dio_region region;
} gpu_box;

extern const gpu_kind dio_texture_child;

dio_status dio_check_texture_size(const gpu_device *device, uint32_t width, uint32_t height);
// The description has been checked.
dio_status dio_create_texture_storage(gpu_device *device, const gpu_texture_desc *desc, gpu_object **out);
// Gives storage a handle, and takes the caller's reference even if it fails.
dio_status dio_texture_from_storage(gpu_object *storage, const gpu_texture_desc *desc, const char *label,
                                    dio_texture *out);
// Swaps in storage of another size, and takes the caller's reference.
void dio_texture_replace_storage(gpu_texture *texture, gpu_object *storage, uint32_t width, uint32_t height);

// `device` may be NULL.
dio_status dio_subtexture_get(const gpu_device *device, dio_texture handle, const char *path, gpu_subtexture *out);
// Also checks that the texture has one sample, and all of `usage`.
dio_status dio_box_get(const gpu_device *device, dio_texture handle, const dio_region *region, uint32_t usage,
                       const char *path, gpu_box *out);
dio_status dio_check_texture_usage(const gpu_texture *texture, uint32_t usage, const char *path);

// The texture keeps the reference.
dio_status dio_get_view(gpu_texture *texture, const gpu_view_desc *desc, gpu_object **out);

// Notes that a shader is given this view, for the device's count of texture_shapes.
dio_status dio_count_shape(const gpu_texture *texture, const gpu_view_desc *view);

static inline uint32_t dio_mip_extent(uint32_t extent, uint32_t mip) {
    return DIO_MAX(extent >> mip, 1);
}

static inline uint32_t dio_mip_layers(const gpu_subtexture *part, uint32_t mip) {
    const gpu_texture_desc *desc = &part->whole->desc;
    return desc->kind == DIO_TEXTURE_3D ? dio_mip_extent(desc->layers, mip) : part->range.layers;
}

static inline void dio_touch(gpu_texture *texture) {
    texture->version = ++texture->child.device->serial;
}

static inline bool dio_ranges_overlap(const gpu_range *a, const gpu_range *b) {
    return a->first_mip < b->first_mip + b->mips && b->first_mip < a->first_mip + a->mips &&
           a->first_layer < b->first_layer + b->layers && b->first_layer < a->first_layer + a->layers;
}

static inline bool dio_box_is_empty(const gpu_box *box) {
    return box->region.width == 0 || box->region.height == 0 || box->region.layers == 0;
}

// How many blocks of the box's format cover that many texels along a side.
static inline uint32_t dio_count_blocks(const gpu_box *box, uint32_t texels) {
    uint32_t side = dio_format_of(box->whole->desc.format)->block_side;
    return (texels + side - 1) / side;
}

static inline gpu_texels dio_texels_of(const gpu_box *box) {
    uint32_t side = dio_format_of(box->whole->desc.format)->block_side;
    gpu_texels texels = {box->whole->storage->native, box->region, dio_count_blocks(box, box->region.height)};
    texels.region.width = dio_count_blocks(box, box->region.width) * side;
    texels.region.height = texels.rows * side;
    return texels;
}

// Rows of blocks in all of its layers.
static inline size_t dio_row_count(const gpu_box *box) {
    return (size_t)dio_count_blocks(box, box->region.height) * box->region.layers;
}

// Bytes in a row of the box: tightly packed, and as it lies in a buffer.
static inline size_t dio_row_size(const gpu_box *box) {
    return (size_t)dio_count_blocks(box, box->region.width) * dio_format_size(box->whole->desc.format);
}

static inline uint32_t dio_row_pitch(const gpu_box *box) {
    return (uint32_t)dio_round_up(dio_row_size(box), GPU_ROW_ALIGNMENT);
}

// The one mip and layer that an attachment names.
dio_status dio_attachment_get(const gpu_device *device, const dio_attachment *attachment, const char *path,
                              gpu_subtexture *out);

// Whether its texels can be had only by sampling them: depth anywhere, and a cube on OpenGL.
static inline bool dio_needs_blit_to_read(const gpu_texture *texture) {
    bool is_gl = texture->child.device->info.adapter.backend == DIO_BACKEND_GL;
    return dio_format_of(texture->desc.format)->type == GPU_DEPTH || (is_gl && texture->desc.kind == DIO_TEXTURE_CUBE);
}

typedef struct gpu_row_copy {
    char *to;
    const char *from;
    size_t to_stride, from_stride, row_size;
} gpu_row_copy;

// On several threads if there is much.
void dio_copy_rows(gpu_row_copy copy, size_t rows);
