// KTX 2.0 files: finds the levels of a 2D texture, undoes their supercompression, and picks their decoder.
#include "base/memory.h"
#include "image/bytes.h"
#include "image/inflate.h"
#include "image/ktx2/arrange.h"
#include "image/ktx2/etc1s.h"
#include "image/ktx2/plain.h"

#include <zstd.h>
#include <zstd_errors.h>

// Offsets in the file.
enum {
    VK_FORMAT_AT = 12,
    WIDTH_AT = 20,
    HEIGHT_AT = 24,
    DEPTH_AT = 28,
    LAYER_COUNT_AT = 32,
    FACE_COUNT_AT = 36,
    LEVEL_COUNT_AT = 40,
    SCHEME_AT = 44,
    DESCRIPTOR_RANGE_AT = 48,
    METADATA_RANGE_AT = 56,
    GLOBAL_DATA_RANGE_AT = 64,
    FIRST_LEVEL_RANGE_AT = 80,
    FIRST_LEVEL_END = 104,
    LEVEL_ENTRY_SIZE = FIRST_LEVEL_END - FIRST_LEVEL_RANGE_AT,
};

// Offsets in the data format descriptor, and values found there.
enum { MODEL_AT = 12, TRANSFER_AT = 14, FLAGS_AT = 15, SAMPLES_AT = 28, SAMPLE_SIZE = 16, SAMPLE_CHANNEL_AT = 3 };
enum { MODEL_ETC1S = 163, MODEL_UASTC = 166, TRANSFER_SRGB = 2, FLAG_PREMULTIPLIED = 1 };
enum { ETC1S_GGG = 4, UASTC_RRRG = 5, UASTC_RG = 6 };

typedef enum scheme { SCHEME_NONE, SCHEME_BASIS_LZ, SCHEME_ZSTD, SCHEME_ZLIB } scheme;

typedef struct ktx2_header {
    uint32_t scheme;
    const dio_plain_format *plain; // NULL for ETC1S, whose scheme is BasisLZ, and for UASTC
    dio_arrangement arrangement;
} ktx2_header;

// The range that an offset and a length of `width` bytes each, at `at`, point to.
static dio_status find_range(const dio_encoded *file, size_t at, size_t width, dio_byte_range *out) {
    const uint8_t *field = file->bytes + at;
    uint64_t offset = width == 8 ? dio_le64(field) : dio_le32(field);
    uint64_t size = width == 8 ? dio_le64(field + 8) : dio_le32(field + 4);
    return dio_subrange((dio_byte_range){file->bytes, file->size}, offset, size, out) ? DIO_OK : dio_cut_short(file);
}

static dio_status check_kind(const dio_encoded *file) {
    if (file->size < FIRST_LEVEL_END) return dio_cut_short(file);
    if (!dio_encoded_has(file, 8, "\r\n\x1a\n", 4)) return dio_damaged(file, "its line ends were converted");
    uint32_t faces = dio_le32(file->bytes + FACE_COUNT_AT), layers = dio_le32(file->bytes + LAYER_COUNT_AT);
    uint32_t depth = dio_le32(file->bytes + DEPTH_AT), supercompression = dio_le32(file->bytes + SCHEME_AT);
    if (faces != 1) return dio_unsupported_feature(file, "%u cube faces", faces);
    if (layers > 1) return dio_unsupported_feature(file, "an array of %u layers", layers);
    if (depth > 1) return dio_unsupported_feature(file, "a depth of %u texels", depth);
    if (supercompression > SCHEME_ZLIB)
        return dio_unsupported_feature(file, "supercompression scheme %u", supercompression);
    return DIO_OK;
}

// Where red, green, blue and alpha are in what the decoder gives. Basis keeps a second channel in alpha.
static const char *stored_channels(const ktx2_header *header, dio_byte_range descriptor) {
    if (header->plain) return header->plain->channel_count == 1 ? "rrr1" : "rgba";
    const uint8_t *channel = descriptor.bytes + SAMPLES_AT + SAMPLE_CHANNEL_AT;
    if (header->scheme == SCHEME_BASIS_LZ) {
        return descriptor.size >= SAMPLES_AT + 2 * SAMPLE_SIZE && channel[SAMPLE_SIZE] % 16 == ETC1S_GGG ? "ra01"
                                                                                                         : "rgba";
    }
    return *channel % 16 == UASTC_RRRG ? "ra01" : *channel % 16 == UASTC_RG ? "rg01" : "rgba";
}

static dio_status read_header(const dio_encoded *file, ktx2_header *out) {
    dio_byte_range descriptor;
    DIO_TRY(check_kind(file));
    DIO_TRY(find_range(file, DESCRIPTOR_RANGE_AT, 4, &descriptor));
    if (descriptor.size < SAMPLES_AT + SAMPLE_SIZE) return dio_damaged(file, "its data format descriptor is missing");
    uint32_t vk_format = dio_le32(file->bytes + VK_FORMAT_AT), model = descriptor.bytes[MODEL_AT];
    *out = (ktx2_header){.scheme = dio_le32(file->bytes + SCHEME_AT), .plain = dio_find_plain_format(vk_format)};
    if (vk_format != 0 && !out->plain) return dio_unsupported_feature(file, "Vulkan format %u", vk_format);
    if (vk_format == 0 && model != MODEL_ETC1S && model != MODEL_UASTC) {
        return dio_unsupported_feature(file, "colour model %u", model);
    }
    if ((vk_format == 0 && model == MODEL_ETC1S) != (out->scheme == SCHEME_BASIS_LZ)) {
        return dio_damaged(file, "ETC1S and BasisLZ go together, and it has only one of them");
    }
    memcpy(out->arrangement.swizzle, stored_channels(out, descriptor), 4);
    out->arrangement.premultiplied = descriptor.bytes[FLAGS_AT] & FLAG_PREMULTIPLIED;
    out->arrangement.srgb = descriptor.bytes[TRANSFER_AT] == TRANSFER_SRGB;
    return DIO_OK;
}

// ---- Metadata ----

// The text of an entry with that key, up to its terminator; NULL for any other entry.
static const char *value_of(dio_byte_range entry, const char *key, size_t *out_length) {
    size_t key_size = strlen(key) + 1;
    if (entry.size < key_size || memcmp(entry.bytes, key, key_size) != 0) return NULL;
    const char *value = (const char *)entry.bytes + key_size;
    *out_length = strnlen(value, entry.size - key_size);
    return value;
}

static dio_status read_metadata(const dio_encoded *file, dio_arrangement *arrangement) {
    dio_byte_range all, entry;
    DIO_TRY(find_range(file, METADATA_RANGE_AT, 4, &all));
    for (size_t at = 0; at + 4 <= all.size; at += 4 + dio_round_up(entry.size, 4)) {
        if (!dio_subrange(all, at + 4, dio_le32(all.bytes + at), &entry)) {
            return dio_damaged(file, "an entry runs past the end of its metadata");
        }
        size_t length = 0;
        const char *swizzle = value_of(entry, "KTXswizzle", &length);
        if (swizzle && !dio_append_swizzle(arrangement, swizzle, length)) {
            return dio_damaged(file, "its KTXswizzle is not four of r, g, b, a, 0 and 1");
        }
        const char *directions = value_of(entry, "KTXorientation", &length);
        if (directions) {
            arrangement->mirrored = length > 0 && directions[0] == 'l';
            arrangement->upside_down = length > 1 && directions[1] == 'u';
        }
    }
    return DIO_OK;
}

// ---- Levels ----

static dio_status wrong_level_size(const dio_encoded *file, size_t size) {
    return dio_damaged(file, "its first level does not hold the %zu bytes that its size needs", size);
}

static dio_status undo_zstd(const dio_encoded *file, dio_byte_range level, uint8_t *out, size_t size) {
    size_t result = ZSTD_decompress(out, size, level.bytes, level.size);
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) {
        return dio_fail(DIO_OUT_OF_MEMORY, file->label, "the Zstandard decoder ran out of memory");
    }
    if (ZSTD_isError(result)) return dio_damaged(file, "Zstandard says: %s", ZSTD_getErrorName(result));
    return result == size ? DIO_OK : wrong_level_size(file, size);
}

static dio_status undo_zlib(const dio_encoded *file, dio_byte_range level, uint8_t *out, size_t size) {
    return dio_inflate_exactly(level.bytes, level.size, out, size) ? DIO_OK : wrong_level_size(file, size);
}

static dio_status find_level(const dio_encoded *file, const dio_image_info *info, uint32_t number,
                             dio_ktx2_level *out) {
    *out = (dio_ktx2_level){number, DIO_MAX(info->width >> number, 1), DIO_MAX(info->height >> number, 1), {0}};
    if (file->size < FIRST_LEVEL_END + number * LEVEL_ENTRY_SIZE) return dio_cut_short(file);
    return find_range(file, FIRST_LEVEL_RANGE_AT + number * LEVEL_ENTRY_SIZE, 8, &out->stored);
}

static dio_status undo_scheme(const dio_encoded *file, scheme used, dio_byte_range level, uint8_t *out, size_t size) {
    if (used != SCHEME_NONE) return (used == SCHEME_ZSTD ? undo_zstd : undo_zlib)(file, level, out, size);
    if (level.size != size) return wrong_level_size(file, size);
    memcpy(out, level.bytes, size);
    return DIO_OK;
}

static dio_status decode_plain(const dio_encoded *file, const ktx2_header *header, const dio_image_info *info,
                               void *pixels) {
    dio_ktx2_level level;
    DIO_TRY(find_level(file, info, 0, &level));
    size_t count = (size_t)info->width * info->height, size = count * header->plain->texel_size;
    if (header->scheme == SCHEME_NONE && level.stored.size == size) {
        dio_decode_plain(header->plain, level.stored.bytes, count, pixels);
        return DIO_OK;
    }
    uint8_t *stored = dio_allocate_raw(size, 1);
    if (!stored) return DIO_OUT_OF_MEMORY;
    dio_status status = undo_scheme(file, header->scheme, level.stored, stored, size);
    if (!status) dio_decode_plain(header->plain, stored, count, pixels);
    dio_free(stored);
    return status;
}

// `books` is NULL for UASTC.
static dio_status read_next_mip(const dio_encoded *file, const ktx2_header *header, const dio_etc1s_codebooks *books,
                                const dio_image_info *info, dio_basis *basis) {
    dio_ktx2_level level;
    DIO_TRY(find_level(file, info, basis->mips, &level));
    uint8_t *out = basis->blocks + dio_mip_offset(info->width, info->height, basis->mips);
    DIO_TRY(books ? dio_read_etc1s_level(file, books, &level, out)
                  : undo_scheme(file, header->scheme, level.stored, out, dio_mip_offset(level.width, level.height, 1)));
    basis->mips++;
    return DIO_OK;
}

// The picture needs only the first mip, so damage further on just ends them.
static dio_status read_mips(const dio_encoded *file, const ktx2_header *header, const dio_image_info *info,
                            dio_basis *out) {
    uint32_t level_count = DIO_MAX(dio_le32(file->bytes + LEVEL_COUNT_AT), 1);
    uint32_t wanted = DIO_MIN(level_count, dio_highest_bit(info->width | info->height) + 1);
    dio_byte_range global_data = {0};
    dio_etc1s_codebooks *books = NULL;
    out->is_etc1s = header->scheme == SCHEME_BASIS_LZ;
    if (out->is_etc1s) DIO_TRY(find_range(file, GLOBAL_DATA_RANGE_AT, 8, &global_data));
    out->blocks = dio_allocate_raw(dio_mip_offset(info->width, info->height, wanted), 1);
    if (!out->blocks) return DIO_OUT_OF_MEMORY;
    dio_status status = out->is_etc1s ? dio_read_etc1s_codebooks(file, global_data, level_count, &books) : DIO_OK;
    while (!status && out->mips < wanted) status = read_next_mip(file, header, books, info, out);
    dio_free(books);
    return out->mips && status == DIO_IMAGE_INVALID ? DIO_OK : status;
}

// The image keeps the blocks if they are its pixels as they stand.
static dio_status decode_basis(const dio_encoded *file, const ktx2_header *header, const dio_image_info *info,
                               void *pixels) {
    dio_basis basis = {0};
    dio_status status = read_mips(file, header, info, &basis);
    if (!status) dio_expand_basis(&basis, info, pixels);
    if (status || dio_rearranges(&header->arrangement)) {
        dio_free(basis.blocks);
    } else {
        dio_keep_basis(pixels, basis);
    }
    return status;
}

static bool recognises(const dio_encoded *file) {
    return dio_encoded_has(file, 0, "\xabKTX 20\xbb", 8);
}

static dio_status probe(const dio_encoded *file, dio_image_info *out) {
    ktx2_header header;
    DIO_TRY(read_header(file, &header));
    out->width = dio_le32(file->bytes + WIDTH_AT);
    out->height = DIO_MAX(dio_le32(file->bytes + HEIGHT_AT), 1); // a 1D texture says 0
    out->type = header.plain ? header.plain->type : DIO_PIXEL_UINT8;
    return DIO_OK;
}

static dio_status decode(const dio_encoded *file, const dio_image_info *info, void *pixels) {
    ktx2_header header;
    DIO_TRY(read_header(file, &header));
    DIO_TRY(read_metadata(file, &header.arrangement));
    DIO_TRY((header.plain ? decode_plain : decode_basis)(file, &header, info, pixels));
    dio_arrange(&header.arrangement, info, pixels);
    return DIO_OK;
}

const dio_codec dio_ktx2_codec = {.name = "KTX2", .recognises = recognises, .probe = probe, .decode = decode};
