#include "render/store/pool_writes.h"

#include "base/error.h"

static dio_status upload(dio_pool_writes *writes, dio_buffer buffer) {
    if (!writes->bytes.count) return DIO_OK;
    size_t needed = writes->offset + writes->bytes.count, size = dio_buffer_size(buffer);
    if (needed > size) DIO_TRY(dio_buffer_resize(buffer, DIO_MAX(needed, DIO_MIN(size * 2, DIO_MAX_POOL_BYTES))));
    DIO_TRY(dio_buffer_write(buffer, writes->offset, writes->bytes.items, writes->bytes.count));
    writes->bytes.count = 0;
    return DIO_OK;
}

dio_status dio_flush_pool_writes(dio_pool_writes *writes, dio_buffer buffer) {
    DIO_TRY(upload(writes, buffer));
    dio_free(writes->bytes.items);
    *writes = (dio_pool_writes){0};
    return DIO_OK;
}

dio_status dio_begin_pool_write(dio_pool_writes *writes, dio_buffer buffer, size_t offset, size_t size,
                                void **out_bytes) {
    bool follows = offset == writes->offset + writes->bytes.count;
    if (!follows || writes->bytes.count + size > DIO_MOST_GATHERED) DIO_TRY(upload(writes, buffer));
    if (!writes->bytes.count) writes->offset = offset;
    DIO_TRY(dio_array_reserve(&writes->bytes, writes->bytes.count + size));
    *out_bytes = writes->bytes.items + writes->bytes.count;
    writes->bytes.count += size;
    return DIO_OK;
}
