// Draco's WebAssembly decoder tells nothing until it has decoded everything, so the counts that the limits need are
// read here (Draco Bitstream Specification 2.2). The rest of draco.h is in glue.js.
#include "formats/gltf/draco.h"

#include <string.h>

enum { HEADER_SIZE = 11, POINT_CLOUD = 0, SEQUENTIAL_METHOD = 0, HAS_METADATA = 0x80 };

typedef struct reader {
    const uint8_t *at, *end;
    bool has_failed;
} reader;

static void skip(reader *from, size_t count) {
    from->has_failed |= count > (size_t)(from->end - from->at);
    from->at = from->has_failed ? from->end : from->at + count;
}

static uint32_t read_byte(reader *from) {
    skip(from, 1);
    return from->has_failed ? 0 : from->at[-1];
}

static uint32_t read_varint(reader *from) {
    uint32_t value = 0;
    for (unsigned shift = 0; shift < 32; shift += 7) {
        uint32_t byte = read_byte(from);
        value |= (byte & 0x7F) << shift;
        if (byte < 0x80) return value;
    }
    from->has_failed = true;
    return 0;
}

// An element is its entries, and then its children, each of which is a name and an element.
static void skip_metadata_element(reader *from) {
    for (uint64_t left = 1; left && !from->has_failed;) {
        for (uint32_t entries = read_varint(from); entries && !from->has_failed; entries--) {
            skip(from, read_byte(from));
            skip(from, read_varint(from));
        }
        left = left - 1 + read_varint(from);
        if (left) skip(from, read_byte(from));
    }
}

static void skip_metadata(reader *from) {
    for (uint32_t attributes = read_varint(from); attributes && !from->has_failed; attributes--) {
        read_varint(from);
        skip_metadata_element(from);
    }
    skip_metadata_element(from);
}

bool dio_draco_peek(const void *bytes, size_t size, dio_draco_size *out) {
    const uint8_t *header = bytes;
    if (size < HEADER_SIZE || memcmp(header, "DRACO", 5) != 0 || header[5] != 2 || header[6] < 2) return false;
    reader from = {header + HEADER_SIZE, header + size, false};
    if (header[10] & HAS_METADATA) skip_metadata(&from);
    *out = (dio_draco_size){0};
    if (header[7] == POINT_CLOUD) {
        for (unsigned shift = 0; shift < 32; shift += 8) out->points |= read_byte(&from) << shift;
    } else if (header[8] == SEQUENTIAL_METHOD) {
        out->triangles = read_varint(&from);
        out->points = read_varint(&from);
    } else {
        skip(&from, 1); // the kind of traversal
        out->points = read_varint(&from);
        out->triangles = read_varint(&from);
    }
    return !from.has_failed;
}
