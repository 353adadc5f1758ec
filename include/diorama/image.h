// Pictures on the CPU: decoding, encoding and resampling. Layer: image.
//
// Every function here may run on several threads at once. docs/images.md lists what each format accepts.
#ifndef DIORAMA_IMAGE_H
#define DIORAMA_IMAGE_H

#include <diorama/types.h>

DIO_HANDLE_TYPE(dio_image);

// Pixels are always RGBA with straight alpha, in tightly packed rows from the top.
typedef enum dio_pixel_type {
    DIO_PIXEL_UINT8,   // as the file stores them: whether they are sRGB is for the user of the picture to say
    DIO_PIXEL_FLOAT32, // linear light
} dio_pixel_type;

// A view of pixels that someone else owns.
typedef struct dio_pixels {
    uint32_t width, height;
    dio_pixel_type type;
    const void *data;
} dio_pixels;

// Copies the pixels. An image never changes, and any thread may read it.
DIO_API dio_status dio_image_create(const dio_pixels *pixels, dio_image *out);

// The view lasts until the image is destroyed.
DIO_API dio_status dio_image_get_pixels(dio_image image, dio_pixels *out);

// Raises no error.
DIO_API bool dio_image_is_live(dio_image image);

// A material that still names it then fails with DIO_HANDLE.
DIO_API void dio_image_destroy(dio_image image);

// For a float image that is a source of light, such as an EXR panorama, whose colours decoding has divided by alpha.
// Makes an opaque copy with the colours multiplied by alpha wherever that is positive, which are the file's own values.
// *out is null where no colour would change, and for 8-bit pixels.
DIO_API dio_status dio_image_flatten(dio_image image, dio_image *out);

// ---- Formats ----

typedef enum dio_image_format {
    DIO_IMAGE_FORMAT_AUTO, // for encoding: see dio_image_encode_options
    DIO_IMAGE_FORMAT_PNG,
    DIO_IMAGE_FORMAT_JPEG,
    DIO_IMAGE_FORMAT_WEBP,
    DIO_IMAGE_FORMAT_EXR,
    DIO_IMAGE_FORMAT_PFM,
    DIO_IMAGE_FORMAT_HDR,  // Radiance; read only
    DIO_IMAGE_FORMAT_KTX2, // read only
    DIO_IMAGE_FORMAT_AVIF, // read only
    DIO_IMAGE_FORMAT_BMP,  // read only
    DIO_IMAGE_FORMAT_TGA,  // read only
} dio_image_format;

// Such as "PNG"; "unknown" for a value that is no format.
DIO_API const char *dio_image_format_name(dio_image_format format);

// The format that saving to `path` would write: .png, .jpg, .jpeg, .webp, .exr or .pfm, in any case. Any other ending
// fails with DIO_UNSUPPORTED.
DIO_API dio_status dio_image_format_from_path(const char *path, dio_image_format *out);

// ---- Decoding ----
//
// The format is told from the content alone. HDR, EXR, PFM and floating-point KTX2 give DIO_PIXEL_FLOAT32, and all
// others DIO_PIXEL_UINT8 (16 bits are rounded to 8). Gamma, colour profiles and EXIF orientation are
// ignored, as glTF requires, but an EXR or HDR with other primaries is converted to those of sRGB. A damaged file fails
// with DIO_IMAGE_INVALID, an unknown format or feature with DIO_UNSUPPORTED, and a picture past a limit with DIO_LIMIT,
// before its pixels are allocated.

typedef struct dio_image_decode_options {
    size_t struct_size;
    const char *label;          // the path of errors; by default the file's name, or "bytes"
    uint64_t max_decoded_bytes; // of the pixels; 2 GiB, which is 16384 x 8192 in float
    uint64_t max_file_bytes;    // for dio_image_load; 2 GiB
    uint64_t max_dimension;     // of the width and of the height, in pixels; 32768
} dio_image_decode_options;
DIO_DEFAULTS(dio_image_decode_options, dio_image_decode);

// A new image, from memory or from a file. A file that cannot be read is DIO_IO.
DIO_API dio_status dio_image_decode(const void *bytes, size_t size, const dio_image_decode_options *options,
                                    dio_image *out);
DIO_API dio_status dio_image_load(const char *path, const dio_image_decode_options *options, dio_image *out);

// What decoding would give. Its layout is frozen.
typedef struct dio_image_info {
    uint32_t width, height;
    dio_pixel_type type;
    dio_image_format format;
    uint64_t decoded_bytes; // UINT64_MAX if more
} dio_image_info;

// Reads only the header, so it is cheap, applies no limit, and does not notice damage further on.
DIO_API dio_status dio_image_probe(const void *bytes, size_t size, dio_image_info *out);

// ---- Blocks for a GPU ----
//
// Beside its pixels, an image from a KTX2 of Basis Universal keeps the file's blocks, unless the file asks for its
// channels or rows to be rearranged.

typedef enum dio_block_format {
    DIO_BLOCKS_BC7,
    DIO_BLOCKS_ASTC_4X4,
} dio_block_format;

// For how many mips, from the largest, it has blocks. 0 for any other image, and for a dead one. Raises no error.
DIO_API uint32_t dio_image_block_mips(dio_image image);

// Writes one of those mips to `out`, which has room for `size` bytes: 16 for each 4 x 4 texels, in rows from the top.
DIO_API dio_status dio_image_transcode(dio_image image, uint32_t mip, dio_block_format format, void *out, size_t size);

// The same for any 8-bit pixels, such as the mips that a file lacks. It is quick, and rougher than an offline encoder.
DIO_API dio_status dio_pixels_compress(const dio_pixels *pixels, dio_block_format format, void *out, size_t size);

// ---- Encoding ----
//
// PNG, JPEG and WebP hold 8 bits: float pixels are clamped to 0..1 and their colour is encoded as sRGB. EXR and PFM
// hold linear light: 8-bit colour is decoded from sRGB. JPEG and PFM have no alpha: the picture is laid over
// `background`.

typedef struct dio_image_encode_options {
    size_t struct_size;
    dio_image_format format; // AUTO: from the path; in memory, PNG for 8-bit pixels and EXR for float ones
    uint32_t quality;        // of JPEG and lossy WebP, 1 to 100; 92
    dio_rgb background;      // white for JPEG and black for PFM while `r` is negative, as it is by default
    bool lossless;           // WebP; false
    bool half_float;         // EXR holds 16-bit floats; false
    bool srgb;               // true; false converts between 8 bits and float with no curve, for data such as normals
    bool reserved;
} dio_image_encode_options;
DIO_DEFAULTS(dio_image_encode_options, dio_image_encode);

// Release *out_bytes with dio_free.
DIO_API dio_status dio_pixels_encode(const dio_pixels *pixels, const dio_image_encode_options *options,
                                     void **out_bytes, size_t *out_size);
DIO_API dio_status dio_image_encode(dio_image image, const dio_image_encode_options *options, void **out_bytes,
                                    size_t *out_size);

// The file appears whole or not at all.
DIO_API dio_status dio_pixels_save(const dio_pixels *pixels, const char *path, const dio_image_encode_options *options);
DIO_API dio_status dio_image_save(dio_image image, const char *path, const dio_image_encode_options *options);

// ---- Pictures of one channel ----

typedef enum dio_gray_type { DIO_GRAY_UINT8, DIO_GRAY_UINT16, DIO_GRAY_FLOAT32 } dio_gray_type;

// A view of one number for each pixel, such as a depth map or a mask, in tightly packed rows from the top. Its layout
// is frozen.
typedef struct dio_gray_pixels {
    uint32_t width, height;
    dio_gray_type type;
    const void *data;
} dio_gray_pixels;

// Stores the numbers exactly: integers as a grey PNG of 8 or 16 bits, and floats as an EXR with the one channel Y.
// Release *out_bytes with dio_free.
DIO_API dio_status dio_gray_pixels_encode(const dio_gray_pixels *gray, void **out_bytes, size_t *out_size);

// ---- Animated WebP ----

// Takes frames one at a time, and keeps only their compressed form.
DIO_HANDLE_TYPE(dio_movie);

typedef struct dio_movie_options {
    size_t struct_size;
    uint32_t quality;    // 1 to 100; 92
    uint16_t loop_count; // how many times it plays; 0, for ever
    bool lossless;       // false
    bool srgb;           // as in dio_image_encode_options; true
} dio_movie_options;
DIO_DEFAULTS(dio_movie_options, dio_movie);

// A movie with no frames. Unlike an image it changes, so one thread at a time may use it.
DIO_API dio_status dio_movie_create(const dio_movie_options *options, dio_movie *out);

// Appends a frame of the first one's size, shown for 0.001 to 16,000 `seconds`. The file counts in milliseconds, and
// the rounding does not add up. Browsers cannot show a frame for 10 ms or less, so a neighbour takes its time.
DIO_API dio_status dio_movie_add_frame(dio_movie movie, const dio_pixels *pixels, double seconds);

// The frames so far; with none, DIO_STATE. Release *out_bytes with dio_free. The file appears whole or not at all.
DIO_API dio_status dio_movie_encode(dio_movie movie, void **out_bytes, size_t *out_size);
DIO_API dio_status dio_movie_save(dio_movie movie, const char *path);

// Discards its frames, saved or not.
DIO_API void dio_movie_destroy(dio_movie movie);

// ---- Resampling ----

typedef enum dio_image_filter {
    DIO_IMAGE_FILTER_AUTO,  // CUBIC for 8-bit pixels and TENT for float ones, whose highlights would ring
    DIO_IMAGE_FILTER_BOX,   // the mean of the covered area
    DIO_IMAGE_FILTER_TENT,  // bilinear, widened when shrinking
    DIO_IMAGE_FILTER_CUBIC, // Catmull-Rom, widened when shrinking: the sharpest
} dio_image_filter;

typedef struct dio_image_resize_options {
    size_t struct_size;
    dio_image_filter filter;
    bool srgb;           // 8-bit colour is sRGB, and is filtered in linear light; true. Use false for data maps
    bool weigh_by_alpha; // transparent pixels lend no colour; false. Use true only where alpha is coverage
    bool wrap_x, wrap_y; // the picture repeats along that axis; false
} dio_image_resize_options;
DIO_DEFAULTS(dio_image_resize_options, dio_image_resize);

// Makes a new image of the same pixel type, at any size.
DIO_API dio_status dio_pixels_resize(const dio_pixels *pixels, uint32_t width, uint32_t height,
                                     const dio_image_resize_options *options, dio_image *out);
DIO_API dio_status dio_image_resize(dio_image image, uint32_t width, uint32_t height,
                                    const dio_image_resize_options *options, dio_image *out);

// Shrinks *image, keeping its proportions, until neither side exceeds `max_dimension`: the image is destroyed and
// *image becomes the smaller one. An image that already fits is left alone, and so is *image on failure.
DIO_API dio_status dio_image_shrink_to_fit(dio_image *image, uint32_t max_dimension,
                                           const dio_image_resize_options *options);

#endif
