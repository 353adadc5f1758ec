// The list of formats, and their names.
#include "base/text.h"
#include "image/codec.h"

#include <string.h>

// The brand that names it may be the file's first, or one of those that it is compatible with.
bool dio_is_avif(const dio_encoded *file) {
    bool has_brand = false;
    for (size_t at = 8; at < 40; at += 4) has_brand |= dio_encoded_has(file, at, "avif", 4);
    return has_brand && dio_encoded_has(file, 4, "ftyp", 4);
}

#if !DIO_READS_AVIF && !defined(__EMSCRIPTEN__)
static dio_status refuse_avif(const dio_encoded *file, dio_image_info *out) {
    (void)out;
    return dio_fail(DIO_UNSUPPORTED, file->label,
                    "the picture is AVIF, and this build has no reader for that (DIORAMA_FORMATS)");
}

const dio_codec dio_avif_codec = {.name = "AVIF", .recognises = dio_is_avif, .probe = refuse_avif};
#endif

const dio_codec *dio_find_codec(dio_image_format format) {
    static const dio_codec *const codecs[] = {
        [DIO_IMAGE_FORMAT_PNG] = &dio_png_codec,   [DIO_IMAGE_FORMAT_JPEG] = &dio_jpeg_codec,
        [DIO_IMAGE_FORMAT_WEBP] = &dio_webp_codec, [DIO_IMAGE_FORMAT_EXR] = &dio_exr_codec,
        [DIO_IMAGE_FORMAT_PFM] = &dio_pfm_codec,   [DIO_IMAGE_FORMAT_HDR] = &dio_hdr_codec,
        [DIO_IMAGE_FORMAT_KTX2] = &dio_ktx2_codec, [DIO_IMAGE_FORMAT_AVIF] = &dio_avif_codec,
        [DIO_IMAGE_FORMAT_BMP] = &dio_bmp_codec,
        [DIO_IMAGE_FORMAT_TGA] = &dio_tga_codec, // last, since it has no signature
    };
    return (size_t)format < DIO_COUNT_OF(codecs) ? codecs[format] : NULL;
}

const char *dio_image_format_name(dio_image_format format) {
    const dio_codec *codec = dio_find_codec(format);
    return codec ? codec->name : "unknown";
}

dio_status dio_image_format_from_path(const char *path, dio_image_format *out) {
    static const struct {
        const char *ending;
        dio_image_format format;
    } endings[] = {
        {".png", DIO_IMAGE_FORMAT_PNG},   {".jpg", DIO_IMAGE_FORMAT_JPEG}, {".jpeg", DIO_IMAGE_FORMAT_JPEG},
        {".webp", DIO_IMAGE_FORMAT_WEBP}, {".exr", DIO_IMAGE_FORMAT_EXR},  {".pfm", DIO_IMAGE_FORMAT_PFM},
    };
    DIO_REQUIRE(path);
    DIO_REQUIRE(out);
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < DIO_COUNT_OF(endings); i++) {
        if (!dio_same_ignoring_case(dot, endings[i].ending, SIZE_MAX)) continue;
        *out = endings[i].format;
        return DIO_OK;
    }
    return dio_fail_with_fix(DIO_UNSUPPORTED, path, "Give the file one of those endings.",
                             "the name does not end in .png, .jpg, .jpeg, .webp, .exr or .pfm");
}

bool dio_encoded_has(const dio_encoded *file, size_t offset, const char *bytes, size_t count) {
    return offset <= file->size && count <= file->size - offset && memcmp(file->bytes + offset, bytes, count) == 0;
}
