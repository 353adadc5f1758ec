// Basis Universal's two kinds of block. Each has 16 bytes for 4 x 4 texels.
#pragma once

#include "image/image.h"
#include "image/ktx2/block.h"

enum { DIO_BLOCK_SIZE = 16 };

// A block of ETC1S is two of these, taken from the codebooks: the colour, and a grey one for alpha.
typedef struct dio_etc1s_half {
    uint8_t color[3], intensity; // 5 bits each, and 3
    uint32_t selectors;          // two bits a texel, from the lowest
} dio_etc1s_half;

void dio_expand_etc1s(const uint8_t *block, dio_texel_block *out);
// A block that is not valid is magenta.
void dio_expand_uastc(const uint8_t *block, dio_texel_block *out);

// Where that mip's blocks begin, or with the number of mips, their whole size.
size_t dio_mip_offset(uint32_t width, uint32_t height, uint32_t mip);

// Makes RGBA of the first mip.
void dio_expand_basis(const dio_basis *basis, const dio_image_info *info, uint8_t *pixels);
