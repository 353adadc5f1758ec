// KTX2 files put together here. Those from Basis Universal's encoder are among the fixtures of test_decode.c.
#include "pictures.h"

#include "base/error.h"
#include "image/ktx2/bits.h"

#include <stdio.h>
#include <zlib.h>
#include <zstd.h>

enum { RGBA8 = 37, UASTC_MODEL = 166, ZSTD_SCHEME = 2, ZLIB_SCHEME = 3 };

typedef struct ktx2 {
    uint32_t vk_format, width, height, depth, layers, extra_faces, scheme;
    uint8_t model, transfer, flags, channel;
    const char *key, *value;
    const void *level;
    size_t level_size;
} ktx2;

#define LEVEL(literal) .level = (literal), .level_size = sizeof(literal) - 1

// Lasts until the next call.
static dio_text write_ktx2(ktx2 parts) {
    static char file[512];
    enum { DESCRIPTOR_AT = 104, METADATA_AT = 148, LEVEL_AT = 208 };
    uint32_t entry_size = parts.key ? (uint32_t)(strlen(parts.key) + strlen(parts.value) + 2) : 0;
    const uint32_t header[] = {parts.vk_format,
                               1,
                               DIO_MAX(parts.width, 1),
                               parts.height,
                               parts.depth,
                               parts.layers,
                               1 + parts.extra_faces,
                               1,
                               parts.scheme,
                               DESCRIPTOR_AT,
                               44,
                               METADATA_AT,
                               parts.key ? 4 + entry_size : 0,
                               0,
                               0,
                               0,
                               0,
                               LEVEL_AT,
                               0,
                               (uint32_t)parts.level_size};
    memset(file, 0, sizeof file);
    memcpy(file, BYTES("\xabKTX 20\xbb\r\n\x1a\n"));
    memcpy(file + 12, header, sizeof header);
    memcpy(file + DESCRIPTOR_AT,
           (uint8_t[32]){44, [12] = parts.model, 0, parts.transfer, parts.flags, [31] = parts.channel}, 32);
    memcpy(file + METADATA_AT, &entry_size, 4);
    if (parts.key) sprintf(file + METADATA_AT + 4, "%s%c%s", parts.key, 0, parts.value);
    if (parts.level) memcpy(file + LEVEL_AT, parts.level, parts.level_size);
    return (dio_text){.chars = file, .length = LEVEL_AT + parts.level_size};
}

static void check(ktx2 parts, dio_pixel_type type, const void *expected) {
    dio_text file = write_ktx2(parts);
    dio_pixels pixels = {DIO_MAX(parts.width, 1), DIO_MAX(parts.height, 1), type, expected};
    check_and_destroy(decode_ok(CONTENT(file)), &pixels, 0, DIO_PATH("format %u", parts.vk_format));
}

static void check_refusal(ktx2 parts, dio_status status, const char *text) {
    dio_text file = write_ktx2(parts);
    assert_refused(CONTENT(file), status, text);
}

static void formats_of_one_to_four_channels(void **state) {
    static const char *const codes[] = {"\1\1\1\xff", "\1\2\0\xff", "\1\2\3\xff", "\1\2\3\4"};
    static const uint16_t words[] = {129, 642, 771, 1156}; // three of them next to a boundary of rounding
    static const float floats[] = {1.5f, -0x1p-24f, 65504, INFINITY};
    static const uint16_t halves[] = {0x3e00, 0x8001, 0x7bff, 0x7c00};
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t count = i + 1, unorm8 = (uint32_t[]){9, 16, 23, 37}[i];
        const float values[] = {1.5f, i ? floats[1] : 1.5f, i > 1 ? floats[2] : i ? 0 : 1.5f, i > 2 ? floats[3] : 1};
        check((ktx2){unorm8, .level = "\1\2\3\4", count}, DIO_PIXEL_UINT8, codes[i]);
        check((ktx2){unorm8 + 6, .level = "\1\2\3\4", count}, DIO_PIXEL_UINT8, codes[i]);
        check((ktx2){70 + 7 * i, .level = words, 2 * count}, DIO_PIXEL_UINT8, codes[i]);
        check((ktx2){76 + 7 * i, .level = halves, 2 * count}, DIO_PIXEL_FLOAT32, values);
        check((ktx2){100 + 3 * i, .level = floats, 4 * count}, DIO_PIXEL_FLOAT32, values);
    }
}

static void reversed_and_packed_formats(void **state) {
    for (uint32_t srgb = 0; srgb <= 6; srgb += 6) {
        check((ktx2){30 + srgb, 2, LEVEL("\1\2\3\4\5\6")}, DIO_PIXEL_UINT8, "\3\2\1\xff\6\5\4\xff");
        check((ktx2){44 + srgb, LEVEL("\1\2\3\4")}, DIO_PIXEL_UINT8, "\3\2\1\4");
    }
    uint32_t packed = (15U << 6 | 32) | (0U << 6 | 1) << 11 | (17U << 5 | 8) << 22;
    check((ktx2){122, .level = &packed, 4}, DIO_PIXEL_FLOAT32, (float[]){1.5f, 0x1p-20f, 5, 1});
    packed = 511U | 256U << 9 | 1U << 18 | 23U << 27;
    check((ktx2){123, .level = &packed, 4}, DIO_PIXEL_FLOAT32, (float[]){255.5f, 128, 0.5f, 1});
}

static void supercompression_is_undone_and_checked(void **state) {
    static const char texels[] = "aaaabbbbccccdddd";
    uint8_t zstd[64], zlib[64];
    uLongf zlib_size = sizeof zlib;
    assert_int_equal(compress(zlib, &zlib_size, (const Bytef *)texels, 16), Z_OK);
    const ktx2 files[] = {
        {RGBA8, 2, 2, .scheme = ZSTD_SCHEME, .level = zstd, ZSTD_compress(zstd, sizeof zstd, texels, 16, 1)},
        {RGBA8, 2, 2, .scheme = ZLIB_SCHEME, .level = zlib, zlib_size},
        {RGBA8, 2, 2, LEVEL(texels)},
    };
    for (size_t i = 0; i < DIO_COUNT_OF(files); i++) {
        ktx2 parts = files[i];
        check(parts, DIO_PIXEL_UINT8, texels);
        parts.height = 3;
        check_refusal(parts, DIO_IMAGE_INVALID, "24 bytes");
        parts.height = 1;
        check_refusal(parts, DIO_IMAGE_INVALID, "damaged");
    }
}

static void metadata_is_applied(void **state) {
    ktx2 parts = {RGBA8, 2, 2, .key = "KTXorientation", "ru", LEVEL("aaaabbbbccccdddd")};
    check(parts, DIO_PIXEL_UINT8, "ccccddddaaaabbbb");
    parts.value = "ld";
    check(parts, DIO_PIXEL_UINT8, "bbbbaaaaddddcccc");
    parts = (ktx2){RGBA8, .transfer = 2, .key = "KTXswizzle", "ar01", LEVEL("\x40\2\3\x80")};
    check(parts, DIO_PIXEL_UINT8, "\x80\x40\0\xff");
    check((ktx2){16, .key = "KTXswizzle", "rrrg", LEVEL("\1\2")}, DIO_PIXEL_UINT8, "\1\1\1\2");
    parts.value = "rgbx";
    check_refusal(parts, DIO_IMAGE_INVALID, "KTXswizzle");

    check((ktx2){RGBA8, .flags = 1, LEVEL("\x11\x22\0\x55")}, DIO_PIXEL_UINT8, "\x33\x66\0\x55");
    uint8_t tripled = (uint8_t)lround(255 * linear_to_srgb(3 * srgb_to_linear(0x40 / 255.0)));
    check((ktx2){RGBA8, .transfer = 2, .flags = 1, LEVEL("\x40\0\0\x55")}, DIO_PIXEL_UINT8,
          (uint8_t[]){tripled, 0, 0, 0x55});
}

static void uastc_channels_and_invalid_blocks(void **state) {
    uint64_t block[2] = {0x17 | UINT64_C(0x04030201) << 5}; // one solid colour
    ktx2 parts = {.model = UASTC_MODEL, .channel = 3, .level = block, sizeof block};
    check(parts, DIO_PIXEL_UINT8, "\1\2\3\4");
    parts.channel = 6;
    check(parts, DIO_PIXEL_UINT8, "\1\2\0\xff");
    parts.channel = 0;
    static const uint64_t invalid[] = {0x45, 0x1d | 30 << 20, 0x03 | 11 << 20, 0x07 | 19 << 20}; // mode, then patterns
    for (size_t i = 0; i < DIO_COUNT_OF(invalid); i++) {
        block[0] = invalid[i];
        check(parts, DIO_PIXEL_UINT8, "\xff\0\xff\xff");
    }
}

static void other_kinds_are_named(void **state) {
    check_refusal((ktx2){RGBA8, .extra_faces = 5}, DIO_UNSUPPORTED, "6 cube faces");
    check_refusal((ktx2){RGBA8, .layers = 2}, DIO_UNSUPPORTED, "2 layers");
    check_refusal((ktx2){RGBA8, .depth = 2}, DIO_UNSUPPORTED, "depth");
    check_refusal((ktx2){RGBA8, .scheme = 4}, DIO_UNSUPPORTED, "scheme 4");
    check_refusal((ktx2){.vk_format = 145}, DIO_UNSUPPORTED, "Vulkan format 145");
    check_refusal((ktx2){.model = 167}, DIO_UNSUPPORTED, "model 167");
    check_refusal((ktx2){RGBA8, .scheme = 1}, DIO_IMAGE_INVALID, "BasisLZ");
    check_refusal((ktx2){.model = 163, .scheme = 1}, DIO_IMAGE_INVALID, "global data");
}

static void put_bits(uint8_t *bytes, size_t *position, uint32_t value, unsigned count) {
    for (unsigned i = 0; i < count; i++, ++*position)
        bytes[*position / 8] |= (uint8_t)((value >> i & 1) << *position % 8);
}

// Small pictures never need long codes. Here symbol n is n ones and a zero, and the code of 16 ones is unassigned.
static void huffman_codes_of_every_length(void **state) {
    uint8_t bytes[64] = {0};
    size_t position = 0;
    put_bits(bytes, &position, 16, 14);
    put_bits(bytes, &position, 21, 5);
    for (int i = 0; i < 21; i++) put_bits(bytes, &position, i < 5 ? 0 : 4, 3); // lengths 1 to 16 take four bits each
    for (uint32_t i = 0; i < 64; i++) put_bits(bytes, &position, i / 4 >> (3 - i % 4), 1);
    for (unsigned symbol = 0; symbol <= 16; symbol++) put_bits(bytes, &position, (1U << symbol) - 1, symbol + 1);

    static dio_huffman table;
    dio_bits bits = {.bytes = bytes, .size = sizeof bytes};
    dio_huffman_read_table(&bits, &table);
    for (unsigned symbol = 0; symbol < 16; symbol++) assert_int_equal(dio_huffman_read(&bits, &table), symbol);
    assert_true(dio_bits_valid(&bits));
    dio_huffman_read(&bits, &table);
    assert_false(dio_bits_valid(&bits));
}

// The checksums are of what fixtures/transcode.cjs writes.
static void corpus_textures_match_the_makers_transcoder(void **state) {
    static const struct {
        const char *name;
        uint32_t crc;
    } textures[] = {
        {"anisotropy", 0x5e793dfb},
        {"basecolor", 0xefb42dce},
        {"normalbump", 0x4df70ad1},
        {"occlusionroughnessmetal", 0x45757518},
    };
    for (size_t i = 0; i < DIO_COUNT_OF(textures); i++) {
        const char *stem = "corpus/gltf/AnisotropyBarnLamp/glTF-KTX2-Basisu/AnisotropyBarnLamp";
        dio_image image;
        assert_ok(dio_image_load(shared_path(DIO_PATH("%s_%s.ktx2", stem, textures[i].name)), NULL, &image));
        dio_pixels pixels = pixels_of(image);
        assert_int_equal(crc32(0, pixels.data, pixels.width * pixels.height * 4), textures[i].crc);
        dio_image_destroy(image);
    }
}

TEST_MAIN(TEST(formats_of_one_to_four_channels), TEST(reversed_and_packed_formats),
          TEST(supercompression_is_undone_and_checked), TEST(metadata_is_applied),
          TEST(uastc_channels_and_invalid_blocks), TEST(other_kinds_are_named), TEST(huffman_codes_of_every_length),
          TEST(corpus_textures_match_the_makers_transcoder))
