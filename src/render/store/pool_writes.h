// Writes to a buffer of a mesh pool, gathered so that many small meshes are one upload. A driver keeps about a kilobyte
// for each copy until it has run, which is as much as a small part's own vertices.
#pragma once

#include "base/memory.h"

#include <diorama/buffer.h>

// While a buffer grows, the old one and the new one both exist. So past this size another pool starts, and only a
// single mesh that is larger gets a larger one.
enum { DIO_MAX_POOL_BYTES = 256 << 20 };
enum { DIO_MOST_GATHERED = 1 << 20 }; // bytes, unless one mesh has more

// Starts zeroed.
typedef struct dio_pool_writes {
    DIO_ARRAY(char) bytes;
    size_t offset; // in the buffer, of the first of them
} dio_pool_writes;

// *out_bytes is for the caller to fill, before the next call. They will go to `offset` in the buffer.
dio_status dio_begin_pool_write(dio_pool_writes *writes, dio_buffer buffer, size_t offset, size_t size,
                                void **out_bytes);

// Uploads what has been gathered, and grows the buffer to hold it. After a failure it is still gathered.
dio_status dio_flush_pool_writes(dio_pool_writes *writes, dio_buffer buffer);
