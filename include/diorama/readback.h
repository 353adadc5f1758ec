// Reading buffers and textures back from the GPU. Layer: gpu.
//
// A read sees every frame submitted, and every queue-ordered write made, before it began; not a frame that is open.
// Texels come tightly packed, row by row from the top and then layer by layer. Depth comes as floats.
#ifndef DIORAMA_READBACK_H
#define DIORAMA_READBACK_H

#include <diorama/buffer.h>
#include <diorama/image.h>
#include <diorama/target.h>

DIO_HANDLE_TYPE(dio_readback);

// ---- Without blocking ----

// These begin to read `size` bytes, or a region. The source may then change or be destroyed.
DIO_API dio_status dio_readback_from_buffer(dio_buffer buffer, size_t offset, size_t size, dio_readback *out);
DIO_API dio_status dio_readback_from_texture(dio_texture texture, const dio_region *region, dio_readback *out);

// Whether the result has arrived. It does not block.
DIO_API dio_status dio_readback_poll(dio_readback readback, bool *out_ready);

// Blocks until it is ready. Work that was submitted after it may still be under way.
DIO_API dio_status dio_readback_wait(dio_readback readback);

// These four fail with DIO_STATE until it is ready. `size` is exactly the number of bytes that were read.
DIO_API dio_status dio_readback_get_bytes(dio_readback readback, void *out, size_t size);

// Some of the bytes that were read from a buffer.
DIO_API dio_status dio_readback_get_range(dio_readback readback, size_t offset, void *out, size_t size);

// Exactly `count` texels as they are stored, sRGB ones not decoded: normalised formats from 0 to 1, integers by value.
// A channel that the format lacks is 0, or 1 for alpha.
DIO_API dio_status dio_readback_get_colors(dio_readback readback, dio_rgba *out, size_t count);

// The same as a new image, with its layers one under another: 8-bit for the 8-bit normalised formats, else float.
DIO_API dio_status dio_readback_get_image(dio_readback readback, dio_image *out);

// It need not be ready.
DIO_API void dio_readback_destroy(dio_readback readback);

// ---- Blocking: each begins a readback, waits, and takes the result ----

// `size` and `count` are exactly those of what is read. In a browser these fail with DIO_UNSUPPORTED.
DIO_API dio_status dio_buffer_read(dio_buffer buffer, size_t offset, void *out, size_t size);
DIO_API dio_status dio_texture_read(dio_texture texture, const dio_region *region, void *out, size_t size);
DIO_API dio_status dio_texture_read_colors(dio_texture texture, const dio_region *region, dio_rgba *out, size_t count);

// The target's first colour, or its depth if it has none. A window cannot be read.
DIO_API dio_status dio_target_read_image(dio_target target, dio_image *out);

#endif
