#include "fuzz/pictures.h"

#define expect_verdict(status) expect_one_of(status, DIO_IMAGE_INVALID, DIO_UNSUPPORTED, DIO_LIMIT)

static void check_against_header(dio_image image, const dio_image_info *header) {
    dio_pixels pixels;
    assert_ok(dio_image_get_pixels(image, &pixels));
    assert_true(pixels.width == header->width && pixels.height == header->height && pixels.type == header->type);
    assert_readable(pixels.data, header->decoded_bytes);
}

bool try_picture(const uint8_t *bytes, size_t size, const dio_image_format *formats, size_t format_count) {
    dio_image_info header = {0};
    bool is_listed = expect_verdict(dio_image_probe(bytes, size, &header)) != DIO_OK;
    for (size_t i = 0; i < format_count; i++) is_listed |= header.format == formats[i];
    if (!is_listed) return false;

    dio_image_decode_options options = dio_image_decode_defaults();
    options.max_decoded_bytes = 1 << 20;
    dio_image image = {0};
    if (expect_verdict(dio_image_decode(bytes, size, &options, &image))) return true;
    check_against_header(image, &header);
    for (uint32_t mip = 0; mip < dio_image_block_mips(image); mip++) {
        static uint8_t blocks[4096];
        expect_one_of(dio_image_transcode(image, mip, (dio_block_format)(size % 2), blocks, sizeof blocks),
                      DIO_ARGUMENT);
    }
    if (header.decoded_bytes < 4096) assert_ok(dio_image_shrink_to_fit(&image, 3, NULL));
    dio_image_destroy(image);
    return true;
}
