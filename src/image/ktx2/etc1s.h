// Basis Universal's ETC1S under BasisLZ supercompression.
#pragma once

#include "image/codec.h"
#include "image/ktx2/basis.h"

typedef struct dio_byte_range {
    const uint8_t *bytes;
    size_t size;
} dio_byte_range;

// Sets *out to `size` bytes at `offset`, or returns false if they are not all inside `whole`.
static inline bool dio_subrange(dio_byte_range whole, uint64_t offset, uint64_t size, dio_byte_range *out) {
    if (offset > whole.size || size > whole.size - offset) return false;
    *out = (dio_byte_range){whole.bytes + offset, (size_t)size};
    return true;
}

typedef struct dio_ktx2_level {
    uint32_t number, width, height;
    dio_byte_range stored;
} dio_ktx2_level;

typedef struct dio_etc1s_codebooks dio_etc1s_codebooks;

// Release *out with dio_free, even after a failure.
dio_status dio_read_etc1s_codebooks(const dio_encoded *file, dio_byte_range global_data, uint32_t level_count,
                                    dio_etc1s_codebooks **out);

// Writes the blocks of one of those levels. Its second slice, if it has one, becomes alpha.
dio_status dio_read_etc1s_level(const dio_encoded *file, const dio_etc1s_codebooks *books, const dio_ktx2_level *level,
                                uint8_t *out);
