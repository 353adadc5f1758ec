// Windows BMP without compression: a palette of up to 8 bits, or 16, 24 or 32 bits with any masks.
#include "image/bytes.h"
#include "image/codec.h"

enum { INFO_AT = 14, INFO_SIZE = 40, MASKS_AT = 54, PLAIN = 0, WITH_MASKS = 3 };

static bool recognises(const dio_encoded *file) {
    return dio_encoded_has(file, 0, "BM", 2);
}

static dio_status probe(const dio_encoded *file, dio_image_info *out) {
    if (file->size < INFO_AT + INFO_SIZE) return dio_cut_short(file);
    uint32_t bits = dio_le16(file->bytes + 28), packing = dio_le32(file->bytes + 30),
             height = dio_le32(file->bytes + 22);
    if (dio_le32(file->bytes + INFO_AT) < INFO_SIZE) return dio_unsupported_feature(file, "OS/2's header");
    if (packing != PLAIN && packing != WITH_MASKS) return dio_unsupported_feature(file, "compression %u", packing);
    if (bits != 1 && bits != 4 && (!bits || bits % 8 || bits > 32))
        return dio_damaged(file, "it has %u bits a pixel", bits);
    out->width = dio_le32(file->bytes + 18);
    out->height = height >> 31 ? 0 - height : height; // a negative one has its rows from the top
    return DIO_OK;
}

static bool read_masks(const dio_encoded *file, size_t bits, uint32_t out[4]) {
    static const uint32_t of_bytes[] = {0xff0000, 0xff00, 0xff, 0}, of_16_bits[] = {0x7c00, 0x3e0, 0x1f, 0};
    memcpy(out, bits == 16 ? of_16_bits : of_bytes, sizeof of_bytes);
    if (dio_le32(file->bytes + 30) != WITH_MASKS) return true;
    size_t count = dio_le32(file->bytes + INFO_AT) >= INFO_SIZE + 16 ? 4 : 3;
    for (size_t i = 0; i < count && file->size >= MASKS_AT + 4 * count; i++)
        out[i] = dio_le32(file->bytes + MASKS_AT + 4 * i);
    return file->size >= MASKS_AT + 4 * count;
}

static dio_status decode(const dio_encoded *file, const dio_image_info *info, void *pixels) {
    size_t bits = dio_le16(file->bytes + 28);
    uint64_t row_size = ((uint64_t)info->width * bits + 31) / 32 * 4, first = dio_le32(file->bytes + 10);
    uint64_t palette = INFO_AT + (uint64_t)dio_le32(file->bytes + INFO_AT);
    uint32_t masks[4];
    if (!read_masks(file, bits, masks) || first + row_size * info->height > file->size) return dio_cut_short(file);
    uint8_t *out = pixels;
    for (size_t y = 0; y < info->height; y++) {
        const uint8_t *row = file->bytes + first + row_size * (file->bytes[25] >> 7 ? y : info->height - 1 - y);
        for (size_t x = 0; x < info->width; x++) {
            uint32_t value = 0;
            for (size_t i = 0; i < bits / 8; i++) value |= (uint32_t)row[x * bits / 8 + i] << 8 * i;
            if (bits < 8) value = (uint32_t)row[x * bits / 8] >> (8 - bits - x * bits % 8) & ((1U << bits) - 1);
            if (bits <= 8 && palette + 4 * (uint64_t)value + 4 > first)
                return dio_damaged(file, "a pixel names a colour that its palette lacks");
            if (bits <= 8) value = dio_le32(file->bytes + palette + 4 * (size_t)value);
            for (size_t i = 0; i < 4; i++)
                *out++ = (uint8_t)(masks[i] ? (uint64_t)(value & masks[i]) * 255 / masks[i] : 255);
        }
    }
    dio_fill_unused_alpha(pixels, (size_t)info->width * info->height);
    return DIO_OK;
}

const dio_codec dio_bmp_codec = {.name = "BMP", .recognises = recognises, .probe = probe, .decode = decode};
