// Buffers on the GPU. Layer: gpu.
//
// The writes and copies here are queue-ordered: they run in the order of the calls, ahead of every pass of any frame
// that is submitted later, and cancelling a frame does not undo them. frame.h has ones that run between passes.
// Offsets are multiples of 4 bytes, and so are sizes, except that of a range which ends where the buffer does.
#ifndef DIORAMA_BUFFER_H
#define DIORAMA_BUFFER_H

#include <diorama/gpu.h>

DIO_HANDLE_TYPE(dio_buffer);

// Flags. Every buffer can also be written, copied and read back. WebGL2 wants indices in a buffer of their own.
typedef enum dio_buffer_usage {
    DIO_BUFFER_VERTEX = 1,
    DIO_BUFFER_INDEX = 2,
    DIO_BUFFER_UNIFORM = 4,
    DIO_BUFFER_STORAGE = 8,
    DIO_BUFFER_INDIRECT = 16,
} dio_buffer_usage;

// Starts with a copy of `size` bytes of `data`, or with zeros if that is NULL. Fails with DIO_LIMIT past
// max_buffer_size, and with DIO_UNSUPPORTED for a usage that the device lacks.
DIO_API dio_status dio_buffer_create(dio_gpu gpu, uint32_t usage, const void *data, size_t size, dio_buffer *out);

// Copies `size` bytes now. The range lies within the buffer.
DIO_API dio_status dio_buffer_write(dio_buffer buffer, size_t offset, const void *data, size_t size);

// The two buffers differ.
DIO_API dio_status dio_buffer_copy(dio_buffer from, size_t from_offset, dio_buffer to, size_t to_offset, size_t size);

// Keeps the contents that fit; new bytes are zero. Geometries and bindings follow, bundles become stale, and what
// is already encoded uses the old storage.
DIO_API dio_status dio_buffer_resize(dio_buffer buffer, size_t size);

// In bytes; 0 for a handle that is not live. Raises no error.
DIO_API size_t dio_buffer_size(dio_buffer buffer);

// What was encoded before still runs.
DIO_API void dio_buffer_destroy(dio_buffer buffer);

#endif
