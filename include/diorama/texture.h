// Textures, views of them, and samplers. Layer: gpu.
#ifndef DIORAMA_TEXTURE_H
#define DIORAMA_TEXTURE_H

#include <diorama/gpu.h>
#include <diorama/image.h>

DIO_HANDLE_TYPE(dio_texture);
DIO_HANDLE_TYPE(dio_sampler);

// ---- Formats ----

typedef enum dio_format {
    DIO_FORMAT_NONE,
    DIO_FORMAT_R8_UNORM,
    DIO_FORMAT_RG8_UNORM,
    DIO_FORMAT_RGBA8_UNORM,
    DIO_FORMAT_RGBA8_SRGB,
    DIO_FORMAT_BGRA8_UNORM,
    DIO_FORMAT_BGRA8_SRGB,
    DIO_FORMAT_RGB10A2_UNORM,
    DIO_FORMAT_R16_FLOAT,
    DIO_FORMAT_RG16_FLOAT,
    DIO_FORMAT_RGBA16_FLOAT,
    DIO_FORMAT_R32_FLOAT,
    DIO_FORMAT_RG32_FLOAT,
    DIO_FORMAT_RGBA32_FLOAT,
    DIO_FORMAT_RGBA8_UINT,
    DIO_FORMAT_RGBA16_UINT,
    DIO_FORMAT_R32_UINT,
    DIO_FORMAT_RG32_UINT,
    DIO_FORMAT_RGBA32_UINT,
    DIO_FORMAT_R32_SINT,
    DIO_FORMAT_DEPTH16_UNORM,
    DIO_FORMAT_DEPTH24_PLUS,
    DIO_FORMAT_DEPTH24_PLUS_STENCIL8,
    DIO_FORMAT_DEPTH32_FLOAT,

    // The rest are compressed, in square blocks. They can be written and sampled, and be the source of a blit.
    // With has_bc.
    DIO_FORMAT_BC1_UNORM,
    DIO_FORMAT_BC1_SRGB,
    DIO_FORMAT_BC3_UNORM,
    DIO_FORMAT_BC3_SRGB,
    DIO_FORMAT_BC4_UNORM,
    DIO_FORMAT_BC5_UNORM,
    DIO_FORMAT_BC6H_UFLOAT,
    DIO_FORMAT_BC7_UNORM,
    DIO_FORMAT_BC7_SRGB,
    // With has_etc2.
    DIO_FORMAT_ETC2_RGB8_UNORM,
    DIO_FORMAT_ETC2_RGB8_SRGB,
    DIO_FORMAT_ETC2_RGBA8_UNORM,
    DIO_FORMAT_ETC2_RGBA8_SRGB,
    DIO_FORMAT_EAC_R11_UNORM,
    DIO_FORMAT_EAC_RG11_UNORM,
    // With has_astc.
    DIO_FORMAT_ASTC_4X4_UNORM,
    DIO_FORMAT_ASTC_4X4_SRGB,
    DIO_FORMAT_ASTC_6X6_UNORM,
    DIO_FORMAT_ASTC_6X6_SRGB,
    DIO_FORMAT_ASTC_8X8_UNORM,
    DIO_FORMAT_ASTC_8X8_SRGB,
} dio_format;

typedef enum dio_format_feature {
    DIO_CAN_RENDER = 1, // also: be the destination of a blit, and have its mips generated
    DIO_CAN_FILTER = 2,
    DIO_CAN_BLEND = 4,
    DIO_CAN_MULTISAMPLE = 8,
    DIO_CAN_STORE = 16,  // be a storage texture
    DIO_CAN_SAMPLE = 32, // exist at all; only a compressed format may not
} dio_format_feature;

// Whether the format has all of these dio_format_feature flags on this device. False for a bad argument; raises no
// error.
DIO_API bool dio_format_can(dio_gpu gpu, dio_format format, uint32_t features);

// WebGPU's name, such as "rgba8unorm-srgb"; NULL for a value that is no format.
DIO_API const char *dio_format_name(dio_format format);

// Bytes in a texel as it is written and read back (depth is read as a float), or in a block of a compressed format; 0
// for a value that is no format.
DIO_API uint32_t dio_format_size(dio_format format);

// Texels along a side of a block: 1 unless the format is compressed, and 0 for a value that is no format.
DIO_API uint32_t dio_format_block_side(dio_format format);

// ---- Textures ----

typedef enum dio_texture_kind {
    DIO_TEXTURE_2D,
    DIO_TEXTURE_ARRAY,
    DIO_TEXTURE_CUBE, // square, with six layers: +X, -X, +Y, -Y, +Z, -Z
    // Its layers are its depth, which halves with each mip. It is neither depth nor compressed, and cannot be rendered
    // to or blitted, so its mips are written, not generated.
    DIO_TEXTURE_3D,
} dio_texture_kind;

typedef struct dio_texture_options {
    size_t struct_size;
    const char *label;     // for messages
    dio_format format;     // RGBA8_UNORM
    dio_texture_kind kind; // 2D
    uint32_t layers;       // 1. Read only for an array or 3D
    uint32_t mips;         // 1. DIO_ALL is the whole chain
    bool storage;          // shaders may write it
    bool never_rendered;   // no pass, blit or making of mips writes it, which saves a view for each layer and mip
    bool reserved[6];
} dio_texture_options;
DIO_DEFAULTS(dio_texture_options, dio_texture);

// Starts as zeros. It can be sampled, written, copied and read back, and rendered to if its format can and
// `never_rendered` is not set. A compressed texture's width and height are whole blocks.
DIO_API dio_status dio_texture_create(dio_gpu gpu, uint32_t width, uint32_t height, const dio_texture_options *options,
                                      dio_texture *out);

// The same with the size and the texels of images: one for each layer, and then as many for each further mip that the
// caller has, each mip half the size of the one before. Mips that `options` asks for beyond those are generated. 8-bit
// codes are stored as they are, so choose an sRGB format for colours; floats are linear light. The format is not an
// integer, depth or compressed one, and the kind is not 3D. To convert or to generate mips it submits a frame of its
// own, which needs DIO_CAN_RENDER.
DIO_API dio_status dio_texture_from_images(dio_gpu gpu, const dio_image *images, size_t count,
                                           const dio_texture_options *options, dio_texture *out);

// A box of texels in one mip, from the top left. Its layout is frozen. An extent of DIO_ALL reaches the far side.
// A NULL pointer to a region means all of mip 0, in every layer.
typedef struct dio_region {
    uint32_t mip;
    uint32_t x, y, layer;
    uint32_t width, height, layers;
} dio_region;

// One whole layer of one mip.
static inline dio_region dio_region_of(uint32_t mip, uint32_t layer) {
    dio_region region = {mip, 0, 0, layer, DIO_ALL, DIO_ALL, 1};
    return region;
}

// A queue-ordered write (see buffer.h) of colour texels, row by row from the top and then layer by layer. `data` has
// `size` bytes, which must cover the region. Rows are `row_stride` bytes apart, or tightly packed if that is 0.
// In a compressed format a row is one of blocks, and the region is whole blocks except where it meets the mip's edge.
DIO_API dio_status dio_texture_write(dio_texture texture, const dio_region *region, const void *data, size_t size,
                                     size_t row_stride);

typedef struct dio_texture_view_options {
    size_t struct_size;
    uint32_t first_mip, mips;     // 0, DIO_ALL
    uint32_t first_layer, layers; // 0, DIO_ALL
} dio_texture_view_options;
DIO_DEFAULTS(dio_texture_view_options, dio_texture_view);

// Some mips and layers of a texture, usable wherever a texture is, and numbered from 0. It follows a resize of its
// target, and is an error to use once the texture is destroyed. Destroy it with dio_texture_destroy.
// A binding's WGSL type decides whether a texture or view is seen as 2D (one layer), an array or a cube (six).
// A view of a 3D texture has all of its layers.
// Without has_layer_views, a shader can read only all of the layers, as the kind that they were created with.
DIO_API dio_status dio_texture_view(dio_texture texture, const dio_texture_view_options *options, dio_texture *out);

typedef struct dio_texture_info {
    size_t struct_size;
    dio_gpu gpu;
    uint64_t version; // grows whenever a write to the texture, or a pass that draws to it, is made or encoded
    uint32_t width, height, layers, mips, samples;
    dio_format format;
    dio_texture_kind kind;
    bool storage;
    bool reserved[3];
} dio_texture_info;
DIO_DEFAULTS(dio_texture_info, dio_texture_info);

// Fills `out`, which starts from dio_texture_info_defaults().
DIO_API dio_status dio_texture_get_info(dio_texture texture, dio_texture_info *out);

// The version alone, which is never 0; 0 for a handle that is not live. Raises no error.
DIO_API uint64_t dio_texture_version(dio_texture texture);

// What was encoded before still runs. Does nothing to a texture that a target owns.
DIO_API void dio_texture_destroy(dio_texture texture);

// ---- Samplers ----

typedef enum dio_filter { DIO_FILTER_NEAREST, DIO_FILTER_LINEAR } dio_filter;

typedef enum dio_wrap { DIO_WRAP_CLAMP, DIO_WRAP_REPEAT, DIO_WRAP_MIRROR } dio_wrap;

typedef enum dio_compare {
    DIO_COMPARE_NONE, // a sampler that does not compare; no depth or stencil test
    DIO_COMPARE_NEVER,
    DIO_COMPARE_LESS,
    DIO_COMPARE_EQUAL,
    DIO_COMPARE_LESS_EQUAL,
    DIO_COMPARE_GREATER,
    DIO_COMPARE_NOT_EQUAL,
    DIO_COMPARE_GREATER_EQUAL,
    DIO_COMPARE_ALWAYS,
} dio_compare;

typedef struct dio_sampler_options {
    size_t struct_size;
    dio_filter mag_filter, min_filter, mip_filter; // LINEAR. A format that cannot filter needs all three NEAREST
    dio_wrap wrap_u, wrap_v;                       // CLAMP
    dio_compare compare;                           // NONE; any other makes a sampler_comparison
    float min_lod, max_lod;                        // 0, 32
    uint32_t anisotropy;                           // 1; up to 16, with all three filters LINEAR
    dio_wrap wrap_w;                               // CLAMP; along the depth of a 3D texture
} dio_sampler_options;
DIO_DEFAULTS(dio_sampler_options, dio_sampler);

// Equal options give the same handle, which lasts as long as the device. Fails with DIO_LIMIT past 2,048 kinds.
DIO_API dio_status dio_sampler_get(dio_gpu gpu, const dio_sampler_options *options, dio_sampler *out);

#endif
