#include "render/store/map_blocks.h"

#include "base/error.h"
#include "render/store/map_mips.h"

enum { BLOCK_SIDE = 4 };

static bool has_whole_blocks(dio_image image, dio_map_desc desc) {
    dio_pixels pixels;
    if (!dio_image_block_mips(image)) return false;
    if (dio_image_get_pixels(image, &pixels) || pixels.width != desc.width || pixels.height != desc.height)
        return false;
    return desc.width % BLOCK_SIDE == 0 && desc.height % BLOCK_SIDE == 0;
}

// ASTC comes first, since UASTC becomes that without loss.
void dio_keep_compressed(const dio_map_source *source, dio_map_compression wish, const dio_gpu_info *device,
                         dio_map_desc *desc) {
    bool is_wanted =
        wish == DIO_MAP_COMPRESSION_AUTO ? device->adapter.type != DIO_ADAPTER_CPU : wish == DIO_MAP_COMPRESSION_ON;
    if (!is_wanted || source->is_premultiplied || !has_whole_blocks(source->image, *desc)) return;
    if (device->has_astc) {
        desc->format = source->is_srgb ? DIO_FORMAT_ASTC_4X4_SRGB : DIO_FORMAT_ASTC_4X4_UNORM;
    } else if (device->has_bc) {
        desc->format = source->is_srgb ? DIO_FORMAT_BC7_SRGB : DIO_FORMAT_BC7_UNORM;
    }
}

// Replaces *latest, which is the map itself or a mip that was made from it, with one of that size.
static dio_status shrink_further(const dio_map_source *source, dio_image *latest, dio_pixels *size) {
    dio_image before = *latest;
    dio_pixels larger;
    DIO_TRY(dio_image_get_pixels(before, &larger));
    DIO_TRY(dio_shrink_map(source, &larger, *size, latest));
    if (before.id != source->image.id) dio_image_destroy(before);
    return dio_image_get_pixels(*latest, size);
}

static dio_status write_mip(const dio_map_layer *layer, uint32_t mip, dio_image *latest, void *blocks) {
    dio_map_desc desc = layer->array->desc;
    bool is_bc7 = desc.format == DIO_FORMAT_BC7_SRGB || desc.format == DIO_FORMAT_BC7_UNORM;
    dio_block_format format = is_bc7 ? DIO_BLOCKS_BC7 : DIO_BLOCKS_ASTC_4X4;
    dio_pixels pixels = {.width = DIO_MAX(desc.width >> mip, 1), .height = DIO_MAX(desc.height >> mip, 1)};
    size_t size = dio_round_up(pixels.width, BLOCK_SIDE) * dio_round_up(pixels.height, BLOCK_SIDE); // a byte a texel
    if (mip < dio_image_block_mips(layer->source.image)) {
        DIO_TRY(dio_image_transcode(layer->source.image, mip, format, blocks, size));
    } else {
        DIO_TRY(shrink_further(&layer->source, latest, &pixels));
        DIO_TRY(dio_pixels_compress(&pixels, format, blocks, size));
    }
    dio_region region = dio_region_of(mip, layer->index);
    return dio_texture_write(layer->array->texture, &region, blocks, size, 0);
}

dio_status dio_upload_blocks(const dio_map_layer *layer) {
    dio_map_desc desc = layer->array->desc;
    dio_image latest = layer->source.image;
    void *blocks = dio_allocate_raw((size_t)dio_map_bytes(desc), 1);
    dio_status status = blocks ? DIO_OK : DIO_OUT_OF_MEMORY;
    for (uint32_t mip = 0; !status && (desc.width | desc.height) >> mip; mip++)
        status = write_mip(layer, mip, &latest, blocks);
    if (latest.id != layer->source.image.id) dio_image_destroy(latest);
    dio_free(blocks);
    return status;
}
