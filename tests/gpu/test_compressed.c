// Compressed formats. Each block is built by hand from the Khronos Data Format Specification, and has one colour.
#include "rig.h"

#include "base/macros.h"

#include <string.h>

typedef struct block {
    dio_format format; // its sRGB twin, if it has one, is the next
    bool has_srgb;
    uint8_t bytes[16];
    float color[4]; // out of 255
} block;

// RGB565 (31, 0, 16) as the first endpoint, which every index picks.
#define BC1_BLOCK 0x10, 0xf8, 0, 0, 0, 0, 0, 0
#define BC4_BLOCK(value) value, 0, 0, 0, 0, 0, 0, 0
// Individual mode: bases 0x88, 0x44 and 0x22, and every texel adds 2.
#define ETC_BLOCK 0x88, 0x44, 0x22, 0, 0, 0, 0, 0
// Multiplier 1, table 0 and index 0: the base less 3.
#define EAC_BLOCK(base) base, 0x10, 0, 0, 0, 0, 0, 0
// A void-extent block, of four 16-bit channels.
#define ASTC_BLOCK 0xfc, 0xfd, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x40, 0x40, 0x80, 0x80, 0xc0, 0xc0, 0xff, 0xff

static const block blocks[] = {
    {DIO_FORMAT_BC1_UNORM, true, {BC1_BLOCK}, {255, 0, 132, 255}},
    {DIO_FORMAT_BC3_UNORM, true, {BC4_BLOCK(90), BC1_BLOCK}, {255, 0, 132, 90}},
    {DIO_FORMAT_BC4_UNORM, false, {BC4_BLOCK(90)}, {90, 0, 0, 255}},
    {DIO_FORMAT_BC5_UNORM, false, {BC4_BLOCK(90), BC4_BLOCK(200)}, {90, 200, 0, 255}},
    // Mode 3, with 10-bit endpoints. A red of 462 unquantises to 29,600, and 31/64 of that is the half float 0x3801.
    {DIO_FORMAT_BC6H_UFLOAT, false, {0xc3, 0x39}, {127.6F, 0, 0, 255}},
    // Mode 6, with 7-bit endpoints and a low bit of 0: the first is (64, 32, 16, 127).
    {DIO_FORMAT_BC7_UNORM, true, {0x40, 0x20, 0, 0x04, 0x80, 0, 0xfe}, {128, 64, 32, 254}},
    {DIO_FORMAT_ETC2_RGB8_UNORM, true, {ETC_BLOCK}, {138, 70, 36, 255}},
    {DIO_FORMAT_ETC2_RGBA8_UNORM, true, {EAC_BLOCK(93), ETC_BLOCK}, {138, 70, 36, 90}},
    {DIO_FORMAT_EAC_R11_UNORM, false, {EAC_BLOCK(93)}, {90, 0, 0, 255}},
    {DIO_FORMAT_EAC_RG11_UNORM, false, {EAC_BLOCK(93), EAC_BLOCK(203)}, {90, 200, 0, 255}},
    {DIO_FORMAT_ASTC_4X4_UNORM, true, {ASTC_BLOCK}, {64, 128, 192, 255}},
    {DIO_FORMAT_ASTC_6X6_UNORM, true, {ASTC_BLOCK}, {64, 128, 192, 255}},
    {DIO_FORMAT_ASTC_8X8_UNORM, true, {ASTC_BLOCK}, {64, 128, 192, 255}},
};

// A compressed texture is read by blitting it. An sRGB one goes to sRGB, which keeps its codes.
static dio_rgba decode_texel(dio_texture texture, bool is_srgb, dio_region texel) {
    dio_texture plain =
        make_texture(1, 1, is_srgb ? DIO_FORMAT_RGBA8_SRGB : DIO_FORMAT_RGBA8_UNORM, DIO_TEXTURE_2D, 1, 1);
    texel.width = texel.height = texel.layers = 1;
    dio_frame frame = begin_frame();
    dio_frame_blit(frame, texture, &texel, plain, NULL);
    assert_ok(dio_frame_submit(frame));
    return read_layer(plain, 0, 0)[0];
}

static void assert_block_at(const block *each, dio_texture texture, bool is_srgb, dio_region texel) {
    const float *color = each->color;
    assert_color(decode_texel(texture, is_srgb, texel), BYTE, color[0] / 255, color[1] / 255, color[2] / 255,
                 color[3] / 255);
}

// Of 2 by 2 blocks in each of two layers, the one at the bottom left of the second. And the last mip, of 1 by 1 texels.
static void check_format(const block *each, bool is_srgb) {
    dio_format format = each->format + is_srgb;
    uint32_t side = dio_format_block_side(format), size = dio_format_size(format), last_mip = side < 8 ? 3 : 4;
    dio_texture texture = make_texture(2 * side, 2 * side, format, DIO_TEXTURE_ARRAY, 2, DIO_ALL);
    uint8_t bytes[8 * 16] = {0};
    memcpy(bytes + (size_t)6 * size, each->bytes, size);
    dio_frame frame = begin_frame();
    dio_frame_write_texture(frame, texture, NULL, bytes, (size_t)8 * size, 0);
    assert_ok(dio_frame_submit(frame));
    assert_block_at(each, texture, is_srgb, (dio_region){.x = side - 1, .y = side, .layer = 1});

    assert_ok(dio_texture_write(texture, &(dio_region){0, side, 0, 0, side, side, 1}, each->bytes, size, 0));
    assert_block_at(each, texture, is_srgb, (dio_region){.x = side, .y = side - 1});
    dio_region smallest = dio_region_of(last_mip, 1);
    assert_ok(dio_texture_write(texture, &smallest, each->bytes, size, 0));
    assert_block_at(each, texture, is_srgb, smallest);
}

static void check_family(bool is_there, dio_format first, dio_format last) {
    for (dio_format format = first; format <= last; format++) {
        assert_int_equal(dio_format_can(test_gpu(), format, DIO_CAN_SAMPLE), is_there);
    }
    if (!is_there) skip();
    for (const block *each = blocks; each < blocks + DIO_COUNT_OF(blocks); each++) {
        if (each->format < first || each->format > last) continue;
        check_format(each, false);
        if (each->has_srgb) check_format(each, true);
    }
}

static void bc_blocks_decode(void **state) {
    check_family(test_gpu_info()->has_bc, DIO_FORMAT_BC1_UNORM, DIO_FORMAT_BC7_SRGB);
}

static void etc2_blocks_decode(void **state) {
    check_family(test_gpu_info()->has_etc2, DIO_FORMAT_ETC2_RGB8_UNORM, DIO_FORMAT_EAC_RG11_UNORM);
}

static void astc_blocks_decode(void **state) {
    check_family(test_gpu_info()->has_astc, DIO_FORMAT_ASTC_4X4_UNORM, DIO_FORMAT_ASTC_8X8_SRGB);
}

static void what_compression_rules_out_is_named(void **state) {
    recording = dio_recording_defaults();
    recording.info.has_astc = false;
    dio_gpu gpu = open_recording();
    dio_texture texture = {0};
    dio_texture_options options = dio_texture_defaults();
    options.format = DIO_FORMAT_ASTC_4X4_UNORM;
    assert_fails(dio_texture_create(gpu, 8, 8, &options, &texture), DIO_UNSUPPORTED, "astc-4x4-unorm");
    options.format = DIO_FORMAT_BC1_UNORM;
    assert_fails(dio_texture_create(gpu, 8, 6, &options, &texture), DIO_ARGUMENT, "whole blocks");
    assert_ok(dio_texture_create(gpu, 8, 8, &options, &texture));
    char bytes[32] = {0};
    assert_fails(dio_texture_write(texture, NULL, bytes, 31, 0), DIO_ARGUMENT, "2 rows of 16");
    assert_fails(dio_texture_write(texture, &(dio_region){0, 2, 0, 0, 4, 4, 1}, bytes, 32, 0), DIO_ARGUMENT,
                 "whole blocks");
    assert_fails(dio_texture_write(texture, &(dio_region){0, 0, 0, 0, 4, 3, 1}, bytes, 32, 0), DIO_ARGUMENT,
                 "whole blocks");
    assert_fails(dio_texture_read(texture, NULL, bytes, 32), DIO_UNSUPPORTED, "copied from");
    dio_target target;
    assert_fails(dio_target_from_textures(&(dio_attachment){texture, 0, 0}, 1, NULL, &target), DIO_UNSUPPORTED,
                 "rendered to");
    dio_gpu_destroy(gpu);
}

GPU_TEST_MAIN(TEST(bc_blocks_decode), TEST(etc2_blocks_decode), TEST(astc_blocks_decode),
              TEST(what_compression_rules_out_is_named))
