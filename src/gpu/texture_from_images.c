// Textures filled from images, with the device's help where they need converting or mips.
#include "base/options.h"
#include "gpu/format.h"
#include "gpu/texture.h"

#include <diorama/frame.h>

typedef struct upload {
    dio_texture texture;
    dio_texture_info info;
    dio_frame frame; // null until something has to be drawn
} upload;

static dio_status blit(upload *job, dio_texture from, const dio_region *from_region, const dio_region *to_region) {
    if (!job->frame.id) DIO_TRY(dio_frame_begin(job->info.gpu, &job->frame));
    return dio_frame_blit(job->frame, from, from_region, job->texture, to_region);
}

// The format in which the pixels' bytes mean what they will in the texture.
static dio_format format_of_pixels(dio_pixel_type type, dio_format destination) {
    if (type == DIO_PIXEL_FLOAT32) return DIO_FORMAT_RGBA32_FLOAT;
    return dio_format_of(destination)->linear ? DIO_FORMAT_RGBA8_SRGB : DIO_FORMAT_RGBA8_UNORM;
}

static dio_status write_pixels(upload *job, const dio_pixels *pixels, const dio_region *region) {
    dio_texture_options options = dio_texture_defaults();
    options.format = format_of_pixels(pixels->type, job->info.format);
    size_t size = (size_t)pixels->width * pixels->height * dio_format_size(options.format);
    if (options.format == job->info.format) return dio_texture_write(job->texture, region, pixels->data, size, 0);

    dio_texture source;
    DIO_TRY(dio_texture_create(job->info.gpu, pixels->width, pixels->height, &options, &source));
    dio_status status = dio_texture_write(source, NULL, pixels->data, size, 0);
    if (!status) status = blit(job, source, NULL, region);
    dio_texture_destroy(source);
    return status;
}

static dio_status read_pixels(const dio_image *images, size_t index, dio_pixels *out) {
    if (dio_image_is_live(images[index])) return dio_image_get_pixels(images[index], out);
    return dio_fail(DIO_HANDLE, DIO_PATH("images[%zu]", index), "is not a live image");
}

static dio_status write_image(upload *job, const dio_image *images, uint32_t index) {
    dio_region region = dio_region_of(index / job->info.layers, index % job->info.layers);
    uint32_t width = dio_mip_extent(job->info.width, region.mip), height = dio_mip_extent(job->info.height, region.mip);
    dio_pixels pixels;
    DIO_TRY(read_pixels(images, index, &pixels));
    if (pixels.width == width && pixels.height == height) return write_pixels(job, &pixels, &region);
    return dio_fail(DIO_ARGUMENT, DIO_PATH("images[%u]", index), "is %ux%u, and mip %u is %ux%u", pixels.width,
                    pixels.height, region.mip, width, height);
}

static dio_status fill(upload *job, const dio_image *images, size_t count) {
    DIO_TRY(dio_texture_get_info(job->texture, &job->info));
    uint32_t layers = job->info.layers, mips = job->info.mips;
    if (count % layers != 0 || count / layers > mips) {
        return dio_fail(DIO_ARGUMENT, "count", "%zu images are not whole mips of %u layers, or more than %u mips",
                        count, layers, mips);
    }
    for (uint32_t i = 0; i < count; i++) DIO_TRY(write_image(job, images, i));
    for (uint32_t mip = (uint32_t)count / layers; mip < mips; mip++) {
        dio_region from = {mip - 1, 0, 0, 0, DIO_ALL, DIO_ALL, DIO_ALL}, to = from;
        to.mip = mip;
        DIO_TRY(blit(job, job->texture, &from, &to));
    }
    return job->frame.id ? dio_frame_submit(job->frame) : DIO_OK;
}

static dio_status check_format(dio_format format) {
    DIO_TRY(dio_check_format(format, "options.format"));
    gpu_channel_type type = dio_format_of(format)->type;
    if ((type == GPU_UNORM || type == GPU_FLOAT) && !dio_format_of(format)->compression) return DIO_OK;
    return dio_fail(DIO_ARGUMENT, "options.format", "%s cannot hold an image's colours", dio_format_name(format));
}

dio_status dio_texture_from_images(dio_gpu gpu, const dio_image *images, size_t count, const dio_texture_options *given,
                                   dio_texture *out) {
    DIO_REQUIRE(images);
    DIO_REQUIRE(out);
    if (count == 0) return dio_fail(DIO_ARGUMENT, "count", "is 0, and the first image gives the size");
    dio_texture_options options = dio_texture_defaults();
    dio_pixels first;
    upload job = {.info = dio_texture_info_defaults()};
    DIO_TRY(dio_read_options(&options, given, "options"));
    DIO_TRY(check_format(options.format));
    if (options.kind == DIO_TEXTURE_3D) {
        return dio_fail_with_fix(DIO_UNSUPPORTED, "options.kind", "Use dio_texture_write.",
                                 "images cannot fill a 3D texture");
    }
    DIO_TRY(read_pixels(images, 0, &first));
    DIO_TRY(dio_texture_create(gpu, first.width, first.height, &options, &job.texture));
    dio_status status = fill(&job, images, count);
    dio_frame_cancel(job.frame);
    if (status) dio_texture_destroy(job.texture);
    if (!status) *out = job.texture;
    return status;
}
