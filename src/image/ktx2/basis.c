#include "image/ktx2/basis.h"

#include "base/error.h"
#include "base/tasks.h"
#include "image/ktx2/lines.h"

size_t dio_mip_offset(uint32_t width, uint32_t height, uint32_t mip) {
    size_t blocks = 0;
    for (uint32_t i = 0; i < mip; i++)
        blocks += dio_blocks_along(DIO_MAX(width >> i, 1)) * dio_blocks_along(DIO_MAX(height >> i, 1));
    return blocks * DIO_BLOCK_SIZE;
}

typedef struct expansion {
    const dio_basis *basis;
    const dio_image_info *info;
    uint8_t *pixels;
} expansion;

static void expand_rows(size_t begin, size_t end, void *context) {
    const expansion *job = context;
    size_t columns = dio_blocks_along(job->info->width);
    for (size_t row = begin; row < end; row++) {
        for (size_t column = 0; column < columns; column++) {
            dio_texel_block texels;
            const uint8_t *block = job->basis->blocks + (row * columns + column) * DIO_BLOCK_SIZE;
            (job->basis->is_etc1s ? dio_expand_etc1s : dio_expand_uastc)(block, &texels);
            dio_store_block(&texels, column, row, job->info, job->pixels);
        }
    }
}

void dio_expand_basis(const dio_basis *basis, const dio_image_info *info, uint8_t *pixels) {
    dio_derive_uastc_tables();
    dio_parallel_for(dio_blocks_along(info->height), 16, expand_rows, &(expansion){basis, info, pixels});
}

typedef struct packing {
    dio_pixels pixels;     // of the mip
    const uint8_t *blocks; // NULL to fit lines to the pixels
    bool is_etc1s;
    dio_block_format format;
    uint8_t *out;
} packing;

// Past the picture's edges, its last texels repeat.
static void fit_block(const dio_pixels *pixels, size_t index, dio_lines *out) {
    size_t columns = dio_blocks_along(pixels->width);
    dio_texel_block block;
    for (size_t i = 0; i < 16; i++) {
        size_t x = DIO_MIN(index % columns * 4 + i % 4, pixels->width - 1);
        size_t y = DIO_MIN(index / columns * 4 + i / 4, pixels->height - 1);
        memcpy(block.texels[i], (const uint8_t *)pixels->data + 4 * (y * pixels->width + x), 4);
    }
    dio_fit_lines(&block, out);
}

static void pack_some(size_t begin, size_t end, void *context) {
    const packing *job = context;
    for (size_t i = begin; i < end; i++) {
        dio_lines lines;
        if (job->blocks) {
            (job->is_etc1s ? dio_unpack_etc1s : dio_unpack_uastc)(job->blocks + i * DIO_BLOCK_SIZE, &lines);
        } else {
            fit_block(&job->pixels, i, &lines);
        }
        (job->format == DIO_BLOCKS_BC7 ? dio_pack_bc7 : dio_pack_astc)(&lines, job->out + i * DIO_BLOCK_SIZE);
    }
}

static dio_status pack(packing job, void *out, size_t size) {
    DIO_REQUIRE(out);
    size_t needed = dio_mip_offset(job.pixels.width, job.pixels.height, 1);
    if (job.format != DIO_BLOCKS_BC7 && job.format != DIO_BLOCKS_ASTC_4X4) {
        return dio_fail(DIO_ARGUMENT, "format", "%d is not a block format", (int)job.format);
    }
    if (size < needed) return dio_fail(DIO_ARGUMENT, "size", "is %zu, and the blocks take %zu bytes", size, needed);
    job.out = out;
    dio_derive_uastc_tables();
    dio_parallel_for(needed / DIO_BLOCK_SIZE, 1024, pack_some, &job);
    return DIO_OK;
}

dio_status dio_image_transcode(dio_image image, uint32_t mip, dio_block_format format, void *out, size_t size) {
    dio_pixels whole;
    DIO_TRY(dio_image_get_pixels(image, &whole));
    const dio_basis *basis = dio_image_basis(image);
    if (mip >= basis->mips)
        return dio_fail(DIO_ARGUMENT, "mip", "is %u, and the image has blocks for %u mips", mip, basis->mips);
    packing job = {.pixels = {.width = DIO_MAX(whole.width >> mip, 1), .height = DIO_MAX(whole.height >> mip, 1)},
                   .blocks = basis->blocks + dio_mip_offset(whole.width, whole.height, mip),
                   .is_etc1s = basis->is_etc1s,
                   .format = format};
    return pack(job, out, size);
}

dio_status dio_pixels_compress(const dio_pixels *pixels, dio_block_format format, void *out, size_t size) {
    DIO_TRY(dio_check_pixels(pixels));
    if (pixels->type != DIO_PIXEL_UINT8)
        return dio_fail(DIO_ARGUMENT, "pixels.type", "only 8-bit pixels can be compressed");
    return pack((packing){.pixels = *pixels, .format = format}, out, size);
}
