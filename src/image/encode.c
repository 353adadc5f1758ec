// Converts pixels to what a format holds, and has its codec write them.
#include "base/memory.h"
#include "base/options.h"
#include "base/tasks.h"
#include "base/vector.h"
#include "image/codec.h"
#include "image/color.h"
#include "image/exr.h"
#include "image/image.h"
#include "image/png.h"

#include <diorama/platform.h>

DIO_DEFINE_DEFAULTS(dio_image_encode_options, dio_image_encode, reserved, .quality = 92, .background = {-1, -1, -1},
                    .srgb = true);

typedef struct conversion {
    const dio_pixels *from;
    const dio_encoder *encoder;
    bool srgb;
    dio_color background;
    char *to;
} conversion;

static void lay_over(dio_color background, dio_color *colors, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float alpha = colors[i][3];
        if (!(alpha > 0)) {
            colors[i] = background;
        } else if (alpha < 1) {
            colors[i] = colors[i] * alpha + background * (1 - alpha);
        }
        colors[i][3] = 1;
    }
}

static void convert_range(size_t begin, size_t end, void *context) {
    const conversion *job = context;
    dio_pixel_type from_type = job->from->type, to_type = job->encoder->type;
    dio_color colors[256];
    for (size_t at = begin; at < end; at += DIO_COUNT_OF(colors)) {
        size_t count = DIO_MIN(end - at, DIO_COUNT_OF(colors));
        dio_load_colors((const char *)job->from->data + at * dio_pixel_size(from_type), from_type, job->srgb, count,
                        colors);
        if (!job->encoder->has_alpha) lay_over(job->background, colors, count);
        dio_store_colors(colors, count, to_type, job->srgb, job->to + at * dio_pixel_size(to_type));
    }
}

static bool is_opaque(const dio_pixels *pixels) {
    size_t count = (size_t)pixels->width * pixels->height, i = 0;
    const uint8_t *codes = pixels->data;
    const float *values = pixels->data;
    if (pixels->type == DIO_PIXEL_UINT8) {
        while (i < count && codes[i * 4 + 3] == 255) i++;
    } else {
        while (i < count && values[i * 4 + 3] == 1) i++;
    }
    return i == count;
}

static dio_color background_of(const dio_image_encode_options *options) {
    dio_rgb given = options->background;
    if (given.r >= 0) return (dio_color){given.r, given.g, given.b, 1};
    return options->format == DIO_IMAGE_FORMAT_JPEG ? (dio_color){1, 1, 1, 1} : (dio_color){0, 0, 0, 1};
}

static dio_status convert_and_write(const dio_pixels *pixels, const dio_encoder *encoder,
                                    const dio_image_encode_options *options, dio_text *out) {
    if (pixels->type == encoder->type && (encoder->has_alpha || is_opaque(pixels))) {
        return encoder->write(pixels, options, out);
    }
    size_t count = (size_t)pixels->width * pixels->height;
    conversion job = {pixels, encoder, options->srgb, background_of(options),
                      dio_allocate_raw(count, dio_pixel_size(encoder->type))};
    if (!job.to) return DIO_OUT_OF_MEMORY;
    dio_parallel_for(count, 1 << 16, convert_range, &job);
    dio_status status =
        encoder->write(&(dio_pixels){pixels->width, pixels->height, encoder->type, job.to}, options, out);
    dio_free(job.to);
    return status;
}

static dio_status check_request(const dio_pixels *pixels, const dio_codec *codec,
                                const dio_image_encode_options *options) {
    if (!codec->encoder.write) {
        return dio_fail_with_fix(DIO_UNSUPPORTED, "options.format", "Write PNG, JPEG, WebP, EXR or PFM.",
                                 "%s can only be read", codec->name);
    }
    if (options->quality < 1 || options->quality > 100) {
        return dio_fail(DIO_ARGUMENT, "options.quality", "is %u, outside 1 to 100", options->quality);
    }
    dio_rgb background = options->background;
    if (!dio_all_finite((const float[]){background.r, background.g, background.b}, 3)) {
        return dio_fail(DIO_ARGUMENT, "options.background", "is not finite");
    }
    if (DIO_MAX(pixels->width, pixels->height) > codec->encoder.max_dimension) {
        return dio_fail_with_fix(DIO_LIMIT, "pixels", "Write a smaller picture, or a PNG.",
                                 "the picture is %u x %u; %s holds at most %u pixels a side", pixels->width,
                                 pixels->height, codec->name, codec->encoder.max_dimension);
    }
    return DIO_OK;
}

// `status` is that of writing the file.
static dio_status hand_over(dio_status status, const dio_text *file, void **out_bytes, size_t *out_size) {
    if (status || file->status) {
        dio_free(file->chars);
        return status ? status : file->status;
    }
    *out_bytes = file->chars;
    *out_size = file->length;
    return DIO_OK;
}

dio_status dio_pixels_encode(const dio_pixels *pixels, const dio_image_encode_options *options, void **out_bytes,
                             size_t *out_size) {
    dio_image_encode_options settings = dio_image_encode_defaults();
    DIO_TRY(dio_read_options(&settings, options, "options"));
    DIO_TRY(dio_check_pixels(pixels));
    DIO_REQUIRE(out_bytes);
    DIO_REQUIRE(out_size);
    if (settings.format == DIO_IMAGE_FORMAT_AUTO) {
        settings.format = pixels->type == DIO_PIXEL_UINT8 ? DIO_IMAGE_FORMAT_PNG : DIO_IMAGE_FORMAT_EXR;
    }
    const dio_codec *codec = dio_find_codec(settings.format);
    if (!codec) return dio_fail(DIO_ARGUMENT, "options.format", "%d is not a format", (int)settings.format);
    DIO_TRY(check_request(pixels, codec, &settings));

    dio_text file = {0};
    return hand_over(convert_and_write(pixels, &codec->encoder, &settings, &file), &file, out_bytes, out_size);
}

dio_status dio_gray_pixels_encode(const dio_gray_pixels *gray, void **out_bytes, size_t *out_size) {
    DIO_REQUIRE(gray);
    DIO_REQUIRE(out_bytes);
    DIO_REQUIRE(out_size);
    if ((unsigned)gray->type > DIO_GRAY_FLOAT32) {
        return dio_fail(DIO_ARGUMENT, "gray.type", "%d is not a type", (int)gray->type);
    }
    const bool is_float = gray->type == DIO_GRAY_FLOAT32;
    const dio_pixels shape = {gray->width, gray->height, DIO_PIXEL_UINT8, gray->data};
    const dio_image_encode_options defaults = dio_image_encode_defaults();
    DIO_TRY(dio_check_pixels(&shape));
    DIO_TRY(check_request(&shape, is_float ? &dio_exr_codec : &dio_png_codec, &defaults));
    dio_text file = {0};
    return hand_over((is_float ? dio_write_exr_gray : dio_write_png_gray)(gray, &file), &file, out_bytes, out_size);
}

dio_status dio_pixels_save(const dio_pixels *pixels, const char *path, const dio_image_encode_options *options) {
    dio_image_encode_options settings = dio_image_encode_defaults();
    DIO_TRY(dio_read_options(&settings, options, "options"));
    DIO_REQUIRE(path);
    if (settings.format == DIO_IMAGE_FORMAT_AUTO) DIO_TRY(dio_image_format_from_path(path, &settings.format));
    void *bytes = NULL;
    size_t size = 0;
    DIO_TRY(dio_pixels_encode(pixels, &settings, &bytes, &size));
    dio_status status = dio_write_file(path, bytes, size);
    dio_free(bytes);
    return status;
}

dio_status dio_image_encode(dio_image image, const dio_image_encode_options *options, void **out_bytes,
                            size_t *out_size) {
    dio_pixels pixels;
    DIO_TRY(dio_image_get_pixels(image, &pixels));
    return dio_pixels_encode(&pixels, options, out_bytes, out_size);
}

dio_status dio_image_save(dio_image image, const char *path, const dio_image_encode_options *options) {
    dio_pixels pixels;
    DIO_TRY(dio_image_get_pixels(image, &pixels));
    return dio_pixels_save(&pixels, path, options);
}
