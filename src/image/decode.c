// Tells a file's format, checks the limits, and has its codec fill an image.
#include "base/options.h"
#include "image/codec.h"
#include "image/image.h"

#include <diorama/platform.h>

#include <inttypes.h>

#define GIB ((uint64_t)1 << 30)

DIO_DEFINE_DEFAULTS(dio_image_decode_options, dio_image_decode, max_dimension, .max_decoded_bytes = 2 * GIB,
                    .max_file_bytes = 2 * GIB, .max_dimension = 32768);

// Names what the file is, where it is something that people mistake for a picture that can be read.
static dio_status refuse_unknown(const dio_encoded *file) {
    static const struct {
        uint8_t offset, length;
        const char *magic, *name;
    } others[] = {
        {0, 4, "GIF8", "a GIF"},
        {0, 4, "II*\0", "a TIFF"},
        {0, 4, "MM\0*", "a TIFF"},
        {0, 4, "DDS ", "a DDS"},
        {0, 4, "8BPS", "a Photoshop document"},
        {1, 6, "KTX 11", "a KTX 1"},
        {0, 23, "version https://git-lfs", "a Git LFS pointer"},
    };
    if (file->size == 0) return dio_fail(DIO_IMAGE_INVALID, file->label, "the picture is empty");
    const char *name = "in an unknown format";
    for (size_t i = 0; i < DIO_COUNT_OF(others); i++) {
        if (dio_encoded_has(file, others[i].offset, others[i].magic, others[i].length)) name = others[i].name;
    }
    return dio_fail_with_fix(DIO_UNSUPPORTED, file->label, "Convert the picture to one of those formats.",
                             "the picture is %s, not PNG, JPEG, WebP, AVIF, KTX2, BMP, TGA, Radiance HDR, EXR or PFM",
                             name);
}

static dio_status probe(dio_encoded *file, dio_image_info *out) {
    dio_image_info info = {.format = DIO_IMAGE_FORMAT_PNG};
    const dio_codec *codec = dio_find_codec(info.format);
    while (codec && !codec->recognises(file)) codec = dio_find_codec(++info.format);
    if (!codec) return refuse_unknown(file);
    file->format_name = codec->name;
    DIO_TRY(codec->probe(file, &info));
    if (info.width == 0 || info.height == 0) return dio_damaged(file, "its size is %u x %u", info.width, info.height);
    if (__builtin_mul_overflow((uint64_t)info.width * info.height, dio_pixel_size(info.type), &info.decoded_bytes)) {
        info.decoded_bytes = UINT64_MAX;
    }
    *out = info;
    return DIO_OK;
}

dio_status dio_image_probe(const void *bytes, size_t size, dio_image_info *out) {
    if (size) DIO_REQUIRE(bytes);
    DIO_REQUIRE(out);
    return probe(&(dio_encoded){.bytes = bytes, .size = size, .label = "bytes"}, out);
}

typedef struct decoding {
    dio_encoded file;
    dio_image_info info;
} decoding;

static dio_status check_limits(const decoding *job, const dio_image_decode_options *options) {
    const dio_image_info *info = &job->info;
    if (DIO_MAX(info->width, info->height) > options->max_dimension) {
        return dio_fail(DIO_LIMIT, job->file.label, "the %s is %u x %u pixels; the limit (max_dimension) is %" PRIu64,
                        job->file.format_name, info->width, info->height, options->max_dimension);
    }
    if (info->decoded_bytes > options->max_decoded_bytes) {
        return dio_fail(DIO_LIMIT, job->file.label,
                        "the %s's %u x %u pixels need %" PRIu64 " bytes; the limit (max_decoded_bytes) is %" PRIu64,
                        job->file.format_name, info->width, info->height, info->decoded_bytes,
                        options->max_decoded_bytes);
    }
    return DIO_OK;
}

static dio_status run_codec(void *pixels, void *context) {
    const decoding *job = context;
    return dio_find_codec(job->info.format)->decode(&job->file, &job->info, pixels);
}

dio_status dio_image_decode(const void *bytes, size_t size, const dio_image_decode_options *options, dio_image *out) {
    // Keeps a limit that was set to the size of one small picture from refusing that picture's tables and tiles.
    const uint64_t least_work_bytes = (uint64_t)64 << 20;
    dio_image_decode_options settings = dio_image_decode_defaults();
    DIO_TRY(dio_read_options(&settings, options, "options"));
    if (size) DIO_REQUIRE(bytes);
    DIO_REQUIRE(out);
    decoding job = {.file = {.bytes = bytes,
                             .size = size,
                             .label = settings.label ? settings.label : "bytes",
                             .max_work_bytes = DIO_MAX(settings.max_decoded_bytes, least_work_bytes)}};
    DIO_TRY(probe(&job.file, &job.info));
    DIO_TRY(check_limits(&job, &settings));
    return dio_image_make(&(dio_pixels){job.info.width, job.info.height, job.info.type, NULL}, run_codec, &job, out);
}

dio_status dio_image_load(const char *path, const dio_image_decode_options *options, dio_image *out) {
    dio_image_decode_options settings = dio_image_decode_defaults();
    DIO_TRY(dio_read_options(&settings, options, "options"));
    DIO_REQUIRE(path);
    DIO_REQUIRE(out);
    if (!settings.label) settings.label = path;
    char *bytes = NULL;
    size_t size = 0;
    DIO_TRY(dio_read_file(path, (size_t)DIO_MIN(settings.max_file_bytes, PTRDIFF_MAX), &bytes, &size));
    dio_status status = dio_image_decode(bytes, size, &settings, out);
    dio_free(bytes);
    return status;
}
