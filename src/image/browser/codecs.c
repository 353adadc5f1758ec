// The formats whose libraries are not in the browser build. A browser decodes in the background and C cannot wait for
// it, so the page has it decode each PNG, JPEG, WebP and AVIF beforehand, and they are found here by their bytes.
#include "image/codec.h"

typedef enum js_picture { JS_UNKNOWN_PICTURE, JS_DAMAGED_PICTURE, JS_DECODED_PICTURE } js_picture;
js_picture dio_js_probe_picture(const uint8_t *bytes, size_t size, uint32_t out_size[2]);
// False if the picture is larger than the browser can hand over.
bool dio_js_read_picture(const uint8_t *bytes, size_t size, void *out_pixels);

static dio_status probe(const dio_encoded *file, dio_image_info *out) {
    uint32_t size[2] = {0};
    js_picture found = dio_js_probe_picture(file->bytes, file->size, size);
    if (found == JS_DAMAGED_PICTURE) return dio_damaged(file, "the browser cannot decode it");
    if (found == JS_UNKNOWN_PICTURE) {
        return dio_fail_with_fix(DIO_UNSUPPORTED, file->label, "Name its file in the \"files\" option of run().",
                                 "the page has not decoded this %s", file->format_name);
    }
    out->width = size[0];
    out->height = size[1];
    out->type = DIO_PIXEL_UINT8;
    return DIO_OK;
}

static dio_status decode(const dio_encoded *file, const dio_image_info *info, void *pixels) {
    if (dio_js_read_picture(file->bytes, file->size, pixels)) return DIO_OK;
    return dio_fail(DIO_UNSUPPORTED, file->label, "this browser cannot hand over a picture of %u x %u pixels",
                    info->width, info->height);
}

static dio_status refuse_exr(const dio_encoded *file, dio_image_info *out) {
    (void)out;
    return dio_fail_with_fix(DIO_UNSUPPORTED, file->label, "Convert it to Radiance HDR.",
                             "EXR cannot be read in a browser; Radiance HDR can");
}

static bool is_png(const dio_encoded *file) {
    return dio_encoded_has(file, 0, "\x89PNG", 4);
}

static bool is_jpeg(const dio_encoded *file) {
    return dio_encoded_has(file, 0, "\xff\xd8\xff", 3);
}

static bool is_webp(const dio_encoded *file) {
    return dio_encoded_has(file, 0, "RIFF", 4) && dio_encoded_has(file, 8, "WEBP", 4);
}

static bool is_exr(const dio_encoded *file) {
    return dio_encoded_has(file, 0, "v/1\1", 4);
}

const dio_codec dio_png_codec = {.name = "PNG", .recognises = is_png, .probe = probe, .decode = decode};
const dio_codec dio_jpeg_codec = {.name = "JPEG", .recognises = is_jpeg, .probe = probe, .decode = decode};
const dio_codec dio_webp_codec = {.name = "WebP", .recognises = is_webp, .probe = probe, .decode = decode};
const dio_codec dio_avif_codec = {.name = "AVIF", .recognises = dio_is_avif, .probe = probe, .decode = decode};
const dio_codec dio_exr_codec = {.name = "EXR", .recognises = is_exr, .probe = refuse_exr};
